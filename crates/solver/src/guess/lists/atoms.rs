//! The simplest conditions, each as the set of the examples at which it holds.

use std::hash::BuildHasher;
use std::ops::{BitAnd, BitXor, Not};

use rustc_hash::{FxBuildHasher, FxHashMap};
use sprague_core::budget::{Meter, Stop};
use sprague_core::game::Comparison;

use super::check::{Check, Operand};
use super::grammar::Cost;
use super::terms::{Column, Kind, Scope, each_term};
use super::tree::{Term, Tree};

const WORDS: usize = 6;
pub const MOST_EXAMPLES: usize = 64 * WORDS;

/// A set of examples.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Bits(pub [u64; WORDS]);

impl Bits {
    #[inline(always)]
    pub fn of<T>(items: &[T], holds: impl Fn(&T) -> bool) -> Self {
        let mut bits = Bits::default();
        for (word, items) in bits.0.iter_mut().zip(items.chunks(64)) {
            *word = items.iter().rev().fold(0, |word, item| word << 1 | u64::from(holds(item)));
        }
        bits
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    fn with(mut self, other: Bits, join: impl Fn(u64, u64) -> u64) -> Bits {
        for at in 0..WORDS {
            self.0[at] = join(self.0[at], other.0[at]);
        }
        self
    }
}

impl BitAnd for Bits {
    type Output = Bits;

    #[inline(always)]
    fn bitand(self, other: Bits) -> Bits {
        self.with(other, |a, b| a & b)
    }
}

impl BitXor for Bits {
    type Output = Bits;

    #[inline(always)]
    fn bitxor(self, other: Bits) -> Bits {
        self.with(other, |a, b| a ^ b)
    }
}

impl Not for Bits {
    type Output = Bits;

    #[inline(always)]
    fn not(self) -> Bits {
        self.with(self, |a, _| !a)
    }
}

pub struct Atom {
    pub bits: Bits,
    pub cost: Cost,
    term: u32,
    check: u16,
}

/// In ascending order of cost. No two are the same or each other's opposite.
pub struct Atoms {
    pub all: Vec<Atom>,
    /// The first word of each, which is all that most scans need.
    pub heads: Vec<u64>,
    terms: Vec<Term>,
    checks: Vec<Check>,
}

fn passing(values: &[i64], check: Check, operand: i64) -> Bits {
    match (check.modulus, check.sign) {
        (None, Comparison::Equal) => Bits::of(values, |&value| value == operand),
        (None, Comparison::AtMost) => Bits::of(values, |&value| value <= operand),
        (Some(2), Comparison::Equal) => Bits::of(values, |&value| value & 1 == operand),
        _ => Bits::of(values, |&value| check.holds(value, operand)),
    }
}

impl Atoms {
    /// Here, the cost of the scope is that of a whole atom.
    pub fn new(scope: Scope, meter: &mut Meter) -> Result<Self, Stop> {
        let Scope { grammar, examples, most, .. } = scope;
        let checks: Vec<_> = grammar.checks_of_numbers.iter().chain(&grammar.checks_of_letters).collect();
        let (mut all, mut terms, mut places) = (Vec::<Atom>::new(), Vec::new(), FxHashMap::<u64, usize>::default());
        let everywhere = Bits::of(examples, |_| true);
        let visit = &mut |column: &Column, meter: &mut Meter| {
            let (term, is_natural) = (terms.len(), column.values.iter().fold(0, |all, value| all | value) >= 0);
            for (at, check) in checks.iter().enumerate().filter(|(_, check)| column.cost + check.cost <= most) {
                let (cost, check) = (column.cost + check.cost, check.part);
                let suits = match check.operand {
                    Operand::Letter(_) => column.kind == Kind::Letter,
                    Operand::Number(number)
                        if is_natural && (number < 0 || check == Check::is(Comparison::Less, 0)) =>
                    {
                        false
                    }
                    Operand::Number(0) if check.modulus.is_none() => column.kind != Kind::Letter,
                    _ => column.kind == Kind::Number,
                };
                if !suits {
                    continue;
                }
                meter.spend(10 + examples.len() as u64 / 8)?;
                let bits = passing(&column.values, check, check.operand.value(examples[0]));
                let upright = if bits.0[0] & 1 == 0 { bits } else { bits ^ everywhere };
                if upright.is_empty() {
                    continue;
                }
                let atom = Atom { bits, cost, term: term as u32, check: at as u16 };
                match *places.entry(FxBuildHasher.hash_one(upright)).or_insert(all.len()) {
                    place if place == all.len() => {
                        meter.budget().reserve(&mut all, 1)?;
                        all.push(atom);
                    }
                    place if cost < all[place].cost => all[place] = atom,
                    _ => continue,
                }
                if terms.len() == term {
                    terms.push(column.term.clone());
                }
            }
            Ok(())
        };
        each_term(Scope { most: most - checks[0].cost, ..scope }, meter, visit)?;
        meter.spend(10 * all.len() as u64)?;
        all.sort_by_cached_key(|atom| atom.cost);
        let heads = all.iter().map(|atom| atom.bits.0[0]).collect();
        Ok(Atoms { all, heads, terms, checks: checks.iter().map(|check| check.part).collect() })
    }

    /// How many cost less than this.
    pub fn below(&self, cost: Cost) -> usize {
        self.all.partition_point(|atom| atom.cost < cost)
    }

    pub fn tree(&self, at: usize) -> Tree {
        let atom = &self.all[at];
        Tree::Holds(self.terms[atom.term as usize].clone(), self.checks[atom.check as usize])
    }
}
