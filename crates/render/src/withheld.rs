//! What is said in place of an answer that is only conjectured.

use serde_json::{Value, json};
use sprague_core::game::Game;
use sprague_proof::law::Law;
use sprague_solver::Undecided;

use super::laws::law_paragraph;

#[derive(Clone, Debug)]
pub struct Withheld {
    /// In one line: what the conjecture predicts, and how far it was tested.
    pub undecided: Undecided,
    /// The laws behind it.
    pub grounds: String,
}

impl Withheld {
    /// `prediction` goes on from "a conjecture predicts".
    pub fn new(prediction: &str, checked_to: Option<u64>, grounds: String) -> Self {
        let checked = checked_to.map_or(String::new(), |to| format!(" that was checked up to {to}"));
        let notes =
            vec!["nothing is computed or proved".to_owned(), format!("a conjecture{checked} predicts {prediction}")];
        Withheld { undecided: Undecided { stop: None, notes }, grounds }
    }

    pub fn by_law(prediction: &str, law: Option<&Law>, game: &Game) -> Self {
        let grounds = law.map_or(String::new(), |law| law_paragraph(law, game, ""));
        Withheld::new(prediction, law.and_then(|law| law.checked_to), grounds)
    }
}

/// The fields that an answer would have are `null`, and `conjecture` holds what `--guess` would give.
pub fn undecided_json(fields: &[&str], undecided: &Undecided, conjecture: Value) -> Value {
    let mut answer: Value = fields.iter().chain(&["evidence"]).map(|&field| (field, Value::Null)).collect();
    answer["undecided"] = json!(undecided.to_string());
    answer["conjecture"] = conjecture;
    answer
}
