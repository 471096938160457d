//! Reads a judge's numbers, which any white space separates.

use sprague_core::game::{Diagnostic, Int, IntExt, abridged};
use sprague_core::syntax::parse_natural;

pub struct Reader<'a> {
    text: &'a str,
    /// Where the last token read starts and ends.
    start: usize,
    end: usize,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str) -> Self {
        Reader { text, start: 0, end: 0 }
    }

    fn token(&mut self) -> Option<&'a str> {
        let bytes = self.text.as_bytes();
        self.start = self.end + bytes[self.end..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        self.end = bytes[self.start..]
            .iter()
            .position(u8::is_ascii_whitespace)
            .map_or(bytes.len(), |length| self.start + length);
        Some(&self.text[self.start..self.end])
    }

    fn fault(&self, fault: Diagnostic) -> Diagnostic {
        fault.within(format_args!("line {}", 1 + self.text[..self.start].matches('\n').count()))
    }

    fn expected(&mut self, role: &str) -> Result<&'a str, Diagnostic> {
        self.token().ok_or_else(|| self.fault(Diagnostic::new(format!("the input ends where {role} should follow"))))
    }

    pub fn integer(&mut self, role: &str) -> Result<Int, Diagnostic> {
        parse_natural(self.expected(role)?).map_err(|fault| self.fault(fault))
    }

    #[inline]
    pub fn word(&mut self, role: &str) -> Result<u64, Diagnostic> {
        match self.plain_word() {
            Some(word) => Ok(word),
            None => self
                .integer(role)?
                .to_u64()
                .ok_or_else(|| self.fault(Diagnostic::new(format!("{role} must be below 2^64")))),
        }
    }

    /// Reads a token of up to 19 digits in one pass, and leaves any other alone.
    #[inline]
    fn plain_word(&mut self) -> Option<u64> {
        let bytes = self.text.as_bytes();
        let start = self.end + bytes[self.end..].iter().position(|byte| !byte.is_ascii_whitespace())?;
        let (mut end, mut word) = (start, 0);
        while let Some(digit) = bytes.get(end).filter(|byte| byte.is_ascii_digit() && end - start < 19) {
            (end, word) = (end + 1, word * 10 + u64::from(digit - b'0'));
        }
        bytes.get(end).is_none_or(u8::is_ascii_whitespace).then(|| {
            (self.start, self.end) = (start, end);
            word
        })
    }

    pub fn words(&mut self, count: u64, role: &str) -> Result<Vec<u64>, Diagnostic> {
        let mut words = Vec::with_capacity(count.min(1024) as usize);
        for _ in 0..count {
            words.push(self.word(role)?);
        }
        Ok(words)
    }

    pub fn positive(&mut self, role: &str) -> Result<u64, Diagnostic> {
        match self.word(role)? {
            0 => Err(self.fault(Diagnostic::new(format!("{role} is 0, but a move must take at least 1")))),
            word => Ok(word),
        }
    }

    /// The number that opens the next case; `None` at the closing 0, which may be missing.
    pub fn case_size(&mut self) -> Result<Option<u64>, Diagnostic> {
        if self.text[self.end..].trim_ascii_start().is_empty() {
            return Ok(None);
        }
        Ok(Some(self.word("a case")?).filter(|&size| size > 0))
    }

    /// Input after the last case would mean that a count was wrong.
    pub fn finish(mut self) -> Result<(), Diagnostic> {
        match self.token() {
            Some(extra) => Err(self.fault(Diagnostic::new(format!("`{}` comes after the last case", abridged(extra))))),
            None => Ok(()),
        }
    }
}
