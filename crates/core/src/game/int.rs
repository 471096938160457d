//! Exact integers, with the rounding rules of the rule language.

use dashu_base::{BitTest, DivRemEuclid, Gcd, SquareRoot, UnsignedAbs};

/// An integer of any size. Values below 2^128 need no allocation.
pub type Int = dashu_int::IBig;

/// The most bits in a number: a little over 100,000 decimal digits.
pub const MAX_BITS: usize = 333_000;

/// What the rule language needs from integers beyond the operators.
pub trait IntExt: Sized {
    /// Rounds down. The divisor must not be zero.
    fn floor_div(&self, divisor: &Self) -> Self;
    /// Rounds up. The divisor must not be zero.
    fn ceil_div(&self, divisor: &Self) -> Self;
    /// Takes the sign of the divisor, which must not be zero.
    fn floor_mod(&self, divisor: &Self) -> Self;
    /// Never negative, and 0 for two zeros.
    fn common_divisor(&self, other: &Self) -> Self;
    /// Of the absolute value, rounded down.
    fn floor_sqrt(&self) -> Self;
    fn bits(&self) -> usize;
    fn negative(&self) -> bool;
    fn positive(&self) -> bool;
    fn to_i64(&self) -> Option<i64>;
    fn to_u64(&self) -> Option<u64>;
    fn to_usize(&self) -> Option<usize>;
    /// The power, unless it would pass [`MAX_BITS`].
    fn bounded_pow(&self, exponent: &Self) -> Option<Self>;
}

impl IntExt for Int {
    fn floor_div(&self, divisor: &Int) -> Int {
        if divisor.negative() { (-self).div_rem_euclid(-divisor).0 } else { self.div_rem_euclid(divisor).0 }
    }

    fn ceil_div(&self, divisor: &Int) -> Int {
        -(-self).floor_div(divisor)
    }

    fn floor_mod(&self, divisor: &Int) -> Int {
        self - self.floor_div(divisor) * divisor
    }

    fn common_divisor(&self, other: &Int) -> Int {
        if self.is_zero() && other.is_zero() { Int::ZERO } else { self.gcd(other).into() }
    }

    fn floor_sqrt(&self) -> Int {
        self.unsigned_abs().sqrt().into()
    }

    fn bits(&self) -> usize {
        self.unsigned_abs().bit_len()
    }

    #[inline]
    fn negative(&self) -> bool {
        *self < Int::ZERO
    }

    #[inline]
    fn positive(&self) -> bool {
        *self > Int::ZERO
    }

    #[inline]
    fn to_i64(&self) -> Option<i64> {
        self.try_into().ok()
    }

    #[inline]
    fn to_u64(&self) -> Option<u64> {
        self.try_into().ok()
    }

    #[inline]
    fn to_usize(&self) -> Option<usize> {
        self.try_into().ok()
    }

    fn bounded_pow(&self, exponent: &Int) -> Option<Int> {
        if self.bits() <= 1 {
            let same_parity = if exponent.is_zero() { 0 } else { 2 - usize::from(exponent.bit(0)) };
            return Some(self.pow(same_parity));
        }
        let exponent = exponent.to_usize()?;
        let least_bits = (self.bits() - 1).checked_mul(exponent)?;
        (least_bits < MAX_BITS).then(|| self.pow(exponent)).filter(|power| power.bits() <= MAX_BITS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_rounds_down_and_the_remainder_follows_the_divisor() {
        for (a, b, quotient, remainder) in [(7, 2, 3, 1), (-7, 2, -4, 1), (7, -2, -4, -1), (-7, -2, 3, -1)] {
            let (a, b) = (Int::from(a), Int::from(b));
            assert_eq!(a.floor_div(&b), Int::from(quotient));
            assert_eq!(a.floor_mod(&b), Int::from(remainder));
            assert_eq!(a.ceil_div(&b), Int::from(quotient + 1));
        }
    }

    #[test]
    fn only_powers_that_fit_are_computed() {
        let huge = Int::from(10).pow(30);
        assert_eq!(Int::from(10).bounded_pow(&huge), None);
        assert_eq!(Int::NEG_ONE.bounded_pow(&(&huge + 1)), Some(Int::NEG_ONE));
        assert_eq!(Int::ZERO.bounded_pow(&huge), Some(Int::ZERO));
        assert_eq!(Int::from(10).bounded_pow(&Int::from(30)), Some(huge));
    }
}
