//! `sprague solve --batch`

use std::io::Write;

use serde_json::Value;
use sprague_core::budget::Budget;
use sprague_core::game::{Game, Halt};
use sprague_core::syntax::read_numerals;
use sprague_games::catalog::batch_words;
use sprague_render::json::undecided_json;
use sprague_render::{SolvedSum, Withheld};
use sprague_solver::{Component, Failure, SumSolver, Undecided};

use super::Exit;
use super::input::Lines;
use super::options::Shared;
use super::solve::{FIELDS, components};

/// An undecided line gets an answer that says so, and the lines after it are still solved.
pub fn run(
    games: &[Game],
    solver: &mut SumSolver,
    limit: usize,
    shared: &Shared,
    budget: &Budget,
    out: &mut dyn Write,
) -> Result<(), Exit> {
    let (mut lines, mut number, mut first_undecided) = (Lines::new(), 0, None);
    let (json, options, mut sum) = (shared.json()?, shared.options(), Vec::new());
    while let Some(line) = lines.next_line()? {
        number += 1;
        let unanswered = |undecided: &mut Undecided, conjecture: Value| {
            let answer = json.map(|style| style.line(undecided_json(FIELDS, undecided, conjecture)));
            undecided.notes.push(format!("this was line {number} of the input"));
            answer.unwrap_or_else(|| "undecided".to_owned())
        };
        let is_sum = read_sum(games, line, &mut sum);
        if !matches!(is_sum, Ok(false)) {
            budget.check().map_err(Failure::from)?;
            let solution = match is_sum {
                Ok(_) => solver.solve_briefly(&sum, limit, json.is_some(), budget),
                Err(halt) => Err(halt.into()),
            };
            let mut answer = match solution {
                Ok(ref solution) => {
                    let solved = SolvedSum { games, sum: &sum, solution };
                    if options.accepts(solution.evidence) {
                        json.map_or_else(|| solved.line(), |style| solved.json_line(style))
                    } else {
                        let Withheld { mut undecided, grounds } = solved.withheld();
                        let answer = unanswered(&mut undecided, solved.json());
                        first_undecided.get_or_insert(Exit::Withheld(Withheld { undecided, grounds }));
                        answer
                    }
                }
                Err(Failure::Input(fault)) => {
                    return Err(fault.within(format_args!("line {number} of the input")).into());
                }
                Err(Failure::Undecided(mut undecided)) => {
                    let answer = unanswered(&mut undecided, Value::Null);
                    first_undecided.get_or_insert(Failure::from(undecided).into());
                    answer
                }
            };
            answer.push('\n');
            out.write_all(answer.as_bytes())?;
        }
        if lines.would_wait() {
            out.flush()?;
        }
    }
    first_undecided.map_or(Ok(()), Err)
}

/// Says whether the line holds a sum. It takes the line, since a long one is better freed before the sum is solved.
fn read_sum(games: &[Game], line: String, sum: &mut Vec<Component>) -> Result<bool, Halt> {
    sum.clear();
    let add = |position| sum.push(Component { game: 0, position });
    if games[0].rules.notation().is_none() && read_numerals(&line, games[0].shape(), add) {
        return Ok(true);
    }
    let words = batch_words(&games[0], &line)?;
    if !words.is_empty() {
        *sum = components(&words, games, 0)?;
    }
    Ok(!words.is_empty())
}
