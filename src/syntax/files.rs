//! The kinds of file that hold rules.

use std::sync::Arc;

use super::cursor::Parsed;
use crate::game::Source;

/// The rules that a file's text stands for, in the rule language.
pub fn rules_in_file(path: &str, text: String) -> Parsed<Arc<Source>> {
    Ok(Source::new(path, text))
}
