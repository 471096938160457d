//! Ways of writing numbers in which automata can add.

use std::cmp::Ordering;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use sprague_core::game::{Int, IntExt};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Numeration {
    Base(u32),
    /// Places 1, a + 1, ..., each `a` times the last plus `b` times the one before, with `1 <= b <= a`. A digit `a`
    /// is followed by one below `b`. With `b = 1` these are the Ostrowski systems of Wythoff's relatives (Fraenkel).
    Recurrent {
        a: u32,
        b: u32,
    },
    /// Places 1, 2, 4, 7, ..., each the sum of the last three. No three digits in a row are 1.
    Tribonacci,
}

impl Numeration {
    pub const BINARY: Numeration = Numeration::Base(2);
    pub const ZECKENDORF: Numeration = Numeration::Recurrent { a: 1, b: 1 };
    pub const LARGEST_RADIX: u32 = 36;

    /// For each `t` of these, the system with `a = t` and `b = 1` reads multiples of `sqrt(t * t + 4)`.
    pub const BEATTY: std::ops::RangeInclusive<u32> = 1..=8;

    /// Those that rules and formulas can call for, the cheapest first.
    pub fn usual() -> impl Iterator<Item = Numeration> {
        let relatives = Self::BEATTY.map(|a| Numeration::Recurrent { a, b: 1 });
        [Self::BINARY]
            .into_iter()
            .chain(relatives.clone().take(1))
            .chain((3..=Self::LARGEST_RADIX).map(Self::Base))
            .chain(relatives.skip(1))
    }

    /// How many digits there are.
    pub fn radix(self) -> usize {
        match self {
            Numeration::Base(base) => base as usize,
            Numeration::Recurrent { a, .. } => a as usize + 1,
            Numeration::Tribonacci => 2,
        }
    }

    pub fn is_valid(self) -> bool {
        match self {
            Numeration::Base(base) => (2..=Self::LARGEST_RADIX).contains(&base),
            Numeration::Recurrent { a, b } => 1 <= b && b <= a && a < Self::LARGEST_RADIX,
            Numeration::Tribonacci => true,
        }
    }

    /// The factors of the last three places that give the next. Before there are [enough](Self::order), it is 1 more.
    pub fn factors(self) -> [u32; 3] {
        match self {
            Numeration::Base(base) => [base, 0, 0],
            Numeration::Recurrent { a, b } => [a, b, 0],
            Numeration::Tribonacci => [1, 1, 1],
        }
    }

    /// How many of the factors are not 0.
    pub fn order(self) -> usize {
        self.factors().iter().filter(|&&factor| factor > 0).count()
    }

    /// No run of digits may reach the factors, in the order of a dictionary (Parry). So all that matters of the digits
    /// so far is how many of the factors they end in. This is that count after one more; `None` if it may not come.
    pub fn matched_after(self, matched: usize, digit: usize) -> Option<usize> {
        match digit.cmp(&(self.factors()[matched] as usize)) {
            Ordering::Less => Some(0),
            Ordering::Equal => Some(matched + 1).filter(|&more| more < self.order()),
            Ordering::Greater => None,
        }
    }

    /// From the units up.
    pub fn places(self) -> impl Iterator<Item = Int> {
        let mut last = [Int::ZERO, Int::ZERO, Int::ZERO];
        (0..).map(move |at: usize| {
            let next = last.iter().zip(self.factors()).map(|(place, factor)| place * factor).sum::<Int>()
                + u8::from(at < self.order());
            last.rotate_right(1);
            last[0] = next.clone();
            next
        })
    }

    /// Most significant first, with no leading zero.
    pub fn digits(self, number: &Int) -> Vec<usize> {
        if let Numeration::Base(base) = self {
            if let Some(word) = number.to_u64() {
                if base == 2 {
                    return (0..u64::BITS - word.leading_zeros())
                        .rev()
                        .map(|place| (word >> place & 1) as usize)
                        .collect();
                }
                let places = word.checked_ilog(base.into()).map_or(0, |last| last + 1);
                let (mut digits, mut rest, base) = (vec![0; places as usize], word, u64::from(base));
                for digit in digits.iter_mut().rev() {
                    (*digit, rest) = ((rest % base) as usize, rest / base);
                }
                return digits;
            }
            let written = if number.positive() { number.in_radix(base).to_string() } else { String::new() };
            return written.chars().filter_map(|digit| Some(digit.to_digit(base)? as usize)).collect();
        }
        number.to_u64().map_or_else(|| self.long_digits(number), |word| self.word_digits(word))
    }

    fn word_digits(self, mut rest: u64) -> Vec<usize> {
        let (mut places, factors) = (Vec::<u64>::with_capacity(32), self.factors());
        loop {
            let terms = places.iter().rev().zip(factors).map(|(&place, factor)| u128::from(place) * u128::from(factor));
            match u64::try_from(terms.sum::<u128>() + u128::from(places.len() < self.order())) {
                Ok(place) if place <= rest => places.push(place),
                _ => break,
            }
        }
        let digit = |&place: &u64| {
            let digit = rest / place;
            rest %= place;
            digit as usize
        };
        places.iter().rev().map(digit).collect()
    }

    /// Only a few places are held at a time, the largest first: all those of a long number would fill gigabytes.
    fn long_digits(self, number: &Int) -> Vec<usize> {
        let (factors, order, mut held, mut length) = (self.factors(), self.order(), VecDeque::new(), 0);
        for place in self.places() {
            let is_above = place > *number;
            held.push_front(place);
            held.truncate(order);
            if is_above {
                break;
            }
            length += 1;
        }
        let mut rest = number.clone();
        let digit = |at: usize| {
            let above = held.pop_front().unwrap_or_default();
            if at + 1 >= order {
                let known: Int = held.iter().zip(factors).map(|(place, factor)| place * factor).sum();
                held.push_back((above - known) / factors[order - 1]);
            }
            let digit = &rest / &held[0];
            rest -= &digit * &held[0];
            digit.to_usize().unwrap_or_default()
        };
        (0..length).rev().map(digit).collect()
    }

    pub fn value(self, digits: &[usize]) -> Int {
        digits.iter().rev().zip(self.places()).map(|(&digit, place)| place * digit).sum()
    }
}

impl std::fmt::Display for Numeration {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Numeration::Base(base) => write!(f, "base {base}"),
            Numeration::ZECKENDORF => f.write_str("the Zeckendorf system (places 1, 2, 3, 5, 8, ...)"),
            Numeration::Tribonacci => f.write_str("the Tribonacci system (places 1, 2, 4, 7, 13, ...)"),
            _ => write!(f, "the system with places {}, ...", sprague_core::game::joined(self.places().take(4), ", ")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_has_the_digits_of_a_long_number() {
        for system in [Numeration::ZECKENDORF, Numeration::Recurrent { a: 3, b: 2 }, Numeration::Tribonacci] {
            for word in (0..200).chain((0..64).map(|shift| u64::MAX >> shift)) {
                let digits = system.word_digits(word);
                assert_eq!(digits, system.long_digits(&word.into()), "{word} in {system}");
                assert_eq!(system.value(&digits), Int::from(word));
            }
        }
    }
}
