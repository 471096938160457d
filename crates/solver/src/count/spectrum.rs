//! The Walsh-Hadamard transform of a histogram, under which xor convolution becomes multiplication.
//!
//! For a mask `s`, give each position the sign `(-1)^popcount(s & value)`. Only the sum of those signs matters, and
//! how many masks have each sum.

use std::collections::{BTreeMap, BTreeSet};

use dashu_base::BitTest;
use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Int, IntExt};
use sprague_core::search::filled;
use sprague_proof::law::Histogram;

/// The largest transform that is written out has this many bits.
const MOST_BITS: usize = 24;
const MOST_EDGES: usize = 8;

pub struct Spectrum {
    pub positions: Int,
    /// There are `2^bits` masks.
    pub bits: usize,
    /// For each sum of signs, the total weight of its masks.
    pub weights: BTreeMap<Int, Int>,
}

pub fn walsh_hadamard(counts: &mut [Int], budget: &Budget) -> Result<(), Stop> {
    let mut meter = budget.meter();
    for half in (0..counts.len().ilog2()).map(|bit| 1usize << bit) {
        for block in counts.chunks_mut(2 * half) {
            let (low, high) = block.split_at_mut(half);
            for (a, b) in low.iter_mut().zip(high) {
                meter.spend(4)?;
                (*a, *b) = (&*a + &*b, &*a - &*b);
            }
        }
    }
    Ok(())
}

impl Spectrum {
    pub fn of(positions: Int, bits: usize, weighted_sums: impl Iterator<Item = (Int, Int)>) -> Self {
        let mut spectrum = Spectrum { positions, bits, weights: BTreeMap::new() };
        weighted_sums.for_each(|(sum, weight)| spectrum.add(sum, weight));
        spectrum
    }

    fn add(&mut self, sum: Int, weight: Int) {
        *self.weights.entry(sum).or_default() += weight;
    }

    /// `None` if the values have too many bits and too little order.
    pub fn new(histogram: &Histogram, budget: &Budget) -> Result<Option<Self>, Stop> {
        if histogram.runs.is_empty() {
            return Self::of_points(histogram, budget);
        }
        match block_width(histogram) {
            Some(width) => Self::of_blocks(histogram, width, budget).map(Some),
            None if histogram.runs.iter().any(|run| run.len.bits() > MOST_BITS) => Ok(None),
            None => Self::of_points(&histogram.spelled_out(budget)?, budget),
        }
    }

    /// Values are renamed by their coordinates in a basis, which keeps every xor and drops unused bits.
    fn of_points(histogram: &Histogram, budget: &Budget) -> Result<Option<Self>, Stop> {
        let (mut basis, mut counts, mut meter) = (Vec::<Int>::new(), vec![Int::ZERO], budget.meter());
        for (value, count) in histogram.points.iter().filter(|(_, count)| !count.is_zero()) {
            meter.spend(32)?;
            let (mut rest, mut name) = (value.clone(), 0usize);
            for (index, vector) in basis.iter().enumerate() {
                if rest.bit(vector.bits() - 1) {
                    (rest, name) = (rest ^ vector, name | 1 << index);
                }
            }
            if rest.positive() {
                if basis.len() == MOST_BITS {
                    return Ok(None);
                }
                name |= 1 << basis.len();
                basis.push(rest);
                counts.append(&mut filled(Int::ZERO, counts.len(), budget)?);
            }
            counts[name] += count;
        }
        walsh_hadamard(&mut counts, budget)?;
        Ok(Some(Self::of(histogram.total(), basis.len(), counts.into_iter().map(|sum| (sum, Int::ONE)))))
    }

