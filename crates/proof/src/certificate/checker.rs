//! Proves a certificate's laws again, from its rules.

use std::sync::Arc;

use sprague_core::budget::Budget;
use sprague_core::game::{Game, Halt, PeriodTheorem, Position, Program, Source};
use sprague_core::syntax::{parse_formula, parse_program};
use sprague_core::table::Values;

use super::recompute::recompute;
use super::{Certificate, Claim, StoredForm, StoredLaw};
use crate::law::{Evidence, Form, Law, Measure, Periodic, Proof};
use crate::structure::automata::Dfa;
use crate::structure::{Family, HeapRules, Relations, recognise};
use crate::{Induction, Prover, classical_law, differences, prove_saltus, smallest};

/// An arithmetic period gets this many doublings of its table to meet a theorem's conditions.
const DOUBLINGS: u32 = 8;

pub struct Checked {
    pub game: Game,
    /// What is proved, or why the certificate is invalid.
    pub verdict: Result<Vec<Law>, String>,
}

/// `announce` is told the length of each table before it is recomputed.
pub fn check(certificate: &Certificate, announce: &dyn Fn(usize), budget: &Budget) -> Result<Checked, Halt> {
    let params: Vec<(String, String)> = certificate.params.clone().into_iter().collect();
    let program = parse_program(Source::new("the certificate's rules", &certificate.rules), &params, budget)?;
    let game = Game {
        name: "the certificate's rules".to_owned(),
        rules: Arc::new(program.clone()),
        misere: certificate.misere,
    };
    let verdict = match (Checker { game: &game, program: &program, announce, budget }).all(certificate) {
        Ok(laws) => Ok(laws),
        Err(Refusal::Invalid(reason)) => Err(reason),
        Err(Refusal::Halt(halt)) => return Err(halt),
    };
    Ok(Checked { game, verdict })
}

enum Refusal {
    Invalid(String),
    Halt(Halt),
}

impl<T: Into<Halt>> From<T> for Refusal {
    fn from(halt: T) -> Self {
        Refusal::Halt(halt.into())
    }
}

fn invalid<T>(reason: impl ToString) -> Result<T, Refusal> {
    Err(Refusal::Invalid(reason.to_string()))
}

struct Checker<'a> {
    game: &'a Game,
    program: &'a Program,
    announce: &'a dyn Fn(usize),
    budget: &'a Budget,
}

