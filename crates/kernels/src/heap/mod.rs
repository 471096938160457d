//! Tables of take-and-break games, heap by heap.

mod bits;
mod checkpoint;
mod cycle_meter;
mod dense;
mod long;
mod moves;
mod outcomes;
mod period;
mod planes;
mod recurrence;
mod simd;
mod sliding;
mod sparse;
mod splits;
mod splitting;
mod stencil;
mod subtraction;
#[cfg(test)]
mod tests;
mod totals;
mod tuning;
mod window;

pub use checkpoint::{Checkpoint, CheckpointError, Medium};
pub use long::{Kept, LongTable};
pub use outcomes::OutcomeTable;
pub use recurrence::recurrence_of_last;
pub use simd::allowed_backends;
pub use sparse::Rarity;
pub use window::WindowTable;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{PeriodTheorem, TakeBreak};
use sprague_core::table::Values;

use self::cycle_meter::CycleMeter;
use self::splitting::Splitting;
use self::subtraction::Subtraction;
use self::totals::Totals;
use self::tuning::Tuning;

/// The Grundy values of heaps 0, 1, 2, ... in normal play, extended on demand.
pub struct HeapTable {
    game: TakeBreak,
    values: Values,
    theorem: Option<PeriodTheorem>,
    tuning: Tuning,
    kernel: Kernel,
    /// The length at which the table next looks for its period.
    next_look: usize,
}

enum Kernel {
    Splitting(Box<Splitting>),
    Subtraction(Box<Subtraction>),
    Totals(Box<Totals>),
    Periodic(usize),
}

impl HeapTable {
    /// The first heaps take their values from `prefix`, whatever `game` says of them; it may be empty.
    /// No move of `game` reads the value of heap 0.
    pub fn new(game: TakeBreak, prefix: Values) -> Self {
        HeapTable::tuned(game, prefix, Tuning::default())
    }

    fn tuned(game: TakeBreak, prefix: Values, tuning: Tuning) -> Self {
        let kernel = match Splitting::new(&game, &tuning) {
            Some(splitting) => Kernel::Splitting(Box::new(splitting)),
            None if game.splits() => Kernel::Totals(Box::new(Totals::new(&game))),
            None => Kernel::Subtraction(Box::new(Subtraction::new())),
        };
        let theorem = PeriodTheorem::of(&game, prefix.len());
        // Without a period to look for, a subtraction kernel is quickest in one stage.
        let next_look = if game.splits() || theorem.is_some() { prefix.len().max(256) } else { usize::MAX };
        HeapTable { game, values: prefix, theorem, tuning, kernel, next_look }
    }

    /// Computes at least `len` heaps. After a stop, the values that are there are final.
    pub fn extend_to(&mut self, len: usize, budget: &Budget) -> Result<(), Stop> {
        let HeapTable { game, values, theorem, tuning, kernel, next_look } = self;
        let meter = &mut CycleMeter::new(budget, len);
        while values.len() < len {
            budget.check()?;
            if values.len() >= *next_look {
                *next_look = values.len() + values.len() / 2;
                if tuning.copy_periods
                    && !matches!(kernel, Kernel::Periodic(_))
                    && let Some(theorem) = *theorem
                    && let Some(period) = period::proved(theorem, values, meter)?
                {
                    *kernel = Kernel::Periodic(period);
                }
            }
            let stage = len.min(*next_look);
            match kernel {
                Kernel::Splitting(kernel) => kernel.extend(game, values, stage, tuning, meter)?,
                Kernel::Subtraction(kernel) => kernel.extend(game, values, stage, tuning, meter)?,
                Kernel::Totals(kernel) => kernel.extend(values, stage, tuning, meter)?,
                Kernel::Periodic(period) => period::repeat(values, *period, len, meter)?,
            }
        }
        Ok(())
    }

    pub fn values(&self) -> &Values {
        &self.values
    }
}
