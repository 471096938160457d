//! Which moves the rules allow, even where there are too many to list.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Game, Halt, Int, IntExt, Position, Status};
use sprague_proof::Induction;
use sprague_proof::law::Symbolic;
use sprague_proof::structure::Predicate;
use sprague_proof::theorem::{Theorem, catalogued, is_chomp};

/// For listing the moves, before other ways are tried.
const GLANCE: Work = Work::millis(200);
/// For each of the other ways, and for listing once they have failed.
const PATIENCE: Work = Work::seconds(3);

/// A move that leaves more components is hard to read.
pub const FEW_PARTS: usize = 3;

/// Some of the moves of a position.
pub struct Sample {
    pub options: Vec<Vec<Position>>,
    pub is_all: bool,
}

pub struct Referee {
    game: Game,
    pub is_chomp: bool,
    /// Heap 0 is legal and has no moves, so it may be written or left out.
    zero_is_nothing: bool,
    induction: Option<Induction>,
    theorem: Option<Arc<dyn Theorem>>,
}

/// `None` if a limit was reached.
fn within_limits<T>(result: Result<T, Halt>) -> Result<Option<T>, Halt> {
    match result {
        Err(Halt::Stop(stop)) if stop != Stop::Interrupted => Ok(None),
        result => result.map(Some),
    }
}

impl Referee {
    pub fn new(game: &Game, budget: &Budget) -> Self {
        let program = game.program();
        let mut referee = Referee {
            game: game.clone(),
            is_chomp: program.is_some_and(is_chomp),
            zero_is_nothing: false,
            induction: Induction::new(game, budget).ok(),
            theorem: program.and_then(catalogued),
        };
        let zero = &Position::heap(0);
        referee.zero_is_nothing = game.shape().arity() == Some(1)
            && matches!(game.rules.status(zero, &mut budget.meter()), Ok(Status::Open | Status::End))
            && referee.any_move(zero, &budget.allowing(PATIENCE), |_| true) == Ok(false);
        referee
    }

    pub fn is_nothing(&self, part: &Position) -> bool {
        self.zero_is_nothing && *part == Position::heap(0)
    }

    /// Two moves are the same if this is.
    pub fn essence(&self, parts: &[Position]) -> Vec<Position> {
        let mut parts: Vec<Position> = parts.iter().filter(|part| !self.is_nothing(part)).cloned().collect();
        parts.sort();
        parts
    }

    /// Visits the legal moves until one is wanted, even those that let the other player win at once.
    fn any_move(
        &self,
        from: &Position,
        budget: &Budget,
        mut is_wanted: impl FnMut(&[Position]) -> bool,
    ) -> Result<bool, Halt> {
        let (rules, meter, mut is_found) = (&self.game.rules, &mut budget.meter(), false);
        if rules.status(from, meter)? != Status::Open {
            return Ok(false);
        }
        let listed = rules.each_option(from, &mut budget.meter(), &mut |parts| {
            for part in parts {
                if rules.status(part, meter)? == Status::Illegal {
                    return Ok(());
                }
            }
            is_found = is_wanted(parts);
            // An error is the only way to end the visit.
            if is_found { Err(Stop::Interrupted.into()) } else { Ok(()) }
        });
        if is_found { Ok(true) } else { listed.map(|()| false) }
    }

    pub fn sample(&mut self, from: &Position, most: usize, budget: &Budget) -> Result<Sample, Halt> {
        let mut options: Vec<Vec<Position>> = Vec::new();
        for work in [GLANCE, PATIENCE] {
            let has_more = within_limits(self.any_move(from, &budget.allowing(work), |parts| {
                let parts = self.essence(parts);
                let is_new = !options.contains(&parts);
                let is_extra = is_new && options.len() == most;
                options.extend((is_new && !is_extra).then_some(parts));
                is_extra
            }))?;
            if has_more != Some(false) && options.iter().all(|parts| parts.len() > FEW_PARTS) {
                options.extend(self.small_step(from, budget)?);
            }
            if has_more.is_some() || !options.is_empty() {
                return Ok(Sample { options, is_all: has_more == Some(false) });
            }
        }
        Ok(Sample { options, is_all: false })
    }

