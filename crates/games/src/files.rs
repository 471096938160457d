//! The kinds of file that hold rules.

use std::io::Read;
use std::sync::Arc;

use sprague_core::budget::Host;
use sprague_core::game::{Diagnostic, Source};
use sprague_core::syntax::{Parsed, decode, no_text, plain_text, refuse_zero_bytes};

use crate::pddl::pddl_rules;

/// A file that is no text is refused after this many bytes, since it may be huge.
const OPENING: usize = 1 << 16;

/// The rules that a file's text stands for, in the rule language.
pub fn rules_in_file(path: &str, text: String) -> Parsed<Arc<Source>> {
    let opening = text.lines().map(plain_text).find(|line| !line.trim().is_empty() && !line.trim().starts_with(';'));
    let opens_a_domain = opening.is_some_and(|line| line.to_lowercase().replace(' ', "").starts_with("(define("));
    let source = Source::new(path, text);
    if opens_a_domain || path.to_lowercase().ends_with(".pddl") {
        return Ok(Source::new(format!("the rules of {path}"), pddl_rules(&source)?));
    }
    Ok(source)
}

pub fn read_text(path: &str, most_bytes: u64, host: &dyn Host) -> Result<String, Diagnostic> {
    let unreadable = |error| Diagnostic::new(format!("cannot read `{path}`: {error}"));
    let too_large = || Diagnostic::new(format!("`{path}` passes the limit of {} MB", most_bytes >> 20));
    let (file, mut bytes) = (host.open(path).map_err(unreadable)?, Vec::new());
    if host.entry(path).is_some_and(|entry| entry.bytes > most_bytes) {
        return Err(too_large());
    }
    let mut file = file.take(most_bytes + 1);
    file.by_ref().take(OPENING as u64).read_to_end(&mut bytes).map_err(unreadable)?;
    let (name, opening) = (format!("`{path}`"), decode(&bytes));
    if opening.contains('\0') || bytes.len() == OPENING && opening.is_empty() {
        return Err(no_text(&name));
    }
    file.read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > most_bytes { Err(too_large()) } else { refuse_zero_bytes(&name, decode(&bytes)) }
}
