//! One law for all values of some parameters, and its use where a parameter is too large for a table.

use std::ops::RangeInclusive;
use std::sync::Arc;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Diagnostic, Game, Halt, Int, IntExt, Program, Source, joined};
use sprague_core::syntax::{Override, parse_program};
use sprague_proof::law::{Law, Measure};

use super::discovery::Trial;
use super::sampling::{constants, literals, misfits};
use super::vetting::Vetting;
use super::{Analysis, LAW_WORK};
use crate::guess::{Guess, Points, Sample, across_parameters};
use crate::{Failure, Options, Planner, Undecided, attempt};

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

/// Rules, with the values that their parameters keep.
struct Template {
    source: Arc<Source>,
    fixed: Vec<Override>,
    misere: bool,
}

impl Template {
    /// Only the parameters that were overridden stay fixed, so that those derived from others go on following them.
    fn of(program: &Program, misere: bool, budget: &Budget) -> Result<Self, Halt> {
        let mut template = Template { source: program.source.clone(), fixed: Vec::new(), misere };
        for (at, param) in program.definitions.params.iter().enumerate() {
            if template.program(&[], budget)?.definitions.params[at].value != param.value {
                template.fixed.push((param.name.clone(), param.value.to_string()));
            }
        }
        Ok(template)
    }

    fn program(&self, setting: &[Override], budget: &Budget) -> Result<Program, Halt> {
        parse_program(self.source.clone(), &[&self.fixed, setting].concat(), budget)
    }

    fn overrides(names: &[String], setting: &[i64]) -> Vec<Override> {
        names.iter().cloned().zip(setting.iter().map(i64::to_string)).collect()
    }

    /// The named parameters, and those that follow them.
    fn varying(&self, names: &[String], settings: &[Vec<i64>], budget: &Budget) -> Result<Vec<String>, Halt> {
        let (own, mut varying) = (self.program(&[], budget)?.definitions.params, names.to_vec());
        for setting in settings {
            let params = self.program(&Self::overrides(names, setting), budget)?.definitions.params;
            let changed = params.into_iter().zip(&own).filter(|(param, own)| param.value != own.value);
            varying.extend(changed.map(|(param, _)| param.name));
            varying.sort();
            varying.dedup();
        }
        Ok(varying)
    }

