//! `sprague solve`

use std::io::Write;

use clap::Args;
use sprague_core::budget::Budget;
use sprague_core::game::{Diagnostic, Game, Halt};
use sprague_core::syntax::plain_text;
use sprague_games::catalog::{find_entry, read_positions};
use sprague_games::cram::is_drawing;
use sprague_games::looks_like_code;
use sprague_render::{Explained, SolvedSum};
use sprague_solver::{Component, SumSolver};
use sprague_system::System;

use super::Exit;
use super::options::{Shared, count};
use super::undecided::Fields;

pub const FIELDS: &[&str] = &["outcome"];

/// Who wins a sum of positions, its Grundy value, and the winning moves
#[derive(Args)]
#[command(after_help = "\
Examples:
  sprague solve nim 7 11 13
  sprague solve 'n -> n - k for k in {3,5}' 1e18
  sprague solve nim 3 + kayles 7
  sprague solve sub:1,3,4 7 --why
  sprague solve cram 5x7
  sprague solve graph:moves.txt a b
  sprague solve wythoff --batch < pairs.txt")]
pub struct Arguments {
    /// A name, a code, a set, rules, a file of rules, or a game on a graph file
    game: String,
    /// The components of the sum; `+ GAME` goes on with another game
    #[arg(value_name = "POSITION", allow_negative_numbers = true)]
    positions: Vec<String>,
    /// Read one sum per line from stdin, and print one answer per line
    #[arg(long, conflicts_with = "positions")]
    batch: bool,
    /// List at most this many winning moves
    #[arg(long, value_name = "N", default_value = "20", value_parser = count)]
    moves: usize,
    /// Also list every move, with its Grundy value or the reply that refutes it
    #[arg(long, conflicts_with = "batch")]
    why: bool,
}

pub fn run(arguments: &Arguments, shared: &Shared, budget: &Budget, out: &mut dyn Write) -> Result<(), Exit> {
    let json = shared.json()?;
    let terms = terms(&arguments.game, &arguments.positions)?;
    let games = games_of(&terms, shared, budget)?;
    let mut solver = SumSolver::new(games.clone(), shared.options(), budget)?;
    if arguments.batch {
        return super::batch::run(&games, &mut solver, arguments.moves, shared, budget, out);
    }
    let sum = sum_of(&terms, &games, "give it after the game, or use --batch to read sums from stdin")?;
    let fields = Fields(json, FIELDS);
    let solution = fields.or_null(solver.solve(&sum, arguments.moves, budget), out)?;
    let solved = SolvedSum { games: &games, sum: &sum, solution: &solution };
    if !shared.options().accepts(solution.evidence) {
        return fields.withhold(solved.withheld(), out, |out, style| write!(out, "{}", solved.json_line(style)));
    }
    let why = fields.or_null(arguments.why.then(|| solver.why(&sum, &solution, budget)).transpose(), out)?;
    let explained = why.as_ref().map(|why| Explained { games: &games, solution: &solution, why });
    Ok(match json {
        Some(style) => match explained {
            Some(explained) => {
                let mut answer = solved.json();
                answer["why"] = explained.json();
                writeln!(out, "{}", style.line(answer))
            }
            None => writeln!(out, "{}", solved.json_line(style)),
        },
        None => {
            let answer = solved.text();
            write!(out, "{answer}{}", explained.map_or(String::new(), |it| format!("\n{}", it.text(&answer))))
        }
    }?)
}

/// A game, with the words of its positions.
type Term<'a> = (&'a str, Vec<String>);

pub fn games_of(terms: &[Term], shared: &Shared, budget: &Budget) -> Result<Vec<Game>, Halt> {
    let games = shared.games(&terms.iter().map(|(spec, _)| *spec).collect::<Vec<_>>(), budget)?;
    games.iter().for_each(super::note_remarks);
    Ok(games)
}

/// `advice` is for a game that lacks its position.
pub fn sum_of(terms: &[Term], games: &[Game], advice: &str) -> Result<Vec<Component>, Halt> {
    let mut sum = Vec::new();
    for (game, (spec, words)) in terms.iter().enumerate() {
        let notation = games[game].rules.notation();
        if !words.is_empty() {
            sum.extend(components(words, games, game)?);
            if let [rows, columns] = &words[..]
                && find_entry(spec).is_some_and(|entry| entry.name == "chomp")
                && words.iter().all(|word| word.parse::<u64>().is_ok())
            {
                super::note(&format!("note: this is a board of two rows; a rectangle is written {rows}x{columns}"));
            }
        } else if let Some(start) = notation.and_then(|notation| notation.start()) {
            sum.extend(start.into_iter().map(|position| Component { game, position }));
        } else {
            let kind = notation.map_or(games[game].shape().to_string(), |notation| notation.description().to_owned());
            let fault = Diagnostic::new(format!("`{spec}` needs a position, which is {kind}"));
            return Err(fault.help(advice).into());
        }
    }
    Ok(sum)
}

/// After a `+`, a position may follow as well as a game.
pub fn terms<'a>(first: &'a str, words: &'a [String]) -> Result<Vec<Term<'a>>, Diagnostic> {
    let mut groups = words.split(|word| plain_text(word).trim() == "+");
    let mut terms = vec![(first, groups.next().unwrap_or_default().to_vec())];
    for group in groups {
        let (lead, rest) =
            group.split_first().ok_or_else(|| Diagnostic::new("a game or a position must follow `+`"))?;
        let is_numbers =
            !looks_like_code(lead) && plain_text(lead).chars().all(|c| "0123456789()[],_^*+ eEx".contains(c));
        // A label or a text, since a game would need positions after it.
        let is_word = rest.is_empty() && !lead.contains([':', '>', '.']) && find_entry(lead).is_none();
        let is_position = is_numbers || is_word || is_drawing(lead);
        match terms.last_mut() {
            Some((_, positions)) if is_position => positions.extend_from_slice(group),
            _ => terms.push((lead, rest.to_vec())),
        }
    }
    Ok(terms)
}

pub fn components(words: &[String], games: &[Game], game: usize) -> Result<Vec<Component>, Halt> {
    Ok(read_positions(&games[game], words, &System)?.into_iter().map(|position| Component { game, position }).collect())
}
