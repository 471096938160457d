//! The search for a law: guess from a table, try to prove, and let each failure ask for a larger table.

use std::collections::HashSet;
use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Formula, Game, Halt, Int, IntExt, Program};
use sprague_proof::law::{Evidence, Form, Law, Measure};
use sprague_proof::{Attempt, ByInduction, ByPeriod};

use super::across::{BEYOND_TABLES, LARGE, large_beside_tables, law_from_smaller_constants};
use super::readable::{first_terms, restate};
use super::sampling::{bounds, ladder, misfits, sample, sieve};
use super::vetting::{Vetting, untested_below, vet};
use super::{lists, search_for_law};
use crate::guess::{Guesser, Sample, pairs_by_offsets, sum_of_axes};
use crate::knowledge::Knowledge;
use crate::{attempt, policy};

/// Only periods gain from more cells than this.
const MOST_CELLS_GUESSED: usize = 1 << 20;
/// A long trial leaves little for larger tables, so it waits for up to so many cells that vetting asks for.
const MOST_CELLS_AWAITED: usize = 1 << 13;
const SPOT_CHECKS: usize = 2000;
const TABLES_BEFORE_SCALING: usize = 2;
/// With a larger constant, automata are slow to refute what a table that it outgrows suggests.
const LARGEST_FOR_AUTOMATA: u32 = 200;
const SIDE_BEFORE_ROWS: usize = 128;

/// What a guess is made from: the box alone, or a part of the table that is cheap to extend far beyond it.
enum Source<'a> {
    Box(&'a Guesser),
    Axes,
    Rows,
}

pub enum Trial {
    Proved(Law),
    /// With the largest coordinate of a position at which it goes wrong.
    Refuted(Int),
    /// Why it is neither, and whether more time might help.
    Open(String, bool),
}

/// A guess that is neither proved nor refuted.
struct Candidate {
    form: Form,
    /// The side of the box that it was fitted to, unless that was rows of losing pairs.
    fitted_to: Option<usize>,
    unproved_because: String,
    deserves_more_time: bool,
}

pub fn find_law(known: &mut Knowledge, measure: Measure, budget: &Budget) -> Result<(), Halt> {
    let has_row = known.game.shape().row().is_some();
    if let Some(law) = law_from_smaller_constants(known, measure, LARGE, &policy::SMALLER_CONSTANTS.of(budget))? {
        let is_in_reach = known.tables.is_some() && largest_constant(known) <= BEYOND_TABLES.into();
        if known.laws.learn(law).evidence() == Evidence::Proved || !is_in_reach {
            return Ok(());
        }
    }
    if known.learn_from_quotient(budget)? {
        return Ok(());
    }
    let tabled = known.tables.as_ref().filter(|tables| tables.plan(measure).is_some());
    if tabled.is_some_and(|tables| {
        tables.rules.game.leaving[3].is_empty()
            && tables.rules.game.most_taken().is_some_and(|most| most <= BEYOND_TABLES.into())
    }) {
        return find_period(known, measure, budget);
    }
    if measure == Measure::Outcome && !known.game.misere && known.game.program().is_some_and(|program| program.splits())
    {
        search_for_law(known, Measure::Grundy, &policy::GRUNDY_FOR_OUTCOMES.of(budget))?;
        if known.laws.get(measure).is_some() {
            return Ok(());
        }
    }
    if has_row {
        return lists::find_law(known, measure, budget);
    }
    guess_and_prove(known, measure, budget)?;
    attempt(restate(known, measure, &policy::RESTATING.of(budget))).map(drop)
}

fn largest_constant(known: &Knowledge) -> Int {
    known.game.program().and_then(|program| program.constants().pop_last()).unwrap_or_default()
}

/// The small numbers that the rules mention, the largest first.
pub fn hints(known: &Knowledge) -> Vec<u32> {
    let constants = known.game.program().map(Program::constants).unwrap_or_default();
    constants.iter().rev().filter_map(|constant| constant.try_into().ok()).collect()
}

