//! Tables of take-and-break games, heap by heap.

mod outcomes;
mod plain;
mod values;

pub use outcomes::OutcomeTable;
pub use values::Values;

use crate::budget::{Budget, Stop};
use crate::game::TakeBreak;

/// The Grundy values of heaps 0, 1, 2, ... in normal play, extended on demand.
pub struct HeapTable {
    game: TakeBreak,
    values: Values,
}

impl HeapTable {
    /// The first heaps take their values from `prefix`, whatever `game` says of them; it may be empty.
    /// No move of `game` reads the value of heap 0.
    pub fn new(game: TakeBreak, prefix: Values) -> Self {
        HeapTable { game, values: prefix }
    }

    /// Computes at least `len` heaps. After a stop, the values that are there are final.
    pub fn extend_to(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        plain::extend(&self.game, &mut self.values, len, budget)
    }

    pub fn values(&self) -> &Values {
        &self.values
    }
}
