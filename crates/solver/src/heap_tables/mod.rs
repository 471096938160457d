//! Grows the tables of a take-and-break game, and watches them for a period that can be proved.

mod saved;

use std::sync::Arc;

use sprague_core::budget::{Budget, Progress, Stop, Work};
use sprague_core::game::{Halt, Int, IntExt, PeriodTheorem, Position};
use sprague_core::table::Values;
use sprague_kernels::heap::{Kept, LongTable, OutcomeTable, WindowTable, recurrence_of_last};
use sprague_proof::law::{Law, Measure, Periodic, least_preperiod};
use sprague_proof::structure::HeapRules;
use sprague_proof::{ByPeriod, ByWindow, Prover};

use super::direct::Searcher;
use super::heap_moves::HeapValues;
use super::knowledge::Knowledge;

const FIRST_LENGTH: usize = 64;
/// A table grows by this fraction between two looks for a period.
const GROWTH: usize = 6;
/// The same for a window, which itself skips the looks that would cost too much.
const WINDOW_GROWTH: usize = 64;

/// One of the two kinds of table, read in the same way.
pub enum Column {
    Grundy(Box<LongTable>),
    Outcomes(Box<OutcomeTable>),
}

impl Column {
    fn grundy(rules: &HeapRules, prefix: Values) -> Self {
        Column::Grundy(Box::new(LongTable::new(rules.game.clone(), rules.start, prefix)))
    }

    fn outcomes(rules: &HeapRules, losing: Vec<bool>) -> Self {
        Column::Outcomes(Box::new(OutcomeTable::new(rules.game.leaving[1].clone(), losing)))
    }

    fn extend_to(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        match self {
            Column::Grundy(table) => table.extend_to(len, budget),
            Column::Outcomes(table) => table.extend_to(len, budget),
        }
    }

    pub fn len(&self) -> usize {
        match self {
            Column::Grundy(table) => table.len(),
            Column::Outcomes(table) => table.len(),
        }
    }

    pub fn get(&self, heap: usize) -> u32 {
        match self {
            Column::Grundy(table) => table.get(heap),
            Column::Outcomes(table) => (!table.loses(heap)).into(),
        }
    }

    pub fn measure(&self) -> Measure {
        if matches!(self, Column::Grundy(_)) { Measure::Grundy } else { Measure::Outcome }
    }

    pub fn values(&self) -> HeapValues<'_> {
        HeapValues::tabled(|heap| self.get(heap))
    }

    /// For how many heaps the outcomes were seen to follow `law`, unless some do not.
    pub fn outcomes_following(&self, law: &Periodic, budget: &Budget) -> Result<Option<usize>, Stop> {
        const LONGEST_REPLAYED: usize = 1 << 22;
        let fits = |len: usize| law.fits(|heap| self.get(heap).min(1), len).then_some(len);
        let (Column::Grundy(table), len) = (self, self.len()) else { return Ok(fits(self.len())) };
        let Kept::Window(table) = table.kept() else { return Ok(fits(len)) };
        if law.period > 1 || law.early(law.preperiod) == 0 {
            return Ok(fits(len.min(LONGEST_REPLAYED)));
        }
        // That no later heap loses shows in the counts.
        let settled = law.preperiod.min(len);
        let losses = table.values().counts(settled..len, budget)?.first().copied().unwrap_or(0);
        Ok(fits(settled).filter(|_| losses == 0).map(|_| len))
    }

    fn window(&mut self) -> Option<&mut WindowTable> {
        if let Column::Grundy(table) = self { table.window_mut() } else { None }
    }

    /// The least shift at which the last `window` values of a whole table occur earlier, and from where on it holds.
    fn repetition(&self, window: usize, budget: &Budget) -> Result<Option<(usize, usize)>, Stop> {
        let period = match self {
            Column::Grundy(table) if let Kept::Whole(table) = table.kept() => {
                recurrence_of_last(table.values(), window, budget)
            }
            Column::Grundy(_) => Ok(None),
            Column::Outcomes(table) => table.recurrence_of_last(window, budget),
        }?;
        let repeats = |heap: usize, period: usize| self.get(heap) == self.get(heap + period);
        let Some(period) = period else { return Ok(None) };
        let preperiod = least_preperiod(self.len() - period, |heap| repeats(heap, period));
        budget.record(Work::nanos(5).times(self.len() - period - preperiod));
        Ok(Some((preperiod, period)))
    }

    fn periodic(&self, preperiod: usize, period: usize, budget: &Budget) -> Result<Periodic, Halt> {
        // The proof reads each of these values again, more than once.
        budget.charge(Work::nanos(20).times(preperiod + period))?;
        let mut values = Values::default();
        (0..preperiod + period).try_for_each(|heap| values.push(self.get(heap), budget))?;
        Ok(Periodic::new(Arc::new(values), preperiod, period, 0))
    }
}

pub struct HeapTables {
    pub rules: HeapRules,
    pub theorem: Option<PeriodTheorem>,
    misere: bool,
    grundy: Option<Column>,
    outcomes: Option<Column>,
    /// For each kind of table, the length at which to look for a period. It outlasts a stop, so that a table that is
    /// grown in short slices of time is still looked at.
    next_look: [usize; 2],
}

impl HeapTables {
    pub fn new(rules: HeapRules, misere: bool) -> Self {
        let theorem = PeriodTheorem::of(&rules.game, rules.start);
        HeapTables { theorem, rules, misere, grundy: None, outcomes: None, next_look: [FIRST_LENGTH; 2] }
    }

