//! Building, reading and slicing tuples, lists, sets, texts and ranges.

use std::sync::Arc;

use super::{fault, number};
use crate::budget::{Meter, Stop};
use crate::game::{Collection, Halt, Int, IntExt, Value, abridged};

/// Comparing or freeing a value recurses into it, so collections may not nest without bound.
const MAX_NESTING: usize = 32;
const LONGEST_PLAIN_SEARCH: usize = 64;

/// The members of any collection, in order; those of a range are made one at a time.
pub fn members(collection: &Value) -> Result<Box<dyn Iterator<Item = Value> + '_>, Halt> {
    Ok(match collection {
        Value::Tuple(items) | Value::List(items) | Value::Set(items) => Box::new(items.iter().cloned()),
        Value::Text(characters) => Box::new(characters.iter().map(|&character| Value::text([character]))),
        Value::Range(ends) => Box::new(
            std::iter::successors(Some(ends.0.clone()), |member| Some(member + Int::ONE))
                .take_while(|member| ends.1.as_ref().is_none_or(|last| member <= last))
                .map(Value::from),
        ),
        Value::Small(_) | Value::Big(_) => return fault("a range, set or list is needed here, but this is a number"),
    })
}

/// Stores the items, within the limits on time and memory.
pub fn gather(items: impl Iterator<Item = Value>, meter: &mut Meter) -> Result<Vec<Value>, Halt> {
    let mut gathered = Vec::new();
    for item in items {
        meter.spend(1)?;
        meter.budget().reserve(&mut gathered, 1)?;
        gathered.push(item);
    }
    Ok(gathered)
}

/// The members of any collection, stored.
pub fn stored(collection: &Value, meter: &mut Meter) -> Result<Vec<Value>, Halt> {
    match collection.items() {
        Some(items) => join(items, &[], meter),
        None => gather(members(collection)?, meter),
    }
}

/// In a set, a range stands for its members.
pub fn collect(kind: Collection, items: Vec<Value>, meter: &mut Meter) -> Result<Value, Halt> {
    for item in items.iter().filter(|item| item.items().is_some()) {
        check_nesting(item, MAX_NESTING, meter)?;
    }
    Ok(match kind {
        Collection::Tuple => Value::Tuple(Arc::new(items)),
        Collection::List => Value::list(items),
        Collection::Set => {
            let (ranges, mut items): (Vec<_>, Vec<_>) =
                items.into_iter().partition(|item| matches!(item, Value::Range(_)));
            for range in &ranges {
                items.append(&mut gather(members(range)?, meter)?);
            }
            Value::set(items)
        }
    })
}

fn check_nesting(value: &Value, levels_left: usize, meter: &mut Meter) -> Result<(), Halt> {
    let Some(items) = value.items() else { return Ok(()) };
    if levels_left == 0 {
        return fault(format!("collections are nested more than {MAX_NESTING} deep"));
    }
    meter.spend(items.len() as u64)?;
    items.iter().try_for_each(|item| check_nesting(item, levels_left - 1, meter))
}

pub fn join<T: Clone>(first: &[T], second: &[T], meter: &mut Meter) -> Result<Vec<T>, Halt> {
    let mut both = Vec::new();
    meter.spend((first.len() + second.len()) as u64)?;
    meter.budget().reserve(&mut both, first.len() + second.len())?;
    both.extend_from_slice(first);
    both.extend_from_slice(second);
    Ok(both)
}

/// Empty unless `times` is positive.
pub fn repeated<T: Clone>(items: &[T], times: &Int, meter: &mut Meter) -> Result<Vec<T>, Halt> {
    let length = (times * items.len()).max(Int::ZERO).to_usize().ok_or(Stop::Memory)?;
    let mut all = Vec::new();
    meter.budget().reserve(&mut all, length)?;
    while all.len() < length {
        meter.spend(items.len() as u64)?;
        all.extend_from_slice(items);
    }
    Ok(all)
}

/// In steps of a meter. What the members hold in turn is not counted.
pub fn cost_of_reading(value: &Value) -> u64 {
    match value {
        Value::Big(number) => number.bits() as u64 / 64,
        Value::Text(characters) => characters.len() as u64,
        _ => value.items().map_or(0, |items| items.len() as u64),
    }
}

/// For a message: the value if it is short, and otherwise its kind.
pub fn briefly(value: &Value) -> String {
    const MOST_PARTS: u64 = 40;
    fn parts(value: &Value, room: u64) -> Option<u64> {
        let own = Some(cost_of_reading(value)).filter(|&own| own <= room)?;
        value.items().unwrap_or_default().iter().try_fold(own, |used, item| Some(used + parts(item, room - used)?))
    }
    parts(value, MOST_PARTS).map_or_else(|| value.kind().to_owned(), |_| abridged(&value.to_string()))
}

