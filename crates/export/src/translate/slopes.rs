//! Moves that scale a coordinate: `n * 2 / 3` never exceeds `n`, although `n * 2` does.

use sprague_core::budget::deeper;
use sprague_core::game::{Builtin, Expr, ExprKind, Int, IntExt, Operator};

use super::Translator;
use crate::bounds::Bounds;
use crate::term::Kind;

/// A straight line that an expression never exceeds, by its heights at a variable's least and largest values.
struct Line {
    heights: [Int; 2],
    /// Both heights are divided by this.
    unit: Int,
}

impl Line {
    fn level(height: Int) -> Line {
        Line { heights: [height.clone(), height], unit: Int::ONE }
    }

    fn combined(self, other: Line, combine: fn(Int, Int) -> Int) -> Line {
        let heights = [0, 1].map(|end| combine(&self.heights[end] * &other.unit, &other.heights[end] * &self.unit));
        Line { heights, unit: self.unit * other.unit }
    }
}

impl Translator<'_> {
    /// Whether the expression is known to be at most the number in that slot.
    pub fn never_exceeds(&self, expr: &Expr, slot: usize) -> bool {
        let Bounds { least, most } = &self.scope.slots[slot].bounds;
        // An integer that is less than n + 1 is at most n.
        let is_below =
            |line: Line| line.heights.iter().zip([least, most]).all(|(at, end)| *at < (end + 1u8) * &line.unit);
        self.line_above(expr, slot).is_some_and(is_below)
    }

    fn line_above(&self, expr: &Expr, slot: usize) -> Option<Line> {
        let line = |expr: &Expr| deeper(|| self.line_above(expr, slot));
        let highest = |choices: &[Expr]| {
            choices[1..]
                .iter()
                .try_fold(line(&choices[0])?, |so_far, next| Some(so_far.combined(line(next)?, Int::max)))
        };
        let exact =
            |expr: &Expr| self.plain_bounds(expr).filter(|it| it.least == it.most && it.is_natural()).map(|it| it.most);
        let scaled = |expr: &Expr, factor: &Expr| {
            let (factor, line) = (exact(factor)?, line(expr)?);
            Some(Line { heights: line.heights.map(|height| height * &factor), ..line })
        };
        let divided = |expr: &Expr, divisor: Int| line(expr).map(|line| Line { unit: line.unit * divisor, ..line });
        match &expr.kind {
            ExprKind::Slot(at) if *at == slot => {
                self.plain_bounds(expr).map(|bounds| Line { heights: [bounds.least, bounds.most], unit: Int::ONE })
            }
            ExprKind::Builtin(Builtin::Max, choices) if choices.len() > 1 => highest(choices),
            ExprKind::Builtin(Builtin::Min, choices) if choices.len() > 1 => line(&choices[0]),
            ExprKind::If(parts) => highest(&parts[1..]),
            ExprKind::Binary(operator, operands) if self.constant(expr).is_none() => {
                let [left, right] = &**operands;
                match operator {
                    Operator::Add => Some(line(left)?.combined(line(right)?, |a, b| a + b)),
                    Operator::Subtract => {
                        Some(line(left)?.combined(Line::level(self.plain_bounds(right)?.least), |a, b| a - b))
                    }
                    Operator::Multiply if exact(left).is_some() => scaled(right, left),
                    Operator::Multiply => scaled(left, right),
                    Operator::Divide => divided(left, exact(right).filter(Int::positive)?),
                    Operator::ShiftRight => {
                        divided(left, Int::ONE << exact(right)?.to_usize().filter(|&bits| bits < 128)?)
                    }
                    _ => None,
                }
            }
            _ => self.plain_bounds(expr).map(|bounds| Line::level(bounds.most)),
        }
    }

    /// Of a constant or a variable, if it is a number.
    fn plain_bounds(&self, expr: &Expr) -> Option<Bounds> {
        match expr.kind {
            ExprKind::Slot(slot) => {
                self.scope.slots.get(slot).filter(|term| term.kind == Kind::Number).map(|term| term.bounds.clone())
            }
            _ => self.constant(expr)?.as_int().map(Bounds::exactly),
        }
    }
}
