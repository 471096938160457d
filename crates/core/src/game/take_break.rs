//! Take-and-break games: a move takes some tokens from a heap and leaves up to three heaps.

use super::{Amounts, Int};

/// The moves of a take-and-break game, as in an octal or hexadecimal code. Heap 0 has no moves.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TakeBreak {
    /// `leaving[parts]` holds the amounts whose removal may leave exactly that many non-empty heaps.
    /// Only moves that leave two or three heaps may take 0.
    pub leaving: [Amounts; 4],
    /// When two heaps are left they must differ, as in Grundy's game.
    pub unequal: bool,
}

impl TakeBreak {
    pub fn subtraction(amounts: Amounts) -> Self {
        TakeBreak { leaving: [amounts.clone(), amounts, Amounts::default(), Amounts::default()], unequal: false }
    }

    pub fn splits(&self) -> bool {
        !self.leaving[2].is_empty() || !self.leaving[3].is_empty()
    }

    /// The most that a move takes, or `None` if there is no bound.
    pub fn most_taken(&self) -> Option<Int> {
        self.leaving.iter().try_fold(Int::ZERO, |most, amounts| Some(most.max(amounts.bound()?)))
    }
}
