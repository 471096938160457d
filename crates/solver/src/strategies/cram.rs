//! Cram: each region of a board by search or as a strip, and whole boards by symmetry.

use dashu_base::BitTest;
use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Int, Moves, Position};
use sprague_games::cram::{Cell, Drawing, Layout};
use sprague_kernels::board::{Bits, SetSearch, Wide, cram_search};
use sprague_proof::law::Measure;
use sprague_proof::theorem::Principle;

use super::sets::{self, Paths, Searches};
use super::{Query, Strategy};
use crate::finding::{Finding, Ground, MoveQuery};
use crate::knowledge::Knowledge;
use crate::{Answer, Failure, Undecided, policy};

/// Counting the winning moves takes about as many positions again as the value did. A search that knows no more than
/// the first number, as on boards of up to 36 cells, may solve the second; a larger one looks only for cheap moves.
/// That is unless the user has set a limit.
const SOLVED_FOR_COUNTING: (usize, usize) = (1 << 15, 1 << 15);
const SOLVED_FOR_LISTING: usize = 1 << 11;

pub struct CramBoards {
    /// Or else it only applies theorems.
    computes: bool,
    searches: Searches<(usize, usize)>,
    strips: Paths,
}

/// A region in a frame of its own, with no more rows than columns.
struct Framed {
    corner: Cell,
    is_turned: bool,
    sides: (usize, usize),
}

impl Framed {
    fn new(region: &[Cell]) -> Self {
        let corner = region.iter().fold(region[0], |least, cell| (least.0.min(cell.0), least.1.min(cell.1)));
        let far = region.iter().fold(region[0], |most, cell| (most.0.max(cell.0), most.1.max(cell.1)));
        let (rows, columns) = (far.0 - corner.0 + 1, far.1 - corner.1 + 1);
        Framed { corner, is_turned: rows > columns, sides: (rows.min(columns), rows.max(columns)) }
    }

    fn turned(&self, (row, column): Cell) -> Cell {
        if self.is_turned { (column, row) } else { (row, column) }
    }

    fn set(&self, region: &[Cell]) -> Wide {
        let cells = region.iter().map(|cell| self.turned((cell.0 - self.corner.0, cell.1 - self.corner.1)));
        Wide::of(cells.map(|(row, column)| (row * (self.sides.1 + 1) + column) as u32))
    }

    fn domino(&self, taken: Wide) -> [Cell; 2] {
        [taken.lowest(), taken.without_lowest().lowest()].map(|bit| {
            let (row, column) = self.turned((bit as usize / (self.sides.1 + 1), bit as usize % (self.sides.1 + 1)));
            (row + self.corner.0, column + self.corner.1)
        })
    }
}

fn too_large() -> Failure {
    let note =
        "the board is too large: the search takes regions of up to 128 cells, less one for each row but the last";
    Undecided { stop: None, notes: vec![note.to_owned()] }.into()
}

fn is_strip(board: &Drawing, region: &[Cell]) -> bool {
    board.neighbours(region[0]).count() == 1 && region.iter().all(|&cell| board.neighbours(cell).count() <= 2)
}

/// How many cells lie at the centre, if a half turn maps the board to itself.
fn central_cells(layout: &Layout) -> Option<usize> {
    match layout {
        Layout::Drawn(board) => board.centre().map(|cells| cells.len()),
        Layout::Sides(rows, columns) => Some([0, 2, 1][usize::from(rows.bit(0)) + usize::from(columns.bit(0))]),
    }
}

impl CramBoards {
    pub fn new(computes: bool) -> Self {
        CramBoards { computes, searches: Searches::new(), strips: Paths::new("0.07") }
    }

    fn search(&mut self, frame: &Framed) -> Result<&mut dyn SetSearch, Failure> {
        self.searches.get(frame.sides, || cram_search(frame.sides.0 as u32, frame.sides.1 as u32)).ok_or_else(too_large)
    }

    fn region_value(&mut self, board: &Drawing, region: &[Cell], budget: &Budget) -> Result<u32, Failure> {
        if is_strip(board, region) {
            return self.strips.value(region.len(), budget);
        }
        let frame = Framed::new(region);
        sets::value(self.search(&frame)?, frame.set(region), budget)
    }

    fn drawn_moves(&mut self, board: &Drawing, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        let (mut dominoes, mut is_complete) = (Vec::new(), true);
        for region in board.regions() {
            let target = query.target ^ &query.finding.value ^ Int::from(self.region_value(board, &region, budget)?);
            if is_strip(board, &region) {
                for (before, pair) in region.windows(2).enumerate() {
                    let left =
                        self.strips.value(before, budget)? ^ self.strips.value(region.len() - before - 2, budget)?;
                    dominoes.extend((target == left.into()).then_some([pair[0], pair[1]]));
                }
            } else {
                let frame = Framed::new(&region);
                let search = self.search(&frame)?;
                let known = search.positions_known();
                let further = if known <= SOLVED_FOR_COUNTING.0 { SOLVED_FOR_COUNTING.1 } else { SOLVED_FOR_LISTING };
                let most_known = if budget.left().is_some() { usize::MAX } else { known + further };
                let (found, are_all) = sets::moves(search, frame.set(&region), &target, most_known, budget)?;
                dominoes.extend(found.into_iter().map(|taken| frame.domino(taken)));
                is_complete &= are_all;
            }
        }
        // A covered cell sorts before a free one, so this is the order of the drawings.
        dominoes.iter_mut().for_each(|domino| domino.sort_unstable());
        dominoes.sort_unstable();
        let mut moves = Moves::up_to(query.limit);
        moves.count = is_complete.then(|| dominoes.len().into());
        dominoes.into_iter().take(query.limit).for_each(|domino| _ = moves.list(vec![board.covering(domino)]));
        Ok(moves)
    }

