//! A scene as SVG. Text stays text, and a dense chart is an embedded PNG.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sprague_core::game::joined;

use super::scene::{Anchor, Area, Colour, Mark, Scene, Symbol, Text};
use super::{font, png};

pub const SPACES: &str = r#"xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink""#;

pub fn encode(Scene { title, width, height, marks }: &Scene) -> Vec<u8> {
    let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
    let (title, marks) = (escaped(title), joined(marks.iter().map(element), "\n"));
    format!("<svg {SPACES} {size} font-family=\"{}\">\n<title>{title}</title>\n{marks}\n</svg>\n", font::FAMILY).into()
}

fn element(mark: &Mark) -> String {
    match mark {
        Mark::Block(area, colour) => format!(r#"<rect {} fill="{}"/>"#, bounds(area), hex(colour)),
        Mark::Points { symbol, radius, colour, centres } => {
            // A stroke of no length leaves only its two caps, which make a disc.
            let (reach, colour) = (short(radius * Symbol::DIAMOND_REACH), hex(colour));
            let (outline, paint) = match symbol {
                Symbol::Disc => {
                    let width = short(2.0 * radius);
                    ("h0".to_owned(), format!(r#"stroke="{colour}" stroke-width="{width}" stroke-linecap="round""#))
                }
                Symbol::Diamond => (
                    format!("m0-{reach}l{reach} {reach}-{reach} {reach}-{reach}-{reach}z"),
                    format!(r#"fill="{colour}""#),
                ),
            };
            let path = joined(centres.iter().map(|&(x, y)| format!("M{} {}{outline}", short(x), short(y))), "");
            format!(r#"<path {paint} d="{path}"/>"#)
        }
        Mark::Text(Text { words, place: (x, y), size, anchor, colour }) => {
            let (x, y, size) = (short(*x), short(*y), short(*size));
            let anchor = match anchor {
                Anchor::Start => String::new(),
                Anchor::Middle => r#" text-anchor="middle""#.to_owned(),
                Anchor::End => r#" text-anchor="end""#.to_owned(),
                Anchor::Upright => format!(r#" text-anchor="middle" transform="rotate(-90 {x} {y})""#),
            };
            let (colour, words) = (hex(colour), escaped(words));
            format!(r#"<text x="{x}" y="{y}" font-size="{size}" fill="{colour}"{anchor}>{words}</text>"#)
        }
        Mark::Image(area, raster) => {
            // Older viewers know only the attribute, and browsers only the style.
            let sharp = r#"image-rendering="optimizeSpeed" style="image-rendering:pixelated""#;
            let (bounds, data) = (bounds(area), BASE64_STANDARD.encode(png::compress(raster, None)));
            format!(r#"<image {bounds} preserveAspectRatio="none" {sharp} xlink:href="data:image/png;base64,{data}"/>"#)
        }
    }
}

fn short(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}

fn bounds(area: &Area) -> String {
    let [x, y, width, height] = [area.left, area.top, area.width, area.height].map(short);
    format!(r#"x="{x}" y="{y}" width="{width}" height="{height}""#)
}

fn hex([red, green, blue]: &Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// XML has no way to write control characters, nor the last two of the basic plane.
fn escaped(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
