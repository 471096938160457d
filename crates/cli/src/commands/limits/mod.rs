//! The budget of one call: its limits, signals and the progress bar.

mod backstop;
mod bar;
mod signals;

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

pub use self::bar::clear_progress;
#[cfg(unix)]
pub use self::signals::is_ignored;
pub use self::signals::{deferring_interrupt, interrupted_status};
use sprague_core::budget::Budget;

use super::options::Shared;

/// Shorter work shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(700);

pub struct Limits {
    pub budget: Budget,
}

impl Limits {
    pub fn start(shared: &Shared) -> Self {
        let mut budget = sprague_system::budget();
        if let Some(bytes) = shared.memory_limit {
            budget = budget.with_memory(bytes);
        }
        if let Some(threads) = shared.threads {
            budget = budget.with_threads(threads);
        }
        if let Some(time) = shared.time_limit {
            budget = budget.within(time);
        }
        if let Some(effort) = shared.effort {
            budget = budget.with_effort(effort.into());
        }
        if io::stderr().is_terminal() {
            budget = budget.with_notices(|notice| {
                clear_progress();
                super::note(&format!("note: {notice}"));
            });
            let started = Instant::now();
            budget = budget.with_progress(move |progress| {
                if started.elapsed() >= BAR_DELAY {
                    bar::show(progress);
                }
            });
        }
        Limits { budget: budget.with_interrupt(signals::listen()) }
    }

    /// Ends the program once it is well past the memory limit, or with `in_time_too` well past the time limit.
    pub fn enforce(&self, in_time_too: bool) -> backstop::Backstop {
        backstop::start(self.budget.clone(), in_time_too)
    }

    pub fn clear_progress(&self) {
        clear_progress();
    }

    /// A writer that takes the bar away before anything is printed.
    pub fn guarding<'a>(&'a self, out: impl Write + 'a) -> impl Write + 'a {
        Guarded { limits: self, out }
    }
}

struct Guarded<'a, W> {
    limits: &'a Limits,
    out: W,
}

impl<W: Write> Write for Guarded<'_, W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.limits.clear_progress();
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
