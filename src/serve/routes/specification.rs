//! What the OpenAPI specification says of all routes alike.

use serde_json::{Value, json};
use utoipa::OpenApi;

use super::search::expand::ExpansionFormat;
use super::termbase::export::ExportFormat;
use crate::index::{ConceptOrder, QueueOrder};
use crate::probability::Probability;
use crate::rank::Ranking;
use crate::search::Expansion;
use crate::serve::http::refusal::RefusalBody;
use crate::serve::wire::values::Count;

/// The statuses that any route may give, and then those of a route with a body or a change.
const REFUSALS: [(&str, &str); 11] = [
    ("400", "A parameter or the body is not valid, or is past a limit."),
    ("401", "The token is missing or wrong."),
    ("403", "The Host or the Origin is another site's, or the server is read-only."),
    ("404", "The index has no such language, concept or change."),
    ("500", "The server failed. Its log has the cause."),
    ("503", "Too many requests are waiting, or another writer has the index. Try again."),
    ("408", "The body came too slowly."),
    ("409", "The change does not fit the termbase as it now is."),
    ("412", "The concept or the preview no longer has the version in If-Match."),
    ("413", "The body is over 1 MiB, or 32 MiB where it holds a file."),
    ("415", "The body is not declared as JSON."),
];
const REFUSALS_OF_A_GET: usize = 6;
/// What the header `Idempotency-Key` does, on each route that takes a reviewer's change.
const REPEATS: &str = "Any text that is new for each change. A request that is sent again with it \
    changes nothing, and gets the first answer.";

/// What the header `Termbridge-Change` is, in the answers of those routes.
const NUMBER: &str = "The change's number in the history, which `/v1/undo` takes. It is absent if \
    nothing changed.";

/// The schemas that only parameters and refusals use are not found from the routes.
#[derive(OpenApi)]
#[openapi(
    info(title = "termbridge", description = "Bilingual term lookup, query expansion and review."),
    components(schemas(
        ConceptOrder,
        Count,
        Expansion,
        ExpansionFormat,
        ExportFormat,
        Probability,
        QueueOrder,
        Ranking,
        RefusalBody
    ))
)]
struct ApiOutline;

pub fn outline() -> utoipa::openapi::OpenApi {
    ApiOutline::openapi()
}

/// Adds the refusals to every operation, and the token if there is one.
pub fn finish(described: utoipa::openapi::OpenApi, has_token: bool) -> String {
    let mut all = json!(described);
    let content =
        json!({"application/json": {"schema": {"$ref": "#/components/schemas/RefusalBody"}}});
    for (path, item) in entries(&mut all["paths"]) {
        for (method, operation) in entries(item) {
            let count = if method == "get" { REFUSALS_OF_A_GET } else { REFUSALS.len() };
            for &(status, description) in &REFUSALS[..count] {
                operation["responses"][status] =
                    json!({"description": description, "content": content});
            }
            if let Some(parameters) = operation.get_mut("parameters").and_then(Value::as_array_mut)
                && method != "get"
                && parameters.iter().any(|own| own["name"] == "reviewer")
            {
                parameters.push(json!({"name": "Idempotency-Key", "in": "header", "schema": {"type": "string"}, "description": REPEATS}));
                operation["responses"]["200"]["headers"]["Termbridge-Change"] =
                    json!({"schema": {"type": "integer"}, "description": NUMBER});
            }
            if has_token && path != "/health" {
                operation["security"] = json!([{"token": []}]);
            }
        }
    }
    if has_token {
        all["components"]["securitySchemes"] =
            json!({"token": {"type": "http", "scheme": "bearer"}});
    }
    all.to_string()
}

fn entries(object: &mut Value) -> impl Iterator<Item = (&String, &mut Value)> {
    object.as_object_mut().into_iter().flatten()
}
