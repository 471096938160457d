//! Text to games: the rule language, codes, numbers and positions.

mod codes;
mod cursor;
mod doubts;
mod encoding;
mod expression;
mod files;
mod lexer;
mod numbers;
mod pddl;
mod positions;
mod program;
mod resolve;
mod rows;
mod statement;
mod subtraction_sets;
#[cfg(test)]
mod tests;
mod text;

pub use codes::{code_rules, code_text, looks_like_code};
pub use encoding::{decode, refuse_zero_bytes, tidied};
pub use files::{read_text, rules_in_file};
pub use numbers::{parse_integer, parse_natural};
pub use positions::{after_verb, parse_positions, parse_rectangle};
pub use program::{Override, parse_formula, parse_program};
pub use rows::{Delimiter, Field, Fields, MOST_COLUMNS, csv_fields, refuse_error_cell, split_words, words};
pub use subtraction_sets::{all_but_rules, subtraction_rules};
pub use text::{UNREADABLE, closest, plain, plain_characters, plain_text, unquoted};
