//! Runs the library without the GIL, while Python can still show progress and be interrupted.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use termbridge::{Error, ErrorKind, Progress, Stage};

use crate::error::raised;

/// How often the calling thread looks at signals and reports.
pub const HEARTBEAT: Duration = Duration::from_millis(50);

thread_local! {
    /// What Python raised inside a call of the library, which can carry only its own errors.
    static INTERRUPTION: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps an exception such as `KeyboardInterrupt`, for [`briefly`] to raise.
pub fn interrupt(exception: PyErr) {
    INTERRUPTION.set(Some(exception));
}

/// For work that stays on the calling thread.
pub fn briefly<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> termbridge::Result<T> + Send,
) -> PyResult<T> {
    let outcome = py.detach(work);
    INTERRUPTION.take().map_or_else(|| outcome.map_err(raised), Err)
}

/// The pool of this process. A forked child has none of its parent's threads, so it makes its own,
/// and rayon's global pool is never used. Holding the GIL keeps a fork from copying a held lock.
fn pool(_: Python<'_>) -> PyResult<&'static ThreadPool> {
    static POOL: Mutex<Option<(u32, &ThreadPool)>> = Mutex::new(None);
    let (mut known, process) = (lock(&POOL), std::process::id());
    if let Some((_, pool)) = known.filter(|&(owner, _)| owner == process) {
        return Ok(pool);
    }
    let pool = ThreadPoolBuilder::new().build();
    let pool = pool.map_err(|cause| raised(Error::new(ErrorKind::Io, cause.to_string())))?;
    Ok(known.insert((process, Box::leak(Box::new(pool)))).1)
}

struct Report {
    stage: Stage,
    subject: String,
    done: u64,
    total: Option<u64>,
}

/// The progress and the cancelling of one object's work.
pub struct Watch {
    display: Option<Py<PyAny>>,
    /// The last report on each piece of work, since they were shown.
    reports: Mutex<Vec<Report>>,
    shown: Mutex<Instant>,
    /// The calls that were interrupted, and have not yet ended.
    cancelled: AtomicUsize,
}

impl Watch {
    /// `progress` is the argument of that name.
    pub fn new(py: Python<'_>, progress: Option<Bound<'_, PyAny>>) -> PyResult<Arc<Watch>> {
        let display = py.import("termbridge._progress")?.call_method1("display", (progress,))?;
        Ok(Watch::showing(display.extract()?))
    }

    /// For an object that threads share, so that interrupting one call cancels no other.
    pub fn for_one_call(&self, py: Python<'_>) -> Arc<Watch> {
        Watch::showing(self.display.as_ref().map(|display| display.clone_ref(py)))
    }

    fn showing(display: Option<Py<PyAny>>) -> Arc<Watch> {
        let (reports, shown) = (Mutex::default(), Mutex::new(Instant::now()));
        Arc::new(Watch { display, reports, shown, cancelled: AtomicUsize::new(0) })
    }

    pub fn callback(
        self: &Arc<Watch>,
    ) -> impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + use<> {
        let watch = self.clone();
        move |progress| {
            watch.note(progress);
            // One lookup may download a model, with no other thread to look at the signals.
            if rayon::current_thread_index().is_none()
                && lock(&watch.shown).elapsed() >= HEARTBEAT
                && let Err(exception) = Python::attach(|py| watch.attend(py))
            {
                interrupt(exception);
                return ControlFlow::Break(());
            }
            match watch.cancelled.load(Ordering::Relaxed) {
                0 => ControlFlow::Continue(()),
                _ => ControlFlow::Break(()),
            }
        }
    }

    fn note(&self, Progress { stage, subject, done, total, .. }: Progress<'_>) {
        if self.display.is_none() {
            return;
        }
        let mut reports = lock(&self.reports);
        match reports.last_mut().filter(|last| last.stage == stage && last.subject == subject) {
            Some(last) => (last.done, last.total) = (last.done.max(done), total),
            None => reports.push(Report { stage, subject: subject.to_owned(), done, total }),
        }
    }

    fn attend(&self, py: Python<'_>) -> PyResult<()> {
        *lock(&self.shown) = Instant::now();
        let reports = std::mem::take(&mut *lock(&self.reports));
        py.check_signals()?;
        let Some(display) = &self.display else { return Ok(()) };
        reports.into_iter().try_for_each(|Report { stage, subject, done, total }| {
            let stage = format!("{stage:?}").to_lowercase();
            display.call_method1(py, "show", (stage, subject, done, total)).map(drop)
        })
    }

    /// For work that may use every core, or take long. An exception from a signal's handler or
    /// from the display cancels it at its next report.
    pub fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> termbridge::Result<T> + Send,
    ) -> PyResult<T> {
        let pool = pool(py)?;
        let (mut outcome, mut exception) = (None, None);
        py.detach(|| {
            let (alive, ended) = mpsc::channel::<()>();
            pool.in_place_scope(|scope| {
                scope.spawn(|_| {
                    let _alive = alive;
                    outcome = Some((work(), INTERRUPTION.take()));
                });
                while exception.is_none()
                    && ended.recv_timeout(HEARTBEAT) == Err(RecvTimeoutError::Timeout)
                {
                    exception = Python::attach(|py| self.attend(py)).err();
                }
                self.cancelled.fetch_add(exception.iter().len(), Ordering::Relaxed);
            });
        });
        self.cancelled.fetch_sub(exception.iter().len(), Ordering::Relaxed);
        let attended = exception.map_or_else(|| self.attend(py), Err);
        lock(&self.reports).clear();
        if let Some(display) = &self.display {
            display.call_method0(py, "end")?;
        }
        attended?;
        match outcome.expect("the scope waits for its work") {
            (_, Some(exception)) => Err(exception),
            (outcome, None) => outcome.map_err(raised),
        }
    }
}
