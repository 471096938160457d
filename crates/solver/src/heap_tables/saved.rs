//! What a checkpoint needs of a heap table: a name for it, its values so far, and a way to go on from them.

use std::io;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Amounts, Diagnostic, Halt, Progression, Sequence, joined};
use sprague_core::table::Values;
use sprague_kernels::heap::{Checkpoint, CheckpointError, Kept, Medium};
use sprague_proof::law::Measure;

use super::{Column, start_column};
use crate::knowledge::Knowledge;
use crate::{Method, Solver};

/// Outcomes are saved eight to a value.
const HEAPS_PER_BYTE: usize = 8;

/// One table of a solver, grown in parts that can be saved.
pub struct SavedTable<'a> {
    known: &'a mut Knowledge,
    measure: Measure,
    /// The same for all rules that have the same structure, and different for tables that may differ.
    pub identity: String,
    packed_outcomes: Values,
    /// How many heaps the checkpoint holds.
    pub safe: usize,
}

fn amounts_text(amounts: &Amounts) -> String {
    let progressions = amounts.progressions().iter().map(|Progression { first, last, step }| match last {
        Some(last) if last == first => first.to_string(),
        _ => format!("{first}..{}/{step}", joined(last, "")),
    });
    let sequences = amounts.sequences().iter().map(|sequence| match sequence {
        Sequence::Polynomial { coefficients, divisor } => {
            format!("polynomial({})/{divisor}", joined(coefficients, ","))
        }
        Sequence::Geometric { first, base } => format!("geometric({first},{base})"),
        Sequence::Primes => "primes".to_owned(),
        Sequence::Fibonacci => "fibonacci".to_owned(),
    });
    joined(progressions.chain(sequences), " ")
}

fn unsupported(known: &Knowledge) -> Halt {
    let (message, help) = match &known.tables {
        _ if known.options.method != Method::Auto => {
            ("a checkpoint needs the default method", "leave out --method or --checkpoint")
        }
        Some(_) => (
            "the misere outcomes of this game come from a search, which cannot be checkpointed",
            "in misere play, only games that never split a heap have checkpoints",
        ),
        None => (
            "this game cannot be checkpointed",
            "checkpoints are for take-and-break games: codes, subtraction sets, and rules that amount to one of them",
        ),
    };
    Diagnostic::new(message).help(help).into()
}

impl Solver {
    /// Starts the table anew.
    pub fn saved_table(&mut self, measure: Measure, budget: &Budget) -> Result<SavedTable<'_>, Halt> {
        SavedTable::new(&mut self.known, measure, budget)
    }
}

impl<'a> SavedTable<'a> {
    fn new(known: &'a mut Knowledge, measure: Measure, budget: &Budget) -> Result<Self, Halt> {
        let plan = known.tables.as_ref().and_then(|tables| tables.plan(measure));
        let (Some(tables), Some((kind, searched)), Method::Auto) = (&mut known.tables, plan, known.options.method)
        else {
            return Err(unsupported(known));
        };
        let game = &tables.rules.game;
        let moves = joined(game.leaving.iter().map(amounts_text), " | ");
        let name = if kind == Measure::Grundy { "grundy" } else { "outcomes" };
        let mut identity = format!("{name}: {moves}{}", if game.unequal { ", unequal" } else { "" });
        // The first heaps may have moves of their own. They belong to the identity only where that shows.
        let column = start_column(&tables.rules, kind, searched, &mut known.searcher, budget)?;
        let mut regular = start_column(&tables.rules, kind, 0, &mut known.searcher, budget)?;
        regular.extend_to(searched, budget)?;
        if (0..searched).any(|heap| column.get(heap) != regular.get(heap)) {
            identity += &format!("; first {}", joined((0..searched).map(|heap| column.get(heap)), " "));
        }
        tables.replace(column);
        Ok(SavedTable { known, measure, identity, packed_outcomes: Values::default(), safe: 0 })
    }

    fn column(&self) -> Option<&Column> {
        self.known.tables.as_ref()?.column(self.measure)
    }

    pub fn can_prove_period(&self) -> bool {
        self.known.tables.as_ref().is_some_and(|tables| tables.theorem.is_some())
    }

