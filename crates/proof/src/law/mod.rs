//! What a law is, and how it is evaluated and said.

mod closed;
mod counting;
mod domain;
mod form;
mod histogram;
mod items;
mod measure;
mod periodic;
mod periodic_formula;
mod recurrence;
mod sentence;
mod started;
mod symbolic;
mod variation;

pub use closed::{Closed, golden_multiple};
pub use domain::Domain;
pub use form::Form;
pub use histogram::Histogram;
pub use measure::{Evidence, Measure};
pub use periodic::{Period, Periodic, least_preperiod};
pub use periodic_formula::Length;
pub use recurrence::{Branch, Recurrence};
pub use started::Started;
pub use symbolic::Symbolic;
pub use variation::{Settings, Variation, Varied};

use std::sync::Arc;

use sprague_core::budget::Meter;
use sprague_core::eval::evaluate_formula;
use sprague_core::game::{Formula, Game, Halt, Int, Position};

use crate::lists::Sketch;
use crate::prover::{Derivation, Prover};
use crate::theorem::Theorem;

/// What a proved law rests on.
#[derive(Clone, Debug)]
pub(crate) enum Proof {
    /// One of the catalogue comes with it. A classical one is known by the law's form.
    Theorem(Option<Arc<dyn Theorem>>),
    Table,
    Window(sprague_core::table::Window),
    Quotient(Arc<sprague_misere::Quotient>),
    /// With formulas that every move lowers lexicographically.
    Induction {
        ranking: Vec<String>,
    },
    /// With the parts of the sketch that it used.
    Lists(Arc<Sketch>),
    /// The law of one item.
    Items(Arc<Law>),
    Comparison(Arc<Law>),
    Lifting(Arc<Variation>),
    /// With the law of the positions that the inputs stand for.
    Start(Arc<Law>),
}

impl Proof {
    /// The settings that it holds for, unless that is the game's own alone.
    pub(crate) fn variation(&self) -> Option<&Arc<Variation>> {
        match self {
            Proof::Lifting(variation) => Some(variation),
            Proof::Comparison(law) | Proof::Start(law) => law.domain.variation.as_ref(),
            _ => None,
        }
    }
}

/// The outcome or Grundy value of every legal position that is not won at once. It cannot be changed.
#[derive(Clone, Debug)]
pub struct Law {
    measure: Measure,
    form: Form,
    domain: Arc<Domain>,
    proof: Option<Proof>,
    /// The domain of its prover, which tells whose law it is.
    origin: Arc<Domain>,
    reasoning: Vec<String>,
    checked_to: Option<u64>,
    /// A law of outcomes that may call a position a loss though it is won at once. It has no formula or period to show.
    misses_wins: bool,
}

impl Law {
    pub(crate) fn proved(Derivation { measure, form, proof, reasoning }: Derivation, prover: &Prover) -> Self {
        let origin = prover.domain().clone();
        let domain = proof.variation().map_or(origin.clone(), |it| Arc::new(Domain::across(&prover.game, Some(it))));
        Law { proof: Some(proof), origin, ..Law::conjectured(measure, form, domain, reasoning, None) }
    }

    /// It may be for other settings of the parameters than the prover's own.
    pub(crate) fn was_proved_by(&self, prover: &Prover) -> bool {
        self.proof.is_some() && Arc::ptr_eq(&self.origin, prover.domain())
    }

    pub fn conjectured(
        measure: Measure,
        form: Form,
        domain: Arc<Domain>,
        reasoning: Vec<String>,
        checked_to: Option<u64>,
    ) -> Self {
        Law { measure, form, origin: domain.clone(), domain, proof: None, reasoning, checked_to, misses_wins: false }
    }

    /// What a law across parameters says of this game, which has one of their settings. No proof is carried over.
    pub fn for_setting(&self, game: &Game) -> Law {
        let form = match &self.form {
            Form::Formula(formula, gives) => {
                Form::Formula(Arc::new(formula.with_params(&game.definitions().params)), *gives)
            }
            other => other.clone(),
        };
        Law::conjectured(self.measure, form, Arc::new(Domain::of(game)), Vec::new(), None)
    }

    /// With a sentence before its reasoning.
    pub fn introduced(mut self, sentence: String) -> Self {
        self.reasoning.insert(0, sentence);
        self
    }

    pub fn measure(&self) -> Measure {
        self.measure
    }

    /// Grundy values tell the outcomes too.
    pub fn tells(&self, measure: Measure) -> bool {
        self.measure == measure || self.measure == Measure::Grundy
    }

