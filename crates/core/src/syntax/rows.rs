//! One row of a table: words with blanks between them, or the cells of CSV.

use std::borrow::Cow;
use std::cell::RefCell;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use smallvec::{SmallVec, smallvec};

use super::ambiguous_input::groups_thousands;
use super::cursor::Parsed;
use super::text::plain;
use crate::game::{Diagnostic, abridged};

/// As many as a spreadsheet has.
pub const MOST_COLUMNS: usize = 1 << 14;
/// The error values that neither end in `!` or `?` nor hold a `/`. Most are `#N/A` in another language.
const UNMARKED_ERRORS: [&str; 7] = ["NV", "NA", "YOK", "HIÁNYZIK", "NENÍ_K_DISPOZICI", "NEDOSTUPNÝ", "GETTING_DATA"];
const ERRORS_IN_ANY_CASE: [&str; 8] = ["n/a", "div/0!", "num!", "name?", "value!", "ref!", "null!", "error"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Delimiter {
    Tab,
    Semicolon,
    Comma,
}

impl Delimiter {
    pub const ALL: [Delimiter; 3] = [Delimiter::Tab, Delimiter::Semicolon, Delimiter::Comma];

    pub fn sign(self) -> char {
        ['\t', ';', ','][self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Field<'a> {
    pub text: Cow<'a, str>,
    pub is_quoted: bool,
}

pub type Fields<'a> = SmallVec<[Field<'a>; 4]>;

thread_local! {
    /// Making a parser takes far longer than reading a row.
    static PARSERS: RefCell<[Reader; 3]> =
        RefCell::new(Delimiter::ALL.map(|delimiter| ReaderBuilder::new().delimiter(delimiter.sign() as u8).build()));
}

/// Up to `most` cells, without the blanks around them. `None` if a quote is left open, or ends within its cell.
pub fn csv_fields(row: &str, delimiter: Delimiter, most: usize) -> Option<Fields<'_>> {
    PARSERS.with_borrow_mut(|parsers| {
        let parser = &mut parsers[delimiter as usize];
        parser.reset();
        let mut buffer: SmallVec<[u8; 128]> = smallvec![0; row.len() + 1];
        let (mut rest, mut fields) = (row, Fields::new());
        loop {
            rest = rest.trim_start_matches(|sign: char| sign.is_whitespace() && sign != delimiter.sign());
            let (outcome, read, written) = parser.read_field(rest.as_bytes(), &mut buffer);
            let has_more = outcome == ReadFieldResult::Field { record_end: false };
            let padded = &rest[..read - usize::from(has_more)];
            let typed = padded.trim_end();
            let is_quoted = typed.starts_with('"');
            let text = if is_quoted {
                // The parser accepts anything, so an open quote would pass unnoticed.
                let is_closed = typed.ends_with('"') && typed.matches('"').count().is_multiple_of(2);
                let inside = buffer.get(..written.checked_sub(padded.len() - typed.len())?).filter(|_| is_closed)?;
                str::from_utf8(inside).ok()?.to_owned().into()
            } else {
                typed.into()
            };
            fields.push(Field { text, is_quoted });
            rest = &rest[read..];
            if !has_more || fields.len() == most {
                return (has_more || rest.is_empty()).then_some(fields);
            }
        }
    })
}

/// The length of the quotation that the text starts with. Within straight quotes, curly ones are only text.
fn quotation_length(text: &str) -> Option<usize> {
    let opener = text.chars().next().filter(|&sign| plain(sign) == '"')?;
    let closes = |sign: char| if opener == '"' { sign == '"' } else { plain(sign) == '"' };
    let (at, closer) = text.char_indices().skip(1).find(|&(_, sign)| closes(sign))?;
    Some(at + closer.len_utf8())
}

/// The words of a line, with their offsets. Brackets and quotes keep theirs together, and a comma its neighbours.
pub fn words(line: &str) -> impl Iterator<Item = (usize, &str)> {
    let last_closer = line.rfind(|sign| matches!(plain(sign), ')' | ']' | '}')).unwrap_or(0);
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = line.len() - line[at..].trim_start().len();
        let (mut end, mut depth, mut previous) = (start, 0usize, ',');
        at = start;
        while let Some(character) = line[at..].chars().next() {
            let sign = plain(character);
            if matches!(sign, ' ' | '\n') && depth == 0 && !groups_thousands(line, at) {
                at += character.len_utf8();
                continue;
            }
            if at > end && sign != ',' && previous != ',' {
                break;
            }
            match sign {
                '(' | '[' | '{' if at < last_closer => depth += 1,
                ')' | ']' | '}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            let quotation = matches!(previous, ',' | ';' | '"').then(|| quotation_length(&line[at..])).flatten();
            at += quotation.unwrap_or(character.len_utf8());
            (end, previous) = (at, sign);
        }
        (end > start).then(|| (start, &line[start..end]))
    })
}

