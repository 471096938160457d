//! Graphviz's DOT. Only vertices and edges matter, so attributes and ports are read and dropped.
//!
//! ```text
//! graph     = ["strict"] ("graph" | "digraph") [ID] "{" statement* "}"
//! statement = (("graph" | "node" | "edge") | ID "=" ID | end (("->" | "--") end)*) ("[" ... "]")* [";"]
//! end       = ID (":" ID)* ("," ID)* | ["subgraph" [ID]] "{" statement* "}"
//! ```

use std::borrow::Cow;

use super::file::{GraphFile, has_extension};
use crate::budget::Budget;
use crate::game::{Diagnostic, Halt, abridged};

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const SIGNS: [&str; 11] = ["->", "--", "{", "}", "[", "]", ";", ",", "=", ":", "+"];

#[derive(Clone, Debug, PartialEq, Eq)]
enum Token<'a> {
    Id(Cow<'a, str>),
    /// A sign or a keyword.
    Fixed(&'static str),
    /// Why the text here is no token.
    Faulty(String),
    End,
}

struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    token: Token<'a>,
    token_line: usize,
}

impl<'a> Lexer<'a> {
    fn new(text: &'a str) -> Self {
        let mut lexer = Lexer { rest: text, line: 1, token: Token::End, token_line: 1 };
        lexer.advance();
        lexer
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        (self.rest, self.line) = (rest, self.line + taken.bytes().filter(|&byte| byte == b'\n').count());
        taken
    }

    fn advance(&mut self) -> Token<'a> {
        let next = self.scan();
        std::mem::replace(&mut self.token, next)
    }

    fn scan(&mut self) -> Token<'a> {
        loop {
            if self.rest.trim_ascii_start().is_empty() {
                return Token::End;
            }
            self.take(self.rest.len() - self.rest.trim_ascii_start().len());
            self.token_line = self.line;
            match self.rest.as_bytes() {
                [b'#', ..] | [b'/', b'/', ..] => self.take(self.rest.find('\n').unwrap_or(self.rest.len())),
                [b'/', b'*', ..] => match self.rest[2..].find("*/") {
                    Some(end) => self.take(end + 4),
                    None => return Token::Faulty("a comment is not closed".to_owned()),
                },
                [b'"', ..] => return self.quoted(),
                [b'<', ..] => return self.html(),
                _ => return self.word(),
            };
        }
    }

    fn quoted(&mut self) -> Token<'a> {
        let mut escaped = true;
        let closes = |byte: u8| {
            let was_escaped = std::mem::replace(&mut escaped, false);
            escaped = !was_escaped && byte == b'\\';
            !was_escaped && byte == b'"'
        };
        let Some(end) = self.rest.bytes().position(closes) else {
            return Token::Faulty("a quote is not closed".to_owned());
        };
        let inside = &self.take(end + 1)[1..end];
        Token::Id(if inside.contains('\\') {
            inside.replace("\\\"", "\"").replace("\\\n", "").into()
        } else {
            inside.into()
        })
    }

    fn html(&mut self) -> Token<'a> {
        let mut depth = 0;
        let end = self.rest.bytes().position(|byte| {
            depth += i64::from(byte == b'<') - i64::from(byte == b'>');
            depth == 0
        });
        end.map_or_else(
            || Token::Faulty("a `<` is not closed".to_owned()),
            |end| Token::Id(self.take(end + 1)[1..end].into()),
        )
    }

    fn word(&mut self) -> Token<'a> {
        if let Some(sign) = SIGNS.into_iter().find(|sign| self.rest.starts_with(sign)) {
            self.take(sign.len());
            return Token::Fixed(sign);
        }
        let minus = usize::from(self.rest.starts_with('-'));
        let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.".contains(byte) || !byte.is_ascii();
        match self.rest.bytes().skip(minus).take_while(is_letter).count() {
            0 => Token::Faulty(format!("`{}` has no meaning in DOT", self.rest.chars().next().unwrap_or(' '))),
            length => {
                let word = self.take(minus + length);
                KEYWORDS
                    .into_iter()
                    .find(|key| key.eq_ignore_ascii_case(word))
                    .map_or(Token::Id(word.into()), Token::Fixed)
            }
        }
    }

    fn eat(&mut self, fixed: &'static str) -> bool {
        let is_next = self.token == Token::Fixed(fixed);
        if is_next {
            self.advance();
        }
        is_next
    }

    fn id(&mut self) -> Option<Cow<'a, str>> {
        let Token::Id(id) = &mut self.token else { return None };
        let mut id = std::mem::take(id);
        self.advance();
        while self.eat("+") {
            let Token::Id(more) = self.advance() else { return None };
            id.to_mut().push_str(&more);
        }
        Some(id)
    }
}

pub fn is_dot(name: &str, text: &str) -> bool {
    let mut lexer = Lexer::new(text);
    lexer.eat("strict");
    let opens = lexer.eat("digraph") || lexer.eat("graph");
    lexer.id();
    has_extension(name, &["dot", "gv"]) || opens && lexer.eat("{")
}

