//! Arithmetic on machine words. `None` means overflow or a fault, and hands the position to the interpreter.

use dashu_base::Gcd;
use sprague_core::game::Operator::{
    self, Add, BitAnd, BitOr, Divide, Multiply, Power, Remainder, ShiftLeft, ShiftRight, Subtract, Xor,
};

/// A function of one number ignores its second operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Infix(Operator),
    Equal,
    NotEqual,
    Less,
    AtMost,
    Min,
    Max,
    Gcd,
    Lcm,
    Root,
    TrailingZeros,
    Abs,
    Popcount,
    BitLength,
}

impl Op {
    #[inline(always)]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Op::Infix(Add) => a.checked_add(b),
            Op::Infix(Subtract) => a.checked_sub(b),
            Op::Infix(Multiply) => a.checked_mul(b),
            Op::Infix(Divide) => floor_div_mod(a, b).map(|(quotient, _)| quotient),
            Op::Infix(Remainder) => floor_div_mod(a, b).map(|(_, remainder)| remainder),
            Op::Infix(Power) => a.checked_pow(b.try_into().ok()?),
            Op::Infix(BitAnd) => Some(a & b),
            Op::Infix(BitOr) => Some(a | b),
            Op::Infix(Xor) => Some(a ^ b),
            Op::Infix(ShiftLeft) => a.checked_mul((0..63).contains(&b).then(|| 1 << b)?),
            Op::Infix(ShiftRight) => (b >= 0).then(|| a >> b.min(63)),
            Op::Equal => Some((a == b).into()),
            Op::NotEqual => Some((a != b).into()),
            Op::Less => Some((a < b).into()),
            Op::AtMost => Some((a <= b).into()),
            Op::Min => Some(a.min(b)),
            Op::Max => Some(a.max(b)),
            Op::Gcd => gcd(a, b),
            Op::Lcm => a.checked_div(gcd(a, b)?.max(1))?.checked_mul(b)?.checked_abs(),
            Op::Root => root(a, b),
            Op::TrailingZeros => trailing_zeros(a, b),
            Op::Abs => a.checked_abs(),
            Op::Popcount => (a >= 0).then(|| a.count_ones().into()),
            Op::BitLength => (a >= 0).then(|| (i64::BITS - a.leading_zeros()).into()),
        }
    }

    /// The nanoseconds that it takes beyond a plain operation.
    pub fn extra_work(self) -> usize {
        if matches!(self, Op::Gcd | Op::Lcm | Op::Root) { 20 } else { 0 }
    }

    /// Whether the interpreter, which widens on overflow, accepts all operands that are at least these.
    pub fn is_safe_from(self, a: i128, b: i128) -> bool {
        match self {
            Op::Infix(Divide | Remainder) => b >= 1,
            Op::Infix(Power | ShiftLeft | ShiftRight) => b >= 0,
            Op::Root => a >= 0 && b >= 1,
            Op::TrailingZeros => a >= 0 && b >= 2,
            Op::Popcount | Op::BitLength => a >= 0,
            _ => true,
        }
    }
}

/// A 64-bit division is the slowest thing in most rules, so the usual cases go round it.
#[inline(always)]
fn floor_div_mod(a: i64, b: i64) -> Option<(i64, i64)> {
    if b <= 0 {
        let quotient = a.checked_neg()?.checked_div_euclid(b.checked_neg()?)?;
        Some((quotient, a.checked_sub(quotient.checked_mul(b)?)?))
    } else if b & (b - 1) == 0 {
        Some((a >> b.trailing_zeros(), a & (b - 1)))
    } else if let (Ok(a), Ok(b)) = (u32::try_from(a), u32::try_from(b)) {
        Some(((a / b).into(), (a % b).into()))
    } else {
        Some((a.div_euclid(b), a.rem_euclid(b)))
    }
}

#[inline(never)]
fn gcd(a: i64, b: i64) -> Option<i64> {
    if a == 0 && b == 0 { Some(0) } else { a.unsigned_abs().gcd(b.unsigned_abs()).try_into().ok() }
}

#[inline(never)]
fn root(number: i64, degree: i64) -> Option<i64> {
    match degree {
        _ if number < 0 || degree < 1 => None,
        1 => Some(number),
        2 => Some(number.isqrt()),
        64.. => Some(number.min(1)),
        _ => {
            let above = (number as f64).powf(1.0 / degree as f64) as i64 + 1;
            (0..=above).rev().find(|root| root.checked_pow(degree as u32).is_some_and(|power| power <= number))
        }
    }
}

#[inline(never)]
fn trailing_zeros(mut number: i64, base: i64) -> Option<i64> {
    if number < 0 || base < 2 {
        return None;
    }
    let mut zeros = 0;
    while let Some((quotient @ 1.., 0)) = floor_div_mod(number, base) {
        (number, zeros) = (quotient, zeros + 1);
    }
    Some(zeros)
}
