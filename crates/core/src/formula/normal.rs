//! A normal form, in which spelling no longer shows: names, spacing, brackets, helpers and `let`, parameters for
//! constants, the order of rules and of operands, and how a polynomial is multiplied out.
//!
//! Two trees with one normal form have the same value wherever neither fails, provided that one of them adds and
//! multiplies only numbers: a sum of lists depends on their order.

use std::collections::BTreeMap;

use crate::budget::{Budget, deeper};
use crate::eval::binary;
use crate::game::{
    Builtin, Clause, Collection, Comparison, Comprehension, Definitions, Effect, Expr, ExprKind, Formula, Int, IntExt,
    Operator, Program, Shape, Value,
};

/// Larger trees have no normal form. Helpers and products can multiply their size.
const MOST_NODES: usize = 4000;
const LARGEST_EXPANDED_POWER: usize = 4;
const LARGEST_EXPANDED_SHIFT: usize = 256;

/// The factor of each product of atoms.
type Polynomial = BTreeMap<Vec<Normal>, Int>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Normal {
    Variable(usize),
    Polynomial(Polynomial),
    Node(&'static str, Vec<Normal>),
}

impl Normal {
    /// For a formula over numbers.
    pub fn of_formula(formula: &Formula) -> Option<Self> {
        Normal::of_formula_on(Shape::Heap, formula)
    }

    pub fn of_formula_on(shape: Shape, formula: &Formula) -> Option<Self> {
        Normaliser::new(&formula.definitions, formula.coordinates.len(), shape).expr(&formula.body)
    }

    pub fn of_rules(program: &Program) -> Option<Self> {
        let mut normaliser = Normaliser::new(&program.definitions, program.coordinates.len(), program.shape);
        let rules = program.rules.iter().map(|rule| {
            normaliser.within(&rule.clauses, |this| match &rule.effect {
                Effect::Move(parts) => Some(unordered("move", this.all(parts)?)),
                Effect::MoveToEach(each) => this.comprehension("move to each", each),
                Effect::End => Some(Normal::Node("end", Vec::new())),
                Effect::Win => Some(Normal::Node("win", Vec::new())),
                Effect::Illegal => Some(Normal::Node("illegal", Vec::new())),
            })
        });
        Some(unordered("rules", rules.collect::<Option<_>>()?))
    }

    fn number(number: impl Into<Int>) -> Self {
        Normal::of_terms([(Vec::new(), number.into())])
    }

    fn as_int(&self) -> Option<Int> {
        let Normal::Polynomial(terms) = self else { return None };
        terms.keys().all(Vec::is_empty).then(|| terms.values().sum())
    }

    fn terms(self) -> Polynomial {
        if let Normal::Polynomial(terms) = self { terms } else { Polynomial::from([(vec![self], Int::ONE)]) }
    }

    fn of_terms(terms: impl IntoIterator<Item = (Vec<Normal>, Int)>) -> Self {
        let mut sum = Polynomial::new();
        terms.into_iter().for_each(|(atoms, factor)| *sum.entry(atoms).or_default() += factor);
        // A term that may fail does not vanish.
        sum.retain(|atoms, factor| !factor.is_zero() || atoms.iter().any(|atom| !matches!(atom, Normal::Variable(_))));
        match sum.first_key_value() {
            Some((atoms, factor)) if sum.len() == 1 && atoms.len() == 1 && factor.is_one() => atoms[0].clone(),
            _ => Normal::Polynomial(sum),
        }
    }

    fn plus(self, other: Normal) -> Self {
        Normal::of_terms(self.terms().into_iter().chain(other.terms()))
    }

    fn negative(self) -> Self {
        Normal::of_terms(self.terms().into_iter().map(|(atoms, factor)| (atoms, -factor)))
    }

    /// For a place where its sign does not matter.
    fn unsigned(self) -> Self {
        self.clone().negative().max(self)
    }

    fn size(&self) -> usize {
        1 + match self {
            Normal::Variable(_) => 0,
            Normal::Polynomial(terms) => {
                terms
                    .iter()
                    .map(|(atoms, factor)| factor.bits() / 1024 + atoms.iter().map(Normal::size).sum::<usize>())
                    .sum::<usize>()
                    + terms.len()
            }
            Normal::Node(_, parts) => parts.iter().map(Normal::size).sum(),
        }
    }
}

fn unordered(head: &'static str, mut parts: Vec<Normal>) -> Normal {
    parts.sort();
    Normal::Node(head, parts)
}

/// For an operation whose grouping does not matter either.
fn flattened(head: &'static str, parts: Vec<Normal>) -> Normal {
    let own_parts = |part| match part {
        Normal::Node(inner, parts) if inner == head => parts,
        other => vec![other],
    };
    unordered(head, parts.into_iter().flat_map(own_parts).collect())
}

fn negated(condition: Normal) -> Normal {
    match condition {
        Normal::Node("natural", mut of) => {
            Normal::Node("natural", vec![of.remove(0).plus(Normal::number(1)).negative()])
        }
        Normal::Node("zero", of) => Normal::Node("not zero", of),
        Normal::Node("not zero", of) => Normal::Node("zero", of),
        other => Normal::Node("zero", vec![other.unsigned()]),
    }
}

fn compared(left: Normal, sign: Comparison, right: Normal) -> Normal {
    match sign {
        Comparison::Equal => Normal::Node("zero", vec![left.plus(right.negative()).unsigned()]),
        Comparison::AtLeast => Normal::Node("natural", vec![left.plus(right.negative())]),
        Comparison::AtMost => compared(right, Comparison::AtLeast, left),
        Comparison::In => Normal::Node("in", vec![left, right]),
        Comparison::NotEqual => negated(compared(left, Comparison::Equal, right)),
        Comparison::Less => negated(compared(left, Comparison::AtLeast, right)),
        Comparison::Greater => negated(compared(left, Comparison::AtMost, right)),
        Comparison::NotIn => negated(compared(left, Comparison::In, right)),
    }
}

fn head_of(kind: Collection) -> &'static str {
    match kind {
        Collection::Tuple => "tuple",
        Collection::List => "list",
        Collection::Set => "set",
    }
}

