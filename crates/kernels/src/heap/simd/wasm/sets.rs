//! Gathers codes into sets without a shift per lane, which WebAssembly lacks: a register holds four words of one set,
//! and a table has that register for each code.

use std::arch::wasm32::*;
use std::mem::{MaybeUninit, transmute};

use super::{ZERO, register};
use crate::heap::simd::{Cell, LANES};

const CODES: usize = 128;
const ROWS: usize = 64;

/// The set of each code alone, and then the empty set.
static ALONE: [v128; CODES + 1] = {
    let (mut sets, mut code) = ([ZERO; CODES + 1], 0);
    while code < CODES {
        sets[code] = u64x2(1u64.unbounded_shl(code as u32), 1u64.unbounded_shl((code as u32).wrapping_sub(64)));
        code += 1;
    }
    sets
};

/// Whether [`sets_of`] can take these rows, and saves more than it takes to turn registers into lanes.
#[inline(always)]
pub fn suit<T: Cell>(rows: usize, words: usize) -> bool {
    (4..=ROWS).contains(&rows) && size_of::<T>() == 2 && words > 1
}

/// For each lane, the set of its codes in all rows, each after an xor with its row's code. `W` words hold a set,
/// and larger codes are left out.
#[inline(always)]
pub fn sets_of<'a, T: Cell + 'a, const W: usize>(
    rows: impl Iterator<Item = (&'a [T; LANES], u32)> + Clone,
) -> [[u32; LANES]; W] {
    let mut sets = [[0; LANES]; W];
    for (group, words) in sets.chunks_mut(4).enumerate() {
        let (mut places, mut count) = ([MaybeUninit::<[u16; LANES]>::uninit(); ROWS], 0);
        for (places, (codes, xor)) in places.iter_mut().zip(rows.clone()) {
            let xor = u16x8_splat(xor as u16 ^ (group * CODES) as u16);
            let place = |half| u16x8_shl(u16x8_min(v128_xor(register(codes, half), xor), u16x8_splat(CODES as u16)), 4);
            // SAFETY: any 32 bytes are 16 integers.
            places.write(unsafe { transmute::<[v128; 2], [u16; LANES]>([place(0), place(1)]) });
            count += 1;
        }
        for half in 0..2 {
            let mut found = [ZERO; 8];
            for places in &places[..count] {
                for (lane, set) in found.iter_mut().enumerate() {
                    // SAFETY: so many rows were written, with the distances in bytes of entries of the table.
                    let alone = unsafe { *ALONE.as_ptr().byte_add(places.assume_init_ref()[8 * half + lane].into()) };
                    *set = v128_or(*set, alone);
                }
            }
            for (quarter, &four) in found.as_chunks().0.iter().enumerate() {
                for (word, lanes) in words.iter_mut().zip(transposed(four)) {
                    // SAFETY: any 16 bytes are four integers.
                    word.as_chunks_mut().0[2 * half + quarter] = unsafe { transmute::<v128, [u32; 4]>(lanes) };
                }
            }
        }
    }
    sets
}

#[inline(always)]
fn transposed([a, b, c, d]: [v128; 4]) -> [v128; 4] {
    let interleaved = |a, b| [u32x4_shuffle::<0, 4, 1, 5>(a, b), u32x4_shuffle::<2, 6, 3, 7>(a, b)];
    let ([ac, later_ac], [bd, later_bd]) = (interleaved(a, c), interleaved(b, d));
    let ([first, second], [third, fourth]) = (interleaved(ac, bd), interleaved(later_ac, later_bd));
    [first, second, third, fourth]
}
