//! Compiles expressions to closures, each of which does one operation and calls those below it.

use sprague_core::game::Operator::{Add, Subtract};
use sprague_core::game::{
    Builtin, Collection, Comparison, Comprehension, Definitions, Expr, ExprKind, Operator, Value,
};

use super::operators::slice;
use super::runtime::Runtime;
use super::terms::{Scope, is_among, orders};
use super::word::{HANDLES, Kind, Run, Word, number};
use crate::op::Op;

/// Rules with larger constants are left to the interpreter, which shares their parts.
const MOST_CONSTANT_WORDS: usize = 1 << 22;
/// For each operation, in nanoseconds.
pub const OPERATION: usize = 4;

pub type Closure<T> = Box<dyn Fn(&mut Runtime) -> Option<T> + Send + Sync>;

pub enum Code {
    Constant(Word),
    Slot(u8),
    Computed(Closure<Word>),
}

pub struct Helper {
    pub slots: usize,
    pub work: usize,
    pub body: Code,
}

impl Code {
    #[inline(always)]
    pub fn get(&self, runtime: &mut Runtime) -> Option<Word> {
        match self {
            Code::Constant(word) => Some(*word),
            Code::Slot(slot) => Some(runtime.slots[usize::from(*slot)]),
            Code::Computed(closure) => closure(runtime),
        }
    }

    #[inline(always)]
    pub fn number(&self, runtime: &mut Runtime) -> Option<i64> {
        number(self.get(runtime)?)
    }
}

fn computed(closure: impl Fn(&mut Runtime) -> Option<Word> + Send + Sync + 'static) -> Code {
    Code::Computed(Box::new(closure))
}

/// `None` from any method means that the rules have too many variables or too large constants.
pub struct Compiler<'a> {
    definitions: &'a Definitions,
    /// It takes the constants.
    runtime: &'a mut Runtime,
    params: Vec<Option<Word>>,
    pub scope: Scope,
    /// That have been in scope at once.
    pub most_slots: usize,
    /// Of what has been compiled since the innermost loop began.
    pub work: usize,
}

impl<'a> Compiler<'a> {
    pub fn new(definitions: &'a Definitions, runtime: &'a mut Runtime) -> Self {
        let params = vec![None; definitions.params.len()];
        Compiler { definitions, runtime, params, scope: Scope::default(), most_slots: 0, work: 0 }
    }

    /// What `compile` makes in this scope, and its work outside of loops.
    pub fn within<T>(&mut self, scope: Scope, compile: impl FnOnce(&mut Self) -> Option<T>) -> Option<(T, usize)> {
        (self.scope, self.most_slots, self.work) = (scope, 0, 0);
        self.bind(0, false)?;
        Some((compile(self)?, self.work))
    }

    /// Compiles code that runs in place of other code, whose work stands for both.
    pub fn uncounted<T>(&mut self, compile: impl FnOnce(&mut Self) -> T) -> T {
        let work = self.work;
        let code = compile(self);
        self.work = work;
        code
    }

    /// Hands the helpers and the constants to the runtime.
    pub fn finish(mut self) -> Option<()> {
        let helpers = self.definitions.helpers.iter().map(|helper| {
            let scope = Scope { shape: None, numbers: vec![false; helper.arguments.len()] };
            let (body, work) = self.within(scope, |this| this.expr(&helper.body))?;
            Some(Helper { slots: self.most_slots, work, body })
        });
        self.runtime.helpers = helpers.collect::<Option<Vec<_>>>()?.into();
        self.runtime.constants = self.runtime.arena.len();
        Some(())
    }

