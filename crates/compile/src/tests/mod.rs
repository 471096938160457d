//! Compares the compiled engine with the interpreter under the plain search.

mod random;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;
use sprague_core::search::{Grundy, Memo, MisereOutcome};
use sprague_core::table::advance;
use sprague_games::catalog::{LoadOptions, load_game};

use self::random::{HELPERS, Writer};
use super::*;

pub fn load(rules: &str) -> Game {
    load_game(rules, &LoadOptions::default(), &Budget::unlimited()).unwrap_or_else(|halt| panic!("{rules}: {halt}"))
}

fn plain_value(game: &Game, memo: &mut Memo, point: &[i64]) -> Result<u32, Halt> {
    let (position, budget) = (Position::at(point.iter().copied()), Budget::unlimited());
    match game.rules.status(&position, &mut budget.meter())? {
        Status::Illegal => Ok(ILLEGAL),
        Status::Win => Ok(WON),
        _ if game.misere => memo.value(&*game.rules, &position, &mut MisereOutcome::default(), &budget),
        _ => memo.value(&*game.rules, &position, &mut Grundy::default(), &budget),
    }
}

fn points(sides: &[usize]) -> Vec<Vec<i64>> {
    let mut point = vec![0; sides.len()];
    let first = point.clone();
    std::iter::once(first).chain(std::iter::from_fn(|| advance(&mut point, 0, sides).then(|| point.clone()))).collect()
}

/// Asks for the box at once, and for its positions in a random order. Says whether the game had values.
fn agrees(rules: &str, sides: &[usize]) -> bool {
    let (game, budget, mut memo) = (load(rules), Budget::unlimited(), Memo::default());
    let engine = || Engine::new(&game).unwrap_or_else(|| panic!("not compiled: {rules}"));
    let mut points = points(sides);
    let plain: Result<Vec<u32>, Halt> = points.iter().map(|point| plain_value(&game, &mut memo, point)).collect();
    assert_eq!(engine().grid(0, sides, &budget).ok().as_ref(), plain.as_ref().ok(), "{rules}");
    Rng::with_seed(rules.len() as u64).shuffle(&mut points);
    let mut engine = Engine { least_taken: 0, ..engine() };
    if plain.is_ok() && rules.len().is_multiple_of(2) {
        assert_eq!(engine.grid(0, sides, &budget).ok().as_ref(), plain.as_ref().ok(), "taken: {rules}");
    }
    for point in points.iter().take(if plain.is_ok() { 200 } else { 4 }) {
        assert_eq!(engine.value(point, &budget).ok(), plain_value(&game, &mut memo, point).ok(), "{point:?}: {rules}");
    }
    plain.is_ok()
}

fn random_games_agree(seeds: std::ops::Range<u64>, sides: &[usize]) {
    let games = seeds.clone().count();
    let solved = seeds.filter(|&seed| agrees(&Writer::new(seed, sides.len()).game(sides), sides)).count();
    assert!(solved > games / 3 && solved < games, "{solved} of {games} games had values");
}

#[test]
fn random_heap_games_agree() {
    random_games_agree(0..300, &[45]);
}

#[test]
fn random_games_of_pairs_agree() {
    random_games_agree(1000..1200, &[9, 10]);
    random_games_agree(2000..2060, &[3, 50]);
}

#[test]
fn random_games_of_triples_agree() {
    random_games_agree(3000..3080, &[4, 5, 4]);
}

#[test]
fn random_games_of_few_moves_agree_where_they_are_swept() {
    let mut swept = 0;
    for seed in 0..300 {
        let sides: &[usize] = [&[40][..], &[40], &[4, 20], &[2, 3, 9], &[300]][seed as usize % 5];
        let mut writer = Writer::new(seed, sides.len());
        writer.has_few_moves = true;
        let rules = writer.game(sides);
        swept += usize::from(agrees(&rules, sides) && Engine::new(&load(&rules)).unwrap().sweeps());
    }
    assert!(swept > 100, "{swept}");
    // Moves that go up leave the box, and make it grow in the middle of a row.
    assert!(agrees("(a, b) -> (a - 1, b + 9) if b < 200; (a, b) -> (a, b / 2) if b > 0", &[12, 30]));
    assert!(agrees("n -> n + k for k in 1..3 if n < 900; n -> split(n + 1, 2 * n + 1) if n < 500", &[600]));
}

