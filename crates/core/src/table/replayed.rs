//! Reads a long table by computing its values again from the nearest [mark](super::Mark).

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use super::counts::add_counts;
use super::marks::{Marks, shift_in};
use super::pages::Pages;
use crate::budget::{Budget, Stop};

/// The heaps that are replayed at a time, unless states are long.
const PIECE: usize = 1 << 18;
const LONGEST_PAGE: usize = 1 << 20;

/// A way to compute values that were recorded before, and so need no checking.
pub trait Replay: Send + Sync {
    /// The values of `heaps`, from the table's `head` and the `state` just before them.
    fn replay(&self, head: &[u16], state: &[u16], heaps: Range<usize>, budget: &Budget) -> Result<Vec<u16>, Stop>;
}

pub struct Replayed {
    pub marks: Marks,
    pub replay: Arc<dyn Replay>,
    pages: Mutex<Pages>,
}

/// Reads values in ascending order.
pub struct Reader<'a> {
    table: &'a Replayed,
    heap: usize,
    /// The values before `heap`, or before the end of the head if that is later.
    state: Vec<u16>,
}

impl Replayed {
    /// Scattered reads may keep a part of the budget's memory.
    pub fn new(marks: Marks, replay: Arc<dyn Replay>, budget: &Budget) -> Self {
        Replayed { marks, replay, pages: Mutex::new(Pages::new((budget.memory() / 4).min(1 << 30) as usize)) }
    }

    pub fn len(&self) -> usize {
        self.marks.len
    }

    /// It may replay all the heaps between two marks, and cannot be stopped.
    pub fn get(&self, heap: usize) -> u32 {
        let Marks { head, end, len, spacing, .. } = &self.marks;
        let Some(past_head) = heap.checked_sub(head.len()) else { return head[heap].into() };
        if let Some(at) = (heap + end.state.len()).checked_sub(*len) {
            return end.state[at].into();
        }
        let mut pages = self.pages.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(value) = pages.read(heap) {
            return value.into();
        }
        let size = LONGEST_PAGE.min(*spacing);
        let first = heap - past_head % size;
        let (mut reader, budget) = (self.reader_before(first), &Budget::unlimited());
        if let Some((end, state)) = pages.last_state_up_to(first).filter(|(end, _)| *end > reader.heap) {
            (reader.heap, reader.state) = (end, state.to_vec());
        }
        let values = reader.skip_to(first, budget).and_then(|()| reader.read(size.min(len - first), budget));
        let values = values.expect("a page is small, and nothing else limits the budget");
        let value = values[heap - first];
        pages.insert(first, values, reader.state);
        value.into()
    }