    /// A formula that fits every setting, though it was fitted to some only, and to smaller positions.
    fn search(
        &self,
        names: &[String],
        settings: &[Vec<i64>],
        measure: Measure,
        budget: &Budget,
    ) -> Result<Option<(String, usize)>, Halt> {
        let mut games = Vec::new();
        for setting in settings {
            let overrides = Self::overrides(names, setting);
            let game =
                Game { name: String::new(), rules: Arc::new(self.program(&overrides, budget)?), misere: self.misere };
            let mut planner = Planner::new(game, Options::default(), budget);
            let arity = planner.game.shape().arity().unwrap_or(1);
            let reach = setting.iter().map(|value| value.unsigned_abs() as usize).sum::<usize>() + 4;
            let side = if arity == 1 { 8 * reach } else { (4 * reach).min(1 << (14 / arity).max(2)) };
            let sample = planner.sample(side, &planner.bounds(arity), measure, budget)?.0;
            games.push((setting, planner, sample));
        }
        let Some(coordinates) = games.first().map(|game| game.2.names.clone()) else { return Ok(None) };
        // Every third setting, and the last, is kept for the test.
        let mut fitted: Vec<usize> =
            (0..games.len()).filter(|at| at % 3 != 2 && at + 1 < games.len()).take(FIRST_FITTED).collect();
        for _ in 0..MOST_ROUNDS {
            let mut points = Points::new([&coordinates, names].concat());
            fitted.iter().for_each(|&at| add_points(&mut points, games[at].0, &games[at].2));
            let Some(text) = across_parameters(&points, coordinates.len(), measure, budget)? else { return Ok(None) };
            let fails = |(_, planner, sample): &(_, Planner, Sample)| {
                planner
                    .form_of(Guess::Text(text.clone(), measure))
                    .is_none_or(|form| misfits(&form, sample, 1, budget).next().is_some())
            };
            let failing: Vec<usize> = (0..games.len()).filter(|&at| fails(&games[at])).collect();
            budget.check()?;
            if failing.is_empty() && fitted.len() < games.len() {
                // The largest settings have the largest tables.
                for (_, planner, sample) in games.iter().rev().take(VETTED_SETTINGS) {
                    let side = sample.sides.iter().copied().max().unwrap_or(1);
                    let Some(form) = planner.form_of(Guess::Text(text.clone(), measure)) else { continue };
                    if !matches!(planner.vet(&form, measure, side, budget)?, Vetting::Passed) {
                        return Ok(None);
                    }
                }
                return Ok(Some((
                    text,
                    games.iter().flat_map(|game| game.2.sides.iter().max()).min().map_or(0, |side| side - 1),
                )));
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

impl Planner {
    pub fn analyze_across(&self, varied: &[Varied], finest: Measure, budget: &Budget) -> Result<Analysis, Failure> {
        let program = self.game.program().filter(|program| program.shape.arity().is_some());
        let program = program.ok_or_else(|| Diagnostic::new("--vary needs rules on numbers or tuples"))?;
        for (at, Varied { name, range }) in varied.iter().enumerate() {
            let is_number =
                program.definitions.params.iter().any(|param| param.name == *name && param.value.as_int().is_some());
            if !is_number || varied[..at].iter().any(|earlier| earlier.name == *name) {
                let fault =
                    Diagnostic::new(format!("`{name}` is no parameter with a number as its value, or is varied twice"));
                return Err(fault.help(format!("declare it in the rules with `param {name} = 3`")).into());
            }
            if range.is_empty() || range.start().unsigned_abs().max(range.end().unsigned_abs()) > LARGEST_VARIED as u64
            {
                return Err(Diagnostic::new(format!(
                    "the range of `{name}` must not be empty, nor pass {LARGEST_VARIED}"
                ))
                .into());
            }
        }
        let budget = &budget.or_allowing(LAW_WORK);
        let template = Template::of(program, self.game.misere, budget)?;
        let names: Vec<String> = varied.iter().map(|varied| varied.name.clone()).collect();
        let settings = settings(&varied.iter().map(|varied| varied.range.clone()).collect::<Vec<_>>());
        let ranges = joined(
            varied.iter().map(|Varied { name, range }| format!("{name} in {}..{}", range.start(), range.end())),
            ", ",
        );
        let unsettled = template.varying(&names, &settings, budget)?;
        let (mut laws, mut missing) = ([None, None], None);
        for measure in
            [Measure::Outcome, Measure::Grundy].into_iter().take(if self.game.misere { 1 } else { finest as usize + 1 })
        {
            let searched = match self.options.strict {
                true => Ok(None),
                false => attempt(template.search(&names, &settings, measure, budget))?,
            };
            laws[measure as usize] = searched.clone().ok().flatten().and_then(|(text, checked)| {
                let reasoning = vec![format!(
                    "It holds for {} settings with {ranges}, including some that it was not fitted to.",
                    settings.len()
                )];
                let form = self.form_of(Guess::Text(text, measure))?;
                let (checked_to, varied) = (Some(checked as u64), unsettled.clone());
                Some(Arc::new(Law { reasoning, checked_to, varied, ..Law::guessed(measure, form) }))
            });
            if laws[measure as usize].is_none() && missing.is_none() {
                let note = if self.options.strict {
                    "a law across parameters is a conjecture, which --strict refuses"
                } else {
                    "no formula fits all the settings"
                };
                missing = Some(Undecided { stop: searched.err(), notes: vec![note.to_owned()] });
            }
        }
        let [outcome_law, grundy_law] = laws;
        let outcome_law = outcome_law.or_else(|| grundy_law.as_ref().map(|law| Arc::new(law.outcomes(&self.game))));
        Ok(Analysis { outcome_law, grundy_law, missing })
    }

    /// Guesses the law from the same rules with their large constants made small. Says whether to stop at that.
    pub(super) fn law_from_smaller_constants(&mut self, measure: Measure, budget: &Budget) -> Result<bool, Halt> {
        let Some(program) = self.game.program().filter(|program| program.shape.arity().is_some()) else {
            return Ok(false);
        };
        let Some(largest) = constants(program).pop().filter(|largest| *largest >= LARGE.into()) else {
            return Ok(false);
        };
        if self.options.strict && !self.has_induction() {
            return Ok(false);
        }
        let found = match formula_from_smaller_constants(program, self.game.misere, measure, budget) {
            // Rules may well be faulty or endless with other constants.
            Err(Halt::Stop(stop @ Stop::Interrupted)) => return Err(stop.into()),
            found => found.ok().flatten(),
        };
        let Some(form) = found.and_then(|text| self.form_of(Guess::Text(text, measure))) else { return Ok(false) };
        let law = match self.trial(&form, measure, &budget.allowing(LAW_WORK / 20))? {
            Trial::Proved(law) => law,
            Trial::Refuted(_) => return Ok(false),
            Trial::Open(..) if self.options.strict => return Ok(false),
            Trial::Open(..) if self.failure_beyond(&form, measure, 0, budget)?.is_some() => return Ok(false),
            Trial::Open(reason, _) => {
                let origin =
                    "It holds for the same rules with many small numbers in place of the large ones.".to_owned();
                Law {
                    reasoning: vec![origin, format!("It is not proved for these: {reason}.")],
                    ..Law::guessed(measure, form)
                }
            }
        };
        let law = self.laws.learn(law);
        Ok(law.proof.is_some() || self.tables.is_none() || largest > BEYOND_TABLES.into())
    }
}

fn formula_from_smaller_constants(
    program: &Program,
    misere: bool,
    measure: Measure,
    budget: &Budget,
) -> Result<Option<String>, Halt> {
    const MOST_LARGE: usize = 3;
    let is_large = |number: &Int| *number >= LARGE.into();
    let mut template = Template::of(program, misere, budget)?;
    // Large numbers that are written out become parameters too.
    let mut written: Vec<_> = literals(program).into_iter().filter(|literal| is_large(&literal.0)).collect();
    written.sort_by_key(|literal| std::cmp::Reverse(literal.1.start));
    let name_of = |number: &Int| format!("large_{number}_");
    let numbers: std::collections::BTreeSet<&Int> = written.iter().map(|literal| &literal.0).collect();
    if numbers.len() > MOST_LARGE {
        return Ok(None);
    }
    let mut text = program.source.text.clone();
    written
        .iter()
        .for_each(|(number, span)| text.replace_range(span.start..span.end, &format!("({})", name_of(number))));
    let declarations: String = numbers.iter().map(|number| format!("param {} = {number}\n", name_of(number))).collect();
    template.source = Source::new("rules", declarations + &text);

    let (mut large, mut shrunk): (Vec<(String, Int)>, Vec<Override>) = (Vec::new(), Vec::new());
    while large.len() <= MOST_LARGE {
        let params = template.program(&shrunk, budget)?.definitions.params;
        let Some(next) =
            params.into_iter().find_map(|param| Some((param.name, param.value.as_int().filter(is_large)?)))
        else {
            break;
        };
        shrunk.push((next.0.clone(), "9".to_owned()));
        large.push(next);
    }
    if !(1..=MOST_LARGE).contains(&large.len()) {
        return Ok(None);
    }
    let least = constants(program).iter().filter_map(Int::to_i64).filter(|&small| small <= 100).max().unwrap_or(0) + 1;
    let ranges = vec![least..=least + [40, 18, 9][large.len() - 1]; large.len()];
    let in_the_same_order = |setting: &Vec<i64>| {
        let pairs = (0..large.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
        pairs.into_iter().all(|(a, b)| setting[a].cmp(&setting[b]) == large[a].1.cmp(&large[b].1))
    };
    let settings: Vec<Vec<i64>> = settings(&ranges).into_iter().filter(in_the_same_order).collect();
    let names: Vec<String> = large.iter().map(|param| param.0.clone()).collect();
    let found = template.search(&names, &settings, measure, budget)?;
    Ok(found
        .map(|(text, _)| numbers.iter().fold(text, |text, number| text.replace(&name_of(number), &number.to_string()))))
}
