//! Bottom-up values.

pub mod heap;
