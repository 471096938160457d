//! Laws, and the only ways to prove them.
//!
//! No other crate can mark a law as proved, nor change one that is. Here, only [`Prover::prove`] does so: after a
//! [`Method`] has shown the law, and the plain interpreter has agreed with it on the smallest positions.
//! Nothing here depends on a guesser or a tuned kernel.

#![forbid(unsafe_code)]

mod arithmetic;
pub mod certificate;
mod cross_check;
mod decision;
mod induction;
pub mod law;
pub mod lists;
mod methods;
mod prover;
mod sat;
mod smt;
pub mod structure;
pub mod theorem;

pub use decision::Failures;
pub use induction::{Induction, Machine, MoveAutomaton};
pub use methods::{
    ByComparison, ByInduction, ByItems, ByLifting, ByListInduction, ByPeriod, ByStart, ByTheorem, ByWindow,
};
pub use methods::{ByQuotient, heap_game};
pub use prover::{Attempt, Method, Prover};
pub use smt::{SMT_OPENING, smt_script};
