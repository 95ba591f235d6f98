//! The flags of the commands that read texts.

use std::path::{Path, PathBuf};

use termbridge::corpus::Miner;
use termbridge::{Index, Input, Lang, Model, Result};

use super::files::TextArgs;
use super::model::ModelArgs;
use crate::print;

#[derive(clap::Args)]
pub struct MinerArgs {
    /// Keep terms of several words alone
    #[arg(long)]
    multi_word: bool,
    /// Keep proper names
    #[arg(long)]
    names: bool,
    /// Leave out the terms that occur less often
    #[arg(long, value_name = "N", default_value_t = 1)]
    min_frequency: u32,
    /// The most terms [default: all for extract, else 5000]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// The languages, in order, of a memory that does not name them
    #[arg(long, value_name = "LANG,...", value_delimiter = ',')]
    languages: Vec<Lang>,
    #[command(flatten)]
    text: TextArgs,
    #[command(flatten)]
    pub model: ModelArgs,
}

impl MinerArgs {
    /// Makes the miner. With an index and no `--model`, the miner gets the index's own model.
    pub fn miner(&self, index: Option<&Path>) -> Result<Miner> {
        let Some(path) = index else {
            return Ok(self.with(self.model.resolve("labse")?));
        };
        let snapshot = Index::open(path)?.snapshot();
        Ok(self.with(self.model.of_index(path, &snapshot)?).termbase(snapshot))
    }

    pub fn with(&self, model: Model) -> Miner {
        let miner = Miner::new(model)
            .multi_word(self.multi_word)
            .names(self.names)
            .min_frequency(self.min_frequency)
            .progress(print::progress_bars());
        if let Some(limit) = self.limit { miner.limit(limit) } else { miner }
    }

    pub fn input(&self, path: &Path) -> Input {
        self.text.input(path).languages(&self.languages)
    }

    /// The input at a path that must exist. This catches a mistyped path before a model is fetched.
    pub fn existing(&self, path: &Path) -> Result<Input, String> {
        match path == "-" || path.exists() {
            true => Ok(self.input(path)),
            false => Err(format!("there is no file or folder {}; check the path", path.display())),
        }
    }

    pub fn inputs(&self, paths: &[PathBuf]) -> Result<Vec<Input>, String> {
        paths.iter().map(|path| self.existing(path)).collect()
    }

    /// The files of parallel text, each paired with the source file if there is one.
    pub fn parallel(&self, paths: &[PathBuf], source: Option<&Path>) -> Result<Vec<Input>, String> {
        let Some(source) = source else { return self.inputs(paths) };
        let paired =
            |path: &PathBuf| Ok(self.existing(path)?.translation_of(self.existing(source)?));
        paths.iter().filter(|&path| path != source).map(paired).collect()
    }
}

#[derive(clap::Args)]
pub struct ParallelArgs {
    /// The language of the terms
    #[arg(long, value_name = "LANG")]
    pub from: Lang,
    /// The language of their translations
    #[arg(long, value_name = "LANG")]
    pub to: Lang,
    /// TMX, XLIFF, PO, Qt's .ts, .xcstrings or two-column TSV. Or, in twos: line-aligned files, JSON,
    /// ARB, Android's XML or .properties
    #[arg(value_name = "FILE", required = true)]
    pub files: Vec<PathBuf>,
    /// The file that has the source texts, under the same keys as each FILE
    #[arg(long, value_name = "FILE")]
    pub source_file: Option<PathBuf>,
    /// A termbase to respect and learn from. It is not changed
    #[arg(long)]
    pub index: Option<PathBuf>,
}
