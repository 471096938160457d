//! What can be asked of one number: of an item, or of a whole term.

use sprague_core::game::Comparison;

use super::Example;

/// Sets of letters hold only the 64 code points from this one on, which include the Latin letters.
const FIRST_LETTER: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Number(i64),
    Letter(char),
    /// For `in`. Bit 0 stands for the code point [`FIRST_LETTER`].
    Letters(u64),
    /// One of the numbers beside the row, by its place among them.
    Beside(usize),
    /// Of the whole row.
    Length,
}

#[inline(always)]
fn bit_of(code: i64) -> Option<u64> {
    1u64.checked_shl(u32::try_from(code).ok()?.checked_sub(FIRST_LETTER)?)
}

impl Operand {
    pub fn among(letters: &[char]) -> Option<Self> {
        letters.iter().try_fold(0, |set, &letter| Some(set | bit_of(letter as i64)?)).map(Operand::Letters)
    }

    /// Empty for a number.
    pub fn letters(self) -> String {
        match self {
            Operand::Letter(letter) => letter.into(),
            Operand::Letters(set) => {
                (0..64).filter(|bit| set >> bit & 1 == 1).filter_map(|bit| char::from_u32(FIRST_LETTER + bit)).collect()
            }
            _ => String::new(),
        }
    }
    #[inline]
    pub fn value(self, example: &Example) -> i64 {
        match self {
            Operand::Number(number) => number,
            Operand::Letter(letter) => u32::from(letter).into(),
            Operand::Letters(set) => set.cast_signed(),
            Operand::Beside(at) => example.beside[at],
            Operand::Length => example.row.len() as i64,
        }
    }
}

/// Compares a number, or its remainder, with the operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Check {
    pub modulus: Option<i64>,
    pub sign: Comparison,
    pub operand: Operand,
}

#[inline(always)]
pub fn compares(sign: Comparison, left: i64, right: i64) -> bool {
    match sign {
        Comparison::Equal => left == right,
        Comparison::NotEqual => left != right,
        Comparison::In | Comparison::NotIn => {
            bit_of(left).is_some_and(|bit| right.cast_unsigned() & bit != 0) == (sign == Comparison::In)
        }
        Comparison::Less => left < right,
        Comparison::AtMost => left <= right,
        Comparison::Greater => left > right,
        Comparison::AtLeast => left >= right,
    }
}

#[inline(always)]
pub fn remainder(number: i64, modulus: i64) -> i64 {
    if modulus & (modulus - 1) == 0 { number & (modulus - 1) } else { number.rem_euclid(modulus) }
}

impl Check {
    pub fn is(sign: Comparison, number: i64) -> Self {
        Check { modulus: None, sign, operand: Operand::Number(number) }
    }

    pub fn leaves(rest: i64, modulus: i64) -> Self {
        Check { modulus: Some(modulus), ..Check::is(Comparison::Equal, rest) }
    }

    /// `operand` is the value of this check's own.
    #[inline(always)]
    pub fn holds(&self, number: i64, operand: i64) -> bool {
        let number = match self.modulus {
            Some(modulus) => remainder(number, modulus),
            None => number,
        };
        compares(self.sign, number, operand)
    }

    /// The remainder that it asks for, if it asks for an even or an odd number.
    pub fn parity(self) -> Option<i64> {
        match self {
            Check { modulus: Some(2), sign: Comparison::Equal, operand: Operand::Number(rest) } => Some(rest),
            _ => None,
        }
    }

    /// Whether it asks for a 1 or for a 0, if it does either.
    pub fn mark(self) -> Option<bool> {
        [false, true].into_iter().find(|&mark| self == Check::is(Comparison::Equal, mark.into()))
    }

    pub fn negated(self) -> Self {
        use Comparison::*;
        if let Some(rest) = self.parity() {
            return Check::leaves(1 - rest, 2);
        }
        let sign = match self.sign {
            Equal => NotEqual,
            NotEqual => Equal,
            In => NotIn,
            NotIn => In,
            Less => AtLeast,
            AtMost => Greater,
            Greater => AtMost,
            AtLeast => Less,
        };
        Check { sign, ..self }
    }
}
