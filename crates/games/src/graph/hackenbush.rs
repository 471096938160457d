//! Green Hackenbush: a move cuts an edge, and what is no longer joined to the ground falls away.
//!
//! A position is the list of the ground vertex and then the cut edges, ascending. It is written `1/2-3/4-5`.

use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::game::{Diagnostic, Halt, Int, Notation, Position, Ruleset, Shape, Status, Visitor, abridged};
use sprague_core::search::{Digraph, filled};
use sprague_core::syntax::after_verb;

use super::file::GraphFile;
use super::fusion::Fusion;
use super::labels::Labels;

pub struct Hackenbush {
    /// Ascending, each with its lesser end first, so that parallel edges stand together.
    edges: Vec<(u32, u32)>,
    /// From each vertex to the numbers of its edges.
    incident: Digraph,
    labels: Labels,
    remarks: Vec<String>,
}

/// What stands in one position.
pub struct Bush<'a> {
    game: &'a Hackenbush,
    pub ground: u32,
    cuts: Vec<u32>,
}

impl Bush<'_> {
    pub fn vertices(&self) -> usize {
        self.game.labels.len()
    }

    pub fn ends(&self, edge: u32) -> (u32, u32) {
        self.game.edges[edge as usize]
    }

    /// Each edge at the vertex, cut or not. A loop comes once.
    pub fn incident(&self, vertex: u32) -> &[u32] {
        self.game.incident.targets(vertex)
    }

    /// The other end, unless the edge is cut.
    pub fn across(&self, edge: u32, vertex: u32) -> Option<u32> {
        let (a, b) = self.ends(edge);
        self.cuts.binary_search(&edge).is_err().then_some(a ^ b ^ vertex)
    }

    /// Cutting any of several parallel edges is one move, for which the first uncut one stands.
    fn first_parallel(&self, ends: (u32, u32)) -> Option<u32> {
        let first = self.game.edges.partition_point(|&other| other < ends) as u32;
        let mut parallel = (first..self.game.edges.len() as u32).take_while(|&edge| self.ends(edge) == ends);
        parallel.find(|edge| self.cuts.binary_search(edge).is_err())
    }

    /// An uncut edge, written as `a-b`.
    fn edge_named(&self, name: &str) -> Result<u32, Diagnostic> {
        let labels = &self.game.labels;
        let edge = name.match_indices('-').find_map(|(at, _)| {
            let (a, b) = labels.find(name[..at].trim()).zip(labels.find(name[at + 1..].trim()))?;
            self.first_parallel((a.min(b), a.max(b)))
        });
        edge.ok_or_else(|| Diagnostic::new(format!("there is no edge `{}` to cut", abridged(name))))
    }

    pub fn position(&self, cut: Option<u32>) -> Position {
        let mut cuts: Vec<u32> = self.cuts.iter().copied().chain(cut).collect();
        cuts.sort_unstable();
        Position::List([self.ground].into_iter().chain(cuts).map(Int::from).collect())
    }

    pub fn value(&self, budget: &Budget) -> Result<u32, Stop> {
        Ok(Fusion::new(self, budget)?.value())
    }

    /// The edges whose cutting leaves the value `target`, ascending.
    pub fn cuts_to(&self, target: u32, budget: &Budget) -> Result<Vec<u32>, Stop> {
        let mut cuts = Fusion::new(self, budget)?.cuts_to(target, budget)?;
        cuts.sort_unstable();
        cuts.dedup_by_key(|edge| self.ends(*edge));
        Ok(cuts)
    }
}

impl Hackenbush {
    pub(super) fn new(file: GraphFile, budget: &Budget) -> Result<Self, Stop> {
        let GraphFile { labels, mut edges, remarks, .. } = file;
        edges.iter_mut().for_each(|edge| *edge = (edge.0.min(edge.1), edge.0.max(edge.1)));
        edges.sort_unstable();
        let numbered = edges.iter().zip(0..);
        let ends =
            numbered.flat_map(|(&(a, b), edge)| [(a, edge), (b, edge)].into_iter().take(1 + usize::from(a != b)));
        Ok(Hackenbush { incident: Digraph::new(labels.len(), ends, budget)?, edges, labels, remarks })
    }

