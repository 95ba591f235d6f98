//! What a query makes of documents that an engine has found: their order, and their words to mark.

use std::ops::Range;
use std::sync::Arc;

use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::error::Result;
use crate::search::tantivy_0_27::texts::trial::DocumentTrial;
use crate::search::{Degradation, ExpandOptions, Expansion, Reranked};
use crate::serve::http::extract::{Parameters, Payload};
use crate::serve::http::refusal::{RefusalKind, Served};
use crate::serve::wire::values::{self, JsonText};
use crate::serve::work::lane::Caller;
use crate::serve::work::service::{AskedQuery, Service, Workload};
use crate::term::ByteRange;

/// A document's text, with any title as its first line.
#[derive(Deserialize, ToSchema)]
#[serde(untagged)]
enum DocumentText {
    Plain(String),
    Wrapped { text: String },
}

fn texts(documents: Vec<DocumentText>) -> Served<Vec<String>> {
    values::check_batch(&documents)?;
    let text = |(DocumentText::Plain(text) | DocumentText::Wrapped { text })| text;
    Ok(documents.into_iter().map(text).collect())
}

/// Orders texts a few at a time, which is sound as no score depends on another text.
fn reranked(
    texts: &[String],
    caller: &Caller,
    rerank: impl Fn(&[String]) -> Result<Vec<Reranked>>,
) -> Result<Vec<Reranked>> {
    let scores = caller.in_steps(texts, |step| {
        let mut scored = rerank(step)?;
        scored.sort_by_key(|text| text.index);
        Ok(scored)
    })?;
    Ok(Reranked::best_first(scores.iter().map(|text| text.relevance_score)))
}

/// Other keys, such as the `model` that Cohere's and Jina's clients send, are ignored.
#[derive(Deserialize, ToSchema)]
pub struct DocumentsToRerank {
    query: String,
    #[schema(max_items = 1000)]
    documents: Vec<DocumentText>,
    /// The most results. The default is all.
    #[schema(maximum = 4294967295u32, value_type = Option<u64>)]
    top_n: Option<u32>,
    /// The language of the query, or `auto`. A server with a cross-encoder needs neither language.
    from: Option<String>,
    /// The language of the documents.
    to: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct RerankedDocuments {
    /// Best first.
    results: Vec<Reranked>,
    #[serde(skip_serializing_if = "Option::is_none")]
    degraded: Option<Degradation>,
}

/// Order documents by how well they fit a query
///
/// The server's cross-encoder scores them, if it has one. Otherwise the query's expansion does, and a
/// document that it does not match scores 0.
#[utoipa::path(post, path = "/v1/rerank", tag = "search", params(ExpandOptions), request_body = DocumentsToRerank,
    responses((status = OK, description = "The documents' positions, with their scores.", body = RerankedDocuments)))]
pub async fn rerank(
    State(service): State<Arc<Service>>,
    Parameters(options): Parameters<ExpandOptions>,
    Payload(DocumentsToRerank { query, documents, top_n, from, to }): Payload<DocumentsToRerank>,
) -> Served<JsonText> {
    let texts = texts(documents)?;
    let answer = move |mut results: Vec<Reranked>, degraded| {
        results.truncate(top_n.unwrap_or(u32::MAX) as usize);
        JsonText::of(&RerankedDocuments { results, degraded })
    };
    if let Some(rerank) = service.reranker.clone() {
        let order = service.read_long(Workload::Bulk, move |_, caller| {
            answer(reranked(&texts, caller, |step| rerank(&query, step))?, None)
        });
        return order.await;
    }
    let Some((from, to)) = from.zip(to) else {
        let message =
            "this server has no cross-encoder, so it needs the languages; give `from` and `to`";
        return Err(RefusalKind::InvalidInput.because(message));
    };
    let order = move |expansion: Expansion, caller: &Caller| {
        answer(reranked(&texts, caller, |step| expansion.rerank(step))?, expansion.degraded)
    };
    service.search(AskedQuery { from, to, text: query, options }, order).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentsToHighlight {
    /// The language of the query, or `auto`.
    from: String,
    /// The language of the documents.
    to: String,
    query: String,
    #[schema(max_items = 1000)]
    documents: Vec<DocumentText>,
}

#[derive(Serialize, ToSchema)]
struct Highlights {
    /// For each document, the ranges of its UTF-8 bytes to mark, in order.
    #[schema(value_type = Vec<Vec<ByteRange>>)]
    highlights: Vec<Vec<Range<usize>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    degraded: Option<Degradation>,
}

/// Find the words to mark in documents
#[utoipa::path(post, path = "/v1/highlight", tag = "search", params(ExpandOptions), request_body = DocumentsToHighlight,
    responses((status = OK, description = "The words that made each match.", body = Highlights)))]
pub async fn highlight(
    State(service): State<Arc<Service>>,
    Parameters(options): Parameters<ExpandOptions>,
    Payload(DocumentsToHighlight { from, to, query, documents }): Payload<DocumentsToHighlight>,
) -> Served<JsonText> {
    let texts = texts(documents)?;
    let mark = move |expansion: Expansion, caller: &Caller| {
        let mark = |text: &String| expansion.highlight(text);
        let highlights = caller.in_steps(&texts, |step| step.iter().map(mark).collect())?;
        JsonText::of(&Highlights { highlights, degraded: expansion.degraded })
    };
    service.search(AskedQuery { from, to, text: query, options }, mark).await
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct DocumentToMatch {
    /// The language of the query, or `auto`.
    from: String,
    /// The language of the document.
    to: String,
    /// The query.
    q: String,
    /// The document.
    text: String,
}

/// Tell whether a query finds a document
///
/// The document is searched as `termbridge search` does a file: in lower case, and stemmed. The
/// positions are those of the expansion that `/v1/expand` gives with the same options.
#[utoipa::path(post, path = "/v1/match", tag = "search", params(ExpandOptions), request_body = DocumentToMatch,
    responses((status = OK, description = "What the search makes of the document.", body = DocumentTrial)))]
pub async fn match_document(
    State(service): State<Arc<Service>>,
    Parameters(options): Parameters<ExpandOptions>,
    Payload(DocumentToMatch { from, to, q, text }): Payload<DocumentToMatch>,
) -> Served<JsonText> {
    let search = move |expansion: Expansion, _: &Caller| {
        JsonText::of(&DocumentTrial::run(&expansion, expansion.analyser()?, &text)?)
    };
    service.search(AskedQuery { from, to, text: q, options }, search).await
}
