//! Values that are worked out from the rules, whatever the game.

use std::ops::Range;

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Int, IntExt, Moves, Position};
use sprague_proof::law::{Evidence, Measure};

use super::breadth::is_too_wide;
use super::descent::length_of_play;
use super::{Query, Strategy, laws};
use crate::finding::{Finding, Ground, MoveQuery};
use crate::knowledge::Knowledge;
use crate::laws::BEYOND_TABLES;
use crate::{Answer, Failure, attempt, policy};

/// From the game's explicit graph, if the position is in it.
pub struct FromArena;

impl Strategy for FromArena {
    fn value(&mut self, known: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        Ok(known.arena.value(query.position, query.measure, query.budget)?)
    }

    fn moves(&mut self, known: &mut Knowledge, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        Ok(known.arena.moves(query, budget)?)
    }
}

/// By the definition, for as long as it takes.
pub struct BruteForce;

impl Strategy for BruteForce {
    fn value(&mut self, known: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        let found = attempt(known.computed(query.position, query.measure, query.budget))?;
        Ok(Some(found.map_err(|stop| known.undecided(Some(stop), query.measure))?))
    }
}

/// A kernel's table, watched for a period, or a search.
pub struct QuickComputation {
    /// It takes the positions that hold so many items in a list or text.
    lengths: Range<usize>,
    /// For each measure, the smallest size at which it came to nothing.
    too_large: [Option<Int>; 2],
}

impl QuickComputation {
    pub fn new(lengths: Range<usize>) -> Self {
        QuickComputation { lengths, too_large: Default::default() }
    }
}

impl Strategy for QuickComputation {
    fn value(&mut self, known: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        if !self.lengths.contains(&query.position.items()) {
            return Ok(None);
        }
        // Where Grundy values are wanted too, a law serves better than an outcome alone, so the whole search goes on.
        let goes_on = self.too_large[Measure::Grundy as usize].is_some() && known.searcher.prunes(query.measure);
        let measure = if goes_on && !known.game.misere { Measure::Grundy } else { query.measure };
        let (size, too_large) = (query.position.size(), &mut self.too_large[query.measure as usize]);
        if too_large.as_ref().is_some_and(|too_large| size >= *too_large) {
            return Ok(None);
        }
        let mut allowed = policy::quick_computation(&size).of(&query.patience);
        // The sum of a list says little of how many positions lie below it.
        if too_large.is_some() && query.position.row().is_some() {
            allowed = policy::JUDGING_LENGTH.of(&allowed);
        }
        let found = attempt(known.computed(query.position, measure, &allowed))?.ok();
        if found.is_none() {
            *too_large = Some(size);
        }
        Ok(found)
    }
}

/// The last try at an exact value. It gets the same budget with a conjecture as without one.
#[derive(Default)]
pub struct LongComputation {
    given_up: [Option<GivenUp>; 2],
    /// The same for lists and texts, whose play is wide rather than long: a weight, the work allowed, and the limit met.
    too_heavy: [Option<(usize, Work, Stop)>; 2],
}

/// A computation that came to nothing, so that a batch need not repeat it for each line.
struct GivenUp {
    /// Of play from its position.
    length: Int,
    allowed: Work,
    stop: Stop,
}

impl Strategy for LongComputation {
    fn value(&mut self, known: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        let (budget, position) = (&policy::LONG_COMPUTATION.of(&query.patience), query.position);
        let (left, given_up) = (budget.left().unwrap_or(Work::ENDLESS), &mut self.given_up[query.measure as usize]);
        let is_judged = position.size().bits() > policy::JUDGED_BITS;
        let length = is_judged.then(|| length_of_play(&*known.game.rules, position, budget)).flatten();
        let weight = position.row().map(|_| position.weight());
        let too_heavy = &mut self.too_heavy[query.measure as usize];
        if let Some((weight, (least, before, stop))) = weight.zip(*too_heavy)
            && weight >= least
            && left / 2 <= before
        {
            query.stop = Some(stop);
            return Ok(attempt(known.computed(position, query.measure, &policy::JUDGING_LENGTH.of(budget)))?.ok());
        }
        if let Some((given_up, length)) = given_up.as_ref().zip(length.as_ref())
            && length * 4 >= given_up.length
            && left / 2 <= given_up.allowed
        {
            query.stop = Some(given_up.stop);
            return Ok(attempt(known.computed(position, query.measure, &policy::LOOKING_UP.of(budget)))?.ok());
        }
        // A table may prove a period long before it gets to the position.
        let may_repeat = known.tables.as_ref().is_some_and(|tables| {
            tables.theorem.is_some() && tables.rules.game.most_taken().is_some_and(|most| most <= BEYOND_TABLES.into())
        });
        let has_kernel = known.tables.as_ref().is_some_and(|tables| tables.plan(query.measure).is_some());
        let cheapest = if has_kernel { policy::TABLED_POSITION } else { policy::SEARCHED_POSITION };
        let is_too_long = !may_repeat && length.as_ref().is_some_and(|it| *it > left.affords(cheapest).into());
        let searcher = &known.searcher;
        let is_hopeless = is_too_long
            || weight.is_some()
                && is_too_wide(&known.game, searcher.ignores_order(), position, searcher.as_interpreted(left), budget);
        if let Some(law) = query.conjecture.as_ref().filter(|_| !is_hopeless) {
            budget.notify(|| format!("a conjecture says that {}; the exact computation goes on", law.text()));
        }
        let allowed = if is_hopeless { policy::HOPELESS_COMPUTATION.of(budget) } else { budget.clone() };
        let found = attempt(known.computed(position, query.measure, &allowed))?;
        if let Err(stop) = found {
            query.stop = Some(stop);
            *too_heavy = weight.filter(|_| !is_too_long).map(|weight| (weight, left, stop)).or(*too_heavy);
            *given_up = length.map(|length| GivenUp { length, allowed: left, stop }).or(given_up.take());
        }
        Ok(found.ok())
    }

    /// A pruned search has done little towards the value, which therefore gets all the usual turns.
    fn grundy_as_extra(
        &mut self,
        known: &mut Knowledge,
        position: &Position,
        outcome: &Finding,
        budget: &Budget,
    ) -> Answer<Finding> {
        if outcome.value.is_zero() || !matches!(outcome.ground, Ground::PrunedSearch) {
            return Ok(laws::grundy_as_extra(known, position, outcome, budget)?);
        }
        let by_law = laws::grundy_by_law(known, position, &policy::GRUNDY_AS_EXTRA.of(budget), budget)?;
        if by_law.as_ref().is_some_and(|found| found.evidence() != Evidence::Conjectured) {
            return Ok(by_law);
        }
        Ok(self.value(known, &mut Query::new(position, Measure::Grundy, &budget.share(0.5)))?.or(by_law))
    }
}
