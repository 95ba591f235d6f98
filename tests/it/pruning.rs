//! Skipping documents changes no result.

use tantivy::collector::{Count, DocSetCollector, TopDocs};
use tantivy::query::{BooleanQuery, BoostQuery, Query, TermQuery};
use tantivy::schema::IndexRecordOption;
use tantivy::tokenizer::{SimpleTokenizer, TextAnalyzer};
use termbridge::{Concept, Status};

use crate::support::*;

const WORDS: usize = 300;

#[test]
fn the_top_ten_are_those_of_scoring_every_match() {
    let mut rng = fastrand::Rng::with_seed(1);
    let zipf = |rng: &mut fastrand::Rng| (WORDS as f64).powf(rng.f64()) as usize;
    let documents = |rng: &mut fastrand::Rng, count| -> Vec<String> {
        (0..count)
            .map(|_| numbered('f', (0..rng.usize(1..25)).map(|_| zipf(rng))).join(" "))
            .collect()
    };
    let host = Host::new(TextAnalyzer::from(SimpleTokenizer::default()), true, &[]);
    for (count, deleted) in [(9000, "none"), (70, "f40"), (1500, "f90")] {
        host.change(
            &documents(&mut rng, count).iter().map(String::as_str).collect::<Vec<_>>(),
            &[deleted],
        );
    }
    let translations = |n: usize| {
        let mut all = Concept::new().with_term(term("en", &format!("e{n}")));
        for _ in 0..rng.usize(1..9) {
            let text = numbered('f', (0..1 + rng.usize(..5) / 4).map(|_| zipf(&mut rng))).join(" ");
            let status = rng.choice([Status::Preferred, Status::Deprecated]).unwrap();
            all = all.with_term(term("fr", &text).with_status(status));
        }
        all
    };
    let pair = Scratch::new().glossary((0..40).map(translations)).pair("en", "fr").unwrap();
    let (parser, searcher) = (host.parser(pair), host.searcher());

    let mut matched = 0;
    for _ in 0..300 {
        let length = rng.usize(1..7);
        let word = |_| {
            let sign = rng.choice(["", "", "", "", "", "", "+", "-"]).unwrap();
            format!("{sign}{}{}", rng.choice(['e', 'e', 'f']).unwrap(), rng.usize(..40))
        };
        let text = (0..length).map(word).collect::<Vec<_>>().join(" ");
        let (query, top) =
            (parser.parse(&text).unwrap(), || TopDocs::with_limit(10).order_by_score());
        // Counting makes tantivy ask for every match.
        let (count, expected) = searcher.search(&query, &(Count, top())).unwrap();
        assert_eq!(searcher.search(&query, &top()).unwrap(), expected, "{text}");
        for &(score, address) in expected.iter().take(2) {
            assert_eq!(query.explain(&searcher, address).unwrap().value(), score);
        }
        assert_filters_exactly(&host, &searcher, query);
        matched += count;
    }
    assert!(matched > 300_000);
}

/// Inside an intersection the query is made to jump.
fn assert_filters_exactly(host: &Host, searcher: &tantivy::Searcher, query: Box<dyn Query>) {
    let rare =
        TermQuery::new(tantivy::Term::from_field_text(host.body, "f150"), IndexRecordOption::Basic);
    let all = |query: &dyn Query| searcher.search(query, &DocSetCollector).unwrap();
    let expected = &all(&query) & &all(&rare);
    let both =
        BooleanQuery::intersection(vec![Box::new(BoostQuery::new(query, 2.0)), Box::new(rare)]);
    assert_eq!(all(&both), expected);
}
