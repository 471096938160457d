//! Every kernel against the plain definition, on every back end, with seeded random choices.

mod checkpoints;
mod limits;
mod outcomes;
mod splitting;
mod stencils;
mod storage;
mod subtraction;
mod windows;

use fastrand::Rng;
use sprague_core::budget::Budget;
use sprague_core::game::{Amounts, Progression, Sequence, TakeBreak};
use sprague_core::table::plain;

use super::simd::Backend;
use super::{HeapTable, Tuning, Values};

/// `digits[k]` is the digit for taking k tokens; its bit p allows leaving p heaps.
fn from_digits(digits: &[u8]) -> TakeBreak {
    let leaving = |parts: usize| Amounts::of((0..).zip(digits).filter(|(_, d)| *d >> parts & 1 == 1).map(|(k, _)| k));
    TakeBreak { leaving: std::array::from_fn(leaving), unequal: false }
}

/// The game of a code such as `0.137` or `4.f`.
fn game(code: &str) -> TakeBreak {
    from_digits(&code.chars().filter_map(|digit| Some(digit.to_digit(16)? as u8)).collect::<Vec<_>>())
}

fn progression(first: u64, last: Option<u64>, step: u64) -> Progression {
    Progression { first: first.into(), last: last.map(Into::into), step: step.into() }
}

fn squares() -> Sequence {
    Sequence::Polynomial { coefficients: vec![1.into(), 2.into(), 1.into()], divisor: 1.into() }
}

fn values_of(list: &[u32]) -> Values {
    let mut values = Values::default();
    list.iter().for_each(|&value| values.push(value, &Budget::unlimited()).unwrap());
    values
}

fn listed(values: &Values) -> Vec<u32> {
    (0..values.len()).map(|heap| values.get(heap)).collect()
}

fn by_definition(game: &TakeBreak, prefix: &[u32], len: usize) -> Vec<u32> {
    let mut values = prefix.to_vec();
    plain::extend(game, 0, &mut values, len, &Budget::unlimited(), |_, seen| Ok(plain::mex(seen))).unwrap();
    values
}

/// The back ends at hand, each with a generator of its own. `rng` moves on alike however many there are.
fn backends(rng: &mut Rng) -> impl Iterator<Item = (Backend, Rng)> + use<> {
    Backend::available().zip(Backend::NAMES.map(|_| rng.fork()))
}

/// Thresholds so low that short tables reach every path.
fn eager_tuning(rng: &mut Rng, backend: Backend) -> Tuning {
    Tuning {
        backend,
        copy_periods: rng.u8(..4) == 0,
        marked_per_value: rng.usize(..3),
        always_ahead: rng.u8(..4) > 0,
        probes_per_root: rng.usize(..8),
        tile: [rng.usize(20..900), 1 << 17][rng.usize(..2)],
        sparse_from: 0,
        calm: rng.usize(..12),
        always_sparse: rng.u8(..4) > 0,
        encoded_heaps: [0, 600, 1 << 17][rng.usize(..3)],
        most_words: [1, 2, 32][rng.usize(..3)],
        amounts_for_planes: [0, 10, usize::MAX][rng.usize(..3)],
        longest_range: [rng.usize(100..3000), 1 << 22][rng.usize(..2)],
        long_search: rng.usize(..100),
        remembered: rng.usize(1..20),
        threaded_cycles: 1 << 12,
        job_cycles: [1, 1, 1 << 11][rng.usize(..3)],
        segment: rng.usize(1..700),
        sparse_losers: [0, 20, 1 << 20][rng.usize(..3)],
        ..Tuning::default()
    }
}

/// Ascending lengths that end with `len`: one leap, steady growth, or random steps.
fn lengths(rng: &mut Rng, len: usize) -> Vec<usize> {
    let mut lengths: Vec<usize> = match rng.u8(..3) {
        0 => vec![],
        1 => std::iter::successors(Some(64), |len| Some(len + len / 4)).take_while(|&step| step < len).collect(),
        _ => (0..8).map(|_| rng.usize(..len)).collect(),
    };
    lengths.push(len);
    lengths.sort_unstable();
    lengths
}

/// Grows a table from the first `given` of the `expected` values, and compares it with the rest.
fn assert_table(rng: &mut Rng, game: &TakeBreak, expected: &[u32], given: usize, tuning: Tuning, threads: usize) {
    let mut table = HeapTable::tuned(game.clone(), values_of(&expected[..given]), tuning);
    for len in lengths(rng, expected.len()) {
        table.extend_to(len, &sprague_system::budget().with_threads(threads)).unwrap();
        assert_eq!(table.values().len(), len.max(given), "{game:?}");
    }
    let wrong = listed(table.values()).iter().zip(expected).position(|(found, expected)| found != expected);
    assert_eq!(wrong, None, "first wrong heap of {game:?} after {given} given, {threads} threads, {tuning:?}");
}

/// Compares the default tuning, and an eager one on each back end, with the definition.
fn assert_kernels(rng: &mut Rng, game: &TakeBreak, prefix: &[u32], len: usize) {
    let expected = by_definition(game, prefix, len);
    assert_table(rng, game, &expected, prefix.len(), Tuning::default(), 1);
    for (backend, ref mut rng) in backends(rng) {
        let given = if rng.u8(..4) == 0 { rng.usize(prefix.len()..len) } else { prefix.len() };
        let tuning = eager_tuning(rng, backend);
        assert_table(rng, game, &expected, given, tuning, 1);
    }
}

/// A union of single amounts, progressions and sequences, whose numbers are at least `least` and about `scale`.
fn random_amounts(rng: &mut Rng, least: u64, scale: u64) -> Amounts {
    let mut parts: Vec<_> = (0..rng.usize(..6)).map(|_| Progression::single(rng.u64(least..=scale).into())).collect();
    for _ in 0..rng.usize(..3) {
        let (first, step) = (rng.u64(least..=scale), [1, 1, 2, 3, 7, 1031][rng.usize(..6)]);
        parts.push(progression(first, (rng.u8(..3) > 0).then(|| first + step * rng.u64(..=scale)), step));
    }
    let sequences = [squares(), Sequence::Primes, Sequence::Fibonacci];
    Amounts::new(parts, sequences.into_iter().filter(|_| rng.u8(..10) == 0).collect())
}

/// Mostly short or empty, and now and then with values that need wider cells.
fn random_prefix(rng: &mut Rng) -> Vec<u32> {
    let bound = [2, 8, 8, 40, 300, 3000, 70_000][rng.usize(..7)];
    (0..[0, 0, 1, 5, 30][rng.usize(..5)]).map(|_| rng.u32(..bound)).collect()
}
