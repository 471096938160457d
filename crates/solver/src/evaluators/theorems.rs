//! A theorem of the catalogue as an evaluator.

use sprague_core::budget::Budget;
use sprague_core::game::{Int, Moves, Position};
use sprague_proof::law::{Histogram, Measure};
use sprague_proof::theorem::Theorem;

use super::{Answer, Evaluator, Finding, Ground, MoveQuery};
use crate::Failure;

pub struct Proved(pub Box<dyn Theorem>);

impl Evaluator for Proved {
    fn value(&mut self, position: &Position, measure: Measure, budget: &Budget) -> Answer<Finding> {
        let theorem = &self.0;
        if !self.proves(measure) || !theorem.covers(position.numbers()) {
            return Ok(None);
        }
        let value = theorem.value(position.numbers(), &mut budget.meter())?;
        Ok(Some(Finding::new(value, measure, Ground::Theorem(theorem.statement()))))
    }

    fn moves(&mut self, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        let mut moves = Moves::up_to(query.limit);
        if *query.target != query.finding.value {
            self.0.moves(query.position.numbers(), query.target, &mut moves, &mut budget.meter())?;
        }
        Ok(moves)
    }

    fn proves(&self, measure: Measure) -> bool {
        measure == Measure::Outcome || self.0.measure() == Measure::Grundy
    }

    fn values_below(&self, end: &Int) -> Option<Histogram> {
        self.0.values_below(end)
    }
}
