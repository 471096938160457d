//! The tuples that a linear system relates to some member of a set, with no automaton of the system.
//!
//! That automaton would read both tuples, and have the square of the letters. Here the member is guessed along the
//! set's own transitions, which are few, and a guess is dropped when another is as good in every inequality.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use sprague_core::budget::{Budget, Meter, Stop};

use super::Dfa;
use super::dfa::letters;
use super::reading::{Reading, Worth};
use crate::structure::Var;

/// A state of the set, and what each form of the system is worth.
type Guess = (u32, SmallVec<[Worth; 4]>);

/// What a letter means to the system: the digits on the tracks that both automata show, and what it adds to each form.
struct Letter {
    shared: usize,
    weights: Vec<i64>,
}

struct Guesses<'a> {
    set: &'a Dfa,
    system: &'a [Reading],
    /// Of the result, and of the set.
    shown: Vec<Letter>,
    own: Vec<Letter>,
    /// For each state of the set, the letters after which it may still accept.
    live: Vec<Vec<usize>>,
    known: IndexSet<Guess, FxBuildHasher>,
    /// Two guesses compare only if they are of one kind: the same but for their inequalities.
    kinds: IndexSet<Guess, FxBuildHasher>,
    /// Of each guess in turn, all of one length.
    merits: Vec<i64>,
    /// For the guesses that have been followed, where each shown letter leads.
    followed: Vec<Option<Box<[Successors]>>>,
}

/// A guess's kind and number.
type Ranked = (u32, u32);
type Successors = SmallVec<[Ranked; 2]>;

impl Guesses<'_> {
    fn ranked(&mut self, guess: Guess) -> Ranked {
        let merits = || self.system.iter().zip(&guess.1).map(|(form, &worth)| (form.merits(worth), worth));
        let kind = (guess.0, merits().filter(|it| it.0.is_none()).map(|it| it.1).collect());
        let number = self.known.get_index_of(&guess).unwrap_or_else(|| {
            self.merits.extend(merits().filter_map(|it| it.0).flatten());
            self.followed.push(None);
            self.known.insert_full(guess.clone()).0
        });
        (self.kinds.insert_full(kind).0 as u32, number as u32)
    }

    /// Keeps those that no other is as good as, in ascending order.
    fn prune(&self, guesses: &mut Vec<Ranked>, meter: &mut Meter) -> Result<(), Stop> {
        let (width, mut steps) = (self.merits.len() / self.known.len(), 4 + 2 * guesses.len());
        guesses.sort_unstable();
        guesses.dedup();
        let merits = |guess: Ranked| &self.merits[guess.1 as usize * width..][..width];
        let is_as_good = |better, worse| merits(better).iter().zip(merits(worse)).all(|(a, b)| a >= b);
        let mut best = Vec::with_capacity(guesses.len());
        for kind in guesses.chunk_by(|a, b| a.0 == b.0) {
            let first = best.len();
            for &guess in kind {
                steps += best.len() - first;
                if !best[first..].iter().any(|&other| is_as_good(other, guess)) {
                    best.extract_if(first.., |other| is_as_good(guess, *other)).for_each(drop);
                    best.push(guess);
                }
            }
        }
        *guesses = best;
        meter.spend(steps as u64)
    }

    fn follow(&mut self, guess: usize, meter: &mut Meter) -> Result<(), Stop> {
        let ((state, worths), mut row) = (self.known[guess].clone(), Vec::new());
        for shown in 0..self.shown.len() {
            let (shown, live) = (&self.shown[shown], &self.live[state as usize]);
            let after = |&letter: &usize| {
                let mut stepped = SmallVec::new();
                for (at, form) in self.system.iter().enumerate() {
                    let worth = form.step(&worths[at], shown.weights[at] + self.own[letter].weights[at]);
                    stepped.push(Some(worth).filter(|worth| *worth != Worth::Settled(false))?);
                }
                Some((self.set.step(state, letter), stepped))
            };
            let next = Vec::from_iter(live.iter().filter(|&&it| self.own[it].shared == shown.shared).filter_map(after));
            meter.spend((4 * live.len() + 16 * next.len()) as u64)?;
            let mut next = next.into_iter().map(|guess| self.ranked(guess)).collect();
            self.prune(&mut next, meter)?;
            row.push(next.into());
        }
        self.followed[guess] = Some(row.into());
        Ok(())
    }

    fn after(&mut self, guesses: &[Ranked], letter: usize, meter: &mut Meter) -> Result<Vec<Ranked>, Stop> {
        let mut next = Vec::new();
        for &(_, guess) in guesses {
            if self.followed[guess as usize].is_none() {
                self.follow(guess as usize, meter)?;
            }
            next.extend_from_slice(self.followed[guess as usize].as_ref().map_or(&[], |row| &row[letter]));
        }
        meter.note(guesses.len() as u64);
        self.prune(&mut next, meter)?;
        Ok(next)
    }

    fn accepts(&self, guess: u32) -> bool {
        let (state, worths) = &self.known[guess as usize];
        self.set.output[*state as usize] != 0 && self.system.iter().zip(worths).all(|(form, worth)| form.holds(worth))
    }
}

