//! Files that have one item on each line.

use super::bytes;
use super::input::Input;
use super::text::{self, Lines};
use crate::error::Result;
use crate::term::{key, limits};

impl Input {
    /// Reads the file as queries: the first tab-separated cell of each line that is not blank.
    pub fn queries(&self) -> Result<Vec<String>> {
        let mut queries = Vec::new();
        self.for_each_query(|query| queries.extend((!query.is_empty()).then(|| query.to_owned())))?;
        Ok(queries)
    }

    /// Gives each line's query as soon as the line has come, as from a pipe. That of a blank line
    /// is empty.
    pub fn for_each_query(&self, mut visit: impl FnMut(&str)) -> Result<()> {
        self.for_each_line(|_, line| {
            let query = text::first_cell(line);
            limits::QUERY.check(query.len())?;
            visit(if key::is_blank(query) { "" } else { query });
            Ok(())
        })
    }

    /// Calls `visit` with each line's number and text, and says where it failed.
    pub(crate) fn for_each_line(
        &self,
        mut visit: impl FnMut(u64, &str) -> Result<()>,
    ) -> Result<()> {
        let mut read = || {
            let mut lines =
                Lines::new(bytes::unpacked(self)?, self.encoding.as_deref(), self.path())?;
            while let Some((number, line)) = lines.next_line()? {
                visit(number, line.trim_end_matches(['\r', '\n']))
                    .map_err(|error| text::at_line(error, number))?;
            }
            Ok(())
        };
        read().map_err(|error| self.blame(error))
    }
}
