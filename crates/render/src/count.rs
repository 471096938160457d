//! Counts of wins, losses and draws.

use serde_json::{Value, json};
use sprague_core::game::Game;
use sprague_solver::{Count, Selection};

use super::Withheld;
use super::json::integer;

pub fn count_json(count: &Count, selection: &Selection) -> Value {
    let mut answer = json!({ "winning": integer(&count.winning), "losing": integer(&count.losing) });
    if let Some(drawn) = &count.drawn {
        answer["drawn"] = integer(drawn);
    }
    answer["evidence"] = count.evidence.to_string().into();
    if let Some(checked_to) = count.checked_to() {
        answer["checked_to"] = checked_to.into();
    }
    if let Some(modulus) = &selection.modulus {
        answer["modulus"] = integer(modulus);
    }
    answer
}

pub fn count_withheld(count: &Count, game: &Game) -> Withheld {
    let prediction = format!("that {} win and {} lose", count.winning, count.losing);
    Withheld::by_law(&prediction, count.conjecture.as_deref(), game)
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
