//! Reading and changing single concepts.

use std::ops::Range;
use std::sync::Arc;

use axum::extract::State;
use axum::http::HeaderName;
use axum::http::header::ETAG;
use axum::response::AppendHeaders;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::error::{Error, Result};
use crate::index::{Snapshot, Writer};
use crate::serve::http::extract::{Parameters, Payload};
use crate::serve::http::refusal::{RefusalKind, Served};
use crate::serve::wire::changes::{Applied, ChangeParameters, IfMatch};
use crate::serve::wire::edits::{ConceptEdits, NewConcept};
use crate::serve::wire::values::{self, JsonText, PageParameters};
use crate::serve::work::service::{Service, Workload};
use crate::term::Concept;

#[derive(Serialize, ToSchema)]
struct ConceptList {
    concepts: Vec<Concept>,
    /// How many there are on all pages.
    total: usize,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ConceptParameters {
    /// Gives the concept with this id.
    id: Option<String>,
    /// With `term`, gives the concepts that have that term in this language.
    lang: Option<String>,
    term: Option<String>,
}

impl ConceptParameters {
    fn answer(self, positions: Range<usize>, snapshot: &Snapshot) -> Served<Tagged> {
        let page = |all: Vec<Concept>| {
            (all.len(), Vec::from_iter(all.into_iter().take(positions.end).skip(positions.start)))
        };
        let (total, found) = match (&self.id, &self.lang, &self.term) {
            (None, None, None) => (snapshot.concept_count(), snapshot.list_concepts(positions)?),
            (Some(id), None, None) => page(snapshot.concepts_with_id(id)?),
            (None, Some(lang), Some(term)) => {
                page(snapshot.concepts_with_term(snapshot.held(lang)?, term)?)
            }
            _ => {
                let message = "give either id, or both lang and term, or none of them";
                return Err(RefusalKind::InvalidInput.because(message));
            }
        };
        let only = found.first().filter(|_| self.id.is_some() && total == 1).cloned();
        let concepts = found.into_iter().map(|concept| snapshot.with_unique_id(concept));
        tagged(&ConceptList { concepts: concepts.collect::<Result<_>>()?, total }, only.as_ref())
    }
}

/// An answer, with an `ETag` if it is about one concept.
type Tagged = (AppendHeaders<Option<(HeaderName, String)>>, JsonText);

fn tagged(body: &impl Serialize, concept: Option<&Concept>) -> Served<Tagged> {
    let tag = concept.map(|concept| (ETAG, format!("\"{}\"", concept.version())));
    Ok((AppendHeaders(tag), JsonText::of(body)?))
}

fn as_stored(concept: Concept) -> Served<Tagged> {
    tagged(&concept, Some(&concept))
}

/// Find or list concepts
#[utoipa::path(get, path = "/v1/concepts", tag = "termbase", params(ConceptParameters, PageParameters),
    responses((status = OK, description = "The concepts.", body = ConceptList,
        headers(("ETag" = String, description = "With `id`, the version of that concept.")))))]
pub async fn concepts(
    State(service): State<Arc<Service>>,
    Parameters(asked): Parameters<ConceptParameters>,
    Parameters(page): Parameters<PageParameters>,
) -> Served<Tagged> {
    service.read(Workload::Stored, move |view| asked.answer(page.positions(), &view.snapshot)).await
}

/// An id goes in the query string, since it may hold any sign.
#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ConceptId {
    /// The concept's id.
    id: String,
}

/// Add a concept
#[utoipa::path(post, path = "/v1/concepts", tag = "termbase", params(ChangeParameters), request_body = NewConcept,
    responses((status = OK, description = "It is on the disk.", body = Concept)))]
pub async fn create(
    State(service): State<Arc<Service>>,
    change: ChangeParameters,
    Payload(new): Payload<NewConcept>,
) -> Served<Applied<Tagged>> {
    let concept = new.into_concept(&service.view().snapshot)?;
    let body = concept.version();
    let add = |writer: &mut Writer| {
        writer.add_concept(concept.clone())?;
        // A concept that is posted again keeps the terms that reviews gave it.
        let stored = writer.ledger().concept(concept.identity())?.unwrap_or(concept);
        Ok(stored.without_versions().with_id(writer.ledger().id_of(&stored)?))
    };
    let added = service.write(move |writer| Ok(change.apply(writer, &body, add)?)).await?;
    added.answer_with(as_stored)
}

