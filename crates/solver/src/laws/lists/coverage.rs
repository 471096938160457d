//! Whether the examples show every part of the rules at work, and not just at a few stray positions.

use sprague_core::budget::{Budget, Stop, Work};

use super::data::Data;
use super::layout::position_of;
use super::subject::Subject;
use super::vetting::{MOST_FAR, far_inputs};
use crate::guess::lists::Example;
use crate::laws::vetting::Coverage;
use crate::policy::lists as effort;

const LEAST_VISITED: usize = 64;
/// Rows of this length or more are no special case. They show how large the items have been tried.
const ORDINARY_LENGTH: usize = 3;
/// Longer rows count only if there are so many examples of their length, with items past the rules' small constants.
const SHORT_LENGTH: usize = 5;
const LEAST_OF_A_LENGTH: usize = 40;
/// So many of the largest examples may be strays.
const STRAYS: usize = 8;

fn largest(example: &Example) -> i64 {
    example.row.iter().chain(&example.beside).copied().max().unwrap_or(0)
}

fn reach<'a>(examples: impl IntoIterator<Item = &'a &'a Example>) -> Option<i64> {
    let mut tops: Vec<i64> = examples.into_iter().map(|example| largest(example)).collect();
    tops.sort_unstable();
    tops.into_iter().rev().nth(STRAYS)
}

/// Those whose like have been tried often, by their sizes. A rule that acts only at the others may break the guess.
fn explored<'a>(examples: &'a [Example], constants: &[i64]) -> Vec<&'a Example> {
    let mut by_size = Vec::from_iter(examples);
    by_size.sort_by_cached_key(|example| example.size());
    let top = reach(by_size.iter().filter(|example| example.row.len() >= ORDINARY_LENGTH)).unwrap_or(i64::MAX);
    let is_explored = |same: &&[&Example]| {
        let length = same[0].row.len();
        let needed =
            constants.iter().rfind(|&&constant| constant + 1 < length as i64).map_or(2, |constant| constant + 2);
        length <= SHORT_LENGTH || same.len() >= LEAST_OF_A_LENGTH && reach(*same) >= Some(needed.min(top))
    };
    let lengths = by_size.chunk_by(|a, b| a.row.len() == b.row.len()).filter(is_explored);
    lengths.flatten().copied().filter(|example| largest(example) <= top).collect()
}

/// Play ends among the smallest, and the largest reach the furthest into the rules. Between those come some from all over.
fn telling(by_size: Vec<&Example>) -> impl Iterator<Item = &Example> {
    const STRIDE: u64 = 7919;
    let (count, mut by_item) = (by_size.len(), by_size.clone());
    by_item.sort_by_cached_key(|example| largest(example));
    (0..count).flat_map(move |nth| {
        let (any, large) =
            ((nth as u64 * STRIDE % count as u64) as usize, if nth % 2 == 0 { &by_size } else { &by_item });
        [by_size[nth], by_size[any], large[count - 1 - nth / 2]]
    })
}

/// A part of the rules that no example shows at work.
pub fn untested(subject: &Subject, data: &Data, budget: &Budget) -> Result<Option<String>, Stop> {
    let (program, constants) = (&*subject.program, subject.constants());
    let (mut inside, mut beyond) = (Coverage::new(program), Coverage::new(program));
    budget.charge(Work::nanos(250).times(data.inputs.all.len() + data.positions.all.len()))?;
    let [inputs, positions] = [&data.inputs, &data.positions].map(|examples| explored(&examples.all, &constants));
    let side = positions.iter().map(|example| largest(example) as usize + 1).max().unwrap_or(0);
    let (mut inputs, walking) = (telling(inputs), &effort::COVERAGE.of(budget));
    for (visited, example) in telling(positions).take_while(|_| walking.charge(Work::nanos(500)).is_ok()).enumerate() {
        let brief = &effort::FAR_POSITION.of(walking);
        inside.visit(&position_of(example, program.shape), brief).ok();
        inputs.next().map(|input| inside.visit_input(&position_of(input, subject.input_shape()), brief));
        if visited >= LEAST_VISITED && inside.is_full() {
            return Ok(None);
        }
    }
    let walking = &effort::COVERAGE.of(budget);
    for (input, parts) in far_inputs(subject, MOST_FAR, walking) {
        let brief = &effort::FAR_POSITION.of(walking);
        beyond.visit_input(&input, brief).ok();
        parts.iter().try_for_each(|part| beyond.visit(part, brief)).ok();
    }
    budget.check().map(|()| inside.gap(&beyond, side))
}
