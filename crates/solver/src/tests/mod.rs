//! Theorems and games on graphs against the definition, which takes the whole solver.

mod graphs;
mod lists;
mod sums;
mod theorems;
pub mod twins;
