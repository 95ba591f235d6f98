//! Progress bars on standard error, and Ctrl-C.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, PoisonError};

use indicatif::{DecimalBytes, ProgressBar, ProgressStyle};
use termbridge::{Progress, Stage};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// A progress callback that draws one bar at a time, when standard error is a terminal.
///
/// The first Ctrl-C then cancels the work at its next progress report, and a second ends the process.
pub fn progress_bars() -> impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static {
    // This fails if the handler is set already. With none, Ctrl-C kills the process, which is safe too.
    _ = ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    });
    let shown = Mutex::new(None::<(String, ProgressBar)>);
    move |progress| {
        let label = format!("{} {}", verb(progress.stage), progress.subject);
        let mut shown = shown.lock().unwrap_or_else(PoisonError::into_inner);
        shown.take_if(|(current, _)| *current != label);
        let (_, bar) = shown.get_or_insert_with(|| (label.clone(), new_bar(progress, label)));
        bar.set_position(progress.done);
        if progress.total.is_some_and(|total| progress.done >= total) {
            *shown = None;
        }
        if INTERRUPTED.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

/// A progress callback for a model's download. Ctrl-C is caught only once a download starts, since
/// a command that reports no progress would never notice the interrupt.
pub fn download_bars() -> impl Fn(Progress<'_>) -> ControlFlow<()> + Send + Sync + 'static {
    let bars = LazyLock::new(progress_bars);
    move |progress| match progress.stage {
        Stage::Fetch => {
            announce_fetch(progress.subject, progress.total);
            ControlFlow::Continue(())
        }
        _ => (*bars)(progress),
    }
}

pub fn announce_fetch(subject: &str, bytes: Option<u64>) {
    match bytes.map(DecimalBytes) {
        Some(size) => report!("Fetching {subject} ({size}), and ONNX Runtime if it is missing"),
        None => report!("Fetching {subject}"),
    }
}

fn verb(stage: Stage) -> &'static str {
    match stage {
        Stage::Download => "downloading",
        Stage::Convert => "converting",
        Stage::Read => "reading",
        Stage::Count => "counting",
        Stage::Encode => "encoding",
        Stage::Link => "linking",
        Stage::Learn => "learning",
        Stage::Align => "aligning",
        Stage::Verify => "verifying",
        Stage::Publish => "committing",
        _ => "working on",
    }
}

fn new_bar(progress: Progress<'_>, label: String) -> ProgressBar {
    let template = match progress.stage {
        Stage::Download => "{msg} {wide_bar} {bytes}/{total_bytes} {eta}",
        _ if progress.total.is_none() => "{msg} {human_pos}",
        _ => "{msg} {wide_bar} {human_pos}/{human_len} {eta}",
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    progress
        .total
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(style)
        .with_message(label)
}
