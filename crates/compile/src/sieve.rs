//! Primes and factors from a sieve that grows once it would pay for itself.

use sprague_core::budget::{Budget, Work};
use sprague_core::primes::{is_prime, prime_powers};

const LONGEST: usize = 1 << 27;
/// Factoring one number costs about as much as sieving this many.
const SIEVED_PER_MISS: usize = 256;

#[derive(Default)]
pub struct Sieve {
    /// A prime factor of each composite number, and 0 for the others.
    factors: Vec<u16>,
    /// The primes below `listed`.
    primes: Vec<i64>,
    listed: usize,
    misses: usize,
}

impl Sieve {
    /// Whether the sieve holds `number` now. `urgency` is how many misses this one counts as.
    #[inline]
    fn covers(&mut self, number: i64, urgency: usize, budget: &Budget) -> bool {
        let Ok(number) = usize::try_from(number) else { return false };
        if number >= self.factors.len() && number < LONGEST {
            self.misses += urgency;
            if self.misses.saturating_mul(SIEVED_PER_MISS) > number {
                self.grow((2 * number + 256).min(LONGEST), budget);
            }
        }
        number < self.factors.len()
    }

    /// Leaves the sieve as it is if a limit is in the way.
    #[cold]
    fn grow(&mut self, len: usize, budget: &Budget) {
        const SEGMENT: usize = 1 << 17;
        self.misses = 0;
        let extra = len - self.factors.len();
        if budget.reserve(&mut self.factors, extra).is_err() {
            return;
        }
        let small: Vec<usize> = (2..=len.isqrt()).filter(|&number| is_prime(number as u64)).collect();
        while self.factors.len() < len && budget.charge(Work::nanos(4).times(SEGMENT)).is_ok() {
            let start = self.factors.len();
            self.factors.resize(len.min(start + SEGMENT), 0);
            // The least factor is written last.
            for &prime in small.iter().rev() {
                let multiples = self.factors.iter_mut().skip((prime * prime).max(start.next_multiple_of(prime)));
                multiples.step_by(prime).for_each(|factor| *factor = prime as u16);
            }
        }
    }

    #[inline]
    pub fn is_prime(&mut self, number: i64, budget: &Budget) -> bool {
        number >= 2
            && if self.covers(number, 1, budget) { self.factors[number as usize] == 0 } else { is_prime(number as u64) }
    }

    /// In ascending order, with repeats; 0 has none.
    #[inline]
    pub fn each_prime_factor(&mut self, number: i64, budget: &Budget, mut visit: impl FnMut(i64)) {
        if number > 1 && self.covers(number, 1, budget) {
            let twos = number.trailing_zeros();
            let mut rest = number as u32 >> twos;
            (0..twos).for_each(|_| visit(2));
            while let factor @ 1.. = self.factors[rest as usize] {
                visit(factor.into());
                rest /= u32::from(factor);
            }
            if rest > 1 {
                visit(rest.into());
            }
        } else if number > 1 {
            for (prime, times) in prime_powers(number as u64) {
                (0..times).for_each(|_| visit(prime as i64));
            }
        }
    }

    /// Appends the divisors, in no particular order; 0 has none.
    pub fn divisors(&mut self, number: i64, found: &mut Vec<i64>, budget: &Budget) {
        let start = found.len();
        found.extend((number > 0).then_some(1));
        let (mut previous, mut block) = (0, 0);
        self.each_prime_factor(number, budget, |prime| {
            if prime != previous {
                (previous, block) = (prime, found.len() - start);
            }
            for at in found.len() - block..found.len() {
                found.push(found[at] * prime);
            }
        });
    }

    /// `None` if they are too many to sieve.
    pub fn primes_up_to(&mut self, limit: i64, budget: &Budget) -> Option<&[i64]> {
        let limit = limit.max(1);
        self.covers(limit, LONGEST, budget).then_some(())?;
        let fresh = (self.listed.max(2)..=limit as usize).filter(|&number| self.factors[number] == 0);
        self.primes.extend(fresh.map(|prime| prime as i64));
        self.listed = self.listed.max(limit as usize + 1);
        Some(&self.primes[..self.primes.partition_point(|&prime| prime <= limit)])
    }
}
