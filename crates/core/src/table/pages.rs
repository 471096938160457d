//! The replayed stretches of a long table that are kept for further reads.
//!
//! A page that was read through is soon dropped, so a scan takes constant memory. Pages that were only dipped into
//! stay while there is room, so scattered reads replay a page once.

/// The pages that are kept in any case: enough for a few scans side by side.
const RECENT: usize = 6;

struct Page {
    first: usize,
    values: Vec<u16>,
    /// The state after the last value.
    state: Vec<u16>,
    reads: usize,
    last_read: u64,
}

pub struct Pages {
    /// In ascending order.
    pages: Vec<Page>,
    most_bytes: usize,
    clock: u64,
}

impl Pages {
    pub fn new(most_bytes: usize) -> Self {
        Pages { pages: Vec::new(), most_bytes, clock: 0 }
    }

    pub fn emptied(&self) -> Self {
        Pages::new(self.most_bytes)
    }

    fn count_before(&self, heap: usize) -> usize {
        self.pages.partition_point(|page| page.first < heap)
    }

    pub fn read(&mut self, heap: usize) -> Option<u16> {
        let number = self.count_before(heap + 1).checked_sub(1)?;
        let page = &mut self.pages[number];
        let value = *page.values.get(heap - page.first)?;
        self.clock += 1;
        (page.reads, page.last_read) = (page.reads.saturating_add(1), self.clock);
        Some(value)
    }

    /// Where the nearest page before `heap` ends, and the state there.
    pub fn last_state_up_to(&self, heap: usize) -> Option<(usize, &[u16])> {
        let page = self.pages[..self.count_before(heap)].last()?;
        Some((page.first + page.values.len(), &page.state[..])).filter(|(end, _)| *end <= heap)
    }

    pub fn insert(&mut self, first: usize, values: Vec<u16>, state: Vec<u16>) {
        // Pages grow with the spacing of the marks, so a new one may cover older ones.
        self.pages.retain(|page| !(first..first + values.len()).contains(&page.first));
        self.clock += 1;
        self.pages.push(Page { first, values, state, reads: 0, last_read: self.clock });
        self.pages.sort_unstable_by_key(|page| std::cmp::Reverse(page.last_read));
        let (mut kept, mut bytes) = (0, 0);
        self.pages.retain(|page| {
            let size = size_of_val(&page.values[..]) + size_of_val(&page.state[..]);
            let stays = kept < RECENT || 2 * page.reads < page.values.len() && bytes + size <= self.most_bytes;
            if stays {
                (kept, bytes) = (kept + 1, bytes + size);
            }
            stays
        });
        self.pages.sort_unstable_by_key(|page| page.first);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept_after(reads_per_page: usize, most_bytes: usize) -> usize {
        let mut pages = Pages::new(most_bytes);
        for first in (0..5000).step_by(100) {
            pages.insert(first, vec![7; 100], Vec::new());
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
