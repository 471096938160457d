//! The values of all the stalks that the first beads of a string make, in `n log n` time instead of `n * n`.

use sprague_core::budget::{Budget, Stop};
use sprague_core::search::filled;

/// Up to here, working out each stalk on its own is quicker.
const FEW_BEADS: usize = 24;

/// Entry `i` is the value of a stalk with an edge below each of the first `i` beads, which carry the given values.
pub fn stalk_values(beads: &[u32], budget: &Budget) -> Result<Vec<u32>, Stop> {
    if beads.len() <= FEW_BEADS { Ok(one_by_one(beads)) } else { all_at_once(beads, budget) }
}

fn one_by_one(beads: &[u32]) -> Vec<u32> {
    (0..=beads.len()).map(|count| beads[..count].iter().rfold(0, |above, bead| (above ^ bead) + 1)).collect()
}

/// Keeps the values of the growing stalks in a trie, lowest bit first. There, a xor on all of them only changes how
/// the trie is read, and adding 1 to all swaps children along one path.
fn all_at_once(beads: &[u32], budget: &Budget) -> Result<Vec<u32>, Stop> {
    const ABSENT: u32 = 0;
    // No stalk is worth more than its edges and beads together.
    let most = beads.iter().map(|&bead| u64::from(bead) + 1).sum::<u64>();
    let bits = (most.ilog2() + 1).min(u32::BITS);
    let (mut trie, mut mask, mut meter) = (vec![[ABSENT; 2]], 0, budget.meter());
    let mut leaves = filled(0, beads.len() + 1, budget)?;
    for count in (0..=beads.len()).rev() {
        meter.spend(bits.into())?;
        budget.reserve(&mut trie, bits as usize)?;
        let zero = |mask: u32, bit: u32| (mask >> bit & 1) as usize;
        leaves[count] = (0..bits).fold(0, |node, bit| {
            if trie[node as usize][zero(mask, bit)] == ABSENT {
                trie[node as usize][zero(mask, bit)] = trie.len() as u32;
                trie.push([ABSENT; 2]);
            }
            trie[node as usize][zero(mask, bit)]
        });
        let Some(bead) = count.checked_sub(1) else { break };
        mask ^= beads[bead];
        (0..bits).try_fold(0, |node, bit| {
            trie[node].swap(0, 1);
            Some(trie[node][zero(mask, bit)] as usize).filter(|&carried| carried != ABSENT as usize)
        });
    }
    // Each leaf has no children, so its place can hold its value.
    let mut pending = vec![(0, 0, 0)];
    while let Some((node, bit, path)) = pending.pop() {
        if bit == bits {
            trie[node][0] = path ^ mask;
        } else {
            let children = trie[node].into_iter().zip(0u32..).filter(|(child, _)| *child != ABSENT);
            pending.extend(children.map(|(child, side)| (child as usize, bit + 1, path | side << bit)));
        }
    }
    leaves.iter_mut().for_each(|leaf| *leaf = trie[*leaf as usize][0]);
    Ok(leaves)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_trie_agrees_with_the_colon_principle() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let largest = 1 << random.u32(..10);
            let beads: Vec<u32> = (0..random.usize(1..80)).map(|_| random.u32(..largest)).collect();
            assert_eq!(all_at_once(&beads, &Budget::unlimited()).unwrap(), one_by_one(&beads), "{beads:?}");
        }
    }
}
