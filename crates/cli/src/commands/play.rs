//! `sprague play`

use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use clap::Args;
use sprague_core::budget::Budget;
use sprague_core::game::Diagnostic;
use sprague_core::syntax::plain_text;
use sprague_render::{SolvedSum, Withheld};
use sprague_solver::{Failure, Options};

use super::Exit;
use super::input::Lines;
use super::options::{Format, Shared};
use super::solve::{games_of, sum_of, terms};
use crate::play::{Advice, Match, Player, text as say};

const MOVES_LISTED: usize = 12;

/// Play against the solver, with hints and undo
#[derive(Args)]
#[command(after_help = "\
A limit on effort or time holds for each move.

Examples:
  sprague play nim 3 5 7
  sprague play nim 3 + kayles 7 --first computer
  sprague play cram 4x5")]
pub struct Arguments {
    /// A name, a code, a set, rules, a file of rules, or a game on a graph file
    game: String,
    /// The components of the sum; `+ GAME` goes on with another game
    #[arg(value_name = "POSITION", allow_negative_numbers = true)]
    positions: Vec<String>,
    /// Who starts
    #[arg(long, value_name = "WHO", value_enum, ignore_case = true, default_value = "human")]
    first: Player,
}

pub fn run(arguments: &Arguments, shared: &Shared, budget: &Budget, out: &mut dyn Write) -> Result<(), Exit> {
    if shared.format != Format::Text {
        return Err(Diagnostic::new("a match is played in text").help("programs can use `solve --batch`").into());
    }
    let terms = terms(&arguments.game, &arguments.positions)?;
    let games = games_of(&terms, shared, budget)?;
    let sum = sum_of(&terms, &games, "give it after the game")?;
    let play = Match::new(games, sum, arguments.first, shared.options(), budget)?;
    write!(out, "{}", say::opening(&play))?;
    Dialogue { play, options: shared.options(), budget, time_limit: shared.time_limit, lines: None, out }.run()
}

struct Dialogue<'a> {
    play: Match,
    options: Options,
    budget: &'a Budget,
    time_limit: Option<Duration>,
    /// Opened late, since that waits for the first line.
    lines: Option<Lines>,
    out: &'a mut dyn Write,
}

impl Dialogue<'_> {
    /// Each step has the whole time limit, and the time that a person takes to think is not counted.
    fn budget(&self) -> Budget {
        self.budget.renewed(self.time_limit)
    }

    fn run(&mut self) -> Result<(), Exit> {
        loop {
            write!(self.out, "\n{}", say::position(&self.play))?;
            self.out.flush()?;
            let goes_on = match (self.play.result(&self.budget.renewed(None))?, self.play.turn) {
                (Some((winner, ending)), _) => {
                    write!(self.out, "{}", say::result(&self.play, winner, ending))?;
                    winner == Player::Computer && self.play.can_undo() && self.second_chance()?
                }
                (None, Player::Human) => self.human_turn()?,
                (None, Player::Computer) => self.computer_turn().map(|()| true)?,
            };
            if !goes_on {
                return Ok(());
            }
        }
    }

    fn computer_turn(&mut self) -> Result<(), Exit> {
        let advice = self.play.advice(&self.budget())?;
        if let Some(withheld) = self.withheld(&advice) {
            return Err(Exit::Withheld(withheld));
        }
        let found = self.play.best_move(&advice, &self.budget.renewed(None))?;
        write!(self.out, "{}", say::reply(&self.play, &advice, &found))?;
        self.play.make(&found);
        Ok(())
    }

    /// Answers commands until the position changes. Says whether the match goes on.
    fn human_turn(&mut self) -> Result<bool, Exit> {
        while let Some(line) = self.ask()? {
            let budget = &self.budget();
            let answer = match command(&line).as_str() {
                "" => String::new(),
                "quit" | "exit" => break,
                "help" | "?" => say::HELP.to_owned(),
                "rules" => say::rules(&self.play),
                "undo" if self.play.undo() => return Ok(true),
                "undo" => "You have no move to take back.\n".to_owned(),
                "hint" => self.hint(budget)?,
                "moves" => self.legal_moves(budget)?,
                _ => match self.play.read_move(&line, budget).map_err(Failure::from)? {
                    Ok(found) => {
                        self.play.make(&found);
                        return Ok(true);
                    }
                    Err(fault) => say::refusal(&fault),
                },
            };
            write!(self.out, "{answer}")?;
        }
        Ok(false)
    }

    fn withheld(&self, advice: &Advice) -> Option<Withheld> {
        let solution = advice.as_ref().ok().filter(|solution| !self.options.accepts(solution.evidence))?;
        Some(SolvedSum { games: &self.play.games, sum: &self.play.sum, solution }.withheld())
    }

    fn hint(&mut self, budget: &Budget) -> Result<String, Exit> {
        let advice = self.play.advice(budget)?;
        let advice = self.withheld(&advice).map_or(advice, |withheld| Err(withheld.undecided));
        Ok(say::hint(&self.play, &advice))
    }

    fn legal_moves(&mut self, budget: &Budget) -> Result<String, Exit> {
        let mut text = String::new();
        for component in 0..self.play.sum.len() {
            let sample = self.play.moves(component, MOVES_LISTED, budget)?;
            text += &say::moves(&self.play, component, sample);
        }
        Ok(text)
    }

    fn second_chance(&mut self) -> Result<bool, Exit> {
        writeln!(self.out, "Type undo to try another move, or anything else to end.")?;
        Ok(self.ask()?.is_some_and(|line| command(&line) == "undo") && self.play.undo())
    }

    /// A line from a pipe is echoed, as a terminal would do, so that the output reads as a dialogue.
    fn ask(&mut self) -> Result<Option<String>, Exit> {
        write!(self.out, "> ")?;
        self.out.flush()?;
        let lines = match &mut self.lines {
            Some(lines) => lines,
            None => self.lines.insert(Lines::new()),
        };
        let line = lines.next_line()?;
        if line.is_none() || !io::stdin().is_terminal() {
            writeln!(self.out, "{}", line.as_deref().unwrap_or("quit"))?;
        }
        Ok(line)
    }
}

fn command(line: &str) -> String {
    plain_text(line).trim().to_lowercase()
}
