//! Proves a certificate's laws again, from its rules.

use std::sync::Arc;

use sprague_core::budget::Budget;
use sprague_core::game::{Definitions, Diagnostic, Formula, Game, Halt, Int, PeriodTheorem, Position, Program, Source};
use sprague_core::syntax::{parse_formula, parse_program};
use sprague_core::table::Values;

use super::recompute::recompute;
use super::{Certificate, Claim, StoredForm, StoredLaw, StoredProof, StoredRange};
use crate::law::{Form, Law, Measure, Periodic, Settings, Variation, Varied};
use crate::structure::Family;
use crate::structure::automata::Dfa;
use crate::{
    Attempt, ByComparison, ByInduction, ByItems, ByLifting, ByListInduction, ByPeriod, ByStart, ByTheorem, Prover,
};

/// An arithmetic period gets this many doublings of its table to meet a theorem's conditions.
const DOUBLINGS: u32 = 8;
/// No table is this long, and lengths stay far from wrapping.
const LONGEST_PERIOD: usize = usize::MAX >> (4 + DOUBLINGS);

pub struct Checked {
    pub game: Game,
    /// What is proved, or why the certificate is invalid.
    pub verdict: Result<Vec<Arc<Law>>, String>,
}

/// `announce` is told the length of each table before it is recomputed.
pub fn check(certificate: &Certificate, announce: &dyn Fn(usize), budget: &Budget) -> Result<Checked, Halt> {
    // Without brackets, a number for a parameter whose default is a set would be read as a set.
    let exact = |text: &String| if text.parse::<Int>().is_ok() { format!("({text})") } else { text.clone() };
    let params = Vec::from_iter(certificate.params.iter().map(|(name, text)| (name.clone(), exact(text))));
    let program = parse_program(Source::new("the certificate's rules", &certificate.rules), &params, budget)?;
    let game = Game::of_program("the certificate's rules".to_owned(), program.clone(), certificate.misere);
    let played = game.played();
    let prover = Prover::new(&played, budget);
    budget.check()?;
    let variation = variation_of(certificate, &program)?;
    let verdict = match (Checker { game: &played, program: &program, variation, prover, announce, budget })
        .all(certificate, &game)
    {
        Ok(laws) => Ok(laws),
        Err(Refusal::Invalid(reason)) => Err(reason),
        Err(Refusal::Halt(halt)) => return Err(halt),
    };
    Ok(Checked { game, verdict })
}

fn variation_of(certificate: &Certificate, program: &Program) -> Result<Option<Arc<Variation>>, Diagnostic> {
    let number = |text: &String| text.parse().map_err(|_| Diagnostic::new("the certificate has a malformed range"));
    let varied = certificate.vary.iter().map(|StoredRange { name, from, to }| {
        Ok(Varied { name: name.clone(), least: number(from)?, most: to.as_ref().map(number).transpose()? })
    });
    let settings =
        Settings { varied: varied.collect::<Result<_, Diagnostic>>()?, assumptions: certificate.assume.clone() };
    let is_varied = !settings.varied.is_empty() || !settings.assumptions.is_empty();
    is_varied.then(|| Variation::new(&settings, &program.definitions)).transpose()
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
    variation: Option<Arc<Variation>>,
    prover: Prover,
    announce: &'a dyn Fn(usize),
    budget: &'a Budget,
}

impl<'a> Checker<'a> {
    /// The checker is at first that of the played game, and then that of `game`.
    fn all(&mut self, certificate: &Certificate, game: &'a Game) -> Result<Vec<Arc<Law>>, Refusal> {
        if self.program.misere && !self.game.misere || self.game.misere && self.program.wins_at_once() {
            return invalid("the play convention does not fit the rules");
        }
        let mut laws = certificate.laws.iter().map(|stored| self.law(stored)).collect::<Result<Vec<_>, _>>()?;
        if let Some(outline) = game.outline().filter(|_| game.has_start()) {
            let played = &std::mem::replace(&mut self.prover, Prover::new(game, self.budget));
            (self.game, self.program) = (game, outline);
            for law in &mut laws {
                let attempt = self.prover.prove(&ByStart { law, played }, self.budget)?;
                *law = self.accepted(attempt, "the law fails")?;
            }
        }
        for claim in &certificate.claims {
            laws.push(self.claim(claim, &laws)?);
        }
        if laws.is_empty() { invalid("it holds no law") } else { Ok(laws) }
    }

