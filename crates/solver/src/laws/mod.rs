//! Finds the laws of a game, and remembers them.

pub mod across;
mod claim;
mod discovery;
mod lists;
mod moves;
mod preimages;
mod readable;
mod sampling;
mod sieve;
#[cfg(test)]
mod tests;
mod vetting;

pub use across::BEYOND_TABLES;
pub use claim::{Counterexample, Verdict, by_comparison, judge_claim, parsed, said};
pub use lists::{judge_claim_of_starts, list_law_of_starts, start_law_at};
pub use moves::moves_by_law;

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Diagnostic, Game, Halt, Position};
use sprague_proof::law::{Evidence, Law, Measure};

use self::discovery::find_law;
use self::vetting::fails_at;
use super::{Failure, Undecided, attempt};
use crate::knowledge::Knowledge;
use crate::policy;

#[derive(Default)]
pub struct Laws {
    /// A fault or a cycle that a table ran into. It may lie where the question never leads.
    pub obstacle: Option<Halt>,
    /// What became of the last guess that fitted a table and was not to be trusted.
    pub dropped_guess: Option<String>,
    /// For each measure of which no law was found: the smallest losses or the first values, as a note.
    pub first_terms: [Option<String>; 2],
    lists: lists::State,
    winning_moves: moves::Cache,
    known: [Option<Arc<Law>>; 2],
    /// For each measure, what the last search for its law was allowed, and the limit that it met.
    pub searched: [Option<(Work, Option<Stop>)>; 2],
}

impl Laws {
    pub fn all(&self) -> impl Iterator<Item = &Law> {
        self.known.iter().flatten().map(|law| &**law)
    }

    /// Keeps the law, unless a proved one is known.
    pub fn learn(&mut self, law: Law) -> Arc<Law> {
        let slot = &mut self.known[law.measure() as usize];
        match slot {
            Some(known) if known.evidence() == Evidence::Proved => known.clone(),
            _ => slot.insert(Arc::new(law)).clone(),
        }
    }

    /// A law that says the same as the known one, in other words.
    fn restate(&mut self, law: Law) {
        let measure = law.measure();
        self.known[measure as usize] = Some(Arc::new(law));
    }

    fn forget_conjecture(&mut self, measure: Measure) {
        self.known[measure as usize].take_if(|law| law.evidence() == Evidence::Conjectured);
    }

    fn drop_conjecture(&mut self, measure: Measure, objection: &str) {
        self.forget_conjecture(measure);
        self.dropped_guess = Some(format!("a guess that fits the table was dropped, since {objection}"));
    }

    /// The surest law that tells this measure; for outcomes, that may be the law of the Grundy values.
    pub fn get(&self, measure: Measure) -> Option<&Arc<Law>> {
        self.known[measure as usize..].iter().flatten().min_by_key(|law| law.evidence())
    }

    pub fn proved(&self, measure: Measure) -> Option<&Arc<Law>> {
        self.get(measure).filter(|law| law.evidence() == Evidence::Proved)
    }
}

pub struct Analysis {
    pub outcome_law: Option<Arc<Law>>,
    pub grundy_law: Option<Arc<Law>>,
    /// Why a law is missing, if one is. Misere play lacks nothing by having no Grundy values.
    pub missing: Option<Undecided>,
}

/// The laws that an analysis spends its time on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sought {
    Outcomes,
    Both,
    Grundy,
}

/// Up to this measure.
impl From<Measure> for Sought {
    fn from(finest: Measure) -> Self {
        if finest == Measure::Outcome { Sought::Outcomes } else { Sought::Both }
    }
}

impl Sought {
    /// In the order of the search.
    pub fn measures(self, game: &Game) -> &'static [Measure] {
        match self {
            _ if game.misere => &[Measure::Outcome],
            Sought::Outcomes => &[Measure::Outcome],
            Sought::Both => &[Measure::Outcome, Measure::Grundy],
            Sought::Grundy => &[Measure::Grundy],
        }
    }

    pub fn finest(self, game: &Game) -> Measure {
        Measure::asked(self == Sought::Outcomes, game)
    }

    pub fn require_fit(self, game: &Game) -> Result<Self, Diagnostic> {
        if self == Sought::Grundy && game.misere {
            Err(Diagnostic::new("misere play has no Grundy values"))
        } else {
            Ok(self)
        }
    }
}

pub fn analyze(known: &mut Knowledge, sought: Sought, budget: &Budget) -> Result<Analysis, Failure> {
    known.options.require_laws()?;
    let (budget, measures) = (&budget.or_allowing(policy::LAW_EFFORT), sought.measures(&known.game));
    let (mut laws, mut missing) = ([None, None], None);
    let mut stops = Vec::new();
    for &measure in measures {
        let is_extra = sought != Sought::Grundy && known.tables.is_none() && known.laws.get(Measure::Outcome).is_some();
        stops.push(search_for_law(
            known,
            measure,
            &if is_extra { policy::SECOND_LAW.of(budget) } else { budget.clone() },
        )?);
    }
    if let Some(Halt::Fault(fault)) = &known.laws.obstacle {
        return Err(fault.clone().into());
    }
    for (&measure, stop) in measures.iter().zip(stops) {
        laws[measure as usize] = match known.laws.get(measure) {
            Some(law) if law.measure() != measure => Some(Arc::new(law.outcomes())),
            law => law.cloned(),
        };
        if laws[measure as usize].is_none() && missing.is_none() {
            missing = Some(known.undecided(stop, measure));
        }
    }
    let [outcome_law, grundy_law] = laws;
    let outcome_law = outcome_law.or_else(|| known.laws.get(Measure::Outcome).map(|law| Arc::new(law.outcomes())));
    Ok(Analysis { outcome_law, grundy_law, missing })
}

/// The surest law, but no conjecture that a move from this position shows to be false.
pub fn law_at(
    known: &mut Knowledge,
    position: &Position,
    measure: Measure,
    budget: &Budget,
) -> Result<Option<Arc<Law>>, Halt> {
    while let Some(law) = known.laws.get(measure).cloned() {
        if law.evidence() == Evidence::Proved || !fails_at(known, law.form(), law.measure(), position, budget)? {
            return Ok(Some(law));
        }
        known.laws.drop_conjecture(law.measure(), &vetting::contradiction_at(position));
    }
    Ok(None)
}

/// Searches until a law is proved, and gives the limit that stopped it otherwise.
/// A search is not repeated unless there is much more allowed for it.
pub fn search_for_law(known: &mut Knowledge, measure: Measure, budget: &Budget) -> Result<Option<Stop>, Halt> {
    let allowed = budget.left().unwrap_or(Work::ENDLESS);
    match known.laws.searched[measure as usize] {
        _ if known.laws.proved(measure).is_some() => return Ok(None),
        Some((before, stop)) if !matches!(stop, Some(Stop::Time | Stop::Effort)) || allowed / 2 <= before => {
            return Ok(stop);
        }
        _ => {}
    }
    let stop = match find_law(known, measure, budget) {
        Err(obstacle @ (Halt::Fault(_) | Halt::Stop(Stop::Endless))) => {
            known.laws.forget_conjecture(measure);
            known.laws.obstacle = Some(obstacle);
            None
        }
        searched => attempt(searched)?.err(),
    };
    known.laws.searched[measure as usize] = Some((allowed, stop));
    Ok(stop)
}
