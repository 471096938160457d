//! The logical connectives and the existential quantifier, on automata.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use sprague_core::budget::{Budget, Stop};

use super::dfa::{letter_count, letters};
use super::{Dfa, Numeration};
use crate::structure::Var;

/// Up to this many pairs of states are numbered in an array instead of a hash table.
const DENSE_PAIRS: usize = 1 << 20;

/// For each letter over `from`, the letter that an automaton with the tracks `to` reads of it.
fn letter_map(numeration: Numeration, from: &[Var], to: &[Var]) -> Result<Vec<usize>, Stop> {
    letter_count(numeration, from.len())?;
    let radix = numeration.radix();
    let weight =
        |var: &Var| (0..).zip(to).filter(|(_, other)| *other == var).map(|(at, _)| radix.pow(at)).sum::<usize>();
    Ok(from.iter().map(weight).fold(vec![0], |lower, weight| {
        (0..radix).flat_map(|digit| lower.iter().map(move |letter| letter + digit * weight)).collect()
    }))
}

fn sorted(tracks: impl IntoIterator<Item = Var>) -> Vec<Var> {
    tracks.into_iter().collect::<std::collections::BTreeSet<Var>>().into_iter().collect()
}

impl Dfa {
    pub fn truth(numeration: Numeration, holds: bool) -> Dfa {
        Dfa { numeration, tracks: Vec::new(), next: vec![0], output: vec![holds.into()] }
    }

    /// Rejects the digit strings that the numeration does not write.
    pub fn restricted_to_valid(self, budget: &Budget) -> Result<Dfa, Stop> {
        if matches!(self.numeration, Numeration::Base(_)) {
            return Ok(self);
        }
        self.and(&Dfa::all_tuples(self.numeration, self.tracks.clone(), budget)?, budget)
    }

    /// Accepts the digit strings that the numeration writes.
    pub fn all_tuples(numeration: Numeration, tracks: Vec<Var>, budget: &Budget) -> Result<Dfa, Stop> {
        let step = |matched: &Option<Vec<usize>>, digits: &Vec<usize>| {
            matched
                .as_ref()?
                .iter()
                .zip(digits)
                .map(|(&matched, &digit)| numeration.matched_after(matched, digit))
                .collect()
        };
        // Digits that compare alike with all the factors have the least of them stand in.
        let factors = numeration.factors().map(|factor| factor as usize);
        let least_alike =
            |&digit: &usize| factors.iter().flat_map(|&it| [it, it + 1]).filter(|&it| it <= digit).max().unwrap_or(0);
        let (class, start) = (|digits: &[usize]| digits.iter().map(least_alike).collect(), Some(vec![0; tracks.len()]));
        Dfa::explore((numeration, tracks), class, start, step, |state| state.is_some().into(), budget)
    }

    /// Keeps this automaton's output where the other accepts.
    pub fn and(&self, other: &Dfa, budget: &Budget) -> Result<Dfa, Stop> {
        self.product(other, [self.dead_state(), other.dead_state()], |a, b| a * b, budget)
    }

    pub fn and_not(&self, other: &Dfa, budget: &Budget) -> Result<Dfa, Stop> {
        let difference = self.product(other, [self.dead_state(), None], |a, b| a * (1 - b), budget)?;
        if difference.tracks == self.tracks { Ok(difference) } else { difference.restricted_to_valid(budget) }
    }

    pub fn or(&self, other: &Dfa, budget: &Budget) -> Result<Dfa, Stop> {
        self.combined(other, |a, b| a | b, budget)
    }

    pub fn differs_from(&self, other: &Dfa, budget: &Budget) -> Result<Dfa, Stop> {
        self.combined(other, |a, b| (a != b).into(), budget)
    }

    fn combined(&self, other: &Dfa, output: impl Fn(u32, u32) -> u32, budget: &Budget) -> Result<Dfa, Stop> {
        let both = self.product(other, [None, None], output, budget)?;
        if self.tracks == other.tracks { Ok(both) } else { both.restricted_to_valid(budget) }
    }

    pub fn negated(&self, budget: &Budget) -> Result<Dfa, Stop> {
        self.level(0, budget)
    }

    /// Accepts where the output is `value`.
    pub fn level(&self, value: u32, budget: &Budget) -> Result<Dfa, Stop> {
        let output = self.output.iter().map(|&output| (output == value).into()).collect();
        Dfa { output, ..self.clone() }.minimised(budget)?.restricted_to_valid(budget)
    }

