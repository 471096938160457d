//! A table of any length: whole while that is cheap or necessary, and else a [window](super::window).

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::TakeBreak;
use sprague_core::table::{Values, with_cells};

use super::HeapTable;
use super::tuning::Tuning;
use super::window::{Rules, WindowTable};

/// The Grundy values of heaps 0, 1, 2, ... in normal play, in constant memory once rare heaps have died out.
pub struct LongTable {
    game: TakeBreak,
    /// `None` for a game that no window serves.
    rules: Option<Rules>,
    tuning: Tuning,
    kept: Kept,
    /// The table stays whole below this length.
    next_try: usize,
}

pub enum Kept {
    Whole(Box<HeapTable>),
    Window(Box<WindowTable>),
}

impl LongTable {
    /// The first heaps take their values from `prefix`. Those from `start` on follow the moves of `game`.
    pub fn new(game: TakeBreak, start: usize, prefix: Values) -> Self {
        LongTable::tuned(game, start, prefix, Tuning::default())
    }

    pub(super) fn tuned(game: TakeBreak, start: usize, prefix: Values, tuning: Tuning) -> Self {
        let (rules, kept) =
            (Rules::new(&game, start, tuning), Kept::Whole(Box::new(HeapTable::tuned(game.clone(), prefix, tuning))));
        LongTable { game, rules, tuning, kept, next_try: tuning.window_from }
    }

    /// Goes on from what [`WindowTable::stored`] gave for the same game. `false` if the bytes are no such window.
    pub fn restore(&mut self, bytes: &[u8], budget: &Budget) -> bool {
        let table = self.rules.as_ref().and_then(|rules| WindowTable::restored(rules, bytes, budget));
        table.map(|table| self.kept = Kept::Window(Box::new(table))).is_some()
    }

    pub fn kept(&self) -> &Kept {
        &self.kept
    }

    pub fn window_mut(&mut self) -> Option<&mut WindowTable> {
        if let Kept::Window(table) = &mut self.kept { Some(table) } else { None }
    }

    pub fn len(&self) -> usize {
        match &self.kept {
            Kept::Whole(table) => table.values().len(),
            Kept::Window(table) => table.values().len(),
        }
    }

    pub fn get(&self, heap: usize) -> u32 {
        match &self.kept {
            Kept::Whole(table) => table.values().get(heap),
            Kept::Window(table) => table.values().get(heap),
        }
    }

    /// Whether the values so far suggest that any length will fit in a window. `None` if the rules forbid that.
    pub fn promises_window(&self, budget: &Budget) -> Result<Option<bool>, Stop> {
        Ok(match (&self.kept, &self.rules) {
            (_, None) => None,
            (Kept::Window(_), _) => Some(true),
            (Kept::Whole(table), Some(rules)) => Some(rules.window(table.values(), 4, budget)?.is_some()),
        })
    }

    /// Computes at least `len` heaps. After a stop, the values that are there are final.
    pub fn extend_to(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        while let done = self.len()
            && done < len
        {
            match (&mut self.kept, &self.rules) {
                (Kept::Whole(table), None) => table.extend_to(len, budget)?,
                (Kept::Whole(table), _) if done < self.next_try => table.extend_to(len.min(self.next_try), budget)?,
                (Kept::Whole(table), Some(rules)) => {
                    let width = with_cells!(table.values(), cells => size_of_val(&cells[..])) / done;
                    let longest = (budget.memory() / 3).min(self.tuning.whole_bytes) as usize / width;
                    if done < longest {
                        self.next_try = longest.min(2 * done);
                    } else if let Some(window) = rules.window(table.values(), self.tuning.calm_ratio, budget)? {
                        self.kept = Kept::Window(Box::new(WindowTable::new(rules, window, table.values(), budget)?));
                    } else {
                        self.next_try = done + done.div_ceil(4);
                    }
                }
                (Kept::Window(table), _) => {
                    if !table.extend_to(len, budget)? {
                        let values = table.whole(budget)?;
                        // Waiting this long keeps the cost of all such returns within that of the table.
                        self.next_try = values.len().saturating_mul(4);
                        self.kept = Kept::Whole(Box::new(HeapTable::tuned(self.game.clone(), values, self.tuning)));
                    }
                }
            }
        }
        Ok(())
    }
}
