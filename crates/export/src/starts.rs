//! The positions from which rehearsals start.

use fastrand::Rng;
use sprague_core::game::{Expr, ExprKind, Int, IntExt, Program, Value};

/// How many tuples have each coordinate up to its bound, unless they are too many to count.
pub fn volume(most: &[Int]) -> Option<u64> {
    most.iter().try_fold(1, |volume: u64, most| volume.checked_mul(most.to_u64()?.checked_add(1)?))
}

/// Every choice of so many numbers up to `most`, in lexicographic order.
pub fn every_tuple(length: usize, most: &Int) -> impl Iterator<Item = Vec<Int>> {
    std::iter::successors(Some(vec![Int::ZERO; length]), move |tuple| {
        let (mut next, place) = (tuple.clone(), tuple.iter().rposition(|number| number < most)?);
        next[place] += 1u8;
        next[place + 1..].fill(Int::ZERO);
        Some(next)
    })
}

/// Numbers up to a limit, of the kinds from which play tends to reach furthest. They are the same in every run.
pub struct Samples<'a> {
    to: &'a Int,
    /// Those of the rules, where their moves may change.
    constants: Vec<Int>,
    random: Rng,
}

impl<'a> Samples<'a> {
    pub fn new(program: &Program, to: &'a Int) -> Self {
        let helpers = program.definitions.helpers.iter().map(|helper| &helper.body);
        let mut exprs: Vec<&Expr> = program.rules.iter().flat_map(|rule| rule.exprs()).chain(helpers).collect();
        let mut values: Vec<&Value> = program.definitions.params.iter().map(|param| &param.value).collect();
        while let Some(expr) = exprs.pop() {
            exprs.extend(expr.children());
            if let ExprKind::Constant(value) = &expr.kind {
                values.push(value);
            }
        }
        let constants = values.into_iter().filter_map(Value::as_int).filter(|number| number <= to).collect();
        Samples { to, constants, random: Rng::with_seed(1) }
    }

    pub fn tuple(&mut self, length: usize) -> Vec<Int> {
        (0..length).map(|_| self.number()).collect()
    }

    fn number(&mut self) -> Int {
        let near = Int::from(self.random.u8(..4));
        let number = match (self.random.u8(..6), self.random.u32(..) as usize) {
            (0, _) => near,
            (1, draw) if !self.constants.is_empty() => &self.constants[draw % self.constants.len()] + near - 2u8,
            (2, draw) => (self.to * draw) >> 32,
            (3, draw) => (self.to >> (draw % (self.to.bits() + 1))) + near,
            _ => self.to - near,
        };
        number.clamp(Int::ZERO, self.to.clone())
    }
}
