//! The log: a line of JSON for each request and event, which never holds a request up.

use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use serde::Serialize;
use tantivy::time::OffsetDateTime;
use tantivy::time::format_description::well_known::Rfc3339;

const MOST_WAITING_LINES: usize = 4096;
/// Waking the log's thread costs as much as a request, so lines gather for this long between wakings.
const GATHERING: Duration = Duration::from_millis(2);
/// A server that stops waits no longer for a log that nobody reads.
const LAST_LINES: Duration = Duration::from_secs(1);

pub type LineSink = Box<dyn FnMut(&str) + Send>;

#[derive(Clone)]
pub struct Log(Option<SyncSender<String>>);

/// Disconnects when the thread that writes the lines has ended.
pub struct Logger(Receiver<()>);

#[derive(Serialize)]
struct Dated<T> {
    time: String,
    #[serde(flatten)]
    entry: T,
}

impl Log {
    pub fn start(sink: Option<LineSink>) -> (Log, Logger) {
        let (alive, ended) = mpsc::channel();
        let start = |mut sink: LineSink| {
            let (sender, lines) = mpsc::sync_channel::<String>(MOST_WAITING_LINES);
            std::thread::spawn(move || {
                for first in &lines {
                    [first].into_iter().chain(lines.try_iter()).for_each(|line| sink(&line));
                    std::thread::sleep(GATHERING);
                }
                drop(alive);
            });
            sender
        };
        (Log(sink.map(start)), Logger(ended))
    }

    /// Returns `false` if the line had to be dropped.
    pub fn write(&self, entry: impl Serialize) -> bool {
        let Some(lines) = &self.0 else { return true };
        let now = OffsetDateTime::now_utc();
        let now = now.replace_millisecond(now.millisecond()).unwrap_or(now);
        let dated = Dated { time: now.format(&Rfc3339).unwrap_or_default(), entry };
        serde_json::to_string(&dated).is_ok_and(|line| lines.try_send(line).is_ok())
    }
}

impl Logger {
    /// Waits for the last lines, once every [`Log`] is gone.
    pub fn finish(self) {
        _ = self.0.recv_timeout(LAST_LINES);
    }
}
