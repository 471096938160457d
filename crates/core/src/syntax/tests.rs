//! What expressions mean, from text to value.

use super::{parse_formula, parse_positions, parse_program, split_words};
use crate::budget::Budget;
use crate::eval::Interpreter;
use crate::game::{Definitions, Position, Program, Ruleset, Source, joined};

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
        ("(nim_sum([1, 3]), nim_sum(1, 3, 4), bit_or([1, 4]), bit_and([3, 6]), bit_and([]))", "(2, 6, 5, 2, -1)"),
        ("(mex([3, 0, -1, 1, 1e30]), count(\"aba\", \"a\"), index([4, 5, 5], 5))", "(2, 2, 1)"),
        ("(distinct(\"baba\"), enumerate([7, 8]))", "(\"ba\", [(0, 7), (1, 8)])"),
        ("(inversions([3, 1, 2, 1]), multiplicities([9, 4, 9]))", "(4, [1, 2])"),
        ("(subsets(1..3, 2), subsets([1], 0), subsets([1], 2))", "([[1, 2], [1, 3], [2, 3]], [[]], [])"),
        ("(partitions(0), partitions(4))", "([[]], [[4], [3, 1], [2, 2], [2, 1, 1], [1, 1, 1, 1]])"),
        ("([0] * 2, 2 * \"ab\", [1] * -1, [] * 1e30)", "([0, 0], \"abab\", [], [])"),
        ("([5, 6, 7][1..], [5][1..], [5, 6, 7][-1], \"abc\"[-3])", "([6, 7], [], 7, \"a\")"),
        ("def len(xs) = 0; def count(x) = x; (count(4), [5, 6][-1])", "(4, 6)"),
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

#[test]
fn built_ins_on_lists_agree_with_their_definitions() {
    let random = &mut fastrand::Rng::with_seed(1);
    for _ in 0..60 {
        let items = joined((0..random.usize(..8)).map(|_| random.u8(..5)), ", ");
        for (built_in, spelled) in [
            ("inversions(xs)", "sum(xs[i] > xs[j] for j in 0..len(xs)-1 for i in 0..j)"),
            ("multiplicities(xs)", "[sum(x == v for x in xs) for v in {x for x in xs}]"),
            ("distinct(xs)", "[x for (i, x) in enumerate(xs) if x not in xs[0..i-1]]"),
            ("mex(xs)", "min(v for v in 0..len(xs) if v not in xs)"),
            ("sorted(subsets(xs, 3))", "sorted(s for s in subsets(xs) if len(s) == 3)"),
        ] {
            assert_eq!(
                value(&format!("def same(xs) = {built_in} == {spelled}; same([{items}])")),
                "1",
                "{built_in}: {items}"
            );
        }
    }
}

#[test]
fn misuse_of_lists_names_its_cause() {
    for (text, cause) in [
        ("[1, 2][0 - 1]", "index -1 is outside"),
        ("[1, 2][-3]", "is outside"),
        ("index([1], 2)", "does not find 2"),
        ("count(\"abab\", \"ab\")", "single letters"),
        ("count([1], \"a\")", "cannot be compared"),
        ("[0] * 1e30", "memory"),
    ] {
        assert!(value(text).contains(cause), "{text}: {}", value(text));
    }
}

fn program(rules: &str) -> Result<Program, String> {
    parse_program(Source::new("test", rules), &[], &Budget::unlimited()).map_err(|halt| halt.to_string())
}

#[test]
fn a_start_gives_the_positions_that_input_stands_for() {
    let started = |rules: &str, input: &str| {
        let program = program(rules).unwrap();
        let input = parse_positions(&split_words(input), program.start.as_ref().unwrap().shape).unwrap();
        program.started(&input[0], &mut Budget::unlimited().meter()).unwrap().map(|parts| joined(parts, " + "))
    };
    let mixed = "start xs: list -> (m, xs) if len(xs) > 0 let m = xs[-1]; (top, xs: list) -> end";
    assert_eq!(started(mixed, "4 5").unwrap(), "(5, [4, 5])");
    assert_eq!(started(mixed, "[]"), None);
    let heaps = "start (a, b) -> split(a, a - b); start -> start - 1";
    assert_eq!(started(heaps, "5 2").unwrap(), "5 + 3");
    assert_eq!(started(heaps, "2 5"), None);
}

#[test]
fn a_mixed_position_moves_as_a_tuple_does() {
    let program = program("(s: text, 1) -> (s[1..], k - 1) for k in 0..1").unwrap();
    let (from, mut options) = (Position::Mixed(vec![Position::Text("ab".into()), Position::heap(1)]), Vec::new());
    let visit = &mut |parts: &[Position]| {
        options.push(joined(parts, " + "));
        Ok(())
    };
    program.each_option(&from, &mut Budget::unlimited().meter(), visit).unwrap();
    assert_eq!(options, ["(\"b\", 0)"]);
}

#[test]
fn faulty_patterns_and_starts_are_refused() {
    for (rules, cause) in [
        ("(xs: list, ys: list) -> end", "only one list"),
        ("(a, xs: list) -> end; (xs: list, a) -> end", "the first is for a tuple (number, list)"),
        ("(a, xs: list) -> (a, a, xs)", "this has 3"),
        ("start n -> n; start n -> n; n -> end", "defined twice"),
        ("start n -> k for k in 1..n; n -> end", "takes no `for`"),
        ("start n -> win; n -> end", "must lead to a position"),
        ("start n -> (n, n); n -> end", "this has 2"),
        (&format!("xs: list -> xs{}", "[-1]".repeat(60)), "too long"),
    ] {
        assert!(program(rules).unwrap_err().contains(cause), "{rules}");
    }
}
