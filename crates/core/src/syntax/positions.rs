//! Positions as typed: `17`, `3,5`, `(3, 5)`, `5x7`, `[0,2,1]`, `abba`.

use super::ambiguous_input::{refuse_scientific_board, refuse_spaced_thousands, refuse_thousands};
use super::cursor::Parsed;
use super::mixed::parse_mixed;
use super::numbers::parse_natural;
use super::rows::{Delimiter, csv_fields, refuse_error_cell, split_words};
use super::text::{UNREADABLE, plain_text, unquoted, unreadable_bytes, visible_text};
use crate::game::{Diagnostic, Int, Position, Shape, abridged, joined};

/// What follows the verb, if the text starts with it, as in `cut a-b`.
pub fn after_verb<'a>(verb: &str, text: &'a str) -> Option<&'a str> {
    text.split_once(' ').filter(|(first, _)| first.eq_ignore_ascii_case(verb)).map(|(_, rest)| rest.trim())
}

/// The components that the words give to a game of this shape.
pub fn parse_positions(words: &[String], shape: Shape) -> Parsed<Vec<Position>> {
    if let Shape::Mixed { .. } = shape {
        return parse_mixed(words, shape);
    }
    if shape == Shape::Text {
        let text = |word: &String| Position::Text(unquoted(&visible_text(word)).to_owned());
        let is_readable = words.iter().all(|word| !word.contains(UNREADABLE));
        return if is_readable { Ok(words.iter().map(text).collect()) } else { Err(unreadable_bytes()) };
    }
    let typed = words.join(" ");
    typed.match_indices('#').try_for_each(|(at, _)| refuse_error_cell(&typed, at))?;
    refuse_spaced_thousands(&typed)?;
    if matches!(shape, Shape::Tuple(2) | Shape::List) {
        words.iter().try_for_each(|word| refuse_scientific_board(word))?;
    }
    // Between the sides of a board, the sign of multiplication multiplies nothing.
    let is_board =
        shape == Shape::Tuple(2) && words.iter().all(|word| word.contains('×') && !plain_text(word).contains(','));
    let words = split_words(&plain_text(&if is_board { typed.replace('×', "x") } else { typed }));
    let is_blank = words.is_empty();
    let mut words = words.into_iter().map(without_csv_marks).collect::<Parsed<Vec<String>>>()?;
    words.retain(|word| !word.is_empty());
    if words.is_empty() && !is_blank {
        return Err(Diagnostic::new("a number is missing between the separators"));
    }
    let words: Vec<&str> = words.iter().flat_map(|word| bracketed_groups(word)).collect();
    let groups = words.iter().map(|word| numbers_in(word, shape)).collect::<Parsed<Vec<Vec<Int>>>>()?;
    let all_bare = groups.iter().all(|group| group.len() == 1) && !words.iter().any(|word| word.starts_with('['));
    match shape {
        Shape::Tuple(arity) if all_bare && groups.len().is_multiple_of(arity) => {
            Ok(groups.concat().chunks(arity).map(|tuple| Position::Tuple(tuple.to_vec())).collect())
        }
        Shape::Tuple(arity) => match groups.iter().zip(&words).find(|(group, _)| group.len() != arity) {
            None => Ok(groups.into_iter().map(Position::Tuple).collect()),
            Some((group, word)) => {
                let (typed, count) =
                    if all_bare { (words.join(" "), groups.len()) } else { (word.to_string(), group.len()) };
                let example = joined((0..arity).map(|index| 3 + 2 * index), ",");
                let message = format!("a position of this game is {shape}, but `{}` has {count}", abridged(&typed));
                Err(Diagnostic::new(message).help(format!("write each position like {example}")))
            }
        },
        Shape::List if all_bare && !groups.is_empty() => Ok(vec![Position::List(groups.concat())]),
        Shape::List => Ok(groups.into_iter().map(Position::List).collect()),
        _ => Ok(groups.into_iter().flatten().map(Position::Heap).collect()),
    }
}

/// The rows and columns of `5x7`; `None` if the word is not of that form.
pub fn parse_rectangle(word: &str) -> Parsed<Option<(Int, Int)>> {
    refuse_scientific_board(word)?;
    let word = plain_text(&word.replace('×', "x"));
    let sides =
        word.trim().split_once(['x', 'X']).filter(|_| word.trim().starts_with(|sign: char| sign.is_ascii_digit()));
    sides.map(|(rows, columns)| Ok((parse_natural(rows.trim())?, parse_natural(columns.trim())?))).transpose()
}

