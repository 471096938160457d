//! Settles between a guess and its rivals, at the smallest cases where they differ.

use sprague_core::budget::{Budget, Work};
use sprague_core::game::{Halt, Position, abridged};
use sprague_proof::law::Form;

use super::data::tried;
use super::inquiry::{Finding, Inquiry};
use super::layout::{example_of, length_of, position_of, smaller};
use super::vetting::{Guess, far_inputs};
use crate::guess::lists::{Example, Level, ListGuesser, Tree};
use crate::policy::lists as effort;

const PROBES: usize = 1500;

impl Inquiry<'_> {
    /// For a guess that has passed all else. `None` if no rival stands.
    pub fn against_rivals(
        &mut self,
        guesser: &mut ListGuesser,
        tree: &Tree,
        form_of: &dyn Fn(&Tree) -> Form,
        level: Level,
        budget: &Budget,
    ) -> Result<Option<Finding>, Halt> {
        let (subject, measure, meter) = (&self.subject.clone(), self.measure, &mut budget.meter());
        let drawing = &effort::PROBES.of(budget);
        let cases = far_inputs(subject, PROBES, drawing)
            .flat_map(|(input, parts)| if subject.of_starts { vec![input] } else { parts });
        let probes: Vec<Example> = cases.filter_map(|case| example_of(&case)).collect();
        let old = self.cases().len();
        for rival in guesser.rivals(tree, self.cases(), &probes, level, meter)? {
            let differs =
                |example: &Example| rival.value(example).is_some_and(|value| Some(value) != tree.value(example));
            meter.spend(50 * probes.len() as u64)?;
            let first = probes.iter().filter(|probe| differs(probe)).min_by_key(|probe| probe.size());
            let Some(first) = first.filter(|_| guesser.may_fit(&rival, &self.cases()[old..], meter) != Ok(false))
            else {
                continue;
            };
            let case = self.shrunk(position_of(first, subject.shape()), &differs, &effort::SHRINKING.of(budget));
            let parts =
                if subject.of_starts { subject.started(&case, meter).unwrap_or_default() } else { vec![case.clone()] };
            let brief = &effort::SUSPECT.of(budget);
            tried(if subject.of_starts {
                self.add_input(&case, &parts, brief)
            } else {
                self.add_position(&case, brief)
            })?;
            if !guesser.fits(tree, &self.cases()[old..], meter)? {
                return Ok(Some(Finding::Misfit));
            }
            if !guesser.may_fit(&rival, &self.cases()[old..], meter)? {
                continue;
            }
            let [own, other] = [tree, &rival].map(form_of);
            let fails_here =
                |form| matches!(&parts[..], [only] if Guess { subject, form, measure }.fails_near(only, budget));
            if fails_here(&own) {
                return Ok(Some(Finding::FailsAt(case)));
            }
            if !fails_here(&other) && (Guess { subject, form: &other, measure }).far(budget)?.failure.is_none() {
                let case = abridged(&case.to_string());
                return Ok(Some(Finding::Doubtful(format!(
                    "another fits them as well, and the two differ at {case}, which is too hard to solve"
                ))));
            }
        }
        Ok(None)
    }

    fn shrunk(&self, mut case: Position, differs: &dyn Fn(&Example) -> bool, budget: &Budget) -> Position {
        let still_differs = |other: &Position| {
            budget.charge(Work::nanos(100).times(10 + length_of(other))).is_ok()
                && example_of(other).is_some_and(|example| differs(&example))
                && self.subject.played(other, &mut budget.meter()).is_some()
        };
        while let Some(other) = smaller(&case).into_iter().find(still_differs) {
            case = other;
        }
        case
    }
}
