//! The structure that is read off rules on lists, against brute force.

use fastrand::Rng;
use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Game, Int, Moves, Position};
use sprague_games::catalog::{LoadOptions, load_game};
use sprague_proof::certificate::{Certificate, check};
use sprague_proof::law::{Evidence, Measure};
use sprague_proof::structure::{Items, ignores_order};
use sprague_proof::theorem::catalogued;

use crate::direct::Searcher;
use crate::{Component, Method, Options, Solver, SumSolver};

const EACH: &str = "for i in 0..len(xs)-1";

fn game(rules: &str, misere: bool) -> Game {
    let rules = rules.replace('@', EACH);
    let rules = if rules.contains("->") { rules } else { format!("xs: list -> {rules}") };
    load_game(&rules, &LoadOptions { misere, ..LoadOptions::default() }, &Budget::unlimited()).unwrap()
}

fn position(game: &Game, rng: &mut Rng) -> Position {
    let (shape, letters) = (game.shape(), ['a', 'b', 'c']);
    let items = (0..rng.usize(..5)).map(|_| rng.u8(..if shape.has_text() { 3 } else { 5 }).into()).collect();
    Position::with_row(shape, (1..shape.parts().len()).map(|_| rng.u8(..3).into()).collect(), items, &letters)
}

const SUMS: [&str; 9] = [
    "replace(xs, i, v) @ for v in 0..xs[i]-1",
    "replace(xs, i, xs[i] - k) for k in {1, 3, 4} @",
    "replace(xs, i, x / 2) if len(xs) > 0 for (i, x) in enumerate(xs) if x > 0",
    "[x for x in replace(xs, i, xs[i] - k) if x > 0] @ if xs[i] > 0 for k in 1..3",
    "remove(xs, i) + [xs[i] - a - 1, a] @ for a in 0..xs[i]/2",
    "xs[0..i-1] + [xs[i] - 2, 1] + xs[i+1..] @ if xs[i] > 1",
    "(if v == 0 then remove(xs, i) else replace(xs, i, v)) @ for v in 0..xs[i]-1",
    "sorted(replace(xs, i, xs[i] - k)) @ for k in 1..2; xs: list -> remove(xs, i) @ if xs[i] == 3",
    "remove(xs, i) @",
];

#[test]
fn independent_items_are_solved_as_sums() {
    let (budget, rng) = (&Budget::unlimited(), &mut Rng::with_seed(1));
    for (rules, misere) in SUMS.into_iter().flat_map(|rules| [(rules, false), (rules, true)]) {
        let game = game(&rules.replacen("sorted", "xs: list -> sorted", 1), misere);
        assert!(Items::of(game.program().unwrap(), budget).is_some(), "{rules}");
        let solver =
            |method| SumSolver::new(vec![game.clone()], Options { method, ..Options::default() }, budget).unwrap();
        let [mut tested, mut brute] = [Method::Auto, Method::Brute].map(solver);
        for _ in 0..30 {
            let sum = Vec::from_iter(
                (0..rng.usize(1..=2 - usize::from(misere)))
                    .map(|_| Component { game: 0, position: position(&game, rng) }),
            );
            let [found, truth] = [&mut tested, &mut brute].map(|solver| solver.solve(&sum, 100, budget).unwrap());
            let facts = |it: crate::Solution| (it.outcome, it.grundy.map(|value| value.0), it.move_count, it.moves);
            assert_eq!(facts(found), facts(truth), "{rules} at {sum:?}");
        }
    }
}

#[test]
fn items_that_depend_on_each_other_make_no_sum() {
    for rules in [
        "replace(xs, i, xs[i] - 1) @ if xs[i] == max(xs)",
        "replace(xs, i, xs[i] - i) @ if i > 0",
        "replace(xs, i, xs[i] - 1) for i in 1..len(xs)-1",
        "replace(xs, i, xs[i] - 1) @ if len(xs) > 1",
        "xs[0..i-1] + [xs[i] - 1] @",
        "remove(xs, i) + remove(xs, i) @",
        "replace(xs, i, xs[j] - 1) @ for j in 0..len(xs)-1",
        "[x for x in remove(xs, i) if x > 0] @",
        "[x for x in remove(xs, i) if x > 1] @ if xs[i] > 0",
        "xs: list -> remove(xs, i) @; xs: list -> end if len(xs) == 3",
    ] {
        assert!(Items::of(game(rules, false).program().unwrap(), &Budget::unlimited()).is_none(), "{rules}");
    }
}

