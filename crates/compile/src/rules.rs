//! Compiles whole rules: unrolls short lists, moves guards outwards, and picks a way to run each innermost loop.

use sprague_core::game::Operator::Remainder;
use sprague_core::game::{Clause, Effect, Expr, Program, Status};

use super::batch::Batch;
use super::code::{Node, Register, Source, Step};
use super::lower::Lowering;
use super::machine::Machine;
use super::op::Op;
use super::strided::Strided;
use super::word::Word;

/// A longer list of numbers is quicker as a batch.
const LONGEST_UNROLLED: usize = 4;
/// Moving guards takes quadratic time.
const MOST_STEPS: usize = 512;
/// Each doubles the pieces of a rule.
const MOST_CORNERS: usize = 2;

pub struct Rules {
    /// In the order of their precedence. A status holds if there is a way through the steps.
    pub statuses: Vec<(Status, Vec<Step>)>,
    pub moves: Vec<MoveRule>,
}

pub struct MoveRule {
    pub steps: Vec<Step>,
    /// The coordinates of the components, one after another; empty if their number varies.
    pub results: Vec<Node>,
    /// How many of the steps are walked one at a time before the finish.
    pub walked: usize,
    pub finish: Finish,
}

pub enum Finish {
    Single(Vec<Word>),
    /// One component for each way through the steps.
    Components(Vec<Step>, Vec<Word>),
    Loop(Box<Loop>),
}

/// The innermost loop of a rule, with the ways to run it from the quickest down.
pub struct Loop {
    pub variable: Register,
    pub source: Source,
    /// The ends of the source, if it is a range.
    pub ends: Option<[Word; 2]>,
    pub strided: Option<Strided>,
    /// Without guards that are not affine, for a stretch of the range that passes them all.
    pub unguarded: Option<Strided>,
    /// A number that the variable must divide.
    pub multiple: Option<Node>,
    pub batch: Batch,
}

/// `None` if the rules use something that only the interpreter knows.
pub fn compile(program: &Program) -> Option<(Rules, Machine)> {
    let arity = program.shape.arity()?;
    let mut compiler = Compiler { lowering: Lowering::new(&program.definitions, arity), arity, moves: Vec::new() };
    let mut statuses = Vec::new();
    for rule in &program.rules {
        let (rank, status) = match rule.effect {
            Effect::Illegal => (0, Status::Illegal),
            Effect::Win => (1, Status::Win),
            Effect::End => (2, Status::End),
            Effect::Move(_) | Effect::MoveToEach(_) => {
                compiler.unroll(&rule.clauses, &rule.effect, Vec::new())?;
                compiler.lowering.slots.truncate(arity);
                continue;
            }
        };
        statuses.push((rank, (status, compiler.lowering.scoped(&rule.clauses, |_| Some(()))?.0)));
    }
    statuses.sort_by_key(|(rank, _)| *rank);
    let functions = compiler.lowering.functions()?;
    let rules = Rules { statuses: statuses.into_iter().map(|(_, rule)| rule).collect(), moves: compiler.moves };
    Some((rules, Machine::new(compiler.lowering.registers, functions)))
}

struct Compiler<'a> {
    lowering: Lowering<'a>,
    arity: usize,
    moves: Vec<MoveRule>,
}

impl Compiler<'_> {
    /// The order of moves and their repeats do not matter, so a loop over a short list becomes a rule for each member.
    fn unroll(&mut self, clauses: &[Clause], effect: &Effect, mut steps: Vec<Step>) -> Option<()> {
        let Some((clause, rest)) = clauses.split_first() else { return self.finish(effect, steps) };
        if let Clause::For(binder, expr) = clause
            && let Some(rows) = self.lowering.rows(expr, binder.names.len())
            && (binder.names.len() > 1 || (1..=LONGEST_UNROLLED).contains(&rows.len()))
        {
            let outer = self.lowering.slots.len();
            (!rows.is_empty()).then_some(())?;
            for row in rows {
                let mut steps = steps.clone();
                self.lowering.charge(8 * (1 + steps.len()))?;
                self.lowering.slots.truncate(outer);
                row.into_iter().for_each(|value| self.lowering.bind(value, &mut steps));
                self.unroll(rest, effect, steps)?;
            }
            return Some(());
        }
        self.lowering.clause(clause, &mut steps)?;
        self.unroll(rest, effect, steps)
    }

    fn finish(&mut self, effect: &Effect, mut steps: Vec<Step>) -> Option<()> {
        (steps.len() <= MOST_STEPS).then_some(())?;
        hoist_guards(&mut steps);
        let (arity, lowering) = (self.arity, &mut self.lowering);
        let component = |lowering: &mut Lowering, expr: &Expr| match arity {
            1 => Some(vec![lowering.number(expr)?]),
            _ => lowering.tuple(expr).filter(|coordinates| coordinates.len() == arity),
        };
        match effect {
            Effect::Move(parts) => {
                let results = parts.iter().map(|part| component(lowering, part)).collect::<Option<Vec<_>>>()?.concat();
                match affine_pieces(&steps, &results, arity, MOST_CORNERS) {
                    Some(pieces) => self.moves.extend(pieces),
                    None => self.moves.push(MoveRule::new(steps, results, arity)),
                }
            }
            Effect::MoveToEach(each) => {
                let (inner, item) = lowering.scoped(&each.clauses, |lowering| component(lowering, &each.item))?;
                let finish = Finish::Components(inner, item.iter().map(Word::new).collect());
                self.moves.push(MoveRule { walked: steps.len(), steps, results: Vec::new(), finish });
            }
            Effect::End | Effect::Win | Effect::Illegal => return None,
        }
        Some(())
    }
}

