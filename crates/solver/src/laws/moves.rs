//! Finds the moves that a law calls for, even among 10^18 options.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::eval::Thinned;
use sprague_core::game::{Game, Halt, Int, Moves, Position, Ruleset, Status};
use sprague_proof::law::{Form, Law, Measure, Symbolic};
use sprague_proof::structure::automata::{Compiler, Dfa, Words};
use sprague_proof::structure::{Linear, Predicate, Var};
use sprague_proof::{Machine, MoveAutomaton};

use super::preimages::some_heaps_with;
use crate::knowledge::Knowledge;
use crate::moves::moves_by_rules;
use crate::{attempt, find_move, policy};

const THINNED_MOVES: usize = 1 << 16;
const MOST_PARTS: usize = 3;
const NEAREST_HEAPS: usize = 16;
const MOST_CACHED: usize = 64;

/// For a law and a target, the automaton of the moves that reach it, for each number of components.
#[derive(Default)]
pub struct Cache(Vec<(Arc<Law>, Int, Arc<Vec<Dfa>>)>);

/// A formula of values may be beyond automata where the losses are not, and those alone show the moves to 0.
fn law_of_losses(known: &mut Knowledge, law: &Law) -> Option<Arc<Law>> {
    let stays_whole = known.induction().is_some_and(|induction| !induction.splits());
    let losses = known.laws.proved(Measure::Outcome)?;
    let is_plainer = matches!(law.form(), Form::Formula(_, Measure::Grundy))
        && matches!(losses.form(), Form::Formula(_, Measure::Outcome) | Form::Automaton(_, Measure::Outcome));
    (stays_whole && is_plainer).then(|| losses.clone())
}

pub fn moves_by_law(
    known: &mut Knowledge,
    law: &Arc<Law>,
    position: &Position,
    target: &Int,
    moves: &mut Moves,
    budget: &Budget,
) -> Result<(), Halt> {
    let budget = &budget.or_allowing(policy::PATIENCE);
    let law = &match law_of_losses(known, law) {
        Some(losses) if target.is_zero() && losses.covers(position, &mut budget.meter())? => losses,
        _ => law.clone(),
    };
    let is_open = known.game.rules.status(position, &mut budget.meter())? == Status::Open;
    let has_automata =
        known.laws.winning_moves.0.iter().any(|(cached, wanted, _)| Arc::ptr_eq(cached, law) && wanted == target);
    if !is_open
        || !has_automata
            && try_each_move(
                known,
                &*known.game.rules,
                law,
                position,
                target,
                moves,
                &policy::FIRST_LISTING.of(budget),
            )?
    {
        return Ok(());
    }
    let mut found = Moves::up_to(moves.limit);
    let share = policy::MOVES_BY_AUTOMATA.of(budget);
    let listed = moves_without_listing(known, law, position, target, &mut found, &share);
    if attempt(listed.map_err(Halt::from))? == Ok(true) {
        *moves = found;
        return Ok(());
    }
    let options =
        attempt(options_by_preimages(&known.game, law, position, target, &policy::SECOND_LISTING.of(budget)))?;
    if let Some(options) = options.ok().filter(|options| !options.is_empty()) {
        *moves = Moves { count: None, ..Moves::up_to(moves.limit) };
        for option in options {
            moves.list(vec![option]);
        }
        return Ok(());
    }
    let is_finished =
        try_each_move(known, &*known.game.rules, law, position, target, moves, &policy::SECOND_LISTING.of(budget))?;
    if let Some(program) = known.game.rules_as().filter(|_| !is_finished) {
        try_each_move(
            known,
            &Thinned::new(program, THINNED_MOVES),
            law,
            position,
            target,
            moves,
            &policy::LAST_LISTING.of(budget),
        )?;
        moves.count = None;
    }
    Ok(())
}

/// Says whether the law and the rules allow that.
pub fn moves_without_listing(
    known: &mut Knowledge,
    law: &Arc<Law>,
    position: &Position,
    target: &Int,
    moves: &mut Moves,
    budget: &Budget,
) -> Result<bool, Stop> {
    match law.form() {
        Form::Recurrence(_) => moves_by_recurrence(known, law, position, target, moves, budget),
        _ => moves_by_automata(known, law, position, target, moves, budget),
    }
}

