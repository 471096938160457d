//! Misere outcomes of sums whose components are not independent, so that each sum is one position.

use super::retrograde::Retrograde;
use super::space::{Part, Space};
use crate::budget::{Budget, Stop};
use crate::game::{Halt, Outcome, Ruleset};

#[derive(Default)]
pub struct WholeSums {
    space: Space,
    analysis: Option<Retrograde>,
}

impl WholeSums {
    /// The games must be the same in every call. Where play can be endless, it stops with [`Stop::Endless`].
    pub fn wins(&mut self, games: &[&dyn Ruleset], sum: Vec<Part>, budget: &Budget) -> Result<bool, Halt> {
        let (vertex, graph) = (self.space.explore(games, [sum], budget)?[0], self.space.graph());
        let current = self.analysis.take().filter(|analysis| analysis.len() == graph.len());
        let analysis = self.analysis.insert(current.map_or_else(|| Retrograde::new(graph, true, budget), Ok)?);
        analysis.grundy(vertex).ok_or(Stop::Endless)?;
        Ok(analysis.outcome(vertex) == Outcome::Win)
    }
}
