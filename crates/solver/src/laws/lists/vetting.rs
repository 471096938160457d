//! What a guess about lists must pass, beyond fitting the examples, before anybody is told of it.

use sprague_core::budget::{Budget, Meter, Stop, Work};
use sprague_core::eval::Thinned;
use sprague_core::game::{Halt, Position};
use sprague_proof::law::{Form, Measure};

use super::draws::Draws;
use super::layout::{length_of, smaller};
use super::subject::Subject;
use crate::laws::vetting::{Check, OneMove, test_fails_at};
use crate::policy::lists as effort;

const MOVES_PER_RULE: usize = 1 << 12;
const MOVES_TO_CHOOSE_FROM: usize = 64;
pub const MOST_FAR: usize = 600;
/// Along one game from a far position.
const MOVES_FOLLOWED: usize = 4;
const LONGEST_FAR: i64 = 1 << 12;

/// A guess, for tests that need no computed value.
pub struct Guess<'a> {
    pub subject: &'a Subject,
    pub form: &'a Form,
    pub measure: Measure,
}

/// What the tests one move deep have shown.
#[derive(Default)]
pub struct Far {
    /// The guess is wrong here or at one of the options.
    pub failure: Option<Position>,
    /// The positions at which it was seen to hold, and the length of the longest.
    pub confirmed: usize,
    pub longest: usize,
}

/// Accepted inputs beyond the examples: longer ones, larger ones, and those around the rules' constants.
pub fn far_inputs<'a>(
    subject: &'a Subject,
    count: usize,
    budget: &'a Budget,
) -> impl Iterator<Item = (Position, Vec<Position>)> + 'a {
    let (mut draws, constants) = (Draws::new(subject, 2), subject.constants());
    let sizes = (0..count).take_while(|_| budget.charge(Work::nanos(500)).is_ok());
    sizes.filter_map(move |nth| {
        let rng = &mut draws.rng;
        let near = rng.choice(&constants).map(|&it| it.min(1 << 58) * [1, 1, 2, 3][rng.usize(..4)] + rng.i64(0..3));
        let (length, top) = match (nth % 8, near) {
            (0, _) => (rng.i64(2..=5), rng.i64(8..=120)),
            (1, Some(near @ 8..)) => (rng.i64(1..=8), near),
            (2, Some(near @ 8..LONGEST_FAR)) => (near, rng.i64(1..=6)),
            (3, _) => (rng.i64(12..=40), rng.i64(1..=6)),
            (4, _) => (1 + (rng.i64(0..64) >> rng.u32(..4)), (1 << rng.u32(7..60)) + rng.i64(-1..=1)),
            (5, _) if nth % 32 == 5 => (rng.i64(40..=130), rng.i64(1..=4)),
            (5 | 6, _) => (rng.i64(7..=14), rng.i64(2..=8)),
            _ => (rng.i64(4..=9), rng.i64(5..=24)),
        };
        draws.input(subject, length as usize, top, &mut effort::FAR_POSITION.of(budget).meter()).ok()?
    })
}

impl Guess<'_> {
    fn testing<T>(&self, run: impl FnOnce(&OneMove) -> T) -> T {
        let input_of = &|position: &Position, meter: &mut Meter| self.subject.input_of(position, meter);
        let test = OneMove::new(&self.subject.game, self.form, self.measure);
        run(&OneMove { input_of: if self.subject.of_starts { Some(input_of) } else { None }, ..test })
    }

    /// A fault or a limit shows nothing.
    fn check(&self, position: &Position, budget: &Budget) -> Check {
        let checked = self.testing(|test| test.check(position, MOVES_PER_RULE, &effort::FAR_POSITION.of(budget)));
        checked.unwrap_or(Check::Unconfirmed)
    }

    /// Here, or at the loss that it says a move leads to.
    pub fn fails_near(&self, position: &Position, budget: &Budget) -> bool {
        match self.check(position, budget) {
            Check::Holds(Some(loss)) => self.check(&loss, budget) == Check::Fails,
            check => check == Check::Fails,
        }
    }

    /// At a position that is asked about.
    pub fn fails_at(&self, position: &Position, budget: &Budget) -> Result<bool, Halt> {
        self.testing(|test| test_fails_at(test, position, budget))
    }

    /// Losses are too rare to be drawn at random, so it follows each game through some moves to them.
    pub fn far(&self, budget: &Budget) -> Result<Far, Stop> {
        let (walking, mut far) = (&effort::FAR_POSITIONS.of(budget), Far::default());
        let (mut draws, thinned) =
            (Draws::new(self.subject, 3), Thinned::new(self.subject.program.clone(), MOVES_TO_CHOOSE_FROM));
        for (_, parts) in far_inputs(self.subject, MOST_FAR, walking) {
            let mut next = draws.rng.choice(parts);
            for _ in 0..MOVES_FOLLOWED {
                let Some(position) = next.take() else { break };
                let loss = match self.check(&position, walking) {
                    Check::Fails => return Ok(Far { failure: Some(self.shrunk(position, budget)), ..far }),
                    Check::Unconfirmed => break,
                    Check::Holds(loss) => loss,
                };
                (far.confirmed, far.longest) = (far.confirmed + 1, far.longest.max(length_of(&position)));
                next = loss.or_else(|| draws.option(&thinned, &position, &effort::FAR_POSITION.of(walking)));
            }
        }
        budget.check().map(|()| far)
    }

    /// A position at which the guess fails too, perhaps small enough for its value to be computed.
    fn shrunk(&self, mut position: Position, budget: &Budget) -> Position {
        let budget = &effort::SHRINKING.of(budget);
        let fails = |other: &Position| {
            budget.charge(Work::nanos(50).times(10 + length_of(other))).is_ok()
                && self.subject.input_of(other, &mut budget.meter()).is_some()
                && self.check(other, budget) == Check::Fails
        };
        while let Some(other) = smaller(&position).into_iter().find(fails) {
            position = other;
        }
        position
    }
}
