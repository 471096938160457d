//! Turns any form of GAME into a game.

use std::sync::Arc;

use sprague_core::budget::{Budget, Host};
use sprague_core::game::{Diagnostic, Effect, Game, Halt, Ruleset, Source, abridged};
use sprague_core::syntax::{Override, closest, decode, parse_program, plain_text, unquoted};

use super::{CATALOG, find_entry};
use crate::cram::Cram;
use crate::graph::{GRAPH_GAMES, Header, graph_game};
use crate::{all_but_rules, code_rules, looks_like_code, read_text, rules_in_file, subtraction_rules};

const LARGEST_RULE_FILE: u64 = 4 << 20;
const LARGEST_GRAPH_FILE: u64 = 2 << 30;
/// The one parameter of a game on a graph.
const HEADER: &str = "header";

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub params: Vec<Override>,
    pub misere: bool,
}

/// Gives the text of the graph file with this path.
pub type GraphSource<'a> = &'a mut dyn FnMut(&str) -> Result<String, Halt>;

pub fn load_game(spec: &str, options: &LoadOptions, budget: &Budget) -> Result<Game, Halt> {
    load_game_from(spec, &mut |path| read_graph_file(path, budget), options, budget)
}

pub fn load_game_from(spec: &str, graphs: GraphSource, options: &LoadOptions, budget: &Budget) -> Result<Game, Halt> {
    let spec = if budget.host().entry(spec).is_some() { spec } else { unquoted(spec.trim()) };
    if let Some(rules) = built_in_rules(spec, graphs, options, budget)? {
        return Ok(Game { name: spec.trim().to_owned(), rules, misere: options.misere });
    }
    written_game(spec, rules_of(spec, budget.host())?, options, budget)
}

pub fn read_rule_file(path: &str, host: &dyn Host) -> Result<String, Diagnostic> {
    read_text(path, LARGEST_RULE_FILE, host)
}

/// The game in a file that has been read already, perhaps on another machine.
pub fn load_file_text(path: &str, text: String, options: &LoadOptions, budget: &Budget) -> Result<Game, Halt> {
    written_game(path, rules_in_file(path, text)?, options, budget)
}

fn written_game(spec: &str, rules: Arc<Source>, options: &LoadOptions, budget: &Budget) -> Result<Game, Halt> {
    let program = parse_program(rules, &options.params, budget)?;
    let misere = options.misere || program.misere;
    let game = Game::of_program(spec.trim().to_owned(), program, false);
    Ok(if misere { played_misere(game)? } else { game })
}

pub fn played_misere(game: Game) -> Result<Game, Diagnostic> {
    if let Some(program) = game.played().program()
        && let Some(rule) = program.rules.iter().find(|rule| matches!(rule.effect, Effect::Win))
    {
        let fault = Diagnostic::new("`win` has no meaning in misere play").at(&program.source, rule.span);
        return Err(fault.help("in misere play, a position marked `end` is a win for the player to move"));
    }
    Ok(Game { misere: true, ..game })
}

/// The games that are not written in the rule language.
fn built_in_rules(
    spec: &str,
    graphs: GraphSource,
    options: &LoadOptions,
    budget: &Budget,
) -> Result<Option<Arc<dyn Ruleset>>, Halt> {
    if find_entry(plain_text(spec).trim()).is_some_and(|entry| entry.definition.is_empty()) {
        return Ok(Some(Arc::new(Cram)));
    }
    let Some((kind, path)) = graph_spec(spec) else { return Ok(None) };
    let given = options.params.iter().rfind(|(name, _)| name == HEADER).map(|(_, value)| value.to_lowercase());
    let header = match given.as_deref() {
        None | Some("auto") => Header::Guess,
        Some("yes" | "true" | "1") => Header::Present,
        Some("no" | "false" | "0") => Header::Absent,
        Some(other) => return Err(Diagnostic::new(format!("`{HEADER}` is yes, no or auto, not `{other}`")).into()),
    };
    Ok(Some(graph_game(kind, path, graphs(path)?, header, budget)?))
}

