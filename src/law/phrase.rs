//! Says a law in the shortest way found.

use super::{Law, Measure, Periodic};
use crate::game::joined;

/// A periodic law with more numbers than this is given by its period alone.
const MOST_LISTED: usize = 40;

pub fn sentence(law: &Law, coordinates: &[String]) -> String {
    let position = match coordinates {
        [heap] => heap.clone(),
        tuple => format!("({})", tuple.join(", ")),
    };
    let function = format!("g({})", coordinates.join(", "));
    match (law.formula(coordinates), law.measure, law.period()) {
        (Some(formula), Measure::Outcome, _) => format!("{position} loses exactly when {formula}"),
        (Some(formula), Measure::Grundy, _) if formula.starts_with("def ") => formula,
        (Some(formula), Measure::Grundy, _) => format!("{function} = {formula}"),
        (None, Measure::Outcome, Some(period)) => {
            format!(
                "{position} + {} has the outcome of {position}, for {position} >= {}",
                period.period, period.preperiod
            )
        }
        (None, Measure::Grundy, Some(period)) => {
            let rise = if period.saltus.is_zero() { String::new() } else { format!(" + {}", period.saltus) };
            format!("g({position} + {}) = {function}{rise}, for {position} >= {}", period.period, period.preperiod)
        }
        (None, _, None) => format!("an automaton reads the digits of {position}"),
    }
}

pub fn periodic(law: &Periodic, measure: Measure, n: &str) -> Option<String> {
    let period = law.period;
    let heap_in_phase = |residue: usize| law.preperiod + (residue + period - law.preperiod % period) % period;
    // What the repeating part gives when it is carried back to the first period.
    let base = |residue: usize| {
        let heap = heap_in_phase(residue);
        i64::from(law.early(heap)) - (heap / period) as i64 * i64::from(law.saltus)
    };
    let regular = |heap: usize| base(heap % period) + (heap / period) as i64 * i64::from(law.saltus);
    let exceptions = (0..law.preperiod).filter(|&heap| i64::from(law.early(heap)) != regular(heap));
    let exceptions = at_most(exceptions, MOST_LISTED)?;
    if measure == Measure::Outcome {
        let residues = at_most((0..period).filter(|&residue| base(residue) == 0), MOST_LISTED)?;
        let (extra, missing): (Vec<usize>, Vec<usize>) = exceptions.iter().partition(|&&heap| law.early(heap) == 0);
        return Some(losing_condition(n, period, &residues, &extra, &missing));
    }
    if period + 2 * exceptions.len() > MOST_LISTED {
        return None;
    }
    let cases = exceptions.iter().map(|&heap| format!("if {n} == {heap} then {} else ", law.early(heap)));
    Some(cases.collect::<String>() + &repeating_values(n, &(0..period).map(base).collect::<Vec<_>>(), law.saltus))
}

fn at_most(items: impl Iterator<Item = usize>, most: usize) -> Option<Vec<usize>> {
    Some(items.take(most + 1).collect::<Vec<_>>()).filter(|items| items.len() <= most)
}

fn losing_condition(n: &str, period: usize, residues: &[usize], extra: &[usize], missing: &[usize]) -> String {
    let mut regular = Vec::new();
    if residues.len() < period {
        regular.push(membership(&format!("{n} % {period}"), residues, Some(period)));
    }
    match missing {
        [] => {}
        [only] => regular.push(format!("{n} != {only}")),
        several => regular.push(format!("{n} not in {}", set(several))),
    }
    let regular =
        (!residues.is_empty()).then(|| if regular.is_empty() { "true".to_owned() } else { regular.join(" and ") });
    let cases: Vec<String> =
        regular.into_iter().chain((!extra.is_empty()).then(|| membership(n, extra, None))).collect();
    if cases.is_empty() { "false".to_owned() } else { cases.join(" or ") }
}

/// That `term` is one of the ascending `members`; `limit` is above every value that the term takes.
pub fn membership(term: &str, members: &[usize], limit: Option<usize>) -> String {
    let is_run = members.windows(2).all(|pair| pair[1] == pair[0] + 1);
    match members {
        [only] => format!("{term} == {only}"),
        [0, .., last] if is_run => format!("{term} < {}", last + 1),
        [first, .., last] if is_run && limit == Some(last + 1) => format!("{term} >= {first}"),
        _ => format!("{term} in {}", set(members)),
    }
}

fn set(members: &[usize]) -> String {
    let runs = members.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, _, _, .., last] => format!("{first}..{last}"),
        short => joined(short, ", "),
    });
    format!("{{{}}}", joined(runs, ", "))
}

/// `values[n % period] + saltus * (n / period)`, or something shorter that equals it.
fn repeating_values(n: &str, values: &[i64], saltus: u32) -> String {
    let period = values.len();
    let width = values.iter().take_while(|&&value| value == 0).count().max(1);
    let counts_up = values.iter().enumerate().all(|(residue, &value)| value == (residue / width) as i64);
    let per = |term: String| if width == 1 { term } else { format!("{term} / {width}") };
    let listed = |values: &[i64]| match values {
        [only] => only.to_string(),
        _ => format!("[{}][{n} % {period}]", joined(values, ", ")),
    };
    match saltus as usize {
        0 if counts_up && period > 1 => per(format!("{n} % {period}")),
        0 => listed(values),
        saltus if counts_up && saltus * width == period => per(n.to_owned()),
        saltus if saltus == period => {
            let offsets: Vec<i64> = values.iter().zip(0..).map(|(value, residue)| value - residue).collect();
            format!("{n} + {}", listed(&offsets)).replace("+ -", "- ")
        }
        1 => format!("{n} / {period} + {}", listed(values)),
        saltus => format!("{n} / {period} * {saltus} + {}", listed(values)),
    }
}
