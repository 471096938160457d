//! Tables of games like Wythoff's, whose every move takes a multiple of a fixed vector from a tuple.
//!
//! Along an endless progression of amounts, a position has the options of the one before it on its line, and one more.
//! So each line keeps the set of its values, and a position costs a few words of each set instead of all its moves.

use sprague_core::budget::{Budget, Progress, Stop, Work};
use sprague_core::game::{Int, IntExt, Line};
use sprague_core::table::{advance, volume};

/// The sets may hold this many bytes, beyond 16 for each position.
const FREE_BYTES: usize = 16 << 20;
/// Every position looks through its sets from the start, so longer sets are too slow.
const MOST_BLOCKS: usize = 256;
/// Each amount outside an endless progression costs a read, and the compiled rules are quicker at many of those.
const MOST_SINGLE_AMOUNTS: usize = 16;

/// The values that a set holds in one line of the cache.
const BLOCK: usize = 512;
type Block = [u64; BLOCK / 64];

#[inline]
fn insert(set: &mut [Block], value: u32) {
    set.as_flattened_mut()[value as usize / 64] |= 1 << (value % 64);
}

/// One move.
struct Jump {
    /// What it takes from each coordinate; all of a side if it never fits.
    taken: Vec<i64>,
    /// How many cells it goes back; 1 if it never fits.
    distance: usize,
}

impl Jump {
    fn new(direction: &[Int], amount: &Int, sides: &[usize]) -> Self {
        let clipped = |(step, &side): (&Int, &usize)| (step * amount).to_usize().map_or(side, |taken| taken.min(side));
        let taken: Vec<usize> = direction.iter().zip(sides).map(clipped).collect();
        let distance =
            taken.iter().zip(sides).try_fold(0, |at, (&taken, &side)| (taken < side).then(|| at * side + taken));
        Jump { taken: taken.into_iter().map(|taken| taken as i64).collect(), distance: distance.unwrap_or(1) }
    }

    #[inline]
    fn fits(&self, point: &[i64]) -> bool {
        self.taken.iter().zip(point).all(|(taken, at)| taken <= at)
    }
}

/// The moves `first`, `first + step`, and so on.
struct Ray {
    first: Jump,
    step: Jump,
    /// A set for each of the last `step.distance` positions, in a ring.
    sets: Vec<Block>,
    /// Where the set of the current position starts.
    slot: usize,
}

pub struct LineTable {
    sides: Vec<usize>,
    rays: Vec<Ray>,
    singles: Vec<Jump>,
    /// The length of a set.
    blocks: usize,
    misere: bool,
}

impl LineTable {
    /// For the positions whose coordinate `i` is below `sides[i]`. `None` where this kernel is not the best way.
    pub fn new(lines: &[Line], sides: &[usize], misere: bool) -> Option<Self> {
        let (cells, longest) = (volume(sides).filter(|&cells| cells > 0)?, *sides.iter().max()?);
        let (mut rays, mut singles) = (Vec::new(), Vec::new());
        for Line { direction, amounts } in lines {
            amounts.sequences().is_empty().then_some(())?;
            let jump = |amount: &Int| Jump::new(direction, amount, sides);
            for part in amounts.progressions() {
                if part.last.is_none() {
                    rays.push(Ray { first: jump(&part.first), step: jump(&part.step), sets: vec![], slot: 0 });
                } else {
                    singles.extend(part.members().take(MOST_SINGLE_AMOUNTS + 1).map(|amount| jump(&amount)));
                    (singles.len() <= MOST_SINGLE_AMOUNTS).then_some(())?;
                }
            }
        }
        // A value is at most the number of moves.
        let blocks = rays.len().checked_mul(longest)?.checked_add(singles.len())? / BLOCK + 1;
        let sets = rays.iter().try_fold(0usize, |sets, ray| sets.checked_add(ray.step.distance))?;
        let bytes = sets.checked_mul(blocks)?.checked_mul(size_of::<Block>())?;
        let affordable = bytes <= cells.saturating_mul(16).saturating_add(FREE_BYTES) && blocks <= MOST_BLOCKS;
        affordable.then(|| LineTable { sides: sides.to_vec(), rays, singles, blocks, misere })
    }

