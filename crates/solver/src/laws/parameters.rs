//! One law for all values of some parameters, and its use where a parameter is too large for a table.

use std::ops::RangeInclusive;
use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Diagnostic, Expr, ExprKind, Formula, Game, Halt, Int, IntExt, Program, Value};
use sprague_proof::law::{Domain, Form, Law, Measure};
use sprague_proof::{Attempt, ByLifting};

use super::Analysis;
use super::discovery::{Trial, can_be_typed, has_induction, trial};
use super::sampling::{bounds, misfits, sample};
use super::vetting::{Vetting, failure_beyond, vet};
use crate::guess::{Points, Sample, across_parameters};
use crate::knowledge::Knowledge;
use crate::{Failure, Options, Undecided, attempt, policy};

const MOST_SETTINGS: usize = 300;
const FIRST_FITTED: usize = 48;
const VETTED_SETTINGS: usize = 2;
const MOST_ROUNDS: usize = 8;
const LARGEST_VARIED: i64 = 2000;
/// From here on a constant is tried in small, before or instead of a table that reaches it.
const LARGE: u32 = 1 << 20;
/// A table that must pass a constant above this several times takes too long.
pub const BEYOND_TABLES: u32 = 1 << 25;

#[derive(Clone, Debug)]
pub struct Varied {
    pub name: String,
    pub range: RangeInclusive<i64>,
}

/// Rules, with the parameters that vary, by their places.
struct Template<'a> {
    program: &'a Program,
    params: Vec<usize>,
    misere: bool,
}

/// The tree, with the parameters of this game.
fn form_in(game: &Game, body: &Expr, measure: Measure) -> Form {
    let coordinates = game.rules.coordinates().unwrap_or_default();
    Form::Formula(Arc::new(Formula::new(body.clone(), coordinates, &game.definitions().params)), measure)
}

impl Template<'_> {
    fn program(&self, setting: &[i64], budget: &Budget) -> Result<Program, Halt> {
        self.program.with_params(self.params.iter().copied().zip(setting.iter().copied().map(Value::Small)), budget)
    }

    /// A formula that fits every setting, though it was fitted to some only, and to smaller positions. It comes with the
    /// largest coordinate that all were checked to.
    fn search(&self, settings: &[Vec<i64>], measure: Measure, budget: &Budget) -> Result<Option<(Expr, usize)>, Halt> {
        let (arity, mut games) = (self.program.coordinates.len(), Vec::new());
        for setting in settings {
            let game =
                Game { name: String::new(), rules: Arc::new(self.program(setting, budget)?), misere: self.misere };
            let mut known = Knowledge::new(game, Options::default(), budget);
            let reach = setting.iter().map(|value| value.unsigned_abs() as usize).sum::<usize>() + 4;
            let side = if arity == 1 { 8 * reach } else { (4 * reach).min(1 << (14 / arity).max(2)) };
            let bounds = bounds(&known, arity);
            let sample = sample(&mut known, side, &bounds, measure, budget)?.0;
            games.push((setting, known, sample));
        }
        let variables =
            (0..arity).map(Expr::slot).chain(self.params.iter().map(|&param| ExprKind::Param(param).into()));
        // Every third setting, and the last, is kept for the test.
        let mut fitted: Vec<usize> =
            (0..games.len()).filter(|at| at % 3 != 2 && at + 1 < games.len()).take(FIRST_FITTED).collect();
        for _ in (0..MOST_ROUNDS).filter(|_| !games.is_empty()) {
            let mut points = Points::new(variables.clone().collect());
            fitted.iter().for_each(|&at| add_points(&mut points, games[at].0, &games[at].2));
            let Some(body) = across_parameters(&points, arity, measure, budget)? else { return Ok(None) };
            let fails = |(_, known, sample): &(_, Knowledge, Sample)| {
                misfits(&form_in(&known.game, &body, measure), sample, 1, budget).next().is_some()
            };
            let failing: Vec<usize> = (0..games.len()).filter(|&at| fails(&games[at])).collect();
            budget.check()?;
            if failing.is_empty() && fitted.len() < games.len() {
                // The largest settings have the largest tables.
                for (_, known, sample) in games.iter().rev().take(VETTED_SETTINGS) {
                    let side = sample.sides.iter().copied().max().unwrap_or(1);
                    if !matches!(
                        vet(known, &form_in(&known.game, &body, measure), measure, side, budget)?,
                        Vetting::Passed
                    ) {
                        return Ok(None);
                    }
                }
                let checked = games.iter().flat_map(|game| game.2.sides.iter().max()).min().map_or(0, |side| side - 1);
                return Ok(Some((body, checked)));
            }
            let new: Vec<usize> = failing.into_iter().filter(|at| !fitted.contains(at)).take(4).collect();
            if new.is_empty() {
                break;
            }
            fitted.extend(new);
        }
        Ok(None)
    }
}

