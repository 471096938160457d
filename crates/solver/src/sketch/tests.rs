use std::sync::Arc;

use fastrand::Rng;
use sprague_core::budget::Work;
use sprague_core::game::{Game, Outcome, Source};
use sprague_core::syntax::parse_formula;
use sprague_games::catalog::{LoadOptions, load_game};
use sprague_proof::certificate::{Certificate, check};

use super::*;
use crate::{Component, Method, Options, Solver, SumSolver};

const NIM: &str = "xs: list -> replace(xs, i, v) for i in 0..len(xs)-1 for v in 0..xs[i]-1";
const GREEDY: &str = "xs: list -> replace(xs, i, v) for i in 0..len(xs)-1 if xs[i] == max(xs) for v in 0..xs[i]-1";

fn game(rules: &str) -> Game {
    load_game(rules, &LoadOptions::default(), &Budget::unlimited()).unwrap().played()
}

fn random_position(game: &Game, longest: usize, largest: u8, rng: &mut Rng) -> Position {
    let (shape, letters) = (game.shape(), game.program().unwrap().letters());
    let largest = if shape.has_text() { letters.len() as u8 - 1 } else { rng.u8(1..=largest) };
    let beside = (1..shape.parts().len()).map(|_| rng.u8(..3).into()).collect();
    Position::with_row(shape, beside, (0..rng.usize(..=longest)).map(|_| rng.u8(..=largest).into()).collect(), &letters)
}

/// No example is asked whether the formula is right, so only the prover stands between a false one and a law.
fn proof(game: &Game, text: &str, measure: Measure, effort: Work) -> Result<Law, String> {
    let (program, rng, budget) =
        (game.program().unwrap(), &mut Rng::with_seed(1), &Budget::unlimited().allowing(effort));
    let formula = parse_formula(Source::new("test", text), &program.coordinates, &program.definitions).unwrap();
    let positions: Vec<Position> = (0..400).map(|_| random_position(game, 9, 12, rng)).collect();
    let known = &mut Knowledge::new(game.clone(), Options::default(), budget);
    prove(known, &Form::Formula(Arc::new(formula), measure), measure, &positions, budget).unwrap()
}

const LAWS: [(&str, &str, &str); 16] = [
    (NIM, "nim_sum(xs) == 0", "nim_sum(xs) == 0 or sum(xs) == 1000001"),
    (
        GREEDY,
        "sum(xs) == 0 or count(xs, max(xs)) % 2 == 0",
        "sum(xs) == 0 or count(xs, max(xs)) % 2 == 0 and len(xs) < 30",
    ),
    (
        "misere; xs: list -> replace(xs, i, x - 1) for (i, x) in enumerate(xs) if x == max(xs)",
        "sum(xs) % 2 == 1",
        "sum(xs) % 2 == 0",
    ),
    (
        "xs: list -> replace(replace(xs, 0, xs[i]), i, xs[0] - 1) for i in 1..len(xs)-1 if xs[0] > 0",
        "len(xs) == 0 or xs[0] == min(xs)",
        "len(xs) == 0 or xs[0] == min(xs) and xs[0] < 1000000",
    ),
    (
        "xs: list -> replace(replace(xs, i, xs[i] - k), i - 1, xs[i - 1] + k) for i in 1..len(xs)-1 for k in 1..xs[i]",
        "nim_sum(xs[i] for i in 0..len(xs)-1 if i % 2 == 1) == 0",
        "nim_sum(xs[i] for i in 0..len(xs)-1 if i % 2 == 1 and i < 40) == 0",
    ),
    (
        "xs: list -> win if nim_sum(xs) == 0; xs: list -> remove(xs, i) for i in 0..len(xs)-1",
        "nim_sum(xs) != 0 and len(xs) % 2 == 1",
        "len(xs) % 2 == 1",
    ),
    (
        "xs: list -> replace(xs, i, xs[i] - k) for i in 0..len(xs)-1 for k in 1..2 if xs[i] == max(xs) and k % 2 == 1",
        "sum(xs) % 2 == 0",
        "sum(xs) % 2 == 0 and len(xs) != 77",
    ),
    (
        "(last, xs: list) -> (i + 1, replace(xs, i, xs[i] - 1)) for i in 0..len(xs)-1",
        "sum(x % 2 for x in xs) % 2 == 0",
        "sum(x % 2 for x in xs) % 2 == 0 or last == 500",
    ),
    (
        "start xs: list -> xs if all(x < 2 for x in xs); xs: list -> remove(remove(xs, i + 1), i) for i in 0..len(xs)-2 if xs[i] == 1 or xs[i] == 0",
        "len(xs) % 4 < 2",
        "len(xs) % 4 == 0",
    ),
    (
        "xs: list -> remove(xs, i) for i in 0..len(xs)-1 if xs[i] == min(xs) if xs[i] % 2 == 0 or xs[i] % 2 == 1",
        "len(xs) % 2 == 0",
        "len(xs) % 2 == 0 and len(xs) < 1000",
    ),
    ("xs: list -> xs[k..] for k in 1..min(3, len(xs))", "len(xs) % 4 == 0", "len(xs) % 8 == 0"),
    (
        "s: text -> replace(s, i, \"b\") for i in 0..len(s)-1 if s[i] == \"a\"",
        "count(s, \"a\") % 2 == 0",
        "count(s, \"a\") % 2 == 0 and \"z\" not in s",
    ),
    ("xs: list -> replace(xs, 0, v) for v in 0..xs[0]-1", "xs[0] == 0", "xs[-1] == 0"),
    (
        "xs: list -> remove(replace(xs, j, xs[i] + xs[j]), i) for i in 0..len(xs)-1 for j in 0..i-1",
        "len(xs) % 2 == 1 or len(xs) == 0",
        "len(xs) % 2 == 1",
    ),
    (
        "xs: list -> remove(xs, i) + [a, xs[i] - a] for i in 0..len(xs)-1 for a in 1..xs[i]-1",
        "sum(x > 0 and x % 2 == 0 for x in xs) % 2 == 0",
        "(sum(xs) - len(xs)) % 2 == 0",
    ),
    (
        "xs: list -> replace(xs, i, xs[i] - k) for i in 0..len(xs)-1 for k in 1..3 if xs[i] > 0 and all(x == 0 for x in xs[0..i-1]) and len(xs) == 1",
        "len(xs) != 1 or xs[0] % 4 == 0",
        "len(xs) == 0 or xs[0] % 4 == 0",
    ),
];

