//! A game, and how one is made. The questions that it answers each have a file of their own.

use std::fmt;
use std::sync::Arc;

use sprague_core::budget::Budget;
use sprague_core::game;
use sprague_games::catalog::{
    GraphSource, LoadOptions, check_overrides, load_game_from, played_misere, read_graph_file,
};
use sprague_solver::Solver;

use super::solve::Memory;
use super::{Error, Options};

/// An impartial game: rules and a play convention. Clones are cheap, and threads may share one.
#[derive(Clone)]
pub struct Game {
    pub(super) inner: game::Game,
    pub(super) memory: Arc<Memory>,
}

impl Game {
    /// Takes every form of game that the command line does: a name (`nim`), a code (`0.77`), a set (`sub:3,5`), rules
    /// (`n -> n - k*k for k in 1..n`), the path of a file of rules, or a game on a graph file (`graph:moves.txt`).
    pub fn new(game: &str) -> Result<Self, Error> {
        Game::with_params(game, &[], &Options::new())
    }

    /// Like [`Game::new`], with other values for the rules' parameters, written in the rule language.
    ///
    /// ```
    /// use sprague::{Game, Options, Outcome};
    ///
    /// let options = Options::new();
    /// let game = Game::with_params("param S = {1}; n -> n - k for k in S", &[("S", "{3, 5}")], &options)?;
    /// assert_eq!(game.solve([10], &options)?.outcome, Outcome::Lose);
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn with_params(game: &str, params: &[(&str, &str)], options: &Options) -> Result<Self, Error> {
        let budget = options.budget();
        Game::load(game, params, &mut |path| read_graph_file(path, &budget), &budget)
    }

    pub(crate) fn load(
        game: &str,
        params: &[(&str, &str)],
        graphs: GraphSource,
        budget: &Budget,
    ) -> Result<Self, Error> {
        let params = params.iter().map(|&(name, value)| (name.to_owned(), value.to_owned())).collect();
        let load = LoadOptions { params, misere: false };
        let inner = load_game_from(game, graphs, &load, budget).map_err(Error::of)?;
        check_overrides(std::slice::from_ref(&inner), &load).map_err(Error::of)?;
        Ok(Game::of(inner))
    }

    /// The same rules in misère play, where the player who cannot move wins.
    ///
    /// ```
    /// use sprague::{Game, Options, Outcome};
    ///
    /// let game = Game::new("nim")?.misere()?;
    /// assert_eq!(game.solve([1, 1], &Options::new())?.outcome, Outcome::Win);
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn misere(&self) -> Result<Self, Error> {
        played_misere(self.inner.clone()).map(Game::of).map_err(Error::of)
    }

    /// Whether the player who cannot move wins.
    pub fn is_misere(&self) -> bool {
        self.inner.misere
    }

    /// The game in the rule language, with its parameters' defaults. Cram, games on graphs and functions have none.
    pub fn rules(&self) -> Option<&str> {
        self.inner.outline().map(|program| program.source.text.as_str())
    }

    pub(super) fn of(inner: game::Game) -> Self {
        Game { inner, memory: Arc::default() }
    }

    pub(crate) fn solver(&self, options: &Options) -> (Solver, Budget) {
        let budget = options.budget();
        (Solver::new(self.inner.clone(), options.solver, &budget), budget)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Game").field("name", &self.inner.name).field("misere", &self.inner.misere).finish()
    }
}
