//! A child process and its descendants, none of which outlives this value.

use std::io;
use std::process::{Child, Command, ExitStatus};

pub struct Family {
    child: Option<Child>,
    watch: system::Watch,
}

impl Family {
    pub fn start(command: &mut Command) -> io::Result<Family> {
        let watch = system::Watch::start(command);
        Ok(Family { child: Some(command.spawn()?), watch })
    }

    /// Whether the child has exited, or this process has been told to.
    pub fn has_ended(&mut self) -> bool {
        self.child.as_mut().is_none_or(|child| self.watch.has_ended(child))
    }

    /// Kills whatever still runs, and tells how the child ended.
    pub fn end(&mut self) -> Option<ExitStatus> {
        let mut child = self.child.take()?;
        self.watch.kill_group(&child);
        let _ = child.kill();
        let status = child.wait().ok();
        self.watch.finish();
        status
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.end();
    }
}

#[cfg(unix)]
mod system {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::sync::atomic::Ordering::SeqCst;
    use std::sync::atomic::{AtomicBool, AtomicUsize};
    use std::sync::{Arc, LazyLock};

    use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
    use signal_hook::consts::{SIGHUP, SIGQUIT, SIGTERM};
    use signal_hook::{flag, low_level};

    use crate::commands::limits::is_ignored;

    /// Signals that would end this process wait while it has a child to end first.
    struct Signals {
        is_childless: Arc<AtomicBool>,
        pending: Arc<AtomicUsize>,
    }

    static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
        let signals = Signals { is_childless: Arc::new(true.into()), pending: Arc::default() };
        for signal in [SIGTERM, SIGHUP, SIGQUIT].into_iter().filter(|&signal| !is_ignored(signal)) {
            let _ = flag::register_conditional_default(signal, signals.is_childless.clone());
            let _ = flag::register_usize(signal, signals.pending.clone(), signal as usize);
        }
        // Descendants that leave the group become children of this process once their parents are gone.
        #[cfg(target_os = "linux")]
        let _ = process::set_child_subreaper(Some(process::getpid()));
        signals
    });

    pub struct Watch {
        /// Children that are not the program's: a shell may have handed them down.
        strangers: Vec<Pid>,
    }

    /// Known on Linux only.
    fn children() -> Vec<Pid> {
        let own = std::process::id().to_string();
        let listed = std::fs::read_to_string(format!("/proc/self/task/{own}/children"));
        let ids = listed.unwrap_or_else(|_| {
            let states = std::fs::read_dir("/proc").into_iter().flatten().flatten();
            let states = states.filter_map(|entry| std::fs::read_to_string(entry.path().join("stat")).ok());
            let child = |state: String| {
                let parent = state.rsplit_once(") ")?.1.split(' ').nth(1)?;
                (parent == own).then(|| state.split(' ').next().map(|id| format!("{id} ")))?
            };
            states.filter_map(child).collect()
        });
        ids.split_whitespace().filter_map(|id| Pid::from_raw(id.parse().ok()?)).collect()
    }

    impl Watch {
        pub fn start(command: &mut Command) -> Watch {
            command.process_group(0);
            SIGNALS.is_childless.store(false, SeqCst);
            Watch { strangers: children() }
        }

        /// It leaves the child unreaped, so that no other group can take its number.
        pub fn has_ended(&self, child: &mut Child) -> bool {
            let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
            SIGNALS.pending.load(SeqCst) != 0
                || !matches!(process::waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None))
        }

        pub fn kill_group(&self, child: &Child) {
            let _ = process::kill_process_group(Pid::from_child(child), Signal::KILL);
        }

        pub fn finish(&mut self) {
            while let Some(orphan) = children().into_iter().find(|child| !self.strangers.contains(child)) {
                if process::kill_process(orphan, Signal::KILL).is_err()
                    || process::waitpid(Some(orphan), WaitOptions::empty()).is_err()
                {
                    self.strangers.push(orphan);
                }
            }
            self.release();
        }

        fn release(&self) {
            SIGNALS.is_childless.store(true, SeqCst);
            if let signal @ 1.. = SIGNALS.pending.load(SeqCst) {
                let _ = low_level::emulate_default_handler(signal as i32);
            }
        }
    }

    impl Drop for Watch {
        fn drop(&mut self) {
            self.release();
        }
    }
}

/// Elsewhere only the child itself is ended.
#[cfg(not(unix))]
mod system {
    use std::process::{Child, Command};

    pub struct Watch;

    impl Watch {
        pub fn start(_: &mut Command) -> Watch {
            Watch
        }

        pub fn has_ended(&self, child: &mut Child) -> bool {
            !matches!(child.try_wait(), Ok(None))
        }

        pub fn kill_group(&self, _: &Child) {}

        pub fn finish(&mut self) {}
    }
}