    pub fn exprs(&mut self, exprs: &[Expr]) -> Option<Vec<Code>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub fn expr(&mut self, expr: &Expr) -> Option<Code> {
        let code = match &expr.kind {
            ExprKind::Constant(value) => return self.constant(value),
            ExprKind::Slot(slot) => return u8::try_from(*slot).ok().map(Code::Slot),
            ExprKind::Param(param) if let Some(word) = *self.params.get(*param)? => return Some(Code::Constant(word)),
            ExprKind::Param(param) => {
                let code = self.constant(&self.definitions.params[*param].value)?;
                self.params[*param] = if let Code::Constant(word) = code { Some(word) } else { None };
                return Some(code);
            }
            ExprKind::Name(_) | ExprKind::Apply(..) => return None,
            _ if let Some(term) = self.scope.number(expr) => computed(move |runtime| term.get(runtime)),
            _ if let Some(test) = self.scope.test(expr) => computed(move |runtime| test.holds(runtime).map(Word::from)),
            ExprKind::Binary(operator @ (Add | Subtract), pair)
                if let [Some(a), Some(b)] = pair.each_ref().map(|operand| self.scope.number(operand)) =>
            {
                match operator {
                    Add => computed(move |runtime| number(a.get(runtime)?.checked_add(b.get(runtime)?)?)),
                    _ => computed(move |runtime| number(a.get(runtime)?.checked_sub(b.get(runtime)?)?)),
                }
            }
            ExprKind::Binary(operator, pair) => binary(*operator, self.expr(&pair[0])?, self.expr(&pair[1])?),
            ExprKind::Compare(operands, comparisons) => compare(self.exprs(operands)?, comparisons.clone()),
            ExprKind::Not(inner) => {
                let inner = self.expr(inner)?;
                computed(move |runtime| Some((inner.number(runtime)? == 0).into()))
            }
            ExprKind::And(conditions) | ExprKind::Or(conditions) => {
                let (conditions, decisive) = (self.exprs(conditions)?, matches!(expr.kind, ExprKind::Or(_)));
                computed(move |runtime| {
                    for condition in &conditions {
                        if (condition.number(runtime)? != 0) == decisive {
                            return Some(decisive.into());
                        }
                    }
                    Some((!decisive).into())
                })
            }
            ExprKind::If(parts) => {
                let [condition, then, otherwise] = self.exprs(&parts[..])?.try_into().ok()?;
                computed(move |runtime| if condition.number(runtime)? != 0 { &then } else { &otherwise }.get(runtime))
            }
            ExprKind::Range(first, last) => {
                let ends = self.ends(first, last)?;
                computed(move |runtime| ends.get(runtime).and_then(|(first, last)| runtime.range(first, last)))
            }
            ExprKind::Index(pair) => self.index(&pair[0], &pair[1])?,
            ExprKind::Collection(collection, items) => self.collection(kind_of(*collection), items)?,
            ExprKind::Comprehension(collection, each) => self.comprehension(kind_of(*collection), each)?,
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments)?,
            ExprKind::Helper(helper, arguments) => {
                let (helper, arguments) = (*helper, self.exprs(arguments)?);
                computed(move |runtime| push_all(&arguments, runtime).and_then(|from| runtime.call(helper, from)))
            }
        };
        self.work += OPERATION;
        Some(code)
    }

    /// A number that is too large for a word fails only where play comes to it.
    fn constant(&mut self, value: &Value) -> Option<Code> {
        match self.runtime.import(value, MOST_CONSTANT_WORDS) {
            Some(word) => Some(Code::Constant(word)),
            None => value.as_int().map(|_| computed(|_| None)),
        }
    }

    fn ends(&mut self, first: &Expr, last: &Option<Box<Expr>>) -> Option<Ends> {
        Some(Ends(self.expr(first)?, if let Some(last) = last { Some(self.expr(last)?) } else { None }))
    }

    fn index(&mut self, collection: &Expr, at: &Expr) -> Option<Code> {
        let collection = self.expr(collection)?;
        if let ExprKind::Range(first, last) = &at.kind {
            let ends = self.ends(first, last)?;
            return Some(computed(move |runtime| {
                let (run, (first, last)) = (Run::of(collection.get(runtime)?)?, ends.get(runtime)?);
                slice(run, first, last)
            }));
        }
        let at = self.expr(at)?;
        Some(computed(move |runtime| {
            let (collection, at) = (collection.get(runtime)?, at.get(runtime)?);
            runtime.index(collection, at)
        }))
    }

    fn collection(&mut self, kind: Kind, items: &[Expr]) -> Option<Code> {
        let items = self.exprs(items)?;
        let is_constant = items.iter().all(|item| matches!(item, Code::Constant(..HANDLES)));
        self.work += if is_constant { 0 } else { 2 * items.len() };
        let code = computed(move |runtime| push_all(&items, runtime).and_then(|from| runtime.collect(kind, from)));
        if is_constant { code.get(self.runtime).map(Code::Constant) } else { Some(code) }
    }

    fn comprehension(&mut self, kind: Kind, each: &Comprehension) -> Option<Code> {
        let gather = self.walk(&each.clauses, &mut |this| {
            let item = this.expr(&each.item)?;
            Some(Box::new(move |runtime| {
                let item = item.get(runtime)?;
                if item >= HANDLES {
                    runtime.floor = runtime.arena.len();
                }
                runtime.push(item).map(|()| false)
            }))
        })?;
        Some(computed(move |runtime| {
            let (from, floor) = (runtime.stack.len(), runtime.floor);
            gather(runtime)?;
            runtime.floor = floor;
            runtime.collect(kind, from)
        }))
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr]) -> Option<Code> {
        use Builtin::*;
        if let (Any | All, ExprKind::Comprehension(_, each)) = (builtin, &arguments.first()?.kind) {
            let decisive = builtin == Any;
            let decide = self.walk(&each.clauses, &mut |this| {
                let item = this.expr(&each.item)?;
                Some(Box::new(move |runtime| Some((item.number(runtime)? != 0) == decisive)))
            })?;
            return Some(computed(move |runtime| Some((decide(runtime)? == decisive).into())));
        }
        let takes_any_number = matches!(builtin, Min | Max | Gcd | Lcm | NimSum | BitOr | BitAnd);
        let is_lesser_or_greater = matches!((builtin, arguments), (Min | Max, [_, _]));
        let arguments = match takes_any_number && arguments.len() > 1 && !is_lesser_or_greater {
            true => vec![self.collection(Kind::List, arguments)?],
            false => self.exprs(arguments)?,
        };
        let mut arguments = arguments.into_iter();
        Some(match (builtin, arguments.next()?, arguments.next(), arguments.next()) {
            (Len, collection, ..) => computed(move |runtime| collection.get(runtime).and_then(|it| runtime.len(it))),
            (Replace, collection, Some(at), Some(item)) => computed(move |runtime| {
                let (collection, at, item) = (collection.get(runtime)?, at.get(runtime)?, item.get(runtime)?);
                runtime.replace(collection, at, item)
            }),
            (Remove, collection, Some(at), _) => computed(move |runtime| {
                let (collection, at) = (collection.get(runtime)?, at.get(runtime)?);
                runtime.remove(collection, at)
            }),
            (Min | Max, a, Some(b), _) => computed(move |runtime| {
                let (a, b) = (a.get(runtime)?, b.get(runtime)?);
                Some(if runtime.compare(a, b)?.is_lt() == (builtin == Min) { a } else { b })
            }),
            (_, first, second, _) => {
                self.work += 2 * OPERATION;
                computed(move |runtime| {
                    let first = first.get(runtime)?;
                    let second = if let Some(second) = &second { Some(second.get(runtime)?) } else { None };
                    runtime.apply(builtin, first, second)
                })
            }
        })
    }
}

