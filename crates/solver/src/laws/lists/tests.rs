//! Laws of lists against brute force, rules that change far out, and claims.

use std::sync::Arc;

use fastrand::Rng;
use sprague_core::budget::{Budget, Work};
use sprague_core::game::{Game, Int, Position, Status};
use sprague_games::catalog::{LoadOptions, load_game};
use sprague_proof::law::{Law, Measure};

use super::list_law_of_starts;
use crate::direct::Searcher;
use crate::knowledge::Knowledge;
use crate::laws::search_for_law;
use crate::{Failure, Method, Options, Solver, Verdict};

const GREEDY_NIM: &str = "xs: list -> replace(xs, i, v) for i in 0..len(xs)-1 if xs[i] == max(xs) for v in 0..xs[i]-1";

fn game(rules: &str) -> Game {
    load_game(rules, &LoadOptions::default(), &Budget::unlimited()).unwrap()
}

/// Of the inputs, if there is a `start`. It comes with the notes of an undecided answer.
pub fn law_of(rules: &str, measure: Measure, millis: u64) -> (Option<Arc<Law>>, String) {
    let (game, budget) = (game(rules), &Budget::unlimited().allowing(Work::millis(millis)));
    let known = &mut Knowledge::new(game.played(), Options::default(), budget);
    let law = match game.has_start() {
        true => list_law_of_starts(known, measure, budget).unwrap(),
        false => search_for_law(known, measure, budget).map(|_| known.laws.get(measure).cloned()).unwrap(),
    };
    (law, known.undecided(None, measure).to_string())
}

/// How many random lists brute force solved with so much work, and one at which the law is wrong.
pub fn against_brute_force(rules: &str, law: &Law, millis: u64) -> (usize, Option<Position>) {
    let (game, rng, budget) =
        (game(rules), &mut Rng::with_seed(7), &Budget::unlimited().allowing(Work::millis(millis)));
    let (played, mut solved, mut limit) = (game.played(), 0, 8);
    let mut brute = Searcher::new(&played, Method::Brute, None);
    while budget.charge(Work::nanos(20_000)).is_ok() {
        // The lists grow for as long as they are solved.
        let (length, bits) = (rng.usize(1..=limit.min(20)), rng.usize(1..=limit));
        let (top, least) = ((1 << (bits / length).clamp(1, 7)) + rng.u32(..2), rng.u32(..2));
        let list = Position::List((0..length).map(|_| rng.u32(least..=top).into()).collect());
        let Ok(parts) = game.started(&list, budget) else { continue };
        let value = match played.rules.status(&parts[0], &mut budget.meter()) {
            Ok(Status::Open | Status::End) => brute.value(&parts, &budget.allowing(Work::millis(millis / 20))).ok(),
            _ => continue,
        };
        limit = if value.is_some() { (limit + usize::from(solved % 50 == 0)).min(30) } else { (limit - 1).max(8) };
        if let Some(value) = value {
            solved += 1;
            if law.value(&list, &mut Budget::unlimited().meter()).unwrap() != law.measure().of(value.into()) {
                return (solved, Some(list));
            }
        }
    }
    (solved, None)
}

