//! Tables of all positions whose coordinates lie in a range.

mod fill;
mod frame;
mod replayed;
mod single;
mod summary;

pub(super) use frame::Frame;
pub use single::Rows;
pub use summary::Summary;

use std::sync::Arc;

use sprague_core::game::{Int, IntExt, Outcome, Position, Status};
use sprague_proof::law::{Evidence, Law, Measure};

use self::frame::position_at;
use super::direct::{ILLEGAL, WON};
use super::heap_tables::Column;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
    Value(Int),
    /// Won at once, so without a Grundy value.
    Won,
    Illegal,
    /// Play can go on for ever, so there is no Grundy value.
    Endless(Outcome),
}

impl Cell {
    /// `None` for a position whose value takes play to find.
    fn of_status(status: Status) -> Option<Self> {
        match status {
            Status::Illegal => Some(Cell::Illegal),
            Status::Win => Some(Cell::Won),
            Status::End | Status::Open => None,
        }
    }
}

enum Cells<'a> {
    Column(&'a Column),
    /// Of a game with no illegal or won positions, by a form that cannot fail.
    Law(Arc<Law>),
    Grid(Vec<u32>),
    Listed(Vec<Cell>),
}

/// Cells are numbered in lexicographic order of their positions.
pub struct Table<'a> {
    pub from: Int,
    /// How many values each coordinate takes.
    pub side: u64,
    pub arity: usize,
    pub measure: Measure,
    pub evidence: Evidence,
    /// The law behind values that are conjectured.
    pub conjecture: Option<Arc<Law>>,
    cells: Cells<'a>,
    /// The positions of a table of lists or texts, which has one coordinate that counts them.
    pub rows: Option<Vec<Position>>,
}

impl Table<'_> {
    pub fn has_cycles(&self) -> bool {
        matches!(&self.cells, Cells::Listed(cells) if cells.iter().any(|cell| matches!(cell, Cell::Endless(_))))
    }

    /// True only if surely every cell is a [`Cell::Value`]. Such a table may be too long to look through.
    pub fn has_values_only(&self) -> bool {
        matches!(self.cells, Cells::Column(_) | Cells::Law(_))
    }

    pub fn len(&self) -> u64 {
        self.side.pow(self.arity as u32)
    }

    pub fn position(&self, cell: u64) -> Position {
        match &self.rows {
            Some(rows) => rows[cell as usize].clone(),
            None => position_at(&self.from, self.side, self.arity, cell),
        }
    }

    pub fn cell(&self, cell: u64) -> Cell {
        let value = match &self.cells {
            Cells::Listed(cells) => return cells[cell as usize].clone(),
            Cells::Grid(values) => match values[cell as usize] {
                ILLEGAL => return Cell::Illegal,
                WON => return Cell::Won,
                value => value.into(),
            },
            Cells::Column(column) => column.get(self.first_heap() + cell as usize).into(),
            Cells::Law(law) => law.form().heap_value(&(&self.from + cell)).unwrap_or_default(),
        };
        Cell::Value(self.measure.of(value))
    }

    fn first_heap(&self) -> usize {
        self.from.to_usize().unwrap_or_default()
    }
}
