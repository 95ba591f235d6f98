//! What each route answers, beside what the command prints.

use serde_json::{Value, json};

use super::client::*;
use crate::support::*;

fn lines(output: &str) -> Vec<Value> {
    output.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn answers_are_the_commands_own() {
    let scratch = sample();
    let server = Process::start(&scratch, "");
    let pair = "terms.tb --from en --to fr";
    for (route, command) in [
        ("lookup?q=hubs", "lookup hubs --format jsonl"),
        ("lookup?q=boss", "lookup boss --format jsonl"),
        ("lookup?q=generators&k=1&explain=true", "lookup generators -k1 --explain --format jsonl"),
        ("lookup?q=generator&rank=cosine", "lookup generator --rank cosine --format jsonl"),
        (
            "lookup?q=generator&min_confidence=0.2",
            "lookup generator --min-confidence 0.2 --format jsonl",
        ),
        ("lookup?q=hub&subject=machine", "lookup hub --subject machine --format jsonl"),
        ("expand?q=%2Bhub,generator", "expand +hub,generator --format jsonl"),
        (
            "expand?q=hub/generator&keep=hub&keep=x&max_alternatives=1&all_words=true",
            "expand hub/generator --keep hub --keep x --max-alternatives 1 --all-words --format jsonl",
        ),
        (
            "expand?q=hub&format=opensearch&field=title%5E2&field=body",
            "expand hub --format opensearch --field title^2 --field body",
        ),
    ] {
        let printed = scratch.run(&command.replacen(' ', &format!(" {pair} "), 1));
        let reply = server.client.get(&format!("/v1/{route}&from=en&to=fr"));
        assert_eq!(reply.body, printed.trim_end(), "{route}");
    }

    let batch = json!({"from": "en", "to": "fr", "queries": ["hub", "anemometer", "hub"]});
    let printed = scratch.run(&format!("lookup {pair} hub anemometer hub --format jsonl"));
    assert_eq!(server.client.post("/v1/lookup", batch).ok(), json!({"answers": lines(&printed)}));
    let printed = scratch.run("find terms.tb --lang fr --prefix gen --format jsonl");
    assert_eq!(
        server.client.get("/v1/complete?lang=fr&q=gen").ok()["terms"],
        json!(lines(&printed))
    );
    let shown = json!(lines(&scratch.run("show terms.tb --id a/b --format jsonl")));
    for asked in ["id=a/b", "lang=en&term=wind+turbine", "offset=1"] {
        assert_eq!(server.client.get(&format!("/v1/concepts?{asked}")).ok()["concepts"], shown);
    }
    scratch.run("export terms.tb out.tbx");
    let exported = std::fs::read_to_string(scratch.path("out.tbx")).unwrap();
    assert_eq!(server.client.get("/v1/export?format=tbx").body, exported);

    let spots = server.client.post("/v1/spot", json!({"lang": "en", "text": "Two hubs"})).ok();
    let hub = json!({"range": {"start": 4, "end": 8}, "term": "hub", "closeness": "inflection"});
    assert_eq!(spots, json!({"spots": [hub]}));

    scratch.write("ui.tsv", "Oil the hub.\tHuilez l'axe.\n");
    let verify = "verify terms.tb ui.tsv --from en --to fr --format jsonl";
    let mut printed =
        lines(str::from_utf8(&scratch.command(verify).output().unwrap().stdout).unwrap());
    (printed[0]["file"], printed[0]["line"]) = (Value::Null, Value::Null);
    let segments = json!([{"source": "Oil the hub.", "target": "Huilez l'axe."}]);
    let checked =
        server.client.post("/v1/verify", json!({"from": "en", "to": "fr", "segments": segments}));
    assert_eq!(checked.ok()["findings"], json!(printed));
}

#[test]
fn a_document_is_matched_as_the_command_searches_it() {
    let scratch = sample();
    let server = Process::start(&scratch, "");
    let texts = ["Le moyeu des éoliennes", "Une éolienne", "Le MOYEU", "Un mât", ""];
    let documents =
        texts.map(|text| format!("{}\n", json!({"id": format!("={text}"), "text": text})));
    scratch.write("all.jsonl", documents.concat());
    let ask = |q: &str, text: &str, options: &str| {
        let body = json!({"from": "en", "to": "fr", "q": q, "text": text});
        server.client.post(&format!("/v1/match?{options}"), body).ok()
    };
    for (query, is_strict, count) in [
        ("hub wind turbine", false, 3),
        ("hub wind turbine", true, 1),
        ("+hubs turbulence", false, 2),
        ("hub -\"wind turbine\"", false, 1),
    ] {
        let mut search = scratch.command(
            "search terms.tb all.jsonl --from en --to fr --field text --id id --format tsv",
        );
        let printed = succeeds(search.args(is_strict.then_some("--all-words")).arg(query));
        assert_eq!(printed.lines().count(), count, "{query}");
        for text in texts {
            let is_printed = printed.contains(&format!("\t={text}\n"));
            assert_eq!(ask(query, text, &format!("all_words={is_strict}"))["found"], is_printed);
        }
    }
    let found = json!([{"span": 0, "alternative": 0, "ranges": [{"start": 3, "end": 8}]}]);
    assert_eq!(ask("hub", "É moyeu", "")["matches"], found);

    // Only the words that stand together are the phrase.
    let body =
        json!({"from": "fr", "to": "en", "q": "éolienne", "text": "wind, a turbine, wind turbine"});
    let ranges = json!([{"start": 17, "end": 21}, {"start": 22, "end": 29}]);
    assert_eq!(server.client.post("/v1/match", body).ok()["matches"][0]["ranges"], ranges);
}

fn undo(client: Client, receipt: &Value) {
    for step in receipt["undo"].as_array().unwrap() {
        client.post("/v1/decisions", step.clone()).ok();
    }
}

#[test]
fn an_undo_brings_back_whatever_stood_before() {
    let scratch = sample();
    let server = Process::start(&scratch, "--writable");
    let client = server.client;
    for (earlier, source, target) in [
        ("accept", "anemometer", "anémomètre"),
        ("forbid", "generator", "dynamo"),
        ("reject", "hub", "moyeu"),
    ] {
        client.decide(earlier, source, target).ok();
        let termbase =
            || outline(&concepts(&scratch.snapshot())).concat().contains("dynamo!forbidden");
        let state =
            || (client.hits(source, "approved"), scratch.snapshot().decision_count(), termbase());
        let before = state();
        let receipt = client.decide("accept", source, target).ok();
        assert_eq!(client.hits(source, "approved"), [target]);
        undo(client, &receipt);
        assert_eq!(state(), before, "{earlier}");
    }
}

#[test]
fn a_decision_shows_in_the_next_lookup_and_can_be_taken_back() {
    let scratch = sample();
    let server = Process::start(&scratch, "--writable");
    let client = server.client;
    client.decide("accept", "anemometer", "anémomètre").ok();
    assert_eq!(client.hits("anemometer", "approved"), ["anémomètre"]);
    assert_eq!(
        approved(&scratch.snapshot().pair("en", "fr").unwrap(), "anemometer"),
        ["anémomètre"]
    );
    assert_eq!(client.decide("withdraw", "anemometer", "anémomètre").ok()["applied"], true);
    assert_eq!(client.decide("withdraw", "anemometer", "anémomètre").ok()["applied"], false);
    assert_eq!(client.hits("anemometer", "approved"), [""; 0]);

    let mut correction = decision("accept", "generator", "génératrice");
    (correction["instead_of"], correction["reviewer"]) = (json!("générateur"), json!("Reviewer A"));
    let receipt = client.post("/v1/decisions", correction).ok();
    client.decide("reject", "transformer", "transformateur").ok();
    assert_eq!(client.hits("generator", "approved"), ["génératrice"]);
    assert!(!client.hits("generator", "suggested").contains(&"générateur".into()));
    let listed = client.get("/v1/decisions").ok();
    let is_named = |at: usize| listed["decisions"][at].to_string().contains("Reviewer A");
    assert_eq!((&listed["total"], [0, 1, 2].map(is_named)), (&json!(3), [true, true, false]));

    undo(client, &receipt);
    assert!(client.hits("generator", "suggested").contains(&"générateur".into()));
    assert_eq!(client.get("/v1/index").ok()["decisions"], 1);
}

#[test]
fn concepts_are_made_changed_and_removed() {
    let scratch = sample();
    let server = Process::start(&scratch, "--writable");
    let client = server.client;
    let terms = json!([{"lang": "en", "text": "blade"}, {"lang": "fr", "text": "pales"}]);
    let made = client.post("/v1/concepts", json!({"terms": terms})).ok();
    let route = format!("/v1/concepts?id={}", made["id"].as_str().unwrap());
    let edit = |edits: Value| {
        client.send(&format!("PATCH {route}"), &[JSON], &json!({"edits": edits}).to_string())
    };
    let rename = json!({"op": "rename", "term": terms[1], "text": "pale"});
    let absent = json!({"op": "remove", "term": {"lang": "fr", "text": "aile"}});
    assert_eq!(edit(json!([rename, absent])).refusal(), "409 conflict");
    assert_eq!(client.hits("blade", "approved"), ["pales"]);
    assert_eq!(edit(json!([rename])).ok()["id"], made["id"]);
    assert_eq!(client.hits("blade", "approved"), ["pale"]);

    client.send(&format!("DELETE {route}"), &[], "").ok();
    assert_eq!(edit(json!([])).refusal(), "404 not_found");
    assert_eq!(scratch.snapshot().concept_count(), 2);
}

#[test]
fn the_queue_follows_decisions_and_is_shared_out_among_reviewers() {
    let scratch = sample();
    let server = Process::start(&scratch, "--writable");
    let client = server.client;
    let queue = |more: &str| {
        let page = client.get(&format!("/v1/review?from=en&to=fr&{more}")).ok();
        let row = |row: &Value| {
            let [source, target] =
                [&row["source"], &row["hits"][0]["term"]].map(|v| v.as_str().unwrap());
            (source.to_owned(), target.to_owned(), row["hits"][0]["confidence"].as_f64().unwrap())
        };
        (Vec::from_iter(page["rows"].as_array().unwrap().iter().map(row)), page["approved"].clone())
    };
    let (rows, approved) = queue("");
    assert_eq!((rows.len(), approved), (4, json!(2)));
    assert!(rows.is_sorted_by(|a, b| a.2 >= b.2));
    assert!(queue("order=instructive").0.is_sorted_by_key(|row| (row.2 - 0.5).abs()));
    assert_eq!([queue("k=2&reviewer=A").0, queue("k=2&reviewer=B").0].concat(), rows);
    assert_eq!(queue("k=2&reviewer=A").0, rows[..2]);

    client.decide("accept", &rows[0].0, &rows[0].1).ok();
    client.decide("reject", &rows[1].0, &rows[1].1).ok();
    let (left, approved) = queue("");
    assert!(
        left.iter().all(|row| row.0 != rows[0].0 && (&row.0, &row.1) != (&rows[1].0, &rows[1].1))
    );
    assert_eq!(approved, 3);
    client.decide("withdraw", &rows[0].0, &rows[0].1).ok();
    assert!(queue("").0.iter().any(|row| row.0 == rows[0].0));
}

#[test]
fn other_processes_commits_and_a_swapped_folder_are_picked_up() {
    let scratch = sample();
    let server = Process::start(&scratch, "");
    scratch.write("more.csv", "en,fr\nblade,pale\n");
    scratch.run("add terms.tb more.csv");
    eventually(|| server.client.hits("blade", "approved") == ["pale"]);

    scratch.write("other.csv", "en,fr\nblade,aube\n");
    scratch.run("build new.tb other.csv --model none");
    std::fs::rename(scratch.index(), scratch.path("old.tb")).unwrap();
    assert_eq!(server.client.hits("blade", "approved"), ["pale"]);
    std::fs::rename(scratch.path("new.tb"), scratch.index()).unwrap();
    eventually(|| server.client.hits("blade", "approved") == ["aube"]);
}

#[test]
fn metrics_count_by_route_and_never_by_what_a_caller_sends() {
    let scratch = sample();
    let server = Process::start(&scratch, "");
    server.client.hits("hub", "approved");
    server.client.send("BREW /coffee", &[], "");
    let metrics = server.client.get("/metrics").body;
    assert_mentions(
        &metrics,
        &[
            r#"termbridge_requests_total{route="/v1/lookup",method="GET",status="200"} 1"#,
            r#"termbridge_requests_total{route="other",method="other",status="404"} 1"#,
            r#"termbridge_request_seconds_count{route="/v1/lookup"} 1"#,
            r#"termbridge_terms{lang="fr"} 7"#,
        ],
    );
}
