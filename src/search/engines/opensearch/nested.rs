//! Reaches the fields inside `nested` objects, which are written as `variants[].name`.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// Follows the name of a nested object.
pub(super) const MARK: &str = "[]";

/// Puts every `multi_match` of a query inside the `nested` queries that its fields need.
pub(super) fn wrap(query: &mut Value) {
    match query {
        Value::Array(items) => items.iter_mut().for_each(wrap),
        Value::Object(parts) => match parts.get("multi_match") {
            Some(settings) => *query = by_path(settings),
            None => parts.values_mut().for_each(wrap),
        },
        _ => {}
    }
}

fn by_path(settings: &Value) -> Value {
    let mut paths = BTreeMap::<String, Vec<String>>::new();
    for field in settings["fields"].as_array().into_iter().flatten().filter_map(Value::as_str) {
        let path = field.rsplit_once(MARK).map_or("", |(path, _)| path);
        paths.entry(path.replace(MARK, "")).or_default().push(field.replace(MARK, ""));
    }
    let query = |(path, fields): (String, Vec<String>)| {
        let mut query = json!({"multi_match": settings});
        query["multi_match"]["fields"] = fields.into();
        if path.is_empty() {
            return query;
        }
        json!({"nested": {"path": path, "score_mode": "max", "query": query}})
    };
    let queries = Vec::from_iter(paths.into_iter().map(query));
    json!({"dis_max": {"queries": queries, "tie_breaker": settings["tie_breaker"].as_u64().unwrap_or(0)}})
}
