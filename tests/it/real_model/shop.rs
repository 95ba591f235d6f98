//! The sample shop, searched with the real model.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use serde_json::Value;
use tantivy::snippet::SnippetGenerator;
use tantivy::tokenizer::Language;
use termbridge::{Basis, ExpandOptions, Expander, HostSearch, Pair, Snapshot};

use super::MINILM;
use crate::support::*;

const PRODUCTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/shop/products.jsonl");

pub struct Shop {
    pub snapshot: Snapshot,
    pub pair: Pair,
    pub search: HostSearch,
}

pub fn sample_host() -> termbridge::Host {
    termbridge::Host::open(PRODUCTS, "de").unwrap().id("id").fields(["title^2", "body"]).unwrap()
}

pub static SHOP: LazyLock<Shop> = LazyLock::new(|| {
    let host = sample_host();
    let snapshot = Scratch::new().build(MINILM.clone(), |writer| _ = host.harvest(writer).unwrap());
    let pair = snapshot.pair("en", "de").unwrap();
    Shop { search: host.search(pair.clone(), ExpandOptions::default()).unwrap(), pair, snapshot }
});

pub fn found(query: &str) -> Vec<String> {
    SHOP.search.translated(query, 10).unwrap().into_iter().map(|(id, _)| id).collect()
}

#[test]
fn a_brands_documents_come_first() {
    for (brand, count) in [("Bosch", 2), ("Puma", 1), ("PUMA", 1)] {
        let ids = found(brand);
        assert!(ids[..count].iter().all(|id| id.starts_with(&brand.to_lowercase())), "{ids:?}");
    }
    assert_eq!(found("Bosch vacuum cleaner")[0], "bosch-staubsauger");
    assert!(found("apple juice")[0].starts_with("apfelsaft"));
    assert_eq!(found("Apple tablet")[0], "apple-tablet");
    assert!(found("Apple")[..3].contains(&"apple-tablet".to_owned()));
}

#[test]
fn a_word_with_no_translation_in_the_host_gets_no_weight_to_speak_of() {
    let heaviest = |word: &str| {
        let span = Expander::new(SHOP.pair.clone()).expand(word).unwrap().spans.remove(0);
        let guesses = span.alternatives.into_iter().filter(|one| one.basis != Basis::Original);
        guesses.map(|one| one.weight).fold(0.0, f32::max)
    };
    for absent in ["xqzzyv", "qwrtzp", "drill", "parliament", "violin", "mortgage"] {
        assert!(heaviest(absent) < 0.2, "{absent}: {}", heaviest(absent));
    }
    for present in ["shoes", "coffee", "children"] {
        assert!(heaviest(present) > 0.7, "{present}: {}", heaviest(present));
    }
}

#[test]
fn a_word_of_next_to_no_weight_is_not_highlighted() {
    let expansion = Expander::new(SHOP.pair.clone()).expand("coffee").unwrap();
    let all = &expansion.spans[0].alternatives;
    let is_light =
        |one: &&termbridge::Alternative| one.weight < 0.01 && !one.text.starts_with("Kaffee");
    let light = Vec::from_iter(all.iter().filter(is_light).take(5).map(|one| &*one.text)).join(" ");
    assert!(!light.is_empty() && all[0].text == "Kaffee");
    let (text, right) = (format!("Kaffee {light}"), 0..6);
    assert_eq!(expansion.highlight(&text).unwrap(), std::slice::from_ref(&right));
    assert!(expansion.highlight(&light).unwrap().is_empty());

    let host = Host::of(Language::German, &[&text]);
    let query = host.parser(SHOP.pair.clone()).query(&expansion).unwrap();
    let snippets = SnippetGenerator::create(&host.searcher(), &*query, host.body).unwrap();
    assert_eq!(snippets.snippet(&text).highlighted(), [right]);
}

#[test]
fn a_typo_for_a_common_word_finds_what_the_word_does() {
    for (typed, meant) in [("cofffee", "coffee"), ("chidlren", "children")] {
        let span = Expander::new(SHOP.pair.clone()).expand(typed).unwrap().spans.remove(0);
        let mended = span.alternatives.iter().find(|one| one.basis == Basis::Corrected);
        assert_eq!(mended.map(|one| &*one.text), Some(meant));
        assert_eq!(found(typed)[0], found(meant)[0]);
    }
}

#[test]
fn a_query_in_the_documents_language_finds_first_what_the_host_does() {
    let queries = ["Jacke für Kinder", "Stiefel aus Leder", "warme Socken", "Lampe mit Licht"];
    for query in queries {
        let own = SHOP.search.untranslated(query, 1).unwrap();
        assert_eq!(found(query)[0], own[0].0, "{query}");
    }
    // One word may be of either language, and still finds a document that has it first.
    for word in ["Teppich", "Kabel", "Stahl"] {
        let own = SHOP.search.untranslated(word, 100).unwrap();
        assert!(own.iter().any(|(id, _)| *id == found(word)[0]), "{word}");
    }
    let (own, bridged) =
        (SHOP.search.untranslated(queries[0], 5), SHOP.search.translated(queries[0], 5));
    for ((id, score), (own_id, own_score)) in bridged.unwrap().into_iter().zip(own.unwrap()) {
        assert!(
            id == own_id && (score - own_score).abs() < 1e-4,
            "{id} {score}, {own_id} {own_score}"
        );
    }
}

#[test]
fn the_command_harvests_searches_and_judges_the_sample() {
    LazyLock::force(&MINILM);
    let (scratch, root) = (Scratch::new(), Path::new(env!("CARGO_MANIFEST_DIR")));
    for name in ["products.jsonl", "judgements.tsv"] {
        scratch.write(name, fs::read(root.join("examples/shop").join(name)).unwrap());
    }
    scratch.run("harvest shop.tb products.jsonl --lang de --model minilm");
    let search = |more: &[&str]| {
        let line =
            "search shop.tb products.jsonl --from en --to de --field title^2 --field body --id id";
        succeeds(scratch.command(line).args(more))
    };
    let found = search(&["rain jacket for kids"]);
    assert_mentions(found.lines().nth(1).unwrap(), &["regenjacke-fuer-kinder"]);
    let judged: Value = search(&["--judgements=judgements.tsv", "--format=jsonl"]).parse().unwrap();
    let mrr = |search: &str| judged[search]["mrr"].as_f64().unwrap();
    assert_eq!(judged["translated"]["queries"], 100);
    assert!(mrr("translated") > 0.74 && mrr("untranslated") < 0.5, "{judged}");
}
