//! The `termbridge` command: arguments in, a library call, and printing.

/// As `eprintln!`, which panics if nobody reads standard error.
macro_rules! report {
    ($($part:tt)*) => {{
        _ = std::io::Write::write_fmt(&mut std::io::stderr(), format_args!("{}\n", format_args!($($part)*)));
    }};
}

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
    // The library catches the panics of its PDF reader, and says which file it skipped.
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !termbridge::corpus::is_reading_pdf() {
            usual(panic);
        }
    }));
    let Err(error) = cli::run() else {
        return ExitCode::SUCCESS;
    };
    match &error {
        _ if outcome::is_broken_pipe(&*error) => return ExitCode::SUCCESS,
        _ if error.is::<io::Error>() => report!("error: cannot write the output: {error}"),
        _ => {
            let conflicts = error.downcast_ref().map_or(&[][..], termbridge::Error::conflicts);
            if conflicts.len() > 2 {
                conflicts.iter().for_each(|conflict| report!("  {}", print::one_line(conflict)));
            }
            let remedies = error.downcast_ref().map_or(&[][..], termbridge::Error::remedies);
            report!("error: {}", print::one_line(&print::with_remedies(&error, remedies)));
        }
    }
    ExitCode::FAILURE
}
