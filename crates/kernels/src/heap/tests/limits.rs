use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

use sprague_core::budget::{Stop, Work};

use super::outcomes::losing_by_definition;
use super::*;
use crate::heap::OutcomeTable;

/// A game for each kernel, with a length that takes it through many reports of progress.
fn one_of_each() -> [(TakeBreak, usize); 6] {
    let subtraction = |parts, sequences| TakeBreak::subtraction(Amounts::new(parts, sequences));
    [
        (game("0.161"), 80_000),
        (game("0.007"), 6000),
        (game("0.3f"), 3000),
        (game("0.77"), 3_000_000),
        (subtraction(vec![], vec![squares()]), 80_000),
        (subtraction(vec![progression(3, None, 2), progression(2, Some(900), 1)], vec![]), 200_000),
    ]
}

/// A budget that is interrupted by its first report of progress.
fn brief_budget(total: usize) -> Budget {
    let interrupt = Arc::new(AtomicBool::new(false));
    sprague_system::budget().with_threads(1).with_interrupt(interrupt.clone()).with_progress(move |progress| {
        assert!(progress.done <= total as u64 && progress.total == Some(total as u64));
        interrupt.store(true, Relaxed);
    })
}

#[test]
fn a_table_that_is_interrupted_again_and_again_ends_up_the_same() {
    for ((game, len), threads) in one_of_each().into_iter().flat_map(|case| [(case.clone(), 1), (case, 3)]) {
        let mut whole = HeapTable::new(game.clone(), Values::default());
        whole.extend_to(len, &Budget::unlimited()).unwrap();
        let tuning = Tuning { threaded_cycles: 1 << 12, long_search: 64, remembered: 4, ..Tuning::default() };
        let (mut table, mut stops) = (HeapTable::tuned(game.clone(), Values::default(), tuning), 0);
        while let Err(stop) = table.extend_to(len, &brief_budget(len).with_threads(threads)) {
            assert_eq!(stop, Stop::Interrupted);
            stops += 1;
            // An interruption may undo all that was done since the one before.
            table.extend_to(len.min(table.values().len() + len / 30), &Budget::unlimited()).unwrap();
        }
        // Only the calling thread reports, and among several it may get any share of the work.
        assert!(stops > 1 || threads > 1, "{game:?}");
        assert!(listed(table.values()) == listed(whole.values()), "{game:?}");
    }
}

#[test]
fn every_back_end_counts_the_same_work() {
    for (game, len) in one_of_each() {
        let spent = |backend| {
            let (budget, tuning) = (Budget::unlimited().with_threads(1), Tuning { backend, ..Tuning::default() });
            HeapTable::tuned(game.clone(), Values::default(), tuning).extend_to(len, &budget).unwrap();
            budget.spent()
        };
        let works: Vec<_> = Backend::available().map(spent).collect();
        assert!(works.iter().all(|&work| work == works[0] && work > Work::default()), "{game:?}: {works:?}");
    }
}

#[test]
fn outcomes_survive_interruptions() {
    let (amounts, len) = (Amounts::new(vec![], vec![squares()]), 400_000);
    let tuning = Tuning { sparse_losers: 0, segment: 1 << 12, ..Tuning::default() };
    let (mut table, mut stops) = (OutcomeTable::tuned(amounts.clone(), vec![], tuning), 0);
    while table.extend_to(len, &brief_budget(len)).is_err() {
        stops += 1;
    }
    assert!(stops > 1);
    assert!((0..len).map(|heap| table.loses(heap)).eq(losing_by_definition(&amounts, &[], len)));
}

#[test]
fn an_absurd_length_ends_in_a_stop() {
    let budget = || {
        let checks = AtomicUsize::new(0);
        sprague_system::budget()
            .with_threads(1)
            .with_memory(1 << 31)
            .with_watch(move || checks.fetch_add(1, Relaxed) > 50)
    };
    for len in [usize::MAX >> 24, usize::MAX] {
        for (game, _) in one_of_each() {
            let outcome = OutcomeTable::new(game.leaving[1].clone(), vec![]).extend_to(len, &budget());
            assert!(matches!(outcome, Err(Stop::Interrupted | Stop::Memory)));
            let outcome = HeapTable::new(game, Values::default()).extend_to(len, &budget());
            assert!(matches!(outcome, Err(Stop::Interrupted | Stop::Memory)));
        }
    }
}

#[test]
#[expect(clippy::disallowed_methods)]
fn tables_move_between_threads() {
    let mut tables = (HeapTable::new(game("0.77"), Values::default()), OutcomeTable::new(Amounts::of([1]), vec![]));
    let worker = std::thread::spawn(move || {
        tables.0.extend_to(6, &Budget::unlimited()).and(tables.1.extend_to(6, &Budget::unlimited())).map(|()| tables)
    });
    let (kayles, outcomes) = worker.join().unwrap().unwrap();
    assert_eq!((listed(kayles.values()), outcomes.count_losing(0..6)), (vec![0, 1, 2, 3, 1, 4], 3));
}
