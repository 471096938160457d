//! The library's public face. Its types wrap the inner ones, which are free to change.

mod count;
mod error;
mod function;
mod game;
mod int;
mod laws;
mod options;
mod position;
mod solve;
mod table;

pub use count::{Count, Sums};
pub use error::{Conjecture, Error, ErrorKind};
pub use function::MoveSink;
pub use game::Game;
pub use int::{Int, natural_ends};
pub use laws::{Analysis, Judgement, Law, Verdict};
pub use options::Options;
pub use position::Position;
pub use solve::{Move, Solution};
pub use table::{Cell, Table};
