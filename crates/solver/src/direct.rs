//! Values by search alone, under the game's play convention.

use sprague_compile::{Bail, Engine, Extent, RowEngine, words};
use sprague_core::budget::{Budget, Progress, Stop, Work};
use sprague_core::game::{Game, Halt, Int, Line, Moves, Position, Program, Status};
use sprague_core::search::{Grundy, Memo, MisereOutcome};
use sprague_core::table::{advance, volume};
use sprague_proof::law::Measure;
use sprague_proof::structure::Family;

use super::moves::moves_by_rules;
use super::sums::MisereSums;
use super::unordered::{Unordered, sort};
use super::{Method, attempt, policy};
pub use sprague_compile::{ILLEGAL, WON};
use sprague_kernels::lines::LineTable;

/// A smaller box is not worth a table of lines.
const SMALLEST_LINE_TABLE: usize = 1 << 12;

pub struct Searcher {
    game: Game,
    /// The quick way, until it meets something that only the plain search can judge.
    engine: Option<Engine>,
    /// The same for lists and texts. It leaves only huge numbers to the plain search.
    rows: Option<RowEngine>,
    /// The lines that all moves follow, if there are such.
    lines: Option<Vec<Line>>,
    /// The rules as the plain search plays them, if they ignore order.
    unordered: Option<Unordered>,
    in_order: Option<Box<Searcher>>,
    memo: Memo,
    /// The least weight of a position whose winning moves could not all be found, so that a batch need not try again.
    unlisted: usize,
    /// In misere play, whether one position already leads to sums.
    splits: bool,
    /// For those, and for the sums that a `start` leaves.
    sums: Box<MisereSums>,
}

impl Searcher {
    pub fn new(game: &Game, method: Method, family: Option<&Family>) -> Self {
        let engine = if method == Method::Brute { None } else { Engine::new(game) };
        let lines = if let Some(Family::Lines(lines)) = family { Some(lines.clone()) } else { None };
        let program = game.rules_as::<Program>().filter(|_| method != Method::Brute);
        let unordered = program.as_deref().and_then(Unordered::new);
        let program = unordered.as_ref().map(Unordered::program).or(program);
        Searcher {
            game: game.clone(),
            engine,
            rows: program.and_then(|program| RowEngine::new(program, game.misere, unordered.is_some())),
            lines,
            unordered,
            in_order: None,
            memo: Memo::default(),
            unlisted: usize::MAX,
            splits: game.misere && game.program().is_none_or(Program::splits),
            sums: Box::new(MisereSums::new([(game, family)], method != Method::Brute)),
        }
    }

    pub fn ignores_order(&self) -> bool {
        self.unordered.is_some()
    }

    pub fn positions_known(&self) -> usize {
        let compiled = self.engine.as_ref().map_or(0, Engine::positions_known)
            + self.rows.as_ref().map_or(0, RowEngine::positions_known);
        (self.memo.len() + self.sums.positions_known()).max(compiled)
    }

    /// A plain search that stops goes through its whole memo.
    pub fn cost_of_stopping(&self) -> Work {
        Work::nanos(4).times(self.memo.len() + self.sums.positions_known())
    }

    /// About what the interpreter would take for a search of lists that takes this one so much.
    pub fn as_interpreted(&self, work: Work) -> Work {
        const GAIN: u64 = 8;
        work.times(if self.rows.is_some() { GAIN } else { 1 })
    }

    /// Whether [`Searcher::measured`] leaves out the options after a losing one.
    pub fn prunes(&self, measure: Measure) -> bool {
        measure == Measure::Outcome && self.rows.as_ref().is_some_and(RowEngine::prunes)
    }

    /// The Grundy value of a sum of playable positions; in misere play, 0 for a loss and 1 for a win.
    pub fn value(&mut self, parts: &[Position], budget: &Budget) -> Result<u32, Halt> {
        self.searched(parts, Extent::Whole, budget)
    }

    /// Like [`Searcher::value`], but an outcome may be any number other than 0 for a win.
    pub fn measured(&mut self, parts: &[Position], measure: Measure, budget: &Budget) -> Result<u32, Halt> {
        let prunes = self.prunes(measure) && parts.len() == 1;
        self.searched(parts, if prunes { Extent::Outcome } else { Extent::Whole }, budget)
    }

    fn searched(&mut self, parts: &[Position], extent: Extent, budget: &Budget) -> Result<u32, Halt> {
        if self.unordered.is_some() {
            let mut sorted = parts.to_vec();
            sorted.iter_mut().for_each(sort);
            return match self.value_as_given(&sorted, extent, budget) {
                // In the given order the rules may never come to that fault.
                Err(Halt::Fault(_)) => self
                    .in_order
                    .get_or_insert_with(|| Box::new(Searcher::new(&self.game, Method::Brute, None)))
                    .value(parts, budget),
                value => value,
            };
        }
        self.value_as_given(parts, extent, budget)
    }

    fn value_as_given(&mut self, parts: &[Position], extent: Extent, budget: &Budget) -> Result<u32, Halt> {
        if self.splits || self.game.misere && parts.len() > 1 {
            let rules = self.unordered.as_ref().map_or(&*self.game.rules, |rules| rules);
            let sum = Vec::from_iter(parts.iter().map(|part| (0, part.clone())));
            return Ok(self.sums.wins(&[rules], &sum, budget)?.into());
        }
        if self.game.misere {
            return parts.first().map_or(Ok(1), |only| self.value_alone(only, extent, budget));
        }
        parts.iter().try_fold(0, |sum, part| Ok(sum ^ self.value_alone(part, extent, budget)?))
    }

