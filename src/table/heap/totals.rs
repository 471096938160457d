//! The kernel for moves that leave three heaps, and for splitting moves with many amounts.
//!
//! It finds the set of two-heap xors once for each total. A move that leaves two heaps reads one such set, and one
//! that leaves three reads a set for each size of its smallest part. An endless progression of amounts reads a running
//! union instead, so it costs what one amount does.

use std::collections::VecDeque;

use super::dense::mark_splits;
use super::moves::{Moves, Runs, Stride, horizon_for};
use super::pace::Pace;
use super::simd::{SPAN, Simd, with_simd};
use super::tuning::Tuning;
use super::values::{Cell, Values, with_cells};
use crate::budget::{Budget, Stop};
use crate::game::{Amounts, IntExt, TakeBreak};

pub struct Totals {
    /// The game without its splitting moves.
    unsplit: TakeBreak,
    moves: Moves,
    streams: Vec<Stream>,
    /// The next total to enter the streams.
    total: usize,
    /// The or of the values below `total`.
    bits: u32,
    seen: Vec<u8>,
    options: Vec<u64>,
}

/// Some amounts, and the sets that their moves read.
struct Stream {
    three_parts: bool,
    equal_parts: bool,
    /// If there is one, each set includes the set this many totals earlier.
    step: Option<usize>,
    amounts: Amounts,
    listed: Vec<usize>,
    /// The most that a set lies behind the latest one when it is read.
    depth: usize,
    /// The latest comes first.
    sets: VecDeque<Box<[u64]>>,
}

impl Totals {
    pub fn new(game: &TakeBreak) -> Self {
        let mut streams = Vec::new();
        for (amounts, three_parts) in [(&game.leaving[2], false), (&game.leaving[3], true)] {
            let (endless, rest) = Stride::extract(amounts, |stride| stride.last.is_none());
            let running = endless.iter().map(|stride| (Amounts::of([stride.first as u64]), Some(stride.step)));
            for (amounts, step) in running.chain([(rest, None)]).filter(|(amounts, _)| !amounts.is_empty()) {
                let bound = amounts.bound().and_then(|bound| bound.to_usize()).filter(|_| !three_parts);
                let depth = bound.unwrap_or(usize::MAX).max(step.unwrap_or(0));
                let equal_parts = three_parts || !game.unequal;
                streams.push(Stream {
                    three_parts,
                    equal_parts,
                    step,
                    amounts,
                    listed: vec![],
                    depth,
                    sets: [].into(),
                });
            }
        }
        let [clearing, shrinking, ..] = game.leaving.clone();
        let unsplit =
            TakeBreak { leaving: [clearing, shrinking, Amounts::default(), Amounts::default()], unequal: false };
        Totals { unsplit, moves: Moves::default(), streams, total: 0, bits: 0, seen: Vec::new(), options: Vec::new() }
    }

    pub fn extend(&mut self, values: &mut Values, len: usize, tuning: &Tuning, pace: &mut Pace) -> Result<(), Stop> {
        while values.len() < len {
            if values.len() >= self.moves.horizon {
                let horizon = horizon_for(values.len(), pace.total);
                for stream in &mut self.streams {
                    stream.listed = Runs::new(&stream.amounts, horizon, pace.budget)?.to_vec(pace.budget)?;
                }
                self.moves = Moves::new(&self.unsplit, horizon, pace.budget)?;
            }
            let value = with_cells!(&*values, cells => {
                while self.total <= cells.len() {
                    with_simd!(tuning.backend, simd => self.enter_total(simd, cells, pace.budget))?;
                    pace.spend(self.total + self.seen.len(), cells.len())?;
                }
                self.next_value(cells, pace)
            })?;
            values.push(value, pace.budget)?;
        }
        Ok(())
    }

