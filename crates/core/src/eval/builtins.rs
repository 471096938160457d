//! The built-in functions. The parser has checked how many arguments each gets.

use dashu_base::{Abs, UnsignedAbs};

use super::collections::{gather, length, members, offset, rebuilt, stored};
use super::combinations::{partitions, subsets, subsets_of_size};
use super::items::{count, distinct, enumerate, first_index, inversions, mex, multiplicities, sorted};
use super::number_theory::{digits, divisors, factorization, is_prime, remove_factor, root};
use super::operators::{binary, compare, cost_of_bits, within_digit_limit};
use super::{fault, number};
use crate::budget::Meter;
use crate::game::{Builtin, Comparison, Halt, Int, IntExt, Operator, Sequence, Value};

pub fn apply_builtin(builtin: Builtin, arguments: &[Value], meter: &mut Meter) -> Result<Value, Halt> {
    let first = &arguments[0];
    if let Value::Big(number) = first {
        meter.spend(cost_of_bits(number.bits()))?;
    }
    let natural = || match number(first)? {
        number if number.negative() => {
            fault(format!("`{}` needs a number from 0 up, but got {number}", builtin.name()))
        }
        number => Ok(number),
    };
    let base_or = |default: u8| arguments.get(1).map_or(Ok(default.into()), base);
    let list = |numbers: Vec<Int>| Value::list(numbers.into_iter().map(Value::from).collect());
    Ok(match builtin {
        Builtin::Min
        | Builtin::Max
        | Builtin::Gcd
        | Builtin::Lcm
        | Builtin::Sum
        | Builtin::NimSum
        | Builtin::BitOr
        | Builtin::BitAnd => match arguments {
            [collection] => fold(builtin, members(collection)?, meter)?,
            several => fold(builtin, several.iter().cloned(), meter)?,
        },
        Builtin::All | Builtin::Any => {
            let decisive = builtin == Builtin::Any;
            for member in members(first)? {
                meter.spend(1)?;
                if number(&member)?.is_zero() != decisive {
                    return Ok(decisive.into());
                }
            }
            (!decisive).into()
        }
        Builtin::Abs => number(first)?.abs().into(),
        Builtin::Isqrt => root(&natural()?, &2.into())?.into(),
        Builtin::Iroot => root(&natural()?, &number(&arguments[1])?)?.into(),
        Builtin::Popcount => Int::from(natural()?.unsigned_abs().count_ones()).into(),
        Builtin::BitLength => Int::from(natural()?.bits()).into(),
        Builtin::TrailingZeros => Int::from(remove_factor(&mut natural()?, &base_or(2)?, meter)?).into(),
        Builtin::IsPrime => is_prime(&number(first)?, meter)?.into(),
        Builtin::Len => length(first)?.into(),
        Builtin::Digits => list(digits(&natural()?, &base_or(10)?, meter)?),
        Builtin::Divisors => list(divisors(&natural()?, meter)?),
        Builtin::PrimeFactors => {
            let factors = factorization(&natural()?, meter)?.into_iter();
            list(factors.flat_map(|(prime, times)| std::iter::repeat_n(prime.into(), times)).collect())
        }
        Builtin::Sorted | Builtin::Reversed | Builtin::Replace | Builtin::Remove => {
            let mut items = stored(first, meter)?;
            match builtin {
                Builtin::Sorted => items = sorted(items, meter)?,
                Builtin::Reversed => items.reverse(),
                Builtin::Replace => items[offset(first, &number(&arguments[1])?)?] = arguments[2].clone(),
                _ => drop(items.remove(offset(first, &number(&arguments[1])?)?)),
            }
            rebuilt(first, items, meter)?
        }
        Builtin::Subsets => match arguments.get(1) {
            Some(size) => subsets_of_size(first, &number(size)?, meter)?,
            None => subsets(first, meter)?,
        },
        Builtin::Partitions => partitions(&natural()?, meter)?,
        Builtin::Mex => mex(first, meter)?,
        Builtin::Count => count(first, &arguments[1], meter)?,
        Builtin::Index => first_index(first, &arguments[1], meter)?,
        Builtin::Distinct => distinct(first, meter)?,
        Builtin::Enumerate => enumerate(first, meter)?,
        Builtin::Inversions => inversions(first, meter)?,
        Builtin::Multiplicities => multiplicities(first, meter)?,
        Builtin::Primes | Builtin::Squares | Builtin::Fibonacci | Builtin::Powers => {
            let (limit, leading) = (number(&arguments[arguments.len() - 1])?, &arguments[..arguments.len() - 1]);
            let sequence = sequence_of(builtin, leading)?;
            let members = sequence.iter().flat_map(Sequence::members).take_while(|member| *member <= limit);
            // Each prime is found by testing the numbers since the last.
            let (steps, search) = (if builtin == Builtin::Primes { 100 } else { 2 }, &mut meter.budget().meter());
            let found = gather(members.take_while(|_| search.spend(steps).is_ok()).map(Value::from), meter)?;
            meter.budget().check()?;
            Value::list(found)
        }
    })
}

/// The sequence that a built-in cuts off at its last argument, given the arguments before that.
pub fn sequence_of(builtin: Builtin, leading: &[Value]) -> Result<Option<Sequence>, Halt> {
    Ok(match (builtin, leading) {
        (Builtin::Primes, _) => Some(Sequence::Primes),
        (Builtin::Fibonacci, _) => Some(Sequence::Fibonacci),
        (Builtin::Squares, _) => {
            Some(Sequence::Polynomial { coefficients: [1, 2, 1].map(Int::from).into(), divisor: Int::ONE })
        }
        (Builtin::Powers, [given]) => Some(Sequence::Geometric { first: Int::ONE, base: base(given)? }),
        _ => None,
    })
}

fn base(value: &Value) -> Result<Int, Halt> {
    match number(value)? {
        base if base < 2.into() => fault(format!("a base must be at least 2, but this is {base}")),
        base => Ok(base),
    }
}

fn fold(builtin: Builtin, mut items: impl Iterator<Item = Value>, meter: &mut Meter) -> Result<Value, Halt> {
    let start = match builtin {
        Builtin::Sum | Builtin::Gcd | Builtin::NimSum | Builtin::BitOr => Some(Value::Small(0)),
        Builtin::BitAnd => Some(Value::Small(-1)),
        Builtin::Lcm => Some(Value::Small(1)),
        _ => items.next(),
    };
    let Some(start) = start else { return fault(format!("`{}` of an empty collection", builtin.name())) };
    items.try_fold(start, |so_far, item| {
        meter.spend(1)?;
        match builtin {
            Builtin::Min => Ok(if compare(Comparison::Less, &item, &so_far, meter)? { item } else { so_far }),
            Builtin::Max => Ok(if compare(Comparison::Greater, &item, &so_far, meter)? { item } else { so_far }),
            Builtin::Sum => binary(Operator::Add, &so_far, &item, meter),
            Builtin::NimSum => binary(Operator::Xor, &so_far, &item, meter),
            Builtin::BitOr => binary(Operator::BitOr, &so_far, &item, meter),
            Builtin::BitAnd => binary(Operator::BitAnd, &so_far, &item, meter),
            _ => {
                let (a, b) = (number(&so_far)?, number(&item)?);
                meter.spend((a.bits() + b.bits()) as u64 / 8)?;
                let gcd = a.common_divisor(&b);
                within_digit_limit(if builtin == Builtin::Gcd || gcd.is_zero() { gcd } else { (a / gcd * b).abs() })
            }
        }
    })
}