fn constant(value: &Value) -> Normal {
    let all = |items: &[Value]| items.iter().map(constant).collect();
    match value {
        Value::Small(_) | Value::Big(_) => Normal::number(value.as_int().unwrap_or_default()),
        Value::Tuple(items) => Normal::Node("tuple", all(items)),
        Value::List(items) => Normal::Node("list", all(items)),
        Value::Set(items) => unordered("set", all(items)),
        Value::Text(text) => {
            Normal::Node("text", text.iter().map(|&letter| Normal::number(u32::from(letter))).collect())
        }
        Value::Range(ends) => {
            Normal::Node("range", [&ends.0].into_iter().chain(&ends.1).cloned().map(Normal::number).collect())
        }
    }
}

struct Normaliser<'a> {
    definitions: &'a Definitions,
    /// What each slot in scope stands for.
    slots: Vec<Normal>,
    /// How many variables are bound here.
    variables: usize,
    /// The recursive helpers whose bodies this lies in.
    recursions: Vec<usize>,
    nodes_left: usize,
    /// A repeated list obeys no law of products, so beside a list they are not multiplied out.
    has_row: bool,
}

impl<'a> Normaliser<'a> {
    fn new(definitions: &'a Definitions, arity: usize, shape: Shape) -> Self {
        let slots = (0..arity).map(Normal::Variable).collect();
        Normaliser {
            definitions,
            slots,
            variables: arity,
            recursions: Vec::new(),
            nodes_left: MOST_NODES,
            has_row: shape.row().is_some(),
        }
    }

    fn charge(&mut self, nodes: usize) -> Option<()> {
        self.nodes_left = self.nodes_left.checked_sub(nodes)?;
        Some(())
    }

    fn all(&mut self, exprs: &[Expr]) -> Option<Vec<Normal>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    /// Binds the next variables, and gives them.
    fn fresh(&mut self, count: usize) -> Vec<Normal> {
        self.variables += count;
        (self.variables - count..self.variables).map(Normal::Variable).collect()
    }

