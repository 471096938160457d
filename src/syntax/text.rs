//! Text as people save and paste it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark, and ends every line with `\n`.
/// Bytes of other encodings become U+FFFD, which is harmless in a comment and an error elsewhere.
pub fn decode(bytes: &[u8]) -> String {
    let text = encoding_of(bytes).decode_with_bom_removal(bytes).0;
    let text = text.trim_end_matches(['\u{1a}', '\0']);
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text.to_owned() }
}

pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if let Some((encoding, _)) = Encoding::for_bom(bytes) {
        return encoding;
    }
    // Without a mark, UTF-16 shows in the zero bytes of its ASCII characters.
    let zeros_at = |parity: usize| bytes.iter().take(512).skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    match zeros_at(0).cmp(&zeros_at(1)) {
        std::cmp::Ordering::Less => UTF_16LE,
        std::cmp::Ordering::Greater => UTF_16BE,
        std::cmp::Ordering::Equal => UTF_8,
    }
}

/// The ASCII character that a typographic or full-width one stands for.
pub fn plain(character: char) -> char {
    match character {
        ' '..='~' => character,
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(character as u32 - 0xfee0).unwrap_or(character),
        '\u{2212}' | '\u{2010}'..='\u{2015}' => '-',
        '×' | '·' | '⋅' | '∗' => '*',
        '÷' | '∕' => '/',
        '、' => ',',
        '。' => '.',
        '【' => '[',
        '】' => ']',
        '“' | '”' | '„' => '"',
        '‘' | '’' => '\'',
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' => ' ',
        '\u{2028}' | '\u{2029}' | '\u{85}' | '\n' => '\n',
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}

pub fn plain_text(text: &str) -> String {
    text.chars().map(plain).collect()
}

/// The digit that a superscript stands for.
pub fn superscript(character: char) -> Option<char> {
    "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().zip('0'..='9').find(|pair| pair.0 == character).map(|pair| pair.1)
}

/// The candidate that `word` is most likely a misspelling of.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let distances = candidates.into_iter().map(|name| (strsim::damerau_levenshtein(&word, &name.to_lowercase()), name));
    distances.filter(|(distance, _)| *distance <= word.len() / 3).min().map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let text = "# 取石子\nn -> n - 1\n";
        let windows = text.replace('\n', "\r\n");
        let utf16 =
            |text: &str, to_bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(to_bytes).collect::<Vec<u8>>();
        let marked = format!("\u{feff}{windows}");
        for bytes in [
            marked.clone().into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            utf16(&windows, u16::to_le_bytes),
            utf16(&windows, u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes), text);
        }
    }
}
