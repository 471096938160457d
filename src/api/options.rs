//! The limits and methods of one call.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use sprague_core::budget::{Budget, Host};
use sprague_solver::{self as solver, Method, Settings, Varied};
use sprague_system::System;

use super::Int;
use super::progress::{self, Progress};

const LISTED_MOVES: usize = 20;

/// What one call may spend, and where its answer may come from.
///
/// ```
/// use std::time::Duration;
/// use sprague::{ErrorKind, Game, Method, Options};
///
/// let hurried = Options::new().method(Method::Brute).time_limit(Duration::from_millis(10));
/// let error = Game::new("kayles")?.solve([1_000_000], &hurried).unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Undecided);
/// # Ok::<(), sprague::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) solver: solver::Options,
    effort: Option<Duration>,
    time_limit: Option<Duration>,
    memory_limit: Option<u64>,
    threads: Option<usize>,
    moves: Option<usize>,
    settings: Settings,
    watch: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    listener: Option<progress::Listener>,
}

impl Options {
    /// The defaults, which each method below states.
    pub fn new() -> Self {
        Options::default()
    }

    /// For the whole call: the work that a typical core does in this time. It is counted and not timed, so the answer
    /// is the same on every machine. By default a search for a law gets 10 s, one position 15 s, and a table runs to
    /// its end.
    pub fn effort(self, effort: Duration) -> Self {
        Options { effort: Some(effort), ..self }
    }

    /// For the whole call, by the clock. It takes the place of the default effort.
    pub fn time_limit(self, time: Duration) -> Self {
        Options { time_limit: Some(time), ..self }
    }

    /// How many bytes the process may grow by during the call. The default is 4 GB, or half the machine's memory if
    /// that is less.
    pub fn memory_limit(self, bytes: u64) -> Self {
        Options { memory_limit: Some(bytes), ..self }
    }

    /// From 1 to 1024; other numbers are brought into that range. The default is all cores.
    pub fn threads(self, threads: usize) -> Self {
        Options { threads: Some(threads), ..self }
    }

    /// The default is [`Method::Auto`].
    pub fn method(mut self, method: Method) -> Self {
        self.solver.method = method;
        self
    }

    /// Whether a conjecture is the answer where nothing is computed or proved. By default the question is then
    /// [undecided](crate::ErrorKind::Undecided), and the error holds the [conjecture](crate::Error::conjecture).
    pub fn guess(mut self, guess: bool) -> Self {
        self.solver.guess = guess;
        self
    }

    /// Whether to spend no work on conjectures, so that there are none, whatever [`Options::guess`] says.
    /// It is off by default.
    pub fn strict(mut self, strict: bool) -> Self {
        self.solver.strict = strict;
        self
    }

    /// How many winning moves to list; 20 by default. Their count stays exact.
    pub fn moves(self, most: usize) -> Self {
        Options { moves: Some(most), ..self }
    }

    /// Makes an analysis or a judgement speak of every value of this parameter from `least` on, up to `most` if there is
    /// one. Other calls take the game's own value.
    ///
    /// ```
    /// use sprague::{Game, Options, Verdict};
    ///
    /// let game = Game::new("param l = 2; param r = 5; n -> n - k for k in l..r")?;
    /// let options = Options::new().vary("l", 1, None).vary("r", 1, None).assume("l <= r");
    /// assert_eq!(game.prove_grundy("n % (l + r) / l", &options)?.verdict, Verdict::Proved);
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn vary(mut self, name: &str, least: impl Into<Int>, most: Option<Int>) -> Self {
        self.settings.varied.push(Varied { name: name.to_owned(), least: least.into().0, most: most.map(|it| it.0) });
        self
    }

    /// Leaves only the settings of the [varied](Options::vary) parameters that meet this condition.
    pub fn assume(mut self, condition: &str) -> Self {
        self.settings.assumptions.push(condition.to_owned());
        self
    }

    pub(super) fn settings(&self) -> Option<&Settings> {
        Some(&self.settings).filter(|it| !it.varied.is_empty() || !it.assumptions.is_empty())
    }

    /// The call ends with an error of the kind [`Interrupted`](crate::ErrorKind::Interrupted) once this returns true.
    /// It is asked very often, by the calling thread and by any other that works for the call.
    pub fn stop_when(self, stop_is_wanted: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        Options { watch: Some(Arc::new(stop_is_wanted)), ..self }
    }

    /// Tells how far the call has come, after each 50 ms or so of counted work, from any thread that works for it.
    ///
    /// ```
    /// use std::sync::mpsc;
    /// use std::time::Duration;
    /// use sprague::{Game, Method, Options};
    ///
    /// let (effort, (sender, reports)) = (Duration::from_millis(200), mpsc::channel());
    /// let options = Options::new().effort(effort).on_progress(move |progress| _ = sender.send(progress));
    /// assert!(Game::new("kayles")?.table(0..=1_000_000, &options.method(Method::Brute)).is_err());
    /// let (first, second) = (reports.try_recv().unwrap(), reports.try_recv().unwrap());
    /// assert!(first.work < second.work && first.done < second.done);
    /// assert_eq!((second.effort, second.total), (Some(effort), Some(1_000_001)));
    /// # Ok::<(), sprague::Error>(())
    /// ```
    pub fn on_progress(self, listener: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Options { listener: Some(Arc::new(listener)), ..self }
    }

    pub(super) fn listed_moves(&self) -> usize {
        self.moves.unwrap_or(LISTED_MOVES)
    }

    pub(crate) fn memory(&self) -> u64 {
        self.memory_limit.unwrap_or_else(|| System.memory_limit())
    }

    /// The caller's own memory does not count, since the library is a guest in its process.
    pub(crate) fn budget(&self) -> Budget {
        let budget = Budget::on(&System)
            .with_memory(System.memory_used().saturating_add(self.memory()))
            .with_threads(self.threads.unwrap_or_else(|| System.cores()))
            .with_effort(self.effort.unwrap_or(Duration::MAX).into());
        let budget = self.time_limit.map_or(budget.clone(), |time| budget.within(time));
        let budget = self.listener.clone().into_iter().fold(budget, progress::reported);
        match self.watch.clone() {
            Some(stop_is_wanted) => budget.with_watch(move || stop_is_wanted()),
            None => budget,
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Options")
            .field("method", &self.solver.method)
            .field("guess", &self.solver.guess)
            .field("strict", &self.solver.strict)
            .field("effort", &self.effort)
            .field("time_limit", &self.time_limit)
            .field("memory_limit", &self.memory_limit)
            .field("threads", &self.threads)
            .field("moves", &self.moves)
            .field("settings", &self.settings)
            .finish_non_exhaustive()
    }
}
