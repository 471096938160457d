//! Guessers: they look at a table and propose laws. Any of them may be wrong, so nothing here is trusted.

mod beatty;
mod combinations;
mod conditions;
mod cover;
mod digits;
mod exceptions;
mod intervals;
pub mod lists;
mod number_theory;
mod offsets;
mod parametric;
mod periods;
mod rays;
mod recurrences;
mod sample;
mod slices;
mod symmetry;
mod terms;

pub use offsets::pairs_by_offsets;
pub use parametric::across_parameters;
pub use sample::{ABSENT, Sample, all_points};
pub use slices::sum_of_axes;
pub use terms::Points;

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Collection, Comparison, Expr, Formula};
use sprague_proof::law::{Form, Measure};
use sprague_proof::structure::automata::Numeration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guesser {
    Period,
    /// A periodic function of one term, such as `a xor b` or `trailing_zeros(n)`.
    OneTerm,
    /// A law of its own for each value of the bounded coordinates.
    Slices,
    /// Minima, sums and xors of remainders and quotients, by small divisors and by this one.
    Combination(u32),
    /// Regions that are turned and mirrored.
    Symmetric,
    /// Linear and modular regions.
    Regions,
    /// Losses along straight lines.
    Rays,
    Recurrence,
    Intervals,
    /// By primes, factors or digits.
    NumberTheory,
    /// Pairs or triples whose digits are the same but for a shift, as in Wythoff's game.
    Shifted,
    Beatty,
    Automaton(Numeration),
}

impl Guesser {
    /// Those with the most readable laws come first. `hints` are small numbers that the rules mention.
    pub fn all(hints: &[u32]) -> Vec<Guesser> {
        use Guesser::*;
        let bases = hints.iter().copied().filter(|base| (2..=20).contains(base)).chain([2, 3]).map(Numeration::Base);
        let relatives = [(1, 1), (2, 1), (3, 1), (2, 2)].map(|(a, b)| Numeration::Recurrent { a, b });
        let divisor = hints.iter().copied().find(|hint| (2..=20).contains(hint)).unwrap_or(2);
        let mut guessers = vec![Period, OneTerm, Slices, Symmetric, Regions, Combination(divisor), Rays];
        guessers.extend([Recurrence, Intervals, NumberTheory, Shifted, Beatty]);
        for guesser in bases.chain(relatives).chain([Numeration::Tribonacci]).map(Automaton) {
            guessers.extend((!guessers.contains(&guesser)).then_some(guesser));
        }
        guessers
    }

    pub fn gives_formulas(self) -> bool {
        !matches!(self, Guesser::Period | Guesser::Recurrence | Guesser::Shifted | Guesser::Automaton(_))
    }

    pub fn guess(self, sample: &Sample, budget: &Budget) -> Result<Option<Form>, Stop> {
        budget.charge(Work::nanos(20).times(sample.values.len()))?;
        let (heaps, measure) = ((sample.arity() == 1).then_some(&sample.values[..]), sample.measure);
        let formula = |tree: Option<Expr>| {
            tree.map(|tree| Form::Formula(Arc::new(Formula::new(tree, &sample.names, &[])), measure))
        };
        let automaton = |dfa: Option<_>| dfa.map(|dfa| Form::Automaton(Arc::new(dfa), measure));
        Ok(match (self, heaps) {
            (Guesser::Period, Some(heaps)) => periods::fit(heaps, budget)?.map(Form::Periodic),
            (Guesser::OneTerm, _) => formula(terms::function_of_one_term(sample, budget)?),
            (Guesser::Slices, None) => formula(slices::slice_by_slice(sample, budget)?),
            (Guesser::Regions, _) => formula(conditions::regions(sample, budget)?),
            (Guesser::Recurrence, Some(heaps)) if measure == Measure::Grundy => {
                recurrences::fit(heaps).map(Form::Recurrence)
            }
            (Guesser::Intervals, Some(heaps)) => intervals::fit(heaps).map(|body| {
                let name = if measure == Measure::Grundy { "g" } else { "wins" };
                Form::Formula(Arc::new(Formula::recursive(name, body, &sample.names)), Measure::Grundy)
            }),
            (Guesser::NumberTheory, Some(_)) => formula(number_theory::fit(sample, budget)?),
            (Guesser::Combination(divisor), None) => formula(combinations::fit(sample, divisor, budget)?),
            (Guesser::Symmetric, None) => symmetry::fit(sample, budget)?.map(|it| Form::Formula(Arc::new(it), measure)),
            (Guesser::Beatty, None) => formula(beatty::fit(sample, budget)?),
            (Guesser::Rays, None) => formula(rays::fit(sample, budget)?),
            (Guesser::Shifted, None) if sample.arity() == 3 => automaton(digits::shifted_triples(sample, budget)?),
            (Guesser::Shifted, None) => automaton(digits::shifted_pairs(sample, budget)?),
            (Guesser::Automaton(numeration), _) => {
                automaton(digits::learn(sample, numeration, digits::Evidence::Ample, budget)?)
            }
            _ => None,
        })
    }
}

/// That the coordinates on these axes are one of the points.
fn is_among(axes: impl Iterator<Item = usize>, points: &[Vec<usize>]) -> Expr {
    let subject = Expr::collection(Collection::Tuple, axes.map(Expr::slot));
    let tuple = |point: &Vec<usize>| Expr::collection(Collection::Tuple, point.iter().copied());
    match points {
        [only] => subject.equals(tuple(only)),
        _ => subject.compare(Comparison::In, Expr::collection(Collection::Set, points.iter().map(tuple))),
    }
}
