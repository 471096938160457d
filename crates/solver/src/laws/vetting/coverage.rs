//! Which parts of the rules have been seen at work. A table says nothing about the others.
//!
//! Three things are watched: that each rule gives a result, that each condition both holds and fails, and that each
//! fixed number is reached by the varying one that it is compared or combined with. The last covers the far end of a
//! loop, a quotient that is always 0, and the unused side of a `min`.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::ControlFlow::{Break, Continue};

use dashu_base::Abs;
use sprague_core::budget::Budget;
use sprague_core::eval::{Flow, Interpreter, compare, thinned};
use sprague_core::game::{
    Clause, Comparison, Comprehension, Effect, Expr, ExprKind, Halt, Int, IntExt, Operator, Position, Program, Ruleset,
    Span, Status, Value, abridged,
};

const MEMBERS_PER_LOOP: usize = 12;
/// Deeper calls of helpers are evaluated without being watched.
const MOST_CALLS: usize = 3;
const ENOUGH_VISITS: usize = 16;

/// What was seen at one place in the rules.
#[derive(Default)]
struct Site {
    /// For a condition, whether it failed and whether it held. A rule holds when it gives a result.
    truths: [bool; 2],
    /// For a comparison of numbers, whether the left one was less, equal and greater.
    orders: [bool; 3],
    /// The largest of the operands that do not depend on the position, and of those that do.
    fixed: Int,
    varying: Int,
    visits: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Condition,
    Comparison,
    Operation,
    Rule,
}

pub struct Coverage<'a> {
    program: &'a Program,
    sites: BTreeMap<(Kind, usize, usize), Site>,
}

/// A value, and whether it depends on the position.
type Seen = (Value, bool);

/// One call's slots: whether each depends on the position.
struct Frame {
    varies: Vec<bool>,
    calls: usize,
}

fn magnitude(value: &Value) -> Int {
    match value {
        Value::Range(ends) => ends.1.iter().chain([&ends.0]).map(Abs::abs).max(),
        _ => value.as_int().map(Abs::abs).or_else(|| value.items()?.iter().map(magnitude).max()),
    }
    .unwrap_or_default()
}

fn is_natural(value: &Value) -> bool {
    value.as_int().is_none_or(|number| !number.negative()) && value.items().unwrap_or_default().iter().all(is_natural)
}

fn holds(value: &Value) -> bool {
    *value != Value::Small(0)
}

impl Site {
    fn meet(&mut self, operands: &[Seen]) {
        self.visits += 1;
        for (value, varies) in operands {
            let largest = if *varies { &mut self.varying } else { &mut self.fixed };
            *largest = magnitude(value).max(std::mem::take(largest));
        }
    }

    fn is_one_sided(&self, kind: Kind) -> bool {
        match kind {
            Kind::Operation => false,
            Kind::Rule => !self.truths[1],
            Kind::Condition | Kind::Comparison => self.truths != [true; 2],
        }
    }

    fn falls_short(&self) -> bool {
        self.varying < self.fixed
    }
}

