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
/// and a light one is made lighter still to offset its rarity.
fn scoring(span: &Span, fields: &[&str]) -> Vec<Value> {
    let heaviest = span.alternatives.first().map_or(1.0, |first| first.weight);
    let best = |fields: &[&str]| {
        let weighted = |one: &Alternative| {
            matching(one, fields, heaviest * (one.weight / heaviest).powf(knob("OG", 1.0)))
        };
        json!({"dis_max": {"queries": span.alternatives.iter().map(weighted).collect::<Vec<_>>(), "tie_breaker": knob("OT", 0.0)}})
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
