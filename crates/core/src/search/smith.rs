//! Smith's generalised Sprague-Grundy values, by the labelling of Fraenkel and Yesha.
//!
//! Round `i` gives the value `i` to each vertex that has no move to that value, and whose every move to a vertex
//! without a value can be answered by a move to `i`. A vertex that is left with no move to `i` is infinite.

use std::collections::VecDeque;

use super::digraph::{Digraph, filled};
use crate::budget::{Budget, Stop};

const INFINITE: u32 = u32::MAX;

pub struct Smith {
    values: Vec<u32>,
    /// How often the other player can move away from a finite value before an answer leaves them no such move.
    delays: Vec<u32>,
}

impl Smith {
    /// Takes linear time for each finite value that occurs.
    pub fn new(graph: &Digraph, reversed: &Digraph, budget: &Budget) -> Result<Self, Stop> {
        let (mut values, mut delays) = (filled(INFINITE, graph.len(), budget)?, filled(0, graph.len(), budget)?);
        // One more than the last round in which a vertex was seen to have a move to that round's value.
        let mut reaches = filled(0, graph.len(), budget)?;
        let mut unanswered = filled(0u32, graph.len(), budget)?;
        let mut is_candidate = filled(true, graph.len(), budget)?;
        budget.admit(12 * graph.len() as u64)?;
        let (mut candidates, mut ready): (Vec<u32>, _) = (graph.vertices().collect(), VecDeque::new());
        let (mut round, mut meter) = (0, budget.meter());
        while !candidates.is_empty() {
            for &vertex in &candidates {
                meter.spend(1 + graph.targets(vertex).len() as u64)?;
                let open = graph.targets(vertex).iter().filter(|&&next| values[next as usize] == INFINITE).count();
                unanswered[vertex as usize] = open as u32;
                ready.extend((open == 0).then_some((vertex, 0)));
            }
            while let Some((vertex, delay)) = ready.pop_front() {
                (values[vertex as usize], delays[vertex as usize]) = (round, delay);
                for &answered in reversed.targets(vertex) {
                    let is_new = std::mem::replace(&mut reaches[answered as usize], round + 1) <= round;
                    if !is_new || values[answered as usize] != INFINITE {
                        continue;
                    }
                    meter.spend(1 + reversed.targets(answered).len() as u64)?;
                    for &earlier in reversed.targets(answered).iter().filter(|&&it| is_candidate[it as usize]) {
                        unanswered[earlier as usize] -= 1;
                        ready.extend((unanswered[earlier as usize] == 0).then_some((earlier, delay + 1)));
                    }
                }
            }
            round += 1;
            candidates.retain(|&vertex| {
                let at = vertex as usize;
                is_candidate[at] = values[at] == INFINITE && reaches[at] == round;
                is_candidate[at]
            });
        }
        Ok(Smith { values, delays })
    }

    /// `None` for an infinite value.
    pub fn value(&self, vertex: u32) -> Option<u32> {
        Some(self.values[vertex as usize]).filter(|&value| value != INFINITE)
    }

    /// The winner of a sum makes progress by keeping the total rank low. It depends only on what play can reach from
    /// the vertex, so advice stays consistent from one question to the next.
    pub fn rank(&self, vertex: u32) -> i128 {
        i128::from(self.values[vertex as usize]) << 64 | i128::from(self.delays[vertex as usize])
    }

    /// The finite values that one move can reach, ascending.
    pub fn exits(&self, graph: &Digraph, vertex: u32) -> Vec<u32> {
        let mut exits: Vec<u32> = graph.targets(vertex).iter().filter_map(|&next| self.value(next)).collect();
        exits.sort_unstable();
        exits.dedup();
        exits
    }
}
