//! Searches for the cheapest combination of atoms that tells two sets of examples apart.

use rustc_hash::FxHashMap;
use sprague_core::budget::{Meter, Stop};

use super::atoms::{Atoms, Bits, MOST_EXAMPLES};
use super::grammar::Cost;
use super::tree::Tree;

/// For an `and` or an `or`; for each side of an `if`; and for two conditions that are alike.
const JOIN: Cost = 10;
const ALIKE: Cost = 22;
/// A tree may cost this much more than writing down the outcomes that it tells.
const SLACK: Cost = 40;
/// By the depth that is left, how many of the most telling atoms are tried as the first question.
const WIDTHS: [usize; 5] = [0, 2, 3, 3, 4];
/// Below the first question, the atoms that are ranked or paired.
const MOST_RANKED: usize = 30_000;
/// The cheaper one of two atoms that are alike is among so many.
const MOST_PAIRED: usize = 1 << 10;
/// A question may tell nothing alone, as that for a parity does. So the cheapest atoms are tried as well: many with an
/// atom on each side, and some with more.
const BLIND_QUESTIONS: [usize; 2] = [400, 24];
const FENCES: usize = 2;

/// The examples in question, and those at which the condition must hold.
#[derive(Clone, Copy)]
pub struct Goal {
    pub care: Bits,
    pub wanted: Bits,
}

impl Goal {
    fn within(self, bits: Bits) -> Goal {
        Goal { care: self.care & bits, ..self }
    }

    /// Whether the bits are the wanted ones or their opposite, if they are either.
    #[inline(always)]
    pub fn is_met_by(&self, bits: Bits) -> Option<bool> {
        let wrong = (bits ^ self.wanted) & self.care;
        if wrong.is_empty() { Some(true) } else { (wrong == self.care).then_some(false) }
    }
}

/// How much is tried for a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Reach {
    Atom,
    /// Two atoms that are alike, below up to so many questions.
    Depth(usize),
}

type Found = Option<(Cost, Tree)>;

struct Search<'a, 'b> {
    atoms: &'a Atoms,
    meter: &'a mut Meter<'b>,
    /// `n log n`, as a cost.
    entropy: Vec<i32>,
    /// How many more blind questions may be followed up.
    hopes: usize,
}

/// By squaring, since a float's logarithm may differ between machines.
fn n_log_n(n: usize) -> i32 {
    const FRACTION: u32 = 16;
    let whole = n.max(1).ilog2();
    let (mut rest, mut log) = ((n as u64) << (30 - whole), u64::from(whole));
    for _ in 0..FRACTION {
        rest = (rest * rest) >> 30;
        let carry = rest >> 31;
        (rest, log) = (rest >> carry, log << 1 | carry);
    }
    ((10 * n as u64 * log) >> FRACTION) as i32
}

/// Linear, so that the hash of a difference is the difference of the hashes.
#[inline(always)]
fn folded(bits: Bits) -> u64 {
    bits.0.iter().fold(0, |hash: u64, word| hash.rotate_left(23) ^ word)
}

fn upright(tree: Tree, is_upright: bool) -> Tree {
    if is_upright { tree } else { tree.negated() }
}

/// One that costs less than `bound`.
pub fn cheapest_condition(atoms: &Atoms, goal: Goal, mut bound: Cost, meter: &mut Meter) -> Result<Found, Stop> {
    let mut search =
        Search { atoms, meter, entropy: (0..=MOST_EXAMPLES).map(n_log_n).collect(), hopes: BLIND_QUESTIONS[1] };
    let mut best = search.solve(goal, Reach::Depth(0), usize::MAX, bound)?;
    let mut keep = |found: Found, bound: &mut Cost| {
        best = found.or(best.take());
        *bound = best.as_ref().map_or(*bound, |best| best.0);
    };
    keep(None, &mut bound);
    let telling = search.most_telling(goal, WIDTHS[WIDTHS.len() - 1], atoms.below(bound))?;
    let blind = |count: usize| 0..count.min(atoms.all.len());
    for at in telling.iter().copied() {
        keep(search.ask(at, goal, Reach::Depth(0), bound)?, &mut bound);
    }
    for at in blind(BLIND_QUESTIONS[0]) {
        keep(search.ask_blindly(at, goal, bound)?, &mut bound);
    }
    for at in telling.iter().copied().chain(blind(BLIND_QUESTIONS[1])) {
        keep(search.ask(at, goal, Reach::Depth(1), bound)?, &mut bound);
        keep(search.flip(at, goal, bound)?, &mut bound);
    }
    for at in telling {
        for region in search.exceptional(at, goal, bound)? {
            keep(search.ask(region, goal, Reach::Depth(1), bound)?, &mut bound);
        }
        keep(search.ask(at, goal, Reach::Depth(WIDTHS.len() - 2), bound)?, &mut bound);
    }
    Ok(best)
}

