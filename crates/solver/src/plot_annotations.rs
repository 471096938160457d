//! What a picture of heaps marks besides their values: the period, and the rare values.

use sprague_core::budget::Budget;
use sprague_core::game::{Int, IntExt, Shape};
use sprague_kernels::heap::Rarity;
use sprague_proof::law::{Evidence, Measure, Period};

use super::{Failure, Method};
use crate::laws::search_for_law;
use crate::{Solver, policy};

impl Solver {
    /// The period, if the table up to heap `to` or a brief search shows one.
    pub fn period_if_quick(
        &mut self,
        to: &Int,
        measure: Measure,
        budget: &Budget,
    ) -> Result<Option<(Period, Evidence)>, Failure> {
        if self.known.game.shape() != Shape::Heap
            || self.started.is_some()
            || self.known.options.method == Method::Brute
        {
            return Ok(None);
        }
        if self.known.tables.is_some() {
            self.fill_heap_table(to, measure, budget)?;
        }
        search_for_law(&mut self.known, measure, &policy::PERIOD_FOR_PICTURE.of(budget))?;
        let law = self.known.laws.get(measure);
        Ok(law.and_then(|law| {
            let period = if law.measure() == measure { law.period() } else { law.outcomes().period() };
            Some((period?, law.evidence()))
        }))
    }

    /// What the moves that split a heap take, which decides how values may divide into rare and common ones.
    pub fn splitting(&self) -> Splitting {
        const MOST_AMOUNTS: usize = 1 << 10;
        let rules =
            self.known.tables.as_ref().map(|tables| &tables.rules.game).filter(|rules| rules.leaving[3].is_empty());
        let amounts = rules.and_then(|rules| rules.leaving[2].members(MOST_AMOUNTS)).unwrap_or_default();
        Splitting(amounts.iter().filter_map(Int::to_usize).collect())
    }
}

pub struct Splitting(Vec<usize>);

impl Splitting {
    /// The division of the values into a sparse space and the rest, if few heaps fall into that space.
    /// `counts[value][parity]` counts the heaps of each parity with each value.
    pub fn rarity(&self, mut counts: Vec<[u64; 2]>) -> Option<Rarity> {
        // Among a few heaps, some division is lopsided by chance.
        const LEAST_HEAPS: u64 = 32;
        let heaps: u64 = counts.iter().flatten().sum();
        counts.resize(counts.len().next_power_of_two(), [0; 2]);
        let (rarity, rare) = Rarity::best(&counts, &self.0)?;
        (heaps >= LEAST_HEAPS && rare <= heaps / 4).then_some(rarity)
    }
}
