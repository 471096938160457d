//! Translates rules and formulas into predicates.

mod clauses;
mod conditions;
mod numbers;

use std::fmt;
use std::sync::Arc;

use sprague_core::budget::{Budget, Meter};
use sprague_core::game::{
    Collection, Definitions, Effect, Expr, Formula, Int, Program, Rule, Sequence, Source, Span, Value, abridged,
};

use super::curve::Curve;
use super::terms::Terms;
use super::{Atom, Linear, Predicate, Var};

/// Expressions visited before the rules count as too large; unrolled loops and inlined helpers multiply them.
const FUEL: usize = 200_000;

/// A game as predicates. Variables `0..arity` are the position, and each further `arity` one component of an option.
#[derive(Clone, Debug)]
pub struct Relations {
    pub arity: usize,
    pub illegal: Predicate,
    pub win: Predicate,
    pub end: Predicate,
    /// Each rule's number of components, and when it leads to them. The predicates ignore the three above.
    pub moves: Vec<(usize, Predicate)>,
    /// No predicate mentions this variable or a later one.
    pub unused: Var,
}

/// The construct that keeps rules or a formula out of linear arithmetic.
#[derive(Clone, Debug)]
pub struct Obstacle {
    pub construct: String,
    pub reason: &'static str,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` {}", self.construct, self.reason)
    }
}

type Lowered<T> = Result<T, Obstacle>;

/// What is known of a value before the position is.
#[derive(Clone, Debug)]
enum Symbolic {
    Known(Value),
    Number(Linear),
    /// A set here may hold the same member twice.
    Items(Collection, Vec<Symbolic>),
    Range(Linear, Option<Box<Symbolic>>),
    /// The members of a sequence up to a bound.
    Sequence(Sequence, Linear),
    /// At least `iroot(radicand, degree)`. It is understood only as the end of a loop.
    Root {
        radicand: Linear,
        degree: usize,
    },
    /// A function of the variable of the loop that [`Lowering::curve`] describes.
    Curve(Curve),
}

struct Lowering<'a> {
    definitions: &'a Definitions,
    source: &'a Arc<Source>,
    meter: Meter<'a>,
    terms: Terms,
    slots: Vec<Symbolic>,
    frame: usize,
    fuel: usize,
    calls: usize,
    /// The variable that stands for the amount in a loop over a curve, and the curve once it has been met.
    curve: Option<(Var, Option<Curve>)>,
}

impl Relations {
    pub fn of(program: &Program, budget: &Budget) -> Lowered<Relations> {
        let Some(arity) = program.shape.arity() else {
            return Err(Obstacle {
                construct: program.shape.to_string(),
                reason: "has no fixed number of coordinates",
            });
        };
        let parts_of = |rule: &Rule| if let Effect::Move(parts) = &rule.effect { parts.len() } else { 0 };
        let most_parts = program.rules.iter().map(parts_of).max().unwrap_or(0);
        let mut lowering = Lowering::new(&program.definitions, &program.source, arity, arity * most_parts, budget);
        let (mut illegal, mut win, mut end, mut moves) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for rule in &program.rules {
            let predicate = lowering.clauses(&rule.clauses, &|lowering| match &rule.effect {
                Effect::Move(parts) => lowering.leads_to(parts, arity),
                Effect::MoveToEach(_) => lowering.refuse(rule.span, "leaves a varying number of components"),
                _ => Ok(Predicate::truth(true)),
            })?;
            match rule.effect {
                Effect::Illegal => illegal.push(predicate),
                Effect::Win => win.push(predicate),
                Effect::End => end.push(predicate),
                _ => moves.push((parts_of(rule), predicate)),
            }
        }
        let [illegal, win, end] = [illegal, win, end].map(Predicate::any);
        Ok(Relations { arity, illegal, win, end, moves, unused: lowering.terms.variables() })
    }

