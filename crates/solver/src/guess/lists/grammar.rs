//! The parts that guesses are made of, each with its cost.
//!
//! A cost is a length of description, in tenths of a bit: ten more make a part half as likely. What the rules mention
//! is cheap, and so are the plain aggregates, which a proof can handle.

use sprague_core::game::Comparison::{AtLeast, AtMost, Equal, Greater, In, Less, NotEqual, NotIn};

use super::Vocabulary;
use super::aggregate::{Aggregate, Pick};
use super::check::{Check, Operand};
use super::tree::Combination;
use super::view::{Map, Pairing, Step};

pub type Cost = u32;

/// Remainders by a larger number are asked about only for being 0.
const LARGEST_SPELLED_MODULUS: i64 = 6;
const MOST_HINTS: usize = 6;
pub const BESIDE: Cost = 18;
/// What can be made of a feature that is never negative.
pub const OUTER_MAPS: [(Map, Cost); 4] =
    [(Map::Quotient(2), 38), (Map::Popcount, 50), (Map::TrailingZeros(2), 50), (Map::BitLength, 54)];

pub struct Part<T> {
    pub part: T,
    pub cost: Cost,
    /// Parts of one family differ in a detail, so that two of them in one term cost little more than one.
    pub family: u64,
}

/// Each list is in ascending order of cost.
pub struct Grammar {
    pub is_text: bool,
    pub beside: usize,
    pub steps: Vec<Part<Vec<Step>>>,
    pub aggregates: Vec<Part<Aggregate>>,
    pub combinations: Vec<Part<Combination>>,
    pub checks_of_numbers: Vec<Part<Check>>,
    pub checks_of_letters: Vec<Part<Check>>,
    pub moduli: Vec<(i64, Cost)>,
}

type Family<T> = Vec<(T, Cost)>;

fn listed<T>(families: Vec<Family<T>>) -> Vec<Part<T>> {
    let numbered = families.into_iter().zip(1..);
    let mut parts: Vec<Part<T>> = numbered
        .flat_map(|(parts, family)| parts.into_iter().map(move |(part, cost)| Part { part, cost, family }))
        .collect();
    parts.sort_by_key(|part| part.cost);
    parts
}

fn derived<T>(checks: &[Family<Check>], extra: Cost, make: impl Fn(Check) -> T) -> Vec<Family<T>> {
    checks.iter().map(|family| family.iter().map(|&(check, cost)| (make(check), cost + extra)).collect()).collect()
}

/// The numbers at the lower of their costs, in ascending order.
fn cheapest(numbers: impl IntoIterator<Item = (i64, Cost)>) -> Vec<(i64, Cost)> {
    let mut numbers: Vec<(i64, Cost)> = numbers.into_iter().collect();
    numbers.sort_unstable();
    numbers.dedup_by_key(|number| number.0);
    numbers
}

impl Grammar {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let hints: Vec<i64> =
            vocabulary.numbers.iter().copied().filter(|&number| number > 1).take(MOST_HINTS).collect();
        let dearer = 4 * hints.len() as Cost;
        let sums =
            hints.iter().flat_map(|a| hints.iter().filter(move |b| a <= *b).map(move |b| (a + b, 20 + 2 * dearer)));
        let near = hints.iter().flat_map(|&hint| [(hint, 6 + dearer), (hint + 1, 10 + dearer)]);
        let moduli = cheapest([(2, 0), (3, 26), (4, 30)].into_iter().chain(near.clone()).chain(sums));
        let bounds =
            cheapest([(0, 0), (1, 10), (2, 22), (3, 36)].into_iter().chain(near.map(|(it, cost)| (it, cost + 10))));
        let letters = |sign| {
            let check = move |&letter| (Check { modulus: None, sign, operand: Operand::Letter(letter) }, 10);
            vocabulary.letters.iter().map(check).collect::<Family<Check>>()
        };
        let groups = |sign| {
            let operands = vocabulary.groups.iter().filter_map(|group| Operand::among(group));
            operands.map(|operand| (Check { modulus: None, sign, operand }, 12)).collect::<Family<Check>>()
        };
        let beside = vocabulary.coordinates.len() - 1;
        let mut of_items = checks_of_items(&bounds, &moduli, beside);
        if vocabulary.is_text {
            of_items.extend([letters(Equal), letters(NotEqual), groups(In), groups(NotIn)]);
        }
        Grammar {
            is_text: vocabulary.is_text,
            beside,
            steps: listed(steps(&of_items, &bounds, &moduli, beside)),
            aggregates: listed(aggregates(&of_items)),
            combinations: listed(vec![combinations()]),
            checks_of_numbers: listed(vec![checks_of_terms(&bounds, &moduli)]),
            checks_of_letters: listed(vec![letters(Equal), groups(In)]),
            moduli,
        }
    }
}

