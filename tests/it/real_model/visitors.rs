//! Queries as a shop's visitors type them, with the real model. `typing.rs` has those that need none.

use std::sync::LazyLock;

use serde_json::json;
use termbridge::{
    Alternative, Basis, CrossEncoder, ExpandOptions, Expander, Host, HostSearch, Input, Model,
    Pair, Reranker, Retrieved, Writer,
};

use super::MINILM;
use super::shop::{SHOP, found, sample_host};
use crate::support::*;

/// For the words that minilm does not know, such as `hose`. The tests that need it are ignored unless
/// they are asked for, as CI does.
static LABSE: LazyLock<Model> = LazyLock::new(|| Model::labse().fetch().unwrap());

/// The alternatives of a query's first span, other than its own text.
fn translations(pair: &Pair, query: &str) -> Vec<Alternative> {
    let mut all = Expander::new(pair.clone()).expand(query).unwrap().spans.remove(0).alternatives;
    all.retain(|one| one.basis != Basis::Original);
    all
}

/// A host of these texts, each of which is its own id.
fn searching(model: &Model, texts: &[&str], more: impl FnOnce(&mut Writer)) -> HostSearch {
    let lines = texts.iter().map(|text| format!("{}\n", json!({"id": text, "body": text})));
    let input = Input::from_reader("texts.jsonl", lines.collect::<String>().as_bytes()).unwrap();
    let host = Host::open(input, "de").unwrap().id("id").fields(["body"]).unwrap();
    let snapshot = Scratch::new().build(model.clone(), |writer| {
        host.harvest(writer).unwrap();
        more(writer);
    });
    host.search(snapshot.pair("en", "de").unwrap(), ExpandOptions::default()).unwrap()
}

fn ids(search: &HostSearch, query: &str) -> Vec<String> {
    search.translated(query, 10).unwrap().into_iter().map(|(id, _)| id).collect()
}

#[test]
#[ignore = "downloads LaBSE, 1.9 GB"]
fn false_friends_and_typos_find_what_was_meant() {
    let host = sample_host();
    let snapshot = Scratch::new().build(LABSE.clone(), |writer| _ = host.harvest(writer).unwrap());
    let search = host.search(snapshot.pair("en", "de").unwrap(), ExpandOptions::default()).unwrap();
    for (query, expected) in [
        ("gift", "geschenk"),
        ("boots", "stiefel"),
        ("hose", "schlauch"),
        ("Bosch", "bosch"),
        ("kuehlschrank", "kuehlschrank"),
        ("vaccum cleaner", "staubsauger"),
    ] {
        assert_mentions(&ids(&search, query)[0], &[expected]);
    }
    // LaBSE takes `vacuum` alone for the void, so rounding decides the order of its first hits.
    assert_mentions(ids(&search, "vaccum")[..3].join(" "), &["staubsauger"]);
}

#[test]
fn a_rejection_removes_the_querys_own_spelling() {
    let texts = ["Ein Geschenk für Kinder", "Gift gegen Ratten"];
    let search = searching(&MINILM, &texts, |writer| {
        writer.reject(term("en", "gift"), term("de", "Gift")).unwrap()
    });
    assert_eq!(ids(&search, "gift"), texts[..1]);
}

#[test]
#[ignore = "downloads LaBSE, 1.9 GB"]
fn a_word_that_the_host_has_is_still_translated() {
    let texts = [
        "Die Ebene wird mit einem Klick gelöscht",
        "Ebenen liegen wie Folien übereinander",
        "You can merge the layers of an image with this command",
        "Der Pinsel malt weiche Striche",
        "The brush is for painting and it has a size that you can set",
    ];
    let search = searching(&LABSE, &texts, |_| {});
    let mut best = search.translated("layers", 3).unwrap();
    assert!(best[2].1 > 0.2 * best[0].1, "{best:?}");
    best.sort_by(|a, b| a.0.cmp(&b.0));
    assert_eq!(Vec::from_iter(best.iter().map(|(id, _)| id)), texts[..3]);
}

#[test]
fn a_name_or_a_word_that_the_model_misreads_gets_no_heavy_translation() {
    assert!(translations(&SHOP.pair, "Nike").iter().all(|one| one.weight < 0.2));
    assert_mentions(&found("Nike running shoes")[0], &["laufschuhe"]);
    assert!(
        translations(&SHOP.pair, "men").iter().all(|one| one.text != "Malen" || one.weight < 0.4)
    );
}

