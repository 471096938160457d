//! The kernel for games with a few splitting moves that assumes nothing about their values.
//!
//! A heap can be computed [alone]. Or the kernel looks [ahead]: probes [cover] most values of the next heaps, and a
//! [sweep] seeks the others. That pays where splits far outnumber values, so it is tried, and kept if it is quicker.

mod ahead;
mod cover;
mod digits;
mod one_heap;
mod parts;
mod sweep;
mod watch;

use sprague_core::budget::Stop;
use sprague_core::table::{Cell, Values, with_cells};

use self::ahead::Ahead;
use self::cover::TOTALS;
use self::one_heap::OneHeap;
use super::cycle_meter::CycleMeter;
use super::moves::Moves;
use super::simd::Simd;
use super::tuning::Tuning;

/// The heaps between two choices of method, while they are computed alone.
const REVIEW: usize = 64;

/// Some heaps in a row.
#[derive(Clone, Copy, Default)]
struct Streak {
    heaps: usize,
    cycles: usize,
}

#[derive(Default)]
pub struct Dense {
    /// The or of the first `surveyed` values.
    bits: u32,
    surveyed: usize,
    one_heap: OneHeap,
    ahead: Ahead,
    streak: Streak,
    /// While the kernel looks ahead, the cycles that a heap took alone.
    to_beat: Option<usize>,
    /// The method stays the same below this heap.
    next_choice: usize,
}

impl Dense {
    /// Appends the value of the next heap.
    pub fn step<S: Simd>(
        &mut self,
        simd: S,
        moves: &Moves,
        values: &mut Values,
        tuning: &Tuning,
        meter: &mut CycleMeter,
    ) -> Result<(), Stop> {
        let value = with_cells!(&*values, cells => self.next_value(simd, moves, cells, tuning, meter))?;
        values.push(value, meter.budget)
    }

    fn next_value<S: Simd, T: Cell>(
        &mut self,
        simd: S,
        moves: &Moves,
        cells: &[T],
        tuning: &Tuning,
        meter: &mut CycleMeter,
    ) -> Result<u32, Stop> {
        let heap = cells.len();
        if heap > self.surveyed + REVIEW {
            // Another kernel has been at work, and is likely to go on soon.
            (self.streak, self.to_beat, self.next_choice) = (Streak::default(), None, 0);
        }
        self.bits = cells[self.surveyed..].iter().fold(self.bits, |bits, &cell| bits | cell.into());
        self.surveyed = heap;
        let bound = (self.bits as usize + 1).next_power_of_two();
        let may_look_ahead = heap >= ahead::LEAST_LEN && bound <= digits::MOST_VALUE_BOUND;
        let (value, cycles) = if may_look_ahead && (self.to_beat.is_some() || tuning.always_ahead) {
            self.ahead.value(simd, moves, (cells, bound), tuning, meter)?
        } else {
            self.one_heap.value(simd, moves, (cells, bound), tuning, meter)?
        };
        self.streak = Streak { heaps: self.streak.heaps + 1, cycles: self.streak.cycles.saturating_add(cycles) };
        if may_look_ahead && heap >= self.next_choice {
            self.choose(heap, ahead::least_cycles(moves, cells, tuning));
        }
        Ok(value)
    }

    fn choose(&mut self, heap: usize, least_ahead: usize) {
        let per_heap = self.streak.cycles / self.streak.heaps;
        let (to_beat, wait) = match self.to_beat {
            // The first heap ahead pays for many, so the streak so far must have cost a good share of that.
            None if self.streak.cycles / (TOTALS / 4) < least_ahead => {
                self.next_choice = heap + REVIEW;
                return;
            }
            // A heap alone takes half as long again as its count says, for the branches that are mispredicted.
            None if least_ahead < per_heap => (Some(per_heap + per_heap / 2), TOTALS),
            None => (None, REVIEW),
            Some(alone) if per_heap < alone => {
                let wait = TOTALS.max(heap / 8);
                (Some(alone + alone / heap.div_ceil(wait)), wait)
            }
            Some(_) => (None, heap / 2),
        };
        (self.streak, self.to_beat, self.next_choice) = (Streak::default(), to_beat, heap + wait);
    }
}
