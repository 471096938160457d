//! Rules that ignore the order of their list or text. Each expression gets a kind, which says how its value changes
//! when the list is shuffled and every index follows its item.

use sprague_core::budget::deeper;
use sprague_core::game::{
    Builtin, Clause, Collection, Comparison, Comprehension, Effect, Expr, ExprKind, Operator, Program, Rule,
};

use super::pairs::treats_pairs_alike;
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
        && program.rules.iter().all(|rule| typing().rule(rule).or_else(|| treats_pairs_alike(program, rule)).is_some())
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
}
