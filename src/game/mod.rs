//! The vocabulary: numbers, positions and rules as data.

mod amounts;
mod int;
mod take_break;

pub use amounts::{Amounts, Progression, Sequence};
pub use int::{Int, IntExt, MAX_BITS};
pub use take_break::TakeBreak;