    pub fn form(&self) -> &Form {
        &self.form
    }

    pub fn domain(&self) -> &Arc<Domain> {
        &self.domain
    }

    pub fn evidence(&self) -> Evidence {
        if self.proof.is_some() { Evidence::Proved } else { Evidence::Conjectured }
    }

    pub(crate) fn proof(&self) -> Option<&Proof> {
        self.proof.as_ref()
    }

    /// Whether it is a theorem from the literature.
    pub fn is_known(&self) -> bool {
        matches!(self.proof, Some(Proof::Theorem(_)))
    }

    /// The theorem of the catalogue that it states, which also knows the moves.
    pub fn theorem(&self) -> Option<&dyn Theorem> {
        if let Some(Proof::Theorem(theorem)) = &self.proof { theorem.as_deref() } else { None }
    }

    /// The misere quotient that it follows from, which also knows the sums and the moves.
    pub fn quotient(&self) -> Option<&Arc<sprague_misere::Quotient>> {
        if let Some(Proof::Quotient(quotient)) = &self.proof { Some(quotient) } else { None }
    }

    /// How it was proved, or why it is only a conjecture, in a few sentences.
    pub fn reasoning(&self) -> &[String] {
        &self.reasoning
    }

    /// For a conjecture: it fits every position with no coordinate above this.
    pub fn checked_to(&self) -> Option<u64> {
        self.checked_to
    }

    /// Whether it [covers](Law::covers) every position.
    pub fn is_universal(&self) -> bool {
        match &self.proof {
            Some(Proof::Lists(sketch)) => sketch.invariants.is_empty(),
            Some(Proof::Comparison(law)) => law.is_universal(),
            _ => true,
        }
    }

    /// A law of lists may leave out positions to which play never comes, and those at which the rules fail.
    pub fn covers(&self, position: &Position, meter: &mut Meter) -> Result<bool, Halt> {
        match &self.proof {
            Some(Proof::Lists(sketch)) => sketch.invariants.iter().try_fold(true, |holds, invariant| {
                Ok(holds && !evaluate_formula(invariant, position, meter)?.is_zero())
            }),
            Some(Proof::Comparison(law)) => law.covers(position, meter),
            _ => Ok(true),
        }
    }

    pub fn value(&self, position: &Position, meter: &mut Meter) -> Result<Int, Halt> {
        Ok(self.measure.of(match self.theorem() {
            Some(theorem) => theorem.value(position.numbers(), meter)?,
            None => self.form.value(position, meter)?,
        }))
    }

    /// The least period and preperiod, if the law has them.
    pub fn period(&self) -> Option<Period> {
        match &self.form {
            _ if self.misses_wins => None,
            Form::Periodic(periodic) => Some(periodic.period()),
            Form::Closed(closed) => closed.period(self.measure),
            _ => None,
        }
    }

    pub fn kind(&self) -> &'static str {
        match (&self.form, self.period()) {
            (_, Some(period)) if period.saltus.is_zero() => "periodic",
            (_, Some(_)) => "arithmetic-periodic",
            (Form::Automaton(..), _) => "automaton",
            (Form::Recurrence(_), _) => "recurrence",
            (Form::Theorem(_), _) => "theorem",
            (Form::Items(_), _) => "sum",
            (Form::Started(_), _) => "start",
            _ => "formula",
        }
    }

    /// The condition for a loss, or the Grundy value. `None` if it would be too long to read.
    pub fn formula(&self) -> Option<Formula> {
        self.form.formula(self.measure, &self.domain.coordinates).filter(|_| !self.misses_wins)
    }

    /// The law in one sentence, without its parameters.
    pub fn text(&self) -> String {
        let sentence = sentence::of(&Law { misses_wins: false, ..self.clone() });
        if self.misses_wins { format!("unless it is won at once, {sentence}") } else { sentence }
    }

    /// The law of the outcomes that follows from a law of the Grundy values.
    pub fn outcomes(&self) -> Law {
        let form = match &self.form {
            _ if self.measure == Measure::Outcome => return self.clone(),
            Form::Periodic(periodic) => Form::Periodic(periodic.zeros()),
            other => other.clone(),
        };
        let reasoning = vec!["A position loses exactly when its Grundy value is 0.".to_owned()];
        Law { measure: Measure::Outcome, form, reasoning, misses_wins: self.domain.has_wins, ..self.clone() }
    }
}
