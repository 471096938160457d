//! The planner as an evaluator: the one that never passes a question on.

use sprague_core::budget::Budget;
use sprague_core::game::{Moves, Position};
use sprague_proof::law::Measure;

use super::{Answer, Evaluator, Finding, Ground, MoveQuery};
use crate::Failure;
use crate::planner::{Basis, Planner, Valued};

impl From<Valued> for Finding {
    fn from(valued: Valued) -> Self {
        Finding::new(valued.value, valued.measure, Ground::Planned(valued.basis))
    }
}

impl From<&Finding> for Valued {
    fn from(finding: &Finding) -> Self {
        let basis = if let Ground::Planned(basis) = &finding.ground { basis.clone() } else { Basis::Search };
        Valued { value: finding.value.clone(), measure: finding.measure, basis }
    }
}

impl Evaluator for Planner {
    fn value(&mut self, position: &Position, measure: Measure, budget: &Budget) -> Answer<Finding> {
        Ok(Some(Planner::value(self, position, measure, budget)?.into()))
    }

    fn moves(&mut self, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        Ok(Planner::moves(self, query.position, &query.finding.into(), query.target, query.limit, budget)?)
    }

    fn grundy_if_quick(&mut self, position: &Position, budget: &Budget) -> Answer<Finding> {
        Ok(Planner::grundy_if_quick(self, position, budget)?.map(Finding::from))
    }

    fn grundy_as_extra(&mut self, position: &Position, outcome: &Finding, budget: &Budget) -> Answer<Finding> {
        Ok(Planner::grundy_as_extra(self, position, &outcome.into(), budget)?.map(Finding::from))
    }
}
