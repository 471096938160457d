//! Lists whose items play independently. They are sums, which a solver of the heap game works out.

use sprague_core::budget::{Budget, Meter, Stop};
use sprague_core::game::{Clause, Expr, ExprKind, Game, Halt, Int, Moves, Position, Program, Value};
use sprague_proof::ByItems;
use sprague_proof::law::{Evidence, Law, Measure};
use sprague_proof::structure::Items;
use sprague_proof::theorem::{Principle, misere_target};

use crate::finding::{Finding, Ground, MoveQuery};
use crate::knowledge::Knowledge;
use crate::laws::search_for_law;
use crate::move_search::find_move;
use crate::moves::{most_listed, moves_by_rules};
use crate::sketch::with_members;
use crate::{Failure, Options, Solver, attempt, policy};

pub struct ItemSum {
    items: Items,
    /// In normal play, whatever the convention of the lists.
    heaps: Solver,
    misere: bool,
}

/// The place of an item, and the heaps that it becomes.
type Change = (usize, Vec<Position>);

#[derive(Default)]
struct Tally {
    xor: Int,
    above_one: usize,
    least_sure: Option<Finding>,
}

impl ItemSum {
    /// In misere play, only the sums of subtraction games have a theory.
    pub fn new(game: &Game, items: &Items, options: Options, budget: &Budget) -> Option<Box<Self>> {
        let heaps = Solver::new(Game { rules: items.heaps.clone(), misere: false, ..game.clone() }, options, budget);
        (!game.misere || heaps.subtracts())
            .then(|| Box::new(ItemSum { items: items.clone(), heaps, misere: game.misere }))
    }

    fn grundy(&mut self, item: &Int, budget: &Budget) -> Result<Finding, Failure> {
        self.heaps.value(&Position::Heap(item.clone()), Measure::Grundy, budget).map_err(|failure| match failure {
            Failure::Input(fault) => fault.within("with one item as the whole position").into(),
            other => other,
        })
    }

    fn tally(&mut self, list: &Position, budget: &Budget) -> Result<Tally, Failure> {
        // What serves the largest item serves the others.
        let largest = list.numbers().iter().max().map(|item| self.grundy(item, budget)).transpose()?;
        let (mut tally, mut meter) = (Tally { least_sure: largest, ..Tally::default() }, budget.meter());
        for item in list.numbers() {
            meter.spend(16)?;
            let finding = self.grundy(item, budget)?;
            tally.xor ^= &finding.value;
            tally.above_one += usize::from(finding.value > Int::ONE);
            if tally.least_sure.as_ref().is_none_or(|it| it.evidence() < finding.evidence()) {
                tally.least_sure = Some(finding);
            }
        }
        Ok(tally)
    }

    pub fn value(&mut self, list: &Position, measure: Measure, budget: &Budget) -> Result<Finding, Failure> {
        let Tally { xor, above_one, least_sure } = self.tally(list, budget)?;
        let ground =
            Ground::Items { heap: least_sure.map(Box::new), principle: self.misere.then_some(Principle::MisereNim) };
        Ok(Finding::new(if self.misere { misere_target(xor, above_one > 0) } else { xor }, measure, ground))
    }

    pub fn moves(&mut self, program: &Program, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        let (list, mut moves) = (query.position, Moves::up_to(most_listed(query)));
        if !self.items.is_in_place {
            // Different changes may give one list, so only the plain way counts them.
            let mut is_wanted =
                |parts: &[Position], _: &mut Meter| match self.value(&parts[0], query.finding.measure, budget) {
                    Ok(finding) => Ok(finding.value == *query.target),
                    Err(_) => Err(Halt::from(Stop::Effort)),
                };
            if attempt(moves_by_rules(program, list, &mut moves, &policy::FIRST_LISTING.of(budget), &mut is_wanted))?
                .is_ok()
            {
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
    fn changes(
        &mut self,
        query: &MoveQuery,
        limit: usize,
        budget: &Budget,
    ) -> Result<(Option<Int>, Vec<Change>), Failure> {
        let Tally { xor, above_one, .. } = self.tally(query.position, budget)?;
        let (mut count, mut changes, counting) =
            (Some(Int::ZERO), Vec::new(), policy::lists::COUNTING_ITEM_MOVES.of(budget));
        for (place, item) in query.position.numbers().iter().enumerate() {
            if !changes.is_empty() && counting.charge(policy::lists::AN_ITEM).is_err() {
                return Ok((None, changes));
            }
            let (position, finding) = (&Position::Heap(item.clone()), &self.grundy(item, budget)?);
            let (others, is_any_other_large) =
                (&xor ^ &finding.value, above_one > usize::from(finding.value > Int::ONE));
            let target = &if self.misere { misere_target(others, is_any_other_large) } else { others ^ query.target };
            let moves =
                self.heaps.moves(&MoveQuery { position, finding, target, limit: limit - changes.len() }, budget)?;
            count = count.zip(moves.count).map(|(so_far, more)| so_far + more);
            changes.extend(moves.listed.into_iter().map(|parts| (place, parts)));
        }
        Ok((count, changes))
    }

    /// Finds how the rules make the change on the item alone, and lets them do the same in the list.
    fn changed(
        &self,
        program: &Program,
        list: &Position,
        (place, parts): Change,
        budget: &Budget,
    ) -> Result<Option<Vec<Position>>, Halt> {
        let (item, budget) = (&list.numbers()[place], &policy::LAST_LISTING.of(budget));
        let heaps = |parts: &[Position]| {
            let mut heaps: Vec<Int> = parts.iter().flat_map(Position::numbers).cloned().collect();
            heaps.retain(|heap| !(self.items.drops_zeros && heap.is_zero()));
            heaps.sort();
            heaps
        };
        let (alone, is_change) =
            (Position::List(vec![item.clone()]), |found: &[Position]| heaps(found) == heaps(&parts));
        let Ok(Some((rule, slots))) = attempt(find_move(program, (&alone, &parts), &is_change, true, budget))? else {
            return Ok(None);
        };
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
    let (Some(sum), Some(prover)) = (&mut known.items, &mut known.prover) else { return Ok(false) };
    let heaps = &mut sum.heaps.known;
    search_for_law(heaps, Measure::Grundy, &policy::lists::LAW_OF_ITEMS.of(budget))?;
    let (Some(law), Some(heaps)) = (heaps.laws.get(Measure::Grundy), &heaps.prover) else { return Ok(false) };
    let (measure, reasoning) = (Measure::asked(false, &known.game), law.reasoning_for_lists(sum.misere));
    let of_lists = match law.evidence() {
        Evidence::Proved => prover.prove(&ByItems { law, heaps }, budget)?.proved(),
        _ => law
            .form_for_lists(&known.game)
            .map(|it| Law::conjectured(measure, it, known.domain.clone(), reasoning, None)),
    };
    Ok(of_lists.map(|law| known.laws.learn(law)).is_some())
}
