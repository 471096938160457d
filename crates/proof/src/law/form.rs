//! The forms that a law can take.

use std::sync::Arc;

use sprague_core::budget::Meter;
use sprague_core::eval::evaluate_formula;
use sprague_core::game::{Expr, Formula, Halt, Int, Position};

use super::{Closed, Law, Length, Measure, Periodic, Recurrence, Started};
use crate::structure::automata::Dfa;
use crate::theorem::Theorem;

/// Where a form has a measure, it says what the form gives: the Grundy value, or whether the position loses.
#[derive(Clone, Debug)]
pub enum Form {
    Periodic(Periodic),
    Closed(Closed),
    Formula(Arc<Formula>, Measure),
    Automaton(Arc<Dfa>, Measure),
    Recurrence(Recurrence),
    /// What only the theorem's own code can say.
    Theorem(Arc<dyn Theorem>),
    /// A law of inputs that has no other form.
    Started(Arc<Started>),
    /// The xor of what a law of heaps gives for the items of a list, where that has no formula.
    Items(Arc<Law>),
}

impl Form {
    /// The Grundy value, or for a form that knows only outcomes, 0 for a loss and 1 for a win.
    pub fn value(&self, position: &Position, meter: &mut Meter) -> Result<Int, Halt> {
        let numbers = position.numbers();
        let (given, measure) = match self {
            Form::Periodic(periodic) => return Ok(periodic.value(&numbers[0])),
            Form::Closed(closed) => return Ok(closed.value(numbers)),
            Form::Recurrence(recurrence) => return Ok(recurrence.value(&numbers[0], meter)?),
            Form::Theorem(theorem) => return Ok(theorem.value(numbers, meter)?),
            Form::Items(law) => {
                let add = |total: Int, item: &Int| Ok(total ^ law.value(&Position::Heap(item.clone()), meter)?);
                return numbers.iter().try_fold(Int::ZERO, add);
            }
            Form::Started(started) => return started.value(position, meter),
            Form::Formula(formula, gives) => (evaluate_formula(formula, position, meter)?, gives),
            Form::Automaton(dfa, gives) => (dfa.run(numbers).into(), gives),
        };
        Ok(if *measure == Measure::Outcome { given.is_zero().into() } else { given })
    }

    /// The condition for a loss, or the Grundy value. `None` if it would be too long to read.
    pub fn formula(&self, measure: Measure, coordinates: &[String]) -> Option<Formula> {
        let built = |body| Formula::new(body, coordinates, &[]);
        let (formula, gives) = match self {
            Form::Periodic(periodic) => (built(periodic.formula(measure, &Expr::slot(0), Length::Readable)?), measure),
            Form::Closed(closed) => (built(closed.formula(measure)), measure),
            Form::Automaton(..) | Form::Theorem(_) | Form::Started(_) | Form::Items(_) => return None,
            Form::Formula(formula, gives) => ((**formula).clone(), *gives),
            Form::Recurrence(recurrence) => (Formula::recursive("g", recurrence.body(), coordinates), Measure::Grundy),
        };
        Some(if gives == measure { formula } else { formula.map(|value| value.equals(0)) })
    }

    pub(crate) fn renamed(self, coordinates: &[String]) -> Form {
        match self {
            Form::Formula(formula, gives) => Form::Formula(Arc::new(formula.renamed(coordinates)), gives),
            other => other,
        }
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