impl<'a> Coverage<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut coverage = Coverage { program, sites: BTreeMap::new() };
        program.rules.iter().for_each(|rule| _ = coverage.site(Kind::Rule, rule.span));
        coverage
    }

    pub fn is_full(&self) -> bool {
        self.sites.iter().all(|((kind, ..), site)| !site.is_one_sided(*kind) && !site.falls_short())
    }

    /// What these positions, all below `side`, have not shown. A guard that nothing trips at the larger positions of
    /// `beyond` either, such as `k <= n` in a loop up to n, is no gap.
    pub fn gap(&self, beyond: &Coverage, side: usize) -> Option<String> {
        self.sites.iter().find_map(|(key @ &(kind, start, end), site)| {
            let (far, text) = (beyond.sites.get(key), abridged(self.program.source.text.get(start..end)?));
            // A few visits can show that a site changes, but not that it stays as it is.
            let is_well_seen = far.is_some_and(|far| far.visits >= ENOUGH_VISITS);
            let may_turn = match kind {
                Kind::Rule => far.is_some_and(|far| far.truths[1]),
                Kind::Comparison if site.orders[0] != site.orders[2] || site.orders[1] => {
                    let turns = |far: &Site| far.orders.iter().zip(site.orders).any(|(&far, near)| far && !near);
                    far.is_some_and(turns) || !is_well_seen && !site.orders[1]
                }
                _ => true,
            };
            let may_grow = far.is_some_and(|far| far.varying > site.varying)
                || !is_well_seen && (kind == Kind::Comparison || site.fixed >= side.into());
            match (site.is_one_sided(kind) && may_turn, kind) {
                (true, Kind::Rule) => Some(format!("the rule `{text}` never acts")),
                (true, _) => Some(format!("`{text}` {} holds", if site.truths[1] { "always" } else { "never" })),
                _ => (site.falls_short() && may_grow).then(|| format!("`{text}` never gets as far as {}", site.fixed)),
            }
        })
    }

    pub fn visit(&mut self, position: &Position, budget: &Budget) -> Result<(), Halt> {
        let (program, meter) = (self.program, &mut budget.meter());
        let status = program.status(position, meter)?;
        for rule in &program.rules {
            let is_consulted = match rule.effect {
                Effect::Illegal => true,
                Effect::Win => status != Status::Illegal,
                Effect::End => matches!(status, Status::End | Status::Open),
                Effect::Move(_) | Effect::MoveToEach(_) => status == Status::Open,
            };
            if !is_consulted {
                continue;
            }
            let interpreter = &mut Interpreter::at(position, &program.definitions, &program.source, meter);
            let frame = &mut Frame { varies: vec![true; program.coordinates.len()], calls: 0 };
            let _ = self.clauses(&rule.clauses, frame, interpreter, &mut |this, frame, interpreter| {
                let parts = this.results(&rule.effect, frame, interpreter)?;
                let is_status = matches!(rule.effect, Effect::End | Effect::Win | Effect::Illegal);
                this.site(Kind::Rule, rule.span).truths[1] |= parts.iter().all(|part| is_natural(&part.0));
                Ok(if is_status { Break(()) } else { Continue(()) })
            })?;
        }
        Ok(())
    }

    /// For an input that `start` accepts. Its conditions are limits, which nothing need reach.
    pub fn visit_input(&mut self, input: &Position, budget: &Budget) -> Result<(), Halt> {
        let (program, meter) = (self.program, &mut budget.meter());
        let Some(start) = &program.start else { return Ok(()) };
        let names: Vec<Clause> = start.rule.clauses.iter().filter(|it| !matches!(it, Clause::If(_))).cloned().collect();
        let interpreter = &mut Interpreter::at(input, &program.definitions, &program.source, meter);
        let frame = &mut Frame { varies: vec![true; start.coordinates.len()], calls: 0 };
        let flow = self.clauses(&names, frame, interpreter, &mut |this, frame, interpreter| {
            this.results(&start.rule.effect, frame, interpreter).map(|_| Continue(()))
        });
        flow.map(drop)
    }

    fn results(&mut self, effect: &Effect, frame: &mut Frame, it: &mut Interpreter) -> Result<Vec<Seen>, Halt> {
        match effect {
            Effect::Move(parts) => self.all(parts, frame, it),
            Effect::MoveToEach(each) => self.items(each, frame, it),
            Effect::End | Effect::Win | Effect::Illegal => Ok(Vec::new()),
        }
    }

    fn site(&mut self, kind: Kind, span: Span) -> &mut Site {
        self.sites.entry((kind, span.start, span.end)).or_default()
    }

    fn clauses(
        &mut self,
        clauses: &[Clause],
        frame: &mut Frame,
        interpreter: &mut Interpreter,
        body: &mut dyn FnMut(&mut Self, &mut Frame, &mut Interpreter) -> Flow,
    ) -> Flow {
        let Some((clause, rest)) = clauses.split_first() else { return body(self, frame, interpreter) };
        let (Clause::For(binder, expr) | Clause::Let(binder, expr)) = clause else {
            let passes = self.condition(clause.expr(), frame, interpreter)?.0;
            return if passes { self.clauses(rest, frame, interpreter, body) } else { Ok(Continue(())) };
        };
        let (outer, varies) = (frame.varies.len(), self.expr(expr, frame, interpreter)?.1);
        frame.varies.resize(outer + binder.names.len(), varies);
        let narrow = &|collection: Value| thinned(&collection, MEMBERS_PER_LOOP).unwrap_or(collection);
        let flow = interpreter.each_among(std::slice::from_ref(clause), narrow, &mut |interpreter| {
            self.clauses(rest, frame, interpreter, body)
        });
        frame.varies.truncate(outer);
        flow
    }

    fn items(&mut self, each: &Comprehension, frame: &mut Frame, it: &mut Interpreter) -> Result<Vec<Seen>, Halt> {
        let mut items = Vec::new();
        let _ = self.clauses(&each.clauses, frame, it, &mut |this, frame, it| {
            items.push(this.expr(&each.item, frame, it)?);
            Ok(Continue(()))
        })?;
        Ok(items)
    }

    fn all<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e Expr>,
        frame: &mut Frame,
        interpreter: &mut Interpreter,
    ) -> Result<Vec<Seen>, Halt> {
        exprs.into_iter().map(|expr| self.expr(expr, frame, interpreter)).collect()
    }

    /// Whether it holds, and whether that depends on the position.
    fn condition(&mut self, expr: &Expr, frame: &mut Frame, it: &mut Interpreter) -> Result<(bool, bool), Halt> {
        let (value, varies) = self.expr(expr, frame, it)?;
        let is_watched_inside =
            matches!(expr.kind, ExprKind::Compare(..) | ExprKind::Not(_) | ExprKind::And(_) | ExprKind::Or(_));
        if varies && !is_watched_inside {
            self.site(Kind::Condition, expr.span).truths[usize::from(holds(&value))] = true;
        }
        Ok((holds(&value), varies))
    }

    /// The parser bounds the depth of expressions, and [`MOST_CALLS`] that of helpers.
    fn expr(&mut self, expr: &Expr, frame: &mut Frame, it: &mut Interpreter) -> Result<Seen, Halt> {
        it.meter().spend(8)?;
        let varies = match &expr.kind {
            ExprKind::Slot(slot) => frame.varies[*slot],
            ExprKind::Not(inner) => self.condition(inner, frame, it)?.1,
            ExprKind::And(conditions) | ExprKind::Or(conditions) => {
                let (decisive, mut varies) = (matches!(expr.kind, ExprKind::Or(_)), false);
                for condition in conditions {
                    let (holds, own) = self.condition(condition, frame, it)?;
                    varies |= own;
                    if holds == decisive {
                        break;
                    }
                }
                varies
            }
            ExprKind::If(parts) => {
                // A choice between fixed numbers is as fixed as a member of a fixed set.
                let holds = self.condition(&parts[0], frame, it)?.0;
                return self.expr(&parts[if holds { 1 } else { 2 }], frame, it);
            }
            ExprKind::Compare(operands, signs) => self.chain(operands, signs, frame, it)?,
            ExprKind::Comprehension(_, each) => {
                self.items(each, frame, it)?;
                reads_varying_slot(expr, &frame.varies)
            }
            ExprKind::Helper(helper, arguments) => {
                let (values, varies): (Vec<Value>, Vec<bool>) = self.all(arguments, frame, it)?.into_iter().unzip();
                let (definitions, does_vary) = (&self.program.definitions, varies.contains(&true));
                if frame.calls < MOST_CALLS && does_vary {
                    let callee =
                        &mut Interpreter::new(definitions, &self.program.source, it.meter()).with_slots(values);
                    let frame = &mut Frame { varies, calls: frame.calls + 1 };
                    return self.expr(&definitions.helpers[*helper].body, frame, callee);
                }
                does_vary
            }
            _ => self.operation(expr, frame, it)?,
        };
        Ok((it.value(expr)?, varies))
    }

    fn chain(
        &mut self,
        operands: &[Expr],
        signs: &[Comparison],
        frame: &mut Frame,
        it: &mut Interpreter,
    ) -> Result<bool, Halt> {
        let mut left = self.expr(&operands[0], frame, it)?;
        let mut varies = left.1;
        for (sign, pair) in signs.iter().zip(operands.windows(2)) {
            let right = self.expr(&pair[1], frame, it)?;
            let holds = compare(*sign, &left.0, &right.0, it.meter())?;
            if left.1 || right.1 {
                let site = self.site(Kind::Comparison, Span { start: pair[0].span.start, end: pair[1].span.end });
                site.truths[usize::from(holds)] = true;
                if let Some((left, right)) = left.0.as_int().zip(right.0.as_int()) {
                    site.orders[(left.cmp(&right) as i8 - Ordering::Less as i8) as usize] = true;
                }
                site.meet(&[left, right.clone()]);
            }
            (varies, left) = (varies || right.1, right);
            if !holds {
                break;
            }
        }
        Ok(varies)
    }

    fn operation(&mut self, expr: &Expr, frame: &mut Frame, it: &mut Interpreter) -> Result<bool, Halt> {
        const WIDEST_SHIFT: usize = 1 << 10;
        let mut operands = self.all(expr.children(), frame, it)?;
        let varies = operands.iter().any(|operand| operand.1);
        match (&expr.kind, &mut operands[..]) {
            // A base or an exponent is no size to be reached.
            (ExprKind::Binary(Operator::Power | Operator::ShiftLeft, _), _) => return Ok(varies),
            (ExprKind::Binary(Operator::ShiftRight, _), [_, (bits, false)]) => {
                *bits = (Int::ONE << magnitude(bits).to_usize().unwrap_or(WIDEST_SHIFT).min(WIDEST_SHIFT)).into();
            }
            _ => {}
        }
        if varies && operands.iter().any(|operand| !operand.1) {
            self.site(Kind::Operation, expr.span).meet(&operands);
        }
        Ok(varies)
    }
}

/// Slots past those given are bound inside the expression.
fn reads_varying_slot(expr: &Expr, varies: &[bool]) -> bool {
    match expr.kind {
        ExprKind::Slot(slot) => varies.get(slot) == Some(&true),
        _ => expr.children().into_iter().any(|child| reads_varying_slot(child, varies)),
    }
}
