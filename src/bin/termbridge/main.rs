//! The `termbridge` command: arguments in, a library call, and printing.

mod add;
mod align;
mod baseline;
mod build;
mod check;
mod compact;
mod completions;
mod console;
mod dataset;
mod demo;
mod eval;
mod expand;
mod export;
mod extract;
mod find;
mod glossary;
mod harvest;
mod info;
mod inputs;
mod lookup;
mod map;
mod mine;
mod model;
mod open;
mod output;
mod plot;
mod remove;
mod search;
mod shard;
mod texts;
mod vectors;

use std::io;
use std::process::ExitCode;

use clap::Parser;

/// Either the library's error or one from writing the output.
type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// Gives a search application a second language
#[derive(Parser)]
#[command(
    version,
    after_help = "\
Examples:
  termbridge demo
  termbridge build wind.tb glossary.csv --terms en=english.txt --terms fr=french.txt
  termbridge lookup wind.tb --from en --to fr 'wind turbine blade'"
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
    Demo(demo::Args),
    Build(build::Args),
    Lookup(lookup::Args),
    Find(find::Args),
    Align(align::Args),
    Expand(expand::Args),
    Harvest(harvest::Args),
    Search(search::Args),
    Extract(extract::Args),
    Mine(mine::Args),
    Glossary(glossary::Args),
    Dataset(dataset::Args),
    Add(add::Args),
    Remove(remove::Args),
    Compact(compact::Args),
    Export(export::Args),
    Info(info::Args),
    Check(check::Args),
    Eval(eval::Args),
    Baseline(baseline::Args),
    Map(map::Args),
    Vectors(vectors::Args),
    Shard(shard::Args),
    Model(model::Args),
    Completions(completions::Args),
}

fn run(Cli { offline, command }: Cli) -> Outcome {
    match command {
        Command::Demo(args) => demo::run(args, offline),
        Command::Build(args) => build::run(args, offline),
        Command::Lookup(args) => lookup::run(args, offline),
        Command::Align(args) => align::run(args, offline),
        Command::Add(args) => add::run(args, offline),
        Command::Remove(args) => remove::run(args, offline),
        Command::Compact(args) => compact::run(args, offline),
        Command::Check(args) => check::run(args, offline),
        Command::Export(args) => export::run(args),
        Command::Find(args) => find::run(args),
        Command::Expand(args) => expand::run(args, offline),
        Command::Harvest(args) => harvest::run(args, offline),
        Command::Search(args) => search::run(args, offline),
        Command::Extract(args) => extract::run(args, offline),
        Command::Mine(args) => mine::run(args, offline),
        Command::Glossary(args) => glossary::run(args, offline),
        Command::Dataset(args) => dataset::run(args, offline),
        Command::Baseline(args) => baseline::run(args),
        Command::Map(args) => map::run(args),
        Command::Vectors(args) => vectors::run(args),
        Command::Info(args) => info::run(args),
        Command::Eval(args) => eval::run(args, offline),
        Command::Shard(args) => shard::run(args, offline),
        Command::Model(args) => model::run(args, offline),
        Command::Completions(args) => completions::run(args),
    }
}

fn main() -> ExitCode {
    // SAFETY: no other thread has started, so none reads the environment.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
    let Err(error) = run(Cli::parse()) else {
        return ExitCode::SUCCESS;
    };
    let cause = error.source().unwrap_or(&*error).downcast_ref::<io::Error>();
    match cause {
        // The reader has all that it wants, as `head` does.
        Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
        _ if error.is::<io::Error>() => eprintln!("error: cannot write the output: {error}"),
        _ => eprintln!("error: {}", output::one_line(&error.to_string())),
    }
    ExitCode::FAILURE
}
