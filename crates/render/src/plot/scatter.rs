//! Grundy values against heap size.

use sprague_core::budget::Stop;
use sprague_core::game::{Int, IntExt};
use sprague_kernels::heap::Rarity;
use sprague_proof::law::Period;
use sprague_solver::{Cell, Splitting};

use super::axis::Axis;
use super::page::{Key, Legend, Page, widest};
use super::palette::{ACCENT, COMMON, Class, PERIOD, PREPERIOD, RULE, crowding};
use super::scene::{Area, Colour, Mark, Raster, Scene, Symbol};
use super::{Chart, Values};

const WIDTH: usize = 960;
/// More heaps are gathered into the pixels of an image, whose size is bounded.
const MOST_POINTS: u64 = 3000;
/// The height of a strip for heaps without a value.
const LANE: f64 = 16.0;
/// Points keep this far from the frame.
const PADDING: f64 = 6.0;
/// Few shades compress well.
const SHADES: f64 = 5.0;

struct Scatter<'a> {
    chart: &'a Chart<'a>,
    heaps: Axis,
    values: Axis,
    levels: Int,
    rarity: Option<Rarity>,
    parity: u64,
}

pub fn draw(chart: &Chart, values: &Values, splitting: &Splitting) -> Result<Scene, Stop> {
    let table = chart.table;
    let least = if &values.least * 2 > values.largest { values.least.clone() } else { Int::ZERO };
    let levels = &values.largest - &least + Int::ONE;
    let scatter = Scatter {
        chart,
        heaps: Axis::new(&format!("heap size {}", chart.axis_names()[0]), table.from.clone(), table.side.into()),
        values: Axis::new("Grundy value", least, levels.clone()),
        levels,
        rarity: values.counts.clone().and_then(|counts| splitting.rarity(counts)),
        parity: chart.parity(),
    };
    scatter.draw(values)
}

