//! Rules that ignore the order of their list or text. Each expression gets a kind, which says how its value changes
//! when the list is shuffled and every index follows its item.

use sprague_core::budget::deeper;
use sprague_core::formula::Normal;
use sprague_core::game::{
    Builtin, Clause, Collection, Comparison, Comprehension, Effect, Expr, ExprKind, Operator, Program, Rule, Shape,
};

use super::places::between;

const MOST_NODES: usize = 20_000;
const MOST_CALLS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// It stays as it is.
    Fixed,
    /// An index of the list.
    Index,
    /// A list of fixed items that is shuffled as the position is.
    Aligned,
    /// A list of fixed items, shuffled in some way.
    Bag,
    /// A list of indices, shuffled in some way.
    Indices,
    /// A list of such lists.
    Subsets,
}

use Kind::*;

struct Typing<'a> {
    program: &'a Program,
    /// The slot of the list; a helper has none.
    row: usize,
    slots: Vec<Kind>,
    nodes: usize,
    calls: usize,
}

/// True only if a shuffled position has the same status, and the same options but for their order.
pub fn ignores_order(program: &Program) -> bool {
    let Some(row) = program.shape.row() else { return false };
    let slots: Vec<Kind> = (0..program.coordinates.len()).map(|at| if at == row { Aligned } else { Fixed }).collect();
    let typing = || Typing { program, row, slots: slots.clone(), nodes: 0, calls: 0 };
    // Components cancel only if they are equal in their order too.
    !program.cancels
        && program.rules.iter().all(|rule| typing().rule(rule).or_else(|| typing().rule_on_pairs(rule)).is_some())
}

/// For rules that ignore order: on a sorted list they have the same options, but each rule begins with only one of
/// several equal items.
pub fn without_repeats(program: &Program) -> Program {
    let (mut program, row) = (program.clone(), program.shape.row().unwrap_or(0));
    for rule in program.rules.iter_mut().filter(|rule| rule.is_move()) {
        let Some(first) = rule.clauses.iter().position(|clause| !matches!(clause, Clause::If(_))) else { continue };
        let Clause::For(binder, places) = &rule.clauses[first] else { continue };
        let picks_place = match (&places.kind, binder.names.len()) {
            (ExprKind::Builtin(Builtin::Enumerate, list), 2) => list[0].is_slot(row),
            (_, names) => names == 1 && between(places, row, false) == Some([None, None]),
        };
        let (slot, list) = (program.coordinates.len(), Expr::slot(row));
        // Its partner in a pair may have to lie on one side of it.
        let looks_ahead =
            rule.clauses.get(first + 1).and_then(|it| between(it.expr(), row, false)) == Some([Some(slot), None]);
        let (end, step) = if looks_ahead { (0.into(), -1) } else { (Expr::call(Builtin::Len, [list.clone()]) - 1, 1) };
        let differs =
            list.clone().item(Expr::slot(slot).plus(step)).compare(Comparison::NotEqual, list.item(Expr::slot(slot)));
        if picks_place {
            rule.clauses.insert(first + 1, Clause::If(Expr::any([Expr::slot(slot).equals(end), differs])));
        }
    }
    program
}

fn has_fixed_items(kind: Kind) -> bool {
    matches!(kind, Fixed | Aligned | Bag)
}

