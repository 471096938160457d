//! List games that keep their length: each length is a game on tuples, with a solver and laws of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::formula::{Specialisation, specialised};
use sprague_core::game::{Game, IntExt, Moves, Position};
use sprague_proof::law::Evidence;

use super::breadth::may_be_searched;
use super::{Query, Strategy, laws};
use crate::finding::{Finding, MoveQuery};
use crate::knowledge::Knowledge;
use crate::{Answer, Failure, Method, Solver, policy};

/// A list game as a game on tuples of this length. Its moves must plainly keep the length.
pub fn with_length(game: &Game, length: usize, budget: &Budget) -> Option<Game> {
    let rules = specialised(game.program()?, Specialisation { length: Some(length), symbolic: &[] }, budget)?;
    Some(Game { rules: Arc::new(rules), ..game.clone() })
}

pub struct IndependentItems;

impl Strategy for IndependentItems {
    fn value(&mut self, known: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        known.items.as_mut().map(|items| items.value(query.position, query.measure, query.budget)).transpose()
    }

    fn moves(&mut self, known: &mut Knowledge, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        match known.items.as_mut().zip(known.game.program()) {
            Some((items, program)) => items.moves(program, query, budget),
            None => Ok(known.moves(query, budget)?),
        }
    }
}

/// A law of all lengths serves a whole batch, so each length gets only a brief turn before the search for that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Turn {
    BeforeAllLengths,
    AfterAllLengths,
}

pub struct FixedLengths {
    turn: Turn,
    /// For each measure, the least length at which a turn brought nothing sure, and the work that it was allowed.
    failed: [Option<(usize, Work)>; 2],
    /// `None` where the rules cannot be rewritten.
    solvers: BTreeMap<usize, Option<Solver>>,
}

impl FixedLengths {
    pub fn new(turn: Turn) -> Self {
        FixedLengths { turn, failed: [None; 2], solvers: BTreeMap::new() }
    }

    /// The solver for the list's length, and the same numbers as a tuple.
    fn solver(&mut self, known: &Knowledge, list: &Position, budget: &Budget) -> Option<(&mut Solver, Position)> {
        let solver = self.solvers.entry(list.numbers().len()).or_insert_with_key(|&length| {
            Some(Solver::new(with_length(&known.game, length, budget)?, known.options, budget))
        });
        Some((solver.as_mut()?, Position::at(list.numbers().iter().cloned())))
    }
}

/// Whether the search of the list, which comes next, is likely to end. That of a long tuple is slower.
fn is_for_the_list_search(known: &Knowledge, list: &Position, budget: &Budget) -> bool {
    known.options.method == Method::Auto
        && list.items() >= policy::SPARSE_LENGTH
        && may_be_searched(known, list, budget)
}

impl Strategy for FixedLengths {
    fn value(&mut self, known: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        let (length, is_last) = (query.position.items(), self.turn == Turn::AfterAllLengths);
        // It only proves what a conjecture says already, and the exact computation comes next.
        if known.options.guess && query.conjecture.is_some() {
            return Ok(None);
        }
        let mut budget = policy::ONE_LENGTH[self.turn as usize].of(&query.patience);
        let (allowed, failed) = (budget.left().unwrap_or(Work::ENDLESS), self.failed[query.measure as usize]);
        if is_last && is_for_the_list_search(known, query.position, &budget) {
            return Ok(None);
        }
        let has_failed = failed.is_some_and(|(least, before)| length >= least && allowed / 2 <= before);
        if has_failed && !is_last {
            return Ok(None);
        } else if has_failed && query.conjecture.is_some() {
            budget = policy::HOPELESS_COMPUTATION.of(&budget);
        }
        let Some((solver, tuple)) = self.solver(known, query.position, query.budget) else { return Ok(None) };
        let guessed = match solver.value(&tuple, query.measure, &budget) {
            Ok(found) if found.evidence() != Evidence::Conjectured => return Ok(Some(found)),
            Ok(guessed) => Some(guessed),
            Err(Failure::Undecided(it)) if !matches!(it.stop, Some(Stop::Interrupted | Stop::Endless)) => {
                if is_last && query.conjecture.is_none() {
                    return Err(it.into());
                }
                None
            }
            Err(failure) => return Err(failure),
        };
        self.failed[query.measure as usize] = if has_failed { failed } else { Some((length, allowed)) };
        Ok(guessed.filter(|_| is_last))
    }

    fn grundy_if_quick(&mut self, known: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        let Some((solver, tuple)) = self.solver(known, query.position, query.budget) else { return Ok(None) };
        query.is_taken_over = true;
        // The search of the list has just had its turn, and that of the tuple is slower.
        let was_searched =
            query.position.items() >= policy::SPARSE_LENGTH && tuple.size().bits() <= policy::JUDGED_BITS;
        let budget = if was_searched { &policy::JUDGING_LENGTH.of(query.budget) } else { query.budget };
        solver.grundy_if_quick(&tuple, budget)
    }

    fn grundy_as_extra(
        &mut self,
        known: &mut Knowledge,
        position: &Position,
        outcome: &Finding,
        budget: &Budget,
    ) -> Answer<Finding> {
        let Some((solver, tuple)) = self.solver(known, position, budget) else { return Ok(None) };
        Ok(laws::grundy_as_extra(&mut solver.known, &tuple, outcome, budget)?)
    }

    fn moves(&mut self, known: &mut Knowledge, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        let Some((solver, position)) = self.solver(known, query.position, budget) else {
            return Ok(Moves { count: None, ..Moves::up_to(query.limit) });
        };
        let mut moves = solver.known.moves(&MoveQuery { position: &position, ..*query }, budget)?;
        let lists =
            |tuples: Vec<Position>| tuples.iter().map(|tuple| Position::List(tuple.numbers().to_vec())).collect();
        moves.listed = moves.listed.into_iter().map(lists).collect();
        Ok(moves)
    }
}
