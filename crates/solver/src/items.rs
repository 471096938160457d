//! Lists whose items play independently. They are sums, which a solver of the heap game works out.

use std::sync::Arc;

use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::game::{Clause, Expr, ExprKind, Game, Halt, Int, Moves, Outcome, Position, Program, Value};
use sprague_proof::ByItems;
use sprague_proof::law::{Evidence, Law, Measure};
use sprague_proof::structure::Items;
use sprague_proof::theorem::Principle;

use crate::finding::{Finding, Ground, MoveQuery};
use crate::knowledge::Knowledge;
use crate::laws::search_for_law;
use crate::move_search::find_move;
use crate::moves::{most_listed, moves_by_rules};
use crate::sketch::with_members;
use crate::{Component, Failure, Options, SumSolver, attempt, policy};

pub struct ItemSum {
    items: Items,
    heaps: SumSolver,
}

/// The place of an item, and the heaps that it becomes.
type Change = (usize, Vec<Position>);

fn components(list: &Position) -> Vec<Component> {
    list.numbers().iter().map(|item| Component { game: 0, position: Position::Heap(item.clone()) }).collect()
}

impl ItemSum {
    /// In misere play, only the sums of subtraction games have a theory.
    pub fn new(game: &Game, items: &Items, options: Options, budget: &Budget) -> Option<Box<Self>> {
        let mut heaps = SumSolver::of(vec![Game { rules: items.heaps.clone(), ..game.clone() }], options, budget);
        (!game.misere || heaps.played().subtracts()).then(|| Box::new(ItemSum { items: items.clone(), heaps }))
    }

    fn is_misere(&mut self) -> bool {
        self.heaps.played().game().misere
    }

    fn grundy(&mut self, item: &Int, budget: &Budget) -> Result<Finding, Failure> {
        self.heaps.played().value(&Position::Heap(item.clone()), Measure::Grundy, budget)
    }

    pub fn value(&mut self, list: &Position, measure: Measure, budget: &Budget) -> Result<Finding, Failure> {
        let (mut value, mut weakest, principle) = (Int::ZERO, None, self.is_misere().then_some(Principle::MisereNim));
        if self.is_misere() {
            let solution = self.heaps.decide(&components(list), 0, budget)?;
            value = (solution.outcome == Outcome::Win).into();
            weakest = solution.values.into_iter().max_by_key(Finding::evidence);
        } else if let Some(largest) = list.numbers().iter().max() {
            // What serves the largest item serves the others.
            let mut least_sure = self.grundy(largest, budget)?;
            for item in list.numbers() {
                let finding = self.grundy(item, budget)?;
                value ^= &finding.value;
                least_sure = if finding.evidence() > least_sure.evidence() { finding } else { least_sure };
            }
            weakest = Some(least_sure);
        }
        Ok(Finding::new(value, measure, Ground::Items { heap: weakest.map(Box::new), principle }))
    }

    pub fn moves(&mut self, program: &Program, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        let (list, mut moves) = (query.position, Moves::up_to(most_listed(query)));
        if !self.items.is_in_place {
            // Different changes may give one list, so only the plain way counts them.
            let mut is_wanted = |parts: &[Position], _: &mut Meter| match self.value(&parts[0], query.finding.measure, budget) {
                Ok(finding) => Ok(finding.value == *query.target),
                Err(_) => Err(Halt::from(Stop::Effort)),
            };
            if attempt(moves_by_rules(program, list, &mut moves, &policy::FIRST_LISTING.of(budget), &mut is_wanted))?.is_ok() {
                return Ok(moves);
            }
        }
        let (count, changes) = self.changes(query, moves.limit, budget)?;
        for change in changes {
            if let Some(after) = self.changed(program, list, change, budget)? {
                moves.list(after);
            }
        }
        moves.count = count.filter(|_| self.items.is_in_place);
        Ok(moves)
    }

