//! `sprague analyze`

use std::io::Write;

use clap::Args;
use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Int, IntExt};
use sprague_proof::law::Measure;
use sprague_render::json::analysis_json;
use sprague_render::laws::analysis_text;
use sprague_solver::{Failure, Varied};

use super::proof_files::ProofFiles;
use crate::commands::Exit;
use crate::commands::options::{Shared, named_range};

/// The laws of the outcomes and of the Grundy values, with their proofs
#[derive(Args)]
#[command(
    alias = "analyse",
    after_help = "\
Examples:
  sprague analyze 0.16
  sprague analyze 'n -> n - p for p in powers(2, n)' --certificate proof.json
  sprague analyze 'param k = 3; n -> n - s for s in {1, 2, k}' --vary k=3..40"
)]
pub struct Arguments {
    /// A name, a code, a set, rules, or a file of rules
    game: String,
    /// Search for the law of the outcomes only
    #[arg(long)]
    outcomes: bool,
    /// Search for one formula that holds across these values of a parameter
    #[arg(long, value_name = "NAME=FROM..TO", value_parser = varied, conflicts_with_all = ["certificate", "smt"])]
    vary: Vec<Varied>,
    #[command(flatten)]
    files: ProofFiles,
}

fn varied(text: &str) -> Result<Varied, Diagnostic> {
    let word = |end: &Int| end.to_i64().unwrap_or(i64::MAX);
    named_range(text).map(|(name, range)| Varied { name, range: word(range.start())..=word(range.end()) })
}

pub fn run(arguments: &Arguments, shared: &Shared, budget: &Budget, out: &mut dyn Write) -> Result<(), Exit> {
    let (json, files) = (shared.json()?, arguments.files.claim()?);
    let mut solver = shared.solver(&arguments.game, budget)?;
    let finest = Measure::asked(arguments.outcomes, solver.game());
    let analysis = match &arguments.vary[..] {
        [] => solver.analyze(finest, budget)?,
        varied => solver.analyze_across(varied, finest, budget)?,
    };
    match json {
        Some(style) => writeln!(out, "{}", style.line(analysis_json(&analysis)))?,
        None if analysis.outcome_law.is_none() => {}
        None => write!(out, "{}", analysis_text(&analysis, solver.game(), finest))?,
    }
    match analysis.missing {
        Some(undecided) if analysis.outcome_law.is_none() => Err(Failure::from(undecided).into()),
        _ => Ok(files.save(solver.certificate(), analysis.outcome_law.as_deref(), &mut solver, budget)?),
    }
}
