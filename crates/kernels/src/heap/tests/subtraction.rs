use super::*;

#[test]
fn random_finite_sets() {
    let mut rng = Rng::with_seed(10);
    for _ in 0..200 {
        let most = [5, 30, 150][rng.usize(..3)];
        let (count, scale) = (rng.usize(..most), [10, 40, 700, 2500][rng.usize(..4)]);
        let game = TakeBreak::subtraction(Amounts::of((0..count).map(|_| rng.u64(1..=scale))));
        let (prefix, len) = (random_prefix(&mut rng), rng.usize(40..4000));
        assert_kernels(&mut rng, &game, &prefix, len);
    }
}

#[test]
fn sets_with_no_short_amount_whose_values_outgrow_one_word() {
    let mut rng = Rng::with_seed(11);
    let mut outgrown = 0;
    for round in 0..20 {
        // Few amounts keep the values within a word, and most larger sets take them past it.
        let count = if round < 4 { rng.usize(1..32) } else { rng.usize(200..400) };
        let amounts = (0..count).map(|_| Progression::single(rng.u64(4..500).into())).collect();
        let game = TakeBreak::subtraction(Amounts::new(amounts, Vec::new()));
        let expected = by_definition(&game, &[], 2500);
        outgrown += usize::from(expected.iter().any(|&value| value >= 32));
        for (backend, mut rng) in backends(&mut rng) {
            let tuning = Tuning { backend, amounts_for_planes: usize::MAX, ..Tuning::default() };
            assert_table(&mut rng, &game, &expected, 0, tuning, 1);
        }
    }
    assert!((8..=16).contains(&outgrown), "{outgrown}");
}

#[test]
fn progressions_and_sequences() {
    let mut rng = Rng::with_seed(11);
    for _ in 0..200 {
        let scale = [5, 60, 600][rng.usize(..3)];
        let mut game = TakeBreak::subtraction(random_amounts(&mut rng, 1, scale));
        if rng.u8(..3) == 0 {
            game.leaving[0] = random_amounts(&mut rng, 1, scale);
        }
        let (prefix, len) = (random_prefix(&mut rng), rng.usize(40..2000));
        assert_kernels(&mut rng, &game, &prefix, len);
    }
}

#[test]
fn scattered_amounts_whose_values_outgrow_every_set() {
    let mut rng = Rng::with_seed(12);
    let amounts = Amounts::of((1..6000).filter(|&amount| amount < 1100 || rng.bool()));
    assert!(by_definition(&TakeBreak::subtraction(amounts.clone()), &[], 4500).contains(&1030));
    assert_kernels(&mut rng, &TakeBreak::subtraction(amounts), &[], 4500);
}

#[test]
fn planes_agree_at_every_distance_and_on_several_threads() {
    let mut rng = Rng::with_seed(15);
    let spread =
        Amounts::of((0..44).map(|power| rng.u64(1 << (power / 2)..2 << (power / 2))).filter(|&a| a < 1_100_000));
    for (amounts, len) in [(spread, 1_200_000), (Amounts::new(vec![], vec![squares()]), 60_000)] {
        let game = TakeBreak::subtraction(amounts);
        let expected = by_definition(&game, &[], len);
        for (backend, mut rng) in backends(&mut rng) {
            let tuning = Tuning { backend, amounts_for_planes: 0, threaded_cycles: 0, ..Tuning::default() };
            for threads in [1, 3] {
                assert_table(&mut rng, &game, &expected, 0, tuning, threads);
            }
        }
    }
}

#[test]
fn values_widen_past_two_bytes() {
    for (last, modulus) in [(None, u32::MAX), (Some(70_000), 70_001)] {
        let game = TakeBreak::subtraction(Amounts::new(vec![progression(1, last, 1)], vec![]));
        let expected: Vec<u32> = (0..300_000).map(|heap| heap % modulus).collect();
        assert_table(&mut Rng::with_seed(13), &game, &expected, 0, Tuning::default(), 1);
    }
}

#[test]
fn amounts_beyond_any_table_change_nothing() {
    let huge = sprague_core::game::Int::from(10).pow(30);
    let parts = vec![
        progression(2, Some(2), 1),
        progression(u64::MAX - 3, Some(u64::MAX), 1),
        progression(5, None, u64::MAX),
        Progression { first: 300.into(), last: Some(huge.clone()), step: 1.into() },
        Progression::single(huge * 2),
    ];
    let (amounts, mut rng) = (Amounts::new(parts, vec![]), Rng::with_seed(14));
    assert_kernels(&mut rng, &TakeBreak::subtraction(amounts.clone()), &[], 1500);
    assert_kernels(
        &mut rng,
        &TakeBreak { leaving: std::array::from_fn(|_| amounts.clone()), unequal: false },
        &[],
        330,
    );
}