    /// A reader whose first value is that of `heap`.
    pub fn reader(&self, heap: usize, budget: &Budget) -> Result<Reader<'_>, Stop> {
        let mut reader = self.reader_before(heap);
        reader.skip_to(heap, budget)?;
        Ok(reader)
    }

    /// The state at a heap past the head.
    pub fn state(&self, heap: usize, budget: &Budget) -> Result<Vec<u16>, Stop> {
        Ok(self.reader(heap, budget)?.state)
    }

    /// The last of `heaps` whose value differs from that `shift` heaps later.
    pub fn last_break(&self, heaps: Range<usize>, shift: usize, budget: &Budget) -> Result<Option<usize>, Stop> {
        let (mut early, mut late) = (self.reader(heaps.start, budget)?, self.reader(heaps.start + shift, budget)?);
        let mut found = None;
        while let (first, count @ 1..) = (early.heap, early.piece_before(heaps.end)) {
            let (early, late) = (early.read(count, budget)?, late.read(count, budget)?);
            found = early.iter().zip(&late).rposition(|(a, b)| a != b).map(|at| first + at).or(found);
        }
        Ok(found)
    }

    /// How often each value occurs in `heaps`, up to the largest that does.
    pub fn counts(&self, heaps: Range<usize>, budget: &Budget) -> Result<Vec<u64>, Stop> {
        let mut counts = self.counts_before(heaps.end, budget)?;
        let before = self.counts_before(heaps.start, budget)?;
        counts.iter_mut().zip(before).for_each(|(count, before)| *count = count.saturating_sub(before));
        counts.truncate(counts.iter().rposition(|&count| count > 0).map_or(0, |largest| largest + 1));
        Ok(counts)
    }

    /// The first of `heaps` that has `value`.
    pub fn find(&self, value: u16, heaps: Range<usize>, budget: &Budget) -> Result<Option<usize>, Stop> {
        let count = |counts: &[u64]| counts.get(usize::from(value)).copied().unwrap_or(0);
        let before = count(&self.counts_before(heaps.start, budget)?);
        let passed = self.marks.marks.partition_point(|mark| count(&mark.counts) <= before);
        let start = passed.checked_sub(1).map_or(0, |mark| self.marks.place(mark)).clamp(heaps.start, heaps.end);
        let mut reader = self.reader(start, budget)?;
        while let (first, count @ 1..) = (reader.heap, reader.piece_before(heaps.end)) {
            if let Some(at) = reader.read(count, budget)?.iter().position(|&found| found == value) {
                return Ok(Some(first + at));
            }
        }
        Ok(None)
    }

    fn counts_before(&self, heap: usize, budget: &Budget) -> Result<Vec<u64>, Stop> {
        let (Marks { head, marks, end, spacing, len }, mut reader) = (&self.marks, self.reader_before(heap));
        let mut counts = match heap.checked_sub(head.len()) {
            _ if heap == *len => end.counts.clone(),
            Some(past_head) => marks[past_head / spacing].counts.clone(),
            None => Vec::new(),
        };
        while let count @ 1.. = reader.piece_before(heap) {
            add_counts(&reader.read(count, budget)?, &mut counts);
        }
        Ok(counts)
    }

    /// At the last place up to `heap` that takes no replay.
    fn reader_before(&self, heap: usize) -> Reader<'_> {
        let Marks { head, marks, end, spacing, len } = &self.marks;
        let (heap, mark) = match heap.checked_sub(head.len()) {
            _ if heap == *len => (heap, end),
            Some(past_head) => (heap - past_head % spacing, &marks[past_head / spacing]),
            None => (0, &marks[0]),
        };
        Reader { table: self, heap, state: mark.state.clone() }
    }
}

impl Reader<'_> {
    /// How many values to read next, on the way to `end`.
    pub fn piece_before(&self, end: usize) -> usize {
        end.saturating_sub(self.heap).min(PIECE.max(4 * self.state.len()))
    }

    /// The next `count` values, which the table must have. A reader that was stopped is of no further use.
    pub fn read(&mut self, count: usize, budget: &Budget) -> Result<Vec<u16>, Stop> {
        let (head, end) = (&self.table.marks.head, self.heap + count);
        assert!(end <= self.table.len(), "only recorded heaps can be replayed");
        let mut values = head[self.heap.min(head.len())..end.min(head.len())].to_vec();
        if let heaps = (self.heap.max(head.len())..end)
            && !heaps.is_empty()
        {
            let replayed = self.table.replay.replay(head, &self.state, heaps, budget)?;
            shift_in(&mut self.state, &replayed);
            values = if values.is_empty() { replayed } else { [values, replayed].concat() };
        }
        self.heap = end;
        Ok(values)
    }

    fn skip_to(&mut self, heap: usize, budget: &Budget) -> Result<(), Stop> {
        while let count @ 1.. = self.piece_before(heap) {
            self.read(count, budget)?;
        }
        Ok(())
    }
}

impl Clone for Replayed {
    fn clone(&self) -> Self {
        let pages = Mutex::new(self.pages.lock().unwrap_or_else(PoisonError::into_inner).emptied());
        Replayed { marks: self.marks.clone(), replay: self.replay.clone(), pages }
    }
}

impl fmt::Debug for Replayed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replayed").field("len", &self.len()).finish_non_exhaustive()
    }
}
