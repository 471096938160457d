//! Small expressions in the coordinates, each with its value at every sampled point.

use sprague_core::budget::{Budget, Stop, Work};
use sprague_proof::law::phrase::{self, Length};

use super::sample::all_points;
use super::{ABSENT, Sample, periods};

const MOST_POINTS: usize = 4096;

/// Positions with their values, where they need not fill a box.
#[derive(Default)]
pub struct Points {
    pub names: Vec<String>,
    /// One list for each name.
    pub columns: Vec<Vec<i64>>,
    pub values: Vec<u32>,
}

impl Points {
    pub fn new(names: Vec<String>) -> Self {
        Points { columns: vec![Vec::new(); names.len()], names, values: Vec::new() }
    }

    /// The corner of the sample at the origin. The rest is left as a test, since terms can be made to fit much.
    pub fn of(sample: &Sample) -> Self {
        let mut sides = sample.sides.clone();
        sample.free_axes().for_each(|axis| sides[axis] -= (sides[axis] - 1) / 4);
        while sides.iter().product::<usize>() > MOST_POINTS {
            let longest = sides.iter().max().copied().unwrap_or_default();
            sides.iter_mut().for_each(|side| *side = (*side).min(longest - 1 - longest / 64));
        }
        let mut points = Points::new(sample.names.clone());
        all_points(&sides, |point| {
            points.push(point.iter().map(|&at| at as i64), sample.at(point.iter().copied()));
            true
        });
        points
    }

    pub fn push(&mut self, point: impl IntoIterator<Item = i64>, value: u32) {
        if value != ABSENT {
            self.columns.iter_mut().zip(point).for_each(|(column, at)| column.push(at));
            self.values.push(value);
        }
    }

    pub(super) fn variables(&self) -> Vec<Term> {
        let variable = |(name, column): (&String, &Vec<i64>)| Term {
            text: name.clone(),
            binding: ATOM,
            cost: 1,
            column: column.clone(),
        };
        self.names.iter().zip(&self.columns).map(variable).collect()
    }

    pub(super) fn constant(&self, value: i64) -> Term {
        Term { text: value.to_string(), binding: ATOM, cost: 1, column: vec![value; self.values.len()] }
    }
}

/// How tightly a term's outermost operator binds.
const BITWISE: u8 = 0;
const SUM: u8 = 1;
const PRODUCT: u8 = 2;
const ATOM: u8 = 3;

#[derive(Clone)]
pub struct Term {
    pub text: String,
    binding: u8,
    /// About how many symbols a reader must take in.
    pub cost: usize,
    pub column: Vec<i64>,
}

impl Term {
    fn operand(&self, binding: u8) -> String {
        if self.binding < binding { format!("({})", self.text) } else { self.text.clone() }
    }

    /// The text as the left side of `%` or `/`.
    pub fn factor(&self) -> String {
        self.operand(PRODUCT)
    }

    /// The text as a side of a comparison.
    pub fn side(&self) -> String {
        self.operand(SUM)
    }

    fn zipped(&self, other: &Term, text: String, binding: u8, apply: impl Fn(i64, i64) -> i64) -> Term {
        let column = self.column.iter().zip(&other.column).map(|(&a, &b)| apply(a, b)).collect();
        Term { text, binding, cost: self.cost + other.cost + 1, column }
    }

    /// Division by 0 gives 0 here; a formula that relies on that fails when it is tested.
    pub fn with(&self, operator: &str, other: &Term) -> Term {
        let (binding, apply): (u8, fn(i64, i64) -> i64) = match operator {
            "+" => (SUM, i64::saturating_add),
            "-" => (SUM, i64::saturating_sub),
            "*" => (PRODUCT, i64::saturating_mul),
            "/" => (PRODUCT, |a, b| a.checked_div_euclid(b).unwrap_or(0)),
            "%" => (PRODUCT, |a, b| a.checked_rem_euclid(b).unwrap_or(0)),
            "&" => (BITWISE, |a, b| a & b),
            "|" => (BITWISE, |a, b| a | b),
            "xor" => (BITWISE, |a, b| a ^ b),
            function => {
                let apply = if function == "min" {
                    i64::min
                } else if function == "max" {
                    i64::max
                } else {
                    gcd
                };
                return self.zipped(other, format!("{function}({}, {})", self.text, other.text), ATOM, apply);
            }
        };
        let continues_xor = operator == "xor" && self.binding == BITWISE && !self.text.contains(['&', '|']);
        let left = if continues_xor {
            self.text.clone()
        } else {
            self.operand(if binding == BITWISE { ATOM } else { binding })
        };
        let right = other.operand(if binding == BITWISE { ATOM } else { binding + 1 });
        self.zipped(other, format!("{left} {operator} {right}"), binding, apply)
    }

    pub fn through(&self, function: &str, apply: impl Fn(i64) -> i64) -> Term {
        let column = self.column.iter().map(|&value| apply(value)).collect();
        Term { text: format!("{function}({})", self.text), binding: ATOM, cost: self.cost + 1, column }
    }

