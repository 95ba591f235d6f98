//! `termbridge eval`.

use std::io::Write;
use std::path::PathBuf;

use serde_json::json;
use termbridge::Ranking;
use termbridge::eval::{Evaluation, Group, Metrics, Reference};

use crate::inputs::TextArgs;
use crate::open::PairArgs;
use crate::output::{self, ReportFormat};
use crate::{Outcome, plot};

const GROUPS: [(Group, &str); 4] = [
    (Group::All, "all"),
    (Group::SingleWord, "single-word"),
    (Group::SameLength, "same-length"),
    (Group::DifferentLength, "different-length"),
];

/// Score lookups against a list of right answers
#[derive(clap::Args)]
#[command(after_help = "\
MAP is the mean of one over the rank of the first right answer among the first N hits.

Example:
  termbridge eval wind.tb --from en --to fr gold.tsv --rank csls")]
pub struct Args {
    #[command(flatten)]
    pair: PairArgs,
    /// A query, a tab and a right answer on each line
    #[arg(value_name = "GOLD.tsv")]
    gold: PathBuf,
    #[command(flatten)]
    text: TextArgs,
    /// The hits that MAP looks at
    #[arg(short, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(10..))]
    k: u32,
    /// Also draw precision against recall for each ranking, and the calibration curve
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// How to print the figures
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
}

fn figures(metrics: &Metrics) -> [f64; 4] {
    [
        metrics.precision_at(1),
        metrics.precision_at(5),
        metrics.precision_at(10),
        metrics.mean_average_precision(),
    ]
}

pub fn run(args: Args, offline: bool) -> Outcome {
    let reference = Reference::read(args.text.input(&args.gold))?;
    let pair = args.pair.open(offline)?.limit(args.k as usize);
    let evaluation = reference.evaluate(&pair)?;
    if let Some(path) = &args.plot {
        let evaluate =
            |&ranking| Ok((ranking, reference.evaluate(&pair.clone().ranking(ranking))?));
        let rankings = Ranking::ALL.iter().map(evaluate).collect::<Outcome<Vec<_>>>()?;
        let svg = plot::svg(&rankings, &evaluation)?;
        output::deliver(Some(path), |out| out.write_all(svg.as_bytes()))?;
    }
    print(&evaluation, args.format)
}

pub fn print(evaluation: &Evaluation, format: ReportFormat) -> Outcome {
    let groups = GROUPS.map(|(group, name)| (name, evaluation.metrics(group)));
    let groups = groups.iter().filter(|(_, metrics)| metrics.queries() > 0);
    let rows = groups.clone().map(|(name, metrics)| {
        let figures = figures(metrics).map(|figure| format!("{figure:.4}"));
        [&[name.to_string(), metrics.queries().to_string()], &figures[..]].concat()
    });
    let mut out = output::stdout();
    match format {
        ReportFormat::Table => output::write_table(
            &mut out,
            &["pairs", "queries", "P@1", "P@5", "P@10", "MAP"],
            &rows.collect::<Vec<_>>(),
        )?,
        ReportFormat::Tsv => {
            rows.into_iter().try_for_each(|row| output::write_tsv(&mut out, &row))?
        }
        ReportFormat::Json => {
            let report = groups.map(|(name, metrics)| {
                let [p1, p5, p10, map] = figures(metrics);
                (name.to_string(), json!({"queries": metrics.queries(), "p@1": p1, "p@5": p5, "p@10": p10, "map": map}))
            });
            output::write_json(&mut out, &report.collect::<serde_json::Map<_, _>>())?;
        }
    }
    Ok(out.flush()?)
}
