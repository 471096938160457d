//! Walks expressions and clauses.

use std::ops::ControlFlow::{self, Break, Continue};
use std::sync::Arc;

use smallvec::SmallVec;

use super::collections::{briefly, collect, index, members};
use super::{apply_builtin, binary, compare, fault, number};
use crate::budget::{Meter, deeper};
use crate::game::{
    Binder, Builtin, Clause, Comprehension, Definitions, Diagnostic, Expr, ExprKind, Halt, Int, Operator, Position,
    Source, Span, Value,
};

pub type Flow = Result<ControlFlow<()>, Halt>;

pub struct Interpreter<'a, 'budget> {
    definitions: &'a Definitions,
    source: &'a Arc<Source>,
    meter: &'a mut Meter<'budget>,
    slots: SmallVec<[Value; 12]>,
    /// Where the slots of the running helper start.
    frame: usize,
    calls: usize,
}

impl<'a, 'budget> Interpreter<'a, 'budget> {
    pub fn new(definitions: &'a Definitions, source: &'a Arc<Source>, meter: &'a mut Meter<'budget>) -> Self {
        Interpreter { definitions, source, meter, slots: SmallVec::new(), frame: 0, calls: 0 }
    }

    /// With the position in the first slots.
    pub fn at(
        position: &Position,
        definitions: &'a Definitions,
        source: &'a Arc<Source>,
        meter: &'a mut Meter<'budget>,
    ) -> Self {
        meter.note(position.items() as u64);
        let mut interpreter = Interpreter::new(definitions, source, meter);
        match position {
            Position::Tuple(coordinates) => interpreter.slots.extend(coordinates.iter().map(Value::from)),
            Position::Mixed(parts) => interpreter.slots.extend(parts.iter().map(Value::from)),
            whole => interpreter.slots.push(whole.into()),
        }
        interpreter
    }

    pub fn with_slots(mut self, values: impl IntoIterator<Item = Value>) -> Self {
        self.slots.extend(values);
        self
    }

    pub(super) fn slots(&self) -> &[Value] {
        &self.slots[self.frame..]
    }

