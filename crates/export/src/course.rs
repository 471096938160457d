//! How a program that follows the rules must go about it, so that it answers every position up to its limit.
//!
//! What bounds do not show is tried out on all those positions. Where that is too much work, there is no program.

use std::sync::Arc;

use sprague_compile::{Bail, Engine};
use sprague_core::budget::{Budget, Work};
use sprague_core::game::{Diagnostic, Game, Int, IntExt, Position, Program, Ruleset};
use sprague_solver::{Failure, Undecided};

use super::estimate::cells_fit;
use super::guards::Guards;
use super::language::Language;
use super::outline::Outline;
use super::rehearsal::{MOST_WORDS, Rehearsal, WORDS_PER_POSITION};
use super::starts::{Samples, every_tuple, volume};
use super::tables::Store;

/// For the rehearsals, unless there is a limit.
const PATIENCE: Work = Work::seconds(30);
/// Bounds that still grow after so many moves are given up.
const ROUNDS: usize = 6;
/// A sample has at least so many legal positions, and then more until they have taken so many moves.
const LEAST_SAMPLE: usize = 8;
const SAMPLED_MOVES: u64 = 2_000_000;
const MOST_DRAWS: usize = 1000;
/// Of each length, at most so many lists are all tried.
const MOST_LISTS: u64 = 20_000;
const LONGEST_TRIED: usize = 12;
const LARGEST_TRIED: u8 = 25;
/// Where moves may raise the items of a list, the program checks that they stay below this.
const FURTHEST: u64 = 1_000_000_000_000_000_000;

#[derive(Clone)]
pub struct Course {
    /// The largest number in the input.
    pub to: Int,
    pub store: Store,
    /// The most that play makes of each coordinate.
    pub most: Vec<Int>,
    /// Lists come in any length, so only those up to this length and this item are sure of an answer.
    pub sure_lists: Option<(usize, Int)>,
}

/// What the rehearsals of some positions found.
struct Findings {
    most: Vec<Int>,
    repeated: Option<Position>,
}

struct Finder<'a> {
    game: &'a Game,
    program: &'a Program,
    to: &'a Int,
    language: Language,
    bits: usize,
    budget: &'a Budget,
}

impl Course {
    pub fn find(game: &Game, to: &Int, language: Language, budget: &Budget) -> Result<Course, Failure> {
        let budget = &budget.or_allowing(PATIENCE);
        let (program, bits) = (super::program_of(game)?, language.most_bits(to));
        let finder = Finder { game, program, to, language, bits, budget };
        let found = program.shape.arity().map_or_else(|| finder.for_lists(), |arity| finder.for_tuples(arity));
        found.map_err(|failure| match failure {
            Failure::Undecided(mut undecided) => {
                undecided.notes.push(format!("no program is sure to answer up to {to}: try a smaller --to"));
                undecided.into()
            }
            fault => fault,
        })
    }
}

