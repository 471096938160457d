//! Evaluates expressions at an unknown position, and notes where the interpreter would meet a fault.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop, Work, deeper};
use sprague_core::eval::Interpreter;
use sprague_core::game::{
    Binder, Clause, Collection, Comparison, Comprehension, Definitions, Expr, ExprKind, Halt, Source, Value, abridged,
};

use super::terms::{Fact, Fold, MOST_NODES, Terms};
use super::values::{Kind, MIXED_KINDS, Meant, Refusal, Row, Stretch, Symbol};
use crate::structure::{Linear, Var};

const MOST_CALLS: usize = 8;
const MOST_PIECES: usize = 512;
/// For a part that does not depend on the position.
const CONSTANT_EFFORT: Work = Work::millis(20);

pub struct Meaning<'a> {
    pub terms: Terms,
    /// A fault can occur only where one of these holds.
    pub faults: Vec<Fact>,
    pub budget: &'a Budget,
    definitions: &'a Definitions,
    source: &'a Arc<Source>,
    pub slots: Vec<Symbol>,
    /// What holds wherever the present expression is evaluated.
    pub path: Vec<Fact>,
    /// Of the loops around it.
    pub unknowns: Vec<Var>,
    /// For each of those loops, the place of its member if that is known, and the length if each member comes once.
    loops: Vec<(Option<Linear>, Option<Linear>)>,
    calls: usize,
}

type Body<'b, 'a> = &'b mut dyn FnMut(&mut Meaning<'a>) -> Meant<()>;

fn reads_slot_below(expr: &Expr, end: usize) -> bool {
    matches!(expr.kind, ExprKind::Slot(slot) if slot < end)
        || expr.children().into_iter().any(|child| reads_slot_below(child, end))
}

impl<'a> Meaning<'a> {
    pub fn new(definitions: &'a Definitions, source: &'a Arc<Source>, budget: &'a Budget) -> Self {
        let (faults, slots, path, unknowns, loops) = Default::default();
        Meaning { terms: Terms::new(), faults, budget, definitions, source, slots, path, unknowns, loops, calls: 0 }
    }

    /// Runs `body` in a text of its own, such as a formula or a helper.
    pub fn inside<T>(
        &mut self,
        (definitions, source): (&'a Definitions, &'a Arc<Source>),
        slots: Vec<Symbol>,
        body: impl FnOnce(&mut Self) -> Meant<T>,
    ) -> Meant<T> {
        let outer = (self.definitions, self.source, std::mem::replace(&mut self.slots, slots));
        let marks = (self.path.len(), self.unknowns.len(), self.loops.len(), self.calls);
        (self.definitions, self.source) = (definitions, source);
        let result = body(self);
        (self.definitions, self.source, self.slots) = outer;
        self.path.truncate(marks.0);
        self.unknowns.truncate(marks.1);
        self.loops.truncate(marks.2);
        self.calls = marks.3;
        result
    }

    /// Notes a fault wherever evaluation gets here and the fact fails.
    pub fn need(&mut self, fact: Fact) {
        let fault = self.terms.all(self.path.iter().copied().chain([!fact]));
        if fault != Fact::FALSE && !self.faults.contains(&fault) {
            self.faults.push(fault);
        }
    }

    pub fn given<T>(&mut self, fact: Fact, body: impl FnOnce(&mut Self) -> Meant<T>) -> Meant<T> {
        self.path.push(fact);
        let result = body(self)?;
        self.path.pop();
        Ok(result)
    }

    pub fn number(&mut self, expr: &Expr) -> Meant<Linear> {
        self.value(expr)?.number(&mut self.terms)
    }

    pub fn truth(&mut self, expr: &Expr) -> Meant<Fact> {
        self.value(expr)?.truth(&mut self.terms)
    }

    pub fn row(&mut self, expr: &Expr) -> Meant<Row> {
        self.value(expr)?.row(&mut self.terms)
    }

    pub fn values(&mut self, exprs: &[Expr]) -> Meant<Vec<Symbol>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub fn value(&mut self, expr: &Expr) -> Meant<Symbol> {
        self.budget.charge(Work::nanos(3000))?;
        let value = match self.terms.len() {
            MOST_NODES.. => Err(Refusal::Construct("is too large")),
            _ if reads_slot_below(expr, self.slots.len()) => deeper(|| self.varying(expr)),
            _ => self.constant(expr),
        };
        let value = value
            .and_then(|it| if it.pieces() > MOST_PIECES { Err(Refusal::Construct("is too large")) } else { Ok(it) });
        value.map_err(|refusal| match refusal {
            Refusal::Construct(reason) => {
                let text = self.source.text.get(expr.span.start..expr.span.end).unwrap_or_default();
                Refusal::Located(format!("`{}` {reason}", abridged(text)))
            }
            other => other,
        })
    }