    /// Without the moves, which may be out of reach where the positions are not.
    pub fn of_positions(program: &Program, budget: &Budget) -> Lowered<Relations> {
        let rules = program.rules.iter().filter(|rule| matches!(rule.effect, Effect::Illegal | Effect::Win));
        Relations::of(&Program { rules: rules.cloned().collect(), ..program.clone() }, budget)
    }

    /// Legal, and not won at once.
    pub fn playable(&self) -> Predicate {
        Predicate::any([self.illegal.clone(), self.win.clone()]).negated()
    }

    pub fn predicates(&self) -> Vec<&Predicate> {
        [&self.illegal, &self.win, &self.end]
            .into_iter()
            .chain(self.moves.iter().map(|(_, predicate)| predicate))
            .collect()
    }
}

/// What is asked of a formula over the variables `0..arity`.
#[derive(Clone, Copy)]
pub enum Question<'a> {
    Holds,
    Equals(&'a Int),
    /// Where it equals the variable after the coordinates.
    Graph,
}

pub fn lower_formula(formula: &Formula, arity: usize, question: Question, budget: &Budget) -> Lowered<Predicate> {
    let mut lowering = Lowering::new(&formula.definitions, &formula.source, arity, 1, budget);
    let value = match question {
        Question::Holds => return lowering.condition(&formula.body),
        Question::Equals(value) => Linear::constant(value.clone()),
        Question::Graph => Linear::var(arity),
    };
    let difference = lowering.number(&formula.body)? - value;
    lowering.spell(Atom::Zero(difference), formula.body.span)
}

impl<'a> Lowering<'a> {
    fn new(
        definitions: &'a Definitions,
        source: &'a Arc<Source>,
        arity: usize,
        reserved: usize,
        budget: &'a Budget,
    ) -> Self {
        let mut terms = Terms::default();
        let mut slots: Vec<_> = (0..arity + reserved).map(|_| Symbolic::Number(Linear::var(terms.fresh()))).collect();
        slots.truncate(arity);
        Lowering {
            definitions,
            source,
            meter: budget.meter(),
            terms,
            slots,
            frame: 0,
            fuel: FUEL,
            calls: 0,
            curve: None,
        }
    }

    fn refuse<T>(&self, span: Span, reason: &'static str) -> Lowered<T> {
        Err(Obstacle { construct: abridged(self.source.excerpt(span)), reason })
    }

    fn spell(&mut self, atom: Atom, span: Span) -> Lowered<Predicate> {
        self.terms.spell(atom).map_or_else(|| self.refuse(span, "is too intricate for linear arithmetic"), Ok)
    }

    /// The option's variables are natural, so a result with a negative coordinate drops out by itself.
    fn leads_to(&mut self, parts: &[Expr], arity: usize) -> Lowered<Predicate> {
        let mut equalities = Vec::new();
        for part in parts {
            let value = self.symbolic(part)?;
            let coordinates = if arity == 1 { Some(vec![value]) } else { value.into_ordered_items() };
            let Some(coordinates) = coordinates.filter(|coordinates| coordinates.len() == arity) else {
                return self.refuse(part.span, "is not of the game's shape");
            };
            for coordinate in coordinates {
                let difference = self.linear(coordinate, part.span)? - Linear::var(arity + equalities.len());
                equalities.push(self.spell(Atom::Zero(difference), part.span)?);
            }
        }
        Ok(Predicate::all(equalities))
    }
}

impl Symbolic {
    /// A set's order depends on the position, so it has no items in this sense.
    fn into_ordered_items(self) -> Option<Vec<Symbolic>> {
        let is_set = matches!(self, Symbolic::Items(Collection::Set, _) | Symbolic::Known(Value::Set(_)));
        self.into_items().filter(|_| !is_set)
    }

    fn into_items(self) -> Option<Vec<Symbolic>> {
        match self {
            Symbolic::Items(_, items) => Some(items),
            Symbolic::Known(value) => Some(value.items()?.iter().cloned().map(Symbolic::Known).collect()),
            _ => None,
        }
    }
}
