//! Solves a sum of positions, perhaps of different games.

mod at_hand;
mod endless;
mod inputs;
mod misere;
mod solution;
mod values;
mod why;
mod xor;

pub use endless::EndlessPlay;
pub use misere::{
    Description, FoundQuotient, GenusTable, MisereNim, MisereSums, MisereTheory, Scope, WholeSum, evidence_of,
};
pub use solution::{Component, Move, Solution, remaining};
pub use values::SHORT_SUM;
pub use why::{Line, Part, Why};
pub use xor::{SinglePosition, Xor};

use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Game, Int, Outcome, Position, Status, abridged};
use sprague_proof::law::Evidence;

use self::inputs::Starts;
use crate::{Answer, Failure, Options, Solver, Undecided, is_endless, policy};

/// What is asked beside the outcome.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// How many winning moves to list. With 0, they need not be counted either.
    pub moves: usize,
    /// Whether a win stands only with a move, even where not all moves could be tried.
    pub needs_move: bool,
    pub grundy: Grundy,
    pub shown: Shown,
}

/// What the user will see of the Grundy value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Grundy {
    Nothing,
    Answer,
    /// Where there is no answer, also what a conjecture predicts.
    Prediction,
}

/// What the user will see of the winning moves. A theory may spare itself the rest, unless the win is only conjectured.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    All,
    First,
    Count,
    Nothing,
}

impl Wanted {
    pub fn moves(moves: usize) -> Self {
        Wanted { moves, needs_move: moves > 0, grundy: Grundy::Nothing, shown: Shown::All }
    }

    /// For an answer that is as sure as this.
    fn given(self, evidence: Evidence) -> Self {
        match self.shown {
            Shown::Count if evidence == Evidence::Conjectured => Wanted { shown: Shown::All, ..self },
            Shown::Nothing if evidence == Evidence::Conjectured => Wanted { shown: Shown::First, ..self },
            Shown::Count | Shown::Nothing => Wanted { moves: 0, ..self },
            Shown::All | Shown::First => self,
        }
    }

    fn seeks_moves(self) -> bool {
        self.moves > 0 || self.shown == Shown::Count
    }
}

/// A way to tell who wins a sum from its components. These are legal, and none is won at once.
pub trait SumTheory: Send {
    /// `None` for a sum that it does not cover.
    fn solve(&mut self, solvers: &mut [Solver], sum: &[Component], wanted: Wanted, budget: &Budget)
    -> Answer<Solution>;

    /// Once one theory has met a cycle, only these are asked.
    fn allows_cycles(&self) -> bool {
        false
    }
}

/// Keeps what it learns about its games from one sum to the next.
pub struct SumSolver {
    /// Of the games that are played.
    solvers: Vec<Solver>,
    starts: Starts,
    theories: Vec<Box<dyn SumTheory>>,
    misere: bool,
}

impl SumSolver {
    pub fn new(games: Vec<Game>, options: Options, budget: &Budget) -> Result<Self, Diagnostic> {
        if let Some((misere, normal)) =
            games.iter().find(|game| game.misere).zip(games.iter().find(|game| !game.misere))
        {
            let [misere, normal] = [misere, normal].map(|game| abridged(&game.name));
            let fault = Diagnostic::new(format!("`{misere}` is played misere, but `{normal}` is not"));
            return Err(fault.help("a sum has one play convention; add --misere to play all of it misere"));
        }
        Ok(SumSolver::of(games, options, budget))
    }

    /// The games have one play convention.
    pub(crate) fn of(games: Vec<Game>, options: Options, budget: &Budget) -> Self {
        let misere = games.iter().any(|game| game.misere);
        let solvers = games.iter().map(|game| Solver::new(game.played(), options, budget)).collect();
        SumSolver { solvers, starts: Starts::new(games), theories: policy::sum_theories(misere), misere }
    }

    /// The solver of the first game, as it is played.
    pub(crate) fn played(&mut self) -> &mut Solver {
        &mut self.solvers[0]
    }

    /// Lists at most `limit` winning moves.
    pub fn solve(&mut self, sum: &[Component], limit: usize, budget: &Budget) -> Result<Solution, Failure> {
        self.showing(sum, limit, self.counted(sum, limit), Grundy::Prediction, budget)
    }

