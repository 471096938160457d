//! A coloured square for each position: pairs in a grid, and heaps in rows as long as some periods.

use sprague_core::budget::Stop;
use sprague_core::game::{Int, IntExt};
use sprague_solver::Cell;

use super::axis::{Axis, round_up};
use super::page::{Key, Legend, Page, SMALL, widest};
use super::palette::{ACCENT, Class, INK, PAPER, heat, legible_on};
use super::scene::{Anchor, Area, Colour, Mark, Raster, Scene};
use super::{Chart, Values, font};

/// The most pixels across and down. Beyond that, positions share a pixel.
const GRID: (u64, u64) = (640, 640);
const ROWS_OF_HEAPS: (u64, u64) = (800, 500);
const LARGEST_SQUARE: f64 = 44.0;
/// Squares of this size have lines between them, and room for two digits.
const ROOMY_SQUARE: f64 = 15.0;
/// The steps in the ramp of values.
const SHADES: usize = 48;

/// The positions that share a pixel.
#[derive(Clone, Copy, Default)]
struct Spot {
    count: u32,
    colour_sum: [u64; 3],
    has_loss: bool,
}

struct Map<'a> {
    chart: &'a Chart<'a>,
    /// The scale of a heat map.
    values: Option<Axis>,
    ramp: Vec<Colour>,
    columns: u64,
    rows: u64,
    /// How many positions across and down share a spot.
    per_spot: (u64, u64),
    /// The pixels across and down that a spot takes.
    square: (f64, f64),
}

pub fn draw(chart: &Chart, values: Option<&Values>) -> Result<Scene, Stop> {
    let table = chart.table;
    let (columns, room) = if table.arity == 1 { (row_length(chart), ROWS_OF_HEAPS) } else { (table.side, GRID) };
    let rows = table.len().div_ceil(columns);
    let per_spot = (columns.div_ceil(room.0), rows.div_ceil(room.1));
    // Half a pixel is a whole one on a dense screen, and in a PNG.
    let fitting = |room: u64, slots: u64| ((2 * room / slots) as f64 / 2.0).min(LARGEST_SQUARE);
    let square = (fitting(room.0, columns.div_ceil(per_spot.0)), fitting(room.1, rows.div_ceil(per_spot.1)));
    // Rows of heaps fill the page, unless their squares are large enough to be seen as such.
    let side = square.0.min(square.1);
    let square = if side >= 4.0 { (side, side) } else { square };
    let values = values.filter(|values| values.largest.positive()).map(|values| {
        let least = values.least.clone().max(Int::ONE);
        Axis::new("Grundy value", least.clone(), &values.largest - least + Int::ONE)
    });
    let ramp = (0..SHADES).map(|step| heat(step as f64 / (SHADES - 1) as f64)).collect();
    Map { chart, values, ramp, columns, rows, per_spot, square }.draw()
}

/// A multiple of the period, so that the pattern stands in columns, or else a round number.
fn row_length(chart: &Chart) -> u64 {
    let len = chart.table.len();
    let ideal = (len * ROWS_OF_HEAPS.0 / ROWS_OF_HEAPS.1).isqrt();
    match chart.period.as_ref().and_then(|(period, _)| period.period.to_u64()) {
        Some(period) if (2..=len / 2).contains(&period) => ((ideal + period / 2) / period).max(1) * period,
        _ => round_up(&(ideal * 2 / 3).max(10).into()).to_u64().unwrap_or(ideal).min(len),
    }
}

