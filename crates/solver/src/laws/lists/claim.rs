//! Judges a user's formula about lists: proved, conjectured, or refuted with the smallest counterexample.

use std::sync::Arc;

use sprague_compile::WON;
use sprague_core::budget::{Budget, Work};
use sprague_core::game::{Halt, Int, Position};
use sprague_proof::law::{Form, Law, Measure};

use super::data::tried;
use super::inquiry::{Finding, Inquiry};
use super::layout::{length_of, numbers_beside, position_of, rank, smallest_first};
use super::proof::Trial;
use crate::guess::lists::Example;
use crate::laws::Verdict;
use crate::laws::claim::{counterexample, proved, said};
use crate::policy::{Allowance, lists as effort};
use crate::{Failure, Undecided};

const LONGEST_SCANNED: usize = 8;
/// For each case that is judged, so many may be refused.
const REFUSALS: usize = 10;

/// A case at which the claim is wrong, with its value.
#[derive(Clone)]
struct Misfit {
    case: Position,
    value: u32,
    /// No smaller case of its length is one.
    is_first: bool,
}

/// A position that is won at once is a win, and has no Grundy value.
fn is_wrong(claim: &Form, measure: Measure, case: &Position, value: u32, budget: &Budget) -> Result<bool, Halt> {
    let is_exempt = value == WON && measure == Measure::Grundy;
    Ok(!is_exempt && measure.of(claim.value(case, &mut budget.meter())?) != measure.of(value.into()))
}

fn keep_smaller(best: &mut Option<Misfit>, new: Misfit) {
    if best.as_ref().is_none_or(|best| (rank(&new.case), !new.is_first) < (rank(&best.case), !best.is_first)) {
        *best = Some(new);
    }
}

impl Inquiry<'_> {
    pub fn judge(&mut self, claim: Form, budget: &Budget) -> Result<Verdict, Failure> {
        let (measure, shape, mut best) = (self.measure, self.subject.shape(), None);
        self.scan(&claim, effort::SCANS[0], &mut best, budget)?;
        let mut finding = Finding::Misfit;
        if best.is_none() {
            let fits = &mut |examples: &[Example], budget: &Budget| {
                for example in examples {
                    let (case, value) = (position_of(example, shape), example.value);
                    budget.charge(Work::nanos(200))?;
                    if is_wrong(&claim, measure, &case, value, budget)? {
                        keep_smaller(&mut best, Misfit { case, value, is_first: false });
                    }
                }
                Ok(best.is_none())
            };
            self.grow(effort::FRESH_EXAMPLES, budget)?;
            self.require_play()?;
            if fits(self.cases(), budget)? {
                finding = self.examine(&claim, fits, budget)?;
            }
        }
        if !matches!(finding, Finding::Proved(_)) {
            self.scan(&claim, effort::SCANS[1], &mut best, budget)?;
        }
        match (best, finding) {
            (Some(misfit), _) => Ok(self.refuted(&claim, misfit, budget)?),
            (_, Finding::Proved(law)) => Ok(proved(self.known, law)),
            (_, Finding::FailsAt(position)) => Ok(Verdict::RefutedNear(position)),
            (_, Finding::Passed(tests)) => Ok(Verdict::Conjectured(Box::new(Law::conjectured(
                measure,
                claim,
                Arc::new(self.subject.domain()),
                tests,
                None,
            )))),
            (_, finding) => {
                let doubt = if let Finding::Doubtful(doubt) = finding { Some(doubt) } else { None };
                let notes = doubt.into_iter().chain(["the formula is neither proved nor refuted".to_owned()]).collect();
                Err(Undecided { stop: None, notes }.into())
            }
        }
    }

    /// Through the smallest cases of each length, up to that of the best counterexample so far.
    fn scan(
        &mut self,
        claim: &Form,
        (count, effort): (usize, Allowance),
        best: &mut Option<Misfit>,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let (subject, measure) = (self.subject.clone(), self.measure);
        let mut letters = subject.alphabet();
        letters.truncate(subject.letters().len().max(3));
        for length in 0..=best.as_ref().map_or(LONGEST_SCANNED, |best| length_of(&best.case)) {
            let (brief, mut is_first) = (&effort.of(budget), !subject.has_start() || subject.of_starts);
            let cases = smallest_first(subject.shape(), length, &letters).take(count * REFUSALS);
            let cases = cases.take_while(|_| brief.charge(Work::nanos(400)).is_ok());
            let accepted =
                cases.filter_map(|case| subject.played(&case, &mut brief.meter()).map(|parts| (case, parts)));
            for (case, parts) in accepted.take(count) {
                let value = tried(self.value(&parts, brief))?;
                is_first &= value.is_some() || brief.check().is_ok();
                if let Some(value) = value.flatten()
                    && is_wrong(claim, measure, &case, value, budget)?
                {
                    keep_smaller(best, Misfit { case, value, is_first });
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// There is no end to the shorter cases, so only a proof can show that none of them is a counterexample.
    fn refuted(
        &mut self,
        claim: &Form,
        Misfit { case, value, is_first }: Misfit,
        budget: &Budget,
    ) -> Result<Verdict, Halt> {
        let (length, shape) = (length_of(&case), self.subject.shape());
        let is_shortest = length == 0 || length == 1 && numbers_beside(shape) == 0 || {
            match self.trial(claim, budget)? {
                Trial::Open { proved_to, .. } | Trial::Refuted { proved_to, .. } => proved_to + 1 >= length,
                Trial::Proved(_) => false,
            }
        };
        let actual = said(self.measure, &self.measure.of(Int::from(value)));
        Ok(Verdict::Refuted(counterexample(claim, case, Some(actual), is_first && is_shortest, budget)?))
    }
}
