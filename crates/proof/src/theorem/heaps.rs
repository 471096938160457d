//! Relatives of Nim.

use std::sync::Arc;

use dashu_base::{BitTest, UnsignedAbs};
use sprague_core::budget::{Meter, Stop};
use sprague_core::game::{Builtin, Comparison, Expr, Formula, Int, IntExt, Moves, Position};

use super::{Statement, Theorem, add, on_list, periodic};
use crate::law::{Form, Histogram, Measure};

pub struct Lasker;

/// Takes a heap to its value, and a value to its heap.
fn swapped(n: &Int) -> Int {
    match n % 4u8 {
        3 => n + 1,
        0 if n.positive() => n - 1,
        _ => n.clone(),
    }
}

impl Theorem for Lasker {
    fn statement(&self) -> Statement {
        Statement {
            name: "The theorem for Lasker's Nim",
            text: "a heap's value is its size, except that 4k + 3 and 4k + 4 swap values",
        }
    }

    fn form(&self, measure: Measure) -> Option<Form> {
        (measure == Measure::Grundy).then(|| periodic(&[0, 1, 2, 4, 3], 1, 4))
    }

    fn value(&self, heap: &[Int], _: &mut Meter) -> Result<Int, Stop> {
        Ok(swapped(&heap[0]))
    }

    /// Once the last two bits of the parts' values are fixed, so is their sum. With their xor, that leaves only the
    /// choice of which part gets each higher bit of the xor.
    fn moves(&self, heap: &[Int], target: &Int, moves: &mut Moves, meter: &mut Meter) -> Result<(), Stop> {
        let heap = &heap[0];
        if swapped(target) < *heap {
            add(moves, vec![Position::Heap(swapped(target))]);
        }
        let (free, mut ordered) = (target >> 2usize << 2usize, Int::ZERO);
        let excess = |low: u8| [1i8, 0, 0, -1][usize::from(low)];
        for low in 0..4u8 {
            let other_low = low ^ (target % 4u8);
            let twice_shared = heap + (excess(low) + excess(other_low)) - target;
            let shared = &twice_shared >> 1usize;
            // The remainder of a negative number does not fit in a byte.
            let fits = !shared.negative() && (&shared & target).is_zero() && &shared % 4u8 == low & other_low;
            if !fits || twice_shared.bit(0) {
                continue;
            }
            let value = |chosen: &Int| &shared | chosen | Int::from(low);
            let empty_parts = usize::from(value(&Int::ZERO).is_zero()) + usize::from(value(&free) == *target);
            let choices = Int::ONE << (&free).unsigned_abs().count_ones();
            ordered += (choices - empty_parts).max(Int::ZERO);
            let mut chosen = Int::ZERO;
            loop {
                meter.spend(32)?;
                let (part, other) = (swapped(&value(&chosen)), swapped(&(value(&chosen) ^ target)));
                let is_over =
                    part > other || part.positive() && !moves.list(vec![Position::Heap(part), Position::Heap(other)]);
                if is_over || chosen == free {
                    break;
                }
                chosen = (chosen - &free) & &free;
            }
        }
        // Only a split in two equal parts is its own mirror image.
        moves.count((ordered + 1) / 2);
        Ok(())
    }

    fn values_below(&self, end: &Int) -> Option<Histogram> {
        let last = (end - Int::ONE).max(Int::ZERO);
        let is_swapped = &last % 4u8 == 3;
        let mut values = Histogram::default();
        values.add_run(Int::ZERO, Int::ONE, end - u8::from(is_swapped), Int::ONE);
        values.add(swapped(&last), u8::from(is_swapped).into());
        Some(values)
    }
}

/// A move lowers from one to `most` heaps.
pub struct Moore {
    pub most: Int,
    /// Rules that name the heaps of a move have no move with fewer.
    pub least_heaps: usize,
}

impl Moore {
    /// How many heaps have the bit, modulo one more than `most`.
    fn surplus<'a>(&self, heaps: impl Iterator<Item = &'a Int>, bit: usize) -> usize {
        heaps.filter(|heap| heap.bit(bit)).count() % self.modulus()
    }

    fn modulus(&self) -> usize {
        self.most.to_usize().map_or(usize::MAX, |most| most.saturating_add(1))
    }
}

impl Theorem for Moore {
    fn statement(&self) -> Statement {
        Statement {
            name: "Moore's theorem",
            text: "when a move may lower up to k heaps, a position loses exactly when the number of 1s in each \
                   binary column is a multiple of k + 1",
        }
    }

    fn form(&self, measure: Measure) -> Option<Form> {
        let columns = "all(sum(x >> bit & 1 for x in xs) % k == 0 for bit in 0..bit_length(max(xs)) - 1)";
        let is_short = Expr::call(Builtin::Len, [Expr::slot(0)]).compare(Comparison::Less, self.least_heaps.max(1));
        let losses = Expr::any([is_short, on_list(columns, &(&self.most + 1))?]);
        (measure == Measure::Outcome)
            .then(|| Form::Formula(Arc::new(Formula::new(losses, &["xs".to_owned()], &[])), measure))
    }

    fn measure(&self) -> Measure {
        Measure::Outcome
    }

    fn value(&self, heaps: &[Int], meter: &mut Meter) -> Result<Int, Stop> {
        if heaps.len() < self.least_heaps {
            return Ok(Int::ZERO);
        }
        for bit in 0..heaps.iter().map(Int::bits).max().unwrap_or(0) {
            meter.spend(heaps.len() as u64)?;
            if self.surplus(heaps.iter(), bit) > 0 {
                return Ok(Int::ONE);
            }
        }
        Ok(Int::ZERO)
    }

    fn allows(&self, heaps: &[Int], to: &[Position]) -> Option<bool> {
        let [after] = to else { return Some(false) };
        let pairs = || heaps.iter().zip(after.numbers());
        let lowered = pairs().filter(|(old, new)| new < old).count();
        let only_lowers = after.numbers().len() == heaps.len() && pairs().all(|(old, new)| new <= old);
        Some(heaps.len() >= self.least_heaps && only_lowers && (1..self.modulus()).contains(&lowered))
    }

    /// Moore's own move: from the top bit down, a heap that was lowered already is free in all its lower bits.
    fn moves(&self, heaps: &[Int], _: &Int, moves: &mut Moves, meter: &mut Meter) -> Result<(), Stop> {
        let (mut after, mut is_lowered) = (heaps.to_vec(), vec![false; heaps.len()]);
        for bit in (0..heaps.iter().map(Int::bits).max().unwrap_or(0)).rev() {
            meter.spend(4 * heaps.len() as u64)?;
            let lowered: Vec<usize> = (0..heaps.len()).filter(|&at| is_lowered[at]).collect();
            let untouched = (0..heaps.len()).filter(|&at| !is_lowered[at] && heaps[at].bit(bit)).collect::<Vec<_>>();
            let surplus = untouched.len() % self.modulus();
            if surplus > 0 && self.modulus() - surplus <= lowered.len() {
                lowered[..self.modulus() - surplus].iter().for_each(|&at| after[at] += Int::ONE << bit);
            } else {
                for &at in &untouched[..surplus] {
                    (after[at], is_lowered[at]) = (&heaps[at] >> (bit + 1) << (bit + 1), true);
                }
            }
        }
        moves.list(vec![Position::List(after)]);
        moves.count = None;
        Ok(())
    }
}
