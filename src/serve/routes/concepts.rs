//! The termbase: reading, changing and exporting its concepts.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::error::{Error, ErrorKind, Result};
use crate::format::Output;
use crate::index::{Snapshot, Writer};
use crate::serve::http::extract::{Parameters, Payload};
use crate::serve::http::refusal::{Refusal, RefusalKind, Served};
use crate::serve::wire::edits::{ConceptEdits, NewConcept};
use crate::serve::wire::values::{JsonText, PageParameters};
use crate::serve::work::live::CommitView;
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
    fn answer(self, positions: Range<usize>, snapshot: &Snapshot) -> Served<JsonText> {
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
        let concepts = found.into_iter().map(|concept| snapshot.with_unique_id(concept));
        JsonText::of(&ConceptList { concepts: concepts.collect::<Result<_>>()?, total })
    }
}

/// Find or list concepts
#[utoipa::path(get, path = "/v1/concepts", tag = "termbase", params(ConceptParameters, PageParameters),
    responses((status = OK, description = "The concepts.", body = ConceptList)))]
pub async fn concepts(
    State(service): State<Arc<Service>>,
    Parameters(asked): Parameters<ConceptParameters>,
    Parameters(page): Parameters<PageParameters>,
) -> Served<JsonText> {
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
#[utoipa::path(post, path = "/v1/concepts", tag = "termbase", request_body = NewConcept,
    responses((status = OK, description = "It is on the disk.", body = Concept)))]
pub async fn create(
    State(service): State<Arc<Service>>,
    Payload(new): Payload<NewConcept>,
) -> Served<JsonText> {
    let concept = new.into_concept(&service.view().snapshot)?;
    change(&service, None, move |writer| writer.add_concept(concept.clone()).map(|()| concept))
        .await
}

/// Change a concept
///
/// All edits are made, in order, or none. What they do not name stays as other people left it.
#[utoipa::path(patch, path = "/v1/concepts", tag = "termbase", params(ConceptId), request_body = ConceptEdits,
    responses((status = OK, description = "The concept as it now is on the disk.", body = Concept)))]
pub async fn edit(
    State(service): State<Arc<Service>>,
    Parameters(ConceptId { id }): Parameters<ConceptId>,
    Payload(edits): Payload<ConceptEdits>,
) -> Served<JsonText> {
    let edits = edits.into_edits(&service.view().snapshot)?;
    change(&service, Some(id.clone()), move |writer| writer.edit(&id, edits)).await
}

/// Remove a concept
#[utoipa::path(delete, path = "/v1/concepts", tag = "termbase", params(ConceptId),
    responses((status = OK, description = "The concept that is gone.", body = Concept)))]
pub async fn remove(
    State(service): State<Arc<Service>>,
    Parameters(ConceptId { id }): Parameters<ConceptId>,
) -> Served<JsonText> {
    change(&service, Some(id.clone()), move |writer| writer.remove_by_id(&id)).await
}

/// Commits a change to the concept `id`, or a new one, and shows the concept that it gives.
async fn change(
    service: &Service,
    id: Option<String>,
    apply: impl FnOnce(&mut Writer) -> Result<Concept> + Send + 'static,
) -> Served<JsonText> {
    let commit = move |writer: &mut Writer| {
        if let Some(id) = id
            && writer.snapshot().concepts_with_id(&id)?.is_empty()
        {
            return Err(RefusalKind::NotFound.because(format!("no concept has the id {id:?}")));
        }
        let concept = apply(writer).map_err(|error: Error| match error.kind() {
            ErrorKind::InvalidInput => RefusalKind::Conflict.because(error.to_string()),
            _ => Refusal::from(error),
        })?;
        JsonText::of(&writer.snapshot().with_unique_id(concept)?)
    };
    service.write(commit).await
}

/// TBX and JSON Lines keep everything.
#[derive(Clone, Copy, Default, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ExportFormat {
    #[default]
    Tbx,
    Tbx2,
    Multiterm,
    Skos,
    Xlsx,
    Csv,
    Tsv,
    Tmx,
    Jsonl,
}

impl fmt::Display for ExportFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ExportParameters {
    #[serde(default)]
    format: ExportFormat,
}

/// Download the termbase
#[utoipa::path(get, path = "/v1/export", tag = "termbase", params(ExportParameters),
    responses((status = OK, description = "The file.", content_type = "application/octet-stream")))]
pub async fn export(
    State(service): State<Arc<Service>>,
    Parameters(ExportParameters { format }): Parameters<ExportParameters>,
) -> Served<impl IntoResponse> {
    let name = match format {
        ExportFormat::Tbx2 => "termbase.tbx".to_owned(),
        ExportFormat::Multiterm => "termbase.xml".to_owned(),
        ExportFormat::Skos => "termbase.ttl".to_owned(),
        extension => format!("termbase.{extension}"),
    };
    let headers = [
        (CONTENT_TYPE, "application/octet-stream".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    let write = move |view: &CommitView| {
        let mut file = Vec::new();
        view.snapshot.export_to(&mut file, Output::new(name).format(format.to_string()))?;
        Ok(file)
    };
    Ok((headers, service.read(Workload::Bulk, write).await?))
}
