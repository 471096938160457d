//! What is asked of a position, and how surely it is known.

use serde::{Deserialize, Serialize};
use sprague_core::game::{Game, Int};

/// What is asked of a position. As a number, an outcome is 0 for a loss and 1 for a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Outcome,
    Grundy,
}

impl Measure {
    /// Grundy values, unless outcomes are wanted or are all that the game has.
    pub fn asked(outcomes_only: bool, game: &Game) -> Self {
        if outcomes_only || game.misere { Measure::Outcome } else { Measure::Grundy }
    }

    /// The measure of a position with this Grundy value.
    #[inline]
    pub fn of(self, value: Int) -> Int {
        if self == Measure::Outcome { (!value.is_zero()).into() } else { value }
    }

    /// The measure of a sum whose parts have these. Outcomes tell it only in normal play, and if at most one part wins.
    pub fn of_sum(self, parts: Vec<Int>, misere: bool) -> Option<Int> {
        let is_unclear =
            self == Measure::Outcome && parts.len() > 1 && (misere || parts.iter().sum::<Int>() > Int::ONE);
        let nothing = Int::from(misere && parts.is_empty());
        (!is_unclear).then(|| parts.into_iter().fold(nothing, |sum, value| sum ^ value))
    }
}

/// How an answer is known. An answer that rests on several parts is as sure as the last of them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Evidence {
    /// Worked out exhaustively from the rules.
    Computed,
    /// Follows from a law that holds for all positions.
    Proved,
    /// Follows from a law that fits every position that was checked.
    Conjectured,
}

impl Evidence {
    pub fn name(self) -> &'static str {
        match self {
            Evidence::Computed => "computed",
            Evidence::Proved => "proved",
            Evidence::Conjectured => "conjectured",
        }
    }
}

impl std::fmt::Display for Evidence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
