//! Windows so small that every fallback is hit, against whole tables.

use sprague_core::table::{Replayed, Window, shallow_table};

use super::*;
use crate::heap::window::Rules;
use crate::heap::{Kept, LongTable, WindowTable};

/// Games with few rare heaps. Those of 0.127, 0.16 and 0.56 end late, and the last few have short periods.
const CODES: [&str; 16] = [
    "0.106", "0.104", "0.054", "0.454", "0.167", "0.354", "0.127", "0.16", "0.56", "0.161", "0.356", "0.644", "0.156",
    "0.055", "0.77", "0.165",
];

fn tiny_tuning(rng: &mut Rng, backend: Backend) -> Tuning {
    Tuning {
        window_from: rng.usize(1..1500),
        whole_bytes: 0,
        calm_ratio: rng.usize(2..5),
        first_depth: [0, rng.usize(..200), 1 << 18][rng.usize(..5) / 2],
        first_spacing: 1 << rng.usize(..10),
        most_marks: rng.usize(3..40),
        sparse_from: usize::MAX,
        always_ahead: false,
        marked_per_value: 2,
        probes_per_root: 1 << 10,
        ..eager_tuning(rng, backend)
    }
}

/// Now and then with a value that needs wider cells.
fn short_prefix(rng: &mut Rng) -> Vec<u32> {
    let bound = [2, 4, 8, 8, 300][rng.usize(..5)];
    (0..rng.usize(..7)).map(|_| rng.u32(..bound)).collect()
}

fn window_of(table: &LongTable) -> Option<&WindowTable> {
    if let Kept::Window(table) = table.kept() { Some(table) } else { None }
}

fn whole(game: &TakeBreak, prefix: &[u32], len: usize) -> Vec<u32> {
    let mut table = HeapTable::new(game.clone(), values_of(prefix));
    table.extend_to(len, &Budget::unlimited()).unwrap();
    listed(table.values())
}

fn through_bytes(table: &mut LongTable) {
    if let Some(Values::U8(bytes)) = window_of(table).map(WindowTable::stored) {
        assert!(table.restore(&bytes, &Budget::unlimited()));
    }
}

/// Every way of reading a replayed table.
fn assert_reads(rng: &mut Rng, table: &Replayed, expected: &[u32]) {
    let (budget, expected) = (&Budget::unlimited(), &expected[..table.len()]);
    let read = table.reader(0, budget).unwrap().read(table.len(), budget).unwrap();
    assert!(read.iter().map(|&value| u32::from(value)).eq(expected.iter().copied()));
    for _ in 0..3 {
        let (start, heap) = (rng.usize(..table.len()), rng.usize(..table.len()));
        let heaps = start..[table.len(), rng.usize(start..=table.len())][rng.usize(..2)];
        assert_eq!(table.get(heap), expected[heap]);
        let mut counts = vec![0; expected[heaps.clone()].iter().max().map_or(0, |&largest| largest as usize + 1)];
        expected[heaps.clone()].iter().for_each(|&value| counts[value as usize] += 1);
        assert_eq!(table.counts(heaps.clone(), budget).unwrap(), counts);
        for value in [expected[heap], counts.len().saturating_sub(1) as u32] {
            let first = heaps.clone().find(|&heap| expected[heap] == value);
            assert_eq!(table.find(value as u16, heaps.clone(), budget).unwrap(), first);
        }
    }
}

/// What a proof trusts of a window, by the definition.
fn assert_shallow(rng: &mut Rng, game: &TakeBreak, table: &WindowTable, expected: &[u32]) {
    let (window, len) = (table.window(), table.values().len());
    let most = window.most_taken(game).unwrap();
    assert!((window.last_rare + 1..len).all(|heap| !window.is_rare(expected[heap] as u16, heap)));
    let amounts = |parts: usize| (0..=most).filter(move |&taken| game.leaving[parts].contains(&taken.into()));
    for heap in (table.shallow_from()..len).filter(|_| rng.usize(..len) < 300) {
        let mut missing = vec![true; expected[heap] as usize];
        let singles = amounts(1).map(|taken| expected[heap - taken]);
        let parts = amounts(2)
            .flat_map(|taken| (1..=window.depth.min((heap - taken) / 2)).map(move |part| (part, heap - taken - part)));
        for value in
            singles.chain(parts.filter(|(a, b)| a < b || !game.unequal).map(|(a, b)| expected[a] ^ expected[b]))
        {
            missing.get_mut(value as usize).map(std::mem::take);
        }
        assert!(!missing.contains(&true), "heap {heap} of {game:?} is not shallow in {window:?}");
    }
}

