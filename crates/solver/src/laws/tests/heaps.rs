//! Periods and the classical theorems.

use fastrand::Rng;
use sprague_core::game::joined;
use sprague_proof::ByPeriod;
use sprague_proof::law::{Evidence, Form};

use super::*;
use crate::finding::MoveQuery;
use crate::guess::{Guesser, Sample};

/// `digits[k]` is the digit for taking k. Three-way splits go through the values of two-way ones.
fn plain_code(digits: &[usize], len: usize) -> Vec<u32> {
    let (mut values, mut pairs): (Vec<u32>, Vec<Vec<u32>>) = (Vec::new(), Vec::new());
    for heap in 0..len {
        let mut splits: Vec<u32> = (1..=heap / 2).map(|part| values[part] ^ values[heap - part]).collect();
        splits.sort_unstable();
        splits.dedup();
        pairs.push(splits);
        let mut seen = [false; 1024];
        for (rest, digit) in (0..=heap).rev().zip(digits) {
            seen[0] |= digit & 1 != 0 && rest == 0;
            if digit & 2 != 0 && rest > 0 {
                seen[values[rest] as usize] = true;
            }
            pairs[rest].iter().filter(|_| digit & 4 != 0).for_each(|&value| seen[value as usize] = true);
            for part in (1..rest).filter(|_| digit & 8 != 0) {
                pairs[rest - part].iter().for_each(|value| seen[(value ^ values[part]) as usize] = true);
            }
        }
        values.push(seen.iter().position(|seen| !seen).unwrap() as u32);
    }
    values
}

fn assert_is_least_period(law: &Law, values: &[u32], context: &str) {
    let (budget, period) = (Budget::unlimited(), law.period().unwrap());
    let values: Vec<u32> =
        values.iter().map(|&value| if law.measure() == Measure::Outcome { value.min(1) } else { value }).collect();
    for (heap, &value) in values.iter().enumerate() {
        assert_eq!(law.value(&Position::heap(heap), &mut budget.meter()).unwrap(), value.into(), "{context} at {heap}");
    }
    if (&period.preperiod + &period.period) * 3 < values.len().into() {
        assert_eq!((period.preperiod, period.period), least_period(&values), "{context}");
    }
}

#[test]
fn a_period_proved_at_any_table_length_is_true_and_least() {
    let (budget, mut proved) = (Budget::unlimited(), 0);
    for code in 0..1024 {
        let digits = [code / 512 * 4, code / 64 % 8, code / 8 % 8, code % 8];
        let name = format!("{}.{}", digits[0], joined(&digits[1..], ""));
        let mut solver = solver(&name, false);
        let mut lengths = (1..40).chain((40..260).step_by(7));
        if let Some(law) = lengths.find_map(|len| solver.known.grow_table(Measure::Grundy, len, true, &budget).unwrap())
        {
            let values = plain_code(&digits, 600);
            assert_is_least_period(&law, &values, &name);
            assert_is_least_period(&law.outcomes(), &values, &name);
            proved += 1;
        }
    }
    assert!(proved > 400, "only {proved} codes have a short period");
}

#[test]
fn subtraction_sets_get_their_least_periods() {
    let mut rng = Rng::with_seed(2);
    let pairs = (1..9).flat_map(|a| (a..14).flat_map(move |b| [format!("sub:{a},{b}"), format!("sub:{a}..{b}")]));
    let random: Vec<String> =
        (0..60).map(|_| format!("sub:{}", joined((0..rng.usize(3..7)).map(|_| rng.u8(1..14)), ","))).collect();
    for (spec, misere) in pairs.chain(random).flat_map(|spec| [(spec.clone(), false), (spec, true)]) {
        let (mut solver, budget) = (solver(&spec, misere), Budget::unlimited());
        let analysis = solver.analyze(Measure::Grundy, &budget).unwrap();
        let values = Solver::new(game(&spec, misere), options(Method::Brute), &budget)
            .known
            .searcher
            .grid(&[700], &budget)
            .unwrap();
        assert_eq!(analysis.grundy_law.is_none(), misere);
        for law in analysis.outcome_law.iter().chain(&analysis.grundy_law) {
            assert_eq!(law.evidence(), Evidence::Proved);
            assert_is_least_period(law, &values, &spec);
            if let Some(text) = law.formula().map(|it| it.to_string()) {
                assert_law_holds(&claimed(solver.game(), &text, law.measure()), solver.game(), 80);
            }
        }
    }
}

