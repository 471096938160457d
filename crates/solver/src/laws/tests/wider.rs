//! Rules with primes, divisors and digits, the guessers for them, and the short ways to their outcomes.

use fastrand::Rng;
use sprague_proof::law::Evidence;
use sprague_proof::{Attempt, ByInduction};

use super::super::sampling::sieve;
use super::*;
use crate::direct::Searcher;

#[test]
fn what_is_proved_by_bounds_on_the_moves_is_true() {
    let moves = [
        "n - p for p in primes(n)",
        "n - p for p in 1..n if p == 1 or is_prime(p)",
        "n - d for d in divisors(n) if d < n",
        "n - d for d in 1..n if n % d == 0 and d < n",
        "n - d for d in 1..n if n % d != 0",
        "n - k for k in 1..n if gcd(n, k) == 1",
        "n - k for k in 1..n if gcd(n, k) > 1",
        "n - p for p in prime_factors(n)",
        "n - d for d in digits(n, C) if d > 0",
        "n - sum(digits(n, C)) if n > 0",
        "n - k for k in 1..n if digits(k, C) == reversed(digits(k, C))",
        "n - q for p in primes(n + 1) for q in powers(p, n)",
        "n - k*k for k in 1..n",
        "n - 1",
        "n - k for k in 1..C",
    ];
    let (mut rng, mut proved) = (Rng::with_seed(5), 0);
    for round in 0..45 {
        let chosen = [moves[round % moves.len()]].into_iter().chain(rng.choice(moves).filter(|_| round >= moves.len()));
        let rules =
            Vec::from_iter(chosen.map(|it| format!("n -> {}", it.replace('C', &rng.u8(2..6).to_string())))).join("; ");
        let mut solver = solver(&rules, round % 7 == 6);
        let game = solver.game().clone();
        let (prover, budget) = (solver.known.prover.as_mut().unwrap(), &Budget::unlimited());
        for (modulus, claim) in (2..=6)
            .flat_map(|it| ["n % M == 0", "n % M == 1", "n % M == 1 or n == 0", "n % M"].map(|claim| (it, claim)))
        {
            let measure = if claim.contains('=') { Measure::Outcome } else { Measure::Grundy };
            let law = claimed(&game, &claim.replace('M', &modulus.to_string()), measure);
            // The method alone, since the comparison with the interpreter would hide a false proof.
            let attempt = sprague_proof::Method::attempt(
                &ByInduction { form: law.form(), measure, ranking: None },
                prover,
                &budget.allowing(Work::millis(15)),
            );
            if let Ok(Attempt::Proved(_)) = attempt {
                assert_law_holds(&law, &game, 150);
                proved += 1;
            }
        }
    }
    assert!(proved >= 20, "{proved}");
}

#[test]
fn laws_are_found_as_short_formulas() {
    const ROOK: &str = "(a, b) -> (a - k, b) for k in 1..a; (a, b) -> (a, b - k) for k in 1..b";
    const DELETE: &str = "(a, b) -> (i, a - 1 - i) for i in 0..a-1; (a, b) -> (i, b - 1 - i) for i in 0..b-1";
    use {Evidence::*, Measure::*};
    for (rules, measure, evidence, longest, side) in [
        (&*format!("{ROOK}; (a, b) -> (a - 1, b - 1)"), Grundy, Proved, 45, 40),
        (&format!("misere; {ROOK}; (a, b) -> (a - k, b - k) for k in 1..a"), Outcome, Proved, 125, 60),
        (DELETE, Outcome, Proved, 30, 40),
        (DELETE, Grundy, Proved, 30, 40),
        ("(x, y) -> (x - 1, y - 4)", Outcome, Proved, 25, 70),
        ("n -> n - k for k in 1..n if gcd(n, k) == 1", Grundy, Conjectured, 90, 500),
        ("a -> split(a - 2*b, a - b) for b in 1..a/2", Grundy, Conjectured, 150, 800),
        ("n -> n - 1 if n > 1; n -> n / d for d in divisors(n) if 1 < d < n", Outcome, Conjectured, 90, 3000),
    ] {
        let mut solver = solver(rules, false);
        search_for_law(&mut solver.known, measure, &within(1500)).unwrap();
        let law = solver.known.laws.get(measure).expect(rules);
        assert!(
            law.evidence() == evidence && law.formula().is_some_and(|it| it.to_string().len() <= longest),
            "{}",
            law.text()
        );
        assert_law_holds(law, solver.game(), side);
    }
}

#[test]
fn with_no_law_the_first_terms_are_shown() {
    let analysis = solver("n -> n - s for s in squares(n)", false).analyze(Measure::Outcome, &within(30)).unwrap();
    assert!(
        analysis
            .missing
            .unwrap()
            .to_string()
            .contains("the first losing positions are 0, 2, 5, 7, 10, 12, 15, 17, 20, 22, 34")
    );
}

#[test]
fn a_move_to_a_small_loss_wins_without_a_table() {
    let game = game("n -> n - 1 if n > 1; n -> n / d for d in divisors(n) if 1 < d < n", false);
    let mut solver = SumSolver::new(vec![game], Options::default(), &Budget::unlimited()).unwrap();
    let solution =
        solver.solve(&[Component { game: 0, position: Position::heap(1_000_000_000) }], 5, &within(600)).unwrap();
    assert_eq!((solution.evidence, solution.move_count), (Evidence::Computed, None));
    assert_eq!(solution.moves[0].to, [Position::heap(5)]);
}

