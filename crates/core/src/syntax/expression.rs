//! Parses expressions and clauses.
//!
//! ```text
//! expression = "if" expression "then" expression "else" expression | operators
//! operators  = by precedence: or, and, not, comparisons, .., |, xor, &, << >>, + -, * / %, unary -, **
//! postfix    = primary ("[" (expression | expression ".." | "-" number) "]")*
//! primary    = number | text | name | name "(" contents ")" | "(" contents ")" | "[" contents "]" | "{" contents "}"
//! contents   = expression clause+ | expression,*
//! clause     = "for" binder "in" expression | "if" expression | "let" binder "=" expression
//! binder     = name | "(" name,+ ")"
//! ```

use super::cursor::{Cursor, Parsed};
use super::lexer::Token;
use crate::game::{
    Binder, Builtin, Clause, Collection, Comparison, Comprehension, Expr, ExprKind, Operator, Span, Value, abridged,
};

/// From loosest to tightest.
const ARITHMETIC: [&[Operator]; 6] = [
    &[Operator::BitOr],
    &[Operator::Xor],
    &[Operator::BitAnd],
    &[Operator::ShiftLeft, Operator::ShiftRight],
    &[Operator::Add, Operator::Subtract],
    &[Operator::Multiply, Operator::Divide, Operator::Remainder],
];

const COMPARISONS: [Comparison; 7] = {
    use Comparison::*;
    [Equal, NotEqual, Less, AtMost, Greater, AtLeast, In]
};

/// `xs[-1]` holds `xs` twice, so a chain of such indices doubles at every step.
const LARGEST_COPY: usize = 200;

/// What stands between two brackets.
pub enum Contents {
    Items(Vec<Expr>),
    Each(Comprehension),
}

