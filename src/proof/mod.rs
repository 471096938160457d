//! The theorems that turn finite facts into laws. Nothing here trusts a guess.

mod classical;
mod periodicity;

pub use classical::{classical_law, misere_target};
pub use periodicity::PeriodTheorem;
