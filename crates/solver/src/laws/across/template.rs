//! One formula that fits the tables of many settings of the parameters.

use std::sync::Arc;

use sprague_core::budget::Budget;
use sprague_core::game::{Expr, ExprKind, Formula, Game, Halt, Int, IntExt};
use sprague_proof::law::{Form, Measure, Variation};

use crate::Options;
use crate::guess::{Points, Sample, across_parameters};
use crate::knowledge::Knowledge;
use crate::laws::preimages::recurs;
use crate::laws::sampling::{bounds, misfits, sample};
use crate::laws::vetting::{Vetting, vet};

const MOST_SETTINGS: usize = 240;
const FIRST_FITTED: usize = 48;
const FIRST_POINTS: usize = 1 << 13;
const VETTED_SETTINGS: usize = 2;
const MOST_ROUNDS: usize = 8;
/// So many settings are looked at, of which the assumptions may leave few.
const MOST_LOOKED_AT: usize = 1 << 15;

pub struct Setting {
    values: Vec<i64>,
    pub game: Game,
}

/// The tree, with the parameters of this game. It may call itself, as helper 0.
pub fn formula_in(game: &Game, body: &Expr) -> Arc<Formula> {
    let (coordinates, params) = (game.rules.coordinates().unwrap_or_default(), &game.definitions().params);
    let call = Expr::helper(0, (0..coordinates.len()).map(Expr::slot));
    Arc::new(match recurs(body) {
        true => Formula::with_function(("g", body.clone()), call, coordinates, params),
        false => Formula::new(body.clone(), coordinates, params),
    })
}

/// The first settings that are `wanted`, thinned out evenly among the larger ones.
pub fn small_settings(
    game: &Game,
    variation: &Variation,
    wanted: impl Fn(&[Int]) -> bool,
    budget: &Budget,
) -> Result<Vec<Setting>, Halt> {
    let (mut all, mut looked_at, mut excesses) = (Vec::new(), 0, 0);
    // Tables of tuples are small, and must still reach past the parameters.
    let most_excesses = if game.shape().arity() == Some(1) { 40 } else { 14 };
    for excess in 0..MOST_LOOKED_AT {
        let (before, settings) = (all.len(), variation.settings_at(excess));
        looked_at += settings.len();
        for setting in settings.iter().filter(|setting| wanted(setting)) {
            let values = setting.iter().map(Int::to_i64).collect::<Option<_>>();
            all.extend(
                values.zip(variation.game_at(game, setting, budget)?).map(|(values, game)| Setting { values, game }),
            );
        }
        excesses += usize::from(all.len() > before);
        if settings.is_empty()
            || excesses == most_excesses
            || all.len() > 3 * MOST_SETTINGS
            || looked_at > MOST_LOOKED_AT
        {
            break;
        }
    }
    let later = all.split_off(all.len().min(MOST_SETTINGS / 2));
    let stride = later.len().div_ceil(MOST_SETTINGS / 2) | 1;
    Ok(all.into_iter().chain(later.into_iter().step_by(stride)).collect())
}

impl Setting {
    /// With a table that reaches well past the parameters.
    fn sampled(&self, measure: Measure, budget: &Budget) -> Result<(Knowledge, Sample), Halt> {
        let mut known = Knowledge::new(self.game.clone(), Options::default(), budget);
        let arity = known.domain.coordinates.len();
        let reach = self.values.iter().map(|&value| value as usize).fold(4, usize::saturating_add);
        let side =
            if arity == 1 { reach.saturating_mul(8) } else { reach.saturating_mul(4).min(1 << (14 / arity).max(2)) };
        let bounds = bounds(&known, arity);
        let sample = sample(&mut known, side, &bounds, measure, budget)?.0;
        Ok((known, sample))
    }
}

/// A formula that fits every setting, though it was fitted to some only, and to smaller positions. It comes with the
/// largest coordinate that all were checked to.
pub fn search(
    settings: &[Setting],
    (variation, largest): (&Variation, Option<&Int>),
    measure: Measure,
    budget: &Budget,
) -> Result<Option<(Expr, usize)>, Halt> {
    let tables = settings.iter().map(|setting| setting.sampled(measure, budget)).collect::<Result<Vec<_>, _>>()?;
    let Some(arity) = tables.first().map(|(_, sample)| sample.arity()) else { return Ok(None) };
    let variables = (0..arity).map(Expr::slot).chain(variation.places().iter().map(|&it| ExprKind::Param(it).into()));
    // Every third setting, and the last, is kept for the test.
    let mut fitted: Vec<usize> =
        (0..tables.len()).filter(|at| at % 3 != 2 && at + 1 < tables.len()).take(FIRST_FITTED).collect();
    let mut points = 0;
    fitted.retain(|&at| {
        points += tables[at].1.values.len() >> tables[at].1.free_axes().count();
        points <= FIRST_POINTS || at == 0
    });
    for _ in 0..MOST_ROUNDS {
        let mut points = Points::new(variables.clone().collect());
        fitted.iter().for_each(|&at| add_points(&mut points, &settings[at].values, &tables[at].1));
        let Some(body) = across_parameters(&points, arity, measure, largest, budget)? else { return Ok(None) };
        let form_at = |at: usize| Form::Formula(formula_in(&settings[at].game, &body), measure);
        let fails = |&at: &usize| misfits(&form_at(at), &tables[at].1, 1, budget).next().is_some();
        let new: Vec<usize> = (0..tables.len()).filter(|at| !fitted.contains(at)).filter(fails).take(4).collect();
        budget.check()?;
        if !new.is_empty() {
            fitted.extend(new);
            continue;
        }
        if fitted.len() == tables.len() || fitted.iter().any(fails) {
            break;
        }
        let side_of = |sample: &Sample| sample.sides.iter().copied().max().unwrap_or(1);
        // The largest settings have the largest tables.
        for (at, (known, sample)) in tables.iter().enumerate().rev().take(VETTED_SETTINGS) {
            if !matches!(vet(known, &form_at(at), measure, side_of(sample), budget)?, Vetting::Passed) {
                return Ok(None);
            }
        }
        return Ok(Some((body, tables.iter().map(|table| side_of(&table.1) - 1).min().unwrap_or(0))));
    }
    Ok(None)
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
