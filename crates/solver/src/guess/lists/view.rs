//! Views of a row: the steps that make one list of another, worked out on words.

use sprague_core::game::Comparison;

use super::Example;
use super::check::{Check, Operand, compares, remainder};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Sorted,
    Reversed,
    Distinct,
    Multiplicities,
    /// The places at which runs of equal items start, and the length.
    Boundaries,
    /// The places of the items that fail, between -1 and the length.
    Fences(Check),
    /// For each bit, how many items have it.
    BitCounts,
    /// With a 0 in front.
    Padded,
    WithoutFirst,
    WithoutLast,
    /// Each item less the smallest.
    Lowered,
    /// The items whose distance from one end leaves a remainder that is among the bits of `phases`.
    Every {
        stride: usize,
        phases: u8,
        from_end: bool,
    },
    Neighbours(Pairing),
    /// Each item of the first half, with its mirror image.
    Mirrored(Pairing),
    Map(Map),
    Keep(Check),
    /// Of the items that pass, counted from this number.
    Places(Check, i64),
    /// Each item less its place.
    LessPlace,
    /// Each item times its place.
    TimesPlace,
}

/// Of an earlier item and a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pairing {
    Gap,
    Distance,
    Compare(Comparison),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Map {
    Plus(i64),
    Remainder(i64),
    /// By one more than the operand.
    RemainderPast(Operand),
    Quotient(i64),
    AtMost(i64),
    Popcount,
    BitLength,
    /// In this base, as are the next two.
    TrailingZeros(i64),
    Digits(i64),
    DigitSum(i64),
    /// With repeats.
    PrimeFactors,
    Root,
}

/// What is sure of a view at every position, so that no formula can have a fault.
#[derive(Clone, Copy)]
pub struct Sure {
    pub is_text: bool,
    pub is_natural: bool,
    /// Each item says whether a comparison holds.
    pub is_marks: bool,
    pub least_length: usize,
}

impl Sure {
    pub fn row(is_text: bool, least_length: usize) -> Self {
        Sure { is_text, is_natural: true, is_marks: false, least_length }
    }

    pub fn suits(self, check: Check) -> bool {
        matches!(check.operand, Operand::Letter(_) | Operand::Letters(_)) == self.is_text
            && (!self.is_marks || check.mark().is_some())
    }
}

impl Pairing {
    #[inline(always)]
    fn of(self, earlier: i64, later: i64) -> i64 {
        match self {
            Pairing::Gap => later - earlier,
            Pairing::Distance => (later - earlier).abs(),
            Pairing::Compare(sign) => compares(sign, earlier, later).into(),
        }
    }
}

/// The lowest first, and none for 0.
fn digits(number: i64, base: i64) -> impl Iterator<Item = i64> {
    let rests = std::iter::successors(Some(number), move |rest| Some(rest / base));
    rests.take_while(|&rest| rest > 0).map(move |rest| rest % base)
}

fn prime_factors(mut number: i64) -> i64 {
    let (mut found, mut divisor) = (0, 2);
    while divisor * divisor <= number {
        if number % divisor == 0 { (number, found) = (number / divisor, found + 1) } else { divisor += 1 }
    }
    found + i64::from(number > 1)
}

impl Map {
    #[inline(always)]
    pub fn of(self, item: i64, example: &Example) -> i64 {
        match self {
            Map::Plus(number) => item + number,
            Map::Remainder(modulus) => remainder(item, modulus),
            Map::RemainderPast(operand) => remainder(item, operand.value(example) + 1),
            Map::Quotient(divisor) => item.div_euclid(divisor),
            Map::AtMost(most) => item.min(most),
            Map::Popcount => item.count_ones().into(),
            Map::BitLength => (i64::BITS - item.leading_zeros()).into(),
            Map::TrailingZeros(2) => (item.trailing_zeros() % i64::BITS).into(),
            Map::TrailingZeros(base) => digits(item, base).take_while(|&digit| digit == 0).count() as i64,
            Map::Digits(base) => digits(item, base).count().max(1) as i64,
            Map::DigitSum(base) => digits(item, base).sum(),
            Map::PrimeFactors => prime_factors(item),
            Map::Root => item.max(0).isqrt(),
        }
    }
}

