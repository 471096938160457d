//! A win that needs no table: some move leads so far down that the loss there can be computed.

use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::eval::Thinned;
use sprague_core::game::{Halt, Int, IntExt, Moves, Position, Status};
use sprague_core::search::each_move;
use sprague_proof::law::Measure;

use super::laws::grundy_by_law;
use super::{Query, Strategy};
use crate::finding::{Finding, Ground, MoveQuery};
use crate::knowledge::Knowledge;
use crate::{Answer, Failure, attempt, policy};

const HOW: &str = "Computed from one move to a small position, whose loss was found by search.";
const MOVES_PER_RULE: usize = 1 << 12;
const LARGEST_BITS: usize = 20;
const SMALL_OPTION_BITS: usize = 24;
/// In a batch, it is given up after so many positions in a row.
const MOST_FAILURES: usize = 8;

pub struct ShortWin {
    /// It takes only positions of more bits.
    bits: usize,
    failures: usize,
}

impl ShortWin {
    pub fn above(bits: usize) -> Self {
        ShortWin { bits, failures: 0 }
    }
}

/// Whether a table that holds every option would be small. Long loops are sampled.
fn has_only_small_options(known: &Knowledge, position: &Position, budget: &Budget) -> bool {
    let visit = &mut |parts: &[Position], _: &mut Meter| {
        // An error is the only way to end the visit.
        parts.iter().all(|part| part.size().bits() <= SMALL_OPTION_BITS).then_some(()).ok_or(Stop::Effort.into())
    };
    let (rules, budget) = (known.game.rules_as(), &policy::SHORT_WIN.of(budget));
    rules.is_some_and(|program| each_move(&Thinned::new(program, MOVES_PER_RULE), position, budget, visit).is_ok())
}

/// The smallest options go first, for as long as the allowance lasts.
fn winning_move(known: &mut Knowledge, position: &Position, budget: &Budget) -> Result<Option<Vec<Position>>, Halt> {
    let Some(program) = known.game.rules_as() else { return Ok(None) };
    let (budget, mut options) = (&policy::SHORT_WIN.of(budget), Vec::<(Int, Vec<Position>)>::new());
    let search = || {
        each_move(&Thinned::new(program, MOVES_PER_RULE), position, budget, &mut |parts, _| {
            let size = parts.iter().map(Position::size).max().unwrap_or_default();
            options.extend((size.bits() <= LARGEST_BITS).then(|| (size, parts.to_vec())));
            Ok(())
        })?;
        options.sort();
        for (_, parts) in options.drain(..) {
            let statuses = parts.iter().map(|part| known.game.rules.status(part, &mut budget.meter()));
            let are_playable =
                statuses.collect::<Result<Vec<_>, _>>()?.iter().all(|it| matches!(it, Status::Open | Status::End));
            if are_playable && known.searcher.value(&parts, budget)? == 0 {
                return Ok(Some(parts));
            }
        }
        Ok(None)
    };
    Ok(attempt(search())?.ok().flatten())
}

impl Strategy for ShortWin {
    fn value(&mut self, known: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        let is_large = query.position.row().is_none() && query.position.size().bits() > self.bits;
        if query.measure != Measure::Outcome || !is_large || self.failures == MOST_FAILURES {
            return Ok(None);
        }
        let found = winning_move(known, query.position, &query.patience)?;
        self.failures = if found.is_some() { 0 } else { self.failures + 1 };
        Ok(found.map(|_| Finding::new(1, Measure::Outcome, Ground::Computed(HOW))))
    }

    fn moves(&mut self, known: &mut Knowledge, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        let mut moves = Moves { count: None, ..Moves::up_to(query.limit) };
        winning_move(known, query.position, budget)?.map(|parts| moves.list(parts));
        Ok(moves)
    }

    fn grundy_as_extra(
        &mut self,
        known: &mut Knowledge,
        position: &Position,
        _: &Finding,
        budget: &Budget,
    ) -> Answer<Finding> {
        if has_only_small_options(known, position, budget)
            && let Ok(found) = attempt(known.computed(position, Measure::Grundy, &policy::TABLE_OF_OPTIONS.of(budget)))?
        {
            return Ok(Some(found));
        }
        let patience = budget.or_allowing(policy::LAW_EFFORT);
        let allowed = if known.options.guess { patience } else { policy::GRUNDY_AS_EXTRA.of(budget) };
        Ok(grundy_by_law(known, position, &allowed, budget)?)
    }
}
