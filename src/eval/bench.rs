//! One language's graph with nothing around it, to be timed beside other libraries' graphs.

use std::path::Path;

use crate::error::Result;
use crate::math::VectorRef;
use crate::store::{Commit, EF, LINKS, Lexicon, Search};

/// The links of a new row, and the `ef` of the walk that finds them.
pub const SETTINGS: (usize, usize) = (LINKS, EF);

#[derive(Clone, Copy, Debug)]
pub struct StoredVector<'a> {
    pub id: u32,
    vector: VectorRef<'a>,
}

impl<'a> StoredVector<'a> {
    pub fn values(self) -> &'a [i8] {
        self.vector.values
    }

    #[inline]
    pub fn cosine(self, other: StoredVector<'_>) -> f32 {
        self.vector.dot(other.vector)
    }
}

#[expect(missing_debug_implementations, reason = "no part of the API")]
pub struct BareGraph(Lexicon);

impl BareGraph {
    pub fn open(index: &Path, lang: &str) -> Result<BareGraph> {
        Commit::open(index, None)?.lexicon(&lang.parse()?).map(BareGraph)
    }

    /// Every term that has a vector.
    pub fn rows(&self) -> Result<Vec<StoredVector<'_>>> {
        let row =
            |id| Some(self.0.vector(id).transpose()?.map(|vector| StoredVector { id, vector }));
        (0..self.0.len()).filter_map(row).collect()
    }

    /// Builds the graph again, and drops the result.
    pub fn build(&self) -> Result<()> {
        self.0.relink()
    }

    /// The ten nearest terms.
    pub fn search(&self, values: &[i8], ef: usize) -> Result<Vec<u32>> {
        let search = Search { limit: 10, ef: Some(ef) };
        let found = self.0.nearest(VectorRef { values, scale: 1.0 }, search, &|_| Ok(true))?;
        Ok(found.iter().map(|found| found.id).collect())
    }
}
