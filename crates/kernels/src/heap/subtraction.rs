//! Games that never split a heap: a stencil for few amounts and planes for many, until a sliding mex is cheaper.

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::TakeBreak;
use sprague_core::table::{Cell, Values, with_cells};

use super::cycle_meter::CycleMeter;
use super::moves::{Runs, horizon_for};
use super::planes::{self, Planes};
use super::simd::{LANES, Lanes, Simd, with_simd};
use super::sliding::Sliding;
use super::stencil::{self, ABSENT, CHUNK, FAR, HISTORY, Stencil, Tap, WORD_COUNTS};
use super::tuning::Tuning;

#[derive(Default)]
pub struct Subtraction {
    /// The amounts are listed for the heaps below this one.
    horizon: usize,
    clearing: Runs,
    /// In ascending order.
    amounts: Vec<usize>,
    words: usize,
    stencil: Option<Stencil>,
    planes: Option<Planes>,
    sliding: Option<Sliding>,
}

impl Subtraction {
    pub fn new() -> Self {
        Subtraction { words: 1, ..Subtraction::default() }
    }

    pub fn extend(
        &mut self,
        game: &TakeBreak,
        values: &mut Values,
        len: usize,
        tuning: &Tuning,
        meter: &mut CycleMeter,
    ) -> Result<(), Stop> {
        // The stencil would take a heap 0 of its own making for an option.
        if values.is_empty() {
            values.push(0, meter.budget)?;
        }
        while values.len() < len {
            if let Some(sliding) = &mut self.sliding {
                return sliding.extend(values, len, meter);
            }
            if values.len() >= self.horizon {
                self.list_amounts(game, horizon_for(values.len(), meter.total), meter.budget)?;
            }
            let count = self.amounts.len();
            let by_planes = count >= tuning.amounts_for_planes;
            if self.stencil.is_none() {
                let sliding = Sliding::new(game);
                let cycles = match by_planes {
                    true => planes::cycles_per_heap(count, 32 * self.words),
                    false => stencil::gather_cycles(count, self.words),
                };
                if sliding.cycles_per_heap(count, self.horizon) < cycles || self.words > tuning.most_words {
                    *self = Subtraction { sliding: Some(sliding), ..Subtraction::new() };
                    continue;
                }
            }
            let end = len.min(self.horizon);
            if by_planes {
                self.sieve(values, end, tuning, meter)?;
                continue;
            }
            with_simd!(tuning.backend, simd => self.settle(simd, values, end, meter))?;
            if values.len() < end {
                self.words = WORD_COUNTS.into_iter().find(|&words| words > self.words).unwrap_or(2 * self.words);
                self.stencil = None;
            }
        }
        Ok(())
    }

    fn list_amounts(&mut self, game: &TakeBreak, horizon: usize, budget: &Budget) -> Result<(), Stop> {
        let clearing = Runs::new(&game.leaving[0], horizon, budget)?;
        self.amounts = Runs::new(&game.leaving[1], horizon, budget)?.to_vec(budget)?;
        self.amounts.retain(|amount| (1..horizon).contains(amount));
        (self.horizon, self.clearing, self.stencil) = (horizon, clearing, None);
        Ok(())
    }

    /// Extends `values` by one range of planes towards `end`, or finds that they outgrow every set.
    fn sieve(&mut self, values: &mut Values, end: usize, tuning: &Tuning, meter: &mut CycleMeter) -> Result<(), Stop> {
        let first = values.len();
        let planes = match self.planes.take().filter(|planes| planes.heaps.end <= end) {
            Some(planes) => planes,
            None => Planes::new(first..end, &self.amounts, tuning, meter.budget)?,
        };
        let (planes, most_values) = (self.planes.insert(planes), 32 * tuning.most_words);
        with_simd!(tuning.backend, simd => planes.settle(simd, &self.clearing, values, most_values, meter))?;
        self.words = if values.len() > first { planes.value.div_ceil(32) } else { tuning.most_words + 1 };
        self.planes = None;
        Ok(())
    }

    /// Extends `values` to `end`, or to the first heap whose value does not fit in a set.
    fn settle<S: Simd>(
        &mut self,
        simd: S,
        values: &mut Values,
        end: usize,
        meter: &mut CycleMeter,
    ) -> Result<(), Stop> {
        let words = self.words;
        let taps: Vec<Tap> = self.amounts.iter().map(|&offset| Tap { offset, xor: 0 }).collect();
        let (close, far) = taps.split_at(taps.partition_point(|tap| tap.offset < FAR));
        let stencil =
            self.stencil.get_or_insert_with(|| Stencil::new(words, 32 * words, vec![], close.to_vec(), vec![]));
        let history = with_cells!(&*values, cells => codes_before::<_, HISTORY>(cells, cells.len(), words));
        stencil.start(simd, &history, &mut []);

        let mut sets = vec![Lanes::default(); FAR / LANES * words];
        while values.len() < end {
            let first = values.len();
            let heaps = FAR.min((end - first).next_multiple_of(CHUNK));
            let sets = &mut sets[..heaps / LANES * words];
            sets.fill(Lanes::default());
            for heap in self.clearing.between(first, first + heaps) {
                stencil::insert(sets, words, heap - first, 0);
            }
            with_cells!(&*values, cells => gather_far(simd, cells, far, words, sets));
            for sets in sets.chunks_exact(CHUNK / LANES * words) {
                let codes = stencil.settle(simd, sets, &mut |_, _| None);
                values.append(&codes[..codes.len().min(end - values.len())], meter.budget)?;
                if codes.len() < CHUNK {
                    return Ok(());
                }
            }
            meter.spend(heaps * (16 + stencil::gather_cycles(taps.len(), words)), values.len())?;
        }
        Ok(())
    }
}

/// Adds the options from `taps` to the sets of the heaps that follow `cells`.
fn gather_far<S: Simd, T: Cell>(simd: S, cells: &[T], taps: &[Tap], words: usize, sets: &mut [Lanes]) {
    let (first, heaps) = (cells.len(), sets.len() / words * LANES);
    let taps = &taps[..taps.partition_point(|tap| tap.offset < first + heaps)];
    let (whole, opening) = taps.split_at(taps.partition_point(|tap| tap.offset < first));
    stencil::gather(simd, words, cells, first, whole, sets);
    // These taps start to apply in the middle of the heaps, so they read a copy that is padded in front.
    if !opening.is_empty() {
        let known = first.min(FAR);
        let mut codes = [ABSENT; 2 * FAR];
        codes[known..FAR + known].copy_from_slice(&codes_before::<T, FAR>(cells, known, words));
        stencil::gather(simd, words, &codes, FAR + first, opening, sets);
    }
}

/// The values of the `N` heaps before `end`, as codes for sets of `words` words.
fn codes_before<T: Cell, const N: usize>(cells: &[T], end: usize, words: usize) -> [u16; N] {
    let mut codes = [ABSENT; N];
    let cells = &cells[end.saturating_sub(N).max(1).min(end)..end];
    for (code, &cell) in codes[N - cells.len()..].iter_mut().zip(cells) {
        *code = if cell.index() < 32 * words { cell.into() as u16 } else { ABSENT };
    }
    codes
}
