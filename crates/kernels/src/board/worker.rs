//! One thread's search. It asks whether a position has a given value, which one move to that value refutes, and
//! solves in full only the smaller components of a sum (Lemoine and Viennot, "Nimbers are inevitable").
//!
//! Each call is for fewer cells than its caller, so the recursion is no deeper than the bits of a set.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use sprague_core::budget::{Budget, Meter, Stop};

use super::bits::Bits;
use super::table::{Full, Recent, Transpositions};
use super::{Board, LANES, Move, Parts};

const MOVES: usize = 1 << Move::BITS;
/// Up to this many cells beside the largest component are solved at once.
const SMALL_REST: u32 = 16;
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

    #[inline(always)]
    fn slot(&self, key: impl Bits) -> Option<&AtomicU64> {
        (!self.busy.is_empty() && key.count() >= WORTH_SHARING)
            .then(|| &self.busy[key.hash() as usize % self.busy.len()])
    }
}

/// A move whose value is not known.
#[derive(Clone, Copy)]
struct Choice<B> {
    played: Move,
    parts: Parts<B>,
}

/// Some of the values below 32, as bits.
#[derive(Clone, Copy)]
struct Values(u32);

impl Values {
    fn has(self, value: u32) -> bool {
        self.0.unbounded_shr(value) & 1 == 1
    }

    fn with(self, value: u32) -> Self {
        Values(self.0 | 1u32.unbounded_shl(value))
    }
}

/// What a thread keeps from one round to the next.
pub struct Notes<B> {
    /// The values that a key does not have. These facts are many and cheap, so the table is spared them.
    ruled_out: Recent<B>,
    small_sums: Recent<B>,
    choices: Vec<Choice<B>>,
    /// For each choice, its effort and then, in the last byte, its place among those of its position.
    order: Vec<u32>,
}

impl<B: Bits> Notes<B> {
    pub fn new() -> Self {
        Notes {
            ruled_out: Recent::new(1 << 9),
            small_sums: Recent::new(1 << 9),
            choices: Vec::new(),
            order: Vec::new(),
        }
    }

    /// Makes room in proportion to the positions that the thread has solved.
    pub fn suit(&mut self, solved: usize, budget: &Budget) {
        self.ruled_out.grow((2 * solved).min(1 << 17), budget);
        self.small_sums.grow(solved.min(1 << 12), budget);
    }
}

enum Verdict {
    Yes,
    /// With a move that leads to the value, if one is at hand.
    No(Option<Move>),
}

impl Verdict {
    fn of(holds: bool) -> Self {
        if holds { Verdict::Yes } else { Verdict::No(None) }
    }
}

pub(super) struct Worker<'a, G: Board> {
    board: &'a G,
    table: &'a Transpositions<G::Set>,
    team: &'a Team,
    notes: &'a mut Notes<G::Set>,
    meter: Meter<'a>,
}

/// Nearly all the time goes here, so it is compiled for several kinds of processor.
#[multiversion::multiversion(targets(
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt+avx512f+avx512vl+avx512bw+avx512dq+avx512cd+avx512vpopcntdq+gfni",
    "x86_64+avx2+bmi1+bmi2+lzcnt+popcnt",
))]
fn searched<G: Board>(
    worker: &mut Worker<G>,
    set: G::Set,
    key: G::Set,
    wanted: u32,
    ruled_out: Values,
) -> Result<Verdict, Pause> {
    worker.search(set, key, wanted, ruled_out)
}

impl<'a, G: Board> Worker<'a, G> {
    pub fn new(
        board: &'a G,
        table: &'a Transpositions<G::Set>,
        team: &'a Team,
        notes: &'a mut Notes<G::Set>,
        budget: &'a Budget,
    ) -> Self {
        notes.choices.clear();
        notes.order.clear();
        Worker { board, table, team, notes, meter: budget.meter() }
    }

    #[inline(always)]
    pub fn value(&mut self, set: G::Set) -> Result<u32, Pause> {
        self.notes.small_sums.get(set).map_or_else(|| self.new_value(set), Ok)
    }

    #[inline(never)]
    fn new_value(&mut self, set: G::Set) -> Result<u32, Pause> {
        let Parts { largest, key, rest } = self.board.parts(set);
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
        let Parts { largest, key, rest } = self.board.parts(set);
        let wanted = wanted ^ self.value(rest)?;
        Ok(matches!(self.test(largest, key, wanted)?, Verdict::Yes))
    }

    #[inline(always)]
    fn known(&self, key: G::Set) -> Option<u32> {
        if key == G::Set::EMPTY { Some(0) } else { self.table.get(key) }
    }

