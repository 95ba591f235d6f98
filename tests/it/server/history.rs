//! Stale and repeated requests, and the history over HTTP.

use serde_json::{Value, json};

use super::client::*;
use crate::support::*;

fn tag(reply: &Reply) -> String {
    let tag = reply.head.lines().find_map(|line| line.strip_prefix("etag: "));
    format!("If-Match: {}", tag.expect(&reply.head))
}

fn changes(client: Client, query: &str) -> Vec<Value> {
    client.get(&format!("/v1/history?{query}")).ok()["changes"].as_array().unwrap().clone()
}

#[test]
fn the_second_of_two_editors_is_refused() {
    let scratch = sample();
    let server = Process::start(&scratch, "--writable");
    let edit = |headers: &[&str], text: &str| {
        let body = json!({"edits": [{"op": "definition", "text": text}]}).to_string();
        server.client.send(
            "PATCH /v1/concepts?id=7&reviewer=A",
            &[&[JSON], headers].concat(),
            &body,
        )
    };
    let read = tag(&server.client.get("/v1/concepts?id=7"));
    let first = edit(&[&read, "Idempotency-Key: 1"], "First");
    assert_eq!(tag(&first), tag(&server.client.get("/v1/concepts?id=7")));
    assert_eq!(edit(&[&read], "Second").refusal(), "412 stale");
    assert_eq!(server.client.send("DELETE /v1/concepts?id=7", &[&read], "").refusal(), "412 stale");
    edit(&["If-Match: *"], "Third").ok();
    assert_eq!(edit(&[&read, "Idempotency-Key: 1"], "First").ok(), first.ok());
    assert_mentions(scratch.run("show terms.tb --id 7"), &["Third"]);

    let now = tag(&server.client.get("/v1/concepts?id=7"));
    server.client.send("DELETE /v1/concepts?id=7", &[&now], "").ok();
    let who = Value::from_iter(changes(server.client, "id=7").iter().map(|own| own["who"].clone()));
    assert_eq!(who, json!([null, "A", "A", null]));
}

#[test]
fn a_repeated_request_does_not_decide_twice_even_after_a_restart() {
    let scratch = sample();
    let body = decision("accept", "generator", "générateur").to_string();
    let accept = |client: Client, key: &str| {
        client.send("POST /v1/decisions", &[JSON, &format!("Idempotency-Key: {key}")], &body).ok()
    };
    let server = Process::start(&scratch, "--writable");
    let first = accept(server.client, "one");
    assert_eq!(
        (&first["change"], &accept(server.client, "two")["change"]),
        (&json!(2), &Value::Null)
    );
    server.client.decide("reject", "generator", "générateur").ok();
    drop(server);

    let server = Process::start(&scratch, "--writable");
    assert_eq!(accept(server.client, "one"), first);
    accept(server.client, "two");
    let mut stale = decision("accept", "generator", "générateur");
    stale["as_of"] = json!(1);
    assert_eq!(server.client.post("/v1/decisions", stale).refusal(), "409 conflict");
    assert_eq!((scratch.french("generator").len(), changes(server.client, "").len()), (0, 3));
}

#[test]
fn a_change_is_undone_with_its_earlier_author() {
    let scratch = sample();
    let server = Process::start(&scratch, "--writable");
    let undo = |change: u64| server.client.post("/v1/undo", json!({"change": change}));
    server.client.post("/v1/decisions?reviewer=A", decision("accept", "hub", "axe")).ok();
    server.client.post("/v1/decisions?reviewer=B", decision("reject", "hub", "axe")).ok();
    assert_eq!([undo(2).refusal(), undo(9).refusal()], ["409 conflict", "404 not_found"]);
    assert_eq!(undo(3).ok(), json!({"change": 4, "undoes": 3}));
    assert_eq!(server.client.get("/v1/decisions").ok()["decisions"][0]["fields"][0]["value"], "A");
    let printed = scratch.run("history terms.tb --format jsonl");
    assert_eq!(
        changes(server.client, "before=4&k=1"),
        [printed.lines().nth(1).unwrap().parse::<Value>().unwrap()]
    );
    let names =
        |query| server.client.get(&format!("/v1/export?{query}")).body.contains("reviewed by");
    assert_eq!(["format=csv", "format=csv&reviews=true"].map(names), [false, true]);
}

#[test]
fn a_concept_that_is_posted_again_after_an_edit_gets_an_id_of_its_own() {
    let scratch = sample();
    let (server, mut ids) = (Process::start(&scratch, "--writable"), Vec::new());
    let yaw = json!({"lang": "en", "text": "yaw"});
    for text in ["roll", "pitch", "tilt"] {
        let id = server.client.post("/v1/concepts", json!({"terms": [yaw]})).ok()["id"].clone();
        let edits = json!({"edits": [{"op": "rename", "term": yaw, "text": text}]});
        let line = format!("PATCH /v1/concepts?id={}", id.as_str().unwrap());
        assert_eq!(server.client.send(&line, &[JSON], &edits.to_string()).ok()["id"], id);
        assert!(!ids.contains(&id));
        ids.push(id);
    }
    assert_eq!(
        scratch.spellings(),
        ["hub boss moyeu", "pitch", "roll", "tilt", "wind turbine éolienne"]
    );
}
