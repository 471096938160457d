//! What Cram and Node Kayles share: searches on sets of bits, and paths, which are heaps of an octal game.

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Int, IntExt, Position};
use sprague_games::catalog::{LoadOptions, load_game};
use sprague_kernels::board::{Bits, SetSearch, Wide};
use sprague_proof::law::Measure;

use crate::finding::Finding;
use crate::policy::{self, PATIENCE};
use crate::{Failure, Options, Solver, Undecided};

pub const HOW: &str = "Computed by a search that divides positions into components and remembers their values.";
/// A set of more members may be hopeless, so without a limit it gets only the usual patience.
pub const MOST_AWAITED: u32 = 48;
const MOST_KEPT: usize = 4;

/// The last few searches, so that the moves of a position find the table that its value filled.
pub struct Searches<K>(Vec<(K, Box<dyn SetSearch>)>);

impl<K: PartialEq> Searches<K> {
    pub fn new() -> Self {
        Searches(Vec::new())
    }

    pub fn get(&mut self, key: K, make: impl FnOnce() -> Option<Box<dyn SetSearch>>) -> Option<&mut dyn SetSearch> {
        let entry = match self.0.iter().position(|(known, _)| *known == key) {
            Some(at) => self.0.remove(at),
            None => (key, make()?),
        };
        self.0.truncate(MOST_KEPT - 1);
        self.0.insert(0, entry);
        Some(&mut *self.0[0].1)
    }
}

/// The budget of a search on this many cells or vertices.
pub fn allowed_for(members: usize, budget: &Budget) -> Budget {
    if members <= MOST_AWAITED as usize { budget.clone() } else { budget.or_allowing(PATIENCE) }
}

pub fn value(search: &mut dyn SetSearch, set: Wide, budget: &Budget) -> Result<u32, Failure> {
    search.value(set, &allowed_for(set.count() as usize, budget)).map_err(|stop| {
        let solved = search.positions_known();
        let notes = Vec::from_iter((solved > 0).then(|| format!("{solved} positions were solved")));
        Undecided { stop: Some(stop), notes }.into()
    })
}

/// What the moves to the value `target` take, and whether these are all. Once it has one, it seeks others only until
/// `most_known` positions are known.
pub fn moves(
    search: &mut dyn SetSearch,
    set: Wide,
    target: &Int,
    most_known: usize,
    budget: &Budget,
) -> Result<(Vec<Wide>, bool), Stop> {
    let (mut found, mut allowed) = (Vec::new(), allowed_for(set.count() as usize, budget));
    let Ok(target) = u32::try_from(target) else { return Ok((found, true)) };
    for taken in search.moves(set) {
        if !found.is_empty() && search.positions_known() > most_known {
            return Ok((found, false));
        }
        match search.has_value(set ^ taken, target, &allowed) {
            Ok(false) => {}
            Ok(true) => {
                found.push(taken);
                allowed = policy::LAST_LISTING.of(&allowed);
            }
            Err(stop) if stop == Stop::Interrupted => return Err(stop),
            Err(_) => return Ok((found, false)),
        }
    }
    Ok((found, true))
}

/// The solver of the octal game that is played on paths, made when it is first needed.
pub struct Paths {
    code: &'static str,
    solver: Option<Box<Solver>>,
}

impl Paths {
    pub fn new(code: &'static str) -> Self {
        Paths { code, solver: None }
    }

    pub fn solver(&mut self, budget: &Budget) -> Result<&mut Solver, Failure> {
        let solver = match self.solver.take() {
            Some(solver) => solver,
            None => {
                let game = load_game(self.code, &LoadOptions::default(), budget)?;
                Box::new(Solver::new(game, Options { strict: true, ..Options::default() }, budget))
            }
        };
        Ok(self.solver.insert(solver))
    }

    pub fn valued(&mut self, length: impl Into<Int>, budget: &Budget) -> Result<Finding, Failure> {
        self.solver(budget)?.value(&Position::heap(length), Measure::Grundy, budget)
    }

    pub fn value(&mut self, length: usize, budget: &Budget) -> Result<u32, Failure> {
        Ok(self.valued(length, budget)?.value.to_u64().unwrap_or_default() as u32)
    }
}
