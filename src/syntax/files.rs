//! The kinds of file that hold rules.

use std::sync::Arc;

use super::cursor::Parsed;
use super::pddl::pddl_rules;
use super::text::plain_text;
use crate::game::Source;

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
