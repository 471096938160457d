//! A linear form, read digit by digit: what must be remembered to test it at the end.

use sprague_core::budget::Stop;
use sprague_core::game::{Int, IntExt};

use super::Numeration;
use crate::structure::{Linear, Var};

/// An automaton has about as many states as these numbers are large.
const LARGEST_COEFFICIENT: i64 = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Test {
    AtLeastZero,
    Zero,
    MultipleOf(i64),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Worth {
    /// What the digits so far are worth, in the place of the last one and the two above it.
    Open([i64; 3]),
    /// Whatever valid digits follow.
    Settled(bool),
}

impl Worth {
    pub const START: Worth = Worth::Open([0; 3]);
}

pub struct Reading {
    test: Test,
    weights: Vec<(Var, i64)>,
    constant: i64,
    /// The sums of the positive weights, and of the sizes of the negative ones.
    rising: i64,
    falling: i64,
    factors: [i64; 3],
    order: usize,
    places: Vec<i64>,
}

pub fn small(number: &Int, most: i64) -> Result<i64, Stop> {
    number.to_i64().filter(|number| (-most..=most).contains(number)).ok_or(Stop::Memory)
}

impl Reading {
    pub fn new(form: &Linear, test: Test, numeration: Numeration) -> Result<Self, Stop> {
        let most = if let Test::MultipleOf(modulus) = test { modulus } else { LARGEST_COEFFICIENT };
        let weights = form.terms().iter().map(|(var, weight)| Ok((*var, small(weight, most)?)));
        let weights = weights.collect::<Result<Vec<_>, Stop>>()?;
        let order = numeration.order();
        Ok(Reading {
            test,
            constant: small(&form.constant, most)?,
            rising: weights.iter().map(|term| term.1.max(0)).sum(),
            falling: weights.iter().map(|term| (-term.1).max(0)).sum(),
            weights,
            factors: numeration.factors().map(i64::from),
            order,
            places: numeration.places().take(2 * order).map_while(|place| place.to_i64()).collect(),
        })
    }

    /// What one digit on each of these tracks adds.
    pub fn weigh(&self, tracks: &[Var], digits: &[usize]) -> i64 {
        let weight = |track: &Var| self.weights.iter().find(|term| term.0 == *track).map_or(0, |term| term.1);
        tracks.iter().zip(digits).map(|(track, &digit)| weight(track) * digit as i64).sum()
    }

    fn worth_with(&self, times: &[i64; 3], to_come: usize) -> i64 {
        times.iter().zip(&self.places[to_come..]).map(|(a, b)| a * b).sum()
    }

    pub fn step(&self, worth: &Worth, digits: i64) -> Worth {
        let &Reading { test, constant, rising, falling, factors, order, .. } = self;
        let Worth::Open(old) = *worth else { return *worth };
        let moved_up =
            |at: usize| old[order - 1] * factors[order - 1 - at] + if at == 0 { digits } else { old[at - 1] };
        let times: [i64; 3] = std::array::from_fn(|at| if at < order { moved_up(at) } else { 0 });
        if let Test::MultipleOf(modulus) = test {
            return Worth::Open(times.map(|it| it.rem_euclid(modulus)));
        }
        // The digits to come are worth less than the place of the last one read. The bounds that this gives obey
        // the recurrence of the places, so a margin that holds with the first few numbers of them holds for ever.
        let mut prefixes = (0..order).map(|to_come| (self.worth_with(&times, to_come), self.places[to_come]));
        if prefixes.clone().all(|(worth, place)| worth - falling * place >= (1 - constant - falling).max(0)) {
            Worth::Settled(test == Test::AtLeastZero)
        } else if prefixes.all(|(worth, place)| worth + rising * place <= (rising - constant - 1).min(0)) {
            Worth::Settled(false)
        } else {
            Worth::Open(times)
        }
    }

    /// If no digit follows.
    pub fn holds(&self, worth: &Worth) -> bool {
        match (worth, self.test) {
            (Worth::Settled(holds), _) => *holds,
            (Worth::Open(times), Test::AtLeastZero) => self.worth_with(times, 0) + self.constant >= 0,
            (Worth::Open(times), Test::Zero) => self.worth_with(times, 0) + self.constant == 0,
            (Worth::Open(times), Test::MultipleOf(modulus)) => {
                (self.worth_with(times, 0) + self.constant) % modulus == 0
            }
        }
    }

    /// For an inequality, numbers by which worths compare: where one has as much in each, all the valid digits that pass
    /// the test after the other pass it after this one too. As in `step`, a lead with the first few numbers of digits to
    /// come is a lead for ever.
    pub fn merits(&self, worth: Worth) -> Option<impl Iterator<Item = i64>> {
        let merit = move |to_come: usize| match worth {
            Worth::Open(times) => self.worth_with(&times, to_come),
            Worth::Settled(true) => i64::MAX,
            Worth::Settled(false) => i64::MIN,
        };
        (self.test == Test::AtLeastZero).then(|| (0..self.order).map(merit))
    }
}