/// Those options that are among the nearest heaps which a recursive formula gives the target value.
fn options_by_preimages(
    game: &Game,
    law: &Law,
    position: &Position,
    target: &Int,
    budget: &Budget,
) -> Result<Vec<Position>, Halt> {
    let (Form::Formula(formula, Measure::Grundy), Position::Heap(heap), Some(program)) =
        (law.form(), position, game.program())
    else {
        return Ok(Vec::new());
    };
    // A branch may have a fault at heaps that never take it.
    let heaps = some_heaps_with(formula, target, heap, budget).unwrap_or_default();
    let (mut options, meter) = (Vec::new(), &mut budget.meter());
    for option in heaps.into_iter().rev().take(NEAREST_HEAPS).map(|heap| [Position::Heap(heap)]) {
        if matches!(game.rules.status(&option[0], meter)?, Status::Open | Status::End)
            && law.value(&option[0], meter)? == *target
            && find_move(program, (position, &option), &|parts| parts == option, false, budget)?.is_some()
        {
            options.extend(option);
        }
    }
    Ok(options)
}

/// Says whether it came to the end of the moves.
fn try_each_move(
    known: &Knowledge,
    rules: &dyn Ruleset,
    law: &Law,
    position: &Position,
    target: &Int,
    moves: &mut Moves,
    budget: &Budget,
) -> Result<bool, Halt> {
    let misere = known.game.misere;
    let mut every_option_valued = true;
    let listed = moves_by_rules(rules, position, moves, budget, &mut |parts, meter| {
        let values = parts.iter().map(|part| law.value(part, meter)).collect::<Result<Vec<Int>, _>>()?;
        let value = law.measure().of_sum(values, misere);
        every_option_valued &= value.is_some();
        Ok(value.as_ref() == Some(target))
    });
    moves.count = moves.count.take().filter(|_| every_option_valued);
    Ok(attempt(listed)?.is_ok())
}

fn moves_by_automata(
    known: &mut Knowledge,
    law: &Arc<Law>,
    position: &Position,
    target: &Int,
    moves: &mut Moves,
    budget: &Budget,
) -> Result<bool, Stop> {
    let cache = &mut known.laws.winning_moves.0;
    let cached = cache
        .iter()
        .find(|(cached, wanted, _)| Arc::ptr_eq(cached, law) && wanted == target)
        .map(|entry| entry.2.clone());
    let automata = match (cached, known.prover.as_mut().map(|prover| prover.induction.as_mut())) {
        (Some(automata), _) => automata,
        (None, Some(Ok(induction))) if !induction.splits() || law.measure() == Measure::Grundy => {
            let (arity, splits) = (induction.relations.arity, induction.splits());
            let Ok(wanted) = law.form().symbolic(law.measure(), (!splits).then_some(target), arity, budget) else {
                return Ok(false);
            };
            let Some(numeration) = induction.numeration_for(&wanted) else { return Ok(false) };
            let machine = induction.machine(numeration, budget)?;
            let from = machine.moves.iter().any(MoveAutomaton::is_wide).then(|| position.numbers());
            let reached = Reached { wanted: &wanted, is_graph: splits, target, misere: known.game.misere, from };
            let Some(automata) = reached.automata(machine, budget)?.map(Arc::new) else { return Ok(false) };
            if from.is_none() {
                cache.truncate(MOST_CACHED);
                cache.insert(0, (law.clone(), target.clone(), automata.clone()));
            }
            automata
        }
        _ => return Ok(false),
    };
    let arity = position.numbers().len();
    for (parts, dfa) in automata.iter().enumerate().filter(|(_, dfa)| !dfa.is_empty()) {
        let Some(words) = Words::given(dfa, position.numbers()) else { return Ok(false) };
        moves.count(words.count(budget)?);
        for tuple in words.first(&(arity..arity * (parts + 1)).collect::<Vec<Var>>(), moves.limit, budget)? {
            moves.list(tuple.chunks(arity).map(|part| Position::at(part.iter().cloned())).collect());
        }
    }
    Ok(true)
}

