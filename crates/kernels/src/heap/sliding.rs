//! The sliding mex, for games that never split a heap and take their amounts from long progressions.
//!
//! Let `cycle` be a common multiple of the steps. The options of heap `n + cycle` are those of heap `n`, but for a few
//! at the ends of each progression. So each residue keeps a count of its options by value, and updates it.

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Amounts, TakeBreak};
use sprague_core::table::{Cell, Values, with_cells};

use super::cycle_meter::CycleMeter;
use super::moves::{Runs, Stride, horizon_for};

/// Progressions that would make the cycle longer are treated as single amounts.
const LONGEST_CYCLE: usize = 1 << 10;
const CYCLES_PER_UPDATE: usize = 6;
/// The heaps between two looks at the budget, if there are few updates.
const STRETCH: usize = 1 << 12;

pub struct Sliding {
    strides: Vec<Stride>,
    /// The amounts that are in no stride.
    scattered: Amounts,
    /// The amounts that may take a whole heap. `None` if they are the other amounts, so that heap 0 can stand for them.
    clearing: Option<(Amounts, Runs)>,
    cycle: usize,
    updates: Updates,
    /// The updates are listed for the heaps below this one.
    horizon: usize,
    tallies: Vec<Tally>,
    /// The next heap to enter the tallies. It lags behind the table while a prefix is replayed.
    heap: usize,
}

/// How far back the options lie that a heap gains and loses against the heap one cycle earlier, in ascending order.
#[derive(Default)]
struct Updates {
    gained_for_good: Vec<usize>,
    gained: Vec<usize>,
    lost: Vec<usize>,
}

impl Sliding {
    pub fn new(game: &TakeBreak) -> Self {
        let [clearing, shrinking, ..] = &game.leaving;
        let mut cycle = 1;
        let (strides, scattered) = Stride::extract(shrinking, |stride| {
            let longer = (cycle..=LONGEST_CYCLE).step_by(cycle).find(|multiple| multiple % stride.step == 0);
            longer
                .filter(|longer| stride.count() > 2 * longer / stride.step)
                .inspect(|&longer| cycle = longer)
                .is_some()
        });
        let clearing = (clearing != shrinking).then(|| (clearing.clone(), Runs::default()));
        let updates = Updates::default();
        Sliding { strides, scattered, clearing, cycle, updates, horizon: 0, tallies: Vec::new(), heap: 0 }
    }

    /// The cost of a heap, if the game has `amounts` amounts below `horizon`.
    pub fn cycles_per_heap(&self, amounts: usize, horizon: usize) -> usize {
        let members = |stride: &Stride| stride.count().min(horizon.saturating_sub(stride.first).div_ceil(stride.step));
        let scattered = amounts.saturating_sub(self.strides.iter().map(members).sum());
        let ends: usize = self.strides.iter().map(|stride| members(stride).min(self.cycle / stride.step)).sum();
        2 * CYCLES_PER_UPDATE * (ends + scattered)
    }

    pub fn extend(&mut self, values: &mut Values, len: usize, meter: &mut CycleMeter) -> Result<(), Stop> {
        self.tallies.resize_with(self.cycle, Tally::default);
        while values.len() < len {
            if self.heap >= self.horizon {
                self.list_updates(horizon_for(self.heap, meter.total), meter.budget)?;
            }
            let cycles = CYCLES_PER_UPDATE * (2 + self.updates.gained_for_good.len() + 2 * self.updates.gained.len());
            let count = (STRETCH * 64 / cycles).clamp(1, STRETCH);
            let end = len.min(self.horizon).min(self.heap + count);
            let slid = with_cells!(values, cells => self.slide(cells, end, meter.budget))
                .and_then(|too_wide| too_wide.map_or(Ok(()), |value| values.push(value, meter.budget)));
            if slid.is_err() {
                // The tallies may hold half of a heap, so they are rebuilt from the table.
                (self.heap, self.tallies) = (0, Vec::new());
            }
            slid?;
            meter.spend(count * cycles, values.len())?;
        }
        Ok(())
    }

    fn list_updates(&mut self, horizon: usize, budget: &Budget) -> Result<(), Stop> {
        let mut updates =
            Updates { gained: Runs::new(&self.scattered, horizon, budget)?.to_vec(budget)?, ..Updates::default() };
        budget.reserve(&mut updates.lost, updates.gained.len())?;
        updates.lost.extend(updates.gained.iter().map(|amount| amount + self.cycle));
        for &Stride { first, last, step } in &self.strides {
            let front = (first..first + self.cycle).step_by(step);
            match last {
                None => updates.gained_for_good.extend(front),
                Some(last) => {
                    let front = front.take_while(|&amount| amount <= last);
                    updates.lost.extend((0..front.clone().count()).map(|index| last + self.cycle - index * step));
                    updates.gained.extend(front);
                }
            }
            budget.check()?;
        }
        for list in [&mut updates.gained_for_good, &mut updates.gained, &mut updates.lost] {
            list.sort_unstable();
        }
        if let Some((amounts, runs)) = &mut self.clearing {
            *runs = Runs::new(amounts, horizon, budget)?;
        }
        (self.updates, self.horizon) = (updates, horizon);
        Ok(())
    }