    fn within(&mut self, clauses: &[Clause], inside: impl FnOnce(&mut Self) -> Option<Normal>) -> Option<Normal> {
        let (outer, mut parts) = ((self.slots.len(), self.variables), Vec::new());
        for clause in clauses {
            let value = self.expr(clause.expr())?;
            match clause {
                Clause::If(_) => parts.push(Normal::Node("if", vec![value])),
                Clause::Let(binder, _) if binder.names.len() == 1 => self.slots.push(value),
                Clause::For(binder, _) | Clause::Let(binder, _) => {
                    let bound = self.fresh(binder.names.len());
                    let head = if matches!(clause, Clause::For(..)) { "for" } else { "let" };
                    parts.push(Normal::Node(head, bound.iter().cloned().chain([value]).collect()));
                    self.slots.extend(bound);
                }
            }
        }
        parts.push(inside(self)?);
        self.slots.truncate(outer.0);
        self.variables = outer.1;
        Some(Normal::Node("each", parts))
    }

    fn comprehension(&mut self, head: &'static str, each: &Comprehension) -> Option<Normal> {
        Some(Normal::Node(head, vec![self.within(&each.clauses, |this| this.expr(&each.item))?]))
    }

    fn expr(&mut self, expr: &Expr) -> Option<Normal> {
        self.charge(1)?;
        let normal = deeper(|| self.kind(&expr.kind))?;
        let is_copy = matches!(expr.kind, ExprKind::Slot(_) | ExprKind::Param(_) | ExprKind::Constant(_));
        self.charge(if is_copy { normal.size() } else { 0 }).map(|()| normal)
    }

    fn kind(&mut self, kind: &ExprKind) -> Option<Normal> {
        Some(match kind {
            ExprKind::Name(_) | ExprKind::Apply(..) => return None,
            ExprKind::Constant(value) => constant(value),
            ExprKind::Param(param) => constant(&self.definitions.params.get(*param)?.value),
            ExprKind::Slot(slot) => self.slots.get(*slot)?.clone(),
            ExprKind::Helper(helper, arguments) => self.helper(*helper, arguments)?,
            ExprKind::Builtin(Builtin::Abs, of) => Normal::Node("abs", vec![self.expr(&of[0])?.unsigned()]),
            ExprKind::Builtin(builtin @ (Builtin::Min | Builtin::Max | Builtin::Gcd | Builtin::Lcm), arguments) => {
                unordered(builtin.name(), self.all(arguments)?)
            }
            ExprKind::Builtin(builtin, arguments) => Normal::Node(builtin.name(), self.all(arguments)?),
            ExprKind::Binary(operator, pair) => {
                let (left, right) = (self.expr(&pair[0])?, self.expr(&pair[1])?);
                self.binary(*operator, left, right)?
            }
            ExprKind::Compare(operands, signs) => {
                let operands = self.all(operands)?;
                self.charge(operands[1..signs.len()].iter().map(Normal::size).sum())?;
                let links = operands.windows(2).zip(signs);
                let mut links: Vec<Normal> =
                    links.map(|(pair, &sign)| compared(pair[0].clone(), sign, pair[1].clone())).collect();
                if links.len() == 1 { links.remove(0) } else { flattened("and", links) }
            }
            ExprKind::Not(inner) => negated(self.expr(inner)?),
            ExprKind::And(items) | ExprKind::Or(items) if items.is_empty() => {
                Normal::number(matches!(kind, ExprKind::And(_)))
            }
            ExprKind::And(items) => flattened("and", self.all(items)?),
            ExprKind::Or(items) => flattened("or", self.all(items)?),
            ExprKind::If(parts) => {
                let [test, then, otherwise] = self.all(&**parts)?.try_into().ok()?;
                // Of a test and its negation, the lesser stands.
                let (fails, holds) = (negated(test.clone()), negated(negated(test)));
                Normal::Node(
                    "choice",
                    if holds < fails { vec![holds, then, otherwise] } else { vec![fails, otherwise, then] },
                )
            }
            ExprKind::Range(first, last) => {
                Normal::Node("range", [first].into_iter().chain(last).map(|end| self.expr(end)).collect::<Option<_>>()?)
            }
            ExprKind::Index(pair) => Normal::Node("item", self.all(&**pair)?),
            ExprKind::Collection(Collection::Set, items) => unordered("set", self.all(items)?),
            ExprKind::Collection(kind, items) => Normal::Node(head_of(*kind), self.all(items)?),
            ExprKind::Comprehension(kind, each) => self.comprehension(head_of(*kind), each)?,
        })
    }

