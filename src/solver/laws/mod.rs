//! Finds the laws of a game, and remembers them.

use std::sync::Arc;
use std::time::Duration;

use super::planner::{Planner, limited};
use super::{Failure, Method, Undecided, attempt};
use crate::budget::{Budget, Stop};
use crate::game::{Diagnostic, Halt};
use crate::law::{Evidence, Law, Measure};

const LAW_TIME: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Laws {
    known: [Option<Arc<Law>>; 2],
    /// For each measure, how long the last search for its law was allowed, and the limit that it met.
    searched: [Option<(Duration, Option<Stop>)>; 2],
}

impl Laws {
    /// Keeps the law, unless a proved one is known.
    pub fn learn(&mut self, law: Law) -> Arc<Law> {
        let slot = &mut self.known[law.measure as usize];
        match slot {
            Some(known) if known.evidence == Evidence::Proved => known.clone(),
            _ => slot.insert(Arc::new(law)).clone(),
        }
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
    pub fn analyze(&mut self, budget: &Budget) -> Result<Analysis, Failure> {
        if self.options.method == Method::Brute {
            return Err(Diagnostic::new("--method brute uses no law, so it cannot find one").into());
        }
        let budget = &limited(budget, LAW_TIME);
        let measures = if self.game.misere { &[Measure::Outcome][..] } else { &[Measure::Outcome, Measure::Grundy] };
        let (mut laws, mut missing) = ([None, None], None);
        let mut stops = Vec::new();
        for &measure in measures {
            stops.push(self.search_for_law(measure, budget)?);
        }
        for (&measure, stop) in measures.iter().zip(stops) {
            laws[measure as usize] = match self.laws.get(measure) {
                Some(law) if law.evidence == Evidence::Conjectured && self.options.strict => None,
                Some(law) if law.measure != measure => Some(Arc::new(law.outcomes())),
                law => law.cloned(),
            };
            if laws[measure as usize].is_none() && missing.is_none() {
                missing = Some(self.undecided(stop, measure));
            }
        }
        let [outcome_law, grundy_law] = laws;
        Ok(Analysis { outcome_law, grundy_law, missing })
    }

    /// Searches until a law is proved, and gives the limit that stopped it otherwise.
    /// A search is not repeated unless there is much more time for it.
    pub(super) fn search_for_law(&mut self, measure: Measure, budget: &Budget) -> Result<Option<Stop>, Halt> {
        let allowed = budget.time_left().unwrap_or(Duration::MAX);
        match self.laws.searched[measure as usize] {
            _ if self.laws.proved(measure).is_some() => return Ok(None),
            Some((before, stop)) if stop != Some(Stop::Time) || allowed / 2 <= before => return Ok(stop),
            _ => {}
        }
        let stop = attempt(self.find_law(measure, budget))?.err();
        self.laws.searched[measure as usize] = Some((allowed, stop));
        Ok(stop)
    }

    fn find_law(&mut self, measure: Measure, budget: &Budget) -> Result<(), Halt> {
        if let Some(tables) = self.tables.as_mut().filter(|tables| tables.theorem.is_some())
            && let Some(law) = tables.grow(measure, usize::MAX, true, &mut self.searcher, budget)?
        {
            self.laws.learn(law);
        }
        Ok(())
    }
}
