//! How a command ends without an answer. A script reads `null`, and never a conjecture in the answer's place.

use std::io::Write;

use serde_json::Value;
use sprague_core::budget::Stop;
use sprague_render::Withheld;
use sprague_render::json::{JsonStyle, undecided_json};
use sprague_solver::{Failure, Undecided};

use super::Exit;

/// A command's JSON, if that was asked for, and the fields that hold its answer.
#[derive(Clone, Copy)]
pub struct Fields<'a>(pub Option<JsonStyle>, pub &'a [&'a str]);

impl Fields<'_> {
    /// Passes an answer through, and prints the JSON of a question that is undecided.
    pub fn or_null<T>(self, result: Result<T, Failure>, out: &mut dyn Write) -> Result<T, Exit> {
        if let (Some(style), Err(Failure::Undecided(undecided))) = (self.0, &result)
            && undecided.stop != Some(Stop::Interrupted)
        {
            writeln!(out, "{}", style.line(undecided_json(self.1, undecided, Value::Null)))?;
        }
        Ok(result?)
    }

    /// `write_conjecture` writes the JSON that `--guess` would give, without a line end. It may be a long table.
    pub fn withhold(
        self,
        withheld: Withheld,
        out: &mut dyn Write,
        write_conjecture: impl FnOnce(&mut dyn Write, JsonStyle) -> std::io::Result<()>,
    ) -> Result<(), Exit> {
        if let Some(style) = self.0 {
            let head = style.line(undecided_json(self.1, &withheld.undecided, Value::Null));
            write!(out, "{}", head.trim_end_matches("null}"))?;
            write_conjecture(out, style)?;
            writeln!(out, "}}")?;
        }
        Err(Exit::Withheld(withheld))
    }
}

pub fn undecided_text(undecided: &Undecided) -> String {
    match undecided.stop {
        Some(Stop::Time) => format!("{undecided}\nhelp: allow more time with --time-limit SECONDS"),
        Some(Stop::Effort) => format!("{undecided}\nhelp: allow more with --time-limit SECONDS or --effort SECONDS"),
        Some(Stop::Memory) => format!("{undecided}\nhelp: allow more memory with --memory-limit SIZE"),
        _ => undecided.to_string(),
    }
}

pub fn withheld_text(Withheld { undecided, grounds }: &Withheld) -> String {
    let grounds = if grounds.is_empty() { String::new() } else { format!("\n{grounds}\n") };
    format!("{undecided}\n{grounds}help: --guess accepts the conjecture as the answer")
}