    fn binary(&mut self, operator: Operator, left: Normal, right: Normal) -> Option<Normal> {
        let small = |most: usize| right.as_int()?.to_usize().filter(|&number| number <= most);
        let (exponent, shift) = (small(LARGEST_EXPANDED_POWER), small(LARGEST_EXPANDED_SHIFT));
        if let Some((a, b)) = left.as_int().zip(right.as_int()) {
            let folded = constant(&binary(operator, &a.into(), &b.into(), &mut Budget::unlimited().meter()).ok()?);
            return self.charge(folded.size()).map(|()| folded);
        }
        Some(match (operator, exponent, shift) {
            (Operator::Add, ..) => left.plus(right),
            (Operator::Subtract, ..) => left.plus(right.negative()),
            (Operator::Multiply, ..) => self.product(left, right)?,
            (Operator::Power, Some(exponent @ 1..), _) => {
                (1..exponent).try_fold(left.clone(), |power, _| self.product(power, left.clone()))?
            }
            (Operator::ShiftLeft, _, Some(shift)) => self.product(left, Normal::number(Int::ONE << shift))?,
            (Operator::ShiftRight, _, Some(shift)) => Normal::Node("/", vec![left, Normal::number(Int::ONE << shift)]),
            (Operator::BitAnd | Operator::BitOr | Operator::Xor, ..) => flattened(operator.symbol(), vec![left, right]),
            _ => Normal::Node(operator.symbol(), vec![left, right]),
        })
    }

    fn product(&mut self, left: Normal, right: Normal) -> Option<Normal> {
        if self.has_row {
            return self.charge(left.size() + right.size()).map(|()| unordered("*", vec![left, right]));
        }
        let (sizes, mut terms) = ([left.size(), right.size()], Vec::new());
        let (left, right) = (left.terms(), right.terms());
        self.charge(sizes[0].checked_mul(right.len())?.checked_add(sizes[1].checked_mul(left.len())?)?)?;
        for ((a, factor), (b, other_factor)) in left.iter().flat_map(|a| right.iter().map(move |b| (a, b))) {
            let mut atoms = [&a[..], b].concat();
            atoms.sort();
            terms.push((atoms, factor * other_factor));
        }
        Some(Normal::of_terms(terms))
    }

    /// A helper is written out in place. A recursive one stays a function, of fresh variables.
    fn helper(&mut self, helper: usize, arguments: &[Expr]) -> Option<Normal> {
        let mut arguments = self.all(arguments)?;
        if let Some(level) = self.recursions.iter().rposition(|&outer| outer == helper) {
            arguments.push(Normal::number(self.recursions.len() - level));
            return Some(Normal::Node("recur", arguments));
        }
        let body = &self.definitions.helpers[helper].body;
        if !self.is_recursive(helper) {
            let caller = std::mem::replace(&mut self.slots, arguments);
            let inlined = self.expr(body);
            self.slots = caller;
            return inlined;
        }
        let own = (0..arguments.len()).map(Normal::Variable).collect();
        let caller = (std::mem::replace(&mut self.slots, own), std::mem::replace(&mut self.variables, arguments.len()));
        self.recursions.push(helper);
        arguments.push(self.expr(body)?);
        self.recursions.pop();
        (self.slots, self.variables) = caller;
        Some(Normal::Node("apply", arguments))
    }

    fn is_recursive(&self, helper: usize) -> bool {
        let helpers = &self.definitions.helpers;
        let (mut is_called, mut pending) = (vec![false; helpers.len()], vec![&helpers[helper].body]);
        while let Some(expr) = pending.pop() {
            if let ExprKind::Helper(called, _) = expr.kind
                && !std::mem::replace(&mut is_called[called], true)
            {
                pending.push(&helpers[called].body);
            }
            pending.extend(expr.children());
        }
        is_called[helper]
    }
}
