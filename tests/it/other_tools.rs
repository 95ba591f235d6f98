//! What other tools demand of an export. `tests/schemas.py` checks TBX and TMX against their schemas.

use std::collections::HashSet;
use std::path::Path;

use termbridge::{Concept, Field, Model, Snapshot, Status};

use crate::support::*;

fn export(concepts: impl IntoIterator<Item = Concept>, flags: &str) -> (String, String) {
    let scratch = Scratch::new();
    scratch.glossary(concepts);
    let line = format!("export terms.tb - {flags}");
    (scratch.run(&line), scratch.report(&line))
}

fn hub(id: &str, source: &str) -> Concept {
    concept([("en", "hub"), ("fr", "moyeu")]).with_id(id).with_source(source)
}

fn between<'a>(text: &'a str, start: &'a str, end: char) -> Vec<&'a str> {
    text.split(start).skip(1).map(|rest| rest.split(end).next().unwrap()).collect()
}

#[test]
fn tbx_has_xml_ids_the_standards_names_and_no_foreign_attribute() {
    let odd = concept([("en", "two  spaces")]).with_field(Field::new("Domain", " wind"));
    let concepts = [hub("1", "a"), hub("H", "a"), hub("H", "b"), hub("a b", "a"), odd];
    for format in ["tbx", "tbx2", "tmx"] {
        let (xml, _) = export(concepts.clone(), &format!("--format {format}"));
        assert!(!xml.contains("tb:") && !xml.contains("xml:space"), "{xml}");
        if format != "tmx" {
            let ids = between(&xml, "Entry id=\"", '"');
            assert!(HashSet::<_>::from_iter(&ids).len() == 5 && ids[1] == "H", "{ids:?}");
            assert!(ids.iter().all(|id| id.starts_with(char::is_alphabetic) && !id.contains(' ')));
            assert_mentions(xml, &["<descrip type=\"subjectField\">"]);
        }
    }
}

#[test]
fn tbx_calls_itself_basic_only_if_it_is() {
    let with = |name| export([hub("H", "a").with_field(Field::new(name, "x"))], "--format tbx").0;
    assert_mentions(with("definition"), &["TBX-Basic"]);
    for name in ["colour", "context"] {
        assert_mentions(with(name), &["TBX-Core"]);
    }
}

#[test]
fn tbx_of_release_d6ad8ab_reads_back_whole() {
    let old = r#"<tbx xmlns:tb="urn:termbridge"><text><body>
        <conceptEntry tb:termbase="a" id="1-tb4" tb:givenId="1"><descrip type="gloss" tb:role="definition">Centre</descrip>
          <langSec xml:lang="en"><termSec tb:reviewed="true"><term xml:space="preserve">a  b</term>
            <termNote type="administrativeStatus" tb:status="forbidden">deprecatedTerm-admn-sts</termNote></termSec></langSec></conceptEntry>
        <conceptEntry tb:record="accepted"><langSec xml:lang="en"><termSec><term>hub</term></termSec></langSec>
          <langSec xml:lang="fr"><termSec><term>moyeu</term></termSec></langSec></conceptEntry>
        <conceptEntry tb:record="candidate"><langSec xml:lang="fr"><termSec><term>pale</term></termSec></langSec></conceptEntry>
        </body><back><refObjectSec type="rejectedPairs"><refObject><item type="term" xml:lang="en">hub</item>
        <item type="term" xml:lang="fr">pale</item></refObject></refObjectSec></back></text></tbx>"#;
    let scratch = Scratch::new();
    let snapshot = scratch
        .build(Model::none(), |writer| _ = writer.import(scratch.write("a.tbx", old)).unwrap());
    let first = &concepts(&snapshot)[0];
    assert_eq!(outline(std::slice::from_ref(first)), ["1: en a  b!forbidden / gloss=Centre"]);
    assert_eq!(
        (first.source(), first.definition(&"en".parse().unwrap())),
        (Some("a"), Some("Centre"))
    );
    assert_eq!(texts(&snapshot.pair("en", "fr").unwrap().lookup("hub").unwrap()), ["moyeu"]);
    assert_eq!((snapshot.decision_count(), snapshot.list_terms("fr", 0..9).unwrap().len()), (2, 2));
}

/// Imports a file into a new index, and outlines its concepts.
fn imported(name: &str, bytes: impl AsRef<[u8]>) -> (Vec<String>, Snapshot) {
    let scratch = Scratch::new();
    let snapshot = scratch
        .build(Model::none(), |writer| _ = writer.import(scratch.write(name, bytes)).unwrap());
    (outline(&concepts(&snapshot)), snapshot)
}

