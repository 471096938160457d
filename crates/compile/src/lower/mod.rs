//! Turns expressions into nodes. `None` means that the rules use something that only the interpreter knows.

mod collections;

use sprague_core::game::Operator::{Add, BitAnd, BitOr, Subtract};
use sprague_core::game::{Builtin, Clause, Collection, Comparison, Definitions, Expr, ExprKind, Value};

use super::code::{Function, Node, Query, Register, Source, Step};
use super::op::Op;

/// Inlining and unrolling multiply the rules, so their total is bounded.
const MOST_NODES: usize = 50_000;
const DEEPEST_INLINING: usize = 3;
const LARGEST_INLINED_ARGUMENT: usize = 16;
/// Longer tuples and lists of arguments would make chains of nodes too deep to walk.
const LONGEST_CHAIN: usize = 16;

pub struct Lowering<'a> {
    definitions: &'a Definitions,
    /// What each slot in scope stands for.
    pub slots: Vec<Node>,
    pub registers: usize,
    /// The helpers that are called, in the order of their functions.
    called: Vec<usize>,
    inlining: Vec<usize>,
    nodes_left: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(definitions: &'a Definitions, arity: usize) -> Self {
        let slots = (0..arity).map(Node::Register).collect();
        Lowering { definitions, slots, registers: arity, called: vec![], inlining: vec![], nodes_left: MOST_NODES }
    }

    pub fn charge(&mut self, nodes: usize) -> Option<()> {
        self.nodes_left = self.nodes_left.checked_sub(nodes)?;
        Some(())
    }

    /// The bodies of all helpers that are called so far, and of those that they call.
    pub fn functions(&mut self) -> Option<Vec<Function>> {
        let mut functions = Vec::new();
        while let Some(&index) = self.called.get(functions.len()) {
            let (helper, first) = (&self.definitions.helpers[index], self.registers);
            (self.slots, self.inlining) = (Vec::new(), vec![index]);
            for _ in &helper.arguments {
                self.bind_register();
            }
            let body = self.number(&helper.body)?;
            functions.push(Function { registers: first..self.registers, body });
        }
        Some(functions)
    }

    fn bind_register(&mut self) -> Register {
        self.slots.push(Node::Register(self.registers));
        self.registers += 1;
        self.registers - 1
    }

    pub fn bind(&mut self, value: Node, steps: &mut Vec<Step>) {
        match value {
            Node::Constant(_) | Node::Register(_) => self.slots.push(value),
            _ => steps.push(Step::Let(self.bind_register(), value)),
        }
    }

    pub fn clause(&mut self, clause: &Clause, steps: &mut Vec<Step>) -> Option<()> {
        match clause {
            Clause::If(condition) => push_guards(self.number(condition)?, steps),
            Clause::Let(binder, expr) => {
                let values = if binder.names.len() == 1 { vec![self.number(expr)?] } else { self.tuple(expr)? };
                (values.len() == binder.names.len()).then_some(())?;
                values.into_iter().for_each(|value| self.bind(value, steps));
            }
            Clause::For(binder, expr) => {
                let source = self.source(expr).filter(|_| binder.names.len() == 1)?;
                steps.push(Step::For(self.bind_register(), source));
            }
        }
        Some(())
    }

    /// The steps of the clauses, and what `inside` makes within their scope.
    pub fn scoped<T>(
        &mut self,
        clauses: &[Clause],
        inside: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<(Vec<Step>, T)> {
        let (outer, mut steps) = (self.slots.len(), Vec::new());
        let made = clauses.iter().try_for_each(|clause| self.clause(clause, &mut steps)).and_then(|()| inside(self));
        self.slots.truncate(outer);
        Some((steps, made?))
    }

    fn value<'e>(&'e self, expr: &'e Expr) -> Option<&'e Value> {
        match &expr.kind {
            ExprKind::Constant(value) => Some(value),
            ExprKind::Param(param) => Some(&self.definitions.params.get(*param)?.value),
            _ => None,
        }
    }

    fn numbers(&mut self, exprs: &[Expr]) -> Option<Vec<Node>> {
        exprs.iter().map(|expr| self.number(expr)).collect()
    }

    pub fn number(&mut self, expr: &Expr) -> Option<Node> {
        self.charge(1)?;
        Some(match &expr.kind {
            ExprKind::Constant(_) | ExprKind::Param(_) => Node::Constant(word(self.value(expr)?)?),
            ExprKind::Slot(slot) => self.slots.get(*slot)?.clone(),
            ExprKind::Binary(operator, pair) => {
                Node::binary(Op::Infix(*operator), self.number(&pair[0])?, self.number(&pair[1])?)
            }
            ExprKind::Compare(operands, comparisons) => {
                let links = comparisons.iter().zip(operands.windows(2));
                all(links
                    .map(|(comparison, pair)| self.compare(*comparison, &pair[0], &pair[1]))
                    .collect::<Option<_>>()?)
            }
            ExprKind::Not(inner) => self.number(inner)?.negated(),
            ExprKind::And(conditions) => Node::All(self.numbers(conditions)?),
            ExprKind::Or(conditions) => {
                Node::All(self.numbers(conditions)?.into_iter().map(Node::negated).collect()).negated()
            }
            ExprKind::If(parts) => {
                Node::choice(self.number(&parts[0])?, self.number(&parts[1])?, self.number(&parts[2])?)
            }
            ExprKind::Index(pair) => query(Query::Index, self.source(&pair[0])?, self.number(&pair[1])?),
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments)?,
            ExprKind::Helper(helper, arguments) => {
                let arguments = self.numbers(arguments)?;
                self.inlined(*helper, &arguments, Self::number).unwrap_or_else(|| self.call(*helper, arguments))
            }
            _ => return None,
        })
    }

    fn call(&mut self, helper: usize, arguments: Vec<Node>) -> Node {
        let function = self.called.iter().position(|&known| known == helper).unwrap_or_else(|| {
            self.called.push(helper);
            self.called.len() - 1
        });
        Node::Call(function, arguments)
    }

    /// An argument that the body ignores is never evaluated, so it must have no fault to show.
    fn inlined<T>(&mut self, helper: usize, arguments: &[Node], lower: fn(&mut Self, &Expr) -> Option<T>) -> Option<T> {
        let simple = arguments.iter().all(|node| node.is_total() && node.size() <= LARGEST_INLINED_ARGUMENT);
        if !simple || self.inlining.len() == DEEPEST_INLINING || self.inlining.contains(&helper) {
            return None;
        }
        let outer = std::mem::replace(&mut self.slots, arguments.to_vec());
        self.inlining.push(helper);
        let body = lower(self, &self.definitions.helpers[helper].body);
        self.inlining.pop();
        self.slots = outer;
        body
    }

    fn compare(&mut self, comparison: Comparison, left: &Expr, right: &Expr) -> Option<Node> {
        let (op, left, right) = match comparison {
            Comparison::Equal => return self.equal(left, right),
            Comparison::NotEqual => return self.equal(left, right).map(Node::negated),
            Comparison::In => return self.contains(right, left),
            Comparison::NotIn => return self.contains(right, left).map(Node::negated),
            Comparison::Less => (Op::Less, left, right),
            Comparison::AtMost => (Op::AtMost, left, right),
            Comparison::Greater => (Op::Less, right, left),
            Comparison::AtLeast => (Op::AtMost, right, left),
        };
        Some(Node::binary(op, self.number(left)?, self.number(right)?))
    }

    fn equal(&mut self, left: &Expr, right: &Expr) -> Option<Node> {
        use ExprKind::Collection as Written;
        let (Written(Collection::Tuple, left), Written(Collection::Tuple, right)) = (&left.kind, &right.kind) else {
            return Some(Node::binary(Op::Equal, self.number(left)?, self.number(right)?));
        };
        (left.len() == right.len()).then_some(())?;
        let pairs = self.numbers(left)?.into_iter().zip(self.numbers(right)?);
        chain(Op::Infix(BitAnd), pairs.map(|(a, b)| Node::binary(Op::Equal, a, b)).collect())
    }

    fn contains(&mut self, collection: &Expr, item: &Expr) -> Option<Node> {
        if let (ExprKind::Collection(_, members), ExprKind::Collection(..)) = (&collection.kind, &item.kind) {
            return chain(
                Op::Infix(BitOr),
                members.iter().map(|member| self.equal(member, item)).collect::<Option<_>>()?,
            );
        }
        let (source, node) = (self.source(collection)?, self.number(item)?);
        let tests = match source {
            Source::Range(first, last) => {
                let tests =
                    vec![Node::binary(Op::AtMost, first, node), Node::binary(Op::AtMost, self.number(item)?, last)];
                return if tests[1].is_total() { Some(Node::All(tests)) } else { chain(Op::Infix(BitAnd), tests) };
            }
            Source::Constants(members) if (1..=4).contains(&members.len()) => {
                self.charge(node.size() * members.len())?;
                members.iter().map(|&member| Node::binary(Op::Equal, node.clone(), Node::Constant(member))).collect()
            }
            source => return Some(query(Query::Contains, source, node)),
        };
        chain(Op::Infix(BitOr), tests)
    }

    fn second_or(&mut self, arguments: &[Expr], default: i64) -> Option<Node> {
        arguments.get(1).map_or(Some(Node::Constant(default)), |second| self.number(second))
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr]) -> Option<Node> {
        let first = arguments.first()?;
        let op = match builtin {
            Builtin::Min => return self.fold(Op::Min, None, arguments),
            Builtin::Max => return self.fold(Op::Max, None, arguments),
            Builtin::Gcd => return self.fold(Op::Gcd, Some(0), arguments),
            Builtin::Lcm => return self.fold(Op::Lcm, Some(1), arguments),
            Builtin::Sum => return self.fold(Op::Infix(Add), Some(0), arguments),
            Builtin::Len => return Some(query(Query::Len, self.source(first)?, Node::Constant(0))),
            Builtin::IsPrime => return Some(Node::IsPrime(Box::new(self.number(first)?))),
            Builtin::Any => return self.exists(first, |item| item),
            Builtin::All => return self.exists(first, Node::negated).map(Node::negated),
            Builtin::Abs => Op::Abs,
            Builtin::Isqrt | Builtin::Iroot => Op::Root,
            Builtin::Popcount => Op::Popcount,
            Builtin::BitLength => Op::BitLength,
            Builtin::TrailingZeros => Op::TrailingZeros,
            _ => return None,
        };
        Some(Node::binary(op, self.number(first)?, self.second_or(arguments, 2)?))
    }

    fn fold(&mut self, op: Op, start: Option<i64>, arguments: &[Expr]) -> Option<Node> {
        let source = match arguments {
            [collection] => self.source(collection)?,
            few if few.len() <= LONGEST_CHAIN => return chain(op, self.numbers(few)?),
            many => Source::Items(self.numbers(many)?),
        };
        let kind = if start.is_some() { Query::Fold(op) } else { Query::Reduce(op) };
        Some(query(kind, source, Node::Constant(start.unwrap_or(0))))
    }

    fn exists(&mut self, collection: &Expr, test: fn(Node) -> Node) -> Option<Node> {
        let (mut steps, item) = match &collection.kind {
            ExprKind::Comprehension(_, each) => self.scoped(&each.clauses, |this| this.number(&each.item))?,
            _ => {
                let source = self.source(collection)?;
                let register = self.bind_register();
                (vec![Step::For(register, source)], self.slots.pop()?)
            }
        };
        push_guards(test(item), &mut steps);
        Some(Node::Exists(steps))
    }
}

