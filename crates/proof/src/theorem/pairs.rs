//! Games on a pair of numbers.

use dashu_base::DivRem;
use sprague_core::budget::{Meter, Stop};
use sprague_core::game::{Int, IntExt, Moves, Position};

use super::{Theorem, add};
use crate::law::Measure;

/// The position is the heap, and the most that the next move may take.
pub struct FibonacciNim;

/// Visits each term of the Zeckendorf sum, from the largest, with the sum of the smaller ones.
fn each_term(n: &Int, meter: &mut Meter, mut visit: impl FnMut(&Int, &Int)) -> Result<(), Stop> {
    let cost = 4 + n.bits() as u64 / 64;
    let (mut term, mut next, mut rest) = (Int::ONE, Int::from(2), n.clone());
    while next <= *n {
        meter.spend(cost)?;
        (term, next) = (next.clone(), term + next);
    }
    while rest.positive() {
        meter.spend(cost)?;
        if term <= rest {
            rest -= &term;
            visit(&term, &rest);
        }
        (term, next) = (next - &term, term);
    }
    Ok(())
}

impl Theorem for FibonacciNim {
    fn statement(&self) -> &'static str {
        "Whinihan's theorem: in Fibonacci Nim, the player to move wins exactly when the smallest term of the heap's \
         Zeckendorf sum may be taken."
    }

    fn measure(&self) -> Measure {
        Measure::Outcome
    }

    fn value(&self, position: &[Int], meter: &mut Meter) -> Result<Int, Stop> {
        let mut wins = false;
        each_term(&position[0], meter, |term, _| wins |= *term <= position[1])?;
        Ok(wins.into())
    }

    /// A winning move takes the smallest terms, and less than half of the next.
    fn moves(&self, position: &[Int], _: &Int, moves: &mut Moves, meter: &mut Meter) -> Result<(), Stop> {
        let (heap, most) = (&position[0], &position[1]);
        let mut take = |amount: &Int| {
            if amount.positive() && amount <= most {
                add(moves, vec![Position::Tuple(vec![heap - amount, amount * 2])]);
            }
        };
        take(heap);
        each_term(heap, meter, |term, smaller| {
            if smaller * 2 < *term {
                take(smaller);
            }
        })
    }
}

pub struct Euclid;

impl Theorem for Euclid {
    fn statement(&self) -> &'static str {
        "The theorem of Cairns, Ho and Lengyel for Euclid's game: if the larger number holds the smaller q times, \
         the value is q - 1 when the next pair of Euclid's algorithm has a value of at least q, and otherwise q."
    }

    fn value(&self, pair: &[Int], meter: &mut Meter) -> Result<Int, Stop> {
        let (mut small, mut large) = (pair[0].clone().min(pair[1].clone()), pair[0].clone().max(pair[1].clone()));
        let mut quotients = Vec::new();
        while small.positive() {
            meter.spend(4 + large.bits() as u64 / 16)?;
            let (quotient, remainder) = large.div_rem(&small);
            quotients.push(quotient);
            (small, large) = (remainder, small);
        }
        Ok(quotients
            .into_iter()
            .rfold(Int::ZERO, |next, quotient| if quotient <= next { quotient - 1 } else { quotient }))
    }

    /// The options are the next pair of the algorithm, and then all other values in order.
    fn moves(&self, pair: &[Int], target: &Int, moves: &mut Moves, meter: &mut Meter) -> Result<(), Stop> {
        for (large, small) in [(0, 1), (1, 0)] {
            if pair[small].is_zero() || pair[large] < pair[small] {
                continue;
            }
            let mut after = pair.to_vec();
            after[large] %= &pair[small];
            let next = self.value(&after, meter)?;
            if *target != next {
                after[large] += &pair[small] * (target + u8::from(*target < next));
            }
            if after[large] < pair[large] {
                add(moves, vec![Position::Tuple(after)]);
            }
        }
        Ok(())
    }
}
