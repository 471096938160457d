//! Computed and proved answers that are easy to get wrong, each with its right value.
#![cfg(feature = "cli")]

use std::collections::HashMap;

use serde_json::json;
use sprague::{Evidence, Game, Method, Options, Outcome};

use crate::common::{answer, run};

mod common;

const SUM_OF_A_SET: &str = "xs: list -> replace(xs, i, xs[i] - 1) for i in 0..len(xs)-1 if sum({x for x in xs}) > 1";

#[test]
fn a_set_holds_a_number_once() {
    assert_eq!(answer(&["solve", SUM_OF_A_SET, "[1,1]"], &[]).1["outcome"], "lose");
    let (status, huge) = answer(&["solve", SUM_OF_A_SET, "[1e18,1e18]"], &["--effort", "1"]);
    assert!(status == 3 || huge["outcome"] == "lose", "{huge}");
    for method in ["auto", "brute"] {
        let counts = answer(&["count", SUM_OF_A_SET, "--length", "2", "--to", "3"], &["--method", method]).1;
        assert_eq!((&counts["winning"], &counts["losing"]), (&json!(8), &json!(8)));
    }
}

#[test]
fn lists_that_change_their_length_are_counted() {
    let rules = "xs: list -> remove(xs, i) for i in 0..len(xs)-1 if xs[i] > 0; xs: list -> win if xs == [2, 2, 2]";
    // A list wins with an odd number of positive items: 3 * 2 with one, and 8 with three.
    let counts = answer(&["count", rules, "--length", "3", "--to", "2"], &[]).1;
    assert_eq!((&counts["winning"], &counts["losing"]), (&json!(14), &json!(13)));
}

/// Lists the other coins that a move at a place may turn.
type Turned = fn(u32) -> Vec<u32>;

/// On a real row, given as the bits of its heads.
fn row_wins(row: u32, turned: Turned, misere: bool, known: &mut HashMap<u32, bool>) -> Vec<u32> {
    let heads = (0..32).filter(|place| row >> place & 1 == 1);
    let options = heads.flat_map(|place| turned(place).into_iter().map(move |others| row ^ 1 << place ^ others));
    let mut loses = |next: &u32| match known.get(next) {
        Some(&loses) => loses,
        None => {
            let loses = if *next == 0 { !misere } else { row_wins(*next, turned, misere, known).is_empty() };
            *known.entry(*next).or_insert(loses)
        }
    };
    options.filter(|next| loses(next)).collect()
}

#[test]
fn coin_games_play_as_on_a_real_row() {
    let turtles = |place: u32| (1..place).map(|other| 1 << other).chain([0]).collect();
    let mock_turtles = |place: u32| (0..1u32 << place).filter(|others| others.count_ones() <= 2).collect();
    let ruler = |place: u32| (1..=place).map(|first| (1 << place) - (1 << first)).collect();
    let games: [(&str, u32, Turned); 3] =
        [("turning-turtles", 1, turtles), ("mock-turtles", 0, mock_turtles), ("ruler", 1, ruler)];
    for ((name, first, turned), misere) in games.into_iter().flat_map(|game| [(game, false), (game, true)]) {
        let (game, mut known) = (Game::new(name).unwrap(), HashMap::new());
        let game = if misere { game.misere().unwrap() } else { game };
        for row in (1..64).map(|row| row << first) {
            let heads: Vec<u32> = (0..32).filter(|place| row >> place & 1 == 1).collect();
            let moves = row_wins(row, turned, misere, &mut known).len();
            // Two more heads at one place are none.
            for sum in [heads.clone(), [&[3], &heads[..], &[3]].concat()] {
                let solution = game.solve(sum, &Options::new()).unwrap();
                let found = (solution.outcome == Outcome::Win, solution.winning_move_count);
                assert_eq!(found, (moves > 0, Some((moves as u64).into())), "{name} {heads:?}, misere: {misere}");
            }
        }
    }
}

#[test]
fn heads_cancel_within_one_row_only() {
    assert_eq!(answer(&["solve", "turning-turtles", "2", "3", "--misere"], &[]).1["outcome"], "lose");
    assert_eq!(answer(&["solve", "turning-turtles", "2", "2", "--misere"], &[]).1["outcome"], "win");
    assert_eq!(
        answer(&["solve", "turning-turtles", "2", "+", "turning-turtles", "2", "--misere"], &[]).1["outcome"],
        "lose"
    );
    let (_, dialogue, _) = run(&["play", "turning-turtles", "2", "3"], "3 -> 2\n");
    assert!(dialogue.contains("Position: nothing\nI cannot move. You win."), "{dialogue}");
}

#[test]
fn tokens_that_cancel_on_a_cycle_are_one_game() {
    let outcome = |rules: &str| answer(&["solve", rules, "0", "1"], &[]).1["outcome"].clone();
    assert_eq!((outcome("n -> 1 - n"), outcome("cancel; n -> 1 - n")), (json!("draw"), json!("win")));
    assert_eq!(run(&["solve", "cancel; n -> n - 1; n -> win if n == 3", "5"], "").0, 2);
}

#[test]
fn the_outcomes_of_parts_are_not_added() {
    let brute = Game::new("grundy").unwrap().solve([1500], &Options::new().method(Method::Brute)).unwrap();
    assert_eq!((brute.evidence, brute.winning_move_count), (Evidence::Computed, Some(13.into())));
    let call = ["solve", "grundy", "1500", "--method", "law", "--guess", "--effort", "1"];
    let (status, by_law) = answer(&call, &[]);
    let all = answer(&call[..3], &[]).1;
    let is_winning = |found| all["winning_moves"].as_array().unwrap().contains(found);
    assert!(status == 3 || by_law["winning_moves"].as_array().unwrap().iter().all(is_winning), "{by_law}");
    assert!(by_law["winning_move_count"].is_null() || by_law["winning_move_count"] == 13);
}

#[test]
fn every_statement_of_a_law_names_its_parameters() {
    let rules = "param k = 3; param S = {1}; n -> n - s for s in S + {k}";
    for (call, path) in [
        (&["prove", rules, "--losing", "n % (k + 1) % 2 == 0"][..], "/params"),
        (&["prove", rules, "--losing", "n == 0"], "/params"),
        (&["analyze", rules], "/outcome_law/params"),
    ] {
        assert_eq!(answer(call, &[]).1.pointer(path), Some(&json!({ "k": 3, "S": [1] })));
        assert!(run(call, "").1.contains("with k = 3, S = {1}"), "{call:?}");
    }
    assert!(run(&["solve", rules, "1e18"], "").1.contains("with k = 3"));
    let across = "param m = 3; param top = m + 1; param least = 1; n -> n - k for k in least..m";
    let law = answer(&["analyze", across, "--vary", "m=1..12", "--outcomes"], &[]).1;
    assert_eq!(law["outcome_law"]["params"], json!({ "least": 1 }));
}

#[test]
fn a_rule_on_very_many_coordinates_stays_within_its_effort() {
    for arity in [30, 1000] {
        let rest: String = (1..arity).map(|axis| format!(", x{axis}")).collect();
        let rules = format!("(x0{rest}) -> (x0 - 1{rest})");
        let position = |first: &str| format!("({first}{})", ", 5".repeat(arity - 1));
        assert_eq!(answer(&["solve", &rules, &position("7")], &[]).1["outcome"], "win");
        let (status, huge) = answer(&["solve", &rules, &position("1e18")], &["--effort", "0.3"]);
        assert!(status == 3 || huge["outcome"] == "lose", "{huge}");
    }
}