    fn enter_total<S: Simd, T: Cell>(&mut self, simd: S, cells: &[T], budget: &Budget) -> Result<(), Stop> {
        let total = self.total;
        if total > 1 {
            self.bits |= cells[total - 1].into();
        }
        let xors = (self.bits as usize + 1).next_power_of_two().max(SPAN);
        self.seen.clear();
        budget.reserve(&mut self.seen, xors)?;
        self.seen.resize(xors, 0);
        if let count @ 1.. = total.saturating_sub(1) / 2 {
            mark_splits(simd, &cells[1..=count], &cells[total - count..total], &mut self.seen);
        }
        let mut unequal = vec![0; xors / SPAN];
        simd.vectorize(
            #[inline(always)]
            || {
                for (word, flags) in unequal.iter_mut().zip(self.seen.as_chunks().0) {
                    *word = simd.equal(flags, 1);
                }
            },
        );
        unequal.truncate(unequal.iter().rposition(|&word| word != 0).map_or(1, |last| last + 1));
        for stream in &mut self.streams {
            let mut set = unequal.clone();
            set[0] |= u64::from(stream.equal_parts && total > 0 && total.is_multiple_of(2));
            if let Some(earlier) = stream.step.and_then(|step| stream.sets.get(step - 1)) {
                set.resize(set.len().max(earlier.len()), 0);
                add_xored(&mut set, earlier, 0);
            }
            stream.sets.truncate(stream.depth);
            stream.sets.push_front(set.into());
        }
        self.total += 1;
        Ok(())
    }

    fn next_value<T: Cell>(&mut self, cells: &[T], pace: &mut Pace) -> Result<u32, Stop> {
        let (heap, options) = (cells.len(), &mut self.options);
        options.clear();
        options.resize(self.seen.len() / SPAN, 0);
        options[0] = self.moves.clears(heap).into();
        for value in self.moves.single_heaps(heap).map(|rest| cells[rest].index()) {
            options[value / 64] |= 1 << (value % 64);
        }
        for stream in self.streams.iter().filter(|stream| !stream.three_parts) {
            for set in stream.listed.iter().map_while(|&amount| stream.sets.get(amount)) {
                add_xored(options, set, 0);
                pace.spend(4 + set.len(), heap)?;
            }
        }
        // Each missing value is sought by one bit per smallest part. A part that gives it likely gives its neighbours
        // too, so its whole set is added.
        let mut at = 0;
        while at < options.len() {
            if options[at] == u64::MAX {
                at += 1;
                continue;
            }
            let value = 64 * at + options[at].trailing_ones() as usize;
            let mut found = None;
            let streams = self.streams.iter().filter(|stream| stream.three_parts);
            for (stream, &amount) in streams.flat_map(|stream| stream.listed.iter().map(move |amount| (stream, amount)))
            {
                if found.is_none() && amount + 3 <= heap {
                    let parts = cells[1..=(heap - amount) / 3].iter().zip(stream.sets.range(amount + 1..));
                    let (before, mut parts) = (parts.len(), parts);
                    found = parts.find(|(part, set)| contains(set, value ^ part.index()));
                    pace.spend(4 * (before - parts.len()) + options.len(), heap)?;
                }
            }
            let Some((part, set)) = found else { return Ok(value as u32) };
            add_xored(options, set, part.index());
        }
        u32::try_from(64 * at).map_err(|_| Stop::Memory)
    }
}

fn contains(set: &[u64], value: usize) -> bool {
    set.get(value / 64).is_some_and(|word| word >> (value % 64) & 1 == 1)
}

/// Adds `member ^ xor` to `sum` for each member of `set`.
fn add_xored(sum: &mut [u64], set: &[u64], xor: usize) {
    if xor == 0 {
        return sum.iter_mut().zip(set).for_each(|(sum, word)| *sum |= word);
    }
    for (at, &word) in set.iter().enumerate() {
        let swap_halves = |word: u64, level: usize| {
            let (width, low) = (xor & 1 << level, u64::MAX / ((1 << (1 << level)) + 1));
            (word & low) << width | (word & !low) >> width
        };
        sum[at ^ (xor / 64)] |= (0..6).fold(word, swap_halves);
    }
}
