//! The replayed stretches of a long table that are kept for further reads.
//!
//! A page that was read through is soon dropped, so a scan takes constant memory. Pages that were only dipped into
//! stay while there is room, so scattered reads replay a page once.

use std::collections::BTreeMap;

/// The pages that are kept in any case: enough for a few scans side by side.
const RECENT: usize = 6;

pub struct Page {
    values: Vec<u16>,
    /// The state after the last value.
    state: Vec<u16>,
    reads: usize,
    last_read: u64,
}

pub struct Pages {
    /// By their first heap.
    pages: BTreeMap<usize, Page>,
    most_bytes: usize,
    clock: u64,
}

impl Page {
    pub fn new(values: Vec<u16>, state: Vec<u16>) -> Self {
        Page { values, state, reads: 0, last_read: 0 }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.values[..]) + size_of_val(&self.state[..])
    }
}

impl Pages {
    pub fn new(most_bytes: usize) -> Self {
        Pages { pages: BTreeMap::new(), most_bytes, clock: 0 }
    }

    pub fn emptied(&self) -> Self {
        Pages::new(self.most_bytes)
    }

    pub fn read(&mut self, heap: usize) -> Option<u16> {
        let (first, page) = self.pages.range_mut(..=heap).next_back()?;
        let value = *page.values.get(heap - first)?;
        self.clock += 1;
        (page.reads, page.last_read) = (page.reads.saturating_add(1), self.clock);
        Some(value)
    }

    /// Where the nearest page before `heap` ends, and the state there.
    pub fn last_state_up_to(&self, heap: usize) -> Option<(usize, &[u16])> {
        let (first, page) = self.pages.range(..heap).next_back()?;
        Some((first + page.values.len(), &page.state[..])).filter(|(end, _)| *end <= heap)
    }

    pub fn insert(&mut self, first: usize, page: Page) {
        // Pages grow with the spacing of the marks, so a new one may cover older ones.
        self.pages.retain(|start, _| !(first..first + page.values.len()).contains(start));
        self.clock += 1;
        self.pages.insert(first, Page { last_read: self.clock, ..page });
        let mut by_age = Vec::from_iter(self.pages.iter().map(|(&first, page)| (page.last_read, first)));
        by_age.sort_unstable_by(|a, b| b.cmp(a));
        let mut bytes = 0;
        for (age, (_, first)) in by_age.into_iter().enumerate() {
            let page = &self.pages[&first];
            if age >= RECENT && (2 * page.reads >= page.values.len() || bytes + page.bytes() > self.most_bytes) {
                self.pages.remove(&first);
            } else {
                bytes += page.bytes();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept_after(reads_per_page: usize, most_bytes: usize) -> usize {
        let mut pages = Pages::new(most_bytes);
        for first in (0..5000).step_by(100) {
            pages.insert(first, Page::new(vec![7; 100], Vec::new()));
            assert!((first..first + reads_per_page).all(|heap| pages.read(heap) == Some(7)));
            assert_eq!(pages.read(first + 100), None);
        }
        pages.pages.len()
    }

    #[test]
    fn scans_keep_few_pages_and_scattered_reads_as_many_as_fit() {
        assert_eq!([kept_after(100, usize::MAX), kept_after(1, usize::MAX), kept_after(1, 4000)], [RECENT, 50, 20]);
    }
}