    fn counted(&self, sum: &[Component], limit: usize) -> Shown {
        let is_counted_unlisted =
            limit == 0 && self.starts.are_absent() && sum.iter().all(|it| matches!(it.position, Position::Heap(_)));
        if is_counted_unlisted { Shown::Count } else { Shown::All }
    }

    /// Like [`SumSolver::solve`], for an answer that shows no grounds. Unless it `is_counted`, it shows only the
    /// first of those moves, and no count.
    pub fn solve_briefly(
        &mut self,
        sum: &[Component],
        limit: usize,
        is_counted: bool,
        budget: &Budget,
    ) -> Result<Solution, Failure> {
        if limit == 0
            && let Some(solution) = self.at_hand(sum, is_counted, budget)?
        {
            return Ok(solution);
        }
        if is_counted {
            return self.showing(sum, limit, self.counted(sum, limit), Grundy::Answer, budget);
        }
        // Where only one move is asked for, that of a list gets less effort.
        let may_have_rows = !self.starts.are_absent() || sum.iter().any(|it| it.position.row().is_some());
        let listed = if may_have_rows { limit } else { limit.min(1) };
        self.showing(sum, listed, if limit == 0 { Shown::Nothing } else { Shown::First }, Grundy::Answer, budget)
    }

    fn showing(
        &mut self,
        sum: &[Component],
        limit: usize,
        shown: Shown,
        grundy: Grundy,
        budget: &Budget,
    ) -> Result<Solution, Failure> {
        // One move is looked for, as the evidence that a win is one.
        let wanted = Wanted { moves: limit.max(1), needs_move: limit > 0, grundy, shown };
        let mut solution = self.answer(sum, wanted, budget)?;
        solution.moves.truncate(limit);
        Ok(solution)
    }

    /// Like [`SumSolver::solve`], but with no work for a Grundy value that is not needed, nor for moves if `limit` is 0.
    pub fn decide(&mut self, sum: &[Component], limit: usize, budget: &Budget) -> Result<Solution, Failure> {
        self.answer(sum, Wanted::moves(limit), budget)
    }

    fn answer(&mut self, sum: &[Component], wanted: Wanted, budget: &Budget) -> Result<Solution, Failure> {
        if self.starts.are_absent() {
            self.of_positions(sum, wanted, budget)
        } else {
            self.of_inputs(sum, wanted, budget)
        }
    }

    pub(crate) fn of_positions(
        &mut self,
        sum: &[Component],
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<Solution, Failure> {
        let mut won_at_once = false;
        for Component { game, position } in sum {
            won_at_once |= self.solvers[*game].known.legal_status(position, budget)? == Status::Win;
        }
        if won_at_once {
            return Ok(Solution {
                remark: Some("The rules say that the player to move wins at once."),
                ..Solution::new(true, Vec::new())
            });
        }
        let solution = self.by_first_theory(sum, wanted, budget)?;
        let may_be_over = self.misere && solution.move_count == Some(Int::ZERO);
        // A list may have far more moves than can be tried.
        let needs_move = wanted.needs_move && sum.iter().all(|it| it.position.row().is_none());
        let is_excused = may_be_over || solution.move_count.is_none() && !needs_move;
        let sought = wanted.given(solution.evidence);
        let lacks_move = if sought.moves > 0 {
            solution.moves.is_empty()
        } else {
            sought.seeks_moves() && solution.move_count == Some(Int::ZERO)
        };
        if solution.outcome == Outcome::Win && lacks_move && !is_excused {
            let note = format!(
                "a law that is {} says that this position wins, but no winning move was found",
                solution.evidence
            );
            return Err(Undecided { stop: budget.check().err(), notes: vec![note] }.into());
        }
        Ok(solution)
    }

    fn by_first_theory(&mut self, sum: &[Component], wanted: Wanted, budget: &Budget) -> Result<Solution, Failure> {
        let mut has_cycle = false;
        for theory in &mut self.theories {
            if has_cycle == theory.allows_cycles() {
                match theory.solve(&mut self.solvers, sum, wanted, budget) {
                    Ok(None) => {}
                    Ok(Some(solution)) => return Ok(solution),
                    Err(failure) if is_endless(&failure) && !has_cycle => has_cycle = true,
                    Err(failure) => return Err(failure),
                }
            }
        }
        Err(Undecided { stop: None, notes: vec!["misere sums of these games have no law".to_owned()] }.into())
    }
}
