//! Which stored term a query is taken for.

use termbridge::{Closeness, ErrorKind, Field, Model, Origin, Status};

use crate::support::*;

#[test]
fn a_term_is_found_however_it_is_typed() {
    let compound = "Grundstücksverkehrsgenehmigungszuständigkeitsübertragungsverordnung";
    for (lang, stored, asked, closeness) in [
        ("fr", "énergie", "e\u{301}nergie", Closeness::Exact),
        ("fr", "pale d'éolienne", "pale d’éolienne", Closeness::Exact),
        ("fr", "pale d'éolienne", "pale\u{a0}d'éo\u{ad}lien\u{200b}ne", Closeness::Exact),
        ("fr", "pale d'éolienne", "  pale   d'éolienne ", Closeness::Exact),
        ("fr", "cœur", "coeur", Closeness::Spelling),
        ("de", "Straße", "STRASSE", Closeness::Case),
        ("en", "ＣＰＵ", "cpu", Closeness::Case),
        ("tr", "ışık", "IŞIK", Closeness::Case),
        ("tr", "izin", "İZİN", Closeness::Case),
        ("en", "wind turbine", "wind turbines", Closeness::Inflection),
        ("en", "wind turbine", "wind-turbine", Closeness::Spelling),
        ("en", "wind turbine", "wind turbin", Closeness::Typo),
        ("en", "wind turbine", "wind trubine", Closeness::Typo),
        ("de", compound, compound, Closeness::Exact),
        ("hi", "पवन ऊर्जा", "पवन ऊर्जा", Closeness::Exact),
    ] {
        let scratch = Scratch::new();
        let snapshot = scratch.glossary([concept([(lang, stored), ("it", "giusto")])]);
        let answer = snapshot.pair(lang, "it").unwrap().lookup(asked).unwrap();
        assert_eq!(answer[0].matched(), Some((stored, closeness)), "{asked}");
        assert_eq!((answer[0].term(), answer[0].origin()), ("giusto", Origin::Approved));
        assert_eq!(approved(&snapshot.pair("it", lang).unwrap(), "giusto"), [stored]);
    }
}

#[test]
fn the_exact_spelling_comes_first() {
    let spellings = ["C", "C++", "C#", ".NET", "US", "us", "pêche", "péché"];
    let translations = numbered('t', 0..spellings.len());
    let entries = spellings.iter().zip(&translations);
    let scratch = Scratch::new();
    let snapshot = scratch.glossary(entries.clone().map(|(a, b)| concept([("fr", *a), ("de", b)])));
    let pair = snapshot.pair("fr", "de").unwrap();
    for (spelling, translation) in entries {
        assert_eq!(&approved(&pair, spelling)[0], translation);
    }
    assert_eq!(approved(&pair, "C++").len(), 1);
    assert_eq!(approved(&pair, "us"), ["t5", "t4"]);
}

#[test]
fn homonyms_stay_apart() {
    let meanings = [("banque", "It lends money."), ("rive", "It borders a river.")];
    let scratch = Scratch::new();
    let snapshot = scratch.glossary(meanings.map(|(french, definition)| {
        concept([("en", "bank"), ("fr", french)]).with_field(Field::new("definition", definition))
    }));
    let answer = snapshot.pair("en", "fr").unwrap().lookup("bank").unwrap();
    let found = answer
        .iter()
        .map(|hit| (hit.term(), hit.concept().unwrap().definition(hit.lang()).unwrap()));
    assert_eq!(found.collect::<Vec<_>>(), meanings);
}

#[test]
fn a_bare_language_covers_its_variants_and_a_variant_only_itself() {
    let scratch = Scratch::new();
    let snapshot = scratch.glossary([concept([
        ("en-US", "software"),
        ("pt-BR", "software livre"),
        ("pt-PT", "software aberto"),
        ("zh-Hans", "软件"),
        ("zh-Hant", "軟體"),
    ])]);
    for (from, to, expected) in [
        ("en", "pt", &["pt-BR", "pt-PT"][..]),
        ("EN_us", "pt-BR", &["pt-BR"]),
        ("en-US", "zh", &["zh-Hans", "zh-Hant"]),
        ("en", "zh-Hant", &["zh-Hant"]),
    ] {
        let answer = snapshot.pair(from, to).unwrap().lookup("software").unwrap();
        assert_eq!(answer.iter().map(|hit| hit.lang().as_str()).collect::<Vec<_>>(), expected);
    }
    let error = snapshot.pair("en", "de").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnknownLanguage);
    assert_mentions(error, &["de", "pt-BR"]);
}

#[test]
fn a_forbidden_term_is_found_and_never_recommended() {
    let scratch = Scratch::new();
    let snapshot = scratch.build(Model::none(), |writer| {
        let turbine = concept([("fr", "turbine éolienne")])
            .with_term(term("en", "wind mill").with_status(Status::Forbidden))
            .with_term(term("en", "wind generator").with_status(Status::Admitted))
            .with_term(term("en", "wind turbine").with_status(Status::Preferred));
        writer.add_concept(turbine).unwrap();
        writer.add_terms("en", ["Wind Mill"]).unwrap();
    });
    let answer = snapshot.pair("en", "fr").unwrap().lookup("wind mill").unwrap();
    assert_eq!(answer.forbidden()[0].preferred(), Some("wind turbine"));
    assert_eq!(answer[0].term(), "turbine éolienne");

    let fr_en = snapshot.pair("fr", "en").unwrap();
    assert_eq!(approved(&fr_en, "turbine éolienne"), ["wind turbine", "wind generator"]);
    let suggested = fr_en.lookup("wind mill").unwrap();
    assert!(!suggested.is_empty());
    assert!(texts(&suggested).iter().all(|text| !text.eq_ignore_ascii_case("wind mill")));
}

#[test]
fn any_text_is_a_query() {
    let scratch = Scratch::new();
    let snapshot = scratch.glossary([concept([("en", "hub"), ("fr", "moyeu")])]);
    let pair = snapshot.pair("en", "fr").unwrap();
    let pieces =
        ["hub", " ", "\"", "*", "AND (", "\0", "\u{301}", "风", "\u{200b}", "İ", "-", "\n"];
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let query: String = (0..rng.usize(..8)).map(|_| rng.choice(pieces).unwrap()).collect();
        assert!(pair.lookup(&query).unwrap().len() <= 1, "{query:?}");
    }
    let error = pair.lookup(&"a".repeat((64 << 10) + 1)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::LimitExceeded);
    assert_mentions(error, &["query length", "64 KiB"]);
}