/// Reads the ascending `tracks`, and accepts when some values of the set's other tracks are in the set and pass the
/// system. The system mentions no further variable. The hidden digits are valid, since the set accepts no others.
pub fn preimage(set: &Dfa, system: &[Reading], tracks: &[Var], budget: &Budget) -> Result<Dfa, Stop> {
    let numeration = set.numeration;
    let (shared, hidden): (Vec<Var>, Vec<Var>) = set.tracks.iter().partition(|track| tracks.contains(track));
    let meanings = |all: &[Var], weighed: &[Var]| {
        let meaning = |digits: Vec<usize>| {
            let on =
                |some: &[Var]| Vec::from_iter(all.iter().zip(&digits).filter(|it| some.contains(it.0)).map(|it| *it.1));
            Letter {
                shared: on(&shared).iter().fold(0, |letter, digit| letter * numeration.radix() + digit),
                weights: system.iter().map(|form| form.weigh(weighed, &on(weighed))).collect(),
            }
        };
        letters(numeration, all.len()).map(|letters| letters.map(meaning).collect())
    };
    let dead = set.dead_state();
    let guesses = &mut Guesses {
        set,
        system,
        shown: meanings(tracks, tracks)?,
        own: meanings(&set.tracks, &hidden)?,
        live: set.rows().map(|row| (0..row.len()).filter(|&letter| Some(row[letter]) != dead).collect()).collect(),
        known: IndexSet::default(),
        kinds: IndexSet::default(),
        merits: Vec::new(),
        followed: Vec::new(),
    };
    let first = guesses.ranked((0, system.iter().map(|_| Worth::START).collect()));
    // The member may be longer than the tuple, so the start takes in all that the tuple's leading zeros reach.
    let (meter, mut start, mut at) = (&mut budget.meter(), IndexSet::<_, FxBuildHasher>::from_iter([first]), 0);
    while let Some(&guess) = start.get_index(at) {
        start.extend(guesses.after(&[guess], 0, meter)?);
        at += 1;
    }
    let mut start = Vec::from_iter(start);
    guesses.prune(&mut start, meter)?;

    // The readings are right only on valid digits, so a state also follows those, and has no guesses once they fail.
    let valid = Dfa::all_tuples(numeration, tracks.to_vec(), budget)?;
    let (invalid, mut result) = (valid.dead_state(), Dfa::empty(numeration, tracks.to_vec()));
    let mut states = IndexSet::<(u32, Vec<Ranked>), FxBuildHasher>::from_iter([(0, start)]);
    while let Some((validity, current)) = states.get_index(result.states()).cloned() {
        let mut row = Vec::new();
        for letter in 0..valid.letters() {
            let validity = valid.step(validity, letter);
            let next = if Some(validity) == invalid { Vec::new() } else { guesses.after(&current, letter, meter)? };
            row.push(states.insert_full((validity, next)).0 as u32);
        }
        result.add_state(current.iter().any(|guess| guesses.accepts(guess.1)).into(), row.into_iter(), budget)?;
    }
    result.minimised(budget)
}
