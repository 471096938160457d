//! One thread's search. It asks whether a position has a given value, which one move to that value refutes, and
//! solves in full only the smaller components of a sum (Lemoine and Viennot, "Nimbers are inevitable").
//!
//! Each call is for fewer cells than its caller, so the recursion is no deeper than the bits of a set.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use sprague_core::budget::{Budget, Meter, Stop};

use super::bits::Bits;
use super::table::{Full, Recent, Transpositions};
use super::{Board, lanes};

const LANES: usize = 8;
/// Up to this many cells beside the largest component are solved at once.
const SMALL_REST: u32 = 12;
/// Threads keep out of each other's way on positions of at least this many cells.
const WORTH_SHARING: u32 = 18;

pub enum Pause {
    Full,
    /// Another thread ended the round.
    Overtaken,
    Stop(Stop),
}

impl From<Full> for Pause {
    fn from(_: Full) -> Self {
        Pause::Full
    }
}

/// All threads search the same tree, and each leaves for last the moves that another is busy with.
pub struct Team {
    pub is_done: AtomicBool,
    busy: Vec<AtomicU64>,
}

impl Team {
    pub fn new(threads: usize) -> Self {
        let slots = if threads > 1 { 256 * threads } else { 0 };
        Team { is_done: AtomicBool::new(false), busy: std::iter::repeat_with(AtomicU64::default).take(slots).collect() }
    }

    fn slot(&self, key: impl Bits) -> Option<&AtomicU64> {
        (!self.busy.is_empty() && key.count() >= WORTH_SHARING)
            .then(|| &self.busy[key.hash() as usize % self.busy.len()])
    }
}

/// What a move leaves.
#[derive(Clone, Copy)]
struct Choice<B> {
    taken: B,
    largest: B,
    key: B,
    /// The other components.
    rest: B,
    effort: u32,
    /// A value that this choice is known not to have.
    lacks: Option<u32>,
}

/// What a thread keeps from one round to the next.
pub struct Notes<B> {
    /// A bit for each value that a key does not have. These facts are many and cheap, so the table is spared them.
    ruled_out: Recent<B>,
    small_sums: Recent<B>,
    moves: Vec<B>,
    choices: Vec<Choice<B>>,
}

impl<B: Bits> Notes<B> {
    pub fn new() -> Self {
        Notes {
            ruled_out: Recent::new(1 << 13),
            small_sums: Recent::new(1 << 12),
            moves: Vec::new(),
            choices: Vec::new(),
        }
    }
}

enum Verdict<B> {
    Yes,
    /// With a move that leads to the value, or the empty set.
    No(B),
}

enum Listing<B> {
    /// This move is known to lead to the wanted value.
    Witness(B),
    /// The values of the moves that are known, as bits. The other moves were pushed as choices, the easiest first.
    Reached(u128),
}

pub struct Worker<'a, G: Board> {
    board: &'a G,
    table: &'a Transpositions<G::Set>,
    team: &'a Team,
    notes: &'a mut Notes<G::Set>,
    meter: Meter<'a>,
}

/// The largest component of each set, its key, and the rest of the set.
#[inline(always)]
pub fn taken_apart<G: Board, const N: usize>(board: &G, sets: [G::Set; N]) -> [[G::Set; N]; 3] {
    let sets: [G::Set; N] = lanes(|at| board.trimmed(sets[at]));
    let mut largest = board.components(sets);
    let mut unseen: [G::Set; N] = lanes(|at| sets[at] ^ largest[at]);
    while (0..N).fold(false, |may_be_larger, at| may_be_larger | (unseen[at].count() > largest[at].count())) {
        let next = board.components(unseen);
        unseen = lanes(|at| unseen[at] ^ next[at]);
        largest = lanes(|at| if next[at].count() > largest[at].count() { next[at] } else { largest[at] });
    }
    [largest, board.keys(largest), lanes(|at| sets[at] ^ largest[at])]
}

/// Nearly all the time goes here, so it is compiled for several kinds of processor.
#[multiversion::multiversion(targets(
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt+avx512f+avx512bw+avx512cd+avx512dq+avx512vl",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"
))]
fn listed<G: Board>(worker: &mut Worker<G>, set: G::Set, wanted: u32) -> Result<Listing<G::Set>, Pause> {
    worker.list_choices(set, wanted)
}

impl<'a, G: Board> Worker<'a, G> {
    pub fn new(
        board: &'a G,
        table: &'a Transpositions<G::Set>,
        team: &'a Team,
        notes: &'a mut Notes<G::Set>,
        budget: &'a Budget,
    ) -> Self {
        notes.moves.clear();
        notes.choices.clear();
        Worker { board, table, team, notes, meter: budget.meter() }
    }

    pub fn value(&mut self, set: G::Set) -> Result<u32, Pause> {
        if let Some(value) = self.notes.small_sums.get(set) {
            return Ok(value);
        }
        let [[largest], [key], [rest]] = taken_apart(self.board, [set]);
        let mut value = self.known(key).unwrap_or(0);
        while let Verdict::No(_) = self.test(largest, key, value)? {
            value += 1;
        }
        if rest != G::Set::EMPTY {
            value ^= self.value(rest)?;
        }
        self.notes.small_sums.set(set, value);
        Ok(value)
    }

