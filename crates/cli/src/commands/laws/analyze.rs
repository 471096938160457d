//! `sprague analyze`

use std::io::Write;

use clap::Args;
use sprague_core::budget::Budget;
use sprague_proof::law::Measure;
use sprague_render::json::analysis_json;
use sprague_render::laws::analysis_text;
use sprague_solver::{Failure, Sought};

use super::proof_files::ProofFiles;
use crate::commands::Exit;
use crate::commands::checkpoint::{self, CheckpointArguments};
use crate::commands::options::Shared;
use crate::commands::settings::SettingArguments;

/// The laws of the outcomes and of the Grundy values, with their proofs
#[derive(Args)]
#[command(
    alias = "analyse",
    mut_arg("checkpoint", |it| it.conflicts_with_all(["vary", "assume"])),
    after_help = "\
Examples:
  sprague analyze 0.16
  sprague analyze 0.106 --checkpoint long.ckpt
  sprague analyze 'n -> n - p for p in powers(2, n)' --certificate proof.json
  sprague analyze 'param k = 3; n -> n - s for s in {1, 2, k}' --vary k=3.."
)]
pub struct Arguments {
    /// A name, a code, a set, rules, or a file of rules
    game: String,
    /// Search for the law of the outcomes only
    #[arg(long)]
    outcomes: bool,
    /// Search for the law of the Grundy values only
    #[arg(long, conflicts_with = "outcomes")]
    grundy: bool,
    #[command(flatten)]
    settings: SettingArguments,
    #[command(flatten)]
    files: ProofFiles,
    #[command(flatten)]
    saving: CheckpointArguments,
}

pub fn run(arguments: &Arguments, shared: &Shared, budget: &Budget, out: &mut dyn Write) -> Result<(), Exit> {
    let (json, files) = (shared.json()?, arguments.files.claim()?);
    let mut solver = shared.solver(&arguments.game, budget)?;
    let finest = Measure::asked(arguments.outcomes, solver.game());
    let sought = if arguments.grundy { Sought::Grundy } else { finest.into() };
    checkpoint::grow(&mut solver, (finest, None), &arguments.saving, budget)?;
    let (analysis, certificate) = match arguments.settings.settings() {
        None => (solver.analyze(sought, budget)?, solver.certificate()),
        Some(settings) => {
            let analysis = solver.analyze_across(&settings, sought, budget)?;
            let certificate = solver.certificate_across(&analysis);
            (analysis, certificate)
        }
    };
    let is_found = if arguments.grundy { &analysis.grundy_law } else { &analysis.outcome_law }.is_some();
    match json {
        Some(style) => writeln!(out, "{}", style.line(analysis_json(&analysis)))?,
        None if !is_found => {}
        None => write!(out, "{}", analysis_text(&analysis, solver.game(), finest))?,
    }
    match analysis.missing {
        Some(undecided) if !is_found => Err(Failure::from(undecided).into()),
        _ => Ok(files.save(certificate, analysis.outcome_law.as_deref(), &mut solver, budget)?),
    }
}
