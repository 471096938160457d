//! Values of heap and tuple games from rules that are compiled to arithmetic on machine words.
//!
//! Its plain twin is the interpreter under [`crate::search::Memo`]. The interpreter lists the options of any position
//! at which a word overflows. At a fault, a cycle or a position too large for words the engine gives up, so that the
//! plain search can find the same thing and report it in its own way.

mod batch;
mod bounds;
mod code;
mod lower;
mod machine;
mod moves;
mod op;
mod options;
mod rules;
mod sieve;
mod store;
mod strided;
#[cfg(test)]
mod tests;
mod windows;

use std::sync::Arc;

use smallvec::SmallVec;
pub use store::{ILLEGAL, WON, advance, volume};

use self::machine::Machine;
use self::moves::Mover;
use self::options::Options;
use self::store::{ON_PATH, Point, UNKNOWN, is_open};
use crate::budget::{Budget, Progress, Stop};
use crate::game::{Game, Halt, IntExt, Position, Ruleset, Status};

/// Far below the cells that are no values.
const LARGEST_VALUE: usize = 1 << 28;
const POSITIONS_PER_REPORT: usize = 256;

/// Why the engine has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bail {
    /// What was found so far is kept.
    Stopped(Stop),
    /// Only the plain search can tell.
    GaveUp,
}

impl From<Stop> for Bail {
    fn from(stop: Stop) -> Self {
        Bail::Stopped(stop)
    }
}

impl From<Halt> for Bail {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Stop(stop @ (Stop::Time | Stop::Memory | Stop::Interrupted)) => Bail::Stopped(stop),
            _ => Bail::GaveUp,
        }
    }
}

/// Grundy values; in misere play, 0 for a loss and 1 for a win.
pub struct Engine {
    plain: Arc<dyn Ruleset>,
    mover: Mover,
    machine: Machine,
    options: Options,
    /// The coordinates of the positions that wait for a value, the next one last.
    stack: Vec<i64>,
    solved: usize,
}

/// The coordinates, if they fit in words.
pub fn words(position: &Position) -> Option<Point> {
    position.numbers().iter().map(IntExt::to_i64).collect()
}

impl Engine {
    /// `None` for rules that do not compile, and for misere games that split.
    pub fn new(game: &Game) -> Option<Self> {
        let program = game.program().filter(|program| !(game.misere && program.splits()))?;
        let (rules, machine) = rules::compile(program)?;
        let options = Options::new(program.shape.arity()?, game.misere);
        Some(Engine { plain: game.rules.clone(), mover: Mover::new(rules), machine, options, stack: vec![], solved: 0 })
    }

    pub fn positions_known(&self) -> usize {
        self.solved
    }

    /// The value of a position, or [`ILLEGAL`] or [`WON`].
    pub fn value(&mut self, point: &[i64], budget: &Budget) -> Result<u32, Bail> {
        if self.options.store.get(point) == UNKNOWN {
            self.machine.start(budget);
            self.solve(point, budget)?;
        }
        Ok(self.options.store.get(point))
    }

    /// What [`Engine::value`] gives for every position of a box, the last coordinate running fastest.
    pub fn grid(&mut self, sides: &[usize], budget: &Budget) -> Result<Vec<u32>, Bail> {
        let (total, mut values) = (volume(sides).ok_or(Stop::Memory)?, Vec::new());
        if total == 0 {
            return Ok(values);
        }
        budget.check()?;
        budget.admit((total as u64).saturating_mul(8))?;
        budget.reserve(&mut values, total)?;
        self.options.store.cover(sides, budget)?;
        self.machine.start(budget);
        let mut point = vec![0; sides.len()];
        for done in 0..total {
            if self.options.store.get(&point) == UNKNOWN {
                self.solve(&point, budget)?;
            }
            values.push(self.options.store.get(&point));
            advance(&mut point, sides);
            if done % POSITIONS_PER_REPORT == 0 {
                budget.report(Progress { done: done as u64, total: Some(total as u64) });
            }
        }
        Ok(values)
    }

    fn solve(&mut self, root: &[i64], budget: &Budget) -> Result<(), Bail> {
        self.stack.extend(root.iter().copied());
        let searched = self.search(budget);
        if searched.is_err() {
            for point in std::mem::take(&mut self.stack).chunks_exact(root.len()) {
                if self.options.store.get(point) == ON_PATH {
                    self.options.store.set(point, UNKNOWN, budget)?;
                }
            }
        }
        searched
    }

    fn search(&mut self, budget: &Budget) -> Result<(), Bail> {
        let arity = self.options.arity;
        let mut point = SmallVec::<[i64; 8]>::from_elem(0, arity);
        while let Some(below) = self.stack.len().checked_sub(arity) {
            point.iter_mut().zip(&self.stack[below..]).for_each(|(to, from)| *to = *from);
            if !is_open(self.options.store.get(&point)) || self.expand(&point, budget)? {
                self.stack.truncate(below);
            }
            if self.options.store.needs_review() {
                self.options.store.review(self.stack.len() / arity, budget);
            }
        }
        Ok(())
    }

