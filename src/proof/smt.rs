//! Writes an induction in SMT-LIB, so that another solver can confirm it.

use dashu_base::Abs;

use super::Prover;
use crate::budget::Budget;
use crate::game::{Int, IntExt, Progression, joined};
use crate::law::{Law, Measure, Symbolic};
use crate::structure::{Atom, Linear, Predicate, Var};

/// z3's default strategy often fails on `mod` under a quantifier, so its complete ones run side by side.
const CHECK: &str = "(check-sat-using (par-or (then simplify qe smt) qsat smt))";

fn integer(number: &Int) -> String {
    if number.negative() { format!("(- {})", number.abs()) } else { number.to_string() }
}

fn term(form: &Linear) -> String {
    let products = form.terms().iter().map(|(var, factor)| {
        if factor.is_one() { format!("x{var}") } else { format!("(* {} x{var})", integer(factor)) }
    });
    applied("+", products.chain((!form.constant.is_zero()).then(|| integer(&form.constant))).collect(), "0")
}

fn applied(operator: &str, operands: Vec<String>, neutral: &str) -> String {
    match &operands[..] {
        [] => neutral.to_owned(),
        [only] => only.clone(),
        several => format!("({operator} {})", several.join(" ")),
    }
}

/// `None` if some atom is not linear.
fn formula(predicate: &Predicate) -> Option<String> {
    let parts = predicate.children().iter().map(formula).collect::<Option<Vec<String>>>()?;
    Some(match predicate {
        Predicate::Atom(Atom::AtLeastZero(form)) => format!("(>= {} 0)", term(form)),
        Predicate::Atom(Atom::Zero(form)) => format!("(= {} 0)", term(form)),
        Predicate::Atom(Atom::Multiple(form, modulus)) => format!("(= (mod {} {modulus}) 0)", term(form)),
        Predicate::Atom(Atom::Member(form, set)) if set.sequences().is_empty() => {
            let member = |part: &Progression| formula(&Predicate::in_progression(form, part));
            applied("or", set.progressions().iter().map(member).collect::<Option<_>>()?, "false")
        }
        Predicate::Atom(_) => return None,
        Predicate::Not(_) => format!("(not {})", parts.concat()),
        Predicate::All(_) => applied("and", parts, "true"),
        Predicate::Any(_) => applied("or", parts, "false"),
        Predicate::Exists(var, _) | Predicate::Let(var, _) => exists(*var..var + 1, &parts.join(" ")),
    })
}

fn names(vars: impl IntoIterator<Item = Var>) -> String {
    joined(vars.into_iter().map(|var| format!("x{var}")), " ")
}

fn declared(vars: impl IntoIterator<Item = Var>) -> String {
    joined(vars.into_iter().map(|var| format!("(x{var} Int)")), " ")
}

fn exists(vars: std::ops::Range<Var>, conditions: &str) -> String {
    let natural = joined(vars.clone().map(|var| format!("(>= x{var} 0)")), " ");
    if vars.is_empty() {
        format!("(and {conditions})")
    } else {
        format!("(exists ({}) (and {natural} {conditions}))", declared(vars))
    }
}

/// A script whose every `check-sat` must answer `unsat`, or the reason why there is none.
pub fn smt_script(prover: &Prover, law: &Law, misere: bool, budget: &Budget) -> Result<String, &'static str> {
    const NOT_LINEAR: &str = "the law or the rules are not linear";
    let target = (law.measure == Measure::Outcome).then_some(Int::ZERO);
    let (relations, termination) = (&prover.relations, prover.termination(budget));
    let arity = relations.arity;
    let Ok(Symbolic::Predicate(stated)) = law.form.symbolic(law.measure, target.as_ref(), arity, budget) else {
        return Err(NOT_LINEAR);
    };
    if prover.splits() {
        return Err("the xor of a split's parts is not linear");
    }
    let ranking = termination.find_ranking().ok().flatten().and_then(|ranking| termination.lowered(&ranking, false));
    let violations = termination.violations(&ranking.ok_or("no ranking shows that play ends")?);
    let define = |name: &str, vars: Var, predicate: &Predicate| {
        Ok(format!("(define-fun {name} ({}) Bool {})\n", declared(0..vars), formula(predicate).ok_or(NOT_LINEAR)?))
    };
    let leaving =
        |count: usize| Predicate::any(relations.moves.iter().filter(|rule| rule.0 == count).map(|rule| rule.1.clone()));
    let open = relations.end.clone().negated();
    let (p, t, value) = (names(0..arity), names(arity..2 * arity), 2 * arity);
    let mut script = "; Every check below must answer unsat. The variables x0, x1, ... are the coordinates.\n\
        ; For a solver other than z3, write each check-sat-using as (check-sat).\n(set-logic LIA)\n"
        .to_owned();
    script += &define("playable", arity, &relations.playable())?;
    script += &define("move", 2 * arity, &Predicate::all([open.clone(), leaving(1)]))?;
    script += &define("vanishes", arity, &Predicate::all([open, leaving(0)]))?;
    script += &define("law", arity + usize::from(law.measure == Measure::Grundy), &stated)?;
    for var in 0..2 * arity + 2 {
        script += &format!("(declare-const x{var} Int)\n(assert (>= x{var} 0))\n");
    }
    let reaches = |wanted: &str| exists(arity..2 * arity, &format!("(move {p} {t}) (playable {t}) {wanted}"));
    let checks = match (law.measure, misere) {
        (Measure::Outcome, false) => {
            let wins = format!("(or (vanishes {p}) {})", reaches(&format!("(law {t})")));
            vec![
                ("a losing position has a move to a losing one", format!("(law {p}) {wins}")),
                ("a winning position has none", format!("(not (law {p})) (not {wins})")),
            ]
        }
        (Measure::Outcome, true) => {
            let wins = format!("(or {} (not (or (vanishes {p}) {})))", reaches(&format!("(law {t})")), reaches("true"));
            vec![
                ("a losing position is over, or has a move to a losing one", format!("(law {p}) {wins}")),
                ("a winning position is not over, and has none", format!("(not (law {p})) (not {wins})")),
            ]
        }
        (Measure::Grundy, _) => {
            let offers =
                |var: Var| format!("(or (and (vanishes {p}) (= x{var} 0)) {})", reaches(&format!("(law {t} x{var})")));
            vec![
                (
                    "the law gives no value",
                    format!("(not {})", exists(value..value + 1, &format!("(law {p} x{value})"))),
                ),
                ("a move keeps the value", format!("(law {p} x{value}) {}", offers(value))),
                (
                    "a smaller value is not reached",
                    format!("(law {p} x{value}) (< x{} x{value}) (not {})", value + 1, offers(value + 1)),
                ),
            ]
        }
    };
    let endless = formula(&violations).ok_or(NOT_LINEAR)?;
    for (failure, conditions) in checks.into_iter().chain([("a move does not lower the ranking", endless)]) {
        script += &format!(
            "; Could it be that {failure}?\n(push 1)\n(assert (and (playable {p}) {conditions}))\n{CHECK}\n(pop 1)\n"
        );
    }
    Ok(script)
}
