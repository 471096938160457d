//! Stored Grundy values, which widen instead of wrapping.

use crate::budget::{Budget, Stop};

/// A growing list of values, each in as few bytes as the largest needs.
#[derive(Clone, Debug)]
pub enum Values {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

impl Default for Values {
    fn default() -> Self {
        Values::U8(Vec::new())
    }
}

impl Values {
    pub fn len(&self) -> usize {
        match self {
            Values::U8(values) => values.len(),
            Values::U16(values) => values.len(),
            Values::U32(values) => values.len(),
        }
    }

    #[inline]
    pub fn get(&self, index: usize) -> u32 {
        match self {
            Values::U8(values) => values[index].into(),
            Values::U16(values) => values[index].into(),
            Values::U32(values) => values[index],
        }
    }

    pub fn push(&mut self, value: u32, budget: &Budget) -> Result<(), Stop> {
        fn append<T>(values: &mut Vec<T>, value: T, budget: &Budget) -> Result<(), Stop> {
            budget.reserve(values, 1)?;
            values.push(value);
            Ok(())
        }
        fn widened<A: Copy, B: From<A>>(values: &[A], budget: &Budget) -> Result<Vec<B>, Stop> {
            let mut wide = Vec::new();
            budget.reserve(&mut wide, values.len())?;
            wide.extend(values.iter().map(|&value| B::from(value)));
            Ok(wide)
        }
        loop {
            *self = match self {
                Values::U8(values) => match u8::try_from(value) {
                    Ok(value) => return append(values, value, budget),
                    Err(_) => Values::U16(widened(values, budget)?),
                },
                Values::U16(values) => match u16::try_from(value) {
                    Ok(value) => return append(values, value, budget),
                    Err(_) => Values::U32(widened(values, budget)?),
                },
                Values::U32(values) => return append(values, value, budget),
            };
        }
    }

    /// The least `shift >= 1` at which the last `window` values occur earlier in the list.
    pub fn recurrence_of_last(&self, window: usize) -> Option<usize> {
        let start = self.len().checked_sub(window)?;
        (1..=start).find(|shift| (start..self.len()).all(|at| self.get(at) == self.get(at - shift)))
    }

    /// How often each value occurs in `range`, and where the largest first does.
    pub fn histogram(&self, range: std::ops::Range<usize>) -> (Vec<u64>, Option<usize>) {
        let (mut counts, mut largest_at) = (Vec::new(), None);
        for at in range {
            let value = self.get(at) as usize;
            if value >= counts.len() {
                counts.resize(value + 1, 0);
                largest_at = Some(at);
            }
            counts[value] += 1;
        }
        (counts, largest_at)
    }
}
