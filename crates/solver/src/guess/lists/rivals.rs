//! Finds the rivals of a guess: trees that are hardly dearer and fit the examples too, yet say something else beyond them.

use sprague_core::budget::{Meter, Stop};

use super::atoms::{Bits, MOST_EXAMPLES, each_atom};
use super::conditions::Goal;
use super::grammar::Cost;
use super::terms::Scope;
use super::{Example, Level, ListGuesser, Tree, USUAL_LENGTH};

/// A rival's atom costs at most so much more than the one that it replaces.
const MARGIN: Cost = 30;
/// However cheap the guess is, atoms up to this cost are looked at.
const LEAST_REACH: Cost = 112;
const MOST_KNOWN: usize = MOST_EXAMPLES * 3 / 4;
/// A remainder by more differs from the number itself only far out, which alone makes no rival.
const LARGEST_MODULUS: i64 = 4;
const MOST_PER_ATOM: usize = 40;

impl ListGuesser {
    /// For a condition that fits the examples. Each rival differs from it in one atom, and at one of the probes, whose
    /// values are unknown.
    pub fn rivals(
        &mut self,
        tree: &Tree,
        examples: &[Example],
        probes: &[Example],
        level: Level,
        meter: &mut Meter,
    ) -> Result<Vec<Tree>, Stop> {
        let group: Vec<usize> = (0..examples.len()).filter(|&at| examples[at].row.len() >= USUAL_LENGTH).collect();
        let first = self.first_fitted(examples, &group);
        let chosen = self.misfits[USUAL_LENGTH].iter().rev().chain(&first).take(MOST_KNOWN);
        let known: Vec<&Example> = chosen.map(|&at| &examples[at]).collect();
        let probes: Vec<&Example> = probes.iter().filter(|probe| probe.row.len() >= USUAL_LENGTH).collect();
        // Terms that differ only at probes must not be taken for the same.
        let viewed: Vec<&Example> = known.iter().chain(&probes).copied().take(MOST_EXAMPLES).collect();
        let goal = |nth: usize| {
            let [fails, holds] = [false, true].map(|truth| tree.with_atom(nth, Tree::Truth(truth)));
            let wanted = Bits::of(&known, |example| holds.value(example) == tree.value(example));
            let goal = Goal { care: Bits::of(&known, |example| holds.value(example) != fails.value(example)), wanted };
            goal.is_met_by(goal.care).is_none().then_some((nth, goal, Vec::<(Cost, Tree)>::new()))
        };
        let mut goals = Vec::from_iter((0..tree.atoms()).filter_map(goal));
        if goals.is_empty() {
            return Ok(Vec::new());
        }
        let most = level.atom.min(self.dearest).max(LEAST_REACH);
        let scope = Scope { grammar: &self.grammar, examples: &viewed, least_length: USUAL_LENGTH, most };
        each_atom(scope, meter, &mut |term, check, cost, bits| {
            for (_, goal, found) in goals.iter_mut().filter(|_| check.modulus.is_none_or(|it| it <= LARGEST_MODULUS)) {
                let check = goal.is_met_by(bits).map(|is_upright| if is_upright { check } else { check.negated() });
                found.extend(check.map(|check| (cost, Tree::Holds(term.clone(), check))));
            }
            Ok(())
        })?;
        meter.spend(30 * probes.len() as u64)?;
        let (said, mut rivals) = (Vec::from_iter(probes.iter().map(|probe| tree.value(probe))), Vec::new());
        for (nth, _, mut found) in goals {
            found.sort_by_key(|(cost, _)| *cost);
            let mut dearest = Cost::MAX;
            for (cost, atom) in found.into_iter().take(MOST_PER_ATOM) {
                if cost > dearest {
                    break;
                }
                let rival = tree.with_atom(nth, atom);
                meter.spend(30 * probes.len() as u64)?;
                let differs = probes.iter().zip(&said).any(|(probe, said)| rival.value(probe) != *said);
                if !differs || self.may_fit(&rival, examples, meter)? {
                    dearest = dearest.min(cost + MARGIN);
                    rivals.extend(differs.then_some(rival));
                }
            }
        }
        Ok(rivals)
    }

    /// Whether the tree is right at each example at which it has no fault.
    pub fn may_fit(&self, tree: &Tree, examples: &[Example], meter: &mut Meter) -> Result<bool, Stop> {
        for example in examples {
            if self.is_wrong(tree, example, meter)? && tree.value(example).is_some() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
