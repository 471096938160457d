//! The Grundy values of the components of a sum, in little memory however long it is.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use sprague_core::budget::{Budget, Work};
use sprague_core::game::{Int, Position};
use sprague_proof::law::{Evidence, Form, Measure};

use super::{Component, Solution};
use crate::finding::{Finding, Ground};
use crate::{Failure, Solver};

/// A longer sum keeps no finding for each component.
pub const SHORT_SUM: usize = 32;

/// What was found of some components, so that equal ones are solved once.
pub struct Repeats<'a, T>(FxHashMap<(usize, &'a Position), T>);

impl<'a, T> Repeats<'a, T> {
    /// Less work is done again sooner than it is looked up.
    const WORTH_KEEPING: Work = Work::nanos(500);
    const MOST_KEPT: usize = 1 << 17;

    pub fn new() -> Self {
        Repeats(FxHashMap::default())
    }

    pub fn get(&self, component: &'a Component) -> Option<&T> {
        self.0.get(&(component.game, &component.position))
    }

    pub fn keep(&mut self, component: &'a Component, found: T, cost: Work) {
        if cost >= Self::WORTH_KEEPING && self.0.len() < Self::MOST_KEPT {
            self.0.insert((component.game, &component.position), found);
        }
    }
}

pub struct SumValues {
    pub total: Int,
    values: Vec<Int>,
    /// For each component, one of the `examples` that has its ground.
    grounds: Vec<u32>,
    examples: Vec<Finding>,
    /// The component of each example.
    places: Vec<usize>,
}

impl SumValues {
    pub fn of(solvers: &mut [Solver], sum: &[Component], budget: &Budget) -> Result<Self, Failure> {
        let mut value = |it: &Component| solvers[it.game].value(&it.position, Measure::Grundy, budget);
        let mut all = SumValues { total: Int::ZERO, values: vec![], grounds: vec![], examples: vec![], places: vec![] };
        budget.reserve(&mut all.values, sum.len())?;
        budget.reserve(&mut all.grounds, sum.len())?;
        let is_long = sum.len() > SHORT_SUM;
        // The table or law that serves the largest heap serves them all.
        if let Some(largest) =
            sum.iter().filter(|it| is_long && matches!(it.position, Position::Heap(_))).max_by_key(|it| &it.position)
        {
            value(largest)?;
        }
        let (mut repeats, mut meter) = (Repeats::<usize>::new(), budget.meter());
        for (at, component) in sum.iter().enumerate() {
            meter.spend(8)?;
            let (found, ground) = if is_long && let Some(found) = all.by_last_period(sum, component) {
                (found, all.examples.len() - 1)
            } else if let Some(&first) = repeats.get(component) {
                (all.values[first].clone(), all.grounds[first] as usize)
            } else {
                let before = budget.spent();
                let finding = value(component)?;
                // Only a law is found without asking several strategies in vain.
                let cost = if finding.law().is_some() { budget.spent().saturating_sub(before) } else { Work::ENDLESS };
                if is_long {
                    repeats.keep(component, at, cost);
                }
                (finding.value.clone(), all.example_of(finding, sum, at))
            };
            all.total ^= &found;
            all.values.push(found);
            all.grounds.push(ground as u32);
        }
        Ok(all)
    }

    /// A proved period answers for every heap of its game, in far less time than a question to the strategies takes.
    fn by_last_period(&self, sum: &[Component], component: &Component) -> Option<Int> {
        let law = self.examples.last()?.law().filter(|law| law.evidence() == Evidence::Proved)?;
        let (Form::Periodic(periodic), Position::Heap(heap)) = (law.form(), &component.position) else { return None };
        (sum[*self.places.last()?].game == component.game).then(|| periodic.value(heap))
    }

    fn example_of(&mut self, finding: Finding, sum: &[Component], at: usize) -> usize {
        const COMPARED: usize = 8;
        let mut recent = (0..self.examples.len()).rev().take(if sum.len() > SHORT_SUM { COMPARED } else { 0 });
        let is_alike = |&example: &usize| {
            sum[self.places[example]].game == sum[at].game && have_one_ground(&self.examples[example], &finding)
        };
        recent.find(is_alike).unwrap_or_else(|| {
            self.examples.push(finding);
            self.places.push(at);
            self.places.len() - 1
        })
    }

    pub fn finding(&self, at: usize) -> Finding {
        Finding { value: self.values[at].clone(), ..self.examples[self.grounds[at] as usize].clone() }
    }

    /// With no moves yet.
    pub fn solution(&self) -> Solution {
        let mut solution = Solution::new(!self.total.is_zero(), self.examples.clone());
        solution.valued = (self.values.len() > SHORT_SUM).then(|| self.places.clone());
        solution.grundy = Some((self.total.clone(), solution.evidence));
        solution
    }
}

fn have_one_ground(one: &Finding, other: &Finding) -> bool {
    (one.author, one.measure) == (other.author, other.measure)
        && match (&one.ground, &other.ground) {
            (Ground::Law(one), Ground::Law(other)) => Arc::ptr_eq(one, other),
            (Ground::Principle(one), Ground::Principle(other)) => one == other,
            (Ground::Computed(one), Ground::Computed(other)) => one == other,
            (Ground::Table, Ground::Table) | (Ground::Search, Ground::Search) => true,
            _ => false,
        }
}
