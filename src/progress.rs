//! Progress reports and cancellation, through the host's callback.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::error::{Error, ErrorKind, Result};

/// The kind of long work that a [`Progress`] report is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stage {
    /// Downloading a file. Counts bytes.
    Download,
    /// Converting a model to ONNX. Counts steps.
    Convert,
    /// Reading texts. Counts sentences or segments.
    Read,
    /// Counting phrases in texts that were read. Counts sentences or segments.
    Count,
    /// Encoding terms. Counts terms.
    Encode,
    /// Building a language's graph. Counts terms.
    Link,
    /// Learning how to rank a language pair. Counts steps.
    Learn,
    /// Making a commit visible. This report is the last chance to cancel, and counts nothing.
    Publish,
    /// Translating stored terms. Counts terms or concepts.
    Align,
    /// About to download a model or the runtime. This report comes once and counts nothing. Its
    /// total is the download's bytes, if those are known.
    Fetch,
    /// Checking translations against the termbase. Counts segments.
    Verify,
}

/// How far a piece of long work has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress<'a> {
    /// The kind of work.
    pub stage: Stage,
    /// What is worked on: a file, a language or a language pair.
    pub subject: &'a str,
    /// Units finished.
    pub done: u64,
    /// Units in all, when that is known.
    pub total: Option<u64>,
}

type Callback = dyn Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync;

/// The host's callback, if it gave one.
#[derive(Clone, Default)]
pub(crate) struct Reporter(Option<Arc<Callback>>);

impl Reporter {
    pub fn new(callback: impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Reporter(Some(Arc::new(callback)))
    }

    /// The callback, to hand on to another call.
    #[cfg(any(feature = "fetch", feature = "corpus"))]
    pub fn callback(&self) -> impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + use<> {
        let own = self.0.clone();
        move |progress| own.as_ref().map_or(ControlFlow::Continue(()), |report| report(progress))
    }

    /// Starts counting one piece of work.
    pub fn start<'a>(
        &'a self,
        stage: Stage,
        subject: &'a str,
        total: Option<u64>,
    ) -> Result<Tally<'a>> {
        let start = Progress { stage, subject, done: 0, total };
        let tally = Tally { reporter: self, start, done: AtomicU64::new(0) };
        tally.advance(0)?;
        Ok(tally)
    }
}

impl fmt::Debug for Reporter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reporter").finish_non_exhaustive()
    }
}

/// A count of finished units that threads share.
pub(crate) struct Tally<'a> {
    reporter: &'a Reporter,
    /// The first report. Later ones differ only in `done`.
    start: Progress<'a>,
    done: AtomicU64,
}

impl Tally<'_> {
    /// Reports more finished units, and fails if the host wants the work to stop.
    pub fn advance(&self, units: u64) -> Result<()> {
        let Some(callback) = &self.reporter.0 else { return Ok(()) };
        let done = self.done.fetch_add(units, Ordering::Relaxed) + units;
        match callback(Progress { done, ..self.start }) {
            ControlFlow::Continue(()) => Ok(()),
            ControlFlow::Break(()) => Err(Error::new(ErrorKind::Cancelled, "stopped on request")),
        }
    }
}
