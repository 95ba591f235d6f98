//! The flags that read queries from a file or a pipe.

use std::io::Write;
use std::path::PathBuf;
use std::sync::mpsc;

use super::files::TextArgs;
use crate::outcome::Outcome;
use crate::print;

/// Bounds the memory that a long input takes, and lets its output start early.
const QUERIES_AT_ONCE: usize = 4096;

#[derive(clap::Args)]
pub struct QueryArgs {
    /// A file of queries, one a line; - is standard input, which is answered as it comes
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Give a blank line an empty answer, so that line N of JSON answers line N of the input
    #[arg(long, requires = "input")]
    keep_blank: bool,
    #[command(flatten)]
    text: TextArgs,
}

impl QueryArgs {
    /// Calls `answer` with the `given` queries, and then with those of `--input`. From a pipe, each
    /// call gets all the queries that have arrived.
    pub fn answer(
        self,
        mut given: Vec<String>,
        mut answer: impl FnMut(&[String], &mut dyn Write) -> Outcome,
    ) -> Outcome {
        let mut out = print::stdout();
        let mut deliver = |queries: &[String]| -> Outcome {
            answer(queries, &mut out)?;
            Ok(out.flush()?)
        };
        let Some(path) = self.input else { return deliver(&given) };
        let input = self.text.input(&path);
        let wanted =
            move |query: &str| (self.keep_blank || !query.is_empty()).then(|| query.to_owned());
        if path.is_file() {
            // A file with a fault gets no answers at all.
            input.for_each_query(|query| given.extend(wanted(query)))?;
            return given.chunks(QUERIES_AT_ONCE).try_for_each(deliver);
        }
        deliver(&given)?;
        let (sender, lines) = mpsc::sync_channel(QUERIES_AT_ONCE);
        let reader = std::thread::spawn(move || {
            input.for_each_query(|query| _ = wanted(query).map(|query| sender.send(query)))
        });
        while let Ok(first) = lines.recv() {
            let waiting = std::iter::once(first).chain(lines.try_iter());
            deliver(&Vec::from_iter(waiting.take(QUERIES_AT_ONCE)))?;
        }
        Ok(reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
    }
}
