//! Refits the ranking's weights. docs/ranking.md says how to run it.

use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use termbridge::eval::fit::Fit;
use termbridge::{Model, Preset};

/// Refits the weights in src/rank/weights.json from task folders
#[derive(Parser)]
struct Args {
    /// Folders named like terms-en-fr, with source.txt, target.txt, queries.txt, lookup-gold.tsv
    /// and align-gold.tsv, and perhaps absent.txt. The first word of a name is the task's family
    #[arg(required = true)]
    tasks: Vec<PathBuf>,
    /// The presets to fit with, or none for the weights of lexical indexes
    #[arg(long, value_delimiter = ',', default_value = "labse,minilm")]
    models: Vec<String>,
    /// Where to write the weights
    #[arg(long, default_value = "src/rank/weights.json")]
    output: PathBuf,
    /// Where to keep vectors and runs
    #[arg(long, default_value = "target/fit")]
    work: PathBuf,
    /// Also write the lookups and the alignment of these tasks, each with its family left out of
    /// the fit
    #[arg(long, value_name = "TASK", num_args = 1..)]
    score: Vec<PathBuf>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Args { tasks, models, output, work, score } = Args::parse();
    let model = |name: &String| {
        if name == "none" { Ok(Model::none()) } else { name.parse::<Preset>()?.fetch() }
    };
    let models = models.iter().map(model).collect::<Result<Vec<_>, _>>()?;
    let start = Instant::now();
    let fit = Fit { tasks: &tasks, models: &models, work: &work, scored: &score };
    Ok(std::fs::write(output, fit.run(|step| eprintln!("{:>6.0?}  {step}", start.elapsed()))?)?)
}
