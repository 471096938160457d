//! The values of a whole box of positions, a stretch of a row at a time.

use sprague_core::budget::{Budget, Progress, Stop};
use sprague_core::table::{advance, volume};

use super::batch::LANES;
use super::store::{Point, UNKNOWN};
use super::{Bail, Engine};

/// Shorter stretches are quicker position by position.
const SHORTEST_BATCHED: usize = 8;

impl Engine {
    /// What [`Engine::value`] gives for every position of a box, the last coordinate running fastest.
    /// Coordinate `i` takes the `sides[i]` values from `from` on.
    pub fn grid(&mut self, from: u32, sides: &[usize], budget: &Budget) -> Result<Vec<u32>, Bail> {
        let total = volume(sides).ok_or(Stop::Memory)?;
        if total == 0 {
            return Ok(Vec::new());
        }
        budget.check()?;
        let ends: Vec<usize> = sides.iter().map(|side| side.saturating_add(from as usize)).collect();
        // Far from the origin, the box is left to grow only if it fills.
        let is_boxed = volume(&ends).is_some_and(|cells| cells / 4 <= total);
        let is_taken = is_boxed && self.options.store.met == 0 && total >= self.least_taken;
        budget.admit((total as u64).saturating_mul(if is_taken { 4 } else { 8 }))?;
        if is_boxed {
            self.options.store.cover(&ends, budget)?;
        }
        // A lack of memory for the copy should show before the work.
        let mut values = Vec::new();
        budget.reserve(&mut values, if is_taken { 0 } else { total })?;
        self.fill(from, &ends, total, budget)?;
        if is_taken {
            self.mover.forget_table();
            self.loops.iter_mut().for_each(|loops| loops.forget_table());
            return Ok(self.options.store.take(from, &ends));
        }
        self.options.store.copy(from, &ends, total, &mut values);
        Ok(values)
    }

    fn fill(&mut self, from: u32, ends: &[usize], total: usize, budget: &Budget) -> Result<(), Bail> {
        self.machine.start(budget);
        let mut point = vec![i64::from(from); ends.len()];
        let (last, mut filled, mut next_report) = (ends.len() - 1, 0, 0);
        while filled < total {
            let count = (ends[last] - point[last] as usize).min(LANES);
            let done = if count < SHORTEST_BATCHED { 0 } else { self.stretch(&point, count, budget)? };
            point[last] += done as i64;
            for _ in done..count {
                if self.options.store.get(&point) == UNKNOWN {
                    self.solve(&point, budget)?;
                }
                point[last] += 1;
            }
            point[last] -= 1;
            advance(&mut point, from.into(), ends);
            filled += count;
            if filled >= next_report {
                next_report = filled + LANES;
                budget.report(Progress { done: filled as u64, total: Some(total as u64) });
            }
        }
        Ok(())
    }

    /// Settles up to `count` positions of a row, as far as batches help with them, and says how many.
    fn stretch(&mut self, first: &[i64], count: usize, budget: &Budget) -> Result<usize, Bail> {
        let (store, last) = (&self.options.store, first.len() - 1);
        let address = store.address(first).filter(|_| first[last] as usize + count <= store.sides[last]);
        let (Some(statuses), Some(address)) = (&mut self.statuses, address) else { return Ok(0) };
        if !store.cells[address..][..count].contains(&UNKNOWN) {
            return Ok(count);
        }
        let (row, machine) = ((first, count), &mut self.machine);
        let prepared = statuses.find(first, count, machine).and_then(|()| match (&mut self.sweep, &mut self.loops) {
            (Some(sweep), _) => sweep.prepare(row, &statuses.open, &self.options.store, machine),
            (_, Some(loops)) => loops.prepare(row, &statuses.open, &self.options, machine),
            _ => Some(()),
        });
        if prepared.is_none() {
            return Ok(self.machine.within_limits().map(|()| 0)?);
        }
        let (size, mut lane, mut point) = (store.cells.len(), 0, Point::from_slice(first));
        // A search that grows the box changes the addresses.
        while let Some(statuses) =
            self.statuses.as_ref().filter(|_| lane < count && self.options.store.cells.len() == size)
        {
            let options = &mut self.options;
            let (open, filled) = match (&self.sweep, &mut self.loops) {
                (Some(sweep), _) => sweep.settle(&mut options.store.cells, address, lane..count, statuses),
                (_, Some(loops)) => loops.settle(address, lane..count, statuses, options, &mut self.machine),
                _ => statuses.settle(&mut options.store.cells[address..], lane..count),
            };
            let store = &mut options.store;
            (lane, store.met, self.solved) = (open, store.met + filled, self.solved + filled);
            if lane < count {
                point[last] = first[last] + lane as i64;
                self.solve(&point, budget)?;
                lane += 1;
            }
        }
        Ok(lane)
    }
}
