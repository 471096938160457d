//! What is said in place of an answer that is only conjectured.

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

    pub fn by_law(prediction: &str, law: Option<&Law>) -> Self {
        let grounds = law.map_or(String::new(), |law| law_paragraph(law, ""));
        Withheld::new(prediction, law.and_then(Law::checked_to), grounds)
    }
}
