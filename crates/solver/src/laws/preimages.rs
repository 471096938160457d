//! Heaps with a given value under a recurrence such as `g(n) = if n % k == 0 then n / k else g(n - n / k - 1)`, found by
//! running it backwards. Each branch is taken to rise with the heap. Where one does not, some heaps are missed.

use std::collections::BTreeSet;

use sprague_core::budget::{Budget, Meter};
use sprague_core::eval::evaluate_formula;
use sprague_core::game::{Expr, ExprKind, Formula, Halt, Int, IntExt, Position};

/// Of the heaps at which a branch gives the same, so many are tried.
const LONGEST_RUN: u32 = 4;
const MOST_HEAPS: usize = 1 << 20;

/// Whether a guessed tree calls its one helper, which is itself.
pub fn recurs(expr: &Expr) -> bool {
    matches!(expr.kind, ExprKind::Helper(..)) || expr.children().into_iter().any(recurs)
}

/// One step of the recurrence: the heap that it asks about, or for the value v, -1 - v. It adds each branch, as one
/// that asks or not. `None` if a call is not a whole branch.
fn one_step(body: &Expr, branches: &mut Vec<(bool, Expr)>) -> Option<Expr> {
    let (asks, branch) = match &body.kind {
        ExprKind::If(parts) if !recurs(&parts[0]) => {
            let then = one_step(&parts[1], branches)?;
            return Some(Expr::cases([(parts[0].clone(), then)], one_step(&parts[2], branches)?));
        }
        ExprKind::Helper(_, arguments) => (true, arguments.first()?),
        _ => (false, body),
    };
    branches.push((asks, branch.clone()));
    (!recurs(branch)).then(|| if asks { branch.clone() } else { Expr::from(-1) - branch.clone() })
}

fn at(formula: &Formula, heap: &Int, meter: &mut Meter) -> Result<Int, Halt> {
    evaluate_formula(formula, &Position::Heap(heap.clone()), meter)
}

/// The first heap below `end` at which the branch gives `wanted` or more, by bisection.
fn first_reaching(branch: &Formula, wanted: &Int, end: &Int, meter: &mut Meter) -> Result<Int, Halt> {
    let (mut low, mut high) = (Int::ZERO, end.clone());
    while low < high {
        let middle = (&low + &high) / 2u8;
        if at(branch, &middle, meter)? < *wanted { low = middle + 1u8 } else { high = middle }
    }
    Ok(low)
}

/// Some heaps below `end` that have the value.
pub fn some_heaps_with(formula: &Formula, value: &Int, end: &Int, budget: &Budget) -> Result<BTreeSet<Int>, Halt> {
    let (mut found, mut branches, meter) = (BTreeSet::new(), Vec::new(), &mut budget.meter());
    let function =
        formula.sole_function().filter(|_| formula.coordinates.len() == 1 && formula.definitions.helpers.len() == 1);
    let Some(step) = function.and_then(|function| one_step(&function.body, &mut branches)) else { return Ok(found) };
    let built = |tree: Expr| Formula::new(tree, &formula.coordinates, &formula.definitions.params);
    let (step, branches) = (built(step), Vec::from_iter(branches.into_iter().map(|(asks, tree)| (asks, built(tree)))));
    let mut pending = vec![-Int::ONE - value];
    while let Some(result) = pending.pop().filter(|_| found.len() < MOST_HEAPS) {
        for (asks, branch) in branches.iter().filter(|(asks, _)| *asks != result.negative()) {
            let first = first_reaching(branch, if *asks { &result } else { value }, end, meter)?;
            for heap in (0..LONGEST_RUN).map(|more| &first + more).filter(|heap| heap < end) {
                if at(&step, &heap, meter)? == result && found.insert(heap.clone()) {
                    pending.push(heap);
                }
            }
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use sprague_core::game::{Definitions, Source};
    use sprague_core::syntax::parse_formula;

    use super::*;

    #[test]
    fn running_backwards_finds_the_heaps_that_running_forwards_does() {
        let (budget, end) = (&Budget::unlimited(), 400u32);
        for k in [2, 3, 10, 57] {
            let text = format!("def g(n) = if n % {k} != 0 then g(n - n / {k} - 1) else n / {k}; g(n)");
            let formula = parse_formula(Source::new("test", &text), &["n".into()], &Definitions::default()).unwrap();
            for value in (0..6u8).map(Int::from) {
                let has_it = |heap: &Int| at(&formula, heap, &mut budget.meter()).unwrap() == value;
                let plain = BTreeSet::from_iter((0..end).map(Int::from).filter(has_it));
                assert_eq!(some_heaps_with(&formula, &value, &end.into(), budget).unwrap(), plain, "{text}: {value}");
            }
        }
    }
}
