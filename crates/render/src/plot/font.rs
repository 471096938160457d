//! The one typeface, which is part of the program so that pictures look the same on every machine.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, Glyph, OutlinedGlyph, PxScale, ScaleFont, point};

/// For SVG, where the viewer sets the text. The substitutes are about as wide, or narrower.
pub const FAMILY: &str = "DejaVu Sans,Verdana,Arial,sans-serif";

static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is valid"));

/// The glyphs on a baseline that starts at the origin, and their width. `size` is the height of an em.
fn set(words: &str, size: f64) -> (Vec<Glyph>, f64) {
    let scale = PxScale::from(size as f32 * FONT.height_unscaled() / FONT.units_per_em().unwrap_or(1.0));
    let (mut glyphs, mut width) = (Vec::new(), 0.0);
    for id in words.chars().map(|character| FONT.glyph_id(character)) {
        glyphs.push(id.with_scale_and_position(scale, point(width, 0.0)));
        width += FONT.as_scaled(scale).h_advance(id);
    }
    (glyphs, width.into())
}

pub fn width(words: &str, size: f64) -> f64 {
    set(words, size).1
}

pub fn outlines(words: &str, size: f64) -> impl Iterator<Item = OutlinedGlyph> {
    set(words, size).0.into_iter().filter_map(|glyph| FONT.outline_glyph(glyph))
}
