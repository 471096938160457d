//! A quick look at what a table of the rules would take.

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Game, Halt, Int, IntExt, Position};

/// A larger table would not fit in a judge's memory.
const MOST_CELLS: u32 = 100_000_000;
/// Each row is an allocation of its own.
const MOST_ROWS: u32 = 1_000_000;
/// Python nests no more loops.
const MOST_AXES: usize = 20;
const MOST_COUNTED_MOVES: u32 = 100_000;
const COUNTING_WORK: Work = Work::seconds(1);

pub fn cells_fit(to: &Int, arity: usize) -> bool {
    let fit = |axes: usize, most: u32| (to + Int::ONE).bounded_pow(&axes.into()).is_some_and(|all| all <= most.into());
    arity <= MOST_AXES && fit(arity, MOST_CELLS) && fit(arity - 1, MOST_ROWS)
}

/// Roughly how many moves a table up to `to` tries, if there can be one.
pub fn table_moves(game: &Game, to: &Int, budget: &Budget) -> Option<Int> {
    let arity = game.shape().arity().filter(|&arity| cells_fit(to, arity))?;
    let (largest, counting, mut count) = (Position::at(vec![to.clone(); arity]), budget.allowing(COUNTING_WORK), 0);
    let _ = game.rules.each_option(&largest, &mut counting.meter(), &mut |_| {
        count += 1;
        if count < MOST_COUNTED_MOVES { Ok(()) } else { Err(Halt::Stop(Stop::Effort)) }
    });
    Some((to + Int::ONE).pow(arity) * count / 2u8)
}
