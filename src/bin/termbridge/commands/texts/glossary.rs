//! `termbridge glossary`.

use std::path::PathBuf;

use termbridge::Lang;

use crate::args::{MinerArgs, check_output, is_sheet};
use crate::outcome::Outcome;
use crate::print;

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
    /// The language of the second texts
    #[arg(long, value_name = "LANG")]
    to: Lang,
    /// A folder or a file of the first language
    source: PathBuf,
    /// A folder or a file of the second language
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
    Some(PathBuf::from(name)).filter(|path| is_sheet(path)).ok_or("end the name in .xlsx or .csv")
}

pub fn run(Args { from, to, source, target, index, output, miner }: Args) -> Outcome {
    check_output(&output, [&source, &target], Some(&index), true)?;
    let (source, target) = (miner.existing(&source)?, miner.existing(&target)?);
    let mut writer = miner.model.open_or_create(&index, |options| options)?;
    let found = miner.with(writer.model()?).glossary(&mut writer, (from, source), (to, target))?;
    print::skipped(&found.skipped);
    print::warn(&found.report);
    print::summarise("Now in", &index)?;
    print::announce_sheet(&output, found.pair.write_review(&found.rows, &output)?);
    Ok(())
}
