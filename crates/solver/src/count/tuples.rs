//! Counts the ways to choose several positions, exactly or modulo any number.

use dashu_base::{Abs, BitTest, ExtendedGcd};
use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::game::{Diagnostic, Int, IntExt, MAX_BITS};
use sprague_core::primes::prime_powers;
use sprague_proof::law::Histogram;

use super::spectrum::Spectrum;
use crate::policy::PATIENCE;
use crate::{Failure, Undecided};

/// What one counted sum is made of.
#[derive(Clone, Debug)]
pub struct Selection {
    /// How many positions, at least 1. They may repeat.
    pub size: Int,
    pub is_ordered: bool,
    /// At least 1.
    pub modulus: Option<Int>,
}

/// Results are right modulo the modulus, but not reduced.
pub struct Tuples<'a> {
    selection: Selection,
    budget: &'a Budget,
}

impl<'a> Tuples<'a> {
    pub fn new(selection: &Selection, budget: &'a Budget) -> Self {
        Tuples { selection: selection.clone(), budget }
    }

    pub fn reduced(&self, count: Int) -> Int {
        self.selection.modulus.as_ref().map_or(count.clone(), |modulus| count.floor_mod(modulus))
    }

    /// The choices of one position fewer, and in how many places that one can stand.
    pub fn without_one(&self) -> (Tuples<'a>, Int) {
        let Selection { size, is_ordered, .. } = &self.selection;
        let fewer = Selection { size: size - 1, ..self.selection.clone() };
        (Tuples::new(&fewer, self.budget), if *is_ordered { size.clone() } else { Int::ONE })
    }

    /// All choices from this many positions.
    pub fn of(&self, positions: &Int) -> Result<Int, Failure> {
        self.averaged(&Spectrum::of(positions.clone(), 0, [(positions.clone(), Int::ONE)].into_iter()))
    }

    pub fn with_xor_zero(&self, values: &Histogram) -> Result<Int, Failure> {
        if self.selection.size == 2.into() && values.runs.is_empty() {
            let pairs = |count: &Int| if self.selection.is_ordered { count * count } else { count * (count + 1) / 2 };
            return Ok(values.points.values().map(pairs).sum());
        }
        let note = "the Grundy values have too many bits, and too little order, for xor convolution".to_owned();
        self.averaged(&Spectrum::new(values, self.budget)?.ok_or(Undecided { stop: None, notes: vec![note] })?)
    }

    /// The weighted mean, over all masks, of the sum over all choices of the product of their signs.
    pub fn averaged(&self, spectrum: &Spectrum) -> Result<Int, Failure> {
        let Selection { size, is_ordered, modulus } = &self.selection;
        // The division by the number of masks must come out exact, so it is part of the working modulus.
        let ring = modulus.as_ref().map(|modulus| modulus << spectrum.bits);
        let primes = modulus.as_ref().and_then(Int::to_u64).map(|modulus| {
            let odd = prime_powers(modulus).into_iter().map(|(prime, _)| prime).filter(|&prime| prime > 2);
            odd.chain([2]).map(Int::from).collect::<Vec<Int>>()
        });
        let factors = if *is_ordered { size } else { size.min(&spectrum.positions) };
        let factor_bits = if *is_ordered { &spectrum.positions } else { size.max(&spectrum.positions) }.bits();
        let is_exact = ring.is_none() || !is_ordered && primes.is_none();
        if is_exact && factors * factor_bits.saturating_sub(1) > MAX_BITS.into() {
            let fault = Diagnostic::new("the count passes the limit of 100,000 digits");
            let help =
                if ring.is_none() { "count modulo a number, as with --mod 1e9+7" } else { "use a modulus below 2^64" };
            return Err(fault.help(help).into());
        }
        let budget = if *is_ordered { self.budget.clone() } else { self.budget.or_allowing(PATIENCE) };
        let (mut total, meter) = (Int::ZERO, &mut budget.meter());
        for (sum, weight) in spectrum.weights.iter().filter(|(_, weight)| !weight.is_zero()) {
            total += weight
                * match is_ordered {
                    true => power(sum, size, ring.as_ref(), meter)?,
                    false => multisets(
                        &spectrum.positions,
                        sum,
                        size,
                        Series::new(ring.as_ref().zip(primes.as_deref())),
                        meter,
                    )?,
                };
        }
        Ok(ring.map_or(total.clone(), |ring| total.floor_mod(&ring)) >> spectrum.bits)
    }
}

