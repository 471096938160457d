//! The theorem by which a period follows from a short window, once rare heaps have died out.

use crate::game::{IntExt, TakeBreak};

/// A division of the values into common and rare ones, and the splits that it makes needless.
///
/// A split is *deep* if both parts are above `depth`. A heap is *shallow* if its value is common, and every smaller
/// value is that of an option which is no deep split. `docs/tables.md` has the proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Window {
    /// A value is common at a heap if the parity of its bits under `mask` is `common[heap % 2]`.
    pub mask: u16,
    pub common: [u8; 2],
    /// No later heap is rare.
    pub last_rare: usize,
    pub depth: usize,
}

impl Window {
    /// The most that a move may take.
    const MOST_TAKEN: usize = 1 << 16;

    #[inline]
    pub fn is_rare(&self, value: u16, heap: usize) -> bool {
        (value & self.mask).count_ones() as u8 % 2 != self.common[heap % 2]
    }

    /// The most that a move takes, if the theorem applies: no move leaves three heaps, and every deep split has a
    /// rare value.
    pub fn most_taken(&self, game: &TakeBreak) -> Option<usize> {
        let most = game.most_taken()?.to_usize().filter(|&most| most <= Self::MOST_TAKEN)?;
        let divides = |taken: usize| {
            let of_parts = |(a, b): (usize, usize)| self.common[a] ^ self.common[b] != self.common[(a + b + taken) % 2];
            !game.leaving[2].contains(&taken.into()) || [(0, 0), (0, 1), (1, 1)].into_iter().all(of_parts)
        };
        let is_division = self.mask > 0 && self.common.iter().all(|&parity| parity < 2) && (0..=most).all(divides);
        (is_division && game.leaving[3].is_empty() && self.last_rare <= self.depth).then_some(most)
    }

    /// How many earlier heaps decide the value of a heap that is known to be common.
    pub fn reach(&self, most_taken: usize) -> usize {
        (self.last_rare + most_taken).max(1)
    }

    /// From this heap on, no move leaves rare heaps only.
    pub fn least_head(&self, most_taken: usize) -> usize {
        2 * self.last_rare + most_taken + 1
    }

    /// `g(n + period) = g(n)` must be seen from the preperiod up to, but not including, this, and the next `period`
    /// heaps must be shallow. That is known of the heaps from `shallow_from` on.
    pub fn end(&self, most_taken: usize, preperiod: usize, shallow_from: usize) -> usize {
        (preperiod.max(self.depth + 1) + (self.depth + most_taken).max(1)).max(shallow_from)
    }
}
