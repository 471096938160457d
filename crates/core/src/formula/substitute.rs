//! Puts trees in the place of others.

use crate::budget::deeper;
use crate::game::{Clause, Comprehension, Effect, Expr, ExprKind, Rule};

impl Comprehension {
    fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        self.clauses.iter_mut().map(Clause::expr_mut).chain([&mut *self.item])
    }
}

impl Clause {
    fn expr_mut(&mut self) -> &mut Expr {
        let (Clause::For(_, expr) | Clause::Let(_, expr) | Clause::If(expr)) = self;
        expr
    }
}

impl Rule {
    /// In the order of [`Rule::exprs`].
    pub fn exprs_mut(&mut self) -> impl Iterator<Item = &mut Expr> {
        let results = match &mut self.effect {
            Effect::Move(parts) => parts.iter_mut().collect(),
            Effect::MoveToEach(each) => each.exprs_mut().collect(),
            Effect::End | Effect::Win | Effect::Illegal => Vec::new(),
        };
        self.clauses.iter_mut().map(Clause::expr_mut).chain(results)
    }
}

impl Expr {
    /// In the order of [`Expr::children`].
    pub fn children_mut(&mut self) -> Vec<&mut Expr> {
        use ExprKind::*;
        match &mut self.kind {
            Constant(_) | Name(_) | Slot(_) | Param(_) => Vec::new(),
            Apply(_, items) | Builtin(_, items) | Helper(_, items) | Compare(items, _) => items.iter_mut().collect(),
            And(items) | Or(items) | Collection(_, items) => items.iter_mut().collect(),
            Binary(_, pair) | Index(pair) => pair.iter_mut().collect(),
            Not(inner) => vec![inner],
            If(parts) => parts.iter_mut().collect(),
            Range(first, last) => [&mut **first].into_iter().chain(last.as_deref_mut()).collect(),
            Comprehension(_, each) => each.exprs_mut().collect(),
        }
    }

    /// Replaces each outermost part for which `replacement` has a tree. That must bind no names.
    pub fn replace(&mut self, replacement: &dyn Fn(&ExprKind) -> Option<Expr>) {
        match replacement(&self.kind) {
            Some(new) => self.kind = new.kind,
            None => self.children_mut().into_iter().for_each(|child| deeper(|| child.replace(replacement))),
        }
    }

    /// With these trees for its coordinates, which take their values from the first `slots` slots.
    pub fn at(mut self, coordinates: &[Expr], slots: usize) -> Self {
        self.replace(&|kind| match *kind {
            // Later slots are the tree's own variables, which follow those of the new position.
            ExprKind::Slot(slot) => {
                Some(coordinates.get(slot).cloned().unwrap_or_else(|| Expr::slot(slot - coordinates.len() + slots)))
            }
            _ => None,
        });
        self
    }
}
