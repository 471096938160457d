//! Proofs by induction for one game, which share its automata and its ranking.

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Int, Operator, Program};

use super::induction::Machine;
use super::termination::Termination;
use crate::law::{Form, Measure, Proof, Symbolic};
use crate::structure::automata::{Compiler, Dfa, Numeration};
use crate::structure::{Atom, Linear, Obstacle, Predicate, Relations};

pub enum Induction {
    /// The law is true if play always ends.
    Holds(Numeration),
    /// The law is false: at these positions it does not follow from itself at their options.
    Fails(Dfa),
    OutOfReach(String),
}

pub struct Prover {
    pub relations: Relations,
    coordinates: Vec<String>,
    misere: bool,
    machines: Vec<Machine>,
    ranking: Option<Option<Vec<String>>>,
}

fn symbolic(form: &Form, measure: Measure, arity: usize, budget: &Budget) -> Result<Symbolic, Obstacle> {
    form.symbolic(measure, (measure == Measure::Outcome).then_some(&Int::ZERO), arity, budget)
}

impl Prover {
    pub fn new(relations: Relations, program: &Program, misere: bool) -> Self {
        Prover { relations, coordinates: program.coordinates.clone(), misere, machines: Vec::new(), ranking: None }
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

    pub fn induction(&mut self, form: &Form, measure: Measure, budget: &Budget) -> Result<Induction, Stop> {
        let out_of_reach = |reason: &str| Ok(Induction::OutOfReach(reason.to_owned()));
        if let Some(limitation) = self.limitation() {
            return out_of_reach(limitation);
        }
        let law = match symbolic(form, measure, self.relations.arity, budget) {
            Ok(law) => law,
            Err(obstacle) => return budget.check().and(out_of_reach(&obstacle.to_string())),
        };
        let Some(numeration) = self.numeration_for(&law) else {
            return out_of_reach("no automaton can read both the law and the rules");
        };
        let misere = self.misere;
        match self.machine(numeration, budget)?.failures(&law, measure, misere, budget)? {
            None => out_of_reach("a game that splits needs a law of its Grundy values"),
            Some(failures) if failures.is_empty() => Ok(Induction::Holds(numeration)),
            Some(failures) => Ok(Induction::Fails(failures)),
        }
    }

    pub(super) fn termination<'a>(&'a self, budget: &'a Budget) -> Termination<'a> {
        Termination::new(&self.relations, &self.coordinates, budget)
    }

    pub fn every_move_lowers_the_sum(&self, budget: &Budget) -> Result<bool, Stop> {
        let termination = self.termination(budget);
        termination.is_ranking(&[termination.sum_of_coordinates()])
    }

    /// Completes an induction that holds, by showing that play ends. Gives the proof, and says it in words.
    pub fn conclude(
        &mut self,
        numeration: Numeration,
        measure: Measure,
        budget: &Budget,
    ) -> Result<Option<(Proof, Vec<String>)>, Stop> {
        if self.ranking.is_none() {
            let ranking = self.termination(budget).find_ranking()?;
            budget.check()?;
            self.ranking = Some(ranking);
        }
        Ok(self.ranking.clone().flatten().map(|ranking| self.describe(numeration, measure, ranking)))
    }

    pub(super) fn describe(
        &self,
        numeration: Numeration,
        measure: Measure,
        ranking: Vec<String>,
    ) -> (Proof, Vec<String>) {
        let step = match (measure, self.misere) {
            (Measure::Grundy, _) => "no move keeps the value, and every smaller value is reached",
            (_, false) => "no move joins two losing positions, and every other position has a move to a losing one",
            (_, true) => {
                "a losing position has moves, but none to another, and every other position is over or has a move to one"
            }
        };
        let ending = match &ranking[..] {
            [] => "Play ends, since there are no moves.".to_owned(),
            [only] => format!("Play always ends, since every move lowers {only}."),
            several => format!("Play always ends, since every move lowers ({}) lexicographically.", several.join(", ")),
        };
        let induction = format!("By induction over all legal positions, decided by automata in {numeration}: {step}.");
        (Proof::Induction { ranking }, vec![induction, ending])
    }
}

/// The positions at which a claim departs from a law; `None` if automata cannot compare them.
pub fn differences(
    claim: &Form,
    law: &Form,
    measure: Measure,
    positions: &Relations,
    budget: &Budget,
) -> Result<Option<Dfa>, Stop> {
    let (arity, playable) = (positions.arity, positions.playable());
    let (Ok(claim), Ok(law)) = (symbolic(claim, measure, arity, budget), symbolic(law, measure, arity, budget)) else {
        return Ok(None);
    };
    let mut others = vec![&playable];
    if let Symbolic::Predicate(claim) = &claim {
        others.push(claim);
    }
    let Some(numeration) = law.numeration(&others) else { return Ok(None) };
    let compiler = &mut Compiler::new(numeration, budget);
    let claim = claim.dfa(arity, compiler)?;
    let mut differing =
        claim.differs_from(&law.dfa(arity, compiler)?, budget)?.and(&compiler.compile(&playable)?, budget)?;
    if measure == Measure::Outcome {
        let won = compiler.compile(&Predicate::all([positions.illegal.clone().negated(), positions.win.clone()]))?;
        differing = differing.or(&claim.and(&won, budget)?, budget)?;
    }
    differing.exists(arity, budget).map(Some)
}