    /// How far a misere quotient has come, if one was searched for.
    pub fn quotient_note(&self) -> Option<String> {
        self.sums.note()
    }

    /// Of a misere game that splits.
    pub fn misere_sums(&mut self) -> Option<&mut MisereSums> {
        self.splits.then_some(&mut *self.sums)
    }

    fn value_alone(&mut self, position: &Position, extent: Extent, budget: &Budget) -> Result<u32, Halt> {
        if let Some(rows) = &mut self.rows {
            if let Some(value) =
                self.memo.known(position).map_or_else(|| rows.value(position, extent, budget), |it| Ok(Some(it)))?
            {
                return Ok(value);
            }
        } else if let Some(point) = words(position)
            && let Some(value @ ..WON) = self.compiled(|engine| engine.value(&point, budget))?
        {
            return Ok(value);
        }
        let rules = self.unordered.as_ref().map_or(&*self.game.rules, |rules| rules);
        match self.game.misere {
            true => self.memo.value(rules, position, &mut MisereOutcome::default(), budget),
            false => self.memo.value(rules, position, &mut Grundy::default(), budget),
        }
    }

    /// `None` leaves the question to the plain search.
    fn compiled<T>(&mut self, ask: impl FnOnce(&mut Engine) -> Result<T, Bail>) -> Result<Option<T>, Stop> {
        match self.engine.as_mut().map(ask).transpose() {
            Ok(answer) => Ok(answer),
            Err(Bail::Stopped(stop)) => Err(stop),
            Err(Bail::GaveUp) => {
                self.engine = None;
                Ok(None)
            }
        }
    }

    /// The values of all positions whose coordinate `i` is below `sides[i]`, the last coordinate running fastest.
    /// [`ILLEGAL`] and [`WON`] stand for the positions that have none.
    pub fn grid(&mut self, sides: &[usize], budget: &Budget) -> Result<Vec<u32>, Halt> {
        self.grid_from(0, sides, budget)
    }

    /// Like [`Searcher::grid`], with `from` added to every coordinate.
    pub fn grid_from(&mut self, from: u32, sides: &[usize], budget: &Budget) -> Result<Vec<u32>, Halt> {
        let total = volume(sides).ok_or(Stop::Memory)?;
        if from == 0
            && total >= SMALLEST_LINE_TABLE
            && let Some(table) = self.line_table(sides)
        {
            return Ok(table.values(budget)?);
        }
        if let Some(values) = self.compiled(|engine| engine.grid(from, sides, budget))? {
            return Ok(values);
        }
        let (mut values, mut meter) = (Vec::new(), budget.meter());
        budget.reserve(&mut values, total)?;
        let ends: Vec<usize> = sides.iter().map(|side| side.saturating_add(from as usize)).collect();
        let mut point = vec![i64::from(from); sides.len()];
        for done in 0..total as u64 {
            meter.spend(4)?;
            let position = Position::at(point.iter().copied());
            values.push(match self.game.rules.status(&position, &mut meter)? {
                Status::Illegal => ILLEGAL,
                Status::Win => WON,
                Status::End | Status::Open => self.value(&[position], budget)?,
            });
            advance(&mut point, from.into(), &ends);
            if done % 256 == 0 {
                budget.report(Progress { done, total: Some(total as u64) });
            }
        }
        Ok(values)
    }

    fn line_table(&self, sides: &[usize]) -> Option<LineTable> {
        self.engine.as_ref().filter(|engine| sides.len() > 1 && !engine.sweeps())?;
        LineTable::new(self.lines.as_ref()?, sides, self.game.misere)
    }

    pub fn moves(
        &mut self,
        position: &Position,
        measure: Measure,
        target: &Int,
        moves: &mut Moves,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let rules = self.game.rules.clone();
        if self.splits && self.unordered.is_none() {
            let sum = [(0, position.clone())];
            let decided = self.sums.decide(&[&*rules], &sum, budget)?;
            return self.sums.moves(&[&*rules], (&decided, 0), moves, budget);
        }
        let prunes = self.prunes(measure);
        let allowed = &match prunes {
            true if position.weight() >= self.unlisted => policy::FIRST_LISTING.of(&budget.share(0.5)),
            true => policy::other_moves(budget),
            false => budget.clone(),
        };
        // Only a whole search shows that a move to a loss makes progress.
        let listed = moves_by_rules(&*rules, position, moves, budget, &mut |parts, _| {
            Ok(measure.of(self.value(parts, allowed)?.into()) == *target)
        });
        if !prunes {
            return listed;
        }
        // The other options can cost far more than the win did, which rests on a loss that is known.
        if attempt(listed)?.is_err() {
            moves_by_rules(&*rules, position, moves, budget, &mut |parts, _| {
                Ok(self.lost_before(parts, position, budget))
            })?;
            (moves.count, self.unlisted) = (None, self.unlisted.min(position.weight()));
        }
        Ok(())
    }

    /// Of what a move leaves in a game that does not split.
    fn lost_before(&mut self, parts: &[Position], position: &Position, budget: &Budget) -> bool {
        let Some(option) = parts.first() else { return !self.game.misere };
        let mut pair = [option, position].map(Position::clone);
        if self.unordered.is_some() {
            pair.iter_mut().for_each(sort);
        }
        let [option, position] = &pair;
        self.rows.as_mut().is_some_and(|rows| rows.lost_before(option, position, budget))
            || self.memo.known(option) == Some(0)
    }
}
