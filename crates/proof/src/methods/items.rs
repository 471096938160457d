//! For lists whose items play independently, from a proved law of one item: by the Sprague-Grundy theorem, or by that of
//! misere Nim.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::Program;

use crate::law::{Evidence, Law, Measure, Proof};
use crate::prover::{Attempt, Derivation, Method, Prover};
use crate::structure::Family;

pub struct ByItems<'a> {
    pub law: &'a Arc<Law>,
    /// The prover of the heap game, which must have proved that law.
    pub heaps: &'a Prover,
}

impl Method for ByItems<'_> {
    fn attempt(&self, prover: &mut Prover, _: &Budget) -> Result<Attempt<Derivation>, Stop> {
        let (&ByItems { law, heaps }, misere) = (self, prover.game.misere);
        let rules = prover.items().zip(heaps.game.rules_as::<Program>());
        let is_same_game = rules.is_some_and(|(items, rules)| Arc::ptr_eq(&items.heaps, &rules));
        let is_proved = law.evidence() == Evidence::Proved && Arc::ptr_eq(law.domain(), heaps.domain());
        if !is_same_game || !is_proved || law.measure() != Measure::Grundy {
            return Attempt::open("the law is not proved for the Grundy values of the items of these lists");
        }
        let subtracts = matches!(heaps.family(), Some(Family::TakeBreak(rules)) if rules.subtraction_set().is_some());
        let Some(form) = law.form_for_lists(&prover.game).filter(|_| subtracts || !misere) else {
            return Attempt::open("misere sums of these heaps have no law");
        };
        let (measure, proof) = (Measure::asked(false, &prover.game), Proof::Items(law.clone()));
        Ok(Attempt::Proved(Derivation { measure, form, proof, reasoning: law.reasoning_for_lists(misere) }))
    }
}
