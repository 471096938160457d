//! Tables of all positions whose coordinates lie in a range.

use std::sync::Arc;

use super::heap_tables::Column;
use super::planner::{Basis, Planner};
use super::{Failure, Method, attempt};
use crate::budget::{Budget, Progress, Stop};
use crate::game::{Diagnostic, Halt, Int, IntExt, Position, Status};
use crate::law::{Evidence, Law, Measure};

/// Up to here a table is simply computed, even if a law is known.
const ALWAYS_COMPUTED: usize = 1 << 16;
/// A histogram has an entry for every value up to the largest.
const LONGEST_HISTOGRAM: usize = 1 << 28;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cell {
    Value(Int),
    /// Won at once, so without a Grundy value.
    Won,
    Illegal,
}

enum Cells<'a> {
    Column(&'a Column),
    /// Of a game with no illegal or won positions, by a form that cannot fail.
    Law(Arc<Law>),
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
    cells: Cells<'a>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// The largest value, and the first cell that has it.
    pub largest: Option<(Int, u64)>,
    /// How often each value occurs; `None` if the values are too large for that.
    pub histogram: Option<Vec<u64>>,
    pub won_at_once: u64,
}

fn position_at(from: &Int, side: u64, arity: usize, cell: u64) -> Position {
    Position::at((0..arity as u32).rev().map(|axis| from + cell / side.pow(axis) % side))
}

impl Table<'_> {
    pub fn len(&self) -> u64 {
        self.side.pow(self.arity as u32)
    }

    pub fn position(&self, cell: u64) -> Position {
        position_at(&self.from, self.side, self.arity, cell)
    }

    pub fn cell(&self, cell: u64) -> Cell {
        let value = match &self.cells {
            Cells::Listed(cells) => return cells[cell as usize].clone(),
            Cells::Column(column) => column.get(self.first_heap() + cell as usize).into(),
            Cells::Law(law) => law.form.heap_value(&(&self.from + cell)).unwrap_or_default(),
        };
        Cell::Value(self.measure.of(value))
    }

    fn first_heap(&self) -> usize {
        self.from.to_usize().unwrap_or_default()
    }

    pub fn summary(&self, budget: &Budget) -> Result<Summary, Stop> {
        let heaps = self.first_heap()..self.first_heap().saturating_add(self.side as usize);
        match &self.cells {
            Cells::Column(Column::Grundy(table)) if self.measure == Measure::Grundy => {
                let (histogram, largest_at) = table.values().histogram(heaps.clone());
                let largest = largest_at.map(|heap| (Int::from(histogram.len() - 1), (heap - heaps.start) as u64));
                Ok(Summary { largest, histogram: Some(histogram), won_at_once: 0 })
            }
            Cells::Column(Column::Outcomes(table)) => {
                let losing = table.count_losing(heaps);
                Ok(Summary { histogram: Some(vec![losing, self.side - losing]), ..Summary::default() })
            }
            Cells::Law(law) => match law.period().filter(|period| period.saltus.is_zero()) {
                Some(period) => {
                    let settled = (period.preperiod - &self.from).max(Int::ZERO).to_u64().unwrap_or(u64::MAX);
                    let period = period.period.to_u64().unwrap_or(u64::MAX);
                    let times = |cell: u64| if cell < settled { 1 } else { (self.side - 1 - cell) / period + 1 };
                    self.tally(self.side.min(settled.saturating_add(period)), times, budget)
                }
                None => self.tally(self.side, |_| 1, budget),
            },
            _ => self.tally(self.len(), |_| 1, budget),
        }
    }

    /// Counts the first `cells`, each as often as `times` says.
    fn tally(&self, cells: u64, times: impl Fn(u64) -> u64, budget: &Budget) -> Result<Summary, Stop> {
        let (mut summary, mut meter) = (Summary { histogram: Some(Vec::new()), ..Summary::default() }, budget.meter());
        for at in 0..cells {
            meter.spend(2)?;
            let cell = self.cell(at);
            summary.won_at_once += u64::from(cell == Cell::Won);
            let Cell::Value(value) = cell else { continue };
            match (&mut summary.histogram, value.to_usize().filter(|&value| value < LONGEST_HISTOGRAM)) {
                (Some(histogram), Some(value)) => {
                    budget.reserve(histogram, (value + 1).saturating_sub(histogram.len()))?;
                    histogram.resize(histogram.len().max(value + 1), 0);
                    histogram[value] += times(at);
                }
                (histogram, _) => *histogram = None,
            }
            if summary.largest.as_ref().is_none_or(|(largest, _)| value > *largest) {
                summary.largest = Some((value, at));
            }
        }
        Ok(summary)
    }
}

