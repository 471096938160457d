//! Solves a sum of positions, perhaps of different games.

use std::collections::BTreeMap;

use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Game, Int, Moves, Outcome, Position, Status, abridged};
use sprague_proof::law::{Evidence, Measure};

use super::engine::Engine;
use super::evaluators::{Finding, MoveQuery};
use super::misere::MisereSums;
use super::planner::PATIENCE;
use super::{Failure, Method, Options, Undecided, endless, is_endless};

#[derive(Clone, Debug)]
pub struct Component {
    /// An index into the solver's games.
    pub game: usize,
    pub position: Position,
}

/// The places of the components that are left once equal ones have vanished in pairs, in the games that `cancels` names.
pub fn remaining(sum: &[Component], cancels: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut unpaired, mut places) = (BTreeMap::new(), Vec::new());
    for (at, Component { game, position }) in sum.iter().enumerate() {
        if !cancels(*game) {
            places.push(at);
        } else if unpaired.remove(&(game, position)).is_none() {
            unpaired.insert((game, position), at);
        }
    }
    places.extend(unpaired.into_values());
    places.sort_unstable();
    places
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub component: usize,
    pub to: Vec<Position>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub outcome: Outcome,
    /// Of the outcome and the moves.
    pub evidence: Evidence,
    pub grundy: Option<(Int, Evidence)>,
    /// In its place, a Grundy value that is only conjectured, beside an outcome that is sure.
    pub grundy_withheld: Option<Int>,
    /// For a conjecture: how far the least checked of its laws was checked.
    pub checked_to: Option<u64>,
    pub move_count: Option<Int>,
    pub moves: Vec<Move>,
    /// In a draw, a move that keeps it.
    pub drawing_move: Option<Move>,
    /// What was found of each component. It is empty where the sum was searched whole, or is over.
    pub values: Vec<Finding>,
    /// The theorem or fact by which the answer follows, where that is not the Sprague-Grundy theorem.
    pub remark: Option<&'static str>,
}

impl Solution {
    pub(super) fn new(wins: bool, values: Vec<Finding>) -> Self {
        Solution {
            outcome: Outcome::of(wins),
            evidence: values.iter().map(Finding::evidence).max().unwrap_or(Evidence::Computed),
            grundy: None,
            grundy_withheld: None,
            checked_to: values.iter().filter_map(Finding::checked_to).min(),
            move_count: Some(Int::ZERO),
            moves: Vec::new(),
            drawing_move: None,
            values,
            remark: None,
        }
    }

    /// The first move that wins, or one that keeps a draw.
    pub fn best_move(&self) -> Option<&Move> {
        self.moves.first().or(self.drawing_move.as_ref())
    }

    /// Adds the moves of the next component.
    pub(super) fn add(&mut self, component: usize, moves: Moves) {
        self.move_count = self.move_count.take().zip(moves.count).map(|(so_far, more)| so_far + more);
        self.moves.extend(moves.listed.into_iter().map(|to| Move { component, to }));
    }
}

/// Keeps what it learns about its games from one sum to the next.
pub struct Solver {
    engines: Vec<Engine>,
    misere: Option<MisereSums>,
}

impl Solver {
    pub fn new(games: Vec<Game>, options: Options, budget: &Budget) -> Result<Self, Diagnostic> {
        if let Some((misere, normal)) =
            games.iter().find(|game| game.misere).zip(games.iter().find(|game| !game.misere))
        {
            let [misere, normal] = [misere, normal].map(|game| abridged(&game.name));
            let fault = Diagnostic::new(format!("`{misere}` is played misere, but `{normal}` is not"));
            return Err(fault.help("a sum has one play convention; add --misere to play all of it misere"));
        }
        let misere = games.iter().any(|game| game.misere).then(|| MisereSums::new(options));
        Ok(Solver { engines: games.into_iter().map(|game| Engine::new(game, options, budget)).collect(), misere })
    }

    /// Lists at most `limit` winning moves.
    pub fn solve(&mut self, sum: &[Component], limit: usize, budget: &Budget) -> Result<Solution, Failure> {
        let mut won_at_once = false;
        for Component { game, position } in sum {
            won_at_once |= self.engines[*game].game().legal_status(position, budget)? == Status::Win;
        }
        if won_at_once {
            return Ok(Solution {
                remark: Some("The rules say that the player to move wins at once."),
                ..Solution::new(true, Vec::new())
            });
        }
        // One move is always looked for, as the evidence that a win is one.
        let listed = limit.max(1);
        let solved = match (&mut self.misere, sum) {
            (Some(misere), _) => misere.solve(&mut self.engines, sum, listed, budget),
            (None, [only]) => solve_alone(&mut self.engines[only.game], &only.position, listed, budget),
            (None, _) => self.solve_by_xor(sum, listed, budget),
        };
        let mut solution = match solved {
            Err(failure) if is_endless(&failure) => self.solve_endless(sum, listed, budget)?,
            solved => solved?,
        };
        let may_be_over = self.misere.is_some() && solution.move_count == Some(Int::ZERO);
        if solution.outcome == Outcome::Win && solution.moves.is_empty() && !may_be_over {
            let note = format!(
                "a law that is {} says that this position wins, but no winning move was found",
                solution.evidence
            );
            return Err(Undecided { stop: budget.check().err(), notes: vec![note] }.into());
        }
        solution.moves.truncate(limit);
        Ok(solution)
    }

