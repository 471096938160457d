//! Take-and-break codes, as books and CGSuite write them, rewritten as rules.

use std::fmt::Write;

use sprague_core::game::{Diagnostic, abridged, joined};
use sprague_core::syntax::{Parsed, plain_text};
use unicode_normalization::UnicodeNormalization;

const RAISED_POINTS: [char; 6] = ['·', '⋅', '∙', '•', '・', '‧'];
/// A dot or a bar above a digit. Books put them on the first and the last digit that repeat.
const REPEAT_MARKS: [char; 3] = ['\u{307}', '\u{304}', '\u{305}'];

/// Which of the heaps that a move leaves may be equal.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Equal {
    Any,
    /// `?`
    NotAll,
    /// `!`
    None,
}

#[derive(Clone, Copy)]
struct Digit {
    /// Bit `i` allows leaving `i` heaps.
    bits: u32,
    equal: Equal,
}

/// The text made plain, where a raised point is a code's point and no sign of multiplication.
pub fn code_text(text: &str) -> String {
    plain_text(&text.trim().replace(RAISED_POINTS, ".")).nfd().collect()
}

/// Whether the text is meant as a code such as `0.77`, `·137` or `4!.`, though perhaps a faulty one.
pub fn looks_like_code(text: &str) -> bool {
    let code = code_text(text);
    let Some((whole, rest)) = code.split_once('.') else { return false };
    let is_digits = |part: &str| {
        part.chars().all(|sign| sign.is_ascii_hexdigit() || "()[]!?&;".contains(sign) || REPEAT_MARKS.contains(&sign))
    };
    let whole = whole.trim_end_matches(['!', '?']);
    if text.contains(RAISED_POINTS) {
        // Anything else is a product, such as 2·3 or 4·10^5.
        return matches!(whole, "" | "0" | "4" | "8" | "C" | "c") && is_digits(rest.trim_end_matches('.'));
    }
    let starts_with_digit = rest.trim_start_matches(['(', '[']).starts_with(|sign: char| sign.is_ascii_digit());
    whole.len() <= 1 && is_digits(whole) && (is_digits(rest) || starts_with_digit)
        || whole.parse::<u64>().is_ok() && rest.parse::<u64>().is_ok()
}

/// The rules of a code.
pub fn code_rules(code: &str) -> Parsed<String> {
    let (fixed, repeating) = parse_code(&code_text(code))
        .map_err(|fault| fault.within(format_args!("cannot read the code `{}`", abridged(code))))?;
    let halves = " for i in 1..(n - k) / 2";
    let thirds = " for i in 1..(n - k) / 3 for j in i..(n - k - i) / 2";
    let all = [Equal::Any, Equal::NotAll, Equal::None];
    let shapes: [(u32, &[Equal], &str, &str, &str); 7] = [
        (0, &all, "split()", "", " if n == k"),
        (1, &all, "n - k", "", " if n > k"),
        (2, &[Equal::Any], "split(i, n - k - i)", halves, ""),
        (2, &[Equal::NotAll, Equal::None], "split(i, n - k - i)", halves, " if i != n - k - i"),
        (3, &[Equal::Any], "split(i, j, n - k - i - j)", thirds, ""),
        (3, &[Equal::NotAll], "split(i, j, n - k - i - j)", thirds, " if i < n - k - i - j"),
        (3, &[Equal::None], "split(i, j, n - k - i - j)", thirds, " if i < j < n - k - i - j"),
    ];
    let mut rules = String::new();
    for (heaps, kinds, result, loops, condition) in shapes {
        let allows = |digit: Digit| digit.bits >> heaps & 1 == 1 && kinds.contains(&digit.equal);
        let places = |digits: &[Digit]| (0..digits.len()).filter(|&at| allows(digits[at])).collect::<Vec<_>>();
        let mut add =
            |amounts: String| writeln!(rules, "n -> {result} for k in {amounts}{loops}{condition}").unwrap_or_default();
        if !places(&fixed).is_empty() {
            add(format!("{{{}}}", joined(places(&fixed), ", ")));
        }
        let (start, period) = (fixed.len(), repeating.len());
        match places(&repeating) {
            residues if residues.is_empty() => {}
            residues if residues.len() == period => add(format!("{start}..n")),
            residues => add(format!("{start}..n if (k - {start}) % {period} in {{{}}}", joined(residues, ", "))),
        }
    }
    Ok(if rules.is_empty() { "n -> end\n".to_owned() } else { rules })
}

