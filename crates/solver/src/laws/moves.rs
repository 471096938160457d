//! Finds the moves that a law calls for, even among 10^18 options.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::eval::Thinned;
use sprague_core::game::{Halt, Int, Moves, Position, Ruleset, Status};
use sprague_proof::Machine;
use sprague_proof::law::{Form, Law, Measure, Symbolic};
use sprague_proof::structure::automata::{Compiler, Dfa, Words};
use sprague_proof::structure::{Linear, Predicate, Var};

use crate::moves::moves_by_rules;
use crate::planner::{EXTRA_WORK, PATIENCE};
use crate::{Planner, attempt};

/// Moves are tried one by one with this much work before automata are built.
const FIRST_TRY: Work = Work::millis(20);
const THINNED_MOVES: usize = 1 << 16;
const MOST_PARTS: usize = 3;
const MOST_CACHED: usize = 64;

/// For a law and a target, the automaton of the moves that reach it, for each number of components.
#[derive(Default)]
pub struct Cache(Vec<(Arc<Law>, Int, Arc<Vec<Dfa>>)>);

impl Planner {
    pub(crate) fn moves_by_law(
        &mut self,
        law: &Arc<Law>,
        position: &Position,
        target: &Int,
        moves: &mut Moves,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let budget = &budget.or_allowing(PATIENCE);
        let is_open = self.game.rules.status(position, &mut budget.meter())? == Status::Open;
        let has_automata =
            self.laws.winning_moves.0.iter().any(|(known, wanted, _)| Arc::ptr_eq(known, law) && wanted == target);
        if !is_open
            || !has_automata
                && self.try_each_move(&*self.game.rules, law, position, target, moves, &budget.allowing(FIRST_TRY))?
        {
            return Ok(());
        }
        let mut found = Moves::up_to(moves.limit);
        let share = budget.share(0.5);
        let listed = self.moves_without_listing(law, position, target, &mut found, &share);
        if attempt(listed.map_err(Halt::from))? == Ok(true) {
            *moves = found;
            return Ok(());
        }
        let is_finished = self.try_each_move(
            &*self.game.rules,
            law,
            position,
            target,
            moves,
            &budget.share(0.5).allowing(EXTRA_WORK),
        )?;
        if let Some(program) = self.game.rules_as().filter(|_| !is_finished) {
            self.try_each_move(
                &Thinned::new(program, THINNED_MOVES),
                law,
                position,
                target,
                moves,
                &budget.allowing(EXTRA_WORK),
            )?;
            moves.count = None;
        }
        Ok(())
    }

    /// Says whether the law and the rules allow that.
    pub(super) fn moves_without_listing(
        &mut self,
        law: &Arc<Law>,
        position: &Position,
        target: &Int,
        moves: &mut Moves,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        match &law.form {
            Form::Recurrence(_) => self.moves_by_recurrence(law, position, target, moves, budget),
            _ => self.moves_by_automata(law, position, target, moves, budget),
        }
    }

    /// Says whether it came to the end of the moves.
    fn try_each_move(
        &self,
        rules: &dyn Ruleset,
        law: &Law,
        position: &Position,
        target: &Int,
        moves: &mut Moves,
        budget: &Budget,
    ) -> Result<bool, Halt> {
        let misere = self.game.misere;
        let mut every_option_valued = true;
        let listed = moves_by_rules(rules, position, moves, budget, &mut |parts, meter| {
            let values = parts.iter().map(|part| law.value(part, meter)).collect::<Result<Vec<Int>, _>>()?;
            let value = law.measure.of_sum(values, misere);
            every_option_valued &= value.is_some();
            Ok(value.as_ref() == Some(target))
        });
        moves.count = moves.count.take().filter(|_| every_option_valued);
        Ok(attempt(listed)?.is_ok())
    }

    fn moves_by_automata(
        &mut self,
        law: &Arc<Law>,
        position: &Position,
        target: &Int,
        moves: &mut Moves,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let cache = &mut self.laws.winning_moves.0;
        let cached = cache
            .iter()
            .find(|(known, wanted, _)| Arc::ptr_eq(known, law) && wanted == target)
            .map(|entry| entry.2.clone());
        let automata = match (cached, &mut self.prover) {
            (Some(automata), _) => automata,
            (None, Some(Ok(prover))) if !prover.splits() || law.measure == Measure::Grundy => {
                let (arity, splits) = (prover.relations.arity, prover.splits());
                let Ok(wanted) = law.form.symbolic(law.measure, (!splits).then_some(target), arity, budget) else {
                    return Ok(false);
                };
                let Some(numeration) = prover.numeration_for(&wanted) else { return Ok(false) };
                let reached = Reached { wanted: &wanted, is_graph: splits, target, misere: self.game.misere };
                let Some(automata) = reached.automata(prover.machine(numeration, budget)?, budget)? else {
                    return Ok(false);
                };
                cache.truncate(MOST_CACHED);
                cache.insert(0, (law.clone(), target.clone(), Arc::new(automata)));
                cache[0].2.clone()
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
        &mut self,
        law: &Law,
        position: &Position,
        target: &Int,
        moves: &mut Moves,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let (Form::Recurrence(recurrence), Some(Ok(prover))) = (&law.form, &mut self.prover) else { return Ok(false) };
        let heap = &position.numbers()[0];
        let one_smaller_heap =
            prover.relations.moves.iter().all(|rule| rule.0 == 1) && prover.every_move_lowers_the_sum(budget)?;
        let numeration =
            prover.numeration_for(&Symbolic::Predicate(Predicate::truth(true))).filter(|_| one_smaller_heap);
        let Some((numeration, heaps)) = numeration.zip(recurrence.heaps_with(target, heap, budget)?) else {
            return Ok(false);
        };
        let machine = prover.machine(numeration, budget)?;
        for smaller in heaps.into_iter().filter(|smaller| smaller < heap) {
            budget.check()?;
            let pair = [heap.clone(), smaller.clone()];
            if machine.playable.run(&pair[1..]) == 1
                && machine.moves.iter().any(|rule| rule.parts[0] == [1] && rule.dfa.run(&pair) == 1)
            {
                moves.list(vec![Position::Heap(smaller)]);
                moves.count(1);
            }
        }
        Ok(true)
    }
}

/// What an option must be: in a set, or with `is_graph`, of parts whose values xor to the target.
struct Reached<'a> {
    wanted: &'a Symbolic,
    is_graph: bool,
    target: &'a Int,
    misere: bool,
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
            automata.extend([rule.dfa.clone(), compiler.compile(&Predicate::all(unchanged))?]);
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
