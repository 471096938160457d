//! The budget of one call: its limits, Ctrl-C and the progress bar.

mod backstop;
mod bar;

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

pub use self::bar::clear_progress;
use super::options::Shared;
use crate::budget::Budget;

pub const INTERRUPTED: u8 = 130;
/// Shorter work shows no bar.
const BAR_DELAY: Duration = Duration::from_millis(700);

/// Whether Ctrl-C ends the program at once, instead of stopping the work through the budget.
/// Like the signal handlers that read it, it belongs to the whole process.
static EXITS_ON_INTERRUPT: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| Arc::new(AtomicBool::new(true)));

pub struct Limits {
    pub budget: Budget,
}

impl Limits {
    pub fn start(shared: &Shared) -> Self {
        let mut budget = Budget::of_machine();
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
        let interrupt = Arc::new(AtomicBool::new(false));
        // If a handler cannot be set, Ctrl-C still ends the program.
        let _ = flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), EXITS_ON_INTERRUPT.clone());
        for raised in [&*EXITS_ON_INTERRUPT, &interrupt] {
            let _ = flag::register(SIGINT, raised.clone());
        }
        // Passing the limit on file sizes should be an error like a full disk, and by default it ends the process.
        #[cfg(unix)]
        let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
        Limits { budget: budget.with_interrupt(interrupt) }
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

/// Lets work that has something to save stop in good order at the first Ctrl-C. A second one ends the program.
pub fn deferring_interrupt<T>(work: impl FnOnce() -> T) -> T {
    EXITS_ON_INTERRUPT.store(false, Relaxed);
    let result = work();
    EXITS_ON_INTERRUPT.store(true, Relaxed);
    result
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
