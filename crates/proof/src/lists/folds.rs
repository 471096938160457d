//! Binds a variable in a fold, and puts a number in a variable's place.

use rustc_hash::FxHashMap;
use sprague_core::budget::{Stop, deeper};

use super::terms::{Fact, Fold, MOST_NODES, Node, Terms};
use crate::structure::{Linear, Var};

/// It rebuilds each node, so that the new ones are simplified too.
pub struct Substitution {
    var: Var,
    value: Linear,
    numbers: FxHashMap<Var, Linear>,
    facts: FxHashMap<Var, Fact>,
}

impl Substitution {
    pub fn new(var: Var, value: Linear) -> Self {
        Substitution { var, value, numbers: FxHashMap::default(), facts: FxHashMap::default() }
    }

    fn may_change(&self, node: Var, terms: &Terms) -> bool {
        match terms.node(self.var) {
            Node::Bound(height) => terms.scope(node).free >> height & 1 == 1,
            _ => node >= self.var,
        }
    }

    pub fn number(&mut self, form: &Linear, terms: &mut Terms) -> Linear {
        let start = Linear::constant(form.constant.clone());
        form.terms().iter().fold(start, |sum, (var, factor)| sum + self.term(*var, terms).times(factor))
    }

    pub fn fact(&mut self, fact: Fact, terms: &mut Terms) -> Fact {
        if !self.may_change(fact.node, terms) {
            return fact;
        }
        let stated = self.facts.get(&fact.node).copied().unwrap_or_else(|| match terms.node(fact.node).clone() {
            Node::All(facts) => {
                let facts: Vec<Fact> = facts.into_iter().map(|fact| deeper(|| self.fact(fact, terms))).collect();
                terms.all(facts)
            }
            Node::Zero(form) => {
                let form = self.number(&form, terms);
                terms.equal(&form, &Linear::default())
            }
            Node::AtLeastZero(form) => {
                let form = self.number(&form, terms);
                !terms.less(&form, &Linear::default())
            }
            _ => Fact::TRUE,
        });
        self.facts.insert(fact.node, stated);
        if fact.is_denied { !stated } else { stated }
    }

    fn term(&mut self, var: Var, terms: &mut Terms) -> Linear {
        match self.numbers.get(&var) {
            _ if var == self.var => return self.value.clone(),
            _ if !self.may_change(var, terms) => return Linear::var(var),
            Some(known) => return known.clone(),
            None => {}
        }
        let new = deeper(|| match terms.node(var).clone() {
            Node::Apply(function, arguments) => {
                let arguments = arguments.iter().map(|argument| self.number(argument, terms)).collect();
                terms.apply(function, arguments)
            }
            Node::Quotient(form, divisor) => {
                let form = self.number(&form, terms);
                terms.quotient(&form, &divisor)
            }
            Node::Choice(test, then, otherwise) => {
                let (test, [then, otherwise]) =
                    (self.fact(test, terms), [then, otherwise].map(|it| self.number(&it, terms)));
                terms.choice(test, then, otherwise)
            }
            Node::Fold(fold, height, present, value) => {
                let node = Node::Fold(fold, height, self.fact(present, terms), self.number(&value, terms));
                Linear::var(terms.intern(node))
            }
            _ => Linear::var(var),
        });
        self.numbers.insert(var, new.clone());
        new
    }
}

impl Terms {
    /// Over an unknown. Its height is above all inside, so no inner fold captures the variable, and folds that differ
    /// only in their unknowns are one node.
    pub fn fold(&mut self, fold: Fold, unknown: Var, present: Fact, value: &Linear) -> Result<Linear, Stop> {
        let height = 1 + value.vars().chain([present.node]).map(|var| self.scope(var).height).max().unwrap_or(0);
        if height >= u64::BITS || self.len() > MOST_NODES {
            return Err(Stop::Digits);
        }
        let binding = &mut Substitution::new(unknown, Linear::var(self.intern(Node::Bound(height))));
        let node = Node::Fold(fold, height, binding.fact(present, self), binding.number(value, self));
        Ok(Linear::var(self.intern(node)))
    }

    /// That the fact holds for some value of the unknown. It must fail for all but finitely many.
    pub fn exists(&mut self, unknown: Var, fact: Fact) -> Result<Fact, Stop> {
        let witness = self.fold(Fold::Best, unknown, fact, &Linear::default())?;
        Ok(Substitution::new(unknown, witness).fact(fact, self))
    }

    /// Whether a fold applies at an index, and its value there.
    pub fn instance(&mut self, fold: Var, index: &Linear) -> (Fact, Linear) {
        let Node::Fold(_, height, present, value) = self.node(fold).clone() else {
            return (Fact::FALSE, index.clone());
        };
        let opening = &mut Substitution::new(self.intern(Node::Bound(height)), index.clone());
        (opening.fact(present, self), opening.number(&value, self))
    }

    /// The nodes that a fact is made of, in ascending order.
    pub fn parts_of(&self, fact: Fact) -> Vec<Var> {
        let mut is_part = vec![false; fact.node + 1];
        is_part[fact.node] = true;
        for var in (0..=fact.node).rev() {
            if is_part[var] {
                self.node(var).children().into_iter().for_each(|child| is_part[child] = true);
            }
        }
        (0..=fact.node).filter(|&var| is_part[var]).collect()
    }
}
