//! How many positions have each value, even where the values are too many to list.

use std::collections::BTreeMap;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Int, IntExt};

use super::{Closed, Form, Law, golden_multiple};

/// The values `first`, `first + step`, and so on, each `weight` times.
#[derive(Clone, Debug)]
pub struct Run {
    pub first: Int,
    pub step: Int,
    pub len: Int,
    pub weight: Int,
}

/// Single weights may be negative, since a range is a difference of two.
#[derive(Clone, Debug, Default)]
pub struct Histogram {
    pub points: BTreeMap<Int, Int>,
    pub runs: Vec<Run>,
}

impl Histogram {
    pub fn add(&mut self, value: Int, count: Int) {
        if !count.is_zero() {
            *self.points.entry(value).or_default() += count;
        }
    }

    pub fn add_run(&mut self, first: Int, step: Int, len: Int, weight: Int) {
        if step.is_zero() {
            self.add(first, len * weight);
        } else if len.positive() {
            self.runs.push(Run { first, step, len, weight });
        }
    }

    pub fn without(mut self, other: Histogram) -> Self {
        other.points.into_iter().for_each(|(value, count)| self.add(value, -count));
        self.points.retain(|_, count| !count.is_zero());
        self.runs.extend(other.runs.into_iter().map(|run| Run { weight: -run.weight, ..run }));
        self
    }

    pub fn total(&self) -> Int {
        self.points.values().sum::<Int>() + self.runs.iter().map(|run| &run.len * &run.weight).sum::<Int>()
    }

    pub fn get(&self, value: &Int) -> Int {
        let holds = |run: &&Run| {
            let offset = value - &run.first;
            !offset.negative() && (&offset % &run.step).is_zero() && offset / &run.step < run.len
        };
        self.runs.iter().filter(holds).map(|run| &run.weight).chain(self.points.get(value)).sum()
    }

    /// The same counts with no runs.
    pub fn spelled_out(&self, budget: &Budget) -> Result<Histogram, Stop> {
        let (mut plain, mut meter) = (Histogram { points: self.points.clone(), runs: Vec::new() }, budget.meter());
        for run in &self.runs {
            let len = run.len.to_u64().ok_or(Stop::Memory)?;
            budget.admit(len.saturating_mul(64))?;
            for index in 0..len {
                meter.spend(8)?;
                plain.add(&run.first + &run.step * index, run.weight.clone());
            }
        }
        Ok(plain)
    }

    /// Of a periodic or closed law, for a game whose positions are all legal. Values above 0 may differ from the
    /// law's if it is a law of outcomes.
    pub fn of_law(law: &Law, from: &Int, to: &Int, budget: &Budget) -> Result<Option<Histogram>, Stop> {
        if let Form::Closed(Closed::Wythoff) = law.form() {
            return Ok(Some(wythoff(from, to)));
        }
        let [all, before] = [to + 1, from.clone()].map(|end| below(law, &end, budget));
        Ok(all?.zip(before?).map(|(all, before)| all.without(before)))
    }
}

fn below(law: &Law, end: &Int, budget: &Budget) -> Result<Option<Histogram>, Stop> {
    let periodic = match &law.form() {
        Form::Closed(closed) => return Ok(closed_below(closed, end)),
        Form::Periodic(periodic) => periodic,
        _ => return Ok(None),
    };
    // Heaps of the first period stand for the same number of heaps, or for one more.
    let (start, since) = (periodic.preperiod, (end - periodic.preperiod).max(Int::ZERO));
    let (rounds, extra) = (&since / periodic.period, (since % Int::from(periodic.period)).to_usize().unwrap_or(0));
    let early = end.to_usize().map_or(start, |end| end.min(start));
    let cuts = [0..early, start..start + extra, start + extra..start + periodic.period];
    let (mut histogram, mut meter) = (Histogram::default(), budget.meter());
    for (heaps, len) in cuts.into_iter().zip([None, Some(&rounds + 1), Some(rounds)]) {
        let mut counts = BTreeMap::<u32, u64>::new();
        if let Some(table) = periodic.replayed() {
            counts.extend((0..).zip(table.counts(heaps, budget)?).filter(|&(_, count)| count > 0));
        } else {
            for heap in heaps {
                meter.spend(2)?;
                *counts.entry(periodic.early(heap)).or_default() += 1;
            }
        }
        for (value, count) in counts {
            match len.clone() {
                None => histogram.add(value.into(), count.into()),
                Some(len) => histogram.add_run(value.into(), periodic.saltus.into(), len, count.into()),
            }
        }
    }
    Ok(Some(histogram))
}

fn closed_below(closed: &Closed, end: &Int) -> Option<Histogram> {
    let mut histogram = Histogram::default();
    // Each whole period, and then what is left.
    let pieces = |period: Int| [(end / &period, period.clone()), (Int::ONE, end % &period)];
    match closed {
        Closed::Run { least, most } => {
            let period = most.as_ref().map_or_else(|| end + 1, |most| least + most);
            for (times, heaps) in pieces(period).into_iter().filter(|(times, _)| times.positive()) {
                histogram.add_run(Int::ZERO, Int::ONE, &heaps / least, least * &times);
                histogram.add(&heaps / least, heaps % least * times);
            }
        }
        Closed::Pair { small, large } => {
            let ones = |heaps: &Int| heaps / (small * 2u8) * small + (heaps % (small * 2u8) - small).max(Int::ZERO);
            for (times, heaps) in pieces(small + large) {
                let early = (&heaps).min(large);
                let zeros = early - ones(early);
                histogram.add(2.into(), (&heaps - &zeros - ones(&heaps)) * &times);
                histogram.add(Int::ONE, ones(&heaps) * &times);
                histogram.add(Int::ZERO, zeros * times);
            }
        }
        Closed::Misere(normal) => {
            let losing = closed_below(normal, end)?.get(&Int::ONE);
            histogram.add(Int::ONE, end - &losing);
            histogram.add(Int::ZERO, losing);
        }
        Closed::Wythoff => return None,
    }
    Some(histogram)
}

/// The pair of rank `k` is `(floor(k phi), floor(k phi^2))`, and `floor((n + 1) / phi)` positive ranks have their
/// smaller member at most `n`. The other numbers up to `n` are larger members.
fn wythoff(from: &Int, to: &Int) -> Histogram {
    let smaller_up_to = |n: &Int| golden_multiple(&(n + Int::ONE)) - n - Int::ONE;
    let too_low = if from.is_zero() { Int::ZERO } else { smaller_up_to(&(from - Int::ONE)) };
    let losing = (to - smaller_up_to(to) - too_low).max(Int::ZERO) * 2u8 + u8::from(from.is_zero());
    let mut histogram = Histogram::default();
    histogram.add(Int::ONE, (to - from + Int::ONE).pow(2) - &losing);
    histogram.add(Int::ZERO, losing);
    histogram
}
