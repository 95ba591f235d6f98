//! Refits the weights of lookups and of search. docs/ranking.md says how to run it.

use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use termbridge::eval::fit::Fit;
use termbridge::eval::fit::search::SearchFit;
use termbridge::{Model, Preset};

/// Refits the weights in src/rank/weights.json from task folders
#[derive(Parser)]
#[command(subcommand_negates_reqs = true, args_conflicts_with_subcommands = true)]
struct Args {
    #[command(subcommand)]
    search: Option<SearchArgs>,
    /// Folders named like terms-en-fr, with source.txt, target.txt, queries.txt and lookup-gold.tsv, and
    /// perhaps align-gold.tsv, absent.txt, padding.txt and concepts.jsonl.
    /// The first word of a name is the task's family
    #[arg(required = true)]
    tasks: Vec<PathBuf>,
    /// The presets to fit with, or none for the weights of lexical indexes
    #[arg(long, global = true, value_delimiter = ',', default_value = "labse,minilm")]
    models: Vec<String>,
    /// Where to write the weights
    #[arg(long, default_value = "src/rank/weights.json")]
    output: PathBuf,
    /// Where to keep vectors and runs
    #[arg(long, global = true, default_value = "target/fit")]
    work: PathBuf,
    /// Also write the lookups and the alignment of these tasks, each with its family left out of
    /// the fit
    #[arg(long, value_name = "TASK", num_args = 1..)]
    score: Vec<PathBuf>,
}

#[derive(clap::Subcommand)]
enum SearchArgs {
    /// Refits the weights in src/search/weigh/weights.json from search tasks
    Search {
        /// Folders named like shop-en-de, with docs.jsonl, queries.txt, search-gold.tsv and perhaps
        /// translated-queries.txt
        #[arg(required = true)]
        tasks: Vec<PathBuf>,
        /// The folder of dictionaries that benches/search_tasks.py writes
        #[arg(long, value_name = "DIR")]
        dictionaries: PathBuf,
        /// Where to write the weights
        #[arg(long, default_value = "src/search/weigh/weights.json")]
        output: PathBuf,
        /// Also report on these tasks. For those that are fitted on too, write weights without them
        #[arg(long, value_name = "TASK", num_args = 1..)]
        score: Vec<PathBuf>,
    },
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Args { search, tasks, models, output, work, score } = Args::parse();
    let model = |name: &String| {
        if name == "none" { Ok(Model::none()) } else { name.parse::<Preset>()?.fetch() }
    };
    let (models, work) = (&models.iter().map(model).collect::<Result<Vec<_>, _>>()?, &work);
    let start = Instant::now();
    let say = |step: &str| eprintln!("{:>6.0?}  {step}", start.elapsed());
    let (output, weights) = match search {
        Some(SearchArgs::Search { tasks, dictionaries, output, score }) => {
            let fit = SearchFit {
                tasks: &tasks,
                scored: &score,
                dictionaries: &dictionaries,
                models,
                work,
            };
            (output, fit.run(say)?)
        }
        None => (output, Fit { tasks: &tasks, models, work, scored: &score }.run(say)?),
    };
    Ok(std::fs::write(output, weights)?)
}