fn remainders(modulus: i64, cost: Cost) -> Family<Check> {
    let rests = 0..if modulus <= LARGEST_SPELLED_MODULUS { modulus } else { 1 };
    rests.map(|rest| (Check::leaves(rest, modulus), cost + if rest == 0 { 0 } else { 4 })).collect()
}

fn checks_of_items(bounds: &[(i64, Cost)], moduli: &[(i64, Cost)], beside: usize) -> Vec<Family<Check>> {
    let with = |sign, extra: Cost| {
        bounds.iter().map(|&(number, cost)| (Check::is(sign, number), cost.max(8) + extra)).collect::<Family<Check>>()
    };
    let mut families = vec![with(Equal, 8), with(Greater, 14), with(NotEqual, 26), with(AtMost, 26)];
    families.push(vec![(Check::is(Less, 0), 28)]);
    families.push(vec![(Check::leaves(1, 2), 12), (Check::leaves(0, 2), 17)]);
    families.extend(moduli.iter().filter(|it| it.0 > 2).map(|&(modulus, cost)| remainders(modulus, cost + 14)));
    families.push(
        moduli
            .iter()
            .filter(|it| it.0 > 2)
            .map(|&(modulus, cost)| (Check::leaves(0, modulus).negated(), cost + 18))
            .collect(),
    );
    let operands = (0..beside).map(|at| (Operand::Beside(at), 22)).chain([(Operand::Length, 48)]);
    families.extend(operands.map(|(operand, cost)| {
        [Equal, Greater, AtLeast, Less, AtMost].map(|sign| (Check { modulus: None, sign, operand }, cost)).into()
    }));
    families
}

fn checks_of_terms(bounds: &[(i64, Cost)], moduli: &[(i64, Cost)]) -> Family<Check> {
    let mut checks = vec![(Check::leaves(0, 2), 11)];
    for &(number, cost) in bounds {
        checks.extend([(Check::is(Equal, number), cost + 10), (Check::is(AtMost, number), cost + 13)]);
        // A difference is listed in one order only.
        checks.push((Check::is(Less, -number), cost + 14));
        checks.extend((number > 0).then_some((Check::is(Equal, -number), cost + 11)));
    }
    for &(modulus, cost) in moduli.iter().filter(|it| it.0 > 2) {
        checks.extend(remainders(modulus, cost + 12));
        let below = bounds.iter().filter(|bound| 1 < bound.0 && bound.0 < modulus - 1);
        checks.extend(below.map(|&(end, extra)| (Check { sign: Less, ..Check::leaves(end, modulus) }, cost + extra)));
    }
    checks
}

fn combinations() -> Family<Combination> {
    use Combination::*;
    vec![
        (Difference, 12),
        (Sum, 22),
        (Least, 28),
        (Excess, 28),
        (Distance, 32),
        (Greatest, 34),
        (Quotient, 36),
        (Xor, 38),
        (Remainder, 46),
        (RemainderPast, 46),
        (Product, 44),
    ]
}

fn aggregates(checks: &[Family<Check>]) -> Vec<Family<Aggregate>> {
    use Aggregate::*;
    use Pick::*;
    let alone =
        [(Length, 19), (Sum, 20), (NimSum, 22), (BitOr, 40), (Gcd, 40), (Mex, 44), (MexFromOne, 50), (Inversions, 50)];
    let mut families: Vec<Family<Aggregate>> = alone.into_iter().map(|it| vec![it]).collect();
    families.extend([
        vec![(Item(Greatest), 24), (Item(Least), 25)],
        vec![(Item(At(0)), 27), (Item(At(-1)), 31), (Item(At(1)), 46), (Item(At(-2)), 46), (Item(Middle), 60)],
        vec![(CountOf(Greatest), 40), (CountOf(Least), 41), (CountOf(At(0)), 64), (CountOf(At(-1)), 66)],
        vec![(PlaceOf(Least), 65), (PlaceOf(Greatest), 66)],
        vec![(BitAnd, 56)],
        vec![(CountOfNimSum, 66)],
    ]);
    families.extend(derived(checks, 24, Count));
    families.extend(derived(checks, 38, Leading));
    for family in checks.iter().filter(|family| family.iter().all(|it| it.0.sign == Equal)) {
        let pairs = family.iter().flat_map(|a| family.iter().filter(move |b| a != *b).map(move |b| (a, b)));
        families.push(pairs.map(|(first, next)| (Turns(first.0, next.0), 44 + first.1 + next.1)).collect());
    }
    families
        .extend([2, 3].into_iter().flat_map(|width| derived(checks, 44 + 8 * width as Cost, |it| Streaks(it, width))));
    families
}

