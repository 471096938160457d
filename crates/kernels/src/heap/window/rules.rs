//! What a window needs of a game, and the choice of a window for a table.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{IntExt, TakeBreak};
use sprague_core::table::{Marks, Values, Window, with_cells};

use crate::heap::cycle_meter::CycleMeter;
use crate::heap::moves::Moves;
use crate::heap::sparse::{Census, MOST_RARE, MOST_TAKEN, Rarity};
use crate::heap::stencil::CHUNK;
use crate::heap::tuning::Tuning;

#[derive(Clone)]
pub struct Rules {
    pub(super) game: Arc<TakeBreak>,
    pub(super) moves: Arc<Moves>,
    pub(super) most_taken: usize,
    /// The first heap that follows the regular moves.
    start: usize,
    pub(super) tuning: Tuning,
}

impl Rules {
    /// `None` if the game is not one for the sparse kernel.
    pub fn new(game: &TakeBreak, start: usize, tuning: Tuning) -> Option<Self> {
        let splits_in_two = !game.leaving[2].is_empty() && game.leaving[3].is_empty();
        let most_taken = game.most_taken()?.to_usize().filter(|&most| splits_in_two && most <= MOST_TAKEN)?;
        let moves = Arc::new(Moves::new(game, most_taken + 1, &Budget::unlimited()).ok()?);
        Some(Rules { game: Arc::new(game.clone()), moves, most_taken, start, tuning })
    }

    /// A window for `values`, if they are `calm_ratio` times as many as those up to the last rare heap.
    pub fn window(&self, values: &Values, calm_ratio: usize, budget: &Budget) -> Result<Option<Window>, Stop> {
        let (len, mut census) = (values.len(), Census::default());
        with_cells!(values, cells => {
            if !census.count(cells, &mut CycleMeter::new(budget, len))? {
                return Ok(None);
            }
            let best = Rarity::best(&census.counts, &self.moves.splits).filter(|&(_, rare)| rare <= MOST_RARE as u64);
            let Some((rarity, rare)) = best.filter(|_| values.get(0) < census.counts.len() as u32) else { return Ok(None) };
            let early = rarity.rare_heaps(cells, 1..len / calm_ratio);
            let (count, last_rare) = early.fold((0, 0), |(count, _), heap| (count + 1, heap));
            let window = rarity.window(last_rare, last_rare.max(self.tuning.first_depth.min(len / 4)));
            Ok((count == rare && self.fits(&window, len)).then_some(window))
        })
    }

    /// The heaps before the first mark.
    pub(super) fn head(&self, window: &Window) -> usize {
        self.least_head(window).max(self.start)
    }

    /// That many do where the first heaps have the regular values. The kernel cannot start within a chunk of heap 0.
    pub(super) fn least_head(&self, window: &Window) -> usize {
        window.least_head(self.most_taken).max(CHUNK + 1)
    }

    /// The latest heaps that a splice holds at least.
    pub(super) fn kept(&self, window: &Window) -> usize {
        (window.depth + self.most_taken).max(CHUNK)
    }

    /// Whether a table of `len` heaps is long enough for a splice.
    pub(super) fn fits(&self, window: &Window, len: usize) -> bool {
        self.head(window).max(window.depth + 2 + self.kept(window)) <= len
    }

    pub(super) fn most_marks(&self, marks: &Marks) -> usize {
        marks.affordable().min(self.tuning.most_marks)
    }
}
