//! Compiles `for`, `let` and `if` to closures, each of which calls the one for the clauses after it.

use sprague_core::game::{Clause, ExprKind};

use super::closures::{Closure, Compiler, OPERATION};
use super::runtime::Runtime;
use super::terms::{LEN, Test};
use super::word::{HANDLES, Kind, Run};

/// Goes every way through some clauses, and says whether one of them ended the walk.
pub type Walk = Closure<bool>;

impl Compiler<'_> {
    /// The first of so many new slots.
    pub fn bind(&mut self, count: usize, are_numbers: bool) -> Option<u8> {
        let first = self.scope.numbers.len();
        self.scope.numbers.resize(first + count, are_numbers);
        self.most_slots = self.most_slots.max(first + count);
        (self.most_slots <= LEN.into()).then_some(first as u8)
    }

    /// Runs what `body` compiles for each way through the clauses.
    pub fn walk(&mut self, clauses: &[Clause], body: &mut dyn FnMut(&mut Self) -> Option<Walk>) -> Option<Walk> {
        let Some((clause, rest)) = clauses.split_first() else { return body(self) };
        let (outer, names) = (self.scope.numbers.len(), clause.names().len());
        let is_number = self.scope.binds_number(clause);
        let walk: Walk = match (clause, &clause.expr().kind) {
            (Clause::If(condition), _) => {
                let (condition, rest) = (self.expr(condition)?, self.walk(rest, body)?);
                Box::new(move |runtime| if condition.number(runtime)? != 0 { rest(runtime) } else { Some(false) })
            }
            (Clause::Let(_, value), _) => {
                let (value, slot, rest) = (self.expr(value)?, self.bind(names, is_number)?, self.walk(rest, body)?);
                Box::new(move |runtime| {
                    let value = value.get(runtime)?;
                    runtime.assign(slot, names, value)?;
                    rest(runtime)
                })
            }
            (Clause::For(..), ExprKind::Range(first, Some(last))) if names == 1 => {
                let (first, last, turn) =
                    (self.expr(first)?, self.expr(last)?, self.turn((names, is_number), rest, body)?);
                Box::new(move |runtime| turn.count(first.number(runtime)?, last.number(runtime)?, runtime))
            }
            (Clause::For(_, collection), _) => {
                let (collection, turn) = (self.expr(collection)?, self.turn((names, is_number), rest, body)?);
                Box::new(move |runtime| turn.each(Run::of(collection.get(runtime)?)?, runtime))
            }
        };
        self.scope.numbers.truncate(outer);
        Some(walk)
    }

    fn turn(
        &mut self,
        (names, is_number): (usize, bool),
        rest: &[Clause],
        body: &mut dyn FnMut(&mut Self) -> Option<Walk>,
    ) -> Option<Turn> {
        let outside = std::mem::replace(&mut self.work, OPERATION);
        let slot = self.bind(names, is_number)?;
        let guard = if let Some(Clause::If(condition)) = rest.first() { self.scope.test(condition) } else { None };
        let rest = self.walk(&rest[usize::from(guard.is_some())..], body)?;
        Some(Turn { slot, names, guard, rest, work: std::mem::replace(&mut self.work, outside + OPERATION) })
    }
}

/// What a loop does with each member.
struct Turn {
    slot: u8,
    names: usize,
    /// The first of the clauses that follow, if it is so simple.
    guard: Option<Test>,
    rest: Walk,
    work: usize,
}

impl Turn {
    #[inline(always)]
    fn take(&self, mark: usize, runtime: &mut Runtime) -> Option<bool> {
        runtime.machine.spend(self.work)?;
        if let Some(guard) = &self.guard
            && !guard.holds(runtime)?
        {
            return Some(false);
        }
        let ended = (self.rest)(runtime);
        runtime.free_from(mark);
        ended
    }

    #[inline(always)]
    fn count(&self, first: i64, last: i64, runtime: &mut Runtime) -> Option<bool> {
        let mark = runtime.arena.len();
        for member in first..last + 1 {
            runtime.slots[usize::from(self.slot)] = member;
            if self.take(mark, runtime)? {
                return Some(true);
            }
        }
        Some(false)
    }

    fn each(&self, run: Run, runtime: &mut Runtime) -> Option<bool> {
        if run.is(Kind::Range) {
            let (first, last) = Some(runtime.ends(run)).filter(|_| self.names == 1)?;
            return self.count(first, last.unwrap_or(HANDLES - 1), runtime).filter(|&ended| ended || last.is_some());
        }
        let mark = runtime.arena.len();
        for at in 0..run.len() {
            runtime.assign(self.slot, self.names, run.member(at, &runtime.arena))?;
            if self.take(mark, runtime)? {
                return Some(true);
            }
        }
        Some(false)
    }
}
