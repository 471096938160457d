//! Writes views in the rule language. Steps share one comprehension where they can, and none is worked out twice in a
//! loop.

use sprague_core::game::{
    Binder, Builtin, Clause, Collection, Comparison, Comprehension, Expr, ExprKind, Operator, Span, Value,
};

use super::Vocabulary;
use super::check::{Check, Operand};
use super::view::{Map, Pairing, Step};

/// It may stand only where the coordinates are the only slots, as they are in the first clause of a comprehension.
pub enum List {
    Whole(Expr),
    Stream(Stream),
}

/// A comprehension that can still be added to.
pub struct Stream {
    clauses: Vec<Clause>,
    pub item: Expr,
    slots: usize,
    /// The item's place and the number of items, while the loop counts them.
    place: Option<(Expr, Expr)>,
}

pub fn call(builtin: Builtin, argument: Expr) -> Expr {
    Expr::call(builtin, [argument])
}

pub fn length(list: &Expr) -> Expr {
    call(Builtin::Len, list.clone())
}

pub fn only(item: impl Into<Expr>) -> Expr {
    Expr::collection(Collection::List, [item])
}

fn binder(name: &str) -> Binder {
    Binder { names: vec![name.to_owned()], span: Span::default() }
}

impl Stream {
    fn bind(&mut self, clause: Clause) -> Expr {
        self.clauses.push(clause);
        self.slots += 1;
        Expr::slot(self.slots - 1)
    }

    /// Loops over `0..count - less`, and gives the place.
    fn count(&mut self, count: Expr, less: i64) -> Expr {
        let at = self.bind(Clause::For(binder("i"), Expr::range(0, count.clone().plus(-1 - less))));
        self.place = Some((at.clone(), count.plus(-less)));
        at
    }

    pub fn map(self, change: impl FnOnce(Expr) -> Expr) -> Stream {
        Stream { item: change(self.item), ..self }
    }

    fn keep(mut self, condition: Expr) -> Stream {
        self.clauses.push(Clause::If(condition));
        Stream { place: None, ..self }
    }

    pub fn whole(self) -> Expr {
        ExprKind::Comprehension(Collection::List, Comprehension { item: Box::new(self.item), clauses: self.clauses })
            .into()
    }
}

impl List {
    pub fn whole(self) -> Expr {
        match self {
            List::Whole(whole) => whole,
            List::Stream(stream) => stream.whole(),
        }
    }
}

fn paired(pairing: Pairing, earlier: Expr, later: Expr) -> Expr {
    match pairing {
        Pairing::Gap => later - earlier,
        Pairing::Distance => call(Builtin::Abs, later - earlier),
        Pairing::Compare(sign) => earlier.compare(sign, later),
    }
}

impl Vocabulary {
    pub(super) fn slot_beside(&self, at: usize) -> usize {
        at + usize::from(at >= self.row)
    }

    pub(super) fn operand(&self, operand: Operand) -> Expr {
        match operand {
            Operand::Number(number) => number.into(),
            Operand::Letter(_) | Operand::Letters(_) => {
                ExprKind::Constant(Value::text(operand.letters().chars())).into()
            }
            Operand::Beside(at) => Expr::slot(self.slot_beside(at)),
            Operand::Length => length(&Expr::slot(self.row)),
        }
    }

    pub(super) fn checked(&self, number: Expr, check: Check) -> Expr {
        if let (ExprKind::Compare(pair, signs), Some(mark)) = (&number.kind, check.mark()) {
            let sign = if mark { signs[0] } else { Check::is(signs[0], 0).negated().sign };
            return ExprKind::Compare(pair.clone(), vec![sign]).into();
        }
        let number = check.modulus.into_iter().fold(number, |number, modulus| number % modulus);
        number.compare(check.sign, self.operand(check.operand))
    }

    pub(super) fn view(&self, steps: &[Step]) -> List {
        steps.iter().fold(List::Whole(Expr::slot(self.row)), |list, &step| self.stepped(list, step))
    }

    fn empty(&self) -> Stream {
        Stream { clauses: Vec::new(), item: 0.into(), slots: self.coordinates.len(), place: None }
    }

    pub(super) fn items(&self, list: List) -> Stream {
        match list {
            List::Stream(stream) => stream,
            List::Whole(whole) => {
                let mut stream = self.empty();
                stream.item = stream.bind(Clause::For(binder("x"), whole));
                stream
            }
        }
    }

    /// A stream with no loop yet, and the list as a name in it.
    fn named(&self, list: List) -> (Stream, Expr) {
        let (mut stream, whole) = (self.empty(), list.whole());
        let name =
            if let ExprKind::Slot(_) = whole.kind { whole } else { stream.bind(Clause::Let(binder("ys"), whole)) };
        (stream, name)
    }

    /// With the item's place and the number of items.
    fn counted(&self, list: List) -> (Stream, Expr, Expr) {
        if let List::Stream(Stream { place: Some((at, count)), .. }) = &list {
            let (at, count) = (at.clone(), count.clone());
            return (self.items(list), at, count);
        }
        let (mut stream, name) = self.named(list);
        let at = stream.count(length(&name), 0);
        (stream.map(|_| name.clone().item(at.clone())), at, length(&name))
    }

