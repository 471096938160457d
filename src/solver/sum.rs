//! Solves a sum of positions, perhaps of different games.

use super::misere::MisereSums;
use super::moves::Moves;
use super::planner::{Planner, Valued};
use super::{Failure, Options, Undecided};
use crate::budget::Budget;
use crate::game::{Diagnostic, Game, Int, Outcome, Position, Status, abridged};
use crate::law::{Evidence, Measure};

#[derive(Clone, Debug)]
pub struct Component {
    /// An index into the solver's games.
    pub game: usize,
    pub position: Position,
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
    /// For a conjecture: how far the least checked of its laws was checked.
    pub checked_to: Option<u64>,
    pub move_count: Option<Int>,
    pub moves: Vec<Move>,
    /// What was found of each component. It is empty where the sum was searched whole, or is over.
    pub values: Vec<Valued>,
    /// The theorem or fact by which the answer follows, where that is not the Sprague-Grundy theorem.
    pub remark: Option<&'static str>,
}

impl Solution {
    pub(super) fn new(wins: bool, values: Vec<Valued>) -> Self {
        Solution {
            outcome: if wins { Outcome::Win } else { Outcome::Lose },
            evidence: values.iter().map(|valued| valued.basis.evidence()).max().unwrap_or(Evidence::Computed),
            grundy: None,
            checked_to: values.iter().filter_map(|valued| valued.basis.checked_to()).min(),
            move_count: Some(Int::ZERO),
            moves: Vec::new(),
            values,
            remark: None,
        }
    }

    /// Adds the moves of the next component.
    pub(super) fn add(&mut self, component: usize, moves: Moves) {
        self.move_count = self.move_count.take().zip(moves.count).map(|(so_far, more)| so_far + more);
        self.moves.extend(moves.listed.into_iter().map(|to| Move { component, to }));
    }
}

/// Keeps what it learns about its games from one sum to the next.
pub struct Solver {
    pub planners: Vec<Planner>,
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
        Ok(Solver { planners: games.into_iter().map(|game| Planner::new(game, options, budget)).collect(), misere })
    }

    /// Lists at most `limit` winning moves.
    pub fn solve(&mut self, sum: &[Component], limit: usize, budget: &Budget) -> Result<Solution, Failure> {
        let mut won_at_once = false;
        for Component { game, position } in sum {
            match self.planners[*game].game.rules.status(position, &mut budget.meter())? {
                Status::Illegal => {
                    let position = abridged(&position.to_string());
                    return Err(Diagnostic::new(format!("the rules make the position {position} illegal")).into());
                }
                status => won_at_once |= status == Status::Win,
            }
        }
        if won_at_once {
            return Ok(Solution {
                remark: Some("The rules say that the player to move wins at once."),
                ..Solution::new(true, Vec::new())
            });
        }
        // One move is always looked for, as the evidence that a win is one.
        let listed = limit.max(1);
        let mut solution = match (&mut self.misere, sum) {
            (Some(misere), _) => misere.solve(&mut self.planners, sum, listed, budget)?,
            (None, [only]) => solve_alone(&mut self.planners[only.game], &only.position, listed, budget)?,
            (None, _) => self.solve_by_xor(sum, listed, budget)?,
        };
        let may_be_over = self.misere.is_some() && solution.move_count == Some(Int::ZERO);
        if solution.outcome == Outcome::Win && solution.moves.is_empty() && !may_be_over {
            let note = format!(
                "a law that is {} says that this position wins, but no winning move was found",
                solution.evidence
            );
            return Err(Undecided { stop: None, notes: vec![note] }.into());
        }
        solution.moves.truncate(limit);
        Ok(solution)
    }

    fn solve_by_xor(&mut self, sum: &[Component], limit: usize, budget: &Budget) -> Result<Solution, Failure> {
        let values = grundy_values(&mut self.planners, sum, budget)?;
        let total = values.iter().fold(Int::ZERO, |total, valued| total ^ &valued.value);
        let mut solution = Solution::new(!total.is_zero(), values.clone());
        for (at, (component, valued)) in sum.iter().zip(&values).enumerate().filter(|_| !total.is_zero()) {
            let (target, room) = (&total ^ &valued.value, limit - solution.moves.len());
            solution.add(at, self.planners[component.game].moves(&component.position, valued, &target, room, budget)?);
        }
        solution.grundy = Some((total, solution.evidence));
        Ok(solution)
    }
}

pub(super) fn grundy_values(
    planners: &mut [Planner],
    sum: &[Component],
    budget: &Budget,
) -> Result<Vec<Valued>, Failure> {
    sum.iter().map(|component| planners[component.game].value(&component.position, Measure::Grundy, budget)).collect()
}

/// One position needs only its outcome, which is often known where the Grundy value is not.
pub(super) fn solve_alone(
    planner: &mut Planner,
    position: &Position,
    limit: usize,
    budget: &Budget,
) -> Result<Solution, Failure> {
    let wants_grundy = !planner.game.misere;
    let quick = if wants_grundy { planner.grundy_if_quick(position, budget)? } else { None };
    let (decisive, grundy) = match quick {
        Some(grundy) => (grundy.clone(), Some(grundy)),
        None => {
            let outcome = planner.value(position, Measure::Outcome, budget)?;
            let grundy = if wants_grundy { planner.grundy_as_extra(position, &outcome, budget)? } else { None };
            (outcome, grundy)
        }
    };
    let wins = !decisive.value.is_zero();
    let mut solution = Solution::new(wins, vec![decisive.clone()]);
    if wins {
        solution.add(0, planner.moves(position, &decisive, &Int::ZERO, limit, budget)?);
    }
    solution.checked_to = solution.checked_to.or(grundy.as_ref().and_then(|grundy| grundy.basis.checked_to()));
    // A conjectured value that contradicts a surer outcome is simply wrong.
    let grundy =
        grundy.filter(|grundy| grundy.value.is_zero() != wins).map(|grundy| (grundy.value, grundy.basis.evidence()));
    solution.grundy = if wants_grundy && !wins { Some((Int::ZERO, solution.evidence)) } else { grundy };
    Ok(solution)
}
