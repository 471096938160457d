//! Hackenbush and Node Kayles as strategies.

use std::sync::Arc;

use sprague_core::budget::Budget;
use sprague_core::game::{Moves, Position};
use sprague_core::search::{Grundy, Memo};
use sprague_games::graph::{Hackenbush, NodeKayles, Subgraph};
use sprague_kernels::board::{Bits, SetSearch, Wide, node_kayles_search};
use sprague_proof::theorem::Principle;

use super::sets::{self, Paths, Searches};
use super::{Query, Strategy};
use crate::finding::{Finding, Ground, MoveQuery};
use crate::knowledge::Knowledge;
use crate::{Answer, Failure};

/// Smaller graphs are not worth a table of their own.
const FEW_VERTICES: usize = 8;
/// Each move that is written out costs the size of its graph. Past this many vertices in all, the moves that are
/// listed are the first ones found, and not the least.
const MOST_WRITTEN: usize = 1 << 20;

pub struct Fused(pub Arc<Hackenbush>);

impl Strategy for Fused {
    fn value(
        &mut self,
        _: &mut Knowledge,
        &mut Query { position, measure, budget, .. }: &mut Query,
    ) -> Answer<Finding> {
        Ok(Some(Finding::new(self.0.bush(position).value(budget)?, measure, Ground::Principle(Principle::Fusion))))
    }

    fn moves(&mut self, _: &mut Knowledge, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        let (bush, mut moves) = (self.0.bush(query.position), Moves::up_to(query.limit));
        // No value passes the number of edges.
        if let Ok(target) = i32::try_from(query.target) {
            let cuts = bush.cuts_to(target.cast_unsigned(), budget)?;
            moves.count(cuts.len());
            cuts.into_iter().take(query.limit).for_each(|cut| _ = moves.list(vec![bush.position(Some(cut))]));
        }
        Ok(moves)
    }
}

/// Positions are connected.
pub struct KaylesGraphs {
    rules: Arc<NodeKayles>,
    searches: Searches<Position>,
    paths: Paths,
    /// For graphs too small or too large for a search on bits.
    memo: Memo,
}

impl KaylesGraphs {
    pub fn new(rules: Arc<NodeKayles>) -> Self {
        KaylesGraphs { rules, searches: Searches::new(), paths: Paths::new("0.137"), memo: Memo::default() }
    }

    /// The search on bits, with the set of all vertices.
    fn search(&mut self, position: &Position, neighbours: &[Vec<u32>]) -> Option<(&mut dyn SetSearch, Wide)> {
        let make = || node_kayles_search(neighbours);
        let search = (neighbours.len() > FEW_VERTICES).then(|| self.searches.get(position.clone(), make))??;
        Some((search, Wide::of(0..neighbours.len() as u32)))
    }

    fn grundy(&mut self, position: &Position, budget: &Budget) -> Result<u32, Failure> {
        let subgraph = self.rules.subgraph(position);
        let vertices = subgraph.neighbours.len();
        if subgraph.path().is_some() {
            return self.paths.value(vertices, budget);
        }
        if subgraph.is_cycle() {
            // Every move on a cycle leaves the same path.
            return Ok((self.paths.value(vertices - 3, budget)? == 0).into());
        }
        match self.search(position, &subgraph.neighbours) {
            Some((search, all)) => sets::value(search, all, budget),
            None => self.memoised(position, &sets::allowed_for(vertices, budget)),
        }
    }

    fn memoised(&mut self, position: &Position, budget: &Budget) -> Result<u32, Failure> {
        Ok(self.memo.value(&*self.rules, position, &mut Grundy::default(), budget)?)
    }

    /// On a path or a cycle: each vertex, with the value that picking it leaves.
    fn picks_along(&mut self, subgraph: &Subgraph, budget: &Budget) -> Answer<Vec<(usize, u32)>> {
        let vertices = subgraph.neighbours.len();
        if subgraph.is_cycle() {
            let left = self.paths.value(vertices - 3, budget)?;
            return Ok(Some((0..vertices).map(|picked| (picked, left)).collect()));
        }
        let Some(path) = subgraph.path() else { return Ok(None) };
        // The longest comes first, so that what is learnt for it serves the others.
        let mut beside = vec![0; vertices];
        for before in (1..vertices).rev() {
            beside[before] = self.paths.value(before - 1, budget)?;
        }
        let values = beside.iter().zip(beside.iter().rev()).map(|(before, after)| before ^ after);
        Ok(Some(path.into_iter().zip(values).collect()))
    }

    /// The same for a graph whose value the memo gave, and so knows the value of every move.
    fn picks_in_memo(&mut self, subgraph: &Subgraph, budget: &Budget) -> Result<Vec<(usize, u32)>, Failure> {
        let mut picks = Vec::new();
        for picked in 0..subgraph.neighbours.len() {
            budget.check()?;
            let mut value = 0;
            for part in subgraph.after(picked) {
                value ^= self.memoised(&part, budget)?;
            }
            picks.push((picked, value));
        }
        Ok(picks)
    }
}

impl Strategy for KaylesGraphs {
    fn value(
        &mut self,
        _: &mut Knowledge,
        &mut Query { position, measure, budget, .. }: &mut Query,
    ) -> Answer<Finding> {
        Ok(Some(Finding::new(self.grundy(position, budget)?, measure, Ground::Computed(sets::HOW))))
    }

    fn moves(&mut self, _: &mut Knowledge, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        let (subgraph, mut moves) = (self.rules.subgraph(query.position), Moves::up_to(query.limit));
        let mut picks = if let Some(picks) = self.picks_along(&subgraph, budget)? {
            picks
        } else if let Some((search, all)) = self.search(query.position, &subgraph.neighbours) {
            let (mut found, are_all) = sets::moves(search, all, query.target, usize::MAX, budget)?;
            found.sort_unstable();
            found.dedup();
            moves.count = are_all.then(|| found.len().into());
            found.into_iter().for_each(|taken| _ = moves.list(subgraph.without(taken.members())));
            return Ok(moves);
        } else {
            self.picks_in_memo(&subgraph, budget)?
        };
        // Vertices that take the same ones with them are one move.
        let mut seen = rustc_hash::FxHashSet::default();
        let mut is_new = |picked: usize| {
            let mut taken: Vec<u32> = subgraph.neighbours[picked].iter().copied().chain([picked as u32]).collect();
            taken.sort_unstable();
            seen.insert(taken)
        };
        picks.retain(|&(picked, value)| *query.target == value.into() && is_new(picked));
        moves.count(picks.len());
        let written = if query.limit == 0 { 0 } else { query.limit.max(MOST_WRITTEN / subgraph.neighbours.len()) };
        for (picked, _) in picks.into_iter().take(written) {
            budget.check()?;
            moves.list(subgraph.after(picked));
        }
        Ok(moves)
    }
}
