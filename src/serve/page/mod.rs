//! The page's files, which are part of the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

const SCRIPT: &str = "text/javascript; charset=utf-8";

/// Each file's route, type and text.
const FILES: [(&str, &str, &str); 13] = [
    ("/", "text/html; charset=utf-8", include_str!("index.html")),
    ("/page/style.css", "text/css; charset=utf-8", include_str!("style.css")),
    ("/page/icon.svg", "image/svg+xml", include_str!("icon.svg")),
    ("/page/api.js", SCRIPT, include_str!("api.js")),
    ("/page/app.js", SCRIPT, include_str!("app.js")),
    ("/page/completion.js", SCRIPT, include_str!("completion.js")),
    ("/page/concept.js", SCRIPT, include_str!("concept.js")),
    ("/page/dom.js", SCRIPT, include_str!("dom.js")),
    ("/page/hits.js", SCRIPT, include_str!("hits.js")),
    ("/page/lookup.js", SCRIPT, include_str!("lookup.js")),
    ("/page/notices.js", SCRIPT, include_str!("notices.js")),
    ("/page/query.js", SCRIPT, include_str!("query.js")),
    ("/page/review.js", SCRIPT, include_str!("review.js")),
];

pub fn has(route: &str) -> bool {
    FILES.iter().any(|&(own, ..)| own == route)
}

pub fn router<S: Clone + Send + Sync + 'static>() -> Router<S> {
    let add = |router: Router<S>, (route, kind, text): (&str, &'static str, &'static str)| {
        router.route(route, get(([(CONTENT_TYPE, kind)], text)))
    };
    FILES.into_iter().fold(Router::new(), add)
}