#[test]
fn true_laws_are_proved_with_a_certificate_and_false_ones_are_not() {
    for (rules, truth, falsehood) in LAWS {
        let game = &game(rules);
        let law =
            proof(game, truth, Measure::Outcome, Work::seconds(10)).unwrap_or_else(|why| panic!("{rules}: {why}"));
        let text = Certificate::new(game.program().unwrap(), game.misere, [&law]).unwrap().to_text();
        let checked =
            |text: &str| check(&Certificate::from_text(text).unwrap(), &|_| {}, &Budget::unlimited()).unwrap();
        assert!(checked(&text).verdict.is_ok(), "{text}");
        let without_hints = text[..text.find("\"hints").unwrap()].to_owned()
            + "\"hints\":[],"
            + &text[text.find("\"invariants").unwrap()..];
        assert!(checked(&without_hints).verdict.is_err(), "{text}");
        assert!(proof(game, falsehood, Measure::Outcome, Work::millis(400)).is_err(), "{falsehood}");
    }
}

#[test]
fn grundy_values_are_proved_too() {
    assert!(proof(&game(NIM), "nim_sum(xs)", Measure::Grundy, Work::seconds(10)).is_ok());
    assert!(proof(&game(NIM), "2 * nim_sum(xs)", Measure::Grundy, Work::seconds(1)).is_err());
}

#[test]
fn an_induction_that_holds_proves_nothing_where_play_may_not_end() {
    let game = game("xs: list -> replace(xs, i, xs[i] + d) for i in 0..len(xs)-1 if len(xs) > 4 for d in {-1, 1}");
    let reason = proof(&game, "len(xs) < 5 or sum(xs) % 2 == 0", Measure::Outcome, Work::seconds(10)).unwrap_err();
    assert!(reason.contains("play ends"), "{reason}");
}

