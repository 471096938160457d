//! The sparse kernel in constant memory, for a table whose rare heaps have died out.
//!
//! The kernel works on a *splice*: the heaps up to the window's depth, followed at once by the latest ones. An even
//! number of heaps is cut out, and no split is tried whose smaller part is deeper, so it cannot tell the difference.
//! Earlier values are [replayed](replay) from marks, and a repeated mark shows a [cycle].

mod cycle;
mod replay;
mod rules;
mod stored;

pub use self::rules::Rules;

use std::ops::Range;
use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::table::{Cell, Marks, Replayed, Values, Window, with_cells};

use self::replay::Guesser;
use super::cycle_meter::CycleMeter;
use super::simd::with_simd;
use super::sparse::{Claim, MOST_VALUE_BOUND, Runner};
use super::stencil::CHUNK;

/// The most heaps between two cuts of the splice, and between two looks at the budget while values are copied.
const PIECE: usize = 1 << 20;

pub struct WindowTable {
    guesser: Arc<Guesser>,
    /// The heaps from this one on were found to be shallow.
    shallow_from: usize,
    values: Replayed,
    splice: Values,
    runner: Runner,
    cycle: Option<(usize, usize)>,
    /// The length at which to look for a cycle.
    next_look: usize,
}

impl WindowTable {
    /// Takes over from a whole table, in which `window` was found.
    pub(super) fn new(rules: &Rules, window: Window, whole: &Values, budget: &Budget) -> Result<Self, Stop> {
        let head = (0..rules.head(&window)).map(|heap| whole.get(heap) as u16).collect();
        let mut marks = Marks::new(head, window.reach(rules.most_taken), rules.tuning.first_spacing);
        let (len, meter) = (whole.len(), &mut CycleMeter::new(budget, whole.len()));
        with_cells!(whole, cells => {
            for piece in cells[marks.len..].chunks(PIECE) {
                marks.record(piece, rules.most_marks(&marks));
                meter.spend(2 * piece.len(), len)?;
            }
            let splice = spliced(&cells[..=window.depth], &cells[len - rules.kept(&window)..], len, budget)?;
            Ok(WindowTable::of_parts(rules, window, marks, splice, len, budget))
        })
    }

    fn of_parts(
        rules: &Rules,
        window: Window,
        marks: Marks,
        splice: Values,
        shallow_from: usize,
        budget: &Budget,
    ) -> Self {
        let guesser = Arc::new(Guesser::new(rules.clone(), window, &marks));
        let values = Replayed::new(marks, guesser.clone(), budget);
        WindowTable { guesser, shallow_from, values, splice, runner: Runner::default(), cycle: None, next_look: 0 }
    }

    pub fn values(&self) -> &Replayed {
        &self.values
    }

    pub fn window(&self) -> Window {
        self.guesser.window
    }

    pub fn shallow_from(&self) -> usize {
        self.shallow_from
    }

    /// The least preperiod and period with which the values would go on if every heap were common, once a look has
    /// found them. A look that is stopped is made again by the next call.
    pub fn cycle(&mut self, budget: &Budget) -> Result<Option<(usize, usize)>, Stop> {
        let Marks { len, spacing, .. } = self.values.marks;
        if self.cycle.is_none() && len >= self.next_look {
            self.cycle = cycle::find(&self.values, budget)?;
            // A look replays the heaps between two marks.
            self.next_look = len.saturating_add((len / 32).max(spacing.saturating_mul(8)));
        }
        Ok(self.cycle)
    }

