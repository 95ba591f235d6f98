//! What would mend an error, in a form that each front end can put into its own words.

use std::path::PathBuf;

/// A setting or a step that would mend an [`Error`](crate::Error).
///
/// An error's text ends in advice that suits any program, such as "name the file's encoding". A
/// front end can go on with its own means to that: " with --encoding".
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Remedy {
    /// Name the file's encoding.
    Encoding,
    /// Name the languages of a file.
    Languages,
    /// Say what a column holds.
    Column {
        /// The column's header.
        header: String,
        /// One thing that it may hold, such as `id` or `lang:fr`.
        meaning: String,
    },
    /// Say that a table has no header.
    NoHeader,
    /// Keep a cell with `|` in it as one term.
    WholeCells,
    /// Say what this status value of a termbase means.
    Status(String),
    /// Import the file as a list of unpaired terms.
    TermList,
    /// Name the termbase that a file's ids belong to.
    Source,
    /// Make a source's stored concepts those of the file.
    Sync,
    /// Say whether the index or the file wins a conflict.
    Prefer,
    /// Name the format to write.
    Format,
    /// Name other pairs of languages to rank.
    Pairs,
    /// Use the default ranking.
    Ranking,
    /// Name a model.
    Model,
    /// Encode on the CPU.
    Cpu,
    /// Encode in this precision.
    Precision(String),
    /// Give a language's word vectors.
    WordVectors,
    /// Map two languages' word vectors into one space.
    Map,
    /// Build an index.
    Build,
    /// Import files into the index that is there.
    Import,
    /// Replace the index that is there.
    Replace,
    /// Repair the index at this path.
    Repair(PathBuf),
    /// List the concepts that lack a language again.
    Missing,
    /// Download what a model lacks, or ONNX Runtime for it.
    Fetch {
        /// The name of a preset, or a model folder.
        model: String,
        /// Whether the runtime is for CUDA.
        cuda: bool,
    },
    /// Write a model folder anew: by fetching if the model is a preset, and else by converting.
    Restore {
        /// The model's name, if the folder states one.
        model: Option<String>,
        /// The model folder.
        folder: PathBuf,
    },
    /// Convert this sentence-transformers folder.
    Convert(PathBuf),
    /// Name the language that a text was translated from, and the one that it was translated to.
    Direction,
    /// Give a server a token.
    Token,
    /// Have a server listen at another address.
    Address,
    /// State the steps of a host's own analyser.
    Analyser,
    /// Make a harvest an update, or let it replace the collection.
    UpdateOrReplace,
    /// Name the certificate authority that a host's server is signed by.
    Authority,
    /// Name the file that has the source texts of a file of keys.
    SourceFile,
}
