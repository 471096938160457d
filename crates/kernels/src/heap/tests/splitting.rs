use super::*;

fn assert_octal_codes(first_digit: u32) {
    let mut rng = Rng::with_seed(first_digit.into());
    for digits in 0..0o1000 {
        let len = rng.usize(150..900);
        assert_kernels(&mut rng, &game(&format!("{first_digit}.{digits:03o}")), &[], len);
    }
}

#[test]
fn every_octal_code_of_three_digits() {
    assert_octal_codes(0);
}

#[test]
fn every_octal_code_of_three_digits_that_may_take_nothing() {
    assert_octal_codes(4);
}

#[test]
fn sparse_games_with_far_rare_heaps_on_any_number_of_threads() {
    let mut rng = Rng::with_seed(1);
    let grundy = TakeBreak { unequal: true, ..game("4.") };
    let codes = ["0.6", "0.161", "0.354", "0.104", "0.106", "0.376", "0.454", "0.127"];
    for game in codes.map(game).into_iter().chain([grundy]) {
        let expected = by_definition(&game, &[], 5000);
        for (backend, mut rng) in backends(&mut rng) {
            for threads in [1, 2, 6] {
                let tuning = Tuning { calm: 24, ..eager_tuning(&mut rng, backend) };
                assert_table(&mut rng, &game, &expected, 0, tuning, threads);
            }
        }
    }
}

/// The definition is too slow at this length, so the dense kernel, which the other tests tie to it, stands in.
#[test]
fn long_sparse_runs_agree_with_the_dense_kernel() {
    let mut rng = Rng::with_seed(2);
    for game in ["0.161", "0.104", "0.376", "0.127"].map(game) {
        let dense = Tuning { sparse_from: usize::MAX, copy_periods: false, ..Tuning::default() };
        let mut table = HeapTable::tuned(game.clone(), Values::default(), dense);
        table.extend_to(40_000, &Budget::unlimited()).unwrap();
        for (threads, given) in [(1, 0), (2, 0), (5, 30_000)] {
            let tuning = Tuning { threaded_cycles: 1 << 12, encoded_heaps: 5000, ..Tuning::default() };
            assert_table(&mut rng, &game, &listed(table.values()), given, tuning, threads);
        }
    }
}

#[test]
fn long_octal_codes_with_prefixes_and_unequal_parts() {
    let mut rng = Rng::with_seed(3);
    for _ in 0..150 {
        let mut digits = vec![0; [3, 6, 20, 140][rng.usize(..4)]];
        for _ in 0..rng.usize(1..6) {
            let at = rng.usize(..digits.len());
            digits[at] = if at == 0 { 4 } else { rng.u8(1..8) };
        }
        let game = TakeBreak { unequal: rng.bool(), ..from_digits(&digits) };
        let (prefix, len) = (random_prefix(&mut rng), rng.usize(100..1200));
        assert_kernels(&mut rng, &game, &prefix, len);
    }
}

#[test]
fn every_size_of_set_in_the_sparse_kernel() {
    let mut rng = Rng::with_seed(4);
    for rare in [40, 70, 100, 130, 170, 230, 330, 450, 1000] {
        // Even values are rare. With this many different ones, the odd values climb as high.
        let prefix: Vec<u32> =
            (0..rare).map(|heap| 2 * heap).chain((0..1100).map(|heap| 1 + heap % rare * 2)).collect();
        let expected = by_definition(&game("0.6"), &prefix, prefix.len() + 400);
        for (backend, mut rng) in backends(&mut rng) {
            let tuning = Tuning { most_words: 32, always_sparse: true, ..eager_tuning(&mut rng, backend) };
            assert_table(&mut rng, &game("0.6"), &expected, prefix.len(), tuning, 1);
        }
    }
}

