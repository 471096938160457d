//! The options of `sprague stress`, and the limits and the format that they describe.

use std::ffi::OsString;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Game, Int, IntExt, Program, Shape, joined};
use sprague_export::{program_of, takes_sums};
use sprague_solver::Failure;

use crate::commands::options::{count, named_range, natural, range, seconds};
use crate::stress::{Format, Layout, Limits, Varied, Words};

const LIMITS: &str = "Limits of the input";
const FORMAT: &str = "Format";
const USUAL_HEAPS: RangeInclusive<usize> = 1..=5;
const MOST_HEAPS: usize = 1_000_000;
const MOST_TESTS: usize = 1_000_000;

/// Tests your program against the truth, and shows the smallest input on which it fails
///
/// Unless options say otherwise, the program reads one sum per line and prints `win` or `lose` for each.
#[derive(Args)]
#[command(after_help = "\
Examples:
  sprague stress kayles -- ./solution
  sprague stress nim --test-count --heap-count --heaps 1..100 --from 1 --to 1e9 --words First/Second -- ./solution
  sprague stress 'param a = 1; param b = 2; n -> n - k for k in {a, b}' --vary a=1..100 --vary b=1..100 \\
      --test-count --layout 'a b n' --words Alice/Bob -- python3 solution.py
  sprague stress wythoff --test-count --batch 100 --write tests")]
pub struct Arguments {
    /// A name, a code, a set, rules, or a file of rules
    pub game: String,
    /// The program to test, with its arguments
    #[arg(last = true, value_name = "PROGRAM", required_unless_present = "write")]
    pub program: Vec<OsString>,
    /// The least number in a position
    #[arg(long, value_name = "M", default_value = "0", value_parser = natural, help_heading = LIMITS)]
    from: Int,
    /// The largest number in a position
    #[arg(long, value_name = "N", default_value = "1e18", value_parser = natural, help_heading = LIMITS)]
    to: Int,
    /// How many positions a sum has, or how many items a list [default: 1..5, or 1 where sums do not fit]
    #[arg(long, value_name = "K or A..B", value_parser = heaps, help_heading = LIMITS)]
    heaps: Option<RangeInclusive<usize>>,
    /// Make a parameter of the rules part of each test
    #[arg(long, value_name = "NAME=FROM..TO", value_parser = varied, help_heading = LIMITS)]
    vary: Vec<Varied>,
    /// The most tests in one input; 1 runs the program once for each
    #[arg(long, value_name = "N", default_value = "1000", value_parser = positive, help_heading = LIMITS)]
    batch: usize,
    /// The input starts with the number of tests
    #[arg(long, help_heading = FORMAT)]
    test_count: bool,
    /// Each test starts with a line that has the number of positions
    #[arg(long, conflicts_with = "layout", help_heading = FORMAT)]
    heap_count: bool,
    /// The lines of a test, as in 'count k / heaps' or 'a b n'
    ///
    /// `count` is the number of positions, `heaps` all their numbers, and `rows` the same with a line for each.
    /// A coordinate or a varied parameter goes by its name, `len(S)` is the size of a set, and `/` starts a line.
    #[arg(long, value_name = "WORDS", help_heading = FORMAT)]
    layout: Option<String>,
    /// What the program prints, as in Alice/Bob or First/Second/Draw
    #[arg(long, value_name = "WIN/LOSE", default_value = "win/lose", value_parser = Words::parse)]
    #[arg(help_heading = FORMAT)]
    words: Words,
    /// About how many tests each of the three phases has [default: 1000, or 100 with --batch below 10]
    #[arg(long, value_name = "N", value_parser = positive)]
    tests: Option<usize>,
    /// Another seed makes other random tests
    #[arg(long, value_name = "N", default_value = "1")]
    pub seed: u64,
    /// How long one run of the program may take
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    pub timeout: Duration,
    /// Write the tests to numbered .in and .ans files in this folder
    #[arg(long, value_name = "FOLDER")]
    pub write: Option<PathBuf>,
}

fn heaps(text: &str) -> Result<RangeInclusive<usize>, Diagnostic> {
    let (range, allowed) = (range(text)?, |count: &usize| (1..=MOST_HEAPS).contains(count));
    let ends = range.start().to_usize().filter(allowed).zip(range.end().to_usize().filter(allowed));
    ends.map(|(from, to)| from..=to).ok_or_else(|| Diagnostic::new(format!("a test may have 1 to {MOST_HEAPS} heaps")))
}

fn positive(text: &str) -> Result<usize, Diagnostic> {
    let number = Some(count(text)?).filter(|number| (1..=MOST_TESTS).contains(number));
    number.ok_or_else(|| Diagnostic::new(format!("there may be 1 to {MOST_TESTS} tests")))
}

fn varied(text: &str) -> Result<Varied, Diagnostic> {
    named_range(text).map(|(name, range)| Varied { name, range, is_set: false })
}

impl Arguments {
    pub fn tests(&self) -> usize {
        self.tests.unwrap_or(if self.batch < 10 { 100 } else { 1000 })
    }

    /// With the reason why sums are left out, if that was not the user's choice.
    pub fn describe(&self, game: &Game, budget: &Budget) -> Result<(Limits, Format, Option<&'static str>), Failure> {
        let program = program_of(game)?;
        if self.from > self.to {
            return Err(Diagnostic::new(format!("--from {} is above --to {}", self.from, self.to)).into());
        }
        let (range, varied) = (self.from.clone()..=self.to.clone(), self.parameters(program)?);
        let mut limits = Limits { shape: program.shape, range, heaps: USUAL_HEAPS, varied };
        let layout = match &self.layout {
            Some(text) => Layout::parse(text, &program.coordinates, &limits)?,
            None => Layout::usual(self.heap_count, &limits),
        };
        let is_usual = self.layout.is_none() && !self.test_count && self.vary.is_empty();
        let no_sums = match &self.heaps {
            Some(heaps) => {
                limits.heaps = heaps.clone();
                None
            }
            None if program.shape == Shape::List || layout.has_count() => None,
            None if !is_usual => Some("the format has no heap count"),
            None if takes_sums(game, budget)? => None,
            None if game.misere => Some("misere sums of this game have no law"),
            None => Some("only the outcomes have a law"),
        };
        limits.heaps = no_sums.map_or(limits.heaps, |_| 1..=1);
        Ok((
            limits,
            Format { layout, has_test_count: self.test_count, words: self.words.clone(), batch: self.batch },
            no_sums,
        ))
    }

    fn parameters(&self, program: &Program) -> Result<Vec<Varied>, Diagnostic> {
        let params = &program.definitions.params;
        let checked = self.vary.iter().enumerate().map(|(at, varied)| {
            let name = &varied.name;
            if self.vary[..at].iter().any(|earlier| earlier.name == *name) {
                return Err(Diagnostic::new(format!("`{name}` is varied twice")));
            }
            let param = params.iter().find(|param| param.name == *name).ok_or_else(|| {
                Diagnostic::new(format!("the rules have no parameter `{name}` to vary")).help(match &params[..] {
                    [] => format!("declare it in the rules with `param {name} = ...`"),
                    params => format!("their parameters are {}", joined(params.iter().map(|param| &param.name), ", ")),
                })
            })?;
            Ok(Varied { is_set: param.value.as_int().is_none(), ..varied.clone() })
        });
        checked.collect()
    }
}
