//! The clauses that score a span as the tantivy back end does, as nearly as the engine allows.
//!
//! The engine cannot pool frequencies. So the best alternative counts, and the others a little, and
//! each one's boost trades its own IDF for the pooled one, as far as a harvest has told them. Its
//! BM25 also makes too much of repeats and of shortness. So where there is room, most of a
//! harvested word's score is a constant, which all the words of about one weight share in a tier.

use serde_json::{Value, json};

use super::leaves::Leaf;
use super::matches::{alternative, words};
use crate::search::expansion::SURENESS_POWER;
use crate::term::words::is_unspaced;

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
    /// The least of their boosts, which is that of a tier.
    least_boost: f32,
    /// A tier cannot tell fields apart, so beside it those with a greater boost are boosted more.
    beside_tiers: Vec<String>,
}

impl<'a> Fields<'a> {
    pub fn new(names: &'a [&'a str]) -> Fields<'a> {
        let split = |field: &&'a str| {
            let boosted =
                field.rsplit_once('^').and_then(|(name, boost)| Some((name, boost.parse().ok()?)));
            boosted.unwrap_or((*field, 1f32))
        };
        let least_boost = names.iter().map(|field| split(field).1).reduce(f32::min).unwrap_or(1.0);
        let raised = |field: &&'a str| match split(field) {
            (name, boost) if boost > least_boost => {
                format!("{name}^{}", rounded(boost / (1.0 - PRESENCE)))
            }
            _ => (*field).to_owned(),
        };
        Fields { names, least_boost, beside_tiers: names.iter().map(raised).collect() }
    }
}

/// The clauses that score one span, from its leaves, which come heaviest first.
pub(super) fn clauses(
    leaves: &[&Leaf<'_>],
    boost: f32,
    fields: &Fields<'_>,
    has_tiers: bool,
) -> Vec<Value> {
    let known = leaves.iter().find(|leaf| leaf.share.is_some());
    let Some(heaviest) = known.or(leaves.first()).map(|leaf| leaf.alternative.weight.max(1e-6))
    else {
        return Vec::new();
    };
    let relative = |leaf: &Leaf<'_>| leaf.alternative.weight / heaviest;
    let weight = |leaf: &Leaf<'_>| boost * heaviest.powf(SURENESS_POWER) * relative(leaf).powf(0.6);
    let idf = |share: f32| (1.0 + share.recip()).ln();
    let pooled: f32 =
        leaves.iter().filter_map(|leaf| Some(relative(leaf).powi(3) * leaf.share?)).sum();
    let is_in_tier = |leaf: &Leaf<'_>| has_tiers && leaf.fits_a_tier();

    let scored = |leaf: &Leaf<'_>| {
        // The engine gives a phrase, and a word of several ideographs, the sum of its parts' IDFs.
        let text = &leaf.alternative.text;
        let parts = text.split(' ').count().max(text.chars().filter(|&c| is_unspaced(c)).count());
        let trade = match leaf.share {
            Some(share) if parts == 1 => idf(pooled.max(share)) / idf(share),
            _ => (parts as f32).sqrt().recip(),
        };
        let mut query = alternative(leaf.alternative, fields.names);
        if is_in_tier(leaf) && !fields.names.is_empty() {
            query["fields"] = fields.beside_tiers.clone().into();
        }
        boosted(query, weight(leaf) * trade * if is_in_tier(leaf) { 1.0 - PRESENCE } else { 1.0 })
    };
    let level =
        |leaf: &Leaf<'_>| (0.6 * relative(leaf).ln() / TIER_STEP.ln()).round().min(4.0) as i32;
    let tier = |leaves: &[&Leaf<'_>]| {
        let texts: Vec<&str> = leaves.iter().map(|leaf| &*leaf.alternative.text).collect();
        let mean = leaves.iter().map(|leaf| weight(leaf)).sum::<f32>() / leaves.len() as f32;
        let boost = rounded(PRESENCE * ONE_OCCURRENCE * fields.least_boost * mean * idf(pooled));
        json!({"constant_score": {"filter": {"multi_match": words(&texts.join(" "), fields.names)}, "boost": boost}})
    };
    let tiered: Vec<_> = leaves.iter().copied().filter(|leaf| is_in_tier(leaf)).collect();
    let groups: [Vec<Value>; 2] = [
        leaves.iter().filter(|leaf| leaf.is_scored).map(|leaf| scored(leaf)).collect(),
        tiered.chunk_by(|a, b| level(a) == level(b)).map(tier).collect(),
    ];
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

/// Rounds a boost to three digits.
fn rounded(boost: f32) -> f64 {
    format!("{boost:.2e}").parse().unwrap_or(0.0)
}
