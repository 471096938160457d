//! Ever larger boxes of true values, for guessing laws and for testing them.

use sprague_core::budget::Budget;
use sprague_core::game::{Game, Halt, Position, Status};
use sprague_proof::law::{Form, Law, Measure};
use sprague_proof::structure::{Linear, Predicate};

use super::sieve::{Sieve, has_many_moves};
use crate::direct::{ILLEGAL, WON};
use crate::guess::{ABSENT, Sample};
use crate::knowledge::Knowledge;

const MOST_CELLS: usize = 1 << 22;
const LARGEST_BOUND: usize = 40;
const SMALLEST_SIEVED: usize = 1 << 12;

/// For each coordinate, the number of values that it takes in legal positions, if that is small.
pub fn bounds(known: &Knowledge, arity: usize) -> Vec<Option<usize>> {
    let legal = known.domain.positions.as_ref().map(|positions| positions.illegal.clone().negated());
    let bound = |axis: usize| {
        let legal = legal.as_ref().filter(|legal| legal.as_truth().is_none())?;
        let never_from = |side: &usize| {
            Predicate::all([legal.clone(), Predicate::at_least(Linear::var(axis), Linear::constant(*side))]).is_never()
        };
        never_from(&LARGEST_BOUND).then(|| (1..=LARGEST_BOUND).find(never_from))?
    };
    (0..arity).map(bound).collect()
}

/// The side of the free coordinates in each box. Sides are powers of 2, which suits automata.
pub fn ladder(known: &Knowledge, bounds: &[Option<usize>]) -> Vec<usize> {
    let free = bounds.iter().filter(|bound| bound.is_none()).count() as u32;
    let per_point = bounds.iter().flatten().fold(1usize, |product, &side| product.saturating_mul(side));
    let (first, factor): (usize, usize) = match free {
        0 => return vec![0],
        1 if bounds.len() == 1 && !(known.game.misere && known.tables.is_some()) => (64, 4),
        1 => (32, 2),
        2 => (16, 2),
        3 => (8, 2),
        4..=6 => (4, 2),
        _ => (2, 2),
    };
    let fits = |side: &usize| side.checked_pow(free).is_some_and(|cells| cells.saturating_mul(per_point) <= MOST_CELLS);
    std::iter::successors(Some(first), |side| Some(side * factor)).take_while(fits).collect()
}

pub fn sieve(known: &mut Knowledge) -> Option<Sieve> {
    let misere = known.game.misere;
    Sieve::new(&known.induction()?.relations, misere)
}

/// Grundy values in normal play, and outcomes in misere play or if `finest` asks for no more and that is cheaper.
/// A period that is proved on the way is learnt.
fn grid(known: &mut Knowledge, sides: &[usize], finest: Measure, budget: &Budget) -> Result<Vec<u32>, Halt> {
    if known.tables.as_ref().and_then(|tables| tables.plan(finest)).is_some_and(|plan| plan.1 <= sides[0]) {
        if known.grow_table(finest, sides[0], known.laws.proved(finest).is_none(), budget)?.is_some() {
            known.grow_table(finest, sides[0], false, budget)?;
        }
        if let Some(column) = known.tables.as_ref().and_then(|tables| tables.column(finest)) {
            return Ok((0..sides[0]).map(|heap| column.get(heap)).collect());
        }
    }
    let is_sieved = finest == Measure::Outcome
        && (2..=3).contains(&sides.len())
        && sides.iter().all(|&side| side == sides[0] && side.pow(sides.len() as u32) >= SMALLEST_SIEVED)
        && known.game.program().is_some_and(has_many_moves);
    let sieve = is_sieved.then(|| sieve(known)).flatten();
    let sieved = sieve.map(|sieve| sieve.outcomes(sides, budget)).transpose()?.flatten();
    sieved.map_or_else(|| known.searcher.grid(sides, budget), Ok)
}

/// The box, and if it holds Grundy values that are the xor of their axes, that fact.
pub fn sample(
    known: &mut Knowledge,
    side: usize,
    bounds: &[Option<usize>],
    measure: Measure,
    budget: &Budget,
) -> Result<(Sample, bool), Halt> {
    let sides: Vec<usize> = bounds.iter().map(|bound| bound.unwrap_or(side)).collect();
    let names = known.game.rules.coordinates().unwrap_or_default().to_vec();
    let values = grid(known, &sides, measure, budget)?;
    let mut sample = Sample { names, sides, bounded: bounds.iter().map(Option::is_some).collect(), values, measure };
    let is_sum = !known.game.misere && sample.is_sum_of_axes();
    for value in &mut sample.values {
        *value = match (*value, measure) {
            (ILLEGAL, _) | (WON, Measure::Grundy) => ABSENT,
            (value, Measure::Outcome) => value.min(1),
            (value, Measure::Grundy) => value,
        };
    }
    Ok((sample, is_sum))
}

/// The box by a proved law, which is cheaper than by the rules.
pub fn sample_by_law(
    game: &Game,
    law: &Law,
    side: usize,
    bounds: &[Option<usize>],
    budget: &Budget,
) -> Result<Sample, Halt> {
    let (sides, measure) = (Vec::from_iter(bounds.iter().map(|bound| bound.unwrap_or(side))), law.measure());
    let (names, bounded) = (law.domain().coordinates.clone(), bounds.iter().map(Option::is_some).collect());
    let (mut sample, meter) = (Sample { names, sides, bounded, values: Vec::new(), measure }, &mut budget.meter());
    for cell in 0..sample.sides.iter().product() {
        let position = Position::at(sample.point(cell));
        meter.spend(16)?;
        sample.values.push(match (game.rules.status(&position, meter)?, measure) {
            (Status::Illegal, _) | (Status::Win, Measure::Grundy) => ABSENT,
            (Status::Win, Measure::Outcome) => 1,
            _ => u32::try_from(measure.of(law.value(&position, meter)?)).unwrap_or(ABSENT),
        });
    }
    Ok(sample)
}

/// The cells at which the form gives another value than the sample, the far ones first, since guesses fail there.
/// It looks at every `stride`-th cell, and at the losses, which may be too sparse for that to meet them.
pub fn misfits<'a>(
    form: &'a Form,
    sample: &'a Sample,
    stride: usize,
    budget: &'a Budget,
) -> impl Iterator<Item = Result<usize, Halt>> + 'a {
    let losses = sample.values.iter().filter(|&&value| value == 0).count();
    let (mut meter, loss_stride) = (budget.meter(), (losses * stride / sample.values.len().max(1)) | 1);
    let present = (0..sample.values.len()).rev().filter(move |&cell| match sample.values[cell] {
        ABSENT => false,
        value => cell % stride == 0 || value == 0 && cell % loss_stride == 0,
    });
    present.filter_map(move |cell| {
        let value = meter
            .spend(16)
            .map_err(Halt::from)
            .and_then(|()| form.value(&Position::at(sample.point(cell)), &mut meter));
        value.map(|value| (sample.measure.of(value) != sample.values[cell].into()).then_some(cell)).transpose()
    })
}