pub fn random_rules(rng: &mut Rng) -> String {
    let mut pick = |choices: &[&str]| {
        let chosen = choices[rng.usize(..choices.len())];
        chosen.replace('C', &rng.u8(2..5).to_string()).replace('D', &rng.u8(4..14).to_string())
    };
    let has_turns = pick(&["", "", "", "t"]) == "t";
    let count = pick(&["", "", "2"]).len() + 1;
    let rules: Vec<String> = (0..count)
        .map(|_| {
            let (result, clauses) = pick(&[
                "replace(xs, i, v) | for v in 0..xs[i]-1",
                "replace(xs, i, xs[i] - k) | for k in 1..C",
                "replace(xs, i, xs[i] - k) | for k in {1, D}",
                "replace(xs, i, xs[i] - 1) |",
                "replace(xs, i, xs[i] / C) | if xs[i] > 0",
                "remove(xs, i) |",
                "xs[0..i-1] |",
                "remove(remove(xs, i), 0) | if i > 0",
                "[x - 1 for x in xs] |",
                "[x for x in xs if x < xs[i]] |",
                "replace(replace(xs, i, xs[i] - k), i - 1, xs[i-1] + k) | if i > 0 for k in 1..min(xs[i], C)",
                "remove(replace(xs, i - 1, xs[i-1] + xs[i]), i) | if i > 0",
                "replace(replace(xs, i, xs[i] - 1), j, xs[j] - 1) | for j in 0..i-1",
            ])
            .split_once('|')
            .map(|(result, clauses)| (result.to_owned(), clauses.to_owned()))
            .unwrap();
            let condition = pick(&[
                "1",
                "1",
                "xs[i] == max(xs)",
                "xs[i] == min(xs)",
                "i == 0",
                "i == 0 or i == len(xs) - 1",
                "i % 2 == 0",
                "xs[i] % 2 == 1",
                "xs[i] % C != 0",
                "xs[i] >= xs[0]",
                "xs[i] != D",
                "xs[i] < D or i == 0",
                "len(xs) < D or i == 0",
                "sum(xs) % D != 0",
                "count(xs, xs[i]) < C",
                "xs[i] <= len(xs)",
            ]);
            let (pattern, result, turn) = match has_turns {
                true => (
                    "(t, xs: list)",
                    format!("(1 - t, {result})"),
                    pick(&["1", "xs[i] % 2 == t", "t == 0 or xs[i] > 1"]),
                ),
                false => ("xs: list", result, "1".to_owned()),
            };
            format!("{pattern} -> {result} for i in 0..len(xs)-1 if {turn} if {condition} {clauses}")
                .replace(" if 1 ", " ")
        })
        .collect();
    let start = match has_turns {
        true => "start xs: list -> (0, xs) if len(xs) > 0; ".to_owned(),
        false => pick(&["", "", "start xs: list -> xs if len(xs) > 0 and min(xs) > 0; "]),
    };
    format!("{}{start}{}", pick(&["", "", "", "misere; "]), rules.join("; "))
}

#[test]
fn the_laws_of_random_games_agree_with_brute_force() {
    let mut found = 0;
    for seed in 0..12 {
        let rules = random_rules(&mut Rng::with_seed(seed));
        if let (Some(law), _) = law_of(&rules, Measure::Outcome, 500) {
            let (solved, wrong) = against_brute_force(&rules, &law, 100);
            assert!(solved > 50 && wrong.is_none(), "{rules}: {} at {wrong:?}", law.text());
            found += 1;
        }
    }
    assert!(found >= 3, "{found}");
}

