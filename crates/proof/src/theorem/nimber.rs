//! Nim multiplication at any size (Conway, On Numbers and Games, chapter 6).
//!
//! For a width `w` that is a power of 2, the numbers below `F = 2^w` form a field, and those below `F * F` are its
//! extension by `F (x) F = F + F / 2`. Everything here recurses on halves, so no deeper than 20.

use std::sync::LazyLock;

use sprague_core::budget::{Meter, Stop};
use sprague_core::game::{Int, IntExt};

static BYTE_PRODUCTS: LazyLock<Vec<[u8; 256]>> = LazyLock::new(|| {
    let mut table = vec![[0; 256]; 256];
    table[1][1] = 1;
    for half in [1, 2, 4] {
        for (a, b) in (0..1 << (2 * half)).flat_map(|a| (0..1 << (2 * half)).map(move |b| (a, b))) {
            let ([a1, a0], [b1, b0]) = ([a >> half, a % (1 << half)], [b >> half, b % (1 << half)]);
            let (low, high) = (table[a0][b0], usize::from(table[a1][b1]));
            table[a][b] = (table[a0 ^ a1][b0 ^ b1] ^ low) << half | low ^ table[high][1 << (half - 1)];
        }
    }
    table
});

/// Half the width of the smallest field that holds a number of this many bits, and at least 1.
pub fn half_width(bits: usize) -> usize {
    bits.max(2).next_power_of_two() / 2
}

/// The high half and the low half.
pub fn halves(number: &Int, half: usize) -> (Int, Int) {
    let high = number >> half;
    let low = number - (&high << half);
    (high, low)
}

/// `F / 2` for the field of this width.
pub fn top_bit(width: usize) -> Int {
    Int::ONE << (width - 1)
}

pub fn product(a: &Int, b: &Int, meter: &mut Meter) -> Result<Int, Stop> {
    if let (Ok(a), Ok(b)) = (u8::try_from(a), u8::try_from(b)) {
        return Ok(BYTE_PRODUCTS[usize::from(a)][usize::from(b)].into());
    }
    if a.bits() <= 1 || b.bits() <= 1 {
        return Ok(a * b);
    }
    meter.spend(32)?;
    let half = half_width(a.bits().max(b.bits()));
    let ((a1, a0), (b1, b0)) = (halves(a, half), halves(b, half));
    let (low, high) = (product(&a0, &b0, meter)?, product(&a1, &b1, meter)?);
    let mixed = product(&(a0 ^ a1), &(b0 ^ b1), meter)?;
    Ok((mixed ^ &low) << half | low ^ product(&high, &top_bit(half), meter)?)
}

/// The divisor must not be 0.
pub fn quotient(a: &Int, divisor: &Int, meter: &mut Meter) -> Result<Int, Stop> {
    if divisor.bits() <= 1 {
        return Ok(a.clone());
    }
    // A number times its conjugate lies in the field of half the width.
    let conjugate = divisor ^ (divisor >> half_width(divisor.bits()));
    quotient(&product(a, &conjugate, meter)?, &product(divisor, &conjugate, meter)?, meter)
}

pub fn square_root(a: &Int, meter: &mut Meter) -> Result<Int, Stop> {
    if a.bits() <= 1 {
        return Ok(a.clone());
    }
    let half = half_width(a.bits());
    let (high, low) = halves(a, half);
    let low = low ^ product(&high, &top_bit(half), meter)?;
    Ok(square_root(&high, meter)? << half | square_root(&low, meter)?)
}

/// A `z` in the field of this width with `z (x) z + z = c`, for a `c` without the top bit.
pub fn quadratic_root(c: &Int, width: usize, meter: &mut Meter) -> Result<Int, Stop> {
    if width == 1 {
        return Ok(Int::ZERO);
    }
    let half = width / 2;
    let (c1, c0) = halves(c, half);
    let mut high = quadratic_root(&c1, half, meter)?;
    let mut rest = c0 ^ product(&product(&high, &high, meter)?, &top_bit(half), meter)?;
    if rest.bits() == half {
        (high, rest) = (high ^ Int::ONE, rest ^ top_bit(half));
    }
    Ok(high << half | quadratic_root(&rest, half, meter)?)
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use sprague_core::budget::Budget;

    use super::*;

    #[test]
    fn nim_products_form_a_field() {
        let (budget, mut random) = (Budget::unlimited(), Rng::with_seed(3));
        let times = |a: &Int, b: &Int| product(a, b, &mut budget.meter()).unwrap();
        assert_eq!(times(&(Int::ONE << 64), &(Int::ONE << 64)), Int::from(3) << 63);
        for _ in 0..50 {
            let [a, b, c] = [(); 3].map(|()| Int::from(random.u128(1..)) << random.usize(..70));
            assert_eq!(times(&times(&a, &b), &c), times(&a, &times(&b, &c)));
            assert_eq!(times(&a, &(&b ^ &c)), times(&a, &b) ^ times(&a, &c));
            assert_eq!(quotient(&times(&a, &b), &b, &mut budget.meter()).unwrap(), a);
        }
    }
}
