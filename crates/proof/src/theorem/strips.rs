//! Coins that move down a staircase or along a strip.

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeSet;

use dashu_base::BitTest;
use sprague_core::budget::{Meter, Stop};
use sprague_core::game::{Expr, Int, IntExt, Moves, Position};

use super::{Routine, Statement, Theorem, nim_sum, offer, on_list, replaced, xor};

/// The position is the number of coins on each step, from the ground up.
pub struct Staircase;

impl Theorem for Staircase {
    fn statement(&self) -> Statement {
        Statement {
            name: "The staircase theorem",
            text: "coins that come down from an even step can be moved on at once, so the value is the xor of the \
                   odd steps",
        }
    }

    fn routine(&self) -> Option<Routine> {
        Some(nim_sum(Expr::slot(0), 1.into(), 2))
    }

    fn value(&self, steps: &[Int], _: &mut Meter) -> Result<Int, Stop> {
        Ok(xor(steps.iter().skip(1).step_by(2).cloned()))
    }

    fn moves(&self, steps: &[Int], target: &Int, moves: &mut Moves, meter: &mut Meter) -> Result<(), Stop> {
        let change = self.value(steps, meter)? ^ target;
        for odd in (1..steps.len()).step_by(2).rev() {
            meter.spend(16)?;
            let gain = (&steps[odd] ^ &change) - &steps[odd];
            let (from, coins) = if gain.negative() { (odd, -gain) } else { (odd + 1, gain) };
            if steps.get(from).is_some_and(|step| *step >= coins) {
                offer(moves, || {
                    let mut after = replaced(steps, from, &steps[from] - &coins);
                    after[from - 1] += &coins;
                    vec![Position::List(after)]
                });
            }
        }
        Ok(())
    }
}

/// The position is the squares of the coins, ascending.
pub struct SilverDollar {
    /// The number of the first square.
    pub first: Int,
}

impl SilverDollar {
    fn gap(&self, coins: &[Int], at: usize) -> Int {
        &coins[at] - at.checked_sub(1).map_or_else(|| self.first.clone(), |before| &coins[before] + 1)
    }
}

impl Theorem for SilverDollar {
    fn statement(&self) -> Statement {
        Statement {
            name: "The theorem for coins on a strip",
            text: "the value is the xor of every other gap, starting with the gap before the last coin",
        }
    }

    fn routine(&self) -> Option<Routine> {
        let gaps = on_list("[xs[i] - (if i == 0 then k else xs[i - 1] + 1) for i in 0..len(xs) - 1]", &self.first)?;
        Some(nim_sum(gaps, on_list("(len(xs) + 1) % 2", &self.first)?, 2))
    }

    fn value(&self, coins: &[Int], _: &mut Meter) -> Result<Int, Stop> {
        Ok(xor((0..coins.len()).rev().step_by(2).map(|at| self.gap(coins, at))))
    }

    fn moves(&self, coins: &[Int], target: &Int, moves: &mut Moves, meter: &mut Meter) -> Result<(), Stop> {
        let change = self.value(coins, meter)? ^ target;
        for at in 0..coins.len() {
            meter.spend(16)?;
            // A coin narrows the gap before it and widens the one after it; one of the two counts.
            let narrows = (coins.len() - at) % 2 == 1;
            let gap = self.gap(coins, at + usize::from(!narrows));
            let gain = (&gap ^ &change) - gap;
            let steps = if narrows { -gain } else { gain };
            if steps.positive() && steps <= self.gap(coins, at) {
                offer(moves, || vec![Position::List(replaced(coins, at, &coins[at] - steps))]);
            }
        }
        Ok(())
    }
}

/// The position is the squares of the coins, in any order.
pub struct Welter;

impl Theorem for Welter {
    fn statement(&self) -> Statement {
        Statement {
            name: "Welter's theorem",
            text: "the value is the xor of the squares and, for each pair of them at distance d, of d xor (d - 1)",
        }
    }

    fn routine(&self) -> Option<Routine> {
        Some(Routine { name: "welter", arguments: vec![Expr::slot(0)], bits: 0 })
    }

    fn knows_open(&self, coins: &[Int]) -> bool {
        BTreeSet::from_iter(coins).len() == coins.len()
    }

    /// A pair adds to bit `b` exactly when its squares agree in all lower bits.
    fn value(&self, coins: &[Int], meter: &mut Meter) -> Result<Int, Stop> {
        let mut value = xor(coins.iter().cloned());
        let mut groups = vec![(0, coins.iter().collect::<Vec<&Int>>())];
        while let Some((bit, group)) = groups.pop() {
            meter.spend(8 + group.len() as u64)?;
            if group.len() & 2 != 0 {
                value ^= Int::ONE << bit;
            }
            let (odd, even): (Vec<&Int>, _) = group.into_iter().partition(|coin| coin.bit(bit));
            groups.extend([odd, even].into_iter().filter(|half| half.len() > 1).map(|half| (bit + 1, half)));
        }
        Ok(value)
    }

    /// Each bit of the value depends only on that bit and the lower ones of a square, so each coin has exactly one
    /// square that gives the target.
    fn moves(&self, coins: &[Int], target: &Int, moves: &mut Moves, meter: &mut Meter) -> Result<(), Stop> {
        let change = self.value(coins, meter)? ^ target;
        let bits = coins.iter().chain([&change]).map(Int::bits).max().unwrap_or(0);
        // In this order, the coins that agree in their lower bits stand together.
        let mut all: Vec<&Int> = coins.iter().collect();
        all.sort_unstable_by(|a, b| {
            (*a ^ *b).trailing_zeros().map_or(Ordering::Equal, |bit| a.bit(bit).cmp(&b.bit(bit)))
        });
        let mut found = Vec::new();
        for (at, coin) in coins.iter().enumerate() {
            meter.spend(8 * bits as u64)?;
            let (mut near_old, mut near_new, mut square, mut has_moved) = (&all[..], &all[..], Int::ZERO, false);
            for bit in 0..bits {
                // The coin itself is among the near ones of its old square, and of the new one until they differ.
                let others = near_old.len() - 1 + near_new.len() - usize::from(!has_moved);
                let is_set = coin.bit(bit) ^ change.bit(bit) ^ (others % 2 == 1);
                if is_set {
                    square |= Int::ONE << bit;
                }
                has_moved |= is_set != coin.bit(bit);
                (near_old, near_new) = (with_bit(near_old, bit, coin.bit(bit)), with_bit(near_new, bit, is_set));
            }
            if square < *coin && near_new.is_empty() {
                found.push((square, Reverse(coin), at));
            }
        }
        // This is the order of the sorted lists that the moves leave.
        found.sort_unstable();
        for (square, _, at) in found {
            offer(moves, || {
                let mut after = replaced(coins, at, square);
                after.sort();
                vec![Position::List(after)]
            });
        }
        Ok(())
    }
}

/// Of coins that agree below this bit, and are sorted by it.
fn with_bit<'a>(coins: &'a [&'a Int], bit: usize, is_set: bool) -> &'a [&'a Int] {
    let (clear, set) = coins.split_at(coins.partition_point(|coin| !coin.bit(bit)));
    if is_set { set } else { clear }
}
