//! What a game is, and what its rules mean: the parser, the plain interpreter, and plain tables and searches.
//!
//! Everything else is tested against this crate, so it holds no fast path and depends on no other part.

#![forbid(unsafe_code)]

pub mod budget;
pub mod eval;
pub mod formula;
pub mod game;
pub mod primes;
pub mod search;
pub mod syntax;
pub mod table;
