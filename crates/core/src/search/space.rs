//! The graph of everything that play can reach, for games in which it can come back to a position.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::digraph::Digraph;
use super::each_move;
use super::key::{Key, pack, unpack};
use super::retrograde::Retrograde;
use crate::budget::{Budget, Progress, Stop};
use crate::game::{Halt, Outcome, Position, Ruleset, Status};

/// A position, with the index of its game.
pub type Part = (usize, Position);

/// Each vertex is a whole sum, since the parts that a move leaves may all lie on cycles.
#[derive(Default)]
pub struct Space {
    sums: IndexSet<Key, FxBuildHasher>,
    graph: Digraph,
}

fn push_number(key: &mut Key, mut number: usize) {
    while number >= 0x80 {
        key.push(number as u8 | 0x80);
        number >>= 7;
    }
    key.push(number as u8);
}

fn take_number(key: &mut &[u8]) -> usize {
    let (number, rest) = key.split_at(1 + key.iter().take_while(|&&byte| byte >= 0x80).count());
    *key = rest;
    number.iter().rev().fold(0, |number, byte| number << 7 | usize::from(byte & 0x7f))
}

fn key_of<'a>(games: &[&dyn Ruleset], parts: impl Iterator<Item = (usize, &'a Position)>) -> Key {
    let mut parts: smallvec::SmallVec<[_; 4]> = parts.collect();
    parts.sort_unstable();
    let (mut key, mut packed) = (Key::new(), Key::new());
    let equals = parts.chunk_by(|a, b| a == b);
    for &(game, position) in equals.flat_map(|run| if games[run[0].0].cancels() { &run[..run.len() % 2] } else { run })
    {
        pack(position, &mut packed);
        push_number(&mut key, game);
        push_number(&mut key, packed.len());
        key.extend_from_slice(&packed);
    }
    key
}

fn borrowed(parts: &[Part]) -> impl Iterator<Item = (usize, &Position)> {
    parts.iter().map(|(game, position)| (*game, position))
}

impl Space {
    pub fn graph(&self) -> &Digraph {
        &self.graph
    }

    pub fn find(&self, games: &[&dyn Ruleset], sum: &[Part]) -> Option<u32> {
        self.sums.get_index_of(&key_of(games, borrowed(sum))).map(|vertex| vertex as u32)
    }

    pub fn sum(&self, games: &[&dyn Ruleset], vertex: u32) -> Vec<Part> {
        let (mut key, mut parts) = (&self.sums[vertex as usize][..], Vec::new());
        while !key.is_empty() {
            let (game, length) = (take_number(&mut key), take_number(&mut key));
            parts.push((game, unpack(&key[..length], games[game].shape())));
            key = &key[length..];
        }
        parts
    }

    /// Follows every move from the sums, whose parts must be legal and not won at once, and gives their vertices.
    /// If it stops, it forgets them, so that one question with too many positions does not spoil the next.
    pub fn explore(
        &mut self,
        games: &[&dyn Ruleset],
        sums: impl IntoIterator<Item = Vec<Part>>,
        budget: &Budget,
    ) -> Result<Vec<u32>, Halt> {
        let known = self.graph.len();
        let roots = sums.into_iter().map(|sum| Ok(self.vertex(key_of(games, borrowed(&sum)), budget)?));
        let roots: Result<Vec<u32>, Halt> = roots.collect();
        roots.and_then(|roots| self.follow_moves(games, budget).map(|()| roots)).inspect_err(|_| {
            self.graph.truncate(known);
            self.sums.truncate(known);
            self.sums.shrink_to_fit();
        })
    }

    fn follow_moves(&mut self, games: &[&dyn Ruleset], budget: &Budget) -> Result<(), Halt> {
        let (mut targets, mut meter) = (Vec::new(), budget.meter());
        while self.graph.len() < self.sums.len() {
            let sum = self.sum(games, self.graph.len() as u32);
            targets.clear();
            for (at, (game, position)) in sum.iter().enumerate() {
                each_move(games[*game], position, budget, &mut |parts, _| {
                    let others = borrowed(&sum[..at]).chain(borrowed(&sum[at + 1..]));
                    let key = key_of(games, others.chain(parts.iter().map(|part| (*game, part))));
                    meter.spend(8 + key.len() as u64)?;
                    budget.reserve(&mut targets, 1)?;
                    targets.push(self.vertex(key, budget)?);
                    Ok(())
                })?;
            }
            targets.sort_unstable();
            targets.dedup();
            self.graph.push(&targets, budget)?;
            if self.graph.len().is_multiple_of(1 << 12) {
                budget.report(Progress { done: self.graph.len() as u64, total: None });
            }
        }
        Ok(())
    }

    fn vertex(&mut self, key: Key, budget: &Budget) -> Result<u32, Stop> {
        if self.sums.len() == self.sums.capacity() {
            budget.admit(self.sums.len() as u64 * 2 * size_of::<(Key, u64, usize)>() as u64)?;
            self.sums.try_reserve(1).map_err(|_| Stop::Memory)?;
        }
        i32::try_from(self.sums.insert_full(key).0).map(i32::cast_unsigned).map_err(|_| Stop::Memory)
    }
}

/// Win, lose or draw for a legal position, by retrograde analysis of everything that play can reach from it.
pub fn retrograde_outcome(
    rules: &dyn Ruleset,
    position: &Position,
    misere: bool,
    budget: &Budget,
) -> Result<Outcome, Halt> {
    if rules.status(position, &mut budget.meter())? == Status::Win {
        return Ok(Outcome::Win);
    }
    let mut space = Space::default();
    let root = space.explore(&[rules], [vec![(0, position.clone())]], budget)?[0];
    Ok(Retrograde::new(space.graph(), misere, budget)?.outcome(root))
}
