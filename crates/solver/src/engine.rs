//! All the evaluators of one game, asked in turn.

use sprague_core::budget::Budget;
use sprague_core::game::{Game, Int, Moves, Position};
use sprague_proof::law::{Histogram, Measure};

use super::evaluators::{Answer, Arena, Evaluator, Finding, MoveQuery, specialists};
use super::{Failure, Options, Planner, Undecided};

pub struct Engine {
    pub arena: Arena,
    specialists: Vec<Box<dyn Evaluator>>,
    pub planner: Planner,
}

impl Engine {
    pub fn new(game: Game, options: Options, budget: &Budget) -> Self {
        Engine {
            arena: Arena::new(&game, options.method),
            specialists: specialists(&game, options, budget),
            planner: Planner::new(game, options, budget),
        }
    }

    pub fn game(&self) -> &Game {
        &self.planner.game
    }

    fn evaluator(&mut self, index: usize) -> &mut dyn Evaluator {
        match index.checked_sub(1).map(|index| self.specialists.get_mut(index)) {
            None => &mut self.arena,
            Some(Some(specialist)) => &mut **specialist,
            Some(None) => &mut self.planner,
        }
    }

    fn first(&mut self, position: &Position, ask: impl Fn(&mut dyn Evaluator) -> Answer<Finding>) -> Answer<Finding> {
        for author in 0..self.specialists.len() + 2 {
            let evaluator = self.evaluator(author);
            match ask(evaluator)? {
                Some(finding) => return Ok(Some(Finding { author, ..finding })),
                None if evaluator.has_planner(position) => break,
                None => {}
            }
        }
        Ok(None)
    }

    /// The position must be legal and not won at once. Asked for the outcome, it may give the Grundy value.
    pub fn value(&mut self, position: &Position, measure: Measure, budget: &Budget) -> Result<Finding, Failure> {
        Ok(self
            .first(position, |evaluator| evaluator.value(position, measure, budget))?
            .ok_or_else(Undecided::default)?)
    }

    /// The finding that decides who wins the position alone, and the Grundy value if that is within reach.
    pub fn decide(&mut self, position: &Position, budget: &Budget) -> Result<(Finding, Option<Finding>), Failure> {
        if self.game().misere {
            return Ok((self.value(position, Measure::Outcome, budget)?, None));
        }
        let decisive = match self.first(position, |evaluator| evaluator.grundy_if_quick(position, budget))? {
            Some(finding) => finding,
            None => self.value(position, Measure::Outcome, budget)?,
        };
        let grundy = match decisive.measure {
            Measure::Grundy => Some(decisive.clone()),
            Measure::Outcome => self.evaluator(decisive.author).grundy_as_extra(position, &decisive, budget)?,
        };
        Ok((decisive, grundy))
    }

    pub fn moves(&mut self, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        self.evaluator(query.finding.author).moves(query, budget)
    }

    pub fn has_theorem(&self, measure: Measure) -> bool {
        self.specialists.iter().any(|specialist| specialist.proves(measure))
    }

    /// `None` unless the game is played on boards.
    pub fn rectangle(&self, rows: &Int, columns: &Int) -> Answer<Position> {
        self.specialists.first().map_or(Ok(None), |specialist| specialist.rectangle(rows, columns))
    }

    pub fn values_below(&self, end: &Int) -> Option<Histogram> {
        self.specialists.first()?.values_below(end)
    }
}
