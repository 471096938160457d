//! One operation on whole columns of numbers.

use multiversion::multiversion;
use sprague_core::game::Operator::{Add, BitAnd, BitOr, Divide, Multiply, Remainder, Subtract, Xor};

use super::op::Op;

#[derive(Clone, Copy)]
pub enum Lanes<'a> {
    Each(&'a [i64]),
    Same(i64),
}

/// Like [`Op::apply`] in each lane of `out`. The common operations get loops of their own, most of them on vectors.
#[multiversion(targets("x86_64+avx2"))]
pub fn apply(op: Op, a: Lanes, b: Lanes, out: &mut [i64]) -> Option<()> {
    each_lane(op, a, b, out)
}

/// Closures that are written under `multiversion` would not be inlined into the functions that take them.
#[inline(always)]
fn each_lane(op: Op, a: Lanes, b: Lanes, out: &mut [i64]) -> Option<()> {
    macro_rules! specialised {
        ($($infix:ident)*; $($name:ident)*) => {
            match op {
                $(Op::Infix($infix) => combine(a, b, out, |a, b| flagged(Op::Infix($infix).apply(a, b))),)*
                $(Op::$name => combine(a, b, out, |a, b| flagged(Op::$name.apply(a, b))),)*
                _ => combine(a, b, out, |a, b| flagged(op.apply(a, b))),
            }
        };
    }
    match (op, b) {
        // Only terms of one sign can overflow, and then the sum has the other.
        (Op::Infix(Add), _) => combine(a, b, out, |a, b| (a.wrapping_add(b), (a ^ a.wrapping_add(b)) & !(a ^ b))),
        (Op::Infix(Subtract), _) => combine(a, b, out, |a, b| (a.wrapping_sub(b), (a ^ a.wrapping_sub(b)) & (a ^ b))),
        (Op::Infix(Divide), Lanes::Same(power @ 1..)) if power.count_ones() == 1 => {
            combine(a, b, out, |a, _| (a >> power.trailing_zeros(), 0))
        }
        _ => specialised!(Multiply Divide Remainder BitAnd BitOr Xor; Equal NotEqual Less AtMost Min Max),
    }
}

#[inline(always)]
fn flagged(result: Option<i64>) -> (i64, i64) {
    result.map_or((0, -1), |result| (result, 0))
}

/// `op` gives a result, and a number that is negative at a fault.
#[inline(always)]
fn combine(a: Lanes, b: Lanes, out: &mut [i64], op: impl Fn(i64, i64) -> (i64, i64)) -> Option<()> {
    let mut faults = 0;
    let mut store = |out: &mut i64, (result, fault): (i64, i64)| (*out, faults) = (result, faults | fault);
    match (a, b) {
        (Lanes::Each(a), Lanes::Each(b)) => {
            for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
                store(out, op(a, b));
            }
        }
        (Lanes::Each(a), Lanes::Same(b)) => {
            for (out, &a) in out.iter_mut().zip(a) {
                store(out, op(a, b));
            }
        }
        (Lanes::Same(a), Lanes::Each(b)) => {
            for (out, &b) in out.iter_mut().zip(b) {
                store(out, op(a, b));
            }
        }
        (Lanes::Same(a), Lanes::Same(b)) => {
            let result = op(a, b);
            out.iter_mut().for_each(|out| store(out, result));
        }
    }
    (faults >= 0).then_some(())
}
