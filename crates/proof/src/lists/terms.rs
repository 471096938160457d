//! Numbers and facts about one unknown list. Equal terms are one node, and a number is a linear form in nodes.

use std::ops::Not;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use sprague_core::game::{Int, IntExt};

use crate::structure::{Atom, Linear, Var};

/// Beyond this the prover gives up.
pub const MOST_NODES: usize = 1 << 15;
/// A comparison is taken into the branches of so many choices, one inside the other.
const MOST_BRANCHINGS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fact {
    pub node: Var,
    pub is_denied: bool,
}

impl Fact {
    pub const TRUE: Fact = Fact { node: 0, is_denied: false };
    pub const FALSE: Fact = Fact { node: 0, is_denied: true };
}

impl Not for Fact {
    type Output = Fact;

    fn not(self) -> Fact {
        Fact { is_denied: !self.is_denied, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Function {
    /// A number of the position, by its place in the pattern.
    Coordinate(usize),
    Length,
    /// At an index of the list, and any natural number elsewhere.
    Item,
    Xor,
    /// Of a place and a number.
    Bit,
    /// The place of the highest 1 of a positive number, and of some 1 of a negative one.
    TopBit,
    /// All that is known of it is that equal arguments give equal values.
    Opaque(&'static str),
}

/// Over the integers at which a fact holds, which are finitely many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    /// The least of them with the largest value; 0 if there are none.
    Best,
    Sum,
    Xor,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    True,
    AtLeastZero(Linear),
    Zero(Linear),
    All(Vec<Fact>),
    /// Any integer.
    Unknown(usize),
    /// The variable of the nearest fold of this height.
    Bound(u32),
    Apply(Function, Vec<Linear>),
    /// Rounded down, by a number above 1.
    Quotient(Linear, Int),
    Choice(Fact, Linear, Linear),
    /// Its height, where it applies, and the value there.
    Fold(Fold, u32, Fact, Linear),
}

#[derive(Clone, Copy, Default)]
pub struct Scope {
    /// A bit for each height whose variable is free in the node.
    pub free: u64,
    /// Of the highest fold inside.
    pub height: u32,
}

#[derive(Clone)]
pub struct Terms {
    nodes: IndexSet<Node, FxBuildHasher>,
    scopes: Vec<Scope>,
    /// Each stranger differs from each of the named indices.
    pub strangers: Vec<Var>,
    pub named: Vec<Linear>,
}

impl Node {
    pub fn children(&self) -> Vec<Var> {
        match self {
            Node::True | Node::Unknown(_) | Node::Bound(_) => Vec::new(),
            Node::AtLeastZero(form) | Node::Zero(form) | Node::Quotient(form, _) => form.vars().collect(),
            Node::All(facts) => facts.iter().map(|fact| fact.node).collect(),
            Node::Apply(_, arguments) => arguments.iter().flat_map(Linear::vars).collect(),
            Node::Choice(fact, then, otherwise) => then.vars().chain(otherwise.vars()).chain([fact.node]).collect(),
            Node::Fold(_, _, fact, value) => value.vars().chain([fact.node]).collect(),
        }
    }
}

/// The value of a variable at which the form is 0, if its factor is 1 or -1.
pub fn root(form: &Linear, var: Var) -> Option<Linear> {
    let factor = form.coefficient(var);
    (factor.bits() == 1).then(|| form.without(var).times(&-factor))
}

impl Terms {
    pub fn new() -> Self {
        let nodes = IndexSet::from_iter([Node::True]);
        Terms { nodes, scopes: vec![Scope::default()], strangers: Vec::new(), named: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn node(&self, var: Var) -> &Node {
        &self.nodes[var]
    }

    pub fn scope(&self, var: Var) -> Scope {
        self.scopes[var]
    }

    /// Whether no variable of a fold is free in it.
    pub fn is_closed(&self, form: &Linear) -> bool {
        form.vars().all(|var| self.scopes[var].free == 0)
    }

    /// A node comes after all its children.
    pub fn intern(&mut self, node: Node) -> Var {
        let (var, is_new) = self.nodes.insert_full(node);
        if is_new {
            let joined = |a: Scope, b: Scope| Scope { free: a.free | b.free, height: a.height.max(b.height) };
            let inner = self.nodes[var].children().into_iter().map(|it| self.scopes[it]).fold(Scope::default(), joined);
            self.scopes.push(match self.nodes[var] {
                Node::Bound(height) => Scope { free: 1 << height, height: 0 },
                Node::Fold(_, height, ..) => {
                    Scope { free: inner.free & !(1 << height), height: inner.height.max(height) }
                }
                _ => inner,
            });
        }
        var
    }

    pub fn unknown(&mut self) -> Var {
        self.intern(Node::Unknown(self.len()))
    }

    pub fn apply(&mut self, function: Function, mut arguments: Vec<Linear>) -> Linear {
        if function == Function::Xor {
            arguments.sort();
            match (arguments[0].as_constant(), arguments[1].as_constant()) {
                (Some(a), Some(b)) => return Linear::constant(a ^ b),
                (Some(zero), _) if zero.is_zero() => return arguments.swap_remove(1),
                _ => {}
            }
        }
        Linear::var(self.intern(Node::Apply(function, arguments)))
    }

    pub fn is_natural(&self, var: Var) -> bool {
        use Function::*;
        matches!(self.nodes[var], Node::Apply(Coordinate(_) | Length | Item | Bit | TopBit, _))
    }

    /// The divisor is positive.
    pub fn quotient(&mut self, form: &Linear, divisor: &Int) -> Linear {
        let whole = form.map_coefficients(|factor| factor.floor_div(divisor));
        match form.map_coefficients(|factor| factor.floor_mod(divisor)) {
            rest if rest.terms().is_empty() => whole,
            rest => whole + Linear::var(self.intern(Node::Quotient(rest, divisor.clone()))),
        }
    }

    pub fn is_odd(&mut self, form: &Linear) -> Fact {
        let half = self.quotient(form, &2.into());
        self.less(&half.times(&2.into()), form)
    }

    pub fn choice(&mut self, fact: Fact, then: Linear, otherwise: Linear) -> Linear {
        match fact {
            _ if fact == Fact::TRUE || then == otherwise => then,
            Fact { is_denied: true, .. } => self.choice(!fact, otherwise, then),
            _ => Linear::var(self.intern(Node::Choice(fact, then, otherwise))),
        }
    }

    pub fn indicator(&mut self, fact: Fact) -> Linear {
        self.choice(fact, Linear::constant(1), Linear::default())
    }

    pub fn all(&mut self, facts: impl IntoIterator<Item = Fact>) -> Fact {
        let mut flat = Vec::new();
        for fact in facts.into_iter().filter(|&fact| fact != Fact::TRUE) {
            match &self.nodes[fact.node] {
                Node::All(inner) if !fact.is_denied => flat.extend(inner),
                _ => flat.push(fact),
            }
        }
        flat.sort_unstable();
        flat.dedup();
        match flat[..] {
            [] => Fact::TRUE,
            [only] => only,
            _ if flat[0] == Fact::FALSE || flat.windows(2).any(|pair| pair[0] == !pair[1]) => Fact::FALSE,
            _ => Fact { node: self.intern(Node::All(flat)), is_denied: false },
        }
    }

    pub fn any(&mut self, facts: impl IntoIterator<Item = Fact>) -> Fact {
        !self.all(facts.into_iter().map(Fact::not))
    }

    pub fn either(&mut self, test: Fact, then: Fact, otherwise: Fact) -> Fact {
        let branches = [self.all([test, then]), self.all([!test, otherwise])];
        if then == otherwise { then } else { self.any(branches) }
    }

    pub fn differ(&mut self, one: Fact, other: Fact) -> Fact {
        self.either(one, !other, other)
    }

    pub fn equal(&mut self, left: &Linear, right: &Linear) -> Fact {
        self.compared(left.clone() - right.clone(), true, MOST_BRANCHINGS)
    }

    pub fn less(&mut self, left: &Linear, right: &Linear) -> Fact {
        !self.compared(left.clone() - right.clone(), false, MOST_BRANCHINGS)
    }

    pub fn between(&mut self, first: &Linear, number: &Linear, last: &Linear) -> Fact {
        let outside = [self.less(number, first), self.less(last, number)];
        !self.any(outside)
    }

    /// The test and the two forms that a form comes to, by the last of its choices if it has few.
    pub fn branches(&self, form: &Linear) -> Option<(Fact, [Linear; 2])> {
        let choices = form.vars().filter_map(|var| match &self.nodes[var] {
            Node::Choice(test, then, otherwise) => Some((var, *test, [then, otherwise])),
            _ => None,
        });
        let choices: Vec<_> = choices.collect();
        let &(var, test, values) = choices.last().filter(|_| choices.len() <= 2)?;
        Some((test, values.map(|value| form.substitute(var, value))))
    }

    /// That the form is 0, or at least 0.
    fn compared(&mut self, form: Linear, is_equation: bool, branchings: usize) -> Fact {
        let truth = |holds| if holds { Fact::TRUE } else { Fact::FALSE };
        let form = match if is_equation { Atom::Zero(form) } else { Atom::AtLeastZero(form) }.reduced() {
            Ok(atom) => atom.forms()[0].clone(),
            Err(holds) => return truth(holds),
        };
        let is_named =
            |var| self.strangers.contains(&var) && root(&form, var).is_some_and(|it| self.named.contains(&it));
        if is_equation && form.vars().any(is_named) {
            return Fact::FALSE;
        }
        if let Some((test, forms)) = self.branches(&form).filter(|_| branchings > 0) {
            let [then, otherwise] = forms.map(|form| self.compared(form, is_equation, branchings - 1));
            return self.either(test, then, otherwise);
        }
        let node = match is_equation {
            true => Node::Zero(form),
            false if form.terms()[0].1.negative() => return !self.compared((-form).plus(-1), false, 0),
            false if form.is_natural() && form.vars().all(|var| self.is_natural(var)) => return Fact::TRUE,
            false => Node::AtLeastZero(form),
        };
        Fact { node: self.intern(node), is_denied: false }
    }
}
