//! Interval arithmetic, by which exported code gets integers that are wide enough.

use dashu_base::Abs;
use sprague_core::game::{Int, IntExt, Operator};

/// A power past this many bits counts as just that large, which is more than any target's integers hold.
const MOST_BITS: usize = 1 << 13;

/// Both ends are included.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounds {
    pub least: Int,
    pub most: Int,
}

impl Bounds {
    pub fn new(least: impl Into<Int>, most: impl Into<Int>) -> Self {
        let (least, most): (Int, Int) = (least.into(), most.into());
        Bounds { most: most.max(least.clone()), least }
    }

    pub fn exactly(number: Int) -> Self {
        Bounds::new(number.clone(), number)
    }

    pub fn up_to(most: impl Into<Int>) -> Self {
        Bounds::new(0, most)
    }

    /// The numbers with no more than this many bits beside the sign.
    pub fn of_bits(bits: usize) -> Self {
        let most = (Int::ONE << bits) - Int::ONE;
        Bounds::new(-&most, most)
    }

    pub fn is_natural(&self) -> bool {
        !self.least.negative()
    }

    pub fn magnitude(&self) -> Int {
        (&self.least).abs().max((&self.most).abs())
    }

    pub fn fits(&self, bits: usize) -> bool {
        self.magnitude().bits() <= bits
    }

    pub fn join(&self, other: &Bounds) -> Bounds {
        Bounds::new((&self.least).min(&other.least).clone(), (&self.most).max(&other.most).clone())
    }

    /// The common part, or where there is none, these bounds: they then belong to code that never runs.
    pub fn meet(&self, other: &Bounds) -> Bounds {
        let (least, most) = ((&self.least).max(&other.least), (&self.most).min(&other.most));
        if least <= most { Bounds::new(least.clone(), most.clone()) } else { self.clone() }
    }

    /// Everything up to the magnitude, with the negatives unless the value is known to be natural.
    pub fn within(magnitude: Int, is_natural: bool) -> Bounds {
        Bounds::new(if is_natural { Int::ZERO } else { -&magnitude }, magnitude)
    }

    /// For an operation that is monotone in each operand.
    fn corners(&self, other: &Bounds, apply: impl Fn(&Int, &Int) -> Int) -> Bounds {
        let side = |a: &Int| Bounds::exactly(apply(a, &other.least)).join(&Bounds::exactly(apply(a, &other.most)));
        side(&self.least).join(&side(&self.most))
    }

    /// Holds every result of the operation, where it has one.
    pub fn apply(&self, operator: Operator, other: &Bounds) -> Bounds {
        let both_natural = self.is_natural() && other.is_natural();
        let divisor = Bounds::new((&other.least).max(&Int::ONE).clone(), other.most.clone());
        match operator {
            Operator::Add => self.corners(other, |a, b| a + b),
            Operator::Subtract => self.corners(other, |a, b| a - b),
            Operator::Multiply => self.corners(other, |a, b| a * b),
            Operator::Divide if other.is_natural() => self.corners(&divisor, Int::floor_div),
            Operator::Divide => Bounds::within(self.magnitude(), false),
            Operator::Remainder if both_natural => Bounds::up_to((divisor.most - Int::ONE).min(self.most.clone())),
            Operator::Remainder => Bounds::within(other.magnitude().max(Int::ONE) - Int::ONE, other.is_natural()),
            Operator::Power => {
                let (base, exponent) = (self.magnitude().max(Int::ONE), (&other.most).max(&Int::ZERO).clone());
                let is_small = (base.bits() - 1) * &exponent <= MOST_BITS.into();
                let most = is_small.then(|| base.bounded_pow(&exponent)).flatten().unwrap_or(Int::ONE << MOST_BITS);
                if self.least.positive() { Bounds::new(1, most) } else { Bounds::within(most, self.is_natural()) }
            }
            Operator::ShiftLeft => self.apply(Operator::Multiply, &Bounds::new(2, 2).apply(Operator::Power, other)),
            Operator::ShiftRight => self.join(&Bounds::up_to(0)),
            Operator::BitAnd if self.is_natural() || other.is_natural() => {
                let naturals = [self, other].into_iter().filter(|bounds| bounds.is_natural());
                Bounds::up_to(naturals.map(|bounds| bounds.most.clone()).min().unwrap_or_default())
            }
            Operator::BitAnd | Operator::BitOr | Operator::Xor => {
                let power = Int::ONE << self.join(other).magnitude().bits();
                Bounds::new(if both_natural { Int::ZERO } else { -&power }, power - Int::ONE)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use sprague_core::budget::Budget;
    use sprague_core::eval::binary;

    use super::*;

    #[test]
    fn bounds_hold_every_result_of_the_interpreter() {
        use Operator::*;
        let (budget, mut random) = (Budget::unlimited(), fastrand::Rng::with_seed(1));
        for operator in [Add, Subtract, Multiply, Divide, Remainder, Power, BitAnd, BitOr, Xor, ShiftLeft, ShiftRight] {
            for _ in 0..3000 {
                let [(a, left), (b, right)] = [(); 2].map(|()| {
                    let number = random.i64(-9..20);
                    (Int::from(number), Bounds::new(number - random.i64(0..6), number + random.i64(0..6)))
                });
                let Ok(result) = binary(operator, &(&a).into(), &(&b).into(), &mut budget.meter()) else { continue };
                let bounds = left.apply(operator, &right);
                let result = Bounds::exactly(result.as_int().unwrap());
                assert_eq!(bounds.join(&result), bounds, "{a} {operator:?} {b} in {left:?} and {right:?}");
            }
        }
    }
}
