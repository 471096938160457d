//! Proves that play always ends, by a ranking: formulas of the position that every move lowers lexicographically.
//!
//! A move lowers the ranking if it lowers one formula from a value of 0 or more, and raises no earlier one.
//! Where a move splits a position, each part must rank below the whole.

use std::cell::OnceCell;

use dashu_base::Abs;
use sprague_core::budget::{Budget, Stop, Work};
use sprague_core::game::{Definitions, Int, Source, joined};
use sprague_core::syntax::parse_formula;

use crate::law::Symbolic;
use crate::structure::automata::{Compiler, Dfa, suitable_numerations};
use crate::structure::{Predicate, Question, Relations, Var, lower_formula};

/// A longer ranking would pass the limit on nesting once it is written as one condition.
const MOST_LEVELS: usize = 200;

pub struct Termination<'a> {
    relations: &'a Relations,
    coordinates: &'a [String],
    budget: &'a Budget,
    /// For each rule and each component that it leaves: that component's number, and the legal moves.
    steps: Vec<(usize, Predicate, OnceCell<Dfa>)>,
}

impl<'a> Termination<'a> {
    pub fn new(relations: &'a Relations, coordinates: &'a [String], budget: &'a Budget) -> Self {
        let Relations { arity, unused, .. } = *relations;
        let step = |predicate: &Predicate, part: usize| {
            // Bound variables move out of each other's way.
            let arrives =
                relations.playable().renamed(&|var| if var < arity { part * arity + var } else { var + unused });
            (
                part,
                Predicate::all([predicate.clone(), relations.playable(), relations.end.clone().negated(), arrives]),
                OnceCell::new(),
            )
        };
        let steps =
            relations.moves.iter().flat_map(|(parts, predicate)| (1..=*parts).map(move |part| step(predicate, part)));
        Termination { relations, coordinates, budget, steps: steps.collect() }
    }

    /// Holds between a position and one component of an option when the ranking is lowered; `None` for a faulty
    /// ranking. With `or_keeps_last`, it is enough that the last formula is not raised.
    pub fn lowered(&self, ranking: &[String], or_keeps_last: bool) -> Option<Predicate> {
        let arity = self.relations.arity;
        if ranking.len() > MOST_LEVELS {
            return None;
        }
        let names: Vec<String> = (0..2 * arity).map(|at| format!("x{at}")).collect();
        let mut text = String::new();
        for (level, rank) in ranking.iter().enumerate() {
            // On its own first, so that nothing but one expression can enter the text.
            parse_formula(Source::new("the ranking", rank), self.coordinates, &Definitions::default()).ok()?;
            text += &format!("def rank{level}({}) = ({rank}\n); ", self.coordinates.join(", "));
        }
        let condition = (0..ranking.len()).rev().fold(or_keeps_last.to_string(), |later, level| {
            let [old, new] =
                [&names[..arity], &names[arity..]].map(|position| format!("rank{level}({})", position.join(", ")));
            format!("{new} < {old} and {old} >= 0 or {new} <= {old} and ({later})")
        });
        let formula =
            parse_formula(Source::new("the ranking", text + &condition), &names, &Definitions::default()).ok()?;
        lower_formula(&formula, 2 * arity, Question::Holds, self.budget).ok()
    }

    fn not_lowered(&self, lowered: &Predicate, part: usize) -> Predicate {
        let Relations { arity, unused, .. } = *self.relations;
        let between = |var: Var| match var / arity {
            0 => var,
            1 => (part - 1) * arity + var,
            _ => var + 2 * unused,
        };
        lowered.renamed(&between).negated()
    }

    /// The moves that do not satisfy `lowered`.
    pub fn violations(&self, lowered: &Predicate) -> Predicate {
        Predicate::any(
            self.steps.iter().map(|(part, step, _)| Predicate::all([self.not_lowered(lowered, *part), step.clone()])),
        )
    }

    fn holds(&self, ranking: &[String], or_keeps_last: bool) -> Result<bool, Stop> {
        let Some(lowered) = self.lowered(ranking, or_keeps_last) else { return Ok(false) };
        for (part, step, automaton) in &self.steps {
            self.budget.charge(Work::nanos(20_000))?;
            let not_lowered = self.not_lowered(&lowered, *part);
            // Most rules lower the ranking by their own arithmetic, wherever they are played.
            if Predicate::all([not_lowered.clone(), step.without_choices()]).is_never() {
                continue;
            }
            let numeration = Symbolic::Predicate(step.clone()).numeration(&[]);
            let Some(numeration) =
                numeration.filter(|&numeration| !suitable_numerations(&[&lowered], [numeration]).is_empty())
            else {
                return Ok(false);
            };
            let compiler = &mut Compiler::new(numeration, self.budget);
            let step = match automaton.get() {
                Some(compiled) => compiled,
                None => compiler.compile(step).map(|compiled| automaton.get_or_init(|| compiled))?,
            };
            if !step.and(&compiler.compile(&not_lowered)?, self.budget)?.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn is_ranking(&self, ranking: &[String]) -> Result<bool, Stop> {
        self.holds(ranking, false)
    }

    pub fn sum_of_coordinates(&self) -> String {
        self.coordinates.join(" + ")
    }

    pub fn find_ranking(&self) -> Result<Option<Vec<String>>, Stop> {
        let mut ranking: Vec<String> = Vec::new();
        let mut candidates = self.candidates();
        while !self.is_ranking(&ranking)? {
            let mut chosen = None;
            for (at, candidate) in candidates.iter().enumerate() {
                let longer = [&ranking[..], std::slice::from_ref(candidate)].concat();
                if self.is_ranking(&longer)? {
                    return Ok(Some(longer));
                }
                if chosen.is_none() && self.holds(&longer, true)? {
                    chosen = Some(at);
                }
            }
            match chosen.filter(|_| ranking.len() <= self.coordinates.len()) {
                Some(at) => ranking.push(candidates.remove(at)),
                None => return Ok(None),
            }
        }
        Ok(Some(ranking))
    }

    fn candidates(&self) -> Vec<String> {
        let names = self.coordinates;
        let mut candidates = vec![self.sum_of_coordinates()];
        if names.len() > 1 {
            let weighted = |weights: &mut dyn Iterator<Item = usize>| {
                joined(
                    names
                        .iter()
                        .zip(weights)
                        .map(|(name, weight)| if weight == 1 { name.clone() } else { format!("{weight}*{name}") }),
                    " + ",
                )
            };
            let spread =
                names.iter().enumerate().flat_map(|(at, a)| names[..at].iter().map(move |b| format!("abs({a} - {b})")));
            candidates.extend(names.iter().cloned());
            candidates.extend([weighted(&mut (1..=names.len())), weighted(&mut (1..=names.len()).rev())]);
            candidates.extend([format!("max({})", names.join(", ")), joined(spread, " + ")]);
        }
        // Play that climbs to a goal lowers the distance to it.
        let mut goal = Int::ONE;
        for predicate in self.relations.predicates() {
            predicate.each_atom(&mut |atom| {
                goal = atom.forms().iter().map(|form| (&form.constant).abs()).fold(goal.clone(), Int::max)
            });
        }
        candidates.push(format!("{} - {}", &goal * names.len(), names.join(" - ")));
        candidates.extend(names.iter().filter(|_| names.len() > 1).map(|name| format!("{goal} - {name}")));
        candidates
    }
}
