//! Tables that are filled one position at a time: those of lists and texts, and those of inputs.

use std::sync::Arc;

use sprague_core::budget::{Budget, Progress, Stop};
use sprague_core::game::{Diagnostic, Game, Halt, Int, IntExt, Outcome, Position, Program, Status};
use sprague_proof::law::{Evidence, Law, Measure};

use super::{Cell, Cells, Frame, Table};
use crate::finding::Finding;
use crate::sums::Wanted;
use crate::{Component, Failure, Method, Solver, is_endless};

/// Without a length, a table has about this many lists at most.
const USUAL_LISTS: u64 = 400;
const LONGEST_USUAL: usize = 6;

/// Which lists or texts a table holds.
#[derive(Clone, Debug, Default)]
pub struct Rows {
    /// Both ends bound the items of a list, and the numbers beside it.
    pub from: Int,
    pub to: Int,
    /// The longest. Without it, the table is short enough to read.
    pub length: Option<usize>,
    /// Of a text. Without them, those that the rules mention.
    pub letters: Option<String>,
}

/// The legal positions, by length and then in lexicographic order.
fn positions(game: &Game, rows: &Rows, budget: &Budget) -> Result<Vec<Position>, Failure> {
    let (shape, played) = (game.shape(), game.played());
    if shape.row().is_none() || game.rules.notation().is_some() {
        return Err(Diagnostic::new("only a game on lists or texts has a length").into());
    }
    let mut letters = match &rows.letters {
        Some(given) if given.is_empty() => return Err(Diagnostic::new("a table of texts needs a letter").into()),
        Some(_) if !shape.has_text() => return Err(Diagnostic::new("only a game on texts has letters").into()),
        Some(given) => given.chars().collect(),
        None => played.program().map_or(vec!['a', 'b'], Program::letters),
    };
    letters.sort_unstable();
    letters.dedup();
    let beside = Frame::with_arity(shape.parts().len() - 1, &rows.from, &rows.to)?;
    let items = |length: usize| match shape.has_text() {
        true => Frame::with_arity(length, &Int::ZERO, &(letters.len() - 1).into()),
        false => Frame::with_arity(length, &rows.from, &rows.to),
    };
    let is_usual = |length: &usize| items(*length).is_ok_and(|it| it.len().saturating_mul(beside.len()) <= USUAL_LISTS);
    let longest = rows.length.unwrap_or_else(|| (2..=LONGEST_USUAL).rfind(is_usual).unwrap_or(1));
    let largest = items(u32::try_from(longest).map_err(|_| Stop::Memory)? as usize)?.len().max(longest as u64);
    budget
        .admit(largest.saturating_mul(beside.len()).saturating_mul((longest as u64 + 4) * size_of::<Int>() as u64))?;
    let (mut found, meter) = (Vec::new(), &mut budget.meter());
    for length in 0..=longest {
        let items = items(length)?;
        for (numbers, row) in (0..beside.len()).flat_map(|numbers| (0..items.len()).map(move |row| (numbers, row))) {
            meter.spend(8 + length as u64)?;
            let position =
                Position::with_row(shape, beside.numbers(numbers).collect(), items.numbers(row).collect(), &letters);
            if game.rules.status(&position, meter)? != Status::Illegal {
                budget.reserve(&mut found, 1)?;
                found.push(position);
            }
        }
    }
    Ok(found)
}

/// Cells, with the evidence of the least sure.
pub(crate) struct Found {
    pub cells: Vec<Cell>,
    pub evidence: Evidence,
    pub conjecture: Option<Arc<Law>>,
}

impl Found {
    fn rests_on(&mut self, findings: &[Finding]) {
        for finding in findings.iter().filter(|finding| finding.evidence() > Evidence::Computed) {
            self.evidence = self.evidence.max(finding.evidence());
            self.conjecture =
                self.conjecture.take().or(finding.law().filter(|it| it.evidence() == Evidence::Conjectured).cloned());
        }
    }
}

impl Solver {
    /// Whether its usual table is one of lists or texts. That of a game on boards is one of rectangles.
    pub fn tabulates_rows(&self) -> bool {
        self.game().shape().row().is_some() && self.game().rules.notation().is_none() && self.known.board.is_none()
    }