/// The digits from place 0 on, and those that then repeat for ever.
fn parse_code(code: &str) -> Parsed<(Vec<Digit>, Vec<Digit>)> {
    let (whole, rest) = code.split_once('.').unwrap_or((code, ""));
    if rest.ends_with("..") {
        return Err(Diagnostic::new("the dots leave the pattern to be guessed")
            .help("put the digits that repeat in brackets, as in 0.(3) or 0.1(37)"));
    }
    // After an octal digit, CGSuite's `?` means the same as `!`.
    if rest.as_bytes().windows(2).any(|pair| matches!(pair, [b'0'..=b'7', b'?'])) || rest.starts_with('?') {
        return Err(Diagnostic::new("`?` could be a wildcard or ask for unequal heaps")
            .help("only `sprague survey` takes wildcards; for unequal heaps, write `!`"));
    }
    let first = digits(if whole.is_empty() { "0" } else { whole })?;
    if first.len() > 1 {
        return Err(Diagnostic::new("more digits before the point stand for moves that add tokens")
            .help("write such a game as rules"));
    }
    if first[0].bits & 3 != 0 {
        return Err(Diagnostic::new("a move that takes nothing must split the heap")
            .help("the digit before the point is 0, 4, 8 or C"));
    }
    let (fixed, repeating) = divided(rest)?;
    Ok(([first, digits(fixed)?].concat(), digits(&repeating)?))
}

/// What stands before the digits that repeat, and those.
fn divided(rest: &str) -> Parsed<(&str, String)> {
    let bracketed = |(open, close)| rest.strip_suffix(close)?.split_once(open);
    if let Some((fixed, repeating)) = [('(', ')'), ('[', ']')].into_iter().find_map(bracketed) {
        return match repeating {
            "" => Err(Diagnostic::new("no digits stand in the brackets")),
            // CGSuite's `(F!8)` is a single digit, of which only the splits in three are constrained.
            _ if rest.ends_with(')') && repeating.contains(['!', '?']) => {
                Err(Diagnostic::new("the round brackets could hold digits that repeat, or one digit's constraints")
                    .help("put digits that repeat in square brackets; write other constraints as rules"))
            }
            _ => Ok((fixed, repeating.to_owned())),
        };
    }
    let first_marked = rest.find(REPEAT_MARKS).and_then(|mark| rest[..mark].char_indices().next_back());
    match first_marked {
        None => Ok((rest, String::new())),
        Some((at, _)) if rest.ends_with(REPEAT_MARKS) => Ok((&rest[..at], rest[at..].replace(REPEAT_MARKS, ""))),
        Some(_) => Err(Diagnostic::new("the digits that repeat must be the last ones")),
    }
}

fn digits(text: &str) -> Parsed<Vec<Digit>> {
    let mut digits: Vec<Digit> = Vec::new();
    for sign in text.chars() {
        match (sign, sign.to_digit(16), digits.last_mut().filter(|digit| digit.equal == Equal::Any)) {
            (_, Some(bits), _) => digits.push(Digit { bits, equal: Equal::Any }),
            ('!', _, Some(digit)) => digit.equal = Equal::None,
            ('?', _, Some(digit)) => digit.equal = Equal::NotAll,
            _ => {
                let fault = Diagnostic::new(format!("`{sign}` is no hexadecimal digit"));
                return Err(match sign {
                    'G'..='Z' | 'g'..='z' | '&' => {
                        fault.help("write a game that leaves more than three heaps as rules")
                    }
                    '(' | '[' => fault.help("brackets hold the last digits, which repeat for ever"),
                    _ => fault,
                });
            }
        }
    }
    Ok(digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_notation_gives_the_same_rules() {
        for (usual, others) in [
            ("0.137", "·137 0·137 •137 0⋅137 ０．１３７"),
            ("0.(3)", "0.[3] ·3\u{307} 0.3\u{305} .[3!]"),
            ("4.1(30B)", "4.1[30b] 4·13\u{307}0Ḃ 4.13\u{305}0\u{305}B\u{305}"),
            ("4!.", "4?. 4!·"),
        ] {
            for other in others.split(' ') {
                assert!(looks_like_code(other), "{other}");
                assert_eq!(code_rules(other), code_rules(usual), "{other}");
            }
        }
    }

    #[test]
    fn products_and_files_are_no_codes() {
        for text in ["2·3", "4·10^5", "a.game", "10.game", "17"] {
            assert!(!looks_like_code(text), "{text}");
        }
    }

    #[test]
    fn a_faulty_code_gets_its_cause() {
        for (code, cause) in [
            ("0.333…", "dots"),
            ("0.7?", "wildcard"),
            ("20.017", "add tokens"),
            ("0.(F!8)", "constraints"),
            ("0.7G", "more than three heaps"),
            ("0.[3]7", "last digits"),
            ("0.3\u{307}7", "last ones"),
            ("0.[]", "no digits"),
            ("!.7", "`!`"),
            ("4!!.7", "`!`"),
        ] {
            assert!(looks_like_code(code), "{code}");
            assert!(code_rules(code).unwrap_err().to_string().contains(cause), "{code}");
        }
    }
}
