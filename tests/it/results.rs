//! What a results page needs: an order for fetched texts, words to mark, and a count.

use serde_json::{Value, json};
use tantivy::tokenizer::Language;
use termbridge::{ExpandOptions, Expander, Expansion, Pair};

use crate::support::*;

fn glossary(scratch: &Scratch) -> Pair {
    let pairs = [
        ("jacket", "veste"),
        ("hood", "capuche"),
        ("wool", "laine"),
        ("rain jacket", "veste de pluie"),
    ];
    scratch
        .glossary(pairs.map(|(en, fr)| concept([("en", en), ("fr", fr)])))
        .pair("en", "fr")
        .unwrap()
}

fn expand(query: &str) -> Expansion {
    Expander::new(glossary(&Scratch::new())).expand(query).unwrap()
}

fn marked(text: &str, ranges: Vec<std::ops::Range<usize>>) -> Vec<&str> {
    ranges.into_iter().map(|range| &text[range]).collect()
}

#[test]
fn fetched_texts_are_ordered_by_the_querys_signs_and_negations() {
    let texts = ["veste à capuche", "pull en laine", "veste sans capuche", "vestes en laine", ""];
    let matching = |query: &str| {
        let all = expand(query).rerank(&texts).unwrap();
        assert!(
            all.len() == texts.len()
                && all.iter().all(|one| (0.0..1.0).contains(&one.relevance_score))
        );
        Vec::from_iter(all.iter().filter(|one| one.relevance_score > 0.0).map(|one| one.index))
    };
    assert_eq!(matching("wool jacket")[0], 3);
    assert_eq!(matching("jacket without hood"), [2, 3, 0]);
    assert_eq!(matching("jacket -hood"), [2, 3]);
    assert_eq!(matching("jacket +wool"), [3, 1]);
    assert_eq!(matching("-"), [0; 0]);
}

#[test]
fn a_texts_score_does_not_depend_on_its_company_and_a_first_line_is_a_title() {
    let expansion = expand("wool jacket");
    let texts = ["Pull\nse porte sous une veste", "Veste\nse porte sous une pull", "laine laine"];
    let together = expansion.rerank(&texts).unwrap();
    for one in &together {
        assert_eq!(
            expansion.rerank(&[texts[one.index]]).unwrap()[0].relevance_score,
            one.relevance_score
        );
    }
    let place = |index| together.iter().position(|one| one.index == index);
    assert!(place(1) < place(0));
}

#[test]
fn highlights_are_the_bytes_of_the_words_that_matched() {
    let text = "Été : vestes de pluie, sans capuche ni pluie.";
    assert_eq!(
        marked(text, expand("rain jacket -hood").highlight(text).unwrap()),
        ["vestes", "de", "pluie"]
    );

    let (host, pair) = (Host::of(Language::French, &[text]), glossary(&Scratch::new()));
    let expansion = Expander::new(pair.clone()).expand("rain jacket").unwrap();
    let own = host.parser(pair).highlight(&expansion, host.body, text).unwrap();
    assert_eq!(marked(text, own), ["vestes", "pluie"]);
}

#[test]
fn a_phrase_that_repeats_one_word_is_found_in_a_text_that_does() {
    let native = Expander::new(Scratch::new().glossary([]).pair("fr", "fr").unwrap());
    let (expansion, text) =
        (native.expand(&format!("\"{}\"", "xy ".repeat(20_000))).unwrap(), "xy ".repeat(30_000));
    assert!(expansion.rerank(&[&text]).unwrap()[0].relevance_score > 0.0);
    assert_eq!(expansion.highlight(&text).unwrap().len(), 30_000);
}

#[test]
fn every_word_is_required_unless_that_finds_too_few() {
    let scratch = Scratch::new();
    let pair = glossary(&scratch);
    let names = ["veste en laine", "veste de laine rouge", "veste", "laine", "capuche"];
    let lines = names.map(|name| json!({"name": name}).to_string()).join("\n");
    let host = termbridge::Host::open(scratch.write("shop.jsonl", lines), "fr").unwrap();
    let search =
        host.fields(["name"]).unwrap().id("name").search(pair, ExpandOptions::default()).unwrap();
    let counted = |query, enough| {
        let found = search.find(query, 10, Some(enough)).unwrap();
        assert_eq!(found.count, Some(found.hits.len()));
        (found.hits.len(), found.relaxed)
    };
    assert_eq!(
        [1, 2, 3].map(|enough| counted("wool jacket", enough)),
        [(2, false), (2, false), (4, true)]
    );
    assert_eq!(counted("hood", 10), (1, false));

    let line = "search terms.tb shop.jsonl --from en --to fr --field name --id name -k 1 --enough 2 --format jsonl";
    let found: Value = succeeds(scratch.command(line).arg("wool jacket")).parse().unwrap();
    assert_eq!((&found["count"], &found["relaxed"]), (&json!(2), &json!(false)));
}
