//! Finds the laws of a game, and remembers them.

mod claim;
mod discovery;
mod moves;
mod parameters;
mod sampling;
#[cfg(test)]
mod tests;
mod vetting;

pub use claim::{Counterexample, Verdict};
pub use parameters::{BEYOND_TABLES, Varied};

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Halt, Position};
use sprague_proof::certificate::Certificate;
use sprague_proof::law::{Evidence, Law, Measure};
use sprague_proof::smt_script;
use sprague_proof::structure::Relations;

use super::planner::Planner;
use super::{Failure, Undecided, attempt};

const LAW_WORK: Work = Work::seconds(10);

#[derive(Default)]
pub struct Laws {
    /// Which positions are illegal or won at once, where that can be said in arithmetic.
    positions: Option<Arc<Relations>>,
    /// A fault or a cycle that a table ran into. It may lie where the question never leads.
    pub obstacle: Option<Halt>,
    /// What became of the last guess that fitted a table and was not to be trusted.
    pub dropped_guess: Option<String>,
    winning_moves: moves::Cache,
    known: [Option<Arc<Law>>; 2],
    /// For each measure, what the last search for its law was allowed, and the limit that it met.
    searched: [Option<(Work, Option<Stop>)>; 2],
}

impl Laws {
    pub fn new(positions: Option<Relations>) -> Self {
        Laws { positions: positions.map(Arc::new), ..Laws::default() }
    }

    /// Keeps the law, unless a proved one is known.
    pub fn learn(&mut self, law: Law) -> Arc<Law> {
        let slot = &mut self.known[law.measure as usize];
        match slot {
            Some(known) if known.evidence == Evidence::Proved => known.clone(),
            _ => slot.insert(Arc::new(Law { positions: self.positions.clone(), ..law })).clone(),
        }
    }

    fn forget_conjecture(&mut self, measure: Measure) {
        self.known[measure as usize].take_if(|law| law.evidence == Evidence::Conjectured);
    }

    fn drop_conjecture(&mut self, measure: Measure, objection: &str) {
        self.forget_conjecture(measure);
        self.dropped_guess = Some(format!("a guess that fits the table was dropped, since {objection}"));
    }

    /// The surest law that tells this measure; for outcomes, that may be the law of the Grundy values.
    pub fn get(&self, measure: Measure) -> Option<&Arc<Law>> {
        self.known[measure as usize..].iter().flatten().min_by_key(|law| law.evidence)
    }

    pub fn proved(&self, measure: Measure) -> Option<&Arc<Law>> {
        self.get(measure).filter(|law| law.evidence == Evidence::Proved)
    }
}

pub struct Analysis {
    pub outcome_law: Option<Arc<Law>>,
    pub grundy_law: Option<Arc<Law>>,
    /// Why a law is missing, if one is. Misere play lacks nothing by having no Grundy values.
    pub missing: Option<Undecided>,
}

impl Planner {
    /// With [`Measure::Outcome`], it does not search for a law of the Grundy values.
    pub fn analyze_up_to(&mut self, finest: Measure, budget: &Budget) -> Result<Analysis, Failure> {
        self.options.require_laws()?;
        let budget = &budget.or_allowing(LAW_WORK);
        let measures = if self.game.misere || finest == Measure::Outcome {
            &[Measure::Outcome][..]
        } else {
            &[Measure::Outcome, Measure::Grundy]
        };
        let (mut laws, mut missing) = ([None, None], None);
        let mut stops = Vec::new();
        for &measure in measures {
            // Where the outcomes are settled and no kernel applies, a Grundy law is found soon or not at all.
            let is_extra = self.tables.is_none() && self.laws.get(Measure::Outcome).is_some();

            stops.push(self.search_for_law(measure, &budget.share(if is_extra { 0.1 } else { 1.0 }))?);
        }
        if let Some(Halt::Fault(fault)) = &self.laws.obstacle {
            return Err(fault.clone().into());
        }
        for (&measure, stop) in measures.iter().zip(stops) {
            laws[measure as usize] = match self.laws.get(measure) {
                Some(law) if law.measure != measure => Some(Arc::new(law.outcomes(&self.game))),
                law => law.cloned(),
            };
            if laws[measure as usize].is_none() && missing.is_none() {
                missing = Some(self.undecided(stop, measure));
            }
        }
        let [outcome_law, grundy_law] = laws;
        Ok(Analysis { outcome_law, grundy_law, missing })
    }

    /// Of the laws proved so far. Outcomes that follow from the Grundy values need no proof of their own.
    pub fn certificate(&self) -> Option<Certificate> {
        Certificate::new(self.game.program()?, self.game.misere, self.laws.known.iter().flatten().map(|law| &**law))
    }

    /// The induction of a law in SMT-LIB, or why it cannot be written.
    pub fn smt(&self, law: &Law, budget: &Budget) -> Result<String, &'static str> {
        let prover = self.prover.as_ref().and_then(|prover| prover.as_ref().ok()).ok_or("the rules are not linear")?;
        smt_script(prover, law, self.game.misere, budget)
    }

    /// The surest law, but no conjecture that a move from this position shows to be false.
    pub(super) fn law_at(
        &mut self,
        position: &Position,
        measure: Measure,
        budget: &Budget,
    ) -> Result<Option<Arc<Law>>, Halt> {
        while let Some(law) = self.laws.get(measure).cloned() {
            if law.evidence == Evidence::Proved || !self.fails_at(&law.form, law.measure, position, budget)? {
                return Ok(Some(law));
            }
            self.laws.drop_conjecture(law.measure, &vetting::contradiction_at(position));
        }
        Ok(None)
    }

    /// Searches until a law is proved, and gives the limit that stopped it otherwise.
    /// A search is not repeated unless there is much more allowed for it.
    pub(super) fn search_for_law(&mut self, measure: Measure, budget: &Budget) -> Result<Option<Stop>, Halt> {
        let allowed = budget.left().unwrap_or(Work::ENDLESS);
        match self.laws.searched[measure as usize] {
            _ if self.laws.proved(measure).is_some() => return Ok(None),
            Some((before, stop)) if !matches!(stop, Some(Stop::Time | Stop::Effort)) || allowed / 2 <= before => {
                return Ok(stop);
            }
            _ => {}
        }
        let stop = match self.find_law(measure, budget) {
            Err(obstacle @ (Halt::Fault(_) | Halt::Stop(Stop::Endless))) => {
                self.laws.forget_conjecture(measure);
                self.laws.obstacle = Some(obstacle);
                None
            }
            searched => attempt(searched)?.err(),
        };
        self.laws.searched[measure as usize] = Some((allowed, stop));
        Ok(stop)
    }
}
