//! Positions as words, for the guesser.

use sprague_core::game::{Int, IntExt, Position, Shape};

use crate::guess::lists::{Example, LARGEST_ITEM, LONGEST_ROW};

/// Its value is left at 0. `None` if it is too large.
pub fn example_of(position: &Position) -> Option<Example> {
    let word = |number: &Int| number.to_i64().filter(|&number| number <= LARGEST_ITEM);
    let mut example = Example::default();
    for part in position.parts() {
        match part {
            Position::Text(text) => {
                example.row.extend(text.chars().take(LONGEST_ROW + 1).map(|it| i64::from(it as u32)))
            }
            Position::List(items) => {
                example.row = items.iter().take(LONGEST_ROW + 1).map(word).collect::<Option<_>>()?
            }
            numbers => example.beside.extend(numbers.numbers().iter().map(word).collect::<Option<Vec<_>>>()?),
        }
    }
    (example.row.len() <= LONGEST_ROW).then_some(example)
}

pub fn position_of(example: &Example, shape: Shape) -> Position {
    let mut beside = example.beside.iter().copied();
    let mut part = |part: Shape| match part {
        Shape::List => Position::List(example.row.iter().map(|&item| item.into()).collect()),
        Shape::Text => Position::Text(example.row.iter().filter_map(|&code| char::from_u32(code as u32)).collect()),
        _ => Position::heap(beside.next().unwrap_or(0)),
    };
    match shape {
        Shape::Tuple(_) => Position::at(example.beside.iter().copied()),
        Shape::Mixed { .. } => Position::Mixed(shape.parts().map(part).collect()),
        _ => part(shape),
    }
}

/// How many numbers stand beside the row, or alone.
pub fn numbers_beside(shape: Shape) -> usize {
    shape.parts().len() - usize::from(shape.row().is_some())
}

pub fn length_of(position: &Position) -> usize {
    match position.row() {
        Some(Position::Text(text)) => text.chars().count(),
        row => row.map_or(0, |row| row.numbers().len()),
    }
}

/// The order of counterexamples: the shortest, then the one of the least sum, then the first.
pub fn rank(position: &Position) -> (usize, Int, Position) {
    (length_of(position), position.parts().iter().flat_map(Position::numbers).sum(), position.clone())
}

/// Those with an item less or a lower one, and those with all items lower.
pub fn smaller(position: &Position) -> Vec<Position> {
    let lower =
        |number: &Int| [number >> 8, number / 2, number - 2, number - 1].into_iter().filter(|it| *it >= Int::ZERO);
    let mut found: Vec<Position> = Vec::new();
    match position {
        Position::Heap(number) => found.extend(lower(number).map(Position::Heap)),
        Position::Text(text) => {
            let without = |at: usize| text.chars().enumerate().filter(move |it| it.0 != at).map(|it| it.1).collect();
            found.extend((0..text.chars().count()).map(|at| Position::Text(without(at))));
        }
        Position::List(items) => {
            found.push(Position::List(items.iter().map(|item| (item + 1) / 2).collect()));
            for gone in [items.len() / 2, 2, 1].into_iter().filter(|&gone| 0 < gone && gone <= items.len()) {
                let starts = (0..=items.len() - gone).step_by(gone.max(items.len() / 32));
                found.extend(starts.map(|at| Position::List([&items[..at], &items[at + gone..]].concat())));
            }
            for (at, item) in items.iter().enumerate().take(64) {
                found
                    .extend(lower(item).map(|item| Position::List([&items[..at], &[item], &items[at + 1..]].concat())));
            }
        }
        Position::Mixed(parts) => {
            for (at, part) in parts.iter().enumerate() {
                let with = |part| Position::Mixed([&parts[..at], &[part], &parts[at + 1..]].concat());
                found.extend(smaller(part).into_iter().map(with));
            }
        }
        Position::Tuple(_) => {}
    }
    found.retain(|other| other != position);
    found
}

/// The next tuple with the same sum, or the first with one more. `None` only for the empty tuple.
fn next_by_sum(numbers: &[i64]) -> Option<Vec<i64>> {
    let (mut next, last) = (numbers.to_vec(), numbers.len().checked_sub(1)?);
    match numbers.iter().rposition(|&number| number > 0) {
        Some(at @ 1..) => {
            (next[at - 1], next[at]) = (numbers[at - 1] + 1, 0);
            next[last] = numbers[at] - 1;
        }
        _ => {
            next[0] = 0;
            next[last] = numbers[0] + 1;
        }
    }
    Some(next)
}

/// The positions whose row has this length, by their sums. Texts are made of these letters.
pub fn smallest_first(shape: Shape, length: usize, letters: &[char]) -> impl Iterator<Item = Position> {
    let (first, items) = (shape.row().unwrap_or(0), if shape.has_text() { 0 } else { length });
    let texts = if shape.has_text() { letters.len().saturating_pow(length as u32) } else { 1 };
    let tuples = std::iter::successors(Some(vec![0; numbers_beside(shape) + items]), |numbers| next_by_sum(numbers));
    tuples.flat_map(move |mut beside| {
        let items: Vec<i64> = beside.drain(first..first + items).collect();
        (0..texts).map(move |nth| {
            let letter = |at: usize| letters[nth / letters.len().saturating_pow(at as u32) % letters.len()] as i64;
            let row = if shape.has_text() { (0..length).rev().map(letter).collect() } else { items.clone() };
            position_of(&Example { beside: beside.clone(), row, value: 0 }, shape)
        })
    })
}

#[cfg(test)]
mod tests {
    use sprague_core::game::joined;

    use super::*;

    #[test]
    fn the_smallest_come_by_their_sums_and_then_in_order() {
        let first = |shape, length| joined(smallest_first(shape, length, &['a', 'b']).take(7), " ");
        assert_eq!(first(Shape::List, 0), "[]");
        assert_eq!(first(Shape::List, 2), "[0, 0] [0, 1] [1, 0] [0, 2] [1, 1] [2, 0] [0, 3]");
        assert_eq!(first(Shape::Text, 2), r#""aa" "ab" "ba" "bb""#);
        let mixed = Shape::Mixed { coordinates: 3, row: 1, is_text: false };
        let positions: Vec<Position> = smallest_first(mixed, 2, &[]).take(70).collect();
        assert!(positions.is_sorted_by(|a, b| rank(a) < rank(b)));
        assert_eq!(positions[69].to_string(), "(4, [0, 0], 0)");
    }
}
