//! Checks a law at all positions at once. If play always ends, a law that passes is true.

use std::sync::OnceLock;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Int, Operator};

use crate::law::{Measure, Symbolic};
use crate::structure::automata::{Compiler, Dfa, Numeration};
use crate::structure::{Atom, Linear, Predicate, Relations, Var};

/// Variables for values come after those of any position or option.
const VALUE: Var = 1 << 20;
const SMALLER_VALUE: Var = VALUE + 1;
const FIRST_PART_VALUE: Var = VALUE + 2;
const MOST_LETTERS: usize = 63;

/// One rule's moves.
pub struct MoveAutomaton {
    /// For each component of the option, the variable of each coordinate. One that the rule leaves alone keeps the
    /// position's own variable, which saves a track.
    pub parts: Vec<Vec<Var>>,
    relation: Predicate,
    numeration: Numeration,
    /// It is built when it is first needed.
    dfa: OnceLock<Dfa>,
}

impl MoveAutomaton {
    /// Of the pairs of a position and its option.
    pub fn dfa(&self, budget: &Budget) -> Result<&Dfa, Stop> {
        if let Some(dfa) = self.dfa.get() {
            return Ok(dfa);
        }
        let dfa = Compiler::new(self.numeration, budget).compile(&self.relation)?;
        Ok(self.dfa.get_or_init(|| dfa))
    }

    /// Of the options of one position, which takes fewer tracks.
    pub fn dfa_from(&self, position: &[Int], budget: &Budget) -> Result<Dfa, Stop> {
        let known = |var: Var| position.get(var).map_or_else(|| Linear::var(var), |it| Linear::constant(it.clone()));
        Compiler::new(self.numeration, budget).compile_with(&self.relation, &known)
    }

    /// Whether the automaton of the pairs has so many letters that it is better done without.
    pub fn is_wide(&self) -> bool {
        let tracks = self.relation.free_variables().len() as u32;
        self.numeration.radix().checked_pow(tracks).is_none_or(|letters| letters > MOST_LETTERS)
    }
}

/// A game as automata, all in one numeration.
pub struct Machine {
    pub numeration: Numeration,
    pub arity: usize,
    /// Legal, and not won at once.
    pub playable: Dfa,
    won: Dfa,
    end: Dfa,
    pub moves: Vec<MoveAutomaton>,
}

impl Machine {
    pub fn new(relations: &Relations, numeration: Numeration, budget: &Budget) -> Result<Machine, Stop> {
        let (compiler, arity) = (&mut Compiler::new(numeration, budget), relations.arity);
        let mut moves = Vec::new();
        for rule in &relations.moves {
            let variables = relations.unchanged(rule);
            // The bound variables come after these, and keep their numbers.
            let relation = rule.1.renamed(&|var| variables.get(var).copied().unwrap_or(var));
            let parts = variables[arity..].chunks(arity).map(<[Var]>::to_vec).collect();
            moves.push(MoveAutomaton { parts, relation, numeration, dfa: OnceLock::new() });
        }
        let [playable, won, end] =
            [&relations.playable(), &relations.won(), &relations.end].map(|predicate| compiler.compile(predicate));
        Ok(Machine { numeration, arity, playable: playable?, won: won?, end: end?, moves })
    }

    /// The positions at which a law of losses, or of Grundy values, does not follow from the law at their options.
    /// A law of losses needs a game that does not split.
    pub fn failures(&self, law: &Symbolic, measure: Measure, misere: bool, budget: &Budget) -> Result<Dfa, Stop> {
        let compiler = &mut Compiler::new(self.numeration, budget);
        let law = law.dfa(self.arity, compiler)?;
        let playable_law = law.and(&self.playable, budget)?;
        if measure == Measure::Grundy {
            return self.grundy_failures(&playable_law, compiler);
        }
        let can_win = self.reaches(&playable_law, !misere, compiler)?;
        // Without a move, a position loses in normal play and wins in misere play.
        let may_lose = if misere {
            self.playable.and(&self.reaches(&self.playable, true, compiler)?, budget)?
        } else {
            self.playable.clone()
        };
        let wrong = playable_law.differs_from(&may_lose.and_not(&can_win, budget)?, budget)?;
        wrong.or(&law.and(&self.won, budget)?, budget)
    }

