//! Values from rules that are compiled to arithmetic on machine words: [`RowEngine`] for lists and texts, and [`Engine`]
//! for heaps and tuples.
//!
//! The latter's plain twin is the interpreter under [`sprague_core::search::Memo`]. The interpreter lists the options of any position
//! at which a word overflows. At a fault, a cycle or a position too large for words the engine gives up, so that the
//! plain search can find the same thing and report it in its own way.

mod batch;
mod bounds;
mod code;
mod grid;
mod lanewise;
mod loops;
mod lower;
mod machine;
mod moves;
mod op;
mod options;
mod rows;
mod rules;
mod runs;
mod sieve;
mod statuses;
mod store;
mod strided;
mod sums;
mod sweep;
#[cfg(test)]
mod tests;
mod unroll;
mod windows;
mod word;

use std::sync::Arc;

pub use rows::{Extent, RowEngine};
use smallvec::SmallVec;
pub use store::{ILLEGAL, WON};

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Game, Halt, IntExt, Position, Ruleset, Status};

use self::loops::Loops;
use self::machine::Machine;
use self::moves::Mover;
use self::options::Options;
use self::statuses::Statuses;
use self::store::{ON_PATH, Point, UNKNOWN, is_open};
use self::sweep::Sweep;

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
            Halt::Stop(stop @ (Stop::Time | Stop::Effort | Stop::Memory | Stop::Interrupted)) => Bail::Stopped(stop),
            _ => Bail::GaveUp,
        }
    }
}

/// Grundy values; in misere play, 0 for a loss and 1 for a win.
pub struct Engine {
    plain: Arc<dyn Ruleset>,
    mover: Mover,
    /// For tables, unless a status needs a long loop.
    statuses: Option<Box<Statuses>>,
    /// For tables, if the moves are few as well.
    sweep: Option<Box<Sweep>>,
    /// For tables, if the moves are many but evenly spaced.
    loops: Option<Box<Loops>>,
    machine: Machine,
    options: Options,
    /// The coordinates of the positions that wait for a value, the next one last.
    stack: Vec<i64>,
    solved: usize,
    /// A first table of this many cells is handed over instead of copied, and so is not remembered.
    least_taken: usize,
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
        let statuses = Statuses::new(&rules, options.arity).map(Box::new);
        let sweep = statuses.as_ref().and_then(|_| Sweep::new(&rules, options.arity, game.misere)).map(Box::new);
        let loops = statuses.as_ref().filter(|_| sweep.is_none()).and_then(|_| Loops::new(&rules, options.arity));
        Some(Engine {
            plain: game.rules.clone(),
            mover: Mover::new(rules),
            statuses,
            sweep,
            loops: loops.map(Box::new),
            machine,
            options,
            stack: vec![],
            solved: 0,
            least_taken: 1 << 20,
        })
    }

    /// Whether the moves are so few that no other kind of table is quicker.
    pub fn sweeps(&self) -> bool {
        self.sweep.is_some()
    }

    pub fn positions_known(&self) -> usize {
        self.solved
    }

    /// The value of a position, or [`ILLEGAL`] or [`WON`].
    pub fn value(&mut self, point: &[i64], budget: &Budget) -> Result<u32, Bail> {
        match self.options.store.get(point) {
            UNKNOWN => {
                self.machine.start(budget);
                self.solve(point, budget)
            }
            cell => Ok(cell),
        }
    }

    #[inline(always)]
    fn solve(&mut self, root: &[i64], budget: &Budget) -> Result<u32, Bail> {
        match self.expand(root, budget) {
            // In a table, most positions find all their options done.
            Ok(Some(cell)) if !self.options.store.needs_review() => Ok(cell),
            expanded => expanded.and_then(|_| self.search(root, budget)).inspect_err(|_| {
                self.options.store.leave_path(root, &std::mem::take(&mut self.stack));
            }),
        }
    }

    /// Settles what is on the stack, and then the root.
    #[inline(never)]
    fn search(&mut self, root: &[i64], budget: &Budget) -> Result<u32, Bail> {
        let mut point = SmallVec::<[i64; 8]>::from_slice(root);
        loop {
            if self.options.store.needs_review() {
                self.options.store.review(self.stack.len() / root.len(), budget);
            }
            let below = self.stack.len().checked_sub(root.len());
            point.iter_mut().zip(below.map_or(root, |below| &self.stack[below..])).for_each(|(to, from)| *to = *from);
            let cell = self.options.store.get(&point);
            match (if is_open(cell) { self.expand(&point, budget)? } else { Some(cell) }, below) {
                (Some(cell), None) => return Ok(cell),
                (Some(_), Some(below)) => self.stack.truncate(below),
                (None, _) => {}
            }
        }
    }

    /// Settles the position, or else stacks the components that it waits for.
    fn expand(&mut self, point: &[i64], budget: &Budget) -> Result<Option<u32>, Bail> {
        self.machine.spend(160 + self.options.store.take_work());
        self.options.seen.clear();
        match self.status(point, budget)? {
            Status::Illegal => return Ok(Some(ILLEGAL)),
            Status::Win => return Ok(Some(WON)),
            Status::End => {}
            Status::Open => {
                self.options.pending.clear();
                if self.mover.add_options(&mut self.options, &mut self.machine).is_none() {
                    self.add_plain_options(point, budget)?;
                }
                if !self.options.pending.is_empty() && self.stack_pending(point, budget)? {
                    return Ok(None);
                }
            }
        }
        let value = self.options.settled_value().ok_or(Bail::GaveUp)?;
        self.options.store.set(point, value, budget)?;
        self.solved += 1;
        Ok(Some(value))
    }

    /// Loads the position into the registers, and stores it if no move may lead there.
    #[inline(always)]
    fn status(&mut self, point: &[i64], budget: &Budget) -> Result<Status, Bail> {
        self.machine.within_limits()?;
        self.machine.registers.iter_mut().zip(point).for_each(|(register, at)| *register = *at);
        let status = match self.mover.status(&mut self.machine) {
            Some(status) => status,
            None => self.plain_status(point, budget)?,
        };
        match status {
            Status::Illegal => self.options.store.set(point, ILLEGAL, budget)?,
            Status::Win => self.options.store.set(point, WON, budget)?,
            Status::End | Status::Open => {}
        }
        Ok(status)
    }

    #[cold]
    fn plain_status(&mut self, point: &[i64], budget: &Budget) -> Result<Status, Bail> {
        self.machine.within_limits()?;
        budget.charge(Work::nanos(200))?;
        Ok(self.plain.status(&Position::at(point.iter().copied()), &mut budget.meter())?)
    }

    #[cold]
    fn add_plain_options(&mut self, point: &[i64], budget: &Budget) -> Result<(), Bail> {
        self.machine.within_limits()?;
        budget.charge(Work::nanos(200))?;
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
    #[inline(never)]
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
