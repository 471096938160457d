//! Counts against solving every sum.

use fastrand::Rng;

use super::*;
use crate::tests::twins::game;
use crate::{Method, Options};

fn counted(game: &Game, region: &Region, selection: &Selection, method: Method) -> [Int; 3] {
    let (options, budget) = (Options { method, strict: true, guess: false }, Budget::unlimited());
    let count = Solver::new(game.clone(), options, &budget).count(region, selection, &budget).unwrap();
    [count.winning, count.losing, count.drawn.unwrap_or_default()]
}

fn selection(random: &mut Rng, most: u32) -> Selection {
    let modulus = random.bool().then(|| random.u32(1..400).into());
    Selection { size: random.u32(1..=most).into(), is_ordered: random.bool(), modulus }
}

#[test]
fn convolution_agrees_with_solving_every_sum() {
    let (mut random, budget) = (Rng::with_seed(1), Budget::unlimited());
    for spec in [
        "kayles",
        "n -> illegal if n == 3; n -> n - k for k in 1..n/2",
        "misere; n -> n - k for k in {1, 3, 4}",
        "n -> n - k for k in {1, 2}; n -> n + 2 if n in {2, 3}; n -> n if n == 6",
        "n -> n - 1; n -> 5 if n == 4; n -> 0 if n == 5",
    ] {
        let (game, options) = (game(spec), Options::default());
        for _ in 0..25 {
            let region = Region::Between { from: random.u8(..3).into(), to: random.u8(4..9).into() };
            let selection = selection(&mut random, 4);
            let solver = Solver::new(game.clone(), options, &budget);
            let (losing, drawn) = one_by_one(&solver, &region, &selection, &budget).unwrap();
            let reduced = [losing, drawn].map(|count| Tuples::new(&selection, &budget).reduced(count));
            assert_eq!(
                counted(&game, &region, &selection, Method::Auto)[1..],
                reduced,
                "{spec} {region:?} {selection:?}"
            );
        }
    }
}

#[test]
fn laws_count_as_tables_do() {
    let mut random = Rng::with_seed(2);
    for spec in [
        "nim",
        "sub:3..11",
        "sub:2,7",
        "sub:4,5",
        "n -> n - k for k in 3..n",
        "kayles",
        "lasker",
        "ruler",
        "mock-turtles",
        "turning-turtles",
        "misere; n -> n - k for k in 2..4",
        "n -> n - k for k in {1, 2}; n -> illegal if n % 4 == 3; n -> win if n % 6 == 5",
        "wythoff",
    ] {
        let (game, is_pair) = (game(spec), spec == "wythoff");
        for _ in 0..12 {
            let (from, most) = (random.u32(..2) * random.u32(..25), if is_pair { 20 } else { 90 });
            let region = Region::Between { from: from.into(), to: (from + random.u32(..most)).into() };
            let selection = selection(&mut random, if is_pair || game.misere { 1 } else { 7 });
            let [by_law, plain] =
                [Method::Law, Method::Brute].map(|method| counted(&game, &region, &selection, method));
            assert_eq!(by_law, plain, "{spec} {region:?} {selection:?}");
        }
    }
}

#[test]
fn a_huge_range_is_counted_without_its_illegal_positions_and_with_those_won_at_once() {
    // Of each six heaps, 0 and 4 lose, 1 and 5 win by a move, 2 wins at once, and 3 is illegal.
    let game = game("n -> n - 1 if n % 6 > 0; n -> win if n % 6 in {2, 3}; n -> illegal if n % 6 == 3");
    let sixes = Int::from(10).pow(17);
    let region = Region::Between { from: Int::ZERO, to: &sixes * 6 - 1 };
    let single = Selection { size: Int::ONE, is_ordered: true, modulus: None };
    assert_eq!(counted(&game, &region, &single, Method::Auto), [&sixes * 3, &sixes * 2, Int::ZERO]);
}

#[test]
fn counts_modulo_a_number_are_the_exact_ones_reduced() {
    let (game, mut random) = (game("kayles"), Rng::with_seed(3));
    let region = Region::Between { from: Int::ZERO, to: 40.into() };
    for _ in 0..30 {
        let exact = Selection { size: random.u64(1..1 << 60).into(), is_ordered: false, modulus: None };
        let modulus = Int::from(random.u64(1..) >> random.u32(..60) | 1) << random.usize(..2);
        let expected = counted(&game, &region, &exact, Method::Auto).map(|count| count % &modulus);
        assert_eq!(counted(&game, &region, &Selection { modulus: Some(modulus), ..exact }, Method::Auto), expected);
    }
}
