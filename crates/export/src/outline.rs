//! What bounds alone show of the rules, for positions up to some size.

use sprague_core::budget::Budget;
use sprague_core::game::{Int, Program};
use sprague_proof::law::Measure;

use super::guards::Guards;
use super::language::Language;
use super::laws::Writer;
use super::translate::{Translated, Translator};

/// For each coordinate of one part that a move leaves: `None` if it may rise, and otherwise whether it always falls.
pub type Falls = Vec<Option<bool>>;

pub struct Outline {
    /// No move raises a coordinate.
    pub descends: bool,
    /// Play cannot go on for ever.
    pub ends: bool,
    /// The most that each coordinate is after a move, or before it.
    pub reach: Vec<Int>,
    /// Whether the rules may have a fault somewhere, such as a division by zero.
    pub may_fail: bool,
    pub guards: Guards,
}

impl Outline {
    /// With each coordinate up to `most`, in the widest integers of the language.
    pub fn of(
        program: &Program,
        most: &[Int],
        language: Language,
        bits: usize,
        budget: &Budget,
    ) -> Translated<Outline> {
        let mut code = Translator::new(language, bits, &program.definitions, budget);
        let (falls, reach) = code.settled(program, |code| {
            Writer { code, program, formulas: &[], measure: Measure::Grundy, limit: Int::ZERO }.outline(most)
        })?;
        let descends = falls.iter().flatten().all(Option::is_some);
        Ok(Outline { descends, ends: is_lexicographic(falls), reach, may_fail: code.may_fail, guards: code.guards })
    }
}

/// Whether the coordinates have an order in which every move lowers the first that it changes.
fn is_lexicographic(mut moves: Vec<Falls>) -> bool {
    while let Some(first) = moves.first() {
        let leads = |&axis: &usize| {
            moves.iter().all(|falls| falls[axis].is_some()) && moves.iter().any(|falls| falls[axis] == Some(true))
        };
        let Some(axis) = (0..first.len()).find(leads) else { return false };
        moves.retain(|falls| falls[axis] == Some(false));
    }
    true
}