#[test]
fn random_games_of_even_loops_agree_where_a_stretch_is_set_up_at_once() {
    let mut stretched = 0;
    for seed in 0..240 {
        let sides: &[usize] = [&[130][..], &[7, 40], &[24, 18], &[9, 3, 10]][seed as usize % 4];
        let rules = Writer::new(seed, sides.len()).game_of_even_loops(sides);
        stretched += usize::from(agrees(&rules, sides) && Engine::new(&load(&rules)).unwrap().loops.is_some());
    }
    assert!(stretched > 120, "{stretched}");
    // Sums of values from 32 on take a second pass, and those from 64 on are marked one by one.
    let rules = "(a, b) -> (a, k) for k in 0..b - 1 if b <= 20 * a; (a, b) -> split((i, b), (a - i, b)) for i in 1..a - 1; \
                 (a, b) -> split((a, j), (a, b - j - 1)) for j in 0..b - 1";
    assert!(agrees(rules, &[4, 40]) && agrees(rules, &[6, 90]));
}

#[test]
fn random_expressions_have_the_value_or_the_fault_of_the_interpreter() {
    let (budget, mut evaluated) = (Budget::unlimited(), 0);
    for seed in 0..2000 {
        let text = format!("{HELPERS}; (a, b) -> ({}, 0)", Writer::new(seed, 2).number(3));
        let game = load(&text);
        let (rules, mut machine) = rules::compile(game.program().unwrap()).unwrap_or_else(|| panic!("{text}"));
        for point in [[0, 1], [7, 0], [12, 30], [64, 5]] {
            machine.registers[..2].copy_from_slice(&point);
            let Some(number) = machine.number(&rules.moves[0].results[0]) else { continue };
            let mut found = Vec::new();
            let listed = game.rules.each_option(&Position::at(point), &mut budget.meter(), &mut |parts| {
                found.extend_from_slice(parts);
                Ok(())
            });
            let expected = Vec::from_iter((number >= 0).then(|| Position::at([number, 0])));
            assert_eq!((listed, found), (Ok(()), expected), "{point:?}: {text}");
            evaluated += 1;
        }
    }
    assert!(evaluated > 4000, "{evaluated}");
}

#[test]
fn columns_have_the_results_and_the_faults_of_single_words() {
    use sprague_core::game::Operator::{Add, Divide, Multiply, Remainder, Subtract};

    use super::lanewise::{Lanes, apply};
    use super::op::Op;
    let numbers = [i64::MIN, i64::MIN + 1, -(1 << 62), -7, -1, 0, 1, 2, 6, 1 << 62, i64::MAX - 1, i64::MAX];
    for op in [Add, Subtract, Multiply, Divide, Remainder].map(Op::Infix).into_iter().chain([Op::Less, Op::Gcd]) {
        for (a, b) in numbers.into_iter().flat_map(|a| numbers.map(|b| (a, b))) {
            for left in [Lanes::Same(a), Lanes::Each(&[a; 9])] {
                for right in [Lanes::Same(b), Lanes::Each(&[b; 9])] {
                    let mut out = [0; 9];
                    let found = apply(op, left, right, &mut out).map(|()| out);
                    assert_eq!(found, op.apply(a, b).map(|result| [result; 9]), "{op:?} {a} {b}");
                }
            }
        }
    }
}

#[test]
fn random_lines_agree_where_windows_are_used() {
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let mut rules = rng.choice(["", "", "misere", "(a, b) -> illegal if (a + 2 * b) % 7 == 3"]).unwrap().to_owned();
        for _ in 0..3 {
            let (down, left) = rng.choice([(1, 0), (0, 1), (1, 1), (1, 1), (2, 1), (1, 2)]).unwrap();
            let amounts =
                rng.choice(["1..a + b", "1..a + b", "3..100", "1..(a + b) / 2", "1..a + b if k % 2 == 1"]).unwrap();
            rules += &format!("\n(a, b) -> (a - {down} * k, b - {left} * k) for k in {amounts}");
        }
        assert!(agrees(&rules, if seed == 0 { &[90, 90] } else { [&[2, 220], &[220, 2]][seed as usize % 2] }));
    }
}

