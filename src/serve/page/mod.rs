//! The page's files, which are part of the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

/// Gives each file's route and text.
macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[("/", include_str!("index.html")), $((concat!("/page/", $name), include_str!($name))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "app.js",
    "icon.svg",
    "style.css",
    "views.css",
    "core/address.js",
    "core/api.js",
    "core/dom.js",
    "core/saves.js",
    "parts/completion.js",
    "parts/concept.js",
    "parts/decisions.js",
    "parts/dialog.js",
    "parts/editor.js",
    "parts/entry.js",
    "parts/files.js",
    "parts/history.js",
    "parts/hits.js",
    "parts/keys.js",
    "parts/notices.js",
    "parts/preview.js",
    "parts/tray.js",
    "views/check.js",
    "views/deck.js",
    "views/download.js",
    "views/importing.js",
    "views/lookup.js",
    "views/query.js",
    "views/results.js",
    "views/review.js",
    "views/spans.js",
    "views/termbase.js",
];

fn content_type(route: &str) -> &'static str {
    match route.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    }
}

pub fn has(route: &str) -> bool {
    FILES.iter().any(|&(own, _)| own == route)
}

pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let add = |router: Router<S>, &(route, text): &(&str, &'static str)| {
        router.route(route, get(([(CONTENT_TYPE, content_type(route))], text)))
    };
    FILES.iter().fold(Router::new(), add)
}
