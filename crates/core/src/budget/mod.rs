//! Limits on work, time and memory, interruption and progress: the one way in which engines meet the outside.

mod host;
mod parallel;
mod work;

pub use host::{Entry, Host, Job, Spawn, deeper};
pub use work::{Meter, Work};

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

/// Reading the process's memory costs a system call, so it is done only after this much work, or this many checks.
const MEMORY_POLL: Work = Work::millis(4);
const CHECKS_PER_POLL: u64 = 256;
/// Allocations below this size are left to the periodic poll.
const SMALL_ALLOCATION: u64 = 1 << 20;

pub const MOST_THREADS: usize = 1024;

/// Why an engine stopped before it had an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error("the time limit was reached")]
    Time,
    #[error("the limit on effort was reached")]
    Effort,
    #[error("the memory limit was reached")]
    Memory,
    #[error("during play, a number grew too large to hold or to factor")]
    Digits,
    #[error("play can go on for ever")]
    Endless,
    #[error("interrupted")]
    Interrupted,
}

/// How far a long computation has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub done: u64,
    pub total: Option<u64>,
}

type Watch = Arc<dyn Fn() -> bool + Send + Sync>;
type Observer = Arc<dyn Fn(&Budget) + Send + Sync>;
type ProgressSink = Arc<dyn Fn(Progress) + Send + Sync>;
type NoticeSink = Arc<dyn Fn(&str) + Send + Sync>;

/// What a computation may spend. Clones share the count of work, the interrupt flag and the sinks.
#[derive(Clone)]
pub struct Budget {
    host: &'static dyn Host,
    deadline: Option<Duration>,
    /// Ends the work like the deadline, but plans do not allow for it.
    cutoff: Option<Duration>,
    spent: Arc<AtomicU64>,
    /// The count of work at which this budget ends.
    work_end: Option<u64>,
    /// The count at which the whole task gives up, of which this budget may be a share.
    task_end: Option<u64>,
    /// The user's limit on work, which each renewal gets afresh.
    effort: Work,
    /// `None` stands for what suits the machine. That takes several files to find out, and quick work never asks.
    memory: Option<u64>,
    threads: Option<usize>,
    interrupt: Arc<AtomicBool>,
    /// The work since the last look at the memory, with a share for each check.
    unpolled: Arc<AtomicU64>,
    progress: Option<ProgressSink>,
    notices: Option<NoticeSink>,
    watch: Option<Watch>,
    observer: Option<Observer>,
}

impl Budget {
    /// No limits, and a host with no clock, threads or files.
    pub fn unlimited() -> Self {
        Budget {
            host: &host::Bare,
            deadline: None,
            cutoff: None,
            spent: Arc::default(),
            work_end: None,
            task_end: None,
            effort: Work::ENDLESS,
            memory: Some(u64::MAX),
            threads: Some(1),
            interrupt: Arc::default(),
            unpolled: Arc::default(),
            progress: None,
            notices: None,
            watch: None,
            observer: None,
        }
    }

    /// No limit on time, the default one on memory, and every core.
    pub fn on(host: &'static dyn Host) -> Self {
        Budget { host, memory: None, threads: None, ..Budget::unlimited() }
    }

    /// This budget, ending `time` from now unless it ends sooner already.
    pub fn within(&self, time: Duration) -> Self {
        let deadline = [self.deadline, self.host.now().checked_add(time)];
        Budget { deadline: deadline.into_iter().flatten().min(), ..self.clone() }
    }

    /// This budget, ending after `work` more unless it ends sooner already.
    pub fn allowing(&self, work: Work) -> Self {
        let ends = [self.work_end, self.spent.load(Relaxed).checked_add(work.0).filter(|_| work != Work::ENDLESS)];
        Budget { work_end: ends.into_iter().flatten().min(), ..self.clone() }
    }

    /// This budget if it has a limit on time or effort, and else one that allows `default`.
    pub fn or_allowing(&self, default: Work) -> Self {
        if self.left().is_some() { self.clone() } else { self.allowing(default).for_whole_task() }
    }

    fn for_whole_task(self) -> Self {
        Budget { task_end: self.work_end, ..self }
    }

    /// This budget with a new clock and a new count of work: it ends `time` from now, or never.
    pub fn renewed(&self, time: Option<Duration>) -> Self {
        let fresh = Budget { deadline: None, cutoff: None, spent: Arc::default(), work_end: None, ..self.clone() };
        time.map_or(fresh.clone(), |time| fresh.within(time)).allowing(self.effort).for_whole_task()
    }

    /// A budget that is shared out as if it had all of `work`, and is cut off if this one's time ends sooner.
    pub fn granting(&self, work: Work) -> Self {
        Budget { cutoff: self.cutoff.into_iter().chain(self.deadline).min(), ..self.renewed(None).allowing(work) }
    }

    /// This budget, with a fraction of the time and of the work that are left.
    pub fn share(&self, fraction: f32) -> Self {
        let work = self.work_left().map_or(Work::ENDLESS, |left| left.scaled(fraction));
        let share = self.allowing(work);
        self.time_left().map_or(share.clone(), |left| share.within(left.mul_f32(fraction)))
    }

    pub fn with_effort(self, effort: Work) -> Self {
        Budget { effort, ..self }.allowing(effort).for_whole_task()
    }

    /// Caps the resident memory of the whole process.
    pub fn with_memory(self, bytes: u64) -> Self {
        Budget { memory: Some(bytes), ..self }
    }

