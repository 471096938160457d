//! Recognises rules on one heap that amount to a take-and-break game.

use std::collections::BTreeMap;

use sprague_core::budget::{Budget, Work};
use sprague_core::game::{Amounts, Int, IntExt, Progression, TakeBreak};

use super::system::cases;
use super::{Atom, Linear, Predicate, Relations, System, Var};

/// Heaps below the start are worked out from the rules one by one, so it must stay small.
const LATEST_START: usize = 1 << 16;
const MOST_WRITTEN_PARTS: usize = 4;
const HEAP: Var = 0;

#[derive(Clone, Debug, Default)]
pub struct HeapRules {
    /// The moves of every heap from `start` on. Heap 0 has none, whatever the start.
    pub game: TakeBreak,
    pub start: usize,
    /// The same moves, by how many empty heaps the rules write in the result.
    pub by_empty_heaps: Vec<TakeBreak>,
}

impl HeapRules {
    /// The set, if every heap plays a subtraction game.
    pub fn subtraction_set(&self) -> Option<&Amounts> {
        let [whole, part, ..] = &self.game.leaving;
        (self.start == 0 && !self.game.splits() && whole == part && !part.is_empty()).then_some(part)
    }
}

/// Moves that leave the heaps in `parts` and take `taken`; the system mentions nothing else.
struct Moves<'a> {
    system: System,
    parts: &'a [Var],
    taken: Var,
}

enum Fit {
    /// From some heap on these moves never happen.
    Vanishing,
    Regular {
        amounts: Amounts,
        unequal: bool,
    },
}

pub fn recognise(relations: &Relations, budget: &Budget) -> Option<HeapRules> {
    recognise_with(fixed_amount, relations, budget)
}

/// The amount, if the case says no more than that one part is left after taking it.
/// Most cases of a subtraction set are like that, and a survey meets millions.
fn fixed_amount(case: &System) -> Option<Int> {
    let [Atom::Zero(form)] = &case.atoms[..] else { return None };
    let [(HEAP, sign), (1, opposite)] = form.terms() else { return None };
    Some(-sign * &form.constant).filter(|amount| (sign * opposite) == Int::NEG_ONE && amount.positive())
}

fn recognise_with(shortcut: fn(&System) -> Option<Int>, relations: &Relations, budget: &Budget) -> Option<HeapRules> {
    // The amounts of each case, by the number of empty heaps and of other heaps that it leaves.
    let mut found: BTreeMap<(usize, usize), Vec<Amounts>> = BTreeMap::new();
    let mut rules = HeapRules::default();
    let mut unequal = None;
    let taken = relations.unused;
    for (written, predicate) in &relations.moves {
        let when = |condition: Predicate| Predicate::all([condition, predicate.clone()]);
        if *written > MOST_WRITTEN_PARTS || !when(Predicate::atom(Atom::Zero(Linear::var(HEAP)))).is_never() {
            return None;
        }
        if !when(relations.end.clone()).is_never() {
            let over_from = |start: &usize| {
                Predicate::all([relations.end.clone(), Predicate::atom(from(Linear::var(HEAP), *start))])
            };
            rules.start = rules.start.max(starts().find(|start| over_from(start).is_never())?);
        }
        for (case, empty) in
            cases(predicate)?.into_iter().flat_map(|case| (0..1 << written).map(move |empty| (case.clone(), empty)))
        {
            let (empties, parts): (Vec<Var>, Vec<Var>) = (1..=*written).partition(|part| empty >> (part - 1) & 1 == 1);
            budget.charge(Work::nanos(20_000)).ok()?;
            if let Some(amount) = shortcut(&case).filter(|_| *written == 1) {
                let amounts = Amounts::new(vec![Progression::single(amount)], Vec::new());
                found.entry((empties.len(), parts.len())).or_default().push(amounts);
                continue;
            }
            let sizes = empties.iter().map(|&part| Atom::Zero(Linear::var(part)));
            let Some(case) = case.and_all(sizes.chain(parts.iter().map(|&part| from(Linear::var(part), 1)))) else {
                continue;
            };
            let change = Linear::var(HEAP) - Linear::sum(parts.iter().copied());
            // Every move must shrink the heap or split it, or play might never end.
            let least_taken = i32::from(parts.len() < 2);
            if !case.implies(&Atom::AtLeastZero(change.clone().plus(-least_taken))) {
                return None;
            }
            let Some(case) = case.and(Atom::Zero(change - Linear::var(taken))) else { continue };
            for system in case.project(&|var| var == taken || parts.contains(&var))? {
                budget.charge(Work::nanos(20_000)).ok()?;
                let moves = Moves { system, parts: &parts, taken };
                let (start, fit) = starts().find_map(|start| Some((start, moves.fit(start)?)))?;
                rules.start = rules.start.max(start);
                let Fit::Regular { amounts, unequal: must_differ } = fit else { continue };
                if parts.len() == 2 && *unequal.get_or_insert(must_differ) != must_differ {
                    return None;
                }
                found.entry((empties.len(), parts.len())).or_default().push(amounts);
            }
        }
    }
    for ((empty_heaps, parts), amounts) in found {
        rules.by_empty_heaps.resize(empty_heaps + 1, TakeBreak::default());
        for game in [&mut rules.game, &mut rules.by_empty_heaps[empty_heaps]] {
            let known = game.leaving.get_mut(parts)?;
            *known = Amounts::union(amounts.iter().chain([&*known]));
        }
    }
    for game in rules.by_empty_heaps.iter_mut().chain([&mut rules.game]) {
        game.unequal = unequal.unwrap_or(false);
    }
    Some(rules)
}

