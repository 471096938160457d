//! `sprague export`

use std::io::Write;

use clap::{Args, ValueEnum};
use serde_json::json;
use sprague_core::budget::Budget;
use sprague_export::{Language, Request, Sums, export};
use sprague_render::Withheld;

use super::options::Shared;
use super::problem::ProblemArguments;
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
/// Unless options or the rule file describe the judge's format, the program reads one sum per line and prints `win` or
/// `lose`.
#[derive(Args)]
#[command(after_help = "\
Examples:
  sprague export kayles --lang cpp > kayles.cpp
  sprague export nim --lang python --test-count --heap-count --words First/Second --sample 1.in 1.out
  sprague export 'param k = 3; n -> n - s for s in {1, 2, k}' --lang cpp \\
      --vary k=3..1e9 --test-count --layout 'n k' --words Alice/Bob
  sprague export subtract-a-square --to 1e5 --lang rust")]
pub struct Arguments {
    /// A name, a code, a set, rules, or a file of rules
    game: String,
    /// The language of the program
    #[arg(long, alias = "language", value_enum, ignore_case = true)]
    lang: LanguageName,
    /// Export only the outcomes, for one position per line
    #[arg(long)]
    outcomes: bool,
    #[command(flatten)]
    problem: ProblemArguments,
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
    let request = Request { language, outcomes, options: shared.options() };
    let problem = arguments.problem.problem(&game, shared, budget)?;
    let fields = Fields(json, &["source", "sums"]);
    let exported = fields.or_null(export(&problem, &request, budget), out)?;
    let (evidence, sums) = (exported.evidence.to_string(), exported.sums != Sums::None);
    let answer = json!({ "evidence": evidence, "sums": sums, "source": exported.source });
    if !request.options.accepts(exported.evidence) {
        let mut withheld = Withheld::by_law("the answer at every position", exported.law.as_deref());
        let may_tabulate = problem.most.is_none() && game.shape().arity().is_some();
        withheld.undecided.notes.extend(may_tabulate.then(|| "--to N exports an exact table".to_owned()));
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
