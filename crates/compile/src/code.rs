//! The compiled form of expressions and clauses: every value is a word, and every variable has a register.

use std::ops::Range;
use std::sync::Arc;

use sprague_core::game::Operator::{Add, Multiply, Subtract};

use super::op::Op;

/// The first registers hold the coordinates of the position.
pub type Register = usize;

#[derive(Clone, Debug)]
pub enum Node {
    Constant(i64),
    Register(Register),
    Binary(Op, Box<[Node; 2]>),
    IsPrime(Box<Node>),
    If(Box<[Node; 3]>),
    /// Stops at the first condition that is false.
    All(Vec<Node>),
    /// Whether there is a way through the steps.
    Exists(Vec<Step>),
    Call(usize, Vec<Node>),
    Query(Query, Box<Source>, Box<Node>),
}

/// What to make of a collection and one more number.
#[derive(Clone, Copy, Debug)]
pub enum Query {
    /// Combines the number with each member in turn.
    Fold(Op),
    /// Combines the members, of which there must be one.
    Reduce(Op),
    Len,
    Contains,
    Index,
}

/// A collection of numbers.
#[derive(Clone, Debug)]
pub enum Source {
    Range(Node, Node),
    Constants(Arc<[i64]>),
    Items(Vec<Node>),
    Chain(Vec<Source>),
    If(Node, Box<[Source; 2]>),
    Each(Vec<Step>, Node),
    Sorted {
        members: Box<Source>,
        distinct: bool,
    },
    Reversed(Box<Source>),
    /// A built-in list, by its number and its base.
    Listing(Listing, Node, Node),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Listing {
    /// In no particular order.
    Divisors,
    PrimeFactors,
    Digits,
    Primes,
    Squares,
    Fibonacci,
    Powers,
}

#[derive(Clone, Debug)]
pub enum Step {
    For(Register, Source),
    Let(Register, Node),
    If(Node),
}

/// A helper that is called rather than inlined. Its arguments come first among its registers.
#[derive(Clone, Debug)]
pub struct Function {
    pub registers: Range<Register>,
    pub body: Node,
}

impl Node {
    pub fn binary(op: Op, a: Node, b: Node) -> Node {
        use Node::Constant;
        match (op, a, b) {
            (_, Constant(a), Constant(b)) if let Some(result) = op.apply(a, b) => Constant(result),
            (Op::Infix(Add), Constant(0), other) | (Op::Infix(Multiply), Constant(1), other) => other,
            (Op::Infix(Add | Subtract), other, Constant(0)) | (Op::Infix(Multiply), other, Constant(1)) => other,
            (_, a, b) => Node::Binary(op, Box::new([a, b])),
        }
    }

    pub fn choice(condition: Node, then: Node, otherwise: Node) -> Node {
        match condition {
            Node::Constant(0) => otherwise,
            Node::Constant(_) => then,
            _ => Node::If(Box::new([condition, then, otherwise])),
        }
    }

    pub fn negated(self) -> Node {
        let Node::Binary(op @ (Op::Equal | Op::NotEqual | Op::Less | Op::AtMost), operands) = self else {
            return Node::binary(Op::Equal, self, Node::Constant(0));
        };
        let [a, b] = *operands;
        match op {
            Op::Equal => Node::binary(Op::NotEqual, a, b),
            Op::NotEqual => Node::binary(Op::Equal, a, b),
            Op::Less => Node::binary(Op::AtMost, b, a),
            _ => Node::binary(Op::Less, b, a),
        }
    }

    pub fn constant(&self) -> Option<i64> {
        if let Node::Constant(number) = self { Some(*number) } else { None }
    }

    /// Whether `test` holds for this node or for one inside it.
    pub fn any(&self, test: &mut dyn FnMut(&Node) -> bool) -> bool {
        test(self)
            || match self {
                Node::Constant(_) | Node::Register(_) => false,
                Node::Binary(_, pair) => pair.iter().any(|node| node.any(test)),
                Node::IsPrime(node) => node.any(test),
                Node::If(parts) => parts.iter().any(|node| node.any(test)),
                Node::All(nodes) | Node::Call(_, nodes) => nodes.iter().any(|node| node.any(test)),
                Node::Exists(steps) => steps.iter().any(|step| step.any(test)),
                Node::Query(_, source, node) => source.any(test) || node.any(test),
            }
    }

    pub fn reads(&self, wanted: impl Fn(Register) -> bool) -> bool {
        self.any(&mut |node| matches!(node, Node::Register(register) if wanted(*register)))
    }

    pub fn size(&self) -> usize {
        let mut size = 0;
        self.any(&mut |_| {
            size += 1;
            false
        });
        size
    }

    /// Whether the interpreter never finds a fault here, so that the node may be skipped or evaluated early.
    pub fn is_total(&self) -> bool {
        let least = |node: &Node| node.constant().map_or(i128::MIN, i128::from);
        !self.any(&mut |node| match node {
            Node::Binary(op, pair) => !op.is_safe_from(least(&pair[0]), least(&pair[1])),
            Node::Exists(_) | Node::Call(..) | Node::Query(..) => true,
            _ => false,
        })
    }
}

impl Source {
    fn any(&self, test: &mut dyn FnMut(&Node) -> bool) -> bool {
        match self {
            Source::Range(a, b) | Source::Listing(_, a, b) => a.any(test) || b.any(test),
            Source::Constants(_) => false,
            Source::Items(nodes) => nodes.iter().any(|node| node.any(test)),
            Source::Chain(sources) => sources.iter().any(|source| source.any(test)),
            Source::If(condition, sources) => condition.any(test) || sources.iter().any(|source| source.any(test)),
            Source::Each(steps, item) => item.any(test) || steps.iter().any(|step| step.any(test)),
            Source::Sorted { members, .. } | Source::Reversed(members) => members.any(test),
        }
    }
}

impl Step {
    fn any(&self, test: &mut dyn FnMut(&Node) -> bool) -> bool {
        match self {
            Step::For(_, source) => source.any(test),
            Step::Let(_, node) | Step::If(node) => node.any(test),
        }
    }

    pub fn binds(&self) -> Option<Register> {
        match self {
            Step::For(register, _) | Step::Let(register, _) => Some(*register),
            Step::If(_) => None,
        }
    }

    pub fn is_total(&self) -> bool {
        match self {
            Step::For(_, Source::Range(first, last)) => first.is_total() && last.is_total(),
            Step::For(_, source) => matches!(source, Source::Constants(_)),
            Step::Let(_, node) | Step::If(node) => node.is_total(),
        }
    }
}
