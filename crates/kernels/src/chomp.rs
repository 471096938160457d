//! The values of all Chomp positions within one, at two bytes each and with no keys.
//!
//! A position is its row lengths, which never rise. Its place in the table is its lexicographic rank, which is a sum
//! of one weight for each row; so each move's place follows from the last by a subtraction.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicUsize};

use sprague_core::budget::{Budget, Progress, Stop};

/// A thread tells the others how far it is after this many positions.
const STRIDE: usize = 1 << 10;
const WORTH_THREADS: usize = 1 << 16;

pub struct ChompTable {
    shape: Vec<usize>,
    /// For each row and length: how many ways there are to finish a position with that row shorter.
    weights: Vec<Vec<usize>>,
    values: Vec<AtomicU16>,
}

/// The positions with one length of the first row form a slab. Each needs only the start of the slabs before it, up
/// to its own offset, so threads can follow one another closely through successive slabs.
struct Pipeline {
    next_slab: AtomicUsize,
    /// How many positions of each slab are done, and of all slabs before it.
    done: Vec<AtomicUsize>,
    has_stopped: AtomicBool,
}

impl ChompTable {
    /// The table's layout, which is cheap. `None` if the positions or their values are too many to number.
    pub fn plan(shape: &[usize]) -> Option<Self> {
        shape.iter().try_fold(0u16, |cells, &row| cells.checked_add(row.try_into().ok()?))?;
        let mut weights: Vec<Vec<usize>> = Vec::new();
        for &row in shape.iter().rev() {
            let mut own = vec![0usize];
            for length in 0..=row {
                let ways = weights.last().map_or(1, |below| below[(length + 1).min(below.len() - 1)]);
                own.push(own[length].checked_add(ways)?);
            }
            weights.push(own);
        }
        weights.reverse();
        Some(ChompTable { shape: shape.to_vec(), weights, values: Vec::new() })
    }

    pub fn positions(&self) -> usize {
        self.weights[0][self.shape[0] + 1]
    }

    /// `None` for a position outside the table.
    pub fn get(&self, rows: &[usize]) -> Option<u32> {
        let fits = rows.len() <= self.shape.len() && rows.iter().zip(&self.shape).all(|(row, most)| row <= most);
        let rank = fits.then(|| rows.iter().zip(&self.weights).map(|(&row, weights)| weights[row]).sum::<usize>())?;
        Some(self.values.get(rank)?.load(Relaxed).into())
    }

    pub fn filled(mut self, budget: &Budget) -> Result<Self, Stop> {
        let positions = self.positions();
        budget.reserve(&mut self.values, positions)?;
        // Zeroing gigabytes takes a while.
        while self.values.len() < positions {
            budget.check()?;
            self.values.resize_with(positions.min(self.values.len() + (1 << 22)), AtomicU16::default);
        }
        let done = (0..=self.shape[0]).map(|slab| AtomicUsize::new(if slab == 0 { usize::MAX } else { 0 })).collect();
        let pipeline = Pipeline { next_slab: AtomicUsize::new(1), done, has_stopped: AtomicBool::new(false) };
        let work = || self.fill_slabs(&pipeline, budget).inspect_err(|_| pipeline.has_stopped.store(true, Relaxed));
        let threads = if positions < WORTH_THREADS { 1 } else { budget.threads() };
        budget.share_out(threads, 0..threads, |_| work())?;
        Ok(self)
    }

    fn fill_slabs(&self, pipeline: &Pipeline, budget: &Budget) -> Result<(), Stop> {
        let mut seen = vec![0; self.shape.iter().sum::<usize>() + 1];
        let mut places = vec![0; self.shape[0]];
        let mut meter = budget.meter();
        loop {
            let slab = pipeline.next_slab.fetch_add(1, Relaxed);
            if slab > self.shape[0] {
                return Ok(());
            }
            let mut rows = vec![0; self.shape.len()];
            rows[0] = slab;
            let (first, end) = (self.weights[0][slab], self.weights[0][slab + 1]);
            let wait_for = |offset: usize| {
                while pipeline.done[slab - 1].load(Acquire) < offset && !pipeline.has_stopped.load(Relaxed) {
                    std::thread::yield_now();
                }
                !pipeline.has_stopped.load(Relaxed)
            };
            for start in (first..end).step_by(STRIDE) {
                if !wait_for(start - first + STRIDE) {
                    return Ok(());
                }
                for rank in start..end.min(start + STRIDE) {
                    meter.spend(seen.len() as u64 / 4)?;
                    self.values[rank].store(self.value(&rows, rank, &mut places, &mut seen), Relaxed);
                    self.advance(&mut rows);
                }
                pipeline.done[slab].store(start - first + STRIDE, Release);
                budget.report(Progress { done: first as u64, total: Some(self.values.len() as u64) });
            }
            // No slab is shorter than an earlier one, so those are finished too.
            pipeline.done[slab].store(usize::MAX, Release);
        }
    }

    /// `seen` holds, for each value, the rank of the last position that had a move to it.
    fn value(&self, rows: &[usize], rank: usize, places: &mut [usize], seen: &mut [usize]) -> u16 {
        places[..rows[0]].fill(rank);
        for (at, (&row, weights)) in rows.iter().zip(&self.weights).enumerate().rev() {
            // The poisoned corner is never taken.
            let (first, own) = (usize::from(at == 0), weights[row]);
            for (place, weight) in places[first..row].iter_mut().zip(&weights[first..row]) {
                *place -= own - weight;
                seen[usize::from(self.values[*place].load(Relaxed))] = rank;
            }
        }
        seen.iter().take_while(|&&last| last == rank).count() as u16
    }

    fn advance(&self, rows: &mut [usize]) {
        if let Some(at) = (1..rows.len()).rfind(|&at| rows[at] < rows[at - 1].min(self.shape[at])) {
            rows[at] += 1;
            rows[at + 1..].fill(0);
        }
    }
}