    pub fn bush(&self, position: &Position) -> Bush<'_> {
        let mut indices = position.indices();
        Bush { game: self, ground: indices.next().unwrap_or(0), cuts: indices.collect() }
    }

    fn edge_name(&self, edge: u32) -> String {
        let (a, b) = self.edges[edge as usize];
        format!("{}-{}", self.labels.name(a), self.labels.name(b))
    }
}

impl Ruleset for Hackenbush {
    fn shape(&self) -> Shape {
        Shape::List
    }

    fn status(&self, _: &Position, _: &mut Meter) -> Result<Status, Halt> {
        Ok(Status::Open)
    }

    fn each_option(&self, position: &Position, meter: &mut Meter, visit: &mut Visitor) -> Result<(), Halt> {
        let bush = self.bush(position);
        let (mut stands, mut pending) = (filled(false, bush.vertices(), meter.budget())?, vec![bush.ground]);
        stands[bush.ground as usize] = true;
        while let Some(vertex) = pending.pop() {
            for &edge in bush.incident(vertex) {
                meter.spend(4 + bush.cuts.len() as u64)?;
                let Some(next) = bush.across(edge, vertex) else { continue };
                if !std::mem::replace(&mut stands[next as usize], true) {
                    pending.push(next);
                }
                if vertex <= next {
                    visit(&[bush.position(bush.first_parallel(bush.ends(edge)))])?;
                }
            }
        }
        Ok(())
    }

    fn notation(&self) -> Option<&dyn Notation> {
        Some(self)
    }
}

impl Notation for Hackenbush {
    fn description(&self) -> &'static str {
        "the label of the ground vertex"
    }

    fn move_description(&self) -> &'static str {
        "A move cuts an edge, and what is no longer joined to the ground falls away."
    }

    fn read(&self, word: &str) -> Result<Vec<Position>, Halt> {
        let whole = self.labels.typed(word).is_ok();
        let mut parts = word.split(|sign| sign == '/' && !whole);
        let mut bush = Bush { game: self, ground: self.labels.typed(parts.next().unwrap_or(word))?, cuts: Vec::new() };
        for part in parts {
            bush.cuts.push(bush.edge_named(part)?);
            bush.cuts.sort_unstable();
        }
        Ok(vec![bush.position(None)])
    }

    fn shown(&self, position: &Position) -> Option<String> {
        let bush = self.bush(position);
        let cuts: String = bush.cuts.iter().map(|&edge| format!("/{}", self.edge_name(edge))).collect();
        Some(format!("{}{cuts}", self.labels.name(bush.ground)))
    }

    fn action(&self, from: &Position, to: &[Position]) -> Option<String> {
        let before = self.bush(from).cuts;
        let cut = self.bush(to.first()?).cuts.into_iter().find(|edge| !before.contains(edge))?;
        Some(format!("cut {}", self.edge_name(cut)))
    }

    fn after(&self, from: &Position, action: &str, budget: &Budget) -> Result<Option<Vec<Position>>, Halt> {
        let Some(name) = after_verb("cut", action) else { return Ok(None) };
        let bush = self.bush(from);
        let (after, mut stands) = (vec![bush.position(Some(bush.edge_named(name)?))], false);
        self.each_option(from, &mut budget.meter(), &mut |option| {
            stands |= option == after;
            Ok(())
        })?;
        let fallen = || Diagnostic::new(format!("the edge `{}` is not joined to the ground", abridged(name)));
        if stands { Ok(Some(after)) } else { Err(fallen().into()) }
    }

    fn remarks(&self) -> &[String] {
        &self.remarks
    }
}
