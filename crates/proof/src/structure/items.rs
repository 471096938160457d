//! List games in which a move looks at one item and changes no other. Such a list is a sum of heaps.

use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{
    Builtin, Clause, Collection, Comparison, Comprehension, Effect, Expr, ExprKind, Operator, Position, Program, Rule,
    Ruleset, Shape,
};

use super::places::{between, is_length};

const MOST_RULES: usize = 64;

/// The heap game that each item plays.
#[derive(Clone, Debug)]
pub struct Items {
    pub heaps: Arc<Program>,
    /// For each rule of the list game, the clause that picks the item.
    pub picking: Vec<usize>,
    /// Whether some move takes zeros out of the list.
    pub drops_zeros: bool,
    /// Whether every move just gives its item a new value.
    pub is_in_place: bool,
}

/// One way in which a list is built.
#[derive(Clone, Default)]
struct Piece {
    conditions: Vec<Expr>,
    /// How often it holds the items before the picked one, and those after it.
    others: [usize; 2],
    /// Its further items.
    parts: Vec<Expr>,
    drops_zeros: bool,
}

/// The slot of the picked index, and how many slots the rule has.
#[derive(Clone, Copy)]
struct Picked {
    index: usize,
    slots: usize,
}

/// That the list is not empty, which goes without saying once an item is picked.
fn is_implied(condition: &Expr) -> bool {
    let ExprKind::Compare(operands, signs) = &condition.kind else { return false };
    let least = match signs[..] {
        [Comparison::Greater | Comparison::NotEqual] => 0,
        [Comparison::AtLeast] => 1,
        _ => return false,
    };
    is_length(&operands[0], 0) && operands[1].as_int() == Some(least.into())
}

impl Picked {
    /// With the heap for the picked item. `None` if it reads any other part of the list, or the index.
    fn of_heap(self, expr: &Expr) -> Option<Expr> {
        let mut rewritten = expr.clone();
        let mut pending = vec![&mut rewritten];
        while let Some(part) = pending.pop() {
            match &part.kind {
                ExprKind::Index(pair) if pair[0].is_slot(0) && pair[1].is_slot(self.index) => {
                    part.kind = ExprKind::Slot(0)
                }
                ExprKind::Slot(slot) if [0, self.index].contains(slot) => return None,
                _ => pending.extend(part.children_mut()),
            }
        }
        Some(rewritten)
    }

    fn pieces(self, list: &Expr) -> Option<Vec<Piece>> {
        let only = |others, parts: &[Expr]| {
            let parts = parts.iter().map(|part| self.of_heap(part)).collect::<Option<_>>()?;
            Some(vec![Piece { others, parts, ..Piece::default() }])
        };
        let pieces = match &list.kind {
            ExprKind::Builtin(Builtin::Replace | Builtin::Remove, arguments)
                if arguments[0].is_slot(0) && arguments[1].is_slot(self.index) =>
            {
                only([1, 1], &arguments[2..])?
            }
            ExprKind::Builtin(Builtin::Sorted | Builtin::Reversed, arguments) => self.pieces(&arguments[0])?,
            ExprKind::Collection(Collection::List, items) => only([0, 0], items)?,
            ExprKind::Index(pair) if pair[0].is_slot(0) => match between(&pair[1], 0, true)? {
                [None, Some(slot)] if slot == self.index => only([1, 0], &[])?,
                [Some(slot), None] if slot == self.index => only([0, 1], &[])?,
                _ => return None,
            },
            ExprKind::Binary(Operator::Add, pair) => {
                let (first, second) = (self.pieces(&pair[0])?, self.pieces(&pair[1])?);
                let joined = |(a, b): (&Piece, &Piece)| Piece {
                    conditions: [&a.conditions[..], &b.conditions].concat(),
                    others: [0, 1].map(|side| a.others[side] + b.others[side]),
                    parts: [&a.parts[..], &b.parts].concat(),
                    drops_zeros: a.drops_zeros || b.drops_zeros,
                };
                first.iter().flat_map(|a| second.iter().map(move |b| (a, b))).map(joined).collect()
            }
            ExprKind::If(parts) => {
                let test = self.of_heap(&parts[0])?;
                let mut branches = [self.pieces(&parts[1])?, self.pieces(&parts[2])?];
                for (pieces, test) in branches.iter_mut().zip([test.clone(), ExprKind::Not(Box::new(test)).into()]) {
                    pieces.iter_mut().for_each(|piece| piece.conditions.insert(0, test.clone()));
                }
                branches.concat()
            }
            ExprKind::Comprehension(Collection::List, each) => {
                let at_least_zero = |part| Expr::call(Builtin::Max, [part, 0.into()]);
                let kept = |it: Piece| Piece {
                    parts: it.parts.into_iter().map(at_least_zero).collect(),
                    drops_zeros: true,
                    ..it
                };
                self.pieces(self.positive_items_of(each)?)?.into_iter().map(kept).collect()
            }
            _ => return None,
        };
        (pieces.len() <= MOST_RULES).then_some(pieces)
    }

