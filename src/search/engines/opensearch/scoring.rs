//! The clauses that score a span as the tantivy back end does, as nearly as the engine allows.
//!
//! The engine cannot pool frequencies. So the best alternative counts, and the others a little, and
//! each one's boost trades its own IDF for the pooled one, as far as a harvest has told them. Its
//! BM25 also makes too much of repeats and of shortness. So where there is room, most of a
//! harvested word's score is a constant, which all the words of about one weight share in a tier.

use serde_json::{Value, json};

use super::matches::{alternative, phrase};
use crate::search::engines::boosts::{Pooled, rounded};
use crate::search::engines::leaves::Leaf;
use crate::search::scoring::{Scoring, idf};

/// What an alternative adds when it is not the best that a document has.
const TIE_BREAKER: f64 = 0.2;
/// The ratio of the weights of two tiers.
const TIER_STEP: f32 = 0.72;
/// The share of a tiered word's score that is for being there at all.
const PRESENCE: f32 = 2.0 / 3.0;
/// What BM25 gives one occurrence in a field of average length, over its IDF.
const ONE_OCCURRENCE: f32 = 1.0 / 2.2;

pub(super) struct Fields<'a> {
    pub names: &'a [&'a str],
    /// The fields that have each boost, without it. A tier's constant cannot tell fields apart, so
    /// each boost has tiers of its own.
    by_boost: Vec<(f32, Vec<&'a str>)>,
}

impl<'a> Fields<'a> {
    pub fn new(names: &'a [&'a str]) -> Fields<'a> {
        let mut by_boost: Vec<(f32, Vec<&str>)> = Vec::new();
        for &field in names {
            let boosted =
                field.rsplit_once('^').and_then(|(name, boost)| Some((name, boost.parse().ok()?)));
            let (name, boost) = boosted.unwrap_or((field, 1f32));
            match by_boost.iter_mut().find(|(held, _)| *held == boost) {
                Some((_, alike)) => alike.push(name),
                None => by_boost.push((boost, vec![name])),
            }
        }
        if by_boost.is_empty() {
            by_boost.push((1.0, Vec::new()));
        }
        Fields { names, by_boost }
    }

    /// The number of different boosts.
    pub fn boosts(&self) -> usize {
        self.by_boost.len()
    }
}

/// The clauses that score one span, from its leaves, which come heaviest first.
pub(super) fn clauses(
    leaves: &[&Leaf<'_>],
    boost: f32,
    fields: &Fields<'_>,
    has_tiers: bool,
    scoring: &Scoring,
) -> Vec<Value> {
    let Some(pooled) = Pooled::new(leaves, boost, scoring) else { return Vec::new() };
    let is_in_tier = |leaf: &Leaf<'_>| has_tiers && leaf.fits_a_tier();
    let scored = |leaf: &Leaf<'_>| {
        let own = if is_in_tier(leaf) { 1.0 - PRESENCE } else { 1.0 };
        boosted(alternative(leaf.alternative, fields.names), pooled.boost(leaf) * own)
    };
    let level =
        |leaf: &Leaf<'_>| (pooled.relative(leaf).ln() / TIER_STEP.ln()).round().min(6.0) as i32;
    let tier = |leaves: &[&Leaf<'_>], (field_boost, names): &(f32, Vec<&str>)| {
        let any = Vec::from_iter(
            leaves.iter().map(|leaf| json!({"multi_match": phrase(&leaf.alternative.text, names)})),
        );
        let mean = leaves.iter().map(|leaf| pooled.weight(leaf)).sum::<f32>() / leaves.len() as f32;
        let boost = rounded(PRESENCE * ONE_OCCURRENCE * field_boost * mean * idf(pooled.share));
        json!({"constant_score": {"filter": {"bool": {"should": any}}, "boost": boost}})
    };
    let tiered: Vec<_> = leaves.iter().copied().filter(|leaf| is_in_tier(leaf)).collect();
    let mut groups: Vec<Vec<Value>> =
        vec![leaves.iter().filter(|leaf| leaf.is_scored).map(|leaf| scored(leaf)).collect()];
    for alike in &fields.by_boost {
        groups.push(
            tiered
                .chunk_by(|a, b| level(a) == level(b))
                .map(|leaves| tier(leaves, alike))
                .collect(),
        );
    }
    let best = |queries| json!({"dis_max": {"queries": queries, "tie_breaker": TIE_BREAKER}});
    groups.into_iter().filter(|queries| !queries.is_empty()).map(best).collect()
}

/// A clause in which the named fields' scores add up.
pub(super) fn boosted(mut query: Value, boost: f32) -> Value {
    query["boost"] = rounded(boost).into();
    if query["fields"].as_array().is_some_and(|fields| fields.len() > 1) {
        query["tie_breaker"] = 1.into();
    }
    json!({"multi_match": query})
}
