//! Harvesting and searching a file, a tantivy folder and a server, by the command.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::thread;

use serde_json::{Value, json};
use tantivy::schema::{STORED, Schema, TEXT};
use tantivy::tokenizer::Language;

use crate::support::*;

const DOCUMENTS: &str = r#"{"sku": 7, "name": "Moyeux en acier", "text": {"parts": ["Le moyeu", "des pales"]}}

{"sku": "a b", "name": "Pale", "text": null, "price": 3}
{"sku": 9, "name": "海上风力发电机", "text": {"parts": "une pale"}}
"#;

fn glossary(scratch: &Scratch) {
    scratch.glossary(
        [("hub", "moyeu"), ("blade", "pale")].map(|(en, fr)| concept([("en", en), ("fr", fr)])),
    );
}

fn words(scratch: &Scratch) -> String {
    let terms = scratch.snapshot().complete("fr", "", 100).unwrap();
    terms.iter().map(|term| term.text()).collect::<Vec<_>>().join("|")
}

#[test]
fn a_file_is_harvested_within_bounds() {
    let scratch = Scratch::new();
    scratch.write("shop.jsonl", DOCUMENTS);
    let harvest = |flags: &str| {
        scratch
            .run(&format!("harvest terms.tb shop.jsonl --lang fr --model none --replace {flags}"));
        words(&scratch)
    };
    assert_eq!(
        harvest("--field text.parts --titles name"),
        "des|Le|moyeu|Moyeux en acier|Pale|pale|pales|une|海上风力发电机"
    );
    assert_mentions(harvest(""), &["acier|", "|海上|", "|风力"]);
    assert_eq!(harvest("--min-documents 2").to_lowercase(), "pale");
    assert_eq!(harvest("--max-terms 1").to_lowercase(), "pale");

    let refuse =
        |flags: &str| scratch.refuse(&format!("harvest terms.tb shop.jsonl --lang fr {flags}"));
    let chinese = scratch.refuse("harvest terms.tb shop.jsonl --lang zh --analyser stem");
    assert_mentions(chinese, &["no step stem for zh"]);
    assert_mentions(refuse("--field body"), &["shop.jsonl", "body", "name, price, sku"]);
    scratch.write("shop.jsonl", format!("{DOCUMENTS}sku,name\n"));
    assert_mentions(refuse(""), &["shop.jsonl", "line 5", "JSON"]);
    scratch.write("shop.jsonl", "\n");
    assert_mentions(refuse(""), &["shop.jsonl", "no documents"]);
    assert_eq!(words(&scratch).to_lowercase(), "pale");
}

#[test]
fn a_file_is_searched_and_judged() {
    let scratch = Scratch::new();
    glossary(&scratch);
    scratch.write("shop.jsonl", DOCUMENTS);
    let line = "search terms.tb shop.jsonl --from en --to fr --field name^3 --field text.parts";
    let search = |flags: &str| scratch.run(&format!("{line} --id sku {flags}"));
    assert_eq!(search("hubs blade -k 2 --format tsv"), "hubs\t7\nblade\ta b\nblade\t9\n");
    assert_eq!(search("blade --analyser stem --format tsv"), "blade\t9\nblade\t7\n");
    assert_eq!(search("hubs --keep hubs --format jsonl"), "{\"hits\":[],\"query\":\"hubs\"}\n");

    let expected = "termbridge\t2\t0.750\t1.000\t0.815\nuntranslated\t2\t0.000\t0.000\t0.000\n";
    for judgements in [
        "hubs\t7\nblade\t9\n",
        "Query\tDoc ID\tgrade\r\n\"hubs\"\t\"7\"\t2\r\n\r\nblade\t9\t1\r\nblade\ta b\t0\r\n",
        "Judged queries\nExported\tin May\n\tquery\t\tsku\n\thubs\t\t7\n\tblade\t\t9\n",
    ] {
        scratch.write("gold.tsv", judgements);
        assert_eq!(search("--judgements gold.tsv --format tsv"), expected);
    }
    assert_mentions(
        search("--judgements gold.tsv hubs"),
        &["MRR@10", "recall@10", "nDCG@10", "1.000"],
    );
    scratch.write("gold.tsv", "hubs,7\n");
    assert_mentions(
        scratch.refuse(&format!("{line} --id sku --judgements gold.tsv")),
        &["line 1", "tab"],
    );
    assert_mentions(scratch.refuse(&format!("{line} --id id hub")), &["line 1", "no id", "sku"]);
    assert_mentions(scratch.refuse(&format!("{line} --field a^b --id sku hub")), &["boost"]);
}

#[test]
fn a_tantivy_index_is_searched_with_the_analyser_that_is_stated() {
    let scratch = Scratch::new();
    glossary(&scratch);
    let documents = ["les pales des éoliennes flottantes", "un moyeu"];
    let host = Host::of(Language::French, &documents);
    let search = |flags: &str| {
        let line = "search terms.tb --from en --to fr --field body --id copy --format tsv";
        let mut command = scratch.command(&format!("{line} {flags}"));
        command.arg(host.path()).arg("blade");
        command
    };
    let found = format!("blade\t{}\n", documents[0]);
    assert_eq!(succeeds(&mut search("--analyser lowercase,stop,stem")), found);
    assert_eq!(succeeds(&mut search("--analyser own=lowercase,stem --analyser ascii")), found);
    assert_eq!(succeeds(&mut search("--analyser lowercase")), "");
    for flags in ["", "--analyser another=stem"] {
        assert_mentions(fails(&mut search(flags)), &["field body", "analyser own", "--analyser"]);
    }
    assert_mentions(fails(&mut search("--analyser lower")), &["\"lower\"", "lowercase, stop"]);
}

