//! The methods of proof, one in each file.

mod comparison;
mod induction;
mod lifting;
mod period;
mod saltus;
mod start;
mod theorem;

pub use comparison::ByComparison;
pub use induction::ByInduction;
pub use lifting::ByLifting;
pub use period::ByPeriod;
pub use start::ByStart;
pub use theorem::ByTheorem;