    /// Settles the position and says so, or else stacks the components that it waits for.
    #[inline]
    fn expand(&mut self, point: &[i64], budget: &Budget) -> Result<bool, Bail> {
        self.machine.spend(64);
        self.options.seen.clear();
        match self.status(point, budget)? {
            Status::Illegal | Status::Win => return Ok(true),
            Status::End => {}
            Status::Open => {
                self.options.pending.clear();
                if self.mover.add_options(&mut self.options, &mut self.machine).is_none() {
                    self.add_plain_options(point, budget)?;
                }
                if !self.options.pending.is_empty() && self.stack_pending(point, budget)? {
                    return Ok(false);
                }
            }
        }
        let value = Some(self.options.value()).filter(|&value| value <= LARGEST_VALUE).ok_or(Bail::GaveUp)? as u32;
        self.options.seen.allow(value);
        self.options.store.set(point, value, budget)?;
        self.solved += 1;
        Ok(true)
    }

    #[inline]
    fn within_limits(&mut self) -> Result<(), Stop> {
        self.machine.stop.take().map_or(Ok(()), Err)
    }

    /// Loads the position into the registers, and stores it if no move may lead there.
    #[inline]
    fn status(&mut self, point: &[i64], budget: &Budget) -> Result<Status, Bail> {
        self.within_limits()?;
        self.machine.registers.iter_mut().zip(point).for_each(|(register, at)| *register = *at);
        let status = match self.mover.status(&mut self.machine) {
            Some(status) => status,
            None => {
                self.within_limits()?;
                budget.check()?;
                self.plain.status(&Position::at(point.iter().copied()), &mut budget.meter())?
            }
        };
        match status {
            Status::Illegal => self.options.store.set(point, ILLEGAL, budget)?,
            Status::Win => self.options.store.set(point, WON, budget)?,
            Status::End | Status::Open => {}
        }
        Ok(status)
    }

    #[cold]
    fn add_plain_options(&mut self, point: &[i64], budget: &Budget) -> Result<(), Bail> {
        self.within_limits()?;
        budget.check()?;
        self.options.pending.clear();
        let mut numbers = Vec::new();
        Ok(self.plain.each_option(&Position::at(point.iter().copied()), &mut budget.meter(), &mut |parts| {
            numbers.clear();
            for part in parts {
                numbers.extend(words(part).ok_or(Stop::Digits)?);
            }
            let added = self.options.add(&numbers, &mut self.machine);
            added.ok_or_else(|| self.machine.stop.take().unwrap_or(Stop::Memory).into())
        })?)
    }

    /// Whether any pending option turned out to be a move.
    fn stack_pending(&mut self, point: &[i64], budget: &Budget) -> Result<bool, Bail> {
        let (pending, height) = (std::mem::take(&mut self.options.pending), self.stack.len());
        self.options.store.set(point, ON_PATH, budget)?;
        let mut rest = &pending[..];
        while let Some((&len, numbers)) = rest.split_first() {
            let option;
            (option, rest) = numbers.split_at(len as usize);
            self.stack_option(option, budget)?;
        }
        self.options.pending = pending;
        // With the smallest on top, most positions find all their options done and are expanded once.
        match &mut self.stack[height..] {
            heaps if point.len() == 1 => heaps.sort_by(|a, b| b.cmp(a)),
            numbers => {
                budget.admit(numbers.len() as u64 * 24)?;
                let unsorted = numbers.to_vec();
                let mut points: Vec<&[i64]> = unsorted.chunks_exact(point.len()).collect();
                points.sort_by(|a, b| b.cmp(a));
                numbers.iter_mut().zip(points.into_iter().flatten()).for_each(|(to, from)| *to = *from);
            }
        }
        Ok(self.stack.len() > height)
    }

    fn stack_option(&mut self, option: &[i64], budget: &Budget) -> Result<(), Bail> {
        let (height, mut cycles) = (self.stack.len(), false);
        self.machine.spend(32);
        for part in option.chunks_exact(self.options.arity) {
            let cell = self.options.store.get(part);
            if cell >= WON || cell == UNKNOWN && matches!(self.status(part, budget)?, Status::Illegal | Status::Win) {
                self.stack.truncate(height);
                return Ok(());
            }
            if cell == UNKNOWN {
                budget.reserve(&mut self.stack, part.len())?;
                self.stack.extend(part.iter().copied());
            }
            cycles |= cell == ON_PATH;
        }
        if cycles { Err(Bail::GaveUp) } else { Ok(()) }
    }
}