    /// How many heaps this many saved values stand for.
    fn heaps_in(&self, values: usize) -> usize {
        if matches!(self.column(), Some(Column::Outcomes(_))) { values * HEAPS_PER_BYTE } else { values }
    }

    /// Goes on from what `medium` holds.
    pub fn open<M: Medium>(&mut self, medium: M, budget: &Budget) -> Result<Checkpoint<M>, CheckpointError> {
        let (checkpoint, values) = Checkpoint::open(medium, &self.identity, budget)?;
        match &values {
            _ if !checkpoint.holds_window() => {
                self.safe = self.heaps_in(values.len());
                self.resume(values, budget)?;
            }
            Values::U8(bytes) if self.resume_window(bytes, budget) => self.safe = self.column().map_or(0, Column::len),
            _ => return Err(CheckpointError::Damaged(0)),
        }
        Ok(checkpoint)
    }

    /// Goes on from a stored window, unless the bytes are none.
    pub fn resume_window(&mut self, bytes: &[u8], budget: &Budget) -> bool {
        let is_grundy = matches!(self.column(), Some(Column::Grundy(_)));
        match self.known.tables.as_mut().and_then(|tables| tables.grundy.as_mut()) {
            Some(Column::Grundy(table)) if is_grundy => table.restore(bytes, budget),
            _ => false,
        }
    }

    /// Goes on from the saved values of a whole table.
    pub fn resume(&mut self, values: Values, budget: &Budget) -> Result<(), Stop> {
        let heaps = self.heaps_in(values.len());
        let kind = self.column().filter(|column| column.len() < heaps).map(Column::measure);
        let (Some(tables), Some(kind)) = (&mut self.known.tables, kind) else { return Ok(()) };
        let column = match kind {
            Measure::Grundy => Column::grundy(&tables.rules, values),
            Measure::Outcome => {
                let losers: u64 = (0..values.len()).map(|at| u64::from(values.get(at).count_ones())).sum();
                budget.admit(heaps as u64 + losers * size_of::<usize>() as u64)?;
                let mut losing = Vec::new();
                budget.reserve(&mut losing, heaps)?;
                for byte in (0..values.len()).map(|at| values.get(at)) {
                    losing.extend((0..HEAPS_PER_BYTE).map(|bit| byte >> bit & 1 == 1));
                }
                self.packed_outcomes = values;
                Column::outcomes(&tables.rules, losing)
            }
        };
        tables.replace(column);
        Ok(())
    }

    /// Returns once the table has `len` heaps or a proved law makes the rest needless.
    pub fn grow(&mut self, len: usize, budget: &Budget) -> Result<(), Halt> {
        if self.known.laws.proved(self.measure).is_none() {
            self.known.grow_table(self.measure, len, true, budget)?;
        }
        Ok(())
    }

    /// Saves the heaps that are not safe yet. It works when a limit has just been reached.
    pub fn save<M: Medium>(&mut self, checkpoint: &mut Checkpoint<M>) -> io::Result<()> {
        let column = self.known.tables.as_ref().and_then(|tables| tables.column(self.measure));
        let Some(column) = column.filter(|column| column.len() > self.safe) else { return Ok(()) };
        match column {
            Column::Grundy(table) => {
                match table.kept() {
                    Kept::Whole(table) => checkpoint.save(table.values())?,
                    Kept::Window(table) => checkpoint.save_window(&table.stored())?,
                }
                self.safe = table.len();
            }
            Column::Outcomes(table) => {
                let budget = Budget::unlimited();
                for at in self.packed_outcomes.len()..table.len() / HEAPS_PER_BYTE {
                    let bits = (0..HEAPS_PER_BYTE).map(|bit| u32::from(table.loses(at * HEAPS_PER_BYTE + bit)) << bit);
                    self.packed_outcomes.push(bits.sum(), &budget).map_err(|_| io::ErrorKind::OutOfMemory)?;
                }
                checkpoint.save(&self.packed_outcomes)?;
                self.safe = checkpoint.saved() * HEAPS_PER_BYTE;
            }
        }
        Ok(())
    }
}
