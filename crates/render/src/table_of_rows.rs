//! Tables of lists and texts, which name each position.

use std::io::{self, Write};

use sprague_core::game::{Position, joined};
use sprague_solver::Table;

use super::table::{LOSING, TextStyle, letter};

const WIDTH: usize = 100;

fn length(position: &Position) -> usize {
    match position.row() {
        Some(Position::Text(text)) => text.chars().count(),
        row => row.map_or(0, |list| list.numbers().len()),
    }
}

/// As in "xs of up to 3 items".
pub fn extent(rows: &[Position], names: &[String]) -> String {
    let longest = rows.last().map_or(0, length);
    let unit = if matches!(rows.last().and_then(Position::row), Some(Position::Text(_))) { "letter" } else { "item" };
    let pattern = if let [only] = names { only.clone() } else { format!("({})", names.join(", ")) };
    format!("{pattern} of up to {longest} {unit}{}", if longest == 1 { "" } else { "s" })
}

/// One cell for each coordinate. A text keeps its own quotes, so that a spreadsheet takes it for no formula or number.
pub fn csv_cells(position: &Position) -> String {
    let cell = |part: &Position| match part {
        Position::List(_) | Position::Text(_) => format!("\"{}\"", part.to_string().replace('"', "\"\"")),
        numbers => joined(numbers.numbers(), ","),
    };
    joined(position.parts().iter().map(cell), ",")
}

/// A paragraph for each length, in columns.
pub fn write_text(out: &mut dyn Write, table: &Table, rows: &[Position], style: TextStyle) -> io::Result<()> {
    let mut first = 0;
    for group in rows.chunk_by(|a, b| length(a) == length(b)) {
        let entries = || group.iter().zip(first..).map(|(row, cell)| (row.to_string(), letter(table, cell)));
        let width = entries().map(|(row, value)| row.chars().count() + value.len()).max().unwrap_or(0) + 1;
        let columns = (WIDTH / (width + 3)).max(1);
        for (at, (row, value)) in entries().enumerate() {
            let (before, after) = if style.colour && matches!(value.as_str(), "0" | "L") { LOSING } else { ("", "") };
            let gap = " ".repeat(width - row.chars().count() - value.len());
            write!(out, "{}{row}{gap}{before}{value}{after}", if at % columns == 0 { "\n" } else { "   " })?;
        }
        writeln!(out)?;
        first += group.len() as u64;
    }
    Ok(())
}
