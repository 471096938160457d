//! Looks for one given move, by trying in each long loop only the values that the move's own numbers suggest.
//! What it finds is legal, but it may miss a legal move.

use std::collections::BTreeSet;
use std::ops::ControlFlow::{Break, Continue};

use sprague_core::budget::Budget;
use sprague_core::game::{Halt, Int, IntExt, Position, Program, Value};

const LONGEST_WHOLE_LOOP: u8 = 64;

/// The rule that makes the move, and the values in its slots. With `is_thorough`, it tries all moves before it gives up.
pub fn find_move(
    program: &Program,
    (from, to): (&Position, &[Position]),
    is_move: &dyn Fn(&[Position]) -> bool,
    is_thorough: bool,
    budget: &Budget,
) -> Result<Option<(usize, Vec<Value>)>, Halt> {
    let (guesses, mut found) = (guesses(from, to), None);
    let passes: [&dyn Fn(Value) -> Value; 2] = [&|collection| narrowed(collection, &guesses), &|all| all];
    for narrow in passes.into_iter().take(1 + usize::from(is_thorough)) {
        for (at, rule) in program.rules.iter().enumerate().filter(|(_, rule)| rule.is_move()) {
            let compare = &mut |slots: &[Value], parts: &[Position]| {
                found = is_move(parts).then(|| (at, slots.to_vec()));
                Ok(if found.is_some() { Break(()) } else { Continue(()) })
            };
            if program.each_choice(rule, from, narrow, &mut budget.meter(), compare)?.is_break() {
                return Ok(found);
            }
        }
    }
    Ok(None)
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

fn narrowed(collection: Value, guesses: &BTreeSet<Int>) -> Value {
    match &collection {
        Value::Range(ends) if ends.1.as_ref().is_none_or(|last| last - &ends.0 > LONGEST_WHOLE_LOOP.into()) => {
            let inside = guesses.range(&ends.0..).filter(|guess| ends.1.as_ref().is_none_or(|last| *guess <= last));
            Value::list(inside.map(Value::from).collect())
        }
        _ => collection,
    }
}
