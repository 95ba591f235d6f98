//! Queries in one language on a host's documents in another.

use tantivy::collector::{Count, TopDocs};
use tantivy::query::{BooleanQuery, BoostQuery, Query, QueryParser, TermQuery};
use tantivy::schema::IndexRecordOption;
use tantivy::snippet::SnippetGenerator;
use tantivy::tokenizer::{Language, TextAnalyzer};
use termbridge::tantivy_0_27::Harvest;
use termbridge::{ErrorKind, ExpandOptions, Expander, Model, Pair, Status};

use crate::support::*;

fn glossary(to: &str, pairs: &[(&str, &str)]) -> Pair {
    let concepts = pairs.iter().map(|&(en, other)| concept([("en", en), (to, other)]));
    Scratch::new().glossary(concepts).pair("en", to).unwrap()
}

fn water() -> Pair {
    glossary(
        "fr",
        &[
            ("water quality", "qualité de l'eau"),
            ("water", "eau"),
            ("quality", "qualité"),
            ("air", "air"),
            ("pure", "pur"),
        ],
    )
}

const DOCUMENTS: [&str; 5] =
    ["eau de qualité", "qualité de l'eau", "qualité de l'air", "une eau très pure", "water V90"];

fn sorted(mut found: Vec<String>) -> Vec<String> {
    found.sort();
    found
}

#[test]
fn a_phrase_keeps_the_gaps_of_dropped_stop_words() {
    let host = Host::of(Language::French, &DOCUMENTS);
    let parser = host.parser(water());
    assert_eq!(host.search(&parser, "water quality")[..2], ["qualité de l'eau", "eau de qualité"]);
    assert_eq!(host.search(&parser, "\"water quality\""), ["qualité de l'eau"]);
    assert_eq!(host.search(&parser, "\"pure water\""), ["une eau très pure"]);
}

#[test]
fn words_can_be_required_or_excluded_and_the_original_stays() {
    let host = Host::of(Language::French, &DOCUMENTS);
    let (any, all) = (
        host.parser(water()),
        host.parser(water()).options(ExpandOptions::default().all_words(true)),
    );
    assert_eq!(host.search(&any, "air water").len(), 5);
    assert_eq!(host.search(&all, "the quality of air"), ["qualité de l'air"]);
    assert_eq!(host.search(&all, "v90 water"), ["water V90"]);
    assert_eq!(host.search(&any, "+air water"), ["qualité de l'air"]);
    assert_eq!(host.search(&any, "quality -water"), ["qualité de l'air"]);
    assert_eq!(
        sorted(host.search(&any, "quality -\"water quality\"")),
        ["eau de qualité", "qualité de l'air"]
    );
    assert_eq!(host.search(&any, "-water"), [""; 0]);
}

#[test]
fn malformed_syntax_is_text() {
    let host = Host::of(Language::French, &["title", "and", "autre"]);
    let parser = host.parser(water());
    for (query, expected) in
        [("title:\"", &["title"][..]), ("AND (", &["and"]), ("*", &[]), ("body:*", &[]), ("", &[])]
    {
        assert_eq!(host.search(&parser, query), expected, "{query}");
    }
}

#[test]
fn arbitrary_text_is_never_an_error_and_has_a_bounded_expansion() {
    let (host, scratch) = (Host::of(Language::French, &DOCUMENTS), Scratch::new());
    let snapshot = scratch.build(Toy::new().model(), |writer| {
        writer.add_concept(concept([("en", "water quality"), ("fr", "qualité de l'eau")])).unwrap();
        writer.add_terms("en", ["C++", "-", "风力", "a b"]).unwrap();
        Harvest::new("fr", vec![host.body]).run(&host.searcher(), writer).unwrap();
    });
    let (pair, searcher) = (snapshot.pair("en", "fr").unwrap(), host.searcher());
    let bits = [
        "\"", "“", "”", "-", "+", " ", " ", " ", "(", ":", "*", "\\", "water", "quality", "the",
        "C++", "7", "风力", "\u{301}", "\0", "a b",
    ];
    let mut rng = fastrand::Rng::with_seed(1);
    for round in 0..600 {
        let length = rng.usize(..if round % 50 == 0 { 3000 } else { 14 });
        let mut bit = |_| {
            if rng.u8(..6) == 0 {
                rng.char(..).to_string()
            } else {
                rng.choice(bits).unwrap().to_owned()
            }
        };
        let text: String = (0..length).map(&mut bit).collect();
        let query = host
            .parser(pair.clone())
            .options(ExpandOptions::default().all_words(round % 2 == 0))
            .parse(&text)
            .unwrap();
        searcher.search(&query, &(Count, TopDocs::with_limit(3).order_by_score())).unwrap();
        let spans = Expander::new(pair.clone()).expand(&text).unwrap().spans;
        assert!(spans.iter().map(|span| span.alternatives.len()).sum::<usize>() <= 192);
        assert!(spans.iter().all(|span| text[span.range.clone()] == span.text));
    }
}

#[test]
fn a_rare_translation_gains_nothing_from_its_rarity() {
    let mut documents = vec!["moyeu acier"; 20];
    documents.extend(["noyau acier", "pale acier"]);
    let host = Host::of(Language::French, &documents);
    let hub = concept([("en", "hub"), ("fr", "moyeu")])
        .with_term(term("fr", "noyau").with_status(Status::Forbidden));
    let found =
        host.search(&host.parser(Scratch::new().glossary([hub]).pair("en", "fr").unwrap()), "hub");
    assert_eq!((found.len(), &*found[20]), (21, "noyau acier"));
}

