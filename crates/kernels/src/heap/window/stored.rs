//! A window as bytes, for a checkpoint.
//!
//! The bytes are a row of lists. A list is its length (`u64`), a width (`u8`: 1, 2, 4 or 8), and that many numbers of
//! that many bytes, all little-endian.
//!
//! ```text
//! [mask, common at even heaps, common at odd heaps, last rare heap, depth, first shallow heap, heaps, spacing]
//! the values of the head; those up to the depth; the latest ones
//! the state and the counts at the end; the same for each mark in turn
//! ```

use sprague_core::budget::Budget;
use sprague_core::table::{Mark, Marks, Values, Window, with_cells};

use super::{Guesser, Rules, WindowTable, spliced};
use crate::heap::sparse::MOST_VALUE_BOUND;

fn write_list<T: Copy + Into<u64>>(bytes: &mut Vec<u8>, list: &[T]) {
    let bits = list.iter().fold(0, |bits, &number| bits | number.into());
    let width = [1, 2, 4].into_iter().find(|width| bits >> (8 * width) == 0).unwrap_or(8);
    bytes.extend((list.len() as u64).to_le_bytes());
    bytes.push(width as u8);
    list.iter().for_each(|&number| bytes.extend(&number.into().to_le_bytes()[..width]));
}

fn read_list<T: TryFrom<u64>>(bytes: &mut &[u8]) -> Option<Vec<T>> {
    let (len, rest) = bytes.split_first_chunk()?;
    let (&width @ (1 | 2 | 4 | 8), rest) = rest.split_first()? else { return None };
    let (len, width) = (usize::try_from(u64::from_le_bytes(*len)).ok()?, usize::from(width));
    let list;
    (list, *bytes) = rest.split_at_checked(len.checked_mul(width)?)?;
    let number = |bytes: &[u8]| bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte));
    list.chunks_exact(width).map(|bytes| number(bytes).try_into().ok()).collect()
}

fn read_mark(bytes: &mut &[u8]) -> Option<Mark> {
    Some(Mark { state: read_list(bytes)?, counts: read_list(bytes)? })
}

impl WindowTable {
    pub fn stored(&self) -> Values {
        let (Guesser { rules, window, .. }, marks) = (&*self.guesser, &self.values.marks);
        let Window { mask, common: [even, odd], last_rare, depth } = *window;
        let sizes =
            [mask.into(), even.into(), odd.into(), last_rare, depth, self.shallow_from, marks.len, marks.spacing];
        let mut bytes = Vec::new();
        write_list(&mut bytes, &sizes.map(|size| size as u64));
        write_list(&mut bytes, &marks.head);
        with_cells!(&self.splice, cells => {
            write_list(&mut bytes, &cells[..=depth]);
            write_list(&mut bytes, &cells[cells.len() - rules.kept(window)..]);
        });
        for mark in [&marks.end].into_iter().chain(&marks.marks) {
            write_list(&mut bytes, &mark.state);
            write_list(&mut bytes, &mark.counts);
        }
        Values::U8(bytes)
    }

    /// `None` unless the bytes are a window of the right shape for these rules.
    pub(in crate::heap) fn restored(rules: &Rules, mut bytes: &[u8], budget: &Budget) -> Option<Self> {
        let bytes = &mut bytes;
        let [mask, even, odd, last_rare, depth, shallow_from, len, spacing] =
            read_list::<usize>(bytes)?.try_into().ok()?;
        let common = [even.try_into().ok()?, odd.try_into().ok()?];
        let window = Window { mask: mask.try_into().ok()?, common, last_rare, depth };
        let (head, first, last) = (read_list(bytes)?, read_list::<u16>(bytes)?, read_list::<u16>(bytes)?);
        let mut marks = Marks { head, spacing, marks: Vec::new(), end: read_mark(bytes)?, len };
        while !bytes.is_empty() {
            marks.marks.push(read_mark(bytes)?);
        }
        let values = marks.end.counts.len();
        let is_window = first.len().checked_sub(1) == Some(depth)
            && window.most_taken(&rules.game).is_some()
            && marks.is_consistent()
            && values.max(mask + 1) <= MOST_VALUE_BOUND
            && first.iter().chain(&last).all(|&value| usize::from(value) < values)
            && marks.head.len() >= rules.least_head(&window)
            && marks.reach() == window.reach(rules.most_taken)
            && last.len() == rules.kept(&window)
            && rules.fits(&window, len)
            && shallow_from <= len;
        let splice = is_window.then(|| spliced(&first, &last, len, &Budget::unlimited()))?.ok()?;
        Some(WindowTable::of_parts(rules, window, marks, splice, shallow_from, budget))
    }
}
