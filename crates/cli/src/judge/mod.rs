//! Contest problems, each in its judge's exact format.

mod reader;

use std::fmt::Write;

use reader::Reader;
use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Amounts, Int, IntExt, Position, TakeBreak, joined};
use sprague_core::table::Values;
use sprague_games::catalog::{LoadOptions, load_game};
use sprague_kernels::heap::HeapTable;
use sprague_proof::law::{Closed, Measure};
use sprague_solver::{Failure, Options, Solver};

/// A larger heap goes to the solver, which looks for a period instead of tabulating up to it.
const LARGEST_TABLED_HEAP: u64 = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Problem {
    /// Nim: the number of winning moves
    Poj2975,
    /// S-Nim: W or L for each sum of heaps
    Poj2960,
    /// Charmed by the Game: the possible totals of service breaks
    Cf1558a,
    /// Take exactly a or b: Alice or Bob
    TakeAb,
}

/// Appends to `output` case by case, so the answers before a faulty case are kept.
pub fn judge(problem: Problem, input: &str, output: &mut String, budget: &Budget) -> Result<(), Failure> {
    let mut reader = Reader::new(input);
    match problem {
        Problem::Poj2975 | Problem::Poj2960 => {
            while let Some(size) = reader.case_size()? {
                let case = if problem == Problem::Poj2975 { nim_case } else { s_nim_case };
                let answer = case(size, &mut reader, budget)?;
                let _ = writeln!(output, "{answer}");
            }
        }
        Problem::Cf1558a | Problem::TakeAb => {
            let mut meter = budget.meter();
            for _ in 0..reader.word("the number of cases")? {
                meter.spend(16)?;
                let answer = if problem == Problem::TakeAb {
                    take_a_or_b(&mut reader)?
                } else {
                    tennis_case(&mut reader, budget)?
                };
                let _ = writeln!(output, "{answer}");
            }
        }
    }
    Ok(reader.finish()?)
}

fn nim_case(size: u64, reader: &mut Reader, _: &Budget) -> Result<String, Failure> {
    let heaps = reader.words(size, "a heap")?;
    let total = heaps.iter().fold(0, |total, heap| total ^ heap);
    Ok(heaps.iter().filter(|&&heap| heap ^ total < heap).count().to_string())
}

fn s_nim_case(size: u64, reader: &mut Reader, budget: &Budget) -> Result<String, Failure> {
    let amounts = (0..size).map(|_| reader.positive("a member of S")).collect::<Result<Vec<u64>, _>>()?;
    let mut sums = Vec::new();
    for _ in 0..reader.word("the number of positions")? {
        let size = reader.word("the number of heaps")?;
        sums.push(reader.words(size, "a heap")?);
    }
    let letter = |loses: bool| if loses { 'L' } else { 'W' };
    let largest = sums.iter().flatten().copied().max().unwrap_or(0);
    if largest > LARGEST_TABLED_HEAP {
        let mut solver = solver_for(&amounts, budget)?;
        let mut value =
            |heap: u64| solver.value(&Position::heap(heap), Measure::Grundy, budget).map(|found| found.value);
        let mut total =
            |sum: &[u64]| sum.iter().try_fold(Int::ZERO, |total, &heap| value(heap).map(|value| total ^ value));
        return sums.iter().map(|sum| total(sum).map(|total| letter(total.is_zero()))).collect();
    }
    let mut table = HeapTable::new(TakeBreak::subtraction(Amounts::of(amounts)), Values::default());
    table.extend_to(largest as usize + 1, budget)?;
    let total = |sum: &[u64]| sum.iter().fold(0, |total, &heap| total ^ table.values().get(heap as usize));
    Ok(sums.iter().map(|sum| letter(total(sum) == 0)).collect())
}

fn solver_for(amounts: &[u64], budget: &Budget) -> Result<Solver, Failure> {
    let game = load_game(&format!("sub:{}", joined(amounts, " ")), &LoadOptions::default(), budget)?;
    Ok(Solver::new(game, Options { strict: true, ..Options::default() }, budget))
}

fn take_a_or_b(reader: &mut Reader) -> Result<String, Failure> {
    let (a, b, heap) = (reader.positive("a")?, reader.positive("b")?, reader.integer("n")?);
    let law = Closed::Pair { small: a.min(b).into(), large: a.max(b).into() };
    Ok(if law.value(&[heap]).positive() { "Alice" } else { "Bob" }.to_owned())
}

/// Each player serves half the games, so the stronger one breaks at least half their lead. Trading a pair of holds
/// for a pair of breaks adds 2, and with an odd number of games the choice of first server fills the gaps.
fn tennis_case(reader: &mut Reader, budget: &Budget) -> Result<String, Failure> {
    let (a, b) = (reader.word("a")?, reader.word("b")?);
    let games = a.checked_add(b).ok_or(Stop::Memory)?;
    let fewest = a.abs_diff(b) / 2;
    let step = if games.is_multiple_of(2) { 2 } else { 1 };
    let count = (games - 2 * fewest) / step + 1;
    budget.admit(count.saturating_mul(24))?;
    let (mut line, mut digits) = (format!("{count}\n"), itoa::Buffer::new());
    for breaks in (fewest..=games - fewest).step_by(step as usize) {
        line.push_str(digits.format(breaks));
        line.push(' ');
    }
    line.pop();
    Ok(line)
}
