//! Arithmetic and comparisons. Machine words come first, and widen when they overflow.

use std::cmp::Ordering;
use std::sync::Arc;

use super::collections::{contains, cost_of_reading, join, repeated};
use super::{fault, number};
use crate::budget::{Meter, Stop};
use crate::game::{Comparison, Halt, Int, IntExt, MAX_BITS, Operator, Value};

#[inline]
pub fn binary(operator: Operator, left: &Value, right: &Value, meter: &mut Meter) -> Result<Value, Halt> {
    if let (Value::Small(a), Value::Small(b)) = (left, right)
        && let Some(result) = on_words(operator, *a, *b)
    {
        return Ok(Value::Small(result));
    }
    match (left.as_int(), right.as_int()) {
        (Some(a), Some(b)) => {
            let operand_bits = a.bits() + b.bits();
            let result = on_integers(operator, a, b)?;
            meter.spend(cost_of_bits(operand_bits + result.bits()))?;
            within_digit_limit(result)
        }
        _ => on_collections(operator, left, right, meter),
    }
}

/// The steps of a meter for arithmetic on numbers of this size, which may take quadratic time.
pub fn cost_of_bits(bits: usize) -> u64 {
    let words = bits as u64 / 64;
    words + words * words / 16
}

pub fn within_digit_limit(number: Int) -> Result<Value, Halt> {
    if number.bits() > MAX_BITS { Err(Stop::Digits.into()) } else { Ok(number.into()) }
}

/// `None` hands overflow and every odd case on to [`on_integers`].
#[inline]
fn on_words(operator: Operator, a: i64, b: i64) -> Option<i64> {
    match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide => (b > 0).then(|| a.div_euclid(b)),
        Operator::Remainder => (b > 0).then(|| a.rem_euclid(b)),
        Operator::Power => a.checked_pow(b.try_into().ok()?),
        Operator::BitAnd => Some(a & b),
        Operator::BitOr => Some(a | b),
        Operator::Xor => Some(a ^ b),
        Operator::ShiftLeft => a.checked_mul(2i64.checked_pow(b.try_into().ok()?)?),
        Operator::ShiftRight => a.checked_shr(b.try_into().ok()?),
    }
}

fn on_integers(operator: Operator, a: Int, b: Int) -> Result<Int, Halt> {
    Ok(match operator {
        Operator::Divide | Operator::Remainder if b.is_zero() => return fault("division by zero"),
        Operator::Power if b.negative() => return fault(format!("the exponent {b} is negative")),
        Operator::ShiftLeft | Operator::ShiftRight if b.negative() => {
            return fault(format!("the shift {b} is negative"));
        }
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a.floor_div(&b),
        Operator::Remainder => a.floor_mod(&b),
        Operator::Power => a.bounded_pow(&b).ok_or(Stop::Digits)?,
        Operator::BitAnd => a & b,
        Operator::BitOr => a | b,
        Operator::Xor => a ^ b,
        Operator::ShiftLeft if a.is_zero() => a,
        Operator::ShiftLeft => a << b.to_usize().filter(|&shift| shift <= MAX_BITS).ok_or(Stop::Digits)?,
        Operator::ShiftRight => {
            let shift = b.to_usize().unwrap_or(usize::MAX).min(a.bits());
            a.floor_div(&(Int::ONE << shift))
        }
    })
}

fn on_collections(operator: Operator, left: &Value, right: &Value, meter: &mut Meter) -> Result<Value, Halt> {
    match (operator, left, right) {
        (Operator::Add, Value::List(a), Value::List(b)) => Ok(Value::list(join(a, b, meter)?)),
        (Operator::Add, Value::Text(a), Value::Text(b)) => Ok(Value::Text(Arc::new(join(a, b, meter)?))),
        (Operator::Add | Operator::BitOr, Value::Set(a), Value::Set(b)) => Ok(Value::set(join(a, b, meter)?)),
        (Operator::Multiply, Value::List(items), times @ (Value::Small(_) | Value::Big(_)))
        | (Operator::Multiply, times @ (Value::Small(_) | Value::Big(_)), Value::List(items)) => {
            Ok(Value::list(repeated(items, &number(times)?, meter)?))
        }
        (Operator::Multiply, Value::Text(letters), times @ (Value::Small(_) | Value::Big(_)))
        | (Operator::Multiply, times @ (Value::Small(_) | Value::Big(_)), Value::Text(letters)) => {
            Ok(Value::Text(Arc::new(repeated(letters, &number(times)?, meter)?)))
        }
        _ => fault(format!("`{}` does not work on {} and {}", operator.symbol(), left.kind(), right.kind())),
    }
}

#[inline]
pub fn compare(comparison: Comparison, left: &Value, right: &Value, meter: &mut Meter) -> Result<bool, Halt> {
    let mut order = || match (left, right) {
        (Value::Small(a), Value::Small(b)) => Ok(a.cmp(b)),
        _ if left.kind() == right.kind() => {
            meter.spend(cost_of_reading(left))?;
            Ok(left.order(right))
        }
        _ => fault::<Ordering>(format!("{} cannot be compared with {}", left.kind(), right.kind())),
    };
    Ok(match comparison {
        Comparison::Equal => order()?.is_eq(),
        Comparison::NotEqual => order()?.is_ne(),
        Comparison::Less => order()?.is_lt(),
        Comparison::AtMost => order()?.is_le(),
        Comparison::Greater => order()?.is_gt(),
        Comparison::AtLeast => order()?.is_ge(),
        Comparison::In => contains(right, left, meter)?,
        Comparison::NotIn => !contains(right, left, meter)?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_agree_with_exact_integers() {
        use Operator::*;
        let edges = [i64::MIN, i64::MIN + 1, -65, -7, -2, -1, 0, 1, 2, 3, 31, 62, 63, 64, 1 << 32, i64::MAX];
        for operator in [Add, Subtract, Multiply, Divide, Remainder, Power, BitAnd, BitOr, Xor, ShiftLeft, ShiftRight] {
            for (a, b) in edges.into_iter().flat_map(|a| edges.map(|b| (a, b))) {
                if let Some(word) = on_words(operator, a, b) {
                    assert_eq!(on_integers(operator, a.into(), b.into()), Ok(word.into()), "{a} {operator:?} {b}");
                }
            }
        }
    }
}
