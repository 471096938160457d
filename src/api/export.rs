//! A game as a program for a judge.

use std::ops::RangeInclusive;

use sprague_export::problem::{Description, Problem, Sample, check_samples};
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

/// What a program prints for a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// Who wins.
    Winner,
    /// The Grundy value.
    Grundy,
    /// Who wins, and on the next line what a winning move leaves.
    Move,
    /// How many winning moves there are.
    Moves,
}

/// Which program [`Game::export`] writes. Each method is the option of `sprague export` with that name, and goes before
/// what the rules say of their judge.
///
/// ```
/// use sprague::{Export, Game, Language, Options};
///
/// let judge = Export::new(Language::Cpp).test_count().heap_count().words("Alice/Bob");
/// let program = Game::new("nim")?.export(&judge.sample("2\n2\n5 5\n1\n3\n", "Bob\nAlice\n"), &Options::new())?;
/// assert!(program.source.contains("\"Alice\""));
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Export {
    language: Language,
    description: Description,
    outcomes: bool,
}

/// A program for a judge. Unless a format is given, it reads one sum on each line, and prints `win` or `lose`.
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
        Export { language, description: Description::default(), outcomes: false }
    }

    /// The largest number in the input. Where no law is proved, the program computes a table up to it.
    pub fn to(self, largest: impl Into<Int>) -> Self {
        self.with("to", Some(largest.into().to_string()))
    }

    /// The least number in a position.
    pub fn from(self, least: impl Into<Int>) -> Self {
        self.with("from", Some(least.into().to_string()))
    }

    /// How many positions a sum has, or how many items a list.
    pub fn heaps(self, counts: RangeInclusive<usize>) -> Self {
        self.with("heaps", Some(format!("{}..{}", counts.start(), counts.end())))
    }

    /// Makes a parameter part of each test, or gives a coordinate limits of its own.
    pub fn vary(self, name: &str, least: impl Into<Int>, most: Option<Int>) -> Self {
        self.adding(
            "vary",
            Some(format!("{name}={}..{}", least.into(), most.map_or(String::new(), |it| it.to_string()))),
        )
    }

    /// A condition that the parameters of every test keep to.
    pub fn assume(self, condition: &str) -> Self {
        self.adding("assume", Some(condition.to_owned()))
    }

    /// The letters of a text, as in `"UD"` or `"a..z"`.
    pub fn letters(self, letters: &str) -> Self {
        self.with("letters", Some(letters.to_owned()))
    }

    /// The input starts with the number of tests.
    pub fn test_count(self) -> Self {
        self.with("test-count", None)
    }

    /// Tests go on until one starts with 0.
    pub fn until_zero(self) -> Self {
        self.with("until-zero", None)
    }

    /// Each test starts with a line that has the number of positions.
    pub fn heap_count(self) -> Self {
        self.with("heap-count", None)
    }

    /// The lines of a test, as in `"count k / heaps"`.
    pub fn layout(self, words: &str) -> Self {
        self.with("layout", Some(words.to_owned()))
    }

    /// What the program prints for a win, a loss and perhaps a draw, as in `"Alice/Bob"`.
    pub fn words(self, words: &str) -> Self {
        self.with("words", Some(words.to_owned()))
    }

    /// What the program tells of each test.
    pub fn answer(self, answer: Answer) -> Self {
        self.with("answer", Some(["winner", "grundy", "move", "moves"][answer as usize].to_owned()))
    }

    /// What goes before each answer, with `{}` for the test's number.
    pub fn label(self, text: &str) -> Self {
        self.with("label", Some(text.to_owned()))
    }

    /// An input and its output. It is an error if the rules disagree with them.
    pub fn sample(mut self, input: &str, output: &str) -> Self {
        let name = format!("sample {}", self.description.samples.len() + 1);
        self.description.samples.push(Sample { name, input: input.to_owned(), output: output.to_owned() });
        self
    }

    fn with(mut self, name: &str, value: Option<String>) -> Self {
        self.description.options.retain(|option| option.0 != name);
        self.adding(name, value)
    }

    pub(crate) fn adding(mut self, name: &str, value: Option<String>) -> Self {
        self.description.options.push((name.to_owned(), value));
        self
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
        let (problem, budget) = (Problem::new(&self.inner, &wanted.description).map_err(Error::of)?, &options.budget());
        let checked = check_samples(&problem, options.solver, budget).map_err(Error::of)?;
        if let Some(disagreement) = checked.disagreement {
            return Err(Error::new(disagreement));
        }
        let request = Request { language, outcomes: wanted.outcomes, options: options.solver };
        let export::Exported { source, evidence, sums, law, notes } =
            export::export(&problem, &request, budget).map_err(Error::of)?;
        let notes = checked.note().into_iter().chain(notes).collect();
        let program = Program { source, evidence, takes_sums: sums != Sums::None, notes };
        match options.solver.accepts(evidence) {
            true => Ok(program),
            false => Err(Error::withholding(
                Conjecture::Program(program),
                Withheld::by_law("the answer at every position", law.as_deref()),
            )),
        }
    }
}
