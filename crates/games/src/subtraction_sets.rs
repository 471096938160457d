//! Subtraction sets, rewritten as rules so that every engine sees one kind of game.

use sprague_core::game::{Amounts, Diagnostic, Int, Progression, abridged, joined};
use sprague_core::syntax::{Parsed, parse_natural, plain_text, refuse_doubtful_set};

/// The rules of `sub:LIST`.
pub fn subtraction_rules(list: &str) -> Parsed<String> {
    let amounts = parse_amounts(list)?;
    if amounts.is_empty() {
        return Err(Diagnostic::new("`sub:` needs the amounts that a move may take").help("write sub:3,5 or sub:2..7"));
    }
    Ok(rules_taking(amounts.progressions()))
}

/// The rules of `allbut:LIST`.
pub fn all_but_rules(list: &str) -> Parsed<String> {
    let (mut allowed, mut next) = (Vec::new(), Some(Int::ONE));
    for barred in parse_amounts(list)?.progressions() {
        if let Some(first) = next.filter(|first| *first < barred.first) {
            allowed.push(Progression { first, last: Some(&barred.first - Int::ONE), step: Int::ONE });
        }
        next = barred.last.as_ref().map(|last| last + Int::ONE);
    }
    allowed.extend(next.map(|first| Progression { first, last: None, step: Int::ONE }));
    Ok(if allowed.is_empty() { "n -> end\n".to_owned() } else { rules_taking(&allowed) })
}

fn rules_taking(runs: &[Progression]) -> String {
    const LONGEST_LISTED_RUN: u8 = 3;
    let (mut listed, mut ranges) = (Vec::new(), Vec::new());
    for run in runs {
        match &run.last {
            Some(last) if last - &run.first < LONGEST_LISTED_RUN.into() => {
                listed.extend((0..LONGEST_LISTED_RUN).map(|step| &run.first + step).filter(|amount| amount <= last));
            }
            Some(last) => ranges.push(format!("{}..min(n, {last})", run.first)),
            None => ranges.push(format!("{}..n", run.first)),
        }
    }
    let set = (!listed.is_empty()).then(|| format!("{{{}}}", joined(listed, ", ")));
    set.into_iter().chain(ranges).map(|amounts| format!("n -> n - k for k in {amounts}\n")).collect()
}

/// `3,5`, `{3, 5}`, `3 5`, `2..7` or `2..`, in any mixture.
fn parse_amounts(list: &str) -> Parsed<Amounts> {
    let list = plain_text(list).replace('~', "..").replace('∞', "inf");
    refuse_doubtful_set(&list)?;
    let list = list.replace("...", "..").replace("..=", "..");
    let list = list.trim().trim_start_matches(['{', '[']).trim_end_matches(['}', ']']);
    let list = list
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'))
        .filter(|rest| !rest.contains('('))
        .unwrap_or(list);

    let list = joined(list.split("..").map(str::trim), "..");
    let mut runs = Vec::new();
    for item in list.split([',', ' ', ';']).filter(|item| !item.is_empty()) {
        let (first, last) = item.split_once("..").unwrap_or((item, item));
        let first = parse_natural(first)?;
        let last = (!matches!(last, "" | "n" | "inf")).then(|| parse_natural(last)).transpose()?;
        if first.is_zero() {
            return Err(Diagnostic::new("0 is no amount: a move must take at least 1"));
        }
        if last.as_ref().is_some_and(|last| *last < first) {
            return Err(
                Diagnostic::new(format!("the range `{}` is empty", abridged(item))).help("put the smaller end first")
            );
        }
        runs.push(Progression { first, last, step: Int::ONE });
    }
    Ok(Amounts::new(runs, Vec::new()))
}