struct Parser<'a, 'b> {
    lexer: Lexer<'a>,
    file: &'b mut GraphFile,
    budget: &'b Budget,
    /// The vertices named inside the subgraphs that are open.
    members: Vec<u32>,
    /// For each open subgraph: where its members start, and the vertices whose edges lead to it.
    open: Vec<(usize, Vec<u32>)>,
}

pub fn read(text: &str, file: &mut GraphFile, budget: &Budget) -> Result<(), Halt> {
    let mut parser = Parser { lexer: Lexer::new(text), file, budget, members: Vec::new(), open: Vec::new() };
    let is_strict = parser.lexer.eat("strict");
    parser.file.is_undirected = parser.lexer.eat("graph");
    if !parser.file.is_undirected {
        parser.expect("digraph")?;
    }
    parser.lexer.id();
    parser.expect("{")?;
    parser.statements()?;
    if parser.lexer.token != Token::End {
        return Err(parser.unexpected("the end of the file").into());
    }
    if is_strict {
        let is_undirected = file.is_undirected;
        file.edges.iter_mut().filter(|edge| is_undirected && edge.0 > edge.1).for_each(|edge| *edge = (edge.1, edge.0));
        file.edges.sort_unstable();
        file.edges.dedup();
    }
    Ok(())
}

impl<'a> Parser<'a, '_> {
    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let message = match &self.lexer.token {
            Token::Faulty(why) => why.clone(),
            Token::End => format!("expected {wanted}, but the file ends"),
            Token::Id(id) => format!("expected {wanted}, but found `{}`", abridged(id)),
            Token::Fixed(fixed) => format!("expected {wanted}, but found `{fixed}`"),
        };
        self.file.fault(self.lexer.token_line, message)
    }

    fn expect(&mut self, fixed: &'static str) -> Result<(), Diagnostic> {
        if self.lexer.eat(fixed) { Ok(()) } else { Err(self.unexpected(&format!("`{fixed}`"))) }
    }

    fn id(&mut self, wanted: &str) -> Result<Cow<'a, str>, Diagnostic> {
        self.lexer.id().ok_or_else(|| self.unexpected(wanted))
    }

    /// Reads up to the brace that closes the graph. Subgraphs nest on a stack of their own.
    fn statements(&mut self) -> Result<(), Halt> {
        let (mut tails, mut heads, mut meter) = (Vec::new(), Vec::new(), self.budget.meter());
        let mut after_arrow = false;
        loop {
            meter.spend(16)?;
            heads.clear();
            if self.lexer.eat("subgraph") {
                self.lexer.id();
            }
            if self.lexer.eat("{") {
                self.budget.reserve(&mut self.open, 1)?;
                self.open.push((self.members.len(), std::mem::take(&mut tails)));
                after_arrow = false;
                continue;
            }
            if !after_arrow && self.lexer.eat("}") {
                let Some((start, earlier)) = self.open.pop() else { return Ok(()) };
                heads.extend(self.members.drain(start..));
                heads.sort_unstable();
                heads.dedup();
                tails = earlier;
            } else if after_arrow || !["graph", "node", "edge", ";"].into_iter().any(|word| self.lexer.eat(word)) {
                self.vertices(after_arrow, &mut heads)?;
            }
            meter.spend(heads.len() as u64)?;
            self.members.extend(heads.iter().filter(|_| !self.open.is_empty()));
            for &tail in &tails {
                meter.spend(heads.len() as u64)?;
                heads.iter().try_for_each(|&head| self.file.edge(tail, head, self.budget))?;
            }
            tails.clear();
            after_arrow = !heads.is_empty() && self.arrow()?;
            if after_arrow {
                std::mem::swap(&mut tails, &mut heads);
            } else {
                self.attributes()?;
            }
        }
    }

    /// One vertex or a list of them; or, at the start of a statement, a setting such as `rankdir = LR`.
    fn vertices(&mut self, after_arrow: bool, found: &mut Vec<u32>) -> Result<(), Halt> {
        loop {
            let line = self.lexer.token_line;
            let label = self.id(if after_arrow || !found.is_empty() { "a vertex" } else { "a vertex or `}`" })?;
            if !after_arrow && self.lexer.eat("=") {
                return Ok(self.id("a value").map(drop)?);
            }
            found.push(self.file.vertex(&label, line, self.budget)?);
            while self.lexer.eat(":") {
                self.id("a port")?;
            }
            if !self.lexer.eat(",") {
                return Ok(());
            }
        }
    }

    fn arrow(&mut self) -> Result<bool, Diagnostic> {
        let (own, other) = if self.file.is_undirected { ("--", "->") } else { ("->", "--") };
        if self.lexer.token == Token::Fixed(other) {
            return Err(self.unexpected(&format!("`{own}`")).help("a `digraph` has `->`, and a `graph` has `--`"));
        }
        Ok(self.lexer.eat(own))
    }

    fn attributes(&mut self) -> Result<(), Diagnostic> {
        while self.lexer.eat("[") {
            while !self.lexer.eat("]") {
                if !["=", ",", ";"].into_iter().any(|sign| self.lexer.eat(sign)) {
                    self.id("an attribute or `]`")?;
                }
            }
        }
        Ok(())
    }
}
