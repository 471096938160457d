//! A law of heaps, said of the lists whose items play that game independently.

use std::sync::Arc;

use sprague_core::game::{Binder, Builtin, Clause, Collection, Comparison, Comprehension, Expr, ExprKind, Game, Span};

use super::{Form, Law, Measure};
use crate::theorem::Principle;

/// The built-in, over this value of each item.
fn over_items(builtin: Builtin, value: Expr, name: &str) -> Expr {
    if value.is_slot(0) {
        return Expr::call(builtin, [value]);
    }
    let clauses = vec![Clause::For(Binder { names: vec![name.to_owned()], span: Span::default() }, Expr::slot(0))];
    let each = Comprehension { item: Box::new(value.at(&[Expr::slot(1)], 2)), clauses };
    Expr::call(builtin, [ExprKind::Comprehension(Collection::List, each).into()])
}

impl Law {
    /// For a law of the Grundy values. In misere play the heaps must play a subtraction game, and there may be no form.
    pub fn form_for_lists(self: &Arc<Self>, game: &Game) -> Option<Form> {
        let name = &game.definitions().free_name("x", &[]);
        let total = |value: Expr| match over_items(Builtin::NimSum, value.clone(), name) {
            xor if game.misere => xor.equals(over_items(Builtin::All, value.compare(Comparison::Less, 2), name)),
            xor => xor,
        };
        let formula = self.formula().map(|it| it.renamed(game.rules.coordinates().unwrap_or_default()).map(total));
        match formula.filter(|formula| formula.can_be_typed(game.definitions())) {
            Some(formula) => Some(Form::Formula(Arc::new(formula), Measure::asked(false, game))),
            None => (!game.misere).then(|| Form::Items(self.clone())),
        }
    }

    pub fn reasoning_for_lists(&self, misere: bool) -> Vec<String> {
        let sum = format!(
            "A move changes one item and looks at no other, so the list is a sum of heaps with {}.",
            self.text()
        );
        let principle = misere.then(|| Principle::MisereNim.statement().to_owned());
        [sum].into_iter().chain(self.reasoning.iter().cloned()).chain(principle).collect()
    }
}
