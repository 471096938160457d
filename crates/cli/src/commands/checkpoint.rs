//! `--checkpoint`: grows a table in slices of time, and saves it after each.

use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::Args;
use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Diagnostic, Halt};
use sprague_kernels::heap::CheckpointError;
use sprague_proof::law::Measure;
use sprague_solver::Solver;

use crate::commands::limits::{clear_progress, deferring_interrupt};
use crate::commands::options::seconds;
use crate::files::open_to_extend;

#[derive(Args)]
pub struct CheckpointArguments {
    /// Save the work in this file, now and then and on Ctrl-C or SIGTERM; the same command resumes or extends it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    /// The time between two saves
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds, requires = "checkpoint")]
    save_every: Duration,
}

fn note(message: &str) {
    clear_progress();
    crate::commands::note(message);
}

fn refusal(path: &Path, cause: impl Display) -> Diagnostic {
    Diagnostic::new(format!("cannot use `{}`: {cause}", path.display()))
}

/// The lock lasts as long as the file is open, so a killed run leaves none behind.
fn open_locked(path: &Path) -> Result<File, Diagnostic> {
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return Err(refusal(path, "a checkpoint must be a regular file"));
    }
    let file = open_to_extend(path).map_err(|error| refusal(path, error))?;
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => {
            refusal(path, "another run is using it").help("wait for that run, or name another file")
        }
        TryLockError::Error(error) => refusal(path, error),
    })?;
    // A new file survives a loss of power only once its folder is synced, which not every system can do.
    let _ = path.canonicalize().and_then(|path| File::open(path.with_file_name("."))?.sync_all());
    Ok(file)
}

/// Leaves the solver with a table of `len` heaps, or with a proved law, and the file with all that was computed.
/// With no `len`, it goes on until there is a period.
pub fn grow(
    solver: &mut Solver,
    (measure, len): (Measure, Option<usize>),
    arguments: &CheckpointArguments,
    budget: &Budget,
) -> Result<(), Halt> {
    let (Some(path), mut interval) = (&arguments.checkpoint, arguments.save_every) else { return Ok(()) };
    let mut table = solver.saved_table(measure, budget)?;
    let no_period = || {
        Diagnostic::new("a checkpoint serves the search for a period, and no table can prove one of this game")
            .help("leave out --checkpoint, or use it with `sprague table`")
    };
    let len = len.or(table.can_prove_period().then_some(usize::MAX)).ok_or_else(no_period)?;
    let mut checkpoint = match table.open(open_locked(path)?, budget) {
        Ok(opened) => opened,
        Err(CheckpointError::Stopped(stop)) => return Err(stop.into()),
        Err(error @ CheckpointError::OtherGame) => {
            return Err(refusal(path, error).help("misere play and --outcomes may need files of their own too").into());
        }
        Err(error) => {
            return Err(refusal(path, error).help("the file is unchanged; name another to start anew").into());
        }
    };
    deferring_interrupt(|| {
        if let saved @ 1.. = table.safe {
            note(&format!("note: resuming with {saved} heaps from `{}`", path.display()));
        }
        loop {
            let (grown, before) = (table.grow(len, &budget.within(interval)), table.safe);
            let saved = table.save(&mut checkpoint);
            let safe = format!("`{}` holds {} heaps", path.display(), table.safe);
            if let Err(error) = saved {
                let fault = Diagnostic::new(format!("cannot save the checkpoint: {error}"));
                return Err(fault
                    .help(format!("{safe}; once there is room, the same command goes on from there"))
                    .into());
            }
            let outcome = match grown {
                Err(Halt::Stop(Stop::Time)) if budget.check().is_ok() => {
                    // A kernel that is stopped too soon may have nothing to show.
                    if table.safe == before {
                        interval = interval.saturating_mul(2);
                    }
                    continue;
                }
                Err(Halt::Stop(Stop::Time)) => Err(budget.check().err().unwrap_or(Stop::Memory).into()),
                other => other,
            };
            return outcome.inspect_err(|_| note(&format!("note: {safe}, and the same command goes on from there")));
        }
    })
}