    /// All legal lists or texts up to a length.
    pub fn table_of_rows(&mut self, rows: &Rows, measure: Measure, budget: &Budget) -> Result<Table<'_>, Failure> {
        let positions = positions(self.game(), rows, budget)?;
        if positions.is_empty() {
            let fault = Diagnostic::new("no position within these bounds is legal");
            return Err(fault.help("allow longer ones, or other items").into());
        }
        let side = positions.len() as u64;
        let Found { cells, evidence, conjecture } =
            self.one_by_one(side, |at| positions[at as usize].clone(), measure, budget)?;
        let (from, cells) = (rows.from.clone(), Cells::Listed(cells));
        Ok(Table { from, side, arity: 1, measure, evidence, conjecture, cells, rows: Some(positions) })
    }

    pub(crate) fn one_by_one(
        &mut self,
        total: u64,
        position: impl Fn(u64) -> Position,
        measure: Measure,
        budget: &Budget,
    ) -> Result<Found, Failure> {
        let mut found = Found { cells: Vec::new(), evidence: Evidence::Computed, conjecture: None };
        budget.reserve(&mut found.cells, total.try_into().map_err(|_| Stop::Memory)?)?;
        let meter = &mut budget.meter();
        // The last comes first, since its table or its law may give all the others.
        for at in (0..total).rev() {
            meter.spend(64)?;
            let position = position(at);
            let cell = match Cell::of_status(self.game().rules.status(&position, meter)?) {
                Some(cell) => cell,
                None => self.single_cell(position, measure, &mut found, budget)?,
            };
            found.cells.push(cell);
            if at % 256 == 0 {
                budget.report(Progress { done: total - at, total: Some(total) });
            }
        }
        found.cells.reverse();
        Ok(found)
    }

    fn single_cell(
        &mut self,
        position: Position,
        measure: Measure,
        found: &mut Found,
        budget: &Budget,
    ) -> Result<Cell, Failure> {
        let parts = self.game().started(&position, budget)?;
        let played = match &mut self.started {
            Some(sums) => sums.played(),
            None => self,
        };
        let each = if parts.len() == 1 { measure } else { Measure::Grundy };
        if !played.game().misere || parts.len() == 1 {
            match parts.iter().map(|part| played.small_value(part, each, budget)).collect::<Result<Vec<_>, _>>() {
                Ok(values) => {
                    found.rests_on(&values);
                    return Ok(Cell::Value(measure.of(values.iter().fold(Int::ZERO, |total, it| total ^ &it.value))));
                }
                Err(failure) if !is_endless(&failure) => return Err(failure),
                Err(_) => {}
            }
        }
        let Some(sums) = &mut self.started else {
            let vertex = self.known.arena.include(&parts, budget)?[0];
            return Ok(self.known.arena.cell(vertex, measure, budget)?);
        };
        let sum = Vec::from_iter(parts.into_iter().map(|position| Component { game: 0, position }));
        let solution = sums.of_positions(&sum, Wanted::moves(0), budget)?;
        found.rests_on(&solution.values);
        found.evidence = found.evidence.max(solution.evidence);
        let ends = self.known.game.misere && sum.len() != 1 && solution.outcome != Outcome::Draw;
        Ok(if ends { Cell::Value((solution.outcome == Outcome::Win).into()) } else { Cell::Endless(solution.outcome) })
    }

    /// Short lists share most of their play, so one search serves a table better than a solver for each length.
    fn small_value(&mut self, position: &Position, measure: Measure, budget: &Budget) -> Result<Finding, Failure> {
        let is_searched =
            position.row().is_some() && self.options().method == Method::Auto && position.size().bits() <= 8;
        if is_searched && self.known.arena.find(position).is_none() && self.known.laws.proved(measure).is_none() {
            match self.known.computed(position, measure, &crate::policy::QUICK_TABLE.of(budget)) {
                Err(Halt::Stop(Stop::Time | Stop::Effort)) => {}
                computed => return Ok(computed?),
            }
        }
        self.value(position, measure, budget)
    }
}
