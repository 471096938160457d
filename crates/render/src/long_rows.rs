//! Long lists and texts: cut short, and a move on one as what it changes.

use std::fmt::Display;
use std::ops::Range;

use sprague_core::game::{Position, joined};

/// A list of more items is cut short, and so is a text of thrice as many letters.
const LONGEST_SHOWN: usize = 24;
const SHOWN_AT_EACH_END: usize = 5;
const MOST_CHANGES: usize = 6;

fn is_long(position: &Position) -> bool {
    match position.row() {
        Some(Position::Text(text)) => text.chars().nth(3 * LONGEST_SHOWN).is_some(),
        row => row.is_some_and(|list| list.numbers().len() > LONGEST_SHOWN),
    }
}

pub fn briefly(position: &Position) -> String {
    match position {
        _ if !is_long(position) => position.to_string(),
        Position::Mixed(parts) => format!("({})", joined(parts.iter().map(briefly), ", ")),
        Position::Text(text) => {
            let (letters, shown) = (Vec::from_iter(text.chars()), 3 * SHOWN_AT_EACH_END);
            let [first, last] = [&letters[..shown], &letters[letters.len() - shown..]].map(String::from_iter);
            format!("\"{first}\" ... {} more ... \"{last}\"", letters.len() - 2 * shown)
        }
        list => {
            let (items, shown) = (list.numbers(), SHOWN_AT_EACH_END);
            let [first, last] = [&items[..shown], &items[items.len() - shown..]].map(|end| joined(end, ", "));
            format!("[{first}, ... {} more ..., {last}]", items.len() - 2 * shown)
        }
    }
}

/// As in `xs[17]: 9 -> 4`. `None` if the position is short, or the move changes too much of it.
pub fn changes(names: &[String], from: &Position, to: &Position) -> Option<String> {
    let mut said = Vec::new();
    for ((name, from), to) in names.iter().zip(from.parts()).zip(to.parts()).filter(|_| is_long(from)) {
        match (from, to) {
            (Position::Text(from), Position::Text(to)) => {
                let [from, to] = [from, to].map(|text| Vec::from_iter(text.chars()));
                let text = |letters: &[char]| format!("\"{}\"", String::from_iter(letters));
                said.extend(row_changes(name, (&from, &to), |letter| text(&[*letter]), text)?);
            }
            (Position::List(from), Position::List(to)) => {
                said.extend(row_changes(name, (from, to), ToString::to_string, listed)?);
            }
            _ => said.extend((from != to).then(|| format!("{name}: {from} -> {to}"))),
        }
    }
    (!said.is_empty()).then(|| said.join(", "))
}

fn listed(items: &[impl Display]) -> String {
    format!("[{}]", joined(items, ", "))
}

fn row_changes<T: PartialEq>(
    name: &str,
    (from, to): (&[T], &[T]),
    item: impl Fn(&T) -> String,
    slice: impl Fn(&[T]) -> String,
) -> Option<Vec<String>> {
    let said = |(old, new): (Range<usize>, Range<usize>)| match (old.start, &from[old.clone()], &to[new]) {
        (at, [old], [new]) => format!("{name}[{at}]: {} -> {}", item(old), item(new)),
        (at, [old], []) => format!("{name}[{at}]: {} is removed", item(old)),
        (at, [], new) => format!("{name}[{at}]: {} is inserted", slice(new)),
        (at, items, new) => format!("{name}[{at}..{}]: {} -> {}", old.end - 1, slice(items), slice(new)),
    };
    Some(differences(from, to)?.into_iter().map(said).collect())
}

/// A few short stretches of `from`, each with the stretch of `to` that replaces it.
fn differences<T: PartialEq>(from: &[T], to: &[T]) -> Option<Vec<(Range<usize>, Range<usize>)>> {
    if from.len() == to.len() {
        let places = Vec::from_iter((0..from.len()).filter(|&at| from[at] != to[at]).take(MOST_CHANGES + 1));
        if places.len() <= MOST_CHANGES {
            return Some(places.into_iter().map(|at| (at..at + 1, at..at + 1)).collect());
        }
    }
    let (mut found, mut old, mut new) = (Vec::new(), 0, 0);
    while found.len() <= MOST_CHANGES {
        let same = from[old..].iter().zip(&to[new..]).take_while(|(a, b)| a == b).count();
        (old, new) = (old + same, new + same);
        if old == from.len() && new == to.len() {
            return Some(found);
        }
        // Of the ways to skip a few items on each side, the one after which the two agree for longest.
        let skips = (0..=MOST_CHANGES.min(from.len() - old))
            .flat_map(|gone| (0..=MOST_CHANGES.min(to.len() - new)).map(move |added| (gone, added)));
        let merit = |&(gone, added): &(usize, usize)| {
            let (rest, other) = (&from[old + gone..], &to[new + added..]);
            let agreed = rest.iter().zip(other).take_while(|(a, b)| a == b).count();
            (agreed == rest.len() && agreed == other.len(), agreed, std::cmp::Reverse(gone + added))
        };
        let (gone, added) = skips.skip(1).max_by_key(merit)?;
        found.push((old..old + gone, new..new + added));
        (old, new) = (old + gone, new + added);
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(items: impl IntoIterator<Item = u32>) -> Position {
        Position::List(items.into_iter().map(Into::into).collect())
    }

    #[test]
    fn a_move_on_a_long_list_is_said_as_what_it_changes() {
        let (names, from) = (["top", "xs"].map(String::from), list(0..100));
        let said = |to: Position| changes(&names[1..], &from, &to);
        assert_eq!(said(list((0..100).map(|x| if x == 17 { 4 } else { x }))).unwrap(), "xs[17]: 17 -> 4");
        assert_eq!(
            said(list((0..101).filter(|&x| x != 3))).unwrap(),
            "xs[3]: 3 is removed, xs[100]: [100] is inserted"
        );
        assert_eq!(said(list(2..100)).unwrap(), "xs[0..1]: [0, 1] -> []");
        assert_eq!(said(list(100..200)), None);
        let mixed = |top: u32, xs| Position::Mixed(vec![Position::heap(top), xs]);
        let said = changes(&names, &mixed(0, list(0..100)), &mixed(99, list(0..99)));
        assert_eq!(said.unwrap(), "top: 0 -> 99, xs[99]: 99 is removed");
        assert_eq!(briefly(&mixed(0, from)), "(0, [0, 1, 2, 3, 4, ... 90 more ..., 95, 96, 97, 98, 99])");
    }

    #[test]
    fn the_differences_rebuild_the_new_list() {
        let mut state = 1u32;
        let mut below = |end: usize| {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            (state >> 16) as usize % end
        };
        for _ in 0..500 {
            let from = Vec::from_iter((0..30).map(|_| below(4)));
            let (mut to, at) = (from.clone(), below(28));
            to.splice(at..at + below(3), Vec::from_iter((0..below(3)).map(|_| below(4))));
            let mut rebuilt = from.clone();
            for (old, new) in differences(&from, &to).unwrap().into_iter().rev() {
                rebuilt.splice(old, to[new].iter().copied());
            }
            assert_eq!(rebuilt, to);
        }
    }
}
