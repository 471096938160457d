//! The files that the program writes for itself.

use std::io::Cursor;

use sprague_core::budget::Budget;
use sprague_core::game::{Outcome, Source, Status};
use sprague_core::syntax::decode;
use sprague_core::table::Values;
use sprague_games::code_rules;
use sprague_kernels::heap::Checkpoint;
use sprague_proof::certificate::{Certificate, Checked, check};
use sprague_proof::law::Measure;
use sprague_solver::{Component, Method, Options, Solver};

use super::{brief_budget, game_of, shown, small_positions, solver};

/// Whatever an accepted certificate proves is true.
pub fn certificate(bytes: &[u8]) {
    let Some(certificate) = shown(Certificate::from_text(&decode(bytes))) else { return };
    let budget = brief_budget();
    let Some(Checked { game, verdict: Ok(laws) }) = shown(check(&certificate, &|_| (), &budget)) else { return };
    let (mut brute, budget) = (solver(&game, Method::Brute), brief_budget());
    for (law, position) in
        laws.iter().flat_map(|law| small_positions(game.shape()).into_iter().map(move |at| (law, at)))
    {
        if let Ok(Status::Open | Status::End) = game.rules.status(&position, &mut budget.meter())
            && let Ok(truth) = brute.solve(&[Component { game: 0, position: position.clone() }], 1, &budget)
            && let Ok(claimed) = law.value(&position, &mut budget.meter())
        {
            assert_eq!(claimed.is_zero(), truth.outcome == Outcome::Lose, "at {position}");
            let grundy = truth.grundy.filter(|_| law.measure() == Measure::Grundy);
            assert!(grundy.is_none_or(|(value, _)| value == claimed), "at {position}");
        }
    }
}

/// As a checkpoint of 0.6, the bytes can be extended and read back. Since a fuzzer seldom finds a checksum, they
/// are also given to the kernels as if they were a saved window, and the saved values.
pub fn checkpoint(bytes: &[u8]) {
    let (unlimited, mut file) = (Budget::unlimited(), bytes.to_vec());
    for (code, measure) in [("0.6", Measure::Grundy), ("0.3033", Measure::Grundy), ("0.(3003)", Measure::Outcome)] {
        let Some(game) = shown(game_of(Source::new(code, code_rules(code).unwrap()))) else { return };
        let mut solver = Solver::new(game, Options::default(), &unlimited);
        let Ok(mut table) = solver.saved_table(measure, &unlimited) else { return };
        if let Ok((mut checkpoint, mut values)) = Checkpoint::open(Cursor::new(&mut file), &table.identity, &unlimited)
        {
            values.push(300, &unlimited).unwrap();
            checkpoint.save(&values).unwrap();
            let (_, read) = Checkpoint::open(Cursor::new(&mut file), &table.identity, &unlimited).unwrap();
            assert!((0..read.len()).map(|at| read.get(at)).eq((0..values.len()).map(|at| values.get(at))));
        }
        if table.resume_window(bytes, &unlimited) {
            shown(table.grow(usize::MAX, &brief_budget()));
        }
        let mut values = Values::default();
        let widened = |byte: u8| if byte < 0xf0 { u32::from(byte) } else { u32::MAX >> (2 * (byte & 15)) };
        bytes.iter().for_each(|&byte| values.push(widened(byte), &unlimited).unwrap());
        if table.resume(values, &brief_budget()).is_ok() {
            shown(table.grow(8 * bytes.len() + 50, &brief_budget()));
        }
    }
}