impl Scatter<'_> {
    fn draw(&self, values: &Values) -> Result<Scene, Stop> {
        let lanes = self.lanes(values)?;
        let height = self.levels.to_u64().map_or(f64::MAX, |levels| levels as f64 * 36.0).clamp(150.0, 400.0);
        let ticks = self.values.ticks(13);
        let names: Vec<_> = lanes.iter().map(|(class, _)| (0.0, class.name().to_owned())).collect();

        let mut page = Page::new(WIDTH, self.chart.title(), &self.chart.notes(), &self.legend(values));
        let whole = height + 2.0 * PADDING + LANE * lanes.len() as f64;
        let frame = page.place(whole, widest(&ticks).max(widest(&names)), 28.0);
        let area =
            Area { left: frame.left + PADDING, top: frame.top + PADDING, width: frame.width - 2.0 * PADDING, height };
        let strip = Area { top: frame.top, height: frame.height, ..area };
        self.mark_period(&mut page, strip);
        if self.chart.table.len() <= MOST_POINTS { self.points(&mut page, area) } else { self.image(&mut page, area) }?;

        let mut labels: Vec<_> =
            ticks.into_iter().map(|(share, label)| ((PADDING + (1.0 - share) * height) / whole, label)).collect();
        for (at, (class, raster)) in lanes.into_iter().enumerate() {
            let top = area.bottom() + PADDING + LANE * at as f64;
            page.add(Mark::Block(Area { top, height: 1.0, ..frame }, RULE));
            page.add(Mark::Image(Area { top: top + 4.0, height: LANE - 7.0, ..area }, raster));
            labels.push(((top + LANE / 2.0 - frame.top) / whole, class.name().to_owned()));
        }
        page.outline(frame);
        page.horizontal_axis(&self.heaps, strip);
        page.vertical_axis(self.values.name(), labels, frame);
        Ok(page.finish())
    }

    fn is_rare(&self, at: u64, value: &Int) -> bool {
        let heap = ((at + self.parity) % 2) as usize;
        self.rarity.is_some_and(|rarity| rarity.is_rare(value.try_into().unwrap_or_default(), heap))
    }

    fn legend(&self, values: &Values) -> Legend {
        let mut legend = Vec::new();
        let is_crowded = self.chart.table.len() > MOST_POINTS;
        let shade = if is_crowded { ", darker where there are more heaps" } else { "" };
        if let Some((rarity, counts)) = self.rarity.zip(values.counts.as_ref()) {
            let of_value = |(value, counts): (u32, &[u64; 2])| {
                (0..2).filter(|&heap| rarity.is_rare(value, heap)).map(|heap| counts[heap]).sum::<u64>()
            };
            let rare: u64 = (0..).zip(counts).map(of_value).sum();
            legend.push((Key::Point(Symbol::Disc, COMMON), format!("common value{shade}")));
            let heaps = if rare == 1 { "heap" } else { "heaps" };
            legend.extend(
                (rare > 0).then(|| (Key::Point(Symbol::Diamond, ACCENT), format!("rare value ({rare} {heaps})"))),
            );
        } else if is_crowded {
            legend.push((Key::Point(Symbol::Disc, COMMON), format!("value{shade}")));
        }
        let bands = self.bands().into_iter().filter(|(start, end, ..)| start < end);
        legend.extend(bands.map(|(.., colour, name)| (Key::Swatch(colour), name.to_owned())));
        legend
    }

    /// Where the preperiod and the first period start and end, from 0 to 1.
    fn bands(&self) -> Vec<(f64, f64, Colour, &'static str)> {
        let Some((Period { preperiod, period, .. }, _)) = &self.chart.period else { return Vec::new() };
        let [settled, repeats] = [preperiod, &(preperiod + period)].map(|heap| self.heaps.start_of(heap));
        vec![(0.0, settled, PREPERIOD, "preperiod"), (settled, repeats, PERIOD, "first period")]
    }

    fn mark_period(&self, page: &mut Page, area: Area) {
        const MOST_BOUNDARIES: u64 = 60;
        let Some((Period { preperiod, period, .. }, _)) = &self.chart.period else { return };
        for (start, end, colour, _) in self.bands().into_iter().filter(|(start, end, ..)| start < end) {
            let (left, width) = (area.left + start * area.width, ((end - start) * area.width).max(1.0));
            page.add(Mark::Block(Area { left, width, ..area }, colour));
        }
        let (from, side) = (&self.chart.table.from, self.chart.table.side);
        if period.is_one() || period * MOST_BOUNDARIES < side.into() {
            return;
        }
        let first = preperiod + (from - preperiod).ceil_div(period).max(Int::ZERO) * period;
        for heap in
            std::iter::successors(Some(first), |heap| Some(heap + period)).take_while(|heap| *heap < from + side)
        {
            let left = area.left + self.heaps.start_of(&heap) * area.width;
            page.add(Mark::Block(Area { left: left - 0.25, width: 0.5, ..area }, RULE));
        }
    }

    fn points(&self, page: &mut Page, area: Area) -> Result<(), Stop> {
        let len = self.chart.table.len() as f64;
        let [mut common, mut rare] = [Vec::new(), Vec::new()];
        self.chart.each_cell(|at, cell| {
            let Cell::Value(value) = cell else { return };
            let x = area.left + (at as f64 + 0.5) / len * area.width;
            let points = if self.is_rare(at, &value) { &mut rare } else { &mut common };
            points.push((x, area.bottom() - self.values.middle_of(&value) * area.height));
        })?;
        let radius = (42.0 / len.sqrt()).clamp(1.3, 4.5);
        page.add(Mark::Points { symbol: Symbol::Disc, radius, colour: COMMON, centres: common });
        page.add(Mark::Points { symbol: Symbol::Diamond, radius: radius + 0.4, colour: ACCENT, centres: rare });
        Ok(())
    }

    /// Counts the heaps that fall on each spot. A rare value marks its spot however many common ones share it.
    fn image(&self, page: &mut Page, area: Area) -> Result<(), Stop> {
        const SPOT: usize = 2;
        let len = self.chart.table.len();
        let mut raster = Raster::new(area.width as usize, area.height as usize);
        let columns = raster.width.div_ceil(SPOT);
        let rows = self.levels.to_usize().unwrap_or(usize::MAX).min(raster.height / SPOT);
        let mut spots = vec![(0u32, false); columns * rows];
        self.chart.each_cell(|at, cell| {
            let Cell::Value(value) = cell else { return };
            let row = ((self.values.middle_of(&value) * rows as f64) as usize).min(rows - 1);
            let (count, has_rare) = &mut spots[row * columns + (at * columns as u64 / len) as usize];
            *count += 1;
            *has_rare |= self.is_rare(at, &value);
        })?;
        let most = f64::from(spots.iter().map(|(count, _)| *count).max().unwrap_or(1));
        let pitch = raster.height as f64 / rows as f64;
        let thickness = (pitch.ceil() as usize).min(3 * SPOT);
        for (at, &(count, has_rare)) in spots.iter().enumerate().filter(|(_, (count, _))| *count > 0) {
            let middle = area.height - ((at / columns) as f64 + 0.5) * pitch;
            let corner = (at % columns * SPOT, (middle - thickness as f64 / 2.0).round() as usize);
            let shade = (f64::from(count).ln_1p() / most.ln_1p() * SHADES).round() / SHADES;
            raster.fill(corner, (SPOT, thickness), if has_rare { ACCENT } else { crowding(shade) });
        }
        page.add(Mark::Image(area, raster));
        Ok(())
    }

    /// A strip for each class of heaps that have no value.
    fn lanes(&self, values: &Values) -> Result<Vec<(Class, Raster)>, Stop> {
        let len = self.chart.table.len();
        let columns = len.min(WIDTH as u64 * 3 / 4);
        let mut lanes: [Option<Raster>; 4] = Default::default();
        if values.counts.as_ref().is_none_or(|counts| counts.iter().flatten().sum::<u64>() < len) {
            self.chart.each_cell(|at, cell| {
                if !matches!(cell, Cell::Value(_)) {
                    let class = Class::of(&cell);
                    let lane = lanes[class as usize].get_or_insert_with(|| Raster::new(columns as usize, 1));
                    lane.fill(((at * columns / len) as usize, 0), (1, 1), class.colour_without_value());
                }
            })?;
        }
        Ok(Class::ALL.into_iter().zip(lanes).filter_map(|(class, lane)| Some((class, lane?))).collect())
    }
}
