//! The values of moves that leave two components, as bits, for sixteen pairs of cells at a time.

use multiversion::multiversion;

use super::options::Options;
use super::runs::Track;
use super::store::{ON_PATH, UNKNOWN};

pub const GROUP: usize = 16;
/// Each 32 values take a pass over the cells.
const MOST_PASSES: u32 = 2;

/// A track whose cells are those of the other, backwards, gives each sum twice.
pub fn distinct_turns([(a, a_stride), (b, b_stride)]: [Track; 2], count: usize) -> usize {
    let is_mirrored =
        a_stride == b_stride.wrapping_neg() && a.wrapping_add_signed(a_stride.wrapping_mul(count as isize - 1)) == b;
    if is_mirrored { count.div_ceil(2) } else { count }
}

/// The sums along these tracks, and along each of the pairs that lie one cell further. `None` if a cell is open or
/// values are too large.
pub fn sums_side_by_side(tracks: [Track; 2], count: usize, options: &Options) -> Option<[u64; GROUP]> {
    sums(tracks, distinct_turns(tracks, count), false, &options.store.cells, options.seen.largest)
}

/// The sums of `count` cells from `front` up with those from `back` down, of which there must be a group.
pub fn mirrored_sums(front: usize, back: usize, count: usize, cells: &[u32], largest: u32) -> Option<u64> {
    let (groups, rest, step) = (count / GROUP, count.checked_sub(GROUP)?, GROUP as isize);
    let whole = sums([(front, step), (back + 1 - GROUP, -step)], groups, true, cells, largest)?;
    let last = sums([(front + rest, 0), (back + 1 - count, 0)], 1, true, cells, largest)?;
    Some(whole.into_iter().chain(last).fold(0, |all, sums| all | sums))
}

#[multiversion(targets("x86_64+avx2"))]
fn sums(tracks: [Track; 2], count: usize, reverses: bool, cells: &[u32], largest: u32) -> Option<[u64; GROUP]> {
    let mut all = [0; GROUP];
    for pass in 0..Some(largest / 32 + 1).filter(|&passes| passes <= MOST_PASSES)? {
        let bits = match reverses {
            true => one_pass::<true>(tracks, count, 32 * pass, cells)?,
            false => one_pass::<false>(tracks, count, 32 * pass, cells)?,
        };
        for lane in 0..GROUP {
            all[lane] |= u64::from(bits[lane]) << (32 * pass);
        }
    }
    Some(all)
}

#[inline(always)]
fn one_pass<const REVERSES: bool>(tracks: [Track; 2], count: usize, least: u32, cells: &[u32]) -> Option<[u32; GROUP]> {
    let [(mut a, a_stride), (mut b, b_stride)] = tracks;
    let (mut bits, mut nearest_to_open) = ([0; GROUP], [u32::MAX; GROUP]);
    for _ in 0..count {
        let (left, right) = (*cells.get(a..)?.first_chunk::<GROUP>()?, *cells.get(b..)?.first_chunk::<GROUP>()?);
        for lane in 0..GROUP {
            let (x, y) = (left[lane], right[if REVERSES { GROUP - 1 - lane } else { lane }]);
            // The cells that are no values have the highest bit, which shifts the 1 out.
            bits[lane] |= 1u32.unbounded_shl(x ^ y ^ least | (x | y) & 1 << 31);
            nearest_to_open[lane] = nearest_to_open[lane].min(x ^ UNKNOWN).min(y ^ UNKNOWN);
        }
        (a, b) = (a.wrapping_add_signed(a_stride), b.wrapping_add_signed(b_stride));
    }
    (nearest_to_open.into_iter().fold(u32::MAX, u32::min) > ON_PATH ^ UNKNOWN).then_some(bits)
}
