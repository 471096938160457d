//! A match between a person and the solver: whose turn it is, which moves are legal, and which is best.

mod referee;
#[cfg(test)]
mod tests;
mod typed;

pub(crate) use referee::Referee;
pub use referee::Sample;

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Diagnostic, Game, Halt, Int, Outcome, Position, Shape, Status};
use sprague_games::cram::{Cram, Layout};
use sprague_proof::law::Evidence;

use self::referee::FEW_PARTS;
use crate::sums::Wanted;
use crate::{Component, Failure, Move, Options, Solution, SumSolver, Undecided, Why, remaining};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Player {
    Human,
    Computer,
}

impl Player {
    fn other(self) -> Self {
        if self == Player::Human { Player::Computer } else { Player::Human }
    }
}

/// How a match ended, for the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    WonAtOnce,
    NoMove,
}

/// What the solver knows of a position, or why it knows nothing.
pub type Advice = Result<Solution, Undecided>;

/// A move that gave away a win or a draw.
pub struct Slip {
    pub had: Outcome,
    pub better: Move,
    pub evidence: Evidence,
}

pub struct Match {
    pub games: Vec<Game>,
    pub sum: Vec<Component>,
    pub turn: Player,
    /// The position before each of the human's moves.
    history: Vec<Vec<Component>>,
    referees: Vec<Referee>,
    solver: SumSolver,
}

fn without_pairs(sum: &[Component], games: &[Game]) -> Vec<Component> {
    remaining(sum, |game| games[game].rules.cancels()).into_iter().map(|at| sum[at].clone()).collect()
}

/// The sum after a move.
pub(crate) fn replaced(sum: &[Component], Move { component, to }: &Move, games: &[Game]) -> Vec<Component> {
    let (mut sum, game) = (sum.to_vec(), sum[*component].game);
    sum.splice(*component..=*component, to.iter().map(|part| Component { game, position: part.clone() }));
    without_pairs(&sum, games)
}

impl Match {
    pub fn new(
        games: Vec<Game>,
        sum: Vec<Component>,
        first: Player,
        options: Options,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let mut started = Vec::new();
        for Component { game, position } in sum {
            started.extend(
                games[game].started(&position, budget)?.into_iter().map(|position| Component { game, position }),
            );
        }
        let (games, sum) = (Vec::from_iter(games.iter().map(Game::played)), started);
        let solver = SumSolver::new(games.clone(), options, budget)?;
        for Component { game, position } in &sum {
            games[*game].legal_status(position, budget)?;
            if games[*game].rules_as::<Cram>().is_some() && matches!(Layout::of(position)?, Layout::Sides(..)) {
                return Err(Diagnostic::new("the board is too large to play on")
                    .help("`solve` may know who wins")
                    .into());
            }
        }
        let referees = games.iter().map(|game| Referee::new(game, budget)).collect();
        let sum = without_pairs(&sum, &games);
        Ok(Match { games, sum, turn: first, history: Vec::new(), referees, solver })
    }

    /// The winner, once the match is over.
    pub fn result(&mut self, budget: &Budget) -> Result<Option<(Player, Ending)>, Halt> {
        for Component { game, position } in &self.sum {
            if self.games[*game].rules.status(position, &mut budget.meter())? == Status::Win {
                return Ok(Some((self.turn, Ending::WonAtOnce)));
            }
        }
        for component in 0..self.sum.len() {
            let sample = self.moves(component, 1, budget)?;
            if !sample.is_all || !sample.options.is_empty() {
                return Ok(None);
            }
        }
        Ok(Some((if self.games[0].misere { self.turn } else { self.turn.other() }, Ending::NoMove)))
    }

    /// About `most` of the legal moves in one component.
    pub fn moves(&mut self, component: usize, most: usize, budget: &Budget) -> Result<Sample, Halt> {
        let Component { game, position } = &self.sum[component];
        self.referees[*game].sample(position, most, budget)
    }

    /// Whether the positions of a game are the row lengths of a Chomp board.
    pub fn is_chomp(&self, game: usize) -> bool {
        self.referees[game].is_chomp
    }

    pub fn advice(&mut self, budget: &Budget) -> Result<Advice, Failure> {
        match self.solver.solve(&self.sum, 1, budget) {
            Err(Failure::Undecided(undecided)) if undecided.stop != Some(Stop::Interrupted) => Ok(Err(undecided)),
            solved => solved.map(Ok),
        }
    }

