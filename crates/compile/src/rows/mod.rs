//! Values of games on a list or a text, by a depth-first search of packed positions under compiled rules.
//!
//! It visits positions in the order of [`sprague_core::search::Memo`], the smallest option first, and leaves every fault
//! to the interpreter. So a search for a value ends with the same fault or cycle as the plain one.

mod builtins;
mod clauses;
mod closures;
mod combinations;
mod edits;
mod keys;
mod operators;
mod rules;
mod runtime;
mod table;
mod terms;
#[cfg(test)]
mod tests;
mod word;

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Halt, Position, Program, Status};

use self::keys::{GOES_ON, IS_LONG, Key, NOTHING, tail_len};
use self::rules::Rules;
use self::runtime::cost_of_sorting;
use self::table::{Table, UNKNOWN};

/// Marks a position whose options are being searched.
const ON_PATH: u32 = UNKNOWN - 1;
/// From here on a cell holds an outcome that was found without a look at all that play can reach: 1 more for a win, and 2
/// more for each such outcome before it. A search for a value does not rely on them, so its faults and cycles do not
/// depend on earlier questions.
const OUTCOMES: u32 = 1 << 30;

/// How much of the play from a position is searched.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// All of it. That gives the Grundy value; in misere play, 0 for a loss and 1 for a win.
    Whole,
    /// Each position up to its first losing option. That gives 0 for a loss and more for a win.
    Outcome,
}

enum Failure {
    Halted(Halt),
    /// A position does not fit in words.
    TooLarge,
}

impl<T: Into<Halt>> From<T> for Failure {
    fn from(halt: T) -> Self {
        Failure::Halted(halt.into())
    }
}

/// A position that waits for some of its options. What it owns lies on each stack from the height that it notes.
#[derive(Clone, Copy)]
struct Frame {
    /// The place of its key.
    at: usize,
    /// Its options that have no value yet.
    keys: usize,
    waiting: usize,
    large_values: usize,
    /// A bit for each value of an option below 64.
    values: u64,
    /// What its cell held before.
    cell: u32,
}

pub struct RowEngine {
    rules: Box<Rules>,
    misere: bool,
    splits: bool,
    extent: Extent,
    table: Table,
    path: Vec<Frame>,
    /// The places of the keys that wait for a value, the next one last.
    waiting: Vec<usize>,
    large_values: Vec<u32>,
    solved: usize,
    /// The cell of the next outcome, if that is a loss.
    next_outcome: u32,
}

impl RowEngine {
    /// `None` for rules on heaps or tuples, and for misere games that split. With `sorts`, every row is sorted.
    pub fn new(program: Arc<Program>, misere: bool, sorts: bool) -> Option<Self> {
        let splits = Some(program.splits()).filter(|&splits| !(misere && splits))?;
        let (rules, mut table) = (Box::new(Rules::new(program, sorts)?), Table::new());
        // With nothing left, the player to move wins in misere play.
        table.set(Key { head: NOTHING, tail: &[] }, misere.into(), &Budget::unlimited()).ok()?;
        let (path, waiting, large_values) = Default::default();
        let (extent, next_outcome) = (Extent::Whole, OUTCOMES);
        Some(RowEngine { rules, misere, splits, extent, table, path, waiting, large_values, solved: 0, next_outcome })
    }

    pub fn positions_known(&self) -> usize {
        self.solved
    }

    /// Whether an outcome takes less than a value. The components of a split need their values.
    pub fn prunes(&self) -> bool {
        !self.splits
    }

    /// Whether the option is known to lose, and was before the position's outcome. A later loss may rest on that very
    /// outcome, so that a move to it only goes round a cycle.
    pub fn lost_before(&mut self, option: &Position, position: &Position, budget: &Budget) -> bool {
        let mut cell = |position| self.start(position, Extent::Outcome, budget).map_or(UNKNOWN, |()| self.cell_at(0));
        match cell(option) {
            0 => true,
            loss @ OUTCOMES..ON_PATH => loss % 2 == 0 && loss < cell(position),
            _ => false,
        }
    }

    /// The position must be legal and not won at once. `None` if play meets a number that is too large for a word.
    /// What was found outlasts a stop, so a search can be resumed.
    pub fn value(&mut self, position: &Position, extent: Extent, budget: &Budget) -> Result<Option<u32>, Halt> {
        let searched = self.start(position, extent, budget).and_then(|()| self.search(budget));
        self.rules.runtime.machine.finish();
        for frame in std::mem::take(&mut self.path) {
            self.table.set(self.rules.runtime.keys.at(frame.at), frame.cell, budget)?;
        }
        let found = searched.map(|()| self.value_at(0));
        // A search that met the limit on memory must not keep others from running.
        (self.waiting, self.large_values) = Default::default();
        self.rules.runtime.release();
        match found {
            Ok(value) => Ok(value),
            Err(Failure::TooLarge) => Ok(None),
            Err(Failure::Halted(halt)) => Err(halt),
        }
    }

