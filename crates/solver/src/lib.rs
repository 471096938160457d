//! The solver of a game, which picks the cheapest sound way to answer a question, and the solver of sums.
//!
//! Every question enters through [`Solver`]. Its plans are made in counted work, by the numbers in `policy`.
//! Guessers live here, so no proof can depend on one.

#![forbid(unsafe_code)]

mod arena;
mod count;
mod direct;
mod finding;
mod guess;
mod heap_counts;
mod heap_moves;
mod heap_tables;
mod items;
mod knowledge;
mod laws;
mod move_search;
mod moves;
pub mod play;
mod plot_annotations;
mod policy;
mod random;
mod sketch;
mod solver;
mod starts;
mod strategies;
mod sums;
mod tabulate;
#[cfg(test)]
mod tests;
mod unordered;

pub use count::{Count, Region, Selection};
pub use finding::{Finding, Ground};
pub use laws::{Analysis, Counterexample, Sought, Verdict};
pub use move_search::find_move;
pub use plot_annotations::Splitting;
pub use solver::Solver;
pub use sprague_proof::law::{Settings, Varied};
pub use sums::{Component, Line, Move, Part, SHORT_SUM, Solution, SumSolver, Why, remaining};
pub use sums::{Description, FoundQuotient, GenusTable, MisereTheory, Scope};
pub use tabulate::{Cell, Rows, Summary, Table};

use sprague_core::budget::Stop;
use sprague_core::game::{Diagnostic, Halt};
use sprague_proof::law::Evidence;

/// Where answers may come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Whatever is cheapest
    #[default]
    Auto,
    /// The definition, with no law and no tuned kernel
    Brute,
    /// A law alone
    Law,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub method: Method,
    /// Spend no work on a conjecture.
    pub strict: bool,
    /// A conjecture counts as an answer. Without this, the solver still marks and returns one, for its caller to withhold.
    pub guess: bool,
}

impl Options {
    pub fn accepts(self, evidence: Evidence) -> bool {
        evidence != Evidence::Conjectured || self.guess
    }

    pub fn require_laws(self) -> Result<(), Diagnostic> {
        match self.method {
            Method::Brute => Err(Diagnostic::new("--method brute uses no law, so it cannot find one")),
            _ => Ok(()),
        }
    }
}

/// Why a question has no answer.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Input(#[from] Diagnostic),
    #[error(transparent)]
    Undecided(#[from] Undecided),
}

#[derive(Clone, Debug, Default)]
pub struct Undecided {
    /// `None` if no limit was reached, but nothing was left to try.
    pub stop: Option<Stop>,
    /// How far the work got, and what stood in its way.
    pub notes: Vec<String>,
}

impl std::fmt::Display for Undecided {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let causes: Vec<String> = self.stop.iter().map(Stop::to_string).chain(self.notes.iter().cloned()).collect();
        write!(f, "undecided: {}", causes.join("; "))
    }
}

impl std::error::Error for Undecided {}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Undecided { stop: Some(stop), notes: Vec::new() }.into()
    }
}

impl From<Halt> for Failure {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Stop(stop) => stop.into(),
            Halt::Fault(fault) => fault.into(),
        }
    }
}

/// `None` passes the question on.
type Answer<T> = Result<Option<T>, Failure>;

/// Whether a search met a cycle, which is the cue for retrograde analysis.
fn is_endless(failure: &Failure) -> bool {
    matches!(failure, Failure::Undecided(Undecided { stop: Some(Stop::Endless), .. }))
}

/// Turns a limit into "no result", for an attempt that has another way to fall back on.
/// Endless play is no limit: no table or law of wins and losses can take over.
fn attempt<T>(result: Result<T, Halt>) -> Result<Result<T, Stop>, Halt> {
    match result {
        Err(Halt::Stop(stop)) if !matches!(stop, Stop::Interrupted | Stop::Endless) => Ok(Err(stop)),
        other => other.map(Ok),
    }
}
