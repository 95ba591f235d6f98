//! The files that `build` and `add` take, and the flags that say how to read them.

use std::path::{Path, PathBuf};

use termbridge::{Input, Lang, Prefer, Preset, Result, Shard, Status, Writer};

use super::changes::ChangeArgs;
use super::values::{assignment, language_and_file, status};
use crate::print;

#[derive(clap::Args)]
pub struct TextArgs {
    /// The encoding of files that are neither UTF-8 nor marked, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
}

impl TextArgs {
    pub fn input(&self, path: &Path) -> Input {
        match &self.encoding {
            Some(label) => Input::new(path).encoding(label),
            None => Input::new(path),
        }
    }
}

#[derive(clap::Args)]
pub struct InputArgs {
    /// Termbases, whose entries are approved concepts, or review sheets; - is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A list of unpaired terms, one a line
    #[arg(long, value_name = "LANG=FILE", value_parser = language_and_file)]
    terms: Vec<(Lang, PathBuf)>,
    /// Unpaired terms with their vectors, as `termbridge shard` writes them
    #[arg(long, value_name = "FILE", num_args = 1..)]
    shard: Vec<PathBuf>,
    /// A dictionary or a translation memory that only teaches search, and is never offered or exported
    #[arg(long, value_name = "FILE", num_args = 1..)]
    background: Vec<PathBuf>,
    /// The languages, in order, of a glossary that does not name them
    #[arg(long, value_name = "LANG,...", value_delimiter = ',')]
    languages: Vec<Lang>,
    /// What a column holds: lang:TAG, term, language, id, status, definition, field or skip
    #[arg(long, value_name = "HEADER=MEANING", value_parser = assignment)]
    column: Vec<(String, String)>,
    /// Take a table's first row for a header, whatever it says
    #[arg(long)]
    header: bool,
    /// Take a table's first row for terms, whatever it says
    #[arg(long, conflicts_with = "header")]
    no_header: bool,
    /// Read hub|boss or Kunde/Kundin in a cell as one term, and not as two
    #[arg(long)]
    literal_pipes: bool,
    /// What one of the termbase's own status values means: preferred, admitted, deprecated or forbidden
    #[arg(long, value_name = "VALUE=STATUS", value_parser = status)]
    status: Vec<(String, Status)>,
    /// The termbase that the concepts' ids belong to [default: the file's name]
    #[arg(long, value_name = "NAME")]
    source: Option<String>,
    /// Which side wins where a file and the index have both changed one thing [default: stop and
    /// list the conflicts]
    #[arg(long, value_name = "stored|file")]
    prefer: Option<Prefer>,
    #[command(flatten)]
    change: ChangeArgs,
    #[command(flatten)]
    text: TextArgs,
}

impl InputArgs {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.terms.is_empty() && self.shard.is_empty()
    }

    /// The preset that encoded the first shard, or else labse.
    pub fn default_model(&self) -> Result<Preset> {
        let first = self.shard.first().map(Shard::open).transpose()?;
        let preset = first.as_ref().and_then(Shard::model_name).and_then(|name| name.parse().ok());
        Ok(preset.unwrap_or_else(termbridge::Model::labse))
    }

    /// A termbase, with all that the flags say of it.
    fn input(&self, path: &Path) -> Input {
        let mut input =
            self.text.input(path).languages(&self.languages).split_cells(!self.literal_pipes);
        if self.header || self.no_header {
            input = input.header(self.header);
        }
        if let Some(source) = &self.source {
            input = input.source(source);
        }
        if let Some(side) = self.prefer {
            input = input.prefer(side);
        }
        for (header, meaning) in &self.column {
            input = input.column(header, meaning);
        }
        for (value, status) in &self.status {
            input = input.status(value, *status);
        }
        input
    }

    /// Hands every file to the writer, and says what each held.
    pub fn import(&self, writer: &mut Writer, sync: bool) -> Result<()> {
        self.change.sign(writer);
        let inputs = self.files.iter().map(|path| self.input(path));
        if sync {
            writer.sync(inputs)?.iter().for_each(print::imported);
        } else {
            for input in inputs {
                print::imported(&writer.import(input)?);
            }
        }
        for (lang, path) in &self.terms {
            print::imported(&writer.import_terms(lang, self.text.input(path))?);
        }
        for path in &self.background {
            let pairs = print::counted(writer.add_background(self.input(path))?, "pair");
            report!("{}: learned {pairs} as background", path.display());
        }
        for path in &self.shard {
            let shard = Shard::open(path)?;
            writer.import_shard(&shard)?;
            report!("{}: read {}", path.display(), print::counted(shard.terms().len(), "term"));
        }
        Ok(())
    }
}
