//! For lists whose items play independently, by the Sprague-Grundy theorem from a proved law of one item.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::Program;

use crate::law::{Evidence, Law, Measure, Proof};
use crate::prover::{Attempt, Derivation, Method, Prover};

pub struct ByItems<'a> {
    pub law: &'a Arc<Law>,
    /// The prover of the heap game, which must have proved that law.
    pub heaps: &'a Prover,
}

impl Method for ByItems<'_> {
    fn attempt(&self, prover: &mut Prover, _: &Budget) -> Result<Attempt<Derivation>, Stop> {
        let (&ByItems { law, heaps }, measure) = (self, Measure::Grundy);
        let rules = prover.items().zip(heaps.game.rules_as::<Program>());
        let is_same_game = rules.is_some_and(|(items, rules)| Arc::ptr_eq(&items.heaps, &rules));
        let is_proved = law.evidence() == Evidence::Proved && Arc::ptr_eq(law.domain(), heaps.domain());
        if !is_same_game || !is_proved || law.measure() != measure || prover.game.misere {
            return Attempt::open("the law is not proved for the Grundy values of the items of these lists");
        }
        let (form, proof) = (law.form_for_lists(&prover.game), Proof::Items(law.clone()));
        Ok(Attempt::Proved(Derivation { measure, form, proof, reasoning: law.reasoning_for_lists() }))
    }
}
