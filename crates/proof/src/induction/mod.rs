//! A game's rules as automata, and the ranking that ends its play. All inductions about the game share them.

mod machine;
mod termination;

pub use machine::{Machine, smallest};

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Expr, Game, Operator};

use self::termination::Termination;
use crate::Attempt;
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
        let relations = Relations::of(program, budget).map_err(|obstacle| obstacle.to_string())?;
        let coordinates = program.coordinates.clone();
        Ok(Induction { relations, coordinates, misere: game.misere, machines: Vec::new(), ranking: None })
    }

    pub fn splits(&self) -> bool {
        self.relations.moves.iter().any(|(parts, _)| *parts > 1)
    }

    /// The first numeration in which both the rules and the law can be read. The xor of parts needs base 2.
    pub fn numeration_for(&self, law: &Symbolic) -> Option<Numeration> {
        let xor = Predicate::Atom(Atom::Bits(Operator::Xor, Box::new([0, 1, 2].map(Linear::var))));
        law.numeration(
            &self.relations.predicates().into_iter().chain(self.splits().then_some(&xor)).collect::<Vec<_>>(),
        )
    }

    /// Why no law of this game can be proved by induction, if that is so.
    pub fn limitation(&self) -> Option<&'static str> {
        if self.misere && self.splits() {
            return Some("misere play of a game that splits has no induction on single positions");
        }
        let unreadable = self.numeration_for(&Symbolic::Predicate(Predicate::truth(true))).is_none();
        unreadable
            .then_some("the rules use squares, primes or the digits of two bases, which no one automaton can read")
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
    pub(crate) fn step(&mut self, form: &Form, measure: Measure, budget: &Budget) -> Result<Attempt<Numeration>, Stop> {
        if let Some(limitation) = self.limitation() {
            return Attempt::open(limitation);
        }
        let law = match form.whole(measure, self.relations.arity, budget) {
            Ok(law) => law,
            Err(obstacle) => return budget.check().and(Attempt::open(obstacle)),
        };
        let Some(numeration) = self.numeration_for(&law) else {
            return Attempt::open("no automaton can read both the law and the rules");
        };
        let misere = self.misere;
        match self.machine(numeration, budget)?.failures(&law, measure, misere, budget)? {
            None => Attempt::open("a game that splits needs a law of its Grundy values"),
            Some(failures) if failures.is_empty() => Ok(Attempt::Proved(numeration)),
            Some(failures) => Ok(Attempt::Refuted(failures)),
        }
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
