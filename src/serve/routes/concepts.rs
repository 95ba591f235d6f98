//! The termbase: reading, changing and exporting its concepts.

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
use crate::serve::wire::shapes::{FieldShape, TermShape};
use crate::serve::wire::values::{Count, JsonText, Offset};
use crate::serve::work::live::CommitView;
use crate::serve::work::service::{Service, Workload};
use crate::term::{Concept, Field, Term};

/// What `show` prints as a line of JSON.
#[derive(Serialize, ToSchema)]
#[schema(as = Concept)]
struct ShownConcept {
    /// It names this concept alone.
    id: String,
    /// The termbase that it came from.
    source: Option<String>,
    #[schema(value_type = Vec<TermShape>)]
    terms: Vec<Term>,
    #[schema(value_type = Vec<FieldShape>)]
    fields: Vec<Field>,
}

impl ShownConcept {
    fn new(concept: &Concept, snapshot: &Snapshot) -> Result<ShownConcept> {
        Ok(ShownConcept {
            id: snapshot.id_of(concept)?,
            source: concept.source().map(str::to_owned),
            terms: concept.terms().to_vec(),
            fields: concept.fields().to_vec(),
        })
    }
}

#[derive(Serialize, ToSchema)]
struct ConceptList {
    concepts: Vec<ShownConcept>,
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
    /// How many to pass over.
    #[serde(default)]
    offset: Offset,
    /// The most concepts.
    #[serde(default)]
    k: Count,
}

impl ConceptParameters {
    fn answer(self, view: &CommitView) -> Served<JsonText> {
        let (snapshot, offset) = (&view.snapshot, self.offset.0);
        let page = |all: Vec<Concept>| {
            (all.len(), Vec::from_iter(all.into_iter().skip(offset).take(self.k.0)))
        };
        let (total, found) = match (&self.id, &self.lang, &self.term) {
            (None, None, None) => {
                (snapshot.concept_count(), snapshot.list_concepts(offset..offset + self.k.0)?)
            }
            (Some(id), None, None) => page(snapshot.concepts_with_id(id)?),
            (None, Some(lang), Some(term)) => {
                page(snapshot.concepts_with_term(view.held(lang)?, term)?)
            }
            _ => {
                let message = "give either id, or both lang and term, or none of them";
                return Err(RefusalKind::InvalidInput.because(message));
            }
        };
        let concepts = found.iter().map(|concept| ShownConcept::new(concept, snapshot));
        JsonText::of(&ConceptList { concepts: concepts.collect::<Result<_>>()?, total })
    }
}

/// Find or list concepts
#[utoipa::path(get, path = "/v1/concepts", tag = "termbase", params(ConceptParameters),
    responses((status = OK, description = "The concepts.", body = ConceptList)))]
pub async fn concepts(
    State(service): State<Arc<Service>>,
    Parameters(asked): Parameters<ConceptParameters>,
) -> Served<JsonText> {
    service.read(Workload::Stored, move |view| asked.answer(view)).await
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
    responses((status = OK, description = "It is on the disk.", body = ShownConcept)))]
pub async fn create(
    State(service): State<Arc<Service>>,
    Payload(new): Payload<NewConcept>,
) -> Served<JsonText> {
    let concept = new.into_concept(&service.view())?;
    change(&service, None, move |writer| writer.add_concept(concept.clone()).map(|()| concept))
        .await
}

/// Change a concept
///
/// All edits are made, in order, or none. What they do not name stays as other people left it.
#[utoipa::path(patch, path = "/v1/concepts", tag = "termbase", params(ConceptId), request_body = ConceptEdits,
    responses((status = OK, description = "The concept as it now is on the disk.", body = ShownConcept)))]
pub async fn edit(
    State(service): State<Arc<Service>>,
    Parameters(ConceptId { id }): Parameters<ConceptId>,
    Payload(edits): Payload<ConceptEdits>,
) -> Served<JsonText> {
    let edits = edits.into_edits(&service.view())?;
    change(&service, Some(id.clone()), move |writer| writer.edit(&id, edits)).await
}

/// Remove a concept
#[utoipa::path(delete, path = "/v1/concepts", tag = "termbase", params(ConceptId),
    responses((status = OK, description = "The concept that is gone.", body = ShownConcept)))]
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
        JsonText::of(&ShownConcept::new(&concept, &writer.snapshot())?)
    };
    service.write(commit).await
}

/// TBX and JSON Lines keep everything.
#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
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

impl ExportFormat {
    fn name_and_extension(self) -> [&'static str; 2] {
        match self {
            ExportFormat::Tbx => ["tbx"; 2],
            ExportFormat::Tbx2 => ["tbx2", "tbx"],
            ExportFormat::Multiterm => ["multiterm", "xml"],
            ExportFormat::Skos => ["skos", "ttl"],
            ExportFormat::Xlsx => ["xlsx"; 2],
            ExportFormat::Csv => ["csv"; 2],
            ExportFormat::Tsv => ["tsv"; 2],
            ExportFormat::Tmx => ["tmx"; 2],
            ExportFormat::Jsonl => ["jsonl"; 2],
        }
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
    let [format, extension] = format.name_and_extension();
    let name = format!("termbase.{extension}");
    let headers = [
        (CONTENT_TYPE, "application/octet-stream".to_owned()),
        (CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
    ];
    let write = move |view: &CommitView| {
        let mut file = Vec::new();
        view.snapshot.export_to(&mut file, Output::new(name).format(format))?;
        Ok(file)
    };
    Ok((headers, service.read(Workload::Bulk, write).await?))
}
