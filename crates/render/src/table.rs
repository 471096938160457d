//! Tables, written cell by cell so that a long one needs no second copy.

use std::io::{self, Write};

use sprague_core::game::{Game, Outcome, joined};
use sprague_proof::law::{Domain, Measure};
use sprague_solver::{Cell, Summary, Table};

use super::Withheld;
use super::table_of_rows::csv_cells;

const HEAPS_PER_ROW: u64 = 10;
/// Black on yellow, which stands out on light and dark backgrounds, and for colour-blind readers.
pub(super) const LOSING: (&str, &str) = ("\x1b[30;103m", "\x1b[0m");

#[derive(Clone, Copy, Debug, Default)]
pub struct TextStyle {
    /// How many heaps a row holds, if not the usual number.
    pub wrap: Option<u64>,
    /// Losing positions stand out.
    pub colour: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum TableFormat {
    Text(TextStyle),
    Csv,
    /// The OEIS's format: an index and a value on each line.
    BFile,
}

/// `None` where a position has no such value.
pub(crate) fn entry(table: &Table, cell: u64, measure: Measure) -> Option<String> {
    match (table.cell(cell), measure) {
        (Cell::Value(value), Measure::Grundy) => Some(value.to_string()),
        (Cell::Value(value), Measure::Outcome) => Some(if value.is_zero() { "lose" } else { "win" }.to_owned()),
        (Cell::Won, Measure::Outcome) => Some("win".to_owned()),
        (Cell::Endless(outcome), Measure::Outcome) => Some(outcome.to_string()),
        (Cell::Won | Cell::Illegal | Cell::Endless(_), _) => None,
    }
}

pub(super) fn letter(table: &Table, cell: u64) -> String {
    match (table.cell(cell), table.measure) {
        (Cell::Value(value), Measure::Grundy) => value.to_string(),
        (Cell::Value(value), Measure::Outcome) if value.is_zero() => "L".to_owned(),
        (Cell::Value(_) | Cell::Won | Cell::Endless(Outcome::Win), _) => "W".to_owned(),
        (Cell::Endless(Outcome::Lose), _) => "L".to_owned(),
        (Cell::Endless(Outcome::Draw), _) => "D".to_owned(),
        (Cell::Illegal, _) => "-".to_owned(),
    }
}

pub(super) fn axes(table: &Table, game: &Game) -> Vec<String> {
    let is_board = table.rows.is_none() && game.shape().arity() != Some(table.arity);
    if is_board { vec!["rows".to_owned(), "columns".to_owned()] } else { Domain::of(game).coordinates }
}

/// A table of Grundy values has gaps where play can be endless, so the outcomes go with it.
pub(crate) fn measures(table: &Table) -> Vec<Measure> {
    let has_gaps = table.measure == Measure::Grundy && table.has_cycles();
    [table.measure].into_iter().chain(has_gaps.then_some(Measure::Outcome)).collect()
}

pub(super) fn subject(table: &Table) -> &'static str {
    if table.measure == Measure::Grundy { "Grundy values" } else { "Outcomes" }
}

pub(super) fn range_text(table: &Table, game: &Game) -> String {
    if let Some(rows) = &table.rows {
        return super::table_of_rows::extent(rows, &axes(table, game));
    }
    format!("{} from {} to {}", axes(table, game).join(", "), table.from, &table.from + (table.side - 1))
}

fn title(table: &Table, game: &Game) -> String {
    format!("{} for {} ({})", subject(table), range_text(table, game), table.evidence)
}

pub fn table_withheld(table: &Table) -> Withheld {
    const MOST_SHOWN: u64 = 10;
    let first = joined((0..table.len().min(MOST_SHOWN)).map(|cell| letter(table, cell)), " ");
    let more = if table.len() > MOST_SHOWN { " ..." } else { "" };
    Withheld::by_law(&format!("the values {first}{more}"), table.conjecture.as_deref())
}

pub fn write_table(out: &mut dyn Write, table: &Table, game: &Game, format: TableFormat) -> io::Result<()> {
    match format {
        TableFormat::Text(style) => write_text(out, table, game, style),
        TableFormat::Csv => {
            let measures = measures(table);
            let names = measures.iter().map(|&measure| if measure == Measure::Grundy { "grundy" } else { "outcome" });
            writeln!(out, "{},{}", axes(table, game).join(","), joined(names, ","))?;
            (0..table.len()).try_for_each(|cell| {
                let entries = measures.iter().map(|&measure| entry(table, cell, measure).unwrap_or_default());
                writeln!(out, "{},{}", csv_cells(&table.position(cell)), joined(entries, ","))
            })
        }
        TableFormat::BFile => super::bfile::write(out, table),
    }
}

