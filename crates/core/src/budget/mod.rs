//! Limits on work, time and memory, interruption and progress: the one way in which engines meet the outside.

mod work;

pub use work::{Meter, Work};

use std::fmt;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

/// Reading the process's memory costs a system call, so it is done at most this often.
const MEMORY_POLL: Duration = Duration::from_millis(4);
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
type ProgressSink = Arc<dyn Fn(Progress) + Send + Sync>;
type NoticeSink = Arc<dyn Fn(&str) + Send + Sync>;

/// What a computation may spend. Clones share the count of work, the interrupt flag and the sinks.
#[derive(Clone)]
pub struct Budget {
    started: Instant,
    deadline: Option<Instant>,
    /// Ends the work like the deadline, but plans do not allow for it.
    cutoff: Option<Instant>,
    spent: Arc<AtomicU64>,
    /// The count of work at which this budget ends.
    work_end: Option<u64>,
    /// The user's limit on work, which each renewal gets afresh.
    effort: Work,
    /// `None` stands for what suits the machine. That takes several files to find out, and quick work never asks.
    memory: Option<u64>,
    threads: Option<usize>,
    interrupt: Arc<AtomicBool>,
    next_memory_poll_micros: Arc<AtomicU64>,
    progress: Option<ProgressSink>,
    notices: Option<NoticeSink>,
    watch: Option<Watch>,
}

impl Budget {
    /// No limits, and one thread.
    pub fn unlimited() -> Self {
        Budget {
            started: Instant::now(),
            deadline: None,
            cutoff: None,
            spent: Arc::default(),
            work_end: None,
            effort: Work::ENDLESS,
            memory: Some(u64::MAX),
            threads: Some(1),
            interrupt: Arc::default(),
            next_memory_poll_micros: Arc::new(AtomicU64::new(MEMORY_POLL.as_micros() as u64)),
            progress: None,
            notices: None,
            watch: None,
        }
    }

    /// No limit on time, the default one on memory, and every core.
    pub fn of_machine() -> Self {
        Budget { memory: None, threads: None, ..Budget::unlimited() }
    }

    /// This budget, ending `time` from now unless it ends sooner already.
    pub fn within(&self, time: Duration) -> Self {
        let deadline = [self.deadline, Instant::now().checked_add(time)];
        Budget { deadline: deadline.into_iter().flatten().min(), ..self.clone() }
    }

    /// This budget, ending after `work` more unless it ends sooner already.
    pub fn allowing(&self, work: Work) -> Self {
        let ends = [self.work_end, self.spent.load(Relaxed).checked_add(work.0).filter(|_| work != Work::ENDLESS)];
        Budget { work_end: ends.into_iter().flatten().min(), ..self.clone() }
    }

    /// This budget if it has a limit on time or effort, and else one that allows `default`.
    pub fn or_allowing(&self, default: Work) -> Self {
        if self.left().is_some() { self.clone() } else { self.allowing(default) }
    }

    /// This budget with a new clock and a new count of work: it ends `time` from now, or never.
    pub fn renewed(&self, time: Option<Duration>) -> Self {
        let fresh = Budget { deadline: None, cutoff: None, spent: Arc::default(), work_end: None, ..self.clone() };
        fresh.within(time.unwrap_or(Duration::MAX)).allowing(self.effort)
    }

    /// A budget that is shared out as if it had all of `time`, and is cut off if this one ends sooner.
    pub fn granting(&self, time: Duration) -> Self {
        Budget { cutoff: self.cutoff.into_iter().chain(self.deadline).min(), ..self.renewed(Some(time)) }
    }

    /// This budget, with a fraction of the time and of the work that are left.
    pub fn share(&self, fraction: f32) -> Self {
        let work = self.work_left().map_or(Work::ENDLESS, |left| left.scaled(fraction));
        self.within(self.time_left().map_or(Duration::MAX, |left| left.mul_f32(fraction))).allowing(work)
    }