pub fn split_words(line: &str) -> Vec<String> {
    words(line).map(|(_, word)| word.to_owned()).collect()
}

/// Refuses what a spreadsheet writes in place of a value, such as `#N/A`, `#DIV/0!`, `#¿NOMBRE?` or `#####`, if it
/// starts at this offset of the row. It must not pass for a comment or a label.
pub fn refuse_error_cell(row: &str, at: usize) -> Parsed<()> {
    let ends_cell = |sign: char| sign.is_whitespace() || ",;\"".contains(sign);
    let (before, rest) = row.split_at(at);
    if !before.chars().next_back().is_none_or(ends_cell) {
        return Ok(());
    }
    let (cell, after) = rest.split_at(rest.find(ends_cell).unwrap_or(rest.len()));
    let Some(name) = cell.strip_prefix('#') else { return Ok(()) };
    let is_error = if name.len() > 1 && name.bytes().all(|byte| byte == b'#') {
        // A banner stands alone, or leads into words.
        after.starts_with(['\t', ',', ';']) || !before.trim().is_empty() && !after.contains(char::is_alphabetic)
    } else {
        let is_capitals = name.contains(char::is_alphabetic) && !name.contains(char::is_lowercase);
        is_capitals && (name.ends_with(['!', '?']) || name.contains('/') || UNMARKED_ERRORS.contains(&name))
            || ERRORS_IN_ANY_CASE.iter().any(|error| name.eq_ignore_ascii_case(error))
    };
    if is_error {
        let fault = Diagnostic::new(format!("`{}` is a spreadsheet's error value", abridged(cell)));
        return Err(fault.help("mend that cell; if it starts a comment, put a space after one `#`"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_lose_their_quotes_and_padding() {
        let read = |row| {
            csv_fields(row, Delimiter::Comma, 9)
                .map(|fields| fields.iter().map(|field| &*field.text).collect::<Vec<_>>().join("|"))
        };
        assert_eq!(read(r#" a , "b, ""c"" " ,,5" d,"#).unwrap(), r#"a|b, "c" ||5" d|"#);
        assert_eq!(read("\"é\nx\",\"\"").unwrap(), "é\nx|");
        for faulty in ["a,\"b", "\"a\"b,c", "\"", "\"a\"\"", "a\nb"] {
            assert_eq!(read(faulty), None, "{faulty}");
        }
    }

    #[test]
    fn brackets_quotes_and_commas_hold_a_word_together() {
        assert_eq!(
            split_words(" (0, 1)\t\"a ” b\" “c d”  3, 4 ,5 5\" e( f"),
            ["(0, 1)", "\"a ” b\"", "“c d”", "3, 4 ,5", "5\"", "e(", "f"]
        );
    }

    #[test]
    fn an_error_value_is_told_from_a_comment() {
        let is_refused = |row: &str| refuse_error_cell(row, row.find('#').unwrap()).is_err();
        for cell in
            "#N/A #DIV/0! #VALUE! #REF! #NAME? #NUM! #NULL! #SPILL! #NV #¡VALOR! #Н/Д #N/D #### #Div/0! #Name? #Error"
                .split(' ')
        {
            for row in [format!("3\t{cell}\t3"), format!("{cell},3"), format!("3 {cell}"), format!("3;\"{cell}\"")] {
                assert!(is_refused(&row), "{row}");
            }
        }
        for row in ["# N/A", "3 #why?", "#TODO", "########", "### Title", "3 ### note", "#1/2", "C#/NET"] {
            assert!(!is_refused(row), "{row}");
        }
    }
}
