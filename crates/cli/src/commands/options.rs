//! The options that all commands share.

use std::ops::RangeInclusive;
use std::time::Duration;

use clap::{Args, ValueEnum};
use sprague_core::budget::{Budget, MOST_THREADS};
use sprague_core::game::{Diagnostic, Game, Halt, Int, IntExt};
use sprague_core::syntax::{Override, parse_natural, plain_text};
use sprague_games::catalog::{LoadOptions, check_overrides, load_game};
use sprague_render::json::JsonStyle;
use sprague_solver::{Method, Options, Solver};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// For `table` and `survey`
    Csv,
    /// For `table`: an OEIS b-file
    Bfile,
}

/// Apart from [`Method`], so that the library's types implement no trait of clap.
#[derive(Clone, Copy, ValueEnum)]
enum MethodName {
    /// Whatever is cheapest
    Auto,
    /// The definition, with no law and no tuned kernel
    Brute,
    /// A law alone
    Law,
}

#[derive(Args)]
#[command(next_help_heading = "Shared options")]
pub struct Shared {
    /// How to print the answer
    #[arg(long, global = true, value_enum, ignore_case = true, default_value = "text")]
    pub format: Format,
    /// Quote integers in JSON, for readers that round above 2^53
    #[arg(long, global = true)]
    json_strings: bool,
    /// The player who cannot move wins
    #[arg(long, global = true, alias = "misère")]
    misere: bool,
    /// Give a parameter of the rules another value
    #[arg(short = 'p', long = "param", global = true, value_name = "NAME=VALUE", value_parser = parameter)]
    params: Vec<Override>,
    /// Where answers may come from
    #[arg(long, global = true, value_enum, ignore_case = true, default_value = "auto")]
    method: MethodName,
    /// Answer from a conjecture where nothing is computed or proved
    #[arg(long, global = true, conflicts_with = "strict")]
    guess: bool,
    /// Spend no work on conjectures
    #[arg(long, global = true)]
    strict: bool,
    /// Give up after the work that a typical core does in this long; unlike a time limit, it gives the same output on
    /// every machine [default: 10 for a law, 15 for one position, none for a table]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub effort: Option<Duration>,
    /// Give up after this long by the clock, instead of after the default effort
    #[arg(long, global = true, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// Give up before using more memory, as in 500M or 8G [default: 4G, or half the machine's]
    #[arg(long, global = true, value_name = "SIZE", value_parser = bytes)]
    pub memory_limit: Option<u64>,
    /// How many threads to use [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = threads)]
    pub threads: Option<usize>,
}

impl Shared {
    /// The style if JSON was asked for, for commands that print only text or JSON.
    pub fn json(&self) -> Result<Option<JsonStyle>, Diagnostic> {
        match self.format {
            Format::Text => Ok(None),
            Format::Json => Ok(Some(JsonStyle { strings: self.json_strings })),
            Format::Csv | Format::Bfile => Err(Diagnostic::new("only `table` prints csv and bfile, and `survey` csv")
                .help("use --format text or json")),
        }
    }

    pub fn options(&self) -> Options {
        let method = match self.method {
            MethodName::Auto => Method::Auto,
            MethodName::Brute => Method::Brute,
            MethodName::Law => Method::Law,
        };
        Options { method, strict: self.strict, guess: self.guess }
    }

    pub fn load_options(&self) -> LoadOptions {
        LoadOptions { params: self.params.clone(), misere: self.misere }
    }

    pub fn games(&self, specs: &[&str], budget: &Budget) -> Result<Vec<Game>, Halt> {
        let options = self.load_options();
        let games = specs.iter().map(|spec| load_game(spec, &options, budget)).collect::<Result<Vec<_>, _>>()?;
        check_overrides(&games, &options)?;
        Ok(games)
    }

    pub fn solver(&self, spec: &str, budget: &Budget) -> Result<Solver, Halt> {
        Ok(Solver::new(self.games(&[spec], budget)?.swap_remove(0), self.options(), budget))
    }
}

pub fn natural(text: &str) -> Result<Int, Diagnostic> {
    parse_natural(text)
}

/// A count too large to reach stands for "all".
pub fn count(text: &str) -> Result<usize, Diagnostic> {
    Ok(parse_natural(text)?.to_usize().unwrap_or(usize::MAX))
}

fn threads(text: &str) -> Result<usize, Diagnostic> {
    let threads = Some(count(text)?).filter(|threads| (1..=MOST_THREADS).contains(threads));
    threads.ok_or_else(|| Diagnostic::new(format!("there may be 1 to {MOST_THREADS} threads")))
}

fn parameter(text: &str) -> Result<Override, Diagnostic> {
    match text.split_once(['=', '＝']) {
        Some((name, value)) => Ok((plain_text(name).trim().to_owned(), value.trim().to_owned())),
        None => Err(Diagnostic::new("a parameter is given as NAME=VALUE")),
    }
}

/// A positive number times the factor of the unit that follows it.
fn measured(text: &str, units: &[(&str, f64)]) -> Option<f64> {
    let text = plain_text(text).to_lowercase();
    let number = text.trim().trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let (_, factor) =
        units.iter().find(|(names, _)| names.split(' ').any(|name| name == &text.trim()[number.len()..]))?;
    let exact = || parse_natural(number.trim()).ok().map(|number| number.to_f64().value());
    number.trim().parse::<f64>().ok().or_else(exact).filter(|number| *number > 0.0).map(|number| number * factor)
}

/// `A..B`, or one number.
pub fn range(text: &str) -> Result<RangeInclusive<Int>, Diagnostic> {
    let text = plain_text(text).replace("..=", "..");
    let (from, to) = text.split_once("..").unwrap_or((&text, &text));
    let range = natural(from.trim())?..=natural(to.trim())?;
    if range.is_empty() { Err(Diagnostic::new("the range is empty; put the smaller end first")) } else { Ok(range) }
}

/// `NAME=A..B`
pub fn named_range(text: &str) -> Result<(String, RangeInclusive<Int>), Diagnostic> {
    let text = plain_text(text);
    let (name, values) = text.split_once('=').ok_or_else(|| Diagnostic::new("write it as in k=3..40"))?;
    Ok((name.trim().to_owned(), range(values)?))
}

pub fn seconds(text: &str) -> Result<Duration, Diagnostic> {
    const A_CENTURY: f64 = 3.2e9;
    let units = [(" s sec", 1.0), ("ms", 1e-3), ("m min", 60.0), ("h", 3600.0), ("d", 86400.0)];
    let seconds = measured(text, &units)
        .ok_or_else(|| Diagnostic::new("a time is a positive number, as in 30, 0.5, 10m or 2h"))?;
    Ok(Duration::from_secs_f64(seconds.clamp(1e-9, A_CENTURY)))
}

fn bytes(text: &str) -> Result<u64, Diagnostic> {
    let names = [" b", "k kb kib", "m mb mib", "g gb gib", "t tb tib"];
    let units: Vec<(&str, f64)> =
        names.into_iter().zip(0..).map(|(names, power)| (names, 1024f64.powi(power))).collect();
    let bytes = measured(text, &units).filter(|bytes| *bytes >= f64::from(1 << 20));
    bytes
        .map(|bytes| bytes as u64)
        .ok_or_else(|| Diagnostic::new("a size is at least 1M, and is written as in 500M or 8G"))
}
