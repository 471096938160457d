//! Text as people type and paste it.

use unicode_normalization::char::decompose_compatible;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::game::Diagnostic;

/// What `decode` makes of the bytes of another encoding.
pub const UNREADABLE: char = char::REPLACEMENT_CHARACTER;

/// Soft hyphens, zero-width characters, marks of direction and variation selectors.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        || matches!(character, '\u{fe00}'..='\u{fe0f}' | '\u{feff}')
}

/// The text as it looks: without invisible characters, and with accents joined to their letters.
pub fn visible_text(text: &str) -> String {
    if text.is_ascii() || is_nfc(text) && !text.contains(is_invisible) {
        return text.to_owned();
    }
    text.chars().filter(|&character| !is_invisible(character)).nfc().collect()
}

/// The ASCII character that a typographic or full-width one stands for.
pub fn plain(character: char) -> char {
    match character {
        ' '..='~' => character,
        '\u{2212}' | '\u{2010}'..='\u{2015}' => '-',
        '×' | '✕' | '·' | '⋅' | '∙' | '∗' => '*',
        '÷' | '∕' => '/',
        '、' | '､' => ',',
        '。' | '｡' => '.',
        '【' => '[',
        '】' => ']',
        '〜' | '∼' => '~',
        '“' | '”' | '„' | '«' | '»' | '「' | '」' => '"',
        '‘' | '’' | '‚' => '\'',
        // Full-width and small forms, and the letters and digits of typeset formulas. Not every compatibility
        // form may go this way: it would turn 10⁹ into 109.
        '\u{ff01}'..='\u{ff5e}' | '\u{fe50}'..='\u{fe6b}' | '\u{1d400}'..='\u{1d7ff}' | 'ℎ' | 'ℓ' => {
            let mut usual = character;
            decompose_compatible(character, |part| usual = part);
            if usual == character { usual } else { plain(usual) }
        }
        '\u{2028}' | '\u{2029}' | '\u{85}' | '\n' => '\n',
        _ if character.is_whitespace() => ' ',
        _ => character,
    }
}

/// Each plain character, with the offset of the one that it comes from. A sign may stand for several.
pub fn plain_characters(text: &str) -> impl Iterator<Item = (usize, char)> {
    text.char_indices().flat_map(|(offset, character)| {
        let spelling = match character {
            '→' | '⟶' | '↦' | '⟼' | '⇒' | '⟹' | '➔' | '➜' | '➝' | '➞' | '➡' | '￫' => "->",
            '≤' | '⩽' | '≦' => "<=",
            '≥' | '⩾' | '≧' => ">=",
            '≠' => "!=",
            '…' | '⋯' => "...",
            '‥' => "..",
            _ => "",
        };
        let single = (spelling.is_empty() && !is_invisible(character)).then(|| plain(character));
        spelling.chars().chain(single).map(move |plain| (offset, plain))
    })
}

pub fn plain_text(text: &str) -> String {
    if text.is_ascii() {
        return text.chars().map(plain).collect();
    }
    plain_characters(&visible_text(text)).map(|(_, character)| character).collect()
}

/// Without the pair of quotes around it, if it has one. A shell removes only straight ones.
pub fn unquoted(text: &str) -> &str {
    let mut inside = text.chars();
    let ends = [inside.next(), inside.next_back()].map(|end| end.map(plain));
    let is_pair = |quote: char| ends == [Some(quote); 2] && !inside.clone().any(|sign| plain(sign) == quote);
    if is_pair('"') || is_pair('\'') { inside.as_str() } else { text }
}

pub fn unreadable_bytes() -> Diagnostic {
    Diagnostic::new("these bytes are not UTF-8 or UTF-16").help("save the file as UTF-8")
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