/// Change a concept
///
/// All edits are made, in order, or none. What they do not name stays as other people left it.
#[utoipa::path(patch, path = "/v1/concepts", tag = "termbase", request_body = ConceptEdits,
    params(ConceptId, ChangeParameters, ("If-Match" = Option<String>, Header, description = "The `ETag` that the concept must still have.")),
    responses((status = OK, description = "The concept as it now is on the disk.", body = Concept)))]
pub async fn edit(
    State(service): State<Arc<Service>>,
    Parameters(ConceptId { id }): Parameters<ConceptId>,
    (change, expected): (ChangeParameters, IfMatch),
    Payload(edits): Payload<ConceptEdits>,
) -> Served<Applied<Tagged>> {
    let edits = edits.into_edits(&service.view().snapshot)?;
    let (body, edit) =
        (format!("{edits:?}"), |writer: &mut Writer, id: &str| writer.edit(id, edits));
    let edited =
        service.write(move |writer| alter(writer, &id, (change, expected), &body, edit)).await?;
    edited.answer_with(as_stored)
}

/// Remove a concept
#[utoipa::path(delete, path = "/v1/concepts", tag = "termbase",
    params(ConceptId, ChangeParameters, ("If-Match" = Option<String>, Header, description = "The `ETag` that the concept must still have.")),
    responses((status = OK, description = "The concept that is gone.", body = Concept)))]
pub async fn remove(
    State(service): State<Arc<Service>>,
    Parameters(ConceptId { id }): Parameters<ConceptId>,
    conditions: (ChangeParameters, IfMatch),
) -> Served<Applied<JsonText>> {
    let remove =
        move |writer: &mut Writer| alter(writer, &id, conditions, "", Writer::remove_by_id);
    service.write(remove).await?.answer_with(|gone| JsonText::of(&gone))
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ConceptsToMerge {
    /// The first gives its id.
    #[schema(min_items = 2, max_items = 1000)]
    concepts: Vec<ConceptAsSeen>,
}

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ConceptAsSeen {
    id: String,
    /// The version that the concept must still have.
    version: Option<String>,
}

/// Merge concepts
#[utoipa::path(post, path = "/v1/merge", tag = "termbase", params(ChangeParameters), request_body = ConceptsToMerge,
    responses((status = OK, description = "The concept that they have become.", body = Concept)))]
pub async fn merge(
    State(service): State<Arc<Service>>,
    change: ChangeParameters,
    Payload(ConceptsToMerge { concepts }): Payload<ConceptsToMerge>,
) -> Served<Applied<Tagged>> {
    values::check_batch(&concepts)?;
    let body = format!("{concepts:?}");
    let merge = move |writer: &mut Writer| {
        for ConceptAsSeen { id, version } in &concepts {
            version.as_ref().map_or(Ok(()), |version| writer.require(id, version))?;
        }
        let merged = writer.merge(concepts.iter().map(|own| &own.id))?;
        let id = writer.ledger().id_of(&merged)?;
        Ok(merged.with_id(id))
    };
    let merged = service.write(move |writer| Ok(change.apply(writer, &body, merge)?)).await?;
    merged.answer_with(as_stored)
}

/// Changes the concept `id`, if it is there and has the version that the caller expects.
fn alter(
    writer: &mut Writer,
    id: &str,
    (change, expected): (ChangeParameters, IfMatch),
    body: &str,
    apply: impl FnOnce(&mut Writer, &str) -> Result<Concept>,
) -> Served<Applied<Concept>> {
    let mut refusal = RefusalKind::Conflict;
    let altered = change.apply(writer, body, |writer| {
        if writer.ledger().with_id(id)?.is_empty() {
            refusal = RefusalKind::NotFound;
        }
        let stored = writer.ledger().only(id)?;
        if !expected.allows(&stored.version()) {
            refusal = RefusalKind::Stale;
            return Err(Error::invalid("someone else has changed the concept; read it again"));
        }
        let id = writer.ledger().id_of(&stored)?;
        Ok(apply(writer, &id)?.with_id(id))
    });
    altered.map_err(|error| refusal.for_invalid(error))
}
