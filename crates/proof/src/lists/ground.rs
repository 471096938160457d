//! Hands facts to the solver of linear arithmetic, with each term as a variable and its definition as clauses.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use sprague_core::budget::{Stop, deeper};
use sprague_core::game::Int;

use super::terms::{Fact, Function, Node, Terms};
use crate::sat::{Literal, Model, Problem};
use crate::structure::{Linear, Var};

pub struct Ground {
    pub terms: Terms,
    pub problem: Problem,
    literals: FxHashMap<Var, Literal>,
    defined: FxHashSet<Var>,
    /// The folds and applications met so far. What they mean takes lemmas.
    pub met: Vec<Var>,
}

impl Ground {
    pub fn new(terms: Terms) -> Self {
        let (literals, defined) = Default::default();
        Ground { terms, problem: Problem::default(), literals, defined, met: Vec::new() }
    }

    /// That one of the facts holds.
    pub fn require(&mut self, facts: impl IntoIterator<Item = Fact>) -> Result<(), Stop> {
        let facts: Vec<Fact> = facts.into_iter().collect();
        if !facts.contains(&Fact::TRUE) {
            let clause = facts.into_iter().map(|fact| self.literal(fact)).collect::<Result<Vec<_>, _>>()?;
            self.problem.require(clause);
        }
        Ok(())
    }

    /// Applications whose arguments have equal values in the model, though they have not.
    pub fn incongruent(&self, model: &Model) -> Vec<[Var; 2]> {
        let (mut firsts, mut pairs) = (BTreeMap::<(Function, Vec<Int>), Var>::new(), Vec::new());
        for &var in &self.met {
            let Node::Apply(function, arguments) = self.terms.node(var) else { continue };
            let first = *firsts.entry((*function, arguments.iter().map(|it| model.value(it)).collect())).or_insert(var);
            if model.value(&Linear::var(first)) != model.value(&Linear::var(var)) {
                pairs.push([first, var]);
            }
        }
        pairs
    }

    /// For two applications of one function.
    pub fn require_congruence(&mut self, [one, other]: [Var; 2]) -> Result<(), Stop> {
        let (Node::Apply(_, left), Node::Apply(_, right)) = (self.terms.node(one), self.terms.node(other)) else {
            return Ok(());
        };
        let gaps: Vec<Linear> = left.iter().zip(right).map(|(left, right)| left.clone() - right.clone()).collect();
        let mut clause = vec![self.is_zero(Linear::var(one) - Linear::var(other))?];
        for gap in gaps {
            clause.push(!self.is_zero(gap)?);
        }
        self.problem.require(clause);
        Ok(())
    }

    /// Unlike a fact, this is never simplified by what it is to establish.
    pub fn is_zero(&mut self, form: Linear) -> Result<Literal, Stop> {
        let sides = vec![self.at_least_zero(-form.clone())?, self.at_least_zero(form)?];
        Ok(self.conjunction(sides))
    }

    fn at_least_zero(&mut self, form: Linear) -> Result<Literal, Stop> {
        form.vars().try_for_each(|var| self.define(var))?;
        self.problem.at_least_zero(form)
    }

    fn conjunction(&mut self, parts: Vec<Literal>) -> Literal {
        let whole = self.problem.boolean();
        parts.iter().for_each(|&part| self.problem.require([!whole, part]));
        self.problem.require(parts.into_iter().map(|part| !part).chain([whole]));
        whole
    }

    fn literal(&mut self, fact: Fact) -> Result<Literal, Stop> {
        let stated = match (self.literals.get(&fact.node), self.terms.node(fact.node).clone()) {
            (Some(&known), _) => known,
            (_, Node::AtLeastZero(form)) => self.at_least_zero(form)?,
            (_, Node::Zero(form)) => self.is_zero(form)?,
            (_, Node::All(facts)) => {
                let parts = facts.into_iter().map(|fact| deeper(|| self.literal(fact))).collect::<Result<_, _>>()?;
                self.conjunction(parts)
            }
            _ => self.conjunction(Vec::new()),
        };
        self.literals.insert(fact.node, stated);
        Ok(if fact.is_denied { !stated } else { stated })
    }

    fn define(&mut self, var: Var) -> Result<(), Stop> {
        if !self.defined.insert(var) {
            return Ok(());
        }
        let itself = Linear::var(var);
        // Forms that are at least 0 where a fact holds.
        let mut bounds = Vec::from_iter(self.terms.is_natural(var).then(|| (Fact::TRUE, itself.clone())));
        match self.terms.node(var).clone() {
            Node::Quotient(form, divisor) => {
                let remainder = form - itself.times(&divisor);
                bounds.extend([(-remainder.clone()).plus(divisor - 1), remainder].map(|form| (Fact::TRUE, form)));
            }
            Node::Choice(test, then, otherwise) => {
                for (fact, value) in [(test, then), (!test, otherwise)] {
                    bounds.extend([(fact, itself.clone() - value.clone()), (fact, value - itself.clone())]);
                }
            }
            Node::Apply(function, arguments) => {
                arguments.iter().flat_map(Linear::vars).try_for_each(|var| deeper(|| self.define(var)))?;
                bounds.extend((function == Function::Bit).then(|| (Fact::TRUE, (-itself).plus(1))));
                self.met.push(var);
            }
            Node::Fold(..) => self.met.push(var),
            _ => {}
        }
        for (fact, form) in bounds {
            let clause = deeper(|| Ok::<_, Stop>([!self.literal(fact)?, self.at_least_zero(form)?]))?;
            self.problem.require(clause);
        }
        Ok(())
    }
}
