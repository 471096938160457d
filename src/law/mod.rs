//! What a law is, and how it is evaluated and said.

mod closed;
mod periodic;
mod phrase;

pub use closed::{Closed, golden_multiple};
pub use periodic::{Period, Periodic, least_preperiod};

use crate::budget::Meter;
use crate::game::{Halt, Int, Position};

/// What is asked of a position. As a number, an outcome is 0 for a loss and 1 for a win.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Outcome,
    Grundy,
}

impl Measure {
    /// The measure of a position with this Grundy value.
    pub fn of(self, value: Int) -> Int {
        if self == Measure::Outcome { value.min(Int::ONE) } else { value }
    }
}

/// How an answer is known. An answer that rests on several parts is as sure as the last of them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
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

#[derive(Clone, Debug)]
pub enum Form {
    Periodic(Periodic),
    Closed(Closed),
}

impl Form {
    /// The value of a heap, for the forms that give it quickly and without fail.
    pub fn heap_value(&self, heap: &Int) -> Option<Int> {
        match self {
            Form::Periodic(periodic) => Some(periodic.value(heap)),
            Form::Closed(Closed::Wythoff) => None,
            Form::Closed(closed) => Some(closed.value(std::slice::from_ref(heap))),
        }
    }
}

/// The outcome or Grundy value of every legal position that is not won at once.
#[derive(Clone, Debug)]
pub struct Law {
    pub measure: Measure,
    pub form: Form,
    pub evidence: Evidence,
    /// How it was proved, or why it is only a conjecture, in a few sentences.
    pub reasoning: Vec<String>,
    /// For a conjecture: it fits every position with no coordinate above this.
    pub checked_to: Option<u64>,
}

impl Law {
    pub fn proved(measure: Measure, form: Form, reasoning: impl Into<String>) -> Self {
        Law { measure, form, evidence: Evidence::Proved, reasoning: vec![reasoning.into()], checked_to: None }
    }

    pub fn value(&self, position: &Position, _meter: &mut Meter) -> Result<Int, Halt> {
        Ok(self.measure.of(match &self.form {
            Form::Periodic(periodic) => periodic.value(&position.numbers()[0]),
            Form::Closed(closed) => closed.value(position.numbers()),
        }))
    }

    /// The least period and preperiod, if the law has them.
    pub fn period(&self) -> Option<Period> {
        match &self.form {
            Form::Periodic(periodic) => Some(periodic.period()),
            Form::Closed(closed) => closed.period(self.measure),
        }
    }

    pub fn kind(&self) -> &'static str {
        match self.period() {
            Some(period) if period.saltus.is_zero() => "periodic",
            Some(_) => "arithmetic-periodic",
            None => "formula",
        }
    }

    /// In the rule language: the condition for a loss, or the Grundy value. `None` if it would be too long to read.
    pub fn formula(&self, coordinates: &[String]) -> Option<String> {
        match &self.form {
            Form::Periodic(periodic) => phrase::periodic(periodic, self.measure, &coordinates[0]),
            Form::Closed(closed) => Some(closed.formula(self.measure, coordinates)),
        }
    }

    /// The law in one sentence.
    pub fn text(&self, coordinates: &[String]) -> String {
        phrase::sentence(self, coordinates)
    }

    /// The law of the outcomes that follows from a law of the Grundy values.
    pub fn outcomes(&self) -> Law {
        let form = match &self.form {
            Form::Periodic(periodic) => Form::Periodic(periodic.zeros()),
            other => other.clone(),
        };
        let mut reasoning = vec!["A position loses exactly when its Grundy value is 0.".to_owned()];
        reasoning.extend(self.reasoning.iter().cloned());
        Law { measure: Measure::Outcome, form, reasoning, ..*self }
    }
}
