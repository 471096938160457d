//! Says a law in the shortest way found.

use sprague_core::game::joined;

use super::{Form, Law, Measure, Periodic};

/// How long the formula of a periodic law may be.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    /// Where the period alone can stand in for it.
    Readable,
    /// As a part of a larger formula, for which nothing can.
    Workable,
}

pub fn is_zero(formula: &str) -> String {
    let needs_brackets = !formula.starts_with("def ") && (formula.contains("if ") || formula.contains(" xor "));
    if needs_brackets { format!("({formula}) == 0") } else { format!("{formula} == 0") }
}

pub fn sentence(law: &Law, coordinates: &[String]) -> String {
    let position = match coordinates {
        [heap] => heap.clone(),
        tuple => format!("({})", tuple.join(", ")),
    };
    let function = format!("g({})", coordinates.join(", "));
    if let Form::Recurrence(recurrence) = &law.form {
        let lead = if law.measure == Measure::Outcome {
            format!("{position} loses exactly when {function} = 0, where ")
        } else {
            String::new()
        };
        return lead + &recurrence.equations(&position);
    }
    match (law.formula(coordinates), law.measure, law.period()) {
        (Some(formula), ..) if formula.starts_with("def ") => {
            let (definitions, body) = formula.rsplit_once("; ").unwrap_or_default();
            let definitions = definitions.replace("def ", "");
            match law.measure {
                Measure::Grundy if body == function => definitions,
                Measure::Grundy => format!("{function} = {body}, where {definitions}"),
                Measure::Outcome => format!("{position} loses exactly when {body}, where {definitions}"),
            }
        }
        (Some(formula), Measure::Outcome, _) => match in_words(&formula, &position) {
            Some(words) => format!("{position} loses exactly when it {words}: {formula}"),
            None => format!("{position} loses exactly when {formula}"),
        },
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
        (None, _, None) => {
            let machine = match &law.form {
                Form::Automaton(dfa, _) => {
                    format!("an automaton of {} states, reading {position} in {},", dfa.states(), dfa.numeration)
                }
                _ => String::new(),
            };
            if law.measure == Measure::Grundy {
                format!("{machine} gives {function}")
            } else {
                format!("{machine} tells the losses")
            }
        }
    }
}

/// Conditions on binary digits are easier to take in as words.
fn in_words(formula: &str, n: &str) -> Option<&'static str> {
    let known = [
        ("trailing_zeros(n) % 2 == 1 or n == 0", "is 0 or has an odd number of trailing zero bits"),
        ("trailing_zeros(n) % 2 == 1", "has an odd number of trailing zero bits"),
        ("trailing_zeros(n) % 2 == 0", "is 0 or has an even number of trailing zero bits"),
        ("popcount(n) % 2 == 1", "has an odd number of 1 bits"),
        ("popcount(n) % 2 == 0", "has an even number of 1 bits"),
        ("popcount(n) < 2", "is 0 or a power of 2"),
        ("popcount(n + 1) < 2", "is one less than a power of 2"),
    ];
    let general = formula.replace(&format!("({n}"), "(n").replace(&format!("or {n} "), "or n ");
    known.into_iter().find(|(known, _)| *known == general).map(|(_, words)| words)
}

pub fn periodic(law: &Periodic, measure: Measure, n: &str, length: Length) -> Option<String> {
    let (most_listed, most_cases) = if length == Length::Readable { (40, 4) } else { (2000, 100) };
    let period = law.period;
    let heap_in_phase = |residue: usize| law.preperiod + (residue + period - law.preperiod % period) % period;
    // What the repeating part gives when it is carried back to the first period.
    let base = |residue: usize| {
        let heap = heap_in_phase(residue);
        i64::from(law.early(heap)) - (heap / period) as i64 * i64::from(law.saltus)
    };
    let regular = |heap: usize| base(heap % period) + (heap / period) as i64 * i64::from(law.saltus);
    let exceptions = (0..law.preperiod).filter(|&heap| i64::from(law.early(heap)) != regular(heap));
    let exceptions = at_most(exceptions, most_listed)?;
    if measure == Measure::Outcome {
        let residues = at_most((0..period).filter(|&residue| base(residue) == 0), most_listed)?;
        let (extra, missing): (Vec<usize>, Vec<usize>) = exceptions.iter().partition(|&&heap| law.early(heap) == 0);
        return Some(losing_condition(n, period, &residues, &extra, &missing));
    }
    if period > most_listed.min(200) || exceptions.len() > most_cases {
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
        several if several.len() == several[several.len() - 1] + 1 => regular.push(format!("{n} >= {}", several.len())),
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
        _ if limit == Some(members.len() + 1) => {
            format!("{term} != {}", (0..).zip(members).take_while(|(at, m)| at == *m).count())
        }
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
            plus(n.to_owned(), listed(&offsets))
        }
        1 => plus(format!("{n} / {period}"), listed(values)),
        saltus if period == 1 => plus(format!("{saltus} * {n}"), listed(values)),
        saltus => plus(format!("{n} / {period} * {saltus}"), listed(values)),
    }
}

/// A sum that shows neither `+ 0` nor `+ -1`.
pub fn plus(first: String, second: impl ToString) -> String {
    match second.to_string() {
        zero if zero == "0" => first,
        second => second.strip_prefix('-').map_or(format!("{first} + {second}"), |size| format!("{first} - {size}")),
    }
}
