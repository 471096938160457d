//! Ways of typing numbers and sets that have two readings, and are refused.

use super::cursor::Parsed;
use super::text::superscript;
use crate::game::{Diagnostic, abridged};

/// Typesetters put these between the thousands of a number.
const THIN_SPACES: [char; 3] = ['\u{2007}', '\u{2009}', '\u{202f}'];

/// Whether a thin space stands here, between a digit and three more.
pub fn groups_thousands(text: &str, at: usize) -> bool {
    let digits_after = |rest: &str| rest.bytes().take_while(u8::is_ascii_digit).count();
    text[at..].strip_prefix(THIN_SPACES).is_some_and(|rest| digits_after(rest) == 3)
        && text[..at].ends_with(|sign: char| sign.is_ascii_digit())
}

/// Refuses `1,000`. Where one number would do as well as several, it refuses `12,345` too.
pub fn refuse_thousands(word: &str, one_number_fits: bool) -> Parsed<()> {
    let groups: Vec<&str> = word.split(',').collect();
    let is_thousands = |group: &&str| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit());
    let leads = (1..=3).contains(&groups[0].len()) && groups[0].parse::<u16>().is_ok_and(|lead| lead > 0);
    let whole_word = one_number_fits && leads && groups.len() > 1 && groups[1..].iter().all(is_thousands);
    if whole_word || groups[1..].iter().any(|group| is_thousands(group) && group.starts_with('0')) {
        let word = abridged(word);
        let help =
            format!("write {} for one number, or {} for several", word.replace(',', "_"), word.replace(',', ", "));
        return Err(Diagnostic::new(format!("`{word}` could be one number or several")).help(help));
    }
    Ok(())
}

/// Refuses `1 000`, and `12 345` with a thin space.
pub fn refuse_spaced_thousands(text: &str) -> Parsed<()> {
    let is_doubtful = |(at, space): (usize, &str)| {
        let group = text[at + space.len()..].bytes().take_while(u8::is_ascii_digit).take(4);
        let leads = text[..at].bytes().rev().take_while(u8::is_ascii_digit).take(4).count();
        groups_thousands(text, at)
            || (1..=3).contains(&leads) && group.clone().next() == Some(b'0') && group.count() == 3
    };
    if text.match_indices(char::is_whitespace).any(is_doubtful) {
        let fault = Diagnostic::new(format!("a space in `{}` could stand within one number", abridged(text)));
        return Err(fault.help("write 1_000 for one number; for several, use plain spaces and no leading zeros"));
    }
    Ok(())
}

/// Refuses `2×10⁵` where it could be the sides of a board.
pub fn refuse_scientific_board(word: &str) -> Parsed<()> {
    let Some((factor, power)) = word.split_once('×') else { return Ok(()) };
    let is_raised = |rest: &str| rest.starts_with(|sign| matches!(sign, '^' | '*') || superscript(sign).is_some());
    if factor.trim().parse::<u8>().is_ok()
        && !power.contains(',')
        && power.trim().strip_prefix("10").is_some_and(is_raised)
    {
        let fault = Diagnostic::new(format!("`{}` could be a number or a board", abridged(word)));
        return Err(fault.help("write `*` in a number, and `x` between the sides of a board"));
    }
    Ok(())
}

/// Refuses the ways of writing a set that have two readings.
pub fn refuse_doubtful_set(list: &str) -> Parsed<()> {
    let list = list.trim().trim_matches(['{', '}', '[', ']']);
    refuse_thousands(list, false)?;
    refuse_spaced_thousands(list)?;
    for item in list.split([',', ';']).map(str::trim) {
        if item.ends_with("...") || item.starts_with("..") {
            let fault = Diagnostic::new(format!("the dots in `{}` leave the pattern to be guessed", abridged(list)));
            return Err(
                fault.help("write a range as 1..6, or any other pattern as rules: 'n -> n - 2**k for k in 0..n'")
            );
        }
        for (first, last) in item.split(' ').filter_map(|word| word.split_once('-')) {
            if [first, last].iter().all(|end| end.parse::<u128>().is_ok()) {
                return Err(Diagnostic::new(format!("`{first}-{last}` could be a range or a difference"))
                    .help(format!("write {first}..{last}")));
            }
        }
    }
    Ok(())
}
