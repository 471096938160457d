//! Numbers beside a list or text, as typed: `(0, [1, 2, 3])`, `0 1,2,3`, `0 1 2 3`, `(0, "abba")`, `0 abba`.

use super::cursor::Parsed;
use super::positions::parse_positions;
use super::rows::split_words;
use super::text::plain;
use crate::game::{Diagnostic, Int, Position, Shape, abridged};

pub fn parse_mixed(words: &[String], shape: Shape) -> Parsed<Vec<Position>> {
    let words: Vec<&str> = match words {
        [only] if !opens(only, '(') => items(only),
        [only] if items(only).iter().all(|item| opens(item, '(')) => items(only),
        _ => words.iter().map(|word| word.trim()).collect(),
    };
    let groups: Vec<Vec<&str>> = words.iter().map(|word| items(inside_parentheses(word).unwrap_or(word))).collect();
    let is_whole = |(word, group): (&&str, &Vec<&str>)| opens(word, '(') || fits(group, shape);
    if words.iter().zip(&groups).all(is_whole) {
        return groups.iter().map(|group| position(group, shape)).collect();
    }
    let coordinates = shape.parts().len();
    match words.chunks(coordinates).all(|group| fits(group, shape)) {
        true => words.chunks(coordinates).map(|group| position(group, shape)).collect(),
        false => Ok(vec![position(&words, shape)?]),
    }
}

fn opens(word: &str, bracket: char) -> bool {
    word.trim_start().chars().next().map(plain) == Some(bracket)
}

fn inside_parentheses(word: &str) -> Option<&str> {
    let mut signs = word.chars();
    (signs.next().map(plain) == Some('(') && signs.next_back().map(plain) == Some(')')).then_some(signs.as_str())
}

/// What stands between the commas and blanks that are outside of brackets and quotes.
fn items(text: &str) -> Vec<&str> {
    let (mut depth, mut is_quoted) = (0usize, false);
    let separates = |sign: char| {
        match plain(sign) {
            '"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            ',' | ' ' | '\n' => return depth == 0,
            _ => {}
        }
        false
    };
    text.split(separates).filter(|item| !item.is_empty()).collect()
}

fn is_list(item: &str) -> bool {
    item.chars().any(|sign| matches!(plain(sign), '[' | ','))
}

/// Whether there is one item for each coordinate.
fn fits(items: &[&str], shape: Shape) -> bool {
    items.len() == shape.parts().len()
        && items
            .iter()
            .zip(shape.parts())
            .all(|(item, part)| part == Shape::Text || is_list(item) == (part == Shape::List))
}

/// In a row of bare numbers, the list is what the other coordinates leave.
fn position(items: &[&str], shape: Shape) -> Parsed<Position> {
    let misfit = || {
        let example = |part| match part {
            Shape::List => Position::List([1, 2, 3].map(Int::from).into()),
            Shape::Text => Position::Text("abba".to_owned()),
            _ => Position::heap(0),
        };
        let typed = items.join(" ");
        Diagnostic::new(format!("a position of this game is {shape}, but `{}` is not", abridged(&typed)))
            .help(format!("write each position like {}", Position::Mixed(shape.parts().map(example).collect())))
    };
    let is_bare = !shape.has_text() && !items.iter().any(|item| is_list(item));
    let spare = items.len().checked_sub(shape.parts().len()).filter(|_| is_bare || fits(items, shape));
    let (spare, mut rest) = (spare.ok_or_else(misfit)?, items);
    let part = |part: Shape| {
        let own = rest.split_off(..if part == Shape::List { 1 + spare } else { 1 }).unwrap_or_default().join(" ");
        let words = if part == Shape::Text { vec![own] } else { split_words(&own) };
        <[Position; 1]>::try_from(parse_positions(&words, part)?).map(|[only]| only).map_err(|_| misfit())
    };
    shape.parts().map(part).collect::<Parsed<_>>().map(Position::Mixed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::joined;

    fn read(line: &str, row: usize, is_text: bool) -> Result<String, String> {
        let sum = parse_mixed(&split_words(line), Shape::Mixed { coordinates: 2, row, is_text });
        sum.map(|sum| joined(sum, " + ")).map_err(|fault| fault.to_string())
    }

    #[test]
    fn every_usual_form_is_read() {
        for line in ["(7, [1, 2])", "7,[1,2]", "7 [1 2]", "7 1,2", "7 1 2", "7,1,2", "(7, (1, 2))", "（7，［1，2］）"]
        {
            assert_eq!(read(line, 1, false).unwrap(), "(7, [1, 2])", "{line}");
        }
        for line in ["(7, []) (0, [5])", "(7,[]),(0,[5])", "7,[] 0,[5]", "7 [] 0 [5]"] {
            assert_eq!(read(line, 1, false).unwrap(), "(7, []) + (0, [5])", "{line}");
        }
        assert_eq!(read("1 2 1e3", 0, false).unwrap(), "([1, 2], 1000)");
        for line in ["(\"ab\", 3)", "ab,3", "ab 3"] {
            assert_eq!(read(line, 0, true).unwrap(), "(\"ab\", 3)", "{line}");
        }
        assert_eq!(read("(3, \"a, (b\")", 1, true).unwrap(), "(3, \"a, (b\")");
    }

    #[test]
    fn what_does_not_fit_is_refused() {
        for line in ["7", "[1, 2]", "([1], 7)", "(7, [1], 2)", "7 [1] 2", "()"] {
            assert!(read(line, 1, false).unwrap_err().contains("(number, list)"), "{line}");
        }
    }
}
