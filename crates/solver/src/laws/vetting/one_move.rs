//! A necessary condition of any law, which needs no table: it agrees with itself across one move.

use std::collections::BTreeSet;

use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::eval::Thinned;
use sprague_core::game::{Game, Halt, Int, Position, Ruleset, Status};
use sprague_core::search::each_move;
use sprague_proof::law::{Form, Measure};

#[derive(PartialEq, Eq)]
pub enum Check {
    /// With a position that one move reaches and that the law calls a loss.
    Holds(Option<Position>),
    /// No move to a loss was among those tried.
    Unconfirmed,
    Fails,
}

type InputOf<'a> = dyn Fn(&Position, &mut Meter) -> Option<Position> + 'a;

pub struct OneMove<'a> {
    pub game: &'a Game,
    pub form: &'a Form,
    pub measure: Measure,
    /// For a law of inputs: the one that stands for a position, if that can be told.
    pub input_of: Option<&'a InputOf<'a>>,
}

impl<'a> OneMove<'a> {
    pub fn new(game: &'a Game, form: &'a Form, measure: Measure) -> Self {
        OneMove { game, form, measure, input_of: None }
    }

    fn value(&self, position: &Position, meter: &mut Meter) -> Result<Option<Int>, Halt> {
        let value = match self.input_of {
            Some(input_of) => input_of(position, meter).map(|input| self.form.value(&input, meter)).transpose()?,
            None => Some(self.form.value(position, meter)?),
        };
        Ok(value.map(|value| self.measure.of(value)))
    }

    /// It fails only where the law is surely false. That a move is missing shows only if all were tried.
    pub fn check(&self, position: &Position, moves_per_rule: usize, budget: &Budget) -> Result<Check, Halt> {
        let OneMove { game, measure, .. } = *self;
        if matches!(game.rules.status(position, &mut budget.meter())?, Status::Illegal | Status::Win) {
            return Ok(Check::Holds(None));
        }
        let Some(own) = self.value(position, &mut budget.meter())? else { return Ok(Check::Unconfirmed) };
        // A move may keep a win, and nothing else.
        let may_be_kept = measure == Measure::Outcome && own.is_one();
        let thinned = game.rules_as().map(|program| Thinned::new(program, moves_per_rule));
        let rules = thinned.as_ref().map_or(&*game.rules, |thinned| thinned as &dyn Ruleset);
        let (mut smaller, mut loss, mut moves, mut are_all_valued) = (BTreeSet::<Int>::new(), None, 0, true);
        let (mut is_kept, mut is_cut) = (false, false);
        let listed = each_move(rules, position, budget, &mut |parts, meter| {
            meter.spend(16)?;
            let values = parts.iter().map(|part| self.value(part, meter)).collect::<Result<Option<_>, Halt>>()?;
            match values.and_then(|values| measure.of_sum(values, game.misere)) {
                Some(value) if value < own => {
                    if let ([only], true) = (parts, value.is_zero()) {
                        loss = Some(only.clone());
                    }
                    smaller.insert(value);
                }
                Some(value) => is_kept = value == own && !may_be_kept,
                None => are_all_valued = false,
            }
            moves += 1;
            let is_settled = is_kept || may_be_kept && loss.is_some();
            is_cut = is_settled || thinned.is_none() && moves >= moves_per_rule;
            // An error is the only way to end the visit.
            if is_cut { Err(Stop::Effort.into()) } else { Ok(()) }
        });
        if !is_cut {
            listed?;
        }
        let is_whole = !is_cut && are_all_valued && !thinned.is_some_and(|thinned| thinned.has_left_out());
        let is_mex = if game.misere && moves == 0 { own.is_one() } else { own == smaller.len().into() };
        Ok(match loss {
            _ if is_kept || is_whole && !is_mex => Check::Fails,
            None if !is_whole => Check::Unconfirmed,
            loss => Check::Holds(loss),
        })
    }
}
