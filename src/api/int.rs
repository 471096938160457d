//! Integers of any size, behind a type that hides which library holds them.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use sprague_core::game::{self, Diagnostic, IntExt, MAX_BITS, abridged};
use sprague_core::syntax::parse_integer;

use super::Error;

/// An integer of any size. It converts to and from the primitive integers and text, and does no arithmetic.
///
/// ```
/// use sprague::Int;
///
/// let heap: Int = "1e18+7".parse()?;
/// assert_eq!(u64::try_from(&heap)?, 1_000_000_000_000_000_007);
/// assert!(u32::try_from(&heap).is_err());
/// assert_eq!(Int::from_hex(&format!("{heap:x}"))?, heap);
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Int(pub(super) game::Int);

impl Int {
    /// Reads hexadecimal digits, perhaps after a minus sign. With `{:x}`, it is the quick way to and from the big
    /// integers of another library.
    pub fn from_hex(digits: &str) -> Result<Self, Error> {
        let unreadable = |_| Error::new(format!("`{}` is no hexadecimal number", abridged(digits)));
        game::Int::from_str_radix(digits, 16).map(Int).map_err(unreadable)
    }

    /// The number, if it can be the size of a heap.
    pub(super) fn natural(&self) -> Result<game::Int, Diagnostic> {
        match &self.0 {
            number if number.bits() > MAX_BITS => Err(Diagnostic::new("a number passes the limit of 100,000 digits")),
            number if number.negative() => Err(Diagnostic::new(format!(
                "`{}` is negative, but only numbers from 0 up make sense here",
                abridged(&number.to_string())
            ))),
            number => Ok(number.clone()),
        }
    }
}

pub fn natural_ends(range: RangeInclusive<impl Into<Int>>) -> Result<(game::Int, game::Int), Diagnostic> {
    let (from, to) = range.into_inner();
    Ok((from.into().natural()?, to.into().natural()?))
}

/// Reads a number as the command line does: `17`, `1_000`, `1e18`, `2^59` or `1e9+7`.
impl FromStr for Int {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse_integer(text).map(Int).map_err(Error::of)
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::LowerHex for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::LowerHex::fmt(&self.0, f)
    }
}

macro_rules! convert_primitives {
    ($($primitive:ty)*) => {$(
        impl From<$primitive> for Int {
            fn from(number: $primitive) -> Self {
                Int(number.into())
            }
        }

        impl TryFrom<&Int> for $primitive {
            type Error = Error;

            fn try_from(number: &Int) -> Result<Self, Error> {
                let too_large = |_| Error::new(concat!("the number does not fit in ", stringify!($primitive)));
                (&number.0).try_into().map_err(too_large)
            }
        }
    )*};
}

convert_primitives!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