    /// Either of the `fatal` states makes the output 0 for good.
    fn product(
        &self,
        other: &Dfa,
        fatal: [Option<u32>; 2],
        output: impl Fn(u32, u32) -> u32,
        budget: &Budget,
    ) -> Result<Dfa, Stop> {
        const DEAD: (u32, u32) = (u32::MAX, u32::MAX);
        let tracks = sorted(self.tracks.iter().chain(&other.tracks).copied());
        let left = letter_map(self.numeration, &tracks, &self.tracks)?;
        let right = letter_map(self.numeration, &tracks, &other.tracks)?;
        let (left_width, right_width) = (self.letters(), other.letters());
        let dense = self.states().saturating_mul(other.states()) <= DENSE_PAIRS;
        // Each holds a state's number plus 1.
        let mut array = vec![0u32; if dense { self.states() * other.states() } else { 0 }];
        let (mut table, mut dead) = (FxHashMap::<(u32, u32), u32>::default(), 0);
        let mut number = |pair: (u32, u32), pairs: &mut Vec<(u32, u32)>| {
            let (slot, pair) = match pair {
                (a, b) if Some(a) == fatal[0] || Some(b) == fatal[1] => (&mut dead, DEAD),
                (a, b) if dense => (&mut array[a as usize * other.states() + b as usize], pair),
                _ => (table.entry(pair).or_default(), pair),
            };
            if *slot == 0 {
                pairs.push(pair);
                *slot = pairs.len() as u32;
            }
            *slot - 1
        };
        let (mut product, mut pairs) = (Dfa::empty(self.numeration, tracks), Vec::new());
        number((0, 0), &mut pairs);
        while let Some(&(a, b)) = pairs.get(product.states()) {
            if (a, b) == DEAD {
                product.add_state(0, std::iter::repeat_n(product.states() as u32, left.len()), budget)?;
                continue;
            }
            let (from_a, from_b) = (&self.next[a as usize * left_width..], &other.next[b as usize * right_width..]);
            let row = left.iter().zip(&right).map(|(&x, &y)| number((from_a[x], from_b[y]), &mut pairs));
            product.add_state(output(self.output[a as usize], other.output[b as usize]), row, budget)?;
        }
        product.minimised(budget)
    }

    /// Gives each track a new variable. Tracks that get the same one must show the same number.
    pub fn renamed(&self, rename: impl Fn(Var) -> Var, budget: &Budget) -> Result<Dfa, Stop> {
        let new: Vec<Var> = self.tracks.iter().map(|&track| rename(track)).collect();
        let tracks = sorted(new.iter().copied());
        if tracks == new {
            return Ok(Dfa { tracks, ..self.clone() });
        }
        let map = letter_map(self.numeration, &tracks, &new)?;
        let (mut renamed, mut states) =
            (Dfa::empty(self.numeration, tracks), IndexSet::<u32, FxBuildHasher>::from_iter([0]));
        while let Some(&state) = states.get_index(renamed.states()) {
            let from = &self.next[state as usize * self.letters()..];
            let row = map.iter().map(|&letter| states.insert_full(from[letter]).0 as u32);
            renamed.add_state(self.output[state as usize], row, budget)?;
        }
        renamed.minimised(budget)
    }

    /// Accepts when some value of `var` makes this automaton accept.
    pub fn exists(self, var: Var, budget: &Budget) -> Result<Dfa, Stop> {
        let Some(track) = self.tracks.iter().position(|&track| track == var) else { return Ok(self) };
        let (radix, width, dead) = (self.numeration.radix(), self.letters(), self.dead_state());
        let tracks: Vec<Var> = self.tracks.iter().copied().filter(|&track| track != var).collect();
        let (map, stride) = (letter_map(self.numeration, &tracks, &self.tracks)?, radix.pow(track as u32));
        let (mut stamps, mut stamp) = (vec![0u64; self.states()], 0);
        let mut successors = |subset: &[u32], letter: usize, found: &mut Vec<u32>| {
            stamp += 1;
            found.clear();
            for next in subset
                .iter()
                .flat_map(|&state| (0..radix).map(move |digit| state as usize * width + letter + digit * stride))
            {
                let next = self.next[next];
                if Some(next) != dead && std::mem::replace(&mut stamps[next as usize], stamp) != stamp {
                    found.push(next);
                }
            }
            found.sort_unstable();
        };
        // The hidden number may be longer than the others, so the start takes in all that their leading zeros reach.
        let (mut start, mut found) = (vec![0], Vec::new());
        loop {
            successors(&start, 0, &mut found);
            let grown = sorted(start.iter().chain(&found).map(|&state| state as usize));
            if grown.len() == start.len() {
                break;
            }
            start = grown.into_iter().map(|state| state as u32).collect();
        }
        let mut subsets = IndexSet::<Vec<u32>, FxBuildHasher>::from_iter([start]);
        let (mut projected, mut meter) = (Dfa::empty(self.numeration, tracks), budget.meter());
        while let Some(subset) = subsets.get_index(projected.states()).cloned() {
            meter.spend(((4 + subset.len()) * width / 3) as u64)?;
            let row = map.iter().map(|&letter| {
                successors(&subset, letter, &mut found);
                subsets.get_index_of(&found).unwrap_or_else(|| subsets.insert_full(found.clone()).0) as u32
            });
            projected.add_state(subset.iter().any(|&state| self.output[state as usize] != 0).into(), row, budget)?;
        }
        projected.minimised(budget)
    }

    /// Checks what an automaton from outside must satisfy, and makes it minimal.
    pub fn validated(self, budget: &Budget) -> Result<Option<Dfa>, Stop> {
        let sound = self.numeration.is_valid()
            && self.states() > 0
            && letter_count(self.numeration, self.tracks.len())
                .is_ok_and(|letters| self.next.len() == letters * self.states())
            && self.next.iter().all(|&next| (next as usize) < self.states())
            && self.next[0] == 0;
        let reachable = || self.and(&Dfa::truth(self.numeration, true), budget)?.restricted_to_valid(budget);
        sound.then(reachable).transpose()
    }

    /// The digits of each letter, in order.
    pub fn alphabet(&self) -> Vec<Vec<usize>> {
        letters(self.numeration, self.tracks.len()).map(Iterator::collect).unwrap_or_default()
    }
}
