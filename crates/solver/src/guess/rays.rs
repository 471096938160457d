//! Losing positions that lie on a few straight lines, at even steps.

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Comparison, Expr};
use sprague_proof::law::Measure;

use super::{ABSENT, Sample, is_among};

const MOST_RAYS: usize = 64;
const MOST_EXCEPTIONS: usize = 120;
const FEWEST_POINTS: usize = 4;
/// A ray's second point is looked for among this many of the next losing positions.
const MOST_STEPS_TRIED: usize = 400;

struct Ray {
    start: Vec<usize>,
    step: Vec<usize>,
}

impl Ray {
    fn points<'a>(&'a self, sample: &'a Sample) -> impl Iterator<Item = Vec<usize>> + 'a {
        let point = |times: usize| {
            self.start.iter().zip(&self.step).map(|(start, step)| start + times * step).collect::<Vec<_>>()
        };
        (0..).map(point).take_while(|point| point.iter().zip(&sample.sides).all(|(at, side)| at < side))
    }

    /// The coordinate with the smallest step runs, and the others follow it.
    fn condition(&self) -> Expr {
        let axes = 0..self.step.len();
        let lead = axes.clone().filter(|&axis| self.step[axis] > 0).min_by_key(|&axis| self.step[axis]).unwrap_or(0);
        let (runner, start, step) = (Expr::slot(lead), self.start[lead], self.step[lead]);
        let follower = |axis: usize| {
            let shared = (1..=step)
                .rfind(|divisor| step.is_multiple_of(*divisor) && self.step[axis].is_multiple_of(*divisor))
                .unwrap_or(1);
            let (own, leader) = (step / shared, self.step[axis] / shared);
            let offset = (own * self.start[axis]) as i64 - (leader * start) as i64;
            Expr::slot(axis).times(own).equals(runner.clone().times(leader).plus(offset))
        };
        let mut parts: Vec<Expr> = axes.filter(|&axis| axis != lead).map(follower).collect();
        parts.extend((step > 1).then(|| (&runner % step).equals(start % step)));
        parts.extend((start >= step).then(|| runner.compare(Comparison::AtLeast, start)));
        Expr::all(parts)
    }
}

pub fn fit(sample: &Sample, budget: &Budget) -> Result<Option<Expr>, Stop> {
    let losses = sample.values.iter().enumerate().filter(|(_, value)| **value == 0).map(|(cell, _)| sample.point(cell));
    let side = sample.sides.iter().copied().max().unwrap_or(0);
    let mut losses: Vec<Vec<usize>> = losses.take(MOST_RAYS * side + 1).collect();
    if sample.measure != Measure::Outcome || losses.len() > MOST_RAYS * side {
        return Ok(None);
    }
    losses.sort_by_key(|point| point.iter().sum::<usize>());
    let (mut covered, mut rays, mut exceptions) = (rustc_hash::FxHashSet::default(), Vec::new(), Vec::new());
    for (at, start) in losses.iter().enumerate() {
        if covered.contains(start) {
            continue;
        }
        budget.charge(Work::nanos(200).times(side + MOST_STEPS_TRIED))?;
        let steps = losses[at + 1..].iter().take(MOST_STEPS_TRIED);
        let steps =
            steps.filter_map(|next| next.iter().zip(start).map(|(next, start)| next.checked_sub(*start)).collect());
        let lasts = |ray: &Ray| {
            let mut values = ray.points(sample).map(|point| sample.at(point));
            values.try_fold(0, |count, value| [0, ABSENT].contains(&value).then_some(count + usize::from(value == 0)))
        };
        // A step across most of the box could be chance, and so could a ray that starts late in it.
        let is_early = start.iter().all(|&at| 2 * at < side);
        match steps
            .map(|step| Ray { start: start.clone(), step })
            .find(|ray| lasts(ray).is_some_and(|count| count >= FEWEST_POINTS))
        {
            Some(ray) if is_early && rays.len() < MOST_RAYS => {
                covered.extend(ray.points(sample));
                rays.push(ray);
            }
            None if is_early && exceptions.len() < MOST_EXCEPTIONS => exceptions.push(start.clone()),
            _ => return Ok(None),
        }
    }
    let listed = (!exceptions.is_empty()).then(|| is_among(0..sample.arity(), &exceptions));
    Ok((!rays.is_empty()).then(|| Expr::any(rays.iter().map(Ray::condition).chain(listed))))
}