/// Heaps go in rows. Tuples are grids of their last two coordinates.
fn write_text(out: &mut dyn Write, table: &Table, game: &Game, style: TextStyle) -> io::Result<()> {
    writeln!(out, "{}", title(table, game))?;
    if table.has_cycles() {
        writeln!(out, "Where play can go on for ever, the outcome is shown: W, L, or D for a draw.")?;
    }
    if let Some(rows) = &table.rows {
        return super::table_of_rows::write_text(out, table, rows, style);
    }
    let names = axes(table, game);
    let columns = if table.arity == 1 { style.wrap.unwrap_or(HEAPS_PER_ROW).min(table.side) } else { table.side };
    let header = |offset: u64| if table.arity == 1 { format!("+{offset}") } else { (&table.from + offset).to_string() };
    let corner = names[table.arity.saturating_sub(2)..].join(",");
    let margin = (&table.from + (table.side - 1)).to_string().len().max(corner.chars().count());
    let widths = (0..table.len()).map(|cell| letter(table, cell).len()).chain([header(columns - 1).len()]);
    let width = widths.max().unwrap_or(1) + 1;
    let grid = if table.arity == 1 { table.len() } else { table.side * table.side };
    for first in (0..table.len()).step_by(columns.try_into().unwrap_or(usize::MAX)) {
        let position = table.position(first);
        let (fixed, row) = position.numbers().split_at(table.arity.saturating_sub(2));
        if first.is_multiple_of(grid) {
            writeln!(out)?;
            if !fixed.is_empty() {
                writeln!(
                    out,
                    "{}",
                    joined(names.iter().zip(fixed).map(|(name, value)| format!("{name} = {value}")), ", ")
                )?;
            }
            write!(out, "{}{corner} |", " ".repeat(margin - corner.chars().count()))?;
            (0..columns).try_for_each(|offset| write_padded(out, &header(offset), width, ("", "")))?;
            write!(out, "\n{}+", "-".repeat(margin + 1))?;
            (0..columns).try_for_each(|_| write!(out, "{}", "-".repeat(width)))?;
            writeln!(out)?;
        }
        write_padded(out, &row[0].to_string(), margin, ("", " |"))?;
        for letter in (first..table.len().min(first + columns)).map(|cell| letter(table, cell)) {
            let stands_out = style.colour && matches!(letter.as_str(), "0" | "L");
            write_padded(out, &letter, width, if stands_out { LOSING } else { ("", "") })?;
        }
        writeln!(out)?;
    }
    Ok(())
}

/// Aligned to the right, between two marks. The formatter's own padding ends at 65,535 columns, which a number may pass.
fn write_padded(out: &mut dyn Write, text: &str, width: usize, (before, after): (&str, &str)) -> io::Result<()> {
    write!(out, "{}{before}{text}{after}", " ".repeat(width - text.len()))
}

/// Losing and winning positions; `None` if the histogram was out of reach.
pub(crate) fn outcome_counts(summary: &Summary) -> Option<(u64, u64)> {
    let histogram = summary.histogram.as_ref()?;
    let winning = histogram.iter().skip(1).sum::<u64>() + summary.won_at_once + summary.endless[Outcome::Win as usize];
    Some((histogram.first().copied().unwrap_or(0) + summary.endless[Outcome::Lose as usize], winning))
}

pub(crate) fn draws(summary: &Summary) -> Option<u64> {
    Some(summary.endless[Outcome::Draw as usize]).filter(|&drawn| drawn > 0)
}

pub fn write_summary(out: &mut dyn Write, table: &Table, game: &Game, summary: &Summary, csv: bool) -> io::Result<()> {
    let counts = summary.histogram.iter().flatten().enumerate().filter(|(_, count)| **count > 0);
    match (csv, table.measure, outcome_counts(summary)) {
        (true, Measure::Outcome, Some((losing, winning))) => {
            let drawn = draws(summary).map_or(String::new(), |drawn| format!("\ndraw,{drawn}"));
            return writeln!(out, "outcome,count\nlose,{losing}\nwin,{winning}{drawn}");
        }
        (true, ..) => {
            writeln!(out, "grundy,count")?;
            return counts.into_iter().try_for_each(|(value, count)| writeln!(out, "{value},{count}"));
        }
        (false, _, outcomes) => {
            writeln!(out, "{}", title(table, game))?;
            let drawn = draws(summary).map_or(String::new(), |drawn| format!(", {drawn} drawn"));
            outcomes
                .iter()
                .try_for_each(|(losing, winning)| writeln!(out, "{losing} losing, {winning} winning{drawn}"))?;
        }
    }
    if let (Measure::Grundy, Some((largest, cell))) = (table.measure, &summary.largest) {
        writeln!(out, "The largest value is {largest}, first at {}.\n\nvalue  count", table.position(*cell))?;
        counts.into_iter().try_for_each(|(value, count)| writeln!(out, "{value:>5}  {count}"))?;
    }
    Ok(())
}
