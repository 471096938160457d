//! Turns any form of GAME into a game.

use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use super::{CATALOG, find_entry};
use crate::budget::Budget;
use crate::game::{Diagnostic, Effect, Game, Halt, Source, abridged};
use crate::syntax::{
    Override, all_but_rules, closest, code_rules, decode, looks_like_code, parse_program, plain_text, rules_in_file,
    subtraction_rules,
};

const LARGEST_RULE_FILE: u64 = 4 << 20;

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub params: Vec<Override>,
    pub misere: bool,
}

pub fn load_game(spec: &str, options: &LoadOptions, budget: &Budget) -> Result<Game, Halt> {
    let program = parse_program(rules_of(spec)?, &options.params, budget)?;
    let misere = options.misere || program.misere;
    if let Some(rule) = program.rules.iter().find(|rule| misere && matches!(rule.effect, Effect::Win)) {
        let fault = Diagnostic::new("`win` has no meaning in misere play").at(&program.source, rule.span);
        return Err(fault.help("in misere play, a position marked `end` is a win for the player to move").into());
    }
    Ok(Game { name: spec.trim().to_owned(), rules: Arc::new(program), misere })
}

/// Refuses a value for a parameter that none of the games has.
pub fn check_overrides(games: &[Game], options: &LoadOptions) -> Result<(), Diagnostic> {
    let params = games.iter().filter_map(Game::program).flat_map(|program| &program.definitions.params);
    let names: Vec<&str> = params.map(|param| param.name.as_str()).collect();
    let Some((unknown, _)) = options.params.iter().find(|(name, _)| !names.contains(&name.as_str())) else {
        return Ok(());
    };
    Err(Diagnostic::new(format!("the rules have no parameter `{unknown}`")).help(match &names[..] {
        [] => format!("declare it in the rules with `param {unknown} = ...`"),
        names => format!("their parameters are {}", names.join(", ")),
    }))
}

fn rules_of(spec: &str) -> Result<Arc<Source>, Diagnostic> {
    let plain = plain_text(spec);
    let plain = plain.trim();
    if let Some(entry) = find_entry(plain) {
        return Ok(Source::new(entry.name, &rules_of(entry.definition)?.text));
    }
    if ["->", "→", "⟶", "↦", "⇒", "=>"].iter().any(|arrow| plain.contains(arrow)) {
        return Ok(Source::new("rules", decode(spec.as_bytes())));
    }
    let prefixed = plain.split_once(':').map(|(prefix, rest)| (prefix.trim().to_lowercase(), rest));
    match prefixed.as_ref().map(|(prefix, rest)| (prefix.as_str(), *rest)) {
        Some(("sub", list)) => Ok(Source::new(plain, subtraction_rules(list)?)),
        Some(("allbut", list)) => Ok(Source::new(plain, all_but_rules(list)?)),
        _ if looks_like_code(plain) && !Path::new(spec).is_file() => Ok(Source::new(plain, code_rules(plain)?)),
        _ if Path::new(spec).exists() || spec.contains(['.', '/', '\\']) && !spec.contains(':') => {
            rules_in_file(spec, read_text(spec, LARGEST_RULE_FILE)?)
        }
        prefixed => Err(unknown_game(plain, prefixed.map(|(prefix, _)| prefix))),
    }
}

pub fn unknown_game(spec: &str, prefix: Option<&str>) -> Diagnostic {
    let names = CATALOG.iter().map(|entry| entry.name);
    let similar = prefix.map_or_else(
        || closest(spec, names).map(str::to_owned),
        |prefix| closest(prefix, ["sub", "allbut"]).map(|known| format!("{known}:")),
    );
    Diagnostic::new(format!("unknown game `{}`", abridged(spec))).help(match similar {
        Some(similar) => format!("did you mean `{similar}`?"),
        None => "a game is a name from `sprague games`, a code (0.77), a set (sub:3,5), a file, or rules in quotes \
                 ('n -> n - k for k in 1..3')"
            .to_owned(),
    })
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
