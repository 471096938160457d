//! Misere quotients, where they are asked for themselves.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Diagnostic, Game, Halt, Int, IntExt, Position, Ruleset, Status, abridged};
use sprague_core::search::Part;
use sprague_misere::{Cycle, Element, Genera, Quotient};
use sprague_proof::ByQuotient;
use sprague_proof::certificate::Certificate;
use sprague_proof::law::{Evidence, Law};

use super::engine::MisereSums;
use super::{evidence_of, failure};
use crate::knowledge::Knowledge;
use crate::policy::misere::{FIRST_NOTICE, QUOTIENT_EFFORT, WITHOUT_THEOREM};
use crate::tabulate::Frame;
use crate::{Component, Failure, Method, Options, Solver, Undecided};

/// Whose sums a quotient is about. It always includes all that play can reach from them.
#[derive(Clone, Debug)]
pub enum Scope {
    /// All heaps of each game.
    Whole,
    /// The positions of each game that have no number above this.
    UpTo(Int),
    Components(Vec<Component>),
}

pub struct FoundQuotient {
    pub quotient: Arc<Quotient>,
    /// Proved if it holds for all heaps.
    pub evidence: Evidence,
    /// For heaps with a period, up to the end of the first.
    pub pretending: Vec<(Component, Element)>,
    /// Each heap that made it larger, with the new order.
    pub growth: Vec<(Component, usize)>,
    /// The first of the positions that were asked for from which play can reach one that is not tame.
    pub first_wild: Option<Component>,
}

impl FoundQuotient {
    /// The least that holds for all its games.
    pub fn cycle(&self) -> Option<Cycle> {
        self.quotient.cycles().iter().copied().try_fold(None, |joint: Option<Cycle>, own| {
            let Cycle { preperiod, period } = joint.unwrap_or(own);
            let shared = Int::from(period).common_divisor(&own.period.into()).to_usize()?;
            Some(Some(Cycle {
                preperiod: preperiod.max(own.preperiod),
                period: (period / shared).checked_mul(own.period)?,
            }))
        })?
    }
}

fn heap((game, size): (usize, usize)) -> Component {
    Component { game, position: Position::heap(size) }
}

/// The misere theory of some games, whatever their own convention is. It keeps what it learns.
pub struct MisereTheory {
    /// As the user gave them.
    pub(super) games: Vec<Game>,
    /// Of the games that are played.
    solvers: Vec<Solver>,
    /// Of those in normal play, from when they are first needed.
    pub(super) normal: Vec<Solver>,
    pub(super) options: Options,
    pub(super) engine: MisereSums,
    pub(super) genera: Genera,
    /// The largest Nim heap that the quotient for genera holds.
    pub(super) nim: u32,
}

impl MisereTheory {
    pub fn new(games: &[Game], options: Options, budget: &Budget) -> Result<Self, Diagnostic> {
        for game in games {
            let name = abridged(&game.name);
            if game.played().rules.cancels() {
                return Err(Diagnostic::new(format!(
                    "equal components of `{name}` cancel, so its misere sums have no theory"
                ))
                .help("`solve --misere` searches them whole"));
            } else if game.played().program().is_some_and(|program| program.wins_at_once()) {
                return Err(Diagnostic::new(format!(
                    "`{name}` has positions that are won at once, so it has no misere play"
                )));
            }
        }
        let games = Vec::from_iter(games.iter().map(|game| Game { misere: true, ..game.clone() }));
        let solvers = Vec::from_iter(games.iter().map(|game| Solver::new(game.played(), options, budget)));
        let (engine, genera) = (MisereSums::of(&solvers), Genera::new(options.method != Method::Brute));
        Ok(MisereTheory { games, solvers, normal: Vec::new(), options, engine, genera, nim: 3 })
    }

    pub(super) fn rules(&self) -> Vec<Arc<dyn Ruleset>> {
        self.solvers.iter().map(|solver| solver.game().rules.clone()).collect()
    }

