//! What people are shown: a short formula in place of a law that is hard to read, and first terms where there is none.

use sprague_core::budget::Budget;
use sprague_core::game::{Halt, Position, joined};
use sprague_proof::ByComparison;
use sprague_proof::law::{Form, Measure};

use super::discovery::{Trial, can_be_typed, hints, stride, trial};
use super::sampling::{bounds, ladder, misfits, sample_by_law};
use crate::guess::{ABSENT, Guesser, Sample};
use crate::knowledge::Knowledge;

/// In letters. A formula of no more is left as it is, and one of more is no better than an automaton.
const SHORT: usize = 48;
const LONGEST: usize = 400;
const MOST_CELLS: usize = 1 << 15;
const TERMS: usize = 20;
const TUPLES: usize = 10;

/// Searches for a shorter formula than that of the proved law, and proves it too.
pub fn restate(known: &mut Knowledge, measure: Measure, budget: &Budget) -> Result<(), Halt> {
    let Some(law) = known.laws.proved(measure).filter(|law| law.measure() == measure).cloned() else { return Ok(()) };
    let mut length = match law.form() {
        Form::Formula(formula, _) => formula.source.text.len(),
        Form::Automaton(..) => LONGEST,
        _ => return Ok(()),
    };
    let (bounds, guessers) = (bounds(known, known.domain.coordinates.len()), Guesser::all(&hints(known)));
    let (first_length, cells) = (length, |side: usize| bounds.iter().map(|it| it.unwrap_or(side)).product::<usize>());
    for side in ladder(known, &bounds).into_iter().take_while(|&side| cells(side) <= MOST_CELLS) {
        if length <= SHORT || length < first_length {
            break;
        }
        let sample = sample_by_law(&known.game, &law, side, &bounds, budget)?;
        for guesser in guessers.iter().filter(|guesser| guesser.gives_formulas()) {
            let Some(form @ Form::Formula(formula, gives)) = &guesser.guess(&sample, budget)? else { continue };
            if formula.source.text.len() >= length
                || !can_be_typed(form, &known.game)
                || misfits(form, &sample, stride(&sample), budget).next().is_some()
            {
                continue;
            }
            // An automaton is compared sooner than the induction is done again.
            let proved = match (&mut known.prover, law.form()) {
                (Some(prover), Form::Automaton(..)) if *gives == measure => {
                    prover.prove(&ByComparison { formula, measure, law: &law }, budget)?.proved()
                }
                _ => {
                    if let Trial::Proved(law) = trial(known, form, measure, budget)? {
                        Some(law)
                    } else {
                        None
                    }
                }
            };
            if let Some(shorter) = proved {
                length = formula.source.text.len();
                known.laws.restate(shorter);
            }
        }
    }
    Ok(())
}

/// As the OEIS takes them: numbers with commas between them, and a table by its antidiagonals.
pub fn first_terms(sample: &Sample) -> Option<String> {
    const MOST_SORTED: usize = 1 << 16;
    let side = (1..)
        .take_while(|side: &usize| side.checked_pow(sample.arity() as u32).is_some_and(|it| it <= MOST_SORTED))
        .last()?;
    let sides = Vec::from_iter(sample.sides.iter().map(|&own| own.min(side)));
    let reach = sample.free_axes().map(|axis| sides[axis]).min().unwrap_or(usize::MAX);
    let mut points = Vec::new();
    crate::guess::all_points(&sides, |point| {
        let value = sample.at(point.iter().copied());
        let is_shown = if sample.measure == Measure::Outcome { value == 0 } else { value != ABSENT };
        points.extend((is_shown && point.iter().sum::<usize>() < reach).then(|| (point.to_vec(), value)));
        true
    });
    points.sort_by_key(|(point, _)| point.iter().sum::<usize>());
    let (subject, terms) = match (sample.measure, sample.arity()) {
        (Measure::Outcome, arity) => {
            let losses = points.iter().take(if arity == 1 { TERMS } else { TUPLES });
            ("losing positions", joined(losses.map(|it| Position::at(it.0.iter().copied())), ", "))
        }
        (_, arity) => {
            let subject = if arity == 1 { "Grundy values" } else { "Grundy values, by antidiagonals," };
            (subject, joined(points.iter().take(TERMS + TUPLES).map(|it| it.1), ", "))
        }
    };
    (!terms.is_empty()).then(|| format!("the first {subject} are {terms}"))
}