#[test]
fn published_periods_are_found() {
    // From the tables of github.com/tczajka/octal-games. 0.4 starts with three zeros.
    for (code, preperiod, period) in
        [("0.4", 54, 34), ("0.77", 71, 12), ("0.45", 498, 20), ("0.356", 7315, 142), ("0.127", 46578, 4)]
    {
        let law = solver(code, false).analyze(Measure::Grundy, &Budget::unlimited()).unwrap().grundy_law.unwrap();
        let found = law.period().unwrap();
        assert_eq!(
            (law.evidence(), found.preperiod, found.period),
            (Evidence::Proved, preperiod.into(), period.into()),
            "{code}"
        );
    }
}

/// Every arithmetic period that a short table suggests, whether true or not, is put to the theorem.
fn count_proved_saltus(spec: &str, values: &[u32]) -> usize {
    let (budget, mut solver) = (Budget::unlimited(), solver(spec, false));
    let prover = solver.known.prover.as_mut().unwrap();
    let proved_at = |len: &usize| {
        let sample = Sample {
            names: vec![],
            sides: vec![*len],
            bounded: vec![false],
            values: values[..*len].to_vec(),
            measure: Measure::Grundy,
        };
        let Some(Form::Periodic(law)) = Guesser::Period.guess(&sample, &budget).unwrap() else {
            return false;
        };
        // The method alone, since the cross-check would hide its errors.
        let method = ByPeriod { law: &law, measure: Measure::Grundy, table: &|heap| values[heap], len: *len };
        let proved = sprague_proof::Method::attempt(&method, prover, &budget).unwrap().proved().is_some();
        assert!(!proved || law.fits(|heap| values[heap], values.len()), "{spec} from {len} heaps");
        proved
    };
    usize::from((6..values.len() / 2).step_by(3).filter(proved_at).count() > 0)
}

#[test]
fn hexadecimal_saltus_is_proved_only_where_it_holds() {
    let codes = (0..256).filter(|code| code & 0x88 != 0);
    let proved: usize = codes
        .map(|code| count_proved_saltus(&format!("0.{code:02X}"), &plain_code(&[0, code / 16, code % 16], 220)))
        .sum();
    assert!(proved > 40, "only {proved} codes were proved");
}

#[test]
fn all_but_saltus_is_proved_only_where_it_holds() {
    let mut rng = Rng::with_seed(3);
    let mut proved = 0;
    for _ in 0..60 {
        let barred: Vec<usize> = (0..rng.usize(1..5)).map(|_| rng.usize(1..12)).collect();
        let digits: Vec<usize> =
            (0..400).map(|amount| if amount == 0 || barred.contains(&amount) { 0 } else { 3 }).collect();
        proved += count_proved_saltus(&format!("allbut:{}", joined(&barred, ",")), &plain_code(&digits, 400));
    }
    assert!(proved > 50, "only {proved} sets were proved");
}

#[test]
fn wythoff_is_exact_and_finds_every_winning_move() {
    let pairs: Vec<_> = (0..35 * 35).map(|cell| vec![Position::at([cell / 35, cell % 35])]).collect();
    let mut solver = solver("wythoff", false);
    let law = solver.known.laws.proved(Measure::Outcome).unwrap().clone();
    assert_law_holds(&law, &solver.known.game, 35);
    let (budget, mut brute) =
        (Budget::unlimited(), Solver::new(game("wythoff", false), options(Method::Brute), &Budget::unlimited()));
    for position in pairs.iter().map(|sum| &sum[0]) {
        let [found, expected] = [&mut solver, &mut brute].map(|solver| {
            let finding = &solver.value(position, Measure::Outcome, &budget).unwrap();
            solver.moves(&MoveQuery { position, finding, target: &Int::ZERO, limit: 5 }, &budget).unwrap()
        });
        assert_eq!(found, expected, "{position}");
    }
}
