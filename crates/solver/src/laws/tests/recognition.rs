//! Rules are recognised by what they mean, and only then.

use sprague_core::game::TakeBreak;

use super::*;

fn recognised(spec: &str) -> Option<TakeBreak> {
    solver(spec, false).known.tables.map(|tables| tables.rules.game)
}

#[test]
fn usual_phrasings_are_recognised() {
    let families: [(&str, &[&str]); 7] = [
        ("nim", &["n -> m for m in 0..n-1", "n -> n - k for k in 1..inf if k <= n", "n -> m for m in 0..n if m != n"]),
        (
            "sub:2,5",
            &[
                "n -> n - 2; n -> n - 5",
                "param S = {5, 2}; x -> x - s for s in S if s <= x",
                "n -> n - k for k in 1..6 if k % 3 == 2",
            ],
        ),
        (
            "sub:1..6",
            &[
                "n -> n - k for k in 1..min(n, 6)",
                "n -> m for m in max(0, n - 6)..n-1",
                "n -> end if n == 0; n -> n + k for k in -6..-1",
            ],
        ),
        (
            "0.77",
            &[
                "n -> split(i, n - k - i) for k in 1..2 for i in 0..n-k",
                "n -> split(i, j) for i in 0..n for j in i..n if n - i - j in {1, 2}",
            ],
        ),
        ("0.137", &["n -> split(max(0, i - 2), max(0, n - i - 1)) for i in 1..n"]),
        (
            "0.07",
            &[
                "n -> split(i - 1, n - i - 1) for i in 1..n-1",
                "def rest(n, i) = n - 2 - i; n -> split(i, rest(n, i)) for i in 0..n/2",
            ],
        ),
        (
            "grundy",
            &["n -> split(i, n - i) for i in 1..(n-1)/2", "n -> split(a, b) for a in 1..n let b = n - a if a < b"],
        ),
    ];
    for (name, phrasings) in families {
        assert!(recognised(name).is_some());
        for phrasing in phrasings {
            assert_eq!(recognised(phrasing), recognised(name), "{phrasing}");
        }
    }
}

#[test]
fn sequences_of_amounts_are_recognised() {
    let budget = Budget::unlimited();
    for (phrasing, first) in [
        ("n -> n - k*k for k in 1..n", [1, 4, 9, 16]),
        ("n -> n - s for k in 1..isqrt(n) + 1 let s = k**2 if s <= n", [1, 4, 9, 16]),
        ("n -> n - s for s in squares(n)", [1, 4, 9, 16]),
        ("n -> n - k*(k + 1)/2 for k in 1..n", [1, 3, 6, 10]),
        ("n -> n - (1 << k) for k in 0..n", [1, 2, 4, 8]),
        ("n -> n - k for k in 1..n if is_prime(k)", [2, 3, 5, 7]),
    ] {
        let runs = recognised(phrasing).unwrap().leaving[1].runs_up_to(20, &budget).unwrap();
        assert_eq!(runs.into_iter().flatten().take(4).collect::<Vec<u64>>(), first, "{phrasing}");
    }
}

#[test]
fn rules_that_only_look_alike_are_not() {
    for rules in [
        "n -> n - 1; n -> n - 2 if n > 1e12",
        "n -> n - k for k in 1..3 if n != 1e9",
        "n -> n - k for k in 1..n/2",
        "n -> n - k*k for k in 1..n/1000",
        "n -> n - k*k for k in 1..iroot(n, 3)",
        "n -> n - 1 if n % 1000 != 999",
        "n -> split(i, n - i) for i in 1..n/3",
        "n -> split(i, n - i) for i in 1..n-1 if i != 1e6",
        "n -> n - k for k in 0..3",
        "n -> n - 1; n -> illegal if n == 1e15",
    ] {
        assert_eq!(recognised(rules), None, "{rules}");
    }
}

#[test]
fn irregular_small_heaps_come_from_the_rules() {
    for rules in [
        "n -> max(0, n - k) for k in {2, 5} if n > 0",
        "n -> n - k for k in {1, 3, 4}; n -> end if n < 11",
        "n -> n - 2; n -> n - 3 if n > 20; n -> n - 7 if n < 9",
        "n -> split(i, n - 2 - i) for i in 0..n-2 if n != 5; n -> n - 1",
    ] {
        assert!(recognised(rules).is_some(), "{rules}");
        let mut solver = solver(rules, false);
        let law = solver.analyze(Measure::Grundy, &Budget::unlimited()).unwrap().grundy_law.unwrap();
        assert_law_holds(&law, &solver.known.game, 500);
    }
}

#[test]
fn a_condition_still_counts_once_its_variable_is_known() {
    for rules in [
        "n -> n - k for k in 1..n if k in {2, 3, 4} and is_prime(k)",
        "n -> n - k for k in 1..n if k in {1, 2, 3} and popcount(k) == 1",
        "n -> n - k for k in 1..n if k in {1, 3, 6} and trailing_zeros(k, 3) == 1",
        "n -> n - k for k in 1..n if k in {1, 2, 5} and k & 6 != 0",
    ] {
        let mut solver = solver(rules, false);
        assert_law_holds(
            &solver.analyze(Measure::Grundy, &Budget::unlimited()).unwrap().grundy_law.unwrap(),
            &solver.known.game,
            60,
        );
    }
    let almost_wythoff = "(a, b) -> (a - k, b) for k in 1..a; (a, b) -> (a, b - k) for k in 1..b\n\
                          (a, b) -> (a - k, b - k) for k in 1..a if k > 1 or k == 1 and popcount(k) == 2";
    assert!(solver(almost_wythoff, false).known.laws.get(Measure::Outcome).is_none());
}

#[test]
fn large_heaps_without_a_move_win_in_misere_play() {
    for spec in ["0.1", "0.101", "n -> n - 1 if n < 5"] {
        let mut solver = solver(spec, true);
        assert_law_holds(
            &solver.analyze(Measure::Grundy, &Budget::unlimited()).unwrap().outcome_law.unwrap(),
            &solver.known.game,
            100,
        );
    }
}
