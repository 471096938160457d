//! The commonest operands, such as `k`, `len(xs) - 1` and `xs[i + 1]`. Their kind is known, so they are read in place.

use sprague_core::game::Operator::{Add, BitOr, Multiply, Subtract};
use sprague_core::game::{Builtin, Clause, Comparison, Expr, ExprKind, Shape, Value};

use super::runtime::Runtime;
use super::word::{Word, number};

/// No variable has these slots. They hold the length of the row, and 0.
pub const LEN: u8 = 254;
const ZERO: u8 = 255;

/// A slot plus a constant, or the item of the row at that place. A letter is its code point.
#[derive(Clone, Copy)]
pub struct Term {
    slot: u8,
    plus: i32,
    is_item: bool,
}

impl Term {
    #[inline(always)]
    pub fn get(self, runtime: &Runtime) -> Option<Word> {
        let sum = runtime.slots[usize::from(self.slot)].checked_add(self.plus.into())?;
        if !self.is_item {
            return number(sum);
        }
        (sum.cast_unsigned() < runtime.slots[usize::from(LEN)].cast_unsigned()).then_some(())?;
        runtime.arena.get(runtime.row + sum as usize).copied()
    }

    fn constant(number: i64) -> Option<Self> {
        Some(Term { slot: ZERO, plus: number.try_into().ok()?, is_item: false })
    }
}

/// A comparison of two numbers or of two letters.
#[derive(Clone, Copy)]
pub struct Test {
    terms: [Term; 2],
    orders: Word,
}

impl Test {
    #[inline(always)]
    pub fn holds(&self, runtime: &Runtime) -> Option<bool> {
        Some(is_among(self.terms[0].get(runtime)?.cmp(&self.terms[1].get(runtime)?), self.orders))
    }
}

/// A bit for each of less, equal and greater that satisfies the comparison; none for `in` and `not in`.
pub fn orders(comparison: Comparison) -> Word {
    match comparison {
        Comparison::Less => 0b001,
        Comparison::Equal => 0b010,
        Comparison::AtMost => 0b011,
        Comparison::Greater => 0b100,
        Comparison::NotEqual => 0b101,
        Comparison::AtLeast => 0b110,
        Comparison::In | Comparison::NotIn => 0,
    }
}

#[inline(always)]
pub fn is_among(order: std::cmp::Ordering, orders: Word) -> bool {
    orders >> (order as i8 + 1) & 1 == 1
}

/// What is known of the slots in scope.
#[derive(Default)]
pub struct Scope {
    /// Of the position in the first slots. A helper has none.
    pub shape: Option<Shape>,
    /// For each slot, whether it surely holds a number.
    pub numbers: Vec<bool>,
}

impl Scope {
    pub fn of_position(shape: Shape) -> Self {
        Scope { shape: Some(shape), numbers: shape.parts().map(|part| part == Shape::Heap).collect() }
    }

    fn is_row(&self, expr: &Expr) -> bool {
        self.shape.and_then(Shape::row).is_some_and(|row| expr.is_slot(row))
    }

    fn has_text(&self) -> bool {
        self.shape.is_some_and(Shape::has_text)
    }

    /// Whether the clause surely binds one number.
    pub fn binds_number(&self, clause: &Clause) -> bool {
        clause.names().len() == 1
            && match (clause, &clause.expr().kind) {
                (Clause::For(..), ExprKind::Range(..)) => true,
                (Clause::For(_, collection), _) => self.is_row(collection) && !self.has_text(),
                (_, ExprKind::Binary(operator, _)) if !matches!(operator, Add | Multiply | BitOr) => true,
                _ => self.number(clause.expr()).is_some(),
            }
    }

    pub fn number(&self, expr: &Expr) -> Option<Term> {
        let slot = |slot| Term { slot, plus: 0, is_item: false };
        match &expr.kind {
            ExprKind::Constant(Value::Small(number)) => Term::constant(*number),
            ExprKind::Slot(own) if *self.numbers.get(*own)? => Some(slot(*own as u8)),
            ExprKind::Builtin(Builtin::Len, arguments) if self.is_row(&arguments[0]) => Some(slot(LEN)),
            ExprKind::Binary(operator @ (Add | Subtract), pair) => {
                let ExprKind::Constant(Value::Small(step)) = pair[1].kind else { return None };
                let (term, step) = (self.number(&pair[0]).filter(|term| !term.is_item)?, i32::try_from(step).ok()?);
                let plus = if *operator == Add { term.plus.checked_add(step) } else { term.plus.checked_sub(step) };
                Some(Term { plus: plus?, ..term })
            }
            _ => self.item(expr).filter(|_| !self.has_text()),
        }
    }

    fn letter(&self, expr: &Expr) -> Option<Term> {
        match &expr.kind {
            ExprKind::Constant(Value::Text(text)) if text.len() == 1 => Term::constant(text[0] as i64),
            _ => self.item(expr).filter(|_| self.has_text()),
        }
    }

    fn item(&self, expr: &Expr) -> Option<Term> {
        let ExprKind::Index(pair) = &expr.kind else { return None };
        let at = self.is_row(&pair[0]).then(|| self.number(&pair[1]))?.filter(|at| !at.is_item)?;
        Some(Term { is_item: true, ..at })
    }

    pub fn test(&self, expr: &Expr) -> Option<Test> {
        let ExprKind::Compare(operands, comparisons) = &expr.kind else { return None };
        let ([a, b], &[comparison]) = (&operands[..], &comparisons[..]) else { return None };
        let (a, b) = self.number(a).zip(self.number(b)).or_else(|| self.letter(a).zip(self.letter(b)))?;
        Some(Test { terms: [a, b], orders: Some(orders(comparison)).filter(|&orders| orders != 0)? })
    }
}
