//! Cram on a bitboard. Each row is followed by an unused bit, so that neighbours differ by 1 or by the stride.

use std::ops::{BitOr, Shl, Shr};

use super::bits::{Bits, Word};
use super::lanes::Lanes;
use super::{Board, LANES, Move, Parts};

/// A move is the first cell of its domino, and this for an upright one.
const UPRIGHT: Move = 128;
/// A region of no more cells is not searched for a waist.
const FEW_CELLS: u32 = 18;

pub struct CramBoard<B> {
    stride: u32,
    dominoes: [B; 256],
    /// For each move, a penalty for its distance from the middle of the board.
    off_centre: [u32; 256],
    /// Each row of the upper half, and how far away its mirror image is.
    upper_rows: Vec<(B, u32)>,
    /// For each line between two columns, the column before it and all cells before it.
    cuts: Vec<(B, B)>,
    /// On a square board, the mirror image in the diagonal of each byte of a set.
    transposed: Vec<[B; 256]>,
}

impl<B: Word> CramBoard<B> {
    /// `None` if the board does not fit.
    pub fn new(rows: u32, columns: u32) -> Option<Self> {
        let stride = columns.checked_add(1).filter(|&stride| stride < B::BITS)?;
        let bits = rows.checked_mul(stride).filter(|&bits| bits <= B::BITS + 1)?;
        let cells = |keeps: &dyn Fn(u32, u32) -> bool| {
            B::of((0..bits).filter(|cell| cell % stride < columns && keeps(cell / stride, cell % stride)))
        };
        let mirrored =
            |cell: u32| (cell < bits && cell % stride < rows).then(|| cell % stride * stride + cell / stride);
        let table = |byte: u32| {
            std::array::from_fn(|set| B::of((set as u64).members().filter_map(|bit| mirrored(8 * byte + bit))))
        };
        let start = |played: usize| (played as u32 % u32::from(UPRIGHT), played as u32 / u32::from(UPRIGHT));
        let domino = |(cell, upright): (u32, u32)| {
            B::of([cell, cell + [1, stride][upright as usize]].into_iter().filter(|&cell| cell < B::BITS))
        };
        let penalty = |(cell, upright): (u32, u32)| {
            let across = (2 * (cell % stride) + 2 - upright).abs_diff(columns);
            let down = (2 * (cell / stride) + 1 + upright).abs_diff(rows);
            // The last term breaks ties always in the same way.
            10 * across + across * across / 4 + 18 * down - 3 * down.min(6).pow(2) / 2
                + 8 * (1 - upright)
                + 3 * rows.saturating_sub(cell / stride) / 2
        };
        Some(CramBoard {
            stride,
            dominoes: std::array::from_fn(|played| domino(start(played))),
            off_centre: std::array::from_fn(|played| penalty(start(played))),
            upper_rows: (0..rows / 2).map(|at| (cells(&|row, _| row == at), (rows - 1 - 2 * at) * stride)).collect(),
            cuts: (1..columns)
                .map(|at| (cells(&|_, column| column + 1 == at), cells(&|_, column| column < at)))
                .collect(),
            transposed: (0..bits.div_ceil(8)).filter(|_| rows == columns).map(table).collect(),
        })
    }

    /// The cells whose neighbour to the left, to the right, above and below is a member.
    #[inline(always)]
    fn shifted<S: Copy + Shl<u32, Output = S> + Shr<u32, Output = S>>(&self, set: S) -> [S; 4] {
        [set << 1, set >> 1, set << self.stride, set >> self.stride]
    }

    #[inline(always)]
    fn around<S: Copy + Shl<u32, Output = S> + Shr<u32, Output = S> + BitOr<Output = S>>(&self, set: S) -> S {
        let [left, right, above, below] = self.shifted(set);
        left | right | above | below
    }

    /// A leaf has one neighbour, its stem. A domino on a stem may as well cover its leaf, so a stem needs only one
    /// leaf, and a cell that is no leaf and touches only stems is needless. Also returns the cells with three neighbours.
    #[inline(always)]
    fn trimmed<const N: usize>(&self, set: Lanes<B, N>) -> (Lanes<B, N>, Lanes<B, N>) {
        let [a, b, c, d] = self.shifted(set);
        let leaves = set & (a ^ b ^ c ^ d) & !(a & b | c & d);
        let [left, right, above, below] = self.shifted(leaves);
        let not_stems = set & !(left | right | above | below);
        let (left, right, below) = (set & left, set & right, set & below);
        let spare =
            (left & above) >> 1 | (right & (above | left)) << 1 | (below & (above | left | right)) << self.stride;
        let kept = set & (leaves | self.around(not_stems)) & !spare;
        (kept, kept & (a & b & (c | d) | c & d & (a | b)))
    }

    /// A closure might not be inlined, and then would lack the caller's instruction set.
    #[inline(always)]
    fn grown<const N: usize>(&self, reached: Lanes<B, N>, set: Lanes<B, N>) -> Lanes<B, N> {
        (reached | self.around(reached)) & set
    }

