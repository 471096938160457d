//! Counts how often each value occurs.

use super::Cell;

/// Adds one to the count of each cell's key, which is an index into `counts`.
pub fn count_keys<T: Copy>(cells: &[T], key: impl Fn(T) -> usize, counts: &mut [u64]) {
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

/// Lengthens `counts` to the largest of `cells`, and counts them.
pub(super) fn add_counts<T: Cell>(cells: &[T], counts: &mut Vec<u64>) {
    let Some(largest) = cells.iter().copied().max() else { return };
    counts.resize(counts.len().max(largest.index() + 1), 0);
    count_keys(cells, Cell::index, counts);
}
