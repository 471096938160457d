//! Tells a picture that was drawn here from any other file, which a new one must not replace.

use std::io::{BufRead, Read};

use super::{ImageFormat, font, svg};

impl ImageFormat {
    pub fn recogniser(self) -> fn(&mut dyn BufRead) -> bool {
        if self == ImageFormat::Svg { is_svg } else { is_png }
    }
}

fn opening(old: &mut dyn BufRead) -> Vec<u8> {
    old.bytes().map_while(Result::ok).take(512).collect()
}

fn is_svg(old: &mut dyn BufRead) -> bool {
    let opening = opening(old);
    opening.starts_with(format!("<svg {}", svg::SPACES).as_bytes())
        && String::from_utf8_lossy(&opening).contains(&format!("font-family=\"{}\">", font::FAMILY))
}

/// The title comes straight after the header, where cameras and editors put other things.
fn is_png(old: &mut dyn BufRead) -> bool {
    const SECOND_CHUNK_TYPE: usize = 37;
    let opening = opening(old);
    opening.starts_with(b"\x89PNG")
        && opening.get(SECOND_CHUNK_TYPE..).is_some_and(|rest| rest.starts_with(b"iTXtTitle\0"))
}