impl Typing<'_> {
    fn rule(&mut self, rule: &Rule) -> Option<()> {
        self.clauses(&rule.clauses)?;
        match &rule.effect {
            Effect::Move(parts) => parts.iter().try_for_each(|part| self.position(part)),
            Effect::MoveToEach(each) => self.clauses(&each.clauses).and_then(|_| self.position(&each.item)),
            Effect::End | Effect::Win | Effect::Illegal => Some(()),
        }
    }

    fn position(&mut self, expr: &Expr) -> Option<()> {
        let parts = match &expr.kind {
            ExprKind::Collection(Collection::Tuple, parts) if self.program.coordinates.len() > 1 => &parts[..],
            _ if self.program.coordinates.len() > 1 => return None,
            _ => std::slice::from_ref(expr),
        };
        let mut parts = parts.iter().enumerate();
        parts
            .all(|(at, it)| self.kind(it).is_some_and(|kind| kind == Fixed || at == self.row && has_fixed_items(kind)))
            .then_some(())
    }

    /// Binds their names, and gives the kind of a list with one fixed item for each way through them.
    fn clauses(&mut self, clauses: &[Clause]) -> Option<Kind> {
        let mut steps = Vec::new();
        for clause in clauses {
            let (order, names) = match clause {
                Clause::If(test) => (Some(self.fixed(test)?), Vec::new()),
                Clause::Let(binder, value) if binder.names.len() == 1 => (None, vec![self.kind(value)?]),
                Clause::Let(binder, value) => (None, vec![self.fixed(value)?; binder.names.len()]),
                Clause::For(binder, collection) => match (&collection.kind, binder.names.len()) {
                    (ExprKind::Builtin(Builtin::Enumerate, list), 2) if self.kind(&list[0])? == Aligned => {
                        (Some(Aligned), vec![Index, Fixed])
                    }
                    (_, 1) if between(collection, self.row, false) == Some([None, None]) => {
                        (Some(Aligned), vec![Index])
                    }
                    (_, names) => match (self.kind(collection)?, names) {
                        (order @ (Fixed | Aligned | Bag), _) => (Some(order), vec![Fixed; names]),
                        (Indices, 1) => (Some(Bag), vec![Index]),
                        (Subsets, 1) => (Some(Bag), vec![Indices]),
                        _ => return None,
                    },
                },
            };
            steps.extend(order);
            self.slots.extend(names);
        }
        Some(match steps[..] {
            [only] => only,
            _ if steps.iter().all(|&step| step == Fixed) => Fixed,
            _ => Bag,
        })
    }

    fn fixed(&mut self, expr: &Expr) -> Option<Kind> {
        self.kind(expr).filter(|&kind| kind == Fixed)
    }

    fn comprehension(&mut self, collection: Collection, each: &Comprehension) -> Option<Kind> {
        let outer = self.slots.len();
        let (order, item) = (self.clauses(&each.clauses)?, self.kind(&each.item)?);
        self.slots.truncate(outer);
        match (collection, item) {
            (Collection::Set, Fixed) => Some(Fixed),
            (Collection::List, Fixed) => Some(order),
            (Collection::List | Collection::Set, Index) => Some(Indices),
            _ => None,
        }
    }

    fn kind(&mut self, expr: &Expr) -> Option<Kind> {
        self.nodes += 1;
        match &expr.kind {
            _ if self.nodes > MOST_NODES => return None,
            ExprKind::Slot(slot) => return self.slots.get(*slot).copied(),
            ExprKind::Comprehension(collection, each) => return deeper(|| self.comprehension(*collection, each)),
            ExprKind::Builtin(Builtin::Subsets, arguments)
                if between(&arguments[0], self.row, false) == Some([None, None]) =>
            {
                return arguments[1..].iter().all(|size| self.fixed(size).is_some()).then_some(Subsets);
            }
            _ => {}
        }
        let kinds =
            expr.children().into_iter().map(|child| deeper(|| self.kind(child))).collect::<Option<Vec<Kind>>>()?;
        use Comparison::{Equal, In, NotEqual, NotIn};
        Some(match (&expr.kind, &kinds[..]) {
            _ if kinds.iter().all(|&kind| kind == Fixed) => Fixed,
            (ExprKind::Index(_), [Aligned, Index]) => Fixed,
            (ExprKind::Compare(_, signs), [Index, Index]) if matches!(signs[0], Equal | NotEqual) => Fixed,
            (ExprKind::Compare(_, signs), [Index, Indices]) if matches!(signs[0], In | NotIn) => Fixed,
            // In a text, `in` looks for several letters in a row.
            (ExprKind::Compare(_, signs), [Fixed, Aligned | Bag])
                if matches!(signs[0], In | NotIn) && !self.program.shape.has_text() =>
            {
                Fixed
            }
            (ExprKind::If(_), &[Fixed, then, otherwise]) if then == otherwise => then,
            (ExprKind::If(_) | ExprKind::Binary(Operator::Add, _), _) if kinds.iter().copied().all(has_fixed_items) => {
                Bag
            }
            (ExprKind::Builtin(builtin, _), _) => self.builtin(*builtin, &kinds)?,
            (ExprKind::Helper(helper, _), _) if self.calls < MOST_CALLS => {
                let caller = (std::mem::replace(&mut self.slots, kinds), std::mem::replace(&mut self.row, usize::MAX));
                self.calls += 1;
                let result = self.kind(&self.program.definitions.helpers[*helper].body)?;
                self.calls -= 1;
                (self.slots, self.row) = caller;
                result
            }
            _ => return None,
        })
    }

    fn builtin(&self, builtin: Builtin, kinds: &[Kind]) -> Option<Kind> {
        use Builtin::*;
        Some(match (builtin, kinds) {
            (Len, [Aligned | Bag | Indices | Kind::Subsets]) | (Count, [Aligned | Bag, Fixed]) => Fixed,
            (
                Sum | Min | Max | Gcd | Lcm | NimSum | BitOr | BitAnd | Mex | All | Any | Sorted | Multiplicities,
                [Aligned | Bag],
            ) => Fixed,
            // A letter may be replaced by several, which moves the later ones.
            (Replace, [Aligned, Kind::Index, Fixed]) if !self.program.shape.has_text() => Aligned,
            (Replace, [Aligned, Kind::Index, Fixed]) | (Remove, [Aligned, Kind::Index]) => Bag,
            (Distinct | Reversed, [Aligned | Bag]) => Bag,
            _ => return None,
        })
    }

    /// A rule that begins `for i in 0..len(xs)-1 for j in 0..i-1` meets each pair in one order only, so it must do the
    /// same to the two items in either order.
    fn rule_on_pairs(&mut self, rule: &Rule) -> Option<()> {
        let ([Clause::For(first, outer), Clause::For(second, inner), rest @ ..], Effect::Move(parts)) =
            (&rule.clauses[..], &rule.effect)
        else {
            return None;
        };
        let ([result], [Aligned], 2) = (&parts[..], &self.slots[..], first.names.len() + second.names.len()) else {
            return None;
        };
        let earlier = match (between(outer, 0, false)?, between(inner, 0, false)?) {
            ([None, None], [None, Some(1)]) => 2,
            ([None, None], [Some(1), None]) => 1,
            _ => return None,
        };
        let (picked, added) = left_of_pair(result, earlier).filter(|_| !self.program.shape.has_text())?;
        let mut of_pair = Rule {
            clauses: rest.to_vec(),
            effect: Effect::Move(picked.into_iter().flatten().chain(added).collect()),
            span: rule.span,
        };
        of_pair.exprs_mut().try_for_each(as_numbers)?;
        let normal = |rule| {
            let coordinates = ["xs", "a", "b"].map(str::to_owned).into();
            Normal::of_rules(&Program {
                shape: Shape::Tuple(3),
                coordinates,
                rules: vec![rule],
                ..self.program.clone()
            })
        };
        let mut swapped = of_pair.clone();
        let swap =
            |kind: &ExprKind| if let ExprKind::Slot(slot @ (1 | 2)) = kind { Some(Expr::slot(3 - slot)) } else { None };
        swapped.exprs_mut().for_each(|expr| expr.replace(&swap));
        let is_numeric = rest
            .iter()
            .all(|clause| matches!(clause, Clause::If(_)) || matches!(clause.expr().kind, ExprKind::Range(..)));
        (is_numeric && normal(of_pair)? == normal(swapped)?).then_some(())
    }
}

