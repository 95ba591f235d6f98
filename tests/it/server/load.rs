//! The server when the model, a client or the log is slow, and when it is told to stop.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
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
fn work_stops_once_its_caller_has_left() {
    let (scratch, gate, toy) = (Scratch::new(), Arc::new(RwLock::new(())), Toy::new());
    scratch.build(toy.model(), |writer| {
        writer.add_concept(concept([("en", "ehub"), ("fr", "fhub")])).unwrap();
    });
    let (own, begun) = (gate.clone(), Arc::new(AtomicUsize::new(0)));
    let count = begun.clone();
    let model = Model::custom(Intercepted(toy.clone(), move |encode: Encode<'_>| {
        count.fetch_add(1, Ordering::Relaxed);
        let _turn = own.read();
        encode()
    }));
    let index = Index::options().model(model).open(scratch.index()).unwrap();
    let server = Server::options().listen("127.0.0.1:0").start(index).unwrap();
    let client = Client(server.address());

    let segment = |word| json!({"source": "ehub", "target": word});
    let segments = Vec::from_iter(numbered('g', 0..1000).into_iter().map(segment));
    for (path, body) in [
        ("lookup", json!({"from": "en", "to": "fr", "queries": numbered('h', 0..1000)})),
        ("verify", json!({"from": "en", "to": "fr", "segments": segments, "use_model": true})),
    ] {
        let (closed, body) = (gate.write().unwrap(), body.to_string());
        toy.take_count();
        begun.store(0, Ordering::Relaxed);
        let mut request = client.begin(&format!("POST /v1/{path}"), &[JSON], body.len()).unwrap();
        request.write_all(body.as_bytes()).unwrap();
        eventually(|| begun.load(Ordering::Relaxed) > 0);
        // The server closes its own side when it has noticed.
        request.shutdown(std::net::Shutdown::Write).unwrap();
        assert!(Reply::read(request).is_err());
        assert_mentions(client.get("/metrics").body, &["queued_requests{queue=\"bulk\"} 1"]);
        drop(closed);
        eventually(|| client.get("/metrics").body.contains("queued_requests{queue=\"bulk\"} 0"));
        assert!((1..200).contains(&toy.take_count()), "{path}");
    }
}

#[test]
fn segments_that_repeat_a_term_thousands_of_times_give_one_finding_each() {
    let scratch = Scratch::with_table("en,fr,fr,status:fr\nhub,moyeu,axe,forbidden\n");
    let mut command = scratch.capped("serve terms.tb --listen 127.0.0.1:0 --quiet");
    let mut child =
        command.env("TOKIO_WORKER_THREADS", "2").stdout(Stdio::piped()).spawn().unwrap();
    let line = BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    let client = Client(line.rsplit('/').next().unwrap().parse().unwrap());
    let _server = Process { child, client };

    let segment = json!({"source": "hub ".repeat(2000), "target": "moyeu axe ".repeat(6000)});
    let body = json!({"from": "en", "to": "fr", "segments": vec![segment; 14]});
    let report = client.post("/v1/verify", body).ok();
    let found = report["findings"].as_array().unwrap().iter();
    let found = found.map(|own| json!([own["segment"], own["kind"], own["term"]]));
    assert!(found.eq((1..=14).map(|segment| json!([segment, "forbidden", "axe"]))));
}

#[test]
fn work_in_steps_gives_what_it_would_in_one_piece() {
    let scratch = sample();
    let server = Process::start(&scratch, "");
    // One term starts just before the end of the first stretch.
    let text = "é".repeat(32_765) + " " + &"wind turbine hub, ".repeat(400);
    let spots = server.client.post("/v1/spot", json!({"lang": "en", "text": text})).ok();
    assert_eq!(spots["spots"], json!(scratch.snapshot().spot("en", &text).unwrap()));

    let mut documents = vec!["rien"; 200];
    documents[150] = "le moyeu";
    let body = json!({"from": "en", "to": "fr", "query": "hub", "documents": documents});
    let order = server.client.post("/v1/rerank", body).ok();
    assert_eq!([0, 1, 199].map(|at| &order["results"][at]["index"]), [150, 0, 199]);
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
