//! A query whose alternatives score as one term of BM25.
//!
//! Their weighted frequencies are added up, in a document and over the collection. So they share
//! one IDF, and a wrong translation gains nothing from being rare.

use tantivy::fieldnorm::FieldNormReader;
use tantivy::query::{EnableScoring, Explanation, Query, Scorer, Weight};
use tantivy::schema::Field;
use tantivy::{DocId, DocSet, Score, SegmentReader, TERMINATED, TantivyError, Term};

use super::pattern::{Matches, Pattern};

/// BM25's constants.
#[derive(Clone, Copy)]
struct Saturation {
    k1: f32,
    b: f32,
}

/// Among many alternatives some always occur by chance. So repeats and shortness count for less
/// than in tantivy, and matching one more word of the query for more.
const WORDS: Saturation = Saturation { k1: 0.5, b: 0.4 };
/// A phrase is no accident, and a field that has little else is about it.
const PHRASES: Saturation = Saturation { k1: 1.2, b: 0.9 };

#[derive(Clone, Debug)]
pub(super) struct PooledQuery {
    pub field: Field,
    pub has_positions: bool,
    pub boost: f32,
    /// Each with its weight, heaviest first. There is at least one.
    pub patterns: Vec<(Pattern, f32)>,
}

impl Query for PooledQuery {
    fn weight(&self, scoring: EnableScoring<'_>) -> tantivy::Result<Box<dyn Weight>> {
        let mut weight =
            PooledWeight { query: self.clone(), heaviest: 1.0, idf: 1.0, mean_length: 1.0 };
        if let EnableScoring::Enabled { statistics_provider: statistics, .. } = scoring {
            let heaviest =
                self.patterns.iter().map(|&(_, weight)| weight).fold(f32::MIN_POSITIVE, f32::max);
            let (total, mut pooled) = (statistics.total_num_docs()?.max(1) as f32, 0.0);
            for (pattern, weight) in &self.patterns {
                // A phrase is at most as common as its rarest word.
                let mut rarest = u64::MAX;
                for (_, term) in &pattern.terms {
                    rarest = rarest.min(statistics.doc_freq(term)?);
                }
                pooled += (weight / heaviest).powi(2) * rarest as f32;
            }
            let pooled = pooled.clamp(1.0, total);
            weight.heaviest = heaviest;
            weight.idf = (1.0 + (total - pooled + 0.5) / (pooled + 0.5)).ln();
            weight.mean_length = statistics.total_num_tokens(self.field)?.max(1) as f32 / total;
        }
        Ok(Box::new(weight))
    }

    fn query_terms<'a>(&'a self, visitor: &mut dyn FnMut(&'a Term, bool)) {
        for (pattern, _) in &self.patterns {
            pattern
                .terms
                .iter()
                .for_each(|(_, term)| visitor(term, self.has_positions && pattern.terms.len() > 1));
        }
    }
}

struct PooledWeight {
    query: PooledQuery,
    heaviest: f32,
    idf: f32,
    mean_length: f32,
}

impl PooledWeight {
    fn open(&self, reader: &SegmentReader, boost: Score) -> tantivy::Result<PooledScorer> {
        let PooledQuery { field, has_positions, patterns, .. } = &self.query;
        let (index, mut members) = (reader.inverted_index(*field)?, Vec::new());
        for (at, (pattern, weight)) in patterns.iter().enumerate() {
            members.extend(pattern.matches(&index, *has_positions)?.map(|matches| Member {
                matches,
                share: weight / self.heaviest,
                at,
            }));
        }
        let saturation = if patterns[0].0.terms.len() > 1 { PHRASES } else { WORDS };
        let lengths = reader.fieldnorms_readers().get_field(*field)?;
        let mut scorer = PooledScorer {
            members,
            lengths: lengths.unwrap_or_else(|| FieldNormReader::constant(reader.max_doc(), 1)),
            factor: boost * self.query.boost * self.heaviest * self.idf * (WORDS.k1 + 1.0),
            saturation,
            mean_length: self.mean_length,
            doc: 0,
        };
        scorer.seek(0);
        Ok(scorer)
    }
}

impl Weight for PooledWeight {
    fn scorer(&self, reader: &SegmentReader, boost: Score) -> tantivy::Result<Box<dyn Scorer>> {
        Ok(Box::new(self.open(reader, boost)?))
    }

    fn explain(&self, reader: &SegmentReader, doc: DocId) -> tantivy::Result<Explanation> {
        let mut scorer = self.open(reader, 1.0)?;
        if scorer.seek(doc) != doc {
            return Err(TantivyError::InvalidArgument(format!("Document #({doc}) does not match")));
        }
        let mut explanation =
            Explanation::new("alternatives pooled as one term, by BM25", scorer.score());
        explanation.add_const("idf of the pooled document frequency", self.idf);
        explanation.add_const(
            "weight of the best alternative, times the boosts",
            self.heaviest * self.query.boost,
        );
        explanation.add_const("length of the field", scorer.lengths.fieldnorm(doc) as f32);
        for Member { matches, share, at } in scorer.present() {
            let terms = &self.query.patterns[*at].0.terms;
            let words: Vec<String> = terms
                .iter()
                .filter_map(|(_, term)| Some(term.value().as_str()?.to_owned()))
                .collect();
            let description = format!("weighted frequency of {:?}", words.join(" "));
            explanation.add_detail(Explanation::new_with_string(
                description,
                share * matches.count as f32,
            ));
        }
        Ok(explanation)
    }
}

struct Member {
    matches: Matches,
    share: f32,
    /// The position of its pattern.
    at: usize,
}

struct PooledScorer {
    members: Vec<Member>,
    lengths: FieldNormReader,
    factor: f32,
    saturation: Saturation,
    mean_length: f32,
    doc: DocId,
}

impl PooledScorer {
    fn present(&self) -> impl Iterator<Item = &Member> {
        self.members.iter().filter(|member| member.matches.doc == self.doc)
    }
}

impl DocSet for PooledScorer {
    fn advance(&mut self) -> DocId {
        self.seek((self.doc + 1).min(TERMINATED))
    }

    fn seek(&mut self, target: DocId) -> DocId {
        self.members.iter_mut().for_each(|member| member.matches.seek(target));
        self.doc = self.members.iter().map(|member| member.matches.doc).min().unwrap_or(TERMINATED);
        self.doc
    }

    fn doc(&self) -> DocId {
        self.doc
    }

    fn size_hint(&self) -> u32 {
        self.members.iter().map(|member| member.matches.size_hint()).max().unwrap_or(0)
    }
}

impl Scorer for PooledScorer {
    fn score(&mut self) -> Score {
        let frequency: f32 =
            self.present().map(|member| member.share * member.matches.count as f32).sum();
        let length = self.lengths.fieldnorm(self.doc) as f32 / self.mean_length;
        // However often a light alternative is repeated, it stays below a heavy one.
        let ceiling =
            self.present().map(|member| member.share).fold(f32::MIN_POSITIVE, f32::max).sqrt();
        let Saturation { k1, b } = self.saturation;
        self.factor * ceiling * frequency / (frequency + ceiling * k1 * (1.0 - b + b * length))
    }
}