#[test]
fn dense_values_past_the_first_sieve() {
    let mut rng = Rng::with_seed(8);
    // Splits pair the rising values with the zeros, so the new values pass 1024, and 70,000 widens the cells.
    for (first, rising) in [(0, 1300), (70_000, 1100)] {
        let prefix: Vec<u32> =
            [first].into_iter().chain((0..2600).map(|heap| heap % rising)).chain([0; 2700]).collect();
        let expected = by_definition(&game("0.04"), &prefix, prefix.len() + 40);
        assert!(expected[prefix.len()] > 1024);
        for (backend, mut rng) in backends(&mut rng) {
            let tuning = Tuning { backend, marked_per_value: 0, sparse_from: usize::MAX, ..Tuning::default() };
            assert_table(&mut rng, &game("0.04"), &expected, prefix.len(), tuning, 1);
        }
    }
}

#[test]
fn looking_ahead_with_any_amounts_digits_and_threads() {
    let mut rng = Rng::with_seed(9);
    for round in 0..40 {
        let mut digits = vec![0; [4, 8, 129][rng.usize(..3)]];
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..digits.len());
            digits[at] = if at == 0 { 4 } else { rng.u8(4..8) };
        }
        let game = TakeBreak { unequal: round % 4 == 0, ..from_digits(&digits) };
        // A few large values give xors that agree with small ones in all but their last digits.
        let large = [0, 0, 64, 128, 512, 1024, 2048][rng.usize(..7)];
        let value = |_| rng.u32(..8) + if rng.u8(..4) == 0 { large } else { 0 };
        let prefix: Vec<u32> = (0..[0, 40, 700][round % 3]).map(value).collect();
        let expected = by_definition(&game, &prefix, if round % 10 == 0 { 3000 } else { 1130 });
        for (backend, mut rng) in backends(&mut rng) {
            let tuning = Tuning { always_ahead: true, sparse_from: usize::MAX, ..eager_tuning(&mut rng, backend) };
            assert_table(&mut rng, &game, &expected, prefix.len(), tuning, 1 + round % 5 / 2);
        }
    }
}

#[test]
fn the_dense_kernel_changes_method_as_it_goes() {
    let mut rng = Rng::with_seed(10);
    for game in ["0.007", "0.06"].map(game) {
        assert_table(&mut rng, &game, &by_definition(&game, &[], 14_000), 0, Tuning::default(), 2);
    }
}

#[test]
fn hexadecimal_codes() {
    let mut rng = Rng::with_seed(5);
    for _ in 0..150 {
        let digits: Vec<u8> =
            (0..rng.usize(2..5)).map(|at| if at == 0 { 4 * rng.u8(..4) } else { rng.u8(..16) }).collect();
        let game = TakeBreak { unequal: rng.u8(..4) == 0, ..from_digits(&digits) };
        let (prefix, len) = (random_prefix(&mut rng), rng.usize(40..300));
        assert_kernels(&mut rng, &game, &prefix, len);
    }
}

#[test]
fn endless_and_scattered_amounts() {
    let mut rng = Rng::with_seed(6);
    for round in 0..200 {
        let (most_parts, len) = if round % 2 == 0 { (2, 300) } else { (3, 90) };
        let leaving = std::array::from_fn(|parts| match parts {
            _ if parts > most_parts || rng.u8(..4) == 0 => Amounts::default(),
            _ => random_amounts(&mut rng, u64::from(parts < 2), 12),
        });
        let (game, prefix) = (TakeBreak { leaving, unequal: rng.bool() }, random_prefix(&mut rng));
        assert_kernels(&mut rng, &game, &prefix, len);
    }
}

#[test]
fn a_prefix_that_only_looks_periodic_is_not_copied() {
    let mut rng = Rng::with_seed(7);
    for code in ["0.33", "0.07", "0.77", "4.", "0.0f"] {
        for unequal in [false, true] {
            let prefix: Vec<u32> = (0..150).map(|heap| heap % 3).collect();
            assert_kernels(&mut rng, &TakeBreak { unequal, ..game(code) }, &prefix, 450);
        }
    }
}