impl Planner {
    /// Both ends are included.
    pub fn table(&mut self, from: &Int, to: &Int, measure: Measure, budget: &Budget) -> Result<Table<'_>, Failure> {
        let Some(arity) = self.game.shape().arity() else {
            return Err(Diagnostic::new(format!(
                "a table needs numbers or tuples, but a position here is {}",
                self.game.shape()
            ))
            .into());
        };
        if from > to {
            return Err(Diagnostic::new(format!("the range from {from} to {to} is empty")).into());
        }
        let side = (to - from + Int::ONE)
            .to_u64()
            .filter(|side| side.checked_pow(arity as u32).is_some())
            .ok_or(Stop::Memory)?;
        let (cells, evidence) = match self.fill_heap_table(to, measure, budget)? {
            Basis::Law(law) if law.form.heap_value(to).is_some() => (Cells::Law(law.clone()), law.evidence),
            Basis::Table => {
                let column = self.tables.as_ref().and_then(|tables| tables.column(measure));
                (column.map_or(Cells::Listed(Vec::new()), Cells::Column), Evidence::Computed)
            }
            basis => {
                let by_law = matches!(basis, Basis::Law(_)) || self.options.method == Method::Law;
                self.cell_by_cell(from, side, arity, measure, by_law, budget)?
            }
        };
        Ok(Table { from: from.clone(), side, arity, measure, evidence, cells })
    }

    /// Runs a kernel up to heap `to`, unless a law gets there first or no kernel applies.
    fn fill_heap_table(&mut self, to: &Int, measure: Measure, budget: &Budget) -> Result<Basis, Failure> {
        let len = to.to_usize().map_or(usize::MAX, |to| to.saturating_add(1));
        let plan = self.tables.as_ref().and_then(|tables| tables.plan(measure));
        let Some((kind, _)) = plan.filter(|(_, searched)| *searched < len) else { return Ok(Basis::Search) };
        let bytes = if kind == Measure::Outcome { len / 8 } else { len };
        let is_long = len > ALWAYS_COMPUTED;
        if self.options.method == Method::Law
            || budget.admit(bytes as u64).is_err()
            || is_long && self.laws.proved(measure).is_some()
        {
            return Ok(self.value(&Position::Heap(to.clone()), measure, budget)?.basis);
        }
        let Some(tables) = &mut self.tables else { return Ok(Basis::Search) };
        match attempt(tables.grow(measure, len, is_long, &mut self.searcher, budget))? {
            Ok(law) => Ok(law.map_or(Basis::Table, |law| Basis::Law(self.laws.learn(law)))),
            Err(stop) => Err(self.undecided(Some(stop), measure).into()),
        }
    }

    fn cell_by_cell(
        &mut self,
        from: &Int,
        side: u64,
        arity: usize,
        measure: Measure,
        by_law: bool,
        budget: &Budget,
    ) -> Result<(Cells<'static>, Evidence), Failure> {
        let total = side.pow(arity as u32);
        let (mut cells, mut evidence, mut meter) = (Vec::new(), Evidence::Computed, budget.meter());
        budget.reserve(&mut cells, total as usize)?;
        let may_need_law = by_law || from.to_usize().is_none_or(|from| from > ALWAYS_COMPUTED);
        for done in 0..total {
            let position = position_at(from, side, arity, done);
            cells.push(match self.game.rules.status(&position, &mut meter)? {
                Status::Illegal => Cell::Illegal,
                Status::Win => Cell::Won,
                _ if may_need_law => {
                    let valued = self.value(&position, measure, budget)?;
                    evidence = evidence.max(valued.basis.evidence());
                    Cell::Value(valued.value)
                }
                _ => match self.searcher.value(&[position], budget) {
                    Err(Halt::Stop(stop)) => return Err(self.undecided(Some(stop), measure).into()),
                    value => Cell::Value(measure.of(value?.into())),
                },
            });
            if done % 256 == 0 {
                budget.report(Progress { done, total: Some(total) });
            }
        }
        Ok((Cells::Listed(cells), evidence))
    }
}
