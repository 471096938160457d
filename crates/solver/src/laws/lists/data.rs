//! The examples that guesses are fitted to and tested on, each with its computed value. They all come from accepted
//! inputs, and from play after those.

use rustc_hash::FxHashSet;
use sprague_compile::WON;
use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Diagnostic, Halt, Position, Status};

use super::draws::Draws;
use super::growth::{Frontier, frontiers};
use super::inquiry::Inquiry;
use super::layout::example_of;
use super::subject::Subject;
use crate::guess::lists::Example;
use crate::random::fingerprint;

const MOST_EXAMPLES: usize = 1 << 17;

/// New ones come last.
#[derive(Default)]
pub struct Examples {
    pub all: Vec<Example>,
    seen: FxHashSet<u64>,
}

impl Examples {
    fn add(&mut self, case: &Position, value: u32) {
        let is_new = self.all.len() < MOST_EXAMPLES && self.seen.insert(fingerprint(case));
        self.all.extend(is_new.then(|| example_of(case)).flatten().map(|example| Example { value, ..example }));
    }
}

pub struct Data {
    /// Empty without a `start`.
    pub inputs: Examples,
    pub positions: Examples,
    pub spent: Work,
    pub draws: Draws,
    pub frontiers: Vec<Frontier>,
    /// The first that the rules had.
    fault: Option<Diagnostic>,
}

impl Data {
    pub fn new(subject: &Subject) -> Self {
        let (inputs, positions, spent, fault) = Default::default();
        Data { inputs, positions, spent, draws: Draws::new(subject, 1), frontiers: frontiers(subject), fault }
    }
}

/// Only an interruption and endless play are more than the end of one attempt.
pub fn tried<T>(result: Result<T, Halt>) -> Result<Option<T>, Stop> {
    match result {
        Err(Halt::Stop(stop @ (Stop::Interrupted | Stop::Endless))) => Err(stop),
        other => Ok(other.ok()),
    }
}

impl Inquiry<'_> {
    pub fn cases(&self) -> &[Example] {
        if self.subject.of_starts { &self.data.inputs.all } else { &self.data.positions.all }
    }

    /// A position at which the rules have a fault is left out, but not if that leaves none at which a move is made.
    pub fn require_play(&self) -> Result<(), Diagnostic> {
        let mut values = self.data.positions.all.iter().map(|position| position.value).filter(|&value| value != WON);
        let is_idle = values.next().is_none_or(|first| values.all(|value| value == first));
        self.data.fault.clone().filter(|_| is_idle).map_or(Ok(()), Err)
    }

    /// Of a sum: its value, or [`WON`]. `None` if it is illegal.
    pub fn value(&mut self, parts: &[Position], budget: &Budget) -> Result<Option<u32>, Halt> {
        let (rules, searcher) = (&*self.subject.game.rules, &mut self.known.searcher);
        let statuses: Vec<Status> =
            parts.iter().map(|it| rules.status(it, &mut budget.meter())).collect::<Result<_, _>>()?;
        if statuses.contains(&Status::Illegal) || statuses.contains(&Status::Win) {
            return Ok((!statuses.contains(&Status::Illegal)).then_some(WON));
        }

        searcher.value(parts, budget).inspect_err(|_| budget.record(searcher.cost_of_stopping())).map(Some)
    }

    /// Adds a position that play can reach, and the input that stands for it.
    pub fn add_position(&mut self, position: &Position, budget: &Budget) -> Result<(), Halt> {
        if let Some(value) = self.value(std::slice::from_ref(position), budget)? {
            budget.record(Work::nanos(400));
            self.data.positions.add(position, value);
            let input = self.subject.has_start().then(|| self.subject.input_of(position, &mut budget.meter()));
            input.flatten().inspect(|input| self.data.inputs.add(input, value));
        }
        Ok(())
    }

    /// `parts` are what the input stands for.
    pub fn add_input(&mut self, input: &Position, parts: &[Position], budget: &Budget) -> Result<(), Halt> {
        let value = self.value(parts, budget).inspect_err(|halt| {
            if let Halt::Fault(fault) = halt {
                self.data.fault.get_or_insert_with(|| fault.clone());
            }
        })?;
        let Some(value) = value else { return Ok(()) };
        if self.subject.has_start() {
            self.data.inputs.add(input, value);
        }
        parts.iter().try_for_each(|part| self.add_position(part, budget))
    }
}
