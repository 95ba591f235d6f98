//! One language's graph with nothing around it, to be timed beside other libraries' graphs.

use std::path::Path;

use crate::error::Result;
use crate::math::VectorRef;
use crate::store::{Commit, Lexicon, Search};

#[expect(missing_debug_implementations, reason = "no part of the API")]
pub struct Graph(Lexicon);

impl Graph {
    pub fn open(index: &Path, lang: &str) -> Result<Graph> {
        Commit::open(index, None)?.lexicon(&lang.parse()?).map(Graph)
    }

    /// The int8 values of every term that has a vector.
    pub fn vectors(&self) -> Result<Vec<&[i8]>> {
        let values = |id| Some(self.0.vector(id).transpose()?.map(|vector| vector.values));
        (0..self.0.len()).filter_map(values).collect()
    }

    /// Builds it again, and drops the result.
    pub fn build(&self) -> Result<()> {
        self.0.relink()
    }

    /// The ten nearest terms.
    pub fn search(&self, values: &[i8], breadth: usize) -> Result<Vec<u32>> {
        let search = Search { limit: 10, breadth: Some(breadth) };
        let found = self.0.nearest(VectorRef { values, scale: 1.0 }, search, &|_| Ok(true))?;
        Ok(found.iter().map(|found| found.id).collect())
    }
}
