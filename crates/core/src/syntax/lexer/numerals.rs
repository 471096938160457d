//! The tokens that are numbers.

use super::{Lexer, Token};
use crate::game::{Diagnostic, Int, IntExt, MAX_BITS, abridged};
use crate::syntax::text::superscript;

const MAX_DIGITS: usize = 100_000;
/// `1e99999` is short to write but not to hold, so the numbers of one text have a limit together too.
const MOST_LONGEST_NUMBERS: usize = 100;

impl Lexer<'_> {
    fn digits(&mut self, radix: u32) -> String {
        self.take_while(|c| c.is_digit(radix) || c == '_').replace('_', "")
    }

    pub(super) fn counted_number(&mut self) -> Result<Int, Diagnostic> {
        let start = self.at;
        let number = self.number()?;
        if let [.., '0'..='9', ',', '0', _, _] = self.characters[..self.at]
            && self.at == start + 3
            && self.characters[start + 1].is_ascii_digit()
        {
            let fault = Diagnostic::new("this comma could stand within one number or between two");
            return Err(fault.help("write 1_000 for one number, or put a space after the comma"));
        }
        self.bits += number.bits();
        if self.bits > MOST_LONGEST_NUMBERS * MAX_BITS {
            let most = MOST_LONGEST_NUMBERS * MAX_DIGITS;
            return Err(Diagnostic::new(format!("the numbers up to here pass the limit of {most} digits in all")));
        }
        Ok(number)
    }

    /// `10⁹` is `10 ** 9`.
    pub(super) fn exponent(&mut self) -> Result<Token, Diagnostic> {
        let start = self.at;
        let digits: String = self.take_while(|c| superscript(c).is_some()).chars().filter_map(superscript).collect();
        let next = self.characters[self.at..].iter().skip_while(|&&c| c == ' ').take(2).collect::<String>();
        // Powers group to the right, which `2²^3` does not look as if it did.
        if next == "**" || next.starts_with(|c| c == '^' || superscript(c).is_some()) {
            return Err(Diagnostic::new("a power of this power has two readings").help("add brackets"));
        }
        self.tokens.push((Token::Symbol("**"), self.span_from(start)));
        Ok(Token::Number(integer(&digits, 10)?))
    }

    /// `12`, `1_000`, `1e18`, `2.5e9`, `0xff` or `0b101`.
    fn number(&mut self) -> Result<Int, Diagnostic> {
        let start = self.at;
        for (mark, radix) in [('x', 16), ('b', 2)] {
            if self.peek(0) == '0' && self.peek(1) == mark && self.peek(2).is_digit(radix) {
                self.at += 2;
                return integer(&self.digits(radix), radix);
            }
        }
        let mut digits = self.digits(10);
        let mut exponent = Int::ZERO;
        if self.peek(0) == '.' && self.peek(1).is_ascii_digit() {
            self.at += 1;
            let fraction = self.digits(10);
            exponent -= fraction.len();
            digits += &fraction;
        }
        let sign_width = usize::from(matches!(self.peek(1), '+' | '-'));
        let has_exponent = matches!(self.peek(0), 'e' | 'E') && self.peek(1 + sign_width).is_ascii_digit();
        if has_exponent {
            let sign = if self.peek(1) == '-' { Int::NEG_ONE } else { Int::ONE };
            self.at += 1 + sign_width;
            exponent += sign * integer(&self.digits(10), 10)?;
        }
        let typed = abridged(self.source.excerpt(self.span_from(start)));
        let scale = Int::from(10).bounded_pow(&exponent.clone().max(-&exponent)).ok_or_else(too_many_digits)?;
        let mantissa = integer(&digits, 10)?;
        if !exponent.negative() {
            return Some(mantissa * scale).filter(|n| n.bits() <= MAX_BITS).ok_or_else(too_many_digits);
        }
        // `1.000` is a thousand in much of the world, so a point needs an exponent.
        if has_exponent && (&mantissa % &scale).is_zero() {
            return Ok(mantissa / scale);
        }
        Err(Diagnostic::new(format!("`{typed}` is not a whole number"))
            .help("write whole numbers as 25, 1_000 or 1e18"))
    }
}

fn integer(digits: &str, radix: u32) -> Result<Int, Diagnostic> {
    let fits = digits.len() <= MAX_DIGITS;
    fits.then(|| Int::from_str_radix(digits, radix).ok()).flatten().ok_or_else(too_many_digits)
}

pub fn too_many_digits() -> Diagnostic {
    Diagnostic::new(format!("this number passes the limit of {MAX_DIGITS} digits"))
}
