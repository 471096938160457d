//! The certificate of a period that a sliding window proves. It names the window, and holds no values.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use sprague_core::budget::Budget;
use sprague_core::game::Halt;
use sprague_core::table::{Window, shallow_table};

use super::recompute::recompute;
use crate::law::Measure;
use crate::structure::Family;
use crate::{Attempt, ByWindow, Prover};

/// Sums of a few such numbers stay far from wrapping.
const LONGEST: usize = usize::MAX >> 4;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredWindow {
    mask: u16,
    common: [u8; 2],
    last_rare: usize,
    depth: usize,
}

impl StoredWindow {
    pub fn of(&Window { mask, common, last_rare, depth }: &Window) -> Self {
        StoredWindow { mask, common, last_rare, depth }
    }

    /// Computes every heap that the proof rests on. `announce` is told how many those are.
    pub fn attempt(
        &self,
        (preperiod, period): (usize, usize),
        prover: &mut Prover,
        announce: &dyn Fn(usize),
        budget: &Budget,
    ) -> Result<Attempt, Halt> {
        let StoredWindow { mask, common, last_rare, depth } = *self;
        let (mut window, open) = (Window { mask, common, last_rare, depth }, |reason: &str| Ok(Attempt::open(reason)?));
        let (Some(Family::TakeBreak(rules)), false) = (prover.family().cloned(), prover.game.misere) else {
            return open("its kind of proof does not apply to this law and these rules");
        };
        let Some(most) = window.most_taken(&rules.game).filter(|_| preperiod.max(period).max(depth) <= LONGEST) else {
            return open("its window does not fit the rules");
        };
        let (mut head, shallow_from) = (Vec::new(), window.least_head(most).max(rules.start));
        let len = |window: &Window| window.end(most, preperiod, shallow_from) + period;
        announce(len(&window));
        recompute(&prover.game, &rules, Measure::Grundy, &mut head, shallow_from, budget)?;
        let Ok(head) = head.into_iter().map(u16::try_from).collect::<Result<Vec<_>, _>>() else {
            return open("the values are too large for a window");
        };
        loop {
            match shallow_table(&rules.game, (window, most), &head, len(&window), budget)? {
                Ok(table) => {
                    let method = ByWindow { table: &Arc::new(table), window, shallow_from, preperiod, period };
                    return Ok(prover.prove(&method, budget)?);
                }
                // Heaps from before the window was first used may need more depth than the later ones.
                Err(heap) if heap >= shallow_from && window.depth < heap / 2 => window.depth = 4 * window.depth + 1,
                Err(heap) => return open(&format!("heap {heap} is rare")),
            }
        }
    }
}
