//! What the server counts, for Prometheus.

use std::time::Duration;

use axum::http::{Method, StatusCode};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

type Labels<const N: usize> = [(&'static str, String); N];

/// Any other is counted under one name, so that no caller can add series without end.
const KNOWN_METHODS: [Method; 5] =
    [Method::GET, Method::HEAD, Method::POST, Method::PATCH, Method::DELETE];

pub struct ServerMetrics {
    registry: Registry,
    requests: Family<Labels<3>, Counter>,
    seconds: Family<Labels<1>, Histogram>,
    pub queued: Family<Labels<1>, Gauge>,
    pub terms: Family<Labels<1>, Gauge>,
    pub problems: Family<Labels<1>, Gauge>,
    pub degraded: Counter,
    pub commits: Counter,
    pub relearnings: Counter,
    pub dropped_lines: Counter,
}

impl ServerMetrics {
    pub fn new() -> ServerMetrics {
        let mut all = ServerMetrics {
            registry: Registry::with_prefix("termbridge"),
            requests: Family::default(),
            seconds: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(0.000_25, 2.0, 17))
            }),
            queued: Family::default(),
            terms: Family::default(),
            problems: Family::default(),
            degraded: Counter::default(),
            commits: Counter::default(),
            relearnings: Counter::default(),
            dropped_lines: Counter::default(),
        };
        let registry = &mut all.registry;
        registry.register("requests", "Requests answered", all.requests.clone());
        registry.register("request_seconds", "Time to answer", all.seconds.clone());
        registry.register("queued_requests", "Requests that wait or run", all.queued.clone());
        registry.register("terms", "Terms in the index", all.terms.clone());
        registry.register("problem", "1 while the health check names it", all.problems.clone());
        registry.register(
            "degraded_queries",
            "Queries expanded without the model",
            all.degraded.clone(),
        );
        registry.register("commits", "Commits that the server made", all.commits.clone());
        registry.register("relearnings", "Rankings learned afresh", all.relearnings.clone());
        registry.register(
            "dropped_log_lines",
            "Lines lost to a slow log",
            all.dropped_lines.clone(),
        );
        all
    }

    pub fn record(&self, route: &str, method: &Method, status: StatusCode, took: Duration) {
        let method = if KNOWN_METHODS.contains(method) { method.as_str() } else { "other" };
        let labels = [("route", route), ("method", method), ("status", status.as_str())];
        self.requests.get_or_create(&labels.map(|(name, value)| (name, value.to_owned()))).inc();
        self.seconds.get_or_create(&[("route", route.to_owned())]).observe(took.as_secs_f64());
    }

    /// In the OpenMetrics text format.
    pub fn text(&self) -> String {
        let mut text = String::new();
        _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
