//! Writes a tree in the rule language.

use sprague_core::game::{Builtin, Comparison, Expr, ExprKind, Formula, Operator, Param};

use super::Vocabulary;
use super::aggregate::{Aggregate, Pick};
use super::check::{Check, Operand};
use super::stream::{call, length, only};
use super::tree::{Combination, Feature, Term, Tree};
use super::view::Step;

fn picked(list: &Expr, pick: Pick) -> Expr {
    match pick {
        Pick::Least => call(Builtin::Min, list.clone()),
        Pick::Greatest => call(Builtin::Max, list.clone()),
        Pick::At(at @ 0..) => list.clone().item(at.into()),
        Pick::At(at) => list.clone().item(length(list).plus(at)),
        Pick::Middle => list.clone().item(length(list) / 2),
    }
}

impl Vocabulary {
    /// No name in it hides one of these parameters.
    pub fn formula(&self, tree: &Tree, params: &[Param]) -> Formula {
        Formula::new(self.tree(tree), &self.coordinates, params)
    }

    fn tree(&self, tree: &Tree) -> Expr {
        let each = |parts: &[Tree]| parts.iter().map(|part| self.tree(part)).collect::<Vec<Expr>>();
        match tree {
            Tree::Number(number) => (*number).into(),
            Tree::Term(term) => self.term(term),
            Tree::Remainder(term, offset, modulus) => self.term(term).plus(*offset) % *modulus,
            Tree::Xor(pair) => self.tree(&pair[0]).binary(Operator::Xor, self.tree(&pair[1])),
            Tree::Truth(true) => Expr::all([]),
            Tree::Truth(false) => Expr::any([]),
            Tree::Holds(term, check) => self.atom(term, *check),
            Tree::Alike(pair) => match tree.as_parity() {
                Some((terms, rest)) => {
                    (terms.into_iter().fold(None, |sum, term| Some(self.added(sum, term))).unwrap_or(0.into()) % 2)
                        .equals(rest)
                }
                None => self.tree(&pair[0]).equals(self.tree(&pair[1])),
            },
            Tree::All(parts) => Expr::all(each(parts)),
            Tree::Any(parts) => Expr::any(each(parts)),
            Tree::Choice(parts) => ExprKind::If(Box::new(parts.each_ref().map(|part| self.tree(part)))).into(),
        }
    }

    fn added(&self, sum: Option<Expr>, term: &Term) -> Expr {
        match (sum, &term.second) {
            (None, _) => self.term(term),
            (Some(sum), Some((Combination::Sum, second))) => sum + self.feature(&term.first) + self.feature(second),
            (Some(sum), Some((Combination::Difference, second))) => {
                sum + self.feature(&term.first) - self.feature(second)
            }
            (Some(sum), _) => sum + self.term(term),
        }
    }

    fn atom(&self, term: &Term, check: Check) -> Expr {
        if let Some((steps, of_item, is_any)) = term.as_quantifier(check) {
            let of_item = if is_any { of_item } else { of_item.negated() };
            return call(if is_any { Builtin::Any } else { Builtin::All }, self.passing(steps, of_item));
        }
        match (&term.second, check) {
            (
                Some((combination @ (Combination::Difference | Combination::Excess), second)),
                Check { modulus: None, sign, operand: Operand::Number(number) },
            ) => {
                let first = self.feature(&term.first).times(if *combination == Combination::Excess { 2 } else { 1 });
                first.compare(sign, self.feature(second).plus(number))
            }
            _ => self.checked(self.term(term), check),
        }
    }

    fn term(&self, term: &Term) -> Expr {
        let a = self.feature(&term.first);
        let Some((combination, b)) = term.second.as_ref().map(|(how, second)| (how, self.feature(second))) else {
            return a;
        };
        match combination {
            Combination::Sum => a + b,
            Combination::Difference => a - b,
            Combination::Excess => a.times(2) - b,
            Combination::Distance => call(Builtin::Abs, a - b),
            Combination::Least => Expr::call(Builtin::Min, [a, b]),
            Combination::Greatest => Expr::call(Builtin::Max, [a, b]),
            Combination::Xor => a.binary(Operator::Xor, b),
            Combination::Product => a * b,
            Combination::RemainderPast => a % (call(Builtin::Abs, b) + 1),
            Combination::Quotient => a / Expr::call(Builtin::Max, [b, 1.into()]),
            Combination::Remainder => a % Expr::call(Builtin::Max, [b, 1.into()]),
        }
    }

    /// For each item of the view, whether it passes.
    fn passing(&self, steps: &[Step], check: Check) -> Expr {
        self.items(self.view(steps)).map(|item| self.checked(item, check)).whole()
    }

    fn feature(&self, feature: &Feature) -> Expr {
        let (steps, aggregate) = match feature {
            Feature::Beside(at) => return self.operand(Operand::Beside(*at)),
            Feature::Mapped(inner, map) => return self.mapped(self.feature(inner), *map),
            Feature::Of(steps, aggregate) => (steps, *aggregate),
        };
        let list = self.view(steps).whole();
        match aggregate {
            Aggregate::Length => length(&list),
            Aggregate::Sum => call(Builtin::Sum, list),
            Aggregate::NimSum => call(Builtin::NimSum, list),
            Aggregate::BitOr => call(Builtin::BitOr, list),
            Aggregate::BitAnd => call(Builtin::BitAnd, list),
            Aggregate::Gcd => call(Builtin::Gcd, list),
            Aggregate::Mex => call(Builtin::Mex, list),
            Aggregate::MexFromOne => call(Builtin::Mex, only(0) + list),
            Aggregate::Inversions => call(Builtin::Inversions, list),
            Aggregate::Item(pick) => picked(&list, pick),
            Aggregate::CountOf(pick) => Expr::call(Builtin::Count, [list.clone(), picked(&list, pick)]),
            Aggregate::PlaceOf(pick) => Expr::call(Builtin::Index, [list.clone(), picked(&list, pick)]),
            Aggregate::CountOfNimSum => Expr::call(Builtin::Count, [list.clone(), call(Builtin::NimSum, list)]),
            Aggregate::Count(Check { modulus: None, sign: Comparison::Equal, operand }) => {
                Expr::call(Builtin::Count, [list, self.operand(operand)])
            }
            Aggregate::Count(check) => call(Builtin::Sum, self.passing(steps, check)),
            Aggregate::Streaks(check, width) => {
                call(Builtin::Sum, self.streaks(self.view(steps), &vec![check; width as usize]))
            }
            Aggregate::Turns(first, next) => call(Builtin::Sum, self.streaks(self.view(steps), &[first, next])),
            Aggregate::Leading(check) => Expr::call(Builtin::Index, [self.passing(steps, check) + only(0), 0.into()]),
        }
    }
}