#[test]
fn the_other_exports_of_release_d6ad8ab_read_back() {
    let jsonl = r#"{"source":"a","id":"H","terms":[{"lang":"en","text":"hub","status":"preferred"},{"lang":"fr","text":"moyeu"}]}
        {"candidate":{"lang":"fr","text":"pale"}}
        {"decision":{"verdict":"rejected","terms":[{"lang":"en","text":"hub"},{"lang":"fr","text":"pale"}]}}"#;
    let multiterm = r#"<mtf><conceptGrp><concept>H</concept>
        <languageGrp><language type="English" lang="EN"></language><termGrp><term>hub</term>
          <descripGrp><descrip type="Status">preferred</descrip></descripGrp></termGrp></languageGrp>
        <languageGrp><language type="French" lang="FR"></language><termGrp><term>moyeu</term></termGrp></languageGrp>
        </conceptGrp></mtf>"#;
    let tmx = r#"<tmx version="1.4"><header creationtool="termbridge" srclang="en"></header><body><tu tuid="H">
        <tuv xml:lang="en"><prop type="x-status">preferred</prop><seg>hub</seg></tuv>
        <tuv xml:lang="fr"><seg>moyeu</seg></tuv></tu></body></tmx>"#;
    let csv = "\u{feff}concept id,en,en status,fr\nH,hub,preferred,moyeu\n";
    for (name, text) in [("a.jsonl", jsonl), ("a.xml", multiterm), ("a.tmx", tmx), ("a.csv", csv)] {
        assert_eq!(imported(name, text).0, ["H: en hub!preferred, fr moyeu"], "{name}");
    }
    let (_, snapshot) = imported("a.jsonl", jsonl);
    assert_eq!((snapshot.decision_count(), snapshot.list_terms("fr", 0..9).unwrap().len()), (1, 2));
}

/// The files were written by that release's `export --candidates`, and are never written again.
#[test]
fn the_exports_of_release_f803265_read_back() {
    let whole = "1: en hub!preferred, en boss!forbidden, fr moyeu / definition:fr@fr=Le centre.";
    let in_a_thesaurus =
        "1: en hub!preferred, en boss!forbidden, fr moyeu!preferred / definition@fr=Le centre.";
    let in_a_memory = "1: en hub!preferred, fr moyeu / definition:fr@fr=Le centre.";
    for (extension, first, decisions) in [
        ("tbx", whole, 2),
        ("jsonl", whole, 2),
        ("xml", whole, 0),
        ("csv", whole, 0),
        ("ttl", in_a_thesaurus, 0),
        ("tmx", in_a_memory, 0),
    ] {
        let name = format!("f803265.{extension}");
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/exports").join(&name);
        let (read, snapshot) = imported(&name, std::fs::read(path).unwrap());
        assert_eq!((&*read[0], snapshot.decision_count()), (first, decisions), "{name}");
        assert_mentions(&read[1], &["r875486f66fde: en yaw!preferred, fr lacet!preferred", "=Ada"]);
        assert_eq!(snapshot.list_terms("fr", 0..9).unwrap().len(), 3, "{name}");
    }
}

#[test]
fn multiterm_numbers_every_concept_once() {
    let concepts = [
        hub("W1", "a"),
        hub("1", "a"),
        hub("1", "b"),
        hub("-3", "a"),
        hub("007", "a"),
        concept([("en", "x")]),
    ];
    let written = export(concepts, "--format multiterm").0;
    let numbers = between(&written, "<concept>", '<');
    let distinct = std::collections::BTreeSet::from_iter(
        numbers.iter().map(|own| own.parse::<i32>().unwrap()),
    );
    assert_eq!((numbers[1], distinct.len(), distinct.first()), ("1", 6, Some(&1)));
}

#[test]
fn skos_has_one_preferred_label_a_language() {
    let preferred = |text| term("en", text).with_status(Status::Preferred);
    let twice = |source| {
        hub("http://example.org/1", source)
            .with_term(preferred("boss"))
            .with_term(preferred("boss"))
            .with_term(preferred("nave"))
    };
    let (turtle, _) = export([twice("a"), twice("b")], "--format skos");
    assert_eq!(
        between(&turtle, "skos:prefLabel ", ';'),
        ["\"boss\"@en ", "\"moyeu\"@fr "].repeat(2),
        "{turtle}"
    );
    assert_eq!(turtle.matches("<http://example.org/1>").count(), 1);
}

#[test]
fn a_workbooks_cell_is_cut_by_utf_16_units_and_the_rest_survives_its_return() {
    let scratch = Scratch::new();
    let long = hub("1", "a").with_field(Field::new("note", "𠀀".repeat(20_000)));
    scratch.glossary([long.clone()]);
    assert_mentions(scratch.report("export terms.tb a.xlsx"), &["too long for Excel: 1"]);
    let read =
        read("a.xlsx", std::fs::read(scratch.path("a.xlsx")).unwrap(), |input| input).unwrap();
    assert_eq!(read[0].fields()[0].value().encode_utf16().count(), 32_766);
    scratch.run("add terms.tb a.xlsx");
    assert_eq!(concepts(&scratch.snapshot()), [long]);
}

#[test]
fn the_glossary_for_machine_translation_is_as_deepl_takes_it_and_is_counted() {
    let long = "é".repeat(513);
    let pairs = [
        ("-ase", "=ase"),
        ("say \"hi\"", "dis"),
        ("a\u{2028}b", "x"),
        ("c", "d\u{1b}"),
        (&long, "x"),
        ("-ase", "y"),
    ];
    let concepts = pairs.map(|(en, fr)| concept([("en", en), ("fr", fr)]));
    let (tsv, report) = export(concepts, "--format mt --languages en,fr");
    assert_eq!(tsv, "-ase\t=ase\nsay \"hi\"\tdis\n");
    assert_mentions(report, &["wrote 2 lines, from 2 concepts", "1,024 bytes: 3"]);
}
