//! The table of routes, and what is done before and after each.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::{MatchedPath, Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Router, body::Bytes};
use serde::Serialize;
use utoipa_axum::router::OpenApiRouter;
use utoipa_axum::routes;

use super::search::{documents, expand, harvest, hosted};
use super::termbase::{browse, bulk, concepts, export, history, review, verify};
use super::{lookup, specification, status, terms};
use crate::serve::http::connections::Peer;
use crate::serve::http::guard::{self, Guard};
use crate::serve::http::refusal::{Refusal, RefusalKind};
use crate::serve::page;
use crate::serve::work::service::Service;

pub fn router(service: Arc<Service>, guard: Guard) -> Router {
    let (router, described) = OpenApiRouter::with_openapi(specification::outline())
        .routes(routes!(status::health))
        .routes(routes!(status::metrics))
        .routes(routes!(status::index))
        .routes(routes!(lookup::lookup, lookup::lookup_many))
        .routes(routes!(expand::expand))
        .routes(routes!(documents::rerank))
        .routes(routes!(documents::highlight))
        .routes(routes!(documents::match_document))
        .routes(routes!(harvest::harvest))
        .routes(routes!(hosted::search))
        .routes(routes!(terms::complete))
        .routes(routes!(terms::spot))
        .routes(routes!(verify::verify))
        .routes(routes!(verify::findings))
        .routes(routes!(concepts::concepts, concepts::create, concepts::edit, concepts::remove))
        .routes(routes!(concepts::merge))
        .routes(routes!(browse::browse))
        .routes(routes!(bulk::import))
        .routes(routes!(bulk::approve))
        .routes(routes!(export::export))
        .routes(routes!(history::history))
        .routes(routes!(history::undo))
        .routes(routes!(review::decisions, review::decide))
        .routes(routes!(review::review))
        .split_for_parts();
    let json = Bytes::from(specification::finish(described, guard.has_token()));
    let no_route =
        RefusalKind::NotFound.because("there is no such route; /openapi.json lists them");
    let no_method = RefusalKind::MethodNotAllowed.because("the route does not take this method");
    router
        .route("/openapi.json", get(([(CONTENT_TYPE, "application/json")], json)))
        .merge(page::router())
        .fallback(no_route)
        .method_not_allowed_fallback(no_method)
        .layer(middleware::from_fn_with_state((service.clone(), Arc::new(guard)), attend))
        .with_state(service)
}

/// A request's line in the log. The parameters are left out, as they hold what users search for.
#[derive(Serialize)]
struct RequestLine<'a> {
    client: Option<std::net::IpAddr>,
    method: &'a str,
    path: &'a str,
    status: u16,
    ms: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

/// Guards, counts and logs a request.
async fn attend(
    State((service, guard)): State<(Arc<Service>, Arc<Guard>)>,
    request: Request,
    next: Next,
) -> Response {
    let (start, method, uri) = (Instant::now(), request.method().clone(), request.uri().clone());
    let client = request.extensions().get().map(|Peer(address)| address.ip());
    let matched = request.extensions().get::<MatchedPath>().cloned();
    let route = matched.as_ref().map_or("other", MatchedPath::as_str);
    let is_open = ["/health", "/openapi.json"].contains(&route) || page::has(route);

    let mut response = match guard.admit(request.headers(), is_open) {
        Ok(()) => next.run(request).await,
        Err(refusal) => refusal.into_response(),
    };
    guard::protect(response.headers_mut());

    let (status, took) = (response.status(), start.elapsed());
    service.metrics.record(route, &method, status, took);
    let refusal = response.extensions().get::<Refusal>();
    let line = RequestLine {
        client,
        method: method.as_str(),
        path: uri.path(),
        status: status.as_u16(),
        ms: took.as_micros() as f64 / 1e3,
        error: if status.is_server_error() { refusal.map(Refusal::cause) } else { None },
    };
    if !service.log.write(line) {
        service.metrics.dropped_lines.inc();
    }
    response
}
