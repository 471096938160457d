//! A solver for impartial games.

mod budget;
mod eval;
mod game;
mod structure;
mod syntax;
mod table;
