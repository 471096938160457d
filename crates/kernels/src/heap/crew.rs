//! Shares independent jobs among threads.

use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

use sprague_core::budget::Stop;

/// Does `work` for each job, on this thread and on as many more as the system gives, up to `threads` in all.
pub fn share_out<J>(
    threads: usize,
    jobs: impl ExactSizeIterator<Item = J> + Send,
    work: impl Fn(J) -> Result<(), Stop> + Sync,
) -> Result<(), Stop> {
    let (threads, jobs) = (threads.min(jobs.len()), Mutex::new(jobs));
    let next = || jobs.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || std::iter::from_fn(next).try_for_each(&work);
    thread::scope(|scope| {
        let helpers: Vec<_> = (1..threads).flat_map(|_| thread::Builder::new().spawn_scoped(scope, drain)).collect();
        let own = drain();
        helpers.into_iter().fold(own, |all, helper| all.and(helper.join().unwrap_or_else(|e| panic::resume_unwind(e))))
    })
}
