//! Answers as text for people, as JSON for programs, and as pictures.
//!
//! Whatever is said of an answer says its evidence too. Users' text stays text in every format.

#![forbid(unsafe_code)]

mod bfile;
mod catalog;
mod count;
mod diagnostic;
#[cfg(feature = "json")]
pub mod json;
pub mod laws;
mod long_rows;
mod losing;
mod misere;
pub mod play;
#[cfg(feature = "pictures")]
mod plot;
mod solution;
mod table;
mod table_of_rows;
mod why;
mod withheld;

use std::fmt::Write;

use sprague_core::game::{Int, IntExt};

pub use bfile::refuse_bfile_gaps;
pub use catalog::catalog_text;
pub use count::{count_text, count_withheld};
pub use diagnostic::diagnostic_text;
pub use losing::{losing_cells, write_losing};
pub use misere::{description_text, quotient_text, write_genus_table};
#[cfg(feature = "pictures")]
pub use plot::{ImageFormat, Picture};
pub use solution::SolvedSum;
pub use table::{TableFormat, TextStyle, table_withheld, write_summary, write_table};
pub use why::Explained;
pub use withheld::Withheld;

/// Breaks a paragraph into indented lines.
pub fn wrapped(text: &str, indent: &str) -> String {
    textwrap::fill(
        text,
        textwrap::Options::new(100).initial_indent(indent).subsequent_indent(indent).break_words(false),
    ) + "\n"
}

/// A batch writes millions of integers, nearly all of them small.
fn push_integer(number: &Int, text: &mut String) {
    let _ = match number.to_u64() {
        Some(digit @ ..10) => text.write_char(char::from(b'0' + digit as u8)),
        Some(word) => write!(text, "{word}"),
        None => write!(text, "{number}"),
    };
}
