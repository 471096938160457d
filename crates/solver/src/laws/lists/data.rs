//! The examples that guesses are fitted to and tested on, each with its computed value.
//!
//! They all come from accepted inputs and from play after those. Each length gets its share of the work, and its items
//! grow for as long as the search finds their values cheaply.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashSet};
use sprague_compile::WON;
use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Diagnostic, Halt, Position, Status};
use sprague_core::search::WholeSums;

use super::draws::Draws;
use super::effort;
use super::layout::{example_of, smallest_first};
use super::subject::Subject;
use crate::direct::Searcher;
use crate::guess::lists::{Example, LARGEST_ITEM, LONGEST_ROW};

/// Lengths, with their shares of the work.
const LENGTHS: [(usize, u64); 17] = [
    (0, 1),
    (1, 3),
    (2, 8),
    (3, 12),
    (4, 12),
    (5, 12),
    (6, 10),
    (7, 8),
    (8, 6),
    (9, 4),
    (10, 4),
    (11, 2),
    (12, 2),
    (13, 1),
    (16, 1),
    (19, 1),
    (26, 1),
];
const LONGEST_ENUMERATED: usize = 6;
const ENUMERATED: usize = 60;
const MOST_REFUSED: usize = 500;
const USUAL_TOP: i64 = 500;
const DRAWS_PER_TOP: usize = 8;
const LONGEST_PLAY: usize = 40;
const MOST_EXAMPLES: usize = 1 << 17;

#[derive(Default)]
pub struct Examples {
    pub all: Vec<Example>,
    seen: FxHashSet<u64>,
}

impl Examples {
    fn add(&mut self, case: &Position, value: u32) {
        let is_new = self.all.len() < MOST_EXAMPLES && self.seen.insert(FxBuildHasher.hash_one(case));
        self.all.extend(is_new.then(|| example_of(case)).flatten().map(|example| Example { value, ..example }));
    }
}

/// How far the inputs of one length have come.
#[derive(Clone, Copy)]
struct Frontier {
    length: usize,
    share: u64,
    spent: Work,
    top: i64,
    cheap_draws: usize,
}

pub struct Data {
    inputs: Examples,
    positions: Examples,
    /// The first that the rules had.
    pub fault: Option<Diagnostic>,
    pub spent: Work,
    draws: Draws,
    frontiers: Vec<Frontier>,
    largest_top: i64,
    /// For misere play of the several components of a `start`.
    sums: WholeSums,
}

/// Only an interruption and endless play are more than the end of one attempt.
pub fn tried<T>(result: Result<T, Halt>) -> Result<Option<T>, Stop> {
    match result {
        Err(Halt::Stop(stop @ (Stop::Interrupted | Stop::Endless))) => Err(stop),
        other => Ok(other.ok()),
    }
}

impl Data {
    pub fn new(subject: &Subject) -> Self {
        let constants = subject.constants();
        let near =
            constants.iter().filter(|&&it| it < LONGEST_ROW as i64).flat_map(|&it| [it as usize, it as usize + 1]);
        let mut lengths: Vec<(usize, u64)> = LENGTHS.into_iter().chain(near.map(|length| (length, 1))).collect();
        lengths.sort_by_key(|it| it.0);
        lengths.dedup_by_key(|it| it.0);
        let frontier = |(length, share)| Frontier { length, share, spent: Work::default(), top: 1, cheap_draws: 0 };
        Data {
            inputs: Examples::default(),
            positions: Examples::default(),
            fault: None,
            spent: Work::default(),
            draws: Draws::new(subject, 1),
            frontiers: lengths.into_iter().map(frontier).collect(),
            largest_top: constants.last().map_or(0, |it| it.saturating_mul(4)).clamp(USUAL_TOP, LARGEST_ITEM / 2),
            sums: WholeSums::default(),
        }
    }

    /// New ones come last.
    pub fn cases(&self, subject: &Subject) -> &[Example] {
        if subject.of_starts { &self.inputs.all } else { &self.positions.all }
    }

    pub fn positions(&self) -> &[Example] {
        &self.positions.all
    }

    pub fn inputs(&self) -> &[Example] {
        &self.inputs.all
    }

    /// Of a sum: its value, or [`WON`]. `None` if it is illegal.
    pub fn value(
        &mut self,
        subject: &Subject,
        searcher: &mut Searcher,
        parts: &[Position],
        budget: &Budget,
    ) -> Result<Option<u32>, Halt> {
        let rules = &*subject.game.rules;
        let statuses: Vec<Status> =
            parts.iter().map(|it| rules.status(it, &mut budget.meter())).collect::<Result<_, _>>()?;
        if statuses.contains(&Status::Illegal) || statuses.contains(&Status::Win) {
            return Ok((!statuses.contains(&Status::Illegal)).then_some(WON));
        }
        if subject.game.misere && parts.len() > 1 {
            return Ok(Some(
                self.sums.wins(&[rules], parts.iter().map(|it| (0, it.clone())).collect(), budget)?.into(),
            ));
        }
        let value = searcher.value(parts, budget);
        // A search that stops goes through its whole memo.
        budget.record(Work::nanos(4).times(if value.is_err() { searcher.positions_known() } else { 0 }));
        value.map(Some)
    }

    /// Adds a position that play can reach, and the input that stands for it.
    pub fn add_position(
        &mut self,
        subject: &Subject,
        searcher: &mut Searcher,
        position: &Position,
        budget: &Budget,
    ) -> Result<(), Halt> {
        if let Some(value) = self.value(subject, searcher, std::slice::from_ref(position), budget)? {
            budget.record(Work::nanos(400));
            self.positions.add(position, value);
            let input = subject.has_start().then(|| subject.input_of(position, &mut budget.meter())).flatten();
            input.inspect(|input| self.inputs.add(input, value));
        }
        Ok(())
    }

