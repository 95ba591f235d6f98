//! Pairs from parallel text, and data sets made from it.

use std::collections::HashSet;
use std::fs;

use termbridge::corpus::{Miner, PairOrder};
use termbridge::{Model, Origin, Ranking, Status};

use crate::support::*;

const TERMS: [[&str; 2]; 6] = [
    ["yaw drive", "moteur d'orientation"],
    ["blade root", "pied de pale"],
    ["hub", "moyeu"],
    ["gearbox", "multiplicateur"],
    ["tower", "mât"],
    ["blade tip", "bout de pale"],
];

/// Each term beside each other.
fn segments() -> Vec<[String; 2]> {
    let pairs =
        TERMS.iter().flat_map(|a| TERMS.iter().filter(move |b| a != *b).map(move |b| (a, b)));
    pairs
        .map(|(a, b)| {
            [
                format!("The {} is above the {}.", a[0], b[0]),
                format!("Le {} est sur le {}.", a[1], b[1]),
            ]
        })
        .collect()
}

fn joined(each: impl Fn(&[String; 2]) -> String) -> String {
    segments().iter().map(each).collect()
}

fn with_corpus() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("a.tsv", joined(|[en, fr]| format!("{en}\t{fr}\n")));
    scratch
}

fn pairs(tsv: &str) -> HashSet<[&str; 2]> {
    tsv.lines()
        .map(|line| line.split('\t').collect::<Vec<_>>())
        .map(|cells| [cells[0], cells[1]])
        .collect()
}

#[test]
fn every_kind_of_parallel_text_gives_the_same_pairs() {
    let scratch = with_corpus();
    scratch.write(
        "b.tsv",
        format!(
            "\u{feff}Title\t\r\nFR\tEnglish\r\n\r\n{}",
            joined(|[en, fr]| format!("{fr}\t{en}\t\r\n"))
        ),
    );
    scratch.write("a.en", joined(|[en, _]| format!("{en}\n")) + "\n");
    scratch.write("a.fr", joined(|[_, fr]| format!("{fr}\n")));
    let units = joined(|[en, fr]| {
        format!(
            "<tu><tuv lang='fr-FR'><seg>{fr}</seg></tuv><tuv lang='EN'><seg>{en}</seg></tuv></tu>"
        )
    });
    scratch.write("a.tmx", format!("<tmx><body>{units}</body></tmx>"));
    let units = joined(|[en, fr]| {
        format!("<trans-unit><source>{en}</source><target>{fr}</target></trans-unit>")
    });
    scratch.write(
        "a.xlf",
        format!("<xliff><file source-language='en' target-language='fr'>{units}</file></xliff>"),
    );
    scratch.write("a.po", joined(|[en, fr]| format!("msgid \"{en}\"\nmsgstr \"{fr}\"\n\n")));
    let mine = |files: &str| {
        scratch.run(&format!("mine --from en --to fr {files} --model none --format tsv"))
    };
    let clean = mine("a.tsv");
    assert!(pairs(&clean).is_superset(&TERMS.into()), "{clean}");
    for files in ["b.tsv", "a.en a.fr", "a.fr a.en", "a.tmx", "a.xlf", "a.po"] {
        assert_eq!(mine(files), clean, "{files}");
    }
}

/// An image editor's messages, in which `layer` is the commonest term and has two translations.
fn editor() -> Scratch {
    let actions = [
        ["Delete", "löschen"],
        ["Move", "verschieben"],
        ["Hide", "ausblenden"],
        ["Lock", "sperren"],
        ["Show", "zeigen"],
    ];
    let mut rows = String::new();
    for (at, [en, de]) in actions.into_iter().enumerate() {
        let layer = if at == 0 { "Schicht" } else { "Ebene" };
        rows += &format!("{en} the layer\tDie {layer} {de}\n{en} this layer\tDiese Ebene {de}\n");
        rows += &format!("{en} the layer of the brush\tDie Ebene mit dem Pinsel {de}\n");
    }
    rows += "Set the strength\tDie Stärke setzen\nLimit the strength\tDie Stärke begrenzen\nStrong\tStark\n\
        Set the height\tDie Höhe setzen\nLimit the height\tDie Höhe begrenzen\nHigh contrast\tHoher Kontrast\n\
        Layer and channel list\tEbenen- und Kanalliste\nThe BLUE is missing\tDas Blau fehlt\nBlue\tBlau\n\
        Spacing:\tAbstand:\nSet the brush spacing\tDen Pinselabstand setzen\nLimit the brush spacing\tDen Pinselabstand begrenzen\n";
    let scratch = Scratch::new();
    scratch.write("a.tsv", rows);
    scratch
}