/// How many windows were deepened, and gave way to the whole table, on the back end that every machine has.
#[derive(Debug, Default)]
struct Fallbacks {
    deeper: usize,
    whole: usize,
}

fn assert_long_table(rng: &mut Rng, (game, start): (&TakeBreak, usize), expected: &[u32], seen: &mut Fallbacks) {
    for (backend, ref mut rng) in backends(rng) {
        let (tuning, budget) =
            (tiny_tuning(rng, backend), sprague_system::budget().with_threads(1 + rng.usize(..8) / 7));
        let mut table = LongTable::tuned(game.clone(), start, values_of(&expected[..start]), tuning);
        let (mut is_deeper, mut gave_way) = (false, false);
        while table.len() < expected.len() {
            let (was_window, len) = (window_of(&table).is_some(), table.len());
            table.extend_to(expected.len().min(len + 1 + rng.usize(..=len / 4)), &budget).unwrap();
            assert_eq!(table.get(table.len() - 1), expected[table.len() - 1], "{game:?} {tuning:?}");
            let window = window_of(&table).map(WindowTable::window);
            is_deeper |= window.is_some_and(|window| window.depth > window.last_rare.max(tuning.first_depth));
            gave_way |= was_window && window.is_none();
            if rng.u8(..4) == 0 {
                through_bytes(&mut table);
            }
        }
        if let Backend::Portable(_) = backend {
            seen.deeper += usize::from(is_deeper);
            seen.whole += usize::from(gave_way);
        }
        match table.kept() {
            Kept::Whole(table) => assert!(listed(table.values()) == expected, "{game:?} {tuning:?}"),
            Kept::Window(table) => {
                assert_reads(rng, table.values(), expected);
                assert_shallow(rng, game, table, expected);
            }
        }
    }
}

#[test]
fn tiny_windows_give_the_values_of_the_definition() {
    let (mut rng, mut seen) = (Rng::with_seed(50), Fallbacks::default());
    for round in 0..64 {
        let mut game = game(CODES[round % CODES.len()]);
        game.unequal = rng.u8(..6) == 0;
        let prefix = if round < 2 * CODES.len() { Vec::new() } else { short_prefix(&mut rng) };
        let expected = by_definition(&game, &prefix, 5000);
        assert_long_table(&mut rng, (&game, prefix.len()), &expected, &mut seen);
    }
    for code in &CODES[..6] {
        assert_long_table(&mut rng, (&game(code), 0), &whole(&game(code), &[], 30_000), &mut seen);
    }
    assert!(seen.deeper >= 3 && seen.whole >= 3, "{seen:?}");
}

#[test]
fn a_value_with_a_new_bit_becomes_common_without_leaving_the_window() {
    let (game, budget) = (game("0.054"), &Budget::unlimited());
    let expected = whole(&game, &[], 60_000);
    let first = expected.iter().position(|&value| value >= 32).unwrap();
    let tuning = Tuning { window_from: first - 5, whole_bytes: 0, calm_ratio: 2, ..Tuning::default() };
    let mut table = LongTable::tuned(game, 0, Values::default(), tuning);
    let [before, after] = [first, first + 50].map(|len| {
        table.extend_to(len, budget).unwrap();
        window_of(&table).map(|table| (table.shallow_from(), table.window().mask)).unwrap()
    });
    assert_eq!(after, (before.0, before.1 | 32));
    assert_reads(&mut Rng::with_seed(51), window_of(&table).unwrap().values(), &expected);
}

