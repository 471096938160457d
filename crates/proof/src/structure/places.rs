//! Recognises how rules name the places of the position's list, which is the slot `row`.

use sprague_core::game::{Builtin, Expr, ExprKind, IntExt, Operator};

/// The expression less a written number, and that number.
fn offset(expr: &Expr) -> (&Expr, i64) {
    let ExprKind::Binary(operator @ (Operator::Add | Operator::Subtract), pair) = &expr.kind else { return (expr, 0) };
    match pair[1].as_int().filter(|number| number.bits() < 8).and_then(|number| number.to_i64()) {
        Some(number) => (&pair[0], if *operator == Operator::Add { number } else { -number }),
        None => (expr, 0),
    }
}

pub fn is_length(expr: &Expr, row: usize) -> bool {
    matches!(&expr.kind, ExprKind::Builtin(Builtin::Len, arguments) if arguments[0].is_slot(row))
}

/// A stretch of the places, by the slots that lie just outside its ends. `None` is the end of the list.
pub type Between = [Option<usize>; 2];

/// For `0..len(xs)-1`, `0..i-1`, `i+1..len(xs)-1` and the like. Only in a slice may the range be endless.
pub fn between(range: &Expr, row: usize, is_slice: bool) -> Option<Between> {
    let ExprKind::Range(first, last) = &range.kind else { return None };
    let beside = |end: &Expr, step: i64| match offset(end) {
        (Expr { kind: ExprKind::Slot(slot), .. }, own) if own == step => Some(Some(*slot)),
        _ => None,
    };
    let after = if first.as_int().is_some_and(|first| first.is_zero()) { None } else { beside(first, 1)? };
    let before = match last {
        None if is_slice => None,
        Some(last) if offset(last).1 == -1 && is_length(offset(last).0, row) => None,
        last => beside(last.as_ref()?, -1)?,
    };
    Some([after, before])
}
