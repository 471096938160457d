//! Chooses the examples. Each length gets its share of the work, and its items grow for as long as the search finds their
//! values cheaply.

use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Halt, Position};
use sprague_core::search::each_move;

use super::data::tried;
use super::inquiry::Inquiry;
use super::layout::{example_of, position_of, smallest_first};
use super::subject::Subject;
use crate::guess::lists::{LARGEST_ITEM, LONGEST_ROW};
use crate::policy::lists as effort;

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
/// Only with a `start` are there positions that no input stands for.
const LONGEST_PLAY: [usize; 2] = [3, 40];
const MOST_GLEANINGS: u64 = 200;
const LEAST_SOLVED: usize = 3;

/// How far the inputs of one length have come.
#[derive(Clone, Copy, Default)]
pub struct Frontier {
    length: usize,
    share: u64,
    spent: Work,
    top: i64,
    largest_top: i64,
    cheap_draws: usize,
    solved: usize,
    has_met_a_limit: bool,
}

/// For the usual lengths, and those at the rules' constants.
pub fn frontiers(subject: &Subject) -> Vec<Frontier> {
    let constants = subject.constants();
    let near = constants.iter().filter(|&&it| it < LONGEST_ROW as i64).flat_map(|&it| [it as usize, it as usize + 1]);
    let mut lengths: Vec<(usize, u64)> = LENGTHS.into_iter().chain(near.map(|length| (length, 1))).collect();
    lengths.sort_by_key(|it| it.0);
    lengths.dedup_by_key(|it| it.0);
    let largest_top = constants.last().map_or(0, |it| it.saturating_mul(4)).clamp(USUAL_TOP, LARGEST_ITEM / 2);
    lengths
        .into_iter()
        .map(|(length, share)| Frontier { length, share, top: 1, largest_top, ..Frontier::default() })
        .collect()
}

