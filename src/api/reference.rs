//! What an editor needs: the named games, the built-in functions, and the parts of a game's rules.

use sprague_core::game::BUILTINS;
use sprague_core::syntax::split_words;
use sprague_games::catalog::CATALOG;

use super::{Game, Position};

/// A game of the catalogue.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct NamedGame {
    /// What [`Game::new`] takes.
    pub name: &'static str,
    /// How it is played.
    pub description: &'static str,
    /// What is known of it.
    pub theory: &'static str,
    /// A sum to try, for [`Position::words`].
    pub example: &'static str,
}

/// The games that have a name.
pub fn catalogue() -> impl Iterator<Item = NamedGame> {
    CATALOG.iter().map(|it| NamedGame {
        name: it.name,
        description: it.description,
        theory: it.theory,
        // The program's examples may go on with options.
        example: it.example.split_once(" -").map_or(it.example, |(sum, _)| sum),
    })
}

/// The name of each built-in function of the rule language, and how it is called.
pub fn builtins() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILTINS.iter().map(|signature| (signature.name, signature.usage))
}

impl Game {
    /// The name and the value of each parameter, in the rule language.
    pub fn params(&self) -> Vec<(String, String)> {
        self.inner.definitions().params.iter().map(|param| (param.name.clone(), param.value.to_string())).collect()
    }

    /// What formulas call the parts of a position. Games on graphs and boards have none.
    pub fn coordinates(&self) -> &[String] {
        self.inner.rules.coordinates().unwrap_or_default()
    }
}

impl Position {
    /// A sum as it is typed on one line, such as `7 11 + 1e18`, for the game to read.
    pub fn words(line: &str) -> Vec<Position> {
        split_words(line).into_iter().filter(|word| word != "+").map(Position::Text).collect()
    }
}
