//! Counts the values of a long table.

use std::ops::Range;

use sprague_core::table::{Cell, Values, with_cells};

/// How often each value occurs in `range`, and where the largest first does.
pub fn of_values(values: &Values, range: Range<usize>) -> (Vec<u64>, Option<usize>) {
    with_cells!(values, cells => {
        let cells = if range.is_empty() { &[] } else { &cells[range.clone()] };
        let Some((most, at)) = largest(cells, |cell| cell) else { return (Vec::new(), None) };
        let mut counts = vec![0; most.index() + 1];
        count(cells, Cell::index, &mut counts);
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

/// Adds one to the count of each cell's key, which is an index into `counts`.
pub fn count<T: Copy>(cells: &[T], key: impl Fn(T) -> usize, counts: &mut [u64]) {
    // Neighbours are often equal, and an increment waits for the one before it on the same counter.
    const COUNTERS: usize = 4;
    const KEYS: usize = 256;
    let mut rest = cells;
    if counts.len() <= KEYS && cells.len() > COUNTERS * KEYS {
        let mut counters = [[0u64; KEYS]; COUNTERS];
        let groups;
        (groups, rest) = cells.as_chunks::<COUNTERS>();
        for group in groups {
            for at in 0..COUNTERS {
                counters[at][key(group[at]) % KEYS] += 1;
            }
        }
        for (key, count) in counts.iter_mut().enumerate() {
            *count += counters.iter().map(|counter| counter[key]).sum::<u64>();
        }
    }
    for &cell in rest {
        counts[key(cell)] += 1;
    }
}
