//! Tables of games with few moves, where choosing operations position by position would cost more than the moves do.
//!
//! The rules run as batches over a stretch of positions that differ in their last coordinate. That gives the address
//! of every option, so each position is then a few reads and a mex in one word.

use std::ops::Range;

use multiversion::multiversion;

use super::batch::{Batch, Column, LANES};
use super::machine::Machine;
use super::rules::Rules;
use super::statuses::Statuses;
use super::store::{ILLEGAL, ON_PATH, Store, UNKNOWN, WON, is_open};
use super::unroll::unrolled;

/// With no more moves than this, the values, and their xors, are below 32.
const MOST_MOVES: usize = 24;
/// In a set of cells modulo 64, those that are open.
const OPEN: u64 = 1 << (UNKNOWN % 64) | 1 << (ON_PATH % 64);

/// The address of an option in each lane. One that is no move has [`ILLEGAL`], and one outside the box [`UNKNOWN`].
type Addresses = [u32; LANES];

pub struct Sweep {
    moves: Vec<Batch>,
    misere: bool,
    columns: Vec<Column>,
    /// For each position that a move leaves.
    components: Vec<Addresses>,
    /// For each component, whether it is the last of its move.
    ends_move: Vec<bool>,
}

impl Sweep {
    /// `None` unless the rules have a small bound on their moves.
    pub fn new(rules: &Rules, arity: usize, misere: bool) -> Option<Self> {
        let (mut moves, mut ends_move) = (Vec::new(), Vec::new());
        for rule in &rules.moves {
            let parts = Some(rule.results.len() / arity).filter(|&parts| parts > 0)?;
            for steps in unrolled(&rule.steps)? {
                moves.push(Batch::new(arity - 1, &steps, &rule.results));
                ends_move.extend((1..=parts).map(|part| part == parts));
            }
            (ends_move.len() <= MOST_MOVES).then_some(())?;
        }
        let columns = vec![[0; LANES]; moves.iter().map(|batch| batch.columns).max().unwrap_or(0)];
        Some(Sweep { moves, misere, columns, components: vec![[0; LANES]; ends_move.len()], ends_move })
    }

    /// Runs the rules at the open positions among `count` from `first` on, after [`Statuses::find`].
    pub fn prepare(
        &mut self,
        (first, count): (&[i64], usize),
        open: &[i64],
        store: &Store,
        machine: &mut Machine,
    ) -> Option<()> {
        let &start = first.last().filter(|_| store.cells.len() <= UNKNOWN as usize)?;
        let mut components = self.components.iter_mut();
        for batch in &self.moves {
            let lanes = batch.evaluate_for(open, &mut self.columns, machine)?;
            for (part, component) in batch.results.chunks_exact(first.len()).zip(&mut components) {
                locate(&mut component[..lanes], part, &self.columns, &store.sides);
                if lanes < count {
                    let addresses = std::mem::replace(component, [ILLEGAL; LANES]);
                    for (&member, address) in self.columns[0][..lanes].iter().zip(addresses) {
                        component[(member - start) as usize % LANES] = address;
                    }
                }
            }
        }
        Some(())
    }

    /// Settles the prepared positions in `lanes`, where lane 0 is at `address`, up to the first one that has an open
    /// option. Returns its lane, and how many cells were filled.
    pub fn settle(
        &self,
        cells: &mut [u32],
        address: usize,
        lanes: Range<usize>,
        statuses: &Statuses,
    ) -> (usize, usize) {
        let row = Row { cells, address, lanes, statuses, misere: self.misere };
        match &self.components[..] {
            _ if self.ends_move.contains(&false) => row.settle(|cells, lane| self.sums(cells, lane)),
            [a, b] => row.settle(|cells, lane| option(cells, a[lane]) | option(cells, b[lane])),
            all => row.settle(|cells, lane| all.iter().fold(0, |seen, each| seen | option(cells, each[lane]))),
        }
    }

    /// The set of options of a position whose moves may split.
    #[inline(always)]
    fn sums(&self, cells: &[u32], lane: usize) -> u64 {
        let (mut seen, mut sum, mut playable) = (0u64, 0, true);
        for (addresses, &ends_move) in self.components.iter().zip(&self.ends_move) {
            let cell = cell_at(cells, addresses[lane]);
            if is_open(cell) {
                return OPEN;
            }
            (sum, playable) = (sum ^ cell, playable & (cell < WON));
            if ends_move {
                (seen, sum, playable) = (seen | u64::from(playable) << (sum % 64), 0, true);
            }
        }
        seen
    }
}

#[inline(always)]
fn cell_at(cells: &[u32], address: u32) -> u32 {
    cells.get(address as usize).copied().unwrap_or(address)
}

/// The cells that are no values fall on the last bits, where no mex reaches.
#[inline(always)]
fn option(cells: &[u32], address: u32) -> u64 {
    1 << (cell_at(cells, address) % 64)
}

struct Row<'a> {
    cells: &'a mut [u32],
    address: usize,
    lanes: Range<usize>,
    statuses: &'a Statuses,
    misere: bool,
}

impl Row<'_> {
    #[inline(always)]
    fn settle(self, options: impl Fn(&[u32], usize) -> u64) -> (usize, usize) {
        let mut filled = 0;
        for lane in self.lanes.start..self.lanes.end.min(LANES) {
            if self.cells[self.address + lane] == UNKNOWN {
                let mut cell = self.statuses.cells[lane];
                if cell == UNKNOWN {
                    let seen = options(self.cells, lane);
                    if seen & OPEN != 0 {
                        return (lane, filled);
                    }
                    cell = if self.misere { u32::from(seen & 3 != 2) } else { seen.trailing_ones() };
                }
                self.cells[self.address + lane] = cell;
                filled += 1;
            }
        }
        (self.lanes.end, filled)
    }
}

/// The addresses of the positions whose coordinates are in these columns.
#[multiversion(targets("x86_64+avx2"))]
pub fn locate(addresses: &mut [u32], part: &[usize], columns: &[Column], sides: &[usize]) {
    addresses.fill(0);
    for (&column, &side) in part.iter().zip(sides) {
        for (address, &at) in addresses.iter_mut().zip(&columns[column]) {
            let inside = address.wrapping_mul(side as u32).wrapping_add(at as u32);
            let own = if at >= side as i64 { UNKNOWN } else { 0 } | (at >> 63) as u32;
            *address = if own.max(*address) >= UNKNOWN { own.max(*address) } else { inside };
        }
    }
}