impl Cursor<'_> {
    pub fn expression(&mut self) -> Parsed<Expr> {
        self.nested(|this| this.connected("or", ExprKind::Or, Self::conjunction))
    }

    pub fn clauses(&mut self) -> Parsed<Vec<Clause>> {
        self.nested(|this| {
            let mut clauses = Vec::new();
            loop {
                clauses.push(if this.eat("for") {
                    Clause::For(this.binder("in")?, this.expression()?)
                } else if this.eat("let") {
                    Clause::Let(this.binder("=")?, this.expression()?)
                } else if this.eat("if") {
                    Clause::If(this.expression()?)
                } else {
                    return Ok(clauses);
                });
                this.deepen()?;
            }
        })
    }

    /// Reads up to and including `closer`.
    pub fn contents(&mut self, closer: &str) -> Parsed<Contents> {
        if self.eat(closer) {
            return Ok(Contents::Items(Vec::new()));
        }
        let first = self.expression()?;
        let clauses = self.clauses()?;
        if !clauses.is_empty() {
            self.expect(closer)?;
            return Ok(Contents::Each(Comprehension { item: Box::new(first), clauses }));
        }
        let mut items = vec![first];
        if self.eat(",") {
            items.extend(self.separated(closer, Self::expression)?);
        } else {
            self.expect(closer)?;
        }
        Ok(Contents::Items(items))
    }

    fn binder(&mut self, then: &str) -> Parsed<Binder> {
        let start = self.span();
        let bracketed = self.eat("(");
        let mut names = vec![self.name("a name")?];
        while self.eat(",") {
            names.push(self.name("a name")?);
        }
        if bracketed {
            self.expect(")")?;
        }
        let span = self.since(start);
        self.expect(then)
            .map_err(|fault| fault.help("clauses read `for k in 1..n`, `if k < n` and `let m = n - k`"))?;
        Ok(Binder { names, span })
    }

    fn node(&self, kind: ExprKind, start: Span) -> Expr {
        Expr { kind, span: self.since(start) }
    }

    fn connected(
        &mut self,
        word: &str,
        kind: fn(Vec<Expr>) -> ExprKind,
        operand: fn(&mut Self) -> Parsed<Expr>,
    ) -> Parsed<Expr> {
        let start = self.span();
        let first = operand(self)?;
        if !self.is(word) {
            return Ok(first);
        }
        let mut operands = vec![first];
        while self.eat(word) {
            operands.push(operand(self)?);
        }
        Ok(self.node(kind(operands), start))
    }

    fn conjunction(&mut self) -> Parsed<Expr> {
        self.connected("and", ExprKind::And, Self::negation)
    }

    fn negation(&mut self) -> Parsed<Expr> {
        let start = self.span();
        if !self.eat("not") {
            return self.comparison();
        }
        let inner = self.nested(Self::negation)?;
        Ok(self.node(ExprKind::Not(Box::new(inner)), start))
    }

    fn comparison(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let (mut operands, mut comparisons) = (vec![self.range()?], Vec::new());
        loop {
            if self.is("not") && *self.ahead(1) == Token::Symbol("in") {
                self.advance();
                comparisons.push(Comparison::NotIn);
            } else if let Some(comparison) = COMPARISONS.into_iter().find(|sign| self.is(sign.symbol())) {
                comparisons.push(comparison);
            } else if comparisons.is_empty() {
                return Ok(operands.swap_remove(0));
            } else {
                if let Some(span) = operands.iter().find_map(range_as_item) {
                    let range = abridged(self.source.excerpt(span));
                    let fault = self.fault(format!("`{range}` is a single item here, which no number equals"), span);
                    return Err(fault.help("only in a set does a range stand for its members, as in `k in {1, 3..5}`"));
                }
                return Ok(self.node(ExprKind::Compare(operands, comparisons), start));
            }
            self.advance();
            operands.push(self.range()?);
        }
    }

    fn range(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let first = self.arithmetic(0)?;
        if !self.eat("..") {
            return Ok(first);
        }
        let last = if self.is_word("inf") {
            self.advance();
            None
        } else if self.is("]") {
            None
        } else {
            Some(Box::new(self.arithmetic(0)?))
        };
        Ok(self.node(ExprKind::Range(Box::new(first), last), start))
    }

    fn arithmetic(&mut self, level: usize) -> Parsed<Expr> {
        let Some(operators) = ARITHMETIC.get(level) else { return self.signed() };
        let start = self.span();
        let left = self.arithmetic(level + 1)?;
        let next_operator = |this: &Self| {
            let spelled = |operator: &Operator| {
                this.is(operator.symbol()) || *operator == Operator::Remainder && this.is_word("mod")
            };
            operators.iter().copied().find(spelled)
        };
        if next_operator(self).is_none() {
            return Ok(left);
        }
        self.nested(|this| {
            let mut left = left;
            while let Some(operator) = next_operator(this) {
                this.advance();
                this.deepen()?;
                let right = this.arithmetic(level + 1)?;
                left = this.node(ExprKind::Binary(operator, Box::new([left, right])), start);
            }
            Ok(left)
        })
    }

    fn signed(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let (operator, left) = if self.is("-") || self.is("+") {
            let operator = if self.is("-") { Operator::Subtract } else { Operator::Add };
            (operator, Expr { kind: ExprKind::Constant(Value::Small(0)), span: start })
        } else {
            let base = self.nested(Self::postfix)?;
            if self.is("^") {
                let fault = self.fault("`^` could mean a power or an exclusive or", self.span());
                return Err(fault.help("write `**` for a power, or `xor` for an exclusive or"));
            }
            if !self.is("**") {
                return Ok(base);
            }
            (Operator::Power, base)
        };
        self.advance();
        let right = self.nested(Self::signed)?;
        Ok(self.node(ExprKind::Binary(operator, Box::new([left, right])), start))
    }

    fn postfix(&mut self) -> Parsed<Expr> {
        let start = self.span();
        let mut expr = self.primary()?;
        while self.eat("[") {
            self.deepen()?;
            let counts_back = self.is("-")
                && matches!(self.ahead(1), Token::Number(back) if !back.is_zero())
                && *self.ahead(2) == Token::Symbol("]");
            let mut at = self.expression()?;
            if let (true, ExprKind::Binary(_, operands)) = (counts_back, &mut at.kind) {
                if size(&expr) > LARGEST_COPY {
                    let fault = self.fault("this expression is too long for an index from its end", expr.span);
                    return Err(fault.help("give it a name with `let`"));
                }
                operands[0].kind = ExprKind::Builtin(Builtin::Len, vec![expr.clone()]);
            }
            if self.is(":") {
                return Err(self.unexpected("`]`").help("a slice is `xs[i..j]`, with both ends included"));
            }
            self.expect("]")?;
            expr = self.node(ExprKind::Index(Box::new([expr, at])), start);
        }
        Ok(expr)
    }

    fn primary(&mut self) -> Parsed<Expr> {
        let (token, start) = (self.peek().clone(), self.span());
        if !matches!(token, Token::Number(_) | Token::Text(_) | Token::Name(_) | Token::Symbol("(" | "[" | "{" | "if"))
        {
            return Err(self.unexpected("a number, a name or a bracket"));
        }
        self.advance();
        let kind = match token {
            Token::Number(number) => ExprKind::Constant(number.into()),
            Token::Text(text) => ExprKind::Constant(Value::text(text.chars())),
            Token::Name(name) if self.eat("(") => match self.contents(")")? {
                Contents::Items(arguments) => ExprKind::Apply(name, arguments),
                each => ExprKind::Apply(name, vec![self.node(collection(Collection::List, each), start)]),
            },
            Token::Name(name) => ExprKind::Name(name),
            Token::Symbol("[") => match self.contents("]")? {
                Contents::Items(items) if matches!(items[..], [Expr { kind: ExprKind::Range(..), .. }]) => {
                    let range = abridged(self.source.excerpt(items[0].span));
                    let message = format!("`[{range}]` could be a range, or a list whose one item is a range");
                    let help = format!("write `{range}` without the brackets, or `[k for k in {range}]` for a list");
                    return Err(self.fault(message, self.since(start)).help(help));
                }
                contents => collection(Collection::List, contents),
            },
            Token::Symbol("{") => collection(Collection::Set, self.contents("}")?),
            Token::Symbol("(") => match self.contents(")")? {
                Contents::Items(mut items) if items.len() == 1 => items.swap_remove(0).kind,
                items @ Contents::Items(_) => collection(Collection::Tuple, items),
                each => collection(Collection::List, each),
            },
            _ => self.choice()?,
        };
        Ok(self.node(kind, start))
    }

    fn choice(&mut self) -> Parsed<ExprKind> {
        let condition = self.expression()?;
        let mut branch = |word: &str| {
            self.expect(word).map_err(|fault| fault.help("write a choice as `if c then a else b`"))?;
            self.expression()
        };
        Ok(ExprKind::If(Box::new([condition, branch("then")?, branch("else")?])))
    }
}

fn size(expr: &Expr) -> usize {
    let mut pending = vec![expr];
    std::iter::from_fn(|| pending.pop().inspect(|expr| pending.extend(expr.children()))).count()
}

fn collection(kind: Collection, contents: Contents) -> ExprKind {
    match contents {
        Contents::Items(items) => ExprKind::Collection(kind, items),
        Contents::Each(each) => ExprKind::Comprehension(kind, each),
    }
}

/// The place of a range that is an item of a list or a tuple, at any depth of a written collection.
fn range_as_item(expr: &Expr) -> Option<Span> {
    let (kind, items) = match &expr.kind {
        ExprKind::Collection(kind, items) => (*kind, &items[..]),
        ExprKind::Comprehension(kind, each) => (*kind, std::slice::from_ref(&*each.item)),
        _ => return None,
    };
    items.iter().find_map(|item| match item.kind {
        ExprKind::Range(..) if kind != Collection::Set => Some(item.span),
        _ => range_as_item(item),
    })
}
