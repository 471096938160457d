//! Picks the cheapest way to fill a table.

use std::sync::Arc;

use sprague_core::budget::{Budget, Progress, Stop};
use sprague_core::game::{Halt, Int, IntExt, Position};
use sprague_proof::law::{Evidence, Law, Measure};

use super::frame::position_at;
use super::single::Found;
use super::{Cell, Cells, Frame, Table};
use crate::finding::Ground;
use crate::{Failure, Method, Solver, attempt, is_endless, policy};

/// Up to here a table is simply computed, even if a law is known.
const ALWAYS_COMPUTED: usize = 1 << 16;
/// Days of work for the quickest games. A longer table waits for a law, within the usual effort.
const LONGEST_RUN: u64 = 1 << 45;
/// Up to here a table is computed, even if a theorem of the catalogue applies.
const FEW_CELLS: u64 = 1 << 10;

/// A conjecture is tested at this many cells of a table, and then at ever fewer.
const VETTED_CELLS: usize = 32;

type Filled = (Cells<'static>, Evidence);

/// Asks for the cells one by one, in this order.
fn listed(
    order: impl Iterator<Item = u64>,
    total: u64,
    budget: &Budget,
    mut find: impl FnMut(u64) -> Result<(Cell, Evidence), Failure>,
) -> Result<(Vec<Cell>, Evidence), Failure> {
    let (mut cells, mut evidence, mut meter) = (Vec::new(), Evidence::Computed, budget.meter());
    budget.reserve(&mut cells, total.try_into().map_err(|_| Stop::Memory)?)?;
    for (done, at) in (0..).zip(order) {
        meter.spend(16)?;
        let (cell, own_evidence) = find(at)?;
        cells.push(cell);
        evidence = evidence.max(own_evidence);
        if done % 256 == 0 {
            budget.report(Progress { done, total: Some(total) });
        }
    }
    Ok((cells, evidence))
}

impl Solver {
    /// Both ends are included.
    pub fn table(&mut self, from: &Int, to: &Int, measure: Measure, budget: &Budget) -> Result<Table<'_>, Failure> {
        let frame = Frame::new(&self.known, from, to)?;
        if self.started.is_some() {
            let (Frame { side, arity, .. }, input) = (&frame, |at| position_at(from, frame.side, frame.arity, at));
            let Found { cells, evidence, conjecture } = self.one_by_one(frame.len(), input, measure, budget)?;
            let (from, cells) = (from.clone(), Cells::Listed(cells));
            return Ok(Table { from, side: *side, arity: *arity, measure, evidence, conjecture, cells, rows: None });
        }
        let reach = (to + Int::ONE).bounded_pow(&frame.arity.into());
        let is_costly = self.known.options.method == Method::Law || reach.is_none_or(|reach| reach > FEW_CELLS.into());
        let has_theorem = is_costly && self.known.laws.proved(measure).is_some_and(|law| law.theorem().is_some());
        let planned = match has_theorem || self.known.game.shape().arity().is_none() {
            true => self.largest_first(&frame, measure, budget).map(Some),
            false => self.planned_cells(&frame, to, measure, budget),
        };
        let (cells, evidence) = match planned {
            Err(failure) if is_endless(&failure) => self.with_cycles(&frame, measure, budget)?,
            planned => planned?.unwrap_or_else(|| {
                let column = self.known.tables.as_ref().and_then(|tables| tables.column(measure));
                (column.map_or(Cells::Listed(Vec::new()), Cells::Column), Evidence::Computed)
            }),
        };
        let conjecture = self.known.laws.get(measure).filter(|_| evidence == Evidence::Conjectured).cloned();
        let Frame { from, side, arity } = frame;
        Ok(Table { from, side, arity, measure, evidence, conjecture, cells, rows: None })
    }

    /// `None` if the kernel's table of heaps now holds the cells.
    fn planned_cells(
        &mut self,
        frame: &Frame,
        to: &Int,
        measure: Measure,
        budget: &Budget,
    ) -> Result<Option<Filled>, Failure> {
        Ok(match self.fill_heap_table(to, measure, budget)? {
            Ground::Law(law) if law.form().heap_value(to).is_some() => Some((Cells::Law(law.clone()), law.evidence())),
            Ground::Table => None,
            ground => {
                let by_law = matches!(ground, Ground::Law(_)) || self.known.options.method == Method::Law;
                Some(self.cell_by_cell(frame, measure, by_law, budget)?)
            }
        })
    }

    /// Runs a kernel up to heap `to`, unless a law gets there first or no kernel applies.
    pub(crate) fn fill_heap_table(&mut self, to: &Int, measure: Measure, budget: &Budget) -> Result<Ground, Failure> {
        let len = to.to_usize().map_or(usize::MAX, |to| to.saturating_add(1));
        let plan = self.known.tables.as_ref().and_then(|tables| tables.plan(measure));
        let Some((kind, _)) = plan.filter(|(_, searched)| *searched < len) else { return Ok(Ground::Search) };
        let bytes = if kind == Measure::Outcome { len / 8 } else { len };
        let is_long = len > ALWAYS_COMPUTED;
        if self.known.options.method == Method::Law
            || is_long && self.known.laws.proved(measure).is_some()
            || budget.admit(bytes as u64).is_err() && !self.fits_window(len, measure, budget)?
        {
            return Ok(self.value(&Position::Heap(to.clone()), measure, budget)?.ground);
        }
        match attempt(self.known.grow_table(measure, len, is_long, budget))? {
            Ok(law) => Ok(law.map_or(Ground::Table, Ground::Law)),
            Err(stop) => Err(self.known.undecided(Some(stop), measure).into()),
        }
    }

    /// Whether a table that is too long to keep whole is worth starting all the same.
    fn fits_window(&mut self, len: usize, measure: Measure, budget: &Budget) -> Result<bool, Halt> {
        let trial = &policy::QUICK_TABLE.of(budget);
        Ok(len as u64 <= LONGEST_RUN && attempt(self.known.promises_window(measure, trial))? == Ok(true))
    }

    fn cell_by_cell(
        &mut self,
        frame: &Frame,
        measure: Measure,
        by_law: bool,
        budget: &Budget,
    ) -> Result<Filled, Failure> {
        let (&Frame { ref from, side, arity }, total) = (frame, frame.len());
        if let Some(from) = from.to_usize().filter(|&from| !by_law && from <= ALWAYS_COMPUTED) {
            let sides = vec![side.try_into().map_err(|_| Stop::Memory)?; arity];
            return match self.known.searcher.grid_from(from as u32, &sides, budget) {
                Err(Halt::Stop(stop)) => Err(self.known.undecided(Some(stop), measure).into()),
                grid => Ok((Cells::Grid(grid?), Evidence::Computed)),
            };
        }
        let (mut conjecture, mut vetted): (Option<Arc<Law>>, _) = (None, 0);
        let (cells, evidence) = listed(0..total, total, budget, |at| {
            let position = position_at(from, side, arity, at);
            if let Some(cell) = Cell::of_status(self.known.game.rules.status(&position, &mut budget.meter())?) {
                return Ok((cell, Evidence::Computed));
            }
            if let Some(law) = conjecture.as_ref().filter(|_| vetted >= VETTED_CELLS && !at.is_power_of_two()) {
                return Ok((Cell::Value(measure.of(law.value(&position, &mut budget.meter())?)), law.evidence()));
            }
            let finding = self.value(&position, measure, budget)?;
            // The cells so far would rest on a guess that has since been dropped.
            if conjecture
                .as_ref()
                .is_some_and(|law| self.known.laws.get(measure).is_none_or(|now| !Arc::ptr_eq(law, now)))
            {
                return Err(self.known.undecided(None, measure).into());
            }
            if let Some(law) = finding.law().filter(|law| law.evidence() == Evidence::Conjectured) {
                (conjecture, vetted) = (Some(law.clone()), vetted + 1);
            }
            Ok((Cell::Value(measure.of(finding.value.clone())), finding.evidence()))
        })?;
        Ok((Cells::Listed(cells), evidence))
    }

    /// Cells that take play to find are left to `play`.
    fn cell(
        &mut self,
        (frame, at): (&Frame, u64),
        budget: &Budget,
        play: impl FnOnce(&mut Self, Position) -> Result<(Cell, Evidence), Failure>,
    ) -> Result<(Cell, Evidence), Failure> {
        let position = frame.position(&self.known, at)?;
        let settled = Cell::of_status(self.game().rules.status(&position, &mut budget.meter())?);
        settled.map_or_else(|| play(self, position), |cell| Ok((cell, Evidence::Computed)))
    }

    fn largest_first(&mut self, frame: &Frame, measure: Measure, budget: &Budget) -> Result<Filled, Failure> {
        // The largest board comes first, since its table may hold all the others.
        let (mut cells, evidence) = listed((0..frame.len()).rev(), frame.len(), budget, |at| {
            self.cell((frame, at), budget, |solver, position| {
                let finding = solver.value(&position, measure, budget)?;
                Ok((Cell::Value(measure.of(finding.value.clone())), finding.evidence()))
            })
        })?;
        cells.reverse();
        Ok((Cells::Listed(cells), evidence))
    }

    fn with_cycles(&mut self, frame: &Frame, measure: Measure, budget: &Budget) -> Result<Filled, Failure> {
        let mut playable = Vec::new();
        let (mut cells, _) = listed(0..frame.len(), frame.len(), budget, |at| {
            self.cell((frame, at), budget, |_, position| {
                budget.reserve(&mut playable, 1)?;
                playable.push(position);
                Ok((Cell::Value(Int::ZERO), Evidence::Computed))
            })
        })?;
        let vertices = self.known.arena.include(&playable, budget)?;
        for (cell, vertex) in cells.iter_mut().filter(|cell| matches!(cell, Cell::Value(_))).zip(vertices) {
            *cell = self.known.arena.cell(vertex, measure, budget)?;
        }
        Ok((Cells::Listed(cells), Evidence::Computed))
    }
}
