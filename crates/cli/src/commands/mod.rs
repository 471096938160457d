//! The program: one file for each command, and the only place with terminals, signals and files.

mod batch;
mod checkpoint;
mod completions;
mod count;
mod export;
mod games;
mod input;
mod judge;
mod laws;
mod limits;
mod misere;
mod options;
mod play;
mod plot;
mod problem;
mod prompt;
mod settings;
mod solve;
mod stress;
mod survey;
mod table;
mod undecided;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use sprague_core::budget::Stop;
use sprague_core::game::{Diagnostic, Game, Halt};
use sprague_render::{Withheld, diagnostic_text};
use sprague_solver::{Failure, Undecided};

use self::undecided::{undecided_text, withheld_text};

/// Solves impartial games: who wins, how, and the law behind it.
///
/// Every answer says whether it is computed, proved or conjectured. A conjecture is the answer only with --guess.
#[derive(Parser)]
#[command(name = "sprague", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    shared: options::Shared,
}

const AFTER_HELP: &str = "\
A GAME is a name (nim), a code (0.77), a set (sub:3,5), rules ('n -> n - k for k in 1..3'), a file of rules,
or a game on a graph file (graph:FILE, hackenbush:FILE, node-kayles:FILE).

Exit status: 0 answered, 1 refuted, 2 bad input, 3 undecided, 130 interrupted.";

#[derive(Subcommand)]
enum Command {
    Solve(solve::Arguments),
    Table(table::Arguments),
    #[command(flatten)]
    Laws(laws::Command),
    Count(count::Arguments),
    Quotient(misere::QuotientArguments),
    Genus(misere::GenusArguments),
    Plot(plot::Arguments),
    Survey(survey::Arguments),
    Play(play::Arguments),
    Games(games::Arguments),
    Export(export::Arguments),
    Stress(Box<stress::Arguments>),
    Judge(judge::Arguments),
    Completions(completions::Arguments),
}

impl Command {
    /// Not one that waits for a person, or has processes of its own to end.
    fn may_be_cut_short(&self) -> bool {
        matches!(
            self,
            Self::Solve(_)
                | Self::Table(_)
                | Self::Laws(_)
                | Self::Count(_)
                | Self::Quotient(_)
                | Self::Genus(_)
                | Self::Judge(_)
                | Self::Plot(_)
                | Self::Export(_)
        )
    }
}

const UNDECIDED: u8 = 3;

/// Why a command ends with a status other than 0.
enum Exit {
    Failed(Failure),
    Output(io::Error),
    /// The refutation is the command's output.
    Refuted,
    /// All that is known is a conjecture, and none was asked for.
    Withheld(Withheld),
}

impl From<Failure> for Exit {
    fn from(failure: Failure) -> Self {
        Exit::Failed(failure)
    }
}

impl From<Halt> for Exit {
    fn from(halt: Halt) -> Self {
        Exit::Failed(halt.into())
    }
}

impl From<Diagnostic> for Exit {
    fn from(fault: Diagnostic) -> Self {
        Exit::Failed(fault.into())
    }
}

impl From<io::Error> for Exit {
    fn from(error: io::Error) -> Self {
        Exit::Output(error)
    }
}

pub fn main() -> ExitCode {
    run(std::env::args_os().collect(), None).into()
}

/// Gives the exit status.
pub fn run(arguments: Vec<std::ffi::OsString>, cluster: Option<survey::Cluster>) -> u8 {
    let Cli { command, shared } = match Cli::try_parse_from(input::arguments(arguments)) {
        Ok(cli) => cli,
        Err(usage) if usage.use_stderr() => {
            let _ = usage.print();
            return 2;
        }
        Err(help) => return report(help.print().and_then(|()| io::stdout().flush()).map_err(Exit::Output)),
    };
    if let Err(fault) = sprague_kernels::heap::allowed_backends() {
        return report(Err(fault.into()));
    }
    let limits = limits::Limits::start(&shared);
    let _backstop = limits.enforce(command.may_be_cut_short());
    let (budget, mut out) = (&limits.budget, BufWriter::with_capacity(1 << 16, limits.guarding(io::stdout().lock())));
    let ran = match command {
        Command::Solve(arguments) => solve::run(&arguments, &shared, budget, &mut out),
        Command::Table(arguments) => table::run(&arguments, &shared, budget, &mut out),
        Command::Laws(command) => laws::run(&command, &shared, budget, &mut out),
        Command::Count(arguments) => count::run(&arguments, &shared, budget, &mut out),
        Command::Quotient(arguments) => misere::quotient(&arguments, &shared, budget, &mut out),
        Command::Genus(arguments) => misere::genus(&arguments, &shared, budget, &mut out),
        Command::Plot(arguments) => plot::run(&arguments, &shared, budget),
        Command::Survey(arguments) => survey::run(&arguments, &shared, cluster, budget, &mut out),
        Command::Play(arguments) => play::run(&arguments, &shared, budget, &mut out),
        Command::Completions(arguments) => completions::run(&arguments, Cli::command(), &mut out),
        Command::Games(arguments) => games::run(&arguments, &shared, budget, &mut out),
        Command::Export(arguments) => export::run(&arguments, &shared, budget, &mut out),
        Command::Stress(arguments) => stress::run(&arguments, &shared, budget, &mut out),
        Command::Judge(arguments) => judge::run(&arguments, budget, &mut out),
    };
    let flushed = out.flush();
    limits.clear_progress();
    report(ran.and(flushed.map_err(Exit::Output)))
}

/// Tells of a failure, and gives the exit status.
fn report(ran: Result<(), Exit>) -> u8 {
    let (status, message) = match ran {
        Ok(()) => return 0,
        Err(Exit::Refuted) => return 1,
        Err(Exit::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => return 0,
        Err(Exit::Output(error)) => (2, format!("error: cannot write the output: {error}")),
        Err(Exit::Failed(Failure::Input(fault))) => (2, diagnostic_text(&fault, shows_colour(&io::stderr()))),
        Err(Exit::Failed(Failure::Undecided(Undecided { stop: Some(Stop::Interrupted), .. }))) => {
            (limits::interrupted_status(), Stop::Interrupted.to_string())
        }
        Err(Exit::Failed(Failure::Undecided(undecided))) => (UNDECIDED, undecided_text(&undecided)),
        Err(Exit::Withheld(withheld)) => (UNDECIDED, withheld_text(&withheld)),
    };
    note(&message);
    status
}

fn shows_colour(stream: &impl IsTerminal) -> bool {
    let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    stream.is_terminal() && !is_refused && std::env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// Tells of the guesses that were made in reading the game.
fn note_remarks(game: &Game) {
    let remarks = game.rules.notation().into_iter().flat_map(|notation| notation.remarks());
    remarks.for_each(|remark| note(&format!("note: {remark}")));
}

/// Writes a line to stderr. If that is closed, there is nobody left to tell.
fn note(message: &str) {
    let _ = writeln!(io::stderr(), "{message}");
}
