//! A query's candidates, each with its evidence.

use std::borrow::Cow;

use super::evidence::{self, Clue, Evidence};
use super::lessons::Lessons;
use super::wording::Wording;
use super::{Phrase, Ranker};
use crate::error::Result;
use crate::math::{Scored, Vector};
use crate::store::{Search, TermId};
use crate::term::Spelling;

const NEAREST: usize = 40;
/// That of a walk while learning, which can miss a candidate now and then.
pub(super) const LEAST_BREADTH: usize = 64;
const MOST_BREADTH: usize = 512;
const SPELT_ALIKE: usize = 10;
const WORDED_ALIKE: usize = 12;
/// Past this many terms, more make a wrong neighbour hardly likelier.
const MANY_TERMS: u32 = 4000;

/// It is the same however many hits are asked for, and so their confidence is.
#[derive(Clone, Debug)]
pub(crate) struct Pool {
    pub ids: Vec<TermId>,
    pub evidence: Vec<Evidence>,
}

/// What a pool is drawn from.
pub(crate) struct Field<'a, A> {
    pub accept: &'a A,
    /// Candidates that a person has ruled out for this query.
    pub rejected: &'a [TermId],
    /// That of the walk through the graph. `None` scans every vector.
    pub breadth: Option<usize>,
    /// Those of every target term, when many queries make it worth having them ready.
    pub spellings: Option<&'a [Spelling]>,
}

impl Ranker {
    /// A larger graph needs a broader walk to agree with a scan.
    pub(super) fn lookup_breadth(&self) -> usize {
        (self.target.len().isqrt() as usize).clamp(LEAST_BREADTH, MOST_BREADTH)
    }

    pub fn pool<A: Fn(TermId) -> Result<bool>>(
        &self,
        query: &Phrase,
        field: &Field<'_, A>,
    ) -> Result<Pool> {
        let (target, lessons) = (&self.target, self.lessons.as_ref());
        let own_partner =
            lessons.map(|lessons| lessons.source.partner(query.id)).transpose()?.flatten();
        let wording =
            lessons.map(|lessons| Wording::new(&query.spelling, query.id, lessons)).transpose()?;
        let view = match lessons.zip(query.vector.as_ref()) {
            Some((lessons, vector)) => {
                let partner = own_partner.map(|id| target.vector(id)).transpose()?.flatten();
                Some(lessons.metric.view(vector.view(), partner, lessons.centres()?)?)
            }
            None => None,
        };

        let mut found: Vec<Scored> = Vec::new();
        let probe = view.as_ref().map(|view| &view.probe).or(query.vector.as_ref());
        if let Some(probe) = probe.map(Vector::view) {
            let search = Search { limit: NEAREST, breadth: field.breadth };
            found.extend(target.nearest(probe, search, field.accept)?);
        }
        let more = if probe.is_some() { 1 } else { 3 };
        found.extend(query.spelt_alike(target, more * SPELT_ALIKE, field.accept)?);
        if let Some(wording) = &wording {
            found.extend(target.sharing(
                &wording.likely_pieces()?,
                more * WORDED_ALIKE,
                field.accept,
            )?);
        }
        let mut ids: Vec<TermId> = found.iter().map(|found| found.id).collect();
        ids.sort_unstable();
        ids.dedup();
        ids.retain(|id| !field.rejected.contains(id));

        let mut pool = Vec::with_capacity(ids.len());
        for &id in &ids {
            let spelling = match field.spellings {
                Some(spellings) => Cow::Borrowed(&spellings[id as usize]),
                None => Cow::Owned(Spelling::new(target.text(id)?, target.lang())),
            };
            let mut evidence = self.plain_evidence(query, id, &spelling)?;
            if let Some((lessons, wording)) = lessons.zip(wording.as_ref()) {
                let note = lessons.target.notes.get(id)?;
                let taught =
                    note.is_some_and(|note| note.partner().is_some()) && own_partner != Some(id);
                evidence
                    .add_wording(&wording.compare(id, &spelling, taught)?, lessons.source.habits);
                evidence[Clue::Foreign] = note.map_or(0.0, |note| note.foreign);
                if let Some(view) = &view {
                    evidence[Clue::Adapted] = match target.vector(id)?.zip(note) {
                        Some((vector, note)) => view.cosine(vector, note.squared_length),
                        None => evidence[Clue::Similarity],
                    };
                }
                self.add_claims(query, id, lessons, &mut evidence)?;
            }
            pool.push(evidence);
        }
        evidence::compare(&mut pool);
        Ok(Pool { ids, evidence: pool })
    }

    fn plain_evidence(&self, query: &Phrase, id: TermId, spelling: &Spelling) -> Result<Evidence> {
        let mut evidence = Evidence::of_spellings(&query.spelling, spelling);
        let (own, other) = (query.vector.as_ref(), self.target.vector(id)?);
        let similarity = match own.zip(other) {
            Some((own, other)) => own.view().dot(other),
            None => evidence[Clue::Spelling],
        };
        evidence[Clue::Similarity] = similarity;
        evidence[Clue::Choice] = (self.target.len().min(MANY_TERMS) as f32).ln();
        // Hubness by vectors says nothing of a match by spelling.
        if self.source.len() > 0 && own.is_some() == other.is_some() {
            let hubness = self.hubness_of(id)?;
            evidence[Clue::AboveCrowd] = similarity - hubness.mean;
            evidence[Clue::Attention] = hubness.log_odds(similarity, query.id.is_some());
            evidence[Clue::HasCrowd] = 1.0;
        }
        Ok(evidence)
    }

    fn add_claims(
        &self,
        query: &Phrase,
        id: TermId,
        lessons: &Lessons,
        evidence: &mut Evidence,
    ) -> Result<()> {
        let is_rival = |bidder| Ok(!query.is_kin(bidder) && self.source.is_live(bidder)?);
        let (bids, rival) = lessons.target.claims.get(id)?.unwrap_or_default().of(is_rival)?;
        evidence[Clue::Claimed] = bids.ln_1p();
        if let Some((rival, own)) = rival.filter(|_| bids > 1.0).zip(query.vector.as_ref()) {
            let rival = self.source.vector(rival)?;
            evidence[Clue::RivalSimilarity] = rival.map_or(0.0, |rival| own.view().dot(rival));
        }
        evidence[Clue::Stored] = query.id.is_some().into();
        evidence[Clue::Matched] = lessons.source.habits.matched;
        Ok(())
    }
}
