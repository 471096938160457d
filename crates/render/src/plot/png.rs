//! A scene as PNG.

use std::ops::Range;

use super::font;
use super::scene::{Anchor, Area, Colour, Mark, Raster, Scene, Symbol, Text};

/// Pixels of the file for each pixel of the scene, so that it is sharp on dense screens and in print.
const SCALE: f64 = 2.0;

pub fn encode(scene: &Scene) -> Vec<u8> {
    let mut canvas = Canvas(Raster::new(scene.width * SCALE as usize, scene.height * SCALE as usize));
    for mark in &scene.marks {
        match mark {
            Mark::Block(area, colour) => {
                let (across, down) = pixels(area);
                canvas.0.fill((across.start, down.start), (across.len(), down.len()), *colour);
            }
            Mark::Points { symbol, radius, colour, centres } => {
                centres.iter().for_each(|&centre| canvas.point(*symbol, centre, radius * SCALE, *colour));
            }
            Mark::Text(text) => canvas.text(text),
            Mark::Image(area, image) => canvas.image(area, image),
        }
    }
    compress(&canvas.0, Some(&scene.title))
}

pub fn compress(raster: &Raster, title: Option<&str>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, raster.width as u32, raster.height as u32);
    encoder.set_color(png::ColorType::Rgba);
    // Charts repeat a few colours exactly, which filters would turn into many differences.
    encoder.set_filter(png::Filter::NoFilter);
    let titled = title.map_or(Ok(()), |title| encoder.add_itxt_chunk("Title".to_owned(), title.to_owned()));
    let written = titled.and_then(|()| encoder.write_header()?.write_image_data(raster.pixels.as_flattened()));
    written.expect("a raster has pixels, and writing to memory cannot fail");
    bytes
}

/// The columns and rows that an area covers, at least one of each.
fn pixels(area: &Area) -> (Range<usize>, Range<usize>) {
    let span = |start: f64, end: f64| {
        let [start, end] = [start, end].map(|edge| (edge * SCALE).round() as usize);
        start..end.max(start + 1)
    };
    (span(area.left, area.right()), span(area.top, area.bottom()))
}

struct Canvas(Raster);

impl Canvas {
    fn blend(&mut self, (x, y): (f64, f64), colour: Colour, cover: f64) {
        if (0.0..self.0.width as f64).contains(&x) && (0.0..self.0.height as f64).contains(&y) {
            let (pixel, cover) = (&mut self.0.pixels[y as usize * self.0.width + x as usize], cover.clamp(0.0, 1.0));
            for (part, new) in pixel.iter_mut().zip(colour) {
                *part = (f64::from(*part) * (1.0 - cover) + f64::from(new) * cover).round() as u8;
            }
        }
    }

    fn point(&mut self, symbol: Symbol, (x, y): (f64, f64), radius: f64, colour: Colour) {
        let (x, y, reach) = (x * SCALE, y * SCALE, radius * Symbol::DIAMOND_REACH);
        let around = |centre: f64| ((centre - reach) as i32 - 1..=(centre + reach) as i32 + 1).map(f64::from);
        for (column, row) in around(x).flat_map(|column| around(y).map(move |row| (column, row))) {
            let (across, down) = ((column + 0.5 - x).abs(), (row + 0.5 - y).abs());
            let inside = match symbol {
                Symbol::Disc => radius - (across * across + down * down).sqrt(),
                Symbol::Diamond => (reach - across - down) / 2f64.sqrt(),
            };
            self.blend((column, row), colour, inside + 0.5);
        }
    }

    fn text(&mut self, Text { words, place: (x, y), size, anchor, colour }: &Text) {
        let (x, y, size) = ((x * SCALE).round(), (y * SCALE).round(), size * SCALE);
        let before = match anchor {
            Anchor::Start => 0.0,
            Anchor::Middle | Anchor::Upright => (font::width(words, size) / 2.0).round(),
            Anchor::End => font::width(words, size).round(),
        };
        for glyph in font::outlines(words, size) {
            let corner = glyph.px_bounds().min;
            glyph.draw(|column, row, cover| {
                let (along, down) = (f64::from(corner.x + column as f32) - before, f64::from(corner.y + row as f32));
                let place =
                    if matches!(anchor, Anchor::Upright) { (x + down, y - along) } else { (x + along, y + down) };
                self.blend(place, *colour, cover.into());
            });
        }
    }

    fn image(&mut self, area: &Area, image: &Raster) {
        let (across, down) = pixels(area);
        for (y, row) in down.clone().enumerate() {
            let source = &image.pixels[y * image.height / down.len() * image.width..][..image.width];
            for (x, target) in self.0.pixels[row * self.0.width..][across.clone()].iter_mut().enumerate() {
                let pixel = source[x * image.width / across.len()];
                if pixel[3] > 0 {
                    *target = pixel;
                }
            }
        }
    }
}
