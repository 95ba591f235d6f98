//! What the server refuses.

use serde_json::json;

use super::client::*;
use crate::support::*;

#[test]
fn a_callers_fault_is_named_and_tells_no_path() {
    let scratch = sample();
    let server = Process::start(&scratch, "--writable");
    let client = server.client;
    let batch = |count| json!({"from": "en", "to": "fr", "queries": vec!["hub"; count]});
    let huge = client.begin("POST /v1/lookup", &[JSON], 1 << 30).and_then(Reply::read).unwrap();
    let accept = decision("accept", "hub", "x").to_string();
    let from = |tag| json!({"from": tag, "to": "en", "source": "axe", "target": "boss", "decision": "accept"});
    for (reply, refusal, cause) in [
        (client.get("/v1/lookup?from=en&to=fr"), "400 invalid_input", "`q`"),
        (client.get("/v1/lookup?from=en&to=fr&q=a&k=101"), "400 invalid_input", "k: 101"),
        (client.get("/v1/lookup?from=en&to=fr&q=a&min_confidence=NaN"), "400 invalid_input", "NaN"),
        (client.get("/v1/lookup?from=en&to=fr&q=%E9"), "400 invalid_input", "UTF-8"),
        (client.get("/v1/lookup?from=en&to=de&q=a"), "404 unknown_language", "en, fr"),
        (client.get("/v1/lookup?from=e!&to=fr&q=a"), "404 unknown_language", "e!"),
        (client.get("/v1/complete?lang=de&q=a"), "404 unknown_language", "en, fr"),
        (client.get("/v1/export?format=../x"), "400 invalid_input", "tbx"),
        (client.get("/page/../manifest"), "404 not_found", "openapi.json"),
        (client.send("PUT /v1/lookup", &[], ""), "405 method_not_allowed", "method"),
        (client.post("/v1/lookup", batch(1001)), "400 limit_exceeded", "1,000"),
        (huge, "413 body_too_large", "1 MiB"),
        (client.send("POST /v1/lookup", &[JSON], "{"), "400 invalid_input", "line 1"),
        (client.send("POST /v1/decisions", &[], &accept), "415 unsupported_media_type", "JSON"),
        (client.post("/v1/decisions", from("fr")), "409 conflict", "forbids"),
        (client.post("/v1/decisions", from("fe")), "404 unknown_language", "en, fr"),
        (client.get("/v1/review?from=en&to=en"), "400 invalid_input", "two different"),
        (client.decide("aprove", "hub", "x"), "400 invalid_input", "`accept`"),
        (client.decide("accept", "hub", " "), "400 invalid_input", "blank"),
        (client.decide("accept", "hub", &"x".repeat(2001)), "400 limit_exceeded", "2,000"),
    ] {
        assert_eq!(reply.refusal(), refusal, "{reply:?}");
        assert!(reply.body.contains(cause) && !reply.body.contains("terms.tb"), "{reply:?}");
    }
    assert_eq!(client.post("/v1/lookup", batch(1000)).ok()["answers"][999]["query"], "hub");
    assert_eq!(scratch.snapshot().decision_count(), 0);
}

#[test]
fn an_answer_has_a_bounded_size() {
    let scratch = Scratch::new();
    let definition = termbridge::Field::new("definition", "x".repeat(100_000));
    scratch.glossary([concept([("en", "hub"), ("fr", "moyeu")]).with_field(definition)]);
    let server = Process::start(&scratch, "");
    let batch = json!({"from": "en", "to": "fr", "queries": vec!["hub"; 1000]});
    assert_eq!(server.client.post("/v1/lookup", batch).refusal(), "400 limit_exceeded");
}

#[test]
fn it_is_read_only_unless_told_otherwise() {
    let scratch = sample();
    let (files, server) = (scratch.list("terms.tb"), Process::start(&scratch, ""));
    assert_eq!(server.client.decide("accept", "hub", "x").refusal(), "403 read_only");
    assert_eq!(server.client.send("DELETE /v1/concepts?id=7", &[], "").refusal(), "403 read_only");
    assert_eq!(scratch.list("terms.tb"), files);
}

#[test]
fn another_sites_page_can_neither_read_nor_write() {
    let scratch = sample();
    let server = Process::start(&scratch, "--writable --allow-host terms.example");
    let (client, port) = (server.client, server.client.0.port());
    let accept = decision("accept", "hub", "x").to_string();
    for header in [
        &*format!("Host: other.example:{port}"),
        "Host: 127.0.0.1.other.example",
        "Host: localhost@other.example",
        "Origin: http://other.example",
        "Origin: http://127.0.0.1:1",
        "Origin: null",
        "Sec-Fetch-Site: cross-site",
        "Sec-Fetch-Site: same-site",
    ] {
        assert_eq!(
            client.send("GET /v1/index", &[header], "").refusal(),
            "403 forbidden",
            "{header}"
        );
        let written = client.send("POST /v1/decisions", &[header, JSON], &accept);
        assert_eq!(written.refusal(), "403 forbidden", "{header}");
    }
    assert_eq!(scratch.snapshot().decision_count(), 0);
    for header in [
        &*format!("Origin: http://127.0.0.1:{port}"),
        "Host: LOCALHOST:8080",
        "Host: [::1]",
        "Host: terms.example",
        "Origin: https://terms.example",
    ] {
        client.send("GET /v1/index", &[header], "").ok();
    }
    let linked = client.send("GET /", &["Sec-Fetch-Site: cross-site"], "");
    assert_mentions(linked.head, &["200 OK", "frame-ancestors 'none'", "nosniff"]);
}

#[test]
fn a_token_guards_all_that_tells_of_the_index() {
    let scratch = sample();
    let refused = scratch.refuse("serve terms.tb --listen 0.0.0.0:0");
    assert_mentions(refused, &["needs a token", "--token-file"]);
    scratch.write("token.txt", "\n");
    assert_mentions(scratch.refuse("serve terms.tb --token-file token.txt"), &["one word"]);

    scratch.write("token.txt", "\u{feff}open-sesame\r\n");
    let server = Process::start(&scratch, "--token-file token.txt");
    let client = server.client;
    let paths = client.get("/openapi.json").ok()["paths"].clone();
    let paths = paths.as_object().unwrap();
    assert!(paths.len() > 10);
    for (path, methods) in paths.iter().filter(|(path, _)| *path != "/health") {
        for method in methods.as_object().unwrap().keys() {
            let reply = client.send(&format!("{} {path}", method.to_uppercase()), &[], "");
            assert_eq!(reply.refusal(), "401 unauthorized", "{path}");
        }
    }
    let ask =
        |value| client.send("GET /v1/index", &[&format!("Authorization: {value}")], "").status;
    let values = ["Bearer open-sesam", "Basic open-sesame", "Bearer", "bearer open-sesame"];
    assert_eq!(values.map(ask), [401, 401, 401, 200]);
    assert_eq!(["/health", "/", "/page/app.js"].map(|path| client.get(path).status), [200; 3]);
}

#[test]
fn an_address_that_cannot_be_had_is_named() {
    let scratch = sample();
    let server = Process::start(&scratch, "");
    let taken = server.client.0.to_string();
    for address in [&*taken, "7700"] {
        let refused = scratch.refuse(&format!("serve terms.tb --listen {address}"));
        assert_mentions(refused, &[address, "--listen"]);
    }
}
