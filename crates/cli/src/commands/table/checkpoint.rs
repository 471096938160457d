//! `sprague table --checkpoint`: grows a table in slices of time, and saves it after each.

use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::path::Path;
use std::time::Duration;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Diagnostic, Halt};
use sprague_kernels::heap::{Checkpoint, CheckpointError};
use sprague_proof::law::Measure;
use sprague_solver::Solver;

use crate::commands::limits::{clear_progress, deferring_interrupt};
use crate::files::open_to_extend;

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
pub fn grow(
    solver: &mut Solver,
    (measure, len): (Measure, usize),
    (path, mut interval): (&Path, Duration),
    budget: &Budget,
) -> Result<(), Halt> {
    let mut table = solver.saved_table(measure, budget)?;
    let (mut checkpoint, values) = match Checkpoint::open(open_locked(path)?, &table.identity, budget) {
        Ok(opened) => opened,
        Err(CheckpointError::Stopped(stop)) => return Err(stop.into()),
        Err(error @ CheckpointError::OtherGame) => {
            return Err(refusal(path, error).help("misere play and --outcomes may need files of their own too").into());
        }
        Err(error) => {
            return Err(refusal(path, error).help("the file is unchanged; name another to start anew").into());
        }
    };
    table.resume(values, budget)?;
    deferring_interrupt(|| {
        if let saved @ 1.. = checkpoint.saved() {
            note(&format!("note: resuming with {} heaps from `{}`", table.heaps_in(saved), path.display()));
        }
        loop {
            let (grown, before) = (table.grow(len, &budget.within(interval)), checkpoint.saved());
            let saved = checkpoint.save(table.values()?);
            let safe = format!("`{}` holds {} heaps", path.display(), table.heaps_in(checkpoint.saved()));
            if let Err(error) = saved {
                let fault = Diagnostic::new(format!("cannot save the checkpoint: {error}"));
                return Err(fault
                    .help(format!("{safe}; once there is room, the same command goes on from there"))
                    .into());
            }
            let outcome = match grown {
                Err(Halt::Stop(Stop::Time)) if budget.check().is_ok() => {
                    // A kernel that is stopped too soon may have nothing to show.
                    if checkpoint.saved() == before {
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
