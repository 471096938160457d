//! The induction as other solvers see it.

use std::process::Command;

use super::*;

const TWO_HEAPS: &str = "(x, y) -> (x - k, y) for k in 1..x; (x, y) -> (x, y - k) for k in 1..y";
const TWO_SETS: &str = "(a, b) -> (a - k, b) for k in 1..3; (a, b) -> (a, b - k) for k in 1..5";

fn script(rules: &str, misere: bool, measure: Measure, text: &str) -> String {
    let mut solver = solver(rules, misere);
    let law = claimed(solver.game(), text, measure);
    solver.smt(&law, &Budget::unlimited()).unwrap()
}

/// Only CI insists that the solvers are there.
fn assert_solvers_answer(script: &str, expected: &str, solvers: &[&[&str]]) {
    let file = tempfile::Builder::new().suffix(".smt2").tempfile().unwrap();
    std::fs::write(&file, script).unwrap();
    for call in solvers {
        match Command::new(call[0]).args(&call[1..]).arg(file.path()).output() {
            Ok(output) => {
                let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
                assert_eq!((said.trim(), output.status.code()), (expected, Some(0)), "{call:?} on\n{script}");
            }
            Err(error) => assert!(std::env::var_os("SPRAGUE_REQUIRE_SOLVERS").is_none(), "{call:?}: {error}"),
        }
    }
}

#[test]
fn z3_and_cvc5_confirm_true_inductions_and_no_false_one() {
    for (rules, misere, measure, true_law, false_law) in [
        ("sub:3,5", false, Measure::Outcome, "n % 8 < 3", "n % 8 < 3 or n == 1000004"),
        ("sub:3,5", false, Measure::Grundy, "n % 8 / 3", "n % 8 / 4"),
        ("sub:1..3", true, Measure::Outcome, "n % 4 == 1", "n % 4 == 0"),
        ("sub:1..3", false, Measure::Grundy, "n % 4", "n % 5"),
        ("sub:1..3", false, Measure::Outcome, "n % 4 == 0", "n % 8 == 0"),
        ("sub:1..1000000", false, Measure::Outcome, "n % 1000001 == 0", "n % 1000002 == 0"),
        ("n -> n - k for k in 1..n if k % 3 != 0", false, Measure::Grundy, "n % 3", "n % 3 * 2"),
        ("n -> n - k for k in 1..3; n -> end if n <= 2", false, Measure::Outcome, "n <= 2 or n % 4 == 2", "n % 4 == 2"),
        (TWO_HEAPS, false, Measure::Outcome, "x == y", "abs(x - y) <= 1"),
        (TWO_SETS, false, Measure::Outcome, "a % 4 == b % 6", "a % 4 == 0 and b % 6 == 0"),
    ] {
        for (text, expected) in [(true_law, "unsat"), (false_law, "sat")] {
            let script = script(rules, misere, measure, text);
            assert!(!script.contains("exists") && script.matches("(check-sat").eq(["(check-sat"]), "{script}");
            assert_solvers_answer(&script, expected, &[&["z3"], &["cvc5"], &["cvc5", "--strict-parsing"]]);
        }
    }
}

#[test]
fn a_quantifier_within_the_rules_is_left_to_the_solver() {
    let rules = "n -> n - k for k in {1, 2, 4}; n -> illegal for j in 0..n if n == 2 * j + 1";
    for (text, expected) in [("n % 6 == 0", "unsat"), ("n % 12 == 0", "sat")] {
        let script = script(rules, false, Measure::Outcome, text);
        assert!(script.contains("exists"), "{script}");
        // cvc5 1.0 reads one quantifier inside another, but never answers.
        assert_solvers_answer(&script, expected, &[&["z3"]]);
        assert_solvers_answer(&script, "", &[&["cvc5", "--strict-parsing", "--parse-only"]]);
    }
}
