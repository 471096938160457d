//! `sprague table`

use std::io::Write;

use clap::Args;
use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Int, IntExt, Shape};
use sprague_proof::law::{Evidence, Measure};
use sprague_render::json::{genus_table_json, summary_json, write_losing_json, write_table_json};
use sprague_render::{
    TableFormat, TextStyle, losing_cells, refuse_bfile_gaps, table_withheld, write_genus_table, write_losing,
    write_summary, write_table,
};
use sprague_solver::{Failure, MisereTheory, Rows};

use super::Exit;
use super::checkpoint::{self, CheckpointArguments};
use super::options::{Format, Shared, count, natural};
use super::undecided::Fields;

const USUAL_SPREAD: u8 = 3;

/// The Grundy values, or the wins and losses, of all positions in a range
#[derive(Args)]
#[command(after_help = "\
Examples:
  sprague table kayles --to 100
  sprague table kayles --to 119 --wrap 12
  sprague table wythoff --to 15 --outcomes
  sprague table wythoff --to 30 --losing
  sprague table kayles --to 20 --genus
  sprague table welter --to 5 --length 3
  sprague table 0.161 --to 2e6 --summary
  sprague table 0.6 --to 1e9 --summary --checkpoint officers.ckpt")]
pub struct Arguments {
    /// A name, a code, a set, rules, or a file of rules
    game: String,
    /// The first heap; for tuples and lists, the least value of every number
    #[arg(long, value_name = "M", default_value = "0", value_parser = natural, allow_negative_numbers = true)]
    from: Int,
    /// The last heap, which is included [default for lists: 3 more than the first]
    #[arg(long, value_name = "N", value_parser = natural, allow_negative_numbers = true)]
    to: Option<Int>,
    /// Show wins and losses, as misere play always does
    #[arg(long)]
    outcomes: bool,
    /// List only the positions that the player to move loses, the P-positions
    #[arg(long, conflicts_with_all = ["genus", "summary", "wrap"])]
    losing: bool,
    /// Show each genus of misere play, as in 4^146: the Grundy value, then the misere values with 0, 1, 2, ... heaps of 2
    #[arg(long, conflicts_with_all = ["outcomes", "summary", "checkpoint", "length", "letters"])]
    genus: bool,
    /// For a game on lists or texts, the longest [default: what fits on a page]
    #[arg(long, value_name = "L", value_parser = count)]
    length: Option<usize>,
    /// For a game on texts, their letters [default: those that the rules mention]
    #[arg(long, value_name = "LETTERS", allow_hyphen_values = true)]
    letters: Option<String>,
    /// Put this many heaps in a row; with a period, the rows repeat [default: 10]
    #[arg(long, value_name = "P", value_parser = row_length, allow_negative_numbers = true, conflicts_with = "summary")]
    wrap: Option<u64>,
    /// Print how often each value occurs instead of the values
    #[arg(long)]
    summary: bool,
    #[command(flatten)]
    saving: CheckpointArguments,
}

fn row_length(text: &str) -> Result<u64, Diagnostic> {
    let length = Some(natural(text)?.to_u64().unwrap_or(u64::MAX)).filter(|&length| length > 0);
    length.ok_or_else(|| Diagnostic::new("a row holds at least 1 heap"))
}

pub fn run(arguments: &Arguments, shared: &Shared, budget: &Budget, out: &mut dyn Write) -> Result<(), Exit> {
    let mut solver = shared.solver(&arguments.game, budget)?;
    let game = solver.game().clone();
    if arguments.wrap.is_some() && (shared.format != Format::Text || game.shape() != Shape::Heap) {
        let fault = Diagnostic::new("--wrap lays out heaps as text");
        return Err(fault.help("leave it out for tuples, and with --format").into());
    }
    let style = TextStyle { wrap: arguments.wrap, colour: super::shows_colour(&std::io::stdout()) };
    let format = match shared.format {
        Format::Csv => TableFormat::Csv,
        Format::Bfile if game.shape() == Shape::Heap && !arguments.summary => TableFormat::BFile,
        Format::Bfile => {
            return Err(Diagnostic::new("a b-file holds one value for each heap")
                .help("use --format csv for tuples and summaries")
                .into());
        }
        Format::Text | Format::Json => TableFormat::Text(style),
    };
    let Arguments { from, length, letters, .. } = arguments;
    let lists_rows = length.is_some() || letters.is_some() || solver.tabulates_rows();
    let no_end = || Diagnostic::new("a table needs its last position").help("give it with --to N");
    let to = &arguments.to.clone().or_else(|| lists_rows.then(|| from + USUAL_SPREAD)).ok_or_else(no_end)?;
    let json = if shared.format == Format::Json { shared.json()? } else { None };
    if arguments.genus {
        if matches!(format, TableFormat::BFile) {
            return Err(Diagnostic::new("a b-file holds numbers, and a genus is none").help("use --format csv").into());
        }
        let table =
            MisereTheory::new(std::slice::from_ref(&game), shared.options(), budget)?.genus_table(from, to, budget);
        let table = Fields(json, &["values"]).or_null(table, out)?;
        return Ok(match json {
            Some(style) => writeln!(out, "{}", style.line(genus_table_json(&table))),
            None => write_genus_table(out, &table, &game, format),
        }?);
    }
    let measure = Measure::asked(arguments.outcomes || arguments.losing, &game);
    if from <= to {
        let len = to.to_usize().map_or(usize::MAX, |to| to.saturating_add(1));
        checkpoint::grow(&mut solver, (measure, Some(len)), &arguments.saving, budget)?;
    }
    let names: &[&str] = if arguments.losing { &["positions"] } else { &["values"] };
    let fields = Fields(json, if arguments.summary { &["losing", "winning"] } else { names });
    let rows = Rows { from: from.clone(), to: to.clone(), length: *length, letters: letters.clone() };
    let table =
        if lists_rows { solver.table_of_rows(&rows, measure, budget) } else { solver.table(from, to, measure, budget) };
    let table = fields.or_null(table, out)?;
    let losing = arguments.losing.then(|| losing_cells(&table, budget).map_err(Failure::from));
    let losing = fields.or_null(losing.transpose(), out)?;
    if matches!(format, TableFormat::BFile) && !arguments.losing {
        refuse_bfile_gaps(&table)?;
    }
    let summary = arguments.summary.then(|| table.summary(budget).map_err(Failure::from));
    let summary = fields.or_null(summary.transpose(), out)?;
    if !shared.options().accepts(table.evidence) {
        return fields.withhold(table_withheld(&table), out, |out, style| match &summary {
            Some(summary) => write!(out, "{}", style.line(summary_json(&table, summary))),
            None if let Some(cells) = &losing => write_losing_json(out, &table, cells, style),
            None => write_table_json(out, &table, style),
        });
    }
    if matches!(format, TableFormat::Csv | TableFormat::BFile) && table.evidence != Evidence::Computed {
        super::note(&format!("note: these values are {}", table.evidence));
    }
    Ok(match (summary, json) {
        (_, None) if let Some(cells) = &losing => write_losing(out, &table, cells, &game, format),
        (_, Some(style)) if let Some(cells) = &losing => {
            write_losing_json(out, &table, cells, style).and_then(|()| writeln!(out))
        }
        (None, None) => write_table(out, &table, &game, format),
        (None, Some(style)) => write_table_json(out, &table, style).and_then(|()| writeln!(out)),
        (Some(summary), None) => write_summary(out, &table, &game, &summary, matches!(format, TableFormat::Csv)),
        (Some(summary), Some(style)) => writeln!(out, "{}", style.line(summary_json(&table, &summary))),
    }?)
}
