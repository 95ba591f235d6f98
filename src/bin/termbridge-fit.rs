//! Refits the ranking's weights. docs/ranking.md says how to run it.

use std::path::PathBuf;
use std::time::Instant;

use clap::Parser;
use termbridge::eval::fit::Fit;
use termbridge::{Model, Preset};

/// Refits the weights in src/rank/weights.json from task folders
#[derive(Parser)]
struct Args {
    /// Folders named like terms-en-fr, with source.txt, target.txt, queries.txt and
    /// lookup-gold.tsv, and perhaps align-gold.tsv and absent.txt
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
    /// How often to learn and fit
    #[arg(long, default_value_t = 2)]
    passes: usize,
    /// Begin with the weights in use
    #[arg(long)]
    resume: bool,
    /// For these models, also write each task's lookups and alignment with it left out of the fit
    #[arg(long, value_delimiter = ',')]
    left_out: Vec<String>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Args { tasks, models, output, work, passes, resume, left_out } = Args::parse();
    let model = |name: &String| {
        if name == "none" { Ok(Model::none()) } else { name.parse::<Preset>()?.fetch() }
    };
    let models = models.iter().map(model).collect::<Result<Vec<_>, _>>()?;
    let start = Instant::now();
    let fit =
        Fit { tasks: &tasks, models: &models, work: &work, passes, resume, left_out: &left_out };
    Ok(std::fs::write(output, fit.run(|step| eprintln!("{:>6.0?}  {step}", start.elapsed()))?)?)
}
