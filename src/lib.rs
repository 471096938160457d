//! A solver for impartial games.

mod budget;
mod catalog;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod eval;
mod game;
mod judge;
mod law;
mod proof;
mod render;
mod search;
mod solver;
mod structure;
mod syntax;
mod table;