    /// Whether a component has the wanted value.
    #[inline(always)]
    fn test(&mut self, set: G::Set, key: G::Set, wanted: u32) -> Result<Verdict, Pause> {
        let ruled_out = Values(self.notes.ruled_out.get(key).unwrap_or(0));
        if let Some(value) = self.known(key) {
            return Ok(Verdict::of(value == wanted));
        }
        // A game of n cells lasts at most n moves, and its value is no larger.
        if wanted > set.count() || ruled_out.has(wanted) {
            return Ok(Verdict::No(None));
        }
        let first = self.notes.choices.len();
        let verdict = searched(self, set, key, wanted, ruled_out);
        self.notes.choices.truncate(first);
        self.notes.order.truncate(first);
        verdict
    }

    #[inline(always)]
    fn search(&mut self, set: G::Set, key: G::Set, wanted: u32, mut ruled_out: Values) -> Result<Verdict, Pause> {
        if self.team.is_done.load(Relaxed) {
            return Err(Pause::Overtaken);
        }
        let first = self.notes.choices.len();
        if let Some(witness) = self.list_choices(set, wanted, &mut ruled_out)? {
            self.notes.ruled_out.set(key, ruled_out.with(wanted).0);
            return Ok(Verdict::No(Some(witness)));
        }
        self.put_in_order(first);
        if let Some(witness) = self.move_to(first, wanted)? {
            self.notes.ruled_out.set(key, ruled_out.with(wanted).0);
            return Ok(Verdict::No(Some(witness)));
        }
        // The value is at most the wanted one, so each value below it that is ruled out is reached.
        let mut value = 0;
        while value < wanted && (ruled_out.has(value) || self.move_to(first, value)?.is_some()) {
            value += 1;
        }
        self.table.insert(key, value)?;
        Ok(Verdict::of(value == wanted))
    }

    /// Looks every move up in the table before any is searched. Returns one that is known to lead to the wanted value,
    /// or else rules out the values that are reached and pushes the other moves as choices.
    #[inline(always)]
    fn list_choices(&mut self, set: G::Set, wanted: u32, ruled_out: &mut Values) -> Result<Option<Move>, Pause> {
        let (mut moves, mut count) = ([0; MOVES], 0);
        self.board.each_move(set, |played| {
            moves[count % MOVES] = played;
            count += 1;
        });
        for moves in moves[..count].chunks(LANES) {
            self.meter.spend(self.board.steps_per_move(set) * LANES as u64).map_err(Pause::Stop)?;
            let Parts { largest, key, rest } = self.board.parts_after(set, moves);
            let mut promising = 0u64;
            for at in 0..LANES {
                let may_be_known = self.table.may_hold(key[at]) | (key[at] == G::Set::EMPTY);
                promising |= u64::from(may_be_known & (rest[at].count() <= SMALL_REST)) << at;
            }
            let mut open = (1 << moves.len()) - 1;
            for at in (promising & open).members() {
                let at = at as usize % LANES;
                let Some(value) = self.known(key[at]) else { continue };
                let value = value ^ self.value(rest[at])?;
                if value == wanted {
                    return Ok(Some(moves[at]));
                }
                *ruled_out = ruled_out.with(value);
                open ^= u64::from(ruled_out.has(value)) << at;
            }
            for at in open.members() {
                let at = at as usize % LANES;
                let parts = Parts { largest: largest[at], key: key[at], rest: rest[at] };
                self.notes.choices.push(Choice { played: moves[at], parts });
            }
        }
        Ok(None)
    }

    #[inline(always)]
    fn put_in_order(&mut self, first: usize) {
        let Notes { choices, order, ruled_out, .. } = &mut *self.notes;
        order.resize(first, 0);
        for (Choice { played, parts }, place) in choices[first..].iter().zip(0..) {
            ruled_out.prefetch(parts.key);
            order.push(self.board.effort(*played, parts.largest) << Move::BITS | place);
        }
        order[first..].sort_unstable();
    }

    /// Looks among the choices from `first` on for a move to the value.
    #[inline(always)]
    fn move_to(&mut self, first: usize, value: u32) -> Result<Option<Move>, Pause> {
        let mut is_refuted = [false; MOVES];
        for is_polite in [true, false] {
            let mut has_skipped = false;
            for at in first..self.notes.choices.len() {
                let Choice { played, parts } = self.notes.choices[first + self.notes.order[at] as usize % MOVES];
                if is_refuted[usize::from(played)] {
                    continue;
                }
                let slot = self.team.slot(parts.key);
                if is_polite && slot.is_some_and(|slot| slot.load(Relaxed) == parts.key.hash()) {
                    has_skipped = true;
                    continue;
                }
                slot.inspect(|slot| slot.store(parts.key.hash(), Relaxed));
                let wanted = value ^ self.value(parts.rest)?;
                let verdict = self.test(parts.largest, parts.key, wanted)?;
                slot.inspect(|slot| slot.store(0, Relaxed));
                let Verdict::No(reply) = verdict else { return Ok(Some(played)) };
                // The two moves can be made in the other order too, so the reply is refuted by this move.
                is_refuted[usize::from(reply.unwrap_or(played))] = true;
                is_refuted[usize::from(played)] = true;
            }
            if !has_skipped {
                break;
            }
        }
        Ok(None)
    }
}
