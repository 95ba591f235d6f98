//! `termbridge eval`.

use std::path::PathBuf;

use termbridge::eval::{Evaluation, Group, Reference};
use termbridge::{Output, Ranking};

use crate::args::{Format, PairArgs, ReportFormat, TextArgs, check_output};
use crate::outcome::Outcome;
use crate::print;

/// Score lookups against a list of right answers
#[derive(clap::Args)]
#[command(after_help = "\
MAP is the mean of one over the rank of the first right answer among the first N hits.
With --absent it also scores the first hits' confidence. A hit is sure at 0.9 or more.

Examples:
  termbridge eval wind.tb --from en --to fr gold.tsv --rank csls
  termbridge eval wind.tb --from en --to fr gold.tsv --absent absent.txt --plot plot.svg")]
pub struct Args {
    #[command(flatten)]
    pair: PairArgs,
    /// A query, a tab and a right answer on each line
    #[arg(value_name = "GOLD.tsv")]
    gold: PathBuf,
    /// Queries that have no answer in the index, one a line. Any hit of theirs is wrong
    #[arg(long, value_name = "FILE")]
    absent: Option<PathBuf>,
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

pub fn run(args: Args) -> Outcome {
    if let Some(path) = &args.plot {
        let inputs = args.absent.iter().chain([&args.gold]);
        check_output(path, inputs, Some(&args.pair.index), false)?;
    }
    let mut reference = Reference::read(args.text.input(&args.gold))?;
    if let Some(path) = &args.absent {
        reference = reference.read_absent(args.text.input(path))?;
    }
    let pair = args.pair.open()?.limit(args.k as usize);
    let evaluation = reference.evaluate(&pair)?;
    if !evaluation.has_stored_answer() {
        report!(
            "note: no answer of {} is a stored term in {}; check the languages and the columns",
            args.gold.display(),
            pair.target()
        );
    }
    if let Some(path) = &args.plot {
        let evaluate =
            |&ranking| Ok((ranking, reference.evaluate(&pair.clone().ranking(ranking))?));
        let rankings = Ranking::ALL.iter().map(evaluate).collect::<Outcome<Vec<_>>>()?;
        let svg = print::plot::svg(&rankings, &evaluation)?;
        Output::new(path).write(|out| out.write_all(svg.as_bytes()))?;
    }
    print_evaluation(&evaluation, args.format)
}

pub fn print_evaluation(evaluation: &Evaluation, format: ReportFormat) -> Outcome {
    let mut groups = Vec::new();
    for &group in Group::ALL {
        let metrics = evaluation.metrics(group);
        if metrics.queries() > 0 {
            let mut row = vec![group.as_str().to_owned(), metrics.queries().to_string()];
            row.extend([1, 5, 10].map(|k| format!("{:.4}", metrics.precision_at(k))));
            row.push(format!("{:.4}", metrics.mean_average_precision()));
            groups.push(row);
        }
    }
    let format = match format {
        ReportFormat::Table => Format::Table,
        ReportFormat::Tsv => Format::Tsv,
        ReportFormat::Json => return print::json(&[evaluation]),
    };
    let header = ["pairs", "queries", "P@1", "P@5", "P@10", "MAP"];
    format.write(print::stdout(), &header, &groups, Vec::clone)?;

    // The figures of confidence would mislead unless some queries have no answer.
    let trust = evaluation.trust();
    if trust.absent == 0 {
        return Ok(());
    }
    if format == Format::Table {
        print::lines([""])?;
    }
    let rows = [
        ["absent".to_owned(), trust.absent.to_string()],
        ["calibration-error".to_owned(), format!("{:.4}", trust.calibration_error)],
        ["precision-when-sure".to_owned(), format!("{:.4}", trust.precision_when_sure)],
        ["recall-when-sure".to_owned(), format!("{:.4}", trust.recall_when_sure)],
    ];
    Ok(format.write(print::stdout(), &[], &rows, |row| row.to_vec())?)
}
