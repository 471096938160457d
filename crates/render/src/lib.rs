//! Answers as text for people and as JSON for programs.

#![forbid(unsafe_code)]

mod bfile;
mod catalog;
mod count;
mod diagnostic;
mod json;
pub mod laws;
mod plot;
mod solution;
mod table;
mod withheld;

pub use bfile::refuse_bfile_gaps;
pub use catalog::{catalog_json, catalog_text};
pub use count::{count_json, count_text, count_withheld};
pub use diagnostic::diagnostic_text;
pub use json::{JsonStyle, integer};
pub use plot::{ImageFormat, plot};
pub use solution::SolvedSum;
pub use table::{TableFormat, TextStyle, summary_json, table_withheld, write_summary, write_table, write_table_json};
pub use withheld::{Withheld, undecided_json};

use sprague_core::game::Game;

/// The names that laws use for the coordinates of a game's positions.
pub fn coordinates(game: &Game) -> Vec<String> {
    game.rules.coordinates().map_or_else(|| vec!["n".to_owned()], <[String]>::to_vec)
}

/// Breaks a paragraph into indented lines.
pub fn wrapped(text: &str, indent: &str) -> String {
    textwrap::fill(
        text,
        textwrap::Options::new(100).initial_indent(indent).subsequent_indent(indent).break_words(false),
    ) + "\n"
}
