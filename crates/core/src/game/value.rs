//! The values of the rule language. A condition is a number: 0 is false.

use std::cmp::Ordering;
use std::fmt;
use std::sync::Arc;

use super::{Int, IntExt, Position, joined};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Small(i64),
    /// Never a number that fits in `Small`.
    Big(Arc<Int>),
    Tuple(Arc<Vec<Value>>),
    List(Arc<Vec<Value>>),
    /// Ascending, without repeats.
    Set(Arc<Vec<Value>>),
    Text(Arc<Vec<char>>),
    /// Both ends are included; without a last one it goes on for ever.
    Range(Arc<(Int, Option<Int>)>),
}

impl Value {
    pub fn list(items: Vec<Value>) -> Self {
        Value::List(Arc::new(items))
    }

    pub fn set(mut items: Vec<Value>) -> Self {
        items.sort_by(Value::order);
        items.dedup();
        Value::Set(Arc::new(items))
    }

    pub fn text(characters: impl IntoIterator<Item = char>) -> Self {
        Value::Text(Arc::new(characters.into_iter().collect()))
    }

    pub fn as_int(&self) -> Option<Int> {
        match self {
            Value::Small(number) => Some((*number).into()),
            Value::Big(number) => Some((**number).clone()),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Value]> {
        match self {
            Value::Tuple(items) | Value::List(items) | Value::Set(items) => Some(items),
            _ => None,
        }
    }

    /// For messages.
    pub fn kind(&self) -> &'static str {
        match self {
            Value::Small(_) | Value::Big(_) => "a number",
            Value::Tuple(_) => "a tuple",
            Value::List(_) => "a list",
            Value::Set(_) => "a set",
            Value::Text(_) => "a text",
            Value::Range(_) => "a range",
        }
    }

    /// A total order: by size for numbers, lexicographic for collections, and by kind across kinds.
    pub fn order(&self, other: &Value) -> Ordering {
        match (self, other) {
            (Value::Small(a), Value::Small(b)) => a.cmp(b),
            _ if self.kind() != other.kind() => self.kind().cmp(other.kind()),
            (Value::Text(a), Value::Text(b)) => a.cmp(b),
            (Value::Range(a), Value::Range(b)) => a.cmp(b),
            _ => match self.items().zip(other.items()) {
                Some((a, b)) => {
                    let mut differences = a.iter().zip(b).map(|(a, b)| a.order(b));
                    differences.find(|order| order.is_ne()).unwrap_or(a.len().cmp(&b.len()))
                }
                None => self.as_int().cmp(&other.as_int()),
            },
        }
    }
}

impl From<Int> for Value {
    fn from(number: Int) -> Self {
        number.to_i64().map_or_else(|| Value::Big(Arc::new(number)), Value::Small)
    }
}

impl From<&Int> for Value {
    fn from(number: &Int) -> Self {
        number.to_i64().map_or_else(|| Value::Big(Arc::new(number.clone())), Value::Small)
    }
}

impl From<bool> for Value {
    fn from(holds: bool) -> Self {
        Value::Small(holds.into())
    }
}

impl From<&Position> for Value {
    fn from(position: &Position) -> Self {
        let numbers = || Arc::new(position.numbers().iter().map(Value::from).collect());
        match position {
            Position::Heap(size) => size.into(),
            Position::Tuple(_) => Value::Tuple(numbers()),
            Position::List(_) => Value::List(numbers()),
            Position::Text(text) => Value::text(text.chars()),
            Position::Mixed(parts) => Value::Tuple(Arc::new(parts.iter().map(Value::from).collect())),
        }
    }
}

/// As it would be written in the rule language.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Small(number) => write!(f, "{number}"),
            Value::Big(number) => write!(f, "{number}"),
            Value::Tuple(items) => write!(f, "({})", joined(items.iter(), ", ")),
            Value::List(items) => write!(f, "[{}]", joined(items.iter(), ", ")),
            Value::Set(items) => write!(f, "{{{}}}", joined(items.iter(), ", ")),
            Value::Text(characters) => write!(f, "\"{}\"", characters.iter().collect::<String>()),
            Value::Range(ends) => match &ends.1 {
                Some(last) => write!(f, "{}..{last}", ends.0),
                None => write!(f, "{}..inf", ends.0),
            },
        }
    }
}
