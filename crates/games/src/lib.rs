//! Every way to name a game: the catalogue, codes, sets, PDDL, graphs and boards.
//!
//! Whatever the rule language can say becomes rules, so a name is never a shortcut.

#![forbid(unsafe_code)]

pub mod catalog;
mod codes;
pub mod cram;
mod files;
pub mod graph;
mod pddl;
mod subtraction_sets;

pub use codes::{code_rules, code_text, looks_like_code};
pub use files::{read_text, rules_in_file};
pub use subtraction_sets::{all_but_rules, subtraction_rules};
