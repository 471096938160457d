//! Laws that are put together from laws with fewer coordinates.

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::joined;
use sprague_proof::law::Measure;
use sprague_proof::law::phrase::{self, Length};

use super::sample::all_points;
use super::{ABSENT, Sample, conditions, periods, rays, terms};

const MOST_SLICES: usize = 64;

/// The xor of one periodic law for each coordinate, from the Grundy values along each axis.
pub fn sum_of_axes(names: &[String], axes: &[Vec<u32>], budget: &Budget) -> Result<Option<String>, Stop> {
    let mut parts = Vec::new();
    for (name, axis) in names.iter().zip(axes) {
        let Some(part) = line(name, axis, Measure::Grundy, budget)? else { return Ok(None) };
        parts.extend((part != "0").then(|| if part.contains(' ') { format!("({part})") } else { part }));
    }
    Ok((!parts.is_empty()).then(|| parts.join(" xor ")))
}

/// A short line, such as a bounded coordinate has, is simply listed if it shows no period.
fn line(name: &str, values: &[u32], measure: Measure, budget: &Budget) -> Result<Option<String>, Stop> {
    const SHORT: usize = 16;
    let counts_up = values.iter().zip(0..).all(|(&value, at)| value == at);
    Ok(match periods::fit(values, budget)? {
        _ if counts_up && measure == Measure::Grundy => Some(name.to_owned()),
        _ if values.len() < SHORT && measure == Measure::Grundy => {
            Some(format!("[{}][{name} % {}]", joined(values, ", "), values.len()))
        }
        law => law.and_then(|law| phrase::periodic(&law, measure, name, Length::Workable)),
    })
}

fn slice_law(slice: &Sample, budget: &Budget) -> Result<Option<String>, Stop> {
    let present = || slice.values.iter().filter(|&&value| value != ABSENT);
    match (&slice.names[..], present().min(), present().max()) {
        (_, Some(&least), Some(&most)) if least == most && slice.measure == Measure::Grundy => {
            Ok(Some(least.to_string()))
        }
        (_, Some(&least), Some(&most)) if least == most => Ok(Some((least == 0).to_string())),
        ([name], ..) => line(name, &slice.values, slice.measure, budget),
        _ => {
            let guessers = [terms::function_of_one_term, conditions::regions, rays::fit];
            guessers.iter().find_map(|guesser| guesser(slice, budget).transpose()).transpose()
        }
    }
}

pub fn slice_by_slice(sample: &Sample, budget: &Budget) -> Result<Option<String>, Stop> {
    let bounded: Vec<usize> = (0..sample.arity()).filter(|&axis| sample.bounded[axis]).collect();
    let sides: Vec<usize> = bounded.iter().map(|&axis| sample.sides[axis]).collect();
    if bounded.is_empty() || sides.iter().product::<usize>() > MOST_SLICES {
        return Ok(None);
    }
    if let Some(listed) = few_losses(sample) {
        return Ok(Some(listed));
    }
    let tuple = |items: Vec<String>| if items.len() == 1 { items.concat() } else { format!("({})", items.join(", ")) };
    let mut fixings = Vec::new();
    all_points(&sides, |fixed| {
        fixings.push(fixed.to_vec());
        true
    });
    // Each law with the slices that follow it.
    let mut groups: Vec<(String, Vec<String>)> = Vec::new();
    for fixed in fixings {
        let slice = sample.slice(&fixed);
        if slice.values.iter().all(|&value| value == ABSENT) {
            continue;
        }
        let Some(law) = slice_law(&slice, budget)? else { return Ok(None) };
        let label = tuple(fixed.iter().map(usize::to_string).collect());
        match groups.iter_mut().find(|group| group.0 == law) {
            Some(group) => group.1.push(label),
            None => groups.push((law, vec![label])),
        }
    }
    let subject = tuple(bounded.iter().map(|&axis| sample.names[axis].clone()).collect());
    let test = |labels: &[String]| {
        if let [only] = labels {
            format!("{subject} == {only}")
        } else {
            format!("{subject} in {{{}}}", labels.join(", "))
        }
    };
    let bracketed = |law: &str| if law.starts_with("if ") { format!("({law})") } else { law.to_owned() };
    let Some(((last, _), earlier)) = groups.split_last() else { return Ok(None) };
    let cases = earlier.iter().map(|(law, labels)| format!("if {} then {} else ", test(labels), bracketed(law)));
    Ok(Some(cases.collect::<String>() + last))
}

/// The losing positions one by one, if they all lie in the first half of the sample.
fn few_losses(sample: &Sample) -> Option<String> {
    const MOST_LISTED: usize = 40;
    let cells =
        sample.values.iter().enumerate().filter(|(_, value)| **value == 0 && sample.measure == Measure::Outcome);
    let losses: Vec<Vec<usize>> = cells.take(MOST_LISTED + 1).map(|(cell, _)| sample.point(cell)).collect();
    let is_early = |point: &Vec<usize>| sample.free_axes().all(|axis| 2 * point[axis] < sample.sides[axis]);
    ((1..=MOST_LISTED).contains(&losses.len()) && losses.iter().all(is_early)).then(|| {
        let listed = joined(losses.iter().map(|point| format!("({})", joined(point, ", "))), ", ");
        format!("({}) in {{{listed}}}", sample.names.join(", "))
    })
}