    pub fn meter(&mut self) -> &mut Meter<'budget> {
        self.meter
    }

    pub fn number(&mut self, expr: &Expr) -> Result<Int, Halt> {
        number(&self.value(expr)?).map_err(|halt| self.locate(halt, expr.span))
    }

    #[inline]
    pub fn value(&mut self, expr: &Expr) -> Result<Value, Halt> {
        match &expr.kind {
            ExprKind::Constant(value) => Ok(value.clone()),
            ExprKind::Slot(slot) => Ok(self.slots[self.frame + slot].clone()),
            ExprKind::Binary(operator, operands) => self.arithmetic(*operator, operands, expr.span),
            _ => self.compound(expr).map_err(|halt| self.locate(halt, expr.span)),
        }
    }

    /// Runs `body` once for each way through the clauses, until it breaks.
    pub fn each(&mut self, clauses: &[Clause], body: &mut dyn FnMut(&mut Self) -> Flow) -> Flow {
        let Some((clause, rest)) = clauses.split_first() else { return body(self) };
        match clause {
            Clause::If(condition) if self.holds(condition)? => self.each(rest, body),
            Clause::If(_) => Ok(Continue(())),
            Clause::Let(binder, expr) => {
                let value = self.value(expr)?;
                self.bound(binder, value, rest, body)
            }
            Clause::For(binder, expr) => {
                let collection = self.value(expr)?;
                if let Value::Range(ends) = &collection
                    && let (Value::Small(first), Some(Value::Small(last))) =
                        ((&ends.0).into(), ends.1.as_ref().map(Value::from))
                {
                    return self.bound_to_each(binder, (first..=last).map(Value::Small), rest, body);
                }
                let members = members(&collection).map_err(|halt| {
                    self.locate(halt, expr.span)
                        .map_fault(|fault| fault.help("count with `1..n`, or list with `{3, 5}`"))
                })?;
                self.bound_to_each(binder, members, rest, body)
            }
        }
    }

    /// Like [`Interpreter::each`], but every loop among the clauses runs over what `narrow` leaves of its collection.
    pub fn each_among(
        &mut self,
        clauses: &[Clause],
        narrow: &dyn Fn(Value) -> Value,
        body: &mut dyn FnMut(&mut Self) -> Flow,
    ) -> Flow {
        let Some((clause, rest)) = clauses.split_first() else { return body(self) };
        let inner = &mut |this: &mut Self| this.each_among(rest, narrow, body);
        let Clause::For(binder, expr) = clause else { return self.each(std::slice::from_ref(clause), inner) };
        let collection = narrow(self.value(expr)?);
        let members = members(&collection).map_err(|halt| self.locate(halt, expr.span))?;
        self.bound_to_each(binder, members, &[], inner)
    }

    pub fn call(&mut self, helper: usize, arguments: impl IntoIterator<Item = Value>) -> Result<Value, Halt> {
        let helper = &self.definitions.helpers[helper];
        if self.calls == self.meter.budget().host().deepest_recursion() {
            let message = format!("the recursion of `{}` passed the limit of {} calls", helper.name, self.calls);
            return Err(Diagnostic::new(message).help("check that it reaches its base case").into());
        }
        self.meter.spend(4)?;
        let caller = (self.frame, self.source);
        (self.frame, self.source) = (self.slots.len(), &helper.source);
        self.slots.extend(arguments);
        self.calls += 1;
        let result = deeper(|| self.value(&helper.body));
        self.calls -= 1;
        self.slots.truncate(self.frame);
        (self.frame, self.source) = caller;
        result
    }

    #[cold]
    pub fn locate(&self, halt: Halt, span: Span) -> Halt {
        halt.map_fault(|fault| fault.at(self.source, span))
    }

    #[inline(never)]
    fn arithmetic(&mut self, operator: Operator, operands: &[Expr; 2], span: Span) -> Result<Value, Halt> {
        self.meter.note(1);
        let (left, right) = (self.value(&operands[0])?, self.value(&operands[1])?);
        binary(operator, &left, &right, self.meter).map_err(|halt| self.locate(halt, span))
    }

    fn holds(&mut self, condition: &Expr) -> Result<bool, Halt> {
        match self.value(condition)? {
            Value::Small(number) => Ok(number != 0),
            Value::Big(_) => Ok(true),
            other => fault(format!("a condition is needed here, but this is {}", other.kind()))
                .map_err(|halt| self.locate(halt, condition.span)),
        }
    }

    #[inline(never)]
    fn compound(&mut self, expr: &Expr) -> Result<Value, Halt> {
        self.meter.note(2);
        Ok(match &expr.kind {
            ExprKind::Constant(_) | ExprKind::Slot(_) | ExprKind::Binary(..) => self.value(expr)?,
            ExprKind::Name(name) | ExprKind::Apply(name, _) => return fault(format!("`{name}` is not defined")),
            ExprKind::Param(param) => match self.definitions.params.get(*param) {
                Some(param) => param.value.clone(),
                None => return fault("this parameter is used before its own `param` line"),
            },
            ExprKind::Compare(operands, comparisons) => {
                let mut left = self.value(&operands[0])?;
                for (comparison, right) in comparisons.iter().zip(&operands[1..]) {
                    let right = self.value(right)?;
                    if !compare(*comparison, &left, &right, self.meter)? {
                        return Ok(false.into());
                    }
                    left = right;
                }
                true.into()
            }
            ExprKind::Not(inner) => (!self.holds(inner)?).into(),
            ExprKind::And(conditions) | ExprKind::Or(conditions) => {
                let decisive = matches!(expr.kind, ExprKind::Or(_));
                for condition in conditions {
                    if self.holds(condition)? == decisive {
                        return Ok(decisive.into());
                    }
                }
                (!decisive).into()
            }
            ExprKind::If(parts) => {
                let branch = if self.holds(&parts[0])? { &parts[1] } else { &parts[2] };
                self.value(branch)?
            }
            ExprKind::Range(first, last) => {
                Value::Range(Arc::new((self.number(first)?, last.as_ref().map(|last| self.number(last)).transpose()?)))
            }
            ExprKind::Index(parts) => index(&self.value(&parts[0])?, &self.value(&parts[1])?, self.meter)?,
            ExprKind::Collection(kind, items) => collect(*kind, self.values(items)?.into_vec(), self.meter)?,
            ExprKind::Comprehension(kind, each) => collect(*kind, self.gather(each)?, self.meter)?,
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments)?,
            ExprKind::Helper(helper, arguments) => {
                let arguments = self.values(arguments)?;
                self.call(*helper, arguments)?
            }
        })
    }

    /// `any` and `all` stop at the first item that decides, so later items may be faulty or endless.
    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr]) -> Result<Value, Halt> {
        if let (Builtin::Any | Builtin::All, ExprKind::Comprehension(_, each)) = (builtin, &arguments[0].kind) {
            let decisive = builtin == Builtin::Any;
            let flow = self.each(&each.clauses, &mut |this| {
                Ok(if this.holds(&each.item)? == decisive { Break(()) } else { Continue(()) })
            })?;
            return Ok((flow.is_break() == decisive).into());
        }
        let arguments = self.values(arguments)?;
        apply_builtin(builtin, &arguments, self.meter)
    }

    fn values(&mut self, exprs: &[Expr]) -> Result<SmallVec<[Value; 4]>, Halt> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn gather(&mut self, each: &Comprehension) -> Result<Vec<Value>, Halt> {
        let mut items = Vec::new();
        let _ = self.each(&each.clauses, &mut |this| {
            this.meter.budget().reserve(&mut items, 1)?;
            items.push(this.value(&each.item)?);
            Ok(Continue(()))
        })?;
        Ok(items)
    }

    fn bound_to_each(
        &mut self,
        binder: &Binder,
        members: impl Iterator<Item = Value>,
        rest: &[Clause],
        body: &mut dyn FnMut(&mut Self) -> Flow,
    ) -> Flow {
        for member in members {
            self.meter.spend(1)?;
            if self.bound(binder, member, rest, body)?.is_break() {
                return Ok(Break(()));
            }
        }
        Ok(Continue(()))
    }

    fn bound(
        &mut self,
        binder: &Binder,
        value: Value,
        rest: &[Clause],
        body: &mut dyn FnMut(&mut Self) -> Flow,
    ) -> Flow {
        let outer = self.slots.len();
        match (binder.names.len(), value.items()) {
            (1, _) => self.slots.push(value),
            (wanted, Some(items)) if items.len() == wanted => self.slots.extend(items.iter().cloned()),
            (wanted, _) => {
                let misfit = fault(format!("these {wanted} names cannot take {} apart", briefly(&value)));
                return misfit.map_err(|halt| self.locate(halt, binder.span));
            }
        }
        let flow = self.each(rest, body);
        self.slots.truncate(outer);
        flow
    }
}
