//! A sum, and what is found of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use sprague_core::game::{Int, Moves, Outcome, Position};
use sprague_misere::{Element, Quotient};
use sprague_proof::law::Evidence;

use crate::finding::Finding;

#[derive(Clone, Debug)]
pub struct Component {
    /// An index into the solver's games.
    pub game: usize,
    pub position: Position,
}

/// The places of the components that are left once equal ones have vanished in pairs, in the games that `cancels` names.
pub fn remaining(sum: &[Component], cancels: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut unpaired, mut places) = (BTreeMap::new(), Vec::new());
    for (at, Component { game, position }) in sum.iter().enumerate() {
        if !cancels(*game) {
            places.push(at);
        } else if unpaired.remove(&(game, position)).is_none() {
            unpaired.insert((game, position), at);
        }
    }
    places.extend(unpaired.into_values());
    places.sort_unstable();
    places
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub component: usize,
    pub to: Vec<Position>,
}

#[derive(Clone, Debug)]
pub struct Solution {
    pub outcome: Outcome,
    /// What the sum stands for, where a game has a `start`. The moves and values then refer to these components.
    pub played: Option<Vec<Component>>,
    /// Of the outcome and the moves.
    pub evidence: Evidence,
    pub grundy: Option<(Int, Evidence)>,
    /// In its place, a Grundy value that is only conjectured, beside an outcome that is sure.
    pub grundy_withheld: Option<Int>,
    /// For a conjecture: how far the least checked of its laws was checked.
    pub checked_to: Option<u64>,
    pub move_count: Option<Int>,
    pub moves: Vec<Move>,
    /// In a draw, a move that keeps it.
    pub drawing_move: Option<Move>,
    /// What was found of each component. It is empty where the sum was searched whole, or is over.
    pub values: Vec<Finding>,
    /// Of a long sum, `values` has only one finding for each ground, and these are their components.
    pub valued: Option<Vec<usize>>,
    /// The theorem or fact by which the answer follows, where that is not the Sprague-Grundy theorem.
    pub remark: Option<&'static str>,
    /// The misere quotient that decides the sum, and the image of each component.
    pub images: Option<(Arc<Quotient>, Vec<Element>)>,
}

impl Solution {
    pub(crate) fn new(wins: bool, values: Vec<Finding>) -> Self {
        Solution {
            outcome: Outcome::of(wins),
            played: None,
            evidence: values.iter().map(Finding::evidence).max().unwrap_or(Evidence::Computed),
            grundy: None,
            grundy_withheld: None,
            checked_to: values.iter().filter_map(Finding::checked_to).min(),
            move_count: Some(Int::ZERO),
            moves: Vec::new(),
            drawing_move: None,
            values,
            valued: None,
            remark: None,
            images: None,
        }
    }

    /// Each of the `values`, with the place of its component.
    pub fn findings(&self) -> impl Iterator<Item = (usize, &Finding)> {
        self.values
            .iter()
            .enumerate()
            .map(|(at, finding)| (self.valued.as_ref().map_or(at, |places| places[at]), finding))
    }

    /// The first move that wins, or one that keeps a draw.
    pub fn best_move(&self) -> Option<&Move> {
        self.moves.first().or(self.drawing_move.as_ref())
    }

    /// Adds the moves of the next component.
    pub(super) fn add(&mut self, component: usize, moves: Moves) {
        self.move_count = self.move_count.take().zip(moves.count).map(|(so_far, more)| so_far + more);
        self.moves.extend(moves.listed.into_iter().map(|to| Move { component, to }));
    }
}
