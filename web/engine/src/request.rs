//! A question, and the game and the limits that it names.

use std::time::Duration;

use serde::Deserialize;
use sprague::{Error, Game, Options, Position};

/// Half of what the build lets the memory grow to, so that the limit is met before an allocation fails.
const MEMORY: u64 = 1 << 30;

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    #[default]
    Reference,
    Describe,
    Analyze,
    Why,
    Table,
    Prove,
    Export,
    Play,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Request {
    pub kind: Kind,
    pub rules: String,
    pub params: Vec<(String, String)>,
    pub misere: bool,
    pub guess: bool,
    /// In milliseconds of counted work.
    pub effort: Option<u64>,
    /// A sum as it is typed. If it is blank, a small one is picked.
    pub position: String,
    /// One position of a table, which goes before `position`.
    pub cell: Option<String>,
    pub from: String,
    pub zoom: u8,
    pub outcomes: bool,
    pub formula: String,
    pub language: String,
    pub to: String,
    pub words: String,
    pub layout: String,
    pub test_count: bool,
    pub heap_count: bool,
    pub moves: Vec<String>,
    pub computer_first: bool,
    pub hint: bool,
    /// Only check that the moves are legal.
    pub check: bool,
}

impl Request {
    pub fn options(&self) -> Options {
        let options = Options::new().threads(1).memory_limit(MEMORY).guess(self.guess);
        #[cfg(target_arch = "wasm32")]
        let options = options.on_progress(crate::exports::report);
        self.effort.map_or(options.clone(), |effort| options.effort(Duration::from_millis(effort)))
    }

    /// With its parameters' defaults, and its own play convention.
    pub fn written_game(&self) -> Result<Game, Error> {
        Game::with_params(&self.rules, &[], &self.options())
    }

    /// A value is ignored once its parameter has been edited away.
    pub fn game(&self) -> Result<Game, Error> {
        let mut game = self.written_game()?;
        let declared = game.params();
        let given = self.params.iter().filter(|(name, _)| declared.iter().any(|(known, _)| known == name));
        let given = Vec::from_iter(given.map(|(name, value)| (name.as_str(), value.as_str())));
        if !given.is_empty() {
            game = Game::with_params(&self.rules, &given, &self.options())?;
        }
        if self.misere { game.misere() } else { Ok(game) }
    }

    pub fn sum(&self, game: &Game) -> Result<Vec<Position>, Error> {
        Ok(match &self.cell {
            Some(cell) => vec![cell.as_str().into()],
            None if self.position.trim().is_empty() => vec![crate::table::small_position(game, &self.options())?],
            None => Position::words(&self.position),
        })
    }
}
