//! Writes a tree in the rule language, and gives each part its place in that text.

use std::fmt::Write;

use crate::budget::deeper;
use crate::game::{
    Clause, Collection, Comprehension, Definitions, Expr, ExprKind, Formula, IntExt, Operator, Source, Span, Value,
};

/// How tightly an expression holds together, from loosest to tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Binding {
    Choice,
    Connective,
    Negation,
    Comparison,
    /// Few readers know the precedence of these, so they are bracketed beside any other operator.
    Bits,
    Range,
    Sum,
    Product,
    Sign,
    Power,
    Atom,
}

fn is_negation(operator: Operator, [left, _]: &[Expr; 2]) -> bool {
    operator == Operator::Subtract && matches!(left.kind, ExprKind::Constant(Value::Small(0)))
}

fn binding(kind: &ExprKind) -> Binding {
    match kind {
        ExprKind::If(_) => Binding::Choice,
        ExprKind::And(items) | ExprKind::Or(items) if !items.is_empty() => Binding::Connective,
        ExprKind::Not(_) => Binding::Negation,
        ExprKind::Compare(..) => Binding::Comparison,
        ExprKind::Range(..) | ExprKind::Constant(Value::Range(_)) => Binding::Range,
        ExprKind::Constant(value) if value.as_int().is_some_and(|number| number.negative()) => Binding::Sign,
        ExprKind::Binary(operator, pair) if is_negation(*operator, pair) => Binding::Sign,
        ExprKind::Binary(Operator::Add | Operator::Subtract, _) => Binding::Sum,
        ExprKind::Binary(Operator::Multiply | Operator::Divide | Operator::Remainder, _) => Binding::Product,
        ExprKind::Binary(Operator::Power, _) => Binding::Power,
        ExprKind::Binary(..) => Binding::Bits,
        _ => Binding::Atom,
    }
}

struct Printer {
    text: String,
    slots: Vec<String>,
    params: Vec<String>,
    helpers: Vec<String>,
}

impl Formula {
    /// The helpers from `first_own` on are written out with it.
    pub(super) fn printed(
        mut body: Expr,
        coordinates: &[String],
        mut definitions: Definitions,
        first_own: usize,
    ) -> Self {
        let mut printer = Printer {
            text: String::new(),
            slots: Vec::new(),
            params: definitions.params.iter().map(|param| param.name.clone()).collect(),
            helpers: definitions.helpers.iter().map(|helper| helper.name.clone()).collect(),
        };
        for helper in &mut definitions.helpers[first_own..] {
            printer.slots.clear();
            helper.arguments.iter_mut().for_each(|name| printer.bind(name));
            let _ = write!(printer.text, "def {}({}) = ", helper.name, helper.arguments.join(", "));
            printer.expr(&mut helper.body, Binding::Choice);
            printer.text += "; ";
        }
        printer.slots = coordinates.to_vec();
        printer.expr(&mut body, Binding::Choice);
        let source = Source::new("the law", printer.text);
        definitions.helpers[first_own..].iter_mut().for_each(|helper| helper.source = source.clone());
        Formula { body, coordinates: coordinates.to_vec(), definitions, source }
    }
}

impl Printer {
    /// Takes the next slot, under a name that hides no other.
    fn bind(&mut self, name: &mut String) {
        while self.slots.contains(name) || self.params.contains(name) {
            name.push('_');
        }
        self.slots.push(name.clone());
    }

    /// In brackets, if it binds less tightly than `least`.
    fn expr(&mut self, expr: &mut Expr, least: Binding) {
        let (is_bracketed, start) = (binding(&expr.kind) < least, self.text.len());
        self.text.extend(is_bracketed.then_some('('));
        deeper(|| self.kind(&mut expr.kind));
        self.text.extend(is_bracketed.then_some(')'));
        expr.span = Span { start, end: self.text.len() };
    }

    fn after(&mut self, words: &str, expr: &mut Expr, least: Binding) {
        self.text += words;
        self.expr(expr, least);
    }

    fn separated(&mut self, items: &mut [Expr], separator: &str, least: Binding) {
        for (at, item) in items.iter_mut().enumerate() {
            self.after(if at == 0 { "" } else { separator }, item, least);
        }
    }

    fn call(&mut self, name: &str, arguments: &mut [Expr]) {
        self.text += name;
        self.text.push('(');
        match arguments {
            [Expr { kind: ExprKind::Comprehension(Collection::List, each), span }] => {
                let start = self.text.len();
                self.comprehension(each);
                *span = Span { start, end: self.text.len() };
            }
            _ => self.separated(arguments, ", ", Binding::Choice),
        }
        self.text.push(')');
    }

