//! Guesses at the law of inputs that are numbers: a shorter way to say a proved law, or a conjecture.

use std::sync::Arc;

use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::game::{Builtin, Clause, Comparison, Expr, Formula, Game, Halt, Int, Position, Program, Status};
use sprague_proof::ByComparison;
use sprague_proof::law::{Form, Law, Measure};

use crate::guess::{ABSENT, Guesser, Sample};
use crate::knowledge::Knowledge;
use crate::{Solver, attempt};

const LEAST_NEW_INPUTS: usize = 16;
const MOST_CELLS: usize = 1 << 14;
/// A formula that is no longer is left as it is.
const SHORT_FORMULA: usize = 24;

/// The measure of an input that is legal and not won at once.
type Valuer<'a> = &'a mut dyn FnMut(&Position, &mut Meter) -> Result<Int, Halt>;

/// Each is twice the last.
pub fn sides(arity: usize) -> impl Iterator<Item = usize> {
    let first: usize = *[32, 8, 4].get(arity - 1).unwrap_or(&2);
    let fits = move |side: &usize| side.checked_pow(arity as u32).is_some_and(|cells| cells <= MOST_CELLS);
    std::iter::successors(Some(first), |side| Some(2 * side)).take_while(fits)
}

/// By search alone.
pub fn searched(game: &Game, played: &mut Solver, input: &Position, budget: &Budget) -> Result<Int, Halt> {
    Ok(played.known.searcher.value(&game.started(input, budget)?, budget)?.into())
}

pub fn sample(game: &Game, side: usize, measure: Measure, value: Valuer, budget: &Budget) -> Result<Sample, Halt> {
    let (names, meter) = (game.rules.coordinates().unwrap_or_default().to_vec(), &mut budget.meter());
    let (sides, bounded) = (vec![side; names.len()], vec![false; names.len()]);
    let mut sample = Sample { names, sides, bounded, values: Vec::new(), measure };
    for cell in 0..sample.sides.iter().product() {
        meter.spend(32)?;
        let input = Position::at(sample.point(cell));
        sample.values.push(match (game.rules.status(&input, meter)?, measure) {
            (Status::Illegal, _) | (Status::Win, Measure::Grundy) => ABSENT,
            (Status::Win, Measure::Outcome) => 1,
            _ => {
                u32::try_from(measure.of(value(&input, meter)?)).ok().filter(|&it| it != ABSENT).ok_or(Stop::Digits)?
            }
        });
    }
    Ok(sample)
}

/// Whether the start accepts enough inputs that the last, smaller table did not hold. Any formula fits none.
pub fn is_telling(sample: &Sample) -> bool {
    let is_new = |cell: &usize| sample.point(*cell).iter().any(|&coordinate| 2 * coordinate >= sample.sides[0]);
    (0..sample.values.len()).filter(|&cell| sample.values[cell] != ABSENT).filter(is_new).count() >= LEAST_NEW_INPUTS
}

/// Of the inputs at which the form is wrong, the first with the least sum.
pub fn first_misfit(form: &Form, sample: &Sample, budget: &Budget) -> Result<Option<usize>, Halt> {
    let (mut cells, meter) = (Vec::from_iter(0..sample.values.len()), &mut budget.meter());
    cells.sort_by_cached_key(|&cell| sample.point(cell).iter().sum::<usize>());
    for cell in cells.into_iter().filter(|&cell| sample.values[cell] != ABSENT) {
        meter.spend(16)?;
        if sample.measure.of(form.value(&Position::at(sample.point(cell)), meter)?) != sample.values[cell].into() {
            return Ok(Some(cell));
        }
    }
    Ok(None)
}

fn fits(form: &Form, sample: &Sample, budget: &Budget) -> Result<bool, Stop> {
    match first_misfit(form, sample, budget) {
        Err(Halt::Stop(stop)) if stop != Stop::Digits => Err(stop),
        misfit => Ok(matches!(misfit, Ok(None))),
    }
}

fn guesses(sample: &Sample, budget: &Budget) -> Result<Vec<Form>, Stop> {
    Guesser::all(&[]).into_iter().filter_map(|guesser| guesser.guess(sample, budget).transpose()).collect()
}

/// That a number, or the next, lies in one of the sequences that automata can read. Losses so sparse suit no guesser.
fn memberships() -> impl Iterator<Item = Expr> {
    (0..2).map(|offset| Expr::slot(0).plus(offset)).flat_map(|n| {
        let powers = (2..=10).map(|base| Expr::call(Builtin::Powers, [base.into(), n.clone()]));
        let sequences = Vec::from_iter(powers.chain([Expr::call(Builtin::Fibonacci, [n.clone()])]));
        sequences.into_iter().map(move |sequence| n.clone().compare(Comparison::In, sequence))
    })
}

