//! The rows of an edge list, and their fields.

use std::borrow::Cow;

use sprague_core::syntax::{Delimiter, Field, Fields, MOST_COLUMNS, csv_fields, plain, plain_text, unquoted, words};

/// A quoted cell may hold this many line ends.
const MOST_LINES_IN_A_ROW: usize = 1 << 8;
pub const SEPARATING_SIGNS: [char; 4] = ['\t', ';', ',', ' '];

/// With the number of its first line.
pub type Row<'a> = (usize, &'a str);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Separator {
    Csv(Delimiter),
    Blanks,
}

pub const SEPARATORS: [Separator; 4] = [
    Separator::Csv(Delimiter::Tab),
    Separator::Csv(Delimiter::Semicolon),
    Separator::Csv(Delimiter::Comma),
    Separator::Blanks,
];

pub fn is_comment(row: &str) -> bool {
    let start = row.trim_start();
    start.starts_with(['#', '%', '＃', '％']) || start.starts_with("//")
}

/// The rows that are not empty, comments included.
pub fn all_rows(text: &str) -> impl Iterator<Item = Row<'_>> + Clone {
    let (mut rest, mut number) = (text, 1);
    let rows = std::iter::from_fn(move || {
        let (length, lines) = extent(Some(rest).filter(|rest| !rest.is_empty())?);
        let row = (number, rest[..length].trim_end_matches('\n'));
        (rest, number) = (&rest[length..], number + lines);
        Some(row)
    });
    rows.filter(|(_, row)| !row.chars().map(plain).all(|sign| SEPARATING_SIGNS.contains(&sign) || sign == '"'))
}

pub fn rows(text: &str) -> impl Iterator<Item = Row<'_>> + Clone {
    all_rows(text).filter(|(_, row)| !is_comment(row))
}

/// The bytes and the lines of the first row. A cell in quotes may go on in the next line.
fn extent(text: &str) -> (usize, usize) {
    let first = text.find('\n').map_or(text, |end| &text[..=end]);
    let has_odd_quotes = |line: &str| line.bytes().filter(|&byte| byte == b'"').count() % 2 == 1;
    let is_open_in = |delimiter: Delimiter| csv_fields(first.trim_end(), delimiter, MOST_COLUMNS).is_none();
    if has_odd_quotes(first) && !is_comment(first) && Delimiter::ALL.into_iter().any(is_open_in) {
        let (mut length, mut is_open) = (0, false);
        for (line, lines) in text.split_inclusive('\n').zip(1..=MOST_LINES_IN_A_ROW) {
            (length, is_open) = (length + line.len(), is_open ^ has_odd_quotes(line));
            if !is_open {
                return (length, lines);
            }
        }
    }
    (first.len(), 1)
}

impl Separator {
    /// Without the empty ones at the end. `None` if a quote is not closed.
    pub fn fields(self, row: &str) -> Option<Fields<'_>> {
        let mut fields = match self {
            Separator::Csv(delimiter) => cells(row, delimiter)?,
            Separator::Blanks => blank_separated(row)?,
        };
        while fields.last().is_some_and(|field| field.text.is_empty()) {
            fields.pop();
        }
        if fields.get(1).is_some_and(|field| !field.is_quoted && made_plain(&field.text) == "->") {
            fields.remove(1);
        }
        Some(fields)
    }
}

pub fn made_plain(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { plain_text(text).into() }
}

fn cells(row: &str, delimiter: Delimiter) -> Option<Fields<'_>> {
    if row.is_ascii() {
        return csv_fields(row, delimiter, MOST_COLUMNS);
    }
    // A full-width comma divides a row only if no plain one does.
    let (sign, mut is_quoted) = (delimiter.sign(), false);
    let is_divided = row.contains(sign);
    let retyped = row.chars().map(|typed| {
        is_quoted ^= typed == '"';
        if !is_divided && !is_quoted && plain(typed) == sign { sign } else { typed }
    });
    let retyped: String = retyped.collect();
    let owned = |field: Field| {
        let inner = if field.is_quoted { field.clone() } else { without_curly_quotes(&field.text) };
        Field { text: inner.text.into_owned().into(), is_quoted: inner.is_quoted }
    };
    Some(csv_fields(&retyped, delimiter, MOST_COLUMNS)?.into_iter().map(owned).collect())
}

fn without_curly_quotes(word: &str) -> Field<'_> {
    let text = if word.starts_with(|sign| plain(sign) == '"') { unquoted(word) } else { word };
    Field { text: text.into(), is_quoted: text.len() < word.len() }
}

fn blank_separated(row: &str) -> Option<Fields<'_>> {
    let mut fields = Fields::new();
    for (_, word) in words(row).take(MOST_COLUMNS) {
        if word == "#" || fields.len() >= 2 && word.starts_with(['#', '＃']) {
            break;
        }
        fields.push(match word.starts_with('"') {
            true => csv_fields(word, Delimiter::Tab, 1)?.pop()?,
            false => without_curly_quotes(word),
        });
    }
    if let [Field { text, is_quoted: false }] = &fields[..]
        && let Some((from, to)) = made_plain(text).split_once("->")
    {
        return Some(
            [from, to].map(|end| Field { text: end.to_owned().into(), is_quoted: false }).into_iter().collect(),
        );
    }
    Some(fields)
}
