//! What expressions mean, from text to value.

use super::{parse_formula, parse_program};
use crate::budget::Budget;
use crate::eval::Interpreter;
use crate::game::{Definitions, Source};

fn value(text: &str) -> String {
    let formula = parse_formula(Source::new("test", text), &[], &Definitions::default()).unwrap();
    let budget = Budget::unlimited();
    let value = Interpreter::new(&formula.definitions, &formula.source, &mut budget.meter()).value(&formula.body);
    value.map_or_else(|halt| halt.to_string(), |value| value.to_string())
}

#[test]
fn operators_bind_and_round_as_the_manual_says() {
    for (text, expected) in [
        ("1 + 2 * 3 ** 2", "19"),
        ("2 ** 3 ** 2", "512"),
        ("-2 ** 2", "-4"),
        ("1 | 2 xor 3 & 4 << 1", "3"),
        ("1 xor 1 == 0", "1"),
        ("(-7 / 2, -7 // 2, -7 % 2, 7 % -2, 7 mod 4)", "(-4, -4, 1, -1, 3)"),
        ("1 <= 2 <= 2 and not 3 < 2 < 5", "1"),
        ("0 && 1 / 0 || !0", "1"),
        ("2 + if 0 then 1 / 0 else 3", "5"),
        ("4 in 1..2 + 2 and 5 not in {1, 2..4}", "1"),
        ("2**63 - 1 + 1", "9223372036854775808"),
        ("(1 << 70) >> 69", "2"),
        ("２ × ３² − １ ≤ 17", "1"),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn built_ins_give_what_the_manual_says() {
    for (text, expected) in [
        ("(min(3, 1, 2), max({4, 9}), gcd(12, 18), lcm(4, 6), abs(-3))", "(1, 9, 6, 12, 3)"),
        ("(isqrt(1e30 - 1), iroot(80, 4), iroot(81, 4))", "(999999999999999, 2, 3)"),
        ("(popcount(7), bit_length(8), trailing_zeros(12), trailing_zeros(18, 3))", "(3, 4, 2, 2)"),
        ("(digits(0), digits(120), digits(6, 2))", "([0], [1, 2, 0], [1, 1, 0])"),
        ("(divisors(0), divisors(12), prime_factors(12))", "([], [1, 2, 3, 4, 6, 12], [2, 2, 3])"),
        ("(primes(7), squares(9), fibonacci(5), powers(3, 9))", "([2, 3, 5, 7], [1, 4, 9], [1, 2, 3, 5], [1, 3, 9])"),
        ("(sum(k for k in 1..4 if k != 2), all(k for k in 1..0), any(k > 5 for k in 1..inf))", "(8, 1, 1)"),
        (
            "(sorted([3, 1]), reversed(\"ab\"), replace([1, 2], 0, 5), remove([1, 2], 0))",
            "([1, 3], \"ba\", [5, 2], [2])",
        ),
        ("(subsets([1, 2]), [5, 6, 7][1..2], [5][1..0], len(3..1))", "([[], [1], [2], [1, 2]], [6, 7], [], 0)"),
        ("[a * b for (a, b) in {(2, 3), (1, 4)} let c = a if c > 0]", "[4, 6]"),
        ("def f(k) = if k == 0 then 1 else k * f(k - 1); f(21)", "51090942171709440000"),
    ] {
        assert_eq!(value(text), expected, "{text}");
    }
}

#[test]
fn overrides_take_the_kind_of_their_default() {
    let rules = Source::new("test", "param S = {1}; param k = 2; param twice = 2 * k; n -> n - k");
    let overrides = [("S", "5, 3"), ("k", "10^3")].map(|(name, value)| (name.to_owned(), value.to_owned()));
    let params = parse_program(rules, &overrides, &Budget::unlimited()).unwrap().definitions.params;
    assert_eq!(params.iter().map(|param| param.value.to_string()).collect::<Vec<_>>(), ["{3, 5}", "1000", "2000"]);
}

#[test]
fn deep_nesting_of_every_kind_is_refused() {
    for (open, close) in [
        ("(", ")"),
        ("-", ""),
        ("not ", ""),
        ("1 + ", ""),
        ("2 ** ", ""),
        ("if 1 then 1 else ", ""),
        ("", "[0]"),
        ("", " if 1"),
    ] {
        let rules = format!("n -> {}1{}", open.repeat(5000), close.repeat(5000));
        let refusal = parse_program(Source::new("test", rules), &[], &Budget::unlimited()).unwrap_err();
        assert!(refusal.to_string().contains("nesting"), "{open}{close}: {refusal}");
    }
}

#[test]
fn a_parameter_in_braces_is_a_set_even_with_one_member() {
    for (given, expected) in [("{3}", "{3}"), ("10^{2}", "100")] {
        let overrides = [("S".to_owned(), given.to_owned())];
        let program = parse_program(Source::new("test", "param S = 1; n -> end"), &overrides, &Budget::unlimited());
        assert_eq!(program.unwrap().definitions.params[0].value.to_string(), expected);
    }
}

#[test]
fn a_range_is_never_taken_for_a_single_number() {
    let refusal = |text| parse_formula(Source::new("test", text), &[], &Definitions::default()).err().unwrap();
    for text in [
        "2 in [1..3]",
        "2 not in [1..3]",
        "len([1..3])",
        "sum(k for k in [1..3])",
        "2 in [0, 1..3]",
        "2 in (1..3, 7)",
        "(2, 0) in {(1..3, 0)}",
        "2 in [1..3 for k in {0}]",
        "[2, 0] == [1..3, 0]",
    ] {
        assert!(refusal(text).to_string().contains("1..3"), "{text}");
    }
    for text in ["def f(xs) = 2 in xs; f([0, 1..3])", "2 in [{2}]", "2 in {divisors(4)}", "(1, 2) in {[1, 2]}"] {
        assert!(value(text).contains("cannot compare"), "{text}");
    }
    assert_eq!(value("(2 in (1..3), 2 in {1..3}, 2 in [], sum(k for r in [1..2, 5..6] for k in r))"), "(1, 1, 0, 14)");
}