    /// How many moves of the items reach the target, and the first few.
    fn changes(&mut self, query: &MoveQuery, limit: usize, budget: &Budget) -> Result<(Option<Int>, Vec<Change>), Failure> {
        if self.is_misere() {
            let solution = self.heaps.decide(&components(query.position), limit, budget)?;
            return Ok((solution.move_count, solution.moves.into_iter().map(|it| (it.component, it.to)).collect()));
        }
        let gap = self.value(query.position, Measure::Grundy, budget)?.value ^ query.target;
        let (mut count, mut changes, counting) = (Some(Int::ZERO), Vec::new(), policy::COUNTING_ITEM_MOVES.of(budget));
        for (place, item) in query.position.numbers().iter().enumerate() {
            if !changes.is_empty() && counting.charge(policy::AN_ITEM).is_err() {
                return Ok((None, changes));
            }
            let (position, finding) = (&Position::Heap(item.clone()), &self.grundy(item, budget)?);
            let (target, limit) = (&(&finding.value ^ &gap), limit - changes.len());
            let moves = self.heaps.played().moves(&MoveQuery { position, finding, target, limit }, budget)?;
            count = count.zip(moves.count).map(|(so_far, more)| so_far + more);
            changes.extend(moves.listed.into_iter().map(|parts| (place, parts)));
        }
        Ok((count, changes))
    }

    /// Finds how the rules make the change on the item alone, and lets them do the same in the list.
    fn changed(&self, program: &Program, list: &Position, (place, parts): Change, budget: &Budget) -> Result<Option<Vec<Position>>, Halt> {
        let (item, budget) = (&list.numbers()[place], &policy::LAST_LISTING.of(budget));
        let heaps = |parts: &[Position]| {
            let mut heaps: Vec<Int> = parts.iter().flat_map(Position::numbers).cloned().collect();
            heaps.retain(|heap| !(self.items.drops_zeros && heap.is_zero()));
            heaps.sort();
            heaps
        };
        let (alone, is_change) = (Position::List(vec![item.clone()]), |found: &[Position]| heaps(found) == heaps(&parts));
        let Ok(Some((rule, slots))) = attempt(find_move(program, (&alone, &parts), &is_change, true, budget))? else { return Ok(None) };
        let (mut slots, mut members) = (slots[1..].iter().cloned(), Vec::new());
        for (at, clause) in program.rules[rule].clauses.iter().enumerate() {
            let mut bound: Vec<Value> = slots.by_ref().take(clause.names().len()).collect();
            if at == self.items.picking[rule] {
                bound[0] = Int::from(place).into();
            }
            let member = if let [only] = &bound[..] { only.clone() } else { Value::Tuple(bound.into()) };
            members.extend(matches!(clause, Clause::For(..)).then(|| Expr::from(ExprKind::Constant(member))));
        }
        let (rule, mut after) = (with_members(program, &program.rules[rule], members.into_iter()), None);
        let _ = program.each_choice(&rule, list, &|all| all, &mut budget.meter(), &mut |_, parts| {
            after = Some(parts.to_vec());
            Ok(std::ops::ControlFlow::Break(()))
        })?;
        Ok(after)
    }
}

/// Searches for a law of the heaps' Grundy values, and learns the law of the lists that follows. Says whether there is one.
pub fn law_from_items(known: &mut Knowledge, budget: &Budget) -> Result<bool, Halt> {
    let (Some(sum), Some(prover), false) = (&mut known.items, &mut known.prover, known.game.misere) else { return Ok(false) };
    let heaps = &mut sum.heaps.played().known;
    search_for_law(heaps, Measure::Grundy, &policy::LAW_OF_ITEMS.of(budget))?;
    let (Some(law), Some(heaps)) = (heaps.laws.get(Measure::Grundy), &heaps.prover) else { return Ok(false) };
    let of_lists = match law.evidence() {
        Evidence::Proved => prover.prove(&ByItems { law, heaps }, budget)?.proved(),
        _ => {
            let (form, domain) = (law.form_for_lists(&known.game), Arc::clone(&known.domain));
            Some(Law::conjectured(Measure::Grundy, form, domain, law.reasoning_for_lists(), None))
        }
    };
    Ok(of_lists.map(|law| known.laws.learn(law)).is_some())
}
