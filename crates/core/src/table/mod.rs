//! Bottom-up values: how they are stored, and their plain definition.

mod counts;
mod marks;
mod pages;
pub mod plain;
mod plain_window;
mod replayed;
mod values;
mod window;

pub use counts::count_keys;
pub use marks::{Mark, Marks};
pub use plain_window::shallow_table;
pub use replayed::{Replay, Replayed};
pub use values::{Cell, Values};
pub use window::Window;

pub use crate::with_cells;

/// Moves to the next point of a box, the last coordinate first; `false` after the last one.
#[inline]
pub fn advance(point: &mut [i64], from: i64, ends: &[usize]) -> bool {
    for (coordinate, &end) in point.iter_mut().zip(ends).rev() {
        *coordinate += 1;
        if (*coordinate as usize) < end {
            return true;
        }
        *coordinate = from;
    }
    false
}

pub fn volume(sides: &[usize]) -> Option<usize> {
    sides.iter().try_fold(1usize, |volume, &side| volume.checked_mul(side))
}
