//! The whole bilingual dictionary of a pair of languages.

use rayon::prelude::*;

use super::{Hit, Pair};
use crate::error::Result;
use crate::store::Use;

/// Below this confidence a term is taken to have no partner, unless the caller says otherwise.
pub(crate) const LEAST_ALIGNED: f32 = 0.02;

/// A stored term with its likely translations.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Alignment {
    /// The source term, spelt as it was stored.
    pub source: String,
    /// Its translations, best first. There is at least one.
    pub hits: Vec<Hit>,
}

impl Pair {
    /// Translates every stored term of the source language, the surest first. It needs no model.
    ///
    /// Forbidden terms are left out, and so are those with no likely partner: no hit of
    /// [`min_confidence`](Pair::min_confidence), or of 0.02 if that is not set.
    pub fn align(&self) -> Result<Vec<Alignment>> {
        let pair = self.clone().min_confidence(self.min_confidence.unwrap_or(LEAST_ALIGNED));
        let source = &self.shared.source;
        let align = |id| {
            let is_listed =
                source.lexicon.is_used(id, |used: Use| source.serves(used) && used.is_offered())?;
            if !is_listed || source.forbids(id)? {
                return Ok(None);
            }
            let text = source.lexicon.text(id)?;
            let hits = pair.lookup_stored(text)?.hits;
            Ok((!hits.is_empty()).then(|| Alignment { source: text.to_owned(), hits }))
        };
        let all =
            || (0..source.lexicon.len()).into_par_iter().map(align).collect::<Result<Vec<_>>>();
        let mut aligned: Vec<Alignment> =
            self.shared.snapshot.threads.run(all)?.into_iter().flatten().collect();
        aligned.sort_by(|a, b| b.hits[0].confidence.total_cmp(&a.hits[0].confidence));
        Ok(aligned)
    }
}
