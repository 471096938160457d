//! A formula about positions, said of the inputs that stand for them.

use super::start::names_bound;
use crate::budget::Budget;
use crate::eval::Interpreter;
use crate::game::{
    Builtin, Clause, Collection, Comparison, Comprehension, Definitions, Effect, Expr, ExprKind, Formula, Helper,
    Operator, Program, Source,
};

/// Larger trees are not put into each other, since that multiplies their sizes.
const MOST_NODES: usize = 500;
const MOST_PARTS: usize = 32;

fn nodes(expr: &Expr) -> impl Iterator<Item = &ExprKind> {
    let mut pending = vec![expr];
    std::iter::from_fn(move || pending.pop().inspect(|expr| pending.extend(expr.children()))).map(|expr| &expr.kind)
}

fn is_small(expr: &Expr) -> bool {
    nodes(expr).nth(MOST_NODES).is_none()
}

fn binds_names(expr: &Expr) -> bool {
    nodes(expr).any(|kind| matches!(kind, ExprKind::Comprehension(..)))
}

fn is_arithmetic(expr: &Expr) -> bool {
    use ExprKind::*;
    nodes(expr).all(|kind| matches!(kind, Constant(_) | Slot(_) | Param(_) | Binary(..)))
}

fn taken_apart(whole: Expr, count: usize) -> Vec<Expr> {
    match whole.kind {
        _ if count == 1 => vec![whole],
        ExprKind::Collection(Collection::Tuple | Collection::List, items) if items.len() == count => items,
        _ => (0..count).map(|at| whole.clone().item(at.into())).collect(),
    }
}

/// Works out what the constants of a start decide.
fn fold_constants(expr: &mut Expr) {
    expr.children_mut().into_iter().for_each(fold_constants);
    let truth = |expr: &Expr| expr.as_int().map(|number| !number.is_zero());
    let is_or = matches!(expr.kind, ExprKind::Or(_));
    let is_constant = expr.children().iter().all(|child| child.as_int().is_some());
    match &mut expr.kind {
        ExprKind::If(parts) if let Some(holds) = truth(&parts[0]) => *expr = parts[if holds { 1 } else { 2 }].clone(),
        ExprKind::And(items) | ExprKind::Or(items) => {
            items.retain(|item| truth(item) != Some(!is_or));
            match &items[..] {
                _ if items.iter().any(|item| truth(item) == Some(is_or)) => *expr = i32::from(is_or).into(),
                [] => *expr = i32::from(!is_or).into(),
                [only @ Expr { kind: ExprKind::Compare(..) | ExprKind::And(_) | ExprKind::Or(_), .. }] => {
                    *expr = only.clone()
                }
                // Alone, a number would no longer count as 0 or 1.
                [only] => *expr = only.clone().compare(Comparison::NotEqual, 0),
                _ => {}
            }
        }
        ExprKind::Binary(Operator::Power | Operator::ShiftLeft, _) => {}
        ExprKind::Binary(..) | ExprKind::Compare(..) | ExprKind::Not(_) if is_constant => {
            let (definitions, source, budget) = (Definitions::default(), Source::new("", ""), Budget::unlimited());
            if let Ok(number) = Interpreter::new(&definitions, &source, &mut budget.meter()).number(expr) {
                *expr = number.into();
            }
        }
        _ => {}
    }
}

impl Formula {
    /// For every input that the program's `start` accepts: the xor of this formula over the components that it stands
    /// for. `None` if that cannot be written briefly.
    pub fn of_inputs(&self, program: &Program) -> Option<Formula> {
        let (start, mut definitions) = (program.start.as_ref()?, program.definitions.clone());
        let (inputs, body) = (start.coordinates.len(), self.add_helpers_to(&mut definitions));
        let mut bound: Vec<Expr> = (0..inputs).map(Expr::slot).collect();
        let unbound =
            |expr: &Expr, bound: &[Expr]| is_small(expr).then(|| expr.clone().at(bound, inputs)).filter(is_small);
        for clause in &start.rule.clauses {
            if let Clause::Let(binder, value) = clause {
                let value = unbound(value, &bound).filter(|value| !binds_names(value))?;
                bound.extend(taken_apart(value, binder.names.len()));
            }
        }
        let (function, mut is_called) = (definitions.helpers.len(), false);
        let mut applied = |part: Expr, slots: usize| {
            let arguments = taken_apart(part, self.coordinates.len());
            // Inside a loop, an argument would be worked out again and again.
            let fits = |argument: &Expr| is_arithmetic(argument) || !binds_names(argument) && !binds_names(&body);
            if is_small(&body) && arguments.iter().all(fits) {
                return body.clone().at(&arguments, slots);
            }
            is_called = true;
            Expr::helper(function, arguments)
        };
        let mut composed = match &start.rule.effect {
            Effect::Move(parts) => {
                let parts = parts.iter().map(|part| Some(applied(unbound(part, &bound)?, inputs)));
                let parts: Vec<Expr> = parts.take(MOST_PARTS + 1).collect::<Option<_>>()?;
                (parts.len() <= MOST_PARTS).then_some(())?;
                parts.into_iter().reduce(|a, b| a.binary(Operator::Xor, b)).unwrap_or(0.into())
            }
            Effect::MoveToEach(each) => {
                let list = unbound(&ExprKind::Comprehension(Collection::List, each.clone()).into(), &bound)?;
                let ExprKind::Comprehension(_, Comprehension { item, clauses }) = list.kind else { return None };
                let item = Box::new(applied(*item, inputs + names_bound(&clauses)));
                let values = ExprKind::Comprehension(Collection::List, Comprehension { item, clauses });
                Expr::call(Builtin::NimSum, [values.into()])
            }
            Effect::End | Effect::Win | Effect::Illegal => return None,
        };
        fold_constants(&mut composed);
        if is_called {
            let mut name = "law".to_owned();
            while definitions.helpers.iter().any(|helper| helper.name == name) {
                name.push('_');
            }
            let (arguments, source) = (self.coordinates.clone(), self.source.clone());
            definitions.helpers.push(Helper { name, arguments, body, source });
        }
        Some(Formula::printed(composed, &start.coordinates, definitions, program.definitions.helpers.len()))
    }
}
