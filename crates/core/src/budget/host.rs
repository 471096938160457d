//! All that the solver asks of the machine that it runs on.

use std::io::{self, Read};
use std::time::Duration;

pub type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Starts a job on a thread of its own, and says whether there was one to spare.
pub type Spawn<'s, 'a> = &'s mut dyn FnMut(Job<'a>) -> bool;

/// What is found at a path.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub is_file: bool,
    pub bytes: u64,
}

/// The defaults are those of a host that has nothing to give.
pub trait Host: Sync {
    /// The time since any fixed moment. It is asked only where there is a time limit.
    fn now(&self) -> Duration {
        Duration::ZERO
    }

    /// In bytes, by the whole process.
    fn memory_used(&self) -> u64 {
        0
    }

    /// For users who set none.
    fn memory_limit(&self) -> u64 {
        u64::MAX
    }

    fn cores(&self) -> usize {
        1
    }

    /// Runs `lead`, and waits for all jobs that it starts. A panic in one of them goes on in the caller.
    fn scope<'a>(&self, lead: &mut dyn FnMut(Spawn<'_, 'a>)) {
        lead(&mut |_| false);
    }

    /// How many calls of the rules' helpers may be under way at once.
    fn deepest_recursion(&self) -> usize {
        100_000
    }

    fn entry(&self, _path: &str) -> Option<Entry> {
        None
    }

    fn open(&self, _path: &str) -> io::Result<Box<dyn Read>> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "there are no files here"))
    }
}

pub(super) struct Bare;

impl Host for Bare {}

/// Runs one level of a recursion, on a new stretch of stack if little is left of this one.
#[inline]
pub fn deeper<T>(level: impl FnOnce() -> T) -> T {
    /// Enough for the most deeply nested expression that the parser accepts.
    const MARGIN: usize = 512 << 10;
    stacker::maybe_grow(MARGIN, 8 * MARGIN, level)
}
