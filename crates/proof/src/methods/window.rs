//! By a window that repeats, in a table whose rare heaps have died out.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::table::{Replayed, Window};

use crate::law::{Form, Measure, Periodic, Proof};
use crate::prover::{Attempt, Derivation, Method, Prover};
use crate::structure::Family;

pub struct ByWindow<'a> {
    /// The method trusts that these are true Grundy values, that no heap past the window's last rare one is rare, and
    /// that those from `shallow_from` on are shallow.
    pub table: &'a Arc<Replayed>,
    pub window: Window,
    pub shallow_from: usize,
    pub preperiod: usize,
    pub period: usize,
}

impl Method for ByWindow<'_> {
    fn attempt(&self, prover: &mut Prover, budget: &Budget) -> Result<Attempt<Derivation>, Stop> {
        let ByWindow { table, window, shallow_from, preperiod, period } = *self;
        let Some(Family::TakeBreak(rules)) = prover.family() else { return Attempt::open(INAPPLICABLE) };
        let Some(most) = window.most_taken(&rules.game).filter(|_| !prover.game.misere && period > 0) else {
            return Attempt::open(INAPPLICABLE);
        };
        let end = window.end(most, preperiod, shallow_from.max(rules.start));
        if end + period > table.len() || table.last_break(preperiod..end, period, budget)?.is_some() {
            return Attempt::open("the recomputed table does not have this period");
        }
        let Window { mask, common, last_rare, depth } = window;
        let by_heap = if common[0] == common[1] { "" } else { " and the heap's parity" };
        let said = format!(
            "The sliding window: by the mask {mask:#b}{by_heap}, no heap from {} to {} is rare. No move takes more than \
             {most}, the last {period} of those heaps need no split with both parts above {depth}, and heaps \
             {preperiod} to {} all repeat {period} heaps later.",
            last_rare + 1,
            end + period - 1,
            end - 1,
        );
        let form = Form::Periodic(Periodic::of_replayed(table.clone(), preperiod, period).least());
        let (measure, proof) = (Measure::Grundy, Proof::Window(window));
        Ok(Attempt::Proved(Derivation { measure, form, proof, reasoning: vec![said] }))
    }
}

const INAPPLICABLE: &str = "the theorem of the sliding window does not apply";
