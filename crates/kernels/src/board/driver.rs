//! Runs the search on one thread or several, and gives the table room between rounds.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use sprague_core::budget::{Budget, Progress, Stop};

use super::Board;
use super::bits::Bits;
use super::table::Transpositions;
use super::worker::{Notes, Pause, Team, Worker, taken_apart};

/// A search that has stored fewer positions than this is not worth starting threads for.
const WORTH_THREADS: usize = 1 << 12;

/// A search whose kind of board and width of set no longer show.
pub trait SetSearch: Send {
    fn value(&mut self, set: u128, budget: &Budget) -> Result<u32, Stop>;

    /// Much quicker than finding the value, where the answer is no.
    fn has_value(&mut self, set: u128, wanted: u32, budget: &Budget) -> Result<bool, Stop>;

    /// What each move takes, with the moves first whose results are nearly known.
    fn moves(&self, set: u128) -> Vec<u128>;

    fn positions_known(&self) -> usize;
}

pub struct BoardSearch<G: Board> {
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

fn narrowed<B: Bits>(set: u128) -> B {
    B::from_words(set.words())
}

impl<G: Board> SetSearch for BoardSearch<G> {
    fn value(&mut self, set: u128, budget: &Budget) -> Result<u32, Stop> {
        self.run(budget, |worker| worker.value(narrowed(set)))
    }

    fn has_value(&mut self, set: u128, wanted: u32, budget: &Budget) -> Result<bool, Stop> {
        self.run(budget, |worker| worker.has_value(narrowed(set), wanted))
    }

    fn moves(&self, set: u128) -> Vec<u128> {
        let (set, mut moves) = (narrowed(set), Vec::new());
        self.board.each_move(set, |taken| moves.push(taken));
        moves.sort_by_cached_key(|&taken| {
            let [[largest], [key], _] = taken_apart(&self.board, [set ^ taken]);
            (key != G::Set::EMPTY && self.table.get(key).is_none(), self.board.effort(taken, largest))
        });
        moves.into_iter().map(|taken| u128::from_words(taken.words())).collect()
    }

    fn positions_known(&self) -> usize {
        self.table.len()
    }
}
