//! A game's rules as predicates and automata, and the ranking that ends its play. All inductions about the game share them.

mod faults;
mod machine;
mod termination;

pub(crate) use faults::Faults;
pub use machine::{Machine, MoveAutomaton};

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Expr, Game, Operator};

use self::termination::Termination;
use crate::Attempt;
use crate::decision::{Decider, Failures, by_arithmetic, by_automata, hazard};
use crate::law::{Form, Measure, Symbolic};
use crate::structure::automata::Numeration;
use crate::structure::{Atom, Linear, Predicate, Relations};

pub struct Induction {
    pub relations: Relations,
    coordinates: Vec<String>,
    misere: bool,
    machines: Vec<Machine>,
    ranking: Option<Option<Vec<Expr>>>,
}

impl Induction {
    /// Or what keeps the rules from being read as arithmetic.
    pub fn new(game: &Game, budget: &Budget) -> Result<Self, String> {
        let program = game.program().ok_or("the game has no written rules")?;
        let relations = Relations::of(program, budget).or_else(|_| Relations::widely(program, budget));
        let relations = relations.map_err(|obstacle| obstacle.to_string())?;
        let coordinates = program.coordinates.clone();
        Ok(Induction { relations, coordinates, misere: game.misere, machines: Vec::new(), ranking: None })
    }

    pub fn splits(&self) -> bool {
        self.relations.moves.iter().any(|(parts, _)| *parts > 1)
    }

    /// Whether the rules could only be read [widely](Relations::widely), which serves for proofs alone.
    pub fn is_wide(&self) -> bool {
        self.relations.hazards.is_some()
    }

    /// The first numeration in which both the very moves and the law can be read.
    pub fn numeration_for(&self, law: &Symbolic) -> Option<Numeration> {
        self.shared_numeration(law).filter(|_| !self.is_wide())
    }

    /// The xor of parts needs base 2.
    fn shared_numeration(&self, law: &Symbolic) -> Option<Numeration> {
        let xor = Predicate::Atom(Atom::Bits(Operator::Xor, Box::new([0, 1, 2].map(Linear::var))));
        law.numeration(&Vec::from_iter(self.relations.predicates().into_iter().chain(self.splits().then_some(&xor))))
    }

    /// Why no law of this game can be proved by induction, if that is so.
    pub fn limitation(&self) -> Option<&'static str> {
        (self.misere && self.splits())
            .then_some("misere play of a game that splits has no induction on single positions")
    }

    /// Whether automata read the rules as they are. Other rules are read by bounds, and have few provable laws.
    pub fn has_automata(&self) -> bool {
        self.limitation().is_none() && self.numeration_for(&Symbolic::Predicate(Predicate::truth(true))).is_some()
    }

    pub fn machine(&mut self, numeration: Numeration, budget: &Budget) -> Result<&Machine, Stop> {
        let at =
            self.machines.iter().position(|machine| machine.numeration == numeration).unwrap_or(self.machines.len());
        if at == self.machines.len() {
            self.machines.push(Machine::new(&self.relations, numeration, budget)?);
        }
        Ok(&self.machines[at])
    }

    /// Whether the law follows at each position from itself at the options. If so, it is true where play always ends.
    pub(crate) fn step(&mut self, form: &Form, measure: Measure, budget: &Budget) -> Result<Attempt<Decider>, Stop> {
        if let Some(limitation) = self.limitation() {
            return Attempt::open(limitation);
        }
        if measure == Measure::Outcome && self.splits() {
            return Attempt::open("a game that splits needs a law of its Grundy values");
        }
        let (relations, misere) = (&self.relations, self.misere);
        let stated = match form.statement(measure, relations.arity, budget) {
            Ok(stated) => stated,
            Err(obstacle) => return budget.check().and(Attempt::open(obstacle)),
        };
        // A law of losses speaks of positions that are won at once too.
        let is_asked =
            if measure == Measure::Outcome { relations.illegal.clone().negated() } else { relations.playable() };
        let of_law = stated.as_ref().map(|stated| Predicate::all([is_asked, stated.hazards.clone()]));
        for hazards in relations.hazards.iter().cloned().chain(of_law) {
            if let Some(hazard) = hazard(hazards, budget)? {
                return Attempt::open(hazard);
            }
        }
        let mut faults = Vec::new();
        if let Some(stated) = &stated {
            if stated.scale.is_some() && self.splits() {
                return Attempt::open("no automaton can take the xor of counts of digits");
            }
            faults.extend(Faults::new(relations, stated).of(measure, misere).into_iter().map(|fault| fault.1));
            faults
                .extend((measure == Measure::Outcome).then(|| Predicate::all([relations.won(), stated.holds.clone()])));
            if let settled @ (Attempt::Proved(_) | Attempt::Refuted(_)) = by_arithmetic(&faults, budget)? {
                return Ok(settled);
            }
        }
        let law = form.whole(measure, relations.arity, budget).ok();
        let Some((numeration, law)) = law.and_then(|law| Some((self.shared_numeration(&law)?, law))) else {
            return match stated {
                Some(_) => by_automata(&faults, budget),
                None => Attempt::open("no automaton can read both the law and the rules"),
            };
        };
        Ok(match self.machine(numeration, budget)?.failures(&law, measure, misere, budget)? {
            failures if failures.is_empty() => Attempt::Proved(Decider::automata(numeration)),
            failures => Attempt::Refuted(Failures::Accepted(failures)),
        })
    }

    pub(crate) fn termination<'a>(&'a self, budget: &'a Budget) -> Termination<'a> {
        Termination::new(&self.relations, &self.coordinates, budget)
    }

    pub fn every_move_lowers_the_sum(&self, budget: &Budget) -> Result<bool, Stop> {
        let termination = self.termination(budget);
        termination.is_ranking(&[termination.weighted_sum(|_| 1)])
    }

    pub(crate) fn ranking(&mut self, budget: &Budget) -> Result<Option<&[Expr]>, Stop> {
        if self.ranking.is_none() {
            let ranking = self.termination(budget).find_ranking()?;
            budget.check()?;
            self.ranking = Some(ranking);
        }
        Ok(self.ranking.as_ref().and_then(Option::as_deref))
    }
}