    pub fn with_effort(self, effort: Work) -> Self {
        Budget { effort, ..self }.allowing(effort)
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

    pub fn with_progress(self, sink: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Budget { progress: Some(Arc::new(sink)), ..self }
    }

    /// Notices tell a person who is waiting what is known so far.
    pub fn with_notices(self, sink: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Budget { notices: Some(Arc::new(sink)), ..self }
    }

    pub fn threads(&self) -> usize {
        self.threads.unwrap_or_else(|| cores().min(MOST_THREADS))
    }

    pub fn memory(&self) -> u64 {
        self.memory.unwrap_or_else(default_memory_limit)
    }

    pub fn memory_left(&self) -> u64 {
        self.memory().saturating_sub(resident_memory())
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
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

    /// Counts work that has been done.
    pub fn record(&self, work: Work) {
        // No one task is this long, and the count stays far from wrapping.
        const LONGEST_TASK: Work = Work::seconds(1 << 12);
        self.spent.fetch_add(work.min(LONGEST_TASK).0, Relaxed);
    }

    /// Counts the work, and fails once a limit is reached.
    pub fn charge(&self, work: Work) -> Result<(), Stop> {
        self.record(work);
        self.check()
    }

    /// Fails once a limit is reached. It reads the clock, so inner loops go through a [`Meter`].
    pub fn check(&self) -> Result<(), Stop> {
        if self.watch.as_ref().is_some_and(|stop_is_wanted| stop_is_wanted()) {
            self.interrupt.store(true, Relaxed);
        }
        if self.interrupt.load(Relaxed) {
            return Err(Stop::Interrupted);
        }
        if self.work_left() == Some(Work(0)) {
            return Err(Stop::Effort);
        }
        let now = Instant::now();
        if self.deadline.into_iter().chain(self.cutoff).any(|end| now >= end) {
            return Err(Stop::Time);
        }
        let elapsed = now - self.started;
        if elapsed.as_micros() as u64 >= self.next_memory_poll_micros.load(Relaxed) {
            self.next_memory_poll_micros.store((elapsed + MEMORY_POLL).as_micros() as u64, Relaxed);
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
        if resident_memory().saturating_add(bytes) > self.memory() { Err(Stop::Memory) } else { Ok(()) }
    }
}

pub fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}

/// 4 GB, or half of what the machine, the container or `ulimit -v` allows where that is less and known, as on Linux.
pub fn default_memory_limit() -> u64 {
    /// A file, the start of its line, and the bytes in that line's unit.
    const CAPS: [(&str, &str, u64); 4] = [
        ("/proc/meminfo", "MemTotal:", 1 << 10),
        ("/proc/self/limits", "Max address space", 1),
        ("/sys/fs/cgroup/memory.max", "", 1),
        ("/sys/fs/cgroup/memory/memory.limit_in_bytes", "", 1),
    ];
    static LEAST_CAP: LazyLock<Option<u64>> = LazyLock::new(|| {
        let cap = |(file, label, unit): (&str, &str, u64)| {
            let text = std::fs::read_to_string(file).ok()?;
            let figure = text.lines().find_map(|line| line.strip_prefix(label))?.split_whitespace().next()?;
            figure.parse::<u64>().ok()?.checked_mul(unit)
        };
        CAPS.into_iter().filter_map(cap).min()
    });
    (LEAST_CAP.unwrap_or(u64::MAX) / 2).min(4 << 30)
}

pub fn resident_memory() -> u64 {
    memory_stats::memory_stats().map_or(0, |stats| stats.physical_mem as u64)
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
        const HOUR: Duration = Duration::from_secs(3600);
        let share = |giver: Duration| Budget::unlimited().within(giver).granting(100 * HOUR).share(0.5);
        assert!(share(HOUR).time_left() > Some(49 * HOUR));
        assert_eq!((share(HOUR).check(), share(Duration::ZERO).check()), (Ok(()), Err(Stop::Time)));
    }
}