/// Of a range.
struct Ends(Code, Option<Code>);

impl Ends {
    #[inline(always)]
    fn get(&self, runtime: &mut Runtime) -> Option<(i64, Option<i64>)> {
        Some((self.0.number(runtime)?, if let Some(last) = &self.1 { Some(last.number(runtime)?) } else { None }))
    }
}

fn kind_of(collection: Collection) -> Kind {
    match collection {
        Collection::Tuple => Kind::Tuple,
        Collection::List => Kind::List,
        Collection::Set => Kind::Set,
    }
}

/// Says where on the stack they start.
fn push_all(items: &[Code], runtime: &mut Runtime) -> Option<usize> {
    let from = runtime.stack.len();
    items.iter().try_for_each(|item| item.get(runtime).and_then(|item| runtime.push(item)))?;
    Some(from)
}

fn binary(operator: Operator, left: Code, right: Code) -> Code {
    #[inline(always)]
    fn apply(operator: Operator, left: &Code, right: &Code, runtime: &mut Runtime) -> Option<Word> {
        let (a, b) = (left.get(runtime)?, right.get(runtime)?);
        if a.max(b) < HANDLES { number(Op::Infix(operator).apply(a, b)?) } else { runtime.combine(operator, a, b) }
    }
    match operator {
        Add => computed(move |runtime| apply(Add, &left, &right, runtime)),
        Subtract => computed(move |runtime| apply(Subtract, &left, &right, runtime)),
        _ => computed(move |runtime| apply(operator, &left, &right, runtime)),
    }
}

fn compare(mut operands: Vec<Code>, comparisons: Vec<Comparison>) -> Code {
    let first = operands.remove(0);
    if let [comparison] = comparisons[..]
        && let orders @ 1.. = orders(comparison)
    {
        let second = operands.remove(0);
        return computed(move |runtime| {
            let (left, right) = (first.get(runtime)?, second.get(runtime)?);
            Some(is_among(runtime.compare(left, right)?, orders).into())
        });
    }
    computed(move |runtime| {
        let mut left = first.get(runtime)?;
        for (&comparison, right) in comparisons.iter().zip(&operands) {
            let right = right.get(runtime)?;
            let holds = match orders(comparison) {
                0 => runtime.contains(right, left)? == (comparison == Comparison::In),
                orders => is_among(runtime.compare(left, right)?, orders),
            };
            if !holds {
                return Some(0);
            }
            left = right;
        }
        Some(1)
    })
}
