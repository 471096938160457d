//! Counts and lists the tuples that an automaton accepts, with some of the numbers given.

use rustc_hash::FxHashSet;
use sprague_core::budget::{Budget, Stop};
use sprague_core::game::Int;

use super::Dfa;
use crate::structure::Var;

/// The states that words of each length lead to, one length after another.
struct Layers {
    states: Vec<u32>,
    /// Where each length starts, and where the last ends.
    starts: Vec<usize>,
}

impl Layers {
    fn at(&self, layer: usize) -> &[u32] {
        &self.states[self.starts[layer]..self.starts[layer + 1]]
    }
}

/// The accepted words of one length.
#[derive(Clone)]
pub struct Words<'a> {
    dfa: &'a Dfa,
    length: usize,
    /// For each track, its digits if they are given.
    given: Vec<Option<Vec<usize>>>,
}

impl<'a> Words<'a> {
    /// All accepted tuples whose first variables are `values`; `None` if there may be endlessly many.
    pub fn given(dfa: &'a Dfa, values: &[Int]) -> Option<Self> {
        let given: Vec<_> =
            dfa.tracks.iter().map(|&track| values.get(track).map(|value| dfa.numeration.digits(value))).collect();
        let longest = given.iter().flatten().map(Vec::len).max().unwrap_or(0);
        let words = Words { dfa, length: longest, given };
        // The other numbers may be longer, by as many digits as the automaton survives without the given ones.
        let (letters, dead) = (words.free_letters(), dfa.dead_state());
        let after = |states: &FxHashSet<u32>, letters: &[usize]| -> FxHashSet<u32> {
            let targets = states.iter().flat_map(|&state| letters.iter().map(move |&letter| dfa.step(state, letter)));
            targets.filter(|&state| Some(state) != dead).collect()
        };
        let layers = std::iter::successors(Some(after(&FxHashSet::from_iter([0]), &letters[1..])), |states| {
            Some(after(states, &letters))
        });
        let length = longest + layers.take(dfa.states() + 1).position(|states| states.is_empty())?;
        let padded = |digits: Vec<usize>| [vec![0; length - digits.len()], digits].concat();
        Some(Words { dfa, length, given: words.given.into_iter().map(|digits| digits.map(padded)).collect() })
    }

    /// The accepted tuples with the fewest digits; `None` if there are none.
    pub fn shortest(dfa: &'a Dfa) -> Option<Self> {
        let (mut seen, mut layer) = (FxHashSet::from_iter([0]), vec![0u32]);
        for length in 0.. {
            if layer.iter().any(|&state| dfa.output[state as usize] != 0) {
                return Some(Words { dfa, length, given: vec![None; dfa.tracks.len()] });
            }
            let rows = layer.iter().flat_map(|&state| &dfa.next[state as usize * dfa.letters()..][..dfa.letters()]);
            layer = rows.copied().filter(|&state| seen.insert(state)).collect();
            layer.first()?;
        }
        None
    }

    /// The letters whose given digits are 0, starting with 0 itself.
    fn free_letters(&self) -> Vec<usize> {
        let radix = self.dfa.numeration.radix();
        self.given.iter().rfold(vec![0], |higher, digits| {
            let choices = if digits.is_some() { 1 } else { radix };
            higher.iter().flat_map(|letter| (0..choices).map(move |digit| letter * radix + digit)).collect()
        })
    }

    /// What the given digits at this place add to each of those.
    fn given_letter(&self, at: usize) -> usize {
        let radix = self.dfa.numeration.radix();
        self.given.iter().rfold(0, |letter, digits| letter * radix + digits.as_ref().map_or(0, |digits| digits[at]))
    }

    /// Visits each step of a prefix to a state that is not dead: its place, and those of its states in their layers.
    fn layers(&self, budget: &Budget, mut visit: impl FnMut(usize, usize, usize)) -> Result<Layers, Stop> {
        let (free, dead, mut meter) = (self.free_letters(), self.dfa.dead_state(), budget.meter());
        let (mut states, mut starts, mut last_seen) = (vec![0], vec![0, 1], vec![0; self.dfa.states()]);
        for at in 0..self.length {
            let (given, start, end) = (self.given_letter(at), starts[at], starts[at + 1]);
            for from in start..end {
                meter.spend(free.len() as u64)?;
                for letter in &free {
                    let target = self.dfa.step(states[from], given + letter);
                    if Some(target) != dead {
                        let seen = &mut last_seen[target as usize];
                        if *seen < end {
                            *seen = states.len();
                            states.push(target);
                        }
                        visit(at, from - start, *seen - end);
                    }
                }
            }
            starts.push(states.len());
        }
        Ok(Layers { states, starts })
    }