fn steps(
    checks: &[Family<Check>],
    bounds: &[(i64, Cost)],
    moduli: &[(i64, Cost)],
    beside: usize,
) -> Vec<Family<Vec<Step>>> {
    use Step::*;
    let (gaps, map) = (Neighbours(Pairing::Gap), |map| vec![Step::Map(map)]);
    let alone = [
        (vec![Sorted], 30),
        (vec![Reversed], 30),
        (vec![Multiplicities], 32),
        (vec![Distinct], 31),
        (vec![Sorted, Distinct], 44),
        (vec![Sorted, Reversed], 46),
        (vec![Padded], 40),
        (vec![gaps], 38),
        (vec![Padded, gaps], 38),
        (vec![Padded, gaps, Step::Map(self::Map::Plus(-1))], 50),
        (vec![Neighbours(Pairing::Distance)], 60),
        (vec![Boundaries, gaps], 50),
        (vec![BitCounts], 56),
        (vec![Lowered], 56),
        (vec![LessPlace], 48),
        (vec![TimesPlace], 58),
        (vec![Mirrored(Pairing::Compare(NotEqual))], 54),
        (vec![Mirrored(Pairing::Gap)], 66),
        (map(self::Map::Plus(-1)), 42),
        (map(self::Map::Plus(1)), 54),
        (map(self::Map::Popcount), 52),
        (map(self::Map::BitLength), 52),
        (map(self::Map::TrailingZeros(2)), 52),
        (map(self::Map::PrimeFactors), 58),
        (map(self::Map::Root), 70),
    ];
    let mut families: Vec<Family<Vec<Step>>> = alone.into_iter().map(|it| vec![it]).collect();
    families.push(vec![(vec![WithoutFirst], 44), (vec![WithoutLast], 48)]);
    let neighbours = [(Less, 42), (Equal, 44), (Greater, 46), (AtMost, 52), (AtLeast, 54)];
    let marks = |(sign, cost)| {
        let marks = Neighbours(Pairing::Compare(sign));
        [(vec![marks], cost), (vec![Reversed, marks], cost + 6)]
    };
    families.push(neighbours.into_iter().flat_map(marks).collect());
    for &(modulus, cost) in moduli {
        families.push(vec![(map(self::Map::Remainder(modulus)), cost + 30)]);
        families.push(vec![(map(self::Map::Quotient(modulus)), cost + 44)]);
        let of_digits =
            [self::Map::TrailingZeros, self::Map::Digits, self::Map::DigitSum].into_iter().filter(|_| modulus > 2);
        families.extend(of_digits.map(|of| vec![(map(of(modulus)), cost + 56)]));
        let stride = modulus as usize;
        let every = |phases: u8| {
            let ends = [false, true].into_iter().take(if stride <= 3 { 2 } else { 1 });
            ends.map(move |from_end| (vec![Every { stride, phases, from_end }], cost + 16 + 8 * stride as Cost))
        };
        families.extend((modulus <= LARGEST_SPELLED_MODULUS).then(|| (1..(1 << stride) - 1).flat_map(every).collect()));
    }
    let caps = bounds.iter().filter(|bound| bound.0 > 1);
    families.push(caps.map(|&(most, cost)| (map(self::Map::AtMost(most)), cost + 44)).collect());
    families.push((0..beside).map(|at| (map(self::Map::RemainderPast(Operand::Beside(at))), 38)).collect());
    families.extend(derived(checks, 30, |check| vec![Keep(check)]));
    families.extend(derived(checks, 50, |check| vec![Fences(check), gaps, Step::Map(self::Map::Plus(-1))]));
    families.extend(derived(checks, 36, |check| vec![Places(check, 0)]));
    families.extend(derived(checks, 42, |check| vec![Places(check, 1)]));
    families
}
