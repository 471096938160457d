use super::*;
use crate::heap::OutcomeTable;

pub fn losing_by_definition(amounts: &Amounts, prefix: &[bool], len: usize) -> Vec<bool> {
    let runs = amounts.runs_up_to(len as u64, &Budget::unlimited()).unwrap();
    let mut losing = prefix.to_vec();
    for heap in losing.len()..len {
        let mut amounts = runs.iter().cloned().flatten().take_while(|&amount| amount <= heap as u64);
        losing.push(!amounts.any(|amount| losing[heap - amount as usize]));
    }
    losing
}

#[test]
fn outcomes_follow_the_definition() {
    let mut rng = Rng::with_seed(20);
    for _ in 0..400 {
        let scale = [5, 60, 600][rng.usize(..3)];
        let amounts = random_amounts(&mut rng, 1, scale);
        let prefix: Vec<bool> = (0..[0, 0, 1, 9, 400][rng.usize(..5)]).map(|_| rng.u8(..5) == 0).collect();
        let expected = losing_by_definition(&amounts, &prefix, rng.usize(401..4000));
        let eager = backends(&mut rng).map(|(backend, mut rng)| (eager_tuning(&mut rng, backend), rng));
        for (tuning, mut rng) in eager.chain([(Tuning::default(), rng.fork())]) {
            let mut table = OutcomeTable::tuned(amounts.clone(), prefix.clone(), tuning);
            for len in lengths(&mut rng, expected.len()) {
                table.extend_to(len, &Budget::unlimited()).unwrap();
                assert_eq!(table.len(), len.max(prefix.len()));
            }
            let wrong = (0..expected.len()).find(|&heap| table.loses(heap) != expected[heap]);
            assert_eq!(wrong, None, "first wrong heap of {amounts:?} after {prefix:?}, {tuning:?}");
            let start = rng.usize(..=expected.len());
            let range = start..rng.usize(start..=expected.len());
            assert_eq!(
                table.count_losing(range.clone()),
                expected[range].iter().filter(|&&loses| loses).count() as u64
            );
        }
    }
}

#[test]
fn the_sieve_goes_on_without_its_list_of_losing_heaps() {
    let powers_of_two = Sequence::Geometric { first: 1.into(), base: 2.into() };
    let mut table = OutcomeTable::new(Amounts::new(vec![], vec![powers_of_two]), vec![]);
    table.extend_to(1_500_000, &Budget::unlimited()).unwrap();
    assert!((0..table.len()).all(|heap| table.loses(heap) == (heap % 3 == 0)));
}