    /// A move that lowers one number by 1, for rules that are slow to give a short move.
    fn small_step(&mut self, from: &Position, budget: &Budget) -> Result<Option<Vec<Position>>, Halt> {
        const MOST_TRIED: usize = 8;
        let numbers = from.numbers();
        for at in (0..numbers.len()).filter(|&at| numbers[at].positive()).take(MOST_TRIED) {
            let mut lowered = numbers.to_vec();
            lowered[at] -= Int::ONE;
            let to = vec![if let Position::List(_) = from { Position::List(lowered) } else { Position::at(lowered) }];
            if self.without_listing(from, &self.essence(&to), budget)? == Some(true) {
                return Ok(Some(to));
            }
        }
        Ok(None)
    }

    /// `None` if no such move was found, but not all could be tried.
    pub fn allows(&mut self, from: &Position, to: &[Position], budget: &Budget) -> Result<Option<bool>, Halt> {
        let to = self.essence(to);
        let by_listing = |referee: &Self, work: Work| {
            within_limits(referee.any_move(from, &budget.allowing(work), |parts| referee.essence(parts) == to))
        };
        let mut verdict = by_listing(self, GLANCE)?;
        if verdict.is_none() {
            verdict = self.without_listing(from, &to, budget)?;
        }
        verdict.map_or_else(|| by_listing(self, PATIENCE), |verdict| Ok(Some(verdict)))
    }

    /// `to` is the essence of a move.
    pub(super) fn without_listing(
        &mut self,
        from: &Position,
        to: &[Position],
        budget: &Budget,
    ) -> Result<Option<bool>, Halt> {
        let (rules, meter) = (&self.game.rules, &mut budget.meter());
        let mut is_possible = rules.status(from, meter)? == Status::Open;
        for part in to {
            is_possible &= rules.status(part, meter)? != Status::Illegal;
        }
        if !is_possible {
            return Ok(Some(false));
        }
        if let Some(verdict) = self.theorem.as_ref().and_then(|theorem| theorem.allows(from.numbers(), to)) {
            return Ok(Some(verdict));
        }
        if let Some(verdict) = within_limits(self.by_automata(from, to, &budget.allowing(PATIENCE)))?.flatten() {
            return Ok(Some(verdict));
        }
        let Some(program) = self.game.program() else { return Ok(None) };
        let is_move = |parts: &[Position]| self.essence(parts) == to;
        Ok(within_limits(
            crate::find_move(program, (from, to), &is_move, false, &budget.allowing(PATIENCE))
                .map(|found| found.is_some()),
        )?
        .filter(|&is_found| is_found))
    }

    fn by_automata(&mut self, from: &Position, to: &[Position], budget: &Budget) -> Result<Option<bool>, Halt> {
        const MOST_PARTS: usize = 5;
        let Some(induction) = &mut self.induction else { return Ok(None) };
        let Some(numeration) = induction.numeration_for(&Symbolic::Predicate(Predicate::truth(true))) else {
            return Ok(None);
        };
        let rules = &induction.machine(numeration, budget)?.moves;
        if rules.iter().any(|rule| rule.parts.len() > MOST_PARTS) {
            return Ok(None);
        }
        let fits = |parts: usize| parts == to.len() || parts > to.len() && self.zero_is_nothing;
        let rules = rules.iter().filter(|rule| fits(rule.parts.len()));
        let rules = rules.map(|rule| Ok((rule, rule.dfa_from(from.numbers(), budget)?)));
        Ok(Some(rules.collect::<Result<Vec<_>, Halt>>()?.iter().any(|(rule, options)| {
            let mut parts = to.to_vec();
            parts.resize(rule.parts.len(), Position::heap(0));
            in_some_order(&mut parts, 0, &|parts| {
                let values: Vec<Int> = [from].into_iter().chain(parts).flat_map(Position::numbers).cloned().collect();
                // A coordinate that the rule leaves alone has no track of its own.
                let mut variables = rule.parts.iter().flatten().zip(&values[from.numbers().len()..]);
                variables.all(|(&variable, value)| values[variable] == *value) && options.run(&values) == 1
            })
        })))
    }
}

/// Tries every order of the parts after the first `fixed`.
fn in_some_order(parts: &mut [Position], fixed: usize, fits: &dyn Fn(&[Position]) -> bool) -> bool {
    if fixed == parts.len() {
        return fits(parts);
    }
    (fixed..parts.len()).any(|at| {
        parts.swap(fixed, at);
        let is_found = in_some_order(parts, fixed + 1, fits);
        parts.swap(fixed, at);
        is_found
    })
}
