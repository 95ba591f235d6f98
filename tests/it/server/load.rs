//! The server when the model, a client or the log is slow, and when it is told to stop.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::{Arc, RwLock};
use std::thread;

use serde_json::{Value, json};
use termbridge::{Index, Model, Server};

use super::client::*;
use crate::support::*;

/// Encodes only while nobody holds the gate.
fn gated(gate: Arc<RwLock<()>>) -> Model {
    Model::custom(Intercepted(Toy::new(), move |encode: Encode<'_>| {
        let _turn = gate.read();
        encode()
    }))
}

#[test]
fn a_stalled_model_sheds_its_own_load_and_holds_up_no_stored_term() {
    let (scratch, gate) = (Scratch::new(), Arc::new(RwLock::new(())));
    let model = gated(gate.clone());
    scratch.build(model.clone(), |writer| {
        writer.add_terms("en", numbered('e', 0..30)).unwrap();
        writer.add_terms("fr", numbered('f', 0..30)).unwrap();
    });
    let index = Index::options().model(model).open(scratch.index()).unwrap();
    let options = Server::options().listen("127.0.0.1:0").writable(true).queue(2);
    let server = options.start(index).unwrap();
    let client = Client(server.address());
    let room = thread::available_parallelism().unwrap().get() + 2;

    thread::scope(|scope| {
        let closed = gate.write().unwrap();
        let mut waiting = vec![scope.spawn(|| client.decide("accept", "e1", "f-new"))];
        for number in 1..=room {
            let path = format!("/v1/lookup?from=en&to=fr&q=unseen+{number}");
            waiting.push(scope.spawn(move || client.get(&path)));
            let queued = format!("queued_requests{{queue=\"model\"}} {number}\n");
            eventually(|| client.get("/metrics").body.contains(&queued));
        }
        let shed = client.get("/v1/lookup?from=en&to=fr&q=one+more");
        assert_eq!(shed.refusal(), "503 busy");
        assert_mentions(shed.head, &["retry-after: 1"]);
        assert_eq!(client.hits("e17", "suggested")[0], "f17");
        drop(closed);
        waiting.into_iter().for_each(|request| _ = request.join().unwrap().ok());
    });
}

#[test]
fn a_client_that_stalls_is_dropped() {
    let scratch = sample();
    let server = Process::start(&scratch, "");
    let mut in_headers = TcpStream::connect(server.client.0).unwrap();
    in_headers.write_all(b"GET /health HTT").unwrap();
    let in_body = server.client.begin("POST /v1/lookup", &[JSON], 100).unwrap();
    assert_eq!(server.client.hits("hub", "approved"), ["moyeu"]);
    assert_eq!(Reply::read(in_body).unwrap().refusal(), "408 timeout");
    assert!(Reply::read(in_headers).is_err());
}

#[test]
fn a_log_that_nobody_reads_holds_up_nothing() {
    let scratch = sample();
    let server = Process::start(&scratch, "");
    let long = format!("/{}", "x".repeat(1000));
    assert!((0..4400).all(|_| server.client.get(&long).status == 404));
    assert!(!server.client.get("/metrics").body.contains("dropped_log_lines_total 0"));
}

#[cfg(unix)]
#[test]
fn sigterm_lets_a_request_finish_and_the_log_has_it() {
    let scratch = sample();
    let mut server = Process::start(&scratch, "--writable");
    let body = decision("accept", "generator", "générateur").to_string();
    let headers = [JSON, "Expect: 100-continue"];
    let mut request =
        server.client.begin("POST /v1/decisions?secret", &headers, body.len()).unwrap();
    let mut go_on = [0; "HTTP/1.1 100 Continue\r\n\r\n".len()];
    request.read_exact(&mut go_on).unwrap();

    let signal = format!("kill -TERM {}", server.child.id());
    succeeds(std::process::Command::new("sh").args(["-c", &signal]));
    eventually(|| TcpStream::connect(server.client.0).is_err());
    request.write_all(body.as_bytes()).unwrap();
    Reply::read(request).unwrap().ok();
    assert_eq!(server.child.wait().unwrap().code(), Some(0));
    assert_eq!(scratch.snapshot().decision_count(), 1);

    let mut log = String::new();
    server.child.stderr.take().unwrap().read_to_string(&mut log).unwrap();
    let line: Value = serde_json::from_str(log.lines().next().unwrap()).unwrap();
    let logged = ["client", "method", "path", "status"].map(|key| &line[key]);
    assert_eq!(json!(logged), json!(["127.0.0.1", "POST", "/v1/decisions", 200]));
    assert!(scratch.list("terms.tb").iter().all(|name| !name.contains("compacting")));
}
