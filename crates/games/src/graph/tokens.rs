//! Tokens on a directed graph: a move slides one token along an edge. A position is a vertex's label.

use std::sync::Arc;

use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::game::{Halt, Notation, Position, Ruleset, Shape, Status, Visitor};
use sprague_core::search::Digraph;

use super::file::GraphFile;
use super::labels::Labels;

pub struct Tokens {
    pub graph: Arc<Digraph>,
    labels: Labels,
    remarks: Vec<String>,
}

impl Tokens {
    pub(super) fn new(file: GraphFile, budget: &Budget) -> Result<Self, Stop> {
        let graph = Arc::new(file.digraph(file.is_undirected, budget)?);
        Ok(Tokens { graph, labels: file.labels, remarks: file.remarks })
    }

    pub fn vertex(&self, position: &Position) -> Option<u32> {
        if let Position::Text(label) = position { self.labels.find(label) } else { None }
    }

    pub fn position(&self, vertex: u32) -> Position {
        Position::Text(self.labels.name(vertex).to_owned())
    }
}

impl Ruleset for Tokens {
    fn shape(&self) -> Shape {
        Shape::Text
    }

    fn status(&self, position: &Position, _: &mut Meter) -> Result<Status, Halt> {
        Ok(self.vertex(position).map_or(Status::Illegal, |_| Status::Open))
    }

    fn each_option(&self, position: &Position, meter: &mut Meter, visit: &mut Visitor) -> Result<(), Halt> {
        let targets = self.vertex(position).map_or(&[][..], |vertex| self.graph.targets(vertex));
        targets.iter().try_for_each(|&next| {
            meter.spend(4)?;
            visit(&[self.position(next)])
        })
    }

    fn notation(&self) -> Option<&dyn Notation> {
        Some(self)
    }
}

impl Notation for Tokens {
    fn description(&self) -> &'static str {
        "the label of a vertex"
    }

    fn move_description(&self) -> &'static str {
        "A move slides one token along an edge."
    }

    fn read(&self, word: &str) -> Result<Vec<Position>, Halt> {
        Ok(self.labels.all_typed(word)?.into_iter().map(|vertex| self.position(vertex)).collect())
    }

    fn remarks(&self) -> &[String] {
        &self.remarks
    }
}
