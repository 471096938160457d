//! Games with a few moves that leave two heaps and none that leave three: sparse where that works, else dense.

use sprague_core::budget::Stop;
use sprague_core::game::{IntExt, TakeBreak};
use sprague_core::table::Values;

use super::cycle_meter::CycleMeter;
use super::dense::Dense;
use super::moves::{Moves, horizon_for};
use super::simd::with_simd;
use super::sparse::{self, Sparse};
use super::tuning::Tuning;

pub struct Splitting {
    moves: Moves,
    dense: Dense,
    sparse: Option<Sparse>,
}

impl Splitting {
    /// `None` if the game is not one for these kernels.
    pub fn new(game: &TakeBreak, tuning: &Tuning) -> Option<Self> {
        let [.., two, three] = &game.leaving;
        let small = |amount: sprague_core::game::Int| amount.to_usize().filter(|&amount| amount <= sparse::MOST_TAKEN);
        let few = two.bound().and_then(small).is_some() && !two.is_empty() && three.is_empty();
        let sparse = game.most_taken().and_then(small).map(|most_taken| Sparse::new(most_taken, tuning));
        few.then(|| Splitting { moves: Moves::default(), dense: Dense::default(), sparse })
    }

    pub fn extend(
        &mut self,
        game: &TakeBreak,
        values: &mut Values,
        len: usize,
        tuning: &Tuning,
        meter: &mut CycleMeter,
    ) -> Result<(), Stop> {
        while values.len() < len {
            if values.len() >= self.moves.horizon {
                self.moves = Moves::new(game, horizon_for(values.len(), len), meter.budget)?;
            }
            with_simd!(tuning.backend, simd => {
                let advanced = match &mut self.sparse {
                    Some(sparse) => sparse.advance(simd, &self.moves, values, len, tuning, meter)?,
                    None => false,
                };
                if !advanced {
                    self.dense.step(simd, &self.moves, values, tuning, meter)?;
                }
            });
        }
        Ok(())
    }
}
