//! The ways to a position's value, behind one trait.

mod arena;
mod chomp;
mod cram;
mod graphs;
mod lists;
mod planned;
mod sets;
#[cfg(test)]
mod tests;
mod theorems;
mod unroll;

pub use arena::Arena;
pub use unroll::as_tuple_game;

use sprague_core::budget::Budget;
use sprague_core::game::{Game, Int, Moves, Position, Shape};
use sprague_games::cram::Cram;
use sprague_games::graph::{Hackenbush, NodeKayles};
use sprague_proof::law::{Evidence, Histogram, Measure};
use sprague_proof::theorem::{rules, says, theorem_for};

use super::planner::Basis;
use super::{Failure, Method, Options};

/// What a value rests on.
#[derive(Clone, Debug)]
pub enum Ground {
    Planned(Basis),
    /// The theorem's name and statement.
    Theorem(&'static str),
    /// How it was computed.
    Computed(&'static str),
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub value: Int,
    pub measure: Measure,
    pub ground: Ground,
    /// Which of its engine's evaluators found it.
    pub(super) author: usize,
}

impl Finding {
    /// A Grundy value answers for the outcome too.
    fn new(value: impl Into<Int>, measure: Measure, ground: Ground) -> Self {
        Finding { value: measure.of(value.into()), measure, ground, author: 0 }
    }

    pub fn evidence(&self) -> Evidence {
        match &self.ground {
            Ground::Planned(basis) => basis.evidence(),
            Ground::Theorem(_) => Evidence::Proved,
            Ground::Computed(_) => Evidence::Computed,
        }
    }

    pub fn checked_to(&self) -> Option<u64> {
        if let Ground::Planned(basis) = &self.ground { basis.checked_to() } else { None }
    }
}

/// `None` passes the question on to the next evaluator.
pub type Answer<T> = Result<Option<T>, Failure>;

/// The moves from a position to a value.
pub struct MoveQuery<'a> {
    pub position: &'a Position,
    /// What was found of the position itself.
    pub finding: &'a Finding,
    /// For an outcome, it is 0.
    pub target: &'a Int,
    pub limit: usize,
}

/// Positions are legal and not won at once. [`sprague_core::budget::Stop::Endless`] asks for retrograde analysis.
pub trait Evaluator: Send {
    fn value(&mut self, position: &Position, measure: Measure, budget: &Budget) -> Answer<Finding>;

    /// Asked only about positions that this evaluator gave a value.
    fn moves(&mut self, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure>;

    /// The Grundy value, unless the outcome alone is much cheaper; then that, or nothing.
    fn grundy_if_quick(&mut self, position: &Position, budget: &Budget) -> Answer<Finding> {
        self.value(position, Measure::Grundy, budget)
    }

    /// The Grundy value of a position whose outcome this evaluator gave, if a little more work finds it.
    fn grundy_as_extra(&mut self, _position: &Position, _outcome: &Finding, _budget: &Budget) -> Answer<Finding> {
        Ok(None)
    }

    /// Whether this evaluator has asked a planner of its own about the position, so that no other need be.
    fn has_planner(&self, _position: &Position) -> bool {
        false
    }

    /// Whether a theorem gives this measure of every position.
    fn proves(&self, _measure: Measure) -> bool {
        false
    }

    /// The position that a table shows at a row and a column, for a game on boards.
    fn rectangle(&self, _rows: &Int, _columns: &Int) -> Answer<Position> {
        Ok(None)
    }

    /// See [`sprague_proof::theorem::Theorem::values_below`].
    fn values_below(&self, _end: &Int) -> Option<Histogram> {
        None
    }
}

/// The evaluators that know more about this game than the planner, best first.
pub fn specialists(game: &Game, options: Options, budget: &Budget) -> Vec<Box<dyn Evaluator>> {
    let mut found: Vec<Box<dyn Evaluator>> = Vec::new();
    // Boards have their evaluators in any case, since those say which positions a table shows.
    let is_tuned = options.method != Method::Brute && !game.misere;
    let boards = Tuning { proves: is_tuned, computes: is_tuned && options.method == Method::Auto };
    if game.rules_as::<Cram>().is_some() {
        found.push(Box::new(cram::CramBoards::new(boards)));
    }
    if let Some(rules) = game.rules_as::<Hackenbush>().filter(|_| is_tuned) {
        found.push(Box::new(graphs::Fused(rules)));
    }
    if let Some(rules) = game.rules_as::<NodeKayles>().filter(|_| boards.computes) {
        found.push(Box::new(graphs::KaylesGraphs::new(rules)));
    }
    let Some(program) = game.program() else { return found };
    if program.shape == Shape::List && says(program, rules::CHOMP, budget).is_some() {
        found.push(Box::new(chomp::ChompBoards::new(boards)));
        return found;
    }
    if let Some(theorem) = is_tuned.then(|| theorem_for(program, budget)).flatten() {
        found.push(Box::new(theorems::Proved(theorem)));
    }
    if program.shape == Shape::List && options.method != Method::Brute {
        found.push(Box::new(lists::FixedLengths::new(game.clone(), options)));
    }
    found
}

/// What the evaluator of a board game may use.
#[derive(Clone, Copy)]
struct Tuning {
    proves: bool,
    computes: bool,
}
