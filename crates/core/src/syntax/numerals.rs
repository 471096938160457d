//! Positions as programs write them, in plain digits. These are read in one pass, with no copy of the text.

use crate::game::{Int, Position, Shape};

/// Visits the components on a line, and says whether that is all of it. If not, the line is for
/// [`parse_positions`](super::parse_positions), and what was visited means nothing.
pub fn read_numerals(line: &str, shape: Shape, mut visit: impl FnMut(Position)) -> bool {
    read(&mut line.as_bytes().trim_ascii(), shape, &mut visit).is_some()
}

fn read(rest: &mut &[u8], shape: Shape, visit: &mut impl FnMut(Position)) -> Option<()> {
    let group: fn(Vec<Int>) -> Position = match shape {
        Shape::Heap => return separated(rest, b" \t", |size| visit(Position::Heap(size))).filter(|()| rest.is_empty()),
        Shape::Tuple(_) => Position::Tuple,
        Shape::List => Position::List,
        Shape::Text | Shape::Mixed { .. } => return None,
    };
    let mut numbers = Vec::new();
    if !rest.contains(&b',') {
        separated(rest, b" \t", |number| numbers.push(number)).filter(|()| rest.is_empty())?;
        let length = shape.arity().unwrap_or(numbers.len());
        numbers.chunks_exact(length).for_each(|numbers| visit(group(numbers.to_vec())));
        return numbers.len().is_multiple_of(length).then_some(());
    }
    while !rest.is_empty() {
        let is_bracketed = skip(rest, b"[");
        separated(rest, b",", |number| numbers.push(number))?;
        let is_whole = (!is_bracketed || skip(rest, b"]")) && (rest.is_empty() || skip(rest, b" \t"));
        if !is_whole || shape.arity().is_some_and(|arity| numbers.len() != arity) {
            return None;
        }
        visit(group(numbers.to_vec()));
        numbers.clear();
    }
    Some(())
}

/// Passes one of these bytes, if it comes next.
fn skip(rest: &mut &[u8], signs: &[u8]) -> bool {
    rest.first().is_some_and(|next| signs.iter().any(|sign| sign == next)) && rest.split_off_first().is_some()
}

#[inline(always)]
fn separated(rest: &mut &[u8], separators: &[u8], mut visit: impl FnMut(Int)) -> Option<()> {
    loop {
        visit(word(rest)?.into());
        if !skip(rest, separators) {
            return Some(());
        }
    }
}

/// A number that fits in a word. A leading zero may be that of a group of thousands.
fn word(rest: &mut &[u8]) -> Option<u64> {
    let (mut number, mut length) = (0u64, 0);
    while let Some(digit @ ..10) = rest.get(length).map(|byte| byte.wrapping_sub(b'0')) {
        (number, length) = (number.wrapping_mul(10).wrapping_add(digit.into()), length + 1);
    }
    let digits = rest.split_off(..length)?;
    (matches!(digits, [_] | [b'1'..=b'9', ..]) && length <= u64::MAX.ilog10() as usize).then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{parse_positions, split_words};

    #[test]
    fn numerals_are_read_as_any_position_is() {
        let numbers = ["0", "7", "12", "345", "000", "9999999999999999999", "18446744073709551616"];
        let (mut random, mut accepted) = (fastrand::Rng::with_seed(1), [0; 4]);
        for _ in 0..20_000 {
            let mut line = String::from(["", "", "[", " "][random.usize(..4)]);
            for left in (0..random.u8(..7)).rev() {
                let signs = if left > 0 {
                    [" ", " ", ",", ",", ",", "\t", "] [", ", "]
                } else {
                    ["", "", "", "", "]", "]", ",", "x"]
                };
                let most = if random.u8(..4) == 0 { numbers.len() } else { 4 };
                line.extend([numbers[random.usize(..most)], signs[random.usize(..8)]]);
            }
            for (shape, accepted) in
                [Shape::Heap, Shape::Tuple(2), Shape::Tuple(3), Shape::List].into_iter().zip(&mut accepted)
            {
                let mut sum = Vec::new();
                if read_numerals(&line, shape, |position| sum.push(position)) {
                    assert_eq!(parse_positions(&split_words(&line), shape).ok(), Some(sum), "{line} as {shape}");
                    *accepted += 1;
                }
            }
        }
        assert!(accepted.iter().all(|&count| count > 100), "{accepted:?}");
    }
}