    /// The positions with a move into the set, or if `or_nothing`, a move that leaves nothing.
    fn reaches(&self, set: &Dfa, or_nothing: bool, compiler: &mut Compiler) -> Result<Dfa, Stop> {
        let (budget, mut by_rule) = (compiler.budget, Vec::new());
        for rule in self.moves.iter().filter(|rule| or_nothing || !rule.parts.is_empty()) {
            let targets = rule.parts.iter().map(|part| set.renamed(|axis| part[axis], budget));
            let (mut automata, hidden) = (targets.collect::<Result<Vec<_>, _>>()?, self.hidden(rule));
            let direct = match &automata[..] {
                [target] if rule.is_wide() => compiler.preimage(target, &rule.relation, &hidden)?,
                _ => None,
            };
            by_rule.push(direct.map_or_else(
                || {
                    automata.push(rule.dfa(budget)?.clone());
                    compiler.join(automata, &hidden)
                },
                Ok,
            ));
        }
        compiler.any(by_rule)?.and_not(&self.end, budget)
    }

    fn hidden(&self, rule: &MoveAutomaton) -> Vec<Var> {
        rule.parts.iter().flatten().copied().filter(|&var| var >= self.arity).collect()
    }

    /// The parts' values by the law, and their xor in `total`.
    pub fn sum_of_parts(
        &self,
        parts: &[Vec<Var>],
        graph: &Dfa,
        total: Var,
        compiler: &mut Compiler,
    ) -> Result<(Vec<Dfa>, Vec<Var>), Stop> {
        if parts.is_empty() {
            return Ok((vec![compiler.compile(&Predicate::atom(Atom::Zero(Linear::var(total))))?], Vec::new()));
        }
        let (mut automata, mut hidden, mut rest) = (Vec::new(), Vec::new(), total);
        for (at, part) in parts.iter().enumerate() {
            let mut own = rest;
            if at + 1 < parts.len() {
                let sum = rest;
                (own, rest) = (FIRST_PART_VALUE + 2 * at, FIRST_PART_VALUE + 2 * at + 1);
                hidden.extend([own, rest]);
                automata.push(compiler.compile(&Predicate::atom(Atom::Bits(
                    Operator::Xor,
                    Box::new([own, rest, sum].map(Linear::var)),
                )))?);
            }
            automata.push(graph.renamed(|var| part.get(var).copied().unwrap_or(own), compiler.budget)?);
        }
        Ok((automata, hidden))
    }

    /// The law must give a value; no option may have it; and every smaller value must be some option's.
    fn grundy_failures(&self, graph: &Dfa, compiler: &mut Compiler) -> Result<Dfa, Stop> {
        let budget = compiler.budget;
        let mut by_rule = Vec::new();
        for rule in &self.moves {
            let (mut automata, mut hidden) = self.sum_of_parts(&rule.parts, graph, VALUE, compiler)?;
            automata.push(rule.dfa(budget)?.and(&self.playable, budget)?);
            hidden.extend(self.hidden(rule));
            by_rule.push(Ok(compiler.join(automata, &hidden)?));
        }
        let offered = compiler.any(by_rule)?.and_not(&self.end, budget)?;
        let own = graph.renamed(|var| if var == self.arity { VALUE } else { var }, budget)?;
        let valueless = self.playable.and_not(&own.clone().exists(VALUE, budget)?, budget)?;
        let kept = own.and(&offered, budget)?.exists(VALUE, budget)?;
        let below = compiler.compile(&Predicate::at_least(Linear::var(VALUE), Linear::var(SMALLER_VALUE).plus(1)))?;
        let smaller = compiler
            .join(vec![own, below], &[VALUE])?
            .renamed(|var| if var == SMALLER_VALUE { VALUE } else { var }, budget)?;
        let missed = smaller.and_not(&offered, budget)?.exists(VALUE, budget)?;
        compiler.any([valueless, kept, missed].map(Ok))
    }
}
