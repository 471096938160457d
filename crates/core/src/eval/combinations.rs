//! The built-ins that list every way to choose or to divide.

use super::collections::{collect, gather, members, stored};
use crate::budget::{Meter, Stop};
use crate::game::{Collection, Halt, Int, IntExt, Value};

/// Every choice of members, each a list in the original order; the empty one comes first.
pub fn subsets(collection: &Value, meter: &mut Meter) -> Result<Value, Halt> {
    let mut found: Vec<Vec<Value>> = vec![Vec::new()];
    for member in members(collection)? {
        let without = found.len();
        meter.budget().reserve(&mut found, without)?;
        for at in 0..without {
            meter.spend(12 + 2 * found[at].len() as u64)?;
            found.push(found[at].iter().chain([&member]).cloned().collect());
        }
    }
    let lists = gather(found.into_iter().map(Value::list), meter)?;
    collect(Collection::List, lists, meter)
}

/// In lexicographic order of the places chosen.
pub fn subsets_of_size(collection: &Value, size: &Int, meter: &mut Meter) -> Result<Value, Halt> {
    let (all, mut found) = (stored(collection, meter)?, Vec::new());
    if let Some(size) = size.to_usize().filter(|&size| size <= all.len()) {
        let mut places: Vec<usize> = (0..size).collect();
        loop {
            keep(&mut found, places.iter().map(|&place| all[place].clone()), meter)?;
            let Some(at) = (0..size).rfind(|&at| places[at] < all.len() - size + at) else { break };
            let next = places[at] + 1;
            places[at..].iter_mut().zip(next..).for_each(|(place, later)| *place = later);
        }
    }
    collect(Collection::List, found, meter)
}

/// The parts of each come largest first.
pub fn partitions(total: &Int, meter: &mut Meter) -> Result<Value, Halt> {
    let total = total.to_i64().ok_or(Stop::Memory)?;
    let (mut parts, mut found) = (Vec::from_iter((total > 0).then_some(total)), Vec::new());
    loop {
        keep(&mut found, parts.iter().map(|&part| Value::Small(part)), meter)?;
        let Some(at) = parts.iter().rposition(|&part| part > 1) else { return Ok(Value::list(found)) };
        let largest = parts[at] - 1;
        let mut rest: i64 = parts.drain(at..).sum();
        while rest > 0 {
            parts.push(rest.min(largest));
            rest -= largest;
        }
    }
}

fn keep(found: &mut Vec<Value>, items: impl ExactSizeIterator<Item = Value>, meter: &mut Meter) -> Result<(), Stop> {
    meter.spend(4 + items.len() as u64)?;
    meter.budget().reserve(found, 1)?;
    found.push(Value::list(items.collect()));
    Ok(())
}
