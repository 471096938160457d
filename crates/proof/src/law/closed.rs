//! The closed forms of the classical theorems, exact at any size.

use dashu_base::Abs;
use sprague_core::game::Comparison::Less;
use sprague_core::game::{Builtin, Expr, Int, IntExt, Operator};

use super::{Measure, Period};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Closed {
    /// Take `least..most`; without a most, Nim is the case `least = 1`.
    Run { least: Int, most: Option<Int> },
    /// Take `small` or `large`.
    Pair { small: Int, large: Int },
    /// Misere play of a subtraction game: it loses where this normal-play Grundy value is 1.
    Misere(Box<Closed>),
    /// Outcomes only.
    Wythoff,
}

/// `floor(n * golden ratio)`, in integers alone.
pub fn golden_multiple(n: &Int) -> Int {
    (n + (n * n * 5u8).floor_sqrt()) / 2u8
}

impl Closed {
    /// The Grundy value, or for a law of outcomes, 0 or 1.
    pub fn value(&self, coordinates: &[Int]) -> Int {
        let n = &coordinates[0];
        match self {
            Closed::Run { least, most: None } => n / least,
            Closed::Run { least, most: Some(most) } => n % (least + most) / least,
            Closed::Pair { small, large } => {
                let phase = n % (small + large);
                match &phase / small % 2u8 {
                    0 if phase >= *large => 2.into(),
                    parity => parity.into(),
                }
            }
            Closed::Misere(normal) => u8::from(!normal.value(coordinates).is_one()).into(),
            Closed::Wythoff => {
                u8::from(*n.min(&coordinates[1]) != golden_multiple(&(n - &coordinates[1]).abs())).into()
            }
        }
    }

    pub fn period(&self, measure: Measure) -> Option<Period> {
        let period =
            |preperiod: Int, period: Int, saltus: u8| Some(Period { preperiod, period, saltus: saltus.into() });
        match self {
            Closed::Run { least, most: None } if measure == Measure::Grundy => period(Int::ZERO, least.clone(), 1),
            Closed::Run { least, most: None } => period(least.clone(), Int::ONE, 0),
            Closed::Run { least, most: Some(most) } => period(Int::ZERO, least + most, 0),
            Closed::Pair { small, large } if large % (small * 2u8) == *small => period(Int::ZERO, small * 2u8, 0),
            Closed::Pair { small, large } => period(Int::ZERO, small + large, 0),
            Closed::Misere(normal) => match &**normal {
                Closed::Run { least, most: None } => period(least * 2u8, Int::ONE, 0),
                normal => normal.period(measure),
            },
            Closed::Wythoff => None,
        }
    }

    pub fn formula(&self, measure: Measure) -> Expr {
        let n = Expr::slot(0);
        let phase = self.period(Measure::Grundy).map_or(n.clone(), |period| &n % period.period);
        let below = |term: Expr, bound: &Int| if bound.is_one() { term.equals(0) } else { term.compare(Less, bound) };
        let block_parity = |width: &Int| phase.clone().over(width.clone()) % 2;
        match (self, measure) {
            (Closed::Run { least, most }, Measure::Grundy) => {
                if most.is_some() { phase } else { n }.over(least.clone())
            }
            (Closed::Run { least, most }, Measure::Outcome) => below(if most.is_some() { phase } else { n }, least),
            (Closed::Pair { small, large }, _) if large % (small * 2u8) == *small => {
                Closed::Run { least: small.clone(), most: Some(small.clone()) }.formula(measure)
            }
            (Closed::Pair { small, large }, Measure::Grundy) if *large <= small * 2u8 => phase.over(small.clone()),
            (Closed::Pair { small, large }, Measure::Grundy) => Expr::cases(
                [(block_parity(small).equals(1), 1.into()), (phase.compare(Less, large), 0.into())],
                2.into(),
            ),
            (Closed::Pair { small, large }, Measure::Outcome) if *large <= small * 2u8 => below(phase, small),
            (Closed::Pair { small, large }, Measure::Outcome) => {
                Expr::all([phase.clone().compare(Less, large), block_parity(small).equals(0)])
            }
            (Closed::Misere(normal), _) => match &**normal {
                Closed::Pair { small, .. } => block_parity(small).equals(1),
                normal => normal.formula(Measure::Grundy).equals(1),
            },
            (Closed::Wythoff, _) => {
                let gap = &n - Expr::slot(1);
                let root = Expr::call(Builtin::Isqrt, [gap.clone().binary(Operator::Power, 2).times(5)]);
                Expr::call(Builtin::Min, [n, Expr::slot(1)]).equals((Expr::call(Builtin::Abs, [gap]) + root) / 2)
            }
        }
    }
}