#[test]
fn a_sum_of_huge_items_has_a_proved_law_a_certificate_and_a_move() {
    let budget = &Budget::unlimited();
    let kayles = "remove(xs, i) + [xs[i] - a - k, a] @ for k in 1..2 for a in 0..xs[i]-k";
    for (rules, misere, formula) in [
        (SUMS[0], false, Some("nim_sum(xs)")),
        (SUMS[0], true, Some("nim_sum(xs) == all(x < 2 for x in xs)")),
        ("replace(xs, i, xs[i] - k) @ for k in 1..3", false, Some("nim_sum(x % 4 for x in xs)")),
        (kayles, false, None),
    ] {
        let game = game(rules, misere);
        let mut solver = Solver::new(game.clone(), Options::default(), budget);
        let analysis = solver.analyze(Measure::Grundy, budget).unwrap();
        let law = analysis.grundy_law.or(analysis.outcome_law).unwrap();
        assert_eq!((law.evidence(), law.formula().map(|it| it.to_string()).as_deref()), (Evidence::Proved, formula));
        let stored = Certificate::from_text(&solver.certificate().unwrap().to_text()).unwrap();
        assert_eq!(check(&stored, &|_| {}, budget).unwrap().verdict.unwrap()[0].text(), law.text());

        let position =
            Position::List((0..999u64).map(|at| Int::from(10u64.pow(15) + 5) + at / 2 * u64::from(at < 998)).collect());
        let mut sums = SumSolver::new(vec![game], Options::default(), budget).unwrap();
        let solution = sums.solve(&[Component { game: 0, position: position.clone() }], 1, budget).unwrap();
        let [before, after] =
            [&position, &solution.moves[0].to[0]].map(|it| law.value(it, &mut budget.meter()).unwrap());
        assert!(!before.is_zero() && after.is_zero(), "{rules}");
    }
}

#[test]
fn rules_that_ignore_order_are_searched_as_multisets() {
    let (budget, rng) = (&Budget::unlimited(), &mut Rng::with_seed(2));
    for (rules, is_unordered) in [
        ("replace(xs, i, v) @ if xs[i] == max(xs) for v in 0..xs[i]-1", true),
        ("[x - k for x in xs if x > k] if len(xs) > 0 for k in 1..min(xs)", true),
        ("[xs[i] - (i in s) @] for s in subsets(0..len(xs)-1) if len(s) > 0", true),
        ("replace(replace(xs, i, xs[i] - 1), j, xs[j] - 2) @ for j in 0..len(xs)-1 if i != j", true),
        ("remove(replace(xs, j, xs[i] + xs[j]), i) @ for j in 0..i-1 if abs(xs[i] - xs[j]) < 2", true),
        ("remove(remove(xs, j), i) + [xs[i] xor xs[j]] @ for j in i+1..len(xs)-1 if xs[i] + xs[j] < 6", true),
        ("(top, xs: list) -> (x, remove(xs, i)) for (i, x) in enumerate(xs) if x >= top", true),
        ("def rest(ys, i) = remove(ys, i); xs: list -> rest(xs, i) @ if xs[i] > sum(rest(xs, i)) % 3", true),
        ("s: text -> remove(s, i) for i in 0..len(s)-1 if count(s, s[i]) > 1", true),
        ("s: text -> remove(s, i) for i in 0..len(s)-1 if \"ab\" in s", false),
        ("remove(replace(xs, j, xs[i] - xs[j]), i) @ for j in 0..i-1", false),
        ("remove(remove(xs, i), j) @ for j in i+1..len(xs)-1 if j < len(xs) - 1", false),
        ("remove(remove(xs, i), j) @ for j in 0..len(xs)-2 if i != j and xs[i] > 1", false),
        ("(last, xs: list) -> (i, replace(xs, i, xs[i] - 1)) @ if i != last", false),
        ("remove(xs, index(xs, x)) + [xs[0] - 1] for x in xs if x >= xs[0]", false),
        ("remove(xs, i) @ if xs != sorted(xs)", false),
        ("remove(xs, i) @ if distinct(xs)[0] == xs[i]", false),
    ] {
        for misere in [false, true] {
            let game = game(rules, misere);
            assert_eq!(ignores_order(game.program().unwrap()), is_unordered, "{rules}");
            let [mut tested, mut brute] =
                [Method::Auto, Method::Brute].map(|method| Searcher::new(&game, method, None));
            for position in (0..40).map(|_| [position(&game, rng)]) {
                let wins = tested.measured(&position, Measure::Outcome, budget).map(|value| value > 0);
                assert_eq!(wins, brute.value(&position, budget).map(|value| value > 0), "{rules} at {position:?}");
                assert_eq!(tested.value(&position, budget), brute.value(&position, budget), "{rules} at {position:?}");
            }
            assert_eq!(tested.positions_known() < brute.positions_known(), is_unordered, "{rules}");
        }
    }
}

