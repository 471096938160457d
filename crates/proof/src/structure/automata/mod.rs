//! Finite automata that read tuples of numbers digit by digit, most significant first.
//!
//! They decide every [`Predicate`](super::Predicate) whose atoms suit the numeration (Büchi, Bruyère).
//! Every automaton here ignores leading zeros and rejects digit strings that its numeration does not write.

mod atoms;
mod compile;
mod dfa;
mod numeration;
mod operations;
mod preimage;
mod reading;
mod words;

pub use atoms::mirrored_pairs;
pub use compile::{Compiler, suitable_numerations, suits};
pub use dfa::Dfa;
pub use numeration::Numeration;
pub use words::Words;

#[cfg(test)]
mod tests;