#[test]
fn the_main_terms_lead_unless_the_surest_are_asked_for() {
    let scratch = editor();
    let mine = |flags| {
        scratch.run(&format!("mine --from en --to de a.tsv --model none --format tsv {flags}"))
    };
    assert!(mine("").starts_with("layer\tEbene\t"), "{}", mine(""));
    assert_eq!(mine("--limit 1").lines().collect::<Vec<_>>(), [mine("").lines().next().unwrap()]);
    let surest = mine("--order confidence");
    let confidences = surest.lines().map(|line| line.rsplit('\t').next().unwrap());
    assert!(confidences.rev().is_sorted() && surest != mine(""), "{surest}");
}

#[test]
fn a_headword_is_a_whole_word_in_its_dictionary_form_and_usual_case() {
    let scratch = editor();
    let found = Miner::new(Model::none()).mine("en", "de", [scratch.path("a.tsv")]).unwrap().items;
    let pairs = Vec::from_iter(found.iter().map(|pair| [&*pair.source, &*pair.target]));
    for pair in
        [["strength", "Stärke"], ["height", "Höhe"], ["blue", "Blau"], ["spacing", "Abstand"]]
    {
        assert!(pairs.contains(&pair), "{pair:?} is not in {pairs:?}");
    }
    let mut proposed = found.iter().flat_map(|pair| pair.runners_up.iter().chain([&pair.target]));
    assert!(proposed.all(|target| !target.starts_with("Ebenen")), "{found:?}");
}

#[test]
fn given_terms_get_their_counts_and_an_example() {
    let scratch = with_corpus();
    let found = Miner::new(Model::none())
        .translate("en", "fr", [scratch.path("a.tsv")], &["Blade Root", "anchor"])
        .unwrap();
    let [pair] = &found.items[..] else { panic!("{found:?}") };
    assert_eq!((&*pair.source, &*pair.target), ("Blade Root", "pied de pale"));
    assert_eq!([pair.source_count, pair.target_count, pair.joint_count], [10; 3]);
    assert!(
        pair.confidence > 0.5
            && pair.example[0].contains("blade root")
            && pair.example[1].contains("pied de pale")
    );
}

#[test]
fn confidence_follows_the_evidence() {
    let scratch = with_corpus();
    let more =
        "Check the oil cooler daily.\tVérifier chaque jour le niveau, sans ouvrir le radiateur.\n";
    let files = [scratch.path("a.tsv"), scratch.write("b.tsv", more)];
    let terms = ["gearbox", "oil cooler", "blade"];
    let found = Miner::new(Model::none()).translate("en", "fr", files, &terms).unwrap().items;
    let [usual, once, fragment] =
        terms.map(|term| found.iter().find(|pair| pair.source == term).unwrap().confidence);
    assert!(usual > 0.9 && once < 0.5 && fragment < 0.5, "{found:?}");
}

#[test]
fn the_plain_rankings_choose_among_the_aligned_segments_alone() {
    let scratch = Scratch::new();
    let corpus = scratch.write(
        "a.tsv",
        "the erotor, the ehub\tle fhub, le frotor\nthe etower\tle ftower, le grotor\n",
    );
    for ranking in [Ranking::Cosine, Ranking::Csls, Ranking::Isf] {
        let found = Miner::new(Toy::new().model())
            .ranking(ranking)
            .translate("en", "fr", [&corpus], &["erotor", "ehub"])
            .unwrap();
        let pair = found.items.iter().find(|pair| pair.source == "erotor").unwrap();
        assert_eq!(
            (&*pair.target, &pair.runners_up[..]),
            ("frotor", &["fhub".to_owned()][..]),
            "{ranking}"
        );
    }
}

#[test]
fn faulty_parallel_text_is_refused_with_its_file_and_line() {
    let scratch = Scratch::new();
    for (name, bytes) in [
        ("empty.tsv", &b"\n"[..]),
        ("one.tsv", b"a\tb\nc\n"),
        ("three.tsv", b"a\tb\nc\td\te\n"),
        ("old.tsv", b"a\tb\nc\tcaf\xe9\n"),
        ("a.en", b"a\nb\nc\n"),
        ("a.fr", b"a\nb\n"),
    ] {
        scratch.write(name, bytes);
    }
    for (files, expected) in [
        ("empty.tsv", ["empty.tsv", "no segment"]),
        ("one.tsv", ["one.tsv", "line 2"]),
        ("three.tsv", ["three.tsv", "line 2"]),
        ("old.tsv", ["old.tsv: line 2", "--encoding"]),
        ("a.en a.fr", ["a.en: line 3", "a.fr ends"]),
    ] {
        assert_mentions(
            scratch.refuse(&format!("mine --from en --to fr {files} --model none")),
            &expected,
        );
    }
}

