//! A short list or text, whose search often ends sooner than a search for a law gives up.

use sprague_core::budget::Budget;
use sprague_core::game::Position;
use sprague_proof::law::Measure;

use super::breadth::may_be_searched;
use super::{LawSearch, LongComputation, Query, Strategy, laws};
use crate::finding::{Finding, Ground};
use crate::knowledge::Knowledge;
use crate::{Answer, policy};

/// Gives a law a brief turn, and then the search a longer one. It does so once, since a law serves a whole batch,
/// and not where a conjecture would be accepted.
pub struct SearchFirst {
    least_length: usize,
    has_had_turn: bool,
    computation: LongComputation,
}

impl SearchFirst {
    pub fn from_length(least_length: usize) -> Self {
        SearchFirst { least_length, has_had_turn: false, computation: LongComputation::default() }
    }
}

impl Strategy for SearchFirst {
    fn grundy_if_quick(&mut self, _: &mut Knowledge, _: &mut Query) -> Answer<Finding> {
        Ok(None)
    }

    fn value(&mut self, known: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        let is_left_out = self.has_had_turn || known.options.guess || query.position.items() < self.least_length;
        if is_left_out || !may_be_searched(known, query.position, &query.patience) {
            return Ok(None);
        }
        self.has_had_turn = true;
        // It may end in a conjecture that the long search would prove, so it does not count as a search.
        let searched = known.laws.searched;
        let by_law = LawSearch(policy::LAW_BEFORE_SEARCH).value(known, query)?;
        known.laws.searched = searched;
        if by_law.is_some() {
            return Ok(by_law);
        }
        let (patience, conjecture) = (policy::SEARCH_BEFORE_LAW.of(&query.patience), query.conjecture.take());
        self.computation.value(known, &mut Query { patience, conjecture, ..*query })
    }

    /// Where the outcomes showed no law, the values are unlikely to, so their search goes first too.
    fn grundy_as_extra(
        &mut self,
        known: &mut Knowledge,
        position: &Position,
        outcome: &Finding,
        budget: &Budget,
    ) -> Answer<Finding> {
        if !outcome.value.is_zero()
            && matches!(outcome.ground, Ground::PrunedSearch)
            && let query = &mut Query::new(position, Measure::Grundy, &budget.share(0.5))
            && let Some(found) = self.computation.value(known, query)?
        {
            return Ok(Some(found));
        }
        Ok(laws::grundy_as_extra(known, position, outcome, budget)?)
    }
}