    /// Moves on to heap `end`, or stops with a value that is too wide for the cells.
    fn slide<T: Cell>(&mut self, cells: &mut Vec<T>, end: usize, budget: &Budget) -> Result<Option<u32>, Stop> {
        budget.reserve(cells, end.saturating_sub(cells.len()))?;
        let least_rest = usize::from(self.clearing.is_some());
        let mut residue = self.heap % self.cycle;
        for heap in self.heap..end {
            let tally = &mut self.tallies[residue];
            residue = if residue + 1 == self.cycle { 0 } else { residue + 1 };
            let option = |&amount: &usize| {
                (amount + least_rest <= heap).then(|| if amount == heap { 0 } else { cells[heap - amount].index() })
            };
            for value in self.updates.gained_for_good.iter().map_while(option) {
                tally.add(value, budget, |count| Some(count | FOR_GOOD))?;
            }
            for value in self.updates.gained.iter().map_while(option) {
                tally.add(value, budget, |count| (count | FOR_GOOD != u32::MAX).then(|| count + 1))?;
            }
            self.updates.lost.iter().map_while(option).for_each(|value| tally.remove(value));
            if heap == cells.len() {
                let clears = self.clearing.as_ref().is_some_and(|(_, runs)| runs.contains(heap));
                let value = u32::try_from(tally.mex(clears)).map_err(|_| Stop::Memory)?;
                if value > T::MAX {
                    self.heap = heap + 1;
                    return Ok(Some(value));
                }
                cells.push(T::truncate(value));
            }
        }
        self.heap = end;
        Ok(None)
    }
}

/// The bit of a count that keeps its value in the tally for ever.
const FOR_GOOD: u32 = 1 << 31;

/// A multiset of values that knows its mex.
#[derive(Default)]
struct Tally {
    counts: Vec<u32>,
    /// A bit for each value that is there.
    present: Vec<u64>,
    /// A bit for each word of `present` that is full.
    full: Vec<u64>,
    /// All words of `full` before this one are full.
    floor: usize,
}

impl Tally {
    #[inline(always)]
    fn add(&mut self, value: usize, budget: &Budget, raise: impl Fn(u32) -> Option<u32>) -> Result<(), Stop> {
        if value >= self.counts.len() {
            self.grow(value, budget)?;
        }
        self.counts[value] = raise(self.counts[value]).ok_or(Stop::Memory)?;
        let word = &mut self.present[value / 64];
        *word |= 1 << (value % 64);
        if *word == u64::MAX {
            self.full[value / 4096] |= 1 << (value / 64 % 64);
        }
        Ok(())
    }

    #[inline(always)]
    fn remove(&mut self, value: usize) {
        self.counts[value] -= 1;
        if self.counts[value] == 0 {
            self.present[value / 64] &= !(1 << (value % 64));
            self.full[value / 4096] &= !(1 << (value / 64 % 64));
            self.floor = self.floor.min(value / 4096);
        }
    }

    #[cold]
    fn grow(&mut self, value: usize, budget: &Budget) -> Result<(), Stop> {
        let words = value / 64 + 1;
        let extra = 64 * words - self.counts.len();
        budget.reserve(&mut self.counts, extra)?;
        self.counts.resize(64 * words, 0);
        self.present.resize(words, 0);
        self.full.resize(words.div_ceil(64), 0);
        Ok(())
    }

    #[inline(always)]
    fn mex(&mut self, with_zero: bool) -> usize {
        let word_at = |words: &[u64], at: usize| words.get(at).copied().unwrap_or(0);
        if with_zero && word_at(&self.present, 0) & 1 == 0 {
            let mut words = (0..).map(|at| (at, word_at(&self.present, at) | u64::from(at == 0)));
            return words
                .find(|&(_, word)| word != u64::MAX)
                .map_or(0, |(at, word)| 64 * at + word.trailing_ones() as usize);
        }
        while word_at(&self.full, self.floor) == u64::MAX {
            self.floor += 1;
        }
        let at = 64 * self.floor + word_at(&self.full, self.floor).trailing_ones() as usize;
        64 * at + word_at(&self.present, at).trailing_ones() as usize
    }
}