    /// Puts the key of the position at the bottom of the stack.
    fn start(&mut self, position: &Position, extent: Extent, budget: &Budget) -> Result<(), Failure> {
        self.extent = if self.prunes() { extent } else { Extent::Whole };
        self.rules.runtime.machine.start(budget);
        self.rules.runtime.keys.words.clear();
        self.rules.list(std::slice::from_ref(position))
    }

    #[inline(always)]
    fn cell_at(&self, at: usize) -> u32 {
        self.table.get(self.rules.runtime.keys.at(at))
    }

    #[inline(always)]
    fn value_in(&self, cell: u32) -> Option<u32> {
        match cell {
            ..OUTCOMES => Some(cell),
            OUTCOMES..ON_PATH if self.extent == Extent::Outcome => Some(cell % 2),
            _ => None,
        }
    }

    #[inline(always)]
    fn value_at(&self, at: usize) -> Option<u32> {
        self.value_in(self.cell_at(at))
    }

    fn search(&mut self, budget: &Budget) -> Result<(), Failure> {
        if self.value_at(0).is_some() {
            return Ok(());
        }
        budget.check()?;
        match self.rules.status(0, budget)? {
            Status::Open => self.expand(0, budget)?,
            _ => self.set(0, self.misere.into(), budget)?,
        }
        while let Some(&(mut frame)) = self.path.last() {
            if let Some(&at) = self.waiting[frame.waiting..].last() {
                match self.value_at(at) {
                    None => self.expand(at, budget)?,
                    Some(0) if self.extent == Extent::Outcome => self.leave(Frame { values: 1, ..frame }, budget)?,
                    Some(_) => drop(self.waiting.pop()),
                }
            } else {
                self.take_options(&mut frame, budget)?;
                self.leave(frame, budget)?;
            }
        }
        Ok(())
    }

    /// Settles an open position, or else puts it on the path.
    fn expand(&mut self, at: usize, budget: &Budget) -> Result<(), Failure> {
        let (keys, waiting, large_values) =
            (self.rules.runtime.keys.words.len(), self.waiting.len(), self.large_values.len());
        let mut frame = Frame { at, keys, waiting, large_values, values: 0, cell: UNKNOWN };
        let listed = self.rules.list_options(at, budget);
        self.touch_options(keys);
        // The plain search judges each option before it lists the next.
        self.take_options(&mut frame, budget).and(listed)?;
        if self.waiting.len() == waiting {
            return Ok(self.settle(frame, budget)?);
        }
        let keys = &self.rules.runtime.keys;
        if self.waiting[waiting..].iter().any(|&option| keys.at(option) == keys.at(at)) {
            return Err(Stop::Endless.into());
        }
        budget.reserve(&mut self.path, 1)?;
        frame.cell = self.table.set(keys.at(at), ON_PATH, budget)?;
        self.path.push(frame);
        Ok(self.sort_waiting(frame)?)
    }

    fn touch_options(&self, mut at: usize) {
        let mut read = 0;
        while let Some(&head) = self.rules.runtime.keys.words.get(at) {
            read |= self.table.touch(head & !GOES_ON);
            at += 1 + tail_len(head);
        }
        std::hint::black_box(read);
    }

    /// Notes the value of each option that has one. The others stay on the stack, and their open components wait.
    #[inline(always)]
    fn take_options(&mut self, frame: &mut Frame, budget: &Budget) -> Result<(), Failure> {
        let (mut at, mut kept, end) = (frame.keys, frame.keys, self.rules.runtime.keys.words.len());
        self.rules.runtime.machine.spend(32 + (end - at).saturating_mul(self.table.work()));
        self.rules.runtime.machine.within_limits()?;
        // Where a loss would end the search, it is left to the general way.
        let quick = u32::from(self.extent == Extent::Outcome)..u64::BITS;
        loop {
            let mut values = frame.values;
            for &head in &self.rules.runtime.keys.words[at..end] {
                let cell =
                    if head & (IS_LONG | GOES_ON) == 0 { self.table.get(Key { head, tail: &[] }) } else { UNKNOWN };
                let Some(value) = self.value_in(cell).filter(|value| quick.contains(value)) else { break };
                (values, at) = (values | 1 << value, at + 1);
            }
            frame.values = values;
            if at == end {
                break;
            }
            let head = self.rules.runtime.keys.words[at];
            let value = match self.value_at(at).filter(|_| head & GOES_ON == 0) {
                Some(value) => {
                    at += 1 + tail_len(head);
                    value
                }
                None => match self.take_slowly(&mut at, &mut kept, budget)? {
                    Some(value) => value,
                    None => continue,
                },
            };
            if value >= u64::BITS {
                budget.reserve(&mut self.large_values, 1)?;
                self.large_values.push(value);
                continue;
            }
            frame.values |= 1 << value;
            if value == 0 && self.extent == Extent::Outcome {
                self.waiting.truncate(frame.waiting);
                break;
            }
        }
        self.rules.runtime.keys.words.truncate(kept);
        Ok(())
    }

