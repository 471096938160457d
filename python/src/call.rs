//! One call into the solver: it releases the GIL, obeys Ctrl-C, and turns errors into exceptions.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use pyo3::exceptions::{PyException, PyKeyboardInterrupt};
use pyo3::prelude::*;
use sprague::{Conjecture, Error, ErrorKind, Method, Options};

/// Looking for a signal takes the GIL, so it is done at most this often.
const SIGNAL_POLL_MILLIS: u64 = 40;

pyo3::import_exception!(sprague._errors, InputError);
pyo3::import_exception!(sprague._errors, UndecidedError);

/// What Python code has raised during the current call. The solver's errors carry only text.
#[derive(Default)]
struct Raised {
    /// False in the threads that the solver starts.
    is_caller: bool,
    /// It ends the call, as `KeyboardInterrupt` does.
    fatal: Option<PyErr>,
    /// It fails the call only if the answer depends on the position where it happened.
    latest: Option<PyErr>,
}

thread_local! {
    static RAISED: RefCell<Raised> = RefCell::default();
}

/// The keywords that all questions take, checked already.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Keywords {
    effort: Option<f64>,
    time_limit: Option<f64>,
    memory_limit: Option<u64>,
    threads: Option<usize>,
    method: String,
    guess: bool,
    strict: bool,
}

impl Keywords {
    pub fn options(&self) -> Options {
        let method = match self.method.as_str() {
            "brute" => Method::Brute,
            "law" => Method::Law,
            _ => Method::Auto,
        };
        let mut options = Options::new().method(method).guess(self.guess).strict(self.strict).stop_when(signal_watch());
        let duration = |seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
        if let Some(seconds) = self.effort {
            options = options.effort(duration(seconds));
        }
        if let Some(seconds) = self.time_limit {
            options = options.time_limit(duration(seconds));
        }
        if let Some(bytes) = self.memory_limit {
            options = options.memory_limit(bytes);
        }
        self.threads.map_or(options.clone(), |threads| options.threads(threads))
    }
}

/// Python runs signal handlers in its main thread alone, and of the solver's threads only the caller can be that.
fn signal_watch() -> impl Fn() -> bool + Send + Sync {
    let (started, next_poll) = (Instant::now(), AtomicU64::new(SIGNAL_POLL_MILLIS));
    move || {
        if !RAISED.with_borrow(|raised| raised.is_caller) {
            return false;
        }
        let now = started.elapsed().as_millis() as u64;
        if now >= next_poll.load(Relaxed) {
            next_poll.store(now + SIGNAL_POLL_MILLIS, Relaxed);
            // An interpreter that is shutting down wants no answer.
            match Python::try_attach(|py| py.check_signals()) {
                Some(Ok(())) => {}
                Some(Err(raised)) => drop(RAISED.with_borrow_mut(|kept| kept.fatal.replace(raised))),
                None => return true,
            }
        }
        RAISED.with_borrow(|raised| raised.fatal.is_some())
    }
}

/// Keeps an exception from Python code for the end of the call, and gives the solver its text.
pub fn kept(py: Python, raised: PyErr) -> Error {
    let (error, is_fatal) = (Error::new(raised.to_string()), !raised.is_instance_of::<PyException>(py));
    drop(RAISED.with_borrow_mut(|kept| if is_fatal { &mut kept.fatal } else { &mut kept.latest }.replace(raised)));
    error
}

pub fn call<T: Send>(py: Python, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
    // A game's function may itself ask about another game.
    let outer = RAISED.replace(Raised { is_caller: true, ..Raised::default() });
    let result = py.detach(work);
    let Raised { fatal, latest, .. } = RAISED.replace(outer);
    match (fatal, result, latest) {
        (Some(fatal), ..) => Err(fatal),
        (None, Ok(answer), _) => Ok(answer),
        (None, Err(error), Some(raised)) if error.to_string().contains(&raised.to_string()) && is_input(&error) => {
            Err(raised)
        }
        (None, Err(error), cause) => {
            let raised = exception(&error);
            raised.set_cause(py, cause);
            Err(raised)
        }
    }
}

/// Like [`call`], but a conjecture that is withheld comes back too, with the reason why it is no answer.
pub fn call_or_conjecture<T: Send>(
    py: Python,
    work: impl FnOnce() -> Result<T, Error> + Send,
    of_conjecture: fn(&Conjecture) -> Option<T>,
) -> PyResult<(T, Option<String>)> {
    call(py, || match work() {
        Ok(answer) => Ok((answer, None)),
        Err(error) => {
            Ok((error.conjecture().and_then(of_conjecture).ok_or_else(|| error.clone())?, Some(error.to_string())))
        }
    })
}

fn is_input(error: &Error) -> bool {
    error.kind() == ErrorKind::Input
}

pub fn exception(error: &Error) -> PyErr {
    match error.kind() {
        ErrorKind::Input => InputError::new_err(error.to_string()),
        ErrorKind::Interrupted => PyKeyboardInterrupt::new_err(()),
        _ => UndecidedError::new_err(error.to_string()),
    }
}
