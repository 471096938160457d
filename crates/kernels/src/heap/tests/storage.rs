use super::*;
use crate::heap::OutcomeTable;

fn recurrence_by_definition(list: &[u32], window: usize) -> Option<usize> {
    let start = list.len().checked_sub(window)?;
    (1..=start).find(|&shift| list[start..] == list[start - shift..list.len() - shift])
}

#[test]
fn recurrences_follow_the_definition() {
    let mut rng = Rng::with_seed(30);
    for _ in 0..3000 {
        // Nearly periodic lists have many long partial matches. 256 and 1 have the same bytes in another order.
        let symbols = [[0, 1], [1, 256], [65_536, 256]][rng.usize(..3)];
        let longest = [2, 6, 200][rng.usize(..3)];
        let period: Vec<u32> = (0..rng.usize(1..longest)).map(|_| symbols[rng.usize(..2)]).collect();
        let mut list: Vec<u32> = period.iter().copied().cycle().take(rng.usize(1..1500)).collect();
        for _ in 0..rng.usize(..4) {
            let at = rng.usize(..list.len());
            list[at] ^= symbols[0] ^ symbols[1];
        }
        let (values, bits) = (values_of(&list), list.iter().map(|&symbol| symbol == symbols[0]).collect());
        let outcomes = OutcomeTable::new(Amounts::default(), bits);
        for window in [rng.usize(..30), rng.usize(..=list.len() / 2), rng.usize(..list.len() + 2)] {
            let expected = recurrence_by_definition(&list, window);
            assert_eq!(
                crate::heap::recurrence_of_last(&values, window, &Budget::unlimited()),
                Ok(expected),
                "last {window} of {list:?}"
            );
            assert_eq!(
                outcomes.recurrence_of_last(window, &Budget::unlimited()),
                Ok(expected),
                "last {window} of {list:?}"
            );
        }
    }
}

/// Comparing each shift in turn would take some 10^12 steps here.
#[test]
fn a_recurrence_behind_many_near_misses_is_found_quickly() {
    let run = 1_500_000;
    let mut list = vec![0; 5 * run];
    (list[run], list[4 * run]) = (1, 1);
    assert_eq!(crate::heap::recurrence_of_last(&values_of(&list), run + 5, &Budget::unlimited()), Ok(Some(3 * run)));
}

#[test]
fn histograms_count_every_value_and_find_the_first_largest() {
    let mut rng = Rng::with_seed(31);
    for bound in [1, 7, 256, 257, 70_000] {
        let list: Vec<u32> = (0..20_000).map(|_| rng.u32(..bound)).collect();
        let values = values_of(&list);
        assert_eq!(listed(&values), list);
        for range in [0..0, 5..6, 3..200, 0..20_000, 4001..19_998] {
            let largest = list[range.clone()].iter().max();
            let mut counts = vec![0; largest.map_or(0, |&largest| largest as usize + 1)];
            list[range.clone()].iter().for_each(|&value| counts[value as usize] += 1);
            assert_eq!(
                crate::histogram::of_values(&values, range.clone()),
                (counts, range.clone().find(|&at| Some(&list[at]) == largest))
            );
        }
    }
}

#[test]
fn widening_a_long_list_keeps_its_order() {
    let cell = |at: usize| (at % 251) as u8;
    let mut values = Values::U8((0..5_000_000).map(cell).collect());
    for (at, wide) in [(5_000_000, 256), (5_000_001, 65_536)] {
        values.push(wide, &Budget::unlimited()).unwrap();
        assert_eq!(values.get(at), wide);
        assert!((0..5_000_000).all(|at| values.get(at) == u32::from(cell(at))));
    }
}
