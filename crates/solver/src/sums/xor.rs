//! Sums in normal play, by the Sprague-Grundy theorem, and a position by itself.

use sprague_core::budget::Budget;
use sprague_core::game::Int;
use sprague_proof::law::Measure;

use super::{Component, Solution, SumTheory, Wanted, remaining};
use crate::finding::{Finding, MoveQuery};
use crate::{Answer, Failure, Solver};

/// One position needs only its outcome, which is often known where the Grundy value is not.
pub struct SinglePosition;

impl SumTheory for SinglePosition {
    fn solve(
        &mut self,
        solvers: &mut [Solver],
        sum: &[Component],
        wanted: Wanted,
        budget: &Budget,
    ) -> Answer<Solution> {
        let [Component { game, position }] = sum else { return Ok(None) };
        let solver = &mut solvers[*game];
        let (decisive, grundy) = if wanted.grundy {
            solver.decide(position, budget)?
        } else {
            (solver.value(position, Measure::Outcome, budget)?, None)
        };
        let wins = !decisive.value.is_zero();
        let mut solution = Solution::new(wins, vec![decisive.clone()]);
        if wins && wanted.moves > 0 {
            solution.add(
                0,
                solver.moves(
                    &MoveQuery { position, finding: &decisive, target: &Int::ZERO, limit: wanted.moves },
                    budget,
                )?,
            );
        }
        // A conjectured value that contradicts a surer outcome is simply wrong.
        let mut grundy = grundy.filter(|grundy| grundy.value.is_zero() != wins);
        let options = solver.options();
        let is_withheld =
            |grundy: &mut Finding| options.accepts(solution.evidence) && !options.accepts(grundy.evidence());
        solution.grundy_withheld = grundy.take_if(is_withheld).map(|grundy| grundy.value);
        solution.checked_to = solution.checked_to.or(grundy.as_ref().and_then(Finding::checked_to));
        let grundy = grundy.map(|grundy| (grundy.value.clone(), grundy.evidence()));
        solution.grundy = if wins || solver.game().misere { grundy } else { Some((Int::ZERO, solution.evidence)) };
        Ok(Some(solution))
    }
}

pub struct Xor;

impl SumTheory for Xor {
    fn solve(
        &mut self,
        solvers: &mut [Solver],
        sum: &[Component],
        wanted: Wanted,
        budget: &Budget,
    ) -> Answer<Solution> {
        let values = grundy_values(solvers, sum, budget)?;
        let total = values.iter().fold(Int::ZERO, |total, finding| total ^ &finding.value);
        let mut solution = Solution::new(!total.is_zero(), values.clone());
        if !total.is_zero() && wanted.moves > 0 {
            for at in remaining(sum, |game| solvers[game].game().rules.cancels()) {
                let (Component { game, position }, finding) = (&sum[at], &values[at]);
                let (target, limit) = (&(&total ^ &finding.value), wanted.moves - solution.moves.len());
                solution.add(at, solvers[*game].moves(&MoveQuery { position, finding, target, limit }, budget)?);
            }
        }
        solution.grundy = Some((total, solution.evidence));
        Ok(Some(solution))
    }
}

pub fn grundy_values(solvers: &mut [Solver], sum: &[Component], budget: &Budget) -> Result<Vec<Finding>, Failure> {
    sum.iter().map(|component| solvers[component.game].value(&component.position, Measure::Grundy, budget)).collect()
}
