//! `sprague count`

use std::io::Write;

use clap::Args;
use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Int, IntExt};
use sprague_games::graph::Tokens;
use sprague_render::json::count_json;
use sprague_render::{count_text, count_withheld};
use sprague_solver::{Region, Selection, Solver};

use super::Exit;
use super::options::{Shared, count as length, natural};
use super::undecided::Fields;

/// How many positions in a range, or sums of K of them, win and lose
#[derive(Args)]
#[command(after_help = "\
Examples:
  sprague count kayles --from 1 --to 1e18
  sprague count subtract-a-square --to 1e5 --heaps 3 --unordered
  sprague count nim --from 1 --to 1e18 --heaps 1e18 --mod 1e9+7
  sprague count graph:moves.txt --heaps 2")]
pub struct Arguments {
    /// A name, a code, a set, rules, a file of rules, or graph:FILE
    game: String,
    /// The first heap; for tuples, lists and boards, the least value of every coordinate [default: 0]
    #[arg(long, value_name = "A", value_parser = natural, allow_negative_numbers = true, requires = "to")]
    from: Option<Int>,
    /// The last heap, which is included; a graph has no range, since all its vertices count
    #[arg(long, value_name = "B", value_parser = natural, allow_negative_numbers = true)]
    to: Option<Int>,
    /// Count sums of this many positions
    #[arg(long, value_name = "K", default_value = "1", value_parser = positive, allow_negative_numbers = true)]
    heaps: Int,
    /// Sums that differ only in their order count once
    #[arg(long)]
    unordered: bool,
    /// Give the counts modulo this number
    #[arg(long = "mod", value_name = "M", value_parser = positive, allow_negative_numbers = true)]
    modulus: Option<Int>,
    /// For a game on lists, their length
    #[arg(long, value_name = "L", value_parser = length, requires = "to")]
    length: Option<usize>,
}

fn positive(text: &str) -> Result<Int, Diagnostic> {
    Some(natural(text)?).filter(Int::positive).ok_or_else(|| Diagnostic::new("it must be at least 1"))
}

pub fn run(arguments: &Arguments, shared: &Shared, budget: &Budget, out: &mut dyn Write) -> Result<(), Exit> {
    let json = shared.json()?;
    let game = shared.games(&[&arguments.game], budget)?.swap_remove(0);
    super::note_remarks(&game);
    let from = arguments.from.clone().unwrap_or_default();
    let region = match &arguments.to {
        Some(_) if game.rules_as::<Tokens>().is_some() => {
            let fault = Diagnostic::new("a graph has no range, since its labels are text");
            return Err(fault.help("leave out --from and --to, and all its vertices are counted").into());
        }
        Some(to) => match arguments.length {
            Some(length) => Region::Lists { length, from, to: to.clone() },
            None => Region::Between { from, to: to.clone() },
        },
        None => Region::Vertices,
    };
    let selection = Selection {
        size: arguments.heaps.clone(),
        is_ordered: !arguments.unordered,
        modulus: arguments.modulus.clone(),
    };
    let fields = Fields(json, &["winning", "losing"]);
    let counted =
        fields.or_null(Solver::new(game, shared.options(), budget).count(&region, &selection, budget), out)?;
    if !shared.options().accepts(counted.evidence) {
        return fields.withhold(count_withheld(&counted), out, |out, style| {
            write!(out, "{}", style.line(count_json(&counted, &selection)))
        });
    }
    Ok(match json {
        Some(style) => writeln!(out, "{}", style.line(count_json(&counted, &selection))),
        None => write!(out, "{}", count_text(&counted, &selection)),
    }?)
}
