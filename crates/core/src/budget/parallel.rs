//! Work on several threads. Where the host refuses a thread, the others do its part.

use std::sync::{Mutex, PoisonError};

use super::{Budget, Spawn, Stop};

impl Budget {
    /// Runs `lead`, and waits for all jobs that it starts.
    pub fn scope<'a, T>(&self, lead: impl FnOnce(Spawn<'_, 'a>) -> T) -> T {
        let (mut lead, mut result) = (Some(lead), None);
        self.host.scope(&mut |spawn| result = lead.take().map(|lead| lead(spawn)));
        result.expect("a host runs the lead once")
    }

    /// Does `work` for each job, on up to `threads` threads, of which this is one. Each ends at its first failure.
    pub fn share_out<J>(
        &self,
        threads: usize,
        jobs: impl ExactSizeIterator<Item = J> + Send,
        work: impl Fn(J) -> Result<(), Stop> + Sync,
    ) -> Result<(), Stop> {
        let (threads, jobs, failure) = (threads.min(jobs.len()), Mutex::new(jobs), std::sync::OnceLock::new());
        let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
        let drain = || _ = std::iter::from_fn(next).try_for_each(&work).map_err(|stop| failure.set(stop));
        self.scope(|spawn| {
            (1..threads).for_each(|_| _ = spawn(Box::new(drain)));
            drain();
        });
        failure.into_inner().map_or(Ok(()), Err)
    }
}
