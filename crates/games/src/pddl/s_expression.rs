//! Reads nested lists of words. PDDL ignores letter case, and `;` starts a comment.

use std::sync::Arc;

use sprague_core::game::{Diagnostic, Source, Span};
use sprague_core::syntax::{Parsed, UNREADABLE, plain, plain_text, unreadable_bytes};

/// Each level becomes several in the rules, whose own limit must not be the one that is met.
const MAX_DEPTH: usize = 100;

pub enum Node {
    Word(String, Span),
    List(Vec<Node>, Span),
}

impl Node {
    /// For a list, its opening bracket.
    pub fn span(&self) -> Span {
        let (Node::Word(_, span) | Node::List(_, span)) = self;
        *span
    }
}

/// The one list that the text holds.
pub fn read(source: &Arc<Source>) -> Parsed<Node> {
    let fault = |message: &str, span: Span| Diagnostic::new(message).at(source, span);
    let (mut open, mut items): (Vec<(Vec<Node>, Span)>, Vec<Node>) = (Vec::new(), Vec::new());
    let mut characters = source.text.char_indices().peekable();
    while let Some((start, character)) = characters.next() {
        let mut span = Span { start, end: start + character.len_utf8() };
        match plain(character) {
            ' ' | '\n' => {}
            ';' => while characters.next_if(|(_, c)| plain(*c) != '\n').is_some() {},
            '(' if open.len() == MAX_DEPTH => {
                return Err(fault(&format!("the nesting here passes the limit of {MAX_DEPTH} levels"), span));
            }
            '(' => open.push((std::mem::take(&mut items), span)),
            ')' => {
                let (outer, opener) = open.pop().ok_or_else(|| fault("this bracket closes nothing", span))?;
                let list = Node::List(std::mem::replace(&mut items, outer), opener);
                items.push(list);
            }
            _ => {
                while let Some((at, c)) = characters.next_if(|(_, c)| !" \n();?".contains(plain(*c))) {
                    span.end = at + c.len_utf8();
                }
                // The name of a domain or an action is never used, so it may be unreadable.
                if plain(character) == '?' && source.excerpt(span).contains(UNREADABLE) {
                    return Err(unreadable_bytes().at(source, span));
                }
                items.push(Node::Word(plain_text(source.excerpt(span)).to_lowercase(), span));
            }
        }
    }
    match (open.pop(), items.len()) {
        (Some((_, opener)), _) => Err(fault("this bracket is never closed", opener)),
        (None, 0) => Err(Diagnostic::new(format!("{} is empty", source.name))),
        (None, 1) => Ok(items.swap_remove(0)),
        _ => Err(fault("this stands outside the `(define ...)`", items[1].span())),
    }
}