/// What becomes of the items at the indices in slots 1 and 2, and the items that are added. The list must hold all others.
fn left_of_pair(list: &Expr, earlier: usize) -> Option<([Option<Expr>; 2], Vec<Expr>)> {
    let (mut list, mut added) = (list, Vec::new());
    loop {
        list = match &list.kind {
            ExprKind::Builtin(Builtin::Sorted, arguments) => &arguments[0],
            ExprKind::Binary(Operator::Add, pair)
                if let ExprKind::Collection(Collection::List, items) = &pair[1].kind =>
            {
                added.extend_from_slice(items);
                &pair[0]
            }
            _ => return Some((edited_pair(list, earlier)?, added)),
        };
    }
}

fn edited_pair(list: &Expr, earlier: usize) -> Option<[Option<Expr>; 2]> {
    let ExprKind::Builtin(Builtin::Replace | Builtin::Remove, arguments) = &list.kind else {
        return list.is_slot(0).then(|| [1, 2].map(|slot| Some(Expr::slot(0).item(Expr::slot(slot)))));
    };
    let (mut picked, slot) = (edited_pair(&arguments[0], earlier)?, (1..=2).find(|&slot| arguments[1].is_slot(slot))?);
    // An index means another item once its own, or an earlier one, is gone.
    picked[slot - 1].as_ref().and(picked[earlier - 1].as_ref())?;
    picked[slot - 1] = arguments.get(2).cloned();
    Some(picked)
}

/// Puts each of the two items in the slot of its index. Nothing but numbers may be left, as the normal form asks.
fn as_numbers(expr: &mut Expr) -> Option<()> {
    use Builtin::{Abs, Gcd, Max, Min};
    match &expr.kind {
        ExprKind::Index(pair) if pair[0].is_slot(0) && matches!(pair[1].kind, ExprKind::Slot(1 | 2)) => {
            expr.kind = pair[1].kind.clone();
            return Some(());
        }
        ExprKind::Slot(3..) | ExprKind::Binary(..) | ExprKind::Compare(..) | ExprKind::Range(..) | ExprKind::If(_) => {}
        ExprKind::Not(_) | ExprKind::And(_) | ExprKind::Or(_) | ExprKind::Builtin(Min | Max | Gcd | Abs, _) => {}
        _ => _ = expr.as_int()?,
    }
    expr.children_mut().into_iter().try_for_each(|child| deeper(|| as_numbers(child)))
}
