//! Collects the moves of one component that reach a wanted value.

use dashu_base::Abs;
use sprague_core::budget::{Budget, Meter};
use sprague_core::game::{Halt, Int, IntExt, Moves, Position, Ruleset};
use sprague_core::search::each_move;
use sprague_proof::law::golden_multiple;

use crate::finding::MoveQuery;

/// Says whether the components that a move leaves have the wanted value.
pub type Test<'a> = dyn FnMut(&[Position], &mut Meter) -> Result<bool, Halt> + 'a;

/// Each listed move holds a whole position, so long lists get fewer.
pub fn most_listed(query: &MoveQuery) -> usize {
    const MOST_NUMBERS: usize = 1 << 19;
    let numbers = query.position.parts().iter().map(|part| part.numbers().len()).sum::<usize>();
    query.limit.min((MOST_NUMBERS / numbers.max(1)).max(1))
}

/// Tries every move that the rules allow. After a stop, the moves listed so far are still right.
pub fn moves_by_rules(
    rules: &dyn Ruleset,
    position: &Position,
    moves: &mut Moves,
    budget: &Budget,
    test: &mut Test,
) -> Result<(), Halt> {
    let mut seen = rustc_hash::FxHashSet::default();
    let finished = each_move(rules, position, budget, &mut |parts, meter| {
        if test(parts, meter)? {
            let mut parts = parts.to_vec();
            parts.sort();
            if seen.insert(parts.clone()) {
                moves.list(parts);
            }
        }
        Ok(())
    });
    moves.count = finished.is_ok().then(|| seen.len().into());
    finished
}

/// The moves to a losing pair of Wythoff's game: each row, column and diagonal holds exactly one such pair.
pub fn wythoff_moves(pair: &[Int], moves: &mut Moves) {
    let (a, b) = (&pair[0], &pair[1]);
    let partner = |n: &Int| {
        // floor((n + 1) / phi) is the number of smaller members of losing pairs from 1 to n.
        let rank = golden_multiple(&(n + Int::ONE)) - n - Int::ONE;
        if golden_multiple(&rank) == *n { n + rank } else { rank }
    };
    let excess = a.min(b) - golden_multiple(&(a - b).abs());
    for (x, y) in [(partner(b), b.clone()), (a.clone(), partner(a)), (a - &excess, b - &excess)] {
        if (a + b - &x - &y).positive() {
            moves.list(vec![Position::Tuple(vec![x, y])]);
            moves.count(1);
        }
    }
}
