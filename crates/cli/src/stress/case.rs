//! One test's numbers, and the limits that they keep to.

use std::cmp::Ordering;
use std::ops::RangeInclusive;

use sprague_core::game::{Int, IntExt, Position, Shape};

/// The values of the varied parameters: one number for each, or the ascending members of a set.
pub type Setting = Vec<Vec<Int>>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Case {
    pub setting: Setting,
    /// The coordinates of each position in turn, or the items of the one list.
    pub numbers: Vec<Int>,
}

/// A parameter of the rules that is part of the input.
#[derive(Clone, Debug)]
pub struct Varied {
    pub name: String,
    pub range: RangeInclusive<Int>,
    /// Whether it is a set of such numbers.
    pub is_set: bool,
}

#[derive(Clone, Debug)]
pub struct Limits {
    pub shape: Shape,
    /// Of every coordinate.
    pub range: RangeInclusive<Int>,
    /// How many positions a sum has, or how many items a list.
    pub heaps: RangeInclusive<usize>,
    pub varied: Vec<Varied>,
}

impl Case {
    pub fn with_numbers(&self, numbers: Vec<Int>) -> Case {
        Case { setting: self.setting.clone(), numbers }
    }

    pub fn largest(&self) -> Int {
        self.numbers.iter().max().cloned().unwrap_or_default()
    }

    /// Smaller is fewer numbers, then a lesser total, then lexicographic order.
    pub fn rank(&self) -> (usize, Int, Setting, Vec<Int>) {
        let all = || self.setting.iter().flatten().chain(&self.numbers);
        (all().count(), all().sum(), self.setting.clone(), self.numbers.clone())
    }
}

impl Ord for Case {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Case {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Limits {
    /// How many numbers each of the "heaps" has.
    pub fn arity(&self) -> usize {
        self.shape.arity().unwrap_or(1)
    }

    /// What makes a case hard: the largest number of a sum, but all numbers of a list together.
    pub fn effort(&self, case: &Case) -> Int {
        match self.shape {
            Shape::List => case.numbers.iter().map(Int::bits).sum::<usize>().into(),
            _ => case.largest(),
        }
    }

    pub fn positions(&self, case: &Case) -> Vec<Position> {
        match self.shape.arity() {
            Some(arity) => case.numbers.chunks(arity).map(|numbers| Position::at(numbers.iter().cloned())).collect(),
            None => vec![Position::List(case.numbers.clone())],
        }
    }

    pub fn allow(&self, case: &Case) -> bool {
        let is_setting = |(values, varied): (&Vec<Int>, &Varied)| {
            !values.is_empty()
                && values.is_sorted_by(|a, b| a < b)
                && values.iter().all(|value| varied.range.contains(value))
        };
        self.heaps.contains(&(case.numbers.len() / self.arity()))
            && case.numbers.iter().all(|number| self.range.contains(number))
            && case.setting.iter().zip(&self.varied).all(is_setting)
    }
}
