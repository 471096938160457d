//! Runs a survey on this machine's cores.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, PoisonError, RwLock};
use std::thread;
use std::time::Duration;

use sprague_core::budget::{Budget, Stop};
use sprague_core::game::{Diagnostic, Halt};

use super::Survey;

/// How often the calling thread shows progress and looks for an interruption.
const HEARTBEAT: Duration = Duration::from_millis(50);
/// As much as a main thread has, for which the limits on nesting are made.
const STACK_BYTES: usize = 8 << 20;

impl Survey {
    /// Analyses all games that are left, each on one thread.
    pub fn run_here(&self, budget: &Budget) -> Result<(), Halt> {
        let (abandoned, memory) = (Arc::new(AtomicBool::new(false)), RwLock::new(()));
        let shared = budget.clone().with_interrupt(abandoned.clone());
        let (sender, ended) = mpsc::channel();
        thread::scope(|scope| {
            for started in 0..budget.threads() {
                let (sender, shared, memory) = (sender.clone(), &shared, &memory);
                let work = move || sender.send(self.work(shared, memory)).unwrap_or_default();
                // If the system refuses a further thread, the rest do its work.
                if let (Err(error), 0) =
                    (thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work), started)
                {
                    return Err(Diagnostic::new(format!("cannot start a thread: {error}")).into());
                }
            }
            drop(sender);
            let halt = loop {
                match (ended.recv_timeout(HEARTBEAT), budget.check()) {
                    (Err(RecvTimeoutError::Disconnected), _) => return Ok(()),
                    (Ok(Err(halt)), _) => break halt,
                    (_, Err(Stop::Interrupted)) => break Stop::Interrupted.into(),
                    _ => budget.report(self.progress()),
                }
            };
            abandoned.store(true, Relaxed);
            Err(halt)
        })
    }

    fn work(&self, budget: &Budget, memory: &RwLock<()>) -> Result<(), Halt> {
        while let Some(index) = self.take() {
            if let Err(stop @ (Stop::Time | Stop::Interrupted)) = budget.check() {
                return Err(stop.into());
            }
            let job = self.job(index);
            let beside_others = memory.read().unwrap_or_else(PoisonError::into_inner);
            let (mut record, stop) = job.run(budget)?;
            drop(beside_others);
            // The limit is on the whole process, so another game may have been the cause.
            if stop == Some(Stop::Memory) && budget.threads() > 1 {
                let _alone = memory.write().unwrap_or_else(PoisonError::into_inner);
                record = job.run(budget)?.0;
            }
            self.accept(index, &record)?;
        }
        Ok(())
    }
}
