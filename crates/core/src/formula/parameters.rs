//! The numbers in the rules, and the same rules with others.

use std::collections::BTreeSet;

use crate::budget::Budget;
use crate::eval::{Interpreter, binary};
use crate::game::{Expr, ExprKind, Halt, Int, Param, Program, Value};

impl Program {
    fn parts(&self) -> impl Iterator<Item = &Expr> {
        let mut pending: Vec<&Expr> = self.rules.iter().flat_map(|rule| rule.exprs()).collect();
        pending.extend(self.definitions.helpers.iter().map(|helper| &helper.body));
        std::iter::from_fn(move || pending.pop().inspect(|expr| pending.extend(expr.children())))
    }

    /// The whole numbers that are written in the rules and helpers.
    pub fn literals(&self) -> BTreeSet<Int> {
        self.parts().filter_map(Expr::as_int).collect()
    }

    /// The letters that the rules mention, in order. Where those are fewer than two, `a` and `b` make up for them.
    pub fn letters(&self) -> Vec<char> {
        let mut pending: Vec<&Expr> = self.start.iter().flat_map(|start| start.rule.exprs()).collect();
        let in_start = std::iter::from_fn(move || pending.pop().inspect(|expr| pending.extend(expr.children())));
        let written = self.parts().chain(in_start).filter_map(|expr| match &expr.kind {
            ExprKind::Constant(value) => Some(value),
            _ => None,
        });
        let given = self.definitions.params.iter().map(|param| &param.value);
        let values = written.chain(given).flat_map(|value| value.items().unwrap_or(std::slice::from_ref(value)));
        let texts = values.filter_map(|value| if let Value::Text(text) = value { Some(text.iter()) } else { None });
        let mut letters: BTreeSet<char> = texts.flatten().copied().collect();
        for spare in ['a', 'b'] {
            letters.extend((letters.len() < 2).then_some(spare));
        }
        letters.into_iter().collect()
    }

    /// Those, the powers and the like that are written with two of them, and the numbers in the parameters.
    pub fn constants(&self) -> BTreeSet<Int> {
        let folded = self.parts().filter_map(|expr| {
            let ExprKind::Binary(operator, operands) = &expr.kind else { return None };
            let [a, b] = operands.each_ref().map(|operand| operand.as_int().map(Value::from));
            binary(*operator, &a?, &b?, &mut Budget::unlimited().meter()).ok()?.as_int()
        });
        let values = self.definitions.params.iter().map(|param| &param.value);
        let given =
            values.flat_map(|value| value.items().unwrap_or(std::slice::from_ref(value))).filter_map(Value::as_int);
        self.literals().into_iter().chain(folded).chain(given).collect()
    }

    /// Gives these parameters, by their places, other values. Those that are derived from them follow.
    pub fn with_params(
        &self,
        setting: impl IntoIterator<Item = (usize, Value)>,
        budget: &Budget,
    ) -> Result<Self, Halt> {
        let mut program = self.clone();
        for (at, value) in setting {
            let param = &mut program.definitions.params[at];
            (param.value, param.default) = (value, None);
        }
        for (at, param) in self.definitions.params.iter().enumerate() {
            if let Some(default) = param.default.as_ref().filter(|_| program.definitions.params[at].default.is_some()) {
                let value = Interpreter::new(&program.definitions, &self.source, &mut budget.meter()).value(default)?;
                program.definitions.params[at].value = value;
            }
        }
        Ok(program)
    }

    /// Wherever the rules and helpers have one of these numbers, they get a new last parameter with that value.
    pub fn generalised(&self, numbers: &[Int]) -> Self {
        let (mut program, first) = (self.clone(), self.definitions.params.len());
        let as_param = |kind: &ExprKind| {
            let ExprKind::Constant(value) = kind else { return None };
            let number = value.as_int()?;
            Some(Expr::from(ExprKind::Param(first + numbers.iter().position(|given| *given == number)?)))
        };
        let bodies = program.definitions.helpers.iter_mut().map(|helper| &mut helper.body);
        program
            .rules
            .iter_mut()
            .flat_map(|rule| rule.exprs_mut())
            .chain(bodies)
            .for_each(|expr| expr.replace(&as_param));
        // Named by its value, it is printed as the number was.
        let param = |number: &Int| Param { name: number.to_string(), value: number.into(), default: None };
        program.definitions.params.extend(numbers.iter().map(param));
        program
    }
}
