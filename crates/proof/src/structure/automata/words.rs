//! Counts and lists the tuples that an automaton accepts, with some of the numbers given.

use rustc_hash::{FxHashMap, FxHashSet};
use sprague_core::budget::{Budget, Stop};
use sprague_core::game::Int;

use super::Dfa;
use crate::structure::Var;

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
        let zeros =
            Words { dfa, length: 1, given: given.iter().map(|digits| digits.as_ref().map(|_| vec![0])).collect() };
        // The other numbers may be longer, by as many digits as the automaton survives without the given ones.
        let (letters, dead) = (zeros.letters_at(0), dfa.dead_state());
        let after = |states: &FxHashSet<u32>, letters: &[usize]| -> FxHashSet<u32> {
            let targets = states.iter().flat_map(|&state| letters.iter().map(move |&letter| dfa.step(state, letter)));
            targets.filter(|&state| Some(state) != dead).collect()
        };
        let layers = std::iter::successors(Some(after(&FxHashSet::from_iter([0]), &letters[1..])), |states| {
            Some(after(states, &letters))
        });
        let length = longest + layers.take(dfa.states() + 1).position(|states| states.is_empty())?;
        let padded = |digits: Vec<usize>| [vec![0; length - digits.len()], digits].concat();
        Some(Words { dfa, length, given: given.into_iter().map(|digits| digits.map(padded)).collect() })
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

    /// The letters that agree with the given digits, starting with the one whose other digits are 0.
    fn letters_at(&self, at: usize) -> Vec<usize> {
        let radix = self.dfa.numeration.radix();
        self.given.iter().rfold(vec![0], |higher, digits| {
            let choices = digits.as_ref().map_or(0..radix, |digits| digits[at]..digits[at] + 1);
            higher.iter().flat_map(|letter| choices.clone().map(move |digit| letter * radix + digit)).collect()
        })
    }

    /// For each prefix length, how many prefixes reach each state.
    fn layers<T: Clone + Default>(
        &self,
        one: T,
        add: impl Fn(&mut T, &T),
        budget: &Budget,
    ) -> Result<Vec<FxHashMap<u32, T>>, Stop> {
        let (mut layers, mut meter, dead) =
            (vec![FxHashMap::from_iter([(0, one)])], budget.meter(), self.dfa.dead_state());
        for at in 0..self.length {
            let (mut next, letters) = (FxHashMap::default(), self.letters_at(at));
            for (&state, ways) in &layers[at] {
                meter.spend(letters.len() as u64)?;
                for target in
                    letters.iter().map(|&letter| self.dfa.step(state, letter)).filter(|&target| Some(target) != dead)
                {
                    add(next.entry(target).or_default(), ways);
                }
            }
            layers.push(next);
        }
        Ok(layers)
    }

    pub fn count(&self, budget: &Budget) -> Result<Int, Stop> {
        let layers = self.layers(Int::ONE, |sum, ways| *sum += ways, budget)?;
        Ok(layers[self.length]
            .iter()
            .filter(|(state, _)| self.dfa.output[**state as usize] != 0)
            .map(|(_, ways)| ways)
            .sum())
    }

    /// The first tuples of the variables in `order`, lexicographically. A variable with no track is 0.
    pub fn first(&self, order: &[Var], limit: usize, budget: &Budget) -> Result<Vec<Vec<Int>>, Stop> {
        let mut alive = self.layers((), |(), ()| (), budget)?;
        alive[self.length].retain(|&state, ()| self.dfa.output[state as usize] != 0);
        for at in (0..self.length).rev() {
            let (letters, (layer, later)) = (self.letters_at(at), alive.split_at_mut(at + 1));
            layer[at].retain(|&state, ()| {
                letters.iter().any(|&letter| later[0].contains_key(&self.dfa.step(state, letter)))
            });
        }
        let Some((var, rest)) = order.split_first().filter(|_| !alive[0].is_empty()) else {
            return Ok(vec![Vec::new(); alive[0].len().min(limit)]);
        };
        let prefixed =
            |value: Int, tails: Vec<Vec<Int>>| tails.into_iter().map(move |tail| [vec![value.clone()], tail].concat());
        let Some(track) = self.dfa.tracks.iter().position(|track| track == var) else {
            return Ok(prefixed(Int::ZERO, self.first(rest, limit, budget)?).collect());
        };
        let radix = self.dfa.numeration.radix();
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
                    narrowed.first(rest, limit - found.len(), budget)?,
                ));
                continue;
            }
            let letters = self.letters_at(depth);
            for digit in (0..radix).rev() {
                let fitting = letters.iter().filter(|&&letter| letter / radix.pow(track as u32) % radix == digit);
                let targets = fitting.flat_map(|&letter| states.iter().map(move |&state| self.dfa.step(state, letter)));
                let targets: FxHashSet<u32> = targets.filter(|target| alive[depth + 1].contains_key(target)).collect();
                stack.extend((!targets.is_empty()).then(|| (depth + 1, digit, targets.into_iter().collect())));
            }
        }
        Ok(found)
    }
}