impl Search<'_, '_> {
    /// The cost of writing down which of so many examples are wanted.
    #[inline(always)]
    fn information(&self, all: usize, wanted: usize) -> i32 {
        self.entropy[all] - self.entropy[wanted] - self.entropy[all - wanted]
    }

    fn information_of(&self, goal: Goal) -> Cost {
        self.information(goal.care.count(), (goal.care & goal.wanted).count()).max(0) as Cost
    }

    fn solve(&mut self, goal: Goal, reach: Reach, most_atoms: usize, bound: Cost) -> Result<Found, Stop> {
        if let Some(holds) = goal.is_met_by(goal.care) {
            return Ok(Some((0, Tree::Truth(holds))));
        }
        let mut bound = bound.min(self.information_of(goal) + SLACK);
        let mut best = self.one_atom(goal, bound)?;
        let Reach::Depth(depth) = reach else { return Ok(best) };
        bound = best.as_ref().map_or(bound, |best| best.0);
        best = self.two_alike(goal, most_atoms, bound)?.or(best);
        bound = best.as_ref().map_or(bound, |best| best.0);
        let affordable = self.atoms.below(bound.saturating_sub(JOIN + self.atoms.all.first().map_or(0, |it| it.cost)));
        for at in self.most_telling(goal, WIDTHS[depth], affordable.min(most_atoms))? {
            best = self.ask(at, goal, Reach::Depth(depth - 1), bound)?.or(best);
            bound = best.as_ref().map_or(bound, |best| best.0);
        }
        Ok(best)
    }

    fn one_atom(&mut self, goal: Goal, bound: Cost) -> Result<Found, Stop> {
        let (atoms, care, wanted) = (self.atoms, goal.care.0[0], goal.wanted.0[0]);
        let heads = &atoms.heads[..atoms.below(bound)];
        self.meter.spend(10 + heads.len() as u64 / 6)?;
        for (at, head) in heads.iter().enumerate() {
            let wrong = (head ^ wanted) & care;
            if wrong == 0 || wrong == care {
                self.meter.note(1);
                if let Some(is_upright) = goal.is_met_by(atoms.all[at].bits) {
                    return Ok(Some((atoms.all[at].cost, upright(atoms.tree(at), is_upright))));
                }
            }
        }
        Ok(None)
    }

    fn two_alike(&mut self, goal: Goal, most_atoms: usize, mut bound: Cost) -> Result<Found, Stop> {
        let atoms = self.atoms;
        let Some(cheapest) = atoms.all.first() else { return Ok(None) };
        let affordable = &atoms.all[..atoms.below(bound.saturating_sub(ALIKE + cheapest.cost)).min(most_atoms)];
        self.meter.spend(affordable.len() as u64 * 3 / 2)?;
        let (opposite, wanted) = (folded(goal.care), folded(goal.wanted & goal.care));
        let key = |hash: u64| hash.min(hash ^ opposite);
        let (mut cheaper, mut best) = (FxHashMap::<u64, usize>::default(), None);
        for (at, atom) in affordable.iter().enumerate() {
            let hash = folded(atom.bits & goal.care);
            if let Some(&other) = cheaper.get(&key(hash ^ wanted))
                && let cost = atom.cost + atoms.all[other].cost + ALIKE
                && cost < bound
                && let Some(differ) = goal.is_met_by(atom.bits ^ atoms.all[other].bits)
            {
                let pair = [atoms.tree(at), upright(atoms.tree(other), !differ)];
                (best, bound) = (Some((cost, Tree::Alike(Box::new(pair)))), cost);
            }
            if at < MOST_PAIRED {
                cheaper.entry(key(hash)).or_insert(at);
            }
        }
        Ok(best)
    }

    /// Among the first atoms, those that leave the least to be written down, their own cost included.
    fn most_telling(&mut self, goal: Goal, count: usize, atoms: usize) -> Result<Vec<usize>, Stop> {
        let (wanted, mut best) = (goal.care & goal.wanted, Vec::<(i32, usize)>::new());
        let (size, wanted_size) = (goal.care.count(), wanted.count());
        if count == 0 {
            return Ok(Vec::new());
        }
        self.meter.spend(atoms as u64 * 5 / 2)?;
        for (at, atom) in self.atoms.all[..atoms].iter().enumerate() {
            let (inside, hits) = ((atom.bits & goal.care).count(), (atom.bits & wanted).count());
            let sides = [(inside, hits), (size - inside, wanted_size - hits)];
            let [one, other] = sides.map(|(all, wanted)| self.information(all, wanted));
            // A side that is not settled needs an atom of its own.
            let left = one + other + atom.cost as i32 + if one.min(other) > 0 { 2 * SLACK as i32 } else { 0 };
            if inside == 0 || inside == size || best.len() == count && left >= best[count - 1].0 {
                continue;
            }
            let same = Goal { care: goal.care, wanted: atom.bits };
            if best.iter().all(|&(_, known)| same.is_met_by(self.atoms.all[known].bits).is_none()) {
                best.insert(best.partition_point(|known| known.0 <= left), (left, at));
                best.truncate(count);
            }
        }
        Ok(best.into_iter().map(|(_, at)| at).collect())
    }

