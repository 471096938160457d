//! The methods of proof, one in each file.

mod comparison;
mod induction;
mod items;
mod lifting;
mod list_induction;
mod period;
mod quotient;
mod saltus;
mod start;
mod theorem;
mod window;

pub use comparison::ByComparison;
pub use induction::ByInduction;
pub use items::ByItems;
pub use lifting::ByLifting;
pub use list_induction::ByListInduction;
pub use period::ByPeriod;
pub use quotient::{ByQuotient, heap_game};
pub use start::ByStart;
pub use theorem::ByTheorem;
pub use window::ByWindow;
