//! Coin-turning games on a row. A position is the place of one head, so a row is the sum of its heads.

use dashu_base::{BitTest, UnsignedAbs};
use sprague_core::budget::{Meter, Stop};
use sprague_core::game::{Int, IntExt, Moves, Position};

use super::{Statement, Theorem, add, periodic, written};
use crate::law::{Form, Histogram, Measure};

/// A move of Ruler that leaves more heads than this shows them as a range.
const MOST_LISTED_HEADS: usize = 10_000;

pub struct TurningTurtles;

impl Theorem for TurningTurtles {
    fn statement(&self) -> Statement {
        Statement { name: "Lenstra's theorem for Turning Turtles", text: "a head at place n is a Nim heap of n" }
    }

    fn form(&self, measure: Measure) -> Option<Form> {
        Some(if measure == Measure::Grundy { periodic(&[0], 0, 1) } else { periodic(&[1], 0, 0) })
    }

    fn value(&self, head: &[Int], _: &mut Meter) -> Result<Int, Stop> {
        Ok(head[0].clone())
    }

    fn moves(&self, head: &[Int], target: &Int, moves: &mut Moves, _: &mut Meter) -> Result<(), Stop> {
        if *target < head[0] {
            add(moves, Vec::from_iter(target.positive().then(|| Position::Heap(target.clone()))));
        }
        Ok(())
    }

    fn values_below(&self, end: &Int) -> Option<Histogram> {
        let mut values = Histogram::default();
        values.add_run(Int::ONE, Int::ONE, (end - Int::ONE).max(Int::ZERO), Int::ONE);
        Some(values)
    }
}

pub struct MockTurtles;

fn is_odious(number: &Int) -> bool {
    number.unsigned_abs().count_ones() % 2 == 1
}

impl Theorem for MockTurtles {
    fn statement(&self) -> Statement {
        Statement {
            name: "The Mock Turtle theorem",
            text: "a head at place n has the value 2n or 2n + 1, whichever has an odd number of 1s",
        }
    }

    fn form(&self, measure: Measure) -> Option<Form> {
        if measure == Measure::Outcome {
            Some(periodic(&[1], 0, 0))
        } else {
            written("2 * n + 1 - popcount(n) % 2", measure, &["n"])
        }
    }

    fn value(&self, head: &[Int], _: &mut Meter) -> Result<Int, Stop> {
        Ok(&head[0] * 2 + u8::from(!is_odious(&head[0])))
    }

    fn moves(&self, head: &[Int], target: &Int, moves: &mut Moves, meter: &mut Meter) -> Result<(), Stop> {
        let (head, places) = (&head[0], target >> 1);
        if target.is_zero() {
            add(moves, Vec::new());
        } else if is_odious(target) {
            if places < *head {
                add(moves, vec![Position::Heap(places)]);
            }
        } else {
            pairs_with_xor(&places, head, moves, meter)?;
        }
        Ok(())
    }

    /// Either way, a xor of 0 means that the places cancel and that there is an even number of them.
    fn values_below(&self, end: &Int) -> Option<Histogram> {
        let mut values = Histogram::default();
        values.add_run(Int::ONE, 2.into(), end.clone(), Int::ONE);
        Some(values)
    }
}

/// The pairs below `end` with a given xor, which is not 0. The larger of each has the top bit of the xor.
fn pairs_with_xor(xor: &Int, end: &Int, moves: &mut Moves, meter: &mut Meter) -> Result<(), Stop> {
    let top = xor.bits() - 1;
    // Each 1 of `end` stands for an aligned block of smaller numbers, and the xor maps it to another such block.
    for size in (0..end.bits()).filter(|&size| end.bit(size)) {
        meter.spend(16 + end.bits() as u64 / 16)?;
        if size == top || size < top && !end.bit(top) {
            continue;
        }
        let start = (((end >> size) ^ Int::ONE) ^ (xor >> size)) << size;
        let count = Int::ONE << (size - usize::from(size > top));
        let mut index = Int::ZERO;
        while index < count {
            meter.spend(16)?;
            let smaller = &start + &index + (&index >> top << top);
            if !moves.list(vec![Position::Heap(&smaller ^ xor), Position::Heap(smaller)]) {
                break;
            }
            index += 1;
        }
        moves.count(count);
    }
    Ok(())
}

pub struct Ruler;

impl Theorem for Ruler {
    fn statement(&self) -> Statement {
        Statement {
            name: "The Ruler theorem",
            text: "a head at place n has the value of the largest power of 2 that divides n",
        }
    }

    fn form(&self, measure: Measure) -> Option<Form> {
        written(if measure == Measure::Grundy { "n & -n" } else { "n == 0" }, measure, &["n"])
    }

    fn value(&self, head: &[Int], _: &mut Meter) -> Result<Int, Stop> {
        Ok(&head[0] & -&head[0])
    }

    /// The xor of the values up to a place is that place's Gray code, so exactly one run has each value.
    fn moves(&self, head: &[Int], target: &Int, moves: &mut Moves, _: &mut Meter) -> Result<(), Stop> {
        let last = &head[0] - Int::ONE;
        let shifts = std::iter::successors(Some(1), |shift| Some(shift * 2)).take_while(|&shift| shift < target.bits());
        let first: Int = (&last ^ shifts.fold(target.clone(), |decoded, shift| &decoded >> shift ^ decoded)) + 1;
        if first.positive() && first <= head[0] {
            let heads = match (&head[0] - &first).to_usize() {
                Some(count @ ..=MOST_LISTED_HEADS) => {
                    (0..count).map(|offset| Position::Heap(&first + offset)).collect()
                }
                _ => vec![Position::Text(format!("{first}..{last}"))],
            };
            add(moves, heads);
        }
        Ok(())
    }

    fn values_below(&self, end: &Int) -> Option<Histogram> {
        let (mut values, last) = (Histogram::default(), (end - Int::ONE).max(Int::ZERO));
        values.add(Int::ZERO, end.positive().into());
        (0..last.bits()).for_each(|bit| values.add(Int::ONE << bit, (&last >> bit) - (&last >> (bit + 1))));
        Some(values)
    }
}
