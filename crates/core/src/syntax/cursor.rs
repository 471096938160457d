//! A place in the tokens, and the messages for what should not be there.

use std::sync::Arc;

use super::lexer::{Token, tokens};
use crate::budget::deeper;
use crate::game::{Diagnostic, Source, Span, abridged};

pub type Parsed<T> = Result<T, Diagnostic>;

/// Brackets, operators and clauses all count, because every later stage recurses on them.
pub const MAX_NESTING: usize = 400;

/// Parameters and helpers in one text, and variables at one place. Later stages look them up one by one.
const MAX_NAMES: usize = 1000;

pub struct Cursor<'a> {
    pub source: &'a Arc<Source>,
    tokens: Vec<(Token, Span)>,
    at: usize,
    nesting: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a Arc<Source>) -> Parsed<Self> {
        Ok(Cursor { source, tokens: tokens(source)?, at: 0, nesting: 0 })
    }

    pub fn ahead(&self, distance: usize) -> &Token {
        self.tokens.get(self.at + distance).map_or(&Token::End, |pair| &pair.0)
    }

    pub fn peek(&self) -> &Token {
        self.ahead(0)
    }

    pub fn span(&self) -> Span {
        self.tokens[self.at].1
    }

    /// From `start` to the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].1)
    }

    pub fn advance(&mut self) {
        self.at = (self.at + 1).min(self.tokens.len() - 1);
    }

    pub fn is(&self, symbol: &str) -> bool {
        matches!(self.peek(), Token::Symbol(found) if *found == symbol)
    }

    pub fn is_word(&self, word: &str) -> bool {
        matches!(self.peek(), Token::Name(found) if found == word)
    }

    pub fn at_statement_end(&self) -> bool {
        matches!(self.peek(), Token::Separator | Token::End)
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.is(symbol);
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    pub fn name(&mut self, role: &str) -> Parsed<String> {
        let Token::Name(name) = self.peek().clone() else { return Err(self.unexpected(role)) };
        self.advance();
        Ok(name)
    }

    /// Items between commas up to `closer`, which is taken too. A last comma is allowed.
    pub fn separated<T>(&mut self, closer: &str, mut item: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(closer) {
            items.push(item(self)?);
            if !self.eat(",") && !self.is(closer) {
                return Err(self.unexpected(&format!("`,` or `{closer}`")));
            }
        }
        Ok(items)
    }

    /// Runs `parse` one level deeper.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = self.nesting;
        self.deepen()?;
        let parsed = deeper(|| parse(self));
        self.nesting = outer;
        parsed
    }

    /// Counts one more level until the enclosing [`Cursor::nested`] ends.
    pub fn deepen(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting > MAX_NESTING { Err(too_deep().at(self.source, self.span())) } else { Ok(()) }
    }

    pub fn fault(&self, message: impl Into<String>, span: Span) -> Diagnostic {
        Diagnostic::new(message).at(self.source, span)
    }

    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        let found = match self.peek() {
            Token::End => "the end of the input".to_owned(),
            Token::Separator => "the end of the statement".to_owned(),
            _ => format!("`{}`", abridged(self.source.excerpt(self.span()))),
        };
        let fault = self.fault(format!("expected {wanted}, but found {found}"), self.span());
        let after_number = self.at > 0 && matches!(self.tokens[self.at - 1].0, Token::Number(_));
        match self.peek() {
            Token::Symbol("=") => fault.help("compare with `==`"),
            Token::Symbol("=>") => fault.help("a rule's arrow is `->`, and \"at least\" is `>=`"),
            Token::Symbol("else") => fault.help("write a choice as `if c then a else b`"),
            Token::Symbol("->") => fault.help("put `;` or a new line between two rules"),
            Token::Symbol(",") => fault.help("put a tuple in brackets, as in `(a, b)`; clauses need no commas"),
            Token::Symbol("/") if self.source.excerpt(self.span()) == "//" => fault.help("a comment starts with `#`"),
            Token::Name(word) if word == "where" || word == "when" => fault.help("a condition starts with `if`"),
            Token::Name(_) | Token::Symbol("(") if after_number => fault.help("multiply with `*`, as in `2*k`"),
            _ => fault,
        }
    }
}

pub fn within_name_limit(names: usize) -> Parsed<()> {
    if names > MAX_NAMES {
        return Err(Diagnostic::new(format!("the names here pass the limit of {MAX_NAMES}")));
    }
    Ok(())
}

pub fn too_deep() -> Diagnostic {
    Diagnostic::new(format!("the nesting here passes the limit of {MAX_NESTING} levels"))
}
