//! The whole bilingual dictionary of a pair of languages.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::pair::Pair;
use crate::error::Result;
use crate::index::answer::Hit;
use crate::progress::Stage;
use crate::term::{Concept, Lang};

/// Below this confidence a term is taken to have no partner, unless the caller says otherwise.
pub(crate) const LEAST_ALIGNED: f32 = 0.02;

/// A stored term with its likely translations. It serialises as `termbridge align --missing` prints a row.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Alignment {
    /// The source term, spelt as it was stored.
    pub source: String,
    /// The tag that it was stored under.
    pub lang: Lang,
    /// Its translations that are sure enough, best first.
    pub hits: Vec<Hit>,
    /// The terms that came after the first hit, however unlikely.
    pub runners_up: Vec<String>,
    /// From [`Pair::missing`], the concept that lacks a term.
    pub concept: Option<Concept>,
}

impl Alignment {
    pub(super) fn new(source: &str, lang: &Lang, mut hits: Vec<Hit>, least: f32) -> Alignment {
        let mut runners_up: Vec<String> = hits.iter().map(|hit| hit.term.clone()).collect();
        hits.retain(|hit| hit.confidence >= least);
        runners_up.retain(|term| hits.first().is_none_or(|first| first.term != *term));
        Alignment { source: source.to_owned(), lang: lang.clone(), hits, runners_up, concept: None }
    }

    pub(super) fn sort(all: &mut [Alignment]) {
        let confidence = |row: &Alignment| row.hits.first().map_or(0.0, Hit::confidence);
        all.sort_by(|a, b| confidence(b).total_cmp(&confidence(a)));
    }
}

impl Serialize for Alignment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (first, concept) = (self.hits.first(), self.concept.as_ref());
        let confidence = f64::from(first.map_or(0.0, Hit::confidence));
        let row = json!({
            "source": self.source,
            "target": first.map(Hit::term),
            "confidence": (confidence * 1e6).round() / 1e6,
            "runners_up": self.runners_up,
            "id": concept.and_then(Concept::id),
            "definition": concept.and_then(|concept| concept.definition(&self.lang)),
        });
        row.serialize(serializer)
    }
}

impl Pair {
    /// Translates every stored term of the source language, the surest first. It needs no model.
    ///
    /// Forbidden terms are left out, and so are those with no likely partner: no hit of
    /// [`min_confidence`](Pair::min_confidence), or of 0.02 if that is not set.
    pub fn align(&self) -> Result<Vec<Alignment>> {
        self.align_page(0..usize::MAX)
    }

    /// The same for the source terms at these positions of
    /// [`list_terms`](crate::Snapshot::list_terms). It costs a lookup for each of them.
    pub fn align_page(&self, positions: Range<usize>) -> Result<Vec<Alignment>> {
        let (pair, source) = (self.clone().min_confidence(0.0), &self.shared.source);
        let (ids, subject) = (source.page(positions)?, self.name());
        let tally = self.progress.start(Stage::Align, &subject, Some(ids.len() as u64))?;
        let align = |id| {
            tally.advance(1)?;
            let listed = source.uses(id)?.into_iter().find(|used| used.is_offered());
            let Some(used) = listed else { return Ok(None) };
            if source.forbids(id)? {
                return Ok(None);
            }
            let (text, lang) = (source.lexicon.text(id)?, source.tag(used));
            let hits = pair.lookup_stored(text)?.0.hits;
            let aligned =
                Alignment::new(text, lang, hits, self.min_confidence.unwrap_or(LEAST_ALIGNED));
            Ok((!aligned.hits.is_empty()).then_some(aligned))
        };
        let all = || ids.into_par_iter().map(align).collect::<Result<Vec<_>>>();
        let mut aligned: Vec<Alignment> =
            self.shared.snapshot.threads.run(all)?.into_iter().flatten().collect();
        Alignment::sort(&mut aligned);
        Ok(aligned)
    }
}
