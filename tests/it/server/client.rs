//! A server's process, and a client that sends exactly what a test says.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use termbridge::Model;

use crate::support::*;

pub const JSON: &str = "Content-Type: application/json";

/// A glossary and two lists, which match by their spelling.
pub fn sample() -> Scratch {
    let scratch = Scratch::new();
    let glossary = "id,en,status:en,fr,subject,definition\n\
        7,hub,,moyeu,rotor,It holds the blades.\n7,boss,forbidden,,,\n\
        a/b,wind turbine,,éolienne,machine,\n";
    let glossary = scratch.write("wind.csv", glossary);
    scratch.build(Model::none(), |writer| {
        writer.import(glossary).unwrap();
        writer.add_terms("en", ["anemometer", "generator", "transformer", "turbulence"]).unwrap();
        let french = ["anémomètre", "générateur", "générer", "transformateur", "turbulences"];
        writer.add_terms("fr", french).unwrap();
    });
    scratch
}

pub struct Process {
    pub child: Child,
    pub client: Client,
}

impl Process {
    /// Nobody reads its standard error until it has ended.
    pub fn start(scratch: &Scratch, flags: &str) -> Process {
        let mut command = scratch.command(&format!("serve terms.tb --listen 127.0.0.1:0 {flags}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.trim_end().strip_prefix("listening on http://").expect(&line);
        Process { client: Client(address.parse().unwrap()), child }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[derive(Clone, Copy)]
pub struct Client(pub SocketAddr);

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub head: String,
    pub body: String,
}

impl Reply {
    pub fn read(mut stream: TcpStream) -> io::Result<Reply> {
        let mut bytes = Vec::new();
        // A server that leaves a body unread resets the connection after its answer.
        _ = stream.read_to_end(&mut bytes);
        let text = String::from_utf8_lossy(&bytes);
        let (head, body) = text.split_once("\r\n\r\n").ok_or(io::ErrorKind::UnexpectedEof)?;
        Ok(Reply { status: head[9..12].parse().unwrap(), head: head.into(), body: body.into() })
    }

    #[track_caller]
    pub fn ok(&self) -> Value {
        assert_eq!(self.status, 200, "{}", self.body);
        serde_json::from_str(&self.body).unwrap()
    }

    /// The status and the kind, as in `404 not_found`.
    pub fn refusal(&self) -> String {
        let error = &serde_json::from_str::<Value>(&self.body).expect(&self.body)["error"];
        assert!(error["message"].is_string(), "{self:?}");
        format!("{} {}", self.status, error["kind"].as_str().unwrap())
    }
}

impl Client {
    /// Sends all but the body. `line` is as in `GET /health`.
    pub fn begin(self, line: &str, headers: &[&str], length: usize) -> io::Result<TcpStream> {
        let mut head = format!("{line} HTTP/1.1\r\nConnection: close\r\nContent-Length: {length}");
        if !headers.iter().any(|header| header.starts_with("Host:")) {
            head += &format!("\r\nHost: {}", self.0);
        }
        let mut stream = TcpStream::connect(self.0)?;
        stream.write_all(
            format!("{}\r\n\r\n", [&[&*head], headers].concat().join("\r\n")).as_bytes(),
        )?;
        Ok(stream)
    }

    pub fn try_send(self, line: &str, headers: &[&str], body: &str) -> io::Result<Reply> {
        let mut stream = self.begin(line, headers, body.len())?;
        stream.write_all(body.as_bytes())?;
        Reply::read(stream)
    }

    pub fn send(self, line: &str, headers: &[&str], body: &str) -> Reply {
        self.try_send(line, headers, body).unwrap()
    }

    pub fn get(self, path: &str) -> Reply {
        self.send(&format!("GET {path}"), &[], "")
    }

    pub fn post(self, path: &str, body: Value) -> Reply {
        self.send(&format!("POST {path}"), &[JSON], &body.to_string())
    }

    pub fn decide(self, verb: &str, source: &str, target: &str) -> Reply {
        self.post("/v1/decisions", decision(verb, source, target))
    }

    /// The French hits of an origin.
    pub fn hits(self, query: &str, origin: &str) -> Vec<String> {
        let answer = self.get(&format!("/v1/lookup?from=en&to=fr&q={query}")).ok();
        let hits = answer["hits"].as_array().unwrap().iter().filter(|hit| hit["origin"] == origin);
        hits.map(|hit| hit["term"].as_str().unwrap().to_owned()).collect()
    }
}

pub fn decision(verb: &str, source: &str, target: &str) -> Value {
    json!({"from": "en", "to": "fr", "source": source, "target": target, "decision": verb})
}

/// The limit only keeps a fault from hanging the tests.
#[track_caller]
pub fn eventually(mut is_so: impl FnMut() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(120), "it never came about");
        std::thread::sleep(Duration::from_millis(20));
    }
}
