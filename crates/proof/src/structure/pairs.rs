//! Rules on two items of a list that do not depend on which comes first.

use sprague_core::budget::deeper;
use sprague_core::formula::Normal;
use sprague_core::game::{Builtin, Clause, Collection, Effect, Expr, ExprKind, Operator, Program, Rule, Shape};

use super::places::between;

/// A rule that begins `for i in 0..len(xs)-1 for j in 0..i-1` meets each pair in one order only, so it must do the
/// same to the two items in either order.
pub fn treats_pairs_alike(program: &Program, rule: &Rule) -> Option<()> {
    let ([Clause::For(first, outer), Clause::For(second, inner), rest @ ..], Effect::Move(parts)) =
        (&rule.clauses[..], &rule.effect)
    else {
        return None;
    };
    let ([result], Shape::List, 2) = (&parts[..], program.shape, first.names.len() + second.names.len()) else {
        return None;
    };
    let earlier = match (between(outer, 0, false)?, between(inner, 0, false)?) {
        ([None, None], [None, Some(1)]) => 2,
        ([None, None], [Some(1), None]) => 1,
        _ => return None,
    };
    let (picked, added) = left_of_pair(result, earlier)?;
    let mut of_pair = Rule {
        clauses: rest.to_vec(),
        effect: Effect::Move(picked.into_iter().flatten().chain(added).collect()),
        span: rule.span,
    };
    of_pair.exprs_mut().try_for_each(as_numbers)?;
    let normal = |rule| {
        let coordinates = ["xs", "a", "b"].map(str::to_owned).into();
        Normal::of_rules(&Program { shape: Shape::Tuple(3), coordinates, rules: vec![rule], ..program.clone() })
    };
    let mut swapped = of_pair.clone();
    let swap =
        |kind: &ExprKind| if let ExprKind::Slot(slot @ (1 | 2)) = kind { Some(Expr::slot(3 - slot)) } else { None };
    swapped.exprs_mut().for_each(|expr| expr.replace(&swap));
    let is_numeric =
        rest.iter().all(|clause| matches!(clause, Clause::If(_)) || matches!(clause.expr().kind, ExprKind::Range(..)));
    (is_numeric && normal(of_pair)? == normal(swapped)?).then_some(())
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
