//! Counts the positions of each value in a box of any size, by counting the words of an automaton.

use std::collections::BTreeMap;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Halt, Int};

use super::{Law, Measure, Symbolic};
use crate::structure::automata::{Compiler, Dfa, Words};
use crate::structure::{Linear, Predicate};

const MOST_VALUES: u16 = 1024;

fn size(set: &Dfa, budget: &Budget) -> Result<Int, Stop> {
    Words::given(set, &[]).ok_or(Stop::Memory)?.count(budget)
}

/// The set, where every coordinate lies from `from` to `to`.
fn in_box(set: Predicate, from: &Int, to: &Int, arity: usize) -> Predicate {
    let bounds = (0..arity).flat_map(|axis| {
        let ends = [from.clone(), to.clone()].map(Linear::constant);
        [
            Predicate::at_least(Linear::var(axis), ends[0].clone()),
            Predicate::at_least(ends[1].clone(), Linear::var(axis)),
        ]
    });
    Predicate::all(bounds.chain([set]))
}

impl Law {
    /// How many legal positions of the box are won at once. `None` if no automaton can read that.
    pub fn won_at_once(&self, from: &Int, to: &Int, arity: usize, budget: &Budget) -> Result<Option<Int>, Stop> {
        let Some(positions) = &self.domain.positions else { return Ok(None) };
        let won = in_box(Predicate::all([positions.illegal.clone().negated(), positions.win.clone()]), from, to, arity);
        let numeration = Symbolic::Predicate(won.clone()).numeration(&[]);
        numeration.map(|numeration| size(&Compiler::new(numeration, budget).compile(&won)?, budget)).transpose()
    }

    /// How many positions with every coordinate from `from` to `to` have each value. Illegal positions and those
    /// won at once are left out. `None` if the law cannot be read by an automaton or takes too many values.
    pub fn histogram(
        &self,
        from: &Int,
        to: &Int,
        arity: usize,
        budget: &Budget,
    ) -> Result<Option<BTreeMap<Int, Int>>, Halt> {
        let Some(playable) = self.domain.positions.as_ref().map(|positions| positions.playable()) else {
            return Ok(None);
        };
        let inside = in_box(playable, from, to, arity);
        let (mut histogram, mut frame): (_, Option<(Dfa, Int)>) = (BTreeMap::new(), None);
        for value in (0..MOST_VALUES).map(Int::from) {
            let Ok(level) = self.form.symbolic(self.measure, Some(&value), arity, budget) else { return Ok(None) };
            let fixed = frame.as_ref().map(|(inside, _)| inside.numeration);
            let Some(numeration) = fixed.or_else(|| level.numeration(&[&inside])) else { return Ok(None) };
            let compiler = &mut Compiler::new(numeration, budget);
            let (inside, left) = match &mut frame {
                Some(frame) => frame,
                None => {
                    let inside = compiler.compile(&inside)?;
                    let total = size(&inside, budget)?;
                    frame.insert((inside, total))
                }
            };
            let count = size(&level.dfa(arity, compiler)?.and(inside, budget)?, budget)?;
            *left -= &count;
            histogram.insert(value, count);
            if self.measure == Measure::Outcome {
                histogram.insert(Int::ONE, std::mem::take(left));
            }
            if left.is_zero() {
                histogram.retain(|_, count| !count.is_zero());
                return Ok(Some(histogram));
            }
        }
        Ok(None)
    }
}
