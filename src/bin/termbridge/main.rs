//! The `termbridge` command: arguments in, a library call, and printing.

mod args;
mod cli;
mod commands;
mod outcome;
mod print;

use std::io;
use std::process::ExitCode;

fn main() -> ExitCode {
    // SAFETY: no other thread has started, so none reads the environment.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
    let Err(error) = cli::run() else {
        return ExitCode::SUCCESS;
    };
    let cause = error.source().unwrap_or(&*error).downcast_ref::<io::Error>();
    match cause {
        // The reader has all that it wants, as `head` does.
        Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        _ if error.is::<io::Error>() => eprintln!("error: cannot write the output: {error}"),
        _ => {
            let remedies = error.downcast_ref().map_or(&[][..], termbridge::Error::remedies);
            eprintln!("error: {}", print::one_line(&print::with_remedies(&error, remedies)));
        }
    }
    ExitCode::FAILURE
}