    /// A strip too long to draw leaves shorter strips.
    fn strip_moves(&mut self, length: Int, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        let valued = self.strips.valued(length.clone(), budget)?;
        let heap = MoveQuery { position: &Position::Heap(length), finding: &valued, ..*query };
        let mut moves = self.strips.solver(budget)?.moves(&heap, budget)?;
        let strips = |heaps: Vec<Position>| heaps.iter().map(|heap| Position::Text(format!("1x{heap}"))).collect();
        moves.listed = moves.listed.into_iter().map(strips).collect();
        Ok(moves)
    }
}

fn central_move(layout: Layout) -> Option<Position> {
    match layout {
        Layout::Drawn(board) => Some(board.covering(board.centre()?.try_into().ok()?)),
        Layout::Sides(rows, columns) => Some(Position::Text(format!("{rows}x{columns} without its central domino"))),
    }
}

impl CramBoards {
    fn find(&mut self, position: &Position, measure: Measure, budget: &Budget) -> Answer<Finding> {
        let layout = Layout::of(position)?;
        let (value, ground) = match (central_cells(&layout), layout) {
            (_, Layout::Sides(rows, columns)) if rows.is_one() || columns.is_one() => {
                (self.strips.valued(rows * columns, budget)?.value, Ground::Principle(Principle::CramStrip))
            }
            (Some(0), _) => (Int::ZERO, Ground::Principle(Principle::CramSymmetry)),
            (Some(2), _) if measure == Measure::Outcome => (Int::ONE, Ground::Principle(Principle::CramSymmetry)),
            _ if !self.computes => return Ok(None),
            (_, Layout::Sides(..)) => return Err(too_large()),
            (_, Layout::Drawn(board)) => {
                let mut total = 0;
                for region in board.regions() {
                    total ^= self.region_value(&board, &region, budget)?;
                }
                // The moves are worked out from the whole value.
                return Ok(Some(Finding::new(total, Measure::Grundy, Ground::Computed(sets::HOW))));
            }
        };
        Ok(Some(Finding::new(value, measure, ground)))
    }
}

impl Strategy for CramBoards {
    fn value(&mut self, _: &mut Knowledge, query: &mut Query) -> Answer<Finding> {
        self.find(query.position, query.measure, query.budget)
    }

    fn grundy_if_quick(
        &mut self,
        _: &mut Knowledge,
        &mut Query { position, budget, .. }: &mut Query,
    ) -> Answer<Finding> {
        let layout = Layout::of(position)?;
        if central_cells(&layout) != Some(2) {
            return self.find(position, Measure::Grundy, budget);
        }
        let is_awaited =
            matches!(&layout, Layout::Drawn(board) if board.rows * board.columns <= sets::MOST_AWAITED as usize);
        match self.find(
            position,
            Measure::Grundy,
            &if is_awaited { budget.clone() } else { budget.or_allowing(policy::EXTRA_EFFORT) },
        ) {
            Err(Failure::Undecided(undecided)) if undecided.stop != Some(Stop::Interrupted) => {
                self.find(position, Measure::Outcome, budget)
            }
            found => found,
        }
    }

    fn moves(&mut self, _: &mut Knowledge, query: &MoveQuery, budget: &Budget) -> Result<Moves, Failure> {
        let layout = Layout::of(query.position)?;
        let mut moves = match (&layout, &query.finding.ground) {
            (Layout::Sides(rows, columns), Ground::Principle(Principle::CramStrip)) => {
                self.strip_moves(rows * columns, query, budget)?
            }
            (Layout::Drawn(board), Ground::Computed(_)) => self.drawn_moves(board, query, budget)?,
            // A board that is 0 by symmetry may still have moves that win a sum, but another component has one too.
            (Layout::Drawn(board), _) if query.finding.value.is_zero() && self.computes => {
                match self.drawn_moves(board, query, &policy::LAST_LISTING.of(budget)) {
                    Ok(moves) => moves,
                    Err(_) => Moves { count: None, ..Moves::up_to(query.limit) },
                }
            }
            _ => Moves { count: None, ..Moves::up_to(query.limit) },
        };
        if moves.listed.is_empty() && query.target.is_zero() && central_cells(&layout) == Some(2) {
            central_move(layout).map(|after| moves.list(vec![after]));
        }
        Ok(moves)
    }
}
