//! The user's program as a process, with everything that it starts.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use sprague_core::budget::Budget;
use sprague_core::game::Diagnostic;
use sprague_solver::Failure;

use super::family::Family;
use crate::commands::limits::deferring_interrupt;
use crate::stress::{Ending, Run, Subject};

/// Debugging output is welcome, up to this.
const MOST_ERRORS: u64 = 64 << 20;
const KEPT_ERRORS: u64 = 2000;
const LONGEST_PAUSE: Duration = Duration::from_millis(5);

pub struct Program<'a> {
    pub command: &'a [OsString],
    pub timeout: Duration,
}

impl Subject for Program<'_> {
    fn timeout(&self) -> Duration {
        self.timeout
    }

    fn run(&mut self, input: &str, timeout: Duration, most_output: u64, budget: &Budget) -> Result<Run, Failure> {
        let unusable = |error: io::Error| Diagnostic::new(format!("cannot use a temporary file: {error}"));
        // Files cannot fill up and block as pipes do, and they are what judges give to programs.
        let streams = Streams::new(input).map_err(unusable)?;
        let mut command = Command::new(&self.command[0]);
        streams.connect(command.args(&self.command[1..])).map_err(unusable)?;
        let started = Instant::now();
        let ending = deferring_interrupt(|| -> Result<Ending, Failure> {
            let mut family = Family::start(&mut command).map_err(|error| self.unstarted(&error))?;
            let mut pause = Duration::from_micros(200);
            loop {
                budget.check()?;
                let (is_late, has_ended) = (started.elapsed() > timeout, family.has_ended());
                match () {
                    _ if length(&streams.output) > most_output || length(&streams.errors) > MOST_ERRORS => {
                        return Ok(Ending::Flooded);
                    }
                    _ if has_ended => return Ok(family.end().map_or(Ending::Finished, ending)),
                    _ if is_late => return Ok(Ending::TimedOut),
                    _ => std::thread::sleep(pause),
                }
                pause = LONGEST_PAUSE.min(pause * 3 / 2);
            }
        })?;
        budget.check()?;
        let errors_from = length(&streams.errors).saturating_sub(KEPT_ERRORS);
        let output = text(&streams.output, 0, most_output).map_err(unusable)?;
        let errors = text(&streams.errors, errors_from, KEPT_ERRORS).map_err(unusable)?;
        Ok(Run { ending, output, errors, time: started.elapsed() })
    }
}

impl Program<'_> {
    fn unstarted(&self, error: &io::Error) -> Diagnostic {
        let (path, name) = (Path::new(&self.command[0]), self.command[0].to_string_lossy());
        let fault = Diagnostic::new(format!("cannot run `{name}`: {error}"));
        match path.extension().and_then(|extension| extension.to_str()) {
            _ if name.contains(' ') && !path.exists() => fault.help("write the command after `--` without quotes"),
            Some("py") => fault.help(format!("write `-- python3 {name}`")),
            Some("cpp" | "cc" | "c" | "rs" | "java" | "go") => fault.help("compile it first, and name the executable"),
            _ if path.is_file() && !name.contains('/') => fault.help(format!("write `./{name}`")),
            _ => fault,
        }
    }
}

struct Streams {
    input: File,
    output: File,
    errors: File,
}

impl Streams {
    fn new(text: &str) -> io::Result<Streams> {
        let mut input = tempfile::tempfile()?;
        input.write_all(text.as_bytes())?;
        input.rewind()?;
        Ok(Streams { input, output: tempfile::tempfile()?, errors: tempfile::tempfile()? })
    }

    fn connect(&self, command: &mut Command) -> io::Result<()> {
        command.stdin(self.input.try_clone()?).stdout(self.output.try_clone()?).stderr(self.errors.try_clone()?);
        Ok(())
    }
}

fn length(file: &File) -> u64 {
    file.metadata().map_or(0, |about| about.len())
}

fn text(mut file: &File, from: u64, most: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.seek(SeekFrom::Start(from))?;
    file.take(most).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

fn ending(status: ExitStatus) -> Ending {
    match status.code() {
        Some(0) => Ending::Finished,
        Some(code) => Ending::Crashed(format!("exited with status {code}")),
        None => Ending::Crashed(format!(
            "was killed by {}",
            status.to_string().replace("signal:", "signal").replace(" (core dumped)", "")
        )),
    }
}