/// Some of these rules change at length 6 or at item 11, beyond the cases that pick the formula but within reach of brute force.
#[test]
fn what_is_proved_of_random_games_is_true() {
    let (rng, budget, mut proved) = (&mut Rng::with_seed(2), &Budget::unlimited(), 0);
    let guards = [
        "1",
        "xs[i] == max(xs)",
        "xs[i] == min(xs)",
        "i == 0",
        "xs[i] > 1",
        "len(xs) < 6",
        "xs[i] != 11",
        "xs[i] % 2 == 1",
    ];
    let results = [
        "replace(xs, i, xs[i] - 1) #",
        "replace(xs, i, xs[i] - k) # for k in {1, 3}",
        "replace(xs, i, v) # for v in 0..xs[i]-1",
        "remove(xs, i) #",
        "remove(xs, i) + [xs[i] - 1] #",
        "replace(xs, i, 0) # if xs[i] > 0",
    ];
    let laws = [
        "sum(xs) % 2 == 0",
        "sum(xs) % 2 == 1",
        "len(xs) % 2 == 0",
        "nim_sum(xs) == 0",
        "sum(x % 2 for x in xs) % 2 == 0",
        "sum(x > 0 for x in xs) % 2 == 0",
        "sum(x > 1 for x in xs) % 2 == 0",
        "sum(xs) == 0 or count(xs, max(xs)) % 2 == 0",
        "len(xs) == 0 or xs[0] % 2 == 0",
        "len(xs) == 0 or xs[0] == 0",
    ];
    for _ in 0..60 {
        let pick = format!("for i in 0..len(xs)-1 if {}", rng.choice(guards).unwrap());
        let misere = if rng.u8(..6) == 0 { "misere; " } else { "" };
        let game = &game(&format!("{misere}xs: list -> {}", rng.choice(results).unwrap().replace('#', &pick)));
        let mut brute = Solver::new(game.clone(), Options { method: Method::Brute, ..Options::default() }, budget);
        let mut cases = |count: usize, longest: usize, largest: u8| {
            let positions = (0..count).map(|_| random_position(game, longest, largest, rng));
            positions.map(|it| (brute.value(&it, Measure::Outcome, budget).unwrap().value, it)).collect::<Vec<_>>()
        };
        let (near, far) = (cases(12, 3, 3), [cases(12, 7, 1), cases(40, 2, 13)].concat());
        for text in laws {
            let formula = parse_formula(Source::new("test", text), &["xs".to_owned()], game.definitions()).unwrap();
            let form = Form::Formula(Arc::new(formula), Measure::Outcome);
            let fits = |cases: &[(Int, Position)]| {
                cases.iter().all(|(value, it)| form.value(it, &mut budget.meter()).as_ref() == Ok(value))
            };
            if fits(&near) && proof(game, text, Measure::Outcome, Work::millis(500)).is_ok() {
                assert!(fits(&far), "{}: {text}", game.name);
                proved += 1;
            }
        }
    }
    assert!(proved > 20, "{proved}");
}

#[test]
fn a_hint_that_fails_makes_no_move_and_a_huge_one_no_hang() {
    let verdict = |rules: &str, law: &str, hints: &str, invariant: &str| {
        let text = format!(
            r#"{{"format":"sprague-certificate","version":1,"rules":"{rules}","params":{{}},"misere":false,"claims":[],
            "laws":[{{"measure":"outcome","form":{{"formula":{{"text":"{law}","gives":"outcome"}}}},
            "proof":{{"lists":{{"hints":[{hints}],"invariants":["{invariant}"],"ranking":["len(xs)"]}}}}}}]}}"#
        );
        check(&Certificate::from_text(&text).unwrap(), &|_| {}, &Budget::unlimited()).unwrap().verdict.map(drop)
    };
    let (rules, law) = (
        "xs: list -> ys if len(xs) >= 5 for ys in [xs[0..len(xs)-2]]",
        "len(xs) <= 4 or sum(1 for x in xs) != len(xs)",
    );
    assert!(verdict(rules, law, r#"[0,["remove(xs, len(xs))"]]"#, "1").is_err());

    let loops: String = (0..30).map(|at| format!(" for x{at} in xs")).collect();
    let doublings: String = (0..30).map(|at| format!(" let a{} = (a{at}, a{at})", at + 1)).collect();
    let total = (0..30).map(|at| format!("x{at}")).collect::<Vec<_>>().join(" + ");
    for invariant in [format!("any({total} == 7{loops})"), format!("any(1 for a0 in [len(xs)]{doublings})")] {
        assert!(verdict("xs: list -> xs[1..] if len(xs) > 0", "len(xs) == 0", "[0,[]]", &invariant).is_err());
    }
}

#[test]
fn hints_give_a_move_through_a_conjecture_too() {
    let nimble =
        game("xs: list -> replace(replace(xs, i, xs[i] - 1), j, xs[j] + 1) for i in 0..len(xs)-1 for j in 0..i-1");
    let (budget, options) = (&Budget::unlimited(), Options { method: Method::Law, guess: true, strict: false });
    let position = Position::List((0..5000).map(|at| Int::from(at == 4321 || at == 1234)).collect());
    let mut solver = SumSolver::new(vec![nimble], options, budget).unwrap();
    let solution = solver.decide(&[Component { game: 0, position }], 1, budget).unwrap();
    assert_eq!(
        solution.moves[0].to,
        [Position::List((0..5000).map(|at| Int::from(2 * u8::from(at == 1234))).collect())]
    );
}

#[test]
fn a_hint_into_all_subsets_of_a_long_list_is_given_up() {
    let rules = "xs: list -> [xs[i] - (i in s) for i in 0..len(xs)-1] for s in subsets(0..len(xs)-1) if len(s) > 0";
    let (budget, options) =
        (&Budget::unlimited().allowing(Work::seconds(20)), Options { method: Method::Law, guess: true, strict: false });
    let sum = [Component { game: 0, position: Position::List(vec![Int::ONE; 40]) }];
    let solution = SumSolver::new(vec![game(rules)], options, budget).unwrap().decide(&sum, 1, budget).unwrap();
    assert!(solution.outcome == Outcome::Win && budget.spent() < Work::seconds(5));
}
