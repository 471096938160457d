//! A match, move by move.

use std::fmt;

use sprague_core::game::Outcome;
use sprague_proof::law::Evidence;
use sprague_render::{SolvedSum, play as say};
use sprague_solver::play::{self, Advice, Player};
use sprague_solver::{self as solver, Component};

use super::position::read_sum;
use super::{Error, Game, Options, Position, Solution, Why};

/// A position in play. As text, it is what `sprague play` shows, and moves are written as that reads them: `7 -> 3`,
/// `2: take 4` or `cover r1c1 r1c2`.
///
/// ```
/// use sprague::{Game, Options, Outcome};
///
/// let mut play = Game::new("nim")?.play([1, 2], &Options::new())?;
/// assert!(play.remark("2 -> 0")?.unwrap().contains("threw the win away"));
/// assert!(play.make("2 -> 5").is_err());
/// play.make("2 -> 0")?;
/// assert!(play.why()?.to_string().contains("1 -> 0") && play.undo());
/// for _ in 0..3 {
///     let best = play.best_move()?;
///     play.make(&best.text)?;
/// }
/// assert_eq!(play.ending()?, Some(Outcome::Lose));
/// # Ok::<(), sprague::Error>(())
/// ```
pub struct Match {
    inner: play::Match,
    options: Options,
    /// The sum before each move.
    history: Vec<Vec<Component>>,
}

/// A legal move of a [`Match`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LegalMove {
    /// What [`Match::make`] takes.
    pub text: String,
    /// What replaces the component.
    pub to: Vec<Position>,
}

/// The move that the solver would make.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BestMove {
    /// What [`Match::make`] takes.
    pub text: String,
    /// For the player who makes it. `None` if the position is undecided, so that the move is a guess.
    pub outcome: Option<(Outcome, Evidence)>,
}

impl Game {
    /// Starts a match from the sum of these positions. The limits hold for each call of the match anew.
    pub fn play(&self, sum: impl IntoIterator<Item = impl Into<Position>>, options: &Options) -> Result<Match, Error> {
        let (given, budget) = (Vec::from_iter(sum.into_iter().map(Into::into)), options.budget());
        let sum = read_sum(&self.inner, &given, &budget).map_err(Error::of)?;
        let sum = sum.into_iter().map(|position| Component { game: 0, position }).collect();
        let inner = play::Match::new(vec![self.inner.clone()], sum, Player::Human, options.solver, &budget);
        Ok(Match { inner: inner.map_err(Error::of)?, options: options.clone(), history: Vec::new() })
    }
}

impl Match {
    /// The components of the sum as it stands.
    pub fn components(&self) -> Vec<Position> {
        self.inner.sum.iter().map(|it| Position::shown(&it.position, &self.inner.games[0])).collect()
    }

    /// The rows of a component that is a board of up to 40 by 40. In Cram, `.` is a free cell and `#` a covered one;
    /// in Chomp, `o` is a cell and `X` the poisoned one.
    pub fn board(&self, component: usize) -> Option<Vec<String>> {
        say::board(&self.inner, self.inner.sum.get(component)?)
    }

    /// About `most` of the moves in a component, and whether those are all.
    pub fn moves(&mut self, component: usize, most: usize) -> Result<(Vec<LegalMove>, bool), Error> {
        if component >= self.inner.sum.len() {
            return Err(Error::new(format!("the sum has no component with the index {component}")));
        }
        let sample = self.inner.moves(component, most, &self.options.budget()).map_err(Error::of)?;
        let legal = |to: Vec<_>| LegalMove {
            to: to.iter().map(|part| Position::shown(part, &self.inner.games[0])).collect(),
            text: say::numbered_move(&self.inner, &solver::Move { component, to }),
        };
        Ok((sample.options.into_iter().map(legal).collect(), sample.is_all))
    }

    /// Once the match is over, its outcome for the player to move.
    pub fn ending(&mut self) -> Result<Option<Outcome>, Error> {
        let result = self.inner.result(&self.options.budget()).map_err(Error::of)?;
        Ok(result.map(|(winner, _)| Outcome::of(winner == self.inner.turn)))
    }

    /// A move that wins or keeps the draw, and failing that one that leaves much play.
    pub fn best_move(&mut self) -> Result<BestMove, Error> {
        self.goes_on()?;
        let advice = self.advice()?;
        let found = self.inner.best_move(&advice, &self.options.budget()).map_err(Error::of)?;
        let outcome = advice.ok().map(|solution| (solution.outcome, solution.evidence));
        Ok(BestMove { text: say::numbered_move(&self.inner, &found), outcome })
    }

    /// Who wins the sum as it stands, and every move with its value or its refutation.
    pub fn why(&mut self) -> Result<Why, Error> {
        let found = self.advice()?.map_err(Error::of)?;
        let why = self.inner.why(&found, &self.options.budget()).map_err(Error::of)?;
        let game = &self.inner.games[0];
        Ok(Why::of(game, Solution::of(game, self.inner.sum.clone(), found), &why))
    }

    /// If this move would throw away a win or a draw, a sentence that says so and names a better one.
    pub fn remark(&mut self, text: &str) -> Result<Option<String>, Error> {
        let found = self.read(text)?;
        let slip = self.inner.slip(&found, &self.options.budget()).map_err(Error::of)?;
        Ok(slip.map(|slip| say::slip(&self.inner, &slip).trim_end().to_owned()))
    }

    /// It is an error if the move is not legal.
    pub fn make(&mut self, text: &str) -> Result<(), Error> {
        let found = self.read(text)?;
        self.history.push(self.inner.sum.clone());
        self.inner.make(&found);
        Ok(())
    }

    /// Takes back the last move, whoever made it. Says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.history.pop().map(|before| self.inner.sum = before).is_some()
    }

    fn goes_on(&mut self) -> Result<(), Error> {
        self.ending()?.map_or(Ok(()), |_| Err(Error::new("the match is over")))
    }

    fn read(&mut self, text: &str) -> Result<solver::Move, Error> {
        self.goes_on()?;
        self.inner.read_move(text, &self.options.budget()).map_err(Error::of)?.map_err(Error::of)
    }

    fn advice(&mut self) -> Result<Advice, Error> {
        let advice = self.inner.advice(&self.options.budget()).map_err(Error::of)?;
        match &advice {
            Ok(solution) if !self.options.solver.accepts(solution.evidence) => {
                let solved = SolvedSum { games: &self.inner.games, sum: &self.inner.sum, solution };
                Err(Error::of(solved.withheld().undecided))
            }
            _ => Ok(advice),
        }
    }
}

impl fmt::Display for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(say::position(&self.inner).trim_end())
    }
}

impl fmt::Debug for Match {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Match").field("components", &self.components()).finish_non_exhaustive()
    }
}
