//! Proves that play always ends, by a ranking: formulas of the position that every move lowers lexicographically.
//!
//! A move lowers the ranking if it lowers one formula from a value of 0 or more, and raises no earlier one.
//! Where a move splits a position, each part must rank below the whole.

use dashu_base::Abs;

use crate::budget::{Budget, Stop};
use crate::game::{Definitions, Int, Source, joined};
use crate::law::Symbolic;
use crate::structure::automata::Compiler;
use crate::structure::{Predicate, Question, Relations, Var, lower_formula};
use crate::syntax::parse_formula;

pub struct Termination<'a> {
    pub relations: &'a Relations,
    pub coordinates: &'a [String],
    pub budget: &'a Budget,
}

impl Termination<'_> {
    /// Holds between a position and one component of an option when the ranking is lowered; `None` for a faulty
    /// ranking. With `or_keeps_last`, it is enough that the last formula is not raised.
    pub fn lowered(&self, ranking: &[String], or_keeps_last: bool) -> Option<Predicate> {
        let arity = self.relations.arity;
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

    /// For each rule and each component that it leaves: the moves that do not satisfy `lowered`.
    pub fn violations(&self, lowered: &Predicate) -> Vec<Predicate> {
        let Relations { arity, unused, .. } = *self.relations;
        let mut violations = Vec::new();
        for (parts, predicate) in &self.relations.moves {
            for part in 1..=*parts {
                // Bound variables move out of each other's way.
                let at_part = |var: Var| if var < arity { part * arity + var } else { var + unused };
                let between = |var: Var| {
                    if var < arity {
                        var
                    } else if var < 2 * arity {
                        (part - 1) * arity + var
                    } else {
                        var + 2 * unused
                    }
                };
                violations.push(Predicate::all([
                    lowered.renamed(&between).negated(),
                    predicate.clone(),
                    self.relations.playable(),
                    self.relations.end.clone().negated(),
                    self.relations.playable().renamed(&at_part),
                ]));
            }
        }
        violations
    }

    fn holds(&self, ranking: &[String], or_keeps_last: bool) -> Result<bool, Stop> {
        let Some(lowered) = self.lowered(ranking, or_keeps_last) else { return Ok(false) };
        for violation in self.violations(&lowered) {
            // Most rules lower the ranking by their own arithmetic, wherever they are played.
            let plain =
                Predicate::all(violation.children().iter().filter(|part| !matches!(part, Predicate::Any(_))).cloned());
            if matches!(violation, Predicate::All(_)) && plain.is_never() || violation.is_never() {
                continue;
            }
            let Some(numeration) = Symbolic::Predicate(violation.clone()).numeration(&[]) else { return Ok(false) };
            if !Compiler::new(numeration, self.budget).compile(&violation)?.is_empty() {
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
                joined(names.iter().zip(weights).map(|(name, weight)| format!("{weight}*{name}")), " + ")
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
