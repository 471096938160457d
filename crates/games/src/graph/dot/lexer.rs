//! The tokens of DOT. Typographic signs count as plain ones, except within strings.

use sprague_core::syntax::{Field, plain, plain_characters, plain_text};

const KEYWORDS: [&str; 6] = ["strict", "graph", "digraph", "subgraph", "node", "edge"];
const SIGNS: [&str; 11] = ["->", "--", "{", "}", "[", "]", ";", ",", "=", ":", "+"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Id(Field<'a>),
    /// A sign or a keyword.
    Fixed(&'static str),
    /// Why the text here is no token.
    Faulty(String),
    End,
}

pub struct Lexer<'a> {
    rest: &'a str,
    line: usize,
    pub token: Token<'a>,
    pub token_line: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lexer = Lexer { rest: text, line: 1, token: Token::End, token_line: 1 };
        lexer.advance();
        lexer
    }

    fn take(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        (self.rest, self.line) = (rest, self.line + taken.bytes().filter(|&byte| byte == b'\n').count());
        taken
    }

    fn advance(&mut self) -> Token<'a> {
        let next = self.scan();
        std::mem::replace(&mut self.token, next)
    }

    fn scan(&mut self) -> Token<'a> {
        loop {
            if self.rest.trim_start().is_empty() {
                return Token::End;
            }
            self.take(self.rest.len() - self.rest.trim_start().len());
            self.token_line = self.line;
            match self.rest.as_bytes() {
                [b'#', ..] | [b'/', b'/', ..] => self.take(self.rest.find('\n').unwrap_or(self.rest.len())),
                [b'/', b'*', ..] => match self.rest[2..].find("*/") {
                    Some(end) => self.take(end + 4),
                    None => return Token::Faulty("a comment is not closed".to_owned()),
                },
                _ if self.rest.starts_with(|sign| plain(sign) == '"') => return self.quoted(),
                [b'<', ..] => return self.html(),
                _ => return self.word(),
            };
        }
    }

    /// Within straight quotes, curly ones are only text.
    fn quoted(&mut self) -> Token<'a> {
        let (is_straight, mut escaped) = (self.rest.starts_with('"'), true);
        let closes = |&(_, sign): &(usize, char)| {
            let was_escaped = std::mem::replace(&mut escaped, false);
            escaped = !was_escaped && sign == '\\';
            !was_escaped && (sign == '"' || !is_straight && plain(sign) == '"')
        };
        let Some((end, closer)) = self.rest.char_indices().find(closes) else {
            return Token::Faulty("a quote is not closed".to_owned());
        };
        let start = self.rest.ceil_char_boundary(1);
        let inside = &self.take(end + closer.len_utf8())[start..end];
        let text =
            if inside.contains('\\') { inside.replace("\\\"", "\"").replace("\\\n", "").into() } else { inside.into() };
        Token::Id(Field { text, is_quoted: true })
    }

    fn html(&mut self) -> Token<'a> {
        let mut depth = 0;
        let end = self.rest.bytes().position(|byte| {
            depth += i64::from(byte == b'<') - i64::from(byte == b'>');
            depth == 0
        });
        end.map_or_else(
            || Token::Faulty("a `<` is not closed".to_owned()),
            |end| Token::Id(Field { text: self.take(end + 1)[1..end].into(), is_quoted: true }),
        )
    }

    fn word(&mut self) -> Token<'a> {
        if let Some((sign, length)) = leading_sign(self.rest) {
            self.take(length);
            return Token::Fixed(sign);
        }
        let is_letter = |&(at, typed): &(usize, char)| match plain(typed) {
            '-' => at == 0 && self.rest[typed.len_utf8()..].starts_with(|next| matches!(plain(next), '0'..='9' | '.')),
            sign if sign.is_ascii() => sign.is_ascii_alphanumeric() || "_.".contains(sign),
            _ => leading_sign(&self.rest[at..]).is_none(),
        };
        match self.rest.char_indices().find(|letter| !is_letter(letter)).unwrap_or((self.rest.len(), ' ')) {
            (0, sign) => Token::Faulty(format!("`{sign}` has no meaning in DOT")),
            (length, _) => {
                let word = self.take(length);
                let plain = (!word.is_ascii()).then(|| plain_text(word));
                let keyword =
                    KEYWORDS.into_iter().find(|key| key.eq_ignore_ascii_case(plain.as_deref().unwrap_or(word)));
                keyword.map_or(Token::Id(Field { text: word.into(), is_quoted: false }), Token::Fixed)
            }
        }
    }

    pub fn eat(&mut self, fixed: &'static str) -> bool {
        let is_next = self.token == Token::Fixed(fixed);
        if is_next {
            self.advance();
        }
        is_next
    }

    pub fn id(&mut self) -> Option<Field<'a>> {
        let Token::Id(id) = &mut self.token else { return None };
        let mut id = std::mem::take(id);
        self.advance();
        while self.eat("+") {
            let Token::Id(more) = self.advance() else { return None };
            id.text.to_mut().push_str(&more.text);
        }
        Some(id)
    }
}

/// The sign that the text starts with, perhaps in a typographic form, and its length there.
fn leading_sign(text: &str) -> Option<(&'static str, usize)> {
    if text.bytes().take(2).all(|byte| byte.is_ascii()) {
        return SIGNS.into_iter().find(|sign| text.starts_with(sign)).map(|sign| (sign, sign.len()));
    }
    SIGNS.into_iter().find_map(|sign| {
        let mut typed = plain_characters(text);
        let is_spelled = sign.chars().all(|wanted| typed.next().is_some_and(|(_, found)| found == wanted));
        is_spelled.then(|| (sign, typed.next().map_or(text.len(), |(at, _)| at)))
    })
}
