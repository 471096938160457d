//! Builds trees. They have no place in a text until they are printed.

use std::ops::{Add, Div, Mul, Rem, Sub};

use crate::game::{Builtin, Collection, Comparison, Expr, ExprKind, Int, IntExt, Operator, Span, Value};

impl From<ExprKind> for Expr {
    fn from(kind: ExprKind) -> Self {
        Expr { kind, span: Span::default() }
    }
}

macro_rules! numbers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Expr {
            fn from(number: $integer) -> Self {
                ExprKind::Constant(Int::from(number).into()).into()
            }
        }
    )*};
}
numbers!(i32, u32, i64, usize, Int);

impl From<&Int> for Expr {
    fn from(number: &Int) -> Self {
        ExprKind::Constant(number.into()).into()
    }
}

impl From<&Expr> for Expr {
    fn from(expr: &Expr) -> Self {
        expr.clone()
    }
}

fn trees(items: impl IntoIterator<Item = impl Into<Expr>>) -> Vec<Expr> {
    items.into_iter().map(Into::into).collect()
}

impl Expr {
    pub fn slot(slot: usize) -> Self {
        ExprKind::Slot(slot).into()
    }

    pub fn call(builtin: Builtin, arguments: impl IntoIterator<Item = Expr>) -> Self {
        ExprKind::Builtin(builtin, trees(arguments)).into()
    }

    pub fn helper(helper: usize, arguments: impl IntoIterator<Item = Expr>) -> Self {
        ExprKind::Helper(helper, trees(arguments)).into()
    }

    /// A tuple of one item is that item.
    pub fn collection(kind: Collection, items: impl IntoIterator<Item = impl Into<Expr>>) -> Self {
        match trees(items) {
            mut only if only.len() == 1 && kind == Collection::Tuple => only.swap_remove(0),
            items => ExprKind::Collection(kind, items).into(),
        }
    }

    pub fn range(first: impl Into<Expr>, last: impl Into<Expr>) -> Self {
        ExprKind::Range(Box::new(first.into()), Some(Box::new(last.into()))).into()
    }

    pub fn item(self, index: Expr) -> Self {
        ExprKind::Index(Box::new([self, index])).into()
    }

    pub fn binary(self, operator: Operator, right: impl Into<Expr>) -> Self {
        ExprKind::Binary(operator, Box::new([self, right.into()])).into()
    }

    pub fn compare(self, sign: Comparison, right: impl Into<Expr>) -> Self {
        ExprKind::Compare(vec![self, right.into()], vec![sign]).into()
    }

    pub fn equals(self, right: impl Into<Expr>) -> Self {
        self.compare(Comparison::Equal, right)
    }

    /// Of conditions; with none, it is true.
    pub fn all(conditions: impl IntoIterator<Item = Expr>) -> Self {
        Expr::connected(trees(conditions), ExprKind::And)
    }

    /// Of conditions; with none, it is false.
    pub fn any(conditions: impl IntoIterator<Item = Expr>) -> Self {
        Expr::connected(trees(conditions), ExprKind::Or)
    }

    fn connected(mut conditions: Vec<Expr>, kind: fn(Vec<Expr>) -> ExprKind) -> Self {
        if conditions.len() == 1 { conditions.swap_remove(0) } else { kind(conditions).into() }
    }

    /// The value beside the first condition that holds.
    pub fn cases(cases: impl IntoIterator<Item = (Expr, Expr)>, otherwise: Expr) -> Self {
        let cases: Vec<(Expr, Expr)> = cases.into_iter().collect();
        cases.into_iter().rfold(otherwise, |rest, (test, value)| ExprKind::If(Box::new([test, value, rest])).into())
    }

    pub fn as_int(&self) -> Option<Int> {
        if let ExprKind::Constant(value) = &self.kind { value.as_int() } else { None }
    }

    /// A sum that shows neither `+ 0` nor `+ -1`.
    pub fn plus(self, right: impl Into<Expr>) -> Self {
        let right = right.into();
        match (self.as_int(), right.as_int()) {
            (Some(left), Some(right)) => (left + right).into(),
            (_, Some(number)) if number.is_zero() => self,
            (_, Some(number)) if number.negative() => self - -number,
            _ => self + right,
        }
    }

    /// A multiple that shows no `1 *`.
    pub fn times(self, factor: impl Into<Int>) -> Self {
        match factor.into() {
            factor if factor.is_zero() => ExprKind::Constant(Value::Small(0)).into(),
            factor if factor.is_one() => self,
            factor => Expr::from(factor) * self,
        }
    }

    /// A quotient that shows no `/ 1`.
    pub fn over(self, divisor: impl Into<Int>) -> Self {
        let divisor = divisor.into();
        if divisor.is_one() { self } else { self / divisor }
    }
}

macro_rules! operators {
    ($($operation:ident $method:ident $operator:ident),*) => {$(
        impl<T: Into<Expr>> $operation<T> for Expr {
            type Output = Expr;

            fn $method(self, right: T) -> Expr {
                self.binary(Operator::$operator, right)
            }
        }

        impl<T: Into<Expr>> $operation<T> for &Expr {
            type Output = Expr;

            fn $method(self, right: T) -> Expr {
                self.clone().binary(Operator::$operator, right)
            }
        }
    )*};
}
operators!(Add add Add, Sub sub Subtract, Mul mul Multiply, Div div Divide, Rem rem Remainder);
