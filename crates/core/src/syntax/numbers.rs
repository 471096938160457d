//! Numbers as people type them on a command line: `1e18`, `10^18`, `2**59`, `1_000`, `1e18+7`.
//!
//! ```text
//! sum = product (("+" | "-") product)*      product = power ("*" power)*
//! power = "-" power | (number | "(" sum ")" | "{" sum "}") (("^" | "**") power)?
//! ```

use super::cursor::{Cursor, Parsed};
use super::lexer::{Token, too_many_digits};
use super::text::plain_text;
use crate::game::{Diagnostic, Int, IntExt, MAX_BITS, Source, abridged};

pub fn parse_integer(text: &str) -> Parsed<Int> {
    if let Ok(word) = text.parse::<u64>() {
        return Ok(word.into());
    }
    let source = Source::new("number", text);
    let parsed = Cursor::new(&source).and_then(|mut cursor| {
        let number = cursor.sum()?;
        if *cursor.peek() == Token::End && !plain_text(text).contains('#') { Ok(number) } else { Err(not_a_number()) }
    });
    parsed.map_err(|mut fault| {
        fault.0.place = None;
        fault.within(format_args!("cannot read `{}`", abridged(text)))
    })
}

pub fn parse_natural(text: &str) -> Parsed<Int> {
    match parse_integer(text)? {
        number if number.negative() => Err(Diagnostic::new(format!(
            "`{}` is negative, but only numbers from 0 up make sense here",
            abridged(text)
        ))),
        number => Ok(number),
    }
}

fn not_a_number() -> Diagnostic {
    Diagnostic::new("it is not a number").help("numbers look like 17, 1_000, 1e18, 2^59 or 1e9+7")
}

impl Cursor<'_> {
    fn sum(&mut self) -> Parsed<Int> {
        let mut sum = self.product()?;
        loop {
            if self.eat("+") {
                sum += self.product()?;
            } else if self.eat("-") {
                sum -= self.product()?;
            } else {
                return Ok(sum);
            }
        }
    }

    fn product(&mut self) -> Parsed<Int> {
        let mut product = self.nested(Self::power)?;
        while self.eat("*") {
            product *= self.nested(Self::power)?;
            if product.bits() > MAX_BITS {
                return Err(too_many_digits());
            }
        }
        Ok(product)
    }

    fn power(&mut self) -> Parsed<Int> {
        let token = self.peek().clone();
        self.advance();
        let base = match token {
            Token::Symbol("-") => return Ok(-self.nested(Self::power)?),
            Token::Number(number) => number,
            // LaTeX writes `10^{18}`.
            Token::Symbol(opener @ ("(" | "{")) => {
                let inner = self.sum()?;
                self.expect(if opener == "(" { ")" } else { "}" })?;
                inner
            }
            _ => return Err(not_a_number()),
        };
        if !self.eat("^") && !self.eat("**") {
            return Ok(base);
        }
        match self.nested(Self::power)? {
            exponent if exponent.negative() => Err(Diagnostic::new("a negative exponent gives no whole number")),
            exponent => base.bounded_pow(&exponent).ok_or_else(too_many_digits),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_thousand() {
        for text in [
            "1000",
            "01000",
            "1_000",
            "1e3",
            "1E+3",
            "0.1e4",
            "10^3",
            "10**3",
            "10³",
            "10^{3}",
            "1\u{200b}000",
            "𝟏𝟎𝟎𝟎",
            "１０００",
            "2*5e2",
            "2^10-24",
        ] {
            assert_eq!(parse_integer(text), Ok(1000.into()), "{text}");
        }
    }

    #[test]
    fn powers_group_to_the_right() {
        assert_eq!(parse_integer("2^3^2"), Ok(512.into()));
        assert_eq!(parse_integer("(2^3)^2"), Ok(64.into()));
    }

    #[test]
    fn what_is_no_whole_number_is_refused_by_name() {
        for text in
            ["2.5", "1.000", "1e-3", "abc", "", "3 4", "10^10^12", "1e1000000", "2^-1", "3#4", "5/2", "2²^3", "10⁻³"]
        {
            assert!(parse_integer(text).unwrap_err().to_string().contains(&format!("`{text}`")), "{text}");
        }
    }
}
