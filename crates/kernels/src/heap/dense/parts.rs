//! The heaps of a table by value, in *tiles* so short that most of a plane stays in the first-level cache.

use std::cmp::Reverse;
use std::ops::Range;

use sprague_core::budget::{Budget, Stop};
use sprague_core::table::Cell;

/// The heaps of one value in one tile.
#[derive(Clone, Copy)]
pub struct Kind {
    pub tile: usize,
    pub value: usize,
    pub count: usize,
}

#[derive(Default)]
pub struct Parts {
    /// The heaps in `1..end` are listed.
    end: usize,
    pub tiles: usize,
    pub bound: usize,
    /// How far each heap lies before the last of its tile, by tile and then by value.
    distances: Vec<u16>,
    starts: Vec<usize>,
}

impl Parts {
    /// Lists all heaps but 0, in tiles of nearly equal length, at most `longest`. No value reaches `bound`.
    pub fn list<T: Cell>(&mut self, cells: &[T], bound: usize, longest: usize, budget: &Budget) -> Result<(), Stop> {
        (self.end, self.bound) = (cells.len(), bound);
        self.tiles = (cells.len() - 1).div_ceil(longest.min(1 << u16::BITS));
        self.starts.clear();
        budget.reserve(&mut self.starts, self.tiles * bound + 1)?;
        self.starts.resize(self.tiles * bound + 1, 0);
        self.distances.clear();
        budget.reserve(&mut self.distances, cells.len() - 1)?;
        self.distances.resize(cells.len() - 1, 0);
        for tile in 0..self.tiles {
            let heaps = self.heaps(tile);
            let (mut end, starts) = (heaps.start - 1, &mut self.starts[tile * bound..][..bound]);
            cells[heaps.clone()].iter().for_each(|cell| starts[cell.index()] += 1);
            for start in &mut *starts {
                end += *start;
                *start = end;
            }
            for (distance, cell) in cells[heaps].iter().rev().enumerate() {
                starts[cell.index()] -= 1;
                self.distances[starts[cell.index()]] = distance as u16;
            }
        }
        self.starts[self.tiles * bound] = cells.len() - 1;
        Ok(())
    }

    pub fn heaps(&self, tile: usize) -> Range<usize> {
        let boundary = |tile: usize| 1 + ((self.end - 1) as u64 * tile as u64 / self.tiles as u64) as usize;
        boundary(tile)..boundary(tile + 1)
    }

    #[inline(always)]
    pub fn distances(&self, tile: usize, value: usize) -> &[u16] {
        let at = tile * self.bound + value;
        &self.distances[self.starts[at]..self.starts[at + 1]]
    }

    /// The `most` kinds with the most heaps, in that order.
    pub fn most_frequent(&self, most: usize) -> Vec<Kind> {
        let mut kinds: Vec<Kind> = Vec::new();
        let order = |kind: &Kind| (Reverse(kind.count), kind.tile, kind.value);
        for tile in 0..self.tiles {
            let kind = |value| Kind { tile, value, count: self.distances(tile, value).len() };
            kinds.extend((0..self.bound).map(kind).filter(|kind| kind.count > 0));
            if kinds.len() > most {
                kinds.select_nth_unstable_by_key(most, order);
                kinds.truncate(most);
            }
        }
        kinds.sort_unstable_by_key(order);
        kinds
    }
}