fn power(base: &Int, exponent: &Int, ring: Option<&Int>, meter: &mut Meter) -> Result<Int, Stop> {
    (0..exponent.bits()).rev().try_fold(Int::ONE, |half, bit| {
        meter.spend(8 + half.bits() as u64 / 16)?;
        let power = if exponent.bit(bit) { &half * &half * base } else { &half * &half };
        Ok(match ring {
            Some(ring) => power % ring,
            None => power,
        })
    })
}

/// With `p` positions of sign +1 and `q <= p` of sign -1, this is the coefficient of `t^size` in
/// `(1 - t)^-p (1 + t)^-q = (1 + t)^(p - q) (1 - t^2)^-p`. It takes about `min(p, size)` steps.
fn multisets(positions: &Int, sum: &Int, size: &Int, mut series: Series, meter: &mut Meter) -> Result<Int, Stop> {
    let (excess, most) = (sum.clone().abs(), (positions + sum.clone().abs()) / 2u8);
    let (mut singles, mut pairs) = (Int::from(size.bit(0)), size >> 1usize);
    if most.is_zero() || singles > excess {
        return Ok(size.is_zero().into());
    }
    // The terms are C(excess, singles) * C(most - 1 + pairs, pairs).
    let (top, mut step) = (&most - Int::ONE + &pairs, Int::ZERO);
    while step < pairs && &step + Int::ONE < most {
        series.scale(&top - &step, &step + 1u8, meter)?;
        step += 1;
    }
    series.scale(if singles.is_one() { excess.clone() } else { Int::ONE }, Int::ONE, meter)?;
    series.add_term(meter)?;
    while pairs.positive() && &singles + 2u8 <= excess {
        let left = &excess - &singles;
        series.scale(
            &left * (&left - 1u8) * &pairs,
            (&singles + 1u8) * (&singles + 2u8) * (&most - 1u8 + &pairs),
            meter,
        )?;
        series.add_term(meter)?;
        (singles, pairs) = (singles + 2u8, pairs - 1u8);
    }
    Ok(if sum.negative() && size.bit(0) { -series.total() } else { series.total() })
}

/// A sum of whole terms, each a fraction times the last. Modulo a number, the powers of its primes are kept apart,
/// so that all other divisors have inverses; those wait in one common denominator.
struct Series<'a> {
    ring: Option<(&'a Int, &'a [Int])>,
    exponents: Vec<i64>,
    term: Int,
    total: Int,
    denominator: Int,
}

impl<'a> Series<'a> {
    fn new(ring: Option<(&'a Int, &'a [Int])>) -> Self {
        let exponents = vec![0; ring.map_or(0, |(_, primes)| primes.len())];
        Series { ring, exponents, term: Int::ONE, total: Int::ZERO, denominator: Int::ONE }
    }

    /// Both numbers are positive.
    fn scale(&mut self, mut above: Int, mut below: Int, meter: &mut Meter) -> Result<(), Stop> {
        meter.spend(32 + self.term.bits() as u64 / 64)?;
        let Some((ring, primes)) = self.ring else {
            self.term = &self.term * above / below;
            return Ok(());
        };
        for (prime, exponent) in primes.iter().zip(&mut self.exponents) {
            for (number, change) in [(&mut above, 1), (&mut below, -1)] {
                while (&*number % prime).is_zero() {
                    *number /= prime;
                    *exponent += change;
                }
            }
        }
        self.term = &self.term * above % ring;
        self.total = &self.total * &below % ring;
        self.denominator = &self.denominator * below % ring;
        Ok(())
    }

    fn add_term(&mut self, meter: &mut Meter) -> Result<(), Stop> {
        let mut term = self.term.clone();
        if let Some((ring, primes)) = self.ring {
            for (prime, &exponent) in primes.iter().zip(&self.exponents) {
                term = term * power(prime, &exponent.into(), Some(ring), meter)? % ring;
            }
        }
        self.total += term;
        Ok(())
    }

    fn total(self) -> Int {
        match self.ring {
            Some((ring, _)) => self.total * self.denominator.gcd_ext(ring).1 % ring,
            None => self.total,
        }
    }
}