    /// The list in `[x for x in LIST if x > 0]`.
    fn positive_items_of(self, each: &Comprehension) -> Option<&Expr> {
        let [Clause::For(binder, list), Clause::If(test)] = &each.clauses[..] else { return None };
        let ExprKind::Compare(operands, signs) = &test.kind else { return None };
        let is_positive = signs[..] == [Comparison::Greater] && operands[1].as_int().is_some_and(|it| it.is_zero());
        let is_plain = binder.names.len() == 1 && each.item.is_slot(self.slots) && operands[0].is_slot(self.slots);
        (is_positive && is_plain).then_some(list)
    }
}

fn names_bound(clauses: &[Clause]) -> usize {
    clauses.iter().map(|clause| clause.names().len()).sum()
}

/// What the binder of a loop over all items stands for in the heap game, where the index is never read.
fn picked_member(clause: &Clause) -> Option<Clause> {
    let Clause::For(binder, collection) = clause else { return None };
    let member = match (&collection.kind, binder.names.len()) {
        (ExprKind::Builtin(Builtin::Enumerate, list), 2) if list[0].is_slot(0) => {
            Expr::collection(Collection::Tuple, [0.into(), Expr::slot(0)])
        }
        (_, 1) if between(collection, 0, false)? == [None, None] => 0.into(),
        _ => return None,
    };
    Some(Clause::Let(binder.clone(), member))
}

/// The place of the picking clause, the rules for the heap, and whether a move may take zeros out of the list.
fn heap_rules(rule: &Rule) -> Option<(usize, Vec<Rule>, bool)> {
    let Effect::Move(results) = &rule.effect else { return None };
    let ([result], picking) = (&results[..], rule.clauses.iter().position(|it| picked_member(it).is_some())?) else {
        return None;
    };
    let picked = Picked { index: 1 + names_bound(&rule.clauses[..picking]), slots: 1 + names_bound(&rule.clauses) };
    let mut clauses = Vec::new();
    for (at, clause) in rule.clauses.iter().enumerate() {
        // Before the picking, that slot belongs to some inner loop.
        let of_heap = |expr| if at < picking { Picked { index: usize::MAX, ..picked } } else { picked }.of_heap(expr);
        clauses.push(match clause {
            _ if at == picking => picked_member(clause)?,
            Clause::If(condition) if is_implied(condition) => continue,
            Clause::If(condition) => Clause::If(of_heap(condition)?),
            Clause::For(binder, expr) => Clause::For(binder.clone(), of_heap(expr)?),
            Clause::Let(binder, expr) => Clause::Let(binder.clone(), of_heap(expr)?),
        });
    }
    let pieces = picked.pieces(result).filter(|pieces| pieces.iter().all(|piece| piece.others == [1, 1]))?;
    let drops_zeros = pieces.iter().any(|piece| piece.drops_zeros);
    let rules = pieces.into_iter().map(|Piece { conditions, parts, .. }| Rule {
        clauses: clauses.iter().cloned().chain(conditions.into_iter().map(Clause::If)).collect(),
        effect: Effect::Move(parts),
        span: rule.span,
    });
    Some((picking, rules.collect(), drops_zeros))
}

impl Items {
    pub fn of(program: &Program, budget: &Budget) -> Option<Self> {
        let (mut rules, mut picking, mut drops_zeros) = (Vec::new(), Vec::new(), false);
        for rule in program.rules.iter().take_while(|_| program.shape == Shape::List && !program.cancels) {
            let (clause, own, drops) = heap_rules(rule)?;
            picking.push(clause);
            rules.extend(own);
            drops_zeros |= drops;
        }
        let name = program.definitions.free_name("n", &[]);
        let heaps = Program { shape: Shape::Heap, coordinates: vec![name], rules, start: None, ..program.clone() };
        // A zero may vanish only if it has no move.
        let stop = &mut |_: &[Position]| Err(Stop::Effort.into());
        let is_sound = !drops_zeros || heaps.each_option(&Position::heap(0), &mut budget.meter(), stop).is_ok();
        let mut results = program.rules.iter().filter_map(|rule| rule.exprs().last());
        let is_in_place = results.all(|result| matches!(result.kind, ExprKind::Builtin(Builtin::Replace, _)));
        (is_sound && !picking.is_empty()).then(|| Items { heaps: Arc::new(heaps), picking, drops_zeros, is_in_place })
    }
}
