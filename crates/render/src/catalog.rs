//! The catalogue of named games.

use serde_json::{Value, json};
use sprague_core::game::{Game, joined};
use sprague_games::catalog::Entry;

use super::wrapped;

fn rules_of(game: &Game) -> Option<&str> {
    game.program().map(|program| program.source.text.trim_end())
}

pub fn catalog_json(entries: &[(&Entry, Game)]) -> Value {
    let entry_json = |(entry, game): &(&Entry, Game)| {
        json!({
            "name": entry.name,
            "description": entry.description,
            "rules": rules_of(game),
            "theory": entry.theory,
            "example": entry.example,
        })
    };
    json!({ "games": entries.iter().map(entry_json).collect::<Vec<_>>() })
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