    /// `solution` is the advice for the present position.
    pub fn why(&mut self, solution: &Solution, budget: &Budget) -> Result<Why, Failure> {
        self.solver.why(&self.sum, solution, budget)
    }

    /// What is wrong with a legal move that has not been made yet, if that is quickly found.
    pub fn slip(&mut self, found: &Move, budget: &Budget) -> Result<Option<Slip>, Failure> {
        const PATIENCE: Work = Work::seconds(3);
        let (budget, after) = (&budget.allowing(PATIENCE), self.after(found));
        let Some(before) = self.solver.settled(&self.sum, Wanted::moves(1), budget)? else {
            return Ok(None);
        };
        let Some(better) = before.best_move().cloned() else { return Ok(None) };
        let after = self.solver.settled(&after, Wanted::moves(0), budget)?;
        let kept = if before.outcome == Outcome::Win { Outcome::Lose } else { Outcome::Draw };
        let worse = after.filter(|after| after.outcome != kept);
        Ok(worse.map(|after| Slip { had: before.outcome, better, evidence: before.evidence.max(after.evidence) }))
    }

    /// A move that wins or keeps the draw. Failing that, one that leaves much play, and so much room for a mistake.
    pub fn best_move(&mut self, advice: &Advice, budget: &Budget) -> Result<Move, Failure> {
        const MOST_COMPARED: usize = 200;
        if let Some(found) = advice.as_ref().ok().and_then(Solution::best_move) {
            let game = &self.games[self.sum[found.component].game];
            let note = "the winning move leaves a position that is too large to play on".to_owned();
            // The solver puts in words what is too large to hold, such as a long run of Ruler's heads.
            let is_playable = game.shape() == Shape::Text || !found.to.iter().any(|it| matches!(it, Position::Text(_)));
            return if is_playable {
                Ok(found.clone())
            } else {
                Err(Undecided { stop: None, notes: vec![note] }.into())
            };
        }
        if advice.as_ref().is_ok_and(|solution| solution.outcome == Outcome::Win && solution.move_count.is_none()) {
            let note = "this position wins, but it has too many moves to find the winning one".to_owned();
            return Err(Undecided { stop: None, notes: vec![note] }.into());
        }
        let mut best: Option<((bool, bool, Int), Move)> = None;
        for component in 0..self.sum.len() {
            let Component { game, position } = self.sum[component].clone();
            for to in self.moves(component, MOST_COMPARED, budget)?.options {
                let mut is_safe = true;
                for part in &to {
                    is_safe &= self.games[game].rules.status(part, &mut budget.meter())? != Status::Win;
                }
                let merit =
                    (is_safe, to.len() <= FEW_PARTS, to.iter().map(Position::size).sum::<Int>() - position.size());
                if best.as_ref().is_none_or(|(best, _)| merit > *best) {
                    best = Some((merit, Move { component, to }));
                }
            }
        }
        let unfound = || Undecided { stop: None, notes: vec!["no legal move was found in time".to_owned()] };
        Ok(best.ok_or_else(unfound)?.1)
    }

    /// The legal move that a line stands for. The inner error says what is wrong with the line.
    pub fn read_move(&mut self, line: &str, budget: &Budget) -> Result<Result<Move, Diagnostic>, Stop> {
        match typed::read_move(self, line, budget) {
            Ok(found) => Ok(Ok(found)),
            Err(Halt::Fault(fault)) => Ok(Err(fault)),
            Err(Halt::Stop(Stop::Interrupted)) => Err(Stop::Interrupted),
            Err(Halt::Stop(stop)) => Ok(Err(Diagnostic::new(format!("the move could not be checked: {stop}")))),
        }
    }

    /// The move must be legal.
    pub fn make(&mut self, found: &Move) {
        let after = self.after(found);
        let before = std::mem::replace(&mut self.sum, after);
        self.history.extend((self.turn == Player::Human).then_some(before));
        self.turn = self.turn.other();
    }

    fn after(&self, Move { component, to }: &Move) -> Vec<Component> {
        let referee = &self.referees[self.sum[*component].game];
        let to = to.iter().filter(|part| !referee.is_nothing(part)).cloned().collect();
        replaced(&self.sum, &Move { component: *component, to }, &self.games)
    }

    pub fn can_undo(&self) -> bool {
        !self.history.is_empty()
    }

    /// Takes back the human's last move, with the reply to it. Says whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(sum) = self.history.pop() else { return false };
        (self.sum, self.turn) = (sum, Player::Human);
        true
    }
}
