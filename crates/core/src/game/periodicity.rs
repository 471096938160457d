//! Theorems by which a period that holds on a long enough window holds for ever.

use super::{IntExt, TakeBreak};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    /// No move splits a heap. This one holds for outcomes and for misere play too.
    RepeatedWindow,
    GuySmith,
    /// Guy and Smith's argument needs one more period where the two parts must differ,
    UnequalParts,
    /// and a third part's worth where there may be three.
    ThreeParts,
}

/// The periodicity theorem of a game in which a move takes a bounded amount.
#[derive(Clone, Copy, Debug)]
pub struct PeriodTheorem {
    kind: Kind,
    most_taken: usize,
    /// The first heap that follows the game's regular moves.
    start: usize,
}

impl PeriodTheorem {
    pub fn of(game: &TakeBreak, start: usize) -> Option<Self> {
        let kind = match (game.splits(), game.leaving[3].is_empty(), game.unequal) {
            (false, ..) => Kind::RepeatedWindow,
            (true, false, _) => Kind::ThreeParts,
            (true, true, true) => Kind::UnequalParts,
            (true, true, false) => Kind::GuySmith,
        };
        // No table is this long, and the bound keeps the sums below from overflowing.
        let most_taken = game.most_taken()?.to_usize().filter(|&most| most < usize::MAX / 8)?;
        Some(PeriodTheorem { kind, most_taken, start })
    }

    /// How many of the last values of a table must recur before a proof is worth trying.
    pub fn telling_tail(&self, len: usize) -> usize {
        if self.kind == Kind::RepeatedWindow { self.most_taken.max(1) } else { len / 2 }
    }

    /// `g(n + period) = g(n)` must be seen for every `n` from the preperiod up to, but not including, this.
    ///
    /// From there on, each option of heap `n + period` has a part that is a period above the preperiod, so it
    /// matches an option of heap `n`, and the other way round. Parts are never empty, so the window starts at heap 1.
    pub fn window_end(&self, preperiod: usize, period: usize) -> usize {
        let first = preperiod.max(1);
        let parts = match self.kind {
            Kind::RepeatedWindow => first,
            Kind::GuySmith => 2 * first + period,
            Kind::UnequalParts => 2 * first + 2 * period,
            Kind::ThreeParts => 3 * first + 2 * period,
        };
        (parts + self.most_taken).max(self.start)
    }

    /// Compares the whole window in a table of `len` true values, and if it holds, says how that proves the period.
    pub fn prove(&self, value: impl Fn(usize) -> u32, len: usize, preperiod: usize, period: usize) -> Option<String> {
        let end = self.window_end(preperiod, period);
        if period == 0 || end + period > len || (preperiod..end).any(|heap| value(heap) != value(heap + period)) {
            return None;
        }
        let theorem = match self.kind {
            Kind::RepeatedWindow => "The repeated window: no move splits a heap or takes",
            Kind::GuySmith => "The Guy-Smith periodicity theorem: no move takes",
            Kind::UnequalParts => "The Guy-Smith periodicity theorem, for unequal parts: no move takes",
            Kind::ThreeParts => "The Guy-Smith periodicity theorem, for three parts: no move takes",
        };
        let (most, last) = (self.most_taken, end - 1);
        Some(format!("{theorem} more than {most}, and heaps {preperiod} to {last} all repeat {period} heaps later."))
    }
}