#[test]
fn rules_as_users_write_them_agree() {
    let heaps = [
        "n -> n - d for d in divisors(n) if d < n",
        "n -> n - d for d in 1..n - 1 if n % d == 0",
        "misere; n -> d for d in divisors(n) if 1 < d < n",
        "n -> y for y in isqrt(n)..n / 2 if y < n and y * y >= 2 * n",
        "n -> n - k for k in 1..n if k**3 > n and k * k != 3600",
        "n -> n - k for k in 1..n / 2",
        "n -> n - 2 ** k for k in 0..n",
        "n -> n - k for k in 1..n if is_prime(k) or k == 1",
        "n -> split(i, n - i) for i in 1..n - 1 if i != n - i",
        "n -> split(a + i for i in 0..k - 1) for k in 2..n let r = n - k * (k - 1) / 2 if r > 0 and r % k == 0 let a = r / k",
        "param goal = 5000; p -> end if p >= goal or p == 0; p -> p * k for k in 2..9",
    ];
    let pairs = [
        "(w, h) -> win if w == 1 or h == 1; (w, h) -> split((i, h), (w - i, h)) for i in 1..w - 1; \
         (w, h) -> split((w, j), (w, h - j)) for j in 1..h - 1",
        "(a, b) -> end if a == 0 or b == 0; (a, b) -> (a - k * b, b) for k in 1..a / b; (a, b) -> (a, b - k * a) for k in 1..b / a",
        "(x, y) -> (x - 2 * i, y + i) for i in 1..x / 2; (x, y) -> (x + i, y - 2 * i) for i in 1..y / 2",
        "(a, b) -> (a - k, b - l) for k in 1..a for l in 1..b if k < 5 + 5 * l and k % 2 == 1",
        "(a, b) -> (a - k, b) if b > 0 for k in 1..a if (a - k) % b == 0",
        "(a, b) -> (k, b) for k in 0..a - 1 if (6 * k + b) % (b + 2) == 3; (a, b) -> (a, b - 1)",
        "(a, b) -> (a - k, b) for k in 1..a if (b - 2 * k) % (2 * b - 7) == 0",
        "(a, b) -> (a + i, b + j) for (i, j) in {(-2, 1), (-2, -1), (1, -2), (-1, -2)}",
        "(a, b) -> (min(a - 1, k), max(b - k, a - 3)) for k in 0..a + b",
        "(a, b) -> sorted((a, b - k * a)) for k in 1..b if a > 0",
        "def less(x, y) = if x > y then (x - 1, y) else (x, y - 2); (a, b) -> less(a, b)",
    ];
    assert!(heaps.iter().all(|rules| agrees(rules, &[400])));
    assert!(pairs.iter().all(|rules| agrees(rules, &[14, 36])));
}

#[test]
fn overflow_is_left_to_the_interpreter_and_faults_to_the_plain_search() {
    assert!(agrees("n -> n - 1 - 10 ** k % 7 for k in 1..n", &[40]));
    assert!(agrees("def down(k) = if k == 0 then 2 else down(k - 1); n -> n - down(600 * n)", &[5]));
    for rules in
        ["n -> n - k for k in 1..99 if 7 / (k - 90) < 9", "n -> n xor 1", "n -> n * 4000000000 if 0 < n < 1e18"]
    {
        let mut engine = Engine::new(&load(rules)).unwrap();
        assert_eq!(engine.value(&[3], &Budget::unlimited()), Err(Bail::GaveUp), "{rules}");
    }
}

#[test]
fn long_chains_and_far_positions_need_neither_recursion_nor_a_box() {
    let value = |rules: &str, heap: i64| Engine::new(&load(rules)).unwrap().value(&[heap], &Budget::unlimited());
    assert_eq!(value("n -> n - 1", 300_001), Ok(1));
    let (halving, far) = ("n -> n / k for k in 2..3 if n > 0", 1 << 60);
    assert_eq!(value(halving, far).ok(), plain_value(&load(halving), &mut Memo::default(), &[far]).ok());
}

#[test]
fn a_box_away_from_the_origin_meets_only_what_it_can_reach() {
    let game = load("(a, b) -> (a - k, b) for k in 1..min(a - 1, 60 / a + 60 / b); (a, b) -> (a, b / 2 + 1) if b > 2");
    let mut memo = Memo::default();
    for (from, least_taken) in [(1, 0), (1, usize::MAX), (50, 0)] {
        let plain = |point: &Vec<i64>| plain_value(&game, &mut memo, &[point[0] + from, point[1] + from]).unwrap();
        let grid =
            Engine { least_taken, ..Engine::new(&game).unwrap() }.grid(from as u32, &[7, 9], &Budget::unlimited());
        assert_eq!(grid, Ok(points(&[7, 9]).iter().map(plain).collect()));
    }
}

#[test]
fn a_stopped_search_goes_on_to_the_same_values() {
    let game = load("(a, b) -> (a - k, b + 1) for k in 1..a; (a, b) -> (a, b - k * k) for k in 1..b");
    let interrupt = Arc::new(AtomicBool::new(true));
    let (budget, mut engine) = (Budget::unlimited().with_interrupt(interrupt.clone()), Engine::new(&game).unwrap());
    for _ in 0..3 {
        assert_eq!(engine.value(&[60, 60], &budget), Err(Bail::Stopped(Stop::Interrupted)));
    }
    interrupt.store(false, Relaxed);
    assert_eq!(engine.value(&[60, 60], &budget).ok(), plain_value(&game, &mut Memo::default(), &[60, 60]).ok());
    assert_eq!(engine.grid(0, &[1 << 20, 1 << 20], &budget.with_memory(1 << 30)), Err(Bail::Stopped(Stop::Memory)));
}