impl Inquiry<'_> {
    /// The least length whose inputs were too hard for the search.
    pub fn first_unsolved_length(&self) -> Option<usize> {
        self.data.frontiers.iter().find(|it| it.has_met_a_limit && it.solved < LEAST_SOLVED).map(|it| it.length)
    }

    /// Spends about so much work on more examples.
    pub fn grow(&mut self, work: Work, budget: &Budget) -> Result<(), Stop> {
        let (before, mut counted) = (budget.spent(), Work::default());
        if self.data.spent == Work::default() {
            self.enumerate(budget)?;
        }
        let growing = &budget.share(effort::EXAMPLES_SHARE).allowing(work);
        let shares: u64 = self.data.frontiers.iter().map(|frontier| frontier.share).sum();
        while counted < work && growing.check().is_ok() {
            let frontiers = self.data.frontiers.iter().copied().enumerate();
            let Some((at, mut frontier)) = frontiers.min_by_key(|(_, it)| it.spent / it.share) else { break };
            let (start, allowed) = (budget.spent(), work.times(frontier.share) / shares);
            self.draw(&mut frontier, allowed, growing)?;
            let spent = budget.spent().saturating_sub(start).max(effort::AN_EXAMPLE);
            (self.data.frontiers[at], counted) =
                (Frontier { spent: frontier.spent + spent, ..frontier }, counted + spent);
        }
        self.data.spent = self.data.spent + counted.max(budget.spent().saturating_sub(before));
        budget.check()
    }

    fn enumerate(&mut self, budget: &Budget) -> Result<(), Stop> {
        let subject = self.subject.clone();
        let (shape, letters) = (subject.input_shape(), subject.alphabet());
        let letters = &letters[..subject.letters().len().max(2)];
        for length in 0..=shape.row().map_or(0, |_| LONGEST_ENUMERATED) {
            let brief = &effort::SMALLEST_EXAMPLES.of(budget);
            let inputs = smallest_first(shape, length, letters).take(MOST_REFUSED);
            let inputs = inputs.take_while(|_| brief.charge(Work::nanos(400)).is_ok());
            let accepted =
                inputs.filter_map(|input| subject.started(&input, &mut brief.meter()).map(|parts| (input, parts)));
            for (input, parts) in accepted.take(ENUMERATED) {
                tried(self.add_input(&input, &parts, brief))?;
            }
        }
        budget.check()
    }

    fn draw(&mut self, frontier: &mut Frontier, allowed: Work, budget: &Budget) -> Result<(), Stop> {
        let (most, draws, start) = (frontier.top, &mut self.data.draws, budget.spent());
        let top = match draws.rng.u8(..4) {
            0 => most,
            1 => (most >> draws.rng.u32(..=most.ilog2())).max(most.min(draws.rng.i64(2..=4))),
            _ => draws.rng.i64((most / 2).max(1)..=most),
        };
        let brief = &budget.allowing(allowed);
        let Ok(Some((input, parts))) = draws.input(&self.subject, frontier.length, top, &mut brief.meter()) else {
            return Ok(());
        };
        let added = self.add_input(&input, &parts, brief);
        let cost = budget.spent().saturating_sub(start);
        frontier.cheap_draws =
            if cost <= effort::CHEAP_EXAMPLE { frontier.cheap_draws + 1 } else { frontier.cheap_draws / 2 };
        if matches!(added, Err(Halt::Stop(_))) {
            (frontier.top, frontier.has_met_a_limit) = ((most - 1 - most / 8).max(1), true);
        } else if frontier.cheap_draws >= DRAWS_PER_TOP && top == most {
            (frontier.top, frontier.cheap_draws) = ((most + 1 + most / 4).min(frontier.largest_top), 0);
        }
        if tried(added)?.is_some() {
            frontier.solved += 1;
            for nth in 0..=cost.affords(effort::WORK_PER_GLEANING).min(MOST_GLEANINGS) {
                if tried(self.glean(&input, &parts, nth > 0, &effort::GLEANING.of(budget)))?.is_none() {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Adds what the search has probably valued on its way: positions of play from the input, or a smaller input.
    fn glean(&mut self, input: &Position, parts: &[Position], is_dear: bool, budget: &Budget) -> Result<(), Halt> {
        let draws = &mut self.data.draws;
        let Some(part) = draws.rng.choice(parts) else { return Ok(()) };
        match (draws.rng.u8(..8), example_of(input).filter(|_| is_dear)) {
            (0, _) => self.play(part, budget),
            (1, _) | (2 | 3, None) => self.add_loss_after(part, budget),
            (_, Some(example)) => {
                let smaller = position_of(&draws.lowered(example, input.row()), self.subject.input_shape());
                let parts = self.subject.started(&smaller, &mut budget.meter());
                parts.map_or(Ok(()), |parts| self.add_input(&smaller, &parts, budget))
            }
            _ => Ok(()),
        }
    }

    fn play(&mut self, from: &Position, budget: &Budget) -> Result<(), Halt> {
        let mut position = from.clone();
        for _ in 0..LONGEST_PLAY[usize::from(self.subject.has_start())] {
            let Some(next) = self.data.draws.option(&*self.subject.game.rules, &position, budget) else { break };
            self.add_position(&next, budget)?;
            position = next;
        }
        Ok(())
    }

    /// Losses are mostly the rarer outcome, but every win has a move to one.
    fn add_loss_after(&mut self, from: &Position, budget: &Budget) -> Result<(), Halt> {
        let mut losses = Vec::new();
        each_move(&*self.subject.game.rules, from, budget, &mut |parts, meter| {
            meter.spend(8)?;
            if let [only] = parts
                && self.known.searcher.value(parts, budget)? == 0
            {
                losses.push(only.clone());
            }
            Ok(())
        })?;
        self.data.draws.rng.choice(losses).map_or(Ok(()), |loss| self.add_position(&loss, budget))
    }
}
