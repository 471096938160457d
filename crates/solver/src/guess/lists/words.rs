//! Says a tree in words.

use sprague_core::game::{Comparison, joined};

use super::Vocabulary;
use super::aggregate::{Aggregate, Pick};
use super::check::{Check, Operand};
use super::tree::{Combination, Feature, Term, Tree};
use super::view::{Map, Pairing, Step};

fn relation(sign: Comparison) -> &'static str {
    match sign {
        Comparison::Equal => "equal to",
        Comparison::NotEqual => "other than",
        Comparison::In => "in",
        Comparison::NotIn => "not in",
        Comparison::Less => "below",
        Comparison::AtMost => "at most",
        Comparison::Greater => "above",
        Comparison::AtLeast => "at least",
    }
}

fn picked(pick: Pick) -> &'static str {
    match pick {
        Pick::Least => "smallest",
        Pick::Greatest => "largest",
        Pick::At(0) => "first",
        Pick::At(1..) => "second",
        Pick::At(-1) => "last",
        Pick::At(_) => "second last",
        Pick::Middle => "middle one",
    }
}

fn paired(pairing: Pairing, pairs: String) -> String {
    match pairing {
        Pairing::Gap => format!("the gaps between {pairs}"),
        Pairing::Distance => format!("the distances between {pairs}"),
        Pairing::Compare(sign) => format!("the marks (1 where the earlier is {} the later) of {pairs}", relation(sign)),
    }
}

impl Vocabulary {
    /// A clause for a condition, and otherwise a noun.
    pub fn words(&self, tree: &Tree) -> String {
        let inner = |part: &Tree| match part {
            Tree::All(_) | Tree::Any(_) | Tree::Choice(_) => format!("({})", self.words(part)),
            Tree::Alike(_) if part.as_parity().is_none() => format!("({})", self.words(part)),
            _ => self.words(part),
        };
        match tree {
            Tree::Number(number) => number.to_string(),
            Tree::Term(term) => self.term_words(term),
            Tree::Remainder(term, 0, modulus) => format!("{}, modulo {modulus}", self.term_words(term)),
            Tree::Remainder(term, offset, modulus) => {
                format!("{} plus {offset}, modulo {modulus}", self.term_words(term))
            }
            Tree::Xor(pair) => format!("{} xor {}", inner(&pair[0]), inner(&pair[1])),
            Tree::Truth(holds) => if *holds { "always" } else { "never" }.to_owned(),
            Tree::Holds(term, check) => self.atom_words(term, *check),
            Tree::Alike(pair) => match tree.as_parity() {
                Some((terms, rest)) => {
                    let sum = joined(terms.into_iter().map(|term| self.term_words(term)), " plus ");
                    format!("{sum} is {}", self.quality(Check::leaves(rest, 2)))
                }
                None => format!("both or neither hold: {}, and {}", inner(&pair[0]), inner(&pair[1])),
            },
            Tree::All(parts) => joined(parts.iter().map(inner), ", and "),
            Tree::Any(parts) => joined(parts.iter().map(inner), ", or "),
            Tree::Choice(parts) if tree.is_condition() => {
                let [condition, then, otherwise] = &**parts;
                let opposite = inner(&condition.clone().negated());
                format!("({}, and {}), or ({opposite}, and {})", inner(condition), inner(then), inner(otherwise))
            }
            Tree::Choice(parts) => {
                format!("{} if {}, and otherwise {}", inner(&parts[1]), inner(&parts[0]), inner(&parts[2]))
            }
        }
    }

    fn operand_words(&self, operand: Operand) -> String {
        match operand {
            Operand::Number(number) => number.to_string(),
            Operand::Letter(_) | Operand::Letters(_) => format!("\"{}\"", operand.letters()),
            Operand::Beside(at) => self.coordinates[self.slot_beside(at)].clone(),
            Operand::Length => "the length".to_owned(),
        }
    }

    fn quality(&self, check: Check) -> String {
        let operand = self.operand_words(check.operand);
        let plain = match check.sign {
            Comparison::Equal => operand,
            Comparison::NotEqual => format!("not {operand}"),
            sign => format!("{} {operand}", relation(sign)),
        };
        match (check.parity(), check.modulus) {
            (Some(rest), _) => if rest == 0 { "even" } else { "odd" }.to_owned(),
            (_, Some(modulus)) => format!("{plain} modulo {modulus}"),
            _ => plain,
        }
    }

    fn atom_words(&self, term: &Term, check: Check) -> String {
        if let Some((steps, of_item, is_any)) = term.as_quantifier(check) {
            let some = if is_any { "one" } else { "none" };
            return format!("{some} of {} is {}", self.view_words(steps), self.quality(of_item));
        }
        match (&term.second, check) {
            (Some((how @ (Combination::Difference | Combination::Excess), second)), _)
                if check == Check::is(check.sign, 0) =>
            {
                let twice = if *how == Combination::Excess { "twice " } else { "" };
                format!(
                    "{twice}{} is {} {}",
                    self.feature_words(&term.first),
                    relation(check.sign),
                    self.feature_words(second)
                )
            }
            _ => format!("{} is {}", self.term_words(term), self.quality(check)),
        }
    }

