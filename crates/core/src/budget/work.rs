//! Counted work, by which plans are made so that they do not depend on the machine or its load.

use std::ops::{Add, Div};
use std::time::Duration;

use super::{Budget, Stop};

/// Steps of a [`Meter`] between two looks at the budget.
const STEPS_PER_CHECK: u64 = 1 << 12;
const STEP: Work = Work::nanos(10);

/// Engines count their work in the time that it would take a typical core.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Work(pub(super) u64);

impl Work {
    pub const ENDLESS: Work = Work(u64::MAX);

    pub const fn nanos(nanos: u64) -> Self {
        Work(nanos)
    }

    pub const fn millis(millis: u64) -> Self {
        Work(millis * 1_000_000)
    }

    pub const fn seconds(seconds: u64) -> Self {
        Work::millis(seconds * 1000)
    }

    pub fn times(self, count: impl TryInto<u64>) -> Self {
        Work(self.0.saturating_mul(count.try_into().unwrap_or(u64::MAX)))
    }

    pub fn scaled(self, fraction: f32) -> Self {
        Work((self.0 as f64 * f64::from(fraction)) as u64)
    }

    pub fn saturating_sub(self, other: Work) -> Self {
        Work(self.0.saturating_sub(other.0))
    }

    /// How many tasks of this cost fit.
    pub fn affords(self, cost: Work) -> u64 {
        self.0 / cost.0
    }
}

impl From<Duration> for Work {
    fn from(time: Duration) -> Self {
        Work(time.as_nanos().try_into().unwrap_or(u64::MAX))
    }
}

impl From<Work> for Duration {
    fn from(work: Work) -> Self {
        Duration::from_nanos(work.0)
    }
}

impl Add for Work {
    type Output = Work;

    fn add(self, other: Work) -> Work {
        Work(self.0.saturating_add(other.0))
    }
}

impl Div<u64> for Work {
    type Output = Work;

    fn div(self, parts: u64) -> Work {
        Work(self.0 / parts)
    }
}

/// Counts the steps of an inner loop, and checks the budget now and then.
pub struct Meter<'a> {
    budget: &'a Budget,
    steps: u64,
}

impl<'a> Meter<'a> {
    pub(super) fn new(budget: &'a Budget) -> Self {
        Meter { budget, steps: 0 }
    }

    /// Records `steps` of work, each of about ten nanoseconds.
    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Stop> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps < STEPS_PER_CHECK {
            return Ok(());
        }
        self.budget.charge(STEP.times(std::mem::take(&mut self.steps)))
    }

    /// Records steps that cannot go on for long without a call of [`Meter::spend`].
    #[inline]
    pub fn note(&mut self, steps: u64) {
        self.steps += steps;
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }
}

impl Drop for Meter<'_> {
    fn drop(&mut self) {
        if self.steps > 0 {
            self.budget.record(STEP.times(self.steps));
        }
    }
}
