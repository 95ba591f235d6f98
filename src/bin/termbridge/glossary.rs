//! `termbridge glossary`.

use std::path::PathBuf;

use termbridge::{Index, Lang, Writer};

use crate::console::progress_bars;
use crate::texts::{MinerArgs, report_skipped};
use crate::{Outcome, info, inputs, open, output};

const DEFAULT_LIMIT: usize = 5_000;

/// Go from texts of one field in two languages to an index and a review sheet
///
/// The texts need not be translations of each other.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  termbridge glossary --from en --to fr english/ french/ --index wind.tb --output review.xlsx"
)]
pub struct Args {
    /// The language of the first texts
    #[arg(long, value_name = "LANG")]
    from: Lang,
    /// The language of the second
    #[arg(long, value_name = "LANG")]
    to: Lang,
    /// A folder or a file of the first language
    source: PathBuf,
    /// The same for the second
    target: PathBuf,
    /// The index that the terms join as candidates. It is made if it is missing
    #[arg(long)]
    index: PathBuf,
    /// The review sheet, which ends in .xlsx or .csv
    #[arg(long, value_name = "FILE", value_parser = sheet)]
    output: PathBuf,
    #[command(flatten)]
    miner: MinerArgs,
}

fn sheet(name: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(name))
        .filter(|path| output::is_sheet(path))
        .ok_or("end the name in .xlsx or .csv")
}

pub fn run(
    Args { from, to, source, target, index, output: sheet, miner: args }: Args,
    offline: bool,
) -> Outcome {
    let texts = args.inputs(&[source, target])?;
    let termbase = open::is_index(&index)
        .then(|| Index::open(&index))
        .transpose()?
        .map(|index| index.snapshot());
    let options = Writer::options().progress(progress_bars());
    let (model, mut writer) = match &termbase {
        Some(snapshot) => {
            let model = args.model.of_index(&index, snapshot, offline)?;
            (model.clone(), options.model(model).open(&index)?)
        }
        None => {
            let model = args.model.resolve("labse", offline)?;
            (model.clone(), options.create(&index, model)?)
        }
    };
    let miner = args.with(model, termbase);
    // A term's translation is often further down the other list.
    let limit = args.limit.unwrap_or(DEFAULT_LIMIT);
    let mut extracted = Vec::new();
    for ((lang, input), limit) in
        [&from, &to].into_iter().zip(texts).zip([limit, limit.saturating_mul(2)])
    {
        let found = miner.clone().limit(limit).extract(lang, [input])?;
        report_skipped(&found.skipped);
        writer.add_terms(lang, found.items.iter().map(|term| &term.text))?;
        extracted.push(found.items);
    }
    inputs::warn(&writer.commit()?);
    info::summarise("Now in", &index)?;

    let pair = Index::open(&index)?.snapshot().pair(&from, &to)?;
    let sources: std::collections::HashSet<&String> =
        extracted[0].iter().map(|term| &term.text).collect();
    let mut rows = pair.align()?;
    rows.retain(|row| sources.contains(&row.source));
    output::announce_sheet(&sheet, pair.write_review(&rows, &sheet)?);
    Ok(())
}
