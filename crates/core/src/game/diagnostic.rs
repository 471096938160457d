//! What is wrong with an input, where, and how to mend it.

use std::fmt;
use std::sync::Arc;

use crate::budget::Stop;

/// A text that messages can point into.
#[derive(Debug, PartialEq, Eq)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Source { name: name.into(), text: text.into() })
    }

    pub fn excerpt(&self, span: Span) -> &str {
        &self.text[span.start..span.end]
    }

    /// Counted from 1.
    pub fn line_of(&self, span: Span) -> usize {
        1 + self.text[..span.start].matches('\n').count()
    }
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Details {
    pub message: String,
    pub place: Option<(Arc<Source>, Span)>,
    pub help: Option<String>,
}

/// Bad input. It is boxed so that results stay small on the paths where nothing fails.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(pub Box<Details>);

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Diagnostic(Box::new(Details { message: message.into(), place: None, help: None }))
    }

    /// Names the place, unless a more exact one is known already.
    pub fn at(mut self, source: &Arc<Source>, span: Span) -> Self {
        self.0.place.get_or_insert_with(|| (source.clone(), span));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Puts `context` before the message.
    pub fn within(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some((source, span)) = &self.0.place {
            write!(f, "{}, line {}: ", source.name, source.line_of(*span))?;
        }
        f.write_str(&self.0.message)?;
        self.0.help.as_ref().map_or(Ok(()), |help| write!(f, " ({help})"))
    }
}

impl std::error::Error for Diagnostic {}

/// Why following the rules came to no result.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    #[error(transparent)]
    Stop(#[from] Stop),
    #[error(transparent)]
    Fault(#[from] Diagnostic),
}

impl Halt {
    pub fn map_fault(self, change: impl FnOnce(Diagnostic) -> Diagnostic) -> Halt {
        match self {
            Halt::Fault(fault) => Halt::Fault(change(fault)),
            stop => stop,
        }
    }
}

/// Shortens a long input for quoting in a message.
pub fn abridged(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.to_owned(),
    }
}