    fn term_words(&self, term: &Term) -> String {
        let a = self.feature_words(&term.first);
        let Some((how, b)) = term.second.as_ref().map(|(how, second)| (how, self.feature_words(second))) else {
            return a;
        };
        match how {
            Combination::Sum => format!("{a} plus {b}"),
            Combination::Difference => format!("{a} minus {b}"),
            Combination::Excess => format!("twice {a} minus {b}"),
            Combination::Distance => format!("the distance between {a} and {b}"),
            Combination::Least => format!("the lesser of {a} and {b}"),
            Combination::Greatest => format!("the greater of {a} and {b}"),
            Combination::Xor => format!("{a} xor {b}"),
            Combination::RemainderPast => format!("{a} modulo one more than {b}"),
            Combination::Product => format!("{a} times {b}"),
            Combination::Quotient => format!("{a} divided by {b}"),
            Combination::Remainder => format!("{a} modulo {b}"),
        }
    }

    fn feature_words(&self, feature: &Feature) -> String {
        let (view, aggregate) = match feature {
            Feature::Beside(at) => return self.operand_words(Operand::Beside(*at)),
            Feature::Mapped(inner, map) => return self.mapped_words(self.feature_words(inner), *map, ""),
            _ if *feature == Feature::length() => return self.operand_words(Operand::Length),
            Feature::Of(steps, aggregate) => (self.view_words(steps), *aggregate),
        };
        match aggregate {
            Aggregate::Length => format!("the number of {view}"),
            Aggregate::Sum => format!("the sum of {view}"),
            Aggregate::NimSum => format!("the nim-sum of {view}"),
            Aggregate::BitOr => format!("the bitwise or of {view}"),
            Aggregate::BitAnd => format!("the bitwise and of {view}"),
            Aggregate::Gcd => format!("the greatest common divisor of {view}"),
            Aggregate::Mex => format!("the least number missing from {view}"),
            Aggregate::MexFromOne => format!("the least positive number missing from {view}"),
            Aggregate::Inversions => format!("the number of inversions among {view}"),
            Aggregate::Item(pick) => format!("the {} of {view}", picked(pick)),
            Aggregate::CountOf(pick) => format!("the number of {view} that equal the {}", picked(pick)),
            Aggregate::PlaceOf(pick) => format!("the first place, from 0, of the {} of {view}", picked(pick)),
            Aggregate::CountOfNimSum => format!("the number of {view} that equal their nim-sum"),
            Aggregate::Count(check) => format!("the number of {view} that are {}", self.quality(check)),
            Aggregate::Streaks(check, width) => {
                format!("the number of times that {width} of {view} in a row are {}", self.quality(check))
            }
            Aggregate::Turns(first, next) => format!(
                "the number of times that one of {view} is {} and the next {}",
                self.quality(first),
                self.quality(next)
            ),
            Aggregate::Leading(check) => {
                format!("the length of the leading run of {view} that are {}", self.quality(check))
            }
        }
    }

    /// `s` makes the plural.
    fn mapped_words(&self, inner: String, map: Map, s: &str) -> String {
        match map {
            Map::Plus(number @ ..0) => format!("{inner} less {}", -number),
            Map::Plus(number) => format!("{inner} plus {number}"),
            Map::Remainder(modulus) => format!("{inner} modulo {modulus}"),
            Map::RemainderPast(operand) => format!("{inner} modulo {} + 1", self.operand_words(operand)),
            Map::Quotient(divisor) => format!("{inner} divided by {divisor}"),
            Map::AtMost(most) => format!("{inner} capped at {most}"),
            Map::Popcount => format!("the number{s} of 1 bits of {inner}"),
            Map::BitLength => format!("the binary length{s} of {inner}"),
            Map::TrailingZeros(base) => format!("the number{s} of trailing zeros in base {base} of {inner}"),
            Map::Digits(base) => format!("the number{s} of digits in base {base} of {inner}"),
            Map::DigitSum(base) => format!("the digit sum{s} in base {base} of {inner}"),
            Map::PrimeFactors => format!("the number{s} of prime factors of {inner}"),
            Map::Root => format!("the square root{s} of {inner}"),
        }
    }

    fn view_words(&self, steps: &[Step]) -> String {
        let items = if self.is_text { "the letters" } else { "the items" };
        steps.iter().fold(items.to_owned(), |view, step| match *step {
            Step::Sorted => format!("{view} in ascending order"),
            Step::Reversed => format!("{view} from the end"),
            Step::Distinct => format!("{view} without repeats"),
            Step::Multiplicities => format!("the multiplicities of {view}"),
            Step::Boundaries => format!("the boundaries of the runs of {view}"),
            Step::BitCounts => format!("the counts of each bit in {view}"),
            Step::Padded => format!("0 and {view}"),
            Step::WithoutFirst => format!("{view} after the first"),
            Step::WithoutLast => format!("{view} before the last"),
            Step::Lowered => format!("{view} less the smallest"),
            Step::Every { stride, phases, from_end } => {
                let places = joined((0..2 * stride).filter(|at| phases >> (at % stride) & 1 == 1), ", ");
                format!("{view} at places {places}, ...{}", if from_end { " from the end" } else { "" })
            }
            Step::Fences(check) => format!("the places around the runs of {view} that are {}", self.quality(check)),
            Step::Neighbours(pairing) => paired(pairing, format!("neighbours among {view}")),
            Step::Mirrored(pairing) => paired(pairing, format!("mirror images among {view}")),
            Step::Map(map) => self.mapped_words(view, map, "s"),
            Step::Keep(check) => format!("{view} that are {}", self.quality(check)),
            Step::Places(check, first) => {
                format!("the places, from {first}, of {view} that are {}", self.quality(check))
            }
            Step::LessPlace => format!("{view} less their places"),
            Step::TimesPlace => format!("{view} times their places"),
        })
    }
}
