//! Turns the words of a POSITION into components, for any kind of game.

use sprague_core::budget::{Host, Stop};
use sprague_core::game::{Diagnostic, Game, Halt, Int, IntExt, Position, Shape};
use sprague_core::syntax::{parse_positions, parse_rectangle, refuse_error_cell, words};

use crate::cram::is_drawing;
use crate::read_text;

const MOST_ROWS: usize = 1 << 20;
const LARGEST_DRAWING: u64 = 1 << 20;

/// A board as the list of its rows' lengths.
pub fn rectangle_rows(rows: &Int, columns: &Int) -> Result<Position, Stop> {
    let rows = rows.to_usize().filter(|&rows| rows.saturating_mul(1 + columns.bits() / 128) <= MOST_ROWS);
    Ok(Position::List(vec![columns.clone(); rows.ok_or(Stop::Memory)?]))
}

pub fn read_positions(game: &Game, words: &[String], host: &dyn Host) -> Result<Vec<Position>, Halt> {
    let mut sum = Vec::new();
    if let Some(notation) = game.rules.notation() {
        for word in words {
            let is_file = notation.may_name_file(word) && host.entry(word).is_some_and(|entry| entry.is_file);
            sum.extend(notation.read(&if is_file { read_text(word, LARGEST_DRAWING, host)? } else { word.clone() })?);
        }
    } else if game.shape() == Shape::List && words.iter().any(|word| matches!(parse_rectangle(word), Ok(Some(_)))) {
        for word in words {
            match parse_rectangle(word)? {
                Some((rows, columns)) => sum.push(rectangle_rows(&rows, &columns)?),
                None => sum.extend(parse_positions(std::slice::from_ref(word), Shape::List)?),
            }
        }
    } else {
        sum = parse_positions(words, game.shape())?;
    }
    Ok(sum)
}

/// The positions on a line of a batch, without its comment.
pub fn batch_words(game: &Game, line: &str) -> Result<Vec<String>, Diagnostic> {
    // A spreadsheet writes an empty row as its separators alone.
    if game.shape() != Shape::Text && line.trim().chars().all(|sign| ",;".contains(sign)) {
        return Ok(Vec::new());
    }
    // A board or a vertex's label may start with `#` too.
    let is_position = |word: &str| {
        is_drawing(word) || word != "#" && game.rules.notation().is_some_and(|notation| notation.read(word).is_ok())
    };
    let mut found = Vec::new();
    for (start, word) in words(line) {
        if word.contains(['#', '＃']) && !is_position(word) {
            word.match_indices('#').try_for_each(|(at, _)| refuse_error_cell(line, start + at))?;
            if word.starts_with(['#', '＃']) {
                break;
            }
        }
        found.extend((word != "+").then(|| word.to_owned()));
    }
    Ok(found)
}
