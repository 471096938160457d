//! Aggregates, which make one number of a view.

use super::Example;
use super::check::Check;
use super::view::Sure;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    Length,
    Sum,
    NimSum,
    BitOr,
    BitAnd,
    Gcd,
    Mex,
    /// The least missing number from 1 on.
    MexFromOne,
    Inversions,
    Item(Pick),
    /// How often that item occurs.
    CountOf(Pick),
    /// Where it first does.
    PlaceOf(Pick),
    /// How many items equal the nim-sum.
    CountOfNimSum,
    Count(Check),
    /// How many items pass before the first that fails.
    Leading(Check),
    /// At how many places so many items in a row pass.
    Streaks(Check, i64),
    /// At how many places an item passes the first check, and the next item the second.
    Turns(Check, Check),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pick {
    Least,
    Greatest,
    /// From 0 at the front, and from -1 at the back.
    At(i64),
    Middle,
}

impl Pick {
    fn least_length(self) -> usize {
        match self {
            Pick::At(at) => at.max(-at - 1) as usize + 1,
            _ => 1,
        }
    }

    #[inline]
    fn of(self, items: &[i64]) -> Option<i64> {
        match self {
            Pick::Least => items.iter().min(),
            Pick::Greatest => items.iter().max(),
            Pick::At(at @ 0..) => items.get(at as usize),
            Pick::At(at) => items.get(items.len().checked_sub(-at as usize)?),
            Pick::Middle => items.get(items.len() / 2),
        }
        .copied()
    }
}

fn gcd(mut a: i64, mut b: i64) -> i64 {
    while b != 0 && a != 1 {
        (a, b) = (b, a % b);
    }
    a
}

impl Aggregate {
    pub fn suits(self, view: Sure) -> bool {
        match self {
            Aggregate::Turns(_, next) if !view.suits(next) => false,
            Aggregate::Count(check)
            | Aggregate::Leading(check)
            | Aggregate::Streaks(check, _)
            | Aggregate::Turns(check, _) => view.suits(check),
            _ if view.is_marks => self == Aggregate::Sum,
            Aggregate::Length | Aggregate::Inversions => true,
            Aggregate::Item(pick) | Aggregate::CountOf(pick) | Aggregate::PlaceOf(pick) => {
                pick.least_length() <= view.least_length
            }

            _ => !view.is_text,
        }
    }

    /// `None` where the rule language would report a fault.
    #[inline]
    pub fn of(self, items: &[i64], example: &Example) -> Option<i64> {
        let each = items.iter().copied();
        let count = |wanted: i64| items.iter().filter(|&&item| item == wanted).count() as i64;
        Some(match self {
            Aggregate::Length => items.len() as i64,
            Aggregate::Sum => each.sum(),
            Aggregate::NimSum => each.fold(0, |sum, item| sum ^ item),
            Aggregate::BitOr => each.fold(0, |all, item| all | item),
            Aggregate::BitAnd => each.fold(-1, |all, item| all & item),
            Aggregate::Gcd => each.fold(0, |all, item| gcd(all, item.abs())),
            Aggregate::Mex => (0..).find(|number| !items.contains(number))?,
            Aggregate::MexFromOne => (1..).find(|number| !items.contains(number))?,
            Aggregate::Inversions => each
                .enumerate()
                .map(|(at, item)| items[..at].iter().filter(|&&earlier| earlier > item).count() as i64)
                .sum(),
            Aggregate::Item(pick) => pick.of(items)?,
            Aggregate::CountOf(pick) => count(pick.of(items)?),
            Aggregate::PlaceOf(pick) => {
                let wanted = pick.of(items)?;
                each.take_while(|&item| item != wanted).count() as i64
            }
            Aggregate::CountOfNimSum => count(each.fold(0, |sum, item| sum ^ item)),
            Aggregate::Count(check) => {
                let operand = check.operand.value(example);
                each.filter(|&item| check.holds(item, operand)).count() as i64
            }
            Aggregate::Turns(first, next) => {
                let operands = [first, next].map(|check| check.operand.value(example));
                items
                    .windows(2)
                    .filter(|pair| first.holds(pair[0], operands[0]) && next.holds(pair[1], operands[1]))
                    .count() as i64
            }
            Aggregate::Streaks(check, width) => {
                let (operand, mut run) = (check.operand.value(example), 0);
                let ends_one = |&item: &i64| {
                    run = if check.holds(item, operand) { run + 1 } else { 0 };
                    run >= width
                };
                each.filter(ends_one).count() as i64
            }
            Aggregate::Leading(check) => {
                let operand = check.operand.value(example);
                each.take_while(|&item| check.holds(item, operand)).count() as i64
            }
        })
    }
}
