//! Text to rules: the rule language, numbers and positions.

mod ambiguous_input;
mod cursor;
mod encoding;
mod expression;
mod lexer;
mod mixed;
mod numbers;
mod numerals;
mod positions;
mod program;
mod resolve;
mod rows;
mod statement;
#[cfg(test)]
mod tests;
mod text;

pub use ambiguous_input::refuse_doubtful_set;
pub use cursor::{Parsed, within_name_limit};
pub use encoding::{decode, no_text, refuse_zero_bytes, tidied};
pub use numbers::{parse_integer, parse_natural};
pub use numerals::read_numerals;
pub use positions::{after_verb, parse_positions, parse_rectangle};
pub use program::{Override, parse_formula, parse_program};
pub use rows::{Delimiter, Field, Fields, MOST_COLUMNS, csv_fields, refuse_error_cell, split_words, words};
pub use text::{UNREADABLE, closest, plain, plain_characters, plain_text, unquoted, unreadable_bytes};
