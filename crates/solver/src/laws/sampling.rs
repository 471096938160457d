//! Ever larger boxes of true values, for guessing laws and for testing them.

use sprague_core::budget::Budget;
use sprague_core::eval::binary;
use sprague_core::game::{Expr, ExprKind, Halt, Int, Position, Program, Span, Value};
use sprague_proof::law::{Form, Measure};
use sprague_proof::structure::{Linear, Predicate};

use crate::Planner;
use crate::direct::{ILLEGAL, WON};
use crate::guess::{ABSENT, Sample};

const MOST_CELLS: usize = 1 << 22;
const LARGEST_BOUND: usize = 40;

/// Every whole number written in the rules and helpers, with its place.
pub fn literals(program: &Program) -> Vec<(Int, Span)> {
    let mut pending: Vec<&Expr> = program.rules.iter().flat_map(|rule| rule.exprs()).collect();
    pending.extend(program.definitions.helpers.iter().map(|helper| &helper.body));
    let mut found = Vec::new();
    while let Some(expr) = pending.pop() {
        if let ExprKind::Constant(value) = &expr.kind {
            found.extend(value.as_int().map(|number| (number, expr.span)));
        }
        pending.extend(expr.children());
    }
    found
}

/// Those numbers, the powers written with them, and the numbers in the parameters.
pub fn constants(program: &Program) -> Vec<Int> {
    let mut found: Vec<Int> = literals(program).into_iter().map(|literal| literal.0).collect();
    let mut pending: Vec<&Expr> = program.rules.iter().flat_map(|rule| rule.exprs()).collect();
    let budget = Budget::unlimited();
    while let Some(expr) = pending.pop() {
        if let ExprKind::Binary(operator, operands) = &expr.kind
            && let [ExprKind::Constant(a), ExprKind::Constant(b)] = operands.each_ref().map(|operand| &operand.kind)
        {
            found.extend(binary(*operator, a, b, &mut budget.meter()).ok().and_then(|value| value.as_int()));
        }
        pending.extend(expr.children());
    }
    for value in program.definitions.params.iter().map(|param| &param.value) {
        found.extend(value.items().unwrap_or(std::slice::from_ref(value)).iter().filter_map(Value::as_int));
    }
    found.sort();
    found.dedup();
    found
}

impl Planner {
    /// For each coordinate, the number of values that it takes in legal positions, if that is small.
    pub(super) fn bounds(&self, arity: usize) -> Vec<Option<usize>> {
        let legal = self.laws.positions.as_ref().map(|positions| positions.illegal.clone().negated());
        let bound = |axis: usize| {
            let legal = legal.as_ref().filter(|legal| legal.as_truth().is_none())?;
            let never_from = |side: &usize| {
                Predicate::all([legal.clone(), Predicate::at_least(Linear::var(axis), Linear::constant(*side))])
                    .is_never()
            };
            never_from(&LARGEST_BOUND).then(|| (1..=LARGEST_BOUND).find(never_from))?
        };
        (0..arity).map(bound).collect()
    }

    /// The side of the free coordinates in each box. Sides are powers of 2, which suits automata.
    pub(super) fn ladder(&self, bounds: &[Option<usize>]) -> Vec<usize> {
        let free = bounds.iter().filter(|bound| bound.is_none()).count() as u32;
        let per_point = bounds.iter().flatten().fold(1usize, |product, &side| product.saturating_mul(side));
        let (first, factor): (usize, usize) = match free {
            0 => return vec![0],
            1 if bounds.len() == 1 && !(self.game.misere && self.tables.is_some()) => (64, 4),
            1 => (32, 2),
            2 => (16, 2),
            3 => (8, 2),
            4..=6 => (4, 2),
            _ => (2, 2),
        };
        let fits =
            |side: &usize| side.checked_pow(free).is_some_and(|cells| cells.saturating_mul(per_point) <= MOST_CELLS);
        std::iter::successors(Some(first), |side| Some(side * factor)).take_while(fits).collect()
    }

    /// Grundy values in normal play, and outcomes in misere play or if `finest` asks for no more and that is cheaper.
    /// A period that is proved on the way is learnt.
    pub(super) fn grid(&mut self, sides: &[usize], finest: Measure, budget: &Budget) -> Result<Vec<u32>, Halt> {
        if let Some(tables) =
            self.tables.as_mut().filter(|tables| tables.plan(finest).is_some_and(|plan| plan.1 <= sides[0]))
        {
            if let Some(law) =
                tables.grow(finest, sides[0], self.laws.proved(finest).is_none(), &mut self.searcher, budget)?
            {
                self.laws.learn(law);
                tables.grow(finest, sides[0], false, &mut self.searcher, budget)?;
            }
            if let Some(column) = tables.column(finest) {
                return Ok((0..sides[0]).map(|heap| column.get(heap)).collect());
            }
        }
        self.searcher.grid(sides, budget)
    }

    /// The box, and if it holds Grundy values that are the xor of their axes, that fact.
    pub(super) fn sample(
        &mut self,
        side: usize,
        bounds: &[Option<usize>],
        measure: Measure,
        budget: &Budget,
    ) -> Result<(Sample, bool), Halt> {
        let sides: Vec<usize> = bounds.iter().map(|bound| bound.unwrap_or(side)).collect();
        let names = self.game.rules.coordinates().unwrap_or_default().to_vec();
        let values = self.grid(&sides, measure, budget)?;
        let mut sample =
            Sample { names, sides, bounded: bounds.iter().map(Option::is_some).collect(), values, measure };
        let is_sum = !self.game.misere && sample.is_sum_of_axes();
        for value in &mut sample.values {
            *value = match (*value, measure) {
                (ILLEGAL, _) | (WON, Measure::Grundy) => ABSENT,
                (value, Measure::Outcome) => value.min(1),
                (value, Measure::Grundy) => value,
            };
        }
        Ok((sample, is_sum))
    }
}

/// The cells at which the form gives another value than the sample, the far ones first, since guesses fail there.
/// It looks at every `stride`-th cell, and at the losses, which may be too sparse for that to meet them.
pub fn misfits<'a>(
    form: &'a Form,
    sample: &'a Sample,
    stride: usize,
    budget: &'a Budget,
) -> impl Iterator<Item = Result<usize, Halt>> + 'a {
    let losses = sample.values.iter().filter(|&&value| value == 0).count();
    let (mut meter, loss_stride) = (budget.meter(), (losses * stride / sample.values.len().max(1)) | 1);
    let present = (0..sample.values.len()).rev().filter(move |&cell| match sample.values[cell] {
        ABSENT => false,
        value => cell % stride == 0 || value == 0 && cell % loss_stride == 0,
    });
    present.filter_map(move |cell| {
        let value = meter
            .spend(16)
            .map_err(Halt::from)
            .and_then(|()| form.value(&Position::at(sample.point(cell)), &mut meter));
        value.map(|value| (sample.measure.of(value) != sample.values[cell].into()).then_some(cell)).transpose()
    })
}
