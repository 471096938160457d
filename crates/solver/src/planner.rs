//! Everything known about one game, and the order in which ways of knowing more are tried.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Game, Halt, Int, IntExt, Moves, Position};
use sprague_proof::law::{Closed, Evidence, Form, Law, Measure};
use sprague_proof::structure::{Family, Obstacle, Relations, recognise};
use sprague_proof::{Prover, classical_law};

use super::descent::length_of_play;
use super::direct::Searcher;
use super::heap_moves::{HeapValues, heap_moves};
use super::heap_tables::HeapTables;
use super::laws::{BEYOND_TABLES, Laws};
use super::moves::wythoff_moves;
use super::{Failure, Method, Options, Undecided, attempt};

/// What one position may take when no limit is given: a search for a law, and half as much again.
pub const PATIENCE: Work = Work::seconds(15);
/// For a result that is welcome but not needed.
pub const EXTRA_WORK: Work = Work::seconds(1);

/// Where a value came from.
#[derive(Clone, Debug)]
pub enum Basis {
    Search,
    Table,
    Law(Arc<Law>),
}

impl Basis {
    pub fn evidence(&self) -> Evidence {
        if let Basis::Law(law) = self { law.evidence } else { Evidence::Computed }
    }

    pub fn checked_to(&self) -> Option<u64> {
        if let Basis::Law(law) = self { law.checked_to } else { None }
    }
}

#[derive(Clone, Debug)]
pub struct Valued {
    pub value: Int,
    pub measure: Measure,
    pub basis: Basis,
}

pub struct Planner {
    pub game: Game,
    pub options: Options,
    pub(super) prover: Option<Result<Prover, Obstacle>>,
    pub(super) tables: Option<HeapTables>,
    pub(super) searcher: Searcher,
    pub(super) laws: Laws,
    /// For each measure, the smallest size at which a quick look came to nothing.
    too_large: [Option<Int>; 2],
    given_up: [Option<GivenUp>; 2],
}

/// A long computation that came to nothing, so that a batch need not repeat it for each line.
struct GivenUp {
    /// Of play from its position.
    length: Int,
    allowed: Work,
    stop: Stop,
}

impl Planner {
    pub fn new(game: Game, options: Options, budget: &Budget) -> Self {
        let program = game.program().filter(|_| options.method != Method::Brute);
        let relations = program.map(|program| Relations::of(program, budget));
        let family = relations.as_ref().and_then(|relations| {
            recognise(relations.as_ref().ok()?, game.shape(), &budget.share(0.25).allowing(EXTRA_WORK))
        });
        let prover =
            program.zip(relations).map(|(program, relations)| Ok(Prover::new(relations?, program, game.misere)));
        let mut laws = Laws::new(program.and_then(|program| Relations::of_positions(program, budget).ok()));
        if let Some(law) = family.as_ref().and_then(|family| classical_law(family, game.misere)) {
            laws.learn(law);
        }
        let searcher = Searcher::new(&game, options.method, family.as_ref());
        let tables = match family {
            // A table of misere outcomes relies on every large heap having a move.
            Some(Family::TakeBreak(rules)) if game.misere && rules.game.leaving[1].is_empty() => None,
            Some(Family::TakeBreak(rules)) => Some(HeapTables::new(*rules, game.misere)),
            _ => None,
        };
        Planner { searcher, game, options, prover, tables, laws, too_large: [None, None], given_up: [None, None] }
    }

    /// Whether every heap plays a subtraction game, whatever the other heaps are.
    pub fn subtracts(&self) -> bool {
        !self.game.rules.cancels()
            && self.tables.as_ref().is_some_and(|tables| tables.rules.subtraction_set().is_some())
    }