impl MoveRule {
    fn new(steps: Vec<Step>, results: Vec<Node>, arity: usize) -> Self {
        let walked = steps.iter().rposition(|step| matches!(step, Step::For(..))).unwrap_or(steps.len());
        let finish = match Loop::new(&steps[walked..], &results, arity) {
            Some(inner) => Finish::Loop(Box::new(inner)),
            None => Finish::Single(results.iter().map(Word::new).collect()),
        };
        MoveRule { steps, results, walked, finish }
    }
}

/// The rule as strided loops, cut in two where a coordinate is the lesser or the greater of two numbers.
fn affine_pieces(steps: &[Step], results: &[Node], arity: usize, corners: usize) -> Option<Vec<MoveRule>> {
    let whole = MoveRule::new(steps.to_vec(), results.to_vec(), arity);
    let Finish::Loop(inner) = &whole.finish else { return None };
    inner.ends.as_ref()?;
    if inner.strided.is_some() {
        return Some(vec![whole]);
    }
    let (at, op, [a, b]) = results.iter().enumerate().find_map(|(at, result)| match result {
        Node::Binary(op @ (Op::Min | Op::Max), pair) => Some((at, *op, &**pair)),
        _ => None,
    })?;
    let mut pieces = Vec::new();
    for (comparison, lesser, greater) in [(Op::AtMost, a, b), (Op::Less, b, a)] {
        let steps = [steps, &[Step::If(Node::binary(comparison, lesser.clone(), greater.clone()))]].concat();
        let mut results = results.to_vec();
        results[at] = if op == Op::Min { lesser } else { greater }.clone();
        pieces.extend(affine_pieces(&steps, &results, arity, corners.checked_sub(1)?)?);
    }
    Some(pieces)
}

/// Tests each guard as early as its variables allow, where that can neither hide a fault nor make one.
fn hoist_guards(steps: &mut [Step]) {
    for at in 0..steps.len() {
        let Step::If(guard) = &steps[at] else { continue };
        let passes = |step: &&Step| step.is_total() && !guard.reads(|register| step.binds() == Some(register));
        let from = at - steps[..at].iter().rev().take_while(passes).count();
        if guard.is_total() && steps[from..at].iter().any(|step| step.binds().is_some()) {
            steps[from..=at].rotate_right(1);
        }
    }
}

impl Loop {
    fn new(steps: &[Step], results: &[Node], arity: usize) -> Option<Self> {
        let (&Step::For(variable, ref source), rest) = steps.split_first()? else { return None };
        let source = match source {
            Source::Sorted { members, .. } | Source::Reversed(members) => members,
            source => source,
        };
        Some(Loop {
            variable,
            source: source.clone(),
            ends: if let Source::Range(first, last) = source { Some([first, last].map(Word::new)) } else { None },
            strided: Strided::new(variable, rest, results, arity),
            unguarded: Strided::new(variable, &[], results, arity)
                .filter(|_| rest.iter().all(|it| it.binds().is_none())),
            multiple: multiple_of(variable, rest),
            batch: Batch::new(variable, rest, results),
        })
    }
}

/// The `n` of a guard `n % variable == 0` that only harmless guards precede.
fn multiple_of(variable: Register, steps: &[Step]) -> Option<Node> {
    let first_risk = steps.iter().find(|step| !(matches!(step, Step::If(_)) && step.is_total()))?;
    let Step::If(Node::Binary(Op::Equal, equal)) = first_risk else { return None };
    let [Node::Binary(Op::Infix(Remainder), pair), Node::Constant(0)] = &**equal else { return None };
    let divides = matches!(pair[1], Node::Register(register) if register == variable);
    (divides && !pair[0].reads(|register| register == variable)).then(|| pair[0].clone())
}
