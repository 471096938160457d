//! Lowers tuples, whose length is fixed, and the collections that loops run over.

use sprague_core::game::{Builtin, Collection, Expr, ExprKind, Value};

use super::{Lowering, word};
use crate::code::{Listing, Node, Source};
use crate::op::Op;

impl Lowering<'_> {
    /// The members of a tuple or list whose length is fixed.
    pub fn tuple(&mut self, expr: &Expr) -> Option<Vec<Node>> {
        self.charge(1)?;
        match &expr.kind {
            ExprKind::Collection(Collection::Tuple | Collection::List, items) => self.numbers(items),
            ExprKind::If(parts) => {
                let (then, otherwise) = (self.tuple(&parts[1])?, self.tuple(&parts[2])?);
                (then.len() == otherwise.len() && !then.is_empty()).then_some(())?;
                let pairs = then.into_iter().zip(otherwise);
                pairs.map(|(then, otherwise)| Some(Node::choice(self.number(&parts[0])?, then, otherwise))).collect()
            }
            ExprKind::Helper(helper, arguments) => {
                let arguments = self.numbers(arguments)?;
                self.inlined(*helper, &arguments, Self::tuple)
            }
            ExprKind::Builtin(Builtin::Sorted, arguments) => {
                let mut items = self.tuple(arguments.first()?).filter(|items| items.len() <= 4)?;
                for at in (1..items.len()).flat_map(|end| (0..end).rev()) {
                    let (a, b) = (items[at].clone(), items[at + 1].clone());
                    self.charge(a.size() + b.size())?;
                    items[at] = Node::binary(Op::Min, a.clone(), b.clone());
                    items[at + 1] = Node::binary(Op::Max, a, b);
                }
                Some(items)
            }
            _ => constant_tuple(self.value(expr)?),
        }
    }

    /// The members of a collection that is written out, each of `width` numbers.
    pub fn rows(&mut self, expr: &Expr, width: usize) -> Option<Vec<Vec<Node>>> {
        let rows: Vec<Vec<Node>> = match &expr.kind {
            ExprKind::Collection(_, items) if width == 1 => self.numbers(items)?.into_iter().map(|n| vec![n]).collect(),
            ExprKind::Collection(_, items) => items.iter().map(|item| self.tuple(item)).collect::<Option<_>>()?,
            _ => {
                let row =
                    |item| if width == 1 { Some(vec![Node::Constant(word(item)?)]) } else { constant_tuple(item) };
                self.value(expr)?.items()?.iter().map(row).collect::<Option<_>>()?
            }
        };
        rows.iter().all(|row| row.len() == width).then_some(rows)
    }

    pub(super) fn source(&mut self, expr: &Expr) -> Option<Source> {
        self.charge(1)?;
        Some(match &expr.kind {
            ExprKind::Range(first, last) => Source::Range(self.number(first)?, self.number(last.as_ref()?)?),
            ExprKind::Collection(Collection::Set, members) if members.iter().any(is_range) => {
                let part = |member: &Expr| match is_range(member) {
                    true => self.source(member),
                    false => Some(Source::Items(vec![self.number(member)?])),
                };
                collected(Collection::Set, Source::Chain(members.iter().map(part).collect::<Option<_>>()?))
            }
            ExprKind::Collection(kind, members) => {
                let nodes = self.numbers(members)?;
                let constants = nodes.iter().map(Node::constant).collect::<Option<_>>();
                collected(*kind, constants.map_or(Source::Items(nodes), Source::Constants))
            }
            ExprKind::Comprehension(kind, each) => {
                let (steps, item) = self.scoped(&each.clauses, |this| this.number(&each.item))?;
                collected(*kind, Source::Each(steps, item))
            }
            ExprKind::If(parts) => {
                Source::If(self.number(&parts[0])?, Box::new([self.source(&parts[1])?, self.source(&parts[2])?]))
            }
            ExprKind::Helper(helper, arguments) => {
                let arguments = self.numbers(arguments)?;
                self.inlined(*helper, &arguments, Self::source)?
            }
            ExprKind::Builtin(builtin, arguments) => self.listing(*builtin, arguments)?,
            _ => match self.value(expr)? {
                Value::Range(ends) => {
                    let end = |end| i64::try_from(end).ok().map(Node::Constant);
                    Source::Range(end(&ends.0)?, end(ends.1.as_ref()?)?)
                }
                value => {
                    let members: Vec<i64> = value.items()?.iter().map(word).collect::<Option<_>>()?;
                    self.charge(members.len() / 256)?;
                    Source::Constants(members.into())
                }
            },
        })
    }

    fn listing(&mut self, builtin: Builtin, arguments: &[Expr]) -> Option<Source> {
        let first = arguments.first()?;
        let listing = match builtin {
            Builtin::Sorted => return Some(Source::Sorted { members: Box::new(self.source(first)?), distinct: false }),
            Builtin::Reversed => return Some(Source::Reversed(Box::new(self.source(first)?))),
            Builtin::Powers => {
                return Some(Source::Listing(Listing::Powers, self.number(arguments.get(1)?)?, self.number(first)?));
            }
            Builtin::Divisors => Listing::Divisors,
            Builtin::PrimeFactors => Listing::PrimeFactors,
            Builtin::Digits => Listing::Digits,
            Builtin::Primes => Listing::Primes,
            Builtin::Squares => Listing::Squares,
            Builtin::Fibonacci => Listing::Fibonacci,
            _ => return None,
        };
        let source = Source::Listing(listing, self.number(first)?, self.second_or(arguments, 10)?);
        Some(if listing == Listing::Divisors { collected(Collection::Set, source) } else { source })
    }
}

fn constant_tuple(value: &Value) -> Option<Vec<Node>> {
    let (Value::Tuple(items) | Value::List(items)) = value else { return None };
    items.iter().map(|item| word(item).map(Node::Constant)).collect()
}

fn is_range(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Range(..))
}

fn collected(kind: Collection, members: Source) -> Source {
    match (kind, members) {
        (Collection::Set, Source::Constants(members)) => {
            let mut members = members.to_vec();
            members.sort_unstable();
            members.dedup();
            Source::Constants(members.into())
        }
        (Collection::Set, members) => Source::Sorted { members: Box::new(members), distinct: true },
        (_, members) => members,
    }
}