impl Map<'_> {
    fn size(&self) -> (u64, u64) {
        (self.columns.div_ceil(self.per_spot.0), self.rows.div_ceil(self.per_spot.1))
    }

    fn shade(&self, share: f64) -> Colour {
        self.ramp[((share * SHADES as f64) as usize).min(SHADES - 1)]
    }

    fn colour(&self, cell: &Cell) -> Colour {
        match (cell, &self.values) {
            (Cell::Value(value), Some(values)) if !value.is_zero() => self.shade(values.middle_of(value)),
            (_, Some(_)) => Class::of(cell).colour_without_value(),
            (_, None) => Class::of(cell).colour(),
        }
    }

    /// The image, the legend, and a note on how positions share a spot.
    fn paint(&self) -> Result<(Raster, Legend, Option<String>), Stop> {
        let (width, height) = self.size();
        let (mut spots, mut counts) = (vec![Spot::default(); (width * height) as usize], [0u64; 4]);
        self.chart.each_cell(|at, cell| {
            let (x, y) = (at % self.columns / self.per_spot.0, at / self.columns / self.per_spot.1);
            let (spot, class) = (&mut spots[(y * width + x) as usize], Class::of(&cell));
            spot.count += 1;
            spot.has_loss |= class == Class::Lose;
            spot.colour_sum.iter_mut().zip(self.colour(&cell)).for_each(|(sum, part)| *sum += u64::from(part));
            let is_on_ramp = self.values.is_some() && class == Class::Win && matches!(cell, Cell::Value(_));
            counts[class as usize] += u64::from(!is_on_ramp);
        })?;
        // Few losses would vanish in a blend, and many would cover everything else.
        let losses_stand_out = spots.iter().filter(|spot| spot.has_loss).count() <= spots.len() / 3;
        let mut raster = Raster::new(width as usize, height as usize);
        for (at, spot) in spots.iter().enumerate().filter(|(_, spot)| spot.count > 0) {
            let blend = spot.colour_sum.map(|sum| (sum / u64::from(spot.count)) as u8);
            // Coarse blends compress well.
            let blend = if spot.count > 1 { blend.map(|part| part & !7 | 4) } else { blend };
            let colour = if spot.has_loss && losses_stand_out { ACCENT } else { blend };
            raster.fill((at % raster.width, at / raster.width), (1, 1), colour);
        }
        let legend = Class::ALL.into_iter().zip(counts).filter(|(_, count)| *count > 0).map(|(class, count)| {
            let colour = if self.values.is_some() { class.colour_without_value() } else { class.colour() };
            let lack = if self.values.is_some() && class == Class::Win { ", with no value" } else { "" };
            (Key::Swatch(colour), format!("{}{lack} ({count})", class.name()))
        });
        let note = Some(self.per_spot.0 * self.per_spot.1).filter(|&shared| shared > 1).map(|shared| {
            let rule = if losses_stand_out { "shows a loss if any of them is one" } else { "blends their colours" };
            format!("Each dot stands for {shared} positions, and {rule}")
        });
        Ok((raster, legend.collect(), note))
    }

    /// Across and down, as in a printed table. They cover whole spots.
    fn axes(&self) -> (Axis, Axis) {
        let (names, from, (width, height)) = (self.chart.axis_names(), &self.chart.table.from, self.size());
        let (columns, rows) = (Int::from(width * self.per_spot.0), Int::from(height * self.per_spot.1));
        match &names[..] {
            [down, across] => (Axis::new(across, from.clone(), columns), Axis::new(down, from.clone(), rows)),
            _ => (
                Axis::new(&format!("place in a row of {} heaps", self.columns), Int::ZERO, columns),
                Axis::new(&format!("row begins at heap {}", names[0]), from.clone(), rows).with_stride(self.columns),
            ),
        }
    }

    fn draw(&self) -> Result<Scene, Stop> {
        let (raster, mut legend, note) = self.paint()?;
        let (across, down) = self.axes();
        let (width, height) = (self.size().0 as f64 * self.square.0, self.size().1 as f64 * self.square.1);
        let ticks = down.ticks((height / 28.0).min(21.0) as usize);
        let scale = self.values.as_ref().map(|values| (values, values.ticks((height / 40.0) as usize)));
        let beside = scale.as_ref().map_or(0.0, |(_, ticks)| 64.0 + widest(ticks));
        let settled = self.settled();
        legend.extend(settled.map(|_| (Key::Swatch(INK), "the preperiod ends at the line".to_owned())));

        let page_width = (width + widest(&ticks) + beside + 80.0).max(600.0) as usize;
        let notes: Vec<String> = self.chart.notes().into_iter().chain(note).collect();
        let mut page = Page::new(page_width, self.chart.title(), &notes, &legend);
        // The upright names need some height.
        let names = self.values.iter().chain([&down]).map(|axis| font::width(&axis.name(), SMALL + 1.0));
        let spare = (names.fold(height, f64::max) - height).round();
        let area = page.place(height + spare, widest(&ticks), 0.0);
        let area = Area { top: area.top + (spare / 2.0).round(), width, height, ..area };
        page.add(Mark::Image(area, raster));
        if self.square.0 >= ROOMY_SQUARE / 2.0 {
            self.rule_squares(&mut page, area);
        }
        if self.square.0 >= ROOMY_SQUARE && self.values.is_some() {
            self.write_values(&mut page, area)?;
        }
        settled.into_iter().for_each(|settled| self.mark_preperiod(&mut page, area, settled));
        page.outline(area);
        page.horizontal_axis(&across, area);
        page.vertical_axis(down.name(), ticks, area);
        scale.into_iter().for_each(|(values, ticks)| self.draw_scale(&mut page, area, values, ticks));
        Ok(page.finish())
    }

    /// The first cell after the preperiod, if the picture shows both sides of it.
    fn settled(&self) -> Option<u64> {
        let settled = (&self.chart.period.as_ref()?.0.preperiod - &self.chart.table.from).to_u64()?;
        (1..self.chart.table.len()).contains(&settled).then_some(settled)
    }

    /// The left and top edges of a cell.
    fn corner(&self, area: Area, at: u64) -> (f64, f64) {
        let (x, y) = (at % self.columns / self.per_spot.0, at / self.columns / self.per_spot.1);
        (area.left + x as f64 * self.square.0, area.top + y as f64 * self.square.1)
    }

    /// A line that steps down where the preperiod ends within a row.
    fn mark_preperiod(&self, page: &mut Page, area: Area, settled: u64) {
        let ((x, y), step) = (self.corner(area, settled), self.square.1);
        page.add(Mark::Block(Area { left: x, top: y - 1.0, width: area.right() - x, height: 2.0 }, INK));
        if x > area.left {
            page.add(Mark::Block(Area { left: x - 1.0, top: y - 1.0, width: 2.0, height: step + 2.0 }, INK));
            page.add(Mark::Block(Area { top: y + step - 1.0, width: x - area.left, height: 2.0, ..area }, INK));
        }
    }

    fn rule_squares(&self, page: &mut Page, area: Area) {
        for x in (1..self.columns).map(|column| area.left + column as f64 * self.square.0) {
            page.add(Mark::Block(Area { left: x - 0.5, width: 1.0, ..area }, PAPER));
        }
        for y in (1..self.rows).map(|row| area.top + row as f64 * self.square.1) {
            page.add(Mark::Block(Area { top: y - 0.5, height: 1.0, ..area }, PAPER));
        }
    }

    /// Only if all of them fit.
    fn write_values(&self, page: &mut Page, area: Area) -> Result<(), Stop> {
        let (side, mut values) = (self.square.0, Vec::new());
        let size = (side * 0.55).min(14.0);
        self.chart.each_cell(|at, cell| {
            if let Cell::Value(value) = &cell {
                values.push((at, value.to_string(), legible_on(self.colour(&cell))));
            }
        })?;
        if values.iter().all(|(_, digits, _)| font::width(digits, size) <= side - 3.0) {
            for (at, digits, colour) in values {
                let (x, y) = self.corner(area, at);
                page.text(digits, (x + side / 2.0, y + side / 2.0 + 0.36 * size), size, Anchor::Middle, colour);
            }
        }
        Ok(())
    }

    fn draw_scale(&self, page: &mut Page, map: Area, values: &Axis, ticks: Vec<(f64, String)>) {
        let area = Area { left: map.right() + 18.0, width: 14.0, ..map };
        let mut raster = Raster::new(1, area.height as usize);
        for y in 0..raster.height {
            raster.fill((0, y), (1, 1), self.shade(values.middle_near(1.0 - (y as f64 + 0.5) / area.height)));
        }
        page.add(Mark::Image(area, raster));
        page.outline(area);
        let place = (area.right() + 28.0 + widest(&ticks), area.top + area.height / 2.0);
        page.text(values.name(), place, SMALL + 1.0, Anchor::Upright, INK);
        for (share, label) in ticks {
            page.text(
                label,
                (area.right() + 6.0, area.bottom() - share * area.height + 4.0),
                SMALL,
                Anchor::Start,
                INK,
            );
        }
    }
}
