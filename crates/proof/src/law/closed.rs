//! The closed forms of the classical theorems, exact at any size.

use dashu_base::Abs;
use sprague_core::game::{Int, IntExt};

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

    pub fn formula(&self, measure: Measure, coordinates: &[String]) -> String {
        let n = &coordinates[0];
        let phase = self.period(Measure::Grundy).map_or(String::new(), |period| format!("{n} % {}", period.period));
        let per = |text: &str, width: &Int| if width.is_one() { text.to_owned() } else { format!("{text} / {width}") };
        let below =
            |text: &str, bound: &Int| if bound.is_one() { format!("{text} == 0") } else { format!("{text} < {bound}") };
        match (self, measure) {
            (Closed::Run { least, most }, Measure::Grundy) => per(if most.is_some() { &phase } else { n }, least),
            (Closed::Run { least, most }, Measure::Outcome) => below(if most.is_some() { &phase } else { n }, least),
            (Closed::Pair { small, large }, _) if large % (small * 2u8) == *small => {
                Closed::Run { least: small.clone(), most: Some(small.clone()) }.formula(measure, coordinates)
            }
            (Closed::Pair { small, large }, Measure::Grundy) if *large <= small * 2u8 => per(&phase, small),
            (Closed::Pair { small, large }, Measure::Grundy) => {
                format!("if {} % 2 == 1 then 1 else if {phase} < {large} then 0 else 2", per(&phase, small))
            }
            (Closed::Pair { small, large }, Measure::Outcome) if *large <= small * 2u8 => below(&phase, small),
            (Closed::Pair { small, large }, Measure::Outcome) => {
                format!("{phase} < {large} and {} % 2 == 0", per(&phase, small))
            }
            (Closed::Misere(normal), _) => match &**normal {
                Closed::Pair { small, .. } => format!("{} % 2 == 1", per(&phase, small)),
                normal => format!("{} == 1", normal.formula(Measure::Grundy, coordinates)),
            },
            (Closed::Wythoff, _) => {
                let m = &coordinates[1];
                format!("min({n}, {m}) == (abs({n} - {m}) + isqrt(5 * ({n} - {m})**2)) / 2")
            }
        }
    }
}
