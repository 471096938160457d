//! The forms that a law can take.

use std::sync::Arc;

use sprague_core::budget::Meter;
use sprague_core::eval::evaluate_formula;
use sprague_core::game::{Formula, Halt, Int, Position};

use super::{Closed, Measure, Periodic, Recurrence};
use crate::structure::automata::Dfa;

/// Where a form has a measure, it says what the form gives: the Grundy value, or whether the position loses.
#[derive(Clone, Debug)]
pub enum Form {
    Periodic(Periodic),
    Closed(Closed),
    Formula(Arc<Formula>, Measure),
    Automaton(Arc<Dfa>, Measure),
    Recurrence(Recurrence),
}

impl Form {
    /// The Grundy value, or for a form that knows only outcomes, 0 for a loss and 1 for a win.
    pub fn value(&self, position: &Position, meter: &mut Meter) -> Result<Int, Halt> {
        let numbers = position.numbers();
        let (given, measure) = match self {
            Form::Periodic(periodic) => return Ok(periodic.value(&numbers[0])),
            Form::Closed(closed) => return Ok(closed.value(numbers)),
            Form::Recurrence(recurrence) => return Ok(recurrence.value(&numbers[0], meter)?),
            Form::Formula(formula, gives) => (evaluate_formula(formula, position, meter)?, gives),
            Form::Automaton(dfa, gives) => (dfa.run(numbers).into(), gives),
        };
        Ok(if *measure == Measure::Outcome { given.is_zero().into() } else { given })
    }

    /// The value of a heap, for the forms that give it quickly and without fail.
    pub fn heap_value(&self, heap: &Int) -> Option<Int> {
        match self {
            Form::Periodic(periodic) => Some(periodic.value(heap)),
            Form::Closed(closed) if *closed != Closed::Wythoff => Some(closed.value(std::slice::from_ref(heap))),
            _ => None,
        }
    }
}
