//! Graphviz's DOT. Only vertices and edges matter, so attributes and ports are read and dropped.
//!
//! ```text
//! graph     = ["strict"] ("graph" | "digraph") [ID] "{" statement* "}"
//! statement = (("graph" | "node" | "edge") | ID "=" ID | end (("->" | "--") end)*) ("[" ... "]")* [";"]
//! end       = ID (":" ID)* ("," ID)* | ["subgraph" [ID]] "{" statement* "}"
//! ```

mod lexer;

use rustc_hash::FxHashMap;
use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Halt, abridged};
use sprague_core::syntax::Field;

use self::lexer::{Lexer, Token};
use super::file::GraphFile;

pub fn is_dot(text: &str) -> bool {
    let mut lexer = Lexer::new(text);
    lexer.eat("strict");
    let opens = lexer.eat("digraph") || lexer.eat("graph");
    lexer.id();
    opens && lexer.eat("{")
}

struct Parser<'a, 'b> {
    lexer: Lexer<'a>,
    file: &'b mut GraphFile,
    budget: &'b Budget,
    /// The vertices named inside the subgraphs that are open.
    members: Vec<u32>,
    open: Vec<Subgraph>,
    /// A subgraph that is opened again within the same parent still has its vertices.
    /// These are its number and those vertices, by the parent's number and its own name.
    named: FxHashMap<(usize, String), (usize, Vec<u32>)>,
    /// How many subgraphs have been opened. The graph itself has the number 0.
    opened: usize,
}

struct Subgraph {
    number: usize,
    key: Option<(usize, String)>,
    first_member: usize,
    /// The vertices whose edges lead to it.
    tails: Vec<u32>,
}

pub fn read(text: &str, file: &mut GraphFile, budget: &Budget) -> Result<(), Halt> {
    let (lexer, named) = (Lexer::new(text), FxHashMap::default());
    let mut parser = Parser { lexer, file, budget, members: Vec::new(), open: Vec::new(), named, opened: 0 };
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
            Token::Id(id) => format!("expected {wanted}, but found `{}`", abridged(&id.text)),
            Token::Fixed(fixed) => format!("expected {wanted}, but found `{fixed}`"),
        };
        self.file.fault(self.lexer.token_line, message)
    }

    fn expect(&mut self, fixed: &'static str) -> Result<(), Diagnostic> {
        if self.lexer.eat(fixed) { Ok(()) } else { Err(self.unexpected(&format!("`{fixed}`"))) }
    }

    fn id(&mut self, wanted: &str) -> Result<Field<'a>, Diagnostic> {
        self.lexer.id().ok_or_else(|| self.unexpected(wanted))
    }

    /// Reads up to the brace that closes the graph. Subgraphs nest on a stack of their own.
    fn statements(&mut self) -> Result<(), Halt> {
        let (mut tails, mut heads, mut meter) = (Vec::new(), Vec::new(), self.budget.meter());
        let mut after_arrow = false;
        loop {
            meter.spend(16)?;
            heads.clear();
            if matches!(self.lexer.token, Token::Fixed("subgraph" | "{")) {
                self.open_subgraph(std::mem::take(&mut tails))?;
                after_arrow = false;
                continue;
            }
            let is_subgraph = !after_arrow && self.lexer.eat("}");
            if is_subgraph {
                let Some(subgraph) = self.open.pop() else { return Ok(()) };
                tails = self.close_subgraph(subgraph, &mut heads)?;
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
            after_arrow = (is_subgraph || !heads.is_empty()) && self.arrow()?;
            if after_arrow {
                std::mem::swap(&mut tails, &mut heads);
            } else {
                self.attributes()?;
            }
        }
    }

    fn open_subgraph(&mut self, tails: Vec<u32>) -> Result<(), Halt> {
        let name = self.lexer.eat("subgraph").then(|| self.lexer.id()).flatten();
        self.expect("{")?;
        self.opened += 1;
        let key = name.map(|name| (self.open.last().map_or(0, |parent| parent.number), name.text.into_owned()));
        let number =
            key.clone().map_or(self.opened, |key| self.named.entry(key).or_insert((self.opened, Vec::new())).0);
        self.budget.reserve(&mut self.open, 1)?;
        self.open.push(Subgraph { number, key, first_member: self.members.len(), tails });
        Ok(())
    }

    /// Puts its vertices into `heads`, and gives back those whose edges lead to it.
    fn close_subgraph(&mut self, subgraph: Subgraph, heads: &mut Vec<u32>) -> Result<Vec<u32>, Halt> {
        heads.extend(self.members.drain(subgraph.first_member..));
        if let Some((_, all)) = subgraph.key.and_then(|key| self.named.get_mut(&key)) {
            self.budget.reserve(all, heads.len())?;
            all.extend_from_slice(heads);
            // Its parent has the earlier vertices already, so only edges need them.
            if !subgraph.tails.is_empty() || matches!(self.lexer.token, Token::Fixed("->" | "--")) {
                heads.clone_from(all);
            }
        }
        heads.sort_unstable();
        heads.dedup();
        Ok(subgraph.tails)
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
