//! Finds what holds wherever play can come, so that a law need not hold elsewhere.

use sprague_core::game::{
    Builtin, Clause, Comparison, Effect, Expr, ExprKind, Formula, Halt, Position, Rule, Ruleset, Start, Status,
};

use super::play::{Move, Play, State};
use super::terms::Fact;
use super::values::{Meant, Refusal};

fn conjuncts(clause: &Clause) -> Vec<Clause> {
    match clause {
        Clause::If(Expr { kind: ExprKind::And(parts), .. }) => parts.iter().cloned().map(Clause::If).collect(),
        other => vec![other.clone()],
    }
}

impl<'a> Play<'a> {
    /// From any input to its components, or with `is_bare` to none. Conditions that have no term are left out.
    pub fn start_moves(&mut self, start: &Start, is_bare: bool) -> Meant<Vec<Move>> {
        let input = self.any_position(start.shape);
        let mut rule = Rule { clauses: Vec::new(), effect: Effect::Move(Vec::new()), span: start.rule.span };
        for clause in start.rule.clauses.iter().flat_map(conjuncts) {
            rule.clauses.push(clause);
            match self.moves_by(&rule, &input, Fact::TRUE) {
                Err(Refusal::Stop(stop)) => return Err(stop.into()),
                Err(_) => _ = rule.clauses.pop_if(|clause| matches!(clause, Clause::If(_))),
                Ok(_) => {}
            }
        }
        let moves = self.moves_by(
            &if is_bare { rule } else { Rule { effect: start.rule.effect.clone(), ..rule } },
            &input,
            Fact::TRUE,
        );
        // An input at which the start meets a fault is refused.
        self.meaning.faults.clear();
        moves
    }

    /// Of the candidates, the most that hold at first and that together every move keeps (Flanagan and Leino's Houdini).
    /// Each has a value everywhere.
    pub fn invariants(&mut self, candidates: &'a [Formula], state: &State) -> Meant<Vec<&'a Formula>> {
        let mut kept = Vec::new();
        for candidate in candidates {
            match self.holds_at_first(candidate, state) {
                Err(Refusal::Stop(stop)) => return Err(stop.into()),
                holds => kept.extend(matches!(holds, Ok(true)).then_some(candidate)),
            }
            self.meaning.faults.clear();
        }
        let open = self.status(state)?.open;
        let moves = self.moves(state, open)?;
        let mut before = None;
        while before.replace(kept.len()) != Some(kept.len()) {
            let given = self.all_hold(&kept, state)?;
            for candidate in std::mem::take(&mut kept) {
                match self.is_kept(candidate, given, &moves) {
                    Err(Refusal::Stop(stop)) => return Err(stop.into()),
                    holds => kept.extend(matches!(holds, Ok(true)).then_some(candidate)),
                }
            }
        }
        self.meaning.faults.clear();
        Ok(kept)
    }

    pub fn all_hold(&mut self, conditions: &[&'a Formula], state: &State) -> Meant<Fact> {
        let facts = conditions.iter().map(|condition| self.truth(condition, state)).collect::<Meant<Vec<Fact>>>()?;
        Ok(self.terms().all(facts))
    }

    /// Without a `start`, only an empty list or text may be left out, and only if the rules fail on it.
    fn holds_at_first(&mut self, candidate: &'a Formula, state: &State) -> Meant<bool> {
        let (holds, program) = (self.truth(candidate, state)?, self.program);
        if !self.is_faultless(Fact::TRUE)? {
            return Ok(false);
        }
        if let Some(start) = &program.start {
            let moves = self.start_moves(start, false)?;
            return self.is_kept(candidate, Fact::TRUE, &moves);
        }
        let (empty, meter) = (Position::least(program.shape), &mut self.meaning.budget.meter());
        let played = program.status(&empty, meter).and_then(|status| match status {
            Status::Open => program.each_option(&empty, meter, &mut |_| Ok(())),
            _ => Ok(()),
        });
        if state.len() > 1 || !matches!(played, Err(Halt::Fault(_))) {
            return Ok(false);
        }
        let has_items = Expr::call(Builtin::Len, [Expr::slot(0)]).compare(Comparison::Greater, 0);
        let text = (&program.definitions, &program.source);
        let has_items = self.meaning.inside(text, state.clone(), |meaning| meaning.truth(&has_items))?;
        Ok(self.excludes([has_items, !holds])?)
    }

    /// Illegal options count too, since the rules are asked about them.
    fn is_kept(&mut self, condition: &'a Formula, given: Fact, moves: &[Move]) -> Meant<bool> {
        for Move { is_allowed, parts } in moves {
            for part in parts {
                let holds = self.truth(condition, part)?;
                if !self.excludes([given, *is_allowed, !holds])? {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