#[test]
fn a_win_by_a_pruned_search_has_a_move_even_if_the_others_are_out_of_reach() {
    let game = game(
        "xs: list -> [1] if xs[0] == 5 and len(xs) > 1; xs: list -> [xs[0] - 1, xs[1] + 7] if len(xs) > 1; \
                     xs: list -> [0] if xs == [1]; xs: list -> [5 * xs[1]**2, 0] if len(xs) > 1 and xs[0] == 5",
        true,
    );
    let (mut searcher, budget) =
        (Searcher::new(&game, Method::Auto, None), &Budget::unlimited().allowing(Work::millis(20)));
    let [win, loss] =
        [&[5, 1_000_000][..], &[1]].map(|items| Position::List(items.iter().map(|&it| it.into()).collect()));
    assert_eq!(searcher.measured(std::slice::from_ref(&win), Measure::Outcome, budget), Ok(1));
    let mut moves = Moves::up_to(5);
    assert_eq!(searcher.moves(&win, Measure::Outcome, &0.into(), &mut moves, budget), Ok(()));
    assert_eq!((moves.count, moves.listed), (None, [vec![loss]].into()));
    assert_eq!(searcher.value(&[win], budget), Err(Stop::Effort.into()));
}

#[test]
fn a_pruned_search_lists_no_move_that_only_goes_round_a_cycle() {
    // From M the move to A wins, Z leads back to M, and H has more positions below it than can be searched.
    let turns = [("M", "H"), ("M", "A"), ("M", "Z"), ("Z", "M"), ("H", "A")];
    let rules = turns.map(|(from, to)| format!(r#"s: text -> "{to}" + s[1..] if s[0] == "{from}""#)).join("; ");
    let game = game(&format!(r#"{rules}; s: text -> remove(s, i) for i in 1..len(s)-1 if s[0] == "H""#), false);
    for tail in ["abc", "abcdefghijklmnopqrstuvwxyzabcd"] {
        let mut solver = SumSolver::new(vec![game.clone()], Options::default(), &Budget::unlimited()).unwrap();
        let mut moves_from = |head: &str| {
            let sum = [Component { game: 0, position: Position::Text(format!("{head}{tail}")) }];
            let solution = solver.decide(&sum, 9, &Budget::unlimited().allowing(Work::millis(300))).unwrap();
            Vec::from_iter(solution.moves.into_iter().flat_map(|found| found.to))
        };
        let winning = [Position::Text(format!("A{tail}"))];
        assert_eq!(moves_from("M"), winning);
        assert_eq!(moves_from("Z"), []);
        assert_eq!(moves_from("M"), winning);
    }
}

#[test]
fn a_fault_that_only_another_order_meets_fails_no_search() {
    let game = game("remove(xs, i) @ if len(xs) > 1 and all(x < 3 and 6 % x == 0 for x in xs)", false);
    let position = [Position::List(vec![5.into(), 0.into()])];
    assert_eq!(Searcher::new(&game, Method::Auto, None).value(&position, &Budget::unlimited()), Ok(0));
}

#[test]
fn a_repeated_list_is_not_multiplied_out_into_the_rules_of_a_theorem() {
    let staircase = |list: &str| {
        let moved = format!("replace(replace({list}, i, xs[i] - k), i - 1, xs[i - 1] + k)");
        let game = game(&format!("{moved} for i in 1..len(xs)-1 for k in 1..xs[i] let m = (k - 2)**2"), false);
        catalogued(game.program().unwrap()).is_some()
    };
    assert!(staircase("xs") && !staircase("xs*m + xs*(1 - m)"));
}

#[test]
fn a_start_that_refuses_every_small_input_gets_no_guess() {
    let budget = &Budget::unlimited().allowing(Work::millis(500));
    let game = game("start n -> n if n >= 20000; n -> n - k*k for k in 1..isqrt(n)", false);
    let mut solver = Solver::new(game, Options::default(), budget);
    assert!(solver.analyze(Measure::Grundy, budget).unwrap().outcome_law.is_none());
    assert!(solver.judge_claim("n == 7", Measure::Outcome, &budget.renewed(None).allowing(Work::millis(500))).is_err());
}