impl Checker<'_> {
    fn all(&self, certificate: &Certificate) -> Result<Vec<Law>, Refusal> {
        if self.program.misere && !self.game.misere || self.game.misere && self.program.wins_at_once() {
            return invalid("the play convention does not fit the rules");
        }
        let relations = Relations::of(self.program, self.budget);
        self.budget.check()?;
        let relations = relations.or_else(invalid)?;
        let mut laws =
            certificate.laws.iter().map(|stored| self.law(stored, &relations)).collect::<Result<Vec<Law>, _>>()?;
        for claim in &certificate.claims {
            laws.push(self.claim(claim, &laws, &relations)?);
        }
        if laws.is_empty() { invalid("it holds no law") } else { Ok(laws) }
    }

    fn law(&self, stored: &StoredLaw, relations: &Relations) -> Result<Law, Refusal> {
        if self.game.misere && stored.measure == Measure::Grundy {
            return invalid("misere play has no Grundy values");
        }
        let family = recognise(relations, self.program.shape, self.budget);
        self.budget.check()?;
        match (&stored.proof, &stored.form, family) {
            (Proof::Theorem, StoredForm::Classical, family) => {
                let law = family.and_then(|family| classical_law(&family, self.game.misere));
                law.filter(|law| law.measure == stored.measure)
                    .map_or_else(|| invalid("no classical theorem gives this law"), Ok)
            }
            (
                Proof::Table,
                StoredForm::Periodic { preperiod, period, saltus, values: None },
                Some(Family::TakeBreak(rules)),
            ) => self.by_table(&rules, stored.measure, (*preperiod, *period, *saltus)),
            (Proof::Induction { ranking }, form, _) => {
                self.by_induction(self.form(form, stored.measure)?, stored.measure, ranking, relations)
            }
            _ => invalid("its kind of proof does not apply to this law and these rules"),
        }
    }

    fn by_table(
        &self,
        rules: &HeapRules,
        measure: Measure,
        (preperiod, period, saltus): (usize, usize, u32),
    ) -> Result<Law, Refusal> {
        let theorem = PeriodTheorem::of(&rules.game, rules.start).filter(|_| saltus == 0);
        let applies = measure == Measure::Grundy && (theorem.is_some() || saltus > 0)
            || theorem.is_some() && !rules.game.splits();
        if !applies || period == 0 || preperiod.max(period) > 1 << 40 {
            return invalid("no periodicity theorem applies");
        }
        let first_len =
            theorem.map_or(2 * (preperiod + period) + 64, |theorem| theorem.window_end(preperiod, period) + period);
        let mut values = Vec::new();
        for len in (0..=DOUBLINGS).map(|doublings| first_len << doublings) {
            (self.announce)(len);
            recompute(self.game, rules, measure, &mut values, len, self.budget)?;
            let law =
                Periodic::new(Arc::new(Values::U32(values[..preperiod + period].to_vec())), preperiod, period, saltus);
            if !law.fits(|heap| values[heap], len) {
                return invalid("the recomputed table does not have this period");
            }
            let proof = match theorem {
                Some(theorem) => theorem.prove(|heap| values[heap], len, preperiod, period),
                None => prove_saltus(rules, &law, |heap| values[heap], len, self.budget)?,
            };
            if let Some(proof) = proof {
                return Ok(Law::proved(measure, Form::Periodic(law.least()), proof));
            }
        }
        invalid("the conditions of the periodicity theorem are not met")
    }

    fn by_induction(
        &self,
        form: Form,
        measure: Measure,
        ranking: &[String],
        relations: &Relations,
    ) -> Result<Law, Refusal> {
        let mut prover = Prover::new(relations.clone(), self.program, self.game.misere);
        if !prover.termination(self.budget).is_ranking(ranking)? {
            self.budget.check()?;
            return invalid("some move does not lower the ranking, so play may not end");
        }
        match prover.induction(&form, measure, self.budget)? {
            Induction::Holds(numeration) => {
                let (proof, reasoning) = prover.describe(numeration, measure, ranking.to_vec());
                Ok(Law { evidence: Evidence::Proved, proof: Some(proof), reasoning, ..Law::guessed(measure, form) })
            }
            Induction::Fails(failures) => self.fails("the induction fails", &failures, relations),
            Induction::OutOfReach(reason) => invalid(reason),
        }
    }

    fn claim(&self, claim: &Claim, laws: &[Law], relations: &Relations) -> Result<Law, Refusal> {
        let measure = claim.measure;
        let form = self.form(&StoredForm::Formula { text: claim.formula.clone(), gives: measure }, measure)?;
        for law in laws.iter().filter(|law| law.measure == measure || law.measure == Measure::Grundy) {
            if !law.is_spelled_by(&form, &self.program.coordinates) {
                match differences(&form, &law.form, measure, relations, self.budget)? {
                    None => continue,
                    Some(differing) if !differing.is_empty() => {
                        return self.fails("the formula departs from the law", &differing, relations);
                    }
                    Some(_) => {}
                }
            }
            let reasoning = vec!["It says the same as the law above.".to_owned()];
            return Ok(Law { measure, form, reasoning, ..law.clone() });
        }
        invalid("the formula cannot be compared with any of its laws")
    }

    fn fails(&self, what: &str, positions: &Dfa, relations: &Relations) -> Result<Law, Refusal> {
        invalid(format!(
            "{what} at {}",
            Position::at(smallest(positions, relations.arity, self.budget)?.unwrap_or_default())
        ))
    }

    fn form(&self, stored: &StoredForm, measure: Measure) -> Result<Form, Refusal> {
        let (arity, tells) =
            (self.program.coordinates.len(), |gives: &Measure| *gives == measure || *gives == Measure::Grundy);
        match stored {
            StoredForm::Periodic { preperiod, period, saltus, values: Some(values) }
                if arity == 1 && *period > 0 && preperiod.checked_add(*period) == Some(values.len()) =>
            {
                let law = Periodic::new(Arc::new(Values::U32(values.clone())), *preperiod, *period, *saltus);
                Ok(Form::Periodic(if measure == Measure::Outcome { law.zeros() } else { law.least() }))
            }
            StoredForm::Formula { text, gives } if tells(gives) => {
                let formula = parse_formula(
                    Source::new("the certificate's law", text),
                    &self.program.coordinates,
                    &self.program.definitions,
                )?;
                Ok(Form::Formula(Arc::new(formula), *gives))
            }
            StoredForm::Automaton { numeration, next, output, gives }
                if tells(gives) && (*gives == Measure::Grundy || output.iter().all(|&output| output < 2)) =>
            {
                let dfa = Dfa {
                    numeration: *numeration,
                    tracks: (0..arity).collect(),
                    next: next.clone(),
                    output: output.clone(),
                };
                dfa.validated(self.budget)?.map_or_else(
                    || invalid("its automaton is malformed"),
                    |dfa| Ok(Form::Automaton(Arc::new(dfa), *gives)),
                )
            }
            _ => invalid("its law is malformed"),
        }
    }
}
