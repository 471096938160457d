//! What a law is, and how it is evaluated and said.

mod closed;
mod counting;
mod form;
mod histogram;
mod periodic;
pub mod phrase;
mod recurrence;
mod symbolic;

pub use closed::{Closed, golden_multiple};
pub use form::Form;
pub use histogram::Histogram;
pub use periodic::{Period, Periodic, least_preperiod};
pub use recurrence::{Branch, Recurrence};
pub use symbolic::Symbolic;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sprague_core::budget::Meter;
use sprague_core::game::{Game, Halt, Int, Position, Program};

use self::phrase::Length;
use crate::structure::Relations;

/// What is asked of a position. As a number, an outcome is 0 for a loss and 1 for a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    Outcome,
    Grundy,
}

impl Measure {
    /// Grundy values, unless outcomes are wanted or are all that the game has.
    pub fn asked(outcomes_only: bool, game: &Game) -> Self {
        if outcomes_only || game.misere { Measure::Outcome } else { Measure::Grundy }
    }

    /// The measure of a position with this Grundy value.
    pub fn of(self, value: Int) -> Int {
        if self == Measure::Outcome { value.min(Int::ONE) } else { value }
    }

    /// The measure of a sum whose parts have these. Outcomes tell it only in normal play, and if at most one part wins.
    pub fn of_sum(self, parts: Vec<Int>, misere: bool) -> Option<Int> {
        let is_unclear =
            self == Measure::Outcome && parts.len() > 1 && (misere || parts.iter().sum::<Int>() > Int::ONE);
        let nothing = Int::from(misere && parts.is_empty());
        (!is_unclear).then(|| parts.into_iter().fold(nothing, |sum, value| sum ^ value))
    }
}

/// How an answer is known. An answer that rests on several parts is as sure as the last of them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Evidence {
    /// Worked out exhaustively from the rules.
    Computed,
    /// Follows from a law that holds for all positions.
    Proved,
    /// Follows from a law that fits every position that was checked.
    Conjectured,
}

impl std::fmt::Display for Evidence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Evidence::Computed => "computed",
            Evidence::Proved => "proved",
            Evidence::Conjectured => "conjectured",
        })
    }
}

/// What a checker needs, beside the law itself, to prove it again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Proof {
    /// A classical theorem, whose premise is the structure of the rules.
    Theorem,
    /// A theorem by which a period that holds on a finite table holds for ever.
    Table,
    /// Induction over all positions, decided by automata, with formulas that every move lowers lexicographically.
    Induction { ranking: Vec<String> },
}

/// The outcome or Grundy value of every legal position that is not won at once.
#[derive(Clone, Debug)]
pub struct Law {
    pub measure: Measure,
    pub form: Form,
    pub evidence: Evidence,
    pub proof: Option<Proof>,
    /// How it was proved, or why it is only a conjecture, in a few sentences.
    pub reasoning: Vec<String>,
    /// For a conjecture: it fits every position with no coordinate above this.
    pub checked_to: Option<u64>,
    /// Which positions are illegal or won at once, where that can be said in arithmetic.
    pub positions: Option<Arc<Relations>>,
    /// A law of outcomes that may call a position a loss though it is won at once. It has no formula or period to show.
    pub misses_wins: bool,
    /// The parameters that it holds for many values of. For the others, it holds for the game's own values.
    pub varied: Vec<String>,
}

impl Law {
    /// By a classical theorem if the form is closed, and otherwise from a table.
    pub fn proved(measure: Measure, form: Form, reasoning: impl Into<String>) -> Self {
        let proof = Some(if matches!(form, Form::Closed(_)) { Proof::Theorem } else { Proof::Table });
        Law { evidence: Evidence::Proved, proof, reasoning: vec![reasoning.into()], ..Law::guessed(measure, form) }
    }

    pub fn guessed(measure: Measure, form: Form) -> Self {
        let evidence = Evidence::Conjectured;
        Law {
            measure,
            form,
            evidence,
            proof: None,
            reasoning: Vec::new(),
            checked_to: None,
            positions: None,
            misses_wins: false,
            varied: Vec::new(),
        }
    }

    pub fn value(&self, position: &Position, meter: &mut Meter) -> Result<Int, Halt> {
        Ok(self.measure.of(self.form.value(position, meter)?))
    }

    /// The least period and preperiod, if the law has them.
    pub fn period(&self) -> Option<Period> {
        match &self.form {
            _ if self.misses_wins => None,
            Form::Periodic(periodic) => Some(periodic.period()),
            Form::Closed(closed) => closed.period(self.measure),
            _ => None,
        }
    }

    pub fn kind(&self) -> &'static str {
        match (&self.form, self.period()) {
            (_, Some(period)) if period.saltus.is_zero() => "periodic",
            (_, Some(_)) => "arithmetic-periodic",
            (Form::Automaton(..), _) => "automaton",
            (Form::Recurrence(_), _) => "recurrence",
            _ => "formula",
        }
    }

    /// In the rule language: the condition for a loss, or the Grundy value. `None` if it would be too long to read.
    pub fn formula(&self, coordinates: &[String]) -> Option<String> {
        let (text, gives) = match &self.form {
            _ if self.misses_wins => return None,
            Form::Periodic(periodic) => {
                return phrase::periodic(periodic, self.measure, &coordinates[0], Length::Readable);
            }
            Form::Closed(closed) => return Some(closed.formula(self.measure, coordinates)),
            Form::Automaton(..) => return None,
            Form::Formula(formula, gives) => (formula.source.text.clone(), *gives),
            Form::Recurrence(recurrence) => (recurrence.formula(&coordinates[0]), Measure::Grundy),
        };
        Some(if gives == self.measure { text } else { phrase::is_zero(&text) })
    }

    /// Whether the claim is a classical theorem's own formula, which automata may be unable to read.
    pub fn is_spelled_by(&self, claim: &Form, coordinates: &[String]) -> bool {
        let (Form::Closed(closed), Form::Formula(claim, gives)) = (&self.form, claim) else { return false };
        // A helper could give a built-in another meaning.
        claim.definitions.helpers.is_empty()
            && *gives == self.measure
            && closed.formula(*gives, coordinates).split(' ').eq(claim
                .source
                .text
                .split(' ')
                .filter(|word| !word.is_empty()))
    }

    /// The law in one sentence.
    pub fn text(&self, coordinates: &[String]) -> String {
        let sentence = phrase::sentence(&Law { misses_wins: false, ..self.clone() }, coordinates);
        if self.misses_wins { format!("unless it is won at once, {sentence}") } else { sentence }
    }

    /// The law of the outcomes that follows from a law of the Grundy values.
    pub fn outcomes(&self, game: &Game) -> Law {
        let form = match &self.form {
            Form::Periodic(periodic) => Form::Periodic(periodic.zeros()),
            other => other.clone(),
        };
        let reasoning = vec!["A position loses exactly when its Grundy value is 0.".to_owned()];
        Law {
            measure: Measure::Outcome,
            form,
            reasoning,
            misses_wins: game.program().is_some_and(Program::wins_at_once),
            ..self.clone()
        }
    }
}