impl Step {
    /// `None` if the step does not suit such a view.
    pub fn after(self, view: Sure) -> Option<Sure> {
        let Sure { is_text, is_natural, is_marks, least_length: length } = view;
        let same = |least_length| Some(Sure { least_length, ..view });
        let counts = |least_length| Some(Sure { is_text: false, is_natural: true, is_marks: false, least_length });
        let numbers =
            |is_natural, least_length| (!is_text && !is_marks).then_some(Sure { is_natural, least_length, ..view });

        let paired = |pairing, length| match pairing {
            Pairing::Compare(_) => counts(length).map(|counts| Sure { is_marks: true, ..counts }),
            _ => numbers(pairing == Pairing::Distance, length),
        };
        match self {
            Step::Sorted | Step::Reversed => same(length),
            Step::Distinct => same(length.min(1)),
            Step::Multiplicities => counts(length.min(1)),
            Step::Boundaries => counts(length.min(1) + 1),
            Step::Fences(check) => counts(2).filter(|_| view.suits(check)).map(|it| Sure { is_natural: false, ..it }),
            Step::BitCounts => numbers(true, 0).filter(|_| is_natural),
            Step::Padded => numbers(is_natural, length + 1),
            Step::WithoutFirst | Step::WithoutLast => same(length.saturating_sub(1)),
            Step::Lowered => numbers(true, length).filter(|_| length > 0),
            Step::Every { stride, phases, .. } => {
                same((0..length).filter(|at| phases >> (at % stride) & 1 == 1).count())
            }
            Step::Neighbours(pairing) => paired(pairing, length.saturating_sub(1)),
            Step::Mirrored(pairing) => paired(pairing, length / 2),
            Step::Map(Map::Plus(number)) => numbers(is_natural && number >= 0, length),
            Step::Map(Map::Remainder(_) | Map::RemainderPast(_)) => numbers(true, length),
            Step::Map(Map::Quotient(_) | Map::AtMost(_)) | Step::TimesPlace => numbers(is_natural, length),
            Step::Map(_) => numbers(true, length).filter(|_| is_natural),
            Step::Keep(check) => same(0).filter(|_| view.suits(check)),
            Step::Places(check, _) => counts(0).filter(|_| view.suits(check)),
            Step::LessPlace => numbers(false, length),
        }
    }

    /// Appends the view of these items. `None` where the rule language would report a fault.
    pub fn apply(self, items: &[i64], example: &Example, view: &mut Vec<i64>) -> Option<()> {
        let (start, length, each) = (view.len(), items.len(), items.iter().copied());
        match self {
            Step::Sorted => {
                view.extend_from_slice(items);
                view[start..].sort_unstable();
            }
            Step::Reversed => view.extend(each.rev()),
            Step::Distinct => {
                view.extend((0..length).filter(|&at| !items[..at].contains(&items[at])).map(|at| items[at]))
            }
            Step::Multiplicities => {
                Step::Sorted.apply(items, example, view)?;
                let (mut end, mut last) = (start, None);
                for at in start..start + length {
                    if last.replace(view[at]) != Some(view[at]) {
                        view[end] = 0;
                        end += 1;
                    }
                    view[end - 1] += 1;
                }
                view.truncate(end);
            }
            Step::Boundaries => {
                let is_boundary = |&at: &usize| at == 0 || at == length || items[at] != items[at - 1];
                view.extend((0..=length).filter(is_boundary).map(|at| at as i64));
            }
            Step::BitCounts => {
                let bits = Map::BitLength.of(each.fold(0, |all, item| all | item), example);
                view.extend((0..bits).map(|bit| items.iter().map(|item| item >> bit & 1).sum::<i64>()));
            }
            Step::Padded => view.extend([0].into_iter().chain(each)),
            Step::WithoutFirst => view.extend(each.skip(1)),
            Step::WithoutLast => view.extend(each.take(length.saturating_sub(1))),
            Step::Lowered => {
                let least = items.iter().min()?;
                view.extend(each.map(|item| item - least));
            }
            Step::Every { stride, phases, from_end } => {
                let is_kept = |at: usize| phases >> (if from_end { length - 1 - at } else { at } % stride) & 1 == 1;
                view.extend((0..length).filter(|&at| is_kept(at)).map(|at| items[at]));
            }
            Step::Fences(check) => {
                let operand = check.operand.value(example);
                let failing = each.zip(0..).filter(|&(item, _)| !check.holds(item, operand)).map(|(_, at)| at);
                view.extend([-1].into_iter().chain(failing).chain([length as i64]));
            }
            Step::Neighbours(pairing) => view.extend(items.windows(2).map(|pair| pairing.of(pair[0], pair[1]))),
            Step::Mirrored(pairing) => {
                view.extend((0..length / 2).map(|at| pairing.of(items[at], items[length - 1 - at])))
            }
            Step::Map(map) => view.extend(each.map(|item| map.of(item, example))),
            Step::Keep(check) => {
                let operand = check.operand.value(example);
                view.extend(each.filter(|&item| check.holds(item, operand)));
            }
            Step::Places(check, first) => {
                let operand = check.operand.value(example);
                view.extend(each.zip(first..).filter(|&(item, _)| check.holds(item, operand)).map(|(_, at)| at));
            }
            Step::LessPlace => view.extend(each.zip(0..).map(|(item, at)| item - at)),
            Step::TimesPlace => view.extend(each.zip(0..).map(|(item, at)| item * at)),
        }
        Some(())
    }
}
