//! One direction of play in a game on tuples, such as the diagonal of Wythoff's game.

use super::{Amounts, Int};

/// A move subtracts `amount * direction`, whenever no coordinate goes below 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    /// Natural numbers, one of which is 1.
    pub direction: Vec<Int>,
    pub amounts: Amounts,
}
