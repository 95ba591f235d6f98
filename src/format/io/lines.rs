//! Files that have one item on each line.

use super::bytes::Bytes;
use super::input::Input;
use super::text;
use crate::error::Result;
use crate::term::key;

impl Input {
    /// Reads the file as queries: the first tab-separated cell of each line that is not blank.
    pub fn queries(&self) -> Result<Vec<String>> {
        let mut queries = Vec::new();
        self.for_each_line(|_, line| {
            let query = text::first_cell(line);
            crate::term::limits::QUERY.check(query.len())?;
            if !key::is_blank(query) {
                queries.push(query.to_owned());
            }
            Ok(())
        })?;
        Ok(queries)
    }

    /// Calls `visit` with each line's number and text, and says where it failed.
    pub(crate) fn for_each_line(
        &self,
        mut visit: impl FnMut(u64, &str) -> Result<()>,
    ) -> Result<()> {
        let mut read = || {
            let mut lines = Bytes::open(self)?.lines()?;
            while let Some((number, line)) = lines.next_line()? {
                visit(number, line.trim_end_matches(['\r', '\n']))
                    .map_err(|error| text::at_line(error, number))?;
            }
            Ok(())
        };
        read().map_err(|error| self.blame(error))
    }
}
