//! The search for a law of lists: guess from examples, test, and let each failure add to the examples.

use std::sync::Arc;

use sprague_core::budget::Budget;
use sprague_core::game::Halt;
use sprague_proof::law::{Form, Law, Measure};

use super::effort;
use super::inquiry::{Finding, Inquiry};
use super::proof::may_be_proved;
use crate::guess::lists::{Example, ListGuesser, Tree};
use crate::laws::discovery::can_be_typed;
use crate::laws::vetting::contradiction_at;

impl Inquiry<'_> {
    pub fn discover(&mut self, budget: &Budget) -> Result<Option<Law>, Halt> {
        if self.known.options.strict && !(self.subject.is_of_positions() && may_be_proved(self.known)) {
            return Ok(None);
        }
        let found = self.guess_and_test(budget);
        let has_failed = !matches!(found, Ok(Some(_)));
        if self.measure == Measure::Outcome && (self.subject.of_starts || self.known.laws.smallest_losses.is_none()) {
            self.known.laws.smallest_losses = has_failed.then(|| self.smallest_losses()).flatten();
        }
        found
    }

    fn guess_and_test(&mut self, budget: &Budget) -> Result<Option<Law>, Halt> {
        let (measure, vocabulary) = (self.measure, self.subject.vocabulary());
        let mut guesser = ListGuesser::new(&vocabulary, measure);
        let levels = if measure == Measure::Grundy { effort::LEVELS_OF_VALUES } else { effort::LEVELS.len() };
        for (level, work) in effort::LEVELS.into_iter().take(levels) {
            self.grow(work.saturating_sub(self.data.spent), budget)?;
            self.require_play()?;
            for _ in 0..effort::MOST_GUESSES {
                let Some(tree) = guesser.guess(self.cases(), level, &mut budget.meter())? else { break };
                let formula = vocabulary.formula(&tree, &self.subject.program.definitions.params);
                let (form, fitted) = (Form::Formula(Arc::new(formula), measure), self.extent());
                let fits = &mut |new: &[Example], budget: &Budget| Ok(guesser.fits(&tree, new, &mut budget.meter())?);
                let objection = match can_be_typed(&form, &self.subject.game).then(|| self.examine(&form, fits, budget))
                {
                    None => "the rules hide a name that its formula needs".to_owned(),
                    Some(finding) => match finding? {
                        Finding::Proved(law) => return Ok(Some(law)),
                        Finding::Misfit => continue,
                        Finding::FailsAt(position) => contradiction_at(&position),
                        Finding::Doubtful(doubt) => doubt,
                        Finding::Passed(tests) => {
                            let said = [
                                in_words(&tree, vocabulary.words(&tree), measure),
                                format!("It was fitted to {fitted}."),
                            ];
                            let (domain, reasoning) =
                                (Arc::new(self.subject.domain()), said.into_iter().chain(tests).collect());
                            return Ok(Some(Law::conjectured(measure, form, domain, reasoning, None)));
                        }
                    },
                };
                self.known.laws.dropped_guess =
                    Some(format!("a guess that fits the examples was dropped, since {objection}"));
                return Ok(None);
            }
        }
        Ok(None)
    }
}

fn in_words(tree: &Tree, words: String, measure: Measure) -> String {
    match (tree, measure) {
        (Tree::Truth(_), _) => format!("In words: the player to move {words} loses."),
        (_, Measure::Outcome) => format!("In words: the player to move loses when {words}."),
        (_, Measure::Grundy) => format!("In words: the Grundy value is {words}."),
    }
}
