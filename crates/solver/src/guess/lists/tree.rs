//! Guesses as trees of features, and their values on words.

use std::rc::Rc;

use sprague_core::game::Comparison;

use super::Example;
use super::aggregate::Aggregate;
use super::check::Check;
use super::view::{Map, Step};

#[derive(Clone, Debug, PartialEq)]
pub enum Feature {
    Beside(usize),
    Of(Rc<[Step]>, Aggregate),
    /// Of a feature that is never negative.
    Mapped(Rc<Feature>, Map),
}

/// Of two features. A divisor counts as at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Combination {
    Sum,
    Difference,
    /// Twice the first, less the second.
    Excess,
    Distance,
    Least,
    Greatest,
    Xor,
    Product,
    Quotient,
    Remainder,
    /// By one more than the second.
    RemainderPast,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub first: Feature,
    pub second: Option<(Combination, Feature)>,
}

/// A condition is 1 where it holds, and 0 elsewhere.
#[derive(Clone, Debug, PartialEq)]
pub enum Tree {
    Number(i64),
    Term(Term),
    /// Of the term plus the first number, by the second.
    Remainder(Term, i64, i64),
    Xor(Box<[Tree; 2]>),
    Truth(bool),
    Holds(Term, Check),
    /// Both conditions hold, or neither does.
    Alike(Box<[Tree; 2]>),
    All(Vec<Tree>),
    Any(Vec<Tree>),
    Choice(Box<[Tree; 3]>),
}

impl Feature {
    pub fn length() -> Self {
        Feature::Of(Rc::new([]), Aggregate::Length)
    }

    pub fn value(&self, example: &Example) -> Option<i64> {
        match self {
            Feature::Beside(at) => Some(example.beside[*at]),
            Feature::Mapped(inner, map) => Some(map.of(inner.value(example)?, example)),
            Feature::Of(steps, aggregate) => {
                let mut view: Option<Vec<i64>> = None;
                for step in steps.iter() {
                    let mut next = Vec::with_capacity(example.row.len() + 1);
                    step.apply(view.as_ref().unwrap_or(&example.row), example, &mut next)?;
                    view = Some(next);
                }
                aggregate.of(view.as_ref().unwrap_or(&example.row), example)
            }
        }
    }
}

impl From<Feature> for Term {
    fn from(first: Feature) -> Self {
        Term { first, second: None }
    }
}

impl Combination {
    #[inline(always)]
    pub fn of(self, a: i64, b: i64) -> i64 {
        match self {
            Combination::Sum => a + b,
            Combination::Difference => a - b,
            Combination::Excess => 2 * a - b,
            Combination::Distance => (a - b).abs(),
            Combination::Least => a.min(b),
            Combination::Greatest => a.max(b),
            Combination::Xor => a ^ b,
            Combination::Product => a.saturating_mul(b),
            Combination::Quotient => a.div_euclid(b.max(1)),
            Combination::Remainder => a.rem_euclid(b.max(1)),
            Combination::RemainderPast => a.rem_euclid(b.abs() + 1),
        }
    }
}

impl Term {
    /// If the check asks whether any item of a view passes another, or none does: the view, the other, and which.
    pub fn as_quantifier(&self, check: Check) -> Option<(&[Step], Check, bool)> {
        let Term { first: Feature::Of(steps, Aggregate::Count(of_item)), second: None } = self else { return None };
        let is_any = matches!(check.sign, Comparison::NotEqual | Comparison::Greater);
        let is_none = matches!(check.sign, Comparison::Equal | Comparison::AtMost);
        (check == Check::is(check.sign, 0) && (is_any || is_none)).then_some((steps, *of_item, is_any))
    }

    fn value(&self, example: &Example) -> Option<i64> {
        let first = self.first.value(example)?;
        self.second
            .as_ref()
            .map_or(Some(first), |(combination, second)| Some(combination.of(first, second.value(example)?)))
    }
}

impl Tree {
    /// `None` where its formula has a fault, which only a very short row can cause.
    pub fn value(&self, example: &Example) -> Option<i64> {
        Some(match self {
            Tree::Number(number) => *number,
            Tree::Term(term) => term.value(example)?,
            Tree::Remainder(term, offset, modulus) => (term.value(example)?.rem_euclid(*modulus) + offset) % modulus,
            Tree::Xor(pair) => pair[0].value(example)? ^ pair[1].value(example)?,
            Tree::Truth(holds) => (*holds).into(),
            Tree::Holds(term, check) => check.holds(term.value(example)?, check.operand.value(example)).into(),
            Tree::Alike(pair) => (pair[0].value(example)? == pair[1].value(example)?).into(),
            Tree::All(parts) | Tree::Any(parts) => {
                let decisive = i64::from(matches!(self, Tree::Any(_)));
                let mut values = parts.iter().map(|part| part.value(example));
                values.find(|&value| value != Some(1 - decisive)).unwrap_or(Some(1 - decisive))?
            }
            Tree::Choice(parts) => parts[if parts[0].value(example)? == 1 { 1 } else { 2 }].value(example)?,
        })
    }

