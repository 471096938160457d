//! A judge's format: how tests are written, and how answers are read.

use sprague_core::game::{Diagnostic, Outcome, abridged, joined};
use sprague_core::syntax::{closest, plain_text};

use super::case::{Case, Limits};
use super::truth::Test;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Field {
    /// How many positions there are, or how long the list is.
    Count,
    /// All their numbers.
    Heaps,
    /// The same, with a line for each position.
    Rows,
    /// One coordinate of each position.
    Coordinate(usize),
    Parameter(usize),
    /// How many members a parameter has.
    Length(usize),
}

/// The lines of one test.
#[derive(Clone, Debug)]
pub struct Layout {
    lines: Vec<Vec<Field>>,
    arity: usize,
}

impl Layout {
    /// Words such as `count k / heaps`, where `/` starts a new line. They must tell the whole test.
    pub fn parse(text: &str, coordinates: &[String], limits: &Limits) -> Result<Layout, Diagnostic> {
        let mut known: Vec<(String, Field)> = Vec::new();
        for (at, varied) in limits.varied.iter().enumerate() {
            known.push((varied.name.clone(), Field::Parameter(at)));
            known.extend(varied.is_set.then(|| (format!("len({})", varied.name), Field::Length(at))));
        }
        known.extend(coordinates.iter().cloned().zip((0..).map(Field::Coordinate)));
        known.extend(
            [("count", Field::Count), ("heaps", Field::Heaps), ("rows", Field::Rows)]
                .map(|(name, field)| (name.to_owned(), field)),
        );
        let names = || known.iter().map(|(name, _)| name.as_str());
        let field = |word: &str| {
            known.iter().find(|(name, _)| name == word).map(|(_, field)| *field).ok_or_else(|| {
                Diagnostic::new(format!("--layout: unknown word `{}`", abridged(word))).help(
                    match closest(word, names()) {
                        Some(similar) if word.len() > 2 => format!("did you mean `{similar}`?"),
                        _ => format!("the words are {}, and each parameter that has a --vary", joined(names(), ", ")),
                    },
                )
            })
        };
        let text = plain_text(text).replace("\\n", "/").replace(',', " ");
        let lines = text.split(['/', '\n']).filter(|line| !line.trim().is_empty());
        let lines = lines.map(|line| line.split_whitespace().map(field).collect()).collect::<Result<_, _>>()?;
        let layout = Layout { lines, arity: limits.arity() };
        let has_positions = layout.has(Field::Heaps) || layout.has(Field::Rows);
        let is_needed = |field: Field| {
            matches!(field, Field::Parameter(_)) || matches!(field, Field::Coordinate(_)) && !has_positions
        };
        match known.iter().find(|(_, field)| is_needed(*field) && !layout.has(*field)) {
            Some((name, _)) => {
                Err(Diagnostic::new(format!("--layout leaves out `{name}`, which the answer depends on")))
            }
            None => Ok(layout),
        }
    }

    /// The parameters and the positions on one line, or with a count, on two.
    pub fn usual(has_count: bool, limits: &Limits) -> Layout {
        let parameters = limits.varied.iter().enumerate().flat_map(|(at, varied)| {
            varied.is_set.then_some(Field::Length(at)).into_iter().chain([Field::Parameter(at)])
        });
        let lines = match has_count {
            true => vec![[Field::Count].into_iter().chain(parameters).collect(), vec![Field::Heaps]],
            false => vec![parameters.chain([Field::Heaps]).collect()],
        };
        Layout { lines, arity: limits.arity() }
    }

    fn has(&self, field: Field) -> bool {
        self.lines.iter().flatten().any(|known| *known == field)
    }

    pub fn has_count(&self) -> bool {
        self.has(Field::Count)
    }

    fn text(&self, case: &Case) -> String {
        let field = |field: &Field| match *field {
            Field::Count => (case.numbers.len() / self.arity).to_string(),
            Field::Heaps => joined(&case.numbers, " "),
            Field::Rows => joined(case.numbers.chunks(self.arity).map(|position| joined(position, " ")), "\n"),
            Field::Coordinate(axis) => joined(case.numbers.iter().skip(axis).step_by(self.arity), " "),
            Field::Parameter(at) => joined(&case.setting[at], " "),
            Field::Length(at) => case.setting[at].len().to_string(),
        };
        self.lines.iter().map(|line| joined(line.iter().map(field), " ") + "\n").collect()
    }
}

/// What a program prints for a win, a loss and a draw. Each may be several words.
#[derive(Clone, Debug)]
pub struct Words([String; 3]);

const OUTCOMES: [Outcome; 3] = [Outcome::Win, Outcome::Lose, Outcome::Draw];

impl Words {
    pub fn parse(text: &str) -> Result<Words, Diagnostic> {
        let phrases = text.split(if text.contains('/') { '/' } else { ',' });
        let mut phrases: Vec<String> = phrases.map(|phrase| joined(phrase.split_whitespace(), " ")).collect();
        phrases.extend((phrases.len() == 2).then(|| Outcome::Draw.to_string()));
        let are_distinct =
            |phrases: &[String; 3]| (0..3).all(|at| !phrases[at].is_empty() && !phrases[..at].contains(&phrases[at]));
        let words = <[String; 3]>::try_from(phrases).ok().filter(are_distinct).map(Words);
        words.ok_or_else(|| {
            Diagnostic::new("give different words for a win, a loss and perhaps a draw, as in Alice/Bob")
        })
    }

    pub fn of(&self, outcome: Outcome) -> &str {
        OUTCOMES.iter().zip(&self.0).find(|(known, _)| **known == outcome).map_or("", |(_, phrase)| phrase)
    }

    /// The answer that the output starts with, and what follows it. White space of any kind separates words.
    pub fn read<'t>(&self, output: &'t str) -> Option<(Outcome, &'t str)> {
        let after = |phrase: &String| {
            phrase.split(' ').try_fold(output, |rest, word| {
                rest.trim_start().strip_prefix(word).filter(|rest| rest.chars().next().is_none_or(char::is_whitespace))
            })
        };
        let readings =
            OUTCOMES.into_iter().zip(&self.0).filter_map(|(outcome, phrase)| Some((outcome, after(phrase)?)));
        readings.min_by_key(|(_, rest)| rest.len())
    }
}

#[derive(Clone, Debug)]
pub struct Format {
    pub layout: Layout,
    pub has_test_count: bool,
    pub words: Words,
    /// The most tests in one input.
    pub batch: usize,
}

impl Format {
    pub fn input(&self, tests: &[Test]) -> String {
        let count = self.has_test_count.then(|| format!("{}\n", tests.len()));
        count.into_iter().chain(tests.iter().map(|test| self.layout.text(&test.case))).collect()
    }

    pub fn answers(&self, tests: &[Test]) -> String {
        tests.iter().map(|test| format!("{}\n", self.words.of(test.outcome))).collect()
    }

    /// The tests of each input. Long sums get fewer to an input, as judges limit the total size.
    pub fn batches<'t>(&self, mut tests: &'t [Test]) -> impl Iterator<Item = &'t [Test]> {
        const MOST_NUMBERS: usize = 200_000;
        std::iter::from_fn(move || {
            let totals = tests.iter().take(self.batch).scan(0, |total, test| {
                *total += test.case.numbers.len();
                Some(*total)
            });
            let batch;
            (batch, tests) =
                tests.split_at_checked(totals.take_while(|total| *total <= MOST_NUMBERS).count().max(1))?;
            Some(batch)
        })
    }
}