    /// Runs `body` once for each stretch of each loop, with the loops' members as unknowns.
    pub fn each(&mut self, clauses: &[Clause], body: Body<'_, 'a>) -> Meant<()> {
        let Some((clause, rest)) = clauses.split_first() else { return body(self) };
        match clause {
            Clause::If(condition) => match self.truth(condition)? {
                Fact::FALSE => Ok(()),
                holds => self.given(holds, |this| this.each(rest, body)),
            },
            Clause::Let(binder, expr) => {
                let value = self.value(expr)?;
                self.bound(binder, value, |this| this.each(rest, body))
            }
            Clause::For(binder, expr) => {
                let (row, outer) = (self.row(expr)?, self.unknowns.len());
                for stretch in &row.stretches {
                    let Stretch { unknowns, present, item, place } = stretch.renewed(&mut self.terms);
                    self.unknowns.extend(unknowns);
                    self.loops.push((row.is_placed.then_some(place), row.length.clone()));
                    self.given(present, |this| this.bound(binder, item, |this| this.each(rest, body)))?;
                    self.loops.pop();
                    self.unknowns.truncate(outer);
                }
                Ok(())
            }
        }
    }

    pub fn bound(&mut self, binder: &Binder, value: Symbol, body: impl FnOnce(&mut Self) -> Meant<()>) -> Meant<()> {
        let outer = self.slots.len();
        match value {
            _ if binder.names.len() == 1 => self.slots.push(value),
            Symbol::Tuple(parts) if parts.len() == binder.names.len() => self.slots.extend(parts),
            _ => return Err(MIXED_KINDS),
        }
        body(self)?;
        self.slots.truncate(outer);
        Ok(())
    }

    fn constant(&mut self, expr: &Expr) -> Meant<Symbol> {
        let (budget, unread) = (self.budget.allowing(CONSTANT_EFFORT), self.slots.iter().map(|_| Value::Small(0)));
        let meter = &mut budget.meter();
        match Interpreter::new(self.definitions, self.source, meter).with_slots(unread).value(expr) {
            Ok(value) => Symbol::of_value(&value, &mut self.terms),
            Err(Halt::Stop(Stop::Interrupted)) => Err(Stop::Interrupted.into()),
            Err(_) => Err(Refusal::Construct("has no value within reach")),
        }
    }

    fn varying(&mut self, expr: &Expr) -> Meant<Symbol> {
        Ok(match &expr.kind {
            ExprKind::Slot(slot) => self.slots[*slot].clone(),
            ExprKind::Constant(_) | ExprKind::Param(_) | ExprKind::Name(_) | ExprKind::Apply(..) => {
                self.constant(expr)?
            }
            ExprKind::Builtin(builtin, arguments) => {
                let arguments = self.values(arguments)?;
                self.builtin(*builtin, arguments)?
            }
            ExprKind::Helper(_, _) if self.calls == MOST_CALLS => return Err(Refusal::Construct("calls itself")),
            ExprKind::Helper(helper, arguments) => {
                let (helper, arguments) = (&self.definitions.helpers[*helper], self.values(arguments)?);
                self.inside((self.definitions, &helper.source), arguments, |this| {
                    this.calls += 1;
                    this.value(&helper.body)
                })?
            }
            ExprKind::Binary(operator, pair) => {
                let (left, right) = (self.value(&pair[0])?, self.value(&pair[1])?);
                self.binary(*operator, left, right)?
            }
            ExprKind::Compare(operands, signs) => {
                let mut left = self.value(&operands[0])?;
                Symbol::Truth(self.while_true(signs.iter().zip(&operands[1..]), |this, (sign, right)| {
                    let right = this.value(right)?;
                    this.compared(&std::mem::replace(&mut left, right.clone()), *sign, right)
                })?)
            }
            ExprKind::Not(inner) => Symbol::Truth(!self.truth(inner)?),
            ExprKind::And(conditions) => Symbol::Truth(self.while_true(conditions, Self::truth)?),
            ExprKind::Or(conditions) => Symbol::Truth(!self.while_true(conditions, |this, it| Ok(!this.truth(it)?))?),
            ExprKind::If(parts) => match self.truth(&parts[0])? {
                Fact::TRUE => self.value(&parts[1])?,
                Fact::FALSE => self.value(&parts[2])?,
                test => {
                    let then = self.given(test, |this| this.value(&parts[1]))?;
                    let otherwise = self.given(!test, |this| this.value(&parts[2]))?;
                    Symbol::choice(test, then, otherwise, &mut self.terms)?
                }
            },
            ExprKind::Range(first, Some(last)) => {
                Row::range(self.number(first)?, self.number(last)?, &mut self.terms).into()
            }
            ExprKind::Range(_, None) => return Err(Refusal::Construct("has no end")),
            ExprKind::Index(pair) => self.indexed(&pair[0], &pair[1])?,
            ExprKind::Collection(Collection::Tuple, items) => Symbol::Tuple(self.values(items)?),
            ExprKind::Collection(kind, items) => {
                let row = Row::written(Kind::List, self.values(items)?, &mut self.terms);
                collected(*kind, row)?
            }
            ExprKind::Comprehension(kind, each) => collected(*kind, self.comprehension(each)?)?,
        })
    }

