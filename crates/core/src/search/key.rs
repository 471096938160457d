//! Positions packed into a few bytes, so that a search can hold many.

use dashu_base::UnsignedAbs;
use dashu_int::UBig;
use smallvec::SmallVec;

use crate::game::{Int, IntExt, Position, Shape};

/// Keys of one shape are ordered as their positions are.
pub type Key = SmallVec<[u8; 16]>;

/// A first byte below this is the number itself. From here on it gives the length of a word, and the last
/// one says that four bytes of length follow.
const FIRST_LENGTH: u8 = 240;
const LONG: u8 = u8::MAX;

/// In a list or text that other coordinates follow, one of these stands before each item and after the last.
const MORE: u8 = 1;
const NO_MORE: u8 = 0;

pub fn pack(position: &Position, key: &mut Key) {
    key.clear();
    let Some((last, leading)) = position.parts().split_last() else { return };
    for part in leading {
        if let Position::Heap(number) = part {
            push_number(number, key);
            continue;
        }
        if let Position::Text(text) = part {
            key.extend(text.bytes().flat_map(|byte| [MORE, byte]));
        }
        for number in part.numbers() {
            key.push(MORE);
            push_number(number, key);
        }
        key.push(NO_MORE);
    }
    if let Position::Text(text) = last {
        key.extend_from_slice(text.as_bytes());
    }
    last.numbers().iter().for_each(|number| push_number(number, key));
}

#[inline]
fn push_number(number: &Int, key: &mut Key) {
    match number.to_u64() {
        Some(small) if small < FIRST_LENGTH.into() => key.push(small as u8),
        Some(word) => {
            let bytes = &word.to_be_bytes()[word.leading_zeros() as usize / 8..];
            key.push(FIRST_LENGTH + bytes.len() as u8);
            bytes.iter().for_each(|&byte| key.push(byte));
        }
        None => {
            let bytes = number.unsigned_abs().to_be_bytes();
            key.push(LONG);
            key.extend_from_slice(&(bytes.len() as u32).to_be_bytes());
            key.extend_from_slice(&bytes);
        }
    }
}

#[inline]
fn take_number(key: &mut &[u8]) -> Option<Int> {
    let length = match *key.split_off_first()? {
        small if small < FIRST_LENGTH => return Some(Int::from(small)),
        LONG => u32::from_be_bytes(key.split_off(..4)?.try_into().ok()?) as usize,
        length => usize::from(length - FIRST_LENGTH),
    };
    Some(UBig::from_be_bytes(key.split_off(..length)?).into())
}

/// The number, if the key reads as a single one that fits in a word.
pub fn word(key: &[u8]) -> Option<u64> {
    match key {
        [small] if *small < FIRST_LENGTH => Some((*small).into()),
        [length, bytes @ ..]
            if (1..=8).contains(&bytes.len()) && usize::from(*length) == usize::from(FIRST_LENGTH) + bytes.len() =>
        {
            Some(bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)))
        }
        _ => None,
    }
}

pub fn unpack(mut key: &[u8], shape: Shape) -> Position {
    match (shape, word(key)) {
        (Shape::Heap, Some(size)) => Position::heap(size),
        (Shape::Mixed { coordinates, .. }, _) => Position::Mixed(
            shape.parts().zip(1..).map(|(part, nth)| take(&mut key, part, nth == coordinates)).collect(),
        ),
        _ => take(&mut key, shape, true),
    }
}

fn take(key: &mut &[u8], shape: Shape, is_last: bool) -> Position {
    let goes_on = |key: &mut &[u8]| is_last || key.split_off_first() == Some(&MORE);
    if shape == Shape::Text {
        let bytes: Vec<u8> = std::iter::from_fn(|| goes_on(key).then(|| key.split_off_first().copied())?).collect();
        return Position::Text(String::from_utf8_lossy(&bytes).into_owned());
    }
    if shape == Shape::Heap {
        return Position::Heap(take_number(key).unwrap_or_default());
    }
    let numbers = std::iter::from_fn(|| goes_on(key).then(|| take_number(key))?).collect();
    if shape == Shape::List { Position::List(numbers) } else { Position::Tuple(numbers) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_keep_their_positions_and_their_order() {
        let sizes =
            [0, 7, 8, 16, 63, 64, 65, 3000].into_iter().flat_map(|bits| [(Int::ONE << bits) - 1, Int::ONE << bits]);
        let mut previous = Key::new();
        for size in sizes {
            let (position, mut key) = (Position::Tuple(vec![size, 240.into()]), Key::new());
            pack(&position, &mut key);
            assert_eq!(unpack(&key, Shape::Tuple(2)), position);
            assert!(previous < key);
            previous = key;
        }
    }

    #[test]
    fn so_do_those_of_mixed_positions() {
        let random = &mut fastrand::Rng::with_seed(1);
        for (row, is_text) in (0..3).flat_map(|row| [(row, false), (row, true)]) {
            let shape = Shape::Mixed { coordinates: 3, row, is_text };
            let mut part = |shape| {
                let length = if shape == Shape::Heap { 1 } else { random.usize(..3) };
                let picks = (0..length).map(|_| random.usize(..3));
                match shape {
                    Shape::Text => Position::Text(picks.map(|pick| ['\0', 'a', 'é'][pick]).collect()),
                    Shape::List => Position::List(picks.map(|pick| [0, 1, 300][pick].into()).collect()),
                    _ => Position::at(picks.map(|pick| [0, 1, 300][pick])),
                }
            };
            let keyed = (0..40).map(|_| {
                let (position, mut key) = (Position::Mixed(shape.parts().map(&mut part).collect()), Key::new());
                pack(&position, &mut key);
                assert_eq!(unpack(&key, shape), position);
                (position, key)
            });
            assert!(
                keyed.collect::<Vec<_>>().windows(2).all(|pair| pair[0].0.cmp(&pair[1].0) == pair[0].1.cmp(&pair[1].1))
            );
        }
    }
}
