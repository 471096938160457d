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

pub fn pack(position: &Position, key: &mut Key) {
    key.clear();
    if let Position::Text(text) = position {
        key.extend_from_slice(text.as_bytes());
    }
    for number in position.numbers() {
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
    if shape == Shape::Text {
        return Position::Text(String::from_utf8_lossy(key).into_owned());
    }
    if let (Shape::Heap, Some(size)) = (shape, word(key)) {
        return Position::heap(size);
    }
    let mut numbers = std::iter::from_fn(|| {
        let length = match *key.split_off_first()? {
            small if small < FIRST_LENGTH => return Some(Int::from(small)),
            LONG => u32::from_be_bytes(key.split_off(..4)?.try_into().ok()?) as usize,
            length => usize::from(length - FIRST_LENGTH),
        };
        Some(UBig::from_be_bytes(key.split_off(..length)?).into())
    });
    match shape {
        Shape::Heap => Position::Heap(numbers.next().unwrap_or_default()),
        Shape::List => Position::List(numbers.collect()),
        _ => Position::Tuple(numbers.collect()),
    }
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
}
