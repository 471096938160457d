//! The step of the definition that an answer rests on: each move, and what it leads to.

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Game, Int, Outcome, Position, Status};
use sprague_proof::ByTheorem;
use sprague_proof::law::{Evidence, Measure};

use super::{Component, Move, Solution, SumSolver, Wanted};
use crate::play::{Referee, replaced};
use crate::{Failure, Solver};

/// For all the options together.
const PATIENCE: Work = Work::seconds(5);
const MOST_COMPONENTS: usize = 8;
const MOST_OPTIONS: usize = 1000;
/// How many are looked at where there are more, since no mex can come of them.
const FEW_OPTIONS: usize = 6;

#[derive(Clone, Debug)]
pub struct Why {
    /// The sum in which moves are made.
    pub sum: Vec<Component>,
    /// Of the first components; of none, if the sum is won at once.
    pub parts: Vec<Part>,
    /// Of the least sure line.
    pub evidence: Evidence,
    /// What the literature says of these games, whether or not the answer needed it.
    pub theorems: Vec<String>,
}

/// The moves in one component.
#[derive(Clone, Debug)]
pub struct Part {
    /// Known for every component, or for none.
    pub grundy: Option<Int>,
    pub lines: Vec<Line>,
    /// Whether every move has its line.
    pub is_all: bool,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub to: Vec<Position>,
    /// Of `to` alone.
    pub grundy: Option<Int>,
    /// Of the whole sum after the move, for the opponent.
    pub outcome: Outcome,
    /// The rules give the opponent the game.
    pub is_won_at_once: bool,
    /// Where there are no Grundy values: the opponent's winning move, with the component that it is made in.
    pub reply: Option<(Component, Vec<Position>)>,
}

impl SumSolver {
    /// `solution` is the answer for `sum`. Moves that cannot be settled within the limits get no line.
    pub fn why(&mut self, sum: &[Component], solution: &Solution, budget: &Budget) -> Result<Why, Failure> {
        let sum = solution.played.clone().map_or_else(|| self.started(sum, budget), Ok)?;
        let theorems = self.solvers.iter_mut().flat_map(|solver| solver.theorems(budget)).collect();
        let mut why = Why { sum: sum.clone(), parts: Vec::new(), evidence: solution.evidence, theorems };
        let games = Vec::from_iter(self.solvers.iter().map(|solver| solver.game().clone()));
        let lenient = &budget.renewed(None);
        for Component { game, position } in &sum {
            if games[*game].legal_status(position, lenient)? == Status::Win {
                return Ok(why);
            }
        }
        let budget = &budget.allowing(PATIENCE);
        let total = solution.grundy.as_ref().map(|(total, _)| total);
        let mut values = Vec::new();
        for component in sum.iter().take(if total.is_some() { MOST_COMPONENTS } else { 0 }) {
            values.push(self.grundy(std::slice::from_ref(component), &mut why.evidence, budget)?);
        }
        let values: Vec<Int> = values.into_iter().collect::<Option<_>>().unwrap_or_default();
        let mut referees = Vec::from_iter(games.iter().map(|game| Referee::new(game, lenient)));
        for (at, Component { game, position }) in sum.iter().enumerate().take(MOST_COMPONENTS) {
            let referee = &mut referees[*game];
            let mut sample = referee.sample(position, MOST_OPTIONS, budget)?;
            sample.options.truncate(if sample.is_all { MOST_OPTIONS } else { FEW_OPTIONS });
            let mut part = Part { grundy: values.get(at).cloned(), lines: Vec::new(), is_all: sample.is_all };
            // The value that the moved component must be left with, for the sum to lose.
            let target = total.zip(values.get(at)).map(|(total, own)| total ^ own);
            for mut to in sample.options {
                to.extend(Some(Position::heap(0)).filter(|zero| to.is_empty() && referee.is_nothing(zero)));
                let found = Move { component: at, to };
                match self.line(&games, &sum, found, target.as_ref(), &mut why.evidence, budget)? {
                    Some(line) => part.lines.push(line),
                    None => {
                        part.is_all = false;
                        break;
                    }
                }
            }
            why.parts.push(part);
        }
        Ok(why)
    }

    fn line(
        &mut self,
        games: &[Game],
        sum: &[Component],
        found: Move,
        target: Option<&Int>,
        evidence: &mut Evidence,
        budget: &Budget,
    ) -> Result<Option<Line>, Failure> {
        let game = sum[found.component].game;
        let to = found.to.clone();
        let mut line = Line { to, grundy: None, outcome: Outcome::Win, is_won_at_once: false, reply: None };
        for position in &line.to {
            line.is_won_at_once |= games[game].legal_status(position, &budget.renewed(None))? == Status::Win;
        }
        if line.is_won_at_once {
            return Ok(Some(line));
        }
        if let Some(target) = target {
            let parts = Vec::from_iter(found.to.into_iter().map(|position| Component { game, position }));
            let value = self.grundy(&parts, evidence, budget)?;
            return Ok(value.map(|value| Line { outcome: Outcome::of(value != *target), grundy: Some(value), ..line }));
        }
        let after = replaced(sum, &found, games);
        let Some(answer) = self.settled(&after, Wanted::moves(1), budget)? else { return Ok(None) };
        *evidence = answer.evidence.max(*evidence);
        let reply = answer.moves.first().map(|reply| (after[reply.component].clone(), reply.to.clone()));
        Ok(Some(Line { outcome: answer.outcome, reply, ..line }))
    }

    fn grundy(&mut self, sum: &[Component], evidence: &mut Evidence, budget: &Budget) -> Result<Option<Int>, Failure> {
        let mut total = Int::ZERO;
        for Component { game, position } in sum {
            let solver = &mut self.solvers[*game];
            let found = unless_undecided(solver.value(position, Measure::Grundy, budget))?;
            let Some(found) = found.filter(|found| solver.options().accepts(found.evidence())) else { return Ok(None) };
            *evidence = found.evidence().max(*evidence);
            total ^= found.value;
        }
        Ok(Some(total))
    }

    /// `None` if it is undecided, or rests on a conjecture that was not asked for.
    pub(crate) fn settled(
        &mut self,
        sum: &[Component],
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Option<Solution>, Failure> {
        let options = self.solvers[0].options();
        Ok(unless_undecided(self.of_positions(sum, wanted, budget))?.filter(|it| options.accepts(it.evidence)))
    }
}

fn unless_undecided<T>(result: Result<T, Failure>) -> Result<Option<T>, Failure> {
    match result {
        Err(Failure::Undecided(undecided)) if undecided.stop != Some(Stop::Interrupted) => Ok(None),
        result => result.map(Some),
    }
}

impl Solver {
    fn theorems(&mut self, budget: &Budget) -> Vec<String> {
        let mut stated = |measure| self.known.prover.as_mut()?.prove(&ByTheorem(measure), budget).ok()?.proved();
        let laws = [Measure::Outcome, Measure::Grundy].into_iter().filter_map(&mut stated);
        let mut theorems = Vec::from_iter(laws.map(|law| law.reasoning().join(" ")));
        theorems.dedup();
        theorems
    }
}
