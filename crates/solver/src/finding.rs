//! The value of one position, and what it rests on.

use std::sync::Arc;

use sprague_core::budget::Budget;
use sprague_core::game::{Halt, Int, Position};
use sprague_proof::law::{Evidence, Law, Measure};
use sprague_proof::theorem::Principle;

#[derive(Clone, Debug)]
pub enum Ground {
    Law(Arc<Law>),
    Principle(Principle),
    /// A kernel's table of heaps.
    Table,
    /// Of all that play can reach.
    Search,
    /// Of each position up to its first losing option.
    PrunedSearch,
    /// By a strategy for one kind of game, which says how.
    Computed(&'static str),
    /// From the values of a list's items: the least sure of those, and the theorem if it is not Sprague and Grundy's.
    Items {
        heap: Option<Box<Finding>>,
        principle: Option<Principle>,
    },
}

#[derive(Clone, Debug)]
pub struct Finding {
    pub value: Int,
    pub measure: Measure,
    pub ground: Ground,
    /// Which of its solver's strategies found it.
    pub(crate) author: usize,
}

impl Finding {
    /// A Grundy value answers for the outcome too.
    pub(crate) fn new(value: impl Into<Int>, measure: Measure, ground: Ground) -> Self {
        Finding { value: measure.of(value.into()), measure, ground, author: 0 }
    }

    pub(crate) fn by_law(law: Arc<Law>, position: &Position, measure: Measure, budget: &Budget) -> Result<Self, Halt> {
        Ok(Finding::new(law.value(position, &mut budget.meter())?, measure, Ground::Law(law)))
    }

    pub fn law(&self) -> Option<&Arc<Law>> {
        if let Ground::Law(law) = &self.ground { Some(law) } else { None }
    }

    pub fn evidence(&self) -> Evidence {
        match &self.ground {
            Ground::Law(law) => law.evidence(),
            Ground::Principle(principle) => principle.evidence(),
            Ground::Items { heap, principle } => {
                let grounds = heap.iter().map(|heap| heap.evidence()).chain(principle.map(Principle::evidence));
                grounds.max().unwrap_or(Evidence::Computed)
            }
            Ground::Table | Ground::Search | Ground::PrunedSearch | Ground::Computed(_) => Evidence::Computed,
        }
    }

    pub fn checked_to(&self) -> Option<u64> {
        if let Ground::Items { heap, .. } = &self.ground {
            heap.as_ref()?.checked_to()
        } else {
            self.law()?.checked_to()
        }
    }
}

/// The moves from a position to a value.
pub struct MoveQuery<'a> {
    pub position: &'a Position,
    /// What was found of the position itself.
    pub finding: &'a Finding,
    /// For an outcome, it is 0.
    pub target: &'a Int,
    pub limit: usize,
}
