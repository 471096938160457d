//! By showing that a formula says the same as a proved law: it has the law's normal form, or there is no position
//! at which the two differ, as automata, arithmetic or the prover for lists show.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::formula::Normal;
use sprague_core::game::Formula;

use super::lifting::{lifted_formula, lifted_rules};
use crate::decision::{Failures, decide, hazard};
use crate::law::{Form, Law, Measure, Proof, Symbolic};
use crate::lists::are_equal;
use crate::prover::{Attempt, Derivation, Method, Prover};
use crate::structure::automata::Compiler;
use crate::structure::{Predicate, Relations};

const INCOMPARABLE: &str = "the formula cannot be compared with the proved law";

pub struct ByComparison<'a> {
    pub formula: &'a Arc<Formula>,
    pub measure: Measure,
    pub law: &'a Arc<Law>,
}

impl Method for ByComparison<'_> {
    /// A refutation holds exactly the positions at which the formula is wrong.
    fn attempt(&self, prover: &mut Prover, budget: &Budget) -> Result<Attempt<Derivation>, Stop> {
        let ByComparison { formula, measure, law } = *self;
        if !law.was_proved_by(prover) || !law.tells(measure) {
            return Attempt::open(INCOMPARABLE);
        }
        let form = Form::Formula(formula.clone(), measure);
        let compared = match (&law.domain().variation, law.form(), &law.domain().positions) {
            (Some(variation), Form::Formula(stated, gives), _) => {
                let lifted = prover.game.outline().and_then(|own| {
                    let positions = Relations::of_positions(&lifted_rules(own, variation, budget)?, budget).ok()?;
                    let [claim, stated] = [formula, stated].map(|it| lifted_formula(it, own, variation, budget));
                    Some((Form::Formula(claim?, measure), Form::Formula(stated?, *gives), positions))
                });
                let Some((claim, stated, positions)) = lifted else { return Attempt::open(INCOMPARABLE) };
                differences(&claim, &stated, measure, &positions, budget)?
            }
            (None, ..) if self.is_restatement(prover, budget)? => Attempt::Proved(()),
            (None, _, Some(positions)) => differences(&form, law.form(), measure, positions, budget)?,
            _ => return Attempt::open(INCOMPARABLE),
        };
        let same = format!("It agrees at every position with this proved law: {}.", law.text());
        let reasoning = [same].into_iter().chain(law.reasoning().iter().cloned()).collect();
        Ok(compared.map(|()| Derivation { measure, form, proof: Proof::Comparison(law.clone()), reasoning }))
    }
}

impl ByComparison<'_> {
    fn is_restatement(&self, prover: &Prover, budget: &Budget) -> Result<bool, Stop> {
        let ByComparison { formula, measure, law } = *self;
        let stated = if law.measure() == measure { law.formula() } else { law.outcomes().formula() };
        let Some(stated) = &stated else { return Ok(false) };
        // A user's law might add lists, whose order the normal form ignores. The others add only numbers.
        let is_trusted = matches!(law.proof(), Some(Proof::Theorem(_) | Proof::Table | Proof::Window(_)));
        let printed = |formula: &Formula| formula.map(|body| body).to_string();
        // The formula of a start can be typed, so its text says all.
        let is_same_text = matches!(law.proof(), Some(Proof::Start(_))) && printed(stated) == printed(formula);
        let normal_of = |formula: &Formula| Normal::of_formula_on(law.domain().shape, formula);
        let normal = is_trusted.then(|| normal_of(stated)).flatten();
        Ok(is_same_text
            || normal.is_some() && normal == normal_of(formula)
            || prover.game.shape().row().is_some()
                && are_equal(&prover.game, [(formula, measure), (stated, measure)], measure, budget)?)
    }
}

/// Whether a claim departs from a law at no position.
fn differences(
    claim: &Form,
    law: &Form,
    measure: Measure,
    positions: &Relations,
    budget: &Budget,
) -> Result<Attempt<()>, Stop> {
    let (arity, playable, won) = (positions.arity, positions.playable(), positions.won());
    let is_asked = if measure == Measure::Outcome { positions.illegal.clone().negated() } else { playable.clone() };
    match [claim, law].map(|form| form.statement(measure, arity, budget)) {
        [Ok(Some(claim)), Ok(Some(law))] if claim.scale == law.scale => {
            if let Some(hazard) = hazard(Predicate::all([is_asked, claim.hazards]), budget)? {
                return Attempt::open(hazard);
            }
            let only = |one: &Predicate, other: &Predicate| {
                Predicate::all([playable.clone(), one.clone(), other.clone().negated()])
            };
            let mut faults = vec![only(&claim.holds, &law.holds), only(&law.holds, &claim.holds)];
            faults.extend((measure == Measure::Outcome).then(|| Predicate::all([won, claim.holds])));
            return Ok(decide(&faults, budget)?.map(drop));
        }
        [Ok(_), Ok(None)] => {}
        _ => return Attempt::open(INCOMPARABLE),
    }
    let (Ok(Symbolic::Predicate(claim)), Ok(law)) =
        (claim.whole(measure, arity, budget), law.whole(measure, arity, budget))
    else {
        return Attempt::open(INCOMPARABLE);
    };
    let Some(numeration) = law.numeration(&[&playable, &claim]) else { return Attempt::open(INCOMPARABLE) };
    let compiler = &mut Compiler::new(numeration, budget);
    let claim = compiler.compile(&claim)?;
    let mut differing =
        claim.differs_from(&law.dfa(arity, compiler)?, budget)?.and(&compiler.compile(&playable)?, budget)?;
    if measure == Measure::Outcome {
        differing = differing.or(&claim.and(&compiler.compile(&won)?, budget)?, budget)?;
    }
    Ok(if differing.is_empty() { Attempt::Proved(()) } else { Attempt::Refuted(Failures::Accepted(differing)) })
}
