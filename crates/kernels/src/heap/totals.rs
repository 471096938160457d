//! The kernel for moves that leave three heaps, and for splitting moves with many amounts.
//!
//! It finds the set of two-heap xors once for each total. A move that leaves two heaps reads one such set, and one
//! that leaves three reads a set for each size of its smallest part. An endless progression of amounts reads a running
//! union instead, so it costs what one amount does.

use std::collections::VecDeque;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Amounts, IntExt, TakeBreak};
use sprague_core::table::{Cell, Values, with_cells};

use super::cycle_meter::CycleMeter;
use super::moves::{Moves, Runs, Stride, horizon_for};
use super::simd::{SPAN, Simd, with_simd};
use super::splits::mark_splits;
use super::tuning::Tuning;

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
    /// For each of the low six bits' values, options that still need an xor with it.
    unswapped: Vec<u64>,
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
        Totals {
            unsplit,
            moves: Moves::default(),
            streams,
            total: 0,
            bits: 0,
            seen: Vec::new(),
            options: Vec::new(),
            unswapped: Vec::new(),
        }
    }

    pub fn extend(
        &mut self,
        values: &mut Values,
        len: usize,
        tuning: &Tuning,
        meter: &mut CycleMeter,
    ) -> Result<(), Stop> {
        while values.len() < len {
            if values.len() >= self.moves.horizon {
                let horizon = horizon_for(values.len(), meter.total);
                for stream in &mut self.streams {
                    stream.listed = Runs::new(&stream.amounts, horizon, meter.budget)?.to_vec(meter.budget)?;
                }
                self.moves = Moves::new(&self.unsplit, horizon, meter.budget)?;
            }
            let value = with_cells!(&*values, cells => {
                while self.total <= cells.len() {
                    with_simd!(tuning.backend, simd => self.enter_total(simd, cells, meter.budget))?;
                    meter.spend(self.total + self.seen.len(), cells.len())?;
                }
                self.next_value(cells, meter)
            })?;
            values.push(value, meter.budget)?;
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
                unite(&mut set, earlier);
            }
            stream.sets.truncate(stream.depth);
            stream.sets.push_front(set.into());
        }
        self.total += 1;
        Ok(())
    }

    fn next_value<T: Cell>(&mut self, cells: &[T], meter: &mut CycleMeter) -> Result<u32, Stop> {
        let (heap, options) = (cells.len(), &mut self.options);
        options.clear();
        options.resize(self.seen.len() / SPAN, 0);
        options[0] = self.moves.clears(heap).into();
        for value in self.moves.single_heaps(heap).map(|rest| cells[rest].index()) {
            options[value / 64] |= 1 << (value % 64);
        }
        for stream in self.streams.iter().filter(|stream| !stream.three_parts) {
            for set in stream.listed.iter().map_while(|&amount| stream.sets.get(amount)) {
                unite(options, set);
                meter.spend(4 + set.len(), heap)?;
            }
        }
        if self.streams.iter().any(|stream| stream.three_parts) {
            self.add_three_parts(cells, meter)?;
        }
        let full = self.options.iter().take_while(|&&word| word == u64::MAX).count();
        let rest = self.options.get(full).map_or(0, |word| word.trailing_ones() as usize);
        u32::try_from(64 * full + rest).map_err(|_| Stop::Memory)
    }

    /// An xor moves whole words by its high bits, which is cheap, and bits within words by its low six. So the sets
    /// are first united by those six bits, and then swapped into place together.
    fn add_three_parts<T: Cell>(&mut self, cells: &[T], meter: &mut CycleMeter) -> Result<(), Stop> {
        let (heap, words, unswapped) = (cells.len(), self.options.len(), &mut self.unswapped);
        unswapped.clear();
        meter.budget.reserve(unswapped, 64 * words)?;
        unswapped.resize(64 * words, 0);
        for stream in self.streams.iter().filter(|stream| stream.three_parts) {
            for &amount in stream.listed.iter().take_while(|&&amount| amount + 3 <= heap) {
                for (smallest, set) in cells[1..=(heap - amount) / 3].iter().zip(stream.sets.range(amount + 1..)) {
                    let (sum, high) = (&mut unswapped[smallest.index() % 64 * words..][..words], smallest.index() / 64);
                    set.iter().enumerate().for_each(|(at, word)| sum[at ^ high] |= word);
                    meter.spend(4 + set.len(), heap)?;
                }
            }
        }
        for width in [32, 16, 8, 4, 2, 1] {
            let (kept, swapped) = unswapped[..2 * width * words].split_at_mut(width * words);
            let low = u64::MAX / ((1 << width) + 1);
            kept.iter_mut()
                .zip(swapped)
                .for_each(|(sum, word)| *sum |= (*word & low) << width | (*word >> width) & low);
        }
        unite(&mut self.options, unswapped);
        Ok(())
    }
}

fn unite(sum: &mut [u64], set: &[u64]) {
    sum.iter_mut().zip(set).for_each(|(sum, word)| *sum |= word);
}