#[test]
fn a_short_win_with_small_options_has_its_grundy_value() {
    let game = game("x -> y for y in iroot(x, 4)..isqrt(x) if y < x and y**4 >= x", false);
    let mut solver = SumSolver::new(vec![game], Options::default(), &Budget::unlimited()).unwrap();
    let sum = [Component { game: 0, position: Position::heap(777_777_777_777u64) }];
    assert_eq!(solver.solve(&sum, 1, &Budget::unlimited()).unwrap().grundy, Some((2.into(), Evidence::Computed)));
}

#[test]
fn a_recurrence_from_smaller_constants_gives_values_and_moves_to_a_whole_batch() {
    let (game, options) = (game("n -> n - t for t in 1..n/1000", false), Options { guess: true, ..Options::default() });
    let mut solver = SumSolver::new(vec![game], options, &Budget::unlimited()).unwrap();
    let value = |mut heap: u64| {
        while !heap.is_multiple_of(1000) {
            heap -= heap / 1000 + 1;
        }
        heap / 1000
    };
    for heap in [509_566_391, 288_831_130] {
        let solution =
            solver.solve(&[Component { game: 0, position: Position::heap(heap) }], 1, &within(3000)).unwrap();
        assert_eq!(solution.grundy, Some((value(heap).into(), Evidence::Conjectured)));
        let option = u64::try_from(&solution.moves[0].to[0].numbers()[0]).unwrap();
        assert!(value(option) == 0 && (1..=heap / 1000).contains(&(heap - option)), "{heap} -> {option}");
    }
}

#[test]
fn losing_pairs_near_a_shift_are_learnt_from_rows_and_proved() {
    let rules = "(a, b) -> (a - 2*k, b) for k in 1..a; (a, b) -> (a, b - 2*k) for k in 1..b; \
        (a, b) -> (a - k, b - l) for k in 1..a for l in 1..b if abs(k - l) < 3";
    let mut solver = solver(rules, false);
    let law = solver.analyze(Measure::Outcome, &Budget::unlimited()).unwrap().outcome_law.unwrap();
    assert_eq!(law.evidence(), Evidence::Proved);
    assert_law_holds(&law, solver.game(), 36);
}

#[test]
fn the_sieve_gives_the_outcomes_of_the_plain_search() {
    let moves = [
        "k == l",
        "l < 2*k + C and k < 2*l + C",
        "2*k == C*l",
        "(k + l) % C == 0 and l < 3",
        "k + l == a - C",
        "abs(k - l) < C",
    ];
    let others = [
        "(a - k, b) for k in 1..a",
        "(a, b - k) for k in 1..b if k % C != 0",
        "illegal if a == b + C",
        "win if a == 2*b + C",
        "end if b == C",
        "(a - k, b - C*k) for k in 1..a if (a + 2*b) % 3 == 1",
    ];
    let (mut rng, budget, mut compared) = (Rng::with_seed(6), &Budget::unlimited(), 0);
    for _ in 0..40 {
        let mut rules =
            format!("(a, b) -> (a - k, b - l) for k in 1..a for l in 1..b if {}", rng.choice(moves).unwrap());
        rules.extend(others.iter().filter(|_| rng.bool()).map(|rule| format!("; (a, b) -> {rule}")));
        let mut solver = solver(&rules.replace('C', &rng.u8(2..5).to_string()), rng.bool() && !rules.contains("win"));
        let Some(sieve) = sieve(&mut solver.known) else { continue };
        let Some(outcomes) = sieve.outcomes(&[19, 14], budget).unwrap() else { continue };
        let values = Searcher::new(solver.game(), Method::Brute, None).grid(&[19, 14], budget).unwrap();
        let is_value = |value: u32| ![crate::direct::ILLEGAL, crate::direct::WON].contains(&value);
        assert_eq!(
            outcomes,
            Vec::from_iter(values.into_iter().map(|it| if is_value(it) { it.min(1) } else { it })),
            "{rules}"
        );
        compared += 1;
    }
    assert!(compared >= 25, "{compared}");
}

#[test]
fn the_theorems_of_fraenkel_and_schwenk_agree_with_brute_force() {
    for (s, t) in [(2, 1), (2, 3), (3, 1), (5, 4)] {
        let rules = |sign: &str| {
            format!(
                "(a, b) -> (x, b) for x in 0..a-1; (a, b) -> (a, y) for y in 0..b-1; \
                 (a, b) -> (a - k, b - l) for k in 1..a for l in 1..b if max(k, l) < {s}*min(k, l) + {t}{sign}"
            )
        };
        let solver = solver(&rules(""), false);
        assert_law_holds(
            solver.known.laws.proved(Measure::Outcome).filter(|law| law.is_known()).unwrap(),
            solver.game(),
            45,
        );
        assert!(super::solver(&rules(" and k != 1000"), false).known.laws.proved(Measure::Outcome).is_none());
    }
    for factor in [3, 4, 7, 20] {
        let game = game(&format!("(n, q) -> (n - k, {factor}*k) for k in 1..min(n, q)"), false);
        let sums = Vec::from_iter((0..140).flat_map(|n| [1, 2, 5, 11, n].map(|q| vec![Position::at([n, q])])));
        assert!(
            Solver::new(game.clone(), Options::default(), &Budget::unlimited())
                .known
                .laws
                .proved(Measure::Outcome)
                .is_some()
        );
        assert_solves_alike(&game, Method::Law, &sums);
    }
}
