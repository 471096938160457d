//! The ways to a position's value, behind one trait.

mod breadth;
mod chomp;
mod computations;
mod cram;
mod descent;
mod graphs;
mod laws;
mod lists;
mod search_first;
mod sets;
mod short_win;
#[cfg(test)]
mod tests;

pub use chomp::ChompBoards;
pub use computations::{BruteForce, FromArena, LongComputation, QuickComputation};
pub use cram::CramBoards;
pub use graphs::{Fused, KaylesGraphs};
pub use laws::{Conjecture, LawSearch, ProvedLaw};
pub use lists::{FixedLengths, IndependentItems, Turn, with_length};
pub use search_first::SearchFirst;
pub use short_win::ShortWin;

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Moves, Position};
use sprague_proof::law::{Law, Measure};

use crate::finding::{Finding, MoveQuery};
use crate::knowledge::Knowledge;
use crate::{Answer, Failure, policy};

/// A question on its way through the strategies. The position is legal and not won at once.
pub struct Query<'a> {
    pub position: &'a Position,
    pub measure: Measure,
    /// The user's own limits.
    pub budget: &'a Budget,
    /// Those, or else the default effort, for work that may have no end.
    pub patience: Budget,
    /// The limit that the last strategy met.
    pub stop: Option<Stop>,
    /// It has passed vetting at this position.
    pub conjecture: Option<Arc<Law>>,
    /// A strategy has asked a solver of its own, so that no later one need try.
    pub is_taken_over: bool,
}

impl<'a> Query<'a> {
    pub fn new(position: &'a Position, measure: Measure, budget: &'a Budget) -> Self {
        let patience = budget.or_allowing(policy::PATIENCE);
        Query { position, measure, budget, patience, stop: None, conjecture: None, is_taken_over: false }
    }
}

/// [`Stop::Endless`] asks for retrograde analysis. The defaults suit findings that rest on a law, a table or the search.
pub trait Strategy: Send {
    fn value(&mut self, known: &mut Knowledge, query: &mut Query) -> Answer<Finding>;

    /// Asked only about positions that this strategy gave a value.
    fn moves(&mut self, known: &mut Knowledge, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        Ok(known.moves(query, budget)?)
    }

    /// The Grundy value that is asked for, unless the outcome alone is much cheaper; then that, or nothing.
    fn grundy_if_quick(&mut self, known: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        self.value(known, query)
    }

    /// The Grundy value of a position whose outcome this strategy gave, if a little more work finds it.
    fn grundy_as_extra(
        &mut self,
        known: &mut Knowledge,
        position: &Position,
        outcome: &Finding,
        budget: &Budget,
    ) -> Answer<Finding> {
        Ok(laws::grundy_as_extra(known, position, outcome, budget)?)
    }
}
