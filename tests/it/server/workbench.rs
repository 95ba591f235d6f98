//! The routes that the page needs to keep a termbase.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::client::{Client, JSON, Process, Reply, sample};

fn file(name: &str, text: &str) -> Value {
    json!({"name": name, "content": BASE64_STANDARD.encode(text)})
}

fn number(reply: &Reply) -> Option<&str> {
    reply.head.lines().find_map(|line| line.strip_prefix("termbridge-change: "))
}

/// The first term of each concept.
fn browsed(client: Client, filters: &str) -> Vec<String> {
    let page = client.get(&format!("/v1/termbase?{filters}")).ok();
    let rows = page["rows"].as_array().unwrap().iter();
    rows.map(|row| row["concept"]["terms"][0]["text"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn concepts_are_filtered_and_sorted() {
    let scratch = sample();
    let server = Process::start(&scratch, "--writable");
    let client = server.client;
    client.post("/v1/concepts", json!({"terms": [{"lang": "en", "text": "Tower"}]})).ok();
    for (filters, expected) in [
        ("", &["hub", "Tower", "wind turbine"][..]),
        ("lang=fr", &["wind turbine", "hub", "Tower"]),
        ("offset=1&k=1", &["Tower"]),
        ("q=EOLI", &["wind turbine"]),
        ("q=7", &["hub"]),
        ("q=%3F", &[]),
        ("status=forbidden", &["hub"]),
        ("source=wind.csv", &["hub", "wind turbine"]),
        ("lacks=fr", &["Tower"]),
        ("changed_since=2020-01-01", &["hub", "Tower", "wind turbine"]),
        ("changed_since=9999-01-01", &[]),
        ("order=changed", &["Tower", "hub", "wind turbine"]),
        ("order=missing", &["Tower", "hub", "wind turbine"]),
        ("order=source", &["Tower", "hub", "wind turbine"]),
        ("order=status&lang=fr", &["hub", "wind turbine", "Tower"]),
    ] {
        assert_eq!(browsed(client, filters), expected, "{filters}");
    }
    assert_eq!(client.get("/v1/termbase?changed_since=1.3.26").refusal(), "400 invalid_input");
}

#[test]
fn an_import_does_what_its_preview_showed_and_does_it_once() {
    let scratch = sample();
    let server = Process::start(&scratch, "--writable");
    let client = server.client;
    let body =
        json!({"file": file("wind.csv", "id,en,de\n7,hub,Nabe\n9,tower,Turm\n"), "sync": true});
    let import = |version: &Value, key: &str| {
        let headers = [JSON, &format!("If-Match: {version}"), &format!("Idempotency-Key: {key}")];
        client.send("POST /v1/import", &headers, &body.to_string())
    };
    let preview = client.post("/v1/import?dry_run=true", body.clone()).ok();
    let counts = ["added", "changed", "removed"].map(|name| preview[name].as_u64().unwrap());
    assert_eq!((counts, &preview["new_languages"]), ([1, 1, 1], &json!(["de"])));
    assert_eq!(preview["samples"][0]["after"], Value::Null);
    assert_eq!(import(&json!("other"), "a").refusal(), "412 stale");
    assert_eq!(browsed(client, ""), ["hub", "wind turbine"]);

    let [first, again] = ["b", "b"].map(|key| import(&preview["version"], key));
    assert_eq!((first.ok(), number(&first)), (again.ok(), number(&again)));
    assert_eq!(browsed(client, ""), ["hub", "tower"]);
    let change: u64 = number(&first).unwrap().parse().unwrap();
    client.post("/v1/undo", json!({"change": change})).ok();
    assert_eq!(browsed(client, ""), ["hub", "wind turbine"]);
}

#[test]
fn a_file_is_only_its_content_whatever_its_name() {
    let scratch = sample();
    let server = Process::start(&scratch, "--writable");
    let preview = |name| {
        let body = json!({"file": file(name, "en,fr\ntower,tour\n")});
        server.client.post("/v1/import?dry_run=true", body)
    };
    for name in ["", "../wind.csv", "C:\\wind.csv"] {
        assert_eq!(preview(name).refusal(), "400 invalid_input");
    }
    // A file of this name is in the server's folder.
    assert_eq!(preview("wind.csv").ok()["samples"][0]["after"]["terms"][0]["text"], "tower");
    let large = server.client.begin("POST /v1/import", &[JSON], 33 << 20).unwrap();
    assert_eq!(Reply::read(large).unwrap().refusal(), "413 body_too_large");
}

#[test]
fn a_change_that_changes_nothing_has_no_number_and_a_stale_merge_is_refused() {
    let scratch = sample();
    let server = Process::start(&scratch, "--writable");
    let client = server.client;
    let edit = |text: &str| {
        let body = json!({"edits": [{"op": "definition", "text": text}]}).to_string();
        client.send("PATCH /v1/concepts?id=7", &[JSON, &format!("Idempotency-Key: {text}")], &body)
    };
    let version = || client.get("/v1/termbase?q=hub").ok()["rows"][0]["version"].clone();
    let merge = |version| {
        let concepts = json!([{"id": "7", "version": version}, {"id": "a/b"}]);
        client.post("/v1/merge", json!({"concepts": concepts}))
    };
    let earlier = version();
    assert_eq!(number(&edit("It holds the blades.")), None);
    assert!(number(&edit("It turns.")).is_some());
    assert_eq!(merge(earlier).refusal(), "409 conflict");
    assert_eq!(merge(version()).ok()["terms"].as_array().unwrap().len(), 5);
}

#[test]
fn a_read_only_server_checks_files_and_previews_nothing() {
    let scratch = sample();
    let server = Process::start(&scratch, "");
    let client = server.client;
    let table = file("ui.tsv", "Two bosses\tDeux axes\nThe hubs\tLes axes\n");
    let report = client.post("/v1/findings", json!({"from": "en", "to": "fr", "file": table})).ok();
    let last = report["findings"].as_array().unwrap().last().unwrap();
    assert_eq!(last["marks"], json!([[{"start": 4, "end": 8}], []]));
    let stated = file("ui.csv", "en,de\nThe hubs,Die Naben\n");
    let refused = client.post("/v1/findings", json!({"from": "en", "to": "fr", "file": stated}));
    assert!(refused.body.contains("no terms in de"), "{refused:?}");
    let sure = json!({"from": "en", "to": "fr", "min_confidence": 0.5});
    assert_eq!(client.post("/v1/approve?dry_run=true", sure).refusal(), "403 read_only");
    assert_eq!(client.get("/v1/search?from=en&to=fr&q=hub").refusal(), "404 not_found");
}
