//! What a backup holds beside the concepts and decisions.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use crate::term::{HistoryLine, Version};

/// A line of JSON Lines that only a new index takes.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BackupLine {
    History(HistoryLine),
    /// The rows that the edited concept of this handle was made from.
    Origin {
        of: String,
        rows: Vec<Version>,
    },
}

#[derive(Default)]
pub(crate) struct Backup {
    /// The JSON of each line of the history, with its line in the file. It takes less memory unparsed.
    pub history: Vec<(u64, String)>,
    pub rows: HashMap<String, Vec<Version>>,
}
