//! Ctrl-C, and the signals with which a system asks a program to end.

use std::ffi::c_int;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

/// A shell reports a signal as this plus its number.
const SIGNALLED: u8 = 128;

/// Like the handlers that read it, it belongs to the whole process.
struct State {
    has_nothing_to_save: Arc<AtomicBool>,
    exits_on_ctrl_c: Arc<AtomicBool>,
    latest: Arc<AtomicUsize>,
}

static STATE: LazyLock<State> = LazyLock::new(|| State {
    has_nothing_to_save: Arc::new(true.into()),
    exits_on_ctrl_c: Arc::new(true.into()),
    latest: Arc::new((SIGINT as usize).into()),
});

/// Gives the flag that a deferred signal raises. If a handler cannot be set, its signal still ends the program.
pub fn listen() -> Arc<AtomicBool> {
    let interrupt = Arc::new(AtomicBool::new(false));
    let defer = |signal: c_int| {
        let _ = flag::register_usize(signal, STATE.latest.clone(), signal as usize);
        let _ = flag::register(signal, interrupt.clone());
    };
    let _ = flag::register_conditional_shutdown(SIGINT, c_int::from(SIGNALLED) + SIGINT, STATE.exits_on_ctrl_c.clone());
    let _ = flag::register(SIGINT, STATE.exits_on_ctrl_c.clone());
    defer(SIGINT);
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGTERM, SIGXFSZ};
        // `timeout` and a closing terminal send these twice, so a second one must not cut the save short.
        for signal in [SIGTERM, SIGHUP].into_iter().filter(|&signal| !is_ignored(signal)) {
            let _ = flag::register_conditional_default(signal, STATE.has_nothing_to_save.clone());
            defer(signal);
        }
        // Passing the limit on file sizes should be an error like a full disk, and by default it ends the process.
        let _ = flag::register(SIGXFSZ, Arc::default());
    }
    interrupt
}

/// As `nohup` leaves it. A handler would undo that.
#[cfg(unix)]
pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the current one.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current) == 0 && current.sa_sigaction == libc::SIG_IGN
    }
}

/// Lets work that has something to save stop in good order at a signal. A second Ctrl-C ends the program.
pub fn deferring_interrupt<T>(work: impl FnOnce() -> T) -> T {
    let end_at_once = |ends: bool| {
        STATE.has_nothing_to_save.store(ends, Relaxed);
        STATE.exits_on_ctrl_c.store(ends, Relaxed);
    };
    end_at_once(false);
    let result = work();
    end_at_once(true);
    result
}

pub fn has_nothing_to_save() -> bool {
    STATE.has_nothing_to_save.load(Relaxed)
}

/// The exit status of work that a signal has stopped.
pub fn interrupted_status() -> u8 {
    SIGNALLED + STATE.latest.load(Relaxed) as u8
}
