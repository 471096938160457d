//! Values that are constant on intervals whose ends grow geometrically.

use sprague_core::game::{Comparison, Expr};

use super::ABSENT;

const MOST_INTERVALS: usize = 200;
const LONGEST_CYCLE: usize = 6;
const MOST_IRREGULAR: usize = 6;

/// A function that maps each heap to one in the matching interval of the cycle before. It calls itself as helper 0.
pub fn fit(values: &[u32]) -> Option<Expr> {
    let changes = (1..values.len()).filter(|&heap| values[heap] != values[heap - 1] && values[heap - 1] != ABSENT);
    let starts: Vec<i64> = changes.take(MOST_INTERVALS + 1).map(|heap| heap as i64).collect();
    if starts.len() > MOST_INTERVALS || starts.iter().any(|&start| values[start as usize] == ABSENT) {
        return None;
    }
    let value = |interval: usize| i64::from(values[starts[interval] as usize]);
    (1..=LONGEST_CYCLE).find_map(|cycle| {
        // Two equations give the factor and the shift, and a third must confirm them.
        let last = starts.len().checked_sub(cycle + 1).filter(|&last| last >= 2)?;
        let factor = (starts[last + cycle] - starts[last + cycle - 1]) / (starts[last] - starts[last - 1]);
        let (shift, rise) = (starts[last + cycle] - factor * starts[last], value(last + cycle) - value(last));
        let repeats =
            |at: &usize| starts[at + cycle] == factor * starts[*at] + shift && value(at + cycle) == value(*at) + rise;
        let first = (0..=last)
            .rev()
            .take_while(repeats)
            .last()
            .filter(|&first| first + 2 <= last && first <= MOST_IRREGULAR)?;
        if factor < 2 || rise < 0 || factor * starts[last + 1] + shift < values.len() as i64 {
            return None;
        }
        let below = |start: i64| Expr::slot(0).compare(Comparison::Less, start);
        let cases = starts[..=first + cycle].iter().map(|&start| (below(start), values[start as usize - 1].into()));
        Some(Expr::cases(cases, Expr::helper(0, [Expr::slot(0).plus(-shift) / factor]).plus(rise)))
    })
}