/// For games whose every period is provable, so that there is nothing to do but grow the table.
fn find_period(known: &mut Knowledge, measure: Measure, budget: &Budget) -> Result<(), Halt> {
    let growing = &if known.options.strict { budget.clone() } else { policy::GROWING_TO_A_PERIOD.of(budget) };
    let Err(stop) = attempt(known.grow_table(measure, usize::MAX, true, growing))? else { return Ok(()) };
    // The outcomes of a splitting game may settle, though its Grundy values do not.
    let column = known.tables.as_ref().and_then(|tables| tables.column(measure));
    let Some(column) = column.filter(|column| column.measure() != measure && !known.options.strict) else {
        return Err(stop.into());
    };
    let (len, outcome) = (column.len(), |heap: usize| column.get(heap).min(1));
    let values: Vec<u32> = (0..(len / 2).min(MOST_CELLS_GUESSED)).map(outcome).collect();
    let sample = Sample { names: Vec::new(), sides: vec![values.len()], bounded: vec![false], values, measure };
    if let Some(Form::Periodic(law)) = Guesser::Period.guess(&sample, budget)?
        && let Some(len) = column.outcomes_following(&law, budget)?
    {
        let unproved_because =
            "the outcomes of a game that splits follow only from a period of its Grundy values".to_owned();
        let candidate = Candidate {
            form: Form::Periodic(law),
            fitted_to: Some(sample.sides[0]),
            unproved_because,
            deserves_more_time: false,
        };
        conjecture(known, &candidate, measure, len, budget)?;
    }
    Err(stop.into())
}

fn guess_and_prove(known: &mut Knowledge, measure: Measure, budget: &Budget) -> Result<(), Halt> {
    let Some(arity) = known.game.rules.coordinates().and(known.game.shape().arity()) else { return Ok(()) };
    let provable = known.induction().is_some_and(|induction| induction.has_automata());
    if known.options.strict && known.induction().is_none_or(|it| it.limitation().is_some()) && known.tables.is_none() {
        return Ok(());
    }
    let testing = policy::TESTING[usize::from(provable)].of(budget);
    let (bounds, guessers) = (bounds(known, arity), Guesser::all(&hints(known)));
    let (mut candidates, mut tried, mut least_side): (Vec<Candidate>, _, _) = (Vec::new(), HashSet::new(), 0);
    let ladder = ladder(known, &bounds);
    // A conjecture from the same rules with smaller constants.
    let mut general = known.laws.get(measure).filter(|law| law.checked_to().is_none()).map(|law| Law::clone(law));
    for (step, &side) in ladder.iter().enumerate() {
        if step == TABLES_BEFORE_SCALING && known.laws.get(measure).is_none() && largest_constant(known) < LARGE.into()
        {
            let allowed = &policy::MODERATE_CONSTANTS.of(budget);
            general = attempt(law_from_smaller_constants(known, measure, large_beside_tables(arity), allowed))?
                .ok()
                .flatten();
            if general.iter().any(|law| known.laws.learn(law.clone()).evidence() == Evidence::Proved) {
                return Ok(());
            }
        }
        // A counterexample just beyond the next box makes that box useless.
        if side * 2 < least_side
            && ladder.get(step + 1).is_some_and(|&next| next <= 4 * least_side)
            && candidates.is_empty()
        {
            continue;
        }
        let (sample, is_sum) = sample(known, side, &bounds, measure, budget)?;
        known.laws.first_terms[measure as usize] = first_terms(&sample);
        let is_false =
            |law: &mut Law| matches!(misfits(law.form(), &sample, stride(&sample), budget).next(), Some(Ok(_)));
        if let Some(law) = general.take_if(is_false) {
            known.laws.forget_conjecture(law.measure());
        }
        // The constants that outgrow the tables would outgrow a long trial too.
        candidates.iter_mut().for_each(|candidate| candidate.deserves_more_time &= general.is_none());
        let may_wait = step + 1 < ladder.len() && sample.values.len() < MOST_CELLS_AWAITED && !known.options.strict;
        if known.laws.proved(measure).is_some()
            || test_candidates(known, &mut candidates, (&sample, side), may_wait, budget)?
        {
            return Ok(());
        }
        if let Some(law) = &general {
            // It knows more than a guess from a table that the constants outgrow.
            known.laws.forget_conjecture(measure);
            known.laws.learn(law.clone());
        }
        let has_guess = !candidates.is_empty() && (known.options.strict || known.laws.get(measure).is_some());
        if has_guess && testing.check().is_err() || general.is_some() && sample.values.len() >= MOST_CELLS_AWAITED {
            break;
        }
        let is_past_automata = general.is_some() && largest_constant(known) > LARGEST_FOR_AUTOMATA.into();
        let guessers = guessers.iter().filter(|guesser| match guesser {
            Guesser::Period => true,
            Guesser::Automaton(_) if is_past_automata => false,
            _ => sample.values.len() <= MOST_CELLS_GUESSED,
        });
        let sources = is_sum.then_some(Source::Axes).into_iter().chain(guessers.map(Source::Box));
        for source in sources.chain((side == SIDE_BEFORE_ROWS).then_some(Source::Rows)) {
            let guess = match source {
                Source::Box(guesser) => guesser.guess(&sample, budget)?,
                Source::Axes => guess_sum_of_axes(known, &sample, budget)?,
                Source::Rows => guess_from_rows(known, &sample, budget)?,
            };
            let Some(form) = guess.filter(|form| can_be_typed(form, &known.game)) else { continue };
            let is_tried = !tried.insert(fingerprint(&form));
            if is_tried || misfits(&form, &sample, stride(&sample), budget).next().is_some() {
                continue;
            }
            match trial(known, &form, measure, &policy::FIRST_TRIAL.of(budget))? {
                Trial::Proved(law) => {
                    known.laws.learn(law);
                    return Ok(());
                }
                Trial::Refuted(at) => {
                    least_side = least_side.max(at.to_usize().filter(|&at| at < 16 * side).unwrap_or(0))
                }
                Trial::Open(unproved_because, deserves_more_time) => {
                    let fitted_to = (!matches!(source, Source::Rows)).then_some(side);
                    candidates.push(Candidate { form, fitted_to, unproved_because, deserves_more_time });
                }
            }
        }
    }
    // There is no larger table to earn them their long trial.
    for candidate in candidates.iter().filter(|candidate| candidate.deserves_more_time) {
        if let Trial::Proved(law) = trial(known, &candidate.form, measure, &policy::SECOND_TRIAL.of(budget))? {
            known.laws.learn(law);
            break;
        }
    }
    Ok(())
}

