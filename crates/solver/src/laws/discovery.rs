//! The search for a law: guess from a table, try to prove, and let each failure ask for a larger table.

use std::collections::HashSet;
use std::sync::Arc;

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Halt, Int, IntExt, Source};
use sprague_core::syntax::parse_formula;
use sprague_proof::law::{Evidence, Form, Law, Measure};
use sprague_proof::{Induction, prove_saltus, smallest};

use super::parameters::BEYOND_TABLES;
use super::sampling::{constants, misfits};
use super::vetting::Vetting;
use crate::guess::{Guess, Guesser, Sample, sum_of_axes};
use crate::{Planner, attempt};

/// How far to go on testing and guessing once a conjecture stands, where a proof is out of reach and where it is not.
const TESTING_WORK: [Work; 2] = [Work::millis(400), Work::millis(1500)];
/// Guessers other than the one for periods gain nothing from more cells than this.
const MOST_CELLS_GUESSED: usize = 1 << 20;
const SPOT_CHECKS: usize = 2000;

pub(super) enum Trial {
    Proved(Law),
    /// With the largest coordinate of a position at which it goes wrong.
    Refuted(Int),
    /// Why it is neither, and whether more time might help.
    Open(String, bool),
}

/// A guess that is neither proved nor refuted.
struct Candidate {
    form: Form,
    /// The side of the box that it was fitted to.
    fitted_to: usize,
    unproved_because: String,
    deserves_more_time: bool,
}

impl Planner {
    pub(super) fn find_law(&mut self, measure: Measure, budget: &Budget) -> Result<(), Halt> {
        if self.law_from_smaller_constants(measure, &budget.share(0.5))? {
            return Ok(());
        }
        let tabled = self.tables.as_ref().filter(|tables| tables.plan(measure).is_some());
        if tabled.is_some_and(|tables| {
            tables.rules.game.leaving[3].is_empty()
                && tables.rules.game.most_taken().is_some_and(|most| most <= BEYOND_TABLES.into())
        }) {
            return self.find_period(measure, budget);
        }
        // Where moves split, only Grundy values can be proved, and they give the outcomes.
        if measure == Measure::Outcome
            && !self.game.misere
            && self.game.program().is_some_and(|program| program.splits())
        {
            self.search_for_law(Measure::Grundy, &budget.share(0.7))?;
            if self.laws.get(measure).is_some() {
                return Ok(());
            }
        }
        self.guess_and_prove(measure, budget)
    }

    /// For games whose every period is provable, so that there is nothing to do but grow the table.
    fn find_period(&mut self, measure: Measure, budget: &Budget) -> Result<(), Halt> {
        let Some(tables) = &mut self.tables else { return Ok(()) };
        let growing = &budget.share(if self.options.strict { 1.0 } else { 0.9 });
        let stop = match attempt(tables.grow(measure, usize::MAX, true, &mut self.searcher, growing))? {
            Ok(law) => {
                law.map(|law| self.laws.learn(law));
                return Ok(());
            }
            Err(stop) => stop,
        };
        // The outcomes of a splitting game may settle, though its Grundy values do not.
        let Some(column) = tables.column(measure).filter(|column| column.measure() != measure && !self.options.strict)
        else {
            return Err(stop.into());
        };
        let (len, outcome) = (column.len(), |heap: usize| column.get(heap).min(1));
        let values: Vec<u32> = (0..(len / 2).min(MOST_CELLS_GUESSED)).map(outcome).collect();
        let sample = Sample { names: Vec::new(), sides: vec![values.len()], bounded: vec![false], values, measure };
        if let Some(Guess::Form(Form::Periodic(law))) = Guesser::Period.guess(&sample, budget)?
            && law.fits(outcome, len)
        {
            let unproved_because =
                "the outcomes of a game that splits follow only from a period of its Grundy values".to_owned();
            let candidate = Candidate {
                form: Form::Periodic(law),
                fitted_to: sample.sides[0],
                unproved_because,
                deserves_more_time: false,
            };
            self.conjecture(&candidate, measure, len, budget)?;
        }
        Err(stop.into())
    }

