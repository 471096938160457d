//! Pictures of tables. A chart lays out a [`Scene`](scene::Scene), which is then encoded as SVG or as PNG.

mod axis;
mod file;
mod font;
mod map;
mod page;
mod palette;
mod png;
mod scatter;
mod scene;
mod svg;
#[cfg(test)]
mod tests;

use std::path::Path;

use sprague_core::budget::{Budget, Progress, Stop};
use sprague_core::game::{Diagnostic, Game, Int, IntExt, abridged, joined};
use sprague_proof::law::{Evidence, Measure, Period};
use sprague_solver::{Cell, Failure, Solver, Table};

use self::scene::Scene;
use super::table::{axes, range_text, subject, table_withheld};

/// Every position is looked at, which for this many takes minutes.
const MOST_POSITIONS: u64 = 1 << 34;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageFormat {
    Svg,
    Png,
}

impl ImageFormat {
    /// By the file's extension, in any letter case.
    pub fn of_file(path: &Path) -> Result<Self, Diagnostic> {
        match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("svg") => Ok(ImageFormat::Svg),
            Some("png") => Ok(ImageFormat::Png),
            _ => Err(Diagnostic::new(format!("`{}` does not end in .svg or .png", path.display()))),
        }
    }
}

pub struct Picture(Scene);

impl Picture {
    /// Of the positions whose coordinates lie between `from` and `to`, both included.
    /// Misere play has outcomes only, whatever the measure.
    pub fn of(solver: &mut Solver, range: (&Int, &Int), measure: Measure, budget: &Budget) -> Result<Self, Failure> {
        scene(solver, range, measure, budget).map(Picture)
    }

    pub fn encoded(&self, format: ImageFormat) -> Vec<u8> {
        match format {
            ImageFormat::Svg => svg::encode(&self.0),
            ImageFormat::Png => png::encode(&self.0),
        }
    }
}

fn scene(solver: &mut Solver, (from, to): (&Int, &Int), measure: Measure, budget: &Budget) -> Result<Scene, Failure> {
    let (game, splitting) = (solver.game().clone(), solver.splitting());
    let measure = Measure::asked(measure == Measure::Outcome, &game);
    check_size(&game, from, to)?;
    let period = if from <= to { solver.period_if_quick(to, measure, budget)? } else { None };
    let options = solver.options();
    let table = &solver.table(from, to, measure, budget)?;
    if !options.accepts(table.evidence) {
        let mut undecided = table_withheld(table).undecided;
        undecided.notes.push("--guess draws them".to_owned());
        return Err(undecided.into());
    }
    let chart = Chart { table, game: &game, period, budget };
    let scatters = table.arity == 1 && measure == Measure::Grundy;
    Ok(match chart.values()? {
        Some(values) if scatters => scatter::draw(&chart, &values, &splitting)?,
        values => map::draw(&chart, values.as_ref())?,
    })
}

fn check_size(game: &Game, from: &Int, to: &Int) -> Result<(), Diagnostic> {
    let side = (to - from + Int::ONE).max(Int::ZERO);
    match game.shape().arity() {
        Some(3..) => {
            Err(Diagnostic::new(format!("a picture shows heaps or pairs, but a position here is {}", game.shape()))
                .help("`table` prints a grid for each value of the first coordinates"))
        }
        arity if side.pow(arity.unwrap_or(2)) > MOST_POSITIONS.into() => {
            Err(Diagnostic::new("a picture holds at most 2^34 positions")
                .help("narrow the range; it may begin anywhere, as in --from 1e18 --to 1e18+500"))
        }
        _ => Ok(()),
    }
}

/// What every kind of chart is drawn from.
struct Chart<'a> {
    table: &'a Table<'a>,
    game: &'a Game,
    period: Option<(Period, Evidence)>,
    budget: &'a Budget,
}

/// The Grundy values that occur in a table.
struct Values {
    least: Int,
    largest: Int,
    /// For each value, how many even and how many odd heaps have it; `None` if some value is too large for that.
    counts: Option<Vec<[u64; 2]>>,
}

impl Chart<'_> {
    fn each_cell(&self, mut visit: impl FnMut(u64, Cell)) -> Result<(), Stop> {
        const BATCH: u64 = 1 << 14;
        let total = self.table.len();
        for done in (0..total).step_by(BATCH as usize) {
            self.budget.check()?;
            self.budget.report(Progress { done, total: Some(total) });
            (done..total.min(done + BATCH)).for_each(|at| visit(at, self.table.cell(at)));
        }
        Ok(())
    }

    /// 1 if the first heap is odd.
    fn parity(&self) -> u64 {
        u64::from(!self.table.from.floor_mod(&Int::from(2)).is_zero())
    }

    /// `None` if the table holds no Grundy value.
    fn values(&self) -> Result<Option<Values>, Stop> {
        if self.table.measure == Measure::Outcome {
            return Ok(None);
        }
        let (mut values, parity) = (None::<Values>, self.parity());
        self.each_cell(|at, cell| {
            let Cell::Value(value) = cell else { return };
            let first = || Values { least: value.clone(), largest: value.clone(), counts: Some(Vec::new()) };
            let values = values.get_or_insert_with(first);
            match (&mut values.counts, u16::try_from(&value).map(usize::from)) {
                (Some(counts), Ok(value)) => {
                    counts.resize(counts.len().max(value + 1), [0; 2]);
                    counts[value][((at + parity) % 2) as usize] += 1;
                }
                (counts, _) => *counts = None,
            }
            if value > values.largest {
                values.largest = value;
            } else if value < values.least {
                values.least = value;
            }
        })?;
        Ok(values)
    }

    fn axis_names(&self) -> Vec<String> {
        axes(self.table, self.game)
    }

    fn title(&self) -> String {
        let misere = if self.game.misere { " in misère play" } else { "" };
        let name = joined(self.game.name.split(|c: char| c.is_whitespace() || c.is_control()), " ");
        format!("{} of {}{misere}", subject(self.table), abridged(&name))
    }

    /// The range, the parameters and the period, each claim with its evidence.
    fn notes(&self) -> Vec<String> {
        let params = self.game.outline().into_iter().flat_map(|program| &program.definitions.params);
        let params = params.map(|param| abridged(&format!(", {} = {}", param.name, param.value)));
        let range =
            format!("For {}{} ({})", range_text(self.table, self.game), joined(params, ""), self.table.evidence);
        let period = self.period.as_ref().map(|(Period { preperiod, period, saltus }, evidence)| {
            let saltus = if saltus.is_zero() { String::new() } else { format!(" with saltus {saltus}") };
            format!("Period {period}{saltus} from heap {preperiod} ({evidence})")
        });
        [range].into_iter().chain(period).collect()
    }
}
