//! Whatever is stored can be exported and restored, in memory that grows with its size.

use termbridge::{Concept, Edit, ErrorKind, Field, Model, Result, Writer};

use super::*;

#[test]
fn no_way_in_takes_a_concept_past_its_limits() {
    let scratch = Scratch::with_table(&format!(
        "id,en,fr\n1,hub,{}\n2,boss,axe\n",
        numbered('f', 1..1000).join("|")
    ));
    scratch.write("sheet.csv", "source,target,decision\nhub,more,accept\n");
    scratch.write("edition.csv", "id,en,de\n1,hub,Nabe\n");
    for line in [
        "merge terms.tb 1 2",
        &format!("accept {EN_FR} hub more"),
        &format!("forbid {EN_FR} hub more"),
        "edit terms.tb --id 1 --add fr=more",
        "replace terms.tb --lang fr f1 more",
        "add terms.tb sheet.csv --languages en,fr",
        "add terms.tb edition.csv --source glossary.csv",
    ] {
        assert_mentions(scratch.refuse(line), &["the concept 1", "1,000"]);
    }
    scratch.run("edit terms.tb --id 1 --remove fr=f1");
    scratch.run("edit terms.tb --id 1 --add en=centre");
    assert_mentions(scratch.refuse("undo terms.tb 2"), &["1,000"]);

    let mut writer = Writer::open(scratch.index()).unwrap();
    let long = |name| [Edit::Field(Field::new(name, "x".repeat(3 << 20)))];
    writer.edit("2", long("first")).unwrap();
    assert_eq!(writer.edit("2", long("second")).unwrap_err().kind(), ErrorKind::LimitExceeded);
    writer.edit("2", [Edit::Add(term("de", "Nabe"))]).unwrap();
    writer.commit().unwrap();
    assert_restores(&writer.snapshot());
}

#[test]
fn a_nul_is_refused_on_every_way_in() {
    let scratch = wind();
    let with = |change: fn(Concept) -> Concept| change(concept([("en", "yaw")]));
    type Call<'a> = &'a dyn Fn(&mut Writer) -> Result<()>;
    let calls: [Call<'_>; 8] = [
        &|writer| writer.add_terms("en", ["a\0b"]),
        &|writer| writer.add_concept(concept([("en", "a\0b")])),
        &|writer| writer.add_concept(with(|own| own.with_id("\0"))),
        &|writer| writer.add_concept(with(|own| own.with_field(Field::new("a\0b", "c")))),
        &|writer| writer.edit("1", [Edit::Definition("a\0b".into())]).map(drop),
        &|writer| writer.reject(term("en", "hub"), term("fr", "a\0b")),
        &|writer| {
            writer.import(scratch.write("a.jsonl", r#"{"en":"a\u0000b","fr":"c"}"#)).map(drop)
        },
        &|writer| {
            writer
                .import(
                    scratch.write("a.jsonl", r#"{"candidate":{"lang":"en","text":"a\u0000b"}}"#),
                )
                .map(drop)
        },
    ];
    let report = scratch.update(Model::none(), |writer| {
        calls.iter().for_each(|call| assert_mentions(call(writer).unwrap_err(), &["NUL"]));
    });
    assert_eq!(report.added() + report.replaced(), 0);
}

#[test]
fn one_large_concept_does_not_widen_every_row_of_a_table() {
    let (scratch, small) = (Scratch::new(), 4000);
    let fields = numbered('c', 0..2000).into_iter().map(|name| Field::new(name, "x"));
    let terms = numbered('t', 0..990).into_iter().map(|text| term("en", &text));
    let large = fields
        .fold(terms.fold(concept([("fr", "grand")]), Concept::with_term), Concept::with_field);
    let pairs = (0..small).map(|n| concept([("en", &*format!("e{n}")), ("fr", &*format!("f{n}"))]));
    let mut writer = Writer::options().adapt(false).create(scratch.index(), Model::none()).unwrap();
    [large.clone()].into_iter().chain(pairs).for_each(|own| writer.add_concept(own).unwrap());
    writer.commit().unwrap();
    for name in ["a.csv", "a.xlsx"] {
        succeeds(&mut scratch.capped(&format!("export terms.tb {name}")));
        assert!(scratch.path(name).metadata().unwrap().len() < 100 * small);
        let read = read(name, fs::read(scratch.path(name)).unwrap(), |input| input).unwrap();
        assert_eq!(
            (read.len() as u64, &read[0].terms()[1..], read[0].fields()),
            (small + 1, &large.terms()[1..], large.fields())
        );
    }

    let wider = numbered('d', 0..3000).into_iter().map(|name| Field::new(name, "x"));
    writer.add_concept(wider.fold(large, Concept::with_field)).unwrap();
    writer.commit().unwrap();
    assert_mentions(fails(&mut scratch.capped("export terms.tb b.xlsx")), &["4,096", "JSON Lines"]);
}

#[test]
fn a_huge_key_over_many_values_is_refused() {
    let scratch = wind();
    let list = |count| numbered('v', 0..count).join("\",\"");
    let (key, terms) = ("k".repeat(400_000), r#""terms":[{"lang":"en","text":"yaw"}]"#);
    let rows = String::from_iter((0..50_000).map(|n| format!("e{n},f{n},x\n")));
    for (name, text) in [
        ("a.jsonl", format!(r#"{{{terms},"{key}":["{}"]}}"#, list(50_000))),
        ("b.jsonl", format!(r#"{{{terms},"{key}":["{}"]}}"#, list(9_000))),
        ("c.jsonl", format!(r#"{{"en":"yaw","{key}":["{}"]}}"#, list(3_000))),
        ("a.csv", format!("en,fr,{}\n{rows}", &key[..50_000])),
    ] {
        scratch.write(name, text);
        assert_mentions(
            fails(&mut scratch.capped(&format!("add terms.tb {name}"))),
            &["line", "limit"],
        );
    }
}

#[test]
fn hundreds_of_acceptances_of_one_term_are_one_small_change() {
    let scratch = wind();
    let rows = String::from_iter((0..300).map(|n| format!("hub,f{n},accept\n")));
    scratch.write("sheet.csv", format!("source,target,decision\n{rows}"));
    succeeds(&mut scratch.capped("add terms.tb sheet.csv --languages en,fr"));
    assert_eq!(scratch.snapshot().concepts_with_id("1").unwrap()[0].terms().len(), 302);
    assert!(scratch.run("export terms.tb - --format jsonl").len() < 400_000);
}
