//! Answers that need no strategy, since a proved law or a table has the values already. Most lines of a batch are such.

use std::sync::Arc;

use sprague_core::budget::Budget;
use sprague_core::game::{Int, IntExt, Position, Status};
use sprague_proof::law::{Evidence, Law, Measure};

use super::{Component, Solution, SumSolver};
use crate::finding::{Finding, Ground, MoveQuery};
use crate::knowledge::Knowledge;
use crate::{Answer, Method};

impl SumSolver {
    /// With no moves listed and no grounds. The moves of a heap are counted if that is asked for.
    pub(super) fn at_hand(&mut self, sum: &[Component], is_counted: bool, budget: &Budget) -> Answer<Solution> {
        let is_heap = matches!(sum, [Component { position: Position::Heap(_), .. }]);
        if self.misere || is_counted && !is_heap || !self.starts.are_absent() {
            return Ok(None);
        }
        let (mut total, mut evidence, mut move_count) =
            (Int::ZERO, Evidence::Computed, is_counted.then_some(Int::ZERO));
        let mut meter = budget.meter();
        for Component { game, position } in sum {
            let known = &mut self.solvers[*game].known;
            let Some(source) = Source::of(known, position) else { return Ok(None) };
            meter.spend(4)?;
            if known.legal_status(position, budget)? == Status::Win {
                return Ok(None);
            }
            let value = match source {
                Source::Law(law) => law.value(position, &mut meter)?,
                Source::Table(value) => value.into(),
            };
            if matches!(source, Source::Law(_)) {
                evidence = Evidence::Proved;
            }
            if is_counted && !value.is_zero() {
                let ground = if let Source::Law(law) = source { Ground::Law(law.clone()) } else { Ground::Table };
                let finding = &Finding::new(value.clone(), Measure::Grundy, ground);
                let query = MoveQuery { position, finding, target: &Int::ZERO, limit: 0 };
                move_count = known.moves(&query, budget)?.count;
            }
            total = if total.is_zero() { value } else { total ^ value };
        }
        let wins = !total.is_zero();
        Ok(Some(Solution { evidence, grundy: Some((total, evidence)), move_count, ..Solution::new(wins, Vec::new()) }))
    }
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Law(&'a Arc<Law>),
    Table(u32),
}

impl<'a> Source<'a> {
    /// The one that the strategies would come to first.
    fn of(known: &'a Knowledge, position: &Position) -> Option<Self> {
        if let Some(law) = known.laws.proved(Measure::Grundy) {
            return law.is_universal().then_some(Source::Law(law));
        }
        let tables = known.tables.as_ref().filter(|_| known.options.method == Method::Auto)?;
        let (column, heap) = (tables.column(Measure::Grundy)?, position.numbers().first()?.to_usize()?);
        (tables.rules.start..column.len()).contains(&heap).then(|| Source::Table(column.get(heap)))
    }
}
