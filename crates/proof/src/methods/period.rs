//! By a theorem under which a period that holds on a long enough table holds for ever.

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::PeriodTheorem;

use super::saltus::prove_saltus;
use crate::law::{Form, Measure, Periodic, Proof};
use crate::prover::{Attempt, Derivation, Method, Prover};
use crate::structure::Family;

pub struct ByPeriod<'a> {
    pub law: &'a Periodic,
    pub measure: Measure,
    /// The true values of the first `len` heaps. The method trusts them.
    pub table: &'a dyn Fn(usize) -> u32,
    pub len: usize,
}

impl Method for ByPeriod<'_> {
    fn attempt(&self, prover: &mut Prover, budget: &Budget) -> Result<Attempt<Derivation>, Stop> {
        let ByPeriod { law, measure, table, len } = *self;
        let Some(Family::TakeBreak(rules)) = prover.family() else { return Attempt::open(INAPPLICABLE) };
        let is_grundy = measure == Measure::Grundy;
        if is_grundy && prover.game.misere || !is_grundy && rules.game.splits() {
            return Attempt::open(INAPPLICABLE);
        }
        let said = match PeriodTheorem::of(&rules.game, rules.start) {
            Some(theorem) if law.saltus == 0 => theorem
                .prove(table, len, law.preperiod, law.period)
                .filter(|_| law.fits(table, law.preperiod + law.period)),
            _ if law.saltus > 0 && is_grundy => prove_saltus(rules, law, table, len, budget)?,
            _ => return Attempt::open(INAPPLICABLE),
        };
        let Some(said) = said else { return Attempt::open("the conditions of the periodicity theorem are not met") };
        let form = Form::Periodic(law.clone());
        Ok(Attempt::Proved(Derivation { measure, form, proof: Proof::Table, reasoning: vec![said] }))
    }
}

const INAPPLICABLE: &str = "no periodicity theorem applies";
