//! Positions as callers give and get them.

use std::fmt;

use sprague_core::budget::Budget;
use sprague_core::game::{self, Diagnostic, Game, Halt, Shape, joined};
use sprague_games::catalog::read_positions;

use super::Int;

/// One component of a sum.
///
/// ```
/// use sprague::Position;
///
/// assert_eq!(Position::from(7), Position::Heap(7.into()));
/// assert_eq!(Position::from((3, 5)).to_string(), "(3, 5)");
/// assert_eq!(Position::from(vec![0, 2, 1]).to_string(), "[0, 2, 1]");
/// assert_eq!(Position::Mixed(vec![0.into(), vec![1, 2].into()]).to_string(), "(0, [1, 2])");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Position {
    /// One number.
    Heap(Int),
    /// Two or more coordinates.
    Tuple(Vec<Int>),
    /// Any number of numbers.
    List(Vec<Int>),
    /// A text, a vertex's label or a drawn board. A game on numbers reads it as the command line would: `1e18`, `5x7`.
    Text(String),
    /// Numbers beside one list or text: each part is a heap, except for that one.
    Mixed(Vec<Position>),
}

impl Position {
    pub(super) fn of(inner: &game::Position) -> Self {
        let numbers = || inner.numbers().iter().cloned().map(Int).collect();
        match inner {
            game::Position::Heap(size) => Position::Heap(Int(size.clone())),
            game::Position::Tuple(_) => Position::Tuple(numbers()),
            game::Position::List(_) => Position::List(numbers()),
            game::Position::Text(text) => Position::Text(text.clone()),
            game::Position::Mixed(parts) => Position::Mixed(parts.iter().map(Position::of).collect()),
        }
    }

    /// In a form that [`read_sum`] takes back.
    pub(super) fn shown(inner: &game::Position, game: &Game) -> Self {
        let written = game.rules.notation().and_then(|notation| notation.shown(inner));
        written.map_or_else(|| Position::of(inner), Position::Text)
    }

    /// The parts of a mixed position. Any other is its own only part.
    pub(super) fn parts(&self) -> &[Position] {
        if let Position::Mixed(parts) = self { parts } else { std::slice::from_ref(self) }
    }

    pub(super) fn numbers(&self) -> &[Int] {
        match self {
            Position::Heap(size) => std::slice::from_ref(size),
            Position::Tuple(numbers) | Position::List(numbers) => numbers,
            Position::Text(_) | Position::Mixed(_) => &[],
        }
    }

    /// `None` unless it is plainly of this shape.
    pub(super) fn with_shape(&self, shape: Shape) -> Result<Option<game::Position>, Diagnostic> {
        let numbers = || self.numbers().iter().map(Int::natural).collect::<Result<Vec<_>, _>>();
        Ok(match (self, shape) {
            (Position::Heap(size), Shape::Heap) => Some(game::Position::Heap(size.natural()?)),
            (Position::Tuple(items) | Position::List(items), Shape::Tuple(arity)) if items.len() == arity => {
                Some(game::Position::Tuple(numbers()?))
            }
            (Position::Tuple(_) | Position::List(_), Shape::List) => Some(game::Position::List(numbers()?)),
            (Position::Text(text), Shape::Text) => Some(game::Position::Text(text.clone())),
            (Position::Mixed(parts), Shape::Mixed { coordinates, .. }) if parts.len() == coordinates => {
                let parts = parts.iter().zip(shape.parts()).map(|(part, shape)| part.with_shape(shape));
                parts.collect::<Result<Option<_>, _>>()?.map(game::Position::Mixed)
            }
            _ => None,
        })
    }

    fn as_typed(&self, game: &Game) -> String {
        match self {
            Position::Text(text) => text.clone(),
            Position::Tuple(sides) if game.rules.notation().is_some() => joined(sides, "x"),
            other => other.to_string(),
        }
    }
}

/// What does not plainly have the game's shape is read as if typed, so that two numbers make one pair.
pub(super) fn read_sum(game: &Game, given: &[Position], budget: &Budget) -> Result<Vec<game::Position>, Halt> {
    match game.rules.notation() {
        Some(notation) if given.is_empty() => return Ok(notation.start().unwrap_or_default()),
        Some(_) => {}
        None => {
            let plain = given.iter().map(|position| position.with_shape(game.shape()));
            if let Some(sum) = plain.collect::<Result<Option<Vec<_>>, _>>()? {
                return Ok(sum);
            }
        }
    }
    read_positions(game, &given.iter().map(|position| position.as_typed(game)).collect::<Vec<_>>(), budget.host())
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Position::Heap(size) => write!(f, "{size}"),
            Position::Tuple(numbers) => write!(f, "({})", joined(numbers, ", ")),
            Position::List(numbers) => write!(f, "[{}]", joined(numbers, ", ")),
            Position::Text(text) => f.write_str(text),
            Position::Mixed(parts) => {
                let quoted = |part: &Position| match part {
                    Position::Text(text) => format!("\"{text}\""),
                    other => other.to_string(),
                };
                write!(f, "({})", joined(parts.iter().map(quoted), ", "))
            }
        }
    }
}

impl<T: Into<Int>> From<T> for Position {
    fn from(size: T) -> Self {
        Position::Heap(size.into())
    }
}

impl<T: Into<Int>> From<(T, T)> for Position {
    fn from((a, b): (T, T)) -> Self {
        Position::Tuple(vec![a.into(), b.into()])
    }
}

impl<T: Into<Int>> From<(T, T, T)> for Position {
    fn from((a, b, c): (T, T, T)) -> Self {
        Position::Tuple(vec![a.into(), b.into(), c.into()])
    }
}

impl<T: Into<Int>> From<Vec<T>> for Position {
    fn from(numbers: Vec<T>) -> Self {
        Position::List(numbers.into_iter().map(Into::into).collect())
    }
}

impl From<&str> for Position {
    fn from(text: &str) -> Self {
        Position::Text(text.to_owned())
    }
}

impl From<String> for Position {
    fn from(text: String) -> Self {
        Position::Text(text)
    }
}
