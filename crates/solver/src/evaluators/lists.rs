//! List games that keep their length: each length is a game on tuples, with a planner and laws of its own.

use std::collections::BTreeMap;
use std::sync::Arc;

use sprague_core::budget::Budget;
use sprague_core::game::{Game, Moves, Position};
use sprague_proof::law::Measure;

use super::unroll::as_tuple_game;
use super::{Answer, Evaluator, Finding, MoveQuery};
use crate::{Failure, Options, Planner};

pub struct FixedLengths {
    game: Game,
    options: Options,
    /// `None` where the rules cannot be rewritten.
    planners: BTreeMap<usize, Option<Planner>>,
}

impl FixedLengths {
    pub fn new(game: Game, options: Options) -> Self {
        FixedLengths { game, options, planners: BTreeMap::new() }
    }

    /// Asks the planner for the list's length about the same numbers as a tuple.
    fn ask<T>(
        &mut self,
        list: &Position,
        budget: &Budget,
        question: impl FnOnce(&mut dyn Evaluator, &Position) -> Answer<T>,
    ) -> Answer<T> {
        let planner = self.planners.entry(list.numbers().len()).or_insert_with_key(|&length| {
            let rules = Arc::new(as_tuple_game(self.game.program()?, length, budget)?);
            Some(Planner::new(Game { rules, ..self.game.clone() }, self.options, budget))
        });
        planner.as_mut().map_or(Ok(None), |planner| question(planner, &Position::at(list.numbers().iter().cloned())))
    }
}

impl Evaluator for FixedLengths {
    fn value(&mut self, position: &Position, measure: Measure, budget: &Budget) -> Answer<Finding> {
        self.ask(position, budget, |planner, tuple| planner.value(tuple, measure, budget))
    }

    fn grundy_if_quick(&mut self, position: &Position, budget: &Budget) -> Answer<Finding> {
        self.ask(position, budget, |planner, tuple| planner.grundy_if_quick(tuple, budget))
    }

    fn grundy_as_extra(&mut self, position: &Position, outcome: &Finding, budget: &Budget) -> Answer<Finding> {
        self.ask(position, budget, |planner, tuple| planner.grundy_as_extra(tuple, outcome, budget))
    }

    fn has_planner(&self, position: &Position) -> bool {
        self.planners.get(&position.numbers().len()).is_some_and(Option::is_some)
    }

    fn moves(&mut self, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        let found = self.ask(query.position, budget, |planner, position| {
            planner.moves(&MoveQuery { position, ..*query }, budget).map(Some)
        });
        let mut moves = found?.unwrap_or(Moves { count: None, ..Moves::up_to(query.limit) });
        let lists =
            |tuples: Vec<Position>| tuples.iter().map(|tuple| Position::List(tuple.numbers().to_vec())).collect();
        moves.listed = moves.listed.into_iter().map(lists).collect();
        Ok(moves)
    }
}
