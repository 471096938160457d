//! A solver for impartial games. Give it the rules, and it says who wins and how, finds the pattern, proves it, and
//! answers for heaps of any size.
//!
//! ```
//! use sprague::{Evidence, Game, Options, Outcome, Verdict};
//!
//! let game = Game::new("n -> n - k for k in {3, 5}")?;
//! let options = Options::new();
//!
//! let solution = game.solve([10u64.pow(18), 7], &options)?;
//! assert_eq!((solution.outcome, solution.evidence), (Outcome::Win, Evidence::Proved));
//! assert_eq!(game.analyze(&options)?.grundy_law.unwrap().period, Some(8.into()));
//! assert_eq!(game.prove_losing("n % 8 < 3", &options)?.verdict, Verdict::Proved);
//! # Ok::<(), sprague::Error>(())
//! ```
//!
//! Every answer has its [`Evidence`]. One that is computed or proved is never wrong, and a conjecture is the
//! answer only with [`Options::guess`]. Start at [`Game`]. The default feature `cli` builds the program; a library user
//! can turn it off, and turn on `pictures` for charts.

#![warn(missing_docs)]

mod api;
#[cfg(feature = "python-bindings")]
#[doc(hidden)]
pub mod bindings;
#[cfg(fuzzing)]
pub mod fuzzing;

#[cfg(feature = "pictures")]
pub use api::Picture;
pub use api::{
    Analysis, Answer, BestMove, Cell, Certificate, Checked, Choice, Choices, Conjecture, Count, Error, ErrorKind,
    Export, Game, Genus, Int, Judgement, Language, Law, LegalMove, Lists, Match, Move, MoveSink, NamedGame, Options,
    Position, Program, Progress, Quotient, Solution, Sums, Table, Verdict, Why, builtins, catalogue,
};
pub use sprague_core::game::Outcome;
pub use sprague_proof::law::Evidence;
pub use sprague_solver::Method;