    fn guess_and_prove(&mut self, measure: Measure, budget: &Budget) -> Result<(), Halt> {
        let Some(arity) = self.game.rules.coordinates().and(self.game.shape().arity()) else { return Ok(()) };
        let constants = self.game.program().map(constants).unwrap_or_default();
        let hints: Vec<u32> = constants.iter().rev().filter_map(|constant| constant.try_into().ok()).collect();
        let provable = self.has_induction();
        if self.options.strict && !provable && self.tables.is_none() {
            return Ok(());
        }
        let testing = budget.allowing(TESTING_WORK[usize::from(provable)]);
        let (bounds, guessers) = (self.bounds(arity), Guesser::all(&hints));
        let (mut candidates, mut tried, mut least_side): (Vec<Candidate>, _, _) = (Vec::new(), HashSet::new(), 0);
        let ladder = self.ladder(&bounds);
        for (step, &side) in ladder.iter().enumerate() {
            // A counterexample just beyond the next box makes that box useless.
            if side * 2 < least_side
                && ladder.get(step + 1).is_some_and(|&next| next <= 4 * least_side)
                && candidates.is_empty()
            {
                continue;
            }
            let (sample, is_sum) = self.sample(side, &bounds, measure, budget)?;
            if self.laws.proved(measure).is_some() || self.test_candidates(&mut candidates, &sample, side, budget)? {
                return Ok(());
            }
            let has_guess = !candidates.is_empty() && (self.options.strict || self.laws.get(measure).is_some());
            if has_guess && testing.check().is_err() {
                break;
            }
            let guessers = guessers
                .iter()
                .filter(|&&guesser| guesser == Guesser::Period || sample.values.len() <= MOST_CELLS_GUESSED);
            for guesser in is_sum.then_some(None).into_iter().chain(guessers.map(Some)) {
                let guess = match guesser {
                    Some(guesser) => guesser.guess(&sample, budget)?,
                    None => self.guess_sum_of_axes(&sample, budget)?,
                };
                let Some(form) = guess.and_then(|guess| self.form_of(guess)) else { continue };
                let stride = (sample.values.len() / SPOT_CHECKS) | 1;
                let known = !tried.insert(fingerprint(&form));
                if known || misfits(&form, &sample, stride, budget).next().is_some() {
                    continue;
                }
                match self.trial(&form, measure, &budget.share(0.15))? {
                    Trial::Proved(law) => {
                        self.laws.learn(law);
                        return Ok(());
                    }
                    Trial::Refuted(at) => {
                        least_side = least_side.max(at.to_usize().filter(|&at| at < 16 * side).unwrap_or(0))
                    }
                    Trial::Open(unproved_because, deserves_more_time) => {
                        candidates.push(Candidate { form, fitted_to: side, unproved_because, deserves_more_time });
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn has_induction(&self) -> bool {
        matches!(&self.prover, Some(Ok(prover)) if prover.limitation().is_none())
    }

    /// Tests the candidates on a box that they were not fitted to. Each that passes gets another try at a proof if it is
    /// due one, and the first may become the conjecture. Says whether a proof succeeded.
    fn test_candidates(
        &mut self,
        candidates: &mut Vec<Candidate>,
        sample: &Sample,
        side: usize,
        budget: &Budget,
    ) -> Result<bool, Halt> {
        let (measure, mut at) = (sample.measure, 0);
        while let Some(candidate) = candidates.get_mut(at) {
            let mut stands = match misfits(&candidate.form, sample, 1, budget).next() {
                Some(Err(Halt::Stop(stop))) if stop != Stop::Digits => return Err(stop.into()),
                misfit => misfit.is_none(),
            };
            // A longer table may now meet a theorem's conditions.
            let tabled = matches!(candidate.form, Form::Periodic(_)) && self.tables.is_some();
            if stands && (candidate.deserves_more_time || tabled) {
                let share = if std::mem::take(&mut candidate.deserves_more_time) && !tabled { 0.9 } else { 0.1 };
                match self.trial(&candidate.form, measure, &budget.share(share))? {
                    Trial::Proved(law) => return Ok(self.laws.learn(law).evidence == Evidence::Proved),
                    trial => stands = matches!(trial, Trial::Open(..)),
                }
            }
            if stands && at == 0 && !self.options.strict {
                stands = self.conjecture(candidate, measure, side, budget)?;
            }
            if !stands && at == 0 {
                self.laws.forget_conjecture(measure);
            }
            if stands { at += 1 } else { drop(candidates.remove(at)) }
        }
        Ok(false)
    }

    /// Learns a candidate that holds below `side`, if it passes vetting. Says whether it may still be true.
    fn conjecture(
        &mut self,
        candidate: &Candidate,
        measure: Measure,
        side: usize,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let (fitted, checked) = (candidate.fitted_to - 1, side - 1);
        let vetting = self.vet(&candidate.form, measure, side, budget)?;
        if let Some(objection) = vetting.objection(checked) {
            self.laws.drop_conjecture(measure, &objection);
            return Ok(matches!(vetting, Vetting::Untested(_)));
        }
        let reasoning = vec![
            format!("It was fitted to the positions up to {fitted}, and holds for all up to {checked}."),
            format!("It is not proved: {}.", candidate.unproved_because),
        ];
        self.laws.learn(Law {
            reasoning,
            checked_to: Some(checked as u64),
            ..Law::guessed(measure, candidate.form.clone())
        });
        Ok(true)
    }

    pub(super) fn trial(&mut self, form: &Form, measure: Measure, budget: &Budget) -> Result<Trial, Halt> {
        let tried = attempt(self.try_to_prove(form, measure, budget).map_err(Halt::from))?;
        Ok(tried.unwrap_or_else(|stop| match stop {
            Stop::Time | Stop::Effort => Trial::Open("its automata were still growing at the limit".to_owned(), true),
            _ => Trial::Open("its automata grew too large".to_owned(), false),
        }))
    }

    fn try_to_prove(&mut self, form: &Form, measure: Measure, budget: &Budget) -> Result<Trial, Stop> {
        if let (Form::Periodic(law), Some(tables), Measure::Grundy) = (form, &self.tables, measure)
            && let Some(column) = tables.column(measure)
            && let Some(proof) = prove_saltus(&tables.rules, law, |heap| column.get(heap), column.len(), budget)?
        {
            return Ok(Trial::Proved(Law::proved(measure, form.clone(), proof)));
        }
        let prover = match &mut self.prover {
            Some(Ok(prover)) => prover,
            Some(Err(obstacle)) => return Ok(Trial::Open(obstacle.to_string(), false)),
            None => return Ok(Trial::Open("the game has no written rules".to_owned(), false)),
        };
        Ok(match prover.induction(form, measure, budget)? {
            Induction::OutOfReach(reason) => Trial::Open(reason, false),
            Induction::Fails(failures) => {
                let position = smallest(&failures, prover.relations.arity, budget).ok().flatten();
                Trial::Refuted(position.into_iter().flatten().max().unwrap_or_default())
            }
            Induction::Holds(numeration) => match prover.conclude(numeration, measure, budget)? {
                Some((proof, reasoning)) => Trial::Proved(Law {
                    evidence: Evidence::Proved,
                    proof: Some(proof),
                    reasoning,
                    ..Law::guessed(measure, form.clone())
                }),
                None => Trial::Open(
                    "the induction holds, but no ranking was found to show that play always ends".to_owned(),
                    false,
                ),
            },
        })
    }

    /// Axes are cheap to extend, unless moves lead far away from them.
    fn guess_sum_of_axes(&mut self, sample: &Sample, budget: &Budget) -> Result<Option<Guess>, Halt> {
        let brief = &budget.share(0.1);
        for stretch in [1, 4, 16] {
            let axis = |axis: usize| {
                let length = sample.sides[axis] * if sample.bounded[axis] { 1 } else { stretch };
                let sides: Vec<usize> =
                    (0..sample.arity()).map(|other| if other == axis { length } else { 1 }).collect();
                self.searcher.grid(&sides, brief)
            };
            let Ok(axes) = attempt((0..sample.arity()).map(axis).collect::<Result<Vec<_>, _>>())? else { break };
            if let Some(text) = sum_of_axes(&sample.names, &axes, budget)? {
                return Ok(Some(Guess::Text(text, Measure::Grundy)));
            }
        }
        Ok(None)
    }

    /// `None` for a text past the limits of the language.
    pub(super) fn form_of(&self, guess: Guess) -> Option<Form> {
        let coordinates = self.game.rules.coordinates()?;
        match guess {
            Guess::Form(form) => Some(form),
            Guess::Text(text, gives) => {
                let formula = parse_formula(Source::new("the law", text), coordinates, self.game.definitions()).ok()?;
                Some(Form::Formula(Arc::new(formula), gives))
            }
        }
    }
}

/// The same for two guesses only if they are the same law.
fn fingerprint(form: &Form) -> String {
    match form {
        Form::Formula(formula, _) => formula.source.text.clone(),
        other => format!("{other:?}"),
    }
}