/// A spreadsheet may quote the cells, put `;` between them, and fill a short row with empty ones.
fn without_csv_marks(word: String) -> Parsed<String> {
    if !word.contains(['"', '\'', ';']) && !word.ends_with(',') {
        return Ok(word);
    }
    let row = unquoted(&word);
    let delimiter = if row.contains(';') { Delimiter::Semicolon } else { Delimiter::Comma };
    let unclosed = || Diagnostic::new(format!("a quote is not closed in `{}`", abridged(row)));
    let fields = csv_fields(row, delimiter, usize::MAX).ok_or_else(unclosed)?;
    let mut cells: Vec<&str> = fields.iter().map(|field| unquoted(&field.text)).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    match cells.iter().find(|cell| cell.contains(',') && inside_brackets(cell).is_none()) {
        Some(cell) => Err(Diagnostic::new(format!("cannot read the cell `{}`: it holds a comma", abridged(cell)))
            .help("write a number without one, and a pair or a list in brackets")),
        None => Ok(cells.join(",")),
    }
}

/// `(1,2),(3,4)` holds two groups.
fn bracketed_groups(word: &str) -> Vec<&str> {
    if !word.starts_with(['(', '[']) || !word.contains(',') {
        return vec![word];
    }
    let groups: Vec<&str> =
        word.split_inclusive([')', ']']).map(|group| group.trim_start_matches([',', ' '])).collect();
    let groups: Vec<&str> = groups.into_iter().filter(|group| !group.is_empty()).collect();
    if groups.iter().all(|group| inside_brackets(group).is_some()) { groups } else { vec![word] }
}

/// What a single pair of brackets around the whole word holds.
fn inside_brackets(word: &str) -> Option<&str> {
    let mut pairs = [('(', ')'), ('[', ']'), ('{', '}')].into_iter();
    let inside = pairs.find_map(|(open, close)| word.strip_prefix(open)?.strip_suffix(close))?;
    let closes_early = inside.find(')').is_some_and(|close| inside.find('(').is_none_or(|open| close < open));
    (!closes_early).then_some(inside)
}

fn numbers_in(word: &str, shape: Shape) -> Parsed<Vec<Int>> {
    let inside = inside_brackets(word);
    let list = inside.unwrap_or(word);
    refuse_thousands(list, inside.is_none() && shape == Shape::Heap)?;
    let is_board = matches!(shape, Shape::Tuple(_)) && !list.contains(',');
    let list = if is_board { list.replace(['x', 'X'], ",") } else { list.to_owned() };
    let items: Vec<&str> = match list.contains(',') {
        true => list.trim_end().strip_suffix(',').unwrap_or(&list).split(',').map(str::trim).collect(),
        false => list.split_whitespace().collect(),
    };
    if items.contains(&"") {
        return Err(Diagnostic::new(format!("a number is missing in `{}`", abridged(word))));
    }
    items.into_iter().map(parse_natural).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(line: &str, shape: Shape) -> Result<String, String> {
        parse_positions(&split_words(line), shape).map(|sum| joined(sum, " + ")).map_err(|fault| fault.to_string())
    }

    #[test]
    fn heaps_are_separated_by_spaces_or_commas() {
        for line in [
            "3 4 5",
            "3,4,5",
            "3, 4, 5",
            "[3, 4, 5]",
            "(3 4 5)",
            "３，４，５",
            "3\t2^2\u{a0}(2+3)",
            "3;4;5",
            "\"3\",\"4\",\"5\"",
            "“3,4,5”",
            "3,4,5,,",
        ] {
            assert_eq!(read(line, Shape::Heap).unwrap(), "3 + 4 + 5", "{line}");
        }
        assert_eq!(read("100, 200", Shape::Heap).unwrap(), "100 + 200");
    }

    #[test]
    fn pairs_come_in_every_usual_form() {
        for line in [
            "3,5 100,200",
            "3 5 100 200",
            "(3, 5) (100, 200)",
            "(3,5),(100,200)",
            "3x5 100x200",
            "\"(3, 5)\",\"(100, 200)\"",
        ] {
            assert_eq!(read(line, Shape::Tuple(2)).unwrap(), "(3, 5) + (100, 200)", "{line}");
        }
    }

    #[test]
    fn doubtful_positions_are_refused() {
        for (line, shape, cause) in [
            ("1,000", Shape::Heap, "one number or several"),
            ("12,345", Shape::Heap, "one number or several"),
            ("1,000", Shape::Tuple(2), "one number or several"),
            ("[1,000]", Shape::List, "one number or several"),
            ("7,\"1,200\"", Shape::Heap, "cannot read"),
            ("3;1,5", Shape::Heap, "holds a comma"),
            ("3,\"5", Shape::Heap, "not closed"),
            ("3,#REF!", Shape::Heap, "error value"),
            ("100 000", Shape::Heap, "within one number"),
            ("12\u{2009}345", Shape::Heap, "within one number"),
            ("2×10⁵ 3×10⁵", Shape::Tuple(2), "a number or a board"),
            ("ab\u{fffd}", Shape::Text, "not UTF-8"),
            ("1,2,3", Shape::Tuple(2), "has 3"),
            ("1 2 3", Shape::Tuple(2), "has 3"),
            (",", Shape::Heap, "missing"),
            ("1,,2", Shape::Heap, "missing"),
            ("-4", Shape::Heap, "negative"),
        ] {
            assert!(read(line, shape).unwrap_err().contains(cause), "{line}");
        }
    }
}
