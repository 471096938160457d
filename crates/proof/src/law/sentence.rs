//! Says a law in one sentence.

use sprague_core::formula::Normal;
use sprague_core::game::{Definitions, Formula, Helper, Source, joined};
use sprague_core::syntax::parse_formula;

use super::{Form, Law, Measure, Period};

pub fn of(law: &Law) -> String {
    let coordinates = &law.domain.coordinates;
    let position = match &coordinates[..] {
        [heap] => heap.clone(),
        tuple => format!("({})", tuple.join(", ")),
    };
    let function = format!("g({})", coordinates.join(", "));
    let (is_grundy, loses) = (law.measure == Measure::Grundy, format!("{position} loses exactly when"));
    match (&law.form, law.formula(), law.period()) {
        (Form::Recurrence(recurrence), ..) if is_grundy => recurrence.equations(&position),
        (Form::Recurrence(recurrence), ..) => {
            format!("{loses} {function} = 0, where {}", recurrence.equations(&position))
        }
        (Form::Theorem(theorem), ..) if theorem.measure() == law.measure => theorem.statement().text.to_owned(),
        (Form::Theorem(_), ..) => format!("{loses} {function} = 0"),
        (Form::Started(started), ..) => {
            format!("{position} plays as what `start` makes of it, where {}", started.law.text())
        }
        (Form::Items(heaps), ..) => {
            let total = if is_grundy { format!("{function} is") } else { format!("{loses} 0 is") };
            format!("{total} the xor of the values of its items, where {}", heaps.text())
        }
        (Form::Automaton(dfa, _), ..) => {
            let machine = format!("an automaton of {} states, reading {position} in {},", dfa.states(), dfa.numeration);
            if is_grundy { format!("{machine} gives {function}") } else { format!("{machine} tells the losses") }
        }
        (_, Some(formula), _) if !formula.own_helpers().is_empty() => {
            let text = |span| formula.source.excerpt(span);
            let defined = |it: &Helper| format!("{}({}) = {}", it.name, it.arguments.join(", "), text(it.body.span));
            let (definitions, body) =
                (joined(formula.own_helpers().iter().map(defined), "; "), text(formula.body.span));
            match is_grundy {
                true if formula.sole_function().is_some_and(|helper| helper.name == "g") => definitions,
                true => format!("{function} = {body}, where {definitions}"),
                false => format!("{loses} {body}, where {definitions}"),
            }
        }
        (_, Some(formula), _) if is_grundy => format!("{function} = {formula}"),
        (_, Some(formula), _) => match in_words(&formula) {
            Some(words) => format!("{loses} it {words}: {formula}"),
            None => format!("{loses} {formula}"),
        },
        (_, None, period) => {
            let Period { preperiod, period, saltus } = period.unwrap_or_default();
            let rise = if saltus.is_zero() { String::new() } else { format!(" + {saltus}") };
            match is_grundy {
                true => format!("g({position} + {period}) = {function}{rise}, for {position} >= {preperiod}"),
                false => format!("{position} + {period} has the outcome of {position}, for {position} >= {preperiod}"),
            }
        }
    }
}

/// Conditions on binary digits are easier to take in as words.
fn in_words(formula: &Formula) -> Option<&'static str> {
    let known = [
        ("trailing_zeros(n) % 2 == 1 or n == 0", "is 0 or has an odd number of trailing zero bits"),
        ("trailing_zeros(n) % 2 == 1", "has an odd number of trailing zero bits"),
        ("trailing_zeros(n) % 2 == 0", "is 0 or has an even number of trailing zero bits"),
        ("popcount(n) % 2 == 1", "has an odd number of 1 bits"),
        ("popcount(n) % 2 == 0", "has an even number of 1 bits"),
        ("popcount(n) < 2", "is 0 or a power of 2"),
        ("popcount(n + 1) < 2", "is one less than a power of 2"),
    ];
    let normal = Normal::of_formula(formula).filter(|_| formula.coordinates.len() == 1)?;
    let parsed = |text| parse_formula(Source::new("", text), &["n".to_owned()], &Definitions::default()).ok();
    let is_same = |text| parsed(text).and_then(|known| Normal::of_formula(&known)).is_some_and(|known| known == normal);
    known.into_iter().find(|(text, _)| is_same(*text)).map(|(_, words)| words)
}
