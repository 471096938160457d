//! Proofs about lists and texts of every length.
//!
//! Rules and formulas are evaluated at an unknown position (`meaning`, `play`). Each step of a proof is then a fact
//! that no position may satisfy, which `refuter` reduces to finitely many numbers. What has to be found, such as a
//! winning move, comes in a [`Sketch`] and is only checked here.

mod aggregates;
mod bits;
mod ending;
mod folds;
mod ground;
mod induction;
mod meaning;
mod operations;
mod play;
mod reach;
mod refuter;
mod rows;
mod sketch;
mod terms;
#[cfg(test)]
mod tests;
mod values;

pub(crate) use induction::{Shown, are_equal, induction};
pub use sketch::{Hint, Sketch, StoredSketch, names_at};