    /// The positions of the played games that a sum stands for.
    pub(super) fn played(&self, sum: &[Component], budget: &Budget) -> Result<Vec<Part>, Halt> {
        let mut parts = Vec::new();
        for &Component { game, ref position } in sum {
            self.games[game].legal_status(position, budget)?;
            parts.extend(self.games[game].started(position, budget)?.into_iter().map(|part| (game, part)));
        }
        Ok(parts)
    }

    /// Each position of a range, or `None` in the place of an illegal one.
    pub(super) fn range(
        &self,
        game: usize,
        from: &Int,
        to: &Int,
        budget: &Budget,
    ) -> Result<(Frame, Vec<Option<Position>>), Failure> {
        let known = &self.solvers[game].known;
        let (given, board) = (&self.games[game], known.board.filter(|_| !self.games[game].has_start()));
        let Some(arity) = given.shape().arity().or(board.map(|_| 2)) else {
            let fault = Diagnostic::new(format!(
                "a range bounds numbers or tuples, and `{}` has neither",
                abridged(&given.name)
            ));
            return Err(fault.help("give the positions to `quotient` or `genus`").into());
        };
        let frame = Frame::with_arity(arity, from, to)?;
        let (mut positions, meter) = (Vec::new(), &mut budget.meter());
        budget.reserve(&mut positions, frame.len().try_into().map_err(|_| Stop::Memory)?)?;
        for cell in 0..frame.len() {
            meter.spend(16)?;
            let position =
                if board.is_some() { frame.position(known, cell)? } else { Position::at(frame.numbers(cell)) };
            positions.push((self.games[game].rules.status(&position, meter)? != Status::Illegal).then_some(position));
        }
        Ok((frame, positions))
    }

    /// Whether a periodicity theorem applies, so that a quotient of all heaps could be proved.
    pub fn may_repeat(&self) -> bool {
        (0..self.games.len()).all(|game| self.engine.has_theorem(game))
    }

    pub fn quotient(&mut self, scope: &Scope, budget: &Budget) -> Result<FoundQuotient, Failure> {
        if self.options.method == Method::Brute {
            return Err(Diagnostic::new("--method brute searches single sums, so it cannot find a quotient").into());
        }
        let all = 0..self.games.len();
        let is_of_heaps =
            all.clone().all(|game| self.engine.heap_rules(game).is_some() && !self.games[game].has_start());
        let is_endless = matches!(scope, Scope::Whole) && !self.may_repeat();
        let budget = &budget.or_allowing(if is_endless { WITHOUT_THEOREM } else { QUOTIENT_EFFORT });
        let no_theorem = "no periodicity theorem applies to these rules, so ask for the positions up to a bound";
        let listed = match scope {
            Scope::Whole if !is_of_heaps => {
                return Err(Undecided { stop: None, notes: vec![no_theorem.to_owned()] }.into());
            }
            Scope::Whole => None,
            Scope::UpTo(_) if is_of_heaps => None,
            Scope::UpTo(to) => {
                let mut components = Vec::new();
                for game in all.clone() {
                    let positions = self.range(game, &Int::ZERO, to, budget)?.1.into_iter().flatten();
                    components.extend(positions.map(|position| Component { game, position }));
                }
                Some(components)
            }
            Scope::Components(components) => Some(components.clone()),
        };
        let heaps = if let Scope::UpTo(to) = scope { (to + Int::ONE).to_usize() } else { None };
        match self.grown(listed.as_deref(), heaps.unwrap_or(usize::MAX), budget) {
            Ok(Some(found)) => Ok(found),
            Ok(None) => Err(Undecided { stop: None, notes: Vec::from_iter(self.engine.note()) }.into()),
            Err(Halt::Stop(Stop::Effort | Stop::Time)) if is_endless => {
                let notes = self.engine.note().into_iter().chain([no_theorem.to_owned()]).collect();
                Err(Undecided { stop: None, notes }.into())
            }
            Err(halt) => Err(failure(halt, &self.engine)),
        }
    }

