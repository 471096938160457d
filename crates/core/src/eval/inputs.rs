//! Rules with a `start`, as the user meets them: their positions are the inputs.

use std::ops::ControlFlow::Break;
use std::sync::Arc;

use super::{Interpreter, fault};
use crate::budget::Meter;
use crate::game::{
    Clause, Diagnostic, Expr, ExprKind, Halt, Position, Program, Ruleset, Shape, Status, Visitor, abridged,
};

/// An input has no moves of its own, so no engine can mistake it for a position of the rules.
pub struct Inputs {
    pub played: Arc<Program>,
    /// See [`Program::of_inputs`].
    pub outline: Program,
}

impl Ruleset for Inputs {
    fn shape(&self) -> Shape {
        self.outline.shape
    }

    fn coordinates(&self) -> Option<&[String]> {
        Some(&self.outline.coordinates)
    }

    fn status(&self, input: &Position, meter: &mut Meter) -> Result<Status, Halt> {
        let Some(parts) = self.played.started(input, meter)? else { return Ok(Status::Illegal) };
        let statuses = parts.iter().map(|part| self.played.status(part, meter)).collect::<Result<Vec<_>, _>>()?;
        Ok([Status::Illegal, Status::Win].into_iter().find(|it| statuses.contains(it)).unwrap_or(Status::Open))
    }

    fn each_option(&self, _: &Position, _: &mut Meter, _: &mut Visitor) -> Result<(), Halt> {
        fault("this needs the moves of a position, and `start` gives only inputs")
    }
}

impl Inputs {
    /// Why an input is illegal.
    pub fn refusal(&self, input: &Position, meter: &mut Meter) -> Result<Diagnostic, Halt> {
        let Program { start, source, definitions, .. } = &*self.played;
        let refused = |why: &str| Diagnostic::new(format!("`start` refuses {}: {why}", abridged(&input.to_string())));
        let Some(rule) = start.as_ref().map(|start| &start.rule) else { return Ok(refused("it is illegal")) };
        for (at, clause) in rule.clauses.iter().enumerate() {
            for condition in if let Clause::If(all) = clause { conjuncts(all) } else { &[] } {
                let clauses = [&rule.clauses[..at], &[Clause::If(condition.clone())]].concat();
                let mut interpreter = Interpreter::at(input, definitions, source, meter);
                if interpreter.each(&clauses, &mut |_| Ok(Break(())))?.is_continue() {
                    let needs = format!("it needs `{}`", abridged(source.excerpt(condition.span)));
                    return Ok(refused(&needs).at(source, condition.span));
                }
            }
        }
        let why = match self.played.started(input, meter)? {
            Some(_) => "it stands for a position that the rules make illegal",
            None => "it stands for a position with a negative number",
        };
        Ok(refused(why).at(source, rule.span))
    }
}

fn conjuncts(condition: &Expr) -> &[Expr] {
    if let ExprKind::And(all) = &condition.kind { all } else { std::slice::from_ref(condition) }
}
