//! Looks for one given move, by trying in each long loop only the values that the move's own numbers suggest.
//! What it finds is legal, but it may miss a legal move.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use sprague_core::budget::Budget;
use sprague_core::eval::{Flow, Interpreter};
use sprague_core::game::{Effect, Halt, Int, IntExt, Position, Program, Shape, Value};

const LONGEST_WHOLE_LOOP: u8 = 64;
/// An option with this many more parts than the move is not built to its end.
const MOST_EMPTY_PARTS: usize = 4;

pub fn finds_move(
    program: &Program,
    (from, to): (&Position, &[Position]),
    is_move: &dyn Fn(&[Position]) -> bool,
    budget: &Budget,
) -> Result<bool, Halt> {
    let search =
        Search { shape: program.shape, guesses: guesses(from, to), most_parts: to.len() + MOST_EMPTY_PARTS, is_move };
    for rule in &program.rules {
        let meter = &mut budget.meter();
        let interpreter = &mut Interpreter::at(from, &program.definitions, &program.source, meter);
        let compare = &mut |interpreter: &mut Interpreter| search.compare(&rule.effect, interpreter);
        if interpreter.each_among(&rule.clauses, &|collection| search.narrowed(collection), compare)?.is_break() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The new numbers, what was taken, and its root and its quotients.
fn guesses(from: &Position, to: &[Position]) -> BTreeSet<Int> {
    let old = from.numbers();
    let mut guesses: BTreeSet<Int> = to.iter().flat_map(Position::numbers).cloned().chain([Int::ZERO]).collect();
    let changes = to.iter().flat_map(|part| old.iter().zip(part.numbers()).map(|(old, new)| old - new));
    let total = from.size() - to.iter().map(Position::size).sum::<Int>();
    for taken in changes.chain([total]).filter(|taken| !taken.is_zero()).map(|taken| (-&taken).max(taken)) {
        guesses.extend(old.iter().filter(|number| number.positive()).map(|number| &taken / number));
        guesses.extend([taken.floor_sqrt(), taken.bits().saturating_sub(1).into(), taken]);
    }
    guesses
}

struct Search<'a> {
    shape: Shape,
    guesses: BTreeSet<Int>,
    most_parts: usize,
    is_move: &'a dyn Fn(&[Position]) -> bool,
}

impl Search<'_> {
    fn narrowed(&self, collection: Value) -> Value {
        match &collection {
            Value::Range(ends) if ends.1.as_ref().is_none_or(|last| last - &ends.0 > LONGEST_WHOLE_LOOP.into()) => {
                let inside =
                    self.guesses.range(&ends.0..).filter(|guess| ends.1.as_ref().is_none_or(|last| *guess <= last));
                Value::list(inside.map(Value::from).collect())
            }
            _ => collection,
        }
    }

    fn compare(&self, effect: &Effect, interpreter: &mut Interpreter) -> Flow {
        let mut values = Vec::new();
        match effect {
            Effect::Move(parts) => {
                values = parts.iter().map(|part| interpreter.value(part)).collect::<Result<_, _>>()?;
            }
            Effect::MoveToEach(each) => {
                let flow = interpreter.each(&each.clauses, &mut |interpreter| {
                    values.push(interpreter.value(&each.item)?);
                    Ok(if values.len() > self.most_parts { Break(()) } else { Continue(()) })
                })?;
                if flow.is_break() {
                    return Ok(Continue(()));
                }
            }
            Effect::End | Effect::Win | Effect::Illegal => return Ok(Continue(())),
        }
        let parts: Option<Vec<Position>> = values.iter().map(|value| self.position(value)).collect();
        Ok(if parts.is_some_and(|parts| (self.is_move)(&parts)) { Break(()) } else { Continue(()) })
    }

    fn position(&self, value: &Value) -> Option<Position> {
        let numbers = || value.items()?.iter().map(Value::as_int).collect::<Option<Vec<Int>>>();
        match self.shape {
            Shape::Heap => value.as_int().map(Position::Heap),
            Shape::Tuple(_) => numbers().map(Position::Tuple),
            Shape::List => numbers().map(Position::List),
            Shape::Text | Shape::Mixed { .. } => None,
        }
    }
}
