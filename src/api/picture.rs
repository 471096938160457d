//! Pictures of tables.

use std::fmt;
use std::ops::RangeInclusive;

use sprague_proof::law::Measure;
use sprague_render::{self as render, ImageFormat};

use super::{Error, Game, Int, Options, natural_ends};

/// A chart of a game's values. It needs the feature `pictures`.
pub struct Picture(render::Picture);

impl Picture {
    /// As an SVG document.
    pub fn svg(&self) -> String {
        String::from_utf8_lossy(&self.0.encoded(ImageFormat::Svg)).into_owned()
    }

    /// As a PNG file.
    pub fn png(&self) -> Vec<u8> {
        self.0.encoded(ImageFormat::Png)
    }
}

impl Game {
    /// Draws what [`Game::table`] gives, for heaps or pairs.
    ///
    /// ```
    /// use sprague::{Game, Options};
    ///
    /// assert!(Game::new("kayles")?.plot(0..=200, &Options::new())?.svg().contains("Period 12"));
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn plot(&self, range: RangeInclusive<impl Into<Int>>, options: &Options) -> Result<Picture, Error> {
        self.draw(range, Measure::Grundy, options)
    }

    /// Draws what [`Game::outcomes`] gives.
    pub fn plot_outcomes(&self, range: RangeInclusive<impl Into<Int>>, options: &Options) -> Result<Picture, Error> {
        self.draw(range, Measure::Outcome, options)
    }

    fn draw(
        &self,
        range: RangeInclusive<impl Into<Int>>,
        measure: Measure,
        options: &Options,
    ) -> Result<Picture, Error> {
        let ((from, to), (mut solver, budget)) = (natural_ends(range).map_err(Error::of)?, self.solver(options));
        render::Picture::of(&mut solver, (&from, &to), measure, &budget).map(Picture).map_err(Error::of)
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picture").finish_non_exhaustive()
    }
}
