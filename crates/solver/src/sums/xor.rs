//! Sums in normal play, by the Sprague-Grundy theorem, and a position by itself.

use sprague_core::budget::Budget;
use sprague_core::game::{Int, Moves};
use sprague_proof::law::Measure;

use super::values::{Repeats, SumValues};
use super::{Component, Grundy, Shown, Solution, SumTheory, Wanted, remaining};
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
        let (decisive, grundy) = match wanted.grundy {
            Grundy::Nothing => (solver.value(position, Measure::Outcome, budget)?, None),
            shown => solver.decide(position, shown == Grundy::Prediction, budget)?,
        };
        let wins = !decisive.value.is_zero();
        let mut solution = Solution::new(wins, vec![decisive.clone()]);
        let wanted = wanted.given(solution.evidence);
        if wins && wanted.seeks_moves() {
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
        let values = SumValues::of(solvers, sum, budget)?;
        let mut solution = values.solution();
        let wanted = wanted.given(solution.evidence);
        if values.total.is_zero() || !wanted.seeks_moves() {
            return Ok(Some(solution));
        }
        let (mut counts, mut meter) = (Repeats::<Option<Int>>::new(), budget.meter());
        for at in remaining(sum, |game| solvers[game].game().rules.cancels()) {
            meter.spend(8)?;
            let (component, limit) = (&sum[at], wanted.moves - solution.moves.len());
            let has_enough = if wanted.shown == Shown::First {
                !solution.moves.is_empty()
            } else {
                limit == 0 && solution.move_count.is_none()
            };
            if has_enough {
                solution.move_count = None;
                break;
            }
            let moves = match counts.get(component) {
                Some(count) if limit == 0 || *count == Some(Int::ZERO) => {
                    Moves { count: count.clone(), ..Moves::up_to(0) }
                }
                _ => {
                    let (finding, before) = (&values.finding(at), budget.spent());
                    let (position, target) = (&component.position, &(&values.total ^ &finding.value));
                    let moves =
                        solvers[component.game].moves(&MoveQuery { position, finding, target, limit }, budget)?;
                    counts.keep(component, moves.count.clone(), budget.spent().saturating_sub(before));
                    moves
                }
            };
            solution.add(at, moves);
        }
        Ok(Some(solution))
    }
}

pub fn grundy_values(solvers: &mut [Solver], sum: &[Component], budget: &Budget) -> Result<Vec<Finding>, Failure> {
    sum.iter().map(|component| solvers[component.game].value(&component.position, Measure::Grundy, budget)).collect()
}
