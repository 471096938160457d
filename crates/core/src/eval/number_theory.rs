//! Primes, factors and digits.

use dashu_base::UnsignedAbs;

use super::fault;
use crate::budget::{Meter, Stop};
use crate::game::{Halt, Int, IntExt};
use crate::primes;

/// Above 2^64 only this much trial division is tried, because a probable prime is no proof.
const TRIAL_DIVISORS: u64 = 1 << 16;
/// About the cost of factoring a word, in steps of a meter.
const FACTORING_STEPS: u64 = 200;

pub fn is_prime(number: &Int, meter: &mut Meter) -> Result<bool, Halt> {
    if number.bits() <= 64 || number.negative() {
        return Ok(number.to_u64().is_some_and(primes::is_prime));
    }
    for divisor in 2..TRIAL_DIVISORS {
        meter.spend(number.bits() as u64 / 64)?;
        if (number % Int::from(divisor)).is_zero() {
            return Ok(false);
        }
    }
    Err(Stop::Digits.into())
}

/// Ascending primes with their exponents; empty for 0.
pub fn factorization(number: &Int, meter: &mut Meter) -> Result<Vec<(u64, usize)>, Halt> {
    if number.negative() {
        return fault(format!("{number} is negative, and has no factors here"));
    }
    let (mut rest, mut factors) = (number.clone(), Vec::new());
    for divisor in 2..TRIAL_DIVISORS {
        if let Some(word) = rest.to_u64() {
            meter.spend(FACTORING_STEPS)?;
            factors.extend(primes::prime_powers(word));
            return Ok(factors);
        }
        let exponent = remove_factor(&mut rest, &divisor.into(), meter)?;
        factors.extend((exponent > 0).then_some((divisor, exponent)));
    }
    Err(Stop::Digits.into())
}

/// Divides by `factor >= 2` as often as it goes, and says how often; 0 counts as not divisible.
pub fn remove_factor(number: &mut Int, factor: &Int, meter: &mut Meter) -> Result<usize, Halt> {
    let mut times = 0;
    loop {
        meter.spend(1 + number.bits() as u64 / 64)?;
        if number.is_zero() || !(&*number % factor).is_zero() {
            return Ok(times);
        }
        *number /= factor;
        times += 1;
    }
}

pub fn divisors(number: &Int, meter: &mut Meter) -> Result<Vec<Int>, Halt> {
    let mut found = if number.is_zero() { vec![] } else { vec![Int::ONE] };
    for (prime, exponent) in factorization(number, meter)? {
        let stride = found.len();
        meter.budget().reserve(&mut found, stride * exponent)?;
        for at in 0..stride * exponent {
            meter.spend(1)?;
            found.push(&found[at] * prime);
        }
    }
    found.sort_unstable();
    Ok(found)
}

/// The most significant digit comes first.
pub fn digits(number: &Int, base: &Int, meter: &mut Meter) -> Result<Vec<Int>, Halt> {
    let (mut rest, mut digits) = (number.clone(), Vec::new());
    while digits.is_empty() || !rest.is_zero() {
        meter.spend(1 + rest.bits() as u64 / 64)?;
        digits.push(&rest % base);
        rest /= base;
    }
    digits.reverse();
    Ok(digits)
}

pub fn root(number: &Int, degree: &Int) -> Result<Int, Halt> {
    if !degree.positive() {
        return fault(format!("a root's degree must be at least 1, but this is {degree}"));
    }
    Ok(match (degree.to_usize().filter(|&degree| degree < number.bits()), number.to_u64()) {
        (None, _) => number.clone().min(Int::ONE),
        (Some(2), Some(word)) => word.isqrt().into(),
        (Some(degree), _) => number.unsigned_abs().nth_root(degree).into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::Budget;

    #[test]
    fn divisors_and_roots_match_their_definitions() {
        let budget = Budget::unlimited();
        for n in 0..600u64 {
            let plain: Vec<Int> = (1..=n).filter(|d| n % d == 0).map(Int::from).collect();
            assert_eq!(divisors(&n.into(), &mut budget.meter()).unwrap(), plain);
            assert_eq!(is_prime(&n.into(), &mut budget.meter()).unwrap(), plain.len() == 2);
            for degree in 1..12 {
                let plain = (0..=n).take_while(|r| r.pow(degree) <= n).last().unwrap();
                assert_eq!(root(&n.into(), &degree.into()).unwrap(), plain.into());
            }
        }
    }

    #[test]
    fn a_number_too_hard_to_factor_is_undecided() {
        let mersenne_prime = (Int::ONE << 89) - Int::ONE;
        assert_eq!(is_prime(&mersenne_prime, &mut Budget::unlimited().meter()), Err(Stop::Digits.into()));
        let smooth = Int::from(10).pow(40);
        assert_eq!(factorization(&smooth, &mut Budget::unlimited().meter()), Ok(vec![(2, 40), (5, 40)]));
    }
}