    /// That all hold. Each is evaluated only where the earlier ones do.
    fn while_true<T>(
        &mut self,
        parts: impl IntoIterator<Item = T>,
        mut truth: impl FnMut(&mut Self, T) -> Meant<Fact>,
    ) -> Meant<Fact> {
        let outer = self.path.len();
        for part in parts {
            let holds = truth(self, part)?;
            self.path.push(holds);
        }
        Ok(self.terms.all(self.path.split_off(outer)))
    }

    fn compared(&mut self, left: &Symbol, sign: Comparison, right: Symbol) -> Meant<Fact> {
        let terms = &mut self.terms;
        let mut less = |a: &Symbol, b: &Symbol| a.ranks(b, terms).map(|[a, b]| terms.less(&a, &b));
        Ok(match sign {
            Comparison::Less => less(left, &right)?,
            Comparison::Greater => less(&right, left)?,
            Comparison::AtLeast => !less(left, &right)?,
            Comparison::AtMost => !less(&right, left)?,
            Comparison::Equal => left.equals(&right, terms)?,
            Comparison::NotEqual => !left.equals(&right, terms)?,
            Comparison::In => right.row(terms)?.has_member(left, terms)?,
            Comparison::NotIn => !right.row(terms)?.has_member(left, terms)?,
        })
    }

    fn comprehension(&mut self, each: &Comprehension) -> Meant<Row> {
        let (path, unknowns, loops) = (self.path.len(), self.unknowns.len(), self.loops.len());
        let (mut stretches, mut is_counted, mut source) = (Vec::new(), true, (None, None));
        let is_map = each.clauses.iter().filter(|clause| !matches!(clause, Clause::Let(..))).count() == 1;
        let mut is_placed = is_map;
        self.each(&each.clauses, &mut |this| {
            let (item, unknowns) = (this.value(&each.item)?, this.unknowns[unknowns..].to_vec());
            if item.holds_row() && !unknowns.is_empty() {
                return Err(Refusal::Construct("is a collection of collections"));
            }
            if stretches.len() == MOST_PIECES {
                return Err(Refusal::Construct("is too large"));
            }
            is_counted &= this.loops[loops..].iter().all(|(_, length)| length.is_some());
            source = this.loops.get(loops).cloned().unwrap_or_default();
            is_placed &= source.0.is_some();
            let present = this.terms.all(this.path[path..].iter().copied());
            stretches.push(Stretch { unknowns, present, item, place: source.0.clone().unwrap_or_default() });
            Ok(())
        })?;
        let known = source.1.filter(|_| is_map);
        let mut row = Row::of(Kind::List, stretches, Some(Linear::default()), is_placed && is_counted, &mut self.terms);
        let ones = |terms: &mut Terms| row.total(Fold::Sum, &|_, _| Ok(Linear::constant(1)), terms).ok();
        row.length = known.or_else(|| ones(&mut self.terms)).filter(|_| is_counted);
        Ok(row)
    }
}

/// A set holds equal items once, so nothing is known of their number or order.
fn collected(kind: Collection, list: Row) -> Meant<Symbol> {
    match kind {
        Collection::List => Ok(list.into()),
        Collection::Set if !list.stretches.iter().any(|stretch| stretch.item.holds_row()) => {
            Ok(Row { kind: Kind::Set, length: None, is_placed: false, lookup: None, ..list }.into())
        }
        _ => Err(Refusal::Construct("is a collection of collections")),
    }
}
