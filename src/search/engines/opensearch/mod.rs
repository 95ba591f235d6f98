//! An expansion in the query language of OpenSearch and Elasticsearch.

mod budget;
mod matches;
mod nested;
mod scoring;

use serde_json::{Value, json};

use self::budget::ClauseBudget;
use self::matches::{alternative, phrase, whole};
use self::scoring::Fields;
use super::boosts::rounded;
use super::leaves;
use crate::search::expansion::{Alternative, Basis, Expansion};
use crate::search::scoring::{DEMOTION, FALLBACK};

/// The engines allow 1,024 by default, and the host's own filters need some.
const MOST_CLAUSES: usize = 960;

/// The request that a host would send for a query without termbridge.
#[cfg(feature = "hosts")]
pub(crate) fn untranslated_body(query: &str, fields: &[String]) -> Value {
    let fields = Vec::from_iter(fields.iter().map(String::as_str));
    body(scoring::boosted(matches::words(query, &fields), 1.0), &fields)
}

fn body(mut query: Value, fields: &[&str]) -> Value {
    if fields.iter().any(|field| field.contains(nested::MARK)) {
        nested::wrap(&mut query);
    }
    json!({"query": query})
}

impl Expansion {
    /// The body of a search request over these fields, which may have boosts, as in `title^2`.
    /// With no fields, the request searches the index's default ones. A field inside a `nested`
    /// object is written as `variants[].name`.
    ///
    /// The body keeps the heaviest alternatives that fit about ten kilobytes and 960 clauses. Where the
    /// fields are not named, or have wildcards, it counts on 32 of them.
    ///
    /// No text is ever parsed as syntax. The JSON is a string, so that no JSON crate is imposed.
    ///
    /// ```
    /// # use termbridge::{Expander, Index, Model, Term, Writer};
    /// # let folder = tempfile::tempdir()?;
    /// # let mut writer = Writer::create(folder.path(), Model::none())?;
    /// # writer.accept(Term::new("en", "hub")?, Term::new("fr", "moyeu")?)?;
    /// # writer.commit()?;
    /// let en_fr = Index::open(folder.path())?.snapshot().pair("en", "fr")?;
    /// let body = Expander::new(en_fr).expand("hubs")?.to_opensearch(&["title^2", "body"]);
    /// assert!(body.contains("moyeu"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn to_opensearch<F: AsRef<str>>(&self, fields: &[F]) -> String {
        self.opensearch_body(fields, None).to_string()
    }

    /// As [`to_opensearch`](Self::to_opensearch), with at most this many clauses, for a host with
    /// more filters or fields. Each word that is required or excluded, and the best of the other
    /// words, stay in any case.
    pub fn to_opensearch_within<F: AsRef<str>>(&self, fields: &[F], clauses: usize) -> String {
        self.opensearch_body(fields, Some(clauses)).to_string()
    }

    pub(crate) fn opensearch_body<F: AsRef<str>>(
        &self,
        fields: &[F],
        clauses: Option<usize>,
    ) -> Value {
        let fields: Vec<&str> = fields.iter().map(F::as_ref).collect();
        let scored_fields = Fields::new(&fields);
        let ClauseBudget { typed, opposites: each, room } =
            ClauseBudget::new(self, &scored_fields, clauses.unwrap_or(MOST_CLAUSES));
        let (typed, has_tiers) = (&self.untranslated[..typed], room.has_tiers);
        let leaves = leaves::choose(self, room);
        let of_span = |at: usize| leaves.iter().filter(move |leaf| leaf.span == at);

        let scale = if typed.is_empty() { 1.0 } else { FALLBACK };
        let mut should = Vec::new();
        for (at, span) in self.wanted_spans() {
            let leaves: Vec<_> = of_span(at).collect();
            should.extend(scoring::clauses(
                &leaves,
                scale * span.boost,
                &scored_fields,
                has_tiers,
                &self.scoring,
            ));
        }
        should.extend(typed.iter().map(|text| scoring::boosted(phrase(text, &fields), 1.0)));
        if should.is_empty() || self.required.iter().any(Vec::is_empty) {
            return json!({"query": {"match_none": {}}});
        }

        let present = |one: &Alternative| json!({"multi_match": alternative(one, &fields)});
        let required = |spans: &Vec<usize>| {
            let leaves = Vec::from_iter(spans.iter().flat_map(|&at| of_span(at)));
            let mut any = Vec::from_iter(leaves.iter().map(|leaf| present(leaf.alternative)));
            // As in tantivy, a word that has no translation, and that the analyser drops, is not required.
            if matches!(leaves[..], [only] if only.alternative.basis == Basis::Original) {
                any[0]["multi_match"]["zero_terms_query"] = "all".into();
            }
            json!({"bool": {"should": any}})
        };
        let any_of = |spans: &[usize]| -> Vec<Value> {
            spans.iter().flat_map(|&at| of_span(at)).map(|leaf| present(leaf.alternative)).collect()
        };
        let opposites_of = |spans: &[usize]| -> Vec<Value> {
            let opposites = spans.iter().flat_map(|&at| self.spans[at].opposites.iter().take(each));
            opposites.map(|one| whole(one, &fields)).collect()
        };
        let excluded = |groups: &Vec<Vec<usize>>| {
            let all =
                Vec::from_iter(groups.iter().map(|any| json!({"bool": {"should": any_of(any)}})));
            json!({"bool": {"filter": all, "must_not": opposites_of(&groups.concat())}})
        };
        let mut query = json!({"bool": {
            "should": should,
            "minimum_should_match": 1,
            "filter": self.required.iter().map(required).collect::<Vec<_>>(),
            "must_not": self.exclusions.iter().map(excluded).collect::<Vec<_>>(),
        }});
        for (at, span) in self.spans.iter().enumerate() {
            if !span.excluded && !span.opposites.is_empty() {
                let absent = Vec::from_iter(
                    span.alternatives.iter().take(each).map(|one| whole(one, &fields)),
                );
                let negative = json!({"bool": {"should": opposites_of(&[at]), "must_not": absent}});
                query = json!({"boosting": {"positive": query, "negative": negative, "negative_boost": rounded(DEMOTION)}});
            }
        }
        body(query, &fields)
    }
}
