//! Bytes to text, as editors, shells and spreadsheets save it.

use encoding_rs::UTF_8;

use super::cursor::Parsed;
use super::text::visible_text;
use crate::game::Diagnostic;

const FENCE: &str = "```";
const OTHER_LINE_ENDS: [char; 4] = ['\r', '\u{85}', '\u{2028}', '\u{2029}'];

/// Decodes UTF-8, or UTF-16 if a byte-order mark says so, and tidies the text.
/// Bytes of other encodings become U+FFFD, which is harmless in a comment and an error elsewhere.
pub fn decode(bytes: &[u8]) -> String {
    tidied(&UTF_8.decode(bytes).0)
}

/// Ends every line with `\n`, and drops what does not show. The fences of a Markdown block become empty lines.
pub fn tidied(text: &str) -> String {
    let mut text = visible_text(text.trim_end_matches(['\u{1a}', '\0']));
    if text.contains('\r') || !text.is_ascii() {
        text = text.replace("\r\n", "\n").replace(OTHER_LINE_ENDS, "\n");
    }
    if text.contains(FENCE) {
        let lines = text.split_inclusive('\n');
        text = lines.map(|line| if line.trim_start().starts_with(FENCE) { "\n" } else { line }).collect();
    }
    text
}

/// For input that holds zero bytes. `name` says which.
pub fn no_text(name: &str) -> Diagnostic {
    Diagnostic::new(format!("{name} holds zero bytes: it is UTF-16 without a byte-order mark, or no text file"))
        .help("save it as plain text or CSV in UTF-8, or unpack it if it is compressed")
}

pub fn refuse_zero_bytes(name: &str, text: String) -> Parsed<String> {
    if text.contains('\0') { Err(no_text(name)) } else { Ok(text) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
        text.encode_utf16().flat_map(to_bytes).collect()
    }

    #[test]
    fn every_usual_encoding_gives_the_same_text() {
        let text = "# 一堆石子\nn -> n - 1\n";
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        for bytes in [
            marked.clone().into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            text.replace('\n', "\u{2028}").into_bytes(),
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes), text);
        }
    }
}
