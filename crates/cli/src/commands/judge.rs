//! `sprague judge`

use std::io::Write;

use clap::Args;
use sprague_core::budget::Budget;

use super::Exit;
use super::input::plain_input;
use crate::judge::{Problem, judge};

/// A contest problem's output for its input on stdin
#[derive(Args)]
#[command(after_help = "\
Example:
  sprague judge poj2960 < input.txt")]
pub struct Arguments {
    #[arg(value_enum, ignore_case = true)]
    problem: Problem,
}

pub fn run(arguments: &Arguments, budget: &Budget, out: &mut dyn Write) -> Result<(), Exit> {
    let mut output = String::new();
    let judged = judge(arguments.problem, &plain_input()?, &mut output, budget);
    out.write_all(output.as_bytes())?;
    Ok(judged?)
}