impl Finder<'_> {
    fn outline(&self, most: &[Int]) -> Result<Outline, Failure> {
        Ok(Outline::of(self.program, most, self.language, self.bits, self.budget)?)
    }

    /// It leaves room for a loop to count past it.
    fn largest_held(&self) -> Int {
        Int::ONE << (self.bits - 1)
    }

    fn course(&self, store: Store, Findings { most, repeated }: Findings) -> Result<Course, Failure> {
        if let Some(position) = repeated.as_ref().filter(|_| self.program.splits()) {
            let fault =
                format!("play can come back to {position} for ever, and no program follows that through splits");
            return Err(Diagnostic::new(fault).help("answer the game with `solve --batch`").into());
        }
        let most = most.into_iter().map(|most| most.max(self.to.clone())).collect();
        let store = if repeated.is_some() { Store::Graph } else { store };
        Ok(Course { to: self.to.clone(), store, most, sure_lists: None })
    }

    fn for_tuples(&self, arity: usize) -> Result<Course, Failure> {
        let range = vec![self.to.clone(); arity];
        let (mut most, mut outline) = (range.clone(), self.outline(&range)?);
        let store = if outline.descends && cells_fit(self.to, arity) { Store::Table } else { Store::Memo };
        for _ in 0..ROUNDS {
            if outline.reach != most && outline.reach.iter().all(|reach| *reach <= self.largest_held()) {
                most = outline.reach;
                outline = self.outline(&most)?;
            }
        }
        let is_bounded = outline.reach == most && outline.guards.doubt().is_none();
        let is_shown = is_bounded && outline.ends;
        // A search meets only the faults that a question reaches, and such a question has no answer anyway.
        let is_sure = match store {
            Store::Table => is_shown && !outline.may_fail || self.fills(arity, &outline.guards)?,
            _ => is_shown && self.affords(&most)?,
        };
        if is_sure {
            return self.course(store, Findings { most, repeated: None });
        }
        if volume(&range).is_none_or(|cells| cells > MOST_WORDS) {
            self.rehearsed(self.program, self.smallest(arity))?;
            // A graph is right whether or not play ends.
            if is_bounded && !outline.ends && !self.program.splits() && self.affords(&most)? {
                return self.course(Store::Graph, Findings { most, repeated: None });
            }
            let doubt = match outline.guards.doubt() {
                _ if !outline.ends => "play may go on for ever".to_owned(),
                Some(doubt) => Diagnostic::to_string(&doubt),
                None if outline.reach != most => "play may make the numbers grow without bound".to_owned(),
                None => "the rules may have a fault".to_owned(),
            };
            return Err(Undecided { stop: None, notes: vec![doubt, "the positions are too many to try".into()] }.into());
        }
        let starts = || every_tuple(arity, self.to).map(Position::at);
        let course = self.course(store, self.rehearsed(self.program, starts())?)?;
        let guards = self.outline(&course.most)?.guards;
        if guards.doubt().is_some() {
            self.guarded(&guards, |rules| self.rehearsed(rules, starts()))?;
        }
        Ok(course)
    }

    /// Whether the compiled engine gets through the whole table. It tells no cause, but is quick and keeps little.
    fn fills(&self, arity: usize, guards: &Guards) -> Result<bool, Failure> {
        let game = Game { rules: Arc::new(guards.applied(self.program).program), misere: false, ..self.game.clone() };
        let sides = vec![self.to.to_usize().unwrap_or_default() + 1; arity];
        match Engine::new(&game).map(|mut engine| engine.grid(0, &sides, self.budget)) {
            Some(Err(Bail::Stopped(stop))) => Err(stop.into()),
            filled => Ok(matches!(filled, Some(Ok(_)))),
        }
    }

    /// Whether a search has room for all positions within the bounds, or else for what each of a sample reaches.
    fn affords(&self, most: &[Int]) -> Result<bool, Failure> {
        self.rehearsed(self.program, self.smallest(most.len()))?;
        let room = MOST_WORDS / (WORDS_PER_POSITION + most.len() as u64);
        let is_small = volume(most).is_some_and(|cells| cells <= room);
        Ok(is_small || self.sampled(self.program, most.len(), &self.largest_held())?.0 > 0)
    }

    /// These show most mistakes in the rules.
    fn smallest(&self, arity: usize) -> impl Iterator<Item = Position> {
        let most = Int::from((1u32 << (6 / arity)) - 1).min(self.to.clone());
        every_tuple(arity, &most).map(Position::at).collect::<Vec<_>>().into_iter()
    }

    fn rehearsed(&self, rules: &dyn Ruleset, starts: impl Iterator<Item = Position>) -> Result<Findings, Failure> {
        let (limit, mut meter) = (self.largest_held(), self.budget.meter());
        let mut rehearsal = Rehearsal::new(rules, &limit);
        for start in starts {
            meter.spend(64)?;
            rehearsal.follow(&start, self.budget)?;
        }
        Ok(Findings { most: rehearsal.most, repeated: rehearsal.repeated })
    }

    /// How many legal positions were tried, each alone, and one that play can come back to.
    fn sampled(&self, rules: &dyn Ruleset, length: usize, limit: &Int) -> Result<(usize, Option<Position>), Failure> {
        let (mut samples, mut legal, mut moves, mut repeated) = (Samples::new(self.program, self.to), 0, 0, None);
        let position = if self.program.shape.arity().is_some() { Position::at } else { Position::List };
        let corner = std::iter::once(vec![self.to.clone(); length]);
        for start in corner.chain((0..MOST_DRAWS).map(|_| samples.tuple(length))).map(position) {
            let mut rehearsal = Rehearsal::new(rules, limit);
            legal += usize::from(rehearsal.follow(&start, self.budget)?);
            (moves, repeated) = (moves + rehearsal.moves, repeated.or(rehearsal.repeated));
            if legal >= LEAST_SAMPLE && moves >= SAMPLED_MOVES {
                break;
            }
        }
        Ok((legal, repeated))
    }

    fn guarded<T>(&self, guards: &Guards, work: impl FnOnce(&Program) -> Result<T, Failure>) -> Result<T, Failure> {
        let guarded = guards.applied(self.program);
        work(&guarded.program).map_err(|failure| match failure {
            Failure::Input(fault) => guarded.explained(fault).into(),
            undecided => undecided,
        })
    }

    fn for_lists(&self) -> Result<Course, Failure> {
        let mut most = vec![self.to.clone()];
        if self.outline(&most)?.reach != most {
            most[0] = self.to.clone().max(FURTHEST.into());
        }
        // Only programs with bounded integers check how far play goes.
        let limit = if self.language == Language::Python { self.largest_held() } else { most[0].clone() };
        let (sure, repeated) = self.guarded(&self.outline(&most)?.guards, |rules| {
            // Some cycles show only in longer lists, which can all be tried only with few values.
            let [item, few] = [LARGEST_TRIED, 2].map(|item| Int::from(item).min(self.to.clone()));
            let (length, mut repeated) = self.short_lists(rules, &item, &limit)?;
            if few < item {
                repeated = repeated.or(self.short_lists(rules, &few, &limit)?.1);
            }
            for length in (1..=2).filter(|_| item < *self.to) {
                repeated = repeated.or(self.sampled(rules, length, &limit)?.1);
            }
            Ok(((length, item), repeated))
        })?;
        Ok(Course { sure_lists: Some(sure), ..self.course(Store::Memo, Findings { most, repeated })? })
    }

    /// Tries ever longer lists of numbers up to `item`. Gives the last length that was done, and a repeated position.
    fn short_lists(&self, rules: &Program, item: &Int, limit: &Int) -> Result<(usize, Option<Position>), Failure> {
        let (mut rehearsal, mut done) = (Rehearsal::new(rules, limit), 0);
        let are_few = |&length: &usize| volume(&vec![item.clone(); length]).is_some_and(|lists| lists <= MOST_LISTS);
        for length in (1..=LONGEST_TRIED).take_while(are_few) {
            for list in every_tuple(length, item) {
                rehearsal.follow(&Position::List(list), self.budget)?;
                if done > 0 && rehearsal.moves > SAMPLED_MOVES {
                    return Ok((done, rehearsal.repeated));
                }
            }
            done = length;
        }
        Ok((done, rehearsal.repeated))
    }
}