    pub fn with_threads(self, threads: usize) -> Self {
        Budget { threads: Some(threads.clamp(1, MOST_THREADS)), ..self }
    }

    /// Work stops soon after `interrupt` is set.
    pub fn with_interrupt(self, interrupt: Arc<AtomicBool>) -> Self {
        Budget { interrupt, ..self }
    }

    /// Work stops, in all threads, once `stop_is_wanted` says so in one of them.
    pub fn with_watch(self, stop_is_wanted: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Budget { watch: Some(Arc::new(stop_is_wanted)), ..self }
    }

    /// Each check shows the observer the budget that it is made on.
    pub fn with_observer(self, observer: impl Fn(&Budget) + Send + Sync + 'static) -> Self {
        Budget { observer: Some(Arc::new(observer)), ..self }
    }

    pub fn with_progress(self, sink: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Budget { progress: Some(Arc::new(sink)), ..self }
    }

    /// Notices tell a person who is waiting what is known so far.
    pub fn with_notices(self, sink: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Budget { notices: Some(Arc::new(sink)), ..self }
    }

    pub fn host(&self) -> &'static dyn Host {
        self.host
    }

    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| self.host.cores().min(MOST_THREADS))
    }

    pub fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(|| self.host.memory_limit())
    }

    pub fn memory_left(&self) -> u64 {
        self.memory().saturating_sub(self.host.memory_used())
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_sub(self.host.now()))
    }

    fn work_left(&self) -> Option<Work> {
        self.work_end.map(|end| Work(end.saturating_sub(self.spent.load(Relaxed))))
    }

    /// About how much can still be done; `None` if nothing limits it.
    pub fn left(&self) -> Option<Work> {
        self.work_left().into_iter().chain(self.time_left().map(Work::from)).min()
    }

    /// The work that has been counted since the last renewal.
    pub fn spent(&self) -> Work {
        Work(self.spent.load(Relaxed))
    }

    /// The count of work at which the task gives up, if a limit on effort or a default one is in force.
    pub fn task_end(&self) -> Option<Work> {
        self.task_end.map(Work)
    }

    /// Counts work that has been done.
    pub fn record(&self, work: Work) {
        // No one task is this long, and the count stays far from wrapping.
        const LONGEST_TASK: Work = Work::seconds(1 << 12);
        self.spent.fetch_add(work.min(LONGEST_TASK).0, Relaxed);
        self.unpolled.fetch_add(work.min(LONGEST_TASK).0, Relaxed);
    }

    /// Counts the work, and fails once a limit is reached.
    pub fn charge(&self, work: Work) -> Result<(), Stop> {
        self.record(work);
        self.check()
    }

    /// Fails once a limit is reached. It may read the clock, so inner loops go through a [`Meter`].
    pub fn check(&self) -> Result<(), Stop> {
        if let Some(observer) = &self.observer {
            observer(self);
        }
        if self.watch.as_ref().is_some_and(|stop_is_wanted| stop_is_wanted()) {
            self.interrupt.store(true, Relaxed);
        }
        if self.interrupt.load(Relaxed) {
            return Err(Stop::Interrupted);
        }
        if self.work_left() == Some(Work(0)) {
            return Err(Stop::Effort);
        }
        if self.deadline.into_iter().chain(self.cutoff).min().is_some_and(|end| self.host.now() >= end) {
            return Err(Stop::Time);
        }
        if self.unpolled.fetch_add(MEMORY_POLL.0 / CHECKS_PER_POLL, Relaxed) >= MEMORY_POLL.0 {
            self.unpolled.store(0, Relaxed);
            self.room_for(0)?;
        }
        Ok(())
    }

    /// Asks leave to allocate `bytes` more.
    pub fn admit(&self, bytes: u64) -> Result<(), Stop> {
        if bytes < SMALL_ALLOCATION { Ok(()) } else { self.room_for(bytes) }
    }

    /// Makes room for `extra` more items, or fails instead of passing the limit or aborting.
    pub fn reserve<T>(&self, items: &mut Vec<T>, extra: usize) -> Result<(), Stop> {
        if items.capacity() - items.len() >= extra {
            return Ok(());
        }
        let growth = extra.max(items.len() / 4).max(8);
        self.admit((growth as u64).saturating_mul(size_of::<T>() as u64))?;
        items.try_reserve_exact(growth).map_err(|_| Stop::Memory)
    }

    pub fn report(&self, progress: Progress) {
        if let Some(sink) = &self.progress {
            sink(progress);
        }
    }

    pub fn notify(&self, notice: impl FnOnce() -> String) {
        if let Some(sink) = &self.notices {
            sink(&notice());
        }
    }

    pub fn meter(&self) -> Meter<'_> {
        Meter::new(self)
    }

    fn room_for(&self, bytes: u64) -> Result<(), Stop> {
        if self.memory() == u64::MAX {
            return Ok(());
        }
        if self.host.memory_used().saturating_add(bytes) > self.memory() { Err(Stop::Memory) } else { Ok(()) }
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("time_left", &self.time_left())
            .field("memory", &self.memory())
            .field("threads", &self.threads())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grant_is_planned_with_in_full_and_ends_with_its_giver() {
        let share = |giver: Duration| Budget::unlimited().within(giver).granting(Work::seconds(100)).share(0.5);
        let second = Duration::from_secs(1);
        assert_eq!(share(second).left(), Some(Work::seconds(50)));
        assert_eq!((share(second).check(), share(Duration::ZERO).check()), (Ok(()), Err(Stop::Time)));
    }
}
