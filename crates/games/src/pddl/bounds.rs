//! Finds a range for each parameter of an action. PDDL lets them run over all integers from 0, and the
//! precondition stays in the rule, so a range only has to hold every value that could pass it.

use std::collections::BTreeMap;
use std::fmt;

use dashu_base::Abs;
use sprague_core::game::{Int, IntExt, joined};

/// A linear form in named variables.
#[derive(Clone, Default, PartialEq)]
pub struct Sum {
    terms: BTreeMap<String, Int>,
    constant: Int,
}

pub enum Inequality {
    /// The form is at least 0.
    Natural(Sum),
    /// All the inequalities of some group hold.
    Either(Vec<Vec<Inequality>>),
}

impl Sum {
    pub fn constant(constant: Int) -> Self {
        Sum { terms: BTreeMap::new(), constant }
    }

    pub fn variable(name: String) -> Self {
        Sum { terms: [(name, Int::ONE)].into(), constant: Int::ZERO }
    }

    pub fn plus(mut self, other: &Sum, factor: &Int) -> Self {
        self.constant += &other.constant * factor;
        for (name, coefficient) in &other.terms {
            *self.terms.entry(name.clone()).or_default() += coefficient * factor;
        }
        self.terms.retain(|_, coefficient| !coefficient.is_zero());
        self
    }

    pub fn times(&self, other: &Sum) -> Option<Sum> {
        let (factor, form) = [(self, other), (other, self)].into_iter().find(|(factor, _)| factor.terms.is_empty())?;
        Some(Sum::default().plus(form, &factor.constant))
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let term = |(name, coefficient): (&String, &Int)| {
            (
                coefficient.negative(),
                if coefficient.abs().is_one() { name.clone() } else { format!("{}*{name}", coefficient.abs()) },
            )
        };
        let mut parts: Vec<(bool, String)> = self.terms.iter().map(term).collect();
        parts.extend(
            (!self.constant.is_zero() || parts.is_empty())
                .then(|| (self.constant.negative(), (&self.constant).abs().to_string())),
        );
        parts.sort_by_key(|(negative, _)| *negative);
        let text =
            joined(parts.iter().map(|(negative, part)| format!("{} {part}", if *negative { '-' } else { '+' })), " ");
        f.write_str(text.trim_start_matches("+ "))
    }
}

#[derive(Clone, PartialEq)]
enum Bound {
    Number(Int),
    Text(String),
}

/// The least of the bounds, or the greatest.
fn extreme(bounds: Vec<Bound>, least: bool) -> Option<Bound> {
    let numbers = bounds.iter().filter_map(|bound| if let Bound::Number(number) = bound { Some(number) } else { None });
    let number = if least { numbers.min() } else { numbers.max() }.cloned();
    let mut texts: Vec<String> =
        bounds.into_iter().filter_map(|bound| if let Bound::Text(text) = bound { Some(text) } else { None }).collect();
    if texts.is_empty() {
        return number.map(Bound::Number);
    }
    texts.sort();
    texts.dedup();
    texts.extend(number.map(|number| number.to_string()));
    Some(Bound::Text(if let [only] = &texts[..] {
        only.clone()
    } else {
        format!("{}({})", if least { "min" } else { "max" }, texts.join(", "))
    }))
}

/// A bound on `parameter` that does not mention the `later` parameters.
fn bound(parameter: &str, later: &[String], known: &[Inequality], upper: bool) -> Option<Bound> {
    let plain = known.iter().filter_map(|inequality| {
        let Inequality::Natural(sum) = inequality else { return None };
        let mut rest = sum.clone();
        let slope = rest.terms.remove(parameter).filter(|slope| slope.negative() == upper)?.abs();
        // A later parameter that only lowers the form can be dropped.
        if later.iter().filter_map(|name| rest.terms.remove(name)).any(|coefficient| coefficient.positive()) {
            return None;
        }
        let numerator = if upper { rest } else { Sum::constant(&slope - Int::ONE).plus(&rest, &Int::NEG_ONE) };
        Some(match (numerator.terms.is_empty(), slope.is_one()) {
            (true, _) => Bound::Number(numerator.constant.floor_div(&slope)),
            (false, true) => Bound::Text(numerator.to_string()),
            (false, false) => Bound::Text(format!("({numerator}) / {slope}")),
        })
    });
    let mut bounds: Vec<Bound> = plain.collect();
    let needed = upper && bounds.is_empty();
    for inequality in known {
        let Inequality::Either(groups) = inequality else { continue };
        let loosest = groups.iter().map(|group| bound(parameter, later, group, upper)).collect::<Option<Vec<_>>>();
        bounds.extend(
            loosest.and_then(|all| extreme(all, !upper)).filter(|bound| needed || matches!(bound, Bound::Number(_))),
        );
    }
    extreme(bounds.into_iter().chain((!upper).then_some(Bound::Number(Int::ZERO))).collect(), upper)
}

/// The value of `parameter`, where an equation gives it in what comes before.
fn solved(parameter: &str, later: &[String], known: &[Inequality]) -> Option<Sum> {
    let sums = || known.iter().filter_map(|it| if let Inequality::Natural(sum) = it { Some(sum) } else { None });
    let is_equation = |sum: &Sum| sums().any(|other| sum.clone().plus(other, &Int::ONE) == Sum::default());
    let gives_it = |sum: &&Sum| {
        sum.terms.get(parameter) == Some(&Int::NEG_ONE)
            && !later.iter().any(|it| sum.terms.contains_key(it))
            && is_equation(sum)
    };
    sums().find(gives_it).map(|sum| sum.clone().plus(&Sum::variable(parameter.to_owned()), &Int::ONE))
}

/// The clauses that give `parameter` its values.
pub fn binding(parameter: &str, later: &[String], known: &[Inequality]) -> String {
    if let Some(value) = solved(parameter, later, known) {
        return format!("let {parameter} = {value} if {parameter} >= 0");
    }
    let text = |upper: bool| match bound(parameter, later, known, upper) {
        Some(Bound::Number(number)) => number.to_string(),
        Some(Bound::Text(text)) => text,
        None => "inf".to_owned(),
    };
    format!("for {parameter} in {}..{}", text(false), text(true))
}
