//! Sets of amounts that a move may take from a heap.

use std::ops::RangeInclusive;

use super::{Int, IntExt};
use crate::budget::{Budget, Stop};

/// `first, first + step, ...` up to and including `last`, which is a member; endless without one.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Progression {
    pub first: Int,
    pub last: Option<Int>,
    pub step: Int,
}

impl Progression {
    pub fn single(amount: Int) -> Self {
        Progression { first: amount.clone(), last: Some(amount), step: Int::ONE }
    }

    pub fn contains(&self, amount: &Int) -> bool {
        *amount >= self.first
            && self.last.as_ref().is_none_or(|last| amount <= last)
            && ((amount - &self.first) % &self.step).is_zero()
    }
}

/// An endless, strictly increasing sequence that is no progression.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sequence {
    /// `(c[0] + c[1] k + c[2] k^2 + ...) / divisor` for k = 0, 1, 2, ...
    Polynomial {
        coefficients: Vec<Int>,
        divisor: Int,
    },
    /// `first, first * base, first * base^2, ...`
    Geometric {
        first: Int,
        base: Int,
    },
    Primes,
    /// 1, 2, 3, 5, 8, ...
    Fibonacci,
}

impl Sequence {
    pub fn members(&self) -> Box<dyn Iterator<Item = Int> + '_> {
        use std::iter::successors;
        match self {
            Sequence::Polynomial { coefficients, divisor } => {
                Box::new((0u64..).map(move |k| coefficients.iter().rfold(Int::ZERO, |sum, c| sum * k + c) / divisor))
            }
            Sequence::Geometric { first, base } => {
                Box::new(successors(Some(first.clone()), move |member| Some(member * base)))
            }
            Sequence::Primes => Box::new((2u64..).filter(|&n| num_prime::nt_funcs::is_prime64(n)).map(Int::from)),
            Sequence::Fibonacci => Box::new(
                successors(Some((Int::ONE, Int::from(2))), |(a, b)| Some((b.clone(), a + b))).map(|pair| pair.0),
            ),
        }
    }
}

/// A set of amounts, as a union of progressions and sequences that may overlap.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Amounts {
    progressions: Vec<Progression>,
    sequences: Vec<Sequence>,
}

impl Amounts {
    /// Sorts the parts and joins the runs of consecutive amounts.
    pub fn new(mut parts: Vec<Progression>, mut sequences: Vec<Sequence>) -> Self {
        for part in parts.iter_mut().filter(|part| part.last.as_ref() == Some(&part.first)) {
            part.step = Int::ONE;
        }
        parts.sort();
        parts.dedup();
        let (runs, strided): (Vec<_>, Vec<_>) = parts.into_iter().partition(|part| part.step.is_one());
        let mut progressions: Vec<Progression> = Vec::new();
        for run in runs {
            match progressions.last_mut() {
                Some(open) if open.last.as_ref().is_none_or(|last| run.first <= last + Int::ONE) => {
                    open.last = open.last.take().zip(run.last).map(|(a, b)| a.max(b));
                }
                _ => progressions.push(run),
            }
        }
        progressions.extend(strided);
        sequences.sort();
        sequences.dedup();
        Amounts { progressions, sequences }
    }

    pub fn of(amounts: impl IntoIterator<Item = u64>) -> Self {
        Amounts::new(amounts.into_iter().map(|amount| Progression::single(amount.into())).collect(), vec![])
    }

    /// The runs of consecutive amounts in ascending order, then the progressions with longer steps.
    pub fn progressions(&self) -> &[Progression] {
        &self.progressions
    }

    pub fn sequences(&self) -> &[Sequence] {
        &self.sequences
    }

    pub fn is_empty(&self) -> bool {
        self.progressions.is_empty() && self.sequences.is_empty()
    }

    pub fn least(&self) -> Option<Int> {
        let firsts = self.progressions.iter().map(|part| part.first.clone());
        firsts.chain(self.sequences.iter().filter_map(|sequence| sequence.members().next())).min()
    }

    /// The largest amount (0 for the empty set), or `None` if the set is endless.
    pub fn bound(&self) -> Option<Int> {
        let mut lasts = self.progressions.iter().map(|part| part.last.clone());
        lasts.try_fold(Int::ZERO, |most, last| Some(most.max(last?))).filter(|_| self.sequences.is_empty())
    }

    /// The members up to and including `limit`, as ascending runs with gaps between them.
    pub fn runs_up_to(&self, limit: u64, budget: &Budget) -> Result<Vec<RangeInclusive<u64>>, Stop> {
        let mut meter = budget.meter();
        let mut runs = Vec::new();
        let mut add = |run: RangeInclusive<u64>| {
            meter.spend(8)?;
            budget.reserve(&mut runs, 1)?;
            runs.push(run);
            Ok(())
        };
        for part in &self.progressions {
            let Some(first) = part.first.to_u64().filter(|&first| first <= limit) else { continue };
            let last = part.last.as_ref().and_then(Int::to_u64).map_or(limit, |last| last.min(limit));
            match part.step.to_usize().unwrap_or(usize::MAX) {
                1 => add(first..=last)?,
                step => (first..=last).step_by(step).try_for_each(|amount| add(amount..=amount))?,
            }
        }
        for sequence in &self.sequences {
            let mut members = sequence.members().map_while(|member| member.to_u64().filter(|&m| m <= limit));
            members.try_for_each(|amount| add(amount..=amount))?;
        }
        runs.sort_unstable_by_key(|run| *run.start());
        runs.dedup_by(|next, open| {
            let touches = *next.start() <= open.end().saturating_add(1);
            if touches {
                *open = *open.start()..=*open.end().max(next.end());
            }
            touches
        });
        Ok(runs)
    }
}
