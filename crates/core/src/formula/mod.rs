//! Formulas as trees: the one way to build, rewrite, print and compare them.
//!
//! A tree is an [`Expr`] whose names are resolved. Its first slots are the position's coordinates.

mod build;
mod normal;
mod parameters;
mod print;
mod specialise;
mod start;
mod start_formula;
mod substitute;
#[cfg(test)]
mod tests;

pub use normal::Normal;
pub use specialise::{Specialisation, specialised, specialised_formula};

use std::fmt;
use std::sync::Arc;

use crate::game::{Definitions, Expr, ExprKind, Formula, Helper, Param, Source};
use crate::syntax::parse_formula;

impl Formula {
    /// For a tree that calls no helper.
    pub fn new(body: Expr, coordinates: &[String], params: &[Param]) -> Self {
        Formula::printed(body, coordinates, Definitions { params: params.to_vec(), helpers: Vec::new() }, 0)
    }

    /// A function of the position that may call itself, as helper 0.
    pub fn recursive(name: &str, body: Expr, coordinates: &[String]) -> Self {
        let call = Expr::helper(0, (0..coordinates.len()).map(Expr::slot));
        Formula::with_function((name, body), call, coordinates, &[])
    }

    /// For a tree that calls one function of as many numbers as the position has, as helper 0.
    pub fn with_function((name, function): (&str, Expr), body: Expr, coordinates: &[String], params: &[Param]) -> Self {
        let (name, arguments) = (name.to_owned(), coordinates.to_vec());
        let helpers = vec![Helper { name, arguments, body: function, source: Source::new("", "") }];
        Formula::printed(body, coordinates, Definitions { params: params.to_vec(), helpers }, 0)
    }

    /// The same text, where the parameters have these values.
    pub fn with_params(&self, params: &[Param]) -> Self {
        let definitions = Definitions { params: params.to_vec(), helpers: self.definitions.helpers.clone() };
        Formula { definitions, ..self.clone() }
    }

    /// The same helpers around another body.
    pub fn map(&self, change: impl FnOnce(Expr) -> Expr) -> Self {
        Formula::printed(
            change(self.body.clone()),
            &self.coordinates,
            self.definitions.clone(),
            self.first_own_helper(),
        )
    }

    /// The same tree, with other names for the coordinates.
    pub fn renamed(&self, coordinates: &[String]) -> Self {
        Formula::printed(self.body.clone(), coordinates, self.definitions.clone(), self.first_own_helper())
    }

    /// Whether its text means the same beside these definitions, where names may hide each other, and within the limits
    /// of the language.
    pub fn can_be_typed(&self, outer: &Definitions) -> bool {
        let may_hide = !outer.helpers.is_empty() || outer.params.iter().any(|it| self.coordinates.contains(&it.name));
        parse_formula(self.source.clone(), &self.coordinates, outer)
            .is_ok_and(|read| !may_hide || Normal::of_formula(&read) == Normal::of_formula(self))
    }

    /// The helpers before this one are those of the rules.
    fn first_own_helper(&self) -> usize {
        self.definitions.helpers.iter().take_while(|helper| !Arc::ptr_eq(&helper.source, &self.source)).count()
    }

    /// The helpers that the formula itself defines.
    pub fn own_helpers(&self) -> &[Helper] {
        &self.definitions.helpers[self.first_own_helper()..]
    }

    /// Appends its own helpers to the definitions, and gives its body as one that calls them there.
    pub fn add_helpers_to(&self, definitions: &mut Definitions) -> Expr {
        let (first_own, outer) = (self.first_own_helper(), definitions.helpers.len());
        let renumbered = |mut expr: Expr| {
            let mut pending = vec![&mut expr];
            while let Some(expr) = pending.pop() {
                if let ExprKind::Helper(helper, _) = &mut expr.kind
                    && *helper >= first_own
                {
                    *helper = *helper - first_own + outer;
                }
                pending.extend(expr.children_mut());
            }
            expr
        };
        let own = self.own_helpers().iter().map(|it| Helper { body: renumbered(it.body.clone()), ..it.clone() });
        definitions.helpers.extend(own);
        renumbered(self.body.clone())
    }

    /// The helper that the formula does nothing but call on the position, if there is one.
    pub fn sole_function(&self) -> Option<&Helper> {
        let (ExprKind::Helper(_, arguments), [helper]) = (&self.body.kind, self.own_helpers()) else { return None };
        let is_in_place = |(at, argument): (usize, &Expr)| matches!(argument.kind, ExprKind::Slot(slot) if slot == at);
        (helper.arguments == self.coordinates && arguments.iter().enumerate().all(is_in_place)).then_some(helper)
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.source.text)
    }
}
