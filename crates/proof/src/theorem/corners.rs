//! Turning Corners, whose values are nim products.
//!
//! A move from `(x, y)` by way of `(a, b)` changes the value by `(x xor a) (x) (y xor b)`. Say that `u` lowers `x`
//! when `x xor u < x`.

use sprague_core::budget::{Meter, Stop};
use sprague_core::game::{Expr, Int, IntExt, Moves, Position};

use super::nimber::{half_width, halves, product, quadratic_root, quotient, square_root, top_bit};
use super::{Routine, Statement, Theorem, add, written};
use crate::law::{Form, Measure};

/// Moves are counted while the lesser coordinate is at most this.
const MOST_SCANNED: usize = 1 << 12;

pub struct TurningCorners;

fn lowers(change: &Int, number: &Int) -> bool {
    change ^ number < *number
}

/// Two factors of `change` that lower `x` and `y`. They exist if `change` lowers the product of `x` and `y`.
///
/// What lowers a xor lowers one of its terms, so it is enough to follow that term of the product of the halves.
fn factors(x: &Int, y: &Int, change: &Int, meter: &mut Meter) -> Result<(Int, Int), Stop> {
    if x.is_one() || y.is_one() {
        return Ok(if x.is_one() { (Int::ONE, change.clone()) } else { (change.clone(), Int::ONE) });
    }
    let half = half_width(x.bits().max(y.bits()));
    let ((x1, x0), (y1, y0), (high, low)) = (halves(x, half), halves(y, half), halves(change, half));
    let both_high = product(&x1, &y1, meter)?;
    // Where both high halves change, the first factor is u (x) (F + z).
    let (u, z) = if high.is_zero() {
        if lowers(&low, &product(&x0, &y0, meter)?) {
            return factors(&x0, &y0, &low, meter);
        }
        let (high_change, unit) = factors(&both_high, &top_bit(half), &low, meter)?;
        (factors(&x1, &y1, &high_change, meter)?.0, quadratic_root(&(unit ^ top_bit(half)), half, meter)?)
    } else if lowers(&high, &both_high) {
        let square = quotient(&low, &high, meter)? ^ top_bit(half);
        (factors(&x1, &y1, &high, meter)?.0, square_root(&square, meter)?)
    } else if lowers(&high, &product(&x0, &y1, meter)?) {
        let first = factors(&x0, &y1, &high, meter)?.0;
        return Ok((first.clone(), quotient(change, &first, meter)?));
    } else {
        let second = factors(&x1, &y0, &high, meter)?.1;
        return Ok((quotient(change, &second, meter)?, second));
    };
    let first = product(&u, &(Int::ONE << half | z), meter)?;
    Ok((first.clone(), quotient(change, &first, meter)?))
}

impl Theorem for TurningCorners {
    fn statement(&self) -> Statement {
        Statement {
            name: "Lenstra's theorem for Turning Corners",
            text: "a head at (x, y) has the nim product of x and y as its value",
        }
    }

    fn form(&self, measure: Measure) -> Option<Form> {
        written("min(x, y) == 0", measure, &["x", "y"]).filter(|_| measure == Measure::Outcome)
    }

    fn routine(&self) -> Option<Routine> {
        Some(Routine { name: "nim_product", arguments: vec![Expr::slot(0), Expr::slot(1), 32.into()], bits: 64 })
    }

    fn value(&self, head: &[Int], meter: &mut Meter) -> Result<Int, Stop> {
        product(&head[0], &head[1], meter)
    }

    fn moves(&self, head: &[Int], target: &Int, moves: &mut Moves, meter: &mut Meter) -> Result<(), Stop> {
        let (x, y, value) = (&head[0], &head[1], self.value(head, meter)?);
        let change = &value ^ target;
        let corners = |(u, v): (Int, Int)| {
            let (a, b) = (x ^ u, y ^ v);
            [[a.clone(), y.clone()], [x.clone(), b.clone()], [a, b]].map(Position::at).to_vec()
        };
        let (lesser, greater) = (x.min(y), x.max(y));
        let Some(scanned @ ..=MOST_SCANNED) = lesser.to_usize() else {
            if *target < value {
                moves.list(corners(factors(x, y, &change, meter)?));
            }
            moves.count = None;
            return Ok(());
        };
        for own in (0..scanned).map(|place| lesser ^ Int::from(place)) {
            let other = quotient(&change, &own, meter)?;
            if lowers(&other, greater) {
                add(moves, corners(if x <= y { (own, other) } else { (other, own) }));
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use sprague_core::budget::Budget;

    use super::*;

    #[test]
    fn every_smaller_value_has_a_move_at_any_size() {
        let (budget, mut random) = (Budget::unlimited(), fastrand::Rng::with_seed(1));
        let meter = &mut budget.meter();
        for _ in 0..400 {
            let mut number = || Int::from((random.u128(..) >> random.u32(..128)).max(1));
            let (x, y) = (number(), number());
            let value = product(&x, &y, meter).unwrap();
            let change = &value ^ (&value - 1 - number() % &value);
            let (u, v) = factors(&x, &y, &change, meter).unwrap();
            assert!(lowers(&u, &x) && lowers(&v, &y), "{x} {y} {change}");
            assert_eq!(product(&u, &v, meter).unwrap(), change);
        }
    }
}
