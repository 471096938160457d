//! Writes and reads formulas in the names that are bound at some place of the rules.

use sprague_core::game::{Expr, Formula, Program, Source};
use sprague_core::syntax::parse_formula;

/// Names, and the means to write and read formulas in them. The list is the coordinate `row`.
pub struct Scope<'a> {
    pub program: &'a Program,
    pub names: Vec<String>,
    pub row: usize,
}

pub fn slots(count: usize) -> Vec<Expr> {
    (0..count).map(Expr::slot).collect()
}

impl Scope<'_> {
    pub fn read(&self, text: &str) -> Option<Formula> {
        parse_formula(Source::new("a hint", text), &self.names, &self.program.definitions).ok()
    }

    /// In brackets. The tree is over the first `count` names, and then these.
    pub fn written(&self, tree: &Expr, count: usize, more: &[&str]) -> String {
        let names = self.names.iter().cloned().chain(more.iter().map(|&name| name.to_owned()));
        let own = slots(count).into_iter().chain((self.names.len()..).take(more.len()).map(Expr::slot));
        let tree = tree.clone().at(&own.collect::<Vec<_>>(), self.names.len() + more.len());
        let text = self.read("0").map(|blank| blank.renamed(&names.collect::<Vec<_>>()).map(|_| tree).to_string());
        format!("({})", text.unwrap_or_default())
    }

    pub fn unused(&self, name: &str) -> String {
        self.program.definitions.free_name(name, &self.names)
    }

    pub fn numbers_beside(&self) -> impl Iterator<Item = &String> {
        self.program.coordinates.iter().enumerate().filter(|(at, _)| *at != self.row).map(|(_, name)| name)
    }
}
