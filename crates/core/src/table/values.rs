//! Stored Grundy values, which widen instead of wrapping.

use std::ops::BitXor;

use crate::budget::{Budget, Stop};

/// The cells that widening moves before it hands their memory back.
const WIDENING_STEP: usize = 1 << 22;

/// An unsigned integer that holds one value. The vector back ends rely on these being its only three types.
pub trait Cell: Copy + Default + Ord + Into<u32> + BitXor<Output = Self> + Send + Sync + sealed::Sealed {
    const MAX: u32;

    /// The low bits of `value`.
    fn truncate(value: u32) -> Self;

    #[inline(always)]
    fn index(self) -> usize {
        self.into() as usize
    }
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! cell {
    ($($integer:ty),*) => {$(
        impl sealed::Sealed for $integer {}
        impl Cell for $integer {
            const MAX: u32 = <$integer>::MAX as u32;

            #[inline(always)]
            fn truncate(value: u32) -> Self {
                value as $integer
            }
        }
    )*};
}
cell!(u8, u16, u32);

/// A growing list of values, each in as few bytes as the largest needs.
#[derive(Clone, Debug)]
pub enum Values {
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
}

/// Evaluates an expression with `$cells` bound to the vector inside a [`Values`].
#[macro_export]
macro_rules! with_cells {
    ($values:expr, $cells:ident => $body:expr) => {
        match $values {
            Values::U8($cells) => $body,
            Values::U16($cells) => $body,
            Values::U32($cells) => $body,
        }
    };
}

impl Default for Values {
    fn default() -> Self {
        Values::U8(Vec::new())
    }
}

impl Values {
    #[inline]
    pub fn len(&self) -> usize {
        with_cells!(self, cells => cells.len())
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub fn get(&self, index: usize) -> u32 {
        with_cells!(self, cells => cells[index].index() as u32)
    }

    #[inline]
    pub fn push(&mut self, value: u32, budget: &Budget) -> Result<(), Stop> {
        self.widen_for(value, budget)?;
        with_cells!(self, cells => {
            budget.reserve(cells, 1)?;
            cells.push(Cell::truncate(value));
        });
        Ok(())
    }

    /// Appends all of `values`, or none.
    #[inline(always)]
    pub fn append<T: Cell>(&mut self, values: &[T], budget: &Budget) -> Result<(), Stop> {
        #[inline(always)]
        fn convert<A: Cell, B: Cell>(from: &[A], to: &mut Vec<B>, budget: &Budget) -> Result<(), Stop> {
            budget.reserve(to, from.len())?;
            to.extend(from.iter().map(|&value| B::truncate(value.into())));
            Ok(())
        }
        self.widen_for(values.iter().fold(T::default(), |most, &value| most.max(value)).into(), budget)?;
        with_cells!(self, cells => convert(values, cells, budget))
    }

    /// Makes the cells wide enough for `value`.
    #[inline]
    pub fn widen_for(&mut self, value: u32, budget: &Budget) -> Result<(), Stop> {
        match self {
            Values::U8(cells) if value > u16::MAX.into() => *self = Values::U32(widened(cells, budget)?),
            Values::U8(cells) if value > u8::MAX.into() => *self = Values::U16(widened(cells, budget)?),
            Values::U16(cells) if value > u16::MAX.into() => *self = Values::U32(widened(cells, budget)?),
            _ => {}
        }
        Ok(())
    }
}

/// Empties `narrow` into wider cells. It shrinks as they grow, so the two never take more than the result does.
#[cold]
fn widened<A: Cell, B: Cell + From<A>>(narrow: &mut Vec<A>, budget: &Budget) -> Result<Vec<B>, Stop> {
    budget.admit((narrow.len() * (size_of::<B>() - size_of::<A>())) as u64)?;
    let mut wide = Vec::new();
    wide.try_reserve_exact(narrow.len() + 1).map_err(|_| Stop::Memory)?;
    narrow.reverse();
    while !narrow.is_empty() {
        let rest = narrow.len().saturating_sub(WIDENING_STEP);
        wide.extend(narrow[rest..].iter().rev().map(|&cell| B::from(cell)));
        narrow.truncate(rest);
        narrow.shrink_to_fit();
    }
    Ok(wide)
}
