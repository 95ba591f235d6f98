//! The whole bilingual dictionary of a pair of languages.

use std::ops::Range;

use rayon::prelude::*;
use serde::Serialize;

use super::pair::Pair;
use crate::error::Result;
use crate::index::answer::{Hit, Origin};
use crate::progress::Stage;
use crate::term::{Concept, Lang};

/// Below this confidence a term is taken to have no partner, unless the caller says otherwise.
pub(crate) const LEAST_ALIGNED: f32 = 0.02;

/// A stored term with its likely translations.
///
/// It serialises as `termbridge align --missing` prints a row.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Alignment {
    /// The source term, spelt as it was stored.
    pub source: String,
    /// The term of the first hit.
    pub target: Option<String>,
    /// The confidence of the first hit, or 0.
    pub confidence: f32,
    /// The origin of the first hit.
    pub origin: Option<Origin>,
    /// The terms that came after the first hit, however unlikely.
    pub runners_up: Vec<String>,
    /// The id of the concept that lacks a term, if the row is for one.
    pub id: Option<String>,
    /// The definition of that concept.
    pub definition: Option<String>,
    /// The tag that the source term was stored under.
    #[serde(skip)]
    pub lang: Lang,
    /// The translations that are sure enough, best first.
    #[serde(skip)]
    pub hits: Vec<Hit>,
    /// From [`Pair::missing`], the concept that lacks a term.
    #[serde(skip)]
    pub concept: Option<Concept>,
}

impl Alignment {
    pub(super) fn new(
        source: &str,
        lang: &Lang,
        mut hits: Vec<Hit>,
        least: f32,
        concept: Option<&Concept>,
    ) -> Alignment {
        let mut runners_up: Vec<String> = hits.iter().map(|hit| hit.term.clone()).collect();
        hits.retain(|hit| hit.confidence >= least);
        let target = hits.first().map(|first| first.term.clone());
        runners_up.retain(|term| target.as_ref() != Some(term));
        Alignment {
            source: source.to_owned(),
            target,
            confidence: hits.first().map_or(0.0, Hit::confidence),
            origin: hits.first().map(Hit::origin),
            runners_up,
            id: concept.and_then(|concept| concept.id.clone()),
            definition: concept.and_then(|concept| concept.definition(lang)).map(str::to_owned),
            lang: lang.clone(),
            hits,
            concept: concept.cloned(),
        }
    }

    pub(super) fn sort(all: &mut [Alignment]) {
        all.sort_by(|a, b| b.confidence.total_cmp(&a.confidence));
    }
}

impl Pair {
    /// Translates every stored term of the source language, the surest first. The call needs no
    /// model.
    ///
    /// Forbidden terms are left out, and so are terms with no likely partner. A likely partner is a
    /// hit that reaches [`min_confidence`](Pair::min_confidence), or 0.02 if that is not set.
    ///
    /// ```
    /// # use termbridge::{Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path().join("wind.tb"), Model::none())?;
    /// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// # writer.commit()?;
    /// # let snapshot = writer.snapshot();
    /// let rows = snapshot.pair("en", "fr")?.align()?;
    /// assert_eq!((&*rows[0].source, rows[0].target.as_deref()), ("hub", Some("moyeu")));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn align(&self) -> Result<Vec<Alignment>> {
        self.align_page(0..usize::MAX)
    }

    /// [Aligns](Pair::align) only the source terms at these positions of
    /// [`list_terms`](crate::Snapshot::list_terms). Each of those terms costs one lookup.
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
            let least = self.min_confidence.unwrap_or(LEAST_ALIGNED);
            let aligned = Alignment::new(text, lang, hits, least, None);
            Ok((!aligned.hits.is_empty()).then_some(aligned))
        };
        let all = || ids.into_par_iter().map(align).filter_map(Result::transpose).collect();
        let mut aligned = self.shared.snapshot.threads.run::<Result<Vec<_>>>(all)?;
        Alignment::sort(&mut aligned);
        Ok(aligned)
    }
}
