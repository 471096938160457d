//! Sums in misere play, where the player who cannot move wins.

use sprague_core::budget::Budget;
use sprague_core::game::{Game, Halt, Int, Moves, Ruleset};
use sprague_core::search::{FormId, Forms, Memo, Part, WholeSums};
use sprague_proof::theorem::{Principle, misere_target};

use super::xor::grundy_values;
use super::{Component, Solution, SumTheory, Wanted, remaining};
use crate::finding::MoveQuery;
use crate::moves::moves_by_rules;
use crate::{Answer, Method, Solver, policy};

/// Sums of subtraction games, from their values in normal play.
#[derive(Default)]
pub struct MisereNim {
    normal: Vec<Solver>,
}

impl SumTheory for MisereNim {
    fn solve(
        &mut self,
        solvers: &mut [Solver],
        sum: &[Component],
        wanted: Wanted,
        budget: &Budget,
    ) -> Answer<Solution> {
        if !solvers.iter().all(Solver::subtracts) {
            return Ok(None);
        }
        for solver in &solvers[self.normal.len()..] {
            self.normal.push(Solver::new(Game { misere: false, ..solver.game().clone() }, solver.options(), budget));
        }
        let values = grundy_values(&mut self.normal, sum, budget)?;
        let total = values.iter().fold(Int::ZERO, |total, finding| total ^ &finding.value);
        let above_one = values.iter().filter(|finding| finding.value > Int::ONE).count();
        let wins = !misere_target(total.clone(), above_one > 0).is_zero();
        let mut solution = Solution::new(wins, values.clone());
        for (at, (component, finding)) in sum.iter().zip(&values).enumerate().filter(|_| wins && wanted.moves > 0) {
            let target = misere_target(&total ^ &finding.value, above_one > usize::from(finding.value > Int::ONE));
            let query = MoveQuery {
                position: &component.position,
                finding,
                target: &target,
                limit: wanted.moves - solution.moves.len(),
            };
            solution.add(at, self.normal[component.game].moves(&query, budget)?);
        }
        solution.evidence = solution.evidence.max(Principle::MisereNim.evidence());
        solution.remark = Some(Principle::MisereNim.statement());
        Ok(Some(solution))
    }
}

/// Every line of play in the whole sum.
#[derive(Default)]
pub struct MisereSearch {
    forms: Forms,
    /// For each game, the tree of each position.
    trees: Vec<Memo>,
    /// For games whose components cancel, which makes them depend on each other.
    whole_sums: WholeSums,
}

impl SumTheory for MisereSearch {
    fn solve(
        &mut self,
        solvers: &mut [Solver],
        sum: &[Component],
        wanted: Wanted,
        budget: &Budget,
    ) -> Answer<Solution> {
        let budget = &match solvers.first().map(|solver| solver.options().method) {
            Some(Method::Law) => return Ok(None),
            Some(Method::Brute) => budget.clone(),
            _ => budget.or_allowing(policy::PATIENCE),
        };
        let parts: Vec<Part> = sum.iter().map(|component| (component.game, component.position.clone())).collect();
        let games: Vec<&dyn Ruleset> = solvers.iter().map(|solver| &*solver.game().rules).collect();
        let wins = self.wins(&games, parts.clone(), budget)?;
        let mut solution = Solution::new(wins, Vec::new());
        for at in remaining(sum, |game| games[game].cancels()).into_iter().filter(|_| wins && wanted.moves > 0) {
            let (Component { game, position }, mut moves) =
                (&sum[at], Moves::up_to(wanted.moves - solution.moves.len()));
            moves_by_rules(games[*game], position, &mut moves, budget, &mut |to, meter| {
                meter.spend(16 * parts.len() as u64)?;
                let mut after = [&parts[..at], &parts[at + 1..]].concat();
                after.extend(to.iter().map(|part| (*game, part.clone())));
                Ok(!self.wins(&games, after, budget)?)
            })?;
            solution.add(at, moves);
        }
        solution.remark = Some("Every line of misere play in the whole sum was searched.");
        Ok(Some(solution))
    }
}

impl MisereSearch {
    fn wins(&mut self, games: &[&dyn Ruleset], sum: Vec<Part>, budget: &Budget) -> Result<bool, Halt> {
        if games.iter().any(|rules| rules.cancels()) {
            return self.whole_sums.wins(games, sum, budget);
        }
        self.trees.resize_with(games.len(), Memo::default);
        let forms = sum.iter().map(|(game, part)| self.trees[*game].value(games[*game], part, &mut self.forms, budget));
        let forms = forms.collect::<Result<Vec<FormId>, Halt>>()?;
        Ok(self.forms.wins(forms, budget)?)
    }
}
