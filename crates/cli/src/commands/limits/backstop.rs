//! Ends the program when a limit is long past and nothing has noticed: a read or write that blocks, output without
//! end, or one step of an engine that is far larger than its meter knows.

use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

use sprague_core::budget::{Budget, Stop};
use sprague_solver::Undecided;

use super::clear_progress;
use super::signals::has_nothing_to_save;
use crate::commands::{UNDECIDED, note, undecided_text};

const TICK: Duration = Duration::from_millis(25);
/// An engine that stops by itself says how far it got, so it has two seconds for that. Counting ticks, not time,
/// keeps them for a program that was suspended.
const TICKS_OF_GRACE: u32 = 80;
const SPARE_MEMORY: u64 = 32 << 20;

/// Watches as long as it is held: the process may go on after a command, as Python's does.
#[must_use]
pub struct Backstop {
    _held: Sender<()>,
}

/// Watches the budget's memory, and with `in_time_too` its deadline.
pub fn start(budget: Budget, in_time_too: bool) -> Backstop {
    let (_held, released) = channel();
    let watch = move || {
        let mut ticks_overdue = 0;
        let stop = loop {
            if released.recv_timeout(TICK) != Err(RecvTimeoutError::Timeout) {
                return;
            }
            let is_overdue = in_time_too && budget.time_left() == Some(Duration::ZERO);
            ticks_overdue += u32::from(is_overdue && has_nothing_to_save());
            if ticks_overdue > TICKS_OF_GRACE {
                break Stop::Time;
            } else if budget.host().memory_used() > budget.memory().saturating_add(budget.memory() / 4 + SPARE_MEMORY) {
                break Stop::Memory;
            }
        };
        clear_progress();
        note(&undecided_text(&Undecided { stop: Some(stop), notes: Vec::new() }));
        std::process::exit(UNDECIDED.into())
    };
    // Without this thread, the engines still keep the limits.
    let _ = std::thread::Builder::new().stack_size(256 << 10).spawn(watch);
    Backstop { _held }
}
