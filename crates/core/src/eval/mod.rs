//! The meaning of the rule language: a plain interpreter, against which every other engine is tested.

mod builtins;
mod collections;
mod combinations;
mod inputs;
mod interpreter;
mod items;
mod moves;
mod number_theory;
mod operators;
mod thinned;

pub use builtins::{apply_builtin, sequence_of};
pub use collections::{collect, index, members};
pub use inputs::Inputs;
pub use interpreter::{Flow, Interpreter};
pub use operators::{binary, compare};
pub use thinned::{Thinned, random_below, thinned};

use crate::budget::Meter;
use crate::game::{Diagnostic, Formula, Halt, Int, Position, Value, abridged};

fn fault<T>(message: impl Into<String>) -> Result<T, Halt> {
    Err(Diagnostic::new(message).into())
}

fn number(value: &Value) -> Result<Int, Halt> {
    value.as_int().map_or_else(|| fault(format!("a number is needed here, but this is {}", value.kind())), Ok)
}

/// The number that a formula gives at a position; a condition gives 0 or 1.
pub fn evaluate_formula(formula: &Formula, position: &Position, meter: &mut Meter) -> Result<Int, Halt> {
    let mut interpreter = Interpreter::at(position, &formula.definitions, &formula.source, meter);
    interpreter
        .number(&formula.body)
        .map_err(|halt| halt.map_fault(|fault| fault.within(format_args!("at {}", abridged(&position.to_string())))))
}
