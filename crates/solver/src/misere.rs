//! Sums in misere play, where the player who cannot move wins.

use sprague_core::budget::Budget;
use sprague_core::game::{Game, Halt, Int, Moves, Ruleset};
use sprague_core::search::{FormId, Forms, Memo, Part, WholeSums};
use sprague_proof::law::Evidence;
use sprague_proof::misere_target;

use super::engine::Engine;
use super::evaluators::MoveQuery;
use super::moves::moves_by_rules;
use super::planner::PATIENCE;
use super::sum::{Component, Solution, grundy_values, remaining, solve_alone};
use super::{Failure, Method, Options, Undecided};

pub struct MisereSums {
    options: Options,
    forms: Forms,
    /// For each game, the tree of each position.
    trees: Vec<Memo>,
    /// For games whose components cancel, which makes them depend on each other.
    whole_sums: WholeSums,
    /// The same games in normal play.
    normal: Vec<Engine>,
}

impl MisereSums {
    pub fn new(options: Options) -> Self {
        MisereSums {
            options,
            forms: Forms::default(),
            trees: Vec::new(),
            whole_sums: WholeSums::default(),
            normal: Vec::new(),
        }
    }

    pub fn solve(
        &mut self,
        engines: &mut [Engine],
        sum: &[Component],
        limit: usize,
        budget: &Budget,
    ) -> Result<Solution, Failure> {
        match sum {
            [only] => solve_alone(&mut engines[only.game], &only.position, limit, budget),
            _ if engines.iter().all(|engine| engine.planner.subtracts()) => self.like_nim(engines, sum, limit, budget),
            _ if self.options.method == Method::Law => {
                Err(Undecided { stop: None, notes: vec!["misere sums of these games have no law".to_owned()] }.into())
            }
            _ if self.options.method == Method::Brute => Ok(self.by_search(engines, sum, limit, budget)?),
            _ => Ok(self.by_search(engines, sum, limit, &budget.or_allowing(PATIENCE))?),
        }
    }

    fn like_nim(
        &mut self,
        engines: &[Engine],
        sum: &[Component],
        limit: usize,
        budget: &Budget,
    ) -> Result<Solution, Failure> {
        for engine in &engines[self.normal.len()..] {
            self.normal.push(Engine::new(Game { misere: false, ..engine.game().clone() }, self.options, budget));
        }
        let values = grundy_values(&mut self.normal, sum, budget)?;
        let total = values.iter().fold(Int::ZERO, |total, finding| total ^ &finding.value);
        let above_one = values.iter().filter(|finding| finding.value > Int::ONE).count();
        let wins = !misere_target(total.clone(), above_one > 0).is_zero();
        let mut solution = Solution::new(wins, values.clone());
        for (at, (component, finding)) in sum.iter().zip(&values).enumerate().filter(|_| wins) {
            let target = misere_target(&total ^ &finding.value, above_one > usize::from(finding.value > Int::ONE));
            let query = MoveQuery {
                position: &component.position,
                finding,
                target: &target,
                limit: limit - solution.moves.len(),
            };
            solution.add(at, self.normal[component.game].moves(&query, budget)?);
        }
        solution.evidence = solution.evidence.max(Evidence::Proved);
        solution.remark = Some(
            "Misere sums of subtraction games play like misere Nim (Bouton, Ferguson): with the normal-play values, \
             the player to move loses when the xor is 0 and some value is above 1, or the xor is 1 and none is.",
        );
        Ok(solution)
    }

    fn by_search(
        &mut self,
        engines: &[Engine],
        sum: &[Component],
        limit: usize,
        budget: &Budget,
    ) -> Result<Solution, Halt> {
        let parts: Vec<Part> = sum.iter().map(|component| (component.game, component.position.clone())).collect();
        let games: Vec<&dyn Ruleset> = engines.iter().map(|engine| &*engine.game().rules).collect();
        let wins = self.wins(&games, parts.clone(), budget)?;
        let mut solution = Solution::new(wins, Vec::new());
        for at in remaining(sum, |game| games[game].cancels()).into_iter().filter(|_| wins) {
            let (Component { game, position }, mut moves) = (&sum[at], Moves::up_to(limit - solution.moves.len()));
            moves_by_rules(games[*game], position, &mut moves, budget, &mut |to, meter| {
                meter.spend(16 * parts.len() as u64)?;
                let mut after = [&parts[..at], &parts[at + 1..]].concat();
                after.extend(to.iter().map(|part| (*game, part.clone())));
                Ok(!self.wins(&games, after, budget)?)
            })?;
            solution.add(at, moves);
        }
        solution.remark = Some("Every line of misere play in the whole sum was searched.");
        Ok(solution)
    }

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