#[test]
fn only_a_sure_translation_excludes() {
    let shoes = found("shoes -women");
    assert!(!shoes.is_empty() && shoes.iter().all(|id| !id.contains("damen")), "{shoes:?}");
    assert!(!translations(&SHOP.pair, "parliament").is_empty());
    assert_eq!(found("shoes -parliament"), found("shoes"));
}

#[test]
fn capitals_change_nothing_but_an_acronym() {
    let scored = |query| SHOP.search.translated(query, 10).unwrap();
    assert_eq!(scored("RAIN JACKET"), scored("rain jacket"));
    assert_eq!(scored("Rain Jacket"), scored("rain jacket"));
    let expander = Expander::new(SHOP.pair.clone());
    let has_span =
        |query, word| expander.expand(query).unwrap().spans.iter().any(|span| span.text == word);
    assert!(
        has_span("black cable for IT people", "IT") && !has_span("black cable for it people", "it")
    );
}

#[test]
fn an_unfinished_word_is_completed() {
    let search =
        sample_host().search(SHOP.pair.clone(), ExpandOptions::default().prefix(true)).unwrap();
    assert_mentions(&ids(&search, "rain jac")[0], &["regenjacke"]);
}

#[test]
fn auto_finds_what_each_language_does() {
    let pair = |from| SHOP.snapshot.pair(from, "de").unwrap();
    let search = |from| sample_host().search(pair(from), ExpandOptions::default()).unwrap();
    let auto = search("auto");
    for (lang, query) in
        [("en", "frying pan"), ("fr", "chaussures pour les femmes"), ("de", "Jacke für Kinder")]
    {
        assert_eq!(ids(&auto, query), ids(&search(lang), query), "{query}");
    }
}

static READER: LazyLock<CrossEncoder> =
    LazyLock::new(|| CrossEncoder::new(Model::mmarco().fetch().unwrap()).unwrap());

#[test]
fn the_cross_encoder_prefers_the_text_that_answers() {
    let texts = [
        "Die Brücke über den Fluss ist bei Touristen beliebt, die dort gern am Abend spazieren gehen und die Aussicht genießen.",
        "Die Brücke über den Fluss wurde im Jahr 1889 von einem Ingenieur aus Köln gebaut, und sie ist aus Stahl.",
    ];
    let matches =
        [Retrieved::new("a", 1.0).text(texts[0]), Retrieved::new("b", 0.9).text(texts[1])];
    let first = |reader: &CrossEncoder| {
        reader.reorder("when was the bridge built?", &matches).unwrap()[0].0
    };
    assert_eq!((first(&READER), first(&READER.clone().with_depth(1))), (1, 0));

    assert_mentions(
        READER.reorder("bridge", &[Retrieved::new("a", 1.0)]).unwrap_err(),
        &["no text"],
    );
    assert_mentions(CrossEncoder::new(MINILM.clone()).unwrap_err(), &["mmarco"]);
}

#[test]
fn the_command_reranks_with_no_passages_and_builds_no_index_with_the_cross_encoder() {
    LazyLock::force(&READER);
    let scratch = Scratch::new();
    scratch.write("words.csv", "en,de\nbridge,Brücke\n");
    let lines = [
        (
            "short",
            "Die Brücke ist bei Touristen beliebt, die dort gern am Abend spazieren gehen und die Aussicht genießen.",
        ),
        (
            "answer",
            "Die Brücke wurde im Jahr 1889 von einem Ingenieur aus Köln gebaut, und sie ist ganz aus Stahl und Stein.",
        ),
    ];
    scratch.write(
        "docs.jsonl",
        lines.map(|(id, body)| format!("{}\n", json!({"id": id, "body": body}))).concat(),
    );
    assert_mentions(scratch.refuse("build terms.tb words.csv --model mmarco"), &["only reranks"]);
    scratch.run("build terms.tb words.csv --model none");
    let first = |flags: &str| {
        let line = format!(
            "search terms.tb docs.jsonl --from en --to de --field body --id id -k 1 --format tsv {flags}"
        );
        succeeds(scratch.command(&line).arg("when was the bridge built"))
    };
    assert!(first("").ends_with("short\n") && first("--rerank").ends_with("answer\n"));
}