/// For a spot check.
pub fn stride(sample: &Sample) -> usize {
    (sample.values.len() / SPOT_CHECKS) | 1
}

/// Tests the candidates on a box that they were not fitted to. Each that passes gets another try at a proof if it is
/// due one, and the first may become the conjecture. Says whether a proof succeeded.
fn test_candidates(
    known: &mut Knowledge,
    candidates: &mut Vec<Candidate>,
    (sample, side): (&Sample, usize),
    may_wait: bool,
    budget: &Budget,
) -> Result<bool, Halt> {
    let (measure, mut at) = (sample.measure, 0);
    while let Some(candidate) = candidates.get_mut(at) {
        let mut stands = match misfits(&candidate.form, sample, 1, budget).next() {
            Some(Err(Halt::Stop(stop))) if stop != Stop::Digits => return Err(stop.into()),
            misfit => misfit.is_none(),
        };
        // A longer table may now meet a theorem's conditions.
        let tabled = matches!(candidate.form, Form::Periodic(_)) && known.tables.is_some();
        if stands
            && may_wait
            && candidate.deserves_more_time
            && !tabled
            && untested_below(known, side, budget)?.is_some()
        {
            return Ok(false);
        }
        if stands && (candidate.deserves_more_time || tabled) {
            let allowed = if std::mem::take(&mut candidate.deserves_more_time) && !tabled {
                policy::SECOND_TRIAL
            } else {
                policy::LATER_TRIAL
            };
            match trial(known, &candidate.form, measure, &allowed.of(budget))? {
                Trial::Proved(law) => return Ok(known.laws.learn(law).evidence() == Evidence::Proved),
                trial => stands = matches!(trial, Trial::Open(..)),
            }
        }
        if stands && at == 0 && !known.options.strict {
            stands = conjecture(known, candidate, measure, side, budget)?;
        }
        if !stands && at == 0 {
            known.laws.forget_conjecture(measure);
        }
        if stands { at += 1 } else { drop(candidates.remove(at)) }
    }
    Ok(false)
}

