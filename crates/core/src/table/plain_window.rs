//! A long table in constant memory, heap by heap and with no tuned kernel. It checks certificates.

use std::ops::Range;
use std::sync::Arc;

use super::{Marks, Replay, Replayed, Window};
use crate::budget::{Budget, Progress, Stop};
use crate::game::TakeBreak;

/// The heaps between two marks at first, and between two moves of the window.
const PIECE: usize = 1 << 14;

/// The moves that can give a heap past the head a common value.
struct CommonMoves {
    window: Window,
    singles: Vec<usize>,
    splits: Vec<usize>,
    rare: Vec<usize>,
}

impl CommonMoves {
    /// The least common value that is no option of `heap`, which follows the values `before`. `seen` gets a flag for
    /// each value that these moves give, and its length is a power of two above all values.
    fn least(&self, head: &[u16], before: &[u16], heap: usize, seen: &mut [bool]) -> Option<usize> {
        seen.fill(false);
        for taken in &self.singles {
            seen[usize::from(before[before.len() - taken])] = true;
        }
        for taken in &self.splits {
            for &part in &self.rare {
                seen[usize::from(head[part] ^ before[before.len() - taken - part])] = true;
            }
        }
        (0..seen.len()).find(|&value| !seen[value] && !self.window.is_rare(value as u16, heap))
    }
}

/// Room for every xor of `values`, and for a common value above those.
fn flags_for<'a>(values: impl IntoIterator<Item = &'a u16>, window: &Window) -> usize {
    let bits = values.into_iter().fold(window.mask, |bits, value| bits | value);
    (2 * (usize::from(bits) + 1).next_power_of_two()).min(1 << u16::BITS)
}

impl Replay for CommonMoves {
    fn replay(&self, head: &[u16], state: &[u16], heaps: Range<usize>, budget: &Budget) -> Result<Vec<u16>, Stop> {
        let (mut values, mut meter) = (state.to_vec(), budget.meter());
        let mut seen = vec![false; flags_for(head.iter().chain(state), &self.window)];
        for heap in heaps {
            meter.spend(2 + (self.rare.len() * self.splits.len()) as u64 / 8)?;
            let value = self.least(head, &values, heap, &mut seen).unwrap_or_default() as u16;
            seen.resize(seen.len().max(flags_for([&value], &self.window)), false);
            values.push(value);
        }
        Ok(values.split_off(state.len()))
    }
}

/// The table of `len` heaps that starts with `head`, or else the first heap past the last rare one that is not shallow.
///
/// The theorem applies to `game`, in which no move takes more than `most_taken`. `head` is no shorter than the
/// window's least head, and the later heaps follow the game's regular moves.
pub fn shallow_table(
    game: &TakeBreak,
    (window, most_taken): (Window, usize),
    head: &[u16],
    len: usize,
    budget: &Budget,
) -> Result<Result<Replayed, usize>, Stop> {
    let amounts =
        |parts: usize| (0..=most_taken).filter(|&taken| game.leaving[parts].contains(&taken.into())).collect();
    let rare: Vec<usize> = (1..head.len()).filter(|&heap| window.is_rare(head[heap], heap)).collect();
    if let Some(&late) = rare.iter().find(|&&heap| heap > window.last_rare) {
        return Ok(Err(late));
    }
    let moves = CommonMoves { window, singles: amounts(1), splits: amounts(2), rare };
    let mut marks = Marks::new(head.to_vec(), window.reach(most_taken), PIECE);
    let (mut first, mut last, kept) = (head.to_vec(), head.to_vec(), window.depth + most_taken + 1);
    let (mut seen, mut meter) = (vec![false; flags_for(head, &window)], budget.meter());
    while marks.len < len {
        let heaps = marks.len..len.min(marks.len + PIECE);
        budget.reserve(&mut last, PIECE)?;
        budget.reserve(&mut first, PIECE)?;
        for heap in heaps.clone() {
            let Some(value) = moves.least(head, &last, heap, &mut seen) else { return Ok(Err(heap)) };
            let deepest = |taken: usize| window.depth.min((heap - taken - usize::from(game.unequal)) / 2);
            // The splits are tried a few at a time, the shallowest first, until every smaller value has shown.
            let (mut shown, mut parts) = (0, 1..33);
            while let Some(missing) = seen[shown..value].iter().position(|&seen| !seen) {
                shown += missing;
                if moves.splits.iter().all(|&taken| parts.start > deepest(taken)) {
                    return Ok(Err(heap));
                }
                for &taken in moves.splits.iter().filter(|&&taken| parts.start <= deepest(taken)) {
                    let (small, large) = (&first[parts.start..parts.end.min(deepest(taken) + 1)], &last[..]);
                    for (a, b) in small.iter().zip(large[..=large.len() - taken - parts.start].iter().rev()) {
                        seen[usize::from(a ^ b)] = true;
                    }
                }
                meter.note(2 * moves.splits.len() as u64);
                parts = parts.end..parts.end + 32;
            }
            meter.spend(2 + (moves.rare.len() * moves.splits.len()) as u64 / 8)?;
            seen.resize(seen.len().max(flags_for([&(value as u16)], &window)), false);
            last.push(value as u16);
            if heap <= window.depth {
                first.push(value as u16);
            }
        }
        marks.record(&last[last.len() - heaps.len()..], marks.affordable());
        if last.len() > 2 * kept {
            last.drain(..last.len() - kept);
        }
        budget.report(Progress { done: marks.len as u64, total: Some(len as u64) });
    }
    Ok(Ok(Replayed::new(marks, Arc::new(moves), budget)))
}
