//! A law of heaps, said of the lists whose items play that game independently.

use std::sync::Arc;

use sprague_core::game::{Binder, Builtin, Clause, Collection, Comprehension, Expr, ExprKind, Game, Span};

use super::{Form, Law, Measure};

impl Law {
    /// For a law of the Grundy values.
    pub fn form_for_lists(self: &Arc<Self>, game: &Game) -> Form {
        let total = |value: Expr| {
            let each = Clause::For(Binder { names: vec!["x".to_owned()], span: Span::default() }, Expr::slot(0));
            let values = match value.kind {
                ExprKind::Slot(0) => value,
                _ => {
                    let item = Box::new(value.at(&[Expr::slot(1)], 2));
                    ExprKind::Comprehension(Collection::List, Comprehension { item, clauses: vec![each] }).into()
                }
            };
            Expr::call(Builtin::NimSum, [values])
        };
        let formula = self.formula().map(|formula| formula.renamed(game.rules.coordinates().unwrap_or_default()).map(total));
        match formula.filter(|formula| formula.can_be_typed(game.definitions())) {
            Some(formula) => Form::Formula(Arc::new(formula), Measure::Grundy),
            None => Form::Items(self.clone()),
        }
    }

    pub fn reasoning_for_lists(&self) -> Vec<String> {
        let follows = format!("A move changes one item and looks at no other, so the list is a sum of heaps with {}.", self.text());
        [follows].into_iter().chain(self.reasoning.iter().cloned()).collect()
    }
}
