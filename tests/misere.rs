//! Misere quotients and genera, through the program and the library.
#![cfg(feature = "cli")]

mod common;

use common::{answer, run};
use serde_json::{Value, json};
use sprague::{Evidence, Game, Options, Outcome};

fn fields(answer: &Value, names: &[&str]) -> Value {
    names.iter().map(|name| answer[name].clone()).collect()
}

#[test]
fn published_quotients_are_found() {
    let names = ["order", "p_portion", "period", "preperiod", "evidence"];
    assert_eq!(fields(&answer(&["quotient", "0.15"], &[]).1, &names), json!([42, 12, 10, 66, "proved"]));
    let dawson = answer(&["quotient", "0.07", "--to", "33"], &[]).1;
    assert_eq!(fields(&dawson, &names), json!([638, 109, null, null, "computed"]));
}

#[test]
fn a_quotient_that_keeps_growing_is_undecided_with_its_orders() {
    let (status, found) = answer(&["quotient", "0.26"], &["--effort", "0.1"]);
    assert_eq!((status, &found["order"]), (3, &Value::Null));
    assert!(found["growth"].as_array().unwrap().contains(&json!({ "game": 0, "position": 25, "order": 72 })));
    assert!(found["reached"].as_u64() >= Some(25));
}

#[test]
fn rules_that_are_no_code_have_the_quotient_of_the_code_that_they_play() {
    let rows = "s: text -> split(s[0..i-1], s[i+k..]) for k in 1..2 for i in 0..len(s)-k";
    let found = answer(&["quotient", rows, "xxxxxxxxxxxx"], &[]).1;
    assert_eq!(found["relations"], answer(&["quotient", "kayles", "--to", "12"], &[]).1["relations"]);
    assert_eq!(found["order"], 24);
}

#[test]
fn the_quotient_of_a_position_holds_the_followers_that_its_simplest_form_lacks() {
    // Heap 3 equals 0 in misere play, and can move to Nim heaps of 1 and 2.
    for heap in ["3", "4"] {
        assert_eq!(answer(&["quotient", "sub:1,2", heap], &[]).1["order"], 6);
    }
}

#[test]
fn what_has_no_quotient_is_refused_with_its_cause() {
    for (arguments, status, cause) in [
        (&["quotient", "turning-turtles"][..], 2, "cancel"),
        (&["quotient", "n -> win if n == 1; n -> n - 1"], 2, "won at once"),
        (&["quotient", "kayles", "5", "--to", "9"], 2, "not both"),
        (&["quotient", "kayles", "--method", "brute"], 2, "brute"),
        (&["quotient", "welter", "--to", "3"], 2, "give the positions"),
        (&["quotient", "wythoff"], 3, "no periodicity theorem"),
        (&["quotient", "n -> (n + 1) % 3", "1"], 3, "for ever"),
        (&["table", "kayles", "--genus", "--to", "3", "--format", "bfile"], 2, "b-file"),
    ] {
        let (actual, _, message) = run(arguments, "");
        assert!(actual == status && message.contains(cause), "{arguments:?}: {actual} {message}");
    }
}

#[test]
fn the_library_multiplies_as_it_solves() {
    let (game, options) = (Game::new("kayles").unwrap().misere().unwrap(), Options::new());
    let quotient = game.quotient(&options).unwrap();
    for (one, other) in (0..30).flat_map(|one| (0..=one).map(move |other| (one, other))) {
        let product = quotient.product(quotient.pretending[one].1, quotient.pretending[other].1).unwrap();
        let solution = game.solve([one as u64, other as u64], &options).unwrap();
        assert_eq!(quotient.losing.contains(&product), solution.outcome == Outcome::Lose);
    }
    assert_eq!((quotient.product(40, 0), quotient.evidence), (None, Evidence::Proved));
    assert_eq!(quotient.certificate.unwrap().check(&options).unwrap().flaw, None);
    assert_eq!(game.genus_table(25..=25, &options).unwrap()[0].1.symbol, "1^731");
}
