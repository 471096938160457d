//! How widely play on a list or text spreads, judged by random walks. Its search must visit all that they can reach.

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::eval::Thinned;
use sprague_core::game::{Game, Halt, IntExt, Position};
use sprague_core::search::each_move;

use crate::knowledge::Knowledge;
use crate::policy;
use crate::random::Rng;
use crate::unordered::sort;

const WALKERS: usize = 128;
const LONGEST_WALKED: usize = 1 << 12;
const MOVES_PER_RULE: usize = 1 << 12;
/// The estimate is rough, so it must pass what is allowed this many times.
const MARGIN: u64 = 4;
/// Play still spreads if a move leads to this many times as many positions.
const SPREADING: usize = 4;

fn pairs(count: usize) -> usize {
    count * count.saturating_sub(1) / 2
}

/// Whether the position is a list or text of small numbers, whose search may well end within the budget.
pub fn may_be_searched(known: &Knowledge, position: &Position, budget: &Budget) -> bool {
    let (searcher, allowed) = (&known.searcher, budget.left().unwrap_or(Work::ENDLESS));
    position.row().is_some()
        && position.size().bits() <= policy::SMALL_BITS
        && !is_too_wide(&known.game, searcher.ignores_order(), position, searcher.as_interpreted(allowed), budget)
}

/// Whether the search from this position seems to take far more than `allowed`.
///
/// If walkers that have made equally many moves are on n positions at random, about one pair in n is on the same one.
pub fn is_too_wide(game: &Game, is_unordered: bool, position: &Position, allowed: Work, budget: &Budget) -> bool {
    let Some(program) = game.rules_as() else { return false };
    // So long a list has too many options to hold.
    if position.items() > LONGEST_WALKED {
        return true;
    }
    let (rules, rng) = (Thinned::new(program, MOVES_PER_RULE), &mut Rng::with_seed(0));
    let (budget, mut walkers) = (&policy::JUDGING_BREADTH.of(budget), vec![position.clone(); WALKERS]);
    let (mut needed, mut last_width) = (Work::default(), 0);
    while walkers.len() > 1 && needed / MARGIN <= allowed {
        let groups = Vec::from_iter(walkers.chunk_by(|a, b| a == b));
        let meetings: usize = groups.iter().map(|group| pairs(group.len())).sum();
        let (width, before) = ((pairs(walkers.len()) / (meetings + 1)).max(1), budget.spent());
        let moved = groups.iter().try_fold(Vec::new(), |mut moved, group| {
            let mut options = Vec::new();
            each_move(&rules, &group[0], budget, &mut |parts, _| {
                options.extend(parts.iter().max_by_key(|part| part.items()).cloned());
                Ok(())
            })?;
            moved.extend(group.iter().filter_map(|_| rng.choice(&options).cloned()));
            Ok(budget.charge(Work::nanos(20).times(group.len() * position.items())).map(|()| moved)?)
        });
        needed = needed + (budget.spent().saturating_sub(before) / groups.len() as u64).times(width);
        walkers = match moved {
            Ok(moved) => moved,
            Err(Halt::Stop(Stop::Effort)) => {
                return width >= SPREADING * last_width || meetings < 2 && 2 * walkers.len() > WALKERS;
            }
            Err(_) => return false,
        };
        walkers.iter_mut().filter(|_| is_unordered).for_each(sort);
        walkers.sort_unstable();
        last_width = width;
    }
    walkers.len() > 1
}

#[cfg(test)]
mod tests {
    use sprague_games::catalog::{LoadOptions, load_game};

    use super::*;

    #[test]
    fn only_play_that_spreads_far_is_too_wide() {
        let budget = &Budget::unlimited();
        let game =
            load_game("xs: list -> replace(xs, i, xs[i] - 1) for i in 0..len(xs)-1", &LoadOptions::default(), budget)
                .unwrap();
        let is_wide = |items: &[u64], is_unordered| {
            let position = Position::List(items.iter().map(|&item| item.into()).collect());
            is_too_wide(&game, is_unordered, &position, Work::seconds(10), budget)
        };
        assert!(is_wide(&[3; 40], false));
        assert!(!is_wide(&[3; 40], true) && !is_wide(&[3; 6], false) && !is_wide(&[1 << 60, 0], false));
    }
}
