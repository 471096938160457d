//! The names of the vertices, all in one string.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Diagnostic, abridged};
use sprague_core::syntax::{closest, plain, plain_text, unquoted};

/// Vertices are numbered in the order in which they first appear.
#[derive(Default)]
pub struct Labels {
    text: String,
    ends: Vec<u32>,
    index: HashTable<u32>,
}

fn label<'a>(text: &'a str, ends: &[u32], vertex: u32) -> &'a str {
    let start = vertex.checked_sub(1).map_or(0, |previous| ends[previous as usize]);
    &text[start as usize..ends[vertex as usize] as usize]
}

impl Labels {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn name(&self, vertex: u32) -> &str {
        label(&self.text, &self.ends, vertex)
    }

    pub fn find(&self, name: &str) -> Option<u32> {
        self.index.find(FxBuildHasher.hash_one(name), |&vertex| self.name(vertex) == name).copied()
    }

    pub fn add(&mut self, name: &str, budget: &Budget) -> Result<u32, Stop> {
        if let Some(vertex) = self.find(name) {
            return Ok(vertex);
        }
        let Labels { text, ends, index } = self;
        if index.len() == index.capacity() {
            budget.admit(12 * index.len() as u64)?;
        }
        budget.reserve(ends, 1)?;
        ends.push(i32::try_from(text.len() + name.len()).map_err(|_| Stop::Memory)?.cast_unsigned());
        text.push_str(name);
        let vertex = ends.len() as u32 - 1;
        let hash = |&vertex: &u32| FxBuildHasher.hash_one(label(text, ends, vertex));
        index.insert_unique(hash(&vertex), vertex, hash);
        Ok(vertex)
    }

    /// The vertex that a user means, who may have quoted its label, or typed other forms of its characters.
    pub fn meant(&self, word: &str) -> Option<u32> {
        let spelled = |word: &str| self.find(word).or_else(|| self.find(unquoted(word.trim())));
        spelled(word).or_else(|| {
            let plain = plain_text(word);
            spelled(plain.trim()).or_else(|| self.only_one_like(unquoted(plain.trim())))
        })
    }

    fn only_one_like(&self, plain: &str) -> Option<u32> {
        let is_alike = |name: &str| !name.is_ascii() && plain_text(name) == plain;
        let mut alike = (0..self.len() as u32).filter(|&vertex| is_alike(self.name(vertex)));
        if self.text.is_ascii() { None } else { alike.next().filter(|_| alike.next().is_none()) }
    }

    pub fn typed(&self, word: &str) -> Result<u32, Diagnostic> {
        self.meant(word).ok_or_else(|| {
            let some = (0..self.len().min(10_000) as u32).map(|vertex| self.name(vertex));
            let help = match closest(plain_text(word).trim(), some.clone()) {
                Some(similar) => format!("did you mean `{similar}`?"),
                None => format!("its labels start with {}", abridged(&some.take(5).collect::<Vec<_>>().join(", "))),
            };
            Diagnostic::new(format!("the graph has no vertex `{}`", abridged(word))).help(help)
        })
    }

    /// Each word is one label, or several with commas between them.
    pub fn all_typed(&self, word: &str) -> Result<Vec<u32>, Diagnostic> {
        self.typed(word).map(|vertex| vec![vertex]).or_else(|fault| {
            let list = word.trim_matches(|sign| "{[(}])".contains(plain(sign)));
            // Brackets around each item belong to the labels, as in `(0, 1),(1, 1)`.
            let inside = word.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')).unwrap_or(word);
            let labels = |list: &str| items(list).map(|name| self.typed(name)).collect::<Result<Vec<_>, _>>();
            if word.contains(|sign| ",{".contains(plain(sign))) {
                labels(inside).or_else(|_| labels(list))
            } else {
                Err(fault)
            }
        })
    }
}

/// Splits at the commas outside brackets and quotes.
fn items(list: &str) -> impl Iterator<Item = &str> {
    let (mut depth, mut is_quoted) = (0, false);
    list.split(move |sign| {
        is_quoted ^= sign == '"';
        depth += i64::from(!is_quoted && "([".contains(sign)) - i64::from(!is_quoted && ")]".contains(sign));
        plain(sign) == ',' && depth <= 0 && !is_quoted
    })
}
