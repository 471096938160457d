//! Finds what a proof about lists needs beside its law: hints that point to a winning move, invariants and ranks.
//! The hints also give a move on a list that is too long to try them all.

mod candidates;
mod conditions;
mod hints;
mod scope;
#[cfg(test)]
mod tests;

use sprague_core::budget::{Budget, Meter};
use sprague_core::game::{
    Binder, Clause, Collection, Comparison, Comprehension, Expr, ExprKind, Halt, Int, Moves, Position, Program, Rule,
    Ruleset, Status,
};
use sprague_proof::law::{Form, Law, Measure};
use sprague_proof::lists::{Hint, Sketch};
use sprague_proof::{Attempt, ByComparison, ByListInduction};

use self::hints::Cover;
use crate::finding::MoveQuery;
use crate::knowledge::Knowledge;
use crate::moves::{most_listed, moves_by_rules};
use crate::{attempt, policy};

/// The law, or why there is no proof. The formula fits `positions`, which are small, with the smallest first.
pub fn prove(
    known: &mut Knowledge,
    form: &Form,
    measure: Measure,
    positions: &[Position],
    budget: &Budget,
) -> Result<Result<Law, String>, Halt> {
    const TOO_LONG: &str = "no induction over all lengths was found within the limit";
    let (Form::Formula(formula, _), Some(program), Some(prover)) = (form, known.game.program(), &mut known.prover)
    else {
        return Ok(Err("brute force proves nothing".to_owned()));
    };
    let budget = &policy::lists::LIST_INDUCTION.of(budget);
    if let Some(law) = known.laws.proved(measure)
        && let Ok(Attempt::Proved(law)) = prover.prove(&ByComparison { formula, measure, law }, budget)
    {
        return Ok(Ok(law));
    }
    let cover = Cover { program, misere: known.game.misere, form, measure };
    let hints = cover.hints(formula, positions, &policy::lists::HINTS.of(budget))?;
    known.hints.insert(formula.to_string(), hints.clone());
    let sketch = &Sketch { hints, invariants: conditions::invariants(program), ranking: conditions::ranks(program) };
    Ok(match attempt(prover.prove(&ByListInduction { form, measure, sketch }, budget).map_err(Halt::from))? {
        Ok(Attempt::Proved(law)) => Ok(law),
        Ok(Attempt::Open(reason)) => Err(reason),
        _ => Err(TOO_LONG.to_owned()),
    })
}

/// For a law of lists: all moves if they are few, and otherwise those that its hints point to. Says whether that did.
pub fn hinted_moves(
    known: &Knowledge,
    law: &Law,
    query: &MoveQuery,
    moves: &mut Moves,
    budget: &Budget,
) -> Result<bool, Halt> {
    let (Form::Formula(formula, _), Some(program)) = (law.form(), known.game.program()) else { return Ok(false) };
    let Some(hints) = known.hints.get(&formula.source.text) else { return Ok(false) };
    let cover = Cover { program, misere: known.game.misere, form: law.form(), measure: law.measure() };
    let (position, target) = (query.position, &Some(query.target.clone()));
    moves.limit = most_listed(query);
    let is_right = &mut |parts: &[Position], meter: &mut Meter| cover.is_right(parts, target, meter);
    if !program.splits()
        && attempt(moves_by_rules(program, position, moves, &policy::FIRST_LISTING.of(budget), is_right))?.is_ok()
    {
        return Ok(true);
    }
    moves.count = None;
    let is_open = program.status(position, &mut budget.meter())? == Status::Open;
    if moves.listed.is_empty() && is_open {
        let (rules, brief) =
            (hinted_rules(program, hints, query.target), policy::lists::hinted_move(position.items()).of(budget));
        if let Ok(Some(parts)) = attempt(cover.right_move(&rules, position, target, &brief).map_err(Halt::from))? {
            moves.list(parts);
        }
    }
    Ok(!moves.listed.is_empty())
}

/// Each has only the move that its hint points to.
fn hinted_rules(program: &Program, hints: &[Hint], target: &Int) -> Vec<Rule> {
    let rules = hints.iter().map(|hint| {
        let choices = hint.choices.iter().map(|choice| {
            let slots = choice.coordinates.len() - 1;
            let names: Vec<Expr> = (0..slots).map(Expr::slot).chain([target.into()]).collect();
            choice.body.clone().at(&names, slots)
        });
        with_members(program, &program.rules[hint.rule], choices)
    });
    rules.collect()
}

/// The rule, with each loop at one member, if its collection holds that.
pub fn with_members(program: &Program, rule: &Rule, mut members: impl Iterator<Item = Expr>) -> Rule {
    let (mut rule, mut slots) = (rule.clone(), program.coordinates.len());
    for clause in &mut rule.clauses {
        if let Clause::For(binder, collection) = clause
            && let Some(member) = members.next()
        {
            let (one, outer) =
                (Binder { names: vec![String::new()], ..*binder }, Vec::from_iter((0..slots).map(Expr::slot)));
            let is_member = Expr::slot(slots).compare(Comparison::In, collection.clone().at(&outer, slots + 1));
            let clauses = vec![Clause::Let(one, member), Clause::If(is_member)];
            *collection =
                ExprKind::Comprehension(Collection::List, Comprehension { item: Box::new(Expr::slot(slots)), clauses })
                    .into();
        }
        slots += clause.names().len();
    }
    rule
}
