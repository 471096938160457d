//! The kinds of file that hold rules.

use std::io::Read;
use std::sync::Arc;

use super::cursor::Parsed;
use super::pddl::pddl_rules;
use super::text::{decode, plain_text};
use crate::game::{Diagnostic, Source};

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

pub fn read_text(path: &str, most_bytes: u64) -> Result<String, Diagnostic> {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(most_bytes + 1).read_to_end(&mut bytes));
    match read {
        Err(error) => Err(Diagnostic::new(format!("cannot read `{path}`: {error}"))),
        Ok(size) if size as u64 > most_bytes => {
            Err(Diagnostic::new(format!("`{path}` passes the limit of {} MB", most_bytes >> 20)))
        }
        Ok(_) => Ok(decode(&bytes)),
    }
}
