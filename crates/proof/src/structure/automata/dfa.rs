//! The automaton itself: how it is built, run and made minimal.

use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::Int;

use super::Numeration;
use crate::structure::Var;

const CACHED_STATES: usize = 1 << 20;

/// An automaton past these sizes counts as out of memory, whatever the limit: nothing useful comes of it.
const MOST_LETTERS: usize = 1 << 17;
const MOST_TRANSITIONS: usize = 1 << 27;

/// State 0 is the start. A letter is one digit of each track, the first track's in its lowest place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Dfa {
    pub numeration: Numeration,
    /// Ascending.
    pub tracks: Vec<Var>,
    /// One row of successors for each state.
    pub next: Vec<u32>,
    /// For a predicate, 1 accepts and 0 rejects.
    pub output: Vec<u32>,
}

pub fn letter_count(numeration: Numeration, tracks: usize) -> Result<usize, Stop> {
    let letters = u32::try_from(tracks).ok().and_then(|tracks| numeration.radix().checked_pow(tracks));
    letters.filter(|&letters| letters <= MOST_LETTERS).ok_or(Stop::Memory)
}

/// The digits of each letter in turn.
pub fn letters(numeration: Numeration, tracks: usize) -> Result<impl Iterator<Item = Vec<usize>>, Stop> {
    let radix = numeration.radix();
    let digits = move |letter: usize| (0..tracks as u32).map(|track| letter / radix.pow(track) % radix).collect();
    Ok((0..letter_count(numeration, tracks)?).map(digits))
}

impl Dfa {
    pub fn empty(numeration: Numeration, tracks: Vec<Var>) -> Self {
        Dfa { numeration, tracks, next: Vec::new(), output: Vec::new() }
    }

    /// Explores from `start`. `step` sees only the class of a letter, so that it runs once for each class.
    pub fn explore<S: Clone + Eq + Hash, C: Eq + Hash>(
        (numeration, tracks): (Numeration, Vec<Var>),
        class: impl Fn(&[usize]) -> C,
        start: S,
        step: impl Fn(&S, &C) -> S,
        output: impl Fn(&S) -> u32,
        budget: &Budget,
    ) -> Result<Dfa, Stop> {
        let mut classes = IndexSet::<C, FxBuildHasher>::default();
        let class_of: Vec<usize> =
            letters(numeration, tracks.len())?.map(|digits| classes.insert_full(class(&digits)).0).collect();
        budget.record(Work::nanos(40).times(class_of.len()));
        let mut states = IndexSet::<S, FxBuildHasher>::from_iter([start]);
        let mut dfa = Dfa::empty(numeration, tracks);
        while let Some(state) = states.get_index(dfa.states()).cloned() {
            let targets: Vec<u32> =
                classes.iter().map(|class| states.insert_full(step(&state, class)).0 as u32).collect();
            // Among so many states, each lookup misses the cache.
            budget.record(Work::nanos(if states.len() > CACHED_STATES { 150 } else { 0 }).times(targets.len()));
            dfa.add_state(output(&state), class_of.iter().map(|&class| targets[class]), budget)?;
        }
        dfa.minimised(budget)
    }

    pub fn add_state(
        &mut self,
        output: u32,
        row: impl ExactSizeIterator<Item = u32>,
        budget: &Budget,
    ) -> Result<(), Stop> {
        if self.next.len() + row.len() > MOST_TRANSITIONS {
            return Err(Stop::Memory);
        }
        budget.record(Work::nanos(6).times(16 + row.len()));
        if row.len() >= 256 || self.states() % 64 == 63 {
            budget.check()?;
        }
        budget.reserve(&mut self.next, row.len())?;
        self.next.extend(row);
        self.output.push(output);
        Ok(())
    }

    pub fn states(&self) -> usize {
        self.output.len()
    }

    pub fn letters(&self) -> usize {
        self.numeration.radix().pow(self.tracks.len() as u32)
    }

    pub fn rows(&self) -> std::slice::ChunksExact<'_, u32> {
        self.next.chunks_exact(self.letters())
    }

    pub fn step(&self, state: u32, letter: usize) -> u32 {
        self.next[state as usize * self.letters() + letter]
    }

    /// The state that rejects whatever follows. A minimal automaton has one at most.
    pub fn dead_state(&self) -> Option<u32> {
        let is_dead =
            |(state, row): &(u32, &[u32])| self.output[*state as usize] == 0 && row.iter().all(|next| next == state);
        (0..).zip(self.rows()).find(is_dead).map(|(state, _)| state)
    }

    pub fn is_empty(&self) -> bool {
        self.output.iter().all(|&output| output == 0)
    }

    /// The output for the numbers `values[track]`.
    pub fn run(&self, values: &[Int]) -> u32 {
        let digits: Vec<Vec<usize>> = self.tracks.iter().map(|&track| self.numeration.digits(&values[track])).collect();
        let length = digits.iter().map(Vec::len).max().unwrap_or(0);
        let state = (1..=length).rev().fold(0, |state, place| {
            let digit = |digits: &Vec<usize>| digits.len().checked_sub(place).map_or(0, |at| digits[at]);
            let letter = digits.iter().rfold(0, |letter, digits| letter * self.numeration.radix() + digit(digits));
            self.step(state, letter)
        });
        self.output[state as usize]
    }

    /// Moore's refinement. Every state must be reachable. States are numbered in order of their first member.
    pub fn minimised(self, budget: &Budget) -> Result<Dfa, Stop> {
        let width = self.letters() + 1;
        let (mut class, mut classes) = (self.output.clone(), 0);
        let mut signatures: Vec<u32> = Vec::new();
        budget.reserve(&mut signatures, self.states() * width)?;
        loop {
            signatures.clear();
            let mut meter = budget.meter();
            for (row, &own) in self.rows().zip(&class) {
                meter.spend(3 + width as u64 / 4)?;
                signatures.push(own);
                signatures.extend(row.iter().map(|&next| class[next as usize]));
            }
            let mut numbers = FxHashMap::<&[u32], u32>::default();
            for (signature, class) in signatures.chunks_exact(width).zip(&mut class) {
                let fresh = numbers.len() as u32;
                *class = *numbers.entry(signature).or_insert(fresh);
            }
            if numbers.len() == self.states() {
                return Ok(self);
            }
            if std::mem::replace(&mut classes, numbers.len()) == numbers.len() {
                break;
            }
        }
        let mut minimal = Dfa::empty(self.numeration, self.tracks.clone());
        for (state, row) in self.rows().enumerate() {
            if class[state] as usize == minimal.states() {
                minimal.add_state(self.output[state], row.iter().map(|&next| class[next as usize]), budget)?;
            }
        }
        Ok(minimal)
    }
}