#[test]
fn a_built_in_analyser_needs_no_flag() {
    let scratch = Scratch::new();
    glossary(&scratch);
    let mut schema = Schema::builder();
    let body = schema.add_text_field("body", TEXT | STORED);
    std::fs::create_dir(scratch.path("host")).unwrap();
    let host = tantivy::Index::create_in_dir(scratch.path("host"), schema.build()).unwrap();
    let mut indexer = host.writer_with_num_threads(1, 15_000_000).unwrap();
    indexer.add_document(tantivy::doc!(body => "Pale tordue")).unwrap();
    indexer.commit().unwrap();

    scratch.run("harvest terms.tb host --lang fr");
    assert_mentions(words(&scratch), &["tordue"]);
    let line = "search terms.tb host --from en --to fr --field body --id body blade --format tsv";
    assert_eq!(scratch.run(line), "blade\tPale tordue\n");
}

/// Answers as OpenSearch does, with one document a page. Returns its address and its requests.
fn server(shards: Value) -> (String, Arc<Mutex<Vec<String>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (address, requests) =
        (listener.local_addr().unwrap().to_string(), Arc::<Mutex<Vec<String>>>::default());
    let seen = requests.clone();
    let answer = move |request: &str, body: Value| {
        let page = |next: &str, name: Option<&str>| {
            let hit = |name| json!({"_id": next, "_score": 1.5, "_source": {"name": name}});
            json!({"_scroll_id": next, "_shards": shards, "hits": {"hits": Vec::from_iter(name.map(hit))}})
        };
        match (request, body["scroll_id"].as_str()) {
            ("GET /shop/_mapping", _) => {
                json!({"shop-1": {"mappings": {"properties": {"name": {"type": "text"}}}}})
            }
            (_, Some("1")) => page("2", Some("nacelle")),
            (_, Some("2")) => page("3", None),
            _ => page("1", Some("rotor")),
        }
    };
    thread::spawn(move || {
        for mut stream in listener.incoming().map(|stream| BufReader::new(stream.unwrap())) {
            let head: Vec<String> = (&mut stream)
                .lines()
                .map(Result::unwrap)
                .take_while(|line| !line.is_empty())
                .collect();
            let header = |name| head.iter().find_map(|line| line.strip_prefix(name));
            let mut body =
                vec![0; header("content-length: ").map_or(0, |length| length.parse().unwrap())];
            stream.read_exact(&mut body).unwrap();
            let request = head[0].trim_end_matches(" HTTP/1.1");
            seen.lock().unwrap().push(request.to_owned());
            let (status, reply) = match header("authorization: ") {
                // The user `me`, with the password `p@ss`.
                Some("Bearer reader") if request.ends_with("_mapping") => (403, Value::Null),
                Some("Basic bWU6cEBzcw==" | "Bearer key" | "Bearer reader") => {
                    (200, answer(request, serde_json::from_slice(&body).unwrap_or_default()))
                }
                _ => (401, Value::Null),
            };
            write!(stream.get_mut(), "HTTP/1.1 {status} \r\nconnection: close\r\n\r\n{reply}")
                .unwrap();
        }
    });
    (address, requests)
}

#[test]
fn a_server_is_paged_through_with_its_authentication() {
    let (scratch, (address, requests)) =
        (Scratch::new(), server(json!({"total": 2, "successful": 2})));
    let command = |line: String| {
        let mut command = scratch.command(&line);
        command.env("NO_PROXY", "127.0.0.1").env_remove("TERMBRIDGE_HOST_AUTHORIZATION");
        command
    };
    let harvest =
        |url: &str| command(format!("harvest terms.tb http://{url} --lang fr --model none"));
    succeeds(&mut harvest(&format!("me:p%40ss@{address}/shop/")));
    assert_eq!(words(&scratch), "nacelle|rotor");
    assert_eq!(requests.lock().unwrap().last().unwrap(), "DELETE /_search/scroll");

    let mut search = command(format!(
        "search terms.tb http://{address}/shop --from en --to fr --field name --id _id rotor --format tsv"
    ));
    assert_eq!(succeeds(search.env("TERMBRIDGE_HOST_AUTHORIZATION", "Bearer key")), "rotor\t1\n");

    let refusal = fails(&mut harvest(&format!("me:wrong@{address}/shop")));
    assert!(refusal.contains("401") && !refusal.contains("wrong"), "{refusal}");
    assert_mentions(fails(&mut harvest(&address)), &["URL", "index"]);
    assert_mentions(
        fails(harvest(&format!("me:p%40ss@{address}/shop")).args(["--field", "title"])),
        &["title", "name"],
    );
    for shards in [json!({"failed": 1}), json!({"total": 2, "successful": 1, "failed": 0})] {
        let url = format!("me:p%40ss@{}/shop", server(shards).0);
        assert_mentions(fails(&mut harvest(&url)), &["shards"]);
    }
    let without_mappings = format!("{address}/shop");
    succeeds(harvest(&without_mappings).env("TERMBRIDGE_HOST_AUTHORIZATION", "Bearer reader"));
    assert_eq!(words(&scratch), "nacelle|rotor");
}
