//! The list of commands, and the help that groups them by job.

use std::fmt::Write;

use clap::{CommandFactory, FromArgMatches};
use termbridge::DecisionKind;

use crate::commands::{
    completions, concepts, host, model, research, serve, termbase, texts, translate,
};
use crate::outcome::Outcome;

/// The heading of each job, with its commands.
const JOBS: [(&str, &[&str]); 8] = [
    ("Translate terms", &["demo", "lookup", "find", "align", "serve"]),
    ("Keep an index", &["build", "add", "remove", "export", "info", "compact", "check", "shard"]),
    (
        "Keep a termbase",
        &["show", "edit", "merge", "replace", "accept", "reject", "forbid", "withdraw", "approve"],
    ),
    ("Look back", &["history", "undo", "purge"]),
    ("Search documents in another language", &["harvest", "search", "expand"]),
    ("Find and check terms in texts", &["extract", "mine", "glossary", "verify"]),
    ("Measure and experiment", &["eval", "dataset", "baseline", "map", "vectors"]),
    ("Set up", &["model", "completions"]),
];

/// Gives a search application a second language
#[derive(clap::Parser)]
#[command(
    version,
    after_help = "\
Examples:
  termbridge demo
  termbridge build wind.tb glossary.csv --terms en=english.txt --terms fr=french.txt
  termbridge lookup wind.tb --from en --to fr 'wind turbine blade'
  termbridge help lookup"
)]
struct Cli {
    /// Never download anything
    #[arg(long, global = true)]
    offline: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Demo(translate::demo::Args),
    Lookup(translate::lookup::Args),
    Find(translate::find::Args),
    Align(translate::align::Args),
    Serve(serve::Args),
    Build(termbase::build::Args),
    Add(termbase::add::Args),
    Remove(termbase::remove::Args),
    Export(termbase::export::Args),
    Info(termbase::info::Args),
    Compact(termbase::compact::Args),
    Check(termbase::check::Args),
    Shard(termbase::shard::Args),
    Show(concepts::show::Args),
    Edit(concepts::edit::Args),
    Merge(concepts::merge::Args),
    Replace(concepts::replace::Args),
    /// Approve a translation
    #[command(after_help = "Example:\n  termbridge accept wind.tb --from en --to fr hub moyeu")]
    Accept(concepts::decide::Args),
    /// Rule out a translation, in both directions
    #[command(after_help = "Example:\n  termbridge reject wind.tb --from en --to fr hub pivot")]
    Reject(concepts::decide::Args),
    /// Rule out a translation, and list it as a forbidden term
    #[command(after_help = "Example:\n  termbridge forbid wind.tb --from en --to fr hub noyau")]
    Forbid(concepts::decide::Args),
    /// Take back the decision on a pair, as if it had never been reviewed
    #[command(after_help = "Example:\n  termbridge withdraw wind.tb --from en --to fr hub pivot")]
    Withdraw(concepts::decide::Args),
    Approve(concepts::approve::Args),
    History(concepts::history::Args),
    Undo(concepts::undo::Args),
    Purge(concepts::purge::Args),
    Harvest(host::harvest::Args),
    Search(host::search::Args),
    Expand(host::expand::Args),
    Extract(texts::extract::Args),
    Mine(texts::mine::Args),
    Glossary(texts::glossary::Args),
    Verify(texts::verify::Args),
    Dataset(texts::dataset::Args),
    Eval(research::eval::Args),
    Baseline(research::baseline::Args),
    Map(research::map::Args),
    Vectors(research::vectors::Args),
    Model(model::Args),
    Completions(completions::Args),
}

pub fn run() -> Outcome {
    match Cli::from_arg_matches(&definition().get_matches())?.command {
        Command::Demo(args) => translate::demo::run(args),
        Command::Lookup(args) => translate::lookup::run(args),
        Command::Find(args) => translate::find::run(args),
        Command::Align(args) => translate::align::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Build(args) => termbase::build::run(args),
        Command::Add(args) => termbase::add::run(args),
        Command::Remove(args) => termbase::remove::run(args),
        Command::Export(args) => termbase::export::run(args),
        Command::Info(args) => termbase::info::run(args),
        Command::Compact(args) => termbase::compact::run(args),
        Command::Check(args) => termbase::check::run(args),
        Command::Shard(args) => termbase::shard::run(args),
        Command::Show(args) => concepts::show::run(args),
        Command::Edit(args) => concepts::edit::run(args),
        Command::Merge(args) => concepts::merge::run(args),
        Command::Accept(args) => concepts::decide::run(DecisionKind::Accept, args),
        Command::Reject(args) => concepts::decide::run(DecisionKind::Reject, args),
        Command::Forbid(args) => concepts::decide::run(DecisionKind::Forbid, args),
        Command::Withdraw(args) => concepts::decide::run(DecisionKind::Withdraw, args),
        Command::Replace(args) => concepts::replace::run(args),
        Command::Approve(args) => concepts::approve::run(args),
        Command::History(args) => concepts::history::run(args),
        Command::Undo(args) => concepts::undo::run(args),
        Command::Purge(args) => concepts::purge::run(args),
        Command::Harvest(args) => host::harvest::run(args),
        Command::Search(args) => host::search::run(args),
        Command::Expand(args) => host::expand::run(args),
        Command::Extract(args) => texts::extract::run(args),
        Command::Mine(args) => texts::mine::run(args),
        Command::Glossary(args) => texts::glossary::run(args),
        Command::Verify(args) => texts::verify::run(args),
        Command::Dataset(args) => texts::dataset::run(args),
        Command::Eval(args) => research::eval::run(args),
        Command::Baseline(args) => research::baseline::run(args),
        Command::Map(args) => research::map::run(args),
        Command::Vectors(args) => research::vectors::run(args),
        Command::Model(args) => model::run(args),
        Command::Completions(args) => completions::run(args, definition()),
    }
}

/// clap lists subcommands under one heading only, so the list is written into the template.
fn definition() -> clap::Command {
    let (command, mut jobs) = (Cli::command(), String::new());
    let (header, literal) = (command.get_styles().get_header(), command.get_styles().get_literal());
    for (heading, names) in JOBS {
        _ = writeln!(jobs, "\n{header}{heading}:{header:#}");
        for found in names.iter().filter_map(|name| command.find_subcommand(name)) {
            let (name, about) = (found.get_name(), found.get_about().cloned().unwrap_or_default());
            _ = writeln!(jobs, "  {literal}{name:<13}{literal:#}{about}");
        }
    }
    let options = format!("{header}Options:{header:#}\n{{options}}");
    command.help_template(format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n{jobs}\n{options}{{after-help}}"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_one_job_and_an_example() {
        let command = Cli::command();
        let mut names: Vec<&str> = command.get_subcommands().map(clap::Command::get_name).collect();
        let mut listed = JOBS.map(|(_, names)| names).concat();
        names.sort_unstable();
        listed.sort_unstable();
        assert_eq!(listed, names);

        for parent in command.get_subcommands() {
            for own in parent.get_subcommands().chain([parent]) {
                let examples = own.get_after_help().map(ToString::to_string).unwrap_or_default();
                assert!(examples.contains(&format!(" {}", own.get_name())), "{own}");
            }
        }
    }
}