pub fn read_graph_file(path: &str, budget: &Budget) -> Result<String, Halt> {
    let size = budget.host().entry(path).map_or(0, |entry| entry.bytes);
    budget.admit(2 * size.min(LARGEST_GRAPH_FILE))?;
    Ok(read_text(path, LARGEST_GRAPH_FILE, budget.host())?)
}

/// The kind of game and the file, as in `hackenbush:tree.txt`.
fn graph_spec(spec: &str) -> Option<(&'static str, &str)> {
    let (prefix, path) = spec.split_once([':', '：']).filter(|(_, path)| !path.contains("->"))?;
    let letters = |name: &str| plain_text(name).replace(['-', '_', ' '], "").to_lowercase();
    Some((GRAPH_GAMES.into_iter().find(|kind| letters(kind) == letters(prefix))?, path.trim()))
}

/// Refuses a value for a parameter that none of the games has.
pub fn check_overrides(games: &[Game], options: &LoadOptions) -> Result<(), Diagnostic> {
    let params = games.iter().filter_map(Game::outline).flat_map(|program| &program.definitions.params);
    let header = games.iter().any(|game| graph_spec(&game.name).is_some()).then_some(HEADER);
    let names: Vec<&str> = params.map(|param| param.name.as_str()).chain(header).collect();
    let Some((unknown, _)) = options.params.iter().find(|(name, _)| !names.contains(&name.as_str())) else {
        return Ok(());
    };
    Err(Diagnostic::new(format!("the rules have no parameter `{unknown}`")).help(match &names[..] {
        [] => format!("declare it in the rules with `param {unknown} = ...`"),
        names => format!("their parameters are {}", names.join(", ")),
    }))
}

fn rules_of(spec: &str, host: &dyn Host) -> Result<Arc<Source>, Diagnostic> {
    let plain = plain_text(spec);
    let plain = plain.trim();
    if let Some(entry) = find_entry(plain) {
        return Ok(Source::new(entry.name, &rules_of(entry.definition, host)?.text));
    }
    if ["->", "=>"].iter().any(|arrow| plain.contains(arrow)) {
        return Ok(Source::new("rules", decode(spec.as_bytes())));
    }
    let prefixed = plain.split_once(':').map(|(prefix, rest)| (prefix.trim().to_lowercase(), rest));
    match prefixed.as_ref().map(|(prefix, rest)| (prefix.as_str(), *rest)) {
        Some(("sub", list)) => Ok(Source::new(plain, subtraction_rules(list)?)),
        Some(("allbut", list)) => Ok(Source::new(plain, all_but_rules(list)?)),
        _ if looks_like_code(spec) && !host.entry(spec).is_some_and(|entry| entry.is_file) => {
            Ok(Source::new(spec, code_rules(spec)?))
        }
        _ if host.entry(spec).is_some() || spec.contains(['.', '/', '\\']) && !spec.contains(':') => {
            rules_in_file(spec, read_rule_file(spec, host)?)
        }
        prefixed => Err(unknown_game(plain, prefixed.map(|(prefix, _)| prefix))),
    }
}

pub fn unknown_game(spec: &str, prefix: Option<&str>) -> Diagnostic {
    let names = CATALOG.iter().map(|entry| entry.name);
    let similar = prefix.map_or_else(
        || {
            closest(spec, names)
                .map(str::to_owned)
                .or_else(|| closest(spec, GRAPH_GAMES).map(|kind| format!("{kind}:FILE")))
        },
        |prefix| closest(prefix, ["sub", "allbut"].into_iter().chain(GRAPH_GAMES)).map(|known| format!("{known}:")),
    );
    Diagnostic::new(format!("unknown game `{}`", abridged(spec))).help(match similar {
        Some(similar) => format!("did you mean `{similar}`?"),
        None => "a game is a name from `sprague games`, a code (0.77), a set (sub:3,5), a file, or rules in quotes \
                 ('n -> n - k for k in 1..3')"
            .to_owned(),
    })
}
