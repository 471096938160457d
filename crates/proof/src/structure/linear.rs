//! Linear forms with integer coefficients.

use std::ops::{Add, Neg, Sub};

use sprague_core::game::{Int, IntExt};

pub type Var = usize;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Linear {
    /// By ascending variable, with no zero coefficient.
    terms: Vec<(Var, Int)>,
    pub constant: Int,
}

impl Linear {
    pub fn var(var: Var) -> Self {
        Linear { terms: vec![(var, Int::ONE)], constant: Int::ZERO }
    }

    pub fn constant(constant: impl Into<Int>) -> Self {
        Linear { terms: Vec::new(), constant: constant.into() }
    }

    pub fn sum(vars: impl IntoIterator<Item = Var>) -> Self {
        vars.into_iter().fold(Linear::default(), |sum, var| sum + Linear::var(var))
    }

    pub fn terms(&self) -> &[(Var, Int)] {
        &self.terms
    }

    pub fn vars(&self) -> impl Iterator<Item = Var> + '_ {
        self.terms.iter().map(|term| term.0)
    }

    pub fn coefficient(&self, var: Var) -> Int {
        self.terms.iter().find(|term| term.0 == var).map_or(Int::ZERO, |term| term.1.clone())
    }

    pub fn as_constant(&self) -> Option<&Int> {
        self.terms.is_empty().then_some(&self.constant)
    }

    pub fn as_var(&self) -> Option<Var> {
        match &self.terms[..] {
            [(var, coefficient)] if coefficient.is_one() && self.constant.is_zero() => Some(*var),
            _ => None,
        }
    }

    pub fn plus(mut self, constant: impl Into<Int>) -> Self {
        self.constant += constant.into();
        self
    }

    pub fn times(&self, factor: &Int) -> Self {
        self.map_coefficients(|coefficient| coefficient * factor)
    }

    /// Applies `change` to the constant too.
    pub fn map_coefficients(&self, change: impl Fn(&Int) -> Int) -> Self {
        let terms = self.terms.iter().map(|(var, coefficient)| (*var, change(coefficient)));
        Linear { terms: terms.filter(|term| !term.1.is_zero()).collect(), constant: change(&self.constant) }
    }

    /// The greatest common divisor of the variables' coefficients.
    pub fn content(&self) -> Int {
        self.terms.iter().fold(Int::ZERO, |content, term| content.common_divisor(&term.1))
    }

    pub fn without(&self, var: Var) -> Self {
        Linear {
            terms: self.terms.iter().filter(|term| term.0 != var).cloned().collect(),
            constant: self.constant.clone(),
        }
    }

    pub fn substitute(&self, var: Var, replacement: &Linear) -> Self {
        match self.coefficient(var) {
            absent if absent.is_zero() => self.clone(),
            coefficient => self.without(var) + replacement.times(&coefficient),
        }
    }

    /// Replaces every variable at once.
    pub fn compose(&self, replacement: &impl Fn(Var) -> Linear) -> Self {
        let start = Linear::constant(self.constant.clone());
        self.terms.iter().fold(start, |sum, (var, coefficient)| sum + replacement(*var).times(coefficient))
    }

    /// Whether it is at least 0 for all natural values of its variables.
    pub fn is_natural(&self) -> bool {
        !self.constant.negative() && self.terms.iter().all(|term| term.1.positive())
    }
}

impl Add for Linear {
    type Output = Linear;

    fn add(mut self, other: Linear) -> Linear {
        self.constant += other.constant;
        for (var, coefficient) in other.terms {
            match self.terms.binary_search_by_key(&var, |term| term.0) {
                Ok(at) => self.terms[at].1 += coefficient,
                Err(at) => self.terms.insert(at, (var, coefficient)),
            }
        }
        self.terms.retain(|term| !term.1.is_zero());
        self
    }
}

impl Neg for Linear {
    type Output = Linear;

    fn neg(self) -> Linear {
        self.times(&Int::NEG_ONE)
    }
}

impl Sub for Linear {
    type Output = Linear;

    fn sub(self, other: Linear) -> Linear {
        self + -other
    }
}
