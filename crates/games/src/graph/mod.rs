//! Games on graphs that come from files.

mod dimacs;
mod dot;
mod edge_list;
mod file;
mod fusion;
mod graph6;
mod hackenbush;
mod labels;
mod node_kayles;
mod other_formats;
#[cfg(test)]
mod reader_tests;
mod stalks;
mod tokens;

use std::sync::Arc;

pub use file::Header;
pub use hackenbush::Hackenbush;
pub use node_kayles::{NodeKayles, Subgraph};
pub use tokens::Tokens;

use sprague_core::budget::Budget;
use sprague_core::game::{Halt, Ruleset};

/// What stands before the colon and the file's name.
pub const GRAPH_GAMES: [&str; 3] = ["graph", "hackenbush", "node-kayles"];

/// One of [`GRAPH_GAMES`], on the graph that `text` describes. `name` is the file's, for messages.
pub fn graph_game(
    kind: &str,
    name: &str,
    text: String,
    header: Header,
    budget: &Budget,
) -> Result<Arc<dyn Ruleset>, Halt> {
    let file = file::GraphFile::read(name, text, header, budget)?;
    Ok(match kind {
        "graph" => Arc::new(Tokens::new(file, budget)?),
        "hackenbush" => Arc::new(Hackenbush::new(file, budget)?),
        _ => Arc::new(NodeKayles::new(file, budget)?),
    })
}