    fn stepped(&self, list: List, step: Step) -> List {
        List::Stream(match step {
            Step::Sorted => return List::Whole(call(Builtin::Sorted, list.whole())),
            Step::Reversed => return List::Whole(call(Builtin::Reversed, list.whole())),
            Step::Distinct => return List::Whole(call(Builtin::Distinct, list.whole())),
            Step::Multiplicities => return List::Whole(call(Builtin::Multiplicities, list.whole())),
            Step::Padded => return List::Whole(only(0) + list.whole()),
            Step::WithoutFirst | Step::WithoutLast => {
                let (whole, first) = (list.whole(), i64::from(step == Step::WithoutFirst));
                let part = Expr::range(first, length(&whole).plus(first - 2));
                return List::Whole(whole.item(part));
            }
            Step::Boundaries => {
                let (mut stream, name) = self.named(list);
                let at = stream.bind(Clause::For(binder("i"), Expr::range(0, length(&name))));
                let differs = name.clone().item(at.clone()).compare(Comparison::NotEqual, name.clone().item(&at - 1));
                let ends = [at.clone().equals(0), at.clone().equals(length(&name))];
                stream.keep(Expr::any(ends.into_iter().chain([differs]))).map(|_| at)
            }
            Step::BitCounts => {
                let (mut stream, name) = self.named(list);
                let bit = stream.count(call(Builtin::BitLength, call(Builtin::BitOr, name.clone())), 0);
                let mut inner = Stream { slots: stream.slots, ..self.empty() };
                inner.item = inner.bind(Clause::For(binder("x"), name)).binary(Operator::ShiftRight, bit) % 2;
                stream.map(|_| call(Builtin::Sum, inner.whole()))
            }
            Step::Lowered => {
                let (mut stream, name) = self.named(list);
                let least = stream.bind(Clause::Let(binder("m"), call(Builtin::Min, name.clone())));
                stream.item = stream.bind(Clause::For(binder("x"), name)) - least;
                stream
            }
            Step::Every { stride, phases, from_end } => {
                let (stream, at, count) = self.counted(list);
                let (rest, shift) = if from_end { ((count - at) % stride, 1) } else { (at % stride, 0) };
                let kept = (0..stride).filter(|phase| phases >> ((phase + stride - shift) % stride) & 1 == 1);
                stream.keep(match kept.collect::<Vec<usize>>()[..] {
                    [only] => rest.equals(only),
                    ref several => rest.compare(Comparison::In, Expr::collection(Collection::Set, several.to_vec())),
                })
            }
            Step::Fences(check) => {
                let (mut stream, name) = self.named(list);
                let at = stream.bind(Clause::For(binder("i"), Expr::range(-1, length(&name))));
                let fails = self.checked(name.clone().item(at.clone()), check.negated());
                stream.keep(Expr::any([at.clone().equals(-1), at.clone().equals(length(&name)), fails])).map(|_| at)
            }
            Step::Neighbours(pairing) => {
                let (mut stream, name) = self.named(list);
                let at = stream.count(length(&name), 1);
                stream.map(|_| paired(pairing, name.clone().item(at.clone()), name.item(at + 1)))
            }
            Step::Mirrored(pairing) => {
                let (mut stream, name) = self.named(list);
                let at = stream.count(length(&name) / 2, 0);
                let mirror = name.clone().item(length(&name) - 1 - &at);
                stream.map(|_| paired(pairing, name.item(at), mirror))
            }
            Step::Map(map) => self.items(list).map(|item| self.mapped(item, map)),
            Step::Keep(check) => {
                let stream = self.items(list);
                let condition = self.checked(stream.item.clone(), check);
                stream.keep(condition)
            }
            Step::Places(check, first) => {
                let (stream, at, _) = self.counted(list);
                let condition = self.checked(stream.item.clone(), check);
                stream.keep(condition).map(|_| at.plus(first))
            }
            Step::LessPlace | Step::TimesPlace => {
                let (stream, at, _) = self.counted(list);
                stream.map(|item| if step == Step::LessPlace { item - at } else { item * at })
            }
        })
    }

    /// For each place, whether the items from there on pass these checks in turn.
    pub(super) fn streaks(&self, list: List, checks: &[Check]) -> Expr {
        let (mut stream, name) = self.named(list);
        let at = stream.count(length(&name), checks.len() as i64 - 1);
        let passes = |(offset, &check): (usize, _)| self.checked(name.clone().item(at.clone().plus(offset)), check);
        stream.map(|_| Expr::all(checks.iter().enumerate().map(passes))).whole()
    }

    pub(super) fn mapped(&self, item: Expr, map: Map) -> Expr {
        match map {
            Map::Plus(number) => item.plus(number),
            Map::Remainder(modulus) => item % modulus,
            Map::RemainderPast(operand) => item % (self.operand(operand) + 1),
            Map::Quotient(divisor) => item / divisor,
            Map::AtMost(most) => Expr::call(Builtin::Min, [item, most.into()]),
            Map::Popcount => call(Builtin::Popcount, item),
            Map::BitLength => call(Builtin::BitLength, item),
            Map::TrailingZeros(2) => call(Builtin::TrailingZeros, item),
            Map::TrailingZeros(base) => Expr::call(Builtin::TrailingZeros, [item, base.into()]),
            Map::Digits(base) => length(&Expr::call(Builtin::Digits, [item, base.into()])),
            Map::DigitSum(base) => call(Builtin::Sum, Expr::call(Builtin::Digits, [item, base.into()])),
            Map::PrimeFactors => length(&call(Builtin::PrimeFactors, item)),
            Map::Root => call(Builtin::Isqrt, item),
        }
    }
}
