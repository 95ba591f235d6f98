//! Keeping a host's vocabulary up to date.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use serde::Deserialize;
use serde_json::{Map, Value};
use utoipa::ToSchema;

use crate::host::{Host, UpdateReport};
use crate::index::{Writer, language};
use crate::serve::http::extract::Payload;
use crate::serve::http::refusal::Served;
use crate::serve::work::service::Service;

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ChangedDocuments {
    /// The language of the documents.
    lang: String,
    /// The name of the field that tells the documents apart.
    id: String,
    /// The documents that are new or have changed.
    #[serde(default)]
    #[schema(value_type = Vec<Object>)]
    documents: Vec<Map<String, Value>>,
    /// The fields whose words to take. The default is every field of text.
    #[serde(default)]
    fields: Vec<String>,
    /// The short fields whose values to take whole.
    #[serde(default)]
    titles: Vec<String>,
    /// A name for the host, where several share the index and the language.
    #[serde(default)]
    collection: String,
    /// Whether to store passages. A collection that has some always gets them.
    #[serde(default)]
    passages: bool,
    /// The ids of the documents that are gone.
    #[serde(default)]
    delete: Vec<DocumentId>,
}

#[derive(Deserialize, ToSchema)]
#[serde(untagged)]
enum DocumentId {
    Text(String),
    #[schema(value_type = f64)]
    Number(serde_json::Number),
}

/// Add documents' words to the vocabulary
///
/// The collection's other documents are left alone, as with `termbridge harvest --update`.
#[utoipa::path(post, path = "/v1/harvest", tag = "search", request_body = ChangedDocuments,
    responses((status = OK, description = "The change is on the disk.", body = UpdateReport)))]
pub async fn harvest(
    State(service): State<Arc<Service>>,
    Payload(changed): Payload<ChangedDocuments>,
) -> Served<Json<UpdateReport>> {
    let ChangedDocuments { lang, id, documents, fields, titles, collection, passages, delete } =
        changed;
    let host = Host::of_documents(documents, language(&lang)?)?.fields(fields)?.titles(titles);
    let host = host.id(id).collection(collection).passages(passages);
    let text = |id| match id {
        DocumentId::Text(id) => id,
        DocumentId::Number(id) => id.to_string(),
    };
    let deleted = Vec::from_iter(delete.into_iter().map(text));
    let update = move |writer: &mut Writer| {
        Ok(Json(host.update(writer, &Vec::from_iter(deleted.iter().map(String::as_str)))?))
    };
    service.write_apart(update).await
}
