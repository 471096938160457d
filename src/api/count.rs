//! How many positions or sums win and lose.

use std::fmt;
use std::ops::RangeInclusive;

use sprague_core::game::Diagnostic;
use sprague_proof::law::Evidence;
use sprague_render::{count_text, count_withheld};
use sprague_solver::{Region, Selection};

use super::{Conjecture, Error, Game, Int, Options, natural_ends};

/// Which sums [`Game::count`] counts.
#[derive(Clone, Debug)]
#[must_use]
pub struct Sums {
    size: Int,
    is_ordered: bool,
    modulus: Option<Int>,
}

/// How many sums win, lose and draw for the player to move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// How many win.
    pub winning: Int,
    /// How many lose.
    pub losing: Int,
    /// How many are drawn.
    pub drawn: Int,
    /// Of all three counts.
    pub evidence: Evidence,
    /// A conjecture fits every position with no coordinate above this.
    pub checked_to: Option<u64>,
    text: String,
}

impl Sums {
    /// Ordered sums of this many positions, which may repeat. `Sums::of(1)` counts single positions.
    pub fn of(positions: impl Into<Int>) -> Self {
        Sums { size: positions.into(), is_ordered: true, modulus: None }
    }

    /// Sums that differ only in their order count once.
    pub fn unordered(self) -> Self {
        Sums { is_ordered: false, ..self }
    }

    /// Gives the counts modulo this number, so that sums may have 10^18 positions.
    pub fn modulo(self, modulus: impl Into<Int>) -> Self {
        Sums { modulus: Some(modulus.into()), ..self }
    }

    fn selection(&self) -> Result<Selection, Diagnostic> {
        let positive = |number: &Int, what: &str| match number.0 > 0.into() {
            true => number.natural(),
            false => Err(Diagnostic::new(format!("{what} must be at least 1"))),
        };
        Ok(Selection {
            size: positive(&self.size, "the number of positions in a sum")?,
            is_ordered: self.is_ordered,
            modulus: self.modulus.as_ref().map(|modulus| positive(modulus, "the modulus")).transpose()?,
        })
    }
}

impl Game {
    /// Counts the sums of positions whose coordinates all lie in a range. Illegal positions are left out.
    ///
    /// ```
    /// use sprague::{Game, Options, Sums};
    ///
    /// let count = Game::new("sub:1..3")?.count(1..=10u64.pow(18), &Sums::of(1), &Options::new())?;
    /// assert_eq!(count.losing, (10u64.pow(18) / 4).into());
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn count(&self, range: RangeInclusive<impl Into<Int>>, sums: &Sums, options: &Options) -> Result<Count, Error> {
        let (from, to) = natural_ends(range).map_err(Error::of)?;
        let (region, selection) = (Region::Between { from, to }, sums.selection().map_err(Error::of)?);
        let (mut solver, budget) = self.solver(options);
        let counted = solver.count(&region, &selection, &budget).map_err(Error::of)?;
        let count = Count {
            winning: Int(counted.winning.clone()),
            losing: Int(counted.losing.clone()),
            drawn: Int(counted.drawn.clone().unwrap_or_default()),
            evidence: counted.evidence,
            checked_to: counted.checked_to(),
            text: count_text(&counted, &selection),
        };
        match options.solver.accepts(count.evidence) {
            true => Ok(count),
            false => Err(Error::withholding(Conjecture::Count(count), count_withheld(&counted))),
        }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text.trim_end())
    }
}