    /// Grundy values, or in misere play 0 for a loss and 1 for a win; the last coordinate runs fastest.
    pub fn values(mut self, budget: &Budget) -> Result<Vec<u32>, Stop> {
        let total = volume(&self.sides).ok_or(Stop::Memory)?;
        for ray in &mut self.rays {
            budget.reserve(&mut ray.sets, ray.step.distance * self.blocks)?;
            ray.sets.resize(ray.step.distance * self.blocks, Block::default());
        }
        let (mut values, mut point) = (Vec::new(), vec![0; self.sides.len()]);
        let mut single_options = vec![Block::default(); self.blocks];
        budget.reserve(&mut values, total)?;
        for cell in 0..total {
            if cell % 4096 == 0 {
                budget.report(Progress { done: cell as u64, total: Some(total as u64) });
                budget.charge(Work::nanos(3).times(4096 * (2 + self.rays.len() + self.singles.len()) * self.blocks))?;
            }
            self.rays.iter_mut().for_each(|ray| ray.step_to(&point, &values, self.blocks));
            let singles = self.singles.iter().filter(|jump| jump.fits(&point)).map(|jump| values[cell - jump.distance]);
            singles.clone().for_each(|value| insert(&mut single_options, value));
            let value = self.value(&single_options);
            singles.for_each(|value| single_options[value as usize / BLOCK] = Block::default());
            values.push(value as u32);
            advance(&mut point, 0, &self.sides);
        }
        Ok(values)
    }

    #[inline]
    fn value(&self, single_options: &[Block]) -> usize {
        for (index, &(mut options)) in single_options.iter().enumerate() {
            for ray in &self.rays {
                options.iter_mut().zip(&ray.sets[ray.slot + index]).for_each(|(word, more)| *word |= more);
            }
            if self.misere {
                return usize::from(options[0] != 0b10);
            }
            if let Some(word) = options.iter().position(|&word| word != u64::MAX) {
                return BLOCK * index + 64 * word + options[word].trailing_ones() as usize;
            }
        }
        BLOCK * self.blocks
    }
}

impl Ray {
    /// Moves `slot` to the set of the position that comes after `values`.
    #[inline]
    fn step_to(&mut self, point: &[i64], values: &[u32], blocks: usize) {
        self.slot = if self.slot + blocks == self.sets.len() { 0 } else { self.slot + blocks };
        let set = &mut self.sets[self.slot..][..blocks];
        if !self.step.fits(point) {
            set.fill(Block::default());
        }
        if self.first.fits(point) {
            insert(set, values[values.len() - self.first.distance]);
        }
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use sprague_core::game::{Amounts, Progression};

    use super::*;

    fn by_definition(lines: &[Line], sides: &[usize], misere: bool) -> Vec<u32> {
        let (mut values, mut point) = (Vec::new(), vec![0; sides.len()]);
        let steps = |line: &Line| line.direction.iter().map(|step| step.to_i64().unwrap()).collect();
        let amounts = |line: &Line| (1..600).filter(|&amount| line.amounts.contains(&amount.into())).collect();
        let lines: Vec<(Vec<i64>, Vec<i64>)> = lines.iter().map(|line| (steps(line), amounts(line))).collect();
        loop {
            let mut options = Vec::new();
            for (steps, amounts) in &lines {
                for amount in amounts {
                    let mut axes =
                        point.iter().zip(steps).zip(sides).map(|((at, step), &side)| (at - step * amount, side));
                    let cell = axes.try_fold(0, |cell, (at, side)| Some(cell * side + usize::try_from(at).ok()?));
                    options.extend(cell.map(|cell| values[cell]));
                }
            }
            values.push(match misere {
                true => u32::from(options.is_empty() || options.contains(&0)),
                false => (0..).find(|value| !options.contains(value)).unwrap(),
            });
            if !advance(&mut point, 0, sides) {
                return values;
            }
        }
    }

    #[test]
    fn random_lines_have_the_values_of_the_definition() {
        for seed in 0..150 {
            let mut rng = Rng::with_seed(seed);
            let sides = rng.choice([&[25, 31][..], &[3, 150], &[600, 1], &[7, 9, 8], &[1, 5, 4]]).unwrap();
            let line = |_| {
                let mut direction: Vec<Int> = sides.iter().map(|_| (rng.u8(..5) / 2).into()).collect();
                direction[rng.usize(..sides.len())] = Int::ONE;
                let (first, step) =
                    (rng.choice([1, 1, 2, 5]).unwrap().into(), rng.choice([1, 1, 2, 3]).unwrap().into());
                let mut parts = vec![Progression::single(rng.u8(1..9).into()), Progression { first, last: None, step }];
                Line { direction, amounts: Amounts::new(parts.split_off(rng.usize(..2)), Vec::new()) }
            };
            let (lines, misere) = (Vec::from_iter((0..=seed % 4).map(line)), seed % 5 == 0);
            let values = LineTable::new(&lines, sides, misere).unwrap().values(&Budget::unlimited());
            assert_eq!(values, Ok(by_definition(&lines, sides, misere)), "{lines:?} in {sides:?}");
        }
    }
}
