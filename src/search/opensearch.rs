//! An expansion in the query language of OpenSearch and Elasticsearch.

use serde_json::{Value, json};

use super::expansion::SLOP;
use super::{Alternative, Basis, Expansion, Span, knob};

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
        let should: Vec<Value> = wanted.flat_map(|span| scoring(span, &fields)).collect();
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
fn scoring(span: &Span, fields: &[&str]) -> Vec<Value> {
    let heaviest = span.alternatives.first().map_or(1.0, |first| first.weight);
    let share = |one: &Alternative| Some(0.5f32.powi(one.rarity?.into()));
    let idf = |share: f32| (1.0 + share.recip()).ln();
    let pooled: f32 = span
        .alternatives
        .iter()
        .filter_map(|one| Some((one.weight / heaviest).powi(2) * share(one)?))
        .sum();
    let boost = |one: &Alternative| {
        let trade = match share(one) {
            // A phrase gets the sum of its words' IDFs.
            _ if one.text.contains(' ') => {
                (one.text.split(' ').count() as f32).powf(-knob("OP", 0.5))
            }
            Some(share) => (idf(pooled.max(share)) / idf(share)).powf(knob("OI", 1.0)),
            None => 1.0,
        };
        span.boost * heaviest * (one.weight / heaviest).powf(knob("OG", 1.0)) * trade
    };
    let best = |fields: &[&str]| {
        let queries: Vec<Value> =
            span.alternatives.iter().map(|one| matching(one, fields, boost(one))).collect();
        json!({"dis_max": {"queries": queries, "tie_breaker": knob("OT", 0.0)}})
    };
    if fields.is_empty() { vec![best(&[])] } else { fields.chunks(1).map(best).collect() }
}

fn matching(alternative: &Alternative, fields: &[&str], boost: f32) -> Value {
    let boost = (f64::from(boost) * 1e4).round() / 1e4;
    let mut query =
        json!({"query": alternative.text, "type": "phrase", "fields": fields, "boost": boost});
    if alternative.basis == Basis::WordByWord {
        // Swapping two words costs two more.
        query["slop"] = (SLOP + 2).into();
    }
    json!({"multi_match": query})
}