    #[inline(always)]
    fn component<const N: usize>(&self, set: Lanes<B, N>, mut reached: Lanes<B, N>) -> Lanes<B, N> {
        loop {
            let nearly = self.grown(self.grown(self.grown(reached, set), set), set);
            reached = self.grown(nearly, set);
            if (reached ^ nearly).is_empty() {
                return reached;
            }
        }
    }

    #[inline(always)]
    fn parts_of<const N: usize>(&self, set: Lanes<B, N>) -> Parts<[B; N]> {
        let (set, junctions) = self.trimmed(set);
        // Small components seldom have a junction.
        let seeds = junctions | set & junctions.equals(Lanes([B::EMPTY; N]));
        let mut largest = self.component(set, seeds.first());
        let mut unseen = set ^ largest;
        while !unseen.outnumbers(largest).is_empty() {
            let next = self.component(unseen, unseen.first());
            unseen = unseen ^ next;
            largest = largest ^ (largest ^ next) & next.outnumbers(largest);
        }
        let mut key = self.least_image(largest);
        if !self.transposed.is_empty() {
            let transposed = largest.map(|set| self.transposed(set));
            key = key.least(self.least_image(transposed));
        }
        Parts { largest: largest.0, key: key.0, rest: (set ^ largest).0 }
    }

    /// The least of a set's four images under flips, or the empty set where the second player wins by copying.
    #[inline(always)]
    fn least_image<const N: usize>(&self, set: Lanes<B, N>) -> Lanes<B, N> {
        let mut flipped = set;
        for &(row, distance) in &self.upper_rows {
            let differences = (set ^ set >> distance) & Lanes([row; N]);
            flipped = flipped ^ differences ^ differences << distance;
        }
        let (plain, turned) = (set.lowered(), set.reversed().lowered());
        let least = plain.least(turned).least(flipped.lowered().least(flipped.reversed().lowered()));
        let symmetric = plain & plain.equals(turned);
        if symmetric.is_empty() {
            return least;
        }
        let copied = symmetric.map(|set| if set == B::EMPTY || self.has_centre(set) { B::EMPTY } else { !B::EMPTY });
        least & !copied
    }

    /// Whether a set that starts at the first bit, and that a half turn maps to itself, has a cell or a domino at its centre.
    #[inline(always)]
    fn has_centre(&self, set: B) -> bool {
        let last = set.width() - 1;
        set.has(last / 2) || last.checked_sub(self.stride).is_some_and(|above| above % 2 == 0 && set.has(above / 2))
    }

    /// Inlined, it would be unrolled for each lane into more code than the rest of the search.
    #[inline(never)]
    fn transposed(&self, set: B) -> B {
        let images = self
            .transposed
            .iter()
            .zip(0..)
            .map(|(table, byte)| table[usize::from((set >> (8 * byte)).words()[0] as u8)]);
        images.fold(B::EMPTY, B::bitor)
    }
}

impl<B: Word> Board for CramBoard<B> {
    type Set = B;

    #[inline(always)]
    fn steps_per_move(&self, _: B) -> u64 {
        if B::WORDS == 1 { 4 } else { 12 }
    }

    #[inline(always)]
    fn each_move(&self, set: B, mut visit: impl FnMut(Move)) {
        for (step, kind) in [(self.stride, UPRIGHT), (1, 0)] {
            for cell in (set & set >> step).members() {
                visit(cell as Move | kind);
            }
        }
    }

    #[inline(always)]
    fn after(&self, set: B, played: Move) -> B {
        set ^ self.dominoes[usize::from(played)]
    }

    #[inline(always)]
    fn parts(&self, set: B) -> Parts<B> {
        let Parts { largest: [largest], key: [key], rest: [rest] } = self.parts_of(Lanes([set]));
        Parts { largest, key, rest }
    }

    #[inline(always)]
    fn parts_after(&self, set: B, moves: &[Move]) -> Parts<[B; LANES]> {
        let mut sets = [B::EMPTY; LANES];
        for (at, after) in sets.iter_mut().enumerate() {
            *after = self.after(set, moves[at.min(moves.len() - 1)]);
        }
        self.parts_of(Lanes(sets))
    }

    /// Few moves and a narrow waist are best, and so are dominoes near the middle: they soon divide the board, and
    /// trying the same ones everywhere makes positions recur. The weights were fitted on boards of 30 to 40 cells.
    #[inline(always)]
    fn effort(&self, played: Move, set: B) -> u32 {
        let [left, right, above, below] = self.shifted(set);
        let leaves = set & (left ^ right ^ above ^ below) & !(left & right | above & below);
        let junctions = set & (left & right & (above | below) | above & below & (left | right));
        let (cells, level) = (set.count(), set & right);
        let mut waist = 8 * cells;
        if cells > FEW_CELLS {
            for &(column, before) in &self.cuts {
                let before = (set & before).count();
                waist = waist.min(46 * (level & column).count() + 8 * before.max(cells - before));
            }
        }
        let squares = level & level >> self.stride;
        self.off_centre[usize::from(played)] + waist + 18 * cells + 5 * level.count() + 8 * (set & below).count()
            - (13 * leaves.count() + 9 * junctions.count() + 3 * squares.count())
    }
}
