//! Counts of wins, losses and draws.

use sprague_solver::{Count, Selection};

use super::Withheld;

pub fn count_withheld(count: &Count) -> Withheld {
    let prediction = format!("that {} win and {} lose", count.winning, count.losing);
    Withheld::by_law(&prediction, count.conjecture.as_deref())
}

pub fn count_text(count: &Count, selection: &Selection) -> String {
    let subject = match (selection.size.is_one(), selection.is_ordered) {
        (true, _) => "Positions".to_owned(),
        (false, true) => format!("Ordered sums of {} positions", selection.size),
        (false, false) => format!("Unordered sums of {} positions", selection.size),
    };
    let modulo = selection.modulus.as_ref().map_or(String::new(), |modulus| format!(", modulo {modulus}"));
    let checked = count.checked_to().map_or(String::new(), |to| format!(", from a law checked up to {to}"));
    let drawn = count.drawn.as_ref().map_or(String::new(), |drawn| format!("  drawn    {drawn}\n"));
    let Count { winning, losing, evidence, .. } = count;
    format!("{subject}{modulo} ({evidence}{checked}):\n  winning  {winning}\n  losing   {losing}\n{drawn}")
}
