//! A game as an explicit graph, which a file gave or which was explored after a search met a cycle.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Game, Halt, Moves, Outcome, Position};
use sprague_core::search::{Digraph, Retrograde, Space};
use sprague_games::graph::Tokens;
use sprague_proof::law::Measure;

use crate::finding::{Finding, Ground, MoveQuery};
use crate::{Cell, Method};

const HOW: &str = "Computed backwards from the ends of the game's graph.";

pub struct Arena {
    game: Game,
    given: Option<Arc<Tokens>>,
    explored: Space,
    analysis: Option<Retrograde>,
}

impl Arena {
    pub fn new(game: &Game, method: Method) -> Self {
        let given = game.rules_as().filter(|_| method == Method::Auto);
        Arena { game: game.clone(), given, explored: Space::default(), analysis: None }
    }

    pub fn find(&self, position: &Position) -> Option<u32> {
        match &self.given {
            Some(tokens) => tokens.vertex(position),
            None if self.explored.graph().len() == 0 => None,
            None => self.explored.find(&[&*self.game.rules], &[(0, position.clone())]),
        }
    }

    /// Takes in the positions and all that play can reach from them, and gives their vertices.
    pub fn include(&mut self, positions: &[Position], budget: &Budget) -> Result<Vec<u32>, Halt> {
        if let Some(tokens) = &self.given {
            return Ok(positions.iter().filter_map(|position| tokens.vertex(position)).collect());
        }
        let sums = positions.iter().map(|position| vec![(0, position.clone())]);
        self.explored.explore(&[&*self.game.rules], sums, budget)
    }

    pub fn analysed(&mut self, budget: &Budget) -> Result<(&Digraph, &mut Retrograde), Stop> {
        let graph = self.given.as_ref().map_or(self.explored.graph(), |tokens| &tokens.graph);
        let current = self.analysis.take().filter(|analysis| analysis.len() == graph.len());
        let analysis = current.map_or_else(|| Retrograde::new(graph, self.game.misere, budget), Ok)?;
        Ok((graph, self.analysis.insert(analysis)))
    }

    pub fn cell(&mut self, vertex: u32, measure: Measure, budget: &Budget) -> Result<Cell, Stop> {
        let analysis = self.analysed(budget)?.1;
        Ok(measured(analysis, vertex, measure)
            .map_or(Cell::Endless(analysis.outcome(vertex)), |value| Cell::Value(value.into())))
    }

    /// The components that a vertex stands for.
    pub fn parts(&self, vertex: u32) -> Vec<Position> {
        match &self.given {
            Some(tokens) => vec![tokens.position(vertex)],
            None => self.explored.sum(&[&*self.game.rules], vertex).into_iter().map(|(_, part)| part).collect(),
        }
    }

    /// The moves to these vertices.
    pub fn moves_to(&self, mut vertices: Vec<u32>, limit: usize) -> Moves {
        vertices.sort_unstable();
        vertices.dedup();
        let mut moves = Moves::up_to(limit);
        moves.count(vertices.len());
        vertices.into_iter().for_each(|vertex| _ = moves.list(self.parts(vertex)));
        moves
    }
}

fn measured(analysis: &Retrograde, vertex: u32, measure: Measure) -> Option<u32> {
    let grundy = analysis.grundy(vertex)?;
    Some(if measure == Measure::Grundy { grundy } else { (analysis.outcome(vertex) == Outcome::Win).into() })
}

impl Arena {
    pub fn value(&mut self, position: &Position, measure: Measure, budget: &Budget) -> Result<Option<Finding>, Stop> {
        let Some(vertex) = self.find(position) else { return Ok(None) };
        let value = measured(self.analysed(budget)?.1, vertex, measure).ok_or(Stop::Endless)?;
        Ok(Some(Finding::new(value, measure, Ground::Computed(HOW))))
    }

    pub fn moves(&mut self, query: &MoveQuery, budget: &Budget) -> Result<Moves, Stop> {
        let (vertex, target) = (self.find(query.position), u32::try_from(query.target).ok());
        let (graph, analysis) = self.analysed(budget)?;
        let options = vertex.into_iter().flat_map(|vertex| graph.targets(vertex)).copied();
        let found = options.filter(|&next| measured(analysis, next, query.finding.measure) == target).collect();
        Ok(self.moves_to(found, query.limit))
    }
}