    pub fn count(&self, budget: &Budget) -> Result<Int, Stop> {
        // How many prefixes of this length, and of one less, reach each state.
        let (mut length, mut ways, mut before) = (0, vec![Int::ONE], Vec::new());
        let layers = self.layers(budget, |at, from, to| {
            if at == length {
                std::mem::swap(&mut ways, &mut before);
                ways.clear();
                length += 1;
            }
            match ways.get_mut(to) {
                Some(sum) => *sum += &before[from],
                None => ways.push(before[from].clone()),
            }
        })?;
        let ends = layers.at(self.length).iter().zip(ways);
        Ok(ends.filter(|(state, _)| self.dfa.output[**state as usize] != 0).map(|(_, ways)| ways).sum())
    }

    /// The states on the way to an accepted word, sorted, by how many letters are still to come.
    fn alive(&self, budget: &Budget) -> Result<Layers, Stop> {
        let (reached, free) = (self.layers(budget, |_, _, _| ())?, self.free_letters());
        let mut alive = Layers { states: Vec::new(), starts: vec![0] };
        for (left, at) in (0..=self.length).rev().enumerate() {
            let given = if left == 0 { 0 } else { self.given_letter(at) };
            for &state in reached.at(at) {
                let goes_on =
                    |letter: &usize| alive.at(left - 1).binary_search(&self.dfa.step(state, given + letter)).is_ok();
                if if left == 0 { self.dfa.output[state as usize] != 0 } else { free.iter().any(goes_on) } {
                    alive.states.push(state);
                }
            }
            alive.states[alive.starts[left]..].sort_unstable();
            alive.starts.push(alive.states.len());
        }
        Ok(alive)
    }

    /// The first tuples of the variables in `order`, lexicographically. A variable with no track is 0.
    pub fn first(&self, order: &[Var], limit: usize, budget: &Budget) -> Result<Vec<Vec<Int>>, Stop> {
        let is_accepted = limit > 0 && !self.alive(budget)?.states.is_empty();
        if is_accepted { self.first_of_some(order, limit, budget) } else { Ok(Vec::new()) }
    }

    /// The same where some word is accepted.
    fn first_of_some(&self, order: &[Var], limit: usize, budget: &Budget) -> Result<Vec<Vec<Int>>, Stop> {
        let Some((var, rest)) = order.split_first() else { return Ok(vec![Vec::new()]) };
        let prefixed =
            |value: Int, tails: Vec<Vec<Int>>| tails.into_iter().map(move |tail| [vec![value.clone()], tail].concat());
        let Some(track) = self.dfa.tracks.iter().position(|track| track == var) else {
            return Ok(prefixed(Int::ZERO, self.first_of_some(rest, limit, budget)?).collect());
        };
        let (radix, alive, free) = (self.dfa.numeration.radix(), self.alive(budget)?, self.free_letters());
        let weight = radix.pow(track as u32);
        // Depth first through this track's digits. Every entry of the stack leads to an accepted word.
        let (mut found, mut digits, mut stack) = (Vec::new(), Vec::new(), vec![(0, 0, vec![0u32])]);
        while let Some((depth, digit, states)) = stack.pop().filter(|_| found.len() < limit) {
            digits.truncate(depth.max(1) - 1);
            digits.extend((depth > 0).then_some(digit));
            if depth == self.length {
                let mut narrowed = self.clone();
                narrowed.given[track] = Some(digits.clone());
                found.extend(prefixed(
                    self.dfa.numeration.value(&digits),
                    narrowed.first_of_some(rest, limit - found.len(), budget)?,
                ));
                continue;
            }
            let (given, alive) = (self.given_letter(depth), alive.at(self.length - depth - 1));
            for digit in (0..radix).rev() {
                let mut targets = Vec::new();
                for letter in free.iter().map(|letter| given + letter).filter(|letter| letter / weight % radix == digit)
                {
                    let reached = states.iter().map(|&state| self.dfa.step(state, letter));
                    targets.extend(reached.filter(|target| alive.binary_search(target).is_ok()));
                }
                targets.sort_unstable();
                targets.dedup();
                stack.extend((!targets.is_empty()).then_some((depth + 1, digit, targets)));
            }
        }
        Ok(found)
    }
}
