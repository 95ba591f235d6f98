//! Files that are damaged, or made to exhaust a reader.

use termbridge::{ErrorKind, Input, Model, Writer};

use crate::support::samples::*;
use crate::support::*;

#[test]
fn entities_that_nest_or_lead_outside_are_refused() {
    for declaration in
        [r#"<!ENTITY a "ha"><!ENTITY b "&a;&a;">"#, r#"<!ENTITY b SYSTEM "other.txt">"#]
    {
        for root in ["martif", "mtf", "tmx", "xliff", "rdf:RDF"] {
            let file = format!("<!DOCTYPE {root} [{declaration}]>\n<{root}>&b;</{root}>");
            assert_mentions(
                read("a.xml", file, |input| input).unwrap_err(),
                &["entity b", "refused"],
            );
        }
    }
}

#[test]
fn limits_are_refused_by_name() {
    let nested = |levels: usize| {
        format!("<tmx>{}{}</tmx>", "<a>".repeat(levels - 1), "</a>".repeat(levels - 1))
    };
    assert!(read("a.tmx", nested(256), |input| input).is_ok());
    let repeated = ODS.replace(r#"repeated="2""#, r#"repeated="4000000000""#);
    let entity = format!(
        "<!DOCTYPE tmx [<!ENTITY a '{}'>]><tmx><tu a='{}'/></tmx>",
        "a".repeat(256),
        "&a;".repeat(1 << 21)
    );
    for (name, bytes, limit) in [
        ("a.tmx", nested(257).into_bytes(), "nesting"),
        ("a.jsonl", format!("{{\"en\":{}", "[".repeat(300)).into_bytes(), "nesting"),
        ("a.tmx", entity.into_bytes(), "unpacked size"),
        ("a.csv.gz", gzipped(&[b'\n'; 1 << 20]).repeat(257), "unpacked size"),
        ("a.xlsx", zipped("xl/sharedStrings.xml", &vec![0; (256 << 20) + 1]), "unpacked size"),
        ("a.ods", zipped("content.xml", repeated.as_bytes()), "unpacked size"),
    ] {
        let error = read(name, bytes, |input| input).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded, "{error}");
        assert_mentions(error, &[name, limit]);
    }
}

fn damaged(sample: &[u8], rng: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = sample.to_vec();
    for _ in 0..rng.u8(1..4) {
        let start = rng.usize(..=bytes.len());
        let span = start..(start + rng.usize(..24)).min(bytes.len());
        let replacement = match rng.u8(..5) {
            0 => Vec::new(),
            1 => bytes[span.clone()].repeat(2),
            2 => vec![rng.u8(..)],
            3 => sample[rng.usize(..sample.len())..].iter().take(30).copied().collect(),
            _ => rng
                .choice(["\"", "<", ">", "&", "\n", "\t", ",", "\\", "é", "#", "{", "99999999999"])
                .unwrap()
                .into(),
        };
        bytes.splice(span, replacement);
    }
    bytes
}

#[test]
fn damage_gives_an_error_or_concepts_and_never_a_panic() {
    let (scratch, mut rng) = (Scratch::new(), fastrand::Rng::with_seed(1));
    let mut writer = Writer::options().adapt(false).create(scratch.index(), Model::none()).unwrap();
    let table = "title\nid,language,term,status,note\n1,en,\"hub\",preferred,x\n1,fr,moyeu,,\n";
    let texts = [
        ("tbx", TBX_2),
        ("tbx", TBX_3_DCT),
        ("xml", MULTITERM),
        ("tmx", TMX),
        ("xlf", XLIFF_1),
        ("xlf", XLIFF_2),
        ("po", PO),
        ("ttl", TURTLE),
        ("rdf", RDF_XML),
        ("jsonl", JSONL),
        ("txt", OMEGAT),
        ("csv", REVIEW),
        ("csv", table),
        ("ods", ODS),
    ];
    let binaries = [("xlsx", xlsx(&[("en", "term\nhub")])), ("csv.gz", gzipped(table.as_bytes()))];
    for (extension, sample) in
        texts.map(|(name, text)| (name, text.as_bytes().to_vec())).into_iter().chain(binaries)
    {
        let mut refused = 0;
        for _ in 0..400 {
            let bytes = damaged(&sample, &mut rng);
            let bytes = if extension == "ods" { zipped("content.xml", &bytes) } else { bytes };
            let path = scratch.write(&format!("a.{extension}"), bytes);
            if let Err(error) = writer.import(Input::new(path).languages(["en", "fr"])) {
                assert_mentions(error, &[&format!("a.{extension}")]);
                refused += 1;
            }
        }
        assert!(refused > 0, "{extension}");
    }
}
