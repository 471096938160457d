//! Values from a law: one that is at hand, one that is searched for, and at last a conjecture.

use sprague_core::budget::Budget;
use sprague_core::game::{Halt, IntExt, Position};
use sprague_proof::law::{Evidence, Measure};

use super::{Query, Strategy};
use crate::finding::{Finding, Ground};
use crate::knowledge::Knowledge;
use crate::laws::{law_at, search_for_law};
use crate::policy::{self, Allowance};
use crate::{Answer, Method, attempt};

/// A theorem, or a law that was proved for an earlier question.
pub struct ProvedLaw;

impl Strategy for ProvedLaw {
    fn value(&mut self, known: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        let Some(law) = known.laws.proved(query.measure) else { return Ok(None) };
        if !law.covers(query.position, &mut query.budget.meter())? {
            return Ok(None);
        }
        Ok(Some(Finding::by_law(law.clone(), query.position, query.measure, query.budget)?))
    }
}

/// On ever larger tables.
pub struct LawSearch(pub Allowance);

impl Strategy for LawSearch {
    fn value(&mut self, known: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        let table_is_best = known.options.method == Method::Auto
            && query.position.size().bits() <= policy::TABLED_BITS
            && known.tables.as_ref().is_some_and(|it| it.theorem.is_some() && it.plan(query.measure).is_some());
        if !table_is_best {
            query.stop = search_for_law(known, query.measure, &self.0.of(&query.patience))?;
        }
        query.conjecture = law_at(known, query.position, query.measure, &query.patience)?;
        query.conjecture.take_if(|law| law.evidence() == Evidence::Proved);
        ProvedLaw.value(known, query)
    }
}

/// It comes back marked, and the program and the library withhold it unless it was asked for.
pub struct Conjecture;

impl Strategy for Conjecture {
    fn value(&mut self, _: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        let Some(law) = query.conjecture.take() else { return Ok(None) };
        Ok(Some(Finding::by_law(law, query.position, query.measure, query.budget)?))
    }
}

pub fn grundy_as_extra(
    known: &mut Knowledge,
    position: &Position,
    outcome: &Finding,
    budget: &Budget,
) -> Result<Option<Finding>, Halt> {
    let brief = &policy::GRUNDY_AS_EXTRA.of(budget);
    match &outcome.ground {
        _ if outcome.value.is_zero() => return Ok(None),
        // A theorem speaks of outcomes alone where nobody knows the values.
        Ground::Law(law) if law.is_known() => return Ok(None),
        Ground::Principle(_) | Ground::Computed(_) | Ground::Items { .. } => return Ok(None),
        Ground::Law(_) => {}
        Ground::Table | Ground::Search | Ground::PrunedSearch => {
            if let Ok(found) = attempt(known.computed(position, Measure::Grundy, brief))? {
                return Ok(Some(found));
            }
        }
    }
    grundy_by_law(known, position, brief, budget)
}

/// The search for the law gets what is `allowed`.
pub fn grundy_by_law(
    known: &mut Knowledge,
    position: &Position,
    allowed: &Budget,
    budget: &Budget,
) -> Result<Option<Finding>, Halt> {
    search_for_law(known, Measure::Grundy, allowed)?;
    let law = law_at(known, position, Measure::Grundy, budget)?;
    Ok(law.and_then(|law| Finding::by_law(law, position, Measure::Grundy, budget).ok()))
}
