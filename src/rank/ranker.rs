//! Ranks the terms of one language for phrases of another.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::hubness::Hubness;
use super::{Phrase, Ranking};
use crate::error::Result;
use crate::math::Scored;
use crate::progress::{Reporter, Stage};
use crate::store::{BlockWriter, Commit, Lexicon, Overlay, Search, TermId};
use crate::term::Lang;

const NEAREST: usize = 40;
const BREADTH: usize = 96;
const SPELT_ALIKE: usize = 8;

/// What a lookup asks of the ranking.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Request {
    pub ranking: Ranking,
    pub limit: usize,
    pub exact: bool,
}

pub(crate) struct Ranker {
    pub source: Lexicon,
    pub target: Lexicon,
    hubness: Overlay<Hubness>,
}

fn section(source: &Lexicon, target: &Lexicon) -> String {
    format!("{}>{}/hubness", source.lang(), target.lang())
}

impl Ranker {
    pub fn open(commit: &Commit, from: &Lang, to: &Lang) -> Result<Ranker> {
        let (source, target) = (commit.lexicon(from)?, commit.lexicon(to)?);
        Ok(Ranker {
            hubness: Overlay::open(&commit.rankings, &section(&source, &target))?,
            source,
            target,
        })
    }

    /// The accepted target terms, best first.
    pub fn rank(
        &self,
        query: &Phrase,
        request: Request,
        accept: &impl Fn(TermId) -> Result<bool>,
    ) -> Result<Vec<Scored>> {
        let search = Search {
            limit: NEAREST.max(request.limit),
            breadth: (!request.exact).then_some(BREADTH),
        };
        let mut candidates = query.neighbours(&self.target, search, accept)?;
        let own = Hubness::of(&candidates);
        for alike in query.spelt_alike(&self.target, SPELT_ALIKE, accept)? {
            if !candidates.contains(&alike) {
                candidates.push(alike);
            }
        }
        let ranking = if self.source.len() == 0 { Ranking::Cosine } else { request.ranking };
        for Scored { id, score } in &mut candidates {
            *score = match ranking {
                Ranking::Cosine => *score,
                Ranking::Auto | Ranking::Csls => self.hubness_of(*id)?.csls(*score, own),
                Ranking::Isf => self.hubness_of(*id)?.isf(*score),
            };
        }
        candidates.sort_by(|a, b| b.cmp(a));
        Ok(candidates)
    }

    fn hubness_of(&self, id: TermId) -> Result<Hubness> {
        match self.hubness.get(id)? {
            Some(stored) => Ok(stored),
            None => Ok(Hubness::measure(&Phrase::stored(&self.target, id)?, &self.source)?.0),
        }
    }
}

/// Writes what ranking needs for a pair, in both directions.
pub(crate) fn prepare(
    commit: &Commit,
    [a, b]: &[Lang; 2],
    out: &mut BlockWriter,
    progress: &Reporter,
) -> Result<()> {
    let (a, b) = (commit.lexicon(a)?, commit.lexicon(b)?);
    let subject = format!("{}-{}", a.lang(), b.lang());
    let tally =
        progress.start(Stage::Learn, &subject, Some(u64::from(a.len()) + u64::from(b.len())))?;
    for (source, target) in [(&a, &b), (&b, &a)] {
        let measure = |id| {
            tally.advance(1)?;
            Ok((id, Hubness::measure(&Phrase::stored(target, id)?, source)?.0))
        };
        let hubness: BTreeMap<TermId, Hubness> =
            (0..target.len()).into_par_iter().map(measure).collect::<Result<_>>()?;
        Overlay::write(out, &section(source, target), &hubness)?;
    }
    Ok(())
}