    pub fn has_value(&mut self, set: G::Set, wanted: u32) -> Result<bool, Pause> {
        let [[largest], [key], [rest]] = taken_apart(self.board, [set]);
        let wanted = wanted ^ self.value(rest)?;
        Ok(matches!(self.test(largest, key, wanted)?, Verdict::Yes))
    }

    #[inline(always)]
    fn known(&self, key: G::Set) -> Option<u32> {
        if key == G::Set::EMPTY { Some(0) } else { self.table.get(key) }
    }

    /// Whether a component has the wanted value.
    fn test(&mut self, set: G::Set, key: G::Set, wanted: u32) -> Result<Verdict<G::Set>, Pause> {
        let verdict = |holds: bool| Ok(if holds { Verdict::Yes } else { Verdict::No(G::Set::EMPTY) });
        if let Some(value) = self.known(key) {
            return verdict(value == wanted);
        }
        let ruled_out = self.notes.ruled_out.get(key).unwrap_or(0);
        // A game of n cells lasts at most n moves, and its value is no larger.
        if wanted > set.count() || wanted < 32 && ruled_out >> wanted & 1 == 1 {
            return verdict(false);
        }
        self.meter.spend(32 + 8 * u64::from(set.count())).map_err(Pause::Stop)?;
        if self.team.is_done.load(Relaxed) {
            return Err(Pause::Overtaken);
        }
        let first = self.notes.choices.len();
        let witness = match listed(self, set, wanted)? {
            Listing::Reached(reached) => self.move_to(first, wanted)?.ok_or(reached),
            Listing::Witness(witness) => Ok(witness),
        };
        let verdict = match witness {
            Ok(witness) => {
                self.notes.ruled_out.set(key, ruled_out | 1u32.unbounded_shl(wanted));
                Ok(Verdict::No(witness))
            }
            Err(reached) => {
                // The value is at most the wanted one, so each value below it that is ruled out is reached.
                let mut value = 0;
                while value < wanted
                    && ((reached | u128::from(ruled_out)).has(value) || self.move_to(first, value)?.is_some())
                {
                    value += 1;
                }
                self.table.insert(key, value)?;
                verdict(value == wanted)
            }
        };
        self.notes.choices.truncate(first);
        verdict
    }

    /// Looks every move up in the table before any is searched.
    #[inline(always)]
    fn list_choices(&mut self, set: G::Set, wanted: u32) -> Result<Listing<G::Set>, Pause> {
        let (board, first_move, first_choice) = (self.board, self.notes.moves.len(), self.notes.choices.len());
        board.each_move(set, |taken| self.notes.moves.push(taken));
        let (end, mut reached) = (self.notes.moves.len(), 0u128);
        self.notes.moves.extend([set; LANES]);
        for start in (first_move..end).step_by(LANES) {
            let moves = &self.notes.moves[start..start + LANES];
            let taken: [G::Set; LANES] = lanes(|at| moves[at]);
            let [largest, keys, rests] = taken_apart::<G, LANES>(board, lanes(|at| set ^ taken[at]));
            let mut may_be_known = [false; LANES];
            for (may_be_known, key) in may_be_known.iter_mut().zip(keys) {
                *may_be_known = self.table.may_hold(key) | (key == G::Set::EMPTY);
            }
            for at in 0..LANES.min(end - start) {
                let (taken, largest, key, rest) = (taken[at], largest[at], keys[at], rests[at]);
                if let Some(value) = if may_be_known[at] { self.known(key) } else { None }
                    && rest.count() <= SMALL_REST
                {
                    let value = value ^ self.notes.small_sums.get(rest).map_or_else(|| self.value(rest), Ok)?;
                    if value == wanted {
                        self.notes.moves.truncate(first_move);
                        return Ok(Listing::Witness(taken));
                    }
                    reached |= 1 << value;
                } else {
                    self.notes.choices.push(Choice { taken, largest, key, rest, effort: 0, lacks: None });
                }
            }
        }
        self.notes.moves.truncate(first_move);
        for choice in &mut self.notes.choices[first_choice..] {
            choice.effort = board.effort(choice.taken, choice.largest);
        }
        self.notes.choices[first_choice..].sort_unstable_by_key(|choice| choice.effort);
        Ok(Listing::Reached(reached))
    }

    /// Looks among the choices from `first` on for a move to the value.
    fn move_to(&mut self, first: usize, value: u32) -> Result<Option<G::Set>, Pause> {
        let choices = first..self.notes.choices.len();
        for is_polite in [true, false] {
            for at in choices.clone() {
                let choice = self.notes.choices[at];
                let slot = self.team.slot(choice.key);
                let is_taken = slot.is_some_and(|slot| slot.load(Relaxed) == choice.key.hash());
                if choice.lacks == Some(value) || is_polite && is_taken {
                    continue;
                }
                slot.inspect(|slot| slot.store(choice.key.hash(), Relaxed));
                let wanted = value ^ self.value(choice.rest)?;
                let verdict = self.test(choice.largest, choice.key, wanted)?;
                slot.inspect(|slot| slot.store(0, Relaxed));
                let Verdict::No(reply) = verdict else { return Ok(Some(choice.taken)) };
                // The two moves can be made in the other order too, so the reply is refuted by this move.
                for other in &mut self.notes.choices[choices.clone()] {
                    if other.taken == reply || other.taken == choice.taken {
                        other.lacks = Some(value);
                    }
                }
            }
        }
        Ok(None)
    }
}
