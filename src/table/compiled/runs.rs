//! Reads the options that lie evenly spaced in the table.

use super::options::Seen;
use super::store::is_open;
use super::windows::{Run, Windows};

/// The cells of one component: where they start, and how far apart they are.
pub type Track = (usize, isize);

/// Says how much work it was, or gives `None` if a cell is open.
#[inline(always)]
pub fn mark_run(
    (start, stride): Track,
    count: usize,
    cells: &[u32],
    windows: &mut Windows,
    seen: &mut Seen,
) -> Option<usize> {
    let span = stride.unsigned_abs() * (count - 1);
    let run = Run { first: if stride < 0 { start - span } else { start }, stride: stride.unsigned_abs(), count };
    if let Some(bits) = windows.values(run, cells) {
        seen.add_bits(bits);
        return Some(bits.len() + count / 16);
    }
    mark_cells(&cells[run.first..=run.first + span], run.stride.max(1), &mut seen.marks, seen.stamp).then_some(count)
}

#[inline(never)]
fn mark_cells(cells: &[u32], stride: usize, marks: &mut [u8], stamp: u8) -> bool {
    let mut mark = |cell: u32| marks.get_mut(cell as usize).map(|mark| *mark = stamp).is_some() || !is_open(cell);
    if stride == 1 {
        let (fours, rest) = cells.as_chunks::<4>();
        return fours.iter().all(|four| four.iter().all(|&cell| mark(cell))) && rest.iter().all(|&cell| mark(cell));
    }
    let mut at = 0;
    while let Some(&cell) = cells.get(at) {
        if !mark(cell) {
            return false;
        }
        at += stride;
    }
    true
}

/// Like [`mark_run`], for moves that leave two components.
#[inline(never)]
pub fn mark_sums(first: Track, second: Track, count: usize, cells: &[u32], seen: &mut Seen) -> Option<usize> {
    let ((mut a, a_stride), (mut b, b_stride)) = (first, second);
    let mirrored = a_stride == -b_stride && a.wrapping_add_signed(a_stride * (count as isize - 1)) == b;
    let count = if mirrored { count.div_ceil(2) } else { count };
    let (marks, stamp) = (&mut seen.marks[..], seen.stamp);
    let mut mark = |left: u32, right: u32| {
        let is_value = ((left | right) as usize) < marks.len();
        if is_value {
            marks[(left ^ right) as usize] = stamp;
        }
        is_value || !(is_open(left) || is_open(right))
    };
    if a_stride == 1 && b_stride == -1 {
        let mut pairs = cells[a..a + count].iter().zip(cells[b + 1 - count..=b].iter().rev());
        return pairs.all(|(&left, &right)| mark(left, right)).then_some(count);
    }
    for _ in 0..count {
        mark(cells[a], cells[b]).then_some(())?;
        (a, b) = (a.wrapping_add_signed(a_stride), b.wrapping_add_signed(b_stride));
    }
    Some(count)
}