    /// `parts` are what the input stands for.
    fn add_input(
        &mut self,
        subject: &Subject,
        searcher: &mut Searcher,
        (input, parts): &(Position, Vec<Position>),
        budget: &Budget,
    ) -> Result<(), Halt> {
        let value = self.value(subject, searcher, parts, budget).inspect_err(|halt| {
            if let Halt::Fault(fault) = halt {
                self.fault.get_or_insert_with(|| fault.clone());
            }
        })?;
        value.filter(|_| subject.has_start()).inspect(|&value| self.inputs.add(input, value));
        parts.iter().try_for_each(|part| self.add_position(subject, searcher, part, budget))
    }

    /// Adds the positions of a random game from here, which the search has valued already.
    fn play(
        &mut self,
        subject: &Subject,
        searcher: &mut Searcher,
        from: &Position,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let mut position = from.clone();
        for _ in 0..if subject.has_start() { LONGEST_PLAY } else { 3 } {
            let Some(next) = self.draws.option(&*subject.game.rules, &position, budget) else { break };
            self.add_position(subject, searcher, &next, budget)?;
            position = next;
        }
        Ok(())
    }

    /// Losses are mostly the rarer outcome, but every win has a move to one.
    fn add_loss_after(
        &mut self,
        subject: &Subject,
        searcher: &mut Searcher,
        from: &Position,
        budget: &Budget,
    ) -> Result<(), Halt> {
        let mut losses = Vec::new();
        sprague_core::search::each_move(&*subject.game.rules, from, budget, &mut |parts, meter| {
            meter.spend(8)?;
            if let [only] = parts
                && searcher.value(parts, budget)? == 0
            {
                losses.push(only.clone());
            }
            Ok(())
        })?;
        self.draws.rng.choice(losses).map_or(Ok(()), |loss| self.add_position(subject, searcher, &loss, budget))
    }

    fn enumerate(&mut self, subject: &Subject, searcher: &mut Searcher, budget: &Budget) -> Result<(), Stop> {
        let (shape, letters) = (subject.input_shape(), subject.alphabet());
        let letters = &letters[..subject.letters().len().max(2)];
        for length in 0..=shape.row().map_or(0, |_| LONGEST_ENUMERATED) {
            let brief = &effort::SMALLEST_EXAMPLES.of(budget);
            let inputs = smallest_first(shape, length, letters).take(MOST_REFUSED);
            let inputs = inputs.take_while(|_| brief.charge(Work::nanos(400)).is_ok());
            let accepted =
                inputs.filter_map(|input| subject.started(&input, &mut brief.meter()).map(|parts| (input, parts)));
            for input in accepted.take(ENUMERATED) {
                tried(self.add_input(subject, searcher, &input, brief))?;
            }
        }
        budget.check()
    }

    /// Spends about so much work on more examples.
    pub fn grow(
        &mut self,
        subject: &Subject,
        searcher: &mut Searcher,
        work: Work,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (before, mut counted) = (budget.spent(), Work::default());
        if self.spent == Work::default() {
            self.enumerate(subject, searcher, budget)?;
        }
        let growing = &budget.share(effort::EXAMPLES_SHARE).allowing(work);
        let shares: u64 = self.frontiers.iter().map(|frontier| frontier.share).sum();
        while counted < work && growing.check().is_ok() {
            let behind = |&at: &usize| self.frontiers[at].spent / self.frontiers[at].share;
            let Some(at) = (0..self.frontiers.len()).min_by_key(behind) else { break };
            let (start, share) = (budget.spent(), work.times(self.frontiers[at].share) / shares);
            self.draw(subject, searcher, at, &growing.allowing(share))?;
            let spent = budget.spent().saturating_sub(start).max(effort::AN_EXAMPLE);
            (self.frontiers[at].spent, counted) = (self.frontiers[at].spent + spent, counted + spent);
        }
        self.spent = self.spent + counted.max(budget.spent().saturating_sub(before));
        budget.check()
    }

    fn draw(&mut self, subject: &Subject, searcher: &mut Searcher, at: usize, budget: &Budget) -> Result<(), Stop> {
        let (Frontier { length, top: most, .. }, rng, start) =
            (self.frontiers[at], &mut self.draws.rng, budget.spent());
        let top = match rng.u8(..4) {
            0 => most,
            1 => (most >> rng.u32(..=most.ilog2())).max(most.min(rng.i64(2..=4))),
            _ => rng.i64((most / 2).max(1)..=most),
        };
        let Ok(Some(input)) = self.draws.input(subject, length, top, &mut budget.meter()) else { return Ok(()) };
        let added = self.add_input(subject, searcher, &input, budget);
        let frontier = &mut self.frontiers[at];
        if budget.spent().saturating_sub(start) <= effort::CHEAP_EXAMPLE {
            frontier.cheap_draws += 1;
        } else {
            frontier.cheap_draws /= 2;
        }
        if matches!(added, Err(Halt::Stop(_))) {
            frontier.top = (most - 1 - most / 8).max(1);
        } else if frontier.cheap_draws >= DRAWS_PER_TOP && top == most {
            (frontier.top, frontier.cheap_draws) = ((most + 1 + most / 4).min(self.largest_top), 0);
        }
        if let (Some(()), Some(part)) = (tried(added)?, self.draws.rng.choice(&input.1)) {
            match self.draws.rng.u8(..8) {
                0 => tried(self.play(subject, searcher, part, budget))?,
                1..4 => tried(self.add_loss_after(subject, searcher, part, budget))?,
                _ => None,
            };
        }
        Ok(())
    }
}
