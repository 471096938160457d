//! Counts the values of a long table.

use std::ops::Range;

use sprague_core::table::{Cell, Values, count_keys, with_cells};

/// How often each value occurs in `range`, and where the largest first does.
pub fn of_values(values: &Values, range: Range<usize>) -> (Vec<u64>, Option<usize>) {
    with_cells!(values, cells => {
        let cells = if range.is_empty() { &[] } else { &cells[range.clone()] };
        let Some((most, at)) = largest(cells, |cell| cell) else { return (Vec::new(), None) };
        let mut counts = vec![0; most.index() + 1];
        count_keys(cells, Cell::index, &mut counts);
        (counts, Some(range.start + at))
    })
}

/// The largest key, and the first cell that has it.
pub fn largest<T: Copy, K: Copy + Ord>(cells: &[T], key: impl Fn(T) -> K) -> Option<(K, usize)> {
    const BLOCK: usize = 1 << 12;
    let (mut largest, mut largest_block) = (key(*cells.first()?), 0);
    for (number, block) in cells.chunks(BLOCK).enumerate() {
        let most = block.iter().fold(largest, |most, &cell| most.max(key(cell)));
        if most > largest {
            (largest, largest_block) = (most, number * BLOCK);
        }
    }
    (largest_block..cells.len()).find(|&at| key(cells[at]) == largest).map(|at| (largest, at))
}
