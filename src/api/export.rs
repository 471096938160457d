//! A game as a program for a judge.

use sprague_export::{self as export, Request, Sums};
use sprague_proof::law::Evidence;
use sprague_render::Withheld;

use super::{Conjecture, Error, Game, Int, Options};

/// The languages of exported programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Language {
    /// C++11 or later.
    Cpp,
    /// Python 3.8 or later.
    Python,
    /// Any edition.
    Rust,
}

/// Which program [`Game::export`] writes.
#[derive(Clone, Debug)]
#[must_use]
pub struct Export {
    language: Language,
    to: Option<Int>,
    outcomes: bool,
}

/// A program that reads one sum on each line, and prints `win` or `lose`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// One file. Its first comment says up to which numbers it is exact.
    pub source: String,
    /// Of its answers.
    pub evidence: Evidence,
    /// Whether a line may hold several positions.
    pub takes_sums: bool,
    /// What to know before submitting it.
    pub notes: Vec<String>,
}

impl Export {
    /// The game's law, in this language.
    pub fn new(language: Language) -> Self {
        Export { language, to: None, outcomes: false }
    }

    /// The largest number in the input. Where no law is proved, the program computes a table up to it.
    pub fn to(self, largest: impl Into<Int>) -> Self {
        Export { to: Some(largest.into()), ..self }
    }

    /// Only the outcomes, for one position on each line.
    pub fn outcomes(self) -> Self {
        Export { outcomes: true, ..self }
    }
}

impl Game {
    /// Writes the game's law, or its rules, as a program.
    ///
    /// ```
    /// use sprague::{Export, Game, Language, Options};
    ///
    /// let program = Game::new("sub:1..3")?.export(&Export::new(Language::Python), &Options::new())?;
    /// assert!(program.takes_sums && program.source.contains("return n % 4"));
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn export(&self, wanted: &Export, options: &Options) -> Result<Program, Error> {
        let language = match wanted.language {
            Language::Cpp => export::Language::Cpp,
            Language::Python => export::Language::Python,
            Language::Rust => export::Language::Rust,
        };
        let to = wanted.to.as_ref().map(Int::natural).transpose().map_err(Error::of)?;
        let request = Request { language, to, outcomes: wanted.outcomes, options: options.solver };
        let export::Exported { source, evidence, sums, law, notes } =
            export::export(&self.inner, &request, &options.budget()).map_err(Error::of)?;
        let program = Program { source, evidence, takes_sums: sums != Sums::None, notes };
        match options.solver.accepts(evidence) {
            true => Ok(program),
            false => Err(Error::withholding(
                Conjecture::Program(program),
                Withheld::by_law("every position", law.as_deref()),
            )),
        }
    }
}
