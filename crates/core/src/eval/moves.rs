//! The moves that a program's rules allow.

use std::ops::ControlFlow::{Break, Continue};

use super::collections::briefly;
use super::{Interpreter, fault, number};
use crate::budget::Meter;
use crate::game::{
    Collection, Effect, Expr, ExprKind, Halt, Int, IntExt, Position, Program, Rule, Ruleset, Shape, Status, Value,
    Visitor, abridged,
};

impl Ruleset for Program {
    fn coordinates(&self) -> Option<&[String]> {
        Some(&self.coordinates)
    }

    fn shape(&self) -> Shape {
        self.shape
    }

    fn cancels(&self) -> bool {
        self.cancels
    }

    fn status(&self, position: &Position, meter: &mut Meter) -> Result<Status, Halt> {
        for status in [Status::Illegal, Status::Win, Status::End] {
            for rule in self.rules.iter().filter(|rule| status_given_by(&rule.effect) == status) {
                let mut interpreter = Interpreter::at(position, &self.definitions, &self.source, meter);
                let flow = interpreter.each(&rule.clauses, &mut |_| Ok(Break(())));
                if flow.map_err(|halt| met_at(position, halt))?.is_break() {
                    return Ok(status);
                }
            }
        }
        Ok(Status::Open)
    }

    fn each_option(&self, position: &Position, meter: &mut Meter, visit: &mut Visitor) -> Result<(), Halt> {
        self.options(position, None, meter, visit)
    }
}

/// What a rule's loop runs over, in place of its whole collection.
pub type Narrowing<'a> = &'a dyn Fn(&Rule, Value) -> Value;

impl Program {
    /// With `narrow`, these are only some of the options.
    pub(super) fn options(
        &self,
        position: &Position,
        narrow: Option<Narrowing>,
        meter: &mut Meter,
        visit: &mut Visitor,
    ) -> Result<(), Halt> {
        let mut interpreter = Interpreter::at(position, &self.definitions, &self.source, meter);
        let mut option = OptionBuffer { shape: self.shape, parts: Vec::new(), len: 0, negative: false };
        // The visitor's own faults belong to other positions, so they leave by another way.
        let mut visitor_halt = None;
        for rule in self.rules.iter().filter(|rule| status_given_by(&rule.effect) == Status::Open) {
            let body = &mut |interpreter: &mut Interpreter| {
                option.fill(&rule.effect, interpreter)?;
                interpreter.meter().spend(2 + 3 * option.len as u64)?;
                if !option.negative {
                    visitor_halt = visit(&option.parts[..option.len]).err();
                }
                Ok(if visitor_halt.is_some() { Break(()) } else { Continue(()) })
            };
            let flow = match narrow {
                None => interpreter.each(&rule.clauses, body),
                Some(narrow) => interpreter.each_among(&rule.clauses, &|collection| narrow(rule, collection), body),
            };
            if flow.map_err(|halt| met_at(position, halt))?.is_break() {
                break;
            }
        }
        visitor_halt.map_or(Ok(()), Err)
    }
}

fn status_given_by(effect: &Effect) -> Status {
    match effect {
        Effect::Illegal => Status::Illegal,
        Effect::Win => Status::Win,
        Effect::End => Status::End,
        Effect::Move(_) | Effect::MoveToEach(_) => Status::Open,
    }
}

fn met_at(position: &Position, halt: Halt) -> Halt {
    halt.map_fault(|fault| fault.within(format_args!("at position {}", abridged(&position.to_string()))))
}

/// The components of one option. Their storage is used again, so that a move allocates nothing.
struct OptionBuffer {
    shape: Shape,
    parts: Vec<Position>,
    len: usize,
    /// A result with a negative number is no move.
    negative: bool,
}

impl OptionBuffer {
    fn fill(&mut self, effect: &Effect, interpreter: &mut Interpreter) -> Result<(), Halt> {
        (self.len, self.negative) = (0, false);
        match effect {
            Effect::Move(parts) => parts.iter().try_for_each(|part| self.push(part, interpreter)),
            Effect::MoveToEach(each) => interpreter
                .each(&each.clauses, &mut |interpreter| self.push(&each.item, interpreter).map(Continue))
                .map(drop),
            Effect::End | Effect::Win | Effect::Illegal => Ok(()),
        }
    }

    fn push(&mut self, expr: &Expr, interpreter: &mut Interpreter) -> Result<(), Halt> {
        if self.len == self.parts.len() {
            self.parts.push(match self.shape {
                Shape::Heap => Position::Heap(Int::ZERO),
                Shape::Tuple(_) => Position::Tuple(Vec::new()),
                Shape::List => Position::List(Vec::new()),
                Shape::Text => Position::Text(String::new()),
            });
        }
        let part = &mut self.parts[self.len];
        self.len += 1;
        match (&mut *part, &expr.kind) {
            (Position::Tuple(numbers), ExprKind::Collection(Collection::Tuple, items))
                if self.shape == Shape::Tuple(items.len()) =>
            {
                numbers.clear();
                for item in items {
                    numbers.push(interpreter.number(item)?);
                }
            }
            _ => {
                let value = interpreter.value(expr)?;
                store(&value, self.shape, part).map_err(|halt| interpreter.locate(halt, expr.span))?;
            }
        }
        self.negative |= part.numbers().iter().any(Int::negative);
        Ok(())
    }
}

fn store(value: &Value, shape: Shape, part: &mut Position) -> Result<(), Halt> {
    match (part, value) {
        (Position::Heap(size), Value::Small(_) | Value::Big(_)) => *size = number(value)?,
        (Position::Tuple(numbers) | Position::List(numbers), Value::Tuple(items) | Value::List(items))
            if shape.arity().is_none_or(|arity| arity == items.len()) =>
        {
            numbers.clear();
            for item in items.iter() {
                numbers.push(number(item)?);
            }
        }
        (Position::Text(text), Value::Text(characters)) => {
            text.clear();
            text.extend(characters.iter());
        }
        _ => return fault(format!("a move must lead to {shape}, but this is {}", briefly(value))),
    }
    Ok(())
}