    fn bracketed(&mut self, kind: Collection, contents: impl FnOnce(&mut Self)) {
        let [open, close] = match kind {
            Collection::Tuple => ['(', ')'],
            Collection::List => ['[', ']'],
            Collection::Set => ['{', '}'],
        };
        self.text.push(open);
        contents(self);
        self.text.push(close);
    }

    fn comprehension(&mut self, each: &mut Comprehension) {
        // The item is written first, but sees all the names, while each clause sees only the earlier ones.
        let outer = self.slots.len();
        for clause in &mut each.clauses {
            if let Clause::For(binder, _) | Clause::Let(binder, _) = clause {
                binder.names.iter_mut().for_each(|name| self.bind(name));
            }
        }
        self.expr(&mut each.item, Binding::Connective);
        self.slots.truncate(outer);
        for clause in &mut each.clauses {
            let (word, sign, binder, expr) = match clause {
                Clause::If(condition) => {
                    self.after(" if ", condition, Binding::Connective);
                    continue;
                }
                Clause::For(binder, expr) => ("for", "in", binder, expr),
                Clause::Let(binder, expr) => ("let", "=", binder, expr),
            };
            self.after(&format!(" {word} {} {sign} ", binder.names.join(", ")), expr, Binding::Connective);
            binder.span = expr.span;
            self.slots.extend(binder.names.iter().cloned());
        }
        self.slots.truncate(outer);
    }

    fn binary(&mut self, operator: Operator, own: Binding, pair: &mut [Expr; 2]) {
        let continues = matches!(pair[0].kind, ExprKind::Binary(inner, _) if inner == operator);
        let (left, right) = match own {
            Binding::Sign => return self.after("-", &mut pair[1], Binding::Atom),
            Binding::Sum => (Binding::Sum, Binding::Product),
            Binding::Product => (Binding::Product, Binding::Sign),
            Binding::Bits => (if continues { Binding::Bits } else { Binding::Sign }, Binding::Sign),
            _ => (Binding::Atom, Binding::Atom),
        };
        self.expr(&mut pair[0], left);
        let space = if operator == Operator::Power { "" } else { " " };
        self.after(&format!("{space}{}{space}", operator.symbol()), &mut pair[1], right);
    }

    fn kind(&mut self, kind: &mut ExprKind) {
        let (own, is_and) = (binding(kind), matches!(kind, ExprKind::And(_)));
        match kind {
            ExprKind::Constant(value) => _ = write!(self.text, "{value}"),
            ExprKind::Name(name) => self.text += name,
            ExprKind::Slot(slot) => self.text += &self.slots[*slot],
            ExprKind::Param(param) => self.text += &self.params[*param],
            ExprKind::Apply(name, arguments) => self.call(name, arguments),
            ExprKind::Builtin(builtin, arguments) => self.call(builtin.name(), arguments),
            ExprKind::Helper(helper, arguments) => self.call(&self.helpers[*helper].clone(), arguments),
            ExprKind::Binary(operator, pair) => self.binary(*operator, own, pair),
            ExprKind::Compare(operands, signs) => {
                self.expr(&mut operands[0], Binding::Range);
                for (sign, operand) in signs.iter().zip(&mut operands[1..]) {
                    self.after(&format!(" {} ", sign.symbol()), operand, Binding::Range);
                }
            }
            ExprKind::Not(inner) => self.after("not ", inner, Binding::Atom),
            ExprKind::And(items) | ExprKind::Or(items) if items.is_empty() => {
                let _ = write!(self.text, "{is_and}");
                *kind = ExprKind::Constant(is_and.into());
            }
            ExprKind::And(items) => self.separated(items, " and ", Binding::Negation),
            ExprKind::Or(items) => self.separated(items, " or ", Binding::Negation),
            ExprKind::If(parts) => {
                self.after("if ", &mut parts[0], Binding::Connective);
                self.after(" then ", &mut parts[1], Binding::Connective);
                self.after(" else ", &mut parts[2], Binding::Choice);
            }
            ExprKind::Range(first, last) => {
                self.expr(first, Binding::Sum);
                match last {
                    Some(last) => self.after("..", last, Binding::Sum),
                    None => self.text += "..inf",
                }
            }
            ExprKind::Index(pair) => {
                self.expr(&mut pair[0], Binding::Atom);
                self.bracketed(Collection::List, |this| this.expr(&mut pair[1], Binding::Choice));
            }
            ExprKind::Collection(kind, items) => {
                self.bracketed(*kind, |this| this.separated(items, ", ", Binding::Choice))
            }
            ExprKind::Comprehension(kind, each) => self.bracketed(*kind, |this| this.comprehension(each)),
        }
    }
}
