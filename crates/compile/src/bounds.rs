//! Shows, by interval arithmetic, that the rest of a loop holds neither a move nor a fault, or only moves.

use std::ops::RangeInclusive;

use smallvec::{SmallVec, smallvec};
use sprague_core::game::Operator::{Add, Divide, Multiply, Power, Remainder, ShiftLeft, Subtract};

use super::code::{Node, Register, Source, Step};
use super::machine::Machine;
use super::op::Op;

/// Bounds beyond this are forgotten.
const LARGEST: i128 = 1 << 62;
/// Stays beyond [`LARGEST`] when a finite bound is added to it or divides it.
const ENDLESS: i128 = 1 << 126;

#[derive(Clone, Copy)]
struct Interval {
    low: i128,
    high: i128,
}

const ANYTHING: Interval = Interval { low: -ENDLESS, high: ENDLESS };

/// The registers that vary over the rest of the loop.
type Varying = SmallVec<[(Register, Interval); 4]>;

impl Interval {
    fn new(low: i128, high: i128) -> Self {
        Interval {
            low: if low < -LARGEST { -ENDLESS } else { low.min(LARGEST) },
            high: if high > LARGEST { ENDLESS } else { high.max(-LARGEST) },
        }
    }

    fn truth(always: bool, never: bool) -> Self {
        Interval::new(always.into(), (!never).into())
    }

    fn is_zero(self) -> bool {
        self.low == 0 && self.high == 0
    }

    /// For a function that is monotonic in each operand.
    fn by_corners(self, other: Interval, function: fn(i128, i128) -> i128) -> Self {
        let corners = [self.low, self.high].map(|a| [other.low, other.high].map(|b| function(a, b)));
        let corners = corners.as_flattened().iter();
        let (low, high) = corners.fold((i128::MAX, i128::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        Interval::new(low, high)
    }

    /// `None` if there may be a fault.
    fn apply(self, op: Op, other: Interval) -> Option<Self> {
        let (a, b) = (self, other);
        let power = |base: i128, exponent: i128| base.saturating_pow(exponent.min(128) as u32);
        let apart = a.high < b.low || b.high < a.low;
        op.is_safe_from(a.low, b.low).then(|| match op {
            Op::Infix(Add) => a.by_corners(b, i128::saturating_add),
            Op::Infix(Subtract) => a.by_corners(b, i128::saturating_sub),
            Op::Infix(Multiply) => a.by_corners(b, i128::saturating_mul),
            Op::Infix(Divide) => a.by_corners(b, i128::div_euclid),
            Op::Infix(Remainder) => Interval::new(0, b.high - 1),
            Op::Infix(Power) if a.low >= 1 => a.by_corners(b, power),
            Op::Infix(ShiftLeft) => a.by_corners(Interval::new(2, 2).by_corners(b, power), i128::saturating_mul),
            Op::Min => a.by_corners(b, i128::min),
            Op::Max => a.by_corners(b, i128::max),
            Op::Equal => Interval::truth(false, apart),
            Op::NotEqual => Interval::truth(apart, false),
            Op::Less => Interval::truth(a.high < b.low, a.low >= b.high),
            Op::AtMost => Interval::truth(a.high <= b.low, a.low > b.high),
            _ => ANYTHING,
        })
    }
}

impl Machine {
    /// Whether each of these members surely fails a guard or makes a result negative, without a fault on the way.
    pub fn is_spent(
        &mut self,
        register: Register,
        members: RangeInclusive<i64>,
        rest: &[Step],
        results: &[Node],
    ) -> bool {
        let members = Interval::new((*members.start()).into(), (*members.end()).into());
        self.stop.is_none() && self.shown_spent(smallvec![(register, members)], rest, results) == Some(true)
    }

    /// Whether the steps are guards that each of these members surely passes.
    pub fn passes_all(&mut self, register: Register, members: RangeInclusive<i64>, steps: &[Step]) -> bool {
        let varying = smallvec![(register, Interval::new((*members.start()).into(), (*members.end()).into()))];
        let passes =
            |step: &Step| matches!(step, Step::If(it) if self.interval(it, &varying).is_some_and(|it| it.low > 0));
        steps.iter().all(passes)
    }

    fn shown_spent(&mut self, mut varying: Varying, steps: &[Step], results: &[Node]) -> Option<bool> {
        for step in steps {
            match step {
                Step::If(condition) if self.interval(condition, &varying)?.is_zero() => return Some(true),
                Step::If(_) => {}
                Step::Let(register, value) => varying.push((*register, self.interval(value, &varying)?)),
                Step::For(register, Source::Range(first, last)) => {
                    let (low, high) = (self.interval(first, &varying)?.low, self.interval(last, &varying)?.high);
                    if low > high {
                        return Some(true);
                    }
                    varying.push((*register, Interval { low, high }));
                }
                Step::For(..) => return None,
            }
        }
        results.iter().try_fold(false, |spent, result| Some(spent | (self.interval(result, &varying)?.high < 0)))
    }

    fn interval(&mut self, node: &Node, varying: &Varying) -> Option<Interval> {
        let known = |register: Register| varying.iter().find(|pair| pair.0 == register).map(|pair| pair.1);
        match node {
            Node::Register(register) if let Some(interval) = known(*register) => Some(interval),
            Node::Binary(op, pair) => self.interval(&pair[0], varying)?.apply(*op, self.interval(&pair[1], varying)?),
            _ if node.reads(|register| known(register).is_some()) => node.is_total().then_some(ANYTHING),
            _ => self.number(node).map(|number| Interval::new(number.into(), number.into())),
        }
    }
}
