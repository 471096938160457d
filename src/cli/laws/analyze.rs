//! `sprague analyze`

use std::io::Write;

use clap::Args;

use crate::budget::Budget;
use crate::cli::Exit;
use crate::cli::options::Shared;
use crate::render::laws::{analysis_json, analysis_text};
use crate::solver::Failure;

/// The laws of the outcomes and of the Grundy values, with their proofs
#[derive(Args)]
#[command(
    alias = "analyse",
    after_help = "\
Examples:
  sprague analyze 0.16
  sprague analyze sub:1,4,10"
)]
pub struct Arguments {
    /// A name, a code, a set, rules, or a file of rules
    game: String,
}

pub fn run(arguments: &Arguments, shared: &Shared, budget: &Budget, out: &mut dyn Write) -> Result<(), Exit> {
    let json = shared.json()?;
    let mut planner = shared.planner(&arguments.game, budget)?;
    let analysis = planner.analyze(budget)?;
    match json {
        Some(style) => writeln!(out, "{}", style.line(analysis_json(&analysis, &planner.game)))?,
        None if analysis.outcome_law.is_none() => {}
        None => write!(out, "{}", analysis_text(&analysis, &planner.game))?,
    }
    match analysis.missing {
        Some(undecided) if analysis.outcome_law.is_none() => Err(Failure::from(undecided).into()),
        _ => Ok(()),
    }
}
