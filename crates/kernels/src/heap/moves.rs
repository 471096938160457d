//! The amounts of a game as machine integers, listed as far as the table has come.

use std::ops::RangeInclusive;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Amounts, IntExt, Progression, TakeBreak};

/// No table has this many heaps, so a progression that gets here is as good as endless.
const OUT_OF_REACH: u64 = 1 << 56;
/// It leaves room for sums of a stride's numbers.
const LARGEST_IN_STRIDE: usize = usize::MAX >> 8;

/// How far to list amounts for a table of `len` heaps that is to reach `target`: far enough that listing is rare,
/// and never so far that an absurd target costs memory before the table does.
pub fn horizon_for(len: usize, target: usize) -> usize {
    target.clamp(2 * len + 64, 2 * len + (1 << 16))
}

/// A set of amounts up to some horizon, as ascending runs.
#[derive(Default)]
pub struct Runs(Vec<RangeInclusive<u64>>);

impl Runs {
    pub fn new(amounts: &Amounts, horizon: usize, budget: &Budget) -> Result<Self, Stop> {
        amounts.runs_up_to(horizon as u64, budget).map(Runs)
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|run| (run.end() - run.start()) as usize + 1).sum()
    }

    /// The members in `first..end`, in ascending order.
    pub fn between(&self, first: usize, end: usize) -> impl Iterator<Item = usize> + '_ {
        let runs = &self.0[self.0.partition_point(|run| (*run.end() as usize) < first)..];
        let runs = runs.iter().take_while(move |run| (*run.start() as usize) < end);
        runs.flat_map(move |run| first.max(*run.start() as usize)..end.min(*run.end() as usize + 1))
    }

    pub fn contains(&self, amount: usize) -> bool {
        self.between(amount, amount + 1).next().is_some()
    }

    pub fn to_vec(&self, budget: &Budget) -> Result<Vec<usize>, Stop> {
        let mut amounts = Vec::new();
        budget.reserve(&mut amounts, self.count())?;
        amounts.extend(self.between(0, usize::MAX));
        Ok(amounts)
    }
}

/// A [`Progression`] that a table can reach.
#[derive(Clone, Copy)]
pub struct Stride {
    pub first: usize,
    pub last: Option<usize>,
    pub step: usize,
}

impl Stride {
    /// Separates the progressions that `wanted` picks from the rest of `amounts`.
    pub fn extract(amounts: &Amounts, mut wanted: impl FnMut(Stride) -> bool) -> (Vec<Stride>, Amounts) {
        let (mut strides, mut rest) = (Vec::new(), Vec::new());
        for progression in amounts.progressions() {
            match Stride::new(progression).filter(|&stride| wanted(stride)) {
                Some(stride) => strides.push(stride),
                None => rest.push(progression.clone()),
            }
        }
        (strides, Amounts::new(rest, amounts.sequences().to_vec()))
    }

    fn new(progression: &Progression) -> Option<Self> {
        let within_reach =
            |number: &sprague_core::game::Int| number.to_usize().filter(|&number| number <= LARGEST_IN_STRIDE);
        let last = match progression.last.as_ref().filter(|&last| *last < OUT_OF_REACH.into()) {
            Some(last) => Some(within_reach(last)?),
            None => None,
        };
        Some(Stride { first: within_reach(&progression.first)?, last, step: within_reach(&progression.step)? })
    }

    /// The number of members, or `usize::MAX` if there is no last one.
    pub fn count(self) -> usize {
        self.last.map_or(usize::MAX, |last| (last - self.first) / self.step + 1)
    }
}

/// The moves that leave at most two heaps, from heaps below `horizon`.
#[derive(Default)]
pub struct Moves {
    pub horizon: usize,
    clearing: Runs,
    pub shrinking: Runs,
    /// The amounts whose removal may leave two heaps, in ascending order.
    pub splits: Vec<usize>,
    pub unequal: bool,
}

impl Moves {
    pub fn new(game: &TakeBreak, horizon: usize, budget: &Budget) -> Result<Self, Stop> {
        let runs = |parts: usize| Runs::new(&game.leaving[parts], horizon, budget);
        let splits = runs(2)?.to_vec(budget)?;
        Ok(Moves { horizon, clearing: runs(0)?, shrinking: runs(1)?, splits, unequal: game.unequal })
    }

    /// Whether a move takes the whole heap.
    pub fn clears(&self, heap: usize) -> bool {
        self.clearing.contains(heap)
    }

    /// The heaps that a move from `heap` may leave on their own.
    pub fn single_heaps(&self, heap: usize) -> impl Iterator<Item = usize> + '_ {
        self.shrinking.between(1, heap).map(move |amount| heap - amount)
    }

    /// Each total that a move from `heap` may split in two, with the largest size of the smaller part.
    pub fn totals(&self, heap: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let totals = self.splits.iter().take_while(move |&&amount| amount + 2 <= heap).map(move |amount| heap - amount);
        totals.map(|total| (total, (total - usize::from(self.unequal)) / 2))
    }
}
