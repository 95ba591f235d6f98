//! Scores texts that another engine has fetched, as the query would score them in an index.
//!
//! The statistics come from the harvest, and not from the texts. So a score does not depend on which
//! others were fetched.

use rustc_hash::{FxHashMap, FxHashSet};
use tantivy::Term;
use tantivy::query::Bm25StatisticsProvider;
use tantivy::schema::Field;
use tantivy::tokenizer::TextAnalyzer;

use crate::error::Result;
use crate::search::expansion::Expansion;
use crate::search::tantivy_0_27::analysed::AnalysedText;
use crate::search::tantivy_0_27::fields::{Searched, query};
use crate::search::tantivy_0_27::host_error;
use crate::search::tantivy_0_27::pool::{Occurrences, PoolRole, PoolWeight};

const TITLE: Field = Field::from_field_id(0);
pub(super) const BODY: Field = Field::from_field_id(1);
/// A longer first line is a paragraph.
const LONGEST_TITLE_BYTES: usize = 200;
const TITLE_BOOST: f32 = 2.0;
const MEAN_TITLE_WORDS: f32 = 4.0;
/// Serves where nothing was harvested.
const MEAN_BODY_WORDS: f32 = 50.0;
/// Shares become counts out of this many documents.
const DOCUMENTS: f32 = (1 << 24) as f32;

/// A score from 0 to 1 for each text. A short first line is taken as a title.
pub(crate) fn scores(
    expansion: &Expansion,
    mut analyser: TextAnalyzer,
    texts: &[&str],
) -> Result<Vec<f32>> {
    let mut fields = [TITLE, BODY].map(|field| Searched::of_text(field, analyser.clone()));
    fields[0].boost = TITLE_BOOST;
    let statistics = HarvestStatistics::new(expansion, &mut fields[1]);
    let query = query(expansion, fields.into());
    let pools = query.pools.iter().map(|pool| pool.weight(Some(&statistics)));
    let pools = pools.collect::<tantivy::Result<Vec<_>>>().map_err(host_error)?;
    let scoring = pools.iter().filter(|pool| pool.pool.role != PoolRole::Unwanted);
    let half_way = scoring.map(|pool| pool.curve(1.0).factor).fold(f32::MIN_POSITIVE, f32::max);

    let score = |text: &&str| {
        let titled = text.split_once('\n').filter(|(title, _)| title.len() <= LONGEST_TITLE_BYTES);
        let fields = <[&str; 2]>::from(titled.unwrap_or(("", text)));
        let fields = fields.map(|text| AnalysedText::new(&mut analyser, text));
        let in_field =
            |pool: &PoolWeight| score_pool(pool, &fields[pool.pool.field.field_id() as usize]);
        let scores = Vec::from_iter(pools.iter().map(in_field));
        let sum = |role| {
            let own = pools.iter().zip(&scores).filter(|(pool, _)| pool.pool.role == role);
            own.filter_map(|(_, score)| *score).fold(0.0, |sum, score| sum + score)
        };
        let score = query.conditions.score(|pool| scores[pool].is_some(), sum).unwrap_or(0.0);
        score / (score + half_way)
    };
    Ok(texts.iter().map(score).collect())
}

/// `None` if the text has no member of the pool.
fn score_pool(pool: &PoolWeight, text: &AnalysedText) -> Option<f32> {
    let mut all = Occurrences::default();
    for (pattern, [share, ceiling]) in pool.members() {
        match text.count(pattern) {
            0 => {}
            count => all.add(share, ceiling, count),
        }
    }
    (all.ceiling > 0.0).then(|| pool.curve(1.0).score(all, || text.length))
}

/// What an expansion knows of the whole collection.
struct HarvestStatistics {
    /// The share of the documents that have each token, summed over its harvested spellings.
    shares: FxHashMap<String, f32>,
    /// Serves for a token that no harvest counted, such as a number.
    rarest: f32,
    mean_words: f32,
}

impl HarvestStatistics {
    fn new(expansion: &Expansion, field: &mut Searched) -> HarvestStatistics {
        let (mut shares, mut seen) = (FxHashMap::<String, f32>::default(), FxHashSet::default());
        for one in expansion.spans.iter().flat_map(|span| &span.alternatives) {
            if let Some(share) = one.share().filter(|_| seen.insert(&one.text))
                && let Some(pattern) = field.pattern(&one.text, false)
                && let [(_, term)] = &pattern.terms[..]
            {
                *shares.entry(token(term)).or_default() += share;
            }
        }
        let harvested = expansion.documents.as_ref().map(|documents| documents.mean_words);
        let mean_words = harvested.filter(|&words| words > 0.0).unwrap_or(MEAN_BODY_WORDS);
        HarvestStatistics { shares, rarest: expansion.rarest(), mean_words }
    }
}

impl Bm25StatisticsProvider for HarvestStatistics {
    fn total_num_tokens(&self, field: Field) -> tantivy::Result<u64> {
        Ok((DOCUMENTS * if field == TITLE { MEAN_TITLE_WORDS } else { self.mean_words }) as u64)
    }

    fn total_num_docs(&self) -> tantivy::Result<u64> {
        Ok(DOCUMENTS as u64)
    }

    fn doc_freq(&self, term: &Term) -> tantivy::Result<u64> {
        let share = self.shares.get(&token(term)).copied().unwrap_or(self.rarest);
        Ok((DOCUMENTS * share.min(1.0)).ceil() as u64)
    }
}

fn token(term: &Term) -> String {
    term.value().as_str().unwrap_or_default().to_owned()
}