    /// Goes past any option, and gives its value if it is a move and has one. If it must wait, it moves down to `kept`.
    #[inline(never)]
    fn take_slowly(&mut self, at: &mut usize, kept: &mut usize, budget: &Budget) -> Result<Option<u32>, Failure> {
        let (start, height) = (*at, self.waiting.len());
        let (mut sum, mut is_move, mut cycles, mut goes_on) = (0, true, false, true);
        while goes_on {
            let (part, head) = (*at, self.rules.runtime.keys.words[*at]);
            (*at, goes_on) = (part + 1 + tail_len(head), head & GOES_ON != 0);
            let cell = self.cell_at(part);
            match self.value_in(cell) {
                Some(value) => sum ^= value,
                None if cell == ON_PATH => cycles = true,
                None if !is_move => {}
                None => match self.rules.status(part, budget)? {
                    Status::Illegal | Status::Win => is_move = false,
                    Status::End => {
                        self.set(part, self.misere.into(), budget)?;
                        sum ^= u32::from(self.misere);
                    }
                    Status::Open => {
                        budget.reserve(&mut self.waiting, 1)?;
                        self.waiting.push(part - start + *kept);
                    }
                },
            }
        }
        self.rules.runtime.machine.spend(24);
        if !is_move {
            self.waiting.truncate(height);
        } else if cycles {
            return Err(Stop::Endless.into());
        } else if self.waiting.len() > height {
            self.rules.runtime.keys.words.copy_within(start..*at, *kept);
            *kept += *at - start;
        } else {
            return Ok(Some(sum));
        }
        Ok(None)
    }

    /// With the smallest on top, most positions find all their options done.
    fn sort_waiting(&mut self, frame: Frame) -> Result<(), Stop> {
        let (runtime, waiting) = (&mut self.rules.runtime, &mut self.waiting[frame.waiting..]);
        if waiting.len() > 1 {
            runtime
                .machine
                .spend(cost_of_sorting(waiting.len()).saturating_mul(4 + runtime.keys.most_items(waiting[0]) / 4));
            runtime.machine.within_limits()?;
            waiting.sort_unstable_by(|&a, &b| runtime.keys.order(b, a, &mut runtime.stack));
        }
        Ok(())
    }

    fn leave(&mut self, frame: Frame, budget: &Budget) -> Result<(), Stop> {
        self.solved += usize::from(frame.cell == UNKNOWN);
        self.path.pop();
        self.settle(frame, budget)
    }

    /// Stores the value that the frame's options give, and takes them off the stacks.
    fn settle(&mut self, frame: Frame, budget: &Budget) -> Result<(), Stop> {
        let value = match frame.values {
            values if self.misere => u32::from(values != 0b10),
            u64::MAX => least_absent(&self.large_values[frame.large_values..]),
            values => values.trailing_ones(),
        };
        self.rules.runtime.keys.words.truncate(frame.keys);
        self.waiting.truncate(frame.waiting);
        self.large_values.truncate(frame.large_values);
        if self.extent == Extent::Whole {
            return self.set(frame.at, value, budget);
        }
        let cell = self.next_outcome + value.min(1);
        self.next_outcome = Some(self.next_outcome + 2).filter(|&next| next < ON_PATH).ok_or(Stop::Memory)?;
        self.set(frame.at, cell, budget)
    }

    fn set(&mut self, at: usize, cell: u32, budget: &Budget) -> Result<(), Stop> {
        self.solved += usize::from(self.table.set(self.rules.runtime.keys.at(at), cell, budget)? == UNKNOWN);
        Ok(())
    }
}

/// The least number from 64 on that is none of these values, which are no smaller.
fn least_absent(values: &[u32]) -> u32 {
    let mut is_present = vec![false; values.len()];
    for value in values {
        if let Some(mark) = is_present.get_mut((value - u64::BITS) as usize) {
            *mark = true;
        }
    }
    u64::BITS + is_present.iter().take_while(|&&present| present).count() as u32
}