    /// The kind of table that serves a measure, and how many heaps a search must supply before it takes over.
    pub fn plan(&self, measure: Measure) -> Option<(Measure, usize)> {
        const LONGEST_SEARCHED: usize = 1 << 16;
        let outcomes_from = match self.rules.subtraction_set() {
            _ if measure == Measure::Grundy || self.rules.game.splits() => None,
            // Heaps with no move lose, which misere play alone needs to be told.
            Some(amounts) => {
                amounts.least().and_then(|least| least.to_usize()).map(|least| if self.misere { least } else { 0 })
            }
            None => self
                .rules
                .game
                .most_taken()
                .and_then(|most| (most + Int::ONE).to_usize())
                .filter(|&len| len <= LONGEST_SEARCHED),
        };
        match outcomes_from {
            Some(len) => Some((Measure::Outcome, len.max(self.rules.start))),
            None => (!self.misere).then_some((Measure::Grundy, self.rules.start)),
        }
    }

    pub fn column(&self, measure: Measure) -> Option<&Column> {
        match self.plan(measure)?.0 {
            Measure::Grundy => self.grundy.as_ref(),
            Measure::Outcome => self.outcomes.as_ref(),
        }
    }

    fn replace(&mut self, column: Column) {
        let slot = if column.measure() == Measure::Grundy { &mut self.grundy } else { &mut self.outcomes };
        *slot = Some(column);
    }

    /// Grows the table to `len` heaps. With a prover, it stops early at a proved law.
    pub fn grow(
        &mut self,
        measure: Measure,
        len: usize,
        mut prover: Option<&mut Prover>,
        searcher: &mut Searcher,
        budget: &Budget,
    ) -> Result<Option<Law>, Halt> {
        let Some((kind, searched)) = self.plan(measure) else { return Ok(None) };
        let slot = if kind == Measure::Grundy { &mut self.grundy } else { &mut self.outcomes };
        let column = match slot {
            Some(column) => column,
            None => slot.insert(start_column(&self.rules, kind, searched, searcher, budget)?),
        };
        let watch = prover.is_some();
        let theorem = self.theorem.filter(|_| watch);
        let total = (len < usize::MAX).then_some(len as u64);
        let outer = budget.clone();
        let budget = &budget.clone().with_progress(move |progress| outer.report(Progress { total, ..progress }));
        let next_look = &mut self.next_look[kind as usize];
        while column.len() < len {
            // This look comes first, so that one which a slice of time cut short is made again.
            if let Some((table, prover)) = column.window().zip(prover.as_mut())
                && let Some(law) = law_of_window(table, &self.rules, prover, budget)?
            {
                return Ok(Some(law));
            }
            column.extend_to(if watch { len.min(*next_look) } else { len }, budget)?;
            budget.check()?;
            let fraction = if column.window().is_some() { WINDOW_GROWTH } else { GROWTH };
            let growth = if theorem.is_some() { column.len() / fraction } else { column.len() };
            *next_look = column.len().saturating_add(growth).max(FIRST_LENGTH);
            if let Some((theorem, prover)) = theorem.zip(prover.as_mut())
                && let Some((preperiod, period)) = column.repetition(theorem.telling_tail(column.len()), budget)?
                && theorem.window_end(preperiod, period) + period <= column.len()
            {
                let law = &column.periodic(preperiod, period, budget)?;
                let method = ByPeriod { law, measure: kind, table: &|heap| column.get(heap), len: column.len() };
                if let Some(law) = prover.prove(&method, budget)?.proved() {
                    return Ok(Some(law));
                }
            }
        }
        Ok(None)
    }
}

impl Knowledge {
    /// Whether the first heaps suggest that a table of any length fits in constant memory, and prove no period.
    pub fn promises_window(&mut self, measure: Measure, budget: &Budget) -> Result<bool, Halt> {
        const LONGEST_TRIED: usize = 1 << 22;
        let (mut len, splits) = (FIRST_LENGTH, self.tables.as_ref().is_some_and(|tables| tables.rules.game.splits()));
        while splits && len <= LONGEST_TRIED && self.grow_table(measure, len, true, budget)?.is_none() {
            let Some(Column::Grundy(table)) = self.tables.as_ref().and_then(|it| it.column(measure)) else { break };
            match table.promises_window(budget)? {
                Some(false) => len = 2 * table.len(),
                promise => return Ok(promise.is_some()),
            }
        }
        Ok(false)
    }
}

fn law_of_window(
    table: &mut WindowTable,
    rules: &HeapRules,
    prover: &mut Prover,
    budget: &Budget,
) -> Result<Option<Law>, Stop> {
    let (window, shallow_from) = (table.window(), table.shallow_from());
    let Some(((preperiod, period), most)) = table.cycle(budget)?.zip(window.most_taken(&rules.game)) else {
        return Ok(None);
    };
    if window.end(most, preperiod, shallow_from) + period > table.values().len() {
        return Ok(None);
    }
    let method = ByWindow { table: &Arc::new(table.values().clone()), window, shallow_from, preperiod, period };
    Ok(prover.prove(&method, budget)?.proved())
}

fn start_column(
    rules: &HeapRules,
    kind: Measure,
    searched: usize,
    searcher: &mut Searcher,
    budget: &Budget,
) -> Result<Column, Halt> {
    let mut prefix = Values::default();
    for heap in 0..searched {
        prefix.push(searcher.value(&[Position::heap(heap)], budget)?, budget)?;
    }
    Ok(match kind {
        Measure::Grundy => Column::grundy(rules, prefix),
        Measure::Outcome => Column::outcomes(rules, (0..searched).map(|heap| prefix.get(heap) == 0).collect()),
    })
}