/// The first half of each side, so that the rest is a test.
fn add_points(points: &mut Points, setting: &[i64], sample: &Sample) {
    for (cell, &value) in sample.values.iter().enumerate() {
        let point = sample.point(cell);
        if sample.free_axes().all(|axis| 2 * point[axis] < sample.sides[axis]) {
            points.push(point.into_iter().map(|at| at as i64).chain(setting.iter().copied()), value);
        }
    }
}

/// The settings with the smallest sums first, thinned out evenly if there are too many.
fn settings(ranges: &[RangeInclusive<i64>]) -> Vec<Vec<i64>> {
    let most_each = (4.0 * MOST_SETTINGS as f64).powf(1.0 / ranges.len() as f64) as usize;
    let mut all = vec![Vec::new()];
    for range in ranges {
        all = all
            .iter()
            .flat_map(|setting| range.clone().take(most_each).map(move |value| [setting, &[value][..]].concat()))
            .collect();
    }
    all.sort_by_key(|setting| setting.iter().sum::<i64>());
    let later = all.split_off(all.len().min(MOST_SETTINGS / 2));
    let stride = later.len().div_ceil(MOST_SETTINGS / 2) | 1;
    all.into_iter().chain(later.into_iter().step_by(stride)).collect()
}

/// The place of each parameter, with its range.
fn ranges_of(varied: &[Varied], program: &Program) -> Result<Vec<(usize, RangeInclusive<Int>)>, Diagnostic> {
    let mut ranges = Vec::new();
    for (at, Varied { name, range }) in varied.iter().enumerate() {
        let place = program.definitions.params.iter().position(|it| it.name == *name && it.value.as_int().is_some());
        let Some(place) = place.filter(|_| varied[..at].iter().all(|earlier| earlier.name != *name)) else {
            let fault =
                Diagnostic::new(format!("`{name}` is no parameter with a number as its value, or is varied twice"));
            return Err(fault.help(format!("declare it in the rules with `param {name} = 3`")));
        };
        if range.is_empty() || range.start().unsigned_abs().max(range.end().unsigned_abs()) > LARGEST_VARIED as u64 {
            return Err(Diagnostic::new(format!("the range of `{name}` must not be empty, nor pass {LARGEST_VARIED}")));
        }
        ranges.push((place, Int::from(*range.start())..=Int::from(*range.end())));
    }
    Ok(ranges)
}

pub fn analyze_across(
    known: &mut Knowledge,
    varied: &[Varied],
    finest: Measure,
    budget: &Budget,
) -> Result<Analysis, Failure> {
    let game = &known.game;
    let program = game.program().filter(|program| program.shape.arity().is_some());
    let program = program.ok_or_else(|| Diagnostic::new("--vary needs rules on numbers or tuples"))?;
    let (ranges, budget) = (&ranges_of(varied, program)?, &budget.or_allowing(policy::LAW_EFFORT));
    let template = Template { program, params: ranges.iter().map(|range| range.0).collect(), misere: game.misere };
    let settings = settings(&varied.iter().map(|varied| varied.range.clone()).collect::<Vec<_>>());
    let (mut laws, mut missing) = ([None, None], None);
    for measure in
        [Measure::Outcome, Measure::Grundy].into_iter().take(if game.misere { 1 } else { finest as usize + 1 })
    {
        let searched = attempt(template.search(&settings, measure, budget))?;
        let mut note = "no formula fits all the settings";
        if let Ok(Some((body, checked))) = &searched
            && can_be_typed(&form_in(game, body, measure), game)
        {
            let (method, trying) = (ByLifting { body, measure, ranges }, policy::TRIAL_OF_GENERAL_FORMULA.of(budget));
            let tried = known.prover.as_mut().map(|prover| prover.prove(&method, &trying).map_err(Halt::from));
            laws[measure as usize] = match attempt(tried.transpose())?.ok().flatten() {
                Some(Attempt::Proved(law)) => Some(Arc::new(law)),
                Some(Attempt::Refuted(_)) => None,
                _ if known.options.strict => {
                    note = "no formula was proved for all the settings, and --strict refuses a conjecture";
                    None
                }
                _ => {
                    let reason =
                        format!("It holds for {} settings, including some that it was not fitted to.", settings.len());
                    let (form, domain) = (form_in(game, body, measure), Arc::new(Domain::across(game, ranges)));
                    Some(Arc::new(Law::conjectured(measure, form, domain, vec![reason], Some(*checked as u64))))
                }
            };
        }
        if laws[measure as usize].is_none() && missing.is_none() {
            missing = Some(Undecided { stop: searched.err(), notes: vec![note.to_owned()] });
        }
    }
    let [outcome_law, grundy_law] = laws;
    let outcome_law = outcome_law.or_else(|| grundy_law.as_ref().map(|law| Arc::new(law.outcomes())));
    Ok(Analysis { outcome_law, grundy_law, missing })
}

