//! The server as a part of a site's search: reranking, updates, a proxy, and trouble.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::client::*;
use crate::support::*;

#[test]
fn documents_are_reranked_in_coheres_shape_and_highlighted() {
    let scratch = sample();
    let server = Process::start(&scratch, "");
    let documents = json!(["une pale", {"text": "Un moyeu"}, "éolienne à moyeu"]);
    let asked =
        json!({"model": "any", "query": "wind turbine hub", "documents": documents, "top_n": 2});
    assert_eq!(server.client.post("/v1/rerank", asked.clone()).refusal(), "400 invalid_input");

    let mut asked = asked;
    (asked["from"], asked["to"]) = ("en".into(), "fr".into());
    let results = server.client.post("/v1/rerank", asked).ok()["results"].take();
    let column = |key: &str| {
        Vec::from_iter(results.as_array().unwrap().iter().map(|one| one[key].as_f64().unwrap()))
    };
    assert_eq!(column("index"), [2.0, 1.0]);
    assert!(matches!(column("relevance_score")[..], [a, b] if 1.0 > a && a > b && b > 0.0));

    let asked = json!({"from": "en", "to": "fr", "query": "hub", "documents": documents});
    let expected = json!([[], [{"start": 3, "end": 8}], [{"start": 13, "end": 18}]]);
    assert_eq!(server.client.post("/v1/highlight", asked).ok()["highlights"], expected);
}

#[test]
fn a_query_string_is_the_commands() {
    let scratch = sample();
    let server = Process::start(&scratch, "");
    for format in ["lucene", "tsquery", "fts5"] {
        let printed =
            scratch.run(&format!("expand terms.tb --from en --to fr hub --format {format}"));
        let served = server.client.get(&format!("/v1/expand?from=en&to=fr&q=hub&format={format}"));
        assert_eq!(served.ok(), json!({"query": printed.trim_end()}));
        assert_mentions(printed, &["moyeu"]);
    }
}

#[test]
fn a_harvest_is_on_the_disk_when_it_is_answered() {
    let scratch = sample();
    let update = |name: &str| json!({"lang": "fr", "id": "sku", "documents": [{"sku": 1, "name": name}], "delete": [7, "a"]});
    let read_only = Process::start(&scratch, "");
    assert_eq!(read_only.client.post("/v1/harvest", update("rotor")).refusal(), "403 read_only");

    let server = Process::start(&scratch, "--writable");
    assert_eq!(server.client.post("/v1/harvest", update("rotor")).ok(), json!({"documents": 1}));
    server.client.post("/v1/harvest", update("roulement")).ok();
    let no_id = json!({"lang": "fr", "id": "sku", "documents": [{"sku": 2, "name": "roue"}, {"name": "a"}]});
    assert_eq!(server.client.post("/v1/harvest", no_id).refusal(), "400 invalid_input");
    drop(server);
    let words = scratch.snapshot().complete("fr", "ro", 10).unwrap();
    assert_eq!(Vec::from_iter(words.iter().map(|term| term.text())), ["rotor", "roulement"]);
}

#[test]
fn a_first_harvest_needs_no_compaction_of_an_index_with_a_model() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    scratch.build(toy.model(), |writer| writer.add_terms("fr", ["moyeu"]).unwrap());
    let index = termbridge::Index::options().model(toy.model()).open(scratch.index()).unwrap();
    let server =
        termbridge::Server::options().listen("127.0.0.1:0").writable(true).start(index).unwrap();
    let (client, word) = (Client(server.address()), Toy::phrase("fr", &[1]));
    let update =
        json!({"lang": "fr", "id": "id", "passages": true, "documents": [{"id": 1, "body": word}]});
    client.post("/v1/harvest", update).ok();
    let expansion =
        client.get(&format!("/v1/expand?from=en&to=fr&q={}", Toy::phrase("en", &[1]))).ok();
    assert_mentions(&expansion["spans"][0]["alternatives"], &[&word]);
    drop(server);
    scratch.assert_sound();
}

#[test]
fn a_proxy_may_have_a_port_and_a_health_check_no_host() {
    let scratch = sample();
    let server = Process::start(&scratch, "--allow-host terms.example:8443 --idle-timeout 1");
    let status = |headers: &[&str]| server.client.send("GET /v1/index", headers, "").status;
    assert_eq!(status(&["Host: terms.example:8443", "Origin: https://terms.example:8443"]), 200);
    assert_eq!(status(&["Host: terms.example", "Origin: https://terms.example:8443"]), 200);
    assert_eq!(status(&["Origin: https://terms.example:9000"]), 403);
    for (path, expected) in [("/health", 200), ("/v1/index", 403)] {
        let mut stream = TcpStream::connect(server.client.0).unwrap();
        write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
        assert_eq!(Reply::read(stream).unwrap().status, expected);
    }
    assert_eq!(TcpStream::connect(server.client.0).unwrap().read(&mut [0]).unwrap(), 0);
    assert_mentions(
        scratch.refuse("serve terms.tb --allow-host a/b"),
        &["a/b", "no name of a proxy"],
    );
}

fn problems(client: Client) -> Value {
    client.get("/health").ok()["problems"].take()
}

#[test]
fn a_reload_that_fails_shows_until_one_succeeds() {
    let scratch = sample();
    let (server, manifest) = (Process::start(&scratch, ""), scratch.index().join("manifest"));
    let whole = fs::read(&manifest).unwrap();
    fs::write(&manifest, "damaged").unwrap();
    eventually(|| problems(server.client) == json!(["reload_failed"]));
    assert_eq!(server.client.get("/health").ok()["status"], "degraded");
    assert_mentions(
        server.client.get("/metrics").body,
        &["termbridge_problem{name=\"reload_failed\"} 1"],
    );
    assert_eq!(server.client.hits("hub", "approved"), ["moyeu"]);

    fs::write(&manifest, whole).unwrap();
    eventually(|| server.client.get("/health").ok() == json!({"status": "ok"}));
}

#[test]
fn a_harvested_index_is_served_without_its_model() {
    let scratch = crate::degrading::harvested();
    let flags = "--writable --documents shop.jsonl --lang fr --field body --id id";
    let server = Process::start(&scratch, flags);
    assert_eq!(problems(server.client), json!(["no_model"]));
    let expansion = server.client.get("/v1/expand?from=en&to=fr&q=unseen");
    assert_mentions(&expansion.head, &["termbridge-degraded: true"]);
    assert_eq!(expansion.ok()["degraded"], json!({"unknown": ["unseen"]}));
    server.client.get("/v1/search?from=en&to=fr&q=unseen").ok();
    assert_mentions(server.client.get("/metrics").body, &["termbridge_degraded_queries_total 2"]);
    let update = json!({"lang": "fr", "id": "id", "documents": [{"id": 1, "body": "neuf"}]});
    assert_eq!(server.client.post("/v1/harvest", update).refusal(), "500 internal");

    let by_choice = Process::start(&scratch, "--model none");
    assert_eq!(problems(by_choice.client), Value::Null);
}
