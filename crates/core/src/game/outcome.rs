//! Win, lose or draw.

use std::fmt;

/// How play ends for the player to move, when both play their best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// The player to move wins.
    Win,
    /// The player to move loses.
    Lose,
    /// Neither player can force an end, so play goes on for ever.
    Draw,
}

impl Outcome {
    #[doc(hidden)]
    pub fn of(wins: bool) -> Self {
        if wins { Outcome::Win } else { Outcome::Lose }
    }

    #[doc(hidden)]
    pub fn name(self) -> &'static str {
        match self {
            Outcome::Win => "win",
            Outcome::Lose => "lose",
            Outcome::Draw => "draw",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
