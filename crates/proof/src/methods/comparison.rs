//! By showing that a formula says the same as a proved law: it has the law's normal form, or there is no position
//! at which the two differ, as automata or the prover for lists show.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::formula::Normal;
use sprague_core::game::Formula;

use crate::law::{Evidence, Form, Law, Measure, Proof, Symbolic};
use crate::lists::are_equal;
use crate::prover::{Attempt, Derivation, Method, Prover};
use crate::structure::automata::{Compiler, Dfa};
use crate::structure::{Predicate, Relations};

pub struct ByComparison<'a> {
    pub formula: &'a Arc<Formula>,
    pub measure: Measure,
    pub law: &'a Arc<Law>,
}

impl Method for ByComparison<'_> {
    /// A refutation holds exactly the positions at which the formula is wrong.
    fn attempt(&self, prover: &mut Prover, budget: &Budget) -> Result<Attempt<Derivation>, Stop> {
        const INCOMPARABLE: &str = "the formula cannot be compared with the proved law";
        let ByComparison { formula, measure, law } = *self;
        if law.evidence() != Evidence::Proved || !Arc::ptr_eq(law.domain(), prover.domain()) || !law.tells(measure) {
            return Attempt::open(INCOMPARABLE);
        }
        let form = Form::Formula(formula.clone(), measure);
        let stated = if law.measure() == measure { law.formula() } else { law.outcomes().formula() };
        // A user's law might add lists, whose order the normal form ignores. The others add only numbers.
        let is_trusted = matches!(law.proof(), Some(Proof::Theorem(_) | Proof::Table | Proof::Lifting(_)));
        let printed = |formula: &Formula| formula.map(|body| body).to_string();
        // The formula of a start can be typed, so its text says all.
        let is_same_text = matches!(law.proof(), Some(Proof::Start(_)))
            && stated.as_ref().is_some_and(|stated| printed(stated) == printed(formula));
        let normal_of = |formula: &Formula| Normal::of_formula_on(law.domain().shape, formula);
        let normal = stated.as_ref().filter(|_| is_trusted).and_then(normal_of);
        let mut is_same = is_same_text || normal.is_some() && normal == normal_of(formula);
        if let Some(stated) = stated.filter(|_| !is_same && prover.game.shape().row().is_some()) {
            is_same = are_equal(&prover.game, [(formula, measure), (&stated, measure)], measure, budget)?;
        }
        if !is_same {
            let Some(positions) = &law.domain().positions else { return Attempt::open(INCOMPARABLE) };
            match differences(&form, law.form(), measure, positions, budget)? {
                None => return Attempt::open(INCOMPARABLE),
                Some(differing) if !differing.is_empty() => return Ok(Attempt::Refuted(differing)),
                Some(_) => {}
            }
        }
        let same = format!("It agrees at every position with this proved law: {}.", law.text());
        let reasoning = [same].into_iter().chain(law.reasoning().iter().cloned()).collect();
        Ok(Attempt::Proved(Derivation { measure, form, proof: Proof::Comparison(law.clone()), reasoning }))
    }
}

/// The positions at which a claim departs from a law; `None` if automata cannot compare them.
fn differences(
    claim: &Form,
    law: &Form,
    measure: Measure,
    positions: &Relations,
    budget: &Budget,
) -> Result<Option<Dfa>, Stop> {
    let (arity, playable) = (positions.arity, positions.playable());
    let (Ok(claim), Ok(law)) = (claim.whole(measure, arity, budget), law.whole(measure, arity, budget)) else {
        return Ok(None);
    };
    let mut others = vec![&playable];
    if let Symbolic::Predicate(claim) = &claim {
        others.push(claim);
    }
    let Some(numeration) = law.numeration(&others) else { return Ok(None) };
    let compiler = &mut Compiler::new(numeration, budget);
    let claim = claim.dfa(arity, compiler)?;
    let mut differing =
        claim.differs_from(&law.dfa(arity, compiler)?, budget)?.and(&compiler.compile(&playable)?, budget)?;
    if measure == Measure::Outcome {
        let won = compiler.compile(&Predicate::all([positions.illegal.clone().negated(), positions.win.clone()]))?;
        differing = differing.or(&claim.and(&won, budget)?, budget)?;
    }
    differing.exists(arity, budget).map(Some)
}
