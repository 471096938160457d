//! Expressions such as `k*k` or `2**k` in one loop variable, which turn a loop into a known sequence of amounts.

use sprague_core::game::{Int, IntExt, Operator, Sequence};

const MOST_DEGREE: usize = 8;

/// A function of `k`, which counts 0, 1, 2, ... from the start of its loop.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Curve {
    /// `(c[0] + c[1] k + ...) / divisor`, a whole number for every `k`.
    Polynomial(Vec<Int>, Int),
    /// `first * base^k`.
    Geometric(Int, Int),
}

impl Curve {
    pub fn counter(start: Int) -> Self {
        Curve::Polynomial(vec![start, Int::ONE], Int::ONE)
    }

    pub fn constant(value: Int) -> Self {
        Curve::Polynomial(vec![value], Int::ONE)
    }

    fn as_constant(&self) -> Option<Int> {
        matches!(self, Curve::Polynomial(terms, _) if terms[1..].iter().all(Int::is_zero)).then(|| self.at(0))
    }

    fn at(&self, k: usize) -> Int {
        match self {
            Curve::Polynomial(terms, divisor) => terms.iter().rfold(Int::ZERO, |sum, c| sum * k + c) / divisor,
            Curve::Geometric(first, base) => first * base.pow(k),
        }
    }

    pub fn combine(operator: Operator, left: &Curve, right: &Curve) -> Option<Curve> {
        use Curve::{Geometric, Polynomial};
        let size_ok = |curve: &Curve| curve.at(MOST_DEGREE).bits() < 1024;
        let combined = match (operator, left, right) {
            (Operator::Add | Operator::Subtract, Polynomial(a, over_a), Polynomial(b, over_b)) => {
                let sign = if operator == Operator::Add { Int::ONE } else { Int::NEG_ONE };
                let term = |terms: &[Int], degree: usize| terms.get(degree).cloned().unwrap_or_default();
                let sum = (0..a.len().max(b.len())).map(|d| term(a, d) * over_b + term(b, d) * over_a * &sign);
                Polynomial(sum.collect(), over_a * over_b)
            }
            (Operator::Multiply, Polynomial(a, over_a), Polynomial(b, over_b))
                if a.len() + b.len() <= MOST_DEGREE + 2 =>
            {
                let mut product = vec![Int::ZERO; a.len() + b.len() - 1];
                for (i, j) in (0..a.len()).flat_map(|i| (0..b.len()).map(move |j| (i, j))) {
                    product[i + j] += &a[i] * &b[j];
                }
                Polynomial(product, over_a * over_b)
            }
            (Operator::Multiply, Geometric(first, base), factor)
            | (Operator::Multiply, factor, Geometric(first, base)) => {
                Geometric(first * factor.as_constant()?, base.clone())
            }
            (Operator::Divide, Polynomial(terms, over), divisor) => {
                let divisor = divisor.as_constant().filter(Int::positive)?;
                // A polynomial that is whole at as many consecutive points as it has terms is whole everywhere.
                (0..terms.len())
                    .all(|k| (left.at(k) % &divisor).is_zero())
                    .then(|| Polynomial(terms.clone(), over * divisor))?
            }
            (Operator::Power, base, Polynomial(terms, _)) => match (base.as_constant(), right.as_constant()) {
                (_, Some(exponent)) => (0..exponent.to_usize().filter(|&exponent| exponent <= MOST_DEGREE)?)
                    .try_fold(Curve::constant(Int::ONE), |power, _| Curve::combine(Operator::Multiply, &power, base))?,
                (Some(base), None) if terms.len() == 2 && base > Int::ONE && base.bits() < 64 => {
                    let small = |exponent: Int| exponent.to_usize().filter(|&exponent| exponent <= 64);
                    Geometric(base.pow(small(right.at(0))?), base.pow(small(right.at(1) - right.at(0))?))
                }
                _ => return None,
            },
            (Operator::ShiftLeft, factor, exponent) => {
                let power = Curve::combine(Operator::Power, &Curve::constant(2.into()), exponent)?;
                Curve::combine(Operator::Multiply, factor, &power)?
            }
            _ => return None,
        };
        size_ok(&combined).then_some(combined)
    }

    /// The constant that this exceeds `other` by, if there is one.
    pub fn offset_from(&self, other: &Curve) -> Option<Int> {
        if self == other { Some(Int::ZERO) } else { Curve::combine(Operator::Subtract, self, other)?.as_constant() }
    }

    /// Whether the value and all its forward differences start at 0 or above, so that it never goes below 0.
    fn never_negative(&self) -> bool {
        let mut values: Vec<Int> = (0..=MOST_DEGREE).map(|k| self.at(k)).collect();
        while values.first().is_some_and(|first| !first.negative()) {
            values = values.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
        }
        values.is_empty()
    }

    /// The values as a sequence, if they rise strictly and are never below `(start + k)^degree`.
    pub fn as_sequence_above(&self, start: &Int, degree: usize) -> Option<Sequence> {
        match self {
            Curve::Geometric(first, base) => (degree == 1 && first.positive() && first >= start && !start.negative())
                .then(|| Sequence::Geometric { first: first.clone(), base: base.clone() }),
            Curve::Polynomial(terms, divisor) => {
                let floor =
                    Curve::combine(Operator::Power, &Curve::counter(start.clone()), &Curve::constant(degree.into()))?;
                let rises = self.never_negative() && self.at(1) > self.at(0) && !start.negative();
                (rises && Curve::combine(Operator::Subtract, self, &floor)?.never_negative())
                    .then(|| Sequence::Polynomial { coefficients: terms.clone(), divisor: divisor.clone() })
            }
        }
    }
}
