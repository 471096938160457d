//! Finds where the end of a sequence occurred before, in linear time and constant memory.

use std::hash::{BuildHasher, RandomState};

use sprague_core::budget::{Budget, Stop};
use sprague_core::table::{Cell, Values, with_cells};

use super::cycle_meter::CycleMeter;
use super::simd::{Backend, Simd, array_at, with_simd};

/// The shifts that one call of [`Symbols::candidates`] covers.
pub const SHIFTS: usize = 64;
/// The last symbols that sift the shifts before any is compared in full, in rounds.
const PROBES: usize = 24;
const PROBES_PER_ROUND: usize = 4;
/// The modulus of the rolling hash, a Mersenne prime.
const PRIME: u64 = (1 << 61) - 1;

/// A sequence that can compare many symbols at a time.
pub trait Symbols {
    fn count(&self) -> usize;
    fn symbol(&self, at: usize) -> u32;
    /// Bit `i` says whether the symbol at `start + i` equals the one at `at`. All [`SHIFTS`] of them exist.
    fn candidates<V: Simd>(&self, simd: V, start: usize, at: usize) -> u64;
    /// How many of the last `limit` symbols, counted from the end, equal the ones `shift` places earlier.
    fn agreement(&self, shift: usize, limit: usize) -> usize;
}

impl<T: Cell> Symbols for [T] {
    fn count(&self) -> usize {
        self.len()
    }

    fn symbol(&self, at: usize) -> u32 {
        self[at].into()
    }

    #[inline(always)]
    fn candidates<V: Simd>(&self, simd: V, start: usize, at: usize) -> u64 {
        simd.equal(array_at(self, start), self[at])
    }

    fn agreement(&self, shift: usize, limit: usize) -> usize {
        const BLOCK: usize = 256;
        let end = self.len();
        let (late, early) = (&self[end - limit..], &self[end - limit - shift..end - shift]);
        let blocks = late.rchunks_exact(BLOCK).zip(early.rchunks_exact(BLOCK));
        let whole = BLOCK * blocks.take_while(|(a, b)| a == b).count();
        whole + late.iter().rev().zip(early.iter().rev()).skip(whole).take_while(|(a, b)| a == b).count()
    }
}

/// The least `shift >= 1` at which the last `window` values occur earlier.
pub fn recurrence_of_last(values: &Values, window: usize, budget: &Budget) -> Result<Option<usize>, Stop> {
    let meter = &mut CycleMeter::new(budget, values.len());
    with_cells!(values, cells => of_last(cells.as_slice(), window, meter))
}

/// The least `shift >= 1` at which the last `window` symbols occur earlier.
pub fn of_last<S: Symbols + ?Sized>(symbols: &S, window: usize, meter: &mut CycleMeter) -> Result<Option<usize>, Stop> {
    let spend = |cycles| meter.spend(cycles, symbols.count());
    with_simd!(Backend::fastest(), simd => simd.vectorize(
        #[inline(always)]
        move || by_comparison(simd, symbols, window, spend),
    ))
}

#[inline(always)]
fn by_comparison<V: Simd, S: Symbols + ?Sized, E>(
    simd: V,
    symbols: &S,
    window: usize,
    mut spend: impl FnMut(usize) -> Result<(), E>,
) -> Result<Option<usize>, E> {
    let len = symbols.count();
    let Some(most) = len.checked_sub(window) else { return Ok(None) };
    // Direct comparison is far quicker than hashing on real tables, but quadratic at worst, so it gets an allowance.
    let mut allowance = len.saturating_mul(4);
    let mut next = 1;
    while next <= most {
        let sifted = most - next >= SHIFTS;
        let last = if sifted { next + SHIFTS - 1 } else { next };
        // Bit i stands for the shift `last - i`.
        let mut open = if sifted { u64::MAX } else { 1 };
        let mut probed = 0;
        while sifted && open != 0 && probed < window.min(PROBES) {
            for _ in 0..PROBES_PER_ROUND {
                let at = len - 1 - probed.min(window - 1);
                open &= symbols.candidates(simd, at - last, at);
                probed += 1;
            }
        }
        next = last + 1;
        spend(SHIFTS / 4 + 8 * probed)?;
        while let Some(bit) = open.checked_ilog2() {
            open ^= 1 << bit;
            let shift = last - bit as usize;
            let agreed = symbols.agreement(shift, window);
            if agreed == window {
                return Ok(Some(shift));
            }
            spend(agreed / 4)?;
            let Some(left) = allowance.checked_sub(agreed) else { return by_hash(symbols, window, shift + 1, spend) };
            allowance = left;
            // By the theorem of Fine and Wilf, a later shift of at most `agreed` would make this one fit too.
            if agreed >= last {
                next = agreed + 1;
                break;
            }
        }
    }
    Ok(None)
}

/// The search of Rabin and Karp from the shift `first` on. The base is random, so no input is slow.
fn by_hash<S: Symbols + ?Sized, E>(
    symbols: &S,
    window: usize,
    first: usize,
    mut spend: impl FnMut(usize) -> Result<(), E>,
) -> Result<Option<usize>, E> {
    const CYCLES_PER_SYMBOL: usize = 12;
    let multiply_add = |a: u64, b: u64, c: u64| {
        let wide = u128::from(a) * u128::from(b) + u128::from(c);
        let folded = (wide as u64 & PRIME) + (wide >> 61) as u64;
        if folded >= PRIME { folded - PRIME } else { folded }
    };
    let base = RandomState::new().hash_one(window) % PRIME;
    let from_end = |back: usize| u64::from(symbols.symbol(symbols.count() - 1 - back));
    let (mut wanted, mut power) = (0, 1);
    for back in 0..window {
        (wanted, power) = (multiply_add(wanted, base, from_end(back)), multiply_add(power, base, 0));
        spend(CYCLES_PER_SYMBOL)?;
    }
    let mut hash = wanted;
    for shift in 1..=symbols.count() - window {
        let change = multiply_add(PRIME - power, from_end(shift - 1), from_end(shift - 1 + window));
        hash = multiply_add(hash, base, change);
        if shift >= first && hash == wanted && symbols.agreement(shift, window) == window {
            return Ok(Some(shift));
        }
        spend(CYCLES_PER_SYMBOL)?;
    }
    Ok(None)
}
