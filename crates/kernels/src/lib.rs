//! Tuned tables and searches for whole families of games: heaps, lines and boards.
//!
//! A kernel computes values and proves no law. Each has a plain twin, and no value depends on the processor.

pub mod bit_sets;
pub mod board;
mod chomp;
pub mod heap;
pub mod histogram;
pub mod lines;

pub use chomp::ChompTable;
