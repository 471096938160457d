//! `sprague games`

use std::io::Write;

use clap::Args;
use sprague_core::budget::Budget;
use sprague_games::catalog::{CATALOG, LoadOptions, find_entry, load_game, unknown_game};
use sprague_render::catalog_text;
use sprague_render::json::catalog_json;

use super::Exit;
use super::options::Shared;

/// The catalogue of named games, each with its rules
#[derive(Args)]
#[command(after_help = "\
Examples:
  sprague games
  sprague games wythoff")]
pub struct Arguments {
    /// Show only this game
    name: Option<String>,
}

pub fn run(arguments: &Arguments, shared: &Shared, budget: &Budget, out: &mut dyn Write) -> Result<(), Exit> {
    let chosen = match &arguments.name {
        Some(name) => vec![find_entry(name).ok_or_else(|| unknown_game(name, None))?],
        None => CATALOG.iter().collect(),
    };
    let mut entries = Vec::new();
    for entry in chosen {
        entries.push((entry, load_game(entry.name, &LoadOptions::default(), budget)?));
    }
    Ok(match shared.json()? {
        Some(style) => writeln!(out, "{}", style.line(catalog_json(&entries))),
        None => write!(out, "{}", catalog_text(&entries)),
    }?)
}
