//! A picture as a list of marks, in pixels from its top left corner.

pub type Colour = [u8; 3];

#[derive(Clone, Copy, Debug)]
pub struct Area {
    pub left: f64,
    pub top: f64,
    pub width: f64,
    pub height: f64,
}

impl Area {
    pub fn right(self) -> f64 {
        self.left + self.width
    }

    pub fn bottom(self) -> f64 {
        self.top + self.height
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    Disc,
    Diamond,
}

impl Symbol {
    /// How far the tips of a diamond reach, in radii, for it to have the area of a disc.
    pub const DIAMOND_REACH: f64 = 1.25;
}

/// Which part of a text stands at its place.
#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    Start,
    Middle,
    End,
    /// The middle of a text that reads upwards.
    Upright,
}

pub struct Text {
    pub words: String,
    /// On the baseline.
    pub place: (f64, f64),
    pub size: f64,
    pub anchor: Anchor,
    pub colour: Colour,
}

/// Rows of red, green, blue and opacity. A pixel is opaque or unpainted.
pub struct Raster {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<[u8; 4]>,
}

impl Raster {
    pub fn new(width: usize, height: usize) -> Self {
        Raster { width, height, pixels: vec![[0; 4]; width * height] }
    }

    /// Paints a block of pixels, as far as it lies inside.
    pub fn fill(&mut self, (x, y): (usize, usize), (width, height): (usize, usize), [red, green, blue]: Colour) {
        for row in self.pixels.chunks_mut(self.width).skip(y).take(height) {
            row.iter_mut().skip(x).take(width).for_each(|pixel| *pixel = [red, green, blue, u8::MAX]);
        }
    }
}

pub enum Mark {
    Block(Area, Colour),
    Points {
        symbol: Symbol,
        radius: f64,
        colour: Colour,
        centres: Vec<(f64, f64)>,
    },
    Text(Text),
    /// Stretched over the area, with sharp edges.
    Image(Area, Raster),
}

/// Later marks cover earlier ones.
pub struct Scene {
    pub title: String,
    pub width: usize,
    pub height: usize,
    pub marks: Vec<Mark>,
}
