//! `sprague check`

use std::io::Write;

use clap::Args;
use sprague_core::budget::Budget;
use sprague_games::read_text;
use sprague_proof::certificate::{Certificate, check};
use sprague_render::json::checked_json;
use sprague_render::laws::checked_text;
use sprague_system::System;

use crate::commands::options::Shared;
use crate::commands::{Exit, note};

const LARGEST_CERTIFICATE: u64 = 64 << 20;
/// A shorter table is recomputed without a word.
const LONG_TABLE: usize = 10_000;

/// Whether a certificate is valid, and what it proves
#[derive(Args)]
#[command(after_help = "\
Example:
  sprague analyze kayles --certificate kayles.json
  sprague check kayles.json")]
pub struct Arguments {
    /// A file that `analyze` or `prove` wrote with --certificate
    file: String,
}

pub fn run(arguments: &Arguments, shared: &Shared, budget: &Budget, out: &mut dyn Write) -> Result<(), Exit> {
    let json = shared.json()?;
    let text = read_text(&arguments.file, LARGEST_CERTIFICATE, &System)?;
    let certificate = Certificate::from_text(&text).map_err(|fault| fault.within(&arguments.file))?;
    let announce = |heaps: usize| {
        if heaps >= LONG_TABLE {
            note(&format!("note: recomputing {heaps} heaps from the definition, without the tuned kernels"));
        }
    };
    let checked = check(&certificate, &announce, budget)?;
    match json {
        Some(style) => writeln!(out, "{}", style.line(checked_json(&checked)))?,
        None => write!(out, "{}", checked_text(&checked))?,
    }
    checked.verdict.map(drop).map_err(|_| Exit::Refuted)
}
