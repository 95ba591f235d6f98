//! The kinds of numbered file in an index, and their names.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The kinds of numbered file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum FileKind {
    Records,
    Terms,
    Vectors,
    Graph,
    Ranking,
    Passages,
    Tally,
    Background,
    Prepared,
    History,
}

impl FileKind {
    /// The files of a segment.
    pub const ALL: [FileKind; 5] =
        [FileKind::Records, FileKind::Terms, FileKind::Vectors, FileKind::Graph, FileKind::Ranking];

    /// The files that have a number of their own, and outlive the segments.
    pub const SIDE: [FileKind; 5] = [
        FileKind::Passages,
        FileKind::Tally,
        FileKind::Background,
        FileKind::Prepared,
        FileKind::History,
    ];

    fn extension(self) -> &'static str {
        match self {
            FileKind::Records => "records",
            FileKind::Terms => "terms",
            FileKind::Vectors => "vectors",
            FileKind::Graph => "graph",
            FileKind::Ranking => "ranking",
            FileKind::Passages => "passages",
            FileKind::Tally => "tally",
            FileKind::Background => "background",
            FileKind::Prepared => "prepared",
            FileKind::History => "history",
        }
    }

    pub fn path(self, index: &Path, segment: u64) -> PathBuf {
        index.join(format!("{segment:06}.{}", self.extension()))
    }

    /// The segment and part that a file name stands for.
    pub(crate) fn parse(name: &str) -> Option<(u64, FileKind)> {
        let (number, extension) = name.split_once('.')?;
        let mut parts = FileKind::ALL.into_iter().chain(FileKind::SIDE);
        let part = parts.find(|part| part.extension() == extension)?;
        let segment: u64 = number.parse().ok()?;
        (format!("{segment:06}") == number).then_some((segment, part))
    }
}
