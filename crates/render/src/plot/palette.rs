//! Colours that stay apart for colour-blind readers: those of Okabe and Ito, and ramps that only ever darken.

use sprague_core::game::Outcome;
use sprague_solver::Cell;

use super::scene::Colour;

pub const PAPER: Colour = [255, 255, 255];
pub const INK: Colour = [34, 34, 34];
pub const FAINT_INK: Colour = [90, 90, 90];
pub const RULE: Colour = [170, 170, 170];
pub const COMMON: Colour = [0, 114, 178];
/// For what the reader looks for: rare values, and losing positions.
pub const ACCENT: Colour = [213, 94, 0];
pub const PREPERIOD: Colour = [234, 234, 234];
pub const PERIOD: Colour = [252, 246, 189];

/// From 0, for a spot that one position hits, to 1 for the most crowded.
pub fn crowding(share: f64) -> Colour {
    colorous::BLUES.eval_continuous(0.45 + 0.55 * share).as_array()
}

/// From 0 for the least value to 1 for the largest.
pub fn heat(share: f64) -> Colour {
    colorous::YELLOW_GREEN_BLUE.eval_continuous(0.04 + 0.92 * share).as_array()
}

pub fn legible_on([red, green, blue]: Colour) -> Colour {
    let lightness = 0.299 * f64::from(red) + 0.587 * f64::from(green) + 0.114 * f64::from(blue);
    if lightness > 135.0 { INK } else { PAPER }
}

/// How a position stands, apart from its Grundy value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Lose,
    Win,
    Draw,
    Illegal,
}

impl Class {
    pub const ALL: [Class; 4] = [Class::Lose, Class::Win, Class::Draw, Class::Illegal];

    pub fn of(cell: &Cell) -> Self {
        match cell {
            Cell::Value(value) if value.is_zero() => Class::Lose,
            Cell::Endless(Outcome::Lose) => Class::Lose,
            Cell::Value(_) | Cell::Won | Cell::Endless(Outcome::Win) => Class::Win,
            Cell::Endless(Outcome::Draw) => Class::Draw,
            Cell::Illegal => Class::Illegal,
        }
    }

    pub fn name(self) -> &'static str {
        ["losing", "winning", "drawn", "illegal"][self as usize]
    }

    pub fn colour(self) -> Colour {
        [ACCENT, [222, 235, 247], [0, 70, 115], [150, 150, 150]][self as usize]
    }

    /// Beside a ramp of values, for a position that has none.
    pub fn colour_without_value(self) -> Colour {
        [ACCENT, [204, 121, 167], [0, 0, 0], Class::Illegal.colour()][self as usize]
    }
}