#[test]
fn cycles_have_the_least_period_and_preperiod() {
    let (mut rng, budget, mut found) = (Rng::with_seed(52), &Budget::unlimited(), 0);
    for round in 0..160 {
        let digits: Vec<u8> = [0].into_iter().chain((0..rng.usize(2..5)).map(|_| rng.u8(..8))).collect();
        let game = if round % 4 == 0 { game(CODES[10 + round / 4 % 6]) } else { from_digits(&digits) };
        let prefix = Vec::from_iter((0..[0, 6][rng.usize(..2)]).map(|heap| rng.u32(..4).min(heap)));
        let tuning = Tuning {
            copy_periods: true,
            sparse_from: 1024,
            always_sparse: false,
            ..tiny_tuning(&mut rng, Backend::fastest())
        };
        let mut table = LongTable::tuned(game.clone(), prefix.len(), values_of(&prefix), tuning);
        table.extend_to(4000, budget).unwrap();
        if table.promises_window(budget).unwrap() != Some(true) {
            continue;
        }
        table.extend_to(20_000, budget).unwrap();
        let Some(table) = table.window_mut() else { continue };
        let Some((preperiod, period)) = table.cycle(budget).unwrap() else { continue };
        let (window, shallow_from) = (table.window(), table.shallow_from());
        if window.end(window.most_taken(&game).unwrap(), preperiod, shallow_from) + period > 20_000 {
            continue;
        }
        let expected = whole(&game, &prefix, 60_000);
        let holds = |from: usize, period: usize| expected[from + period..] == expected[from..expected.len() - period];
        assert!(holds(preperiod, period), "{game:?}");
        assert!(preperiod == 0 || !holds(preperiod - 1, period), "{game:?}");
        assert!((1..period).all(|shorter| !holds(preperiod, shorter)), "{game:?}");
        found += 1;
    }
    assert!(found >= 10, "{found}");
}

#[test]
fn the_checkers_table_agrees_or_names_a_heap_that_is_not_shallow() {
    let (mut rng, budget) = (Rng::with_seed(53), &Budget::unlimited());
    for code in &CODES[..5] {
        let (game, expected) = (game(code), whole(&game(code), &[], 40_000));
        let rules = Rules::new(&game, 0, Tuning::default()).unwrap();
        let window = rules.window(&values_of(&expected), 2, budget).unwrap().unwrap();
        let most = window.most_taken(&game).unwrap();
        let plainly = |window: Window| {
            let head = Vec::from_iter(expected[..window.least_head(most)].iter().map(|&value| value as u16));
            shallow_table(&game, (window, most), &head, expected.len(), budget).unwrap()
        };
        assert_reads(&mut rng, &plainly(Window { depth: 20_000, ..window }).unwrap(), &expected);
        let too_early = Window { last_rare: 2, depth: 20_000, ..window };
        let first_rare = (3..).find(|&heap| window.is_rare(expected[heap] as u16, heap));
        assert_eq!(plainly(too_early).err(), first_rare);
    }
}

#[test]
fn a_stored_window_serves_rules_with_the_same_values_and_a_later_start() {
    let (game, budget) = (game("0.454"), &Budget::unlimited());
    let tuning = Tuning { window_from: 2000, whole_bytes: 0, calm_ratio: 2, first_spacing: 512, ..Tuning::default() };
    let [mut early, mut late] = [0, 1500].map(|start| LongTable::tuned(game.clone(), start, Values::default(), tuning));
    early.extend_to(4000, budget).unwrap();
    let Values::U8(bytes) = window_of(&early).unwrap().stored() else { panic!("a window is stored as bytes") };
    assert!(late.restore(&bytes, budget));
    late.extend_to(4200, budget).unwrap();
    assert_eq!(Vec::from_iter((0..4200).map(|heap| late.get(heap))), whole(&game, &[], 4200));
}

#[test]
fn no_change_to_a_stored_window_makes_it_panic() {
    let (mut rng, budget) = (Rng::with_seed(54), &Budget::unlimited());
    let tuning = Tuning { window_from: 2000, whole_bytes: 0, calm_ratio: 2, most_marks: 4, ..Tuning::default() };
    let mut table = LongTable::tuned(game("0.454"), 0, Values::default(), Tuning { first_spacing: 512, ..tuning });
    table.extend_to(4000, budget).unwrap();
    let Values::U8(bytes) = window_of(&table).unwrap().stored() else { panic!("a window is stored as bytes") };
    assert!((0..bytes.len()).step_by(7).all(|cut| !table.restore(&bytes[..cut], budget)));
    for round in 0..400 {
        let mut changed = bytes.clone();
        changed[rng.usize(..[40, bytes.len()][round % 2])] ^= 1 << rng.u8(..8);
        if table.restore(&changed, budget) {
            table.extend_to(4200, budget).unwrap();
            table.get(rng.usize(..4200));
            table.window_mut().map(|table| table.cycle(budget).unwrap());
        }
    }
}
