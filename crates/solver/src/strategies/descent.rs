//! How long play can last, judged from its first moves. An exact answer must visit at least that many positions.

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Halt, Int, IntExt, Position, Ruleset};
use sprague_core::search::each_move;

use crate::policy;

const STEPS: usize = 48;
/// The first moves may be unlike the rest.
const STEPS_LEFT_OUT: usize = 16;
const MOVES_COMPARED: usize = 64;

/// The length of the slowest way down, if it went on as it starts. `None` if it ends soon, or cannot be followed.
pub fn length_of_play(rules: &dyn Ruleset, position: &Position, budget: &Budget) -> Option<Int> {
    let (budget, mut line) = (&policy::JUDGING_LENGTH.of(budget), vec![position.clone()]);
    for step in 0..STEPS {
        line.push(largest_smaller_option(rules, &line[step], budget)?);
    }
    let fall = line[STEPS_LEFT_OUT].size() - line[STEPS].size();
    Some((line[STEPS].size() * (STEPS - STEPS_LEFT_OUT)).floor_div(&fall))
}

fn largest_smaller_option(rules: &dyn Ruleset, position: &Position, budget: &Budget) -> Option<Position> {
    let (size, mut largest, mut moves) = (position.size(), None, 0);
    let _ = each_move(rules, position, budget, &mut |parts, _| {
        let smaller = parts.iter().map(|part| (part.size(), part.clone())).filter(|part| part.0 < size);
        (largest, moves) = (smaller.chain(largest.take()).max(), moves + 1);
        // An error is the only way to end the visit.
        if moves < MOVES_COMPARED { Ok(()) } else { Err(Halt::Stop(Stop::Effort)) }
    });
    largest.map(|(_, part)| part)
}
