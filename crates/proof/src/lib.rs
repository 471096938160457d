//! The theorems that turn finite facts into laws. Nothing here trusts a guess.

#![forbid(unsafe_code)]

pub mod certificate;
mod classical;
mod induction;
pub mod law;
mod prover;
mod saltus;
mod smt;
pub mod structure;
mod termination;
pub mod theorem;

pub use classical::{classical_law, misere_target};
pub use induction::{Machine, smallest};
pub use prover::{Induction, Prover, differences};
pub use saltus::prove_saltus;
pub use smt::{SMT_OPENING, smt_script};
