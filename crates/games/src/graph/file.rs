//! A graph as a file gives it, whatever the format.

use rustc_hash::FxHashMap;
use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Diagnostic, Halt};
use sprague_core::search::Digraph;
use sprague_core::syntax::{Field, UNREADABLE, plain_text};

use super::labels::Labels;
use super::{dimacs, dot, edge_list, graph6, other_formats};

/// Whether the first line of an edge list is no edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Header {
    Guess,
    Present,
    Absent,
}

#[derive(Default)]
pub struct GraphFile {
    pub name: String,
    pub labels: Labels,
    pub edges: Vec<(u32, u32)>,
    /// The format says that each edge goes both ways.
    pub is_undirected: bool,
    /// Guesses that the user should hear of.
    pub remarks: Vec<String>,
    /// The labels that were made plain, as they were typed.
    respelled: FxHashMap<String, u32>,
}

impl GraphFile {
    pub fn read(name: &str, text: String, header: Header, budget: &Budget) -> Result<Self, Halt> {
        let mut file = GraphFile { name: name.to_owned(), ..GraphFile::default() };
        let opens_as_dot = dot::is_dot(&text);
        if !opens_as_dot && let Some(format) = other_formats::recognised(name, &text) {
            let fault = Diagnostic::new(format!("`{name}` looks like {format}, a format that is not read"));
            return Err(fault.help("save the graph as an edge list, or as DOT, DIMACS or graph6").into());
        }
        if opens_as_dot || has_extension(name, &["dot", "gv"]) {
            dot::read(&text, &mut file, budget)?;
        } else if dimacs::is_dimacs(&text) {
            dimacs::read(&text, &mut file, budget)?;
        } else if graph6::is_graph6(name, &text) {
            graph6::read(&text, &mut file, budget)?;
        } else {
            edge_list::read(&text, header, &mut file, budget)?;
        }
        if file.labels.len() == 0 {
            let fault = Diagnostic::new(format!("`{name}` holds no graph"));
            return Err(fault.help("write one edge on each line, as in `a b`").into());
        }
        Ok(file)
    }

    /// Lines count from 1.
    pub fn fault(&self, line: usize, message: impl Into<String>) -> Diagnostic {
        self.placed(line, Diagnostic::new(message))
    }

    pub fn placed(&self, line: usize, fault: Diagnostic) -> Diagnostic {
        fault.within(format_args!("{}, line {line}", self.name))
    }

    pub fn remark(&mut self, line: usize, remark: &str) {
        self.remarks.push(format!("{}, line {line}: {remark}", self.name));
    }

    /// A label in quotes stays as it is, and another is made plain. One spelling is one vertex in any case.
    pub fn vertex(&mut self, field: &Field, line: usize, budget: &Budget) -> Result<u32, Halt> {
        let label = &*field.text;
        if label.contains('\u{1b}') {
            let fault = self.fault(line, "a label holds a terminal's colour code");
            return Err(fault.help("save the file as plain text").into());
        }
        if label.is_ascii() {
            return Ok(self.labels.add(label, budget)?);
        }
        // Labels in an unknown encoding could all decode to the same text.
        if label.contains(UNREADABLE) {
            return Err(self.fault(line, "a label is not valid text").help("save the file as UTF-8").into());
        }
        if let Some(vertex) = self.labels.find(label).or_else(|| self.respelled.get(label).copied()) {
            return Ok(vertex);
        }
        let name = if field.is_quoted { label.to_owned() } else { plain_text(label) };
        let vertex = self.labels.add(&name, budget)?;
        if name != label {
            self.respelled.insert(label.to_owned(), vertex);
        }
        Ok(vertex)
    }

    /// Adds those of the vertices with these numbers as labels that are not there yet.
    pub fn numbered_vertices(&mut self, first: u64, count: u64, budget: &Budget) -> Result<(), Stop> {
        budget.admit(count.saturating_sub(self.labels.len() as u64).saturating_mul(16))?;
        let mut meter = budget.meter();
        for offset in 0..count {
            meter.spend(8)?;
            self.labels.add(itoa::Buffer::new().format(first + offset), budget)?;
        }
        Ok(())
    }

    pub fn edge(&mut self, from: u32, to: u32, budget: &Budget) -> Result<(), Stop> {
        // Edges are numbered in 31 bits, so that both of their ends can be in 32.
        i32::try_from(self.edges.len() + 1).map_err(|_| Stop::Memory)?;
        budget.reserve(&mut self.edges, 1)?;
        self.edges.push((from, to));
        Ok(())
    }

    pub fn digraph(&self, both_ways: bool, budget: &Budget) -> Result<Digraph, Stop> {
        let back = self.edges.iter().filter(|_| both_ways).map(|&(from, to)| (to, from));
        Digraph::new(self.labels.len(), self.edges.iter().copied().chain(back), budget)
    }
}

pub fn has_extension(name: &str, extensions: &[&str]) -> bool {
    name.rsplit_once('.').is_some_and(|(_, own)| extensions.iter().any(|known| known.eq_ignore_ascii_case(own)))
}

/// A label that is a whole number in any kind of digits.
pub fn natural(label: &str) -> Option<u64> {
    let number = |label: &str| label.parse().ok().filter(|_| !label.starts_with('+'));
    if label.is_ascii() { number(label) } else { number(&plain_text(label)) }
}