    /// Of the listed components, or else of this many heaps of each game.
    fn grown(
        &mut self,
        listed: Option<&[Component]>,
        heaps: usize,
        budget: &Budget,
    ) -> Result<Option<FoundQuotient>, Halt> {
        let rules = self.rules();
        let rules = Vec::from_iter(rules.iter().map(|rules| &**rules));
        // The quotient of more components than were asked for may be larger.
        self.engine.growing = None;
        match listed {
            Some(listed) => {
                let parts = self.played(listed, budget)?;
                let mut roots = self.engine.forms_in_reach(&rules, &parts, budget)?;
                roots.retain(|&form| form != 0);
                self.engine.start(Vec::new(), &roots, budget)?
            }
            None => self.engine.start((0..self.games.len()).collect(), &[], budget)?,
        }
        let Some(growing) = &mut self.engine.growing else { return Ok(None) };
        let mut stretch = FIRST_NOTICE;
        while let Err(stop) = growing.search.extend(heaps, usize::MAX, &budget.allowing(stretch)) {
            if stop != Stop::Effort {
                return Err(stop.into());
            }
            budget.check()?;
            budget.notify(|| growing.note());
            stretch = stretch.times(2);
        }
        let Some(quotient) = growing.verify(budget)? else { return Ok(None) };
        let wild_heap = quotient.first_wild().and_then(|wild| quotient.generators().heap(wild));
        let (mut pretending, mut first_wild) = (Vec::new(), wild_heap.map(heap));
        for game in (0..self.games.len()).filter(|_| listed.is_none()) {
            pretending.extend(quotient.pretending(game).enumerate().map(|(size, image)| (heap((game, size)), image)));
        }
        for component in listed.into_iter().flatten() {
            let parts = self.played(std::slice::from_ref(component), budget)?;
            let Some((_, images)) = self.engine.images(&parts, 0) else { return Ok(None) };
            pretending.push((component.clone(), quotient.product(&images)));
            if first_wild.is_none() && !self.is_tame(&rules, &parts, budget)? {
                first_wild = Some(component.clone());
            }
        }
        Ok(Some(FoundQuotient {
            evidence: evidence_of(&quotient),
            quotient,
            pretending,
            growth: self.growth(),
            first_wild,
        }))
    }

    pub(super) fn is_tame(&mut self, rules: &[&dyn Ruleset], parts: &[Part], budget: &Budget) -> Result<bool, Halt> {
        let forms = self.engine.forms_of(rules, parts, budget)?;
        Ok(self.engine.tameness.of(&self.engine.forms, &forms, budget)?.is_some())
    }

    /// Each heap that made the last quotient larger, with the new order, also if that search did not end.
    pub fn growth(&self) -> Vec<(Component, usize)> {
        let Some(search) = self.engine.growing.as_ref().map(|growing| &growing.search) else { return Vec::new() };
        search
            .growth()
            .iter()
            .filter_map(|it| Some((heap(search.generators().heap(it.generator)?), it.order)))
            .collect()
    }

    /// How far the last search for a quotient came: the last heap that it settled, and the order there.
    pub fn reach(&self) -> Option<(usize, usize)> {
        let search = &self.engine.growing.as_ref()?.search;
        let heap = search.generators().heaps_among(search.len()).checked_sub(1)?;
        Some((heap, search.growth().last().map_or(1, |step| step.order)))
    }

    /// The outcomes of single heaps. `None` unless the quotient is that of all heaps of one game.
    pub fn law(&mut self, found: &FoundQuotient, budget: &Budget) -> Result<Option<Law>, Stop> {
        let [Solver { known: Knowledge { prover: Some(prover), .. }, .. }] = &mut self.solvers[..] else {
            return Ok(None);
        };
        Ok(prover.prove(&ByQuotient(&found.quotient), budget)?.proved())
    }

    /// Of that law, with the quotient as its proof.
    pub fn certificate(&mut self, found: &FoundQuotient, budget: &Budget) -> Result<Option<Certificate>, Failure> {
        let law = self.law(found, budget)?;
        Ok(self.solvers[0].game().outline().and_then(|program| Certificate::new(program, true, &law)))
    }
}
