//! Files that have one item on each line.

use super::bytes;
use super::input::Input;
use super::text::{self, Lines};
use crate::error::Result;
use crate::term::{key, limits};

impl Input {
    /// Reads the file as queries: the first tab-separated cell of each line that is not blank.
    ///
    /// ```
    /// let input = termbridge::Input::from_reader("queries.tsv", "hub\t12\n\nyaw\n".as_bytes())?;
    /// assert_eq!(input.queries()?, ["hub", "yaw"]);
    /// # Ok::<(), termbridge::Error>(())
    /// ```
    pub fn queries(&self) -> Result<Vec<String>> {
        let mut queries = Vec::new();
        self.for_each_query(|query| queries.push(query.to_owned()))?;
        queries.retain(|query| !query.is_empty());
        Ok(queries)
    }

    /// Reads the file as documents' ids: the first tab-separated cell of each line that is not
    /// blank, without any spaces and double quotes around it.
    pub fn ids(&self) -> Result<Vec<String>> {
        let bare = |id: String| id.trim().trim_matches('"').to_owned();
        Ok(self.queries()?.into_iter().map(bare).collect())
    }

    /// Calls `visit` with each line's query as soon as the line has come, as from a pipe. The query
    /// of a blank line is empty.
    pub fn for_each_query(&self, mut visit: impl FnMut(&str)) -> Result<()> {
        self.for_each_line(|_, line| {
            let query = text::first_cell(line);
            limits::QUERY.check(query.len())?;
            visit(if key::is_blank(query) { "" } else { query });
            Ok(())
        })
    }

    /// Calls `visit` with each line's number and text, and says where it failed.
    pub(crate) fn for_each_line(&self, visit: impl FnMut(u64, &str) -> Result<()>) -> Result<()> {
        let read = || {
            Lines::new(bytes::unpacked(self)?, self.text_encoding(None)?, self.path())
                .for_each(visit)
        };
        read().map_err(|error| self.blame(error))
    }
}
