//! Writes an induction in SMT-LIB, so that another solver can confirm it.

mod script;
mod witnesses;

pub use script::SMT_OPENING;

use sprague_core::budget::Budget;

use super::Induction;
use crate::law::{Law, Measure, Symbolic};
use crate::structure::{Linear, Predicate, Var};

/// A script whose `check-sat` must answer `unsat`, or the reason why there is none.
pub fn smt_script(induction: &Induction, law: &Law, misere: bool, budget: &Budget) -> Result<String, &'static str> {
    const NOT_LINEAR: &str = "the law or the rules are not linear";
    let (relations, termination) = (&induction.relations, induction.termination(budget));
    let arity = relations.arity;
    let Ok(Symbolic::Predicate(stated)) = law.form().whole(law.measure(), arity, budget) else {
        return Err(NOT_LINEAR);
    };
    if induction.splits() {
        return Err("the xor of a split's parts is not linear");
    }
    let ranking = termination.find_ranking().ok().flatten().and_then(|ranking| termination.lowered(&ranking, false));
    let violations = termination.violations(&ranking.ok_or("no ranking shows that play ends")?);

    // The position comes first, then an option of it, and then two values.
    let (value, smaller, free) = (2 * arity, 2 * arity + 1, 2 * arity + 2);
    let (here, there): (Vec<Var>, Vec<Var>) = ((0..arity).collect(), (arity..2 * arity).collect());
    let at = |predicate: &Predicate, arguments: &[Var]| {
        predicate.renamed(&|var| arguments.get(var).copied().unwrap_or(free + var))
    };
    let leaving = |count: usize| {
        let rules = relations.moves.iter().filter(|rule| rule.0 == count).map(|rule| rule.1.clone());
        Predicate::all([relations.end.clone().negated(), Predicate::any(rules)])
    };
    let (playable, vanishes) = (relations.playable(), at(&leaving(0), &here));
    let reaches = |wanted: Predicate| {
        let step = Predicate::all([at(&leaving(1), &[&here[..], &there].concat()), at(&playable, &there), wanted]);
        there.iter().rfold(step, |body, &var| Predicate::exists(var, body))
    };
    let mut faults = if law.measure() == Measure::Outcome {
        let (loses, has_reply) = (at(&stated, &here), reaches(at(&stated, &there)));
        let is_over = Predicate::any([vanishes.clone(), reaches(Predicate::truth(true))]).negated();
        let wins = Predicate::any([has_reply, if misere { is_over } else { vanishes }]);
        vec![
            ("a losing position wins by the rules", vec![loses.clone(), wins.clone()]),
            ("a winning position does not", vec![loses.negated(), wins.negated()]),
        ]
    } else {
        let has = |position: &[Var], var: Var| at(&stated, &[position, &[var]].concat());
        let offers = |var: Var| {
            let is_zero = Predicate::equal(Linear::var(var), Linear::default());
            Predicate::any([Predicate::all([vanishes.clone(), is_zero]), reaches(has(&there, var))])
        };
        let is_smaller = Predicate::at_least(Linear::var(value), Linear::var(smaller).plus(1));
        vec![
            ("the law gives no value", vec![Predicate::exists(value, has(&here, value)).negated()]),
            ("a move keeps the value", vec![has(&here, value), offers(value)]),
            ("a smaller value is not reached", vec![has(&here, value), is_smaller, offers(smaller).negated()]),
        ]
    };
    faults.push(("a move does not lower the ranking", vec![violations]));
    let played = |(fault, parts): (_, Vec<_>)| (fault, Predicate::all([at(&playable, &here)].into_iter().chain(parts)));
    script::write(free, faults.into_iter().map(played), budget).ok_or(NOT_LINEAR)
}
