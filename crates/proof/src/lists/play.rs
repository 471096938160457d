//! A game's positions, statuses and moves as terms.

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Clause, Effect, Formula, Program, Rule, Shape};

use super::Hint;
use super::meaning::Meaning;
use super::refuter::is_impossible;
use super::terms::{Fact, Function, Terms};
use super::values::{Kind, Meant, Refusal, Row, Symbol};
use crate::structure::Linear;

const MOST_MOVES: usize = 256;

/// The coordinates of a position.
pub type State = Vec<Symbol>;

pub struct Status {
    pub illegal: Fact,
    pub win: Fact,
    /// That the rules for moves apply.
    pub open: Fact,
}

/// For the values of its unknowns at which it is allowed, a move to these parts, which may be illegal or won.
pub struct Move {
    pub is_allowed: Fact,
    pub parts: Vec<State>,
}

pub struct Play<'a> {
    pub meaning: Meaning<'a>,
    pub program: &'a Program,
}

impl<'a> Play<'a> {
    pub fn new(program: &'a Program, budget: &'a Budget) -> Self {
        Play { meaning: Meaning::new(&program.definitions, &program.source, budget), program }
    }

    pub fn terms(&mut self) -> &mut Terms {
        &mut self.meaning.terms
    }

    /// Whether the facts surely never hold together.
    pub fn excludes(&mut self, facts: impl IntoIterator<Item = Fact>) -> Result<bool, Stop> {
        let together = self.terms().all(facts);
        Ok(together == Fact::FALSE || is_impossible(&self.meaning.terms, together, self.meaning.budget)?)
    }

    /// Whether all that was evaluated since the last call is surely free of faults, where the fact holds.
    pub fn is_faultless(&mut self, given: Fact) -> Result<bool, Stop> {
        for fault in std::mem::take(&mut self.meaning.faults) {
            if !self.excludes([given, fault])? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Any position of the shape.
    pub fn any_position(&mut self, shape: Shape) -> State {
        let coordinate = |(at, part)| match part {
            Shape::Heap => Symbol::Number(self.terms().apply(Function::Coordinate(at), Vec::new())),
            _ => Row::unknown(part == Shape::Text, self.terms()).into(),
        };
        shape.parts().enumerate().map(coordinate).collect()
    }

    pub fn value(&mut self, formula: &'a Formula, slots: &[Symbol]) -> Meant<Symbol> {
        self.meaning.inside((&formula.definitions, &formula.source), slots.to_vec(), |it| it.value(&formula.body))
    }

    pub fn truth(&mut self, formula: &'a Formula, state: &State) -> Meant<Fact> {
        self.value(formula, state)?.truth(self.terms())
    }

    pub fn status(&mut self, state: &State) -> Meant<Status> {
        let mut undecided = Fact::TRUE;
        let mut next = |is_kind: fn(&Effect) -> bool| {
            let (program, mut cases) = (self.program, Vec::new());
            for rule in program.rules.iter().filter(|rule| is_kind(&rule.effect)) {
                self.at(state, undecided, |meaning| {
                    meaning.each(&rule.clauses, &mut |it| {
                        let path = it.terms.all(it.path.clone());
                        cases.push(it.unknowns.iter().try_rfold(path, |fact, &var| it.terms.exists(var, fact))?);
                        Ok(())
                    })
                })?;
            }
            let holds = self.terms().any(cases);
            undecided = self.terms().all([undecided, !holds]);
            Meant::Ok(holds)
        };
        let (illegal, win) = (next(|it| matches!(it, Effect::Illegal))?, next(|it| matches!(it, Effect::Win))?);
        next(|it| matches!(it, Effect::End))?;
        Ok(Status { illegal, win, open: undecided })
    }

    /// By a rule or by the start, where `given` holds.
    pub fn moves_by(&mut self, rule: &Rule, state: &State, given: Fact) -> Meant<Vec<Move>> {
        let (mut moves, shape) = (Vec::new(), self.program.shape);
        self.at(state, given, |meaning| meaning.each(&rule.clauses, &mut |it| add_move(it, rule, shape, &mut moves)))?;
        Ok(moves)
    }

    pub fn moves(&mut self, state: &State, open: Fact) -> Meant<Vec<Move>> {
        let mut moves = Vec::new();
        for rule in self.program.rules.iter().filter(|rule| rule.is_move()) {
            moves.extend(self.moves_by(rule, state, open)?);
        }
        Ok(moves)
    }

    /// The move that a hint points to. It has no unknowns, and is allowed only if the rule has it.
    pub fn hinted(&mut self, hint: &'a Hint, state: &State, target: &Linear, open: Fact) -> Meant<Vec<Move>> {
        let rule = self.program.rules.get(hint.rule).filter(|rule| rule.is_move());
        let (rule, shape, mut moves) = (rule.ok_or(MISFIT)?, self.program.shape, Vec::new());
        let last = &mut |it: &mut Meaning<'a>| add_move(it, rule, shape, &mut moves);
        self.at(state, open, |meaning| follow(meaning, &rule.clauses, &hint.choices, target, last))?;
        Ok(moves)
    }

    fn at(&mut self, state: &State, given: Fact, body: impl FnOnce(&mut Meaning<'a>) -> Meant<()>) -> Meant<()> {
        let text = (&self.program.definitions, &self.program.source);
        self.meaning.inside(text, state.clone(), |meaning| meaning.given(given, body))
    }
}

const MISFIT: Refusal = Refusal::Construct("has a hint that fits no rule");

/// Goes through the clauses, with each loop at the member that its formula gives.
fn follow<'a>(
    meaning: &mut Meaning<'a>,
    clauses: &[Clause],
    choices: &'a [Formula],
    target: &Linear,
    last: &mut dyn FnMut(&mut Meaning<'a>) -> Meant<()>,
) -> Meant<()> {
    let Some((clause, rest)) = clauses.split_first() else { return last(meaning) };
    let Clause::For(binder, collection) = clause else {
        return meaning.each(std::slice::from_ref(clause), &mut |it| follow(it, rest, choices, target, last));
    };
    let slots = [meaning.slots.clone(), vec![Symbol::Number(target.clone())]].concat();
    let (choice, later) = choices.split_first().filter(|it| it.0.coordinates.len() == slots.len()).ok_or(MISFIT)?;
    let member = meaning.inside((&choice.definitions, &choice.source), slots, |it| it.value(&choice.body))?;
    // A hint may fail. It then still gives some number, but no row that exists.
    if member.holds_row() {
        return Err(MISFIT);
    }
    let is_member = meaning.row(collection)?.has_member(&member, &mut meaning.terms)?;
    meaning.given(is_member, |it| it.bound(binder, member, |it| follow(it, rest, later, target, last)))
}

fn add_move(meaning: &mut Meaning, rule: &Rule, shape: Shape, moves: &mut Vec<Move>) -> Meant<()> {
    let Effect::Move(results) = &rule.effect else {
        return Err(Refusal::Construct("leaves a varying number of parts"));
    };
    let kind = |part| (part != Shape::Heap).then_some(if part == Shape::Text { Kind::Text } else { Kind::List });
    let (kinds, mut facts, mut parts) = (Vec::from_iter(shape.parts().map(kind)), meaning.path.clone(), Vec::new());
    for result in meaning.values(results)? {
        let (state, is_natural) = meaning.position(result, &kinds)?;
        facts.push(is_natural);
        parts.push(state);
    }
    moves.push(Move { is_allowed: meaning.terms.all(facts), parts });
    if moves.len() > MOST_MOVES { Err(Refusal::Construct("has too many kinds of move")) } else { Ok(()) }
}