#[test]
fn contest_games_get_their_short_laws() {
    let heaps = "start xs: list -> xs if len(xs) > 0 and min(xs) > 0; ";
    for (rules, measure, formula) in [
        (GREEDY_NIM, Measure::Outcome, "sum(xs) == 0 or count(xs, max(xs)) % 2 == 0"),
        (
            &format!("{heaps}xs: list -> [x for x in remove(xs, i) if x >= xs[i]] for i in 0..len(xs)-1"),
            Measure::Outcome,
            "all(x % 2 == 0 for x in multiplicities(xs))",
        ),
        (
            "xs: list -> win if nim_sum(xs) == 0; xs: list -> remove(xs, i) for i in 0..len(xs)-1",
            Measure::Outcome,
            "len(xs) % 2 == 1 and nim_sum(xs) != 0",
        ),
        (
            "xs: list -> replace(replace(xs, i, xs[i] - 1), j, xs[j] + 1) for i in 0..len(xs)-1 for j in 0..i-1",
            Measure::Grundy,
            "nim_sum(i for i in 0..len(xs) - 1 if xs[i] % 2 == 1)",
        ),
        (
            r#"s: text -> s[i+1..] for i in 0..len(s)-1 if s[i] in "aeiou""#,
            Measure::Outcome,
            r#"all(x not in "aeiou" for x in s)"#,
        ),
        (r#"s: text -> remove(s, i) for i in 0..len(s)-1 if s[i] == "a""#, Measure::Grundy, r#"count(s, "a") % 2"#),
    ] {
        let (law, notes) = law_of(rules, measure, 5000);
        assert_eq!(law.expect(&notes).formula().unwrap().to_string(), formula);
    }
}

#[test]
fn rules_that_change_far_out_get_no_false_law() {
    let far = |first: u32, length: usize| {
        Position::List([first].into_iter().chain(std::iter::repeat(0)).take(length).map(Int::from).collect())
    };
    // With moves of 1 alone, both lists would be won. Each of these rules makes one of them a loss.
    let (long, large) = (far(1_000_000_005, 40), far(1_000_005, 2));
    for (amounts, loss) in [
        ("1..(if len(xs) < 30 then 1 else 2)", &long),
        ("1..1 + len(xs) / 30", &long),
        ("{if len(xs) * len(xs) < 900 + 0 * i then 1 else 1e9 + 6}", &long),
        ("{if xs[i] < 1e6 then 1 else 2}", &large),
        ("{1} if xs[i] != 1e6 + 5", &large),
    ] {
        let (moved, clauses) = ("replace(xs, i, xs[i] - k)", format!("for i in 0..len(xs)-1 for k in {amounts}"));
        for rules in [
            format!("xs: list -> {moved} {clauses}"),
            format!("start xs: list -> (0, xs); (t, xs: list) -> (1 - t, {moved}) {clauses}"),
        ] {
            let value =
                law_of(&rules, Measure::Outcome, 700).0.map(|law| law.value(loss, &mut Budget::unlimited().meter()));
            assert!(value.is_none_or(|value| value.unwrap().is_zero()), "{rules}");
        }
    }
}

#[test]
fn a_start_that_changes_far_out_gets_no_law() {
    let rules = "start xs: list -> (if max(xs + [0]) < 1e6 then 1 else 2, xs); \
                 (m, xs: list) -> (m, replace(xs, i, xs[i] - k)) for i in 0..len(xs)-1 for k in 1..m";
    let (law, notes) = law_of(rules, Measure::Outcome, 3000);
    assert!(law.is_none() && notes.contains("was dropped"), "{notes}");
}

/// It loses when the length is odd or all multiplicities are even. Up to six items, the least multiplicity tells that too.
#[test]
fn a_guess_that_only_long_lists_tell_from_its_rival_is_not_trusted() {
    let rules = "start xs: list -> (len(xs), xs + [0] * len(xs)) if len(xs) > 0 and min(xs) > 0; \
                 (bags, xs: list) -> (bags - 1, remove(replace(xs, j, xs[j] + xs[i]), i)) \
                 for i in 0..bags-1 for j in bags..len(xs)-1; (0, xs: list) -> win if nim_sum(xs) != 0";
    let win = Position::List([1, 1, 2, 2, 2, 3, 3, 3].map(Int::from).into());
    match law_of(rules, Measure::Outcome, 5000) {
        (Some(law), _) => assert!(law.value(&win, &mut Budget::unlimited().meter()).unwrap().is_one()),
        (None, notes) => assert!(notes.contains("another fits them as well"), "{notes}"),
    }
}

#[test]
fn without_a_law_the_smallest_losses_are_shown() {
    let rules = "xs: list -> replace(xs, i, xs[i] - k * k) for i in 0..len(xs)-1 if xs[i] == max(xs) for k in 1..xs[i]";
    let (law, notes) = law_of(rules, Measure::Outcome, 300);
    assert!(law.is_none() && notes.contains("are [] [0] [2] [5] [7] [0, 0] "), "{notes}");
}

fn judged(rules: &str, claim: &str) -> Result<Verdict, Failure> {
    let budget = &Budget::unlimited();
    Solver::new(game(rules), Options::default(), budget).judge_claim(claim, Measure::Outcome, budget)
}

#[test]
fn a_false_claim_gets_its_smallest_counterexample() {
    let pairs = "s: text -> remove(remove(s, i), i) for i in 0..len(s)-2 if s[i] == s[i+1]";
    let positive = format!("start xs: list -> xs if len(xs) > 0 and min(xs) > 0; {GREEDY_NIM}");
    for (rules, claim, smallest) in [
        (GREEDY_NIM, "nim_sum(xs) == 0", "[1, 2, 2]"),
        (GREEDY_NIM, "len(xs) == 0 or count(xs, max(xs)) % 2 == 0", "[0]"),
        (&positive, "len(xs) % 2 == 0", "[1, 2]"),
        (pairs, "len(s) % 4 < 2", "\"ab\""),
    ] {
        let Ok(Verdict::Refuted(found)) = judged(rules, claim) else { panic!("{claim}") };
        assert_eq!(found.position.to_string(), smallest);
    }
}

#[test]
fn a_claim_that_fails_only_far_out_is_refuted() {
    for exception in ["len(xs) == 23", "sum(xs) > 1e9"] {
        let verdict = judged(GREEDY_NIM, &format!("sum(xs) == 0 or count(xs, max(xs)) % 2 == 0 or {exception}"));
        assert!(matches!(verdict, Ok(Verdict::Refuted(_) | Verdict::RefutedNear(_))), "{exception}");
    }
}

#[test]
fn a_true_claim_stands_and_a_faulty_one_names_its_position() {
    let verdict = judged(GREEDY_NIM, "sum(xs) == 0 or count(xs, max(xs)) % 2 == 0");
    assert!(matches!(verdict, Ok(Verdict::Proved(..) | Verdict::Conjectured(_))));
    let Err(Failure::Input(fault)) = judged(GREEDY_NIM, "count(xs, max(xs)) % 2 == 0") else { panic!() };
    assert!(fault.to_string().contains("at []"), "{fault}");
}