    /// With this atom as the first question.
    fn ask(&mut self, at: usize, goal: Goal, reach: Reach, bound: Cost) -> Result<Found, Stop> {
        let atom = &self.atoms.all[at];
        let sides = [goal.within(atom.bits), goal.within(!atom.bits)];
        let information = sides.map(|side| self.information_of(side));
        let mut cost = atom.cost + JOIN * information.iter().filter(|&&it| it > 0).count() as Cost;
        let mut trees = [Tree::Truth(false), Tree::Truth(false)];
        // The harder side is the likelier to fail.
        for side in if information[0] >= information[1] { [0, 1] } else { [1, 0] } {
            let Some(room) = bound.checked_sub(cost).filter(|&room| room > 0) else { return Ok(None) };
            let Some((spent, tree)) = self.solve(sides[side], reach, MOST_RANKED, room)? else { return Ok(None) };
            (cost, trees[side]) = (cost + spent, tree);
        }
        let [then, otherwise] = trees;
        Ok(Some((cost, Tree::choice(self.atoms.tree(at), then, otherwise))))
    }

    /// With this atom as the first question, if one more atom settles a side, by more than chance.
    fn ask_blindly(&mut self, at: usize, goal: Goal, bound: Cost) -> Result<Found, Stop> {
        let atom = &self.atoms.all[at];
        for side in [goal.within(atom.bits), goal.within(!atom.bits)] {
            let room = self.information_of(side).min(bound).saturating_sub(atom.cost + 2 * JOIN);
            if self.one_atom(side, room)?.is_some() && self.hopes > 0 {
                self.hopes -= 1;
                return self.ask(at, goal, Reach::Depth(1), bound);
            }
        }
        self.ask(at, goal, Reach::Atom, bound)
    }

    /// This atom, alone or with one more, may be nearly right. Gives atoms that fence in where it is not.
    fn exceptional(&mut self, at: usize, goal: Goal, bound: Cost) -> Result<Vec<usize>, Stop> {
        let (atoms, first) = (&self.atoms.all[..self.atoms.below(bound / 2).min(MOST_RANKED)], self.atoms.all[at].bits);
        let minority = |bits: Bits| {
            let [wanted, others] = [goal.wanted, !goal.wanted].map(|side| side & bits & goal.care);
            if wanted.count() < others.count() { wanted } else { others }
        };
        let mut errors = vec![minority(first) ^ minority(!first)];
        for side in [first, !first] {
            for second in self.most_telling(goal.within(side), 1, atoms.len())? {
                let second = atoms[second].bits;
                errors.push(minority(!side) ^ minority(side & second) ^ minority(side & !second));
            }
        }
        let mut fences = Vec::new();
        for wrong in errors.into_iter().filter(|wrong| !wrong.is_empty()) {
            self.meter.spend(atoms.len() as u64 / 2)?;
            let regions = atoms.iter().enumerate().filter_map(|(at, atom)| {
                let region = [atom.bits, !atom.bits].into_iter().find(|&region| region & wrong == wrong)?;
                Some((self.information_of(goal.within(region)) / 4 + atom.cost, at))
            });
            let mut regions: Vec<(Cost, usize)> = regions.collect();
            regions.sort_unstable();
            fences.extend(regions.into_iter().take(FENCES).map(|(_, at)| at));
        }
        Ok(fences)
    }

    /// With this atom, and a condition for where it is right.
    fn flip(&mut self, at: usize, goal: Goal, bound: Cost) -> Result<Found, Stop> {
        let atom = &self.atoms.all[at];
        let (cost, right) = (atom.cost + ALIKE, Goal { wanted: !(goal.wanted ^ atom.bits), ..goal });
        let found = self.solve(right, Reach::Depth(1), MOST_RANKED, bound.saturating_sub(cost))?;
        let found = found.filter(|(_, tree)| !matches!(tree, Tree::Truth(_)));
        Ok(found.map(|(spent, tree)| (cost + spent, Tree::Alike(Box::new([self.atoms.tree(at), tree])))))
    }
}
