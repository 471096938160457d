//! Recurrences on the last digit, whose values may grow without bound.

use std::collections::BTreeMap;

use sprague_proof::law::{Branch, Recurrence};

use super::ABSENT;

const LARGEST_BASE: usize = 24;
/// A branch may fail for heaps `base * n + digit` with `n` below this.
const SETTLED: usize = 4;
const FEWEST_CHECKS: usize = 12;

pub fn fit(values: &[u32]) -> Option<Recurrence> {
    let bases = 2..=LARGEST_BASE.min(values.len() / (SETTLED + FEWEST_CHECKS));
    bases.into_iter().find_map(|base| {
        let branches = (0..base).map(|digit| branch(values, base, digit)).collect::<Option<Vec<Branch>>>()?;
        let misfits = (0..base * SETTLED).filter(|&heap| !fits(values, branches[heap % base], base, heap));
        let exceptions: BTreeMap<u32, u32> =
            misfits.map(|heap| (heap as u32, if values[heap] == ABSENT { 0 } else { values[heap] })).collect();
        branches
            .iter()
            .any(|branch| matches!(branch, Branch::Recursive { .. }))
            .then_some(Recurrence { branches, exceptions })
    })
}

fn predicted(values: &[u32], branch: Branch, base: usize, heap: usize) -> Option<i64> {
    let n = (heap / base) as i64;
    match branch {
        Branch::Linear { slope, rise } => Some(slope * n + rise),
        Branch::Recursive { scale, shift, rise } => {
            let smaller = usize::try_from(scale * n + shift).ok().filter(|&smaller| smaller < heap)?;
            Some(i64::from(values[smaller]) + rise)
        }
    }
}

fn fits(values: &[u32], branch: Branch, base: usize, heap: usize) -> bool {
    values[heap] != ABSENT && predicted(values, branch, base, heap) == Some(values[heap].into())
}

fn branch(values: &[u32], base: usize, digit: usize) -> Option<Branch> {
    let heaps = (base * SETTLED + digit..values.len()).step_by(base);
    let last = heaps.clone().next_back()?;
    let slope = i64::from(values[last]) - i64::from(values[last - base]);
    let shifts = || (0..=2 * base as i64).map(|at| if at % 2 == 0 { at / 2 } else { -at / 2 - 1 });
    let recursive =
        (1..base as i64).flat_map(|scale| shifts().map(move |shift| Branch::Recursive { scale, shift, rise: 0 }));
    [Branch::Linear { slope, rise: 0 }].into_iter().filter(|_| slope >= 0).chain(recursive).find_map(|mut branch| {
        let missing = i64::from(values[last]) - predicted(values, branch, base, last)?;
        let (Branch::Linear { rise, .. } | Branch::Recursive { rise, .. }) = &mut branch;
        *rise = missing;
        heaps.clone().rev().all(|heap| fits(values, branch, base, heap)).then_some(branch)
    })
}