fn word(value: &Value) -> Option<i64> {
    if let Value::Small(number) = value { Some(*number) } else { None }
}

fn query(query: Query, source: Source, number: Node) -> Node {
    Node::Query(query, Box::new(source), Box::new(number))
}

fn all(comparisons: Vec<Node>) -> Node {
    <[Node; 1]>::try_from(comparisons).map_or_else(Node::All, |[only]| only)
}

fn chain(op: Op, nodes: Vec<Node>) -> Option<Node> {
    (nodes.len() <= LONGEST_CHAIN).then_some(())?;
    nodes.into_iter().reduce(|a, b| Node::binary(op, a, b))
}

/// One step for each part of a conjunction, so that each can become a bound of a loop.
fn push_guards(condition: Node, steps: &mut Vec<Step>) {
    match condition {
        Node::All(conditions) => conditions.into_iter().for_each(|condition| push_guards(condition, steps)),
        Node::Binary(op @ (Op::Less | Op::AtMost), ref pair) if let Node::Binary(Op::Abs, inner) = &pair[0] => {
            let opposite = Node::binary(Op::Infix(Subtract), Node::Constant(0), inner[0].clone());
            steps.extend([inner[0].clone(), opposite].map(|side| Step::If(Node::binary(op, side, pair[1].clone()))));
        }
        condition => steps.push(Step::If(condition)),
    }
}
