//! Long sums and brief answers against the definition.

use fastrand::Rng;
use sprague_core::budget::{Budget, Work};
use sprague_core::game::{Int, Position};

use crate::tests::twins::{Twins, game};
use crate::{Component, Method, Options, SHORT_SUM, Solution, SumSolver};

const HEAP_GAMES: [&str; 7] =
    ["kayles", "0.07", "0.137", "4.7", "sub:2,5,7", "grundy", "n -> n - 1; n -> n / 2 if n > 0"];

fn sum_of(heaps: impl IntoIterator<Item = u64>) -> Vec<Component> {
    heaps.into_iter().map(|heap| Component { game: 0, position: Position::heap(heap) }).collect()
}

fn solver(spec: &str) -> SumSolver {
    SumSolver::new(vec![game(spec)], Options::default(), &Budget::unlimited()).unwrap()
}

#[test]
fn long_sums_agree_with_brute_force() {
    let mut random = Rng::with_seed(1);
    for spec in HEAP_GAMES {
        let mut twins = Twins::new(&game(spec));
        for limit in [0, 1, 7, 1000] {
            let heaps = Vec::from_iter((0..SHORT_SUM + random.usize(..60)).map(|_| Position::heap(random.u64(..260))));
            let solution = twins.solve(&heaps, random.u32(1..9), limit);
            assert!(solution.values.len() < 8 && solution.findings().any(|(at, _)| at == heaps.len()), "{spec}");
        }
    }
}

#[test]
fn moves_that_are_not_listed_are_counted_as_those_that_are() {
    let (mut random, budget) = (Rng::with_seed(2), &Budget::unlimited());
    for spec in &HEAP_GAMES[..5] {
        let mut solver = solver(spec);
        for heap in [u64::MAX].into_iter().chain(0..400).chain((0..60).map(|shift| (u64::MAX / 7) >> shift)) {
            let sum = sum_of([heap].into_iter().chain(random.bool().then(|| random.u64(..40))));
            let listed: Option<Int> = solver.solve(&sum, 1, budget).unwrap().move_count;
            assert!(listed.is_some());
            assert_eq!(solver.solve(&sum, 0, budget).unwrap().move_count, listed, "{spec} {sum:?}");
        }
    }
}

#[test]
fn a_long_sum_of_huge_heaps_of_two_games_has_the_xor_of_their_values() {
    let (mut random, budget) = (Rng::with_seed(4), &Budget::unlimited());
    let mut solver = SumSolver::new(vec![game("kayles"), game("0.07")], Options::default(), budget).unwrap();
    let component = |_| Component { game: random.usize(..2), position: Position::heap(random.u64(..1 << 60)) };
    let sum = Vec::from_iter((0..10 * SHORT_SUM).map(component));
    let mut value = |sum: &[Component]| solver.solve(sum, 0, budget).unwrap().grundy.unwrap().0;
    assert_eq!(value(&sum), sum.chunks(2).fold(Int::ZERO, |total, pair| total ^ value(pair)));
}

#[test]
fn a_brief_answer_starts_as_the_full_one_does() {
    let (mut random, budget) = (Rng::with_seed(3), &Budget::unlimited());
    let start = |solution: Solution| (solution.outcome, solution.best_move().cloned(), solution.grundy.map(|it| it.0));
    for spec in HEAP_GAMES {
        let mut solver = solver(spec);
        for round in 0..60 {
            // Halfway, a law takes over from the table.
            if round == 30 && spec != "grundy" {
                solver.solve(&sum_of([1 << 60, 1]), 0, budget).unwrap();
            }
            let (sum, limit) = (sum_of((0..random.u8(1..5)).map(|_| random.u64(..30))), random.usize(..3));
            let full = solver.solve(&sum, limit, budget).unwrap();
            let [brief, counted] =
                [false, true].map(|counts| solver.solve_briefly(&sum, limit, counts, budget).unwrap());
            assert_eq!(counted.move_count, full.move_count, "{spec} {sum:?}");
            assert_eq!([brief, counted].map(start), [full.clone(), full].map(start), "{spec} {sum:?}");
        }
    }
}

#[test]
fn a_batch_spends_nothing_on_a_conjecture_that_it_leaves_out() {
    // Its outcomes are proved, and its Grundy values only conjectured.
    let (mut solver, budget) = (solver("n -> n - k for k in 1..n/2"), &Budget::unlimited());
    assert_eq!(solver.solve(&sum_of([1 << 50]), 1, budget).unwrap().grundy_withheld, Some((1u64 << 49).into()));
    let before = budget.spent();
    for heap in (1 << 50)..(1 << 50) + 100 {
        assert_eq!(solver.solve_briefly(&sum_of([heap]), 0, false, budget).unwrap().grundy, None);
    }
    assert!(budget.spent().saturating_sub(before) < Work::millis(5));
}

#[test]
fn splits_by_a_period_are_those_of_the_definition() {
    let budget = &Budget::unlimited();
    for spec in ["kayles", "0.07", "0.45", "4.7"] {
        let (mut by_law, brute) = (solver(spec), Options { method: Method::Brute, ..Options::default() });
        let mut by_definition = SumSolver::new(vec![game(spec)], brute, budget).unwrap();
        by_law.solve(&sum_of([1 << 60, 1]), 0, budget).unwrap();
        for heap in (100..200).chain(990..1030) {
            let [fast, plain] =
                [&mut by_law, &mut by_definition].map(|it| it.solve(&sum_of([heap, 3]), 9, budget).unwrap());
            assert_eq!((fast.move_count, fast.moves), (plain.move_count, plain.moves), "{spec} {heap}");
        }
    }
}
