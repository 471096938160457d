//! A game's law, or its rules, as a program for a judge.
//!
//! A program states the range on which it is exact. Where that cannot be made sure, there is no program.

#![forbid(unsafe_code)]

mod assembly;
mod bounds;
mod comment;
mod course;
mod estimate;
mod graph;
mod guards;
mod language;
mod laws;
mod library;
mod main_function;
mod moves;
mod names;
mod outline;
mod plan;
mod rehearsal;
mod routines;
mod search;
mod starts;
mod tables;
mod term;
mod translate;

pub use language::Language;
pub use plan::{Sums, program_of, takes_sums};

use std::sync::Arc;

use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Game, Int};
use sprague_proof::law::{Evidence, Law};
use sprague_solver::{Failure, Options};

use self::assembly::{Source, source};
use self::plan::{Plan, Recipe};

/// What judges usually allow.
const LARGEST_SOURCE: usize = 64_000;

pub struct Request {
    pub language: Language,
    /// The largest number in the input, which allows a table.
    pub to: Option<Int>,
    /// Only the outcomes of single positions are wanted.
    pub outcomes: bool,
    pub options: Options,
}

pub struct Exported {
    pub source: String,
    pub evidence: Evidence,
    pub sums: Sums,
    /// The law that the program rests on, if it rests on one.
    pub law: Option<Arc<Law>>,
    /// What the user should know before submitting it.
    pub notes: Vec<String>,
}

pub fn export(game: &Game, request: &Request, budget: &Budget) -> Result<Exported, Failure> {
    let mut plan = Plan::choose(game, request, budget)?;
    let mut written = match source(game, &plan, request, budget) {
        // A law of lists may use what cannot be exported, where the rules do not.
        Err(refusal) if game.shape().row().is_some() && !game.has_start() => {
            plan = plan.shorter(game, request, budget)?.ok_or(refusal)?;
            source(game, &plan, request, budget)?
        }
        written => written?,
    };
    if written.text.len() > LARGEST_SOURCE {
        plan = plan.shorter(game, request, budget)?.ok_or_else(|| too_long(&written, &plan))?;
        written = source(game, &plan, request, budget)?;
    }
    if written.text.len() > LARGEST_SOURCE {
        return Err(too_long(&written, &plan).into());
    }
    let notes = plan.notes.into_iter().chain(written.caveats).collect();
    let law = match plan.recipe {
        Recipe::Law(law) | Recipe::FirstPeriod(law, _) => Some(law),
        Recipe::Table(_) => None,
    };
    Ok(Exported { source: written.text, evidence: plan.evidence, sums: plan.sums, law, notes })
}

fn too_long(written: &Source, plan: &Plan) -> Diagnostic {
    let (size, most) = (written.text.len().div_ceil(1000), LARGEST_SOURCE / 1000);
    let (cause, help) = plan.why_long();
    Diagnostic::new(format!("the program would take at least {size} KB, and judges usually allow {most} KB: {cause}"))
        .help(help)
}
