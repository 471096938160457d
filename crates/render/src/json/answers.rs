//! Solved sums, counts, the catalogue, and questions that are undecided.

use serde_json::{Value, json};
use sprague_core::game::{Game, Int, Position};
use sprague_games::catalog::Entry;
use sprague_solver::{Count, Move, Selection, Undecided};

use super::{JsonStyle, integer, position};
use crate::catalog::rules_of;
use crate::{SolvedSum, push_integer};

impl SolvedSum<'_> {
    pub fn json(&self) -> Value {
        self.json_line(JsonStyle::default()).parse().expect("the line is JSON")
    }

    /// It is written field by field, since a batch may have millions of answers.
    pub fn json_line(&self, style: JsonStyle) -> String {
        let (solution, mut line) = (self.solution, String::with_capacity(160));
        let push_number = |number: Option<&Int>, line: &mut String| match number {
            Some(number) => {
                let quote = if style.strings { "\"" } else { "" };
                line.push_str(quote);
                push_integer(number, line);
                line.push_str(quote);
            }
            None => line.push_str("null"),
        };
        line.extend([
            r#"{"outcome":""#,
            solution.outcome.name(),
            r#"","evidence":""#,
            solution.evidence.name(),
            r#"","grundy":"#,
        ]);
        push_number(solution.grundy.as_ref().map(|(value, _)| value), &mut line);
        line.push_str(r#","grundy_evidence":"#);
        line.extend(solution.grundy.as_ref().map_or(["", "null", ""], |(_, evidence)| ["\"", evidence.name(), "\""]));
        line.push_str(r#","winning_move_count":"#);
        push_number(solution.move_count.as_ref(), &mut line);
        line.push_str(r#","winning_moves":["#);
        for (at, found) in solution.moves.iter().enumerate() {
            line.extend([if at > 0 { "," } else { "" }, &style.line(self.move_json(found))]);
        }
        line.push(']');
        let mut push_field = |name: &str, value: Value| line.extend([",\"", name, "\":", &style.line(value)]);
        if let Some(played) = &solution.played {
            push_field("components", played.iter().map(|component| position(&component.position)).collect());
        }
        if let Some(checked_to) = solution.checked_to {
            push_field("checked_to", checked_to.into());
        }
        if let Some(found) = &solution.drawing_move {
            push_field("drawing_move", self.move_json(found));
        }
        line + "}"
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