    /// Computes at least `len` heaps, or says that the next one needs the whole table.
    pub(super) fn extend_to(&mut self, len: usize, budget: &Budget) -> Result<bool, Stop> {
        // Sums of two heaps stay far from wrapping.
        let (longest, meter) = (usize::MAX / 4, &mut CycleMeter::new(budget, len));
        while self.values.len() < len {
            budget.check()?;
            if self.values.len() >= longest {
                return Err(Stop::Memory);
            }
            self.cut();
            let count = PIECE.min(len.min(longest) - self.values.len());
            let (before, Guesser { rules, window, rare, value_bound }) = (self.splice.len(), &*self.guesser);
            let claim = Claim {
                moves: &rules.moves,
                rarity: (*window).into(),
                settled: before,
                depth: Some(window.depth),
                value_bound: *value_bound,
                tuning: &rules.tuning,
                budget,
            };
            meter.skipped = self.values.len() - before;
            let run = with_simd!(rules.tuning.backend, simd => {
                self.runner.run_on_values(simd, claim, rare, &mut self.splice, (count, PIECE), meter)
            });
            self.record_from(before);
            if !run? && !self.settle_doubt(budget)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// All values, computed again.
    pub(super) fn whole(&self, budget: &Budget) -> Result<Values, Stop> {
        budget.admit(self.values.len() as u64)?;
        let mut values = Values::default();
        self.replay_into(&mut values, 0..self.values.len(), budget)?;
        Ok(values)
    }

    fn replay_into(&self, values: &mut Values, heaps: Range<usize>, budget: &Budget) -> Result<(), Stop> {
        let mut reader = self.values.reader(heaps.start, budget)?;
        while let count @ 1.. = reader.piece_before(heaps.end) {
            values.append(&reader.read(count, budget)?, budget)?;
        }
        Ok(())
    }

    fn record_from(&mut self, first: usize) {
        let most_marks = self.guesser.rules.most_marks(&self.values.marks);
        with_cells!(&self.splice, cells => self.values.marks.record(&cells[first..], most_marks));
    }

    /// Drops the heaps that have left the window, once they are as many as those in it.
    fn cut(&mut self) {
        let Guesser { rules, window, .. } = &*self.guesser;
        let (first, kept) = (window.depth + 1, rules.kept(window));
        let spare = (self.splice.len() - first - kept) & !1;
        if spare >= kept {
            with_cells!(&mut self.splice, cells => drop(cells.drain(first..first + spare)));
        }
    }

    /// Deals with a heap whose guess failed, and says whether a window may still serve.
    fn settle_doubt(&mut self, budget: &Budget) -> Result<bool, Stop> {
        let (heap, mut window, rules) = (self.values.len(), self.window(), self.guesser.rules.clone());
        let value = with_cells!(&self.splice, cells => self.shallow_mex(cells));
        if value >= MOST_VALUE_BOUND {
            return Ok(false);
        }
        // No xor reaches a bit that no value has had, and the mask is still free to make that bit common.
        if window.is_rare(value as u16, heap) && value == self.values.marks.end.counts.len().next_power_of_two() {
            window.mask ^= value as u16;
        }
        if window.is_rare(value as u16, heap) {
            // The heap is rare, unless a deeper split has this value.
            window.depth = window.depth.saturating_mul(4).max(1);
            if window.depth > heap / 4 || !rules.fits(&window, heap) {
                return Ok(false);
            }
            let (mut splice, kept) = (Values::default(), rules.kept(&window));
            self.replay_into(&mut splice, 0..window.depth + 1, budget)?;
            self.replay_into(&mut splice, heap - kept - (heap - kept - window.depth - 1) % 2..heap, budget)?;
            self.splice = splice;
        } else {
            self.splice.push(value as u32, budget)?;
            self.record_from(self.splice.len() - 1);
        }
        self.guesser = Arc::new(Guesser::new(rules, window, &self.values.marks));
        self.values.replay = self.guesser.clone();
        Ok(true)
    }

    /// The least value that the next heap has no option for, but for deep splits.
    fn shallow_mex<T: Cell>(&self, cells: &[T]) -> usize {
        let Guesser { rules, window, value_bound, .. } = &*self.guesser;
        let mut seen = vec![false; *value_bound];
        rules.moves.single_heaps(cells.len()).for_each(|rest| seen[cells[rest].index()] = true);
        for (total, _) in rules.moves.totals(cells.len()) {
            (1..=window.depth).for_each(|part| seen[(cells[part] ^ cells[total - part]).index()] = true);
        }
        seen.iter().take_while(|&&seen| seen).count()
    }
}

/// The `first` values and then the `last` ones of a table of `len` heaps, each at a place with its heap's parity.
fn spliced<T: Cell>(first: &[T], last: &[T], len: usize, budget: &Budget) -> Result<Values, Stop> {
    debug_assert!(first.len() + last.len() > CHUNK);
    let mut splice = Values::default();
    for part in [first, &last[..(len - first.len() - last.len()) % 2], last] {
        splice.append(part, budget)?;
    }
    Ok(splice)
}