    /// The value of a position that is legal and not won at once. Misere play has outcomes only.
    pub fn value(&mut self, position: &Position, measure: Measure, budget: &Budget) -> Result<Valued, Failure> {
        if self.options.method == Method::Brute {
            let found = attempt(self.computed(position, measure, budget))?;
            return found.map_err(|stop| self.undecided(Some(stop), measure).into());
        }
        let budget = &budget.or_allowing(PATIENCE);
        if let Some(found) = self.value_if_quick(position, measure, budget)? {
            return Ok(found);
        }
        let computes = self.options.method == Method::Auto;
        // A table that is on its way to the position is also the best search for its period.
        let table_is_best =
            self.tables.as_ref().is_some_and(|tables| tables.theorem.is_some() && tables.plan(measure).is_some());
        let mut stop = None;
        if !(computes && table_is_best && position.size().bits() <= 27) {
            stop = self.search_for_law(measure, &budget.share(if computes { 2.0 / 3.0 } else { 0.9 }))?;
        }
        let law = self.law_at(position, measure, &budget.share(0.2))?;
        if computes && self.laws.proved(measure).is_none() {
            match self.computed_at_length(position, measure, law.as_deref(), budget)? {
                Ok(found) => return Ok(found),
                Err(reached) => stop = Some(reached),
            }
        }
        match law {
            Some(law) => Ok(by_law(law, position, measure, budget)?),
            None => Err(self.undecided(stop, measure).into()),
        }
    }

    /// The last try at an exact value. It gets the same budget with a conjecture as without one.
    fn computed_at_length(
        &mut self,
        position: &Position,
        measure: Measure,
        conjecture: Option<&Law>,
        budget: &Budget,
    ) -> Result<Result<Valued, Stop>, Halt> {
        const CHEAPEST_POSITION: Work = Work::nanos(2);
        let (budget, size) = (&budget.share(0.9), position.size());
        let left = budget.left().unwrap_or(Work::ENDLESS);
        let length = (size.bits() > 24).then(|| length_of_play(&*self.game.rules, position, budget)).flatten();
        if let Some((given_up, length)) = self.given_up[measure as usize].as_ref().zip(length.as_ref())
            && length * 4 >= given_up.length
            && left / 2 <= given_up.allowed
        {
            return Ok(Err(given_up.stop));
        }
        // A table may prove a period long before it gets to the position.
        let may_repeat = self.tables.as_ref().is_some_and(|tables| {
            tables.theorem.is_some() && tables.rules.game.most_taken().is_some_and(|most| most <= BEYOND_TABLES.into())
        });
        let is_hopeless = !may_repeat && length.as_ref().is_some_and(|it| *it > left.affords(CHEAPEST_POSITION).into());
        if let Some(law) = conjecture.filter(|_| !is_hopeless) {
            let sentence = || law.text(self.game.rules.coordinates().unwrap_or_default());
            budget.notify(|| format!("a conjecture says that {}; the exact computation goes on", sentence()));
        }
        let allowed = if is_hopeless { budget.allowing(EXTRA_WORK / 4) } else { budget.clone() };
        let found = attempt(self.computed(position, measure, &allowed))?;
        if let (Err(stop), Some(length)) = (&found, length) {
            self.given_up[measure as usize] = Some(GivenUp { length, allowed: left, stop: *stop });
        }
        Ok(found)
    }

    pub fn grundy_if_quick(&mut self, position: &Position, budget: &Budget) -> Result<Option<Valued>, Failure> {
        match self.options.method {
            Method::Brute => self.value(position, Measure::Grundy, budget).map(Some),
            _ => Ok(self.value_if_quick(position, Measure::Grundy, budget)?),
        }
    }

    /// The value, if a proved law is at hand or a short computation finds it.
    fn value_if_quick(
        &mut self,
        position: &Position,
        measure: Measure,
        budget: &Budget,
    ) -> Result<Option<Valued>, Halt> {
        if let Some(law) = self.laws.proved(measure) {
            return by_law(law.clone(), position, measure, budget).map(Some);
        }
        let size = position.size();
        let hopeless = self.too_large[measure as usize].as_ref().is_some_and(|too_large| size >= *too_large);
        if self.options.method == Method::Law || hopeless {
            return Ok(None);
        }
        let work = match size.bits() {
            ..=11 => EXTRA_WORK,
            12..=24 => EXTRA_WORK / 4,
            _ => EXTRA_WORK / 25,
        };
        let found = attempt(self.computed(position, measure, &budget.share(0.4).allowing(work)))?.ok();
        if found.is_none() {
            self.too_large[measure as usize] = Some(size);
        }
        Ok(found)
    }

