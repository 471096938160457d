//! A quick look at what following the rules would take, and at whether they can be followed at all.

use std::time::Duration;

use super::plan::Sums;
use crate::budget::{Budget, Stop};
use crate::game::{Diagnostic, Game, Halt, Int, IntExt, Position, Status};
use crate::solver::{Failure, Method, Options, Planner, Undecided};

/// A larger table would not fit in a judge's memory.
const MOST_CELLS: u32 = 100_000_000;
const MOST_COUNTED_MOVES: u32 = 100_000;
/// Small positions are solved, to find mistakes in the rules and endless play.
const TRIED_POSITIONS: usize = 64;
const TRYING_TIME: Duration = Duration::from_secs(1);

pub struct Estimate {
    /// Whether every position up to the limit can be stored.
    pub is_table: bool,
    /// Roughly how many a table tries; 0 without a table.
    pub moves: Int,
}

pub fn cells_fit(to: &Int, arity: usize) -> bool {
    (to + Int::ONE).bounded_pow(&arity.into()).is_some_and(|cells| cells <= MOST_CELLS.into())
}

impl Estimate {
    pub fn of(game: &Game, to: &Int, sums: Sums, budget: &Budget) -> Result<Estimate, Failure> {
        let Some(arity) = game.shape().arity() else { return Ok(Estimate { is_table: false, moves: Int::ZERO }) };
        let game = &Game { misere: game.misere && sums == Sums::None, ..game.clone() };
        let mut planner =
            Planner::new(game.clone(), Options { method: Method::Brute, strict: true, guess: false }, budget);
        let mut is_solved = |position: &Position, budget: &Budget| {
            let solved = game.rules.status(position, &mut budget.meter()).map_err(Failure::from).and_then(|status| {
                (status == Status::Open).then(|| planner.value(position, sums.measure(), budget)).transpose()
            });
            match solved {
                Err(Failure::Undecided(Undecided { stop: Some(Stop::Endless), .. })) => Err(endless(position).into()),
                Err(Failure::Undecided(_)) => Ok(false),
                solved => solved.map(|_| true),
            }
        };
        let side = (1..=TRIED_POSITIONS)
            .rfind(|side| side.checked_pow(arity as u32).is_some_and(|cells| cells <= TRIED_POSITIONS));
        let side = side.unwrap_or(1).min(to.to_usize().unwrap_or(usize::MAX).saturating_add(1));
        let trying = budget.within(TRYING_TIME);
        for cell in 0..side.pow(arity as u32) {
            is_solved(&Position::at((0..arity as u32).map(|axis| cell / side.pow(axis) % side)), &trying)?;
        }
        budget.check()?;
        let largest = Position::at(vec![to.clone(); arity]);
        if cells_fit(to, arity) {
            let moves = (to + Int::ONE).pow(arity) * move_count(game, &largest, &budget.within(TRYING_TIME)) / 2u8;
            return Ok(Estimate { is_table: true, moves });
        }
        if !is_solved(&largest, &budget.within(2 * TRYING_TIME))? {
            let note = format!("no law is proved, a table up to {to} is too large, and so is a search from {largest}");
            return Err(Undecided { stop: budget.check().err(), notes: vec![note] }.into());
        }
        Ok(Estimate { is_table: false, moves: Int::ZERO })
    }
}

/// At least this many.
fn move_count(game: &Game, position: &Position, budget: &Budget) -> u32 {
    let mut count = 0;
    let _ = game.rules.each_option(position, &mut budget.meter(), &mut |_| {
        count += 1;
        if count < MOST_COUNTED_MOVES { Ok(()) } else { Err(Halt::Stop(Stop::Time)) }
    });
    count
}

fn endless(position: &Position) -> Diagnostic {
    Diagnostic::new(format!("play from {position} can go on for ever, and exported programs know no draws"))
        .help("make every move change the position, or answer the game with `solve --batch`")
}
