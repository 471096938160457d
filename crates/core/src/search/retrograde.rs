//! Retrograde analysis: what is known of a finite game graph, worked backwards from its ends in linear time.

use super::digraph::{Digraph, filled};
use super::memo::{Grundy, Valuation};
use super::smith::Smith;
use crate::budget::{Budget, Stop};
use crate::game::Outcome;

const ENDLESS: u32 = u32::MAX;

pub struct Retrograde {
    reversed: Digraph,
    outcomes: Vec<Outcome>,
    /// How many moves remain when the winner hurries and the loser delays.
    remoteness: Vec<u32>,
    /// The normal-play value, where no cycle can be reached.
    grundy: Vec<u32>,
    cycles: Option<Vec<u32>>,
    smith: Option<Smith>,
}

impl Retrograde {
    pub fn new(graph: &Digraph, misere: bool, budget: &Budget) -> Result<Self, Stop> {
        let reversed = graph.reversed(budget)?;
        let grundy = finite_values(graph, &reversed, budget)?;
        let (mut open, mut queue) = ends(graph, budget)?;
        let mut outcomes = filled(Outcome::Draw, graph.len(), budget)?;
        let mut remoteness = filled(0, graph.len(), budget)?;
        queue.iter().for_each(|&end| outcomes[end as usize] = Outcome::of(misere));
        let (mut done, mut meter) = (0, budget.meter());
        while let Some(&vertex) = queue.get(done) {
            done += 1;
            meter.spend(1 + reversed.targets(vertex).len() as u64)?;
            let loses = outcomes[vertex as usize] == Outcome::Lose;
            for &earlier in reversed.targets(vertex) {
                let at = earlier as usize;
                open[at] -= 1;
                if outcomes[at] == Outcome::Draw && (loses || open[at] == 0) {
                    (outcomes[at], remoteness[at]) = (Outcome::of(loses), remoteness[vertex as usize] + 1);
                    queue.push(earlier);
                }
            }
        }
        Ok(Retrograde { reversed, outcomes, remoteness, grundy, cycles: None, smith: None })
    }

    pub fn len(&self) -> usize {
        self.outcomes.len()
    }

    pub fn outcome(&self, vertex: u32) -> Outcome {
        self.outcomes[vertex as usize]
    }

    pub fn remoteness(&self, vertex: u32) -> u32 {
        self.remoteness[vertex as usize]
    }

    /// `None` where play can be endless.
    pub fn grundy(&self, vertex: u32) -> Option<u32> {
        Some(self.grundy[vertex as usize]).filter(|&value| value != ENDLESS)
    }

    /// Equal for two vertices exactly when play can lead from each to the other.
    pub fn cycles(&mut self, graph: &Digraph, budget: &Budget) -> Result<&[u32], Stop> {
        let cycles = self.cycles.take().map_or_else(|| graph.strong_components(&self.reversed, budget), Ok)?;
        Ok(self.cycles.insert(cycles))
    }

    pub fn smith(&mut self, graph: &Digraph, budget: &Budget) -> Result<&Smith, Stop> {
        let smith = self.smith.take().map_or_else(|| Smith::new(graph, &self.reversed, budget), Ok)?;
        Ok(self.smith.insert(smith))
    }
}

/// Each vertex's number of moves, and a queue that starts with the vertices that have none.
fn ends(graph: &Digraph, budget: &Budget) -> Result<(Vec<u32>, Vec<u32>), Stop> {
    let (mut moves, mut queue) = (Vec::new(), Vec::new());
    budget.reserve(&mut moves, graph.len())?;
    moves.extend(graph.vertices().map(|vertex| graph.targets(vertex).len() as u32));
    budget.reserve(&mut queue, graph.len())?;
    queue.extend(graph.vertices().filter(|&vertex| moves[vertex as usize] == 0));
    Ok((moves, queue))
}

fn finite_values(graph: &Digraph, reversed: &Digraph, budget: &Budget) -> Result<Vec<u32>, Stop> {
    let (mut open, mut ready) = ends(graph, budget)?;
    let mut values = filled(ENDLESS, graph.len(), budget)?;
    let (mut mex, mut meter) = (Grundy::default(), budget.meter());
    while let Some(vertex) = ready.pop() {
        meter.spend(1 + graph.targets(vertex).len() as u64)?;
        mex.clear();
        for &next in graph.targets(vertex) {
            mex.option(&[values[next as usize]], budget)?;
        }
        values[vertex as usize] = mex.value(budget)?;
        for &earlier in reversed.targets(vertex) {
            open[earlier as usize] -= 1;
            if open[earlier as usize] == 0 {
                ready.push(earlier);
            }
        }
    }
    Ok(values)
}
