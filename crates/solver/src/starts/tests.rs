//! Every answer about inputs, against a plain search from the positions that they stand for.

use sprague_core::budget::Budget;
use sprague_core::game::{Game, Int, Outcome, Position, Ruleset, Status};
use sprague_games::catalog::{LoadOptions, load_game};
use sprague_proof::certificate::{Certificate, check};
use sprague_proof::law::{Evidence, Law, Measure};

use crate::{Cell, Component, Method, Options, Region, Rows, Selection, Solver, SumSolver, Verdict};

const FIBONACCI: &str = "start n -> (n, n - 1) if n > 1; (n, q) -> (n - k, 2*k) for k in 1..min(n, q)";
const TRIPLES: &str = "start n -> split(n, 2*n, 3*n); n -> n - k for k in 1..n";

fn game(rules: &str) -> Game {
    load_game(rules, &LoadOptions::default(), &Budget::unlimited()).unwrap()
}

fn solver(rules: &str, method: Method) -> Solver {
    Solver::new(game(rules), Options { method, ..Options::default() }, &Budget::unlimited())
}

fn assert_fits(law: &Law, rules: &str) {
    let (budget, mut brute) = (Budget::unlimited(), solver(rules, Method::Brute));
    let table = brute.table(&0.into(), &9.into(), law.measure(), &budget).unwrap();
    for at in 0..table.len() {
        if let Cell::Value(value) = table.cell(at) {
            let input = table.position(at);
            assert_eq!(law.value(&input, &mut budget.meter()).unwrap(), value, "{rules}: {} at {input}", law.text());
        }
    }
}

#[test]
fn random_starts_have_right_laws_statuses_and_certificates() {
    let (random, budget) = (&mut fastrand::Rng::with_seed(1), &Budget::unlimited());
    let played = [
        "n -> n - k for k in 1..3",
        "n -> n - k for k in 1..n; n -> illegal if n == 4",
        "n -> n - k for k in {1, 3, 4}; n -> win if n == 2",
        "misere; n -> n - k for k in 1..2",
    ];
    for round in 0..12 {
        let mut term = || random.choice(["a", "b + 1", "a - b", "2*b", "m", "7", "sum(k for k in 1..2) * a"]).unwrap();
        let result = match round % 3 {
            0 => term().to_owned(),
            1 => format!("split({}, {})", term(), term()),
            _ => format!("split(x + {} for x in {{a, b}} if x > 0)", term()),
        };
        let rules = &format!("start (a, b) -> {result} if a != 3 let m = a + b if m > 1; {}", played[round % 4]);
        let mut solver = solver(rules, Method::Auto);
        for input in (0..64).map(|at| Position::at([at / 8, at % 8])) {
            let (game, meter) = (solver.game(), &mut budget.meter());
            assert_eq!(game.outline().unwrap().status(&input, meter), game.rules.status(&input, meter), "{rules}");
        }
        if solver.game().misere && round % 3 > 0 {
            continue;
        }
        let analysis = solver.analyze(Measure::Outcome, budget).unwrap();
        let law = analysis.outcome_law.unwrap_or_else(|| panic!("{rules}"));
        assert_eq!(law.evidence(), Evidence::Proved, "{rules}");
        assert_fits(&law, rules);
        let certificate = Certificate::from_text(&solver.certificate().unwrap().to_text()).unwrap();
        check(&certificate, &|_| {}, budget).unwrap().verdict.unwrap().iter().for_each(|law| assert_fits(law, rules));
    }
}

#[test]
fn counts_and_claims_go_through_formulas_and_automata() {
    let budget = &Budget::unlimited();
    let single = Selection { size: Int::ONE, is_ordered: true, modulus: None };
    let losses = |rules, to: u64| {
        let region = Region::Between { from: Int::ONE, to: to.into() };
        solver(rules, Method::Auto).count(&region, &single, budget).unwrap().losing
    };
    assert_eq!(losses(TRIPLES, 1 << 40), 267_914_296.into());
    assert_eq!(losses(FIBONACCI, 1 << 40), 57.into());
    let judged = |claim| solver(TRIPLES, Method::Auto).judge_claim(claim, Measure::Outcome, budget).unwrap();
    let Verdict::Proved(_, Some(certificate)) = judged("n & 2*n == 0") else { panic!("not proved") };
    assert!(check(&certificate, &|_| {}, budget).unwrap().verdict.is_ok());
    let Verdict::Refuted(found) = judged("n & 2*n == 0 and n < 2**40") else { panic!("not refuted") };
    assert_eq!(found.position, Position::heap(1u64 << 40));
}

#[test]
fn sums_of_inputs_are_sums_of_what_they_stand_for() {
    let budget = &Budget::unlimited();
    for (rules, outcome) in [
        ("start n -> split(n, n); n -> n - k for k in 1..n", Outcome::Lose),
        ("misere; start n -> split(1, 1); n -> n - k for k in 1..n", Outcome::Win),
        ("start n -> split(n, 0); n -> n if n > 0", Outcome::Draw),
    ] {
        let mut sums = SumSolver::new(vec![game(rules)], Options::default(), budget).unwrap();
        let solution = sums.solve(&[Component { game: 0, position: Position::heap(3) }], 1, budget).unwrap();
        assert_eq!((solution.outcome, solution.played.unwrap().len()), (outcome, 2), "{rules}");
        let mut solver = solver(rules, Method::Auto);
        let cell = solver.table(&3.into(), &3.into(), Measure::Outcome, budget).unwrap().cell(0);
        assert!([Cell::Endless(outcome), Cell::Value((outcome == Outcome::Win).into())].contains(&cell), "{rules}");
    }
}

#[test]
fn a_table_of_lists_holds_the_legal_inputs_with_the_values_of_brute_force() {
    let rules = "start xs: list -> (0, xs) if len(xs) > 0; \
        (top, xs: list) -> (xs[i], remove(xs, i)) for i in 0..len(xs)-1 if xs[i] > top";
    let (rows, budget) = (Rows { to: 2.into(), length: Some(3), ..Rows::default() }, &Budget::unlimited());
    let [mut auto, mut brute] = [Method::Auto, Method::Brute].map(|method| solver(rules, method));
    assert_eq!(auto.game().rules.status(&Position::List(Vec::new()), &mut budget.meter()), Ok(Status::Illegal));
    let [auto, brute] = [&mut auto, &mut brute].map(|it| it.table_of_rows(&rows, Measure::Grundy, budget).unwrap());
    assert_eq!(auto.len(), 3 + 9 + 27);
    for at in 0..auto.len() {
        let distinct = std::collections::BTreeSet::from_iter(auto.position(at).numbers().iter().cloned());
        let heap = distinct.into_iter().filter(|item| !item.is_zero()).count();
        assert_eq!([auto.cell(at), brute.cell(at)], [Cell::Value(heap.into()), Cell::Value(heap.into())]);
    }
}