    /// Like [`Solver::solve`], but with no work for a Grundy value that is not needed, nor for moves if `limit` is 0.
    pub fn decide(&mut self, sum: &[Component], limit: usize, budget: &Budget) -> Result<Solution, Failure> {
        let status =
            |part: &Component| self.engines[part.game].game().rules.status(&part.position, &mut budget.meter());
        let has_values = sum.iter().all(|part| matches!(status(part), Ok(Status::Open | Status::End)));
        let decided = match sum {
            [Component { game, position }] if has_values => {
                let engine = &mut self.engines[*game];
                engine.value(position, Measure::Outcome, budget).and_then(|finding| {
                    let mut solution = Solution::new(!finding.value.is_zero(), vec![finding.clone()]);
                    if limit > 0 && !finding.value.is_zero() {
                        solution.add(
                            0,
                            engine
                                .moves(&MoveQuery { position, finding: &finding, target: &Int::ZERO, limit }, budget)?,
                        );
                    }
                    Ok(solution)
                })
            }
            _ if has_values && self.misere.is_none() && limit == 0 => grundy_values(&mut self.engines, sum, budget)
                .map(|values| {
                    Solution::new(
                        !values.iter().fold(Int::ZERO, |total, finding| total ^ &finding.value).is_zero(),
                        values,
                    )
                }),
            _ => return self.solve(sum, limit, budget),
        };
        decided.or_else(|failure| if is_endless(&failure) { self.solve(sum, limit, budget) } else { Err(failure) })
    }

    fn solve_by_xor(&mut self, sum: &[Component], limit: usize, budget: &Budget) -> Result<Solution, Failure> {
        let values = grundy_values(&mut self.engines, sum, budget)?;
        let total = values.iter().fold(Int::ZERO, |total, finding| total ^ &finding.value);
        let mut solution = Solution::new(!total.is_zero(), values.clone());
        if !total.is_zero() {
            for at in remaining(sum, |game| self.engines[game].game().rules.cancels()) {
                let (Component { game, position }, finding) = (&sum[at], &values[at]);
                let (target, limit) = (&(&total ^ &finding.value), limit - solution.moves.len());
                solution.add(at, self.engines[*game].moves(&MoveQuery { position, finding, target, limit }, budget)?);
            }
        }
        solution.grundy = Some((total, solution.evidence));
        Ok(solution)
    }

    fn solve_endless(&mut self, sum: &[Component], limit: usize, budget: &Budget) -> Result<Solution, Failure> {
        // Rules may reach positions without end, while a file's graph is finite.
        let may_be_infinite = |engine: &Engine| {
            engine.game().rules.coordinates().is_some() && engine.planner.options.method != Method::Brute
        };
        let budget =
            if self.engines.iter().any(may_be_infinite) { budget.or_allowing(PATIENCE) } else { budget.clone() };
        endless::solve(&mut self.engines, sum, limit, &budget).map_err(|failure| match failure {
            Failure::Undecided(mut undecided) => {
                undecided
                    .notes
                    .push("play can go round a cycle, so every position that it can reach is needed".to_owned());
                undecided.into()
            }
            fault => fault,
        })
    }
}

pub(super) fn grundy_values(
    engines: &mut [Engine],
    sum: &[Component],
    budget: &Budget,
) -> Result<Vec<Finding>, Failure> {
    sum.iter().map(|component| engines[component.game].value(&component.position, Measure::Grundy, budget)).collect()
}

/// One position needs only its outcome, which is often known where the Grundy value is not.
pub(super) fn solve_alone(
    engine: &mut Engine,
    position: &Position,
    limit: usize,
    budget: &Budget,
) -> Result<Solution, Failure> {
    let (decisive, grundy) = engine.decide(position, budget)?;
    let wins = !decisive.value.is_zero();
    let mut solution = Solution::new(wins, vec![decisive.clone()]);
    if wins {
        solution.add(0, engine.moves(&MoveQuery { position, finding: &decisive, target: &Int::ZERO, limit }, budget)?);
    }
    // A conjectured value that contradicts a surer outcome is simply wrong.
    let mut grundy = grundy.filter(|grundy| grundy.value.is_zero() != wins);
    let options = engine.planner.options;
    let is_withheld = |grundy: &mut Finding| options.accepts(solution.evidence) && !options.accepts(grundy.evidence());
    solution.grundy_withheld = grundy.take_if(is_withheld).map(|grundy| grundy.value);
    solution.checked_to = solution.checked_to.or(grundy.as_ref().and_then(Finding::checked_to));
    let grundy = grundy.map(|grundy| (grundy.value.clone(), grundy.evidence()));
    solution.grundy = if wins || engine.game().misere { grundy } else { Some((Int::ZERO, solution.evidence)) };
    Ok(solution)
}
