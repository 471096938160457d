//! Laws that go by the last digit of a heap, such as `g(2n) = n, g(2n+1) = g(n)`.

use std::collections::{BTreeMap, BTreeSet};

use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::game::{Expr, Formula, Int, IntExt, joined};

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

impl Branch {
    /// The recursive call is of helper 0.
    fn tree(self, n: Expr) -> Expr {
        match self {
            Branch::Linear { slope, rise } => n.times(slope).plus(rise),
            Branch::Recursive { scale, shift, rise } => Expr::helper(0, [n.times(scale).plus(shift)]).plus(rise),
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
        let written = |tree: Expr| {
            let formula = Formula::recursive("g", tree, &[n.to_owned()]);
            formula.source.excerpt(formula.own_helpers()[0].body.span).replace(" * ", times)
        };
        let equation = |(digit, branch): (usize, &Branch)| {
            let heap = written(Expr::slot(0).times(self.branches.len()).plus(digit)).replace(' ', "");
            format!("g({heap}) = {}", written(branch.tree(Expr::slot(0))))
        };
        let exceptions = joined(self.exceptions.iter().map(|(heap, value)| format!("g({heap}) = {value}")), ", ");
        joined(self.branches.iter().enumerate().map(equation), ", ")
            + &if exceptions.is_empty() { exceptions } else { format!(", except that {exceptions}") }
    }

    /// Of the function, which calls itself as helper 0.
    pub(super) fn body(&self) -> Expr {
        let (n, base) = (Expr::slot(0), self.branches.len());
        let exceptions = self.exceptions.iter().map(|(&heap, &value)| (n.clone().equals(heap), value.into()));
        let branch = |digit: usize| self.branches[digit].tree(&n / base);
        let branches = (0..base - 1).map(|digit| ((&n % base).equals(digit), branch(digit)));
        Expr::cases(exceptions.chain(branches), branch(base - 1))
    }
}