#[test]
fn the_query_composes_explains_and_highlights() {
    let host = Host::of(Language::French, &DOCUMENTS);
    let (searcher, query) = (host.searcher(), host.parser(water()).parse("water").unwrap());
    let filter =
        TermQuery::new(tantivy::Term::from_field_text(host.body, "pur"), IndexRecordOption::Basic);
    assert_eq!(
        host.run(&BooleanQuery::intersection(vec![query.box_clone(), Box::new(filter)])),
        ["une eau très pure"]
    );

    let best = |query: &dyn Query| {
        searcher.search(query, &TopDocs::with_limit(1).order_by_score()).unwrap()[0]
    };
    let (score, address) = best(&query);
    assert_eq!(best(&BoostQuery::new(query.box_clone(), 2.0)).0, 2.0 * score);
    let explanation = query.explain(&searcher, address).unwrap();
    assert_eq!(explanation.value(), score);
    assert_mentions(explanation.to_pretty_json(), &["pooled", "eau"]);
    let snippets = SnippetGenerator::create(&searcher, &query, host.body).unwrap();
    assert_eq!(snippets.snippet("Les eaux, une eau").to_html().matches("<b>eau").count(), 2);
}

#[test]
fn a_translation_reaches_the_compounds_that_have_it() {
    let host =
        Host::of(Language::German, &["Laufschuhe", "Edelstahlflasche", "Glasflasche", "Schule"]);
    let snapshot = Scratch::new().build(Model::none(), |writer| {
        for (en, de) in [("shoes", "Schuhe"), ("steel", "Stahl"), ("bottle", "Flasche")] {
            writer.add_concept(concept([("en", en), ("de", de)])).unwrap();
        }
        Harvest::new("de", vec![host.body]).run(&host.searcher(), writer).unwrap();
    });
    let parser = host.parser(snapshot.pair("en", "de").unwrap());
    assert_eq!(host.search(&parser, "shoes"), ["Laufschuhe"]);
    assert_eq!(host.search(&parser, "steel bottle")[..2], ["Edelstahlflasche", "Glasflasche"]);
    assert_eq!(
        host.search(&parser.options(ExpandOptions::default().all_words(true)), "steel bottle"),
        ["Edelstahlflasche"]
    );
}

#[test]
fn a_chinese_host_and_a_chinese_query() {
    let jieba = TextAnalyzer::from(tantivy_jieba::JiebaTokenizer::new());
    let host = Host::new(jieba, true, &["发电机的风力", "海上风力发电机维护", "太阳能"]);
    let parser = host.parser(glossary("zh", &[("wind turbine", "风力发电机")]));
    assert_eq!(host.search(&parser, "wind turbines"), ["海上风力发电机维护"]);

    let host = Host::of(Language::English, &["wind turbines at sea", "turbine wind"]);
    let snapshot =
        Scratch::new().glossary([concept([("zh", "风力发电机"), ("en", "wind turbine")])]);
    assert_eq!(
        host.search(&host.parser(snapshot.pair("zh", "en").unwrap()), "海上风力发电机维护"),
        ["wind turbines at sea"]
    );
}

#[test]
fn several_languages_are_searched_at_once() {
    let host = Host::of(Language::French, &["moyeu", "Nabe", "Nabe acier", "pale"]);
    let snapshot = Scratch::new().glossary([
        concept([("en", "hub"), ("fr", "moyeu"), ("de", "Nabe")]),
        concept([("en", "steel"), ("fr", "acier")]),
    ]);
    let parser = host
        .parser(snapshot.pair("en", "fr").unwrap())
        .also(vec![host.body], snapshot.pair("en", "de").unwrap());
    assert_eq!(sorted(host.search(&parser, "hub -steel")), ["Nabe", "moyeu"]);
}

#[test]
fn groups_and_single_quotes_mean_what_they_do_in_tantivy() {
    let host = Host::of(Language::French, &DOCUMENTS);
    let (parser, own) =
        (host.parser(water()), QueryParser::for_index(&host.index, vec![host.body]));
    for (english, french) in [
        ("quality -(air pure)", "qualité -(air pur)"),
        ("quality pure -(air \"pure water\")", "qualité pur -(air très)"),
        ("+(air pure) quality", "+(air pur) qualité"),
        ("+(air pure) +quality", "+(air pur) +qualité"),
        ("+(quality -air)", "+(qualité -air)"),
        ("+the air", "+le air"),
    ] {
        let expected = sorted(host.run(&*own.parse_query(french).unwrap()));
        assert!(!expected.is_empty());
        assert_eq!(sorted(host.search(&parser, english)), expected, "{english}");
    }
    let found = host.search(&parser, "quality -'water quality'");
    assert_eq!(sorted(found), ["eau de qualité", "qualité de l'air"]);
}

#[test]
fn an_exclusion_or_a_requirement_is_never_dropped() {
    let host = Host::of(Language::French, &DOCUMENTS);
    let (parser, long) =
        (host.parser(water()), format!("quality {}", numbered('w', 0..40).join(" ")));
    assert_eq!(host.search(&parser, &format!("{long} -water")), ["qualité de l'air"]);
    assert_eq!(host.search(&parser, &format!("{long} +air")), ["qualité de l'air"]);
    let many = |count| format!("quality -({} water)", numbered('w', 0..count).join(" "));
    assert_eq!(host.search(&parser, &many(255)), ["qualité de l'air"]);
    assert_eq!(parser.parse(&many(256)).unwrap_err().kind(), ErrorKind::LimitExceeded);
}
