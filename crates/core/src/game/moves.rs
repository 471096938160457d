//! A bounded list of moves, with their exact count.

use std::collections::BTreeSet;

use super::{Int, Position};

/// How many moves there are, and the first few in ascending order of what they leave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moves {
    /// `None` once it is out of reach.
    pub count: Option<Int>,
    pub listed: BTreeSet<Vec<Position>>,
    pub limit: usize,
}

impl Moves {
    pub fn up_to(limit: usize) -> Self {
        Moves { count: Some(Int::ZERO), listed: BTreeSet::new(), limit }
    }

    /// Lists a move without counting it, and says whether it is among the first.
    pub fn list(&mut self, mut parts: Vec<Position>) -> bool {
        parts.sort();
        if self.listed.len() >= self.limit && self.listed.last().is_none_or(|last| *last < parts) {
            return false;
        }
        self.listed.insert(parts);
        if self.listed.len() > self.limit {
            self.listed.pop_last();
        }
        true
    }

    pub fn count(&mut self, more: impl Into<Int>) {
        self.count = self.count.take().map(|count| count + more.into());
    }
}
