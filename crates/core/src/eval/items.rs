//! The built-ins that look for, count and order the items of a collection. A text is a list of its letters.

use std::sync::Arc;

use super::collections::{briefly, collect, gather, members, rebuilt, stored};
use super::operators::compare;
use super::{fault, number};
use crate::budget::Meter;
use crate::game::{Collection, Comparison, Halt, IntExt, Value};

fn small(number: usize) -> Value {
    Value::Small(number as i64)
}

fn charge_sort(items: usize, meter: &mut Meter) -> Result<(), Halt> {
    Ok(meter.spend(items as u64 * u64::from(items.max(1).ilog2()) / 4)?)
}

pub fn sorted(mut items: Vec<Value>, meter: &mut Meter) -> Result<Vec<Value>, Halt> {
    charge_sort(items.len(), meter)?;
    items.sort_by(Value::order);
    Ok(items)
}

/// The places of the items in ascending order, and of equal items from left to right.
fn ranked(items: &[Value], meter: &mut Meter) -> Result<Vec<usize>, Halt> {
    charge_sort(items.len(), meter)?;
    let mut places: Vec<usize> = (0..items.len()).collect();
    places.sort_by(|&a, &b| items[a].order(&items[b]));
    Ok(places)
}

/// Whether each item is the one wanted.
fn matches<'a>(
    collection: &'a Value,
    wanted: &'a Value,
    meter: &'a mut Meter,
) -> Result<impl Iterator<Item = Result<bool, Halt>>, Halt> {
    if matches!((collection, wanted), (Value::Text(_), Value::Text(part)) if part.len() != 1) {
        return fault(format!("the items of a text are single letters, but this is {}", briefly(wanted)));
    }
    Ok(members(collection)?.map(move |item| {
        meter.spend(1)?;
        compare(Comparison::Equal, &item, wanted, meter)
    }))
}

pub fn count(collection: &Value, wanted: &Value, meter: &mut Meter) -> Result<Value, Halt> {
    matches(collection, wanted, meter)?.try_fold(0, |count, is_it| Ok(count + usize::from(is_it?))).map(small)
}

pub fn first_index(collection: &Value, wanted: &Value, meter: &mut Meter) -> Result<Value, Halt> {
    for (at, is_it) in matches(collection, wanted, meter)?.enumerate() {
        if is_it? {
            return Ok(small(at));
        }
    }
    fault(format!("`index` does not find {} in {}", briefly(wanted), briefly(collection)))
}

pub fn mex(collection: &Value, meter: &mut Meter) -> Result<Value, Halt> {
    let items = stored(collection, meter)?;
    let mut is_present = vec![false; items.len()];
    for item in &items {
        if let Some(mark) = number(item)?.to_usize().and_then(|at| is_present.get_mut(at)) {
            *mark = true;
        }
    }
    Ok(small(is_present.iter().take_while(|&&present| present).count()))
}

pub fn distinct(collection: &Value, meter: &mut Meter) -> Result<Value, Halt> {
    let items = stored(collection, meter)?;
    let mut is_first = vec![false; items.len()];
    ranked(&items, meter)?.chunk_by(|&a, &b| items[a] == items[b]).for_each(|equals| is_first[equals[0]] = true);
    rebuilt(
        collection,
        items.into_iter().zip(is_first).filter_map(|(item, first)| first.then_some(item)).collect(),
        meter,
    )
}

pub fn enumerate(collection: &Value, meter: &mut Meter) -> Result<Value, Halt> {
    let pairs = members(collection)?.enumerate().map(|(at, item)| Value::Tuple(Arc::new(vec![small(at), item])));
    collect(Collection::List, gather(pairs, meter)?, meter)
}

pub fn multiplicities(collection: &Value, meter: &mut Meter) -> Result<Value, Halt> {
    let items = sorted(stored(collection, meter)?, meter)?;
    Ok(Value::list(items.chunk_by(|a, b| a == b).map(|equals| small(equals.len())).collect()))
}

/// From the largest item down, a Fenwick tree counts the larger ones to its left.
pub fn inversions(collection: &Value, meter: &mut Meter) -> Result<Value, Halt> {
    let items = stored(collection, meter)?;
    let (mut tree, mut found) = (vec![0i64; items.len() + 1], 0);
    charge_sort(items.len(), meter)?;
    for place in ranked(&items, meter)?.into_iter().rev() {
        let (mut before, mut after) = (place, place + 1);
        while before > 0 {
            found += tree[before];
            before &= before - 1;
        }
        while after < tree.len() {
            tree[after] += 1;
            after += after & after.wrapping_neg();
        }
    }
    Ok(Value::Small(found))
}
