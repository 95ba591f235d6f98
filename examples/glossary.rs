//! From texts in two languages to an index and a review sheet, as `termbridge glossary` does it.
//!
//! `cargo run --example glossary -- minilm en examples/texts/en fr examples/texts/fr wind.tb review.xlsx`

use termbridge::corpus::Miner;
use termbridge::{ModelFinder, Writer};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [model, from, source, to, target, index, sheet] = &arguments[..] else {
        return Err("usage: glossary MODEL FROM TEXTS TO TEXTS INDEX SHEET".into());
    };
    let new_model = || ModelFinder::default().download(true).named(model);
    let mut writer = Writer::options().open_or_create(index, new_model)?;

    let miner = Miner::new(writer.model()?);
    let glossary = miner.glossary(&mut writer, (from, source), (to, target))?;
    glossary.skipped.iter().for_each(|line| eprintln!("skipped {line}"));

    let rows = glossary.pair.write_review(&glossary.rows, sheet)?;
    println!("{sheet} has {rows} pairs to review");
    Ok(())
}
