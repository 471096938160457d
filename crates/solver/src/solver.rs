//! The one way in to all that can be asked of a game.

use std::sync::Arc;

use sprague_core::budget::Budget;
use sprague_core::game::{Game, Moves, Position};
use sprague_proof::certificate::Certificate;
use sprague_proof::law::{Law, Measure, Settings};
use sprague_proof::smt_script;

use crate::finding::{Finding, MoveQuery};
use crate::knowledge::Knowledge;
use crate::laws::{self, Analysis, Sought, Verdict, across};
use crate::strategies::{Query, Strategy};
use crate::{Answer, Failure, Options, SumSolver, policy, starts};

/// Keeps what it learns from one question to the next. Tables and counts are in files of their own.
pub struct Solver {
    pub(crate) known: Knowledge,
    strategies: Vec<Box<dyn Strategy>>,
    /// How many of the first strategies are quick.
    quick: usize,
    /// For a game with a `start`, whose positions are inputs: it answers for what they stand for.
    pub(crate) started: Option<Box<SumSolver>>,
}

impl Solver {
    pub fn new(game: Game, options: Options, budget: &Budget) -> Self {
        let mut started = game.has_start().then(|| Box::new(SumSolver::of(vec![game.clone()], options, budget)));
        let mut known = Knowledge::new(game, options, budget);
        let [quick, slow] = match &mut started {
            Some(sums) => {
                starts::adopt_laws(&mut known, sums.played(), budget);
                Default::default()
            }
            None => policy::strategies(&known),
        };
        Solver { known, quick: quick.len(), strategies: quick.into_iter().chain(slow).collect(), started }
    }

    pub fn game(&self) -> &Game {
        &self.known.game
    }

    pub fn options(&self) -> Options {
        self.known.options
    }

    /// Whether every heap plays a subtraction game, whatever the other heaps are.
    pub fn subtracts(&self) -> bool {
        !self.game().rules.cancels()
            && self.known.tables.as_ref().is_some_and(|tables| tables.rules.subtraction_set().is_some())
    }

    /// The position must be legal and not won at once. Asked for the outcome, it may give the Grundy value.
    pub fn value(&mut self, position: &Position, measure: Measure, budget: &Budget) -> Result<Finding, Failure> {
        let query = &mut Query::new(position, measure, budget);
        for (author, strategy) in self.strategies.iter_mut().enumerate() {
            if let Some(finding) = strategy.value(&mut self.known, query)? {
                return Ok(Finding { author, ..finding });
            }
        }
        Err(self.known.undecided(query.stop, measure).into())
    }

    /// The Grundy value, unless the outcome alone is much cheaper; then that, or nothing.
    pub(crate) fn grundy_if_quick(&mut self, position: &Position, budget: &Budget) -> Answer<Finding> {
        let query = &mut Query::new(position, Measure::Grundy, budget);
        for (author, strategy) in self.strategies[..self.quick].iter_mut().enumerate() {
            match strategy.grundy_if_quick(&mut self.known, query)? {
                Some(finding) => return Ok(Some(Finding { author, ..finding })),
                None if query.is_taken_over => break,
                None => {}
            }
        }
        Ok(None)
    }

    /// The finding that decides who wins the position alone, and the Grundy value if that is within reach.
    pub(crate) fn decide(
        &mut self,
        position: &Position,
        shows_prediction: bool,
        budget: &Budget,
    ) -> Result<(Finding, Option<Finding>), Failure> {
        if self.game().misere {
            return Ok((self.value(position, Measure::Outcome, budget)?, None));
        }
        let decisive = match self.grundy_if_quick(position, budget)? {
            Some(finding) => finding,
            None => self.value(position, Measure::Outcome, budget)?,
        };
        // Beside a proved law, a conjecture would be vetted at this position only to be left out.
        let is_unseen = |law: &Law| !shows_prediction && !self.known.options.accepts(law.evidence());
        let own_law = self.known.laws.proved(Measure::Outcome);
        let has_proved_law = decisive.law().zip(own_law).is_some_and(|(law, own)| Arc::ptr_eq(law, own));
        let grundy = match decisive.measure {
            Measure::Outcome
                if has_proved_law && self.known.laws.get(Measure::Grundy).is_some_and(|law| is_unseen(law)) =>
            {
                None
            }
            Measure::Grundy => Some(decisive.clone()),
            Measure::Outcome => {
                self.strategies[decisive.author].grundy_as_extra(&mut self.known, position, &decisive, budget)?
            }
        };
        Ok((decisive, grundy))
    }

    pub(crate) fn moves(&mut self, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        self.strategies[query.finding.author].moves(&mut self.known, query, budget)
    }

    /// A [`Measure`] seeks the laws up to it.
    pub fn analyze(&mut self, sought: impl Into<Sought>, budget: &Budget) -> Result<Analysis, Failure> {
        let sought = sought.into().require_fit(self.game())?;
        match &mut self.started {
            Some(sums) => {
                let finest = sought.finest(&self.known.game);
                starts::analyze(&mut self.known, sums, finest, budget)
            }
            None => laws::analyze(&mut self.known, sought, budget),
        }
    }

    /// Searches for formulas that hold for all these settings of the parameters. The solver does not keep them.
    pub fn analyze_across(
        &mut self,
        settings: &Settings,
        sought: impl Into<Sought>,
        budget: &Budget,
    ) -> Result<Analysis, Failure> {
        let sought = sought.into().require_fit(self.game())?;
        match &mut self.started {
            Some(sums) => starts::analyze_across(&mut self.known, sums.played(), settings, sought, budget),
            None => across::analyze_across(&mut self.known, settings, sought, budget),
        }
    }

    /// Proves or refutes a user's formula for all these settings. A refutation comes with the game of its setting.
    pub fn judge_claim_across(
        &mut self,
        text: &str,
        measure: Measure,
        settings: &Settings,
        budget: &Budget,
    ) -> Result<(Verdict, Game), Failure> {
        across::judge_claim_across(self, text, measure, settings, budget)
    }

    /// Of what [`Solver::analyze_across`] has proved.
    pub fn certificate_across(&self, analysis: &Analysis) -> Option<Certificate> {
        Certificate::new(
            self.game().outline()?,
            self.game().misere,
            across::independent_laws(analysis).map(|law| &**law),
        )
    }

    /// Proves or refutes a user's formula.
    pub fn judge_claim(&mut self, text: &str, measure: Measure, budget: &Budget) -> Result<Verdict, Failure> {
        match &mut self.started {
            Some(sums) => starts::judge_claim(&mut self.known, sums, text, measure, budget),
            None => laws::judge_claim(&mut self.known, text, measure, budget),
        }
    }

    /// Of the laws proved so far. Outcomes that follow from the Grundy values need no proof of their own.
    pub fn certificate(&self) -> Option<Certificate> {
        Certificate::new(self.game().outline()?, self.game().misere, self.known.laws.all())
    }

    /// The induction of a law in SMT-LIB, or why it cannot be written.
    pub fn smt(&mut self, law: &Law, budget: &Budget) -> Result<String, &'static str> {
        if self.started.is_some() {
            return Err("a law of inputs has no induction of its own; leave out the `start`");
        }
        let misere = self.game().misere;
        smt_script(self.known.induction().ok_or("the rules are not linear")?, law, misere, budget)
    }
}
