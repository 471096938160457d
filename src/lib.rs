//! A solver for impartial games.

mod board;
mod budget;
mod catalog;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod eval;
mod game;
mod graph;
mod judge;
mod law;
mod proof;
mod render;
mod search;
mod solver;
mod structure;
mod syntax;
mod table;
mod theorem;
