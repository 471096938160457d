//! Node Kayles: a move takes a vertex together with its neighbours. A position lists the vertices of a component.

use rustc_hash::FxHashMap;
use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::game::{Diagnostic, Halt, Notation, Position, Ruleset, Shape, Status, Visitor, abridged, joined};
use sprague_core::search::Digraph;
use sprague_core::syntax::after_verb;

use super::file::GraphFile;
use super::labels::Labels;

pub struct NodeKayles {
    graph: Digraph,
    labels: Labels,
    remarks: Vec<String>,
}

/// Some vertices, and for each the indices of its neighbours among them.
pub struct Subgraph {
    vertices: Vec<u32>,
    pub neighbours: Vec<Vec<u32>>,
}

impl Subgraph {
    /// The components that are left without the vertices at these indices.
    pub fn without(&self, taken: impl IntoIterator<Item = u32>) -> Vec<Position> {
        let mut is_seen = vec![false; self.vertices.len()];
        taken.into_iter().for_each(|at| is_seen[at as usize] = true);
        let mut components = Vec::new();
        for root in 0..self.vertices.len() {
            if std::mem::replace(&mut is_seen[root], true) {
                continue;
            }
            let (mut members, mut done) = (vec![root], 0);
            while let Some(&member) = members.get(done) {
                done += 1;
                let neighbours = self.neighbours[member].iter().map(|&next| next as usize);
                members.extend(neighbours.filter(|&next| !std::mem::replace(&mut is_seen[next], true)));
            }
            members.sort_unstable();
            components.push(Position::List(members.into_iter().map(|at| self.vertices[at].into()).collect()));
        }
        components
    }

    /// For a connected subgraph that is a path: its indices in order from one end.
    pub fn path(&self) -> Option<Vec<usize>> {
        let is_thin = self.neighbours.iter().all(|others| others.len() <= 2);
        let end = self.neighbours.iter().position(|others| others.len() < 2).filter(|_| is_thin)?;
        let step = |&(previous, at): &(usize, usize)| {
            self.neighbours[at].iter().map(|&next| (at, next as usize)).find(|&(_, next)| next != previous)
        };
        Some(std::iter::successors(Some((end, end)), step).map(|(_, at)| at).collect())
    }

    /// The subgraph must be connected.
    pub fn is_cycle(&self) -> bool {
        self.neighbours.iter().all(|others| others.len() == 2)
    }

    /// The components that are left once the vertex at this index is picked.
    pub fn after(&self, picked: usize) -> Vec<Position> {
        self.without(self.neighbours[picked].iter().copied().chain([picked as u32]))
    }
}

impl NodeKayles {
    pub(super) fn new(file: GraphFile, budget: &Budget) -> Result<Self, Stop> {
        // Positions and subgraphs take about this much for each vertex.
        budget.admit(160 * file.labels.len() as u64)?;
        Ok(NodeKayles { graph: file.digraph(true, budget)?, labels: file.labels, remarks: file.remarks })
    }

    pub fn subgraph(&self, position: &Position) -> Subgraph {
        self.induced(position.indices().collect())
    }

    fn induced(&self, vertices: Vec<u32>) -> Subgraph {
        let index: FxHashMap<u32, u32> = vertices.iter().copied().zip(0..).collect();
        let neighbours = vertices.iter().map(|&vertex| {
            let others = self.graph.targets(vertex).iter().filter(|&&next| next != vertex);
            let mut others: Vec<u32> = others.filter_map(|next| index.get(next).copied()).collect();
            others.sort_unstable();
            others.dedup();
            others
        });
        Subgraph { neighbours: neighbours.collect(), vertices }
    }
}

impl Ruleset for NodeKayles {
    fn shape(&self) -> Shape {
        Shape::List
    }

    fn status(&self, _: &Position, _: &mut Meter) -> Result<Status, Halt> {
        Ok(Status::Open)
    }

    fn each_option(&self, position: &Position, meter: &mut Meter, visit: &mut Visitor) -> Result<(), Halt> {
        let subgraph = self.subgraph(position);
        (0..subgraph.vertices.len()).try_for_each(|picked| {
            meter.spend(4 * subgraph.vertices.len() as u64)?;
            visit(&subgraph.after(picked))
        })
    }

    fn notation(&self) -> Option<&dyn Notation> {
        Some(self)
    }
}

impl Notation for NodeKayles {
    fn description(&self) -> &'static str {
        "the vertices that are left, with commas between them"
    }

    fn move_description(&self) -> &'static str {
        "A move picks a vertex, and takes it away together with its neighbours."
    }

    fn read(&self, word: &str) -> Result<Vec<Position>, Halt> {
        let mut vertices = self.labels.all_typed(word)?;
        vertices.sort_unstable();
        vertices.dedup();
        Ok(self.induced(vertices).without([]))
    }

    fn start(&self) -> Option<Vec<Position>> {
        Some(self.induced(self.graph.vertices().collect()).without([]))
    }

    fn shown(&self, position: &Position) -> Option<String> {
        Some(format!("{{{}}}", joined(position.indices().map(|vertex| self.labels.name(vertex)), ",")))
    }

    fn action(&self, from: &Position, to: &[Position]) -> Option<String> {
        let subgraph = self.subgraph(from);
        let mut is_left = vec![false; subgraph.vertices.len()];
        for vertex in to.iter().flat_map(Position::indices) {
            is_left[subgraph.vertices.binary_search(&vertex).ok()?] = true;
        }
        let taken = is_left.iter().filter(|is_left| !**is_left).count();
        let takes_all = |(at, others): &(usize, &Vec<u32>)| {
            !is_left[*at] && others.len() + 1 == taken && others.iter().all(|&other| !is_left[other as usize])
        };
        let (picked, _) = subgraph.neighbours.iter().enumerate().find(takes_all)?;
        Some(format!("pick {}", self.labels.name(subgraph.vertices[picked])))
    }

    fn after(&self, from: &Position, action: &str, _: &Budget) -> Result<Option<Vec<Position>>, Halt> {
        let Some(label) = after_verb("pick", action) else { return Ok(None) };
        let subgraph = self.subgraph(from);
        let picked = subgraph.vertices.binary_search(&self.labels.typed(label)?);
        let picked = picked.map_err(|_| Diagnostic::new(format!("the vertex `{}` is not there", abridged(label))))?;
        Ok(Some(subgraph.after(picked)))
    }

    fn remarks(&self) -> &[String] {
        &self.remarks
    }
}
