//! Positions, and the shapes that they come in.

use std::fmt;

use super::{Int, IntExt};

/// What every position of one game looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Heap,
    /// Two or more coordinates.
    Tuple(usize),
    List,
    Text,
    /// Numbers beside one list or text, which is the coordinate at `row`.
    Mixed {
        coordinates: usize,
        row: usize,
        is_text: bool,
    },
}

impl Shape {
    /// How many numbers a position holds, where that is fixed.
    pub fn arity(self) -> Option<usize> {
        match self {
            Shape::Heap => Some(1),
            Shape::Tuple(arity) => Some(arity),
            Shape::List | Shape::Text | Shape::Mixed { .. } => None,
        }
    }

    /// Which coordinate is a list or a text.
    pub fn row(self) -> Option<usize> {
        match self {
            Shape::Heap | Shape::Tuple(_) => None,
            Shape::List | Shape::Text => Some(0),
            Shape::Mixed { row, .. } => Some(row),
        }
    }

    pub fn has_text(self) -> bool {
        matches!(self, Shape::Text | Shape::Mixed { is_text: true, .. })
    }

    /// The shape of each coordinate: a heap, a list or a text.
    pub fn parts(self) -> impl ExactSizeIterator<Item = Shape> {
        let count = if let Shape::Tuple(count) | Shape::Mixed { coordinates: count, .. } = self { count } else { 1 };
        let row = if self.has_text() { Shape::Text } else { Shape::List };
        (0..count).map(move |at| if self.row() == Some(at) { row } else { Shape::Heap })
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Shape::Heap => f.write_str("one number"),
            Shape::Tuple(2) => f.write_str("a pair of numbers"),
            Shape::Tuple(arity) => write!(f, "a tuple of {arity} numbers"),
            Shape::List => f.write_str("a list of numbers"),
            Shape::Text => f.write_str("a text"),
            Shape::Mixed { .. } => {
                let word = |part| match part {
                    Shape::List => "list",
                    Shape::Text => "text",
                    _ => "number",
                };
                write!(f, "a tuple ({})", joined(self.parts().map(word), ", "))
            }
        }
    }
}

/// One component of a sum. Its numbers are never negative.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Position {
    Heap(Int),
    Tuple(Vec<Int>),
    List(Vec<Int>),
    Text(String),
    /// Each part is a heap, except for one list or text.
    Mixed(Vec<Position>),
}

impl Position {
    pub fn heap(size: impl Into<Int>) -> Self {
        Position::Heap(size.into())
    }

    /// A heap for one coordinate, and a tuple for several.
    pub fn at<T: Into<Int>>(coordinates: impl IntoIterator<Item = T>) -> Self {
        match <[Int; 1]>::try_from(coordinates.into_iter().map(Into::into).collect::<Vec<Int>>()) {
            Ok([size]) => Position::Heap(size),
            Err(coordinates) => Position::Tuple(coordinates),
        }
    }

    /// The position of this shape whose numbers are 0 and whose list or text is empty.
    pub fn least(shape: Shape) -> Self {
        match shape {
            Shape::Heap => Position::Heap(Int::ZERO),
            Shape::Tuple(arity) => Position::Tuple(vec![Int::ZERO; arity]),
            Shape::List => Position::List(Vec::new()),
            Shape::Text => Position::Text(String::new()),
            Shape::Mixed { .. } => Position::Mixed(shape.parts().map(Position::least).collect()),
        }
    }

    /// For a shape with a list or text: the numbers beside it, and its items. Those of a text are places in `letters`.
    pub fn with_row(shape: Shape, beside: Vec<Int>, items: Vec<Int>, letters: &[char]) -> Self {
        let row = match shape.has_text() {
            true => Position::Text(items.iter().filter_map(|item| letters.get(item.to_usize()?)).collect()),
            false => Position::List(items),
        };
        let Shape::Mixed { row: at, .. } = shape else { return row };
        let mut parts: Vec<Position> = beside.into_iter().map(Position::Heap).collect();
        parts.insert(at, row);
        Position::Mixed(parts)
    }

    /// The parts of a mixed position. Any other is its own only part.
    pub fn parts(&self) -> &[Position] {
        if let Position::Mixed(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    /// The list or text that this is or holds.
    pub fn row(&self) -> Option<&Position> {
        self.parts().iter().find(|part| matches!(part, Position::List(_) | Position::Text(_)))
    }

    /// Empty for a text, and for a mixed position, whose numbers are in its [parts](Position::parts).
    pub fn numbers(&self) -> &[Int] {
        match self {
            Position::Heap(size) => std::slice::from_ref(size),
            Position::Tuple(numbers) | Position::List(numbers) => numbers,
            Position::Text(_) | Position::Mixed(_) => &[],
        }
    }

    /// For games that number their vertices and edges.
    pub fn indices(&self) -> impl Iterator<Item = u32> {
        self.numbers().iter().filter_map(|number| number.try_into().ok())
    }

    /// The bits of its numbers, and its letters: about the logarithm of how many positions are no larger.
    pub fn weight(&self) -> usize {
        match self {
            Position::Text(text) => text.len(),
            Position::Mixed(parts) => parts.iter().map(Position::weight).sum(),
            _ => self.numbers().iter().map(|number| number.bits().max(1)).sum(),
        }
    }

    /// How many items its list or text has, if it holds one. A letter counts by its bytes.
    pub fn items(&self) -> usize {
        match self.row() {
            Some(Position::Text(text)) => text.len(),
            row => row.map_or(0, |list| list.numbers().len()),
        }
    }

    /// The sum of the numbers, or the length of a text.
    pub fn size(&self) -> Int {
        match self {
            Position::Text(text) => text.chars().count().into(),
            Position::Mixed(parts) => parts.iter().map(Position::size).sum(),
            _ => self.numbers().iter().sum(),
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Position::Heap(size) => write!(f, "{size}"),
            Position::Tuple(numbers) => write!(f, "({})", joined(numbers, ", ")),
            Position::List(numbers) => write!(f, "[{}]", joined(numbers, ", ")),
            Position::Text(text) => write!(f, "\"{text}\""),
            Position::Mixed(parts) => write!(f, "({})", joined(parts, ", ")),
        }
    }
}

pub fn joined<T: fmt::Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
