//! Boards and lists against the definition.

use fastrand::Rng;
use sprague_core::budget::Budget;
use sprague_core::game::{Int, Position, Ruleset, Status};
use sprague_kernels::ChompTable;
use sprague_proof::theorem::rules;

use super::lists::with_length;
use crate::tests::twins::{Twins, game};

#[test]
fn cram_agrees_with_brute_force() {
    let (mut random, mut twins) = (Rng::with_seed(1), Twins::new(&game("cram")));
    for _ in 0..150 {
        let (rows, columns) = (random.usize(1..6), random.usize(1..6));
        let holes = if rows * columns > 16 { 4 } else { random.u8(..4) };
        let row = |_| (0..columns).map(|_| if random.u8(..10) < holes { '#' } else { '.' }).collect::<String>();
        let board = [Position::Text((0..rows).map(row).collect::<Vec<_>>().join("/"))];
        (0..3).for_each(|heap| _ = twins.solve(&board, heap, 50));
    }
}

#[test]
fn chomp_agrees_with_brute_force() {
    let (mut random, mut twins) = (Rng::with_seed(2), Twins::new(&game("chomp")));
    for _ in 0..400 {
        let mut rows: Vec<u32> = (0..random.usize(..5)).map(|_| random.u32(..6)).chain([1]).collect();
        rows.sort_unstable_by(|a, b| b.cmp(a));
        twins.solve(
            &[Position::List(rows.into_iter().map(Int::from).collect())],
            random.u32(..2) * random.u32(..9),
            50,
        );
    }
}

#[test]
fn threads_fill_the_same_chomp_table() {
    let [alone, shared] = [1, 3].map(|threads| {
        ChompTable::plan(&[9; 10]).unwrap().filled(&sprague_system::budget().with_threads(threads)).unwrap()
    });
    let mut random = Rng::with_seed(3);
    for _ in 0..5000 {
        let mut rows: Vec<usize> = (0..10).map(|_| random.usize(..10)).collect();
        rows.sort_unstable_by(|a, b| b.cmp(a));
        assert_eq!(alone.get(&rows).unwrap(), shared.get(&rows).unwrap(), "{rows:?}");
    }
}

fn options(rules: &dyn Ruleset, position: &Position) -> (Status, Vec<Vec<Vec<Int>>>) {
    let (budget, mut found) = (Budget::unlimited(), Vec::new());
    let mut note = |parts: &[Position]| found.push(parts.iter().map(|part| part.numbers().to_vec()).collect());
    rules
        .each_option(position, &mut budget.meter(), &mut |parts| {
            note(parts);
            Ok(())
        })
        .unwrap();
    found.sort();
    (rules.status(position, &mut budget.meter()).unwrap(), found)
}

#[test]
fn rewritten_list_rules_have_the_same_moves() {
    let mut random = Rng::with_seed(4);
    for spec in [
        rules::STAIRCASE_NIM,
        rules::SILVER_DOLLAR,
        rules::WELTER,
        rules::MOORE_NIM_BY_PAIRS,
        rules::CHOMP,
        "xs: list -> [x - k for x in xs] for k in 1..min(xs); xs: list -> end if sum(x for x in xs if x > 1) == 4",
        "xs: list -> [xs[i] - (i in s) for i in 0..len(xs)-1] for s in subsets(0..len(xs)-1) if len(s) > 0",
        "xs: list -> ys let ys = reversed(xs[1..len(xs)-1] + [xs[0] / 2]) if ys != xs and all(y < 5 for y in ys)",
        "def f(v) = v - 2; xs: list -> if xs[0] > 2 then remove(xs, 0) + [f(xs[0])] else replace(xs, 0, 7)",
    ] {
        let game = game(spec);
        for length in 1..5 {
            let tuples = with_length(&game, length, &Budget::unlimited()).expect(spec);
            for _ in 0..40 {
                let numbers: Vec<Int> = (0..length).map(|_| random.u8(..6).into()).collect();
                assert_eq!(
                    options(&*tuples.rules, &Position::at(numbers.clone())),
                    options(&*game.rules, &Position::List(numbers)),
                    "{spec}"
                );
            }
        }
    }
}

#[test]
fn a_range_is_not_taken_apart() {
    assert!(with_length(&game("xs: list -> [xs[0] - a] let (a, b) = 1..2"), 1, &Budget::unlimited()).is_none());
}

#[test]
fn lists_that_change_their_length_stay_lists() {
    for spec in
        ["xs: list -> remove(xs, i) for i in 0..len(xs)-1", "xs: list -> [x - 1 for x in xs if x > 1] if len(xs) > 0"]
    {
        assert!(with_length(&game(spec), 3, &Budget::unlimited()).is_none(), "{spec}");
        Twins::new(&game(spec)).solve(&[Position::List([3, 1, 2].map(Int::from).into())], 1, 20);
    }
}
