//! The catalogue of named games.

use sprague_core::game::{Game, joined};
use sprague_games::catalog::Entry;

use super::wrapped;

pub(crate) fn rules_of(game: &Game) -> Option<&str> {
    game.outline().map(|program| program.source.text.trim_end())
}

pub fn catalog_text(entries: &[(&Entry, Game)]) -> String {
    let entry_text = |(entry, game): &(&Entry, Game)| {
        let rules = rules_of(game).into_iter().flat_map(str::lines).map(|rule| format!("      {rule}\n"));
        let (description, theory) = (wrapped(entry.description, "  "), wrapped(entry.theory, "  "));
        let (name, rules) = (entry.name, rules.collect::<String>());
        format!("{name}\n{description}{rules}{theory}  Try: sprague solve {name} {}\n", entry.example)
    };
    joined(entries.iter().map(entry_text), "\n")
}
