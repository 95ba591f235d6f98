//! The termbase: reading, changing and exporting its concepts.

use std::ops::Range;
use std::sync::Arc;
use std::{fmt, io};

use axum::extract::State;
use axum::http::HeaderName;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE, ETAG};
use axum::response::{AppendHeaders, IntoResponse};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::error::{Error, Result};
use crate::format::Output;
use crate::index::{Snapshot, Writer};
use crate::serve::http::extract::{Parameters, Payload};
use crate::serve::http::refusal::{RefusalKind, Served};
use crate::serve::wire::changes::{ChangeParameters, IfMatch};
use crate::serve::wire::edits::{ConceptEdits, NewConcept};
use crate::serve::wire::values::{JsonText, PageParameters};
use crate::serve::work::lane::Caller;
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
) -> Served<Tagged> {
    let concept = new.into_concept(&service.view().snapshot)?;
    let body = concept.version();
    let add = |writer: &mut Writer| {
        writer.add_concept(concept.clone())?;
        // A concept that is posted again keeps the terms that reviews gave it.
        let stored = writer.ledger().concept(concept.identity())?.unwrap_or(concept);
        Ok(stored.without_versions().with_id(writer.ledger().id_of(&stored)?))
    };
    let added = service.write(move |writer| Ok(change.apply(writer, &body, add)?)).await?;
    tagged(&added, Some(&added))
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
) -> Served<Tagged> {
    let edits = edits.into_edits(&service.view().snapshot)?;
    let (body, edit) =
        (format!("{edits:?}"), |writer: &mut Writer, id: &str| writer.edit(id, edits));
    let edited =
        service.write(move |writer| alter(writer, &id, (change, expected), &body, edit)).await?;
    tagged(&edited, Some(&edited))
}

/// Remove a concept
#[utoipa::path(delete, path = "/v1/concepts", tag = "termbase",
    params(ConceptId, ChangeParameters, ("If-Match" = Option<String>, Header, description = "The `ETag` that the concept must still have.")),
    responses((status = OK, description = "The concept that is gone.", body = Concept)))]
pub async fn remove(
    State(service): State<Arc<Service>>,
    Parameters(ConceptId { id }): Parameters<ConceptId>,
    conditions: (ChangeParameters, IfMatch),
) -> Served<JsonText> {
    let remove =
        move |writer: &mut Writer| alter(writer, &id, conditions, "", Writer::remove_by_id);
    JsonText::of(&service.write(remove).await?)
}

/// Changes the concept `id`, if it is there and has the version that the caller expects.
fn alter(
    writer: &mut Writer,
    id: &str,
    (change, expected): (ChangeParameters, IfMatch),
    body: &str,
    apply: impl FnOnce(&mut Writer, &str) -> Result<Concept>,
) -> Served<Concept> {
    let mut refusal = RefusalKind::Conflict;
    let altered = change.apply(writer, body, |writer| {
        if writer.ledger().with_id(id)?.is_empty() {
            refusal = RefusalKind::NotFound;
        }
        let stored = writer.ledger().only(id)?;
        if !expected.allows(&stored) {
            refusal = RefusalKind::Stale;
            return Err(Error::invalid("someone else has changed the concept; read it again"));
        }
        let id = writer.ledger().id_of(&stored)?;
        Ok(apply(writer, &id)?.with_id(id))
    });
    altered.map_err(|error| refusal.for_invalid(error))
}

/// JSON Lines is the backup, and holds the decisions and the history too.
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
    /// Adds the internal record: reviewers' names, their comments and, in TBX, the decisions.
    #[serde(default)]
    reviews: bool,
}

/// Download the termbase
#[utoipa::path(get, path = "/v1/export", tag = "termbase", params(ExportParameters),
    responses((status = OK, description = "The file.", content_type = "application/octet-stream")))]
pub async fn export(
    State(service): State<Arc<Service>>,
    Parameters(ExportParameters { format, reviews }): Parameters<ExportParameters>,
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
    let write = move |view: &CommitView, caller: &Caller| {
        let output = Output::new(name).format(format.to_string()).reviews(reviews);
        let mut download = Download { bytes: Vec::new(), caller };
        view.snapshot.export_to(&mut download, output)?;
        Ok(download.bytes)
    };
    Ok((headers, service.read_long(Workload::Bulk, write).await?))
}

/// A file in memory, whose writing stops once its caller has left.
struct Download<'a> {
    bytes: Vec<u8>,
    caller: &'a Caller,
}

impl io::Write for Download<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.caller.check().map_err(io::Error::other)?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
