//! Counts the values of a growing table, by the parity of their heaps.

use sprague_core::budget::Stop;
use sprague_core::table::Cell;

use super::{MOST_VALUE_BOUND, SCAN, value_bound};
use crate::heap::cycle_meter::CycleMeter;

#[derive(Default)]
pub struct Census {
    /// How often each value below a power of two occurs at even and at odd heaps. Heap 0 is left out.
    pub counts: Vec<[u64; 2]>,
    counted: usize,
}

impl Census {
    /// Counts the new heaps, and says whether all their values are small enough for the sparse kernel.
    pub fn count<T: Cell>(&mut self, cells: &[T], meter: &mut CycleMeter) -> Result<bool, Stop> {
        while self.counted + 1 < cells.len() {
            let heaps = self.counted + 1..cells.len().min(self.counted + 1 + SCAN);
            let largest = cells[heaps.clone()].iter().fold(T::default(), |most, &cell| most.max(cell));
            if largest.index() >= MOST_VALUE_BOUND {
                return Ok(false);
            }
            self.counts.resize(value_bound(largest.index()).max(self.counts.len()), [0; 2]);
            for heap in heaps.clone() {
                self.counts[cells[heap].index()][heap % 2] += 1;
            }
            self.counted += heaps.len();
            meter.spend(4 * heaps.len(), cells.len())?;
        }
        Ok(!self.counts.is_empty())
    }
}
