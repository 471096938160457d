//! Chomp: by a table of all smaller positions, or by the theorems for hooks, squares and two rows.

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Int, IntExt, Moves, Position};
use sprague_kernels::ChompTable;
use sprague_proof::law::Measure;
use sprague_proof::theorem::Principle;

use super::{Query, Strategy};
use crate::finding::{Finding, Ground, MoveQuery};
use crate::knowledge::Knowledge;
use crate::{Answer, Failure, Undecided, policy};

const HOW: &str = "Computed from a table of every position that fits in this one.";
/// Where a theorem gives the winner, a table with more moves than this is filled only if there is a time limit.
const MOST_MOVES_AWAITED: u64 = 1 << 33;

pub struct ChompBoards {
    /// Or else it only applies theorems.
    computes: bool,
    table: Option<ChompTable>,
}

/// The rows that are not empty.
fn rows_of(position: &Position) -> &[Int] {
    let rows = position.numbers();
    &rows[..rows.partition_point(Int::positive)]
}

fn lengths(rows: &[Int]) -> Vec<usize> {
    rows.iter().map(|row| row.to_usize().unwrap_or(usize::MAX)).collect()
}

fn bitten(position: &Position, row: usize, column: &Int) -> Position {
    let rows = position.numbers().iter().enumerate();
    Position::List(rows.map(|(at, length)| if at < row { length } else { length.min(column) }.clone()).collect())
}

fn is_hook(rows: &[Int]) -> bool {
    rows.get(1).is_none_or(Int::is_one)
}

/// What the pairing theorems say: a winning bite, or `Some(None)` for a loss.
fn paired_bite(rows: &[Int]) -> Option<Option<(usize, Int)>> {
    match rows {
        [first, second] if first == second => Some(Some((1, second - 1))),
        [first, second] => Some((*first > second + 1).then(|| (0, second + 1))),
        _ => (rows[0] == rows.len().into()).then_some(Some((1, Int::ONE))),
    }
}

impl ChompBoards {
    pub fn new(computes: bool) -> Self {
        ChompBoards { computes, table: None }
    }

    fn computed(&mut self, rows: &[usize], budget: &Budget) -> Result<u32, Failure> {
        if let Some(value) = self.table.as_ref().and_then(|table| table.get(rows)) {
            return Ok(value);
        }
        self.table = None;
        let Some(plan) = ChompTable::plan(rows) else {
            return Err(Undecided { stop: None, notes: vec!["the board is too large for a table".to_owned()] }.into());
        };
        let notes = vec![format!("the table has {} positions, at 2 bytes each", plan.positions())];
        let table = plan.filled(budget).map_err(|stop| Undecided { stop: Some(stop), notes })?;
        Ok(self.table.insert(table).get(rows).unwrap_or_default())
    }

    fn table_bites(&mut self, query: &MoveQuery, budget: &Budget) -> Result<Vec<(usize, Int)>, Failure> {
        let (rows, mut bites) = (lengths(rows_of(query.position)), Vec::new());
        self.computed(&rows, budget)?;
        for (row, &length) in rows.iter().enumerate() {
            budget.check()?;
            let mut after = rows.clone();
            for column in (usize::from(row == 0)..length).rev() {
                after[row..].iter_mut().for_each(|length| *length = column.min(*length));
                let value = query.finding.measure.of(self.computed(&after, budget)?.into());
                bites.extend((value == *query.target).then(|| (row, column.into())));
            }
        }
        Ok(bites)
    }
}

impl ChompBoards {
    fn find(&mut self, position: &Position, measure: Measure, budget: &Budget) -> Answer<Finding> {
        let rows = rows_of(position);
        let (value, ground) = match paired_bite(rows) {
            _ if is_hook(rows) => ((&rows[0] - 1) ^ Int::from(rows.len() - 1), Ground::Principle(Principle::ChompHook)),
            Some(None) => (Int::ZERO, Ground::Principle(Principle::ChompPairing)),
            Some(_) if measure == Measure::Outcome => (Int::ONE, Ground::Principle(Principle::ChompPairing)),
            _ if !self.computes => return Ok(None),
            _ => (self.computed(&lengths(rows), budget)?.into(), Ground::Computed(HOW)),
        };
        Ok(Some(Finding::new(value, measure, ground)))
    }
}

impl Strategy for ChompBoards {
    fn value(&mut self, _: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        self.find(query.position, query.measure, query.budget)
    }

    fn grundy_if_quick(
        &mut self,
        _: &mut Knowledge,
        &mut Query { position, budget, .. }: &mut Query,
    ) -> Answer<Finding> {
        let rows = rows_of(position);
        if is_hook(rows) || paired_bite(rows).is_none() {
            return self.find(position, Measure::Grundy, budget);
        }
        let moves = ChompTable::plan(&lengths(rows)).map(|plan| position.size() * plan.positions() / 2);
        if budget.left().is_some() || moves.is_some_and(|moves: Int| moves <= MOST_MOVES_AWAITED.into()) {
            match self.find(position, Measure::Grundy, budget) {
                Err(Failure::Undecided(undecided)) if undecided.stop != Some(Stop::Interrupted) => {}
                found => return found,
            }
        }
        self.find(position, Measure::Outcome, budget)
    }

    fn moves(&mut self, _: &mut Knowledge, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        let (rows, mut moves) = (rows_of(query.position), Moves::up_to(query.limit));
        let bites = match query.finding.ground {
            Ground::Principle(Principle::ChompHook) => {
                let (arm, leg) = (&rows[0] - Int::ONE, Int::from(rows.len() - 1));
                let (new_arm, new_leg) = (&leg ^ query.target, &arm ^ query.target);
                let along_arm = (new_arm < arm).then(|| (0, new_arm + 1));
                let along_leg = new_leg.to_usize().filter(|_| new_leg < leg).map(|leg| (leg + 1, Int::ZERO));
                along_arm.into_iter().chain(along_leg).collect()
            }
            Ground::Principle(_) if query.target.is_zero() => {
                // Of two rows, no other bite wins.
                moves.count = moves.count.filter(|_| rows.len() == 2);
                Vec::from_iter(paired_bite(rows).flatten())
            }
            // A loss by theorem has no table yet, and another component of the sum has a winning move.
            Ground::Principle(_) => self.table_bites(query, &policy::LAST_LISTING.of(budget)).unwrap_or_else(|_| {
                moves.count = None;
                Vec::new()
            }),
            _ => self.table_bites(query, budget)?,
        };
        moves.count(bites.len());
        bites.iter().for_each(|(row, column)| _ = moves.list(vec![bitten(query.position, *row, column)]));
        Ok(moves)
    }
}
