//! Positions, and the shapes that they come in.

use std::fmt;

use super::Int;

/// What every position of one game looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Heap,
    /// Two or more coordinates.
    Tuple(usize),
    List,
    Text,
}

impl Shape {
    /// The number of coordinates, where it is fixed.
    pub fn arity(self) -> Option<usize> {
        match self {
            Shape::Heap => Some(1),
            Shape::Tuple(arity) => Some(arity),
            Shape::List | Shape::Text => None,
        }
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

    /// Empty for a text.
    pub fn numbers(&self) -> &[Int] {
        match self {
            Position::Heap(size) => std::slice::from_ref(size),
            Position::Tuple(numbers) | Position::List(numbers) => numbers,
            Position::Text(_) => &[],
        }
    }

    /// For games that number their vertices and edges.
    pub fn indices(&self) -> impl Iterator<Item = u32> {
        self.numbers().iter().filter_map(|number| number.try_into().ok())
    }

    /// The sum of the numbers, or the length of a text.
    pub fn size(&self) -> Int {
        match self {
            Position::Text(text) => text.chars().count().into(),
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
        }
    }
}

pub fn joined<T: fmt::Display>(items: impl IntoIterator<Item = T>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