fn starts() -> impl Iterator<Item = usize> {
    [0].into_iter().chain((1..=LATEST_START.ilog2()).map(|bits| 1 << bits))
}

fn from(form: Linear, least: impl Into<Int>) -> Atom {
    Atom::AtLeastZero(form.plus(-least.into()))
}

/// The bounds that hold for every amount in the set.
pub fn bounds(amounts: &Amounts, taken: Var) -> impl Iterator<Item = Atom> {
    let least = amounts.least().map(|least| from(Linear::var(taken), least));
    least.into_iter().chain(amounts.bound().map(|most| from(-Linear::var(taken), -most)))
}

impl Moves<'_> {
    /// How the moves of heaps from `start` on look.
    fn fit(&self, start: usize) -> Option<Fit> {
        let late = from(Linear::var(self.taken) + Linear::sum(self.parts.iter().copied()), start);
        let amounts = self.system.allowed(self.taken);
        if amounts.as_ref().is_some_and(Amounts::is_empty) || self.system.excludes([late.clone()]) {
            return Some(Fit::Vanishing);
        }
        let amounts =
            amounts.filter(|amounts| amounts.least().is_some_and(|least| least.positive() || self.parts.len() > 1))?;
        let nonempty = self.parts.iter().map(|&part| from(Linear::var(part), 1));
        let regular: Vec<Atom> = bounds(&amounts, self.taken).chain(nonempty).chain([late]).collect();
        // A rule may write each set of parts in one order only, as `for i in 1..n/2` does.
        let covers = |order: &[Var], gap: u8| {
            let ascending = order.windows(2).map(|pair| from(Linear::var(pair[1]) - Linear::var(pair[0]), gap));
            let mut conditions = self.system.atoms.iter().filter(|atom| !atom.is_only_on(self.taken));
            let every_move = System::default().and_all(regular.iter().cloned().chain(ascending));
            every_move.is_none_or(|every_move| conditions.all(|condition| every_move.implies(condition)))
        };
        let orders = orders(self.parts);
        if orders.iter().any(|order| covers(order, 0)) {
            return Some(Fit::Regular { amounts, unequal: false });
        }
        let [a, b] = self.parts else { return None };
        let never_equal = self.system.excludes([Atom::Zero(Linear::var(*a) - Linear::var(*b))]);
        (never_equal && orders.iter().any(|order| covers(order, 1))).then_some(Fit::Regular { amounts, unequal: true })
    }
}

fn orders(parts: &[Var]) -> Vec<Vec<Var>> {
    let Some((&first, rest)) = parts.split_first() else { return vec![Vec::new()] };
    let inserted = |order: Vec<Var>| (0..=order.len()).map(move |at| [&order[..at], &[first], &order[at..]].concat());
    orders(rest).into_iter().flat_map(inserted).collect()
}

#[cfg(test)]
mod tests {
    use sprague_core::game::{Source, joined};
    use sprague_core::syntax::parse_program;

    use super::*;

    #[test]
    fn the_shortcut_for_fixed_amounts_changes_no_result() {
        let (mut random, budget, mut shortened) = (fastrand::Rng::with_seed(5), Budget::unlimited(), 0);
        let moves = [
            "n - K",
            "n - K",
            "n - K",
            "n + K",
            "K - n",
            "2 * n - K",
            "n - K if n > 4",
            "split(n - K, K)",
            "end if n < K",
        ];
        for _ in 0..300 {
            let rules = (0..random.usize(1..5)).map(|_| {
                format!("n -> {}", moves[random.usize(..moves.len())].replace('K', &random.u8(0..9).to_string()))
            });
            let text = joined(rules, "; ");
            let program = parse_program(Source::new("rules", &text), &[], &budget).unwrap();
            let relations = Relations::of(&program, &budget).unwrap();
            let (quick, plain) = (recognise(&relations, &budget), recognise_with(|_| None, &relations, &budget));
            assert_eq!(format!("{quick:?}"), format!("{plain:?}"), "{text}");
            let all_cases = relations.moves.iter().flat_map(|(_, predicate)| cases(predicate).unwrap());
            shortened += all_cases.filter(|case| quick.is_some() && fixed_amount(case).is_some()).count();
        }
        assert!(shortened > 50);
    }
}
