//! Finds where the state of a table repeats. A state decides the next value, so the values repeat from there on.
//!
//! Once a whole period lies between the preperiod and the last stretch between two marks, some heap of that stretch
//! has the state of an earlier mark. So a look replays that stretch alone, and seeks all the marks in it at once.

use std::collections::HashMap;

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::primes::prime_powers;
use sprague_core::table::{Marks, Replayed};

/// The odd base of the rolling hash. States with equal hashes are compared in full.
const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
const FILTER_BITS: u32 = 16;

/// The least preperiod and period.
pub fn find(table: &Replayed, budget: &Budget) -> Result<Option<(usize, usize)>, Stop> {
    let Some((mark, mut period)) = repeated_mark(table, budget)? else { return Ok(None) };
    let marks = &table.marks;
    let repeats = |mark: usize, period: usize| -> Result<bool, Stop> {
        Ok(table.state(marks.place(mark) + period, budget)? == marks.marks[mark].state)
    };
    for (prime, _) in prime_powers(period as u64) {
        while period.is_multiple_of(prime as usize) && repeats(mark, period / prime as usize)? {
            period /= prime as usize;
        }
    }
    // Every mark after one that repeats does so too.
    let mut open = 0..mark;
    while !open.is_empty() {
        let middle = open.start.midpoint(open.end);
        open = if repeats(middle, period)? { open.start..middle } else { middle + 1..open.end };
    }
    let from = open.end.checked_sub(1).map_or(0, |before| marks.place(before) - marks.reach());
    let last_break = table.last_break(from..marks.place(open.end), period, budget)?;
    Ok(Some((last_break.map_or(0, |heap| heap + 1), period)))
}

/// A mark, and how many heaps later the last stretch has its state.
fn repeated_mark(table: &Replayed, budget: &Budget) -> Result<Option<(usize, usize)>, Stop> {
    let (marks @ Marks { marks: all, .. }, reach) = (&table.marks, table.marks.reach());
    let Some(first) = all.len().checked_sub(2) else { return Ok(None) };
    let hash =
        |state: &[u16]| state.iter().fold(0, |hash: u64, &value| hash.wrapping_add(value.into()).wrapping_mul(BASE));
    let by_hash: HashMap<u64, usize> = all[..=first].iter().map(|mark| hash(&mark.state)).zip(0..).collect();
    let (mut filter, slot) = (vec![false; 1 << FILTER_BITS], |hash: u64| (hash >> (64 - FILTER_BITS)) as usize);
    by_hash.keys().for_each(|&hash| filter[slot(hash)] = true);
    budget.charge(Work::nanos(2).times(all.len() * reach))?;

    let (mut heap, mut values) = (marks.place(first), all[first].state.clone());
    let (mut reader, mut rolling) = (table.reader(heap, budget)?, hash(&values));
    let oldest = (0..reach).fold(1, |power: u64, _| power.wrapping_mul(BASE));
    while let count @ 1.. = reader.piece_before(marks.place(first + 1)) {
        values.extend(reader.read(count, budget)?);
        for (at, (&old, &new)) in values.iter().zip(&values[reach..]).enumerate() {
            let change = u64::from(new).wrapping_sub(oldest.wrapping_mul(old.into()));
            rolling = rolling.wrapping_add(change).wrapping_mul(BASE);
            if filter[slot(rolling)]
                && let Some(&mark) = by_hash.get(&rolling)
                && values[at + 1..][..reach] == all[mark].state
            {
                return Ok(Some((mark, heap + at + 1 - marks.place(mark))));
            }
        }
        values.drain(..count);
        heap += count;
        budget.charge(Work::nanos(2).times(count))?;
    }
    Ok(None)
}