#[test]
fn a_termbase_outranks_the_evidence() {
    let scratch = with_corpus();
    let termbase = scratch.build(Model::none(), |writer| {
        let forbidden = term("fr", "mât").with_status(Status::Forbidden);
        writer
            .add_concept(concept([("en", "tower"), ("fr", "tour")]).with_term(forbidden))
            .unwrap();
        writer.accept(term("en", "blade tip"), term("fr", "bout")).unwrap();
        writer.reject(term("en", "hub"), term("fr", "moyeu")).unwrap();
    });
    let found = Miner::new(Model::none())
        .termbase(termbase)
        .order(PairOrder::Confidence)
        .mine("en", "fr", [scratch.path("a.tsv")])
        .unwrap()
        .items;
    let first = &found[0];
    assert_eq!(
        (&*first.source, &*first.target, first.origin),
        ("blade tip", "bout", Origin::Approved)
    );
    assert!(found.iter().any(|pair| pair.source == "hub"), "{found:?}");
    for pair in &found {
        let mut proposed = pair.runners_up.iter().chain([&pair.target]);
        assert!(
            proposed
                .all(|target| target != "mât" && (&*pair.source, &**target) != ("hub", "moyeu")),
            "{pair:?}"
        );
    }
}

#[test]
fn mined_pairs_stay_suggestions_until_their_sheet_is_accepted() {
    let scratch = with_corpus();
    scratch.glossary([concept([("en", "tower"), ("fr", "mât")])]);
    let mine = "mine --from en --to fr a.tsv --index terms.tb --output review.csv";
    scratch.run(mine);
    let sheet = fs::read_to_string(scratch.path("review.csv")).unwrap();
    assert!(!sheet.contains("\ntower,"));
    let mark = |line: &str| {
        if line.starts_with("hub,") { line.replacen(",,", ",accept,", 1) } else { line.to_owned() }
    };
    scratch.write("review.csv", sheet.lines().map(mark).collect::<Vec<_>>().join("\n"));
    assert_mentions(scratch.refuse(mine), &["review.csv has decisions"]);

    scratch.run("add terms.tb review.csv");
    let pair = scratch.snapshot().pair("en", "fr").unwrap();
    assert_eq!(
        (approved(&pair, "hub"), approved(&pair, "gearbox")),
        (vec!["moyeu".to_owned()], vec![])
    );
}

#[test]
fn a_data_set_keeps_one_side_of_each_pair_and_only_terms_that_remain() {
    let scratch = with_corpus();
    // A repeated pair, and a second source for one translation, must not bring both sides in.
    scratch.write("b.tsv", joined(|[en, fr]| format!("{en}\t{fr}\nSo, {en}\t{fr}\n")));
    let make = |flags: &str| {
        scratch.run(&format!("dataset --from en --to fr a.tsv b.tsv --model none -p 0.7 {flags}"))
    };
    let read = |name: &str| fs::read_to_string(scratch.path(name)).unwrap();
    make("--output set");
    let corpora = [read("set/source-corpus.txt"), read("set/target-corpus.txt")];
    for [en, fr] in segments() {
        assert_ne!(corpora[0].contains(&en), corpora[1].contains(&fr), "{en}");
    }
    let reference = read("set/reference.tsv");
    assert!(pairs(&reference).contains(&["hub", "moyeu"]));
    for pair in pairs(&reference) {
        assert!(corpora[0].contains(pair[0]) && corpora[1].contains(pair[1]), "{pair:?}");
    }
    scratch.run("build set.tb --terms en=set/source.txt --terms fr=set/target.txt --model none");
    assert_mentions(scratch.run("eval set.tb --from en --to fr set/reference.tsv"), &["MAP"]);

    make("--output again");
    make("--output other --seed 1");
    assert_eq!(read("again/source-corpus.txt"), corpora[0]);
    assert_ne!(read("other/source-corpus.txt"), corpora[0]);
    scratch.write("seeds.txt", "blade roots\n");
    make("--output field --lexicon seeds.txt");
    let field = read("field/source-corpus.txt");
    assert!(!field.is_empty() && field.lines().all(|line| line.contains("blade root")), "{field}");
}
