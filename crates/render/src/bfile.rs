//! The OEIS's b-file: an index and a value on each line, and no index left out.

use std::io::{self, Write};

use sprague_core::game::{Diagnostic, Int, Outcome};
use sprague_proof::law::Measure;
use sprague_solver::{Cell, Table};

/// The term of a heap, or why it has none.
fn term(table: &Table, cell: u64) -> Result<Int, &'static str> {
    match (table.cell(cell), table.measure) {
        (Cell::Value(value), _) => Ok(value),
        (Cell::Won | Cell::Endless(Outcome::Win), Measure::Outcome) => Ok(Int::ONE),
        (Cell::Endless(Outcome::Lose), Measure::Outcome) => Ok(Int::ZERO),
        (Cell::Illegal, _) => Err("is illegal"),
        (Cell::Endless(Outcome::Draw), _) => Err("is a draw"),
        (Cell::Won, _) => Err("is won at once, so it has no Grundy value"),
        (Cell::Endless(_), _) => Err("allows endless play, so it has no Grundy value"),
    }
}

/// A sequence may begin late or end early, but it has some term and no gap.
pub fn refuse_bfile_gaps(table: &Table) -> Result<(), Diagnostic> {
    if table.has_values_only() {
        return Ok(());
    }
    let has_term = |cell: &u64| term(table, *cell).is_ok();
    let (first, last) = ((0..table.len()).find(has_term), (0..table.len()).rfind(has_term));
    let gap = (first.unwrap_or(0)..=last.unwrap_or(0)).find_map(|cell| Some((cell, term(table, cell).err()?)));
    let Some((cell, reason)) = gap else { return Ok(()) };
    let fault = Diagnostic::new(format!("a b-file has no gaps, but heap {} {reason}", &table.from + cell));
    Err(fault.help("leave it out with --from or --to, or use --format csv"))
}

pub fn write(out: &mut dyn Write, table: &Table) -> io::Result<()> {
    (0..table.len()).try_for_each(|cell| match term(table, cell) {
        Ok(value) => writeln!(out, "{} {value}", &table.from + cell),
        Err(_) => match table.cell(cell) {
            Cell::Endless(outcome) => writeln!(out, "# {} {outcome}", &table.from + cell),
            _ => Ok(()),
        },
    })
}
