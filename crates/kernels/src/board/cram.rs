//! Cram on a bitboard. Each row is followed by an unused bit, so that neighbours differ by 1 or by the stride.

use super::bits::Bits;
use super::{Board, lanes};

pub struct CramBoard<B> {
    rows: u32,
    stride: u32,
    first_row: B,
    /// For each cell, a penalty for the level and the upright domino that start there.
    off_centre: Vec<[u32; 2]>,
    /// On a square board, the mirror image in the diagonal of each byte of a set.
    transposed: Vec<[B; 256]>,
}

impl<B: Bits> CramBoard<B> {
    /// The cell in row `r` and column `c` is bit `r * (columns + 1) + c`. `None` if the board does not fit.
    pub fn new(rows: u32, columns: u32) -> Option<Self> {
        let stride = columns.checked_add(1).filter(|&stride| stride < B::BITS)?;
        let bits = rows.checked_mul(stride).filter(|&bits| bits <= B::BITS + 1)?;
        let mirrored =
            |cell: u32| (cell < bits && cell % stride < rows).then(|| cell % stride * stride + cell / stride);
        let table = |byte: u32| {
            std::array::from_fn(|set| B::of((set as u64).members().filter_map(|bit| mirrored(8 * byte + bit))))
        };
        let transposed = (0..bits.div_ceil(8)).filter(|_| rows == columns).map(table).collect();
        let penalty = |cell: u32, upright: u32| {
            10 * (2 * (cell % stride) + 2 - upright).abs_diff(columns)
                + 18 * (2 * (cell / stride) + 1 + upright).abs_diff(rows)
        };
        let off_centre = (0..bits).map(|cell| [penalty(cell, 0), penalty(cell, 1)]).collect();
        Some(CramBoard { rows, stride, first_row: B::of(0..columns), off_centre, transposed })
    }

    #[inline(always)]
    fn shifted(&self, set: B) -> [B; 4] {
        [set << 1, set >> 1, set << self.stride, set >> self.stride]
    }

    #[inline(always)]
    fn around(&self, set: B) -> B {
        let [a, b, c, d] = self.shifted(set);
        a | b | c | d
    }

    /// The members with exactly one neighbour.
    #[inline(always)]
    fn leaves(&self, set: B) -> B {
        let [a, b, c, d] = self.shifted(set);
        set & (a ^ b ^ c ^ d) & !(a & b | c & d)
    }

    /// The least of each set's four images under flips, or the empty set where the second player wins by copying.
    #[inline(always)]
    fn least_images<const N: usize>(&self, sets: [B; N]) -> [B; N] {
        let mut flipped = [B::EMPTY; N];
        for row in 0..self.rows {
            flipped = lanes(|at| flipped[at] << self.stride | sets[at] >> (row * self.stride) & self.first_row);
        }
        lanes(|at| {
            let ((plain, turned), (mirrored, both)) = (turns(sets[at]), turns(flipped[at]));
            let copies = (plain == turned) & !self.has_centre(plain);
            if copies { B::EMPTY } else { plain.min(turned).min(mirrored.min(both)) }
        })
    }

    /// Whether a set that a half turn maps to itself has a cell or a domino at its centre.
    #[inline(always)]
    fn has_centre(&self, set: B) -> bool {
        let last = set.width().wrapping_sub(1);
        let above = last.wrapping_sub(self.stride);
        set.has(last / 2 % B::BITS) | (last >= self.stride) & above.is_multiple_of(2) & set.has(above / 2 % B::BITS)
    }
}

/// The set and its image under a half turn, both moved to the first bit.
#[inline(always)]
fn turns<B: Bits>(set: B) -> (B, B) {
    (set >> (set.lowest() % B::BITS), set.reversed() >> ((B::BITS - set.width()) % B::BITS))
}

impl<B: Bits> Board for CramBoard<B> {
    type Set = B;

    #[inline(always)]
    fn each_move(&self, set: B, mut visit: impl FnMut(B)) {
        for step in [1, self.stride] {
            let domino = B::FIRST | B::FIRST << step;
            (set & set >> step).members().for_each(|cell| visit(domino << cell));
        }
    }

    /// Drops lone cells, and all but one of the leaves that hang on the same cell.
    #[inline(always)]
    fn trimmed(&self, set: B) -> B {
        let (leaves, stride) = (self.leaves(set), self.stride);
        let (above, left) = (set & leaves << stride, set & leaves << 1);
        let (right, below) = (set & leaves >> 1, set & leaves >> stride);
        let spare = (left & above) >> 1 | (right & (above | left)) << 1 | (below & (above | left | right)) << stride;
        set & self.around(set) & !spare
    }

    #[inline(always)]
    fn components<const N: usize>(&self, sets: [B; N]) -> [B; N] {
        let step = |reached: [B; N]| lanes(|at| (reached[at] | self.around(reached[at])) & sets[at]);
        let mut reached = lanes(|at| sets[at].first());
        loop {
            let nearly = step(step(step(reached)));
            reached = step(nearly);
            if (0..N).fold(B::EMPTY, |changed, at| changed | reached[at] ^ nearly[at]) == B::EMPTY {
                return reached;
            }
        }
    }

    #[inline(always)]
    fn keys<const N: usize>(&self, components: [B; N]) -> [B; N] {
        let keys = self.least_images(components);
        if self.transposed.is_empty() {
            return keys;
        }
        let others = self.least_images::<N>(lanes(|at| {
            let bytes = self.transposed.iter().zip(0..);
            let images = bytes.map(|(table, byte)| table[usize::from((components[at] >> (8 * byte)).words()[0] as u8)]);
            images.fold(B::EMPTY, |image, more| image | more)
        }));
        lanes(|at| keys[at].min(others[at]))
    }

    /// Few moves and few columns are best, and so are dominoes near the middle: they soon divide the board, and
    /// trying the same ones everywhere makes positions recur. The weights were fitted on boards of 30 to 36 cells.
    #[inline(always)]
    fn effort(&self, taken: B, component: B) -> u32 {
        let [left, right, above, below] = self.shifted(component);
        let moves = (component & left).count() + (component & above).count();
        let junctions = component & (left & right & (above | below) | above & below & (left | right));
        let columns = (0..self.rows).fold(B::EMPTY, |all, row| all | component >> (row * self.stride)) & self.first_row;
        let is_upright = !taken.has(taken.lowest() + 1);
        let off_centre = self.off_centre[taken.lowest() as usize][usize::from(is_upright)];
        4 * component.count() + 8 * (moves + columns.count()) + off_centre
            - 8 * self.leaves(component).count()
            - 12 * junctions.count()
    }
}