    pub fn is_condition(&self) -> bool {
        match self {
            Tree::Choice(parts) => parts[1].is_condition(),
            _ => !matches!(self, Tree::Number(_) | Tree::Term(_) | Tree::Remainder(..) | Tree::Xor(_)),
        }
    }

    /// If it asks only for the parity of a sum: the terms of that, and the remainder.
    pub fn as_parity(&self) -> Option<(Vec<&Term>, i64)> {
        match self {
            Tree::Holds(term, check) => Some((vec![term], check.parity()?)),
            Tree::Alike(pair) => {
                let (first, second) = pair[0].as_parity().zip(pair[1].as_parity())?;
                Some(([first.0, second.0].concat(), first.1 ^ second.1))
            }
            _ => None,
        }
    }

    /// Of a condition.
    pub fn negated(self) -> Tree {
        let each = |parts: Vec<Tree>| parts.into_iter().map(Tree::negated).collect();
        match self {
            Tree::Truth(holds) => Tree::Truth(!holds),
            Tree::Holds(term, check) => Tree::Holds(term, check.negated()),
            Tree::Alike(pair) => {
                let [first, second] = *pair;
                Tree::Alike(Box::new([first, second.negated()]))
            }
            Tree::All(parts) => Tree::Any(each(parts)),
            Tree::Any(parts) => Tree::All(each(parts)),
            Tree::Choice(parts) => {
                let [condition, then, otherwise] = *parts;
                Tree::choice(condition, then.negated(), otherwise.negated())
            }
            number => number,
        }
    }

    /// With `and` or `or`, where one side is settled.
    pub fn choice(condition: Tree, then: Tree, otherwise: Tree) -> Tree {
        let joined = |first: Tree, rest: Tree, is_any: bool| {
            let parts = [first, rest].into_iter().flat_map(|part| match (part, is_any) {
                (Tree::Any(parts), true) | (Tree::All(parts), false) => parts,
                (part, _) => vec![part],
            });
            if is_any { Tree::Any(parts.collect()) } else { Tree::All(parts.collect()) }
        };
        match (then, otherwise) {
            (then, otherwise) if then == otherwise => then,
            (Tree::Truth(true), Tree::Truth(false)) => condition,
            (Tree::Truth(false), Tree::Truth(true)) => condition.negated(),
            (Tree::Truth(true), rest) => joined(condition, rest, true),
            (Tree::Truth(false), rest) => joined(condition.negated(), rest, false),
            (rest, Tree::Truth(true)) => joined(condition.negated(), rest, true),
            (rest, Tree::Truth(false)) => joined(condition, rest, false),
            (then, otherwise) => Tree::Choice(Box::new([condition, then, otherwise])),
        }
    }

    /// Puts first the conditions that have no fault at this example, since they may spare it the others.
    pub fn shield(&mut self, example: &Example) {
        match self {
            Tree::All(parts) | Tree::Any(parts) => {
                parts.iter_mut().for_each(|part| part.shield(example));
                parts.sort_by_key(|part| part.value(example).is_none());
            }
            Tree::Choice(parts) => parts.iter_mut().for_each(|part| part.shield(example)),
            _ => {}
        }
    }

    fn atoms_mut(&mut self) -> Vec<&mut Tree> {
        let parts: &mut [Tree] = match self {
            Tree::Holds(..) => return vec![self],
            Tree::All(parts) | Tree::Any(parts) => parts,
            Tree::Alike(pair) | Tree::Xor(pair) => &mut pair[..],
            Tree::Choice(parts) => &mut parts[..],
            _ => &mut [],
        };
        parts.iter_mut().flat_map(Tree::atoms_mut).collect()
    }

    /// How many it has.
    pub fn atoms(&self) -> usize {
        self.clone().atoms_mut().len()
    }

    /// With this in the place of one of its atoms.
    pub fn with_atom(&self, nth: usize, new: Tree) -> Tree {
        let mut whole = self.clone();
        *whole.atoms_mut()[nth] = new;
        whole
    }
}
