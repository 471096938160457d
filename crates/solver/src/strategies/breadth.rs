//! How widely play on a list or text spreads, judged by random walks. Its search must visit all that they can reach.

use fastrand::Rng;
use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::eval::Thinned;
use sprague_core::game::{Game, Halt, Position};
use sprague_core::search::each_move;

use crate::policy;
use crate::unordered::sort;

const WALKERS: usize = 256;
const LONGEST_WALKED: usize = 1 << 12;
const FEW_MEETINGS: usize = 2;
const MOVES_PER_RULE: usize = 64;
/// The estimate is rough, so it must pass what is allowed this many times.
const MARGIN: u64 = 4;

/// Whether the search from this position seems to take far more than `allowed`.
///
/// If walkers that have made equally many moves are on n positions at random, about one pair in n is on the same one.
pub fn is_too_wide(game: &Game, is_unordered: bool, position: &Position, allowed: Work, budget: &Budget) -> bool {
    let Some(program) = game.rules_as() else { return false };
    let (rules, rng) = (Thinned::new(program, MOVES_PER_RULE), &mut Rng::with_seed(0));
    let (budget, mut walkers, mut needed) = (&policy::JUDGING_BREADTH.of(budget), Vec::new(), Work::default());
    // So long a list has too many options to hold.
    if position.items() > LONGEST_WALKED {
        return true;
    }
    walkers.resize(WALKERS, position.clone());
    while walkers.len() > 1 && needed / MARGIN <= allowed {
        let (before, groups) = (budget.spent(), Vec::from_iter(walkers.chunk_by(|a, b| a == b)));
        let (mut moved, pairs) = (Vec::new(), |count: usize| count * (count - 1) / 2);
        for group in &groups {
            let mut options = Vec::new();
            let listed = each_move(&rules, &group[0], budget, &mut |parts, _| {
                options.extend(parts.iter().max_by_key(|part| part.weight()).cloned());
                Ok(())
            });
            match listed {
                // The first step could not be listed, or the walkers have scattered and still go on.
                Err(Halt::Stop(Stop::Effort))
                    if needed == Work::default() || groups.len() + FEW_MEETINGS >= WALKERS =>
                {
                    return true;
                }
                Err(_) => return false,
                Ok(()) => moved.extend(group.iter().filter_map(|_| rng.choice(&options).cloned())),
            }
        }
        let meetings: usize = groups.iter().map(|group| pairs(group.len())).sum();
        let each = budget.spent().saturating_sub(before) / groups.len() as u64;
        needed = needed + each.times(pairs(walkers.len()) / (meetings + 1));
        moved.iter_mut().filter(|_| is_unordered).for_each(sort);
        moved.sort_unstable();
        budget.record(Work::nanos(40).times(moved.len() * (1 + position.items())));
        walkers = moved;
    }
    walkers.len() > 1
}