/// Guesses the law from the same rules with their large constants made small. Says whether to stop at that.
pub fn law_from_smaller_constants(known: &mut Knowledge, measure: Measure, budget: &Budget) -> Result<bool, Halt> {
    let game = known.game.clone();
    let Some(program) = game.program().filter(|program| program.shape.arity().is_some()) else { return Ok(false) };
    let Some(largest) = program.constants().pop_last().filter(|largest| *largest >= LARGE.into()) else {
        return Ok(false);
    };
    if known.options.strict && !has_induction(known) {
        return Ok(false);
    }
    let found = match formula_from_smaller_constants(program, game.misere, measure, budget) {
        // Rules may well be faulty or endless with other constants.
        Err(Halt::Stop(stop @ Stop::Interrupted)) => return Err(stop.into()),
        found => found.ok().flatten(),
    };
    let Some(form) = found.map(|body| form_in(&game, &body, measure)).filter(|form| can_be_typed(form, &game)) else {
        return Ok(false);
    };
    let law = match trial(known, &form, measure, &policy::TRIAL_OF_GENERAL_FORMULA.of(budget))? {
        Trial::Proved(law) => law,
        Trial::Refuted(_) => return Ok(false),
        Trial::Open(..) if known.options.strict => return Ok(false),
        Trial::Open(..) if failure_beyond(known, &form, measure, 0, budget)?.is_some() => return Ok(false),
        Trial::Open(reason, _) => {
            let origin = "It holds for the same rules with many small numbers in place of the large ones.".to_owned();
            let reasoning = vec![origin, format!("It is not proved for these: {reason}.")];
            Law::conjectured(measure, form, known.domain.clone(), reasoning, None)
        }
    };
    known.laws.learn(law);
    Ok(known.laws.proved(measure).is_some() || known.tables.is_none() || largest > BEYOND_TABLES.into())
}

fn formula_from_smaller_constants(
    program: &Program,
    misere: bool,
    measure: Measure,
    budget: &Budget,
) -> Result<Option<Expr>, Halt> {
    const MOST_LARGE: usize = 3;
    const SMALL: i64 = 9;
    let is_large = |number: &Int| *number >= LARGE.into();
    // Large numbers that are written out become parameters too.
    let written: Vec<Int> = program.literals().into_iter().filter(is_large).collect();
    if written.len() > MOST_LARGE {
        return Ok(None);
    }
    let (general, own) = (program.generalised(&written), program.definitions.params.len());
    let (mut template, mut large) = (Template { program: &general, params: Vec::new(), misere }, Vec::new());
    // One that is large only because of others follows them.
    for at in (own..own + written.len()).chain(0..own) {
        let shrunk = template.program(&vec![SMALL; large.len()], budget)?;
        if let Some(value) = shrunk.definitions.params[at].value.as_int().filter(is_large) {
            template.params.push(at);
            large.push(value);
        }
    }
    if !(1..=MOST_LARGE).contains(&large.len()) {
        return Ok(None);
    }
    let least = program.constants().iter().filter_map(Int::to_i64).filter(|&small| small <= 100).max().unwrap_or(0) + 1;
    let ranges = vec![least..=least + [40, 18, 9][large.len() - 1]; large.len()];
    let in_the_same_order = |setting: &Vec<i64>| {
        let pairs = (0..large.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs.into_iter().all(|(a, b)| setting[a].cmp(&setting[b]) == large[a].cmp(&large[b]))
    };
    let settings: Vec<Vec<i64>> = settings(&ranges).into_iter().filter(in_the_same_order).collect();
    let Some((mut body, _)) = template.search(&settings, measure, budget)? else { return Ok(None) };
    body.replace(&|kind| {
        if let ExprKind::Param(param) = *kind { Some(written.get(param.checked_sub(own)?)?.into()) } else { None }
    });
    Ok(Some(body))
}
