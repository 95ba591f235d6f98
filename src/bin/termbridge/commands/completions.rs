//! `termbridge completions`.

use std::io::{self, Write};

use clap_complete::Shell;

use crate::outcome::Outcome;

/// Print the script with which a shell completes commands and flags
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  termbridge completions bash > ~/.local/share/bash-completion/completions/termbridge
  termbridge completions zsh > ~/.zfunc/_termbridge
  termbridge completions fish > ~/.config/fish/completions/termbridge.fish")]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(Args { shell }: Args, mut definition: clap::Command) -> Outcome {
    // clap_complete panics if a write fails, as one to a closed pipe does.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut definition, "termbridge", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