/// Lists the heaps that have the target value, and keeps those that a move leads to.
fn moves_by_recurrence(
    known: &mut Knowledge,
    law: &Law,
    position: &Position,
    target: &Int,
    moves: &mut Moves,
    budget: &Budget,
) -> Result<bool, Stop> {
    let (Form::Recurrence(recurrence), Some(induction)) = (law.form(), known.induction()) else { return Ok(false) };
    let heap = &position.numbers()[0];
    let one_smaller_heap =
        induction.relations.moves.iter().all(|rule| rule.0 == 1) && induction.every_move_lowers_the_sum(budget)?;
    let numeration =
        induction.numeration_for(&Symbolic::Predicate(Predicate::truth(true))).filter(|_| one_smaller_heap);
    let Some((numeration, heaps)) = numeration.zip(recurrence.heaps_with(target, heap, budget)?) else {
        return Ok(false);
    };
    let machine = induction.machine(numeration, budget)?;
    let rules = machine.moves.iter().filter(|rule| rule.parts[0] == [1]).map(|rule| rule.dfa(budget));
    let rules = rules.collect::<Result<Vec<_>, _>>()?;
    for smaller in heaps.into_iter().filter(|smaller| smaller < heap) {
        budget.check()?;
        let pair = [heap.clone(), smaller.clone()];
        if machine.playable.run(&pair[1..]) == 1 && rules.iter().any(|rule| rule.run(&pair) == 1) {
            moves.list(vec![Position::Heap(smaller)]);
            moves.count(1);
        }
    }
    Ok(true)
}

/// What an option must be: in a set, or with `is_graph`, of parts whose values xor to the target.
struct Reached<'a> {
    wanted: &'a Symbolic,
    is_graph: bool,
    target: &'a Int,
    misere: bool,
    /// The one position whose moves are wanted, where an automaton for all would be too large.
    from: Option<&'a [Int]>,
}

impl Reached<'_> {
    /// For each number of components, the pairs of a position and such an option, its parts in ascending order.
    fn automata(&self, machine: &Machine, budget: &Budget) -> Result<Option<Vec<Dfa>>, Stop> {
        const TOTAL: Var = 1 << 19;
        let (compiler, arity) = (&mut Compiler::new(machine.numeration, budget), machine.arity);
        let wanted = self.wanted.dfa(arity, compiler)?.and(&machine.playable, budget)?;
        let mut by_parts = vec![Dfa::truth(machine.numeration, false); MOST_PARTS + 1];
        for rule in machine.moves.iter().filter(|rule| !rule.parts.is_empty() || self.target.is_zero() && !self.misere)
        {
            let Some(known) = by_parts.get_mut(rule.parts.len()) else { return Ok(None) };
            let (mut automata, mut hidden) = (Vec::new(), vec![TOTAL]);
            if self.is_graph {
                let (sum, values) = machine.sum_of_parts(&rule.parts, &wanted, TOTAL, compiler)?;
                automata.extend(sum);
                automata.push(
                    compiler.compile(&Predicate::equal(Linear::var(TOTAL), Linear::constant(self.target.clone())))?,
                );
                hidden.extend(values);
            } else if let [part] = &rule.parts[..] {
                automata.push(wanted.renamed(|axis| part[axis], budget)?);
            }
            let unchanged = (arity..)
                .zip(rule.parts.iter().flatten())
                .map(|(own, &shared)| Predicate::equal(Linear::var(own), Linear::var(shared)));
            let moves =
                self.from.map_or_else(|| rule.dfa(budget).cloned(), |position| rule.dfa_from(position, budget))?;
            automata.extend([moves, compiler.compile(&Predicate::all(unchanged))?]);
            *known = known.or(&compiler.join(automata, &hidden)?, budget)?;
        }
        for (parts, dfa) in by_parts.iter_mut().enumerate().skip(2).filter(|(_, dfa)| !dfa.is_empty()) {
            *dfa = in_ascending_order(dfa, parts, arity, compiler)?;
        }
        Ok(Some(by_parts))
    }
}

fn in_ascending_order(options: &Dfa, parts: usize, arity: usize, compiler: &mut Compiler) -> Result<Dfa, Stop> {
    let mut any_order = options.clone();
    // Swapping neighbours in the order of a bubble sort reaches every permutation.
    for first in (1..parts).flat_map(|round| (1..=round).rev()) {
        let swap = |var: Var| match var / arity {
            part if part == first => var + arity,
            part if part == first + 1 => var - arity,
            _ => var,
        };
        any_order = any_order.or(&any_order.renamed(swap, compiler.budget)?, compiler.budget)?;
    }
    let ascending = (1..parts).map(|part| {
        (0..arity).rev().fold(Predicate::truth(true), |later, axis| {
            let [low, high] = [part, part + 1].map(|part| Linear::var(part * arity + axis));
            Predicate::any([
                Predicate::at_least(high.clone(), low.clone().plus(1)),
                Predicate::all([Predicate::equal(low, high), later]),
            ])
        })
    });
    any_order.and(&compiler.compile(&Predicate::all(ascending))?, compiler.budget)
}