    /// The counts of its binary digits, if it is never negative.
    pub fn statistics(&self) -> Vec<Term> {
        if self.column.iter().any(|&value| value < 0) {
            return Vec::new();
        }
        vec![
            self.through("trailing_zeros", |value| (value.trailing_zeros() % 64).into()),
            self.through("popcount", |value| value.count_ones().into()),
            self.through("bit_length", |value| (64 - value.leading_zeros()).into()),
        ]
    }
}

fn gcd(a: i64, b: i64) -> i64 {
    if b == 0 { a.abs() } else { gcd(b, a % b) }
}

/// The terms folded with one operator, for each choice of two or more of them.
pub fn subset_folds(terms: &[Term], operator: &str) -> Vec<Term> {
    const MOST_TERMS: usize = 6;
    let fold = |mask: usize| {
        let mut chosen = terms.iter().enumerate().filter(|(at, _)| mask >> at & 1 == 1).map(|(_, term)| term);
        let first = chosen.next()?.clone();
        Some(chosen.fold(first, |folded, term| folded.with(operator, term)))
    };
    let all = (1 << terms.len()) - 1;
    let masks = if terms.len() <= MOST_TERMS { 1..=all } else { all..=all };
    masks.filter(|mask: &usize| mask.count_ones() > 1).filter_map(fold).collect()
}

pub fn pairs(terms: &[Term]) -> impl Iterator<Item = (&Term, &Term)> {
    terms.iter().enumerate().flat_map(|(at, a)| terms[at + 1..].iter().map(move |b| (a, b)))
}

/// Terms on which the whole law may depend, the simplest first.
pub fn whole_law_terms(points: &Points) -> Vec<Term> {
    let (variables, one) = (points.variables(), points.constant(1));
    let mut terms = variables.clone();
    for operator in ["+", "xor", "min", "max"] {
        terms.extend(subset_folds(&variables, operator));
    }
    // Coins on a strip and their relatives play Nim on the gaps between neighbours.
    let gaps = |shift: i64| -> Vec<Term> {
        let gaps = variables.windows(2).map(|pair| pair[1].with("-", &pair[0]));
        let gaps = gaps.map(|gap| {
            if shift == 0 { gap.through("abs", i64::abs) } else { gap.through("abs", i64::abs).with("-", &one) }
        });
        variables[..1].iter().cloned().chain(gaps).collect()
    };
    let raised: Vec<Term> = variables.iter().map(|variable| variable.with("+", &one)).collect();
    let lowered: Vec<Term> = variables.iter().map(|variable| variable.with("-", &one)).collect();
    for heaps in [gaps(0), gaps(1), raised.clone(), lowered.clone()] {
        terms.extend(subset_folds(&heaps, "xor"));
    }
    let mut digit_sources = [variables.clone(), raised].concat();
    for (a, b) in pairs(&variables) {
        let distance = a.with("-", b).through("abs", i64::abs);
        terms.extend([a.with("gcd", b), a.with("&", b), a.with("|", b), distance.clone()]);
        digit_sources.extend([distance, a.with("xor", b), a.with("|", b), a.with("|", b).with("+", &one)]);
    }
    digit_sources.extend(pairs(&lowered).map(|(a, b)| a.with("|", b).with("+", &one)));
    terms.extend(digit_sources.iter().flat_map(Term::statistics));
    if let [heap] = &variables[..] {
        let factors = |value: i64| num_prime::nt_funcs::factorize64(value.max(1) as u64).values().sum::<usize>() as i64;
        terms.push(heap.through("prime_factors", factors).through("len", |count| count));
        terms.push(heap.through("isqrt", i64::isqrt));
    }
    terms.sort_by_key(|term| term.cost);
    terms
}

pub fn function_of_one_term(sample: &Sample, budget: &Budget) -> Result<Option<String>, Stop> {
    const FEWEST_VALUES: usize = 4;
    let points = Points::of(sample);
    for term in whole_law_terms(&points).iter().filter(|term| sample.arity() > 1 || term.cost > 1) {
        budget.charge(Work::nanos(10).times(term.column.len()))?;
        let mut by_term = Vec::new();
        let is_function = term.column.iter().zip(&points.values).all(|(&at, &value)| {
            let Ok(at) = usize::try_from(at) else { return false };
            by_term.resize(by_term.len().max(at + 1), ABSENT);
            [ABSENT, value].contains(&std::mem::replace(&mut by_term[at], value))
        });
        if is_function
            && by_term.iter().filter(|&&value| value != ABSENT).count() >= FEWEST_VALUES
            && let Some(law) = periods::fit(&by_term, budget)?
            && let Some(text) = phrase::periodic(&law, sample.measure, &term.factor(), Length::Readable)
        {
            return Ok(Some(if text == term.factor() { term.text.clone() } else { text }));
        }
    }
    Ok(None)
}
