//! The induction over all positions: no move keeps the law's value, and every smaller value is reached.

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Formula, Game, Program};

use super::Sketch;
use super::play::{Move, Play, State};
use super::terms::{Fact, Function};
use super::values::{Meant, Refusal};
use crate::law::Measure;
use crate::structure::Linear;

/// A formula, and what it gives.
pub type Stated<'a> = (&'a Formula, Measure);

/// The parts of a sketch that a proof has used.
pub struct Shown {
    pub sketch: Sketch,
    /// Where the ranking ties, this changed item falls: the first or the last.
    pub deciding_item: Option<&'static str>,
}

struct Induction<'a> {
    play: Play<'a>,
    law: Stated<'a>,
    measure: Measure,
    misere: bool,
}

fn reasoned<T>(result: Meant<T>) -> Result<Result<T, String>, Stop> {
    match result {
        Ok(value) => Ok(Ok(value)),
        Err(Refusal::Stop(Stop::Digits)) => Ok(Err("its terms grow too large".to_owned())),
        Err(Refusal::Stop(stop)) => Err(stop),
        Err(Refusal::Construct(reason)) => Ok(Err(format!("a rule {reason}"))),
        Err(Refusal::Located(reason)) => Ok(Err(reason)),
    }
}

fn shown(is_shown: bool, what: &str) -> Meant<()> {
    if is_shown { Ok(()) } else { Err(Refusal::Located(format!("it could not be shown for every length that {what}"))) }
}

/// What was used, or why there is no proof. The law must tell the measure.
pub fn induction(
    (program, misere): (&Program, bool),
    law: Stated,
    measure: Measure,
    sketch: &Sketch,
    budget: &Budget,
) -> Result<Result<Shown, String>, Stop> {
    reasoned(Induction { play: Play::new(program, budget), law, measure, misere }.run(sketch))
}

/// Whether a claim surely has a value, and that of the law, at each legal position or accepted input of the game.
/// The law must have one at all of them.
pub fn are_equal(game: &Game, [claim, law]: [Stated; 2], measure: Measure, budget: &Budget) -> Result<bool, Stop> {
    let played = game.played();
    let Some(program) = played.program() else { return Ok(false) };
    let mut play = Play::new(program, budget);
    let mut compared = || {
        let state = play.any_position(game.shape());
        let given = match program.start.as_ref().filter(|_| game.has_start()) {
            Some(start) => {
                let moves = play.start_moves(start, true)?;
                play.terms().any(moves.into_iter().map(|accepted| accepted.is_allowed))
            }
            None => !play.status(&state)?.illegal,
        };
        let truth = measured(&mut play, law, measure, &state)?;
        play.meaning.faults.clear();
        let claimed = measured(&mut play, claim, measure, &state)?;
        let agree = play.terms().equal(&claimed, &truth);
        Ok(play.is_faultless(given)? && play.excludes([given, !agree])?)
    };
    Ok(reasoned(compared())? == Ok(true))
}

fn measured<'a>(play: &mut Play<'a>, (formula, gives): Stated<'a>, measure: Measure, state: &State) -> Meant<Linear> {
    if measure == Measure::Grundy {
        return play.value(formula, state)?.number(play.terms());
    }
    let holds = play.truth(formula, state)?;
    Ok(play.terms().indicator(if gives == Measure::Outcome { !holds } else { holds }))
}

impl<'a> Induction<'a> {
    fn run(&mut self, sketch: &'a Sketch) -> Meant<Shown> {
        let state = self.play.any_position(self.play.program.shape);
        let invariants = self.play.invariants(&sketch.invariants, &state)?;
        let reached = self.play.all_hold(&invariants, &state)?;
        let status = self.play.status(&state)?;
        let moves = self.play.moves(&state, status.open)?;
        shown(self.play.is_faultless(reached)?, "the rules never fail")?;

        // A law of outcomes speaks of positions that are won at once too.
        let (is_outcome, zero) = (self.measure == Measure::Outcome, Linear::default());
        let is_valued =
            self.play.terms().all([reached, !status.illegal, if is_outcome { Fact::TRUE } else { !status.win }]);
        let value = measured(&mut self.play, self.law, self.measure, &state)?;
        shown(self.play.is_faultless(is_valued)?, "the formula has a value")?;
        let (loses, is_negative) = (self.play.terms().equal(&value, &zero), self.play.terms().less(&value, &zero));
        shown(self.play.excludes([is_valued, is_negative])?, "the formula is never negative")?;
        shown(self.play.excludes([is_valued, status.win, loses])?, "it calls no position a loss that is won at once")?;

        let (playable, mut steps) = (self.play.terms().all([is_valued, !status.win]), Vec::new());
        let mut can_move = Vec::new();
        for option in moves {
            let (is_made, reached_value) = self.result(&option)?;
            let is_kept = self.play.terms().equal(&value, &reached_value);
            let is_wrong = [playable, is_made, is_kept, if is_outcome { loses } else { Fact::TRUE }];
            shown(
                self.play.excludes(is_wrong)?,
                if is_outcome { "no move joins two losses" } else { "no move keeps the value" },
            )?;
            can_move.push(is_made);
            steps.extend(option.parts.into_iter().map(|part| (is_made, part)));
        }

        let target = if is_outcome { zero.clone() } else { Linear::var(self.play.terms().unknown()) };
        let (mut is_reached, mut is_hinted) = (Vec::new(), Vec::new());
        for hint in &sketch.hints {
            for option in self.play.hinted(hint, &state, &target, status.open)? {
                let (is_made, reached_value) = self.result(&option)?;
                let is_target = self.play.terms().equal(&reached_value, &target);
                is_reached.push(self.play.terms().all([is_made, is_target]));
                is_hinted.push(is_made);
            }
        }
        let terms = self.play.terms();
        let (is_due, is_reached) = (terms.between(&zero, &target, &value.plus(-1)), terms.any(is_reached));
        let (is_hinted, must_move) = (terms.any(is_hinted), if self.misere { terms.any(can_move) } else { Fact::TRUE });
        shown(!self.misere || self.play.excludes([playable, loses, !is_hinted])?, "a loss has a move")?;
        let promised = if is_outcome { "a win has a move to a loss" } else { "every smaller value is reached" };
        shown(self.play.excludes([playable, is_due, must_move, !is_reached])?, promised)?;

        let ending = self.play.ending(&sketch.ranking, &state, playable, steps)?;
        shown(ending.is_some(), "play ends")?;
        let (ranking, deciding_item) = ending.map(|it| (it.ranking, it.deciding_item)).unwrap_or_default();
        let [invariants, ranking] = [invariants, ranking].map(|used| used.into_iter().cloned().collect());
        Ok(Shown { sketch: Sketch { hints: sketch.hints.clone(), invariants, ranking }, deciding_item })
    }

    /// That a player may want the move, and the law's value of what it leaves.
    fn result(&mut self, option: &Move) -> Meant<(Fact, Linear)> {
        if self.measure == Measure::Outcome && option.parts.len() > 1 {
            return Err(Refusal::Construct("leaves a sum, whose outcome takes Grundy values"));
        }
        let (mut facts, mut value) =
            (vec![option.is_allowed], Linear::constant(self.misere && option.parts.is_empty()));
        for part in &option.parts {
            let (status, own) = (self.play.status(part)?, measured(&mut self.play, self.law, self.measure, part)?);
            facts.extend([!status.illegal, !status.win]);
            value = self.play.terms().apply(Function::Xor, vec![value, own]);
        }
        Ok((self.play.terms().all(facts), value))
    }
}