    /// Cuts the values into blocks of `2^width`. The counts repeat from block to block, except at a few edges, so
    /// they are a sum of terms "this pattern in every block below that edge".
    fn of_blocks(histogram: &Histogram, width: usize, budget: &Budget) -> Result<Self, Stop> {
        let (size, mut meter) = (1usize << width, budget.meter());
        let mut patterns: BTreeMap<Int, Vec<Int>> = BTreeMap::new();
        let mut add = |first: &Int, blocks: Int, weight: &Int| -> Result<(), Stop> {
            meter.spend(32)?;
            let offset = (first % Int::from(size)).to_usize().unwrap_or_default();
            for (edge, weight) in [(first >> width, -weight), ((first >> width) + blocks, weight.clone())] {
                let pattern = patterns.remove(&edge).map_or_else(|| filled(Int::ZERO, size, budget), Ok)?;
                patterns.entry(edge).or_insert(pattern)[offset] += weight;
            }
            Ok(())
        };
        histogram.points.iter().try_for_each(|(value, count)| add(value, Int::ONE, count))?;
        for run in &histogram.runs {
            let per_block = size >> (run.step.bits() - 1);
            for index in (0..per_block).take_while(|&index| run.len > index.into()) {
                add(&(&run.first + &run.step * index), (&run.len - index).ceil_div(&per_block.into()), &run.weight)?;
            }
        }
        patterns.values_mut().try_for_each(|pattern| walsh_hadamard(pattern, budget))?;
        let edges: Vec<Int> = patterns.keys().cloned().collect();
        let high_bits = edges.iter().map(Int::bits).max().unwrap_or(0);
        let mut spectrum = Spectrum::of(histogram.total(), width + high_bits, std::iter::empty());
        for (sums, masks) in prefix_sums(&edges, high_bits, budget)? {
            for low in 0..size {
                meter.spend(64)?;
                spectrum
                    .add(patterns.values().zip(&sums).map(|(pattern, sum)| &pattern[low] * sum).sum(), masks.clone());
            }
        }
        Ok(spectrum)
    }
}

/// The least width at which the runs repeat from block to block, and have their ends in few blocks.
fn block_width(histogram: &Histogram) -> Option<usize> {
    let widths =
        histogram.runs.iter().map(|run| run.step.trailing_zeros().filter(|zeros| zeros + 1 == run.step.bits()));
    let least = widths.collect::<Option<Vec<usize>>>()?.into_iter().max()?;
    (least..MOST_BITS - 4).find(|&width| {
        let ends = histogram.runs.iter().flat_map(|run| [run.first.clone(), &run.first + &run.step * &run.len]);
        let mut edges = BTreeSet::<Int>::new();
        ends.chain(histogram.points.keys().cloned()).map(|value| value >> width).all(|block| {
            edges.extend([&block + 1, block]);
            edges.len() <= MOST_EDGES
        })
    })
}

/// For the masks of this many bits: the sum of the signs of the numbers below each edge, and how many masks give it.
///
/// If a mask's lowest bit is `b`, whole blocks of `2^(b+1)` numbers cancel. What is left of an edge takes its sign
/// from the higher bits, and those signs are a linear function of the mask.
fn prefix_sums(edges: &[Int], bits: usize, budget: &Budget) -> Result<BTreeMap<Vec<Int>, Int>, Stop> {
    let (mut sums, mut signs) = (BTreeMap::from([(edges.to_vec(), Int::ONE)]), BTreeSet::from([0usize]));
    for bit in (0..bits).rev() {
        budget.check()?;
        let block = Int::ONE << (bit + 1);
        let leftovers: Vec<Int> = edges.iter().map(|edge| (edge % &block).min(&block - edge % &block)).collect();
        for sign in &signs {
            let signed =
                leftovers.iter().enumerate().map(|(at, sum)| if sign >> at & 1 == 1 { -sum } else { sum.clone() });
            *sums.entry(signed.collect()).or_default() += (Int::ONE << (bits - bit - 1)) / signs.len();
        }
        let column: usize = edges.iter().enumerate().map(|(at, edge)| usize::from(edge.bit(bit)) << at).sum();
        signs.extend(signs.clone().into_iter().map(|sign| sign ^ column));
    }
    Ok(sums)
}
