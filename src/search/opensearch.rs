//! An expansion in the query language of OpenSearch and Elasticsearch.

use serde_json::{Value, json};

use super::expansion::SLOP;
use super::{Alternative, Basis, Expansion, Span};

/// Half of what the engines allow by default.
const MOST_CLAUSES: usize = 512;
/// The share of a harvested word's score that is for being there at all. As in the tantivy parser,
/// repeats and shortness must count for less than BM25 makes them.
const PRESENCE: f32 = 0.6;
/// What BM25 gives one occurrence in a field of average length, over its IDF.
const ONE_OCCURRENCE: f32 = 1.0 / 2.2;

impl Expansion {
    /// The body of a search request over these fields, which may have boosts, as in `title^2`.
    /// With none, it searches the index's default fields.
    ///
    /// No text is ever parsed as syntax. The JSON is a string, so that no JSON crate is imposed.
    pub fn to_opensearch<F: AsRef<str>>(&self, fields: &[F]) -> String {
        let fields: Vec<&str> = fields.iter().map(F::as_ref).collect();
        let any = |spans: &mut dyn Iterator<Item = &Span>| {
            spans
                .flat_map(|span| &span.alternatives)
                .map(|one| matching(one, &fields, 1.0))
                .collect::<Vec<_>>()
        };
        let wanted = self.spans.iter().filter(|span| !span.excluded);
        let alternatives: usize = self.spans.iter().map(|span| span.alternatives.len()).sum();
        let has_room = 2 * alternatives * fields.len().max(1) <= MOST_CLAUSES;
        let should: Vec<Value> = wanted.flat_map(|span| scoring(span, &fields, has_room)).collect();
        let required = |group: &Vec<usize>| json!({"bool": {"should": any(&mut group.iter().filter_map(|&at| self.spans.get(at)))}});
        let query = match should.is_empty() {
            true => json!({"match_none": {}}),
            false => json!({"bool": {
                "should": should,
                "minimum_should_match": 1,
                "filter": self.required.iter().map(required).collect::<Vec<_>>(),
                "must_not": any(&mut self.spans.iter().filter(|span| span.excluded)),
            }}),
        };
        json!({"query": query}).to_string()
    }
}

/// A clause for each field. The engine cannot pool frequencies, so the best alternative counts,
/// and its boost trades its own IDF for the pooled one, as far as a harvest has told them.
fn scoring(span: &Span, fields: &[&str], has_room: bool) -> Vec<Value> {
    let heaviest = span.alternatives.first().map_or(1.0, |first| first.weight);
    let share = |one: &Alternative| Some(0.5f32.powi(one.rarity?.into()));
    let idf = |share: f32| (1.0 + share.recip()).ln();
    let pooled: f32 = span
        .alternatives
        .iter()
        .filter_map(|one| Some((one.weight / heaviest).powi(2) * share(one)?))
        .sum();
    let clause = |one: &Alternative, fields: &[&str]| {
        let weight = span.boost * heaviest * (one.weight / heaviest).powf(0.7);
        let words = one.text.split(' ').count();
        let Some(share) = share(one).filter(|_| words == 1) else {
            // A phrase gets the sum of its words' IDFs.
            return matching(one, fields, weight / (words as f32).sqrt());
        };
        let traded = weight * idf(pooled.max(share)) / idf(share);
        if !has_room {
            return matching(one, fields, traded);
        }
        let field_boost = fields
            .first()
            .and_then(|field| field.rsplit_once('^')?.1.parse().ok())
            .unwrap_or(1.0f32);
        let boost = rounded(PRESENCE * ONE_OCCURRENCE * weight * idf(pooled) * field_boost);
        let present =
            json!({"constant_score": {"filter": matching(one, fields, 1.0), "boost": boost}});
        json!({"bool": {"should": [matching(one, fields, (1.0 - PRESENCE) * traded), present]}})
    };
    let best = |fields: &[&str]| {
        let queries: Vec<Value> = span.alternatives.iter().map(|one| clause(one, fields)).collect();
        json!({"dis_max": {"queries": queries}})
    };
    if fields.is_empty() { vec![best(&[])] } else { fields.chunks(1).map(best).collect() }
}

fn rounded(boost: f32) -> f64 {
    (f64::from(boost) * 1e4).round() / 1e4
}

fn matching(alternative: &Alternative, fields: &[&str], boost: f32) -> Value {
    let boost = rounded(boost);
    let mut query =
        json!({"query": alternative.text, "type": "phrase", "fields": fields, "boost": boost});
    if alternative.basis == Basis::WordByWord {
        // Swapping two words costs two more.
        query["slop"] = (SLOP + 2).into();
    }
    json!({"multi_match": query})
}