pub fn length(collection: &Value) -> Result<Int, Halt> {
    match (collection, collection.items()) {
        (_, Some(items)) => Ok(items.len().into()),
        (Value::Text(characters), _) => Ok(characters.len().into()),
        (Value::Range(ends), _) => match &ends.1 {
            Some(last) => Ok((last - &ends.0 + Int::ONE).max(Int::ZERO)),
            None => fault("an endless range has no length"),
        },
        _ => fault("a collection is needed here, but this is a number"),
    }
}

pub fn contains(collection: &Value, item: &Value, meter: &mut Meter) -> Result<bool, Halt> {
    match (collection, item) {
        (Value::Range(ends), _) => {
            let item = number(item)?;
            Ok(ends.0 <= item && ends.1.as_ref().is_none_or(|last| item <= *last))
        }
        (Value::Set(items), _) => {
            // A set is sorted by kind, so one with a single kind has it at both ends.
            refuse_other_kind(items.first().into_iter().chain(items.last()), item)?;
            Ok(items.binary_search_by(|member| member.order(item)).is_ok())
        }
        (Value::Tuple(items) | Value::List(items), _) => {
            meter.spend(items.len() as u64)?;
            refuse_other_kind(items.iter(), item)?;
            Ok(items.contains(item))
        }
        (Value::Text(text), Value::Text(part)) => {
            meter.spend((text.len() + part.len()) as u64)?;
            // Strings are searched in linear time, which only long parts need.
            Ok(match part.len() {
                0 => true,
                length @ 1..=LONGEST_PLAIN_SEARCH => text.windows(length).any(|window| window == **part),
                _ => String::from_iter(&**text).contains(&String::from_iter(&**part)),
            })
        }
        _ => fault(format!("`in` cannot look for {} in {}", item.kind(), collection.kind())),
    }
}

/// Like `==`, `in` compares only values of one kind; `k in [S]` would otherwise be false without a word.
fn refuse_other_kind<'a>(mut members: impl Iterator<Item = &'a Value>, item: &Value) -> Result<(), Halt> {
    let other = members.find(|member| member.kind() != item.kind());
    other.map_or(Ok(()), |other| fault(format!("`in` cannot compare {} with the item {}", item.kind(), briefly(other))))
}

/// Checks that `at` is an index of the collection.
pub fn offset(collection: &Value, at: &Int) -> Result<usize, Halt> {
    let length = length(collection)?;
    match at.to_usize() {
        Some(offset) if *at < length => Ok(offset),
        _ => fault(format!("index {at} is outside {} of length {length}; indices start at 0", collection.kind())),
    }
}

/// `collection[at]`, where `at` is a number or a range.
pub fn index(collection: &Value, at: &Value, meter: &mut Meter) -> Result<Value, Halt> {
    if let Value::Range(ends) = at {
        let last = ends.1.clone().map_or_else(|| length(collection).map(|length| length - Int::ONE), Ok)?;
        let part = if ends.0 > last { 0..0 } else { offset(collection, &ends.0)?..offset(collection, &last)? + 1 };
        meter.spend(part.len() as u64)?;
        return match (collection, collection.items()) {
            (Value::Text(characters), _) => Ok(Value::text(characters[part].iter().copied())),
            (_, Some(items)) => Ok(Value::list(items[part].to_vec())),
            _ => fault(format!("{} cannot be sliced", collection.kind())),
        };
    }
    let at = offset(collection, &number(at)?)?;
    Ok(match collection {
        Value::Text(characters) => Value::text([characters[at]]),
        Value::Range(ends) => (&ends.0 + at).into(),
        _ => collection.items().unwrap_or_default()[at].clone(),
    })
}

/// A text or tuple if `original` is one, and otherwise a list.
pub fn rebuilt(original: &Value, items: Vec<Value>, meter: &mut Meter) -> Result<Value, Halt> {
    match original {
        Value::Text(_) => {
            let mut text = Vec::new();
            for item in &items {
                let Value::Text(part) = item else { return fault(format!("a text cannot hold {}", item.kind())) };
                text.extend_from_slice(part);
            }
            Ok(Value::Text(Arc::new(text)))
        }
        Value::Tuple(_) => collect(Collection::Tuple, items, meter),
        _ => collect(Collection::List, items, meter),
    }
}
