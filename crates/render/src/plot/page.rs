//! What surrounds every chart: its title, notes, legend and axes.

use super::axis::Axis;
use super::font;
use super::palette::{FAINT_INK, INK, PAPER, RULE};
use super::scene::{Anchor, Area, Colour, Mark, Scene, Symbol, Text};

pub const SMALL: f64 = 12.0;
const NORMAL: f64 = 13.0;
const LARGE: f64 = 18.0;
const MARGIN: f64 = 20.0;
const LINE: f64 = 19.0;
const TICK: f64 = 4.0;
/// What the axis below a chart takes, with the margin.
const FOOT: f64 = 58.0;

/// How the legend shows a kind of mark.
#[derive(Clone, Copy)]
pub enum Key {
    Swatch(Colour),
    Point(Symbol, Colour),
}

pub type Legend = Vec<(Key, String)>;

/// It is filled from the top down.
pub struct Page {
    scene: Scene,
    /// How far down it is used.
    used: f64,
}

impl Page {
    pub fn new(width: usize, title: String, notes: &[String], legend: &[(Key, String)]) -> Self {
        let scene = Scene { title: title.clone(), width, height: 0, marks: Vec::new() };
        let mut page = Page { scene, used: MARGIN - 6.0 };
        page.line(title, LARGE, INK);
        page.used += 3.0;
        notes.iter().for_each(|note| page.line(note.clone(), NORMAL, FAINT_INK));
        page.legend(legend);
        page
    }

    pub fn add(&mut self, mark: Mark) {
        self.scene.marks.push(mark);
    }

    pub fn text(&mut self, words: String, place: (f64, f64), size: f64, anchor: Anchor, colour: Colour) {
        self.add(Mark::Text(Text { words, place, size, anchor, colour }));
    }

    fn inner_width(&self) -> f64 {
        self.scene.width as f64 - 2.0 * MARGIN
    }

    /// A line that is too long is set smaller, and then loses its middle.
    fn line(&mut self, mut words: String, size: f64, colour: Colour) {
        let most = (self.inner_width() / (0.6 * SMALL)) as usize;
        let characters: Vec<char> = words.chars().collect();
        if characters.len() > most {
            let (start, end) = (&characters[..most / 2], &characters[characters.len() - most / 2..]);
            words = start.iter().chain(&['…']).chain(end).collect();
        }
        self.used += LINE;
        let size = size.min(size * self.inner_width() / font::width(&words, size));
        self.text(words, (MARGIN, self.used), size, Anchor::Start, colour);
    }

    fn legend(&mut self, legend: &[(Key, String)]) {
        let mut left = f64::INFINITY;
        self.used += 5.0;
        for (key, words) in legend {
            let width = 18.0 + font::width(words, SMALL);
            if left + width > MARGIN + self.inner_width() {
                (left, self.used) = (MARGIN, self.used + LINE);
            }
            match *key {
                Key::Swatch(colour) => {
                    let area = Area { left, top: self.used - 10.0, width: 12.0, height: 12.0 };
                    self.add(Mark::Block(area, colour));
                    self.outline(area);
                }
                Key::Point(symbol, colour) => {
                    self.add(Mark::Points { symbol, radius: 4.0, colour, centres: vec![(left + 6.0, self.used - 4.0)] })
                }
            }
            self.text(words.clone(), (left + 18.0, self.used), SMALL, Anchor::Start, INK);
            left += (width + 18.0).round();
        }
    }

    /// Makes room for a chart of this height, with labels of this width on its left.
    pub fn place(&mut self, height: f64, label_width: f64, right_margin: f64) -> Area {
        let (left, top) = ((MARGIN + 26.0 + label_width).round(), self.used + 14.0);
        self.used = top + height;
        Area { left, top, width: self.scene.width as f64 - right_margin - left, height }
    }

    pub fn outline(&mut self, area: Area) {
        let (left, top, width, height) = (area.left - 1.0, area.top - 1.0, area.width + 2.0, area.height + 2.0);
        for top in [top, area.bottom()] {
            self.add(Mark::Block(Area { left, top, width, height: 1.0 }, RULE));
        }
        for left in [left, area.right()] {
            self.add(Mark::Block(Area { left, top, width: 1.0, height }, RULE));
        }
    }

    /// Below the area, running to the right.
    pub fn horizontal_axis(&mut self, axis: &Axis, area: Area) {
        let spacing = widest(&axis.ticks(10)) + 22.0;
        for (share, label) in axis.ticks((area.width / spacing).min(21.0) as usize) {
            let x = area.left + share * area.width;
            self.add(Mark::Block(
                Area { left: x - 0.5, top: area.bottom(), width: 1.0, height: TICK + 1.0 },
                FAINT_INK,
            ));
            let x = x.min(self.scene.width as f64 - 4.0 - font::width(&label, SMALL) / 2.0);
            self.text(label, (x, area.bottom() + 19.0), SMALL, Anchor::Middle, INK);
        }
        self.text(axis.name(), (area.left + area.width / 2.0, area.bottom() + 41.0), NORMAL, Anchor::Middle, INK);
    }

    /// On the left of the area. The shares of the ticks count from its top.
    pub fn vertical_axis(&mut self, name: String, ticks: Vec<(f64, String)>, area: Area) {
        let anchor = if name.chars().count() <= 2 { Anchor::End } else { Anchor::Upright };
        self.text(name, (MARGIN + 8.0, area.top + area.height / 2.0), NORMAL, anchor, INK);
        for (share, label) in ticks {
            let (left, y) = (area.left - TICK - 1.0, area.top + share * area.height);
            self.add(Mark::Block(Area { left, top: y - 0.5, width: TICK + 1.0, height: 1.0 }, FAINT_INK));
            self.text(label, (left - 3.0, y + 4.0), SMALL, Anchor::End, INK);
        }
    }

    pub fn finish(mut self) -> Scene {
        let (width, height) = (self.scene.width as f64, (self.used + FOOT).ceil());
        self.scene.marks.insert(0, Mark::Block(Area { left: 0.0, top: 0.0, width, height }, PAPER));
        Scene { height: height as usize, ..self.scene }
    }
}

pub fn widest(ticks: &[(f64, String)]) -> f64 {
    ticks.iter().map(|(_, label)| font::width(label, SMALL)).fold(0.0, f64::max)
}