    /// The Grundy value of a position whose outcome is known, if a little more work finds it.
    pub fn grundy_as_extra(
        &mut self,
        position: &Position,
        outcome: &Valued,
        budget: &Budget,
    ) -> Result<Option<Valued>, Halt> {
        if outcome.value.is_zero() {
            return Ok(None);
        }
        let brief = &budget.share(0.3).allowing(EXTRA_WORK);
        if !matches!(outcome.basis, Basis::Law(_))
            && let Ok(found) = attempt(self.computed(position, Measure::Grundy, brief))?
        {
            return Ok(Some(found));
        }
        self.search_for_law(Measure::Grundy, brief)?;
        let law = self.law_at(position, Measure::Grundy, &budget.share(0.2))?;
        Ok(law.and_then(|law| by_law(law, position, Measure::Grundy, budget).ok()))
    }

    /// By a table or by search, or by a period that the table proves on the way.
    fn computed(&mut self, position: &Position, measure: Measure, budget: &Budget) -> Result<Valued, Halt> {
        let heap = position.numbers().first().and_then(Int::to_usize).unwrap_or(usize::MAX);
        if let Some(tables) = &mut self.tables
            && tables.plan(measure).is_some_and(|(_, searched)| heap >= searched)
        {
            if let Some(law) = tables.grow(measure, heap.saturating_add(1), true, &mut self.searcher, budget)? {
                return by_law(self.laws.learn(law), position, measure, budget);
            }
            if let Some(column) = tables.column(measure) {
                return Ok(Valued { value: measure.of(column.get(heap).into()), measure, basis: Basis::Table });
            }
        }
        let value = self.searcher.value(std::slice::from_ref(position), budget)?;
        Ok(Valued { value: measure.of(value.into()), measure, basis: Basis::Search })
    }

    /// The moves that give the position the value `target`; for an outcome, that must be 0.
    pub fn moves(
        &mut self,
        position: &Position,
        valued: &Valued,
        target: &Int,
        limit: usize,
        budget: &Budget,
    ) -> Result<Moves, Halt> {
        let mut moves = Moves::up_to(limit);
        let tables = self.tables.as_ref().filter(|tables| position.numbers()[0] >= tables.rules.start.into());
        let values = tables.and_then(|tables| match &valued.basis {
            Basis::Law(law) => HeapValues::of(law, &tables.rules),
            Basis::Table => tables.column(valued.measure).map(|column| column.values()),
            Basis::Search => None,
        });
        if let Some((tables, values)) = tables.zip(values) {
            let nothing = u8::from(self.game.misere).into();
            heap_moves(&tables.rules, &values, (&position.numbers()[0], target, &nothing), &mut moves, budget)?;
            return Ok(moves);
        }
        match &valued.basis {
            Basis::Law(law) if matches!(law.form, Form::Closed(Closed::Wythoff)) => {
                wythoff_moves(position.numbers(), &mut moves);
            }
            Basis::Law(law) => self.moves_by_law(law, position, target, &mut moves, budget)?,
            _ => self.searcher.moves(position, valued.measure, target, &mut moves, budget)?,
        }
        Ok(moves)
    }

    pub(super) fn undecided(&self, stop: Option<Stop>, measure: Measure) -> Undecided {
        let mut notes = Vec::new();
        match self.tables.as_ref().and_then(|tables| tables.column(measure)).filter(|column| column.len() > 0) {
            Some(column) => notes.push(format!("heaps up to {} were computed", column.len() - 1)),
            None if self.options.method != Method::Law && self.searcher.positions_known() > 0 => {
                notes.push(format!("{} positions were solved", self.searcher.positions_known()))
            }
            None => {}
        }
        if self.options.method != Method::Brute {
            let has_laws = self.game.shape().arity().and(self.game.rules.coordinates()).is_some();
            notes.push(match &self.laws.dropped_guess {
                _ if !has_laws => "laws are searched for only in games on numbers and tuples".to_owned(),
                _ if self.options.strict || self.laws.get(measure).is_some() => "no law was proved".to_owned(),
                Some(dropped) => dropped.clone(),
                None => "no law was found".to_owned(),
            });
            notes.extend(self.laws.obstacle.as_ref().map(|halt| format!("the search for a law ended: {halt}")));
        }
        Undecided { stop, notes }
    }
}

/// A law of Grundy values answers for outcomes too.
fn by_law(law: Arc<Law>, position: &Position, measure: Measure, budget: &Budget) -> Result<Valued, Halt> {
    Ok(Valued { value: measure.of(law.value(position, &mut budget.meter())?), measure, basis: Basis::Law(law) })
}
