//! Searches for a formula of Grundy values: a term, its remainder, the nim-sum of two, or a choice between two.

use rustc_hash::FxHashMap;
use sprague_core::budget::{Meter, Stop};

use super::atoms::{Atoms, Bits};
use super::check::remainder;
use super::conditions::{Goal, cheapest_condition};
use super::grammar::Cost;
use super::terms::{Column, Kind, Scope, each_term};
use super::tree::Tree;

const REMAINDER: Cost = 12;
const XOR: Cost = 20;
const CONSTANT: Cost = 10;
/// Of the formulas that are right most often, so many are tried as the sides of a choice.
const MOST_SIDES: usize = 200;
const MOST_CHOICES: usize = 2;

struct Candidate {
    tree: Tree,
    cost: Cost,
    is_right: Bits,
}

/// Linear over `xor`.
fn folded(values: impl Iterator<Item = i64>) -> u64 {
    values.fold(0, |mut hash: u64, value| {
        hash ^= hash << 13;
        hash ^= hash >> 7;
        hash ^ hash << 17 ^ value as u64
    })
}

/// One that costs less than `bound`.
pub fn cheapest_formula(scope: Scope, wanted: &[i64], bound: Cost, meter: &mut Meter) -> Result<Option<Tree>, Stop> {
    let (everywhere, wanted_hash) = (Bits::of(wanted, |_| true), folded(wanted.iter().copied()));
    let mut constants: Vec<i64> = wanted.to_vec();
    constants.sort_unstable();
    constants.dedup();
    let constant = |&number: &i64| Candidate {
        tree: Tree::Number(number),
        cost: CONSTANT,
        is_right: Bits::of(wanted, |&value| value == number),
    };
    let mut candidates: Vec<Candidate> = constants.iter().take(4).map(constant).collect();
    let mut by_hash = FxHashMap::<u64, (Cost, Tree)>::default();
    let mut pairs = Vec::with_capacity(wanted.len());
    let visit = &mut |column: &Column, meter: &mut Meter| {
        let moduli = scope.grammar.moduli.iter().map(|&(modulus, cost)| (Some(modulus), cost + REMAINDER));
        for (modulus, cost) in [(None, 0)].into_iter().chain(moduli).filter(|_| column.kind == Kind::Number) {
            let cost = column.cost + cost;
            if cost > scope.most {
                continue;
            }
            meter.spend(10 + wanted.len() as u64 / 3)?;
            pairs.clear();
            let values = column.values.iter().map(|&value| modulus.map_or(value, |modulus| remainder(value, modulus)));
            pairs.extend(values.zip(wanted.iter().copied()));
            let tree = modulus
                .map_or_else(|| Tree::Term(column.term.clone()), |it| Tree::Remainder(column.term.clone(), 0, it));
            let (hash, is_right) = (folded(pairs.iter().map(|pair| pair.0)), Bits::of(&pairs, |pair| pair.0 == pair.1));
            if let Some((other_cost, other)) = by_hash.get(&(hash ^ wanted_hash)) {
                let tree = Tree::Xor(Box::new([other.clone(), tree.clone()]));
                let examples: Vec<_> = scope.examples.iter().zip(wanted).collect();
                let is_right = Bits::of(&examples, |&(example, &wanted)| tree.value(example) == Some(wanted));
                meter.spend(30 * wanted.len() as u64)?;
                candidates.push(Candidate { tree, cost: cost + other_cost + XOR, is_right });
            }
            let offset = |&(value, wanted): &(i64, i64)| {
                modulus.filter(|&it| wanted < it).map(|it| remainder(wanted - value, it))
            };
            if let Some((modulus, first @ 1..)) = modulus.zip(offset(&pairs[0]))
                && pairs.iter().all(|pair| offset(pair) == Some(first))
            {
                let tree = Tree::Remainder(column.term.clone(), first, modulus);
                candidates.push(Candidate { tree, cost: cost + CONSTANT, is_right: everywhere });
            }
            if 4 * is_right.count() >= wanted.len() || cost <= scope.most / 2 {
                candidates.push(Candidate { tree: tree.clone(), cost, is_right });
            }
            if by_hash.get(&hash).is_none_or(|known| cost < known.0) {
                by_hash.insert(hash, (cost, tree));
            }
        }
        Ok(())
    };
    each_term(scope, meter, visit)?;
    candidates.retain(|candidate| candidate.cost < bound);
    candidates.sort_by_key(|candidate| candidate.cost);
    match candidates.iter().find(|candidate| candidate.is_right == everywhere) {
        Some(exact) => Ok(Some(exact.tree.clone())),
        None => cheapest_choice(scope, &candidates, bound, meter),
    }
}

/// Between two candidates, of which one or the other is right at each example.
fn cheapest_choice(
    scope: Scope,
    candidates: &[Candidate],
    bound: Cost,
    meter: &mut Meter,
) -> Result<Option<Tree>, Stop> {
    let everywhere = Bits::of(scope.examples, |_| true);
    let mut often_right: Vec<&Candidate> = candidates.iter().collect();
    often_right.sort_by_cached_key(|candidate| (std::cmp::Reverse(candidate.is_right.count()), candidate.cost));
    let mut choices = Vec::new();
    for one in often_right.into_iter().take(MOST_SIDES) {
        meter.spend(candidates.len() as u64 / 2)?;
        let wrong = everywhere ^ one.is_right;
        choices.extend(candidates.iter().find(|other| other.is_right & wrong == wrong).map(|other| (one, other)));
    }
    choices.retain(|(one, other)| one.cost + other.cost < bound);
    choices.sort_by_key(|(one, other)| one.cost + other.cost);
    choices.dedup_by(|a, b| std::ptr::eq(a.0, b.1) && std::ptr::eq(a.1, b.0));
    if choices.is_empty() {
        return Ok(None);
    }
    let atoms = Atoms::new(scope, meter)?;
    for (one, other) in choices.into_iter().take(MOST_CHOICES) {
        let goal = Goal { care: one.is_right ^ other.is_right, wanted: other.is_right };
        if let Some((_, condition)) = cheapest_condition(&atoms, goal, bound - one.cost - other.cost, meter)? {
            return Ok(Some(Tree::choice(condition, other.tree.clone(), one.tree.clone())));
        }
    }
    Ok(None)
}
