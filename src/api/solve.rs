//! Who wins a sum, and how.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use sprague_core::game::{self, Outcome};
use sprague_proof::law::Evidence;
use sprague_render::SolvedSum;
use sprague_solver::{self as solver, Component, Failure, SumSolver};

use super::position::read_sum;
use super::{Conjecture, Error, Game, Int, Options, Position, Why};

/// Who wins a sum, and how. As text, it also says why.
#[derive(Clone)]
#[non_exhaustive]
pub struct Solution {
    /// For the player to move.
    pub outcome: Outcome,
    /// Of the outcome and the moves.
    pub evidence: Evidence,
    /// The Grundy value, with evidence of its own. There is none in misère play, where play can be endless, and where
    /// only the outcome is known. One that is conjectured needs [`Options::guess`].
    pub grundy: Option<(Int, Evidence)>,
    /// A conjecture fits every position with no coordinate above this.
    pub checked_to: Option<u64>,
    /// The components of the sum as they were read, or as a `start` makes them. The moves refer to these.
    pub components: Vec<Position>,
    /// The first few, by component and then by what they leave. A win has one, unless the game is over, the win
    /// follows from a law of inputs alone, or a list or text has too many moves to try.
    pub winning_moves: Vec<Move>,
    /// `None` where counting them is out of reach.
    pub winning_move_count: Option<Int>,
    /// In a draw, a move that keeps it.
    pub drawing_move: Option<Move>,
    solved: (game::Game, Vec<Component>, solver::Solution),
}

/// A move in one component of a sum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Move {
    /// An index into [`Solution::components`].
    pub component: usize,
    /// What replaces that component, in ascending order.
    pub to: Vec<Position>,
}

type Answered = (Solution, Option<solver::Why>);

/// The solver of the last call, with the tables and laws that it found.
#[derive(Default)]
pub(super) struct Memory(Mutex<Option<Kept>>);

struct Kept {
    solver: SumSolver,
    options: solver::Options,
    /// How much the process grew while this solver worked.
    bytes: u64,
}

impl Memory {
    /// The lock is not held during a call, so one that runs beside another starts afresh instead of waiting.
    fn swap(&self, kept: Option<Kept>) -> Option<Kept> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), kept)
    }
}

impl Game {
    /// Solves the sum of these positions. The game remembers what it learns, so later calls are quicker.
    ///
    /// ```
    /// use sprague::{Evidence, Game, Options, Outcome, Position};
    ///
    /// let solution = Game::new("wythoff")?.solve([(4, 10)], &Options::new())?;
    /// assert_eq!((solution.outcome, solution.evidence), (Outcome::Win, Evidence::Computed));
    /// assert_eq!(solution.winning_moves[0].to, [Position::from((4, 7))]);
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn solve(
        &self,
        sum: impl IntoIterator<Item = impl Into<Position>>,
        options: &Options,
    ) -> Result<Solution, Error> {
        self.answer(&Vec::from_iter(sum.into_iter().map(Into::into)), false, options).map(|(solution, _)| solution)
    }

    /// Solves the sum, and gives every move with its Grundy value, or with the reply that refutes it.
    ///
    /// ```
    /// use sprague::{Game, Options, Outcome};
    ///
    /// let why = Game::new("sub:1,3,4")?.why([7], &Options::new())?;
    /// assert!(why.components[0].options.iter().all(|option| option.outcome == Outcome::Win));
    /// assert!(why.to_string().contains("mex{1, 2} = 0"));
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn why(&self, sum: impl IntoIterator<Item = impl Into<Position>>, options: &Options) -> Result<Why, Error> {
        let (solution, why) = self.answer(&Vec::from_iter(sum.into_iter().map(Into::into)), true, options)?;
        Ok(Why::of(&self.inner, solution, &why.expect("an answer that is accepted is explained")))
    }

    fn answer(&self, given: &[Position], explains: bool, options: &Options) -> Result<Answered, Error> {
        let (solution, why) = self.solve_given(given, explains, options).map_err(Error::of)?;
        if options.solver.accepts(solution.evidence) {
            return Ok((solution, why));
        }
        let withheld = solution.rendered().withheld();
        Err(Error::withholding(Conjecture::Solution(Box::new(solution)), withheld))
    }

    fn solve_given(&self, given: &[Position], explains: bool, options: &Options) -> Result<Answered, Failure> {
        let budget = options.budget();
        let before = budget.host().memory_used();
        let sum: Vec<Component> = read_sum(&self.inner, given, &budget)?
            .into_iter()
            .map(|position| Component { game: 0, position })
            .collect();
        let (mut solver, bytes) = match self.memory.swap(None).filter(|kept| kept.options == options.solver) {
            Some(kept) => (kept.solver, kept.bytes),
            None => (SumSolver::new(vec![self.inner.clone()], options.solver, &budget)?, 0),
        };
        let found = solver.solve(&sum, options.listed_moves(), &budget)?;
        let explains = explains && options.solver.accepts(found.evidence);
        let why = explains.then(|| solver.why(&sum, &found, &budget)).transpose()?;
        let bytes = (bytes + budget.host().memory_used()).saturating_sub(before);
        if bytes <= options.memory() / 2 {
            self.memory.swap(Some(Kept { solver, options: options.solver, bytes }));
        }
        Ok((Solution::of(&self.inner, sum, found), why))
    }
}

impl Solution {
    pub(super) fn rendered(&self) -> SolvedSum<'_> {
        let (game, sum, solution) = &self.solved;
        SolvedSum { games: std::slice::from_ref(game), sum, solution }
    }

    pub(super) fn of(game: &game::Game, sum: Vec<Component>, found: solver::Solution) -> Self {
        let shown = |position: &game::Position| Position::shown(position, game);
        let public =
            |found: &solver::Move| Move { component: found.component, to: found.to.iter().map(shown).collect() };
        Solution {
            outcome: found.outcome,
            evidence: found.evidence,
            grundy: found.grundy.clone().map(|(value, evidence)| (Int(value), evidence)),
            checked_to: found.checked_to,
            components: found
                .played
                .as_ref()
                .unwrap_or(&sum)
                .iter()
                .map(|component| shown(&component.position))
                .collect(),
            winning_moves: found.moves.iter().map(public).collect(),
            winning_move_count: found.move_count.clone().map(Int),
            drawing_move: found.drawing_move.as_ref().map(public),
            solved: (game.clone(), sum, found),
        }
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.rendered().text().trim_end())
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solution")
            .field("outcome", &self.outcome)
            .field("evidence", &self.evidence)
            .field("grundy", &self.grundy)
            .field("winning_moves", &self.winning_moves)
            .finish_non_exhaustive()
    }
}
