//! Laws that go by the last digit of a heap, such as `g(2n) = n, g(2n+1) = g(n)`.

use std::collections::{BTreeMap, BTreeSet};

use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::game::{Int, IntExt, joined};

use super::phrase::plus;

/// The value of heap `base * n + digit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    /// `slope * n + rise`
    Linear { slope: i64, rise: i64 },
    /// `g(scale * n + shift) + rise`, of a smaller heap
    Recursive { scale: i64, shift: i64, rise: i64 },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recurrence {
    /// One for each digit.
    pub branches: Vec<Branch>,
    /// The small heaps that the branches do not fit, or would not lead down from.
    pub exceptions: BTreeMap<u32, u32>,
}

fn scaled(factor: i64, term: &str, times: &str) -> String {
    if factor == 1 { term.to_owned() } else { format!("{factor}{times}{term}") }
}

impl Branch {
    fn text(self, n: &str, times: &str) -> String {
        match self {
            Branch::Linear { slope: 0, rise } => rise.to_string(),
            Branch::Linear { slope, rise } => plus(scaled(slope, n, times), rise),
            Branch::Recursive { scale, shift, rise } => {
                plus(format!("g({})", plus(scaled(scale, n, times), shift)), rise)
            }
        }
    }
}

impl Recurrence {
    fn base(&self) -> Int {
        self.branches.len().into()
    }

    fn exception(&self, heap: &Int) -> Option<u32> {
        self.exceptions.get(&heap.try_into().ok()?).copied()
    }

    pub fn value(&self, heap: &Int, meter: &mut Meter) -> Result<Int, Stop> {
        let (mut heap, mut risen) = (heap.clone(), Int::ZERO);
        loop {
            meter.spend(1 + heap.bits() as u64 / 64)?;
            if let Some(value) = self.exception(&heap) {
                return Ok(risen + value);
            }
            let n = &heap / self.base();
            match self.branches[(heap % self.base()).to_usize().unwrap_or_default()] {
                Branch::Linear { slope, rise } => return Ok(risen + n * slope + rise),
                Branch::Recursive { scale, shift, rise } => (heap, risen) = (n * scale + shift, risen + rise),
            }
        }
    }

    /// The heaps up to `most` with this value; `None` if they cannot be listed by running the branches backwards.
    pub fn heaps_with(&self, value: &Int, most: &Int, budget: &Budget) -> Result<Option<BTreeSet<Int>>, Stop> {
        const MOST_HEAPS: usize = 1 << 16;
        let digits = || self.branches.iter().enumerate();
        let solved = |digit: usize, factor: i64, product: Int| {
            let n = Some(product).filter(|product| (product % Int::from(factor)).is_zero())? / factor;
            Some(&n * self.base() + digit).filter(|heap| !n.negative() && self.exception(heap).is_none())
        };
        let mut pending: Vec<Int> =
            self.exceptions.iter().filter(|pair| Int::from(*pair.1) == *value).map(|pair| (*pair.0).into()).collect();
        for (digit, branch) in digits() {
            match *branch {
                Branch::Linear { slope: 0, rise } if Int::from(rise) == *value => return Ok(None),
                Branch::Linear { slope: 0, .. } | Branch::Recursive { rise: 0, .. } => {}
                Branch::Linear { slope, rise } => pending.extend(solved(digit, slope, value - rise)),
                Branch::Recursive { .. } => return Ok(None),
            }
        }
        let (mut found, mut meter) = (BTreeSet::new(), budget.meter());
        while let Some(heap) = pending.pop() {
            meter.spend(4 * self.branches.len() as u64)?;
            if heap > *most || !found.insert(heap.clone()) {
                continue;
            }
            if found.len() > MOST_HEAPS {
                return Ok(None);
            }
            pending.extend(digits().filter_map(|(digit, branch)| match *branch {
                Branch::Recursive { scale, shift, .. } => solved(digit, scale, &heap - shift),
                Branch::Linear { .. } => None,
            }));
        }
        Ok(Some(found))
    }

    /// As people write it.
    pub fn equations(&self, n: &str) -> String {
        let times = if n.chars().count() == 1 { "" } else { "*" };
        let heap = |digit: usize| plus(scaled(self.branches.len() as i64, n, times), digit).replace(' ', "");
        let branches = self
            .branches
            .iter()
            .enumerate()
            .map(|(digit, branch)| format!("g({}) = {}", heap(digit), branch.text(n, times)));
        let exceptions = joined(self.exceptions.iter().map(|(heap, value)| format!("g({heap}) = {value}")), ", ");
        joined(branches, ", ") + &if exceptions.is_empty() { exceptions } else { format!(", except that {exceptions}") }
    }

    /// In the rule language.
    pub fn formula(&self, n: &str) -> String {
        let base = self.branches.len();
        let exceptions = self.exceptions.iter().map(|(heap, value)| format!("if {n} == {heap} then {value} else "));
        let branches = self.branches.iter().enumerate().map(|(digit, branch)| {
            match branch.text(&format!("({n} / {base})"), " * ") {
                last if digit + 1 == base => last,
                value => format!("if {n} % {base} == {digit} then {value} else "),
            }
        });
        format!("def g({n}) = {}; g({n})", exceptions.chain(branches).collect::<String>())
    }
}
