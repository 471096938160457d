//! Values that repeat, perhaps rising by a fixed saltus each time.

use std::sync::Arc;

use sprague_core::game::{Int, IntExt};
use sprague_core::primes::prime_powers;
use sprague_core::table::{Replayed, Values};

/// `g(n + period) = g(n) + saltus` for every `n >= preperiod`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Period {
    pub preperiod: Int,
    pub period: Int,
    pub saltus: Int,
}

#[derive(Clone, Debug)]
enum Early {
    Whole(Arc<Values>),
    Replayed(Arc<Replayed>),
}

#[derive(Clone, Debug)]
pub struct Periodic {
    /// At least the preperiod and one period.
    values: Early,
    /// Only whether a value is 0 counts; this lets an outcome law share a long table.
    zeros_only: bool,
    pub preperiod: usize,
    pub period: usize,
    pub saltus: u32,
}

/// The first index from which `repeats` holds up to `end`.
pub fn least_preperiod(end: usize, repeats: impl Fn(usize) -> bool) -> usize {
    (0..end).rfind(|&at| !repeats(at)).map_or(0, |last_break| last_break + 1)
}

impl Periodic {
    pub fn new(values: Arc<Values>, preperiod: usize, period: usize, saltus: u32) -> Self {
        Periodic { values: Early::Whole(values), zeros_only: false, preperiod, period, saltus }
    }

    pub(crate) fn of_replayed(table: Arc<Replayed>, preperiod: usize, period: usize) -> Self {
        Periodic { values: Early::Replayed(table), zeros_only: false, preperiod, period, saltus: 0 }
    }

    /// The table of Grundy values behind a law that is too long to keep.
    pub fn replayed(&self) -> Option<&Replayed> {
        if let Early::Replayed(table) = &self.values { Some(table) } else { None }
    }

    pub fn period(&self) -> Period {
        Period { preperiod: self.preperiod.into(), period: self.period.into(), saltus: self.saltus.into() }
    }

    /// The value of a heap within the preperiod or the first period.
    pub fn early(&self, heap: usize) -> u32 {
        let value = match &self.values {
            Early::Whole(values) => values.get(heap),
            Early::Replayed(table) => table.get(heap),
        };
        if self.zeros_only { value.min(1) } else { value }
    }

    /// The value of any heap, without the saltus.
    pub fn repeated(&self, heap: usize) -> u32 {
        let since = heap.checked_sub(self.preperiod).filter(|&since| since >= self.period);
        self.early(since.map_or(heap, |since| self.preperiod + since % self.period))
    }

    /// Whether a table of `len` values follows this law.
    pub fn fits(&self, value: impl Fn(usize) -> u32, len: usize) -> bool {
        let settled = (self.preperiod + self.period).min(len);
        (0..settled).all(|heap| value(heap) == self.early(heap))
            && (settled..len).all(|heap| value(heap - self.period).checked_add(self.saltus) == Some(value(heap)))
    }

    pub fn value(&self, heap: &Int) -> Int {
        match heap.to_usize() {
            Some(heap) if self.saltus == 0 || heap < self.preperiod + self.period => self.repeated(heap).into(),
            _ => {
                let since = heap - self.preperiod;
                let phase = (&since % Int::from(self.period)).to_usize().unwrap_or_default();
                let value = Int::from(self.early(self.preperiod + phase));
                if self.saltus == 0 { value } else { value + since / self.period * self.saltus }
            }
        }
    }

    /// Where the values are 0, with that pattern's own least period and preperiod.
    pub fn zeros(&self) -> Periodic {
        let loses = |heap: usize| self.value(&heap.into()).is_zero();
        // A heap from which on none loses, if that is known without a walk through a long table.
        let winning_from = match self.replayed().map(|table| &table.marks) {
            Some(marks) => (marks.end.counts[0] == marks.marks[0].counts[0]
                && marks.head.len() + self.period <= marks.len)
                .then_some(marks.head.len()),
            None => (self.saltus > 0).then_some(self.preperiod + self.period),
        };
        if let Some(settled) = winning_from {
            let preperiod = least_preperiod(settled, |heap| !loses(heap));
            let values = Values::U8((0..=preperiod).map(|heap| u8::from(!loses(heap))).collect());
            return Periodic::new(Arc::new(values), preperiod, 1, 0);
        }
        Periodic { zeros_only: true, ..self.clone() }.least()
    }

    /// The same values, with their least period and preperiod.
    pub fn least(self) -> Periodic {
        let saltus_of = |period: usize| (u128::from(self.saltus) * period as u128 / self.period as u128) as u32;
        let repeats = |heap: usize, period: usize| {
            self.value(&heap.into()) + saltus_of(period) == self.value(&(heap + period).into())
        };
        let mut period = self.period;
        for (prime, _) in prime_powers(self.period as u64) {
            let (prime, phases) = (prime as usize, self.preperiod..self.preperiod + self.period);
            while period.is_multiple_of(prime) && phases.clone().all(|heap| repeats(heap, period / prime)) {
                period /= prime;
            }
        }
        let (preperiod, saltus) = (least_preperiod(self.preperiod, |heap| repeats(heap, period)), saltus_of(period));
        Periodic { preperiod, period, saltus, ..self }
    }
}
