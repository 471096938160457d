//! Candidates for the bound variables of a predicate, of which one fits wherever any values do.
//!
//! This is Cooper's method: the least value that fits lies within one period of the congruences above a lower bound,
//! and the greatest within one below an upper bound.

use dashu_base::Abs;
use sprague_core::budget::Budget;
use sprague_core::game::{Int, IntExt};

use crate::structure::{Atom, Linear, Predicate, System, Var, cases};

/// Past this many, whole or in the making, the quantifier is left to the solver.
const MOST_CANDIDATES: usize = 1 << 16;

#[derive(Clone)]
pub enum Term {
    Quotient(Linear, Int),
    Remainder(Linear, Int),
}

pub struct Witness {
    /// Each may use the free variables and those before it.
    pub values: Vec<(Var, Term)>,
    /// Where the values fit.
    pub guard: Vec<Atom>,
}

/// A witness in the making.
#[derive(Clone)]
struct Partial {
    system: System,
    /// The bound variables that have no value yet.
    open: Vec<Var>,
    /// Of free variables and earlier remainders.
    remainders: Vec<(Var, Term)>,
    /// Each may use those after it.
    solved: Vec<(Var, Term)>,
}

/// The variables from `unused` on may stand for remainders. `None` if the candidates are too many.
pub fn witnesses(predicate: &Predicate, bound: &[Var], unused: Var, budget: &Budget) -> Option<Vec<Witness>> {
    let start = |system: System| {
        let open = bound.iter().copied().filter(|&var| system.atoms.iter().any(|atom| atom.mentions(var))).collect();
        Partial { system, open, remainders: Vec::new(), solved: Vec::new() }
    };
    let (mut pending, mut found): (Vec<_>, _) = (cases(predicate)?.into_iter().map(start).collect(), Vec::new());
    let mut tried = 0;
    while let Some(partial) = pending.pop() {
        tried += 1;
        if budget.check().is_err() || tried + pending.len() > MOST_CANDIDATES {
            return None;
        } else if partial.system.is_empty() {
            continue;
        } else if partial.open.is_empty() {
            let values = partial.remainders.into_iter().chain(partial.solved.into_iter().rev()).collect();
            found.push(Witness { values, guard: partial.system.atoms });
        } else {
            pending.extend(partial.successors(unused + partial.remainders.len())?);
        }
    }
    Some(found)
}

impl Partial {
    /// Each with one more variable solved.
    fn successors(&self, spare: Var) -> Option<Vec<Partial>> {
        let equations = self.system.atoms.iter().filter(|atom| matches!(atom, Atom::Zero(_)));
        let solvable = equations.flat_map(|atom| self.open.iter().map(|&var| (var, &atom.forms()[0])));
        let slope = |(var, form): &(Var, &Linear)| form.coefficient(*var).abs();
        if let Some((var, form)) = solvable.filter(|pair| !slope(pair).is_zero()).min_by_key(slope) {
            return Some(self.solving(var, form).into_iter().collect());
        }
        let sides = self.open.iter().flat_map(|&var| self.sides(var).map(|bounds| (var, bounds)));
        let near_each = |(var, bounds): (Var, Vec<Linear>)| {
            let (counts, candidates): (Vec<_>, Vec<_>) =
                bounds.into_iter().map(|bound| self.near(var, bound, spare)).unzip();
            (counts.into_iter().fold(0, usize::saturating_add), candidates)
        };
        let fewest = sides.filter(|(_, bounds)| !bounds.is_empty()).map(near_each).min_by_key(|side| side.0);
        Some(fewest.filter(|side| side.0 <= MOST_CANDIDATES)?.1.into_iter().flatten().collect())
    }

    /// The lower and the upper bounds of a variable, as forms that are at least 0.
    fn sides(&self, var: Var) -> [Vec<Linear>; 2] {
        let bounds = self.system.atoms.iter().filter(|atom| matches!(atom, Atom::AtLeastZero(_)) && atom.mentions(var));
        let (mut lower, upper): (Vec<_>, Vec<_>) =
            bounds.map(|atom| atom.forms()[0].clone()).partition(|form| form.coefficient(var).positive());
        if !lower.iter().any(|form| (-form.without(var)).is_natural()) {
            lower.push(Linear::var(var));
        }
        [lower, upper]
    }

    /// The candidates for which the bound holds with less than a period to spare, and at most how many they are.
    fn near(&self, var: Var, bound: Linear, spare: Var) -> (usize, impl Iterator<Item = Partial>) {
        let general = self.solving(var, &(bound.clone() - Linear::var(spare)));
        let (settled, period) = match general.map(|general| general.settling(spare)) {
            None => (None, 0),
            Some(Ok(settled)) => (Some(settled), 0),
            Some(Err(period)) => (None, period.to_usize().unwrap_or(usize::MAX)),
        };
        let each = (0..period).filter_map(move |slack| self.solving(var, &bound.clone().plus(-Int::from(slack))));
        (period.max(settled.is_some().into()), settled.into_iter().chain(each))
    }

    /// One congruence on known variables fixes `spare`, however large its modulus. Otherwise this gives the period of
    /// all congruences on it.
    fn settling(mut self, spare: Var) -> Result<Partial, Int> {
        let is_congruence = |atom: &mut Atom| matches!(atom, Atom::Multiple(..)) && atom.mentions(spare);
        let congruences: Vec<Atom> = self.system.atoms.extract_if(.., is_congruence).collect();
        if let [Atom::Multiple(form, modulus)] = &congruences[..]
            && let slope = form.coefficient(spare)
            && (slope.is_one() || (modulus - &slope).is_one())
            && !form.vars().any(|other| self.open.contains(&other))
        {
            self.remainders.push((spare, Term::Remainder(form.without(spare).times(&-slope), modulus.clone())));
            return Ok(self);
        }
        Err(congruences.iter().fold(Int::ONE, |period, congruence| {
            let Atom::Multiple(form, modulus) = congruence else { return period };
            let own = modulus / modulus.common_divisor(&form.coefficient(spare));
            &period / period.common_divisor(&own) * own
        }))
    }

    /// With the value of `var` at which `zero` is 0; `None` if that never fits.
    fn solving(&self, var: Var, zero: &Linear) -> Option<Partial> {
        let slope = zero.coefficient(var);
        let (numerator, denominator) = (zero.without(var).times(&-slope.signum()), slope.abs());
        let system = self.system.replaced(var, &numerator, &denominator)??;
        let mut next = Partial { system, ..self.clone() };
        next.open.retain(|&other| other != var);
        next.solved.push((var, Term::Quotient(numerator, denominator)));
        Some(next)
    }
}
