//! Runs the search on one thread or several, and gives the table room between rounds.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use sprague_core::budget::{Budget, Progress, Stop};

use super::bits::{Bits, Wide};
use super::table::Transpositions;
use super::worker::{Notes, Pause, Team, Worker};
use super::{Board, Parts};

/// A search that has stored fewer positions than this is not worth starting threads for.
const WORTH_THREADS: usize = 1 << 12;

/// A search whose kind of board and width of set no longer show.
pub trait SetSearch: Send {
    fn value(&mut self, set: Wide, budget: &Budget) -> Result<u32, Stop>;

    /// Much quicker than finding the value, where the answer is no.
    fn has_value(&mut self, set: Wide, wanted: u32, budget: &Budget) -> Result<bool, Stop>;

    /// What each move takes, with the moves first whose results are nearly known.
    fn moves(&self, set: Wide) -> Vec<Wide>;

    fn positions_known(&self) -> usize;
}

pub(super) struct BoardSearch<G: Board> {
    board: G,
    table: Transpositions<G::Set>,
    notes: Vec<Notes<G::Set>>,
}

impl<G: Board> BoardSearch<G> {
    pub fn new(board: G) -> Self {
        BoardSearch { board, table: Transpositions::new(), notes: Vec::new() }
    }

    /// A search that starts again soon gets back to where it was, since the table holds all that it found.
    fn run<T: Send>(
        &mut self,
        budget: &Budget,
        task: impl Fn(&mut Worker<G>) -> Result<T, Pause> + Sync,
    ) -> Result<T, Stop> {
        loop {
            let threads = if self.table.len() < WORTH_THREADS { 1 } else { budget.threads() };
            while self.notes.len() < threads {
                budget.check()?;
                self.notes.push(Notes::new());
            }
            self.notes[..threads].iter_mut().for_each(|notes| notes.suit(self.table.len() / threads, budget));
            let team = Team::new(threads);
            let result = Mutex::new(None);
            budget.share_out(threads, self.notes[..threads].iter_mut(), |notes| {
                let ended = task(&mut Worker::new(&self.board, &self.table, &team, notes, budget));
                // Only the first to end has something to say.
                if !team.is_done.swap(true, Relaxed) {
                    *result.lock().unwrap_or_else(PoisonError::into_inner) = Some(ended);
                }
                Ok(())
            })?;
            match result.into_inner().unwrap_or_else(PoisonError::into_inner) {
                Some(Ok(answer)) => return Ok(answer),
                Some(Err(Pause::Stop(stop))) => return Err(stop),
                _ => self.table.make_room(budget)?,
            }
            budget.report(Progress { done: self.table.len() as u64, total: None });
        }
    }
}

impl<G: Board> SetSearch for BoardSearch<G> {
    fn value(&mut self, set: Wide, budget: &Budget) -> Result<u32, Stop> {
        self.run(budget, |worker| worker.value(set.resized()))
    }

    fn has_value(&mut self, set: Wide, wanted: u32, budget: &Budget) -> Result<bool, Stop> {
        self.run(budget, |worker| worker.has_value(set.resized(), wanted))
    }

    fn moves(&self, set: Wide) -> Vec<Wide> {
        let (set, mut moves) = (set.resized(), Vec::new());
        self.board.each_move(set, |played| moves.push(played));
        moves.sort_by_cached_key(|&played| {
            let Parts { largest, key, .. } = self.board.parts(self.board.after(set, played));
            (key != G::Set::EMPTY && self.table.get(key).is_none(), self.board.effort(played, largest))
        });
        moves.into_iter().map(|played| (set ^ self.board.after(set, played)).resized()).collect()
    }

    fn positions_known(&self) -> usize {
        self.table.len()
    }
}