    fn law(&mut self, &StoredLaw { measure, ref form, ref proof }: &StoredLaw) -> Result<Arc<Law>, Refusal> {
        if self.game.misere && measure == Measure::Grundy {
            return invalid("misere play has no Grundy values");
        }
        let attempt = match (proof, form) {
            (StoredProof::Lifting, StoredForm::Formula { text, gives }) if let Some(variation) = &self.variation => {
                let method = ByLifting { formula: &self.formula(text)?, measure: *gives, variation };
                self.prover.prove(&method, self.budget)?
            }
            _ if self.variation.is_some() => return invalid("its kind of proof is for one setting of the parameters"),
            (StoredProof::Theorem, StoredForm::Classical) => self.prover.prove(&ByTheorem(measure), self.budget)?,
            (StoredProof::Quotient(stored), StoredForm::Classical) => stored.attempt(&mut self.prover, self.budget)?,
            (StoredProof::Table, &StoredForm::Periodic { preperiod, period, saltus, values: None }) => {
                self.by_table(measure, (preperiod, period, saltus))?
            }
            (StoredProof::Window(window), &StoredForm::Periodic { preperiod, period, saltus: 0, values: None })
                if measure == Measure::Grundy =>
            {
                window.attempt((preperiod, period), &mut self.prover, self.announce, self.budget)?
            }
            (StoredProof::Induction { ranking }, form) if self.program.shape.arity().is_some() => {
                let rank = |text: &String| {
                    let (source, coordinates) = (Source::new("the ranking", text), &self.program.coordinates);
                    let formula = parse_formula(source, coordinates, &Definitions::default()).ok()?;
                    formula.own_helpers().is_empty().then_some(formula.body)
                };
                let Some(ranking) = ranking.iter().map(rank).collect::<Option<Vec<_>>>() else {
                    return invalid("its ranking is malformed");
                };
                let form = &self.form(form, measure)?;
                self.prover.prove(&ByInduction { form, measure, ranking: Some(&ranking) }, self.budget)?
            }
            (StoredProof::Lists(sketch), form @ StoredForm::Formula { .. }) => {
                let Some(sketch) = &sketch.read(self.program) else { return invalid("its sketch is malformed") };
                let form = &self.form(form, measure)?;
                self.prover.prove(&ByListInduction { form, measure, sketch }, self.budget)?
            }
            (StoredProof::Items(proof), form) if let Some(items) = self.prover.items() => {
                let (program, (announce, budget)) = (&items.heaps.clone(), (self.announce, self.budget));
                let game = &Game { rules: program.clone(), misere: false, ..self.game.clone() };
                let mut heaps =
                    Checker { game, program, variation: None, prover: Prover::new(game, budget), announce, budget };
                let law = &heaps.law(&StoredLaw {
                    measure: Measure::Grundy,
                    form: form.clone(),
                    proof: (**proof).clone(),
                })?;
                self.prover.prove(&ByItems { law, heaps: &heaps.prover }, budget)?
            }
            _ => return invalid("its kind of proof does not apply to this law and these rules"),
        };
        self.accepted(attempt, "the induction fails")
    }

    fn by_table(
        &mut self,
        measure: Measure,
        (preperiod, period, saltus): (usize, usize, u32),
    ) -> Result<Attempt, Refusal> {
        let Some(Family::TakeBreak(rules)) = self.prover.family().cloned() else {
            return invalid("its kind of proof does not apply to this law and these rules");
        };
        let theorem = PeriodTheorem::of(&rules.game, rules.start).filter(|_| saltus == 0);
        let applies = measure == Measure::Grundy && (theorem.is_some() || saltus > 0)
            || theorem.is_some() && !rules.game.splits();
        if !applies || period == 0 || preperiod.max(period) > LONGEST_PERIOD {
            return invalid("no periodicity theorem applies");
        }
        let mut len =
            theorem.map_or(2 * (preperiod + period) + 64, |theorem| theorem.window_end(preperiod, period) + period);
        let (mut values, longest) = (Vec::new(), if theorem.is_some() { len } else { len << DOUBLINGS });
        loop {
            (self.announce)(len);
            recompute(self.game, &rules, measure, &mut values, len, self.budget)?;
            let law =
                Periodic::new(Arc::new(Values::U32(values[..preperiod + period].to_vec())), preperiod, period, saltus);
            if !law.fits(|heap| values[heap], len) {
                return invalid("the recomputed table does not have this period");
            }
            let method = ByPeriod { law: &law.least(), measure, table: &|heap| values[heap], len };
            match self.prover.prove(&method, self.budget)? {
                Attempt::Open(_) if len < longest => len *= 2,
                attempt => return Ok(attempt),
            }
        }
    }

    fn claim(&mut self, &Claim { measure, ref formula }: &Claim, laws: &[Arc<Law>]) -> Result<Arc<Law>, Refusal> {
        let formula = &self.formula(formula)?;
        for law in laws {
            match self.prover.prove(&ByComparison { formula, measure, law }, self.budget)? {
                Attempt::Open(_) => {}
                attempt => return self.accepted(attempt, "the formula departs from the law"),
            }
        }
        invalid("the formula cannot be compared with any of its laws")
    }

    fn accepted(&self, attempt: Attempt, refutation: &str) -> Result<Arc<Law>, Refusal> {
        match attempt {
            Attempt::Proved(law) => Ok(Arc::new(law)),
            Attempt::Open(reason) => invalid(reason),
            Attempt::Refuted(positions) => {
                let first = positions.smallest(
                    self.program.coordinates.len() + self.variation.as_ref().map_or(0, |it| it.places().len()),
                    self.budget,
                )?;
                invalid(format!("{refutation} at {}", Position::at(first.unwrap_or_default())))
            }
        }
    }

    fn formula(&self, text: &str) -> Result<Arc<Formula>, Refusal> {
        let Program { coordinates, definitions, .. } = self.program;
        Ok(Arc::new(parse_formula(Source::new("the certificate's law", text), coordinates, definitions)?))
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
            StoredForm::Formula { text, gives } if tells(gives) => Ok(Form::Formula(self.formula(text)?, *gives)),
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
