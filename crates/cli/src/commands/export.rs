//! `sprague export`

use std::io::Write;

use clap::{Args, ValueEnum};
use serde_json::json;
use sprague_core::budget::Budget;
use sprague_core::game::Int;
use sprague_export::{Language, Request, Sums, export};
use sprague_render::Withheld;

use super::options::{Shared, natural};
use super::undecided::Fields;
use super::{Exit, note};

#[derive(Clone, Copy, ValueEnum)]
enum LanguageName {
    /// C++11 or later
    #[value(aliases = ["c++", "cxx", "cc"])]
    Cpp,
    /// Python 3.8 or later
    #[value(aliases = ["py", "python3", "pypy"])]
    Python,
    /// Any edition
    #[value(alias = "rs")]
    Rust,
}

/// The law as a program for a judge, in C++, Python or Rust
///
/// The program reads one sum per line and prints `win` or `lose`.
#[derive(Args)]
#[command(after_help = "\
Examples:
  sprague export kayles --lang cpp > kayles.cpp
  sprague export 'n -> n - p for p in powers(2, n)' --lang python
  sprague export subtract-a-square --to 1e5 --lang rust")]
pub struct Arguments {
    /// A name, a code, a set, rules, or a file of rules
    game: String,
    /// The language of the program
    #[arg(long, alias = "language", value_enum, ignore_case = true)]
    lang: LanguageName,
    /// The largest number in the input; where no law is proved, the program computes a table up to it
    #[arg(long, value_name = "N", value_parser = natural)]
    to: Option<Int>,
    /// Export only the outcomes, for one position per line
    #[arg(long)]
    outcomes: bool,
}

pub fn run(arguments: &Arguments, shared: &Shared, budget: &Budget, out: &mut dyn Write) -> Result<(), Exit> {
    let json = shared.json()?;
    let game = shared.games(&[&arguments.game], budget)?.swap_remove(0);
    let Arguments { lang, outcomes, .. } = *arguments;
    let language = match lang {
        LanguageName::Cpp => Language::Cpp,
        LanguageName::Python => Language::Python,
        LanguageName::Rust => Language::Rust,
    };
    let request = Request { language, to: arguments.to.clone(), outcomes, options: shared.options() };
    let fields = Fields(json, &["source", "sums"]);
    let exported = fields.or_null(export(&game, &request, budget), out)?;
    let (evidence, sums) = (exported.evidence.to_string(), exported.sums != Sums::None);
    let answer = json!({ "evidence": evidence, "sums": sums, "source": exported.source });
    if !request.options.accepts(exported.evidence) {
        let mut withheld = Withheld::by_law("every position", exported.law.as_deref());
        withheld.undecided.notes.extend(request.to.is_none().then(|| "--to N exports an exact table".to_owned()));
        return fields.withhold(withheld, out, |out, style| write!(out, "{}", style.line(answer)));
    }
    match json {
        Some(style) => writeln!(out, "{}", style.line(answer))?,
        None => write!(out, "{}", exported.source)?,
    }
    out.flush()?;
    exported.notes.iter().for_each(|remark| note(&format!("note: {remark}")));
    Ok(())
}
