//! Certificates, whole and tampered with.

use serde_json::{Value, json};
use sprague_proof::certificate::{Certificate, check};

use super::*;

const GAMES: [(&str, bool); 9] = [
    ("sub:2,7", false),
    ("sub:1,4,10", true),
    ("0.137", false),
    ("0.B8", false),
    ("allbut:2,3", false),
    ("param m = 3; n -> n - k for k in 1..m; n -> illegal if n == 5", false),
    ("n -> n - 1; n -> n / 2 if n > 0", false),
    ("(n, q) -> (n - k, 2*k) for k in 1..min(n, q)", false),
    ("(a, b) -> (a - k, b) for k in 1..a; (a, b) -> (a, b - k) for k in 1..b", true),
];

fn certificate(spec: &str, misere: bool) -> String {
    let mut solver = solver(spec, misere);
    let finest = if solver.known.game.shape().arity() == Some(1) { Measure::Grundy } else { Measure::Outcome };
    solver.analyze(finest, &within(20_000)).unwrap();
    solver.certificate().unwrap().to_text()
}

/// Whether the certificate is accepted; if it is, everything that it proves must be true.
fn is_accepted(text: &str, budget: &Budget) -> bool {
    let checked = Certificate::from_text(text).ok().and_then(|certificate| check(&certificate, &|_| (), budget).ok());
    let Some((Ok(laws), game)) = checked.map(|checked| (checked.verdict, checked.game)) else { return false };
    let side = match game.shape().arity() {
        Some(1) if game.program().unwrap().splits() => 60,
        Some(1) => 200,
        _ => 25,
    };
    laws.iter().for_each(|law| assert_law_holds(law, &game, side));
    true
}

/// Every certificate that differs from this one in one number, flag, word or digit of a text.
fn tampered(value: &Value) -> Vec<Value> {
    match value {
        Value::Number(number) => [number.as_i64().unwrap() + 1, number.as_i64().unwrap() - 1].map(Value::from).into(),
        Value::Bool(flag) => vec![(!flag).into()],
        Value::String(text) if ["grundy", "outcome"].contains(&text.as_str()) => {
            vec![if text == "grundy" { "outcome" } else { "grundy" }.into()]
        }
        Value::String(text) => {
            let digits = text.char_indices().filter_map(|(at, c)| Some((at, c.to_digit(10)?)));
            digits
                .map(|(at, digit)| format!("{}{}{}", &text[..at], digit + 1, &text[at + 1..]).into())
                .chain(["0".into()])
                .collect()
        }
        Value::Null => Vec::new(),
        Value::Array(items) => (0..items.len()).flat_map(|at| changed_at(value, at)).collect(),
        Value::Object(fields) => fields.keys().flat_map(|key| changed_at(value, key)).collect(),
    }
}

fn changed_at(whole: &Value, place: impl serde_json::value::Index + Copy) -> Vec<Value> {
    let with = |part: Value| {
        let mut changed = whole.clone();
        changed[place] = part;
        changed
    };
    tampered(&whole[place]).into_iter().map(with).collect()
}

#[test]
fn a_changed_certificate_is_rejected_or_still_true() {
    for (spec, misere) in GAMES {
        let text = certificate(spec, misere);
        assert!(is_accepted(&text, &Budget::unlimited()), "{text}");
        let variants = tampered(&serde_json::from_str(&text).unwrap());
        let accepted = variants.iter().filter(|variant| is_accepted(&variant.to_string(), &within(300))).count();
        assert!(accepted < variants.len() * 3 / 4, "{spec}: {accepted} of {} were accepted", variants.len());
    }
}

#[test]
fn a_comment_cannot_hide_part_of_a_claim() {
    // Word for word each is the law's own formula, but for the line break after a `#`.
    let with_law = |law: &str, claim: &str| {
        let law = json!({"measure": "outcome", "form": {"formula": {"text": law, "gives": "outcome"}},
            "proof": {"induction": {"ranking": ["n"]}}});
        let certificate = json!({"format": "sprague-certificate", "version": 1, "rules": "n -> n - 1", "params": {},
            "misere": false, "laws": [law], "claims": [{"measure": "outcome", "formula": claim}]});
        is_accepted(&certificate.to_string(), &Budget::unlimited())
    };
    let (cut_short, continued) = ("n % 4 == 0 # or n % 4 == 2", "n % 4 == 0 #\nor n % 4 == 2");
    assert!(with_law(continued, continued));
    assert!(!with_law(continued, cut_short));
    assert!(!with_law("n % 2 == 0 # or n == 7", "n % 2 == 0 #\nor n == 7"));
}

#[test]
fn a_certificate_comes_back_as_the_same_game() {
    let budget = Budget::unlimited();
    for (rules, given) in [
        (r#"param P = "a^b"; n -> n - k for k in 1..len(P)"#, None),
        (r#"param P = "a"; n -> n - k for k in 1..len(P)"#, Some(r#""a^b""#)),
        ("param P = {1, 2}; n -> n - P", Some("(2)")),
        ("param P = remove((1, 2), 1); n -> n - s for s in P", None),
        ("param P = 3000000; P -> end if P == 0; n -> n - s for s in 1..n if n > P", None),
    ] {
        let params = given.map(|text| ("P".to_owned(), text.to_owned())).into_iter().collect();
        let game = load_game(rules, &LoadOptions { params, ..LoadOptions::default() }, &budget).unwrap();
        let mut solver = Solver::new(game, Options::default(), &budget);
        let law = solver.analyze(Measure::Outcome, &within(5000)).unwrap().outcome_law.unwrap();
        let checked = check(&solver.certificate().unwrap(), &|_| (), &budget).unwrap();
        assert_eq!(checked.verdict.expect(rules)[0].outcomes().text(), law.text(), "{rules}");
    }
}
