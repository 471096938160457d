//! How far a call has come.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use sprague_core::budget::{self, Budget};

const PAUSE_MS: u64 = 50;

pub(super) type Listener = Arc<dyn Fn(Progress) + Send + Sync>;

/// What [`Options::on_progress`](crate::Options::on_progress) is told.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// The work so far, counted as [`Options::effort`](crate::Options::effort) counts it.
    pub work: Duration,
    /// The work at which the present stage gives up. `None` if it runs to its end.
    pub effort: Option<Duration>,
    /// The positions that are settled, while a table or a search is under way. A call may make several of those.
    pub done: Option<u64>,
    /// The positions of that table. A search does not know how many it needs.
    pub total: Option<u64>,
    /// The latest word on what is known so far.
    pub notice: Option<String>,
}

#[derive(Default)]
struct News {
    table: Option<budget::Progress>,
    notice: Option<String>,
}

fn read(news: &Mutex<News>) -> MutexGuard<'_, News> {
    news.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn reported(budget: Budget, listener: Listener) -> Budget {
    let (news, pauses) = (Arc::<Mutex<News>>::default(), AtomicU64::new(0));
    let (tables, notices) = (news.clone(), news.clone());
    let observer = move |budget: &Budget| {
        let work = Duration::from(budget.spent());
        let passed = work.as_millis() as u64 / PAUSE_MS;
        if pauses.load(Relaxed) < passed && pauses.fetch_max(passed, Relaxed) < passed {
            let table = read(&news).table.take();
            let (effort, notice) = (budget.task_end().map(Duration::from), read(&news).notice.clone());
            listener(Progress {
                work,
                effort,
                done: table.map(|it| it.done),
                total: table.and_then(|it| it.total),
                notice,
            });
        }
    };
    budget
        .with_progress(move |table| read(&tables).table = Some(table))
        .with_notices(move |notice| read(&notices).notice = Some(notice.to_owned()))
        .with_observer(observer)
}
