//! The library's public face. Its types wrap the inner ones, which are free to change.

mod certificate;
mod count;
mod error;
mod export;
mod function;
mod game;
mod int;
mod laws;
mod misere;
mod options;
#[cfg(feature = "pictures")]
mod picture;
mod play;
mod position;
mod progress;
mod reference;
mod solve;
mod table;
mod why;

pub use certificate::{Certificate, Checked};
pub use count::{Count, Sums};
pub use error::{Conjecture, Error, ErrorKind};
pub use export::{Answer, Export, Language, Program};
pub use function::MoveSink;
pub use game::Game;
pub use int::Int;
use int::natural_ends;
pub use laws::{Analysis, Judgement, Law, Verdict};
pub use misere::{Genus, Quotient};
pub use options::Options;
#[cfg(feature = "pictures")]
pub use picture::Picture;
pub use play::{BestMove, LegalMove, Match};
pub use position::Position;
pub use progress::Progress;
pub use reference::{NamedGame, builtins, catalogue};
pub use solve::{Move, Solution};
pub use table::{Cell, Lists, Table};
pub use why::{Choice, Choices, Why};
