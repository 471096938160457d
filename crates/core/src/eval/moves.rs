//! The moves that a program's rules allow.

use std::ops::ControlFlow::{Break, Continue};

use super::collections::briefly;
use super::{Flow, Interpreter, fault, number};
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
    /// The components that an input stands for; `None` if `start` refuses it. Without a `start`, it stands for itself.
    pub fn started(&self, input: &Position, meter: &mut Meter) -> Result<Option<Vec<Position>>, Halt> {
        let Some(start) = &self.start else { return Ok(Some(vec![input.clone()])) };
        let mut interpreter = Interpreter::at(input, &self.definitions, &self.source, meter);
        let mut option = OptionBuffer::new(self.shape);
        let fill = &mut |interpreter: &mut Interpreter| option.fill(&start.rule.effect, interpreter).map(Break);
        let is_accepted = interpreter.each(&start.rule.clauses, fill).map_err(|halt| met_at(input, halt))?.is_break();
        Ok((is_accepted && !option.negative).then_some(option.parts))
    }

    /// Visits the moves of one rule, each with the values in its slots. Its loops run over what `narrow` leaves.
    pub fn each_choice(
        &self,
        rule: &Rule,
        position: &Position,
        narrow: &dyn Fn(Value) -> Value,
        meter: &mut Meter,
        visit: &mut dyn FnMut(&[Value], &[Position]) -> Flow,
    ) -> Flow {
        let mut option = OptionBuffer::new(self.shape);
        Interpreter::at(position, &self.definitions, &self.source, meter).each_among(&rule.clauses, narrow, &mut |it| {
            option.fill(&rule.effect, it)?;
            it.meter().spend(2 + 3 * option.len as u64)?;
            if option.negative { Ok(Continue(())) } else { visit(it.slots(), &option.parts[..option.len]) }
        })
    }

    /// With `narrow`, these are only some of the options.
    pub(super) fn options(
        &self,
        position: &Position,
        narrow: Option<Narrowing>,
        meter: &mut Meter,
        visit: &mut Visitor,
    ) -> Result<(), Halt> {
        let mut interpreter = Interpreter::at(position, &self.definitions, &self.source, meter);
        let mut option = OptionBuffer::new(self.shape);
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
    fn new(shape: Shape) -> Self {
        OptionBuffer { shape, parts: Vec::new(), len: 0, negative: false }
    }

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
            interpreter.meter().spend(16)?;
            interpreter.meter().budget().reserve(&mut self.parts, 1)?;
            self.parts.push(Position::least(self.shape));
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
                let misfit = || fault(format!("a move must lead to {}, but this is {}", self.shape, briefly(&value)));
                let stored = store(&value, part).and_then(|fits| if fits { Ok(()) } else { misfit() });
                stored.map_err(|halt| interpreter.locate(halt, expr.span))?;
                // Whoever takes the option copies, packs or hashes it too.
                interpreter.meter().note(2 * part.items() as u64);
            }
        }
        self.negative |= part.parts().iter().flat_map(Position::numbers).any(Int::negative);
        Ok(())
    }
}

/// Overwrites a position, if the value has its shape.
fn store(value: &Value, part: &mut Position) -> Result<bool, Halt> {
    let is_list = matches!(part, Position::List(_));
    match (part, value) {
        (Position::Heap(size), Value::Small(_) | Value::Big(_)) => *size = number(value)?,
        (Position::Tuple(numbers) | Position::List(numbers), Value::Tuple(items) | Value::List(items))
            if is_list || numbers.len() == items.len() =>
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
        (Position::Mixed(parts), Value::Tuple(items) | Value::List(items)) if parts.len() == items.len() => {
            return items.iter().zip(parts).try_fold(true, |fits, (item, part)| Ok(fits && store(item, part)?));
        }
        _ => return Ok(false),
    }
    Ok(true)
}
