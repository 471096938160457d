//! Whole answers: outcomes, values and winning moves.

use std::collections::HashMap;

use fastrand::Rng;
use sprague_core::game::Outcome;
use sprague_core::search::each_move;

use super::*;
use crate::finding::MoveQuery;
use crate::laws::moves::moves_without_listing;

fn random_sums(rng: &mut Rng, game: &Game, side: usize, most_components: usize) -> Vec<Vec<Position>> {
    let (arity, budget) = (game.shape().arity().unwrap(), Budget::unlimited());
    let is_legal = |position: &Position| game.rules.status(position, &mut budget.meter()).unwrap() != Status::Illegal;
    let mut sum = || {
        (0..rng.usize(1..=most_components))
            .map(|_| Position::at((0..arity).map(|_| rng.usize(..side))))
            .collect::<Vec<_>>()
    };
    (0..25).map(|_| sum()).filter(|sum| sum.iter().all(is_legal)).collect()
}

#[test]
fn laws_and_tables_give_the_moves_of_brute_force() {
    let mut rng = Rng::with_seed(4);
    for spec in [
        "nim",
        "sub:3..",
        "sub:2..7",
        "sub:3,11",
        "sub:1,4,10",
        "allbut:2,5",
        "0.77",
        "0.137",
        "4.12",
        "lasker",
        "n -> split(i, n - k - i) for k in 1..2 for i in 0..n-k",
        "n -> n - k for k in 1..n if k % 2 == 1 or k % 3 == 0 and k < 20",
        "n -> n - p for p in powers(2, n)",
        "n -> n - k for k in 1..n/2",
        "n -> max(0, n - k) for k in {2, 5} if n > 0",
    ] {
        let game = game(spec, false);
        for method in [Method::Law, Method::Auto] {
            assert_solves_alike(&game, method, &random_sums(&mut rng, &game, 200, 3));
        }
    }
    for spec in ["grundy", "0.3F", "0.6(1)", "0.(07)", "0.007", "subtract-a-square"] {
        let game = game(spec, false);
        assert_solves_alike(&game, Method::Auto, &random_sums(&mut rng, &game, 50, 3));
    }
}

#[test]
fn automata_give_the_moves_of_brute_force() {
    let (mut rng, budget) = (Rng::with_seed(5), Budget::unlimited());
    for (spec, measure, side) in [
        ("lasker", Measure::Grundy, 90),
        ("n -> n - k for k in 1..n/2", Measure::Grundy, 300),
        (
            "(x, y) -> (x - 2*i, y + i) for i in 1..x/2; (x, y) -> (x + i, y - 2*i) for i in 1..y/2",
            Measure::Outcome,
            30,
        ),
        ("(n, q) -> (n - k, 2*k) for k in 1..min(n, q)", Measure::Outcome, 60),
        (
            "(a, b) -> illegal if a >= b; (a, b) -> (x, b) for x in 0..a-1; (a, b) -> (a, y) for y in 0..b-1",
            Measure::Grundy,
            30,
        ),
    ] {
        let (mut solver, mut brute) =
            (solver(spec, false), Solver::new(game(spec, false), options(Method::Brute), &budget));
        search_for_law(&mut solver.known, measure, &within(20_000)).unwrap();
        let law = solver.known.laws.get(measure).unwrap().clone();
        for position in random_sums(&mut rng, &solver.known.game, side, 1).iter().map(|sum| &sum[0]) {
            let target = Int::from(if measure == Measure::Grundy { rng.u8(..12) } else { 0 });
            let finding = &brute.value(position, measure, &budget).unwrap();
            let mut found = sprague_core::game::Moves::up_to(4);
            assert!(
                moves_without_listing(&mut solver.known, &law, position, &target, &mut found, &budget).unwrap(),
                "{spec}"
            );
            assert_eq!(
                found,
                brute.moves(&MoveQuery { position, finding, target: &target, limit: 4 }, &budget).unwrap(),
                "{spec} from {position} to {target}"
            );
        }
    }
}

fn misere_wins(game: &Game, mut sum: Vec<Position>, known: &mut HashMap<Vec<Position>, bool>) -> bool {
    sum.sort();
    if let Some(&wins) = known.get(&sum) {
        return wins;
    }
    let mut options = Vec::new();
    for at in 0..sum.len() {
        each_move(&*game.rules, &sum[at], &Budget::unlimited(), &mut |parts, _| {
            options.push([&sum[..at], parts, &sum[at + 1..]].concat());
            Ok(())
        })
        .unwrap();
    }
    let wins = options.is_empty() || options.into_iter().any(|option| !misere_wins(game, option, known));
    known.insert(sum, wins);
    wins
}

#[test]
fn misere_sums_follow_the_definition() {
    let (mut rng, budget) = (Rng::with_seed(6), Budget::unlimited());
    for spec in [
        "nim",
        "sub:2..3",
        "sub:2,7",
        "sub:1,4,6",
        "allbut:1,3",
        "0.77",
        "0.07",
        "0.123",
        "grundy",
        "n -> n / 2 if n > 0; n -> n - 3",
    ] {
        let (game, mut known) = (game(spec, true), HashMap::new());
        let sums = random_sums(&mut rng, &game, 13, 3);
        assert_solves_alike(&game, Method::Auto, &sums);
        let mut solver = SumSolver::new(vec![game.clone()], options(Method::Brute), &budget).unwrap();
        for positions in sums {
            let sum: Vec<Component> =
                positions.iter().map(|position| Component { game: 0, position: position.clone() }).collect();
            let wins = solver.solve(&sum, 1, &budget).unwrap().outcome == Outcome::Win;
            assert_eq!(wins, misere_wins(&game, positions.clone(), &mut known), "{spec} at {positions:?}");
        }
    }
}

#[test]
fn a_law_counts_the_positions_of_each_value() {
    let (spec, budget) = (
        "(a, b) -> illegal if a == 2*b; (a, b) -> (a - k, b) for k in {1, 2}; (a, b) -> (a, b - 1)",
        Budget::unlimited(),
    );
    let law = solver(spec, false).analyze(Measure::Outcome, &within(20_000)).unwrap().outcome_law.unwrap();
    let mut plain = std::collections::BTreeMap::new();
    for (a, b) in (3..=40).flat_map(|a| (3..=40).map(move |b| (a, b))).filter(|(a, b)| *a != 2 * b) {
        *plain.entry(law.value(&Position::at([a, b]), &mut budget.meter()).unwrap()).or_insert(Int::ZERO) += Int::ONE;
    }
    assert_eq!(law.histogram(&3.into(), &40.into(), 2, &budget).unwrap(), Some(plain));
}
