//! Loops that can stop early: once `k * k` passes `n`, no larger `k` makes `n - k * k` a move.

use sprague_core::budget::Stop;
use sprague_core::game::{Collection, Effect, Expr, ExprKind, Halt, Int, IntExt, Operator, Rule, Value};

use super::Translator;
use crate::term::Term;

/// A move takes `amount` from a coordinate, and the amount never falls as one loop's counter rises from 0.
#[derive(Clone, Copy)]
pub struct Cutoff<'e> {
    pub(super) amount: &'e Expr,
    /// The slot of the coordinate.
    pub(super) heap: usize,
    /// The slot of the counter.
    pub(super) counter: usize,
}

impl Translator<'_> {
    pub fn cutoff<'e>(&self, rule: &'e Rule, arity: usize) -> Option<Cutoff<'e>> {
        let Effect::Move(parts) = &rule.effect else { return None };
        let mut numbers = parts.iter().flat_map(|part| match &part.kind {
            ExprKind::Collection(Collection::Tuple, items) => &items[..],
            _ => std::slice::from_ref(part),
        });
        numbers.find_map(|number| {
            let ExprKind::Binary(Operator::Subtract, operands) = &number.kind else { return None };
            let (ExprKind::Slot(heap), amount) = (&operands[0].kind, &operands[1]) else { return None };
            let mut counters = Vec::new();
            let rises = self.rises(amount, &mut counters);
            counters.dedup();
            let [counter] = counters[..] else { return None };
            (rises && *heap < arity).then_some(Cutoff { amount, heap: *heap, counter })
        })
    }

    /// Whether the expression is natural and never falls while its variables are natural and rise.
    fn rises(&self, expr: &Expr, variables: &mut Vec<usize>) -> bool {
        let constant = |expr: &Expr| self.constant(expr).and_then(|value| value.as_int());
        let is_positive = |expr: &Expr| constant(expr).is_some_and(|number| number.positive());
        match &expr.kind {
            ExprKind::Slot(slot) => {
                variables.push(*slot);
                true
            }
            ExprKind::Binary(operator, operands) if constant(expr).is_none() => {
                let is_monotone = match operator {
                    Operator::Add | Operator::Multiply | Operator::ShiftLeft => true,
                    Operator::Divide => is_positive(&operands[1]),
                    Operator::Power => operands.iter().any(is_positive),
                    _ => false,
                };
                is_monotone && operands.iter().all(|operand| self.rises(operand, variables))
            }
            _ => constant(expr).is_some_and(|number| !number.negative()),
        }
    }

    /// The first counter at which the amount passes every heap, unless the loop always ends before it.
    pub(super) fn passing_point(&self, cutoff: &Cutoff, last: Option<&Term>) -> Option<Int> {
        let heap = &self.scope.slots[cutoff.heap];
        let passes = |counter: &Int| match self.evaluated(cutoff.amount, vec![Value::from(counter); cutoff.counter + 1])
        {
            Ok(amount) => amount.as_int().is_some_and(|amount| amount > heap.bounds.most),
            Err(halt) => halt == Halt::Stop(Stop::Digits),
        };
        let bits = (0..=heap.bounds.most.bits() + 8).find(|&bits| passes(&(Int::ONE << bits)))?;
        let below = (0..bits).rev().map(|bit| Int::ONE << bit);
        let point =
            below.fold(Int::ZERO, |so_far, bit| if passes(&(&so_far + &bit)) { so_far } else { so_far + bit }) + 1u8;
        Some(point).filter(|point| last.is_none_or(|last| *point <= last.bounds.most))
    }
}