/// A proved law, as a shorter formula if one is found and shown to be equal.
pub fn shortened(known: &mut Knowledge, law: &Arc<Law>, measure: Measure, budget: &Budget) -> Result<Arc<Law>, Stop> {
    let stated = if law.measure() == measure { law.formula() } else { law.outcomes().formula() };
    let length = stated.map_or(usize::MAX, |formula| formula.to_string().len());
    let side = known.game.shape().arity().and_then(|arity| sides(arity).take(3).last());
    let (Some(side), Some(prover)) = (side.filter(|_| length > SHORT_FORMULA), &mut known.prover) else {
        return Ok(law.clone());
    };
    let mut search = || -> Result<Option<Law>, Halt> {
        let sample = sample(&known.game, side, measure, &mut |input, meter| law.value(input, meter), budget)?;
        let mut formulas =
            Vec::from_iter(guesses(&sample, budget)?.iter().filter_map(|it| it.formula(measure, &sample.names)));
        for member in memberships().filter(|_| measure == Measure::Outcome && sample.arity() == 1) {
            let formula = Formula::new(member, &sample.names, &[]);
            formulas
                .extend(fits(&Form::Formula(Arc::new(formula.clone()), measure), &sample, budget)?.then_some(formula));
        }
        formulas.retain(|formula| formula.to_string().len() < length && formula.can_be_typed(known.game.definitions()));
        formulas.sort_by_cached_key(|formula| formula.to_string().len());
        for formula in formulas.into_iter().map(Arc::new) {
            if let Some(equal) = prover.prove(&ByComparison { formula: &formula, measure, law }, budget)?.proved() {
                return Ok(Some(equal));
            }
        }
        Ok(None)
    };
    match search() {
        Err(Halt::Stop(Stop::Interrupted)) => Err(Stop::Interrupted),
        found => Ok(found.ok().flatten().map_or_else(|| law.clone(), Arc::new)),
    }
}

/// No table up to `checked` can show what the rules do at a larger constant.
pub fn untested_constant(played: &Solver, checked: usize) -> Option<Int> {
    let (program, reach) = (played.game().program()?, Int::from(checked / 2));
    // The conditions of the start only refuse input, as a statement's limits do.
    let mut start = program.start.as_ref()?.rule.clone();
    start.clauses.retain(|clause| !matches!(clause, Clause::If(_)));
    let rules = program.rules.iter().cloned().chain([start]).collect();
    Program { rules, ..program.clone() }.constants().pop_last().filter(|largest| *largest > reach)
}

/// A guess that holds on a table at least four times as wide as the one that it was fitted to.
pub fn conjecture(
    known: &mut Knowledge,
    played: &mut Solver,
    measure: Measure,
    budget: &Budget,
) -> Result<Option<Arc<Law>>, Halt> {
    if let Some(law) = known.laws.get(measure) {
        return Ok(Some(law.clone()));
    }
    let (game, mut candidates, mut checked) = (known.game.clone(), Vec::<(Form, usize)>::new(), 0);
    let mut grow = || -> Result<(), Halt> {
        for side in sides(known.domain.coordinates.len()) {
            let sample = sample(&game, side, measure, &mut |input, _| searched(&game, played, input, budget), budget)?;
            let mut standing = Vec::new();
            for candidate in &candidates {
                standing.extend(fits(&candidate.0, &sample, budget)?.then(|| candidate.clone()));
            }
            candidates = standing;
            if !is_telling(&sample) {
                continue;
            }
            checked = side - 1;
            if candidates.is_empty() {
                candidates.extend(guesses(&sample, budget)?.into_iter().map(|form| (form, side)));
            }
        }
        Ok(())
    };
    match attempt(grow()) {
        Err(Halt::Stop(Stop::Endless)) => return Ok(None),
        grown => grown?.ok(),
    };
    let is_sound = |(form, side): &(Form, usize)| {
        4 * side <= checked + 1
            && !matches!(form, Form::Formula(formula, _) if !formula.can_be_typed(game.definitions()))
    };
    let found = candidates.into_iter().find(is_sound).filter(|_| untested_constant(played, checked).is_none());
    Ok(found.map(|(form, side)| {
        let reasoning = vec![
            format!("It was fitted to the inputs up to {}, and holds for all up to {checked}.", side - 1),
            "It is not proved: that takes a proved law of the positions that they lead to.".to_owned(),
        ];
        known.laws.learn(Law::conjectured(measure, form, known.domain.clone(), reasoning, Some(checked as u64)))
    }))
}
