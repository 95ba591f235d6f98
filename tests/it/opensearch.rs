//! The requests that are written for OpenSearch. `.ci/opensearch` sends such to a real one.

use serde_json::{Value, json};
use termbridge::{Concept, Expander};

use crate::support::*;

fn body(scratch: &Scratch, query: &str, flags: &str) -> Value {
    let line = format!("expand terms.tb --from en --to fr --format opensearch {flags} --");
    succeeds(scratch.command(&line).arg(query)).parse().unwrap()
}

#[test]
fn text_stays_text_and_a_phrase_spares_a_field_with_no_positions() {
    let scratch = Scratch::new();
    scratch.glossary([
        concept([("en", "hub"), ("fr", "a\"b, c=>d\\")]),
        concept([("en", "#1"), ("fr", "no 1")]),
    ]);
    let mut request = body(&scratch, "hub", "--field title^2");
    let clause = &mut request["query"]["bool"]["should"][0]["dis_max"]["queries"][0]["multi_match"];
    assert!(clause.as_object_mut().unwrap().remove("boost").unwrap().as_f64() > Some(0.0));
    assert_eq!(
        *clause,
        json!({"query": "a\"b, c=>d\\", "type": "phrase", "lenient": true, "fields": ["title^2"]})
    );
    assert_eq!(
        scratch.run("export terms.tb - --format synonyms --languages en,fr"),
        "\\#1 => \\#1, no 1\nhub => hub, a\"b\\, c\\=>d\\\\\n"
    );
}

#[test]
fn a_stop_word_is_not_required() {
    let scratch = Scratch::new();
    scratch.glossary([concept([("en", "hub"), ("fr", "moyeu")])]);
    assert_eq!(body(&scratch, "+the hub", "")["query"]["bool"]["filter"], json!([]));
    let dropped = json!({"multi_match": {"query": "les", "type": "phrase", "lenient": true, "zero_terms_query": "all"}});
    assert_eq!(
        body(&scratch, "+les hub", "")["query"]["bool"]["filter"],
        json!([{"bool": {"should": [dropped]}}])
    );
}

#[test]
fn a_request_keeps_to_its_clauses_and_to_a_few_kilobytes() {
    let synonyms = |n: usize| {
        let terms = numbered('f', 100 * n..100 * n + 12).into_iter().map(|text| term("fr", &text));
        terms.fold(Concept::new().with_term(term("en", &format!("e{n}"))), Concept::with_term)
    };
    let scratch = Scratch::new();
    let expander = Expander::new(scratch.glossary((0..40).map(synonyms)).pair("en", "fr").unwrap());
    let query = format!("{} +e38 -e39", numbered('e', 0..38).join(" "));
    let expansion = expander.expand(&query).unwrap();
    let clauses = |body: &str| body.matches("multi_match").count();
    for (fields, counted) in [
        (vec![], 32),
        (vec!["text.*".to_owned()], 32),
        (numbered('t', 0..2), 2),
        (numbered('t', 0..40), 40),
    ] {
        let body = expansion.to_opensearch(&fields);
        assert!(clauses(&body) * counted <= 960 && clauses(&body) >= 24, "{body}");
        assert!(counted == 40 || body.len() < 10_000, "{}", body.len());
    }
    let small = body(&scratch, &query, "--field a --field b --max-clauses 40");
    assert!(clauses(&small.to_string()) < clauses(&expansion.to_opensearch(&["a", "b"])));
    assert_mentions(&small["query"]["bool"]["must_not"], &["f3900", "f3911", "e39"]);
    assert_mentions(&small["query"]["bool"]["filter"], &["f3800"]);
}

#[test]
fn a_field_has_the_boost_that_it_was_given() {
    let (scratch, toy) = (Scratch::new(), Toy::new());
    let snapshot = scratch.build(toy.model(), |writer| {
        writer.set_vocabulary("", "fr", (0..30).map(|n| (Toy::phrase("fr", &[n]), 0.1))).unwrap();
    });
    let expansion =
        Expander::new(snapshot.pair("en", "fr").unwrap()).expand(&Toy::phrase("en", &[1]));
    let body = expansion.unwrap().to_opensearch(&["title^2", "body"]);
    assert_eq!(body.matches('^').count(), body.matches("title^2\"").count());

    // The constant of a tier cannot tell fields apart, so each boost has its own.
    let request: Value = body.parse().unwrap();
    let [title, other] =
        [1, 2].map(
            |at| &request["query"]["bool"]["should"][at]["dis_max"]["queries"][0]["constant_score"],
        );
    assert_eq!(title["filter"]["bool"]["should"][0]["multi_match"]["fields"], json!(["title"]));
    let ratio = title["boost"].as_f64().unwrap() / other["boost"].as_f64().unwrap();
    assert!((ratio - 2.0).abs() < 0.02, "{ratio}");
}

#[test]
fn a_negation_demotes_and_an_exclusion_spares_an_absence() {
    let scratch = Scratch::new();
    scratch.glossary([concept([("en", "hood"), ("fr", "capuche")])]);
    let demoting =
        &body(&scratch, "jacket without hood", "")["query"]["boosting"]["negative"]["bool"];
    assert_mentions(&demoting["should"], &["\"capuche\""]);
    assert_mentions(&demoting["must_not"], &["sans capuche"]);
    let excluding = &body(&scratch, "jacket -hood", "")["query"]["bool"]["must_not"][0]["bool"];
    assert_mentions(&excluding["filter"], &["\"capuche\""]);
    assert_mentions(&excluding["must_not"], &["sans capuche"]);
}

#[test]
fn a_nested_field_is_searched_inside_its_object() {
    let scratch = Scratch::new();
    scratch.glossary([concept([("en", "hub"), ("fr", "moyeu")])]);
    let request = body(&scratch, "hub", "--field title --field kits[].parts[].name^2");
    let both =
        &request["query"]["bool"]["should"][0]["dis_max"]["queries"][0]["dis_max"]["queries"];
    assert_eq!(both[0]["multi_match"]["fields"], json!(["title"]));
    assert_eq!(both[1]["nested"]["path"], "kits.parts");
    assert_eq!(both[1]["nested"]["query"]["multi_match"]["fields"], json!(["kits.parts.name^2"]));
}

#[test]
fn synonyms_for_after_a_stop_filter_have_no_stop_word() {
    let scratch = Scratch::new();
    let pairs = [
        ("quality of water", "qualité de l'eau"),
        ("gearless", "sans boîte"),
        ("IT", "informatique"),
        ("hub", "moyeu"),
    ];
    scratch.glossary(pairs.map(|(en, fr)| concept([("en", en), ("fr", fr)])));
    assert_eq!(
        scratch.run("export terms.tb - --format synonyms-after-stop --languages en,fr"),
        "hub => hub, moyeu\n"
    );
}
