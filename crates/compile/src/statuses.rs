//! Finds the statuses of a stretch of positions that differ in their last coordinate.

use std::ops::Range;

use sprague_core::game::Status;

use super::batch::{Batch, Column, LANES};
use super::machine::Machine;
use super::rules::Rules;
use super::store::{ILLEGAL, UNKNOWN, WON};
use super::unroll::unrolled;

pub struct Statuses {
    batches: Vec<(Status, Batch)>,
    columns: Vec<Column>,
    /// For each position of the stretch, [`ILLEGAL`], [`WON`], or [`UNKNOWN`] if it needs a value.
    pub cells: [u32; LANES],
    /// The last coordinates of the positions that may have moves.
    pub open: Vec<i64>,
}

impl Statuses {
    /// `None` if a status needs a long loop.
    pub fn new(rules: &Rules, arity: usize) -> Option<Self> {
        let mut batches = Vec::new();
        for (status, steps) in &rules.statuses {
            batches.extend(unrolled(steps)?.iter().map(|steps| (*status, Batch::new(arity - 1, steps, &[]))));
        }
        let columns = vec![[0; LANES]; batches.iter().map(|(_, batch)| batch.columns).max().unwrap_or(0)];
        Some(Statuses { batches, columns, cells: [UNKNOWN; LANES], open: Vec::new() })
    }

    /// Looks at `count` positions from `first` on, and leaves the coordinates that they share in the registers.
    pub fn find(&mut self, first: &[i64], count: usize, machine: &mut Machine) -> Option<()> {
        let &start = first.last()?;
        machine.registers[..first.len()].copy_from_slice(first);
        self.cells.fill(UNKNOWN);
        self.open.clear();
        self.open.extend(start..start + count as i64);
        for (status, batch) in &self.batches {
            let lanes = batch.evaluate_for(&self.open, &mut self.columns, machine)?;
            let cell = match status {
                Status::Illegal => ILLEGAL,
                Status::Win => WON,
                Status::End | Status::Open => UNKNOWN,
            };
            // Both lists ascend.
            let mut closed = self.columns[0][..lanes].iter().peekable();
            closed.clone().for_each(|member| self.cells[(member - start) as usize] = cell);
            self.open.retain(|member| closed.next_if_eq(&member).is_none());
        }
        Some(())
    }

    /// Fills the cells in `lanes` up to the first one that needs a value. Returns its lane, and how many were filled.
    pub fn settle(&self, cells: &mut [u32], lanes: Range<usize>) -> (usize, usize) {
        let mut filled = 0;
        for lane in lanes.clone() {
            match (cells[lane], self.cells[lane]) {
                (UNKNOWN, UNKNOWN) => return (lane, filled),
                (UNKNOWN, cell) => (cells[lane], filled) = (cell, filled + 1),
                _ => {}
            }
        }
        (lanes.end, filled)
    }
}