/// Learns a candidate that holds below `side`, if it passes vetting. Says whether it may still be true.
fn conjecture(
    known: &mut Knowledge,
    candidate: &Candidate,
    measure: Measure,
    side: usize,
    budget: &Budget,
) -> Result<bool, Stop> {
    let checked = side - 1;
    let fitted = match candidate.fitted_to {
        Some(side) => format!("the positions up to {}, and holds for all", side - 1),
        None => "the losing pairs of the first rows, and holds for all positions".to_owned(),
    };
    let vetting = vet(known, &candidate.form, measure, side, budget)?;
    if let Some(objection) = vetting.objection(checked) {
        known.laws.drop_conjecture(measure, &objection);
        return Ok(matches!(vetting, Vetting::Untested(_)));
    }
    let reasoning = vec![
        format!("It was fitted to {fitted} up to {checked}."),
        format!("It is not proved: {}.", candidate.unproved_because),
    ];
    known.laws.learn(Law::conjectured(
        measure,
        candidate.form.clone(),
        known.domain.clone(),
        reasoning,
        Some(checked as u64),
    ));
    Ok(true)
}

pub fn trial(known: &mut Knowledge, form: &Form, measure: Measure, budget: &Budget) -> Result<Trial, Halt> {
    let tried = attempt(try_to_prove(known, form, measure, budget).map_err(Halt::from))?;
    Ok(tried.unwrap_or_else(|stop| match stop {
        Stop::Time | Stop::Effort => Trial::Open("the prover was still at work at the limit".to_owned(), true),
        _ => Trial::Open("its automata grew too large".to_owned(), false),
    }))
}

fn try_to_prove(known: &mut Knowledge, form: &Form, measure: Measure, budget: &Budget) -> Result<Trial, Stop> {
    let Some(prover) = &mut known.prover else {
        return Ok(Trial::Open("brute force proves nothing".to_owned(), false));
    };
    if let (Form::Periodic(law), Some(tables), Measure::Grundy) = (form, &known.tables, measure)
        && let Some(column) = tables.column(measure).filter(|_| law.saltus > 0)
        && let method = (ByPeriod { law, measure, table: &|heap| column.get(heap), len: column.len() })
        && let Attempt::Proved(law) = prover.prove(&method, budget)?
    {
        return Ok(Trial::Proved(law));
    }
    Ok(match prover.prove(&ByInduction { form, measure, ranking: None }, budget)? {
        Attempt::Proved(law) => Trial::Proved(law),
        Attempt::Open(reason) => Trial::Open(reason, false),
        Attempt::Refuted(failures) => {
            let position = failures.smallest(known.domain.coordinates.len(), budget).ok().flatten();
            Trial::Refuted(position.into_iter().flatten().max().unwrap_or_default())
        }
    })
}

/// Axes are cheap to extend, unless moves lead far away from them.
fn guess_sum_of_axes(known: &mut Knowledge, sample: &Sample, budget: &Budget) -> Result<Option<Form>, Halt> {
    let brief = &policy::EXTENDING_AXES.of(budget);
    for stretch in [1, 4, 16] {
        let axis = |axis: usize| {
            let length = sample.sides[axis] * if sample.bounded[axis] { 1 } else { stretch };
            let sides: Vec<usize> = (0..sample.arity()).map(|other| if other == axis { length } else { 1 }).collect();
            known.searcher.grid(&sides, brief)
        };
        let Ok(axes) = attempt((0..sample.arity()).map(axis).collect::<Result<Vec<_>, _>>())? else { break };
        if let Some(tree) = sum_of_axes(&axes, budget)? {
            return Ok(Some(Form::Formula(Arc::new(Formula::new(tree, &sample.names, &[])), Measure::Grundy)));
        }
    }
    Ok(None)
}

/// The sieve finds the losing pairs of thousands of rows.
fn guess_from_rows(known: &mut Knowledge, sample: &Sample, budget: &Budget) -> Result<Option<Form>, Stop> {
    let Some(sieve) = (sample.arity() == 2).then(|| sieve(known)).flatten() else { return Ok(None) };
    let pairs = pairs_by_offsets(sample, |sides| sieve.losses(sides, |_| {}, budget), budget)?;
    Ok(pairs.map(|pairs| Form::Automaton(Arc::new(pairs), sample.measure)))
}

/// A law that cannot be typed back could go into no certificate.
pub fn can_be_typed(form: &Form, game: &Game) -> bool {
    !matches!(form, Form::Formula(formula, _) if !formula.can_be_typed(game.definitions()))
}

/// The same for two guesses only if they are the same law.
fn fingerprint(form: &Form) -> String {
    match form {
        Form::Formula(formula, _) => formula.source.text.clone(),
        other => format!("{other:?}"),
    }
}
