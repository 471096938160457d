//! Values by position. Once heaps are met densely they go in an array, which spares a search most cache misses.

use rustc_hash::FxHashMap;

use super::key::{Key, word};
use super::make_room;
use crate::budget::{Budget, Stop};

const EMPTY: u32 = u32::MAX - 1;
/// The array may have this many cells for each stored value.
const SPARSENESS: usize = 32;

/// A key that is in both places has its latest value in the array.
#[derive(Default)]
pub struct Store {
    heaps: Vec<u32>,
    others: FxHashMap<Key, u32>,
    len: usize,
}

fn cell(key: &Key) -> Option<usize> {
    word(key)?.try_into().ok()
}

impl Store {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, key: &Key) -> Option<u32> {
        let in_array = cell(key).and_then(|cell| self.heaps.get(cell)).filter(|&&value| value != EMPTY);
        in_array.or_else(|| self.others.get(key)).copied()
    }

    /// `is_new` says that the key has no value yet.
    pub fn insert(&mut self, key: Key, value: u32, is_new: bool, budget: &Budget) -> Result<(), Stop> {
        match cell(&key).filter(|&cell| cell < self.heaps.len().max(SPARSENESS * (self.len + 1))) {
            Some(cell) => {
                let missing = (cell + 1).saturating_sub(self.heaps.len());
                budget.reserve(&mut self.heaps, missing)?;
                self.heaps.extend(std::iter::repeat_n(EMPTY, missing));
                self.heaps[cell] = value;
            }
            None => {
                make_room(&mut self.others, budget)?;
                self.others.insert(key, value);
            }
        }
        self.len += usize::from(is_new);
        Ok(())
    }

    /// Forgets every key that has this value.
    pub fn forget(&mut self, unwanted: u32) {
        let heaps = &mut self.heaps;
        self.others.retain(|key, value| {
            *value != unwanted && cell(key).and_then(|cell| heaps.get(cell)).is_none_or(|&latest| latest == EMPTY)
        });
        heaps.iter_mut().filter(|value| **value == unwanted).for_each(|value| *value = EMPTY);
        self.len = self.others.len() + heaps.iter().filter(|&&value| value != EMPTY).count();
    }
}
