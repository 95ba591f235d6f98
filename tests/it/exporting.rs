//! What each format keeps of a termbase.

use std::fs;

use termbridge::{Concept, Field, Model, Output, Role, Status, Writer};

use crate::support::samples::*;
use crate::support::*;

const AWKWARD: [&str; 9] =
    ["=SUM(A1)", "'=1", "<b>&amp;", "a\tb", "a\nb", "two  spaces", "\"q\", r;", "007", "_x0041_"];

fn exported(scratch: &Scratch, output: Output, name: &str) -> Scratch {
    scratch.snapshot().export(output).unwrap();
    let again = Scratch::new();
    again.build(Model::none(), |writer| _ = writer.import(scratch.path(name)).unwrap());
    again
}

fn jsonl(scratch: &Scratch) -> Vec<String> {
    let mut lines: Vec<String> = scratch
        .run("export terms.tb - --format jsonl --candidates")
        .lines()
        .filter(|line| !line.starts_with("{\"history\""))
        .map(String::from)
        .collect();
    lines.sort();
    lines
}

#[test]
fn json_lines_and_tbx_with_reviews_keep_every_record() {
    let scratch = Scratch::new();
    scratch.build(Model::none(), |writer| {
        let table = "id,en,status,French definition,fr\nc1,mill,forbidden,Un bâtiment,moulin\n";
        for (at, file) in
            [TBX_2, TBX_3_DCT, MULTITERM, TMX, XLIFF_1, TURTLE, JSONL, table].iter().enumerate()
        {
            writer.import(scratch.write(&at.to_string(), file)).unwrap();
        }
        let odd = Field::new("a \"b\"\n", " c\r\n")
            .with_role(Role::Context)
            .with_lang("de".parse().unwrap());
        let awkward =
            concept(AWKWARD.map(|text| ("en", text))).with_field(odd).with_source("by hand");
        writer.add_concept(awkward.clone()).unwrap();
        writer.accept(awkward.terms()[0].clone(), term("fr", "ajouté")).unwrap();
        writer.add_terms("fr", ["pale"]).unwrap();
        writer.accept(term("en", "blade"), term("fr", "pale")).unwrap();
        writer.reject(term("en", "blade"), term("fr", "lame")).unwrap();
    });
    for (name, format) in [("a.tbx", "tbx"), ("b.tbx.gz", "tbx2"), ("a.jsonl", "jsonl")] {
        let output = Output::new(scratch.path(name)).format(format).candidates(true).reviews(true);
        // TBX 2 hides from other tools the forbidden term that is alone in its language.
        let report = scratch.snapshot().export(output.clone()).unwrap();
        assert_eq!(report.dropped().len(), usize::from(format == "tbx2"));
        assert_eq!(jsonl(&exported(&scratch, output, name)), jsonl(&scratch), "{name}");
    }
    assert!(!scratch.run("export terms.tb - --format jsonl").contains("candidate"));
}

fn wind(writer: &mut Writer) {
    let hub = Concept::new()
        .with_id("H")
        .with_term(term("en", "hub").with_status(Status::Preferred))
        .with_term(term("en", "boss").with_status(Status::Forbidden))
        .with_term(term("fr", "moyeu").with_status(Status::Preferred))
        .with_term(term("fr", "noyau").with_status(Status::Forbidden))
        .with_term(term("de", "Nabe").with_status(Status::Preferred))
        .with_field(Field::new("definition", "Le centre.").with_lang("fr".parse().unwrap()));
    writer.add_concept(hub).unwrap();
    writer.reject(term("en", "hub"), term("fr", "pivot")).unwrap();
}

#[test]
fn other_formats_keep_ids_statuses_and_fields_and_say_what_they_drop() {
    let scratch = Scratch::new();
    scratch.build(Model::none(), wind);
    let whole = "H: en hub!preferred, en boss!forbidden, fr moyeu!preferred, fr noyau!forbidden / definition@fr=Le centre.";
    let in_a_memory = "H: en hub!preferred, fr moyeu!preferred / definition@fr=Le centre.";
    for name in ["a.xml", "a.ttl", "a.xlsx", "a.csv", "a.tsv", "a.tmx"] {
        let output = Output::new(scratch.path(name)).languages(["en", "fr"]);
        assert_mentions(
            scratch.snapshot().export(output.clone()).unwrap().dropped().concat(),
            &["rejected pairs: 1"],
        );
        let read = outline(&concepts(&exported(&scratch, output, name).snapshot()));
        assert_eq!(read, [if name == "a.tmx" { in_a_memory } else { whole }], "{name}");
    }
}

#[test]
fn an_awkward_term_stays_text_in_every_format() {
    let scratch = Scratch::new();
    scratch.glossary(AWKWARD.map(|text| concept([("en", text), ("fr", "x")])));
    for name in ["a.xml", "a.ttl", "a.xlsx", "a.csv", "a.tsv", "a.tmx"] {
        let read = concepts(&exported(&scratch, scratch.path(name).into(), name).snapshot());
        assert_eq!(
            read.iter().map(|concept| concept.terms()[0].text()).collect::<Vec<_>>(),
            AWKWARD,
            "{name}"
        );
    }
    assert_mentions(fs::read_to_string(scratch.path("a.csv")).unwrap(), &["\n'=SUM(A1),"]);
}

#[test]
fn a_glossary_for_machine_translation_has_each_source_once_and_no_forbidden_target() {
    let scratch = Scratch::new();
    scratch.build(Model::none(), |writer| {
        writer.accept(term("en", "core"), term("fr", "Noyau")).unwrap();
        wind(writer);
        writer.add_concept(concept([("en", "hub"), ("fr", "concentrateur")])).unwrap();
    });
    assert_eq!(
        scratch.run("export terms.tb - --format mt --languages en,fr"),
        "hub\tmoyeu\nboss\tmoyeu\n"
    );
    assert_mentions(scratch.refuse("export terms.tb a.tsv --format mt"), &["--languages"]);
    assert_mentions(scratch.refuse("export terms.tb a.doc"), &["doc", ".tbx"]);
    assert_eq!(scratch.list(""), ["terms.tb"]);
}
