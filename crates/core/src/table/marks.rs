//! What is kept of a long table: its first values, and a bounded number of places from which the rest can be replayed.

use super::Cell;
use super::counts::add_counts;

/// A place in a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mark {
    /// The values just before it, which decide those after it.
    pub state: Vec<u16>,
    /// How often each value occurs before it.
    pub counts: Vec<u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marks {
    /// The values before the first mark.
    pub head: Vec<u16>,
    /// The heaps from one mark to the next, a power of two.
    pub spacing: usize,
    pub marks: Vec<Mark>,
    /// The mark at `len`, where the table ends.
    pub end: Mark,
    pub len: usize,
}

impl Mark {
    /// Moves past `cells`.
    fn pass<T: Cell>(&mut self, cells: &[T]) {
        add_counts(cells, &mut self.counts);
        shift_in(&mut self.state, cells);
    }
}

impl Marks {
    /// A state holds `reach` values, and `head` at least as many.
    pub fn new(head: Vec<u16>, reach: usize, spacing: usize) -> Self {
        let mut end = Mark { state: vec![0; reach], counts: Vec::new() };
        end.pass(&head);
        Marks { len: head.len(), head, spacing, marks: vec![end.clone()], end }
    }

    pub fn reach(&self) -> usize {
        self.end.state.len()
    }

    /// The heap at which a mark stands.
    pub fn place(&self, mark: usize) -> usize {
        self.head.len() + mark * self.spacing
    }

    /// Appends values, which fit 16 bits. When there are too many marks, every other one is dropped.
    pub fn record<T: Cell>(&mut self, mut cells: &[T], most_marks: usize) {
        while !cells.is_empty() {
            let next = self.place(self.marks.len());
            let piece;
            (piece, cells) = cells.split_at(cells.len().min(next - self.len));
            self.end.pass(piece);
            self.len += piece.len();
            if self.len == next {
                self.marks.push(self.end.clone());
            }
            if self.marks.len() > most_marks {
                self.marks = std::mem::take(&mut self.marks).into_iter().step_by(2).collect();
                self.spacing *= 2;
            }
        }
    }

    /// As many marks as take a few megabytes.
    pub fn affordable(&self) -> usize {
        ((8 << 20) / (2 * self.reach() + 8 * self.end.counts.len())).clamp(16, 1024)
    }

    /// Whether the sizes and the counts fit each other, as they do unless a file was forged.
    pub fn is_consistent(&self) -> bool {
        let fits = |mark: &Mark, place: usize| {
            let total = mark.counts.iter().try_fold(0u64, |total, &count| total.checked_add(count));
            mark.state.len() == self.reach()
                && total == Some(place as u64)
                && mark.counts.len() <= self.end.counts.len()
        };
        let mut values = self.marks.iter().chain([&self.end]).flat_map(|mark| &mark.state).chain(&self.head);
        (1..=self.head.len()).contains(&self.reach())
            && self.spacing.is_power_of_two()
            && self.spacing.max(self.len) <= usize::MAX / 4
            && self.len.checked_sub(self.head.len()).map(|rest| rest / self.spacing + 1) == Some(self.marks.len())
            && self.marks.iter().enumerate().all(|(number, mark)| fits(mark, self.place(number)))
            && fits(&self.end, self.len)
            && values.all(|value| value.index() < self.end.counts.len())
    }
}

/// Makes `state` the last of its own values and `cells`.
pub(super) fn shift_in<T: Cell>(state: &mut Vec<u16>, cells: &[T]) {
    let new = cells.len().min(state.len());
    state.drain(..new);
    state.extend(cells[cells.len() - new..].iter().map(|&cell| cell.into() as u16));
}
