//! How much work each step of the search for a law of lists gets.

use sprague_core::budget::{Budget, Work};

use crate::guess::lists::Level;

/// A share of what is left of a budget, and no more than so many milliseconds.
#[derive(Clone, Copy)]
pub struct Effort(f32, u64);

impl Effort {
    pub fn of(self, budget: &Budget) -> Budget {
        budget.share(self.0).allowing(Work::millis(self.1))
    }
}

/// Ever longer formulas, each with the work that the examples have had by then.
pub const LEVELS: [(Level, Work); 4] = [
    (Level { atom: 90, formula: 220 }, Work::millis(50)),
    (Level { atom: 118, formula: 320 }, Work::millis(120)),
    (Level { atom: 142, formula: 420 }, Work::millis(300)),
    (Level { atom: 190, formula: 520 }, Work::millis(700)),
];
/// Grundy values seldom have a long formula, and a long formula seldom has a proof.
pub const SHORT_LEVELS: usize = 3;
/// At one level, for guesses that fit and then fail a test.
pub const MOST_GUESSES: usize = 6;

// Examples.

/// Of what is left, for one more batch of them.
pub const EXAMPLES_SHARE: f32 = 0.4;
/// A batch ends early if its examples cost less than this on average.
pub const AN_EXAMPLE: Work = Work::nanos(20_000);
/// While new examples cost no more, their items grow.
pub const CHEAP_EXAMPLE: Work = Work::nanos(150_000);
/// A dear search has valued much else. For each such amount of its work, one more example is taken from that.
pub const WORK_PER_GLEANING: Work = Work::nanos(120_000);
pub const GLEANING: Effort = Effort(1.0, 1);
/// For all the smallest positions of one length.
pub const SMALLEST_EXAMPLES: Effort = Effort(0.1, 5);
/// For a position near which a guess is known to be wrong.
pub const SUSPECT: Effort = Effort(0.2, 150);

// Vetting.

/// For examples that a guess has not seen.
pub const FRESH_EXAMPLES: Work = Work::millis(100);
/// For more, where no move can test a guess, or a part of the rules has not acted yet.
pub const MORE_EXAMPLES: Work = Work::millis(700);
pub const FAR_POSITIONS: Effort = Effort(0.5, 250);
pub const FAR_POSITION: Effort = Effort(1.0, 3);
/// For cases at which rival guesses may differ.
pub const PROBES: Effort = Effort(0.2, 20);
pub const SHRINKING: Effort = Effort(0.2, 100);
pub const COVERAGE: Effort = Effort(0.3, 80);

// Proofs and claims.

pub const SHORT_LENGTHS: Effort = Effort(0.3, 200);
/// For all the smallest positions of one length, in each round of the search for a counterexample.
pub const SCANS: [(usize, Effort); 2] = [(100, Effort(0.05, 10)), (4000, Effort(0.05, 100))];
