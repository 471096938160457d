//! Solved sums, counts, the catalogue, and questions that are undecided.

use serde_json::{Value, json};
use sprague_core::game::{Game, Position};
use sprague_games::catalog::Entry;
use sprague_solver::{Count, Move, Selection, Undecided};

use super::{integer, position};
use crate::SolvedSum;
use crate::catalog::rules_of;

impl SolvedSum<'_> {
    pub fn json(&self) -> Value {
        let solution = self.solution;
        let mut answer = json!({
            "outcome": solution.outcome.to_string(),
            "evidence": solution.evidence.to_string(),
            "grundy": solution.grundy.as_ref().map(|(value, _)| integer(value)),
            "grundy_evidence": solution.grundy.as_ref().map(|(_, evidence)| evidence.to_string()),
            "winning_move_count": solution.move_count.as_ref().map(integer),
            "winning_moves": solution.moves.iter().map(|found| self.move_json(found)).collect::<Value>(),
        });
        if let Some(played) = &solution.played {
            answer["components"] = played.iter().map(|component| position(&component.position)).collect();
        }
        if let Some(checked_to) = solution.checked_to {
            answer["checked_to"] = checked_to.into();
        }
        if let Some(found) = &solution.drawing_move {
            answer["drawing_move"] = self.move_json(found);
        }
        answer
    }

    fn move_json(&self, found: &Move) -> Value {
        let notation = self.notation(&self.components()[found.component]);
        let part = |part: &Position| notation.and_then(|it| it.shown(part)).map_or_else(|| position(part), Value::from);
        let mut fields = json!({ "component": found.component, "to": found.to.iter().map(part).collect::<Value>() });
        if let Some(action) = self.action(found) {
            fields["action"] = action.into();
        }
        fields
    }
}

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

pub fn catalog_json(entries: &[(&Entry, Game)]) -> Value {
    let entry_json = |(entry, game): &(&Entry, Game)| {
        json!({
            "name": entry.name,
            "description": entry.description,
            "rules": rules_of(game),
            "theory": entry.theory,
            "example": entry.example,
        })
    };
    json!({ "games": entries.iter().map(entry_json).collect::<Vec<_>>() })
}

/// The fields that an answer would have are `null`, and `conjecture` holds what `--guess` would give.
pub fn undecided_json(fields: &[&str], undecided: &Undecided, conjecture: Value) -> Value {
    let mut answer: Value = fields.iter().chain(&["evidence"]).map(|&field| (field, Value::Null)).collect();
    answer["undecided"] = json!(undecided.to_string());
    answer["conjecture"] = conjecture;
    answer
}
