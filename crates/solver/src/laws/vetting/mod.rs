//! What a guess must pass, beyond fitting a table, before anybody is told of it.

mod coverage;
mod one_move;
mod positions;

pub use coverage::Coverage;
pub use one_move::{Check, OneMove};

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Halt, IntExt, Position, Program, abridged};
use sprague_proof::law::{Form, Measure};

use self::positions::Positions;
use crate::knowledge::Knowledge;
use crate::policy;

const MOVES_PER_RULE: usize = 1 << 10;
const MOST_INSIDE: usize = 1 << 14;
/// The first positions may not meet every part of the rules.
const LEAST_INSIDE: usize = 64;
const MOST_BEYOND: usize = 400;
/// Losses seem to stop if all lie in the first such part of the table.
const LAST_LOSS_SHARE: usize = 4;
const FAR_BITS: usize = 48;

pub enum Vetting {
    Passed,
    /// A part of the rules that the table never showed at work.
    Untested(String),
    /// The guess is wrong here or at one of the options.
    FailsAt(Position),
}

impl Vetting {
    /// What speaks against a guess that holds up to `checked`.
    pub fn objection(&self, checked: usize) -> Option<String> {
        match self {
            Vetting::Passed => None,
            Vetting::Untested(gap) => Some(format!("among the positions tried up to {checked}, {gap}")),
            Vetting::FailsAt(position) => Some(contradiction_at(position)),
        }
    }
}

pub fn contradiction_at(position: &Position) -> String {
    format!("it contradicts itself across a move from {}", abridged(&position.to_string()))
}

/// Visits positions for as long as one walk lasts, until `visit` has a result. Play may never reach a position, so a
/// fault or a limit there only ends that visit.
fn walk<T>(
    positions: impl Iterator<Item = Position>,
    budget: &Budget,
    mut visit: impl FnMut(Position, &Budget) -> Result<Option<T>, Halt>,
) -> Result<Option<T>, Stop> {
    let walking = policy::WALK.of(budget);
    for position in positions.take_while(|_| walking.charge(Work::nanos(500)).is_ok()) {
        if let Ok(Some(found)) = visit(position, &policy::WALKED_POSITION.of(&walking)) {
            return Ok(Some(found));
        }
    }
    budget.check().map(|()| None)
}

/// For a guess that holds wherever no free coordinate reaches `side`.
pub fn vet(known: &Knowledge, form: &Form, measure: Measure, side: usize, budget: &Budget) -> Result<Vetting, Stop> {
    if let Some(position) = failure_beyond(known, form, measure, side, budget)? {
        return Ok(Vetting::FailsAt(position));
    }
    if measure == Measure::Outcome && losses_stop_unconfirmed(known, form, side, budget)? {
        return Ok(Vetting::Untested("the losses seem to stop, but no large heap shows a move to one".to_owned()));
    }
    Ok(untested_below(known, side, budget)?.map_or(Vetting::Passed, Vetting::Untested))
}

/// Tests the guess one move deep, around the rules' constants and at positions of every size from `side` on.
pub fn failure_beyond(
    known: &Knowledge,
    form: &Form,
    measure: Measure,
    side: usize,
    budget: &Budget,
) -> Result<Option<Position>, Stop> {
    let test = OneMove::new(&known.game, form, measure);
    walk(Positions::of(known, side).beyond().take(MOST_BEYOND), budget, |position, budget| {
        Ok(match test.check(&position, MOVES_PER_RULE, budget)? {
            Check::Fails => Some(position),
            // Losses can be too rare to be drawn at random.
            Check::Holds(Some(loss)) if test.check(&loss, MOVES_PER_RULE, budget)? == Check::Fails => Some(loss),
            Check::Holds(_) | Check::Unconfirmed => None,
        })
    })
}

/// Tests the guess one move deep at one position, as far as its moves can be tried.
pub fn fails_at(
    known: &Knowledge,
    form: &Form,
    measure: Measure,
    position: &Position,
    budget: &Budget,
) -> Result<bool, Halt> {
    test_fails_at(&OneMove::new(&known.game, form, measure), position, budget)
}

pub fn test_fails_at(test: &OneMove, position: &Position, budget: &Budget) -> Result<bool, Halt> {
    for moves_per_rule in [MOVES_PER_RULE, MOVES_PER_RULE << 7] {
        match test.check(position, moves_per_rule, &policy::ASKED_POSITION.of(budget)) {
            Ok(Check::Fails) => return Ok(true),
            Ok(Check::Unconfirmed) => {}
            Ok(Check::Holds(None)) => break,
            Ok(Check::Holds(Some(_))) if test.measure == Measure::Grundy => {}
            Ok(Check::Holds(Some(_))) => break,
            Err(Halt::Stop(stop)) if stop != Stop::Interrupted => break,
            Err(halt) => return Err(halt),
        }
    }
    Ok(false)
}

/// Losses that thin out fast look like the last ones. If they are, every large heap has a move to a small one.
fn losses_stop_unconfirmed(known: &Knowledge, form: &Form, side: usize, budget: &Budget) -> Result<bool, Stop> {
    if known.game.shape().arity() != Some(1) || known.game.program().is_none_or(Program::splits) {
        return Ok(false);
    }
    let meter = &mut budget.meter();
    for heap in (side / LAST_LOSS_SHARE..side).rev() {
        meter.spend(4)?;
        if !form.value(&Position::heap(heap), meter).is_ok_and(|value| !value.is_zero()) {
            return Ok(false);
        }
    }
    let test = OneMove::new(&known.game, form, Measure::Outcome);
    let far = Positions::of(known, side).beyond().take(MOST_BEYOND).filter(|it| it.size().bits() > FAR_BITS);
    let confirmed = walk(far, budget, |position, budget| {
        Ok((test.check(&position, MOVES_PER_RULE, budget)? != Check::Unconfirmed).then_some(()))
    })?;
    Ok(confirmed.is_none())
}

/// A part of the rules that no position below `side` shows at work.
pub fn untested_below(known: &Knowledge, side: usize, budget: &Budget) -> Result<Option<String>, Stop> {
    let Some(program) = known.game.program() else { return Ok(None) };
    let (mut inside, mut beyond, mut visited) = (Coverage::new(program), Coverage::new(program), 0);
    let is_full = walk(Positions::of(known, side).inside().take(MOST_INSIDE), budget, |position, budget| {
        visited += 1;
        inside.visit(&position, budget)?;
        Ok((visited >= LEAST_INSIDE && inside.is_full()).then_some(()))
    })?;
    if is_full.is_some() {
        return Ok(None);
    }
    walk(Positions::of(known, side).beyond().take(MOST_BEYOND), budget, |position, budget| {
        beyond.visit(&position, budget).map(|()| None::<()>)
    })?;
    Ok(inside.gap(&beyond, side))
}
