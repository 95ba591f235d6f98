//! Files that come again: edited exports, new editions, copies and namesakes.

use std::fs;
use std::process::Stdio;

use termbridge::{Model, Term};

use crate::support::samples::*;
use crate::support::*;

const PLAIN: &str = "en,fr,status\nhub,moyeu,admitted\nblade,pale,\ntower,mât,\n";
const NUMBERED: &str = "id,en,fr\n1,hub,moyeu\n2,blade,pale\n3,tower,mât\n";

fn sorted_outline(scratch: &Scratch) -> Vec<String> {
    let mut all = outline(&concepts(&scratch.snapshot()));
    all.sort();
    all
}

/// Concepts with and without ids, from several sources, with every kind of field and a review.
fn rich() -> Scratch {
    let scratch = Scratch::new();
    scratch.build(Model::none(), |writer| {
        let table = "en,fr,definition\ngearbox,multiplicateur,Raises the speed\n";
        for (at, file) in
            [TBX_2, TBX_3_DCT, MULTITERM, TMX, TURTLE, JSONL, table].iter().enumerate()
        {
            writer.import(scratch.write(&at.to_string(), file)).unwrap();
        }
        let mast = Term::new("fr", "pylône")
            .unwrap()
            .with_field(termbridge::Field::new("gender", "masculine"));
        writer.add_concept(concept([("en", "pylon")]).with_term(mast).with_id("P")).unwrap();
        writer.accept(term("en", "gust"), term("fr", "bourrasque")).unwrap();
    });
    scratch
}

#[test]
fn an_export_comes_back_without_a_change_in_every_format() {
    let scratch = rich();
    let before = concepts(&scratch.snapshot());
    for flags in ["", "--languages fr,en"] {
        for name in EXPORTS {
            scratch.run(&format!("export terms.tb {name} {flags}"));
            scratch.run(&format!("add terms.tb {name} --sync"));
            assert_eq!(concepts(&scratch.snapshot()), before, "{name} {flags}");
        }
    }
}

#[test]
fn an_edited_cell_changes_one_concept_and_nothing_else_in_it() {
    for name in &EXPORTS[..7] {
        let scratch = rich();
        scratch.run(&format!("export terms.tb {name}"));
        let edits = [
            ("pylône", "poteau"),
            ("poteau", "mât haubané"),
            ("masculine", "neuter"),
            ("multiplicateur", "boîte"),
            ("bourrasque", "rafale"),
        ];
        for (old, new) in edits {
            let before = concepts(&scratch.snapshot());
            scratch.replace_in(name, old, new);
            assert_mentions(
                scratch.report(&format!("add terms.tb {name}")),
                &["replaced 1 concept,"],
            );
            assert_eq!(scratch.snapshot().concept_count(), before.len(), "{name}");
        }
        assert_eq!(
            outline(&scratch.snapshot().concepts_with_id("P").unwrap()),
            ["P: en pylon, fr mât haubané [gender=neuter]"],
            "{name}"
        );
        assert_eq!(
            [scratch.french("gearbox"), scratch.french("gust")],
            [["boîte"], ["rafale"]],
            "{name}"
        );
    }
}

#[test]
fn an_old_export_undoes_neither_a_review_nor_a_colleagues_edit() {
    let scratch = Scratch::with_table(NUMBERED);
    scratch.review("gust,rafale,accept,\ntower,tour,accept,");
    for name in ["first.csv", "second.csv"] {
        scratch.run(&format!("export terms.tb {name}"));
    }
    scratch.review("blade,aile,accept,\ntower,tour,withdraw,");
    scratch.replace_in("first.csv", "moyeu", "noyau");
    scratch.replace_in("second.csv", ",hub,", ",boss,");
    scratch.run("add terms.tb first.csv second.csv glossary.csv");
    assert_eq!(scratch.spellings(), ["blade pale aile", "boss noyau", "gust rafale", "tower mât"]);
}

#[test]
fn a_copied_row_of_an_export_is_a_new_concept() {
    let scratch = Scratch::with_table(PLAIN);
    scratch.run("export terms.tb a.csv");
    let table = fs::read_to_string(scratch.path("a.csv")).unwrap();
    let row = table.lines().last().unwrap();
    scratch.replace_in("a.csv", row, &format!("{}\n{row}", row.replace("tower,mât", "yaw,lacet")));
    for _ in ["new", "again"] {
        scratch.run("add terms.tb a.csv");
        assert_eq!(scratch.spellings(), ["blade pale", "hub moyeu", "tower mât", "yaw lacet"]);
    }
}

#[test]
fn a_table_with_no_ids_comes_again_without_doubles() {
    for name in ["glossary.csv", "glossary (1).csv"] {
        let scratch = Scratch::with_table(PLAIN);
        let add = |table: &str, flags: &str| {
            scratch.write(name, table);
            let output =
                scratch.command(&format!("add terms.tb {flags}")).arg(name).output().unwrap();
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap()).concat()
        };
        let before = sorted_outline(&scratch);
        add("fr,status,en\nmoyeu,admitted,hub\npale,,blade\nmât,,tower\n", "");
        assert_eq!(sorted_outline(&scratch), before);
        assert_mentions(
            add(&PLAIN.replace("admitted", "deprecated"), ""),
            &["replaced 1 concept,"],
        );
        assert_eq!(sorted_outline(&scratch)[1], "en hub, fr moyeu!deprecated");

        let changed = PLAIN.replace("pale", "aile").replace("tower,mât,\n", "");
        assert_mentions(
            add(&changed, "--sync --dry-run"),
            &["-fr pale; +fr aile", "remove  tower, mât"],
        );
        assert_eq!(scratch.french("blade"), ["pale"]);
        assert_mentions(add(&changed, ""), &["both stay", "--sync"]);
        assert_eq!(scratch.french("blade"), ["pale", "aile"]);
        add(&changed, "--sync --source glossary.csv");
        assert_eq!(scratch.spellings(), ["blade aile", "hub moyeu"]);
    }
}

#[test]
fn a_renamed_edition_changes_its_concepts_and_another_glossary_does_not() {
    let scratch = Scratch::with_table(NUMBERED);
    scratch.write("v2.csv", NUMBERED.replace("pale", "aile") + "4,yaw,lacet\n");
    assert_mentions(
        scratch.report("add terms.tb v2.csv"),
        &["edition of glossary.csv", "--source"],
    );
    scratch.write("bicycle.csv", "id,en,fr,note\n1,hub,moyeu,Of a wheel\n2,spoke,rayon,\n");
    scratch.run("add terms.tb bicycle.csv");
    assert_eq!(
        scratch.spellings(),
        ["blade aile", "hub moyeu", "hub moyeu", "spoke rayon", "tower mât", "yaw lacet"]
    );
}

#[test]
fn editions_from_any_folder_and_batches_of_rows_add_up() {
    let scratch = Scratch::with_table(NUMBERED);
    scratch.write("may/glossary.csv", "id,en,fr\n2,blade,aile\n3,mast,pylône\n");
    scratch.write("june/glossary.csv", "id,en,fr\n4,yaw,lacet\n");
    for (at, rows) in
        ["bank,banque,Finance", "bank,banque,Law", "bank,rive,Rivers"].iter().enumerate()
    {
        scratch.write(&format!("{at}/batch.csv"), format!("en,fr,subject\n{rows}\n"));
    }
    for path in
        ["may/glossary.csv", "june/glossary.csv", "0/batch.csv", "1/batch.csv", "2/batch.csv"]
    {
        scratch.run(&format!("add terms.tb {path}"));
    }
    assert_eq!(
        scratch.spellings(),
        [
            "bank banque",
            "bank banque",
            "bank rive",
            "blade aile",
            "hub moyeu",
            "mast pylône",
            "yaw lacet"
        ]
    );
}

#[test]
fn a_namesake_whose_ids_name_other_things_is_refused() {
    let scratch = Scratch::with_table(NUMBERED);
    let other = scratch.write("law/glossary.csv", "id,en,fr\n1,court,tribunal\n2,judge,juge\n");
    let before = scratch.spellings();
    assert_mentions(scratch.refuse("add terms.tb law/glossary.csv"), &["--source", "--sync"]);
    assert_eq!(scratch.spellings(), before);

    let piped = |path| {
        let mut command = scratch.command("add terms.tb -");
        command.stdin(Stdio::from(fs::File::open(path).unwrap()));
        command
    };
    succeeds(&mut piped(other));
    assert_mentions(fails(&mut piped(scratch.path("glossary.csv"))), &["--source", "--sync"]);
    scratch.run("add terms.tb law/glossary.csv --sync");
    assert_eq!(
        scratch.spellings(),
        ["court tribunal", "court tribunal", "judge juge", "judge juge"]
    );
}

#[test]
fn editions_for_two_languages_are_one_concept_under_one_source() {
    let scratch = Scratch::new();
    scratch.write("fr.csv", "id,en,fr,note\n1,hub,moyeu,Cast\n");
    scratch.write("es.csv", "id,en,es,note\n1,hub,buje,\n");
    scratch.run("build terms.tb fr.csv es.csv --source wind --model none");
    for name in ["es.csv", "fr.csv", "fr.csv es.csv --sync"] {
        scratch.run(&format!("add terms.tb {name} --source wind"));
        assert_eq!(
            sorted_outline(&scratch),
            ["1: en hub, fr moyeu, es buje / note=Cast"],
            "{name}"
        );
    }
}

#[test]
fn a_failed_import_leaves_the_writer_as_it_was() {
    let scratch = Scratch::with_table(NUMBERED);
    let sheet = "source,target,decision,source language,target language\nhub,noyau,ok,en,fr\nblade,aile,hmm,en,fr\n";
    scratch.update(Model::none(), |writer| {
        writer.accept(term("en", "hub"), term("fr", "pivot")).unwrap();
        let before = writer.changes();
        writer.import(scratch.write("sheet.csv", sheet)).unwrap_err();
        assert_eq!(writer.changes(), before);
    });
    assert_eq!(scratch.french("hub"), ["moyeu", "pivot"]);
}

#[test]
fn renumbered_rows_pass_no_review_on_to_another_concept() {
    let scratch = Scratch::with_table(NUMBERED);
    scratch.review("tower,tour,accept,");
    scratch.write(
        "glossary.csv",
        "id,en,fr\n1,hub,moyeu\n2,gear,engrenage\n3,blade,pale\n4,tower,mât\n",
    );
    scratch.run("add terms.tb glossary.csv");
    assert_eq!(
        [scratch.french("blade").concat(), scratch.french("tower").join(" ")],
        ["pale", "tour mât"]
    );
    scratch.review("gear,roue,accept,");
    scratch.replace_in("glossary.csv", "2,gear,engrenage\n", "");
    scratch.run("add terms.tb glossary.csv --sync");
    assert_eq!(scratch.french("gear"), ["roue"]);
}

#[test]
fn a_term_that_an_export_withheld_was_not_deleted() {
    let scratch = Scratch::with_table(NUMBERED);
    scratch.review("tower,mât,reject,");
    scratch.run("export terms.tb a.csv");
    scratch.review("tower,mât,withdraw,");
    scratch.run("add terms.tb a.csv");
    assert_eq!(scratch.french("tower"), ["mât"]);
}

#[test]
fn files_that_are_given_together_lose_nothing_to_each_other() {
    let scratch = Scratch::new();
    scratch.write("a.csv", NUMBERED);
    scratch.write("b.csv", NUMBERED.replace("pale", "lame"));
    scratch.run("build terms.tb a.csv b.csv --model none");
    assert_eq!(scratch.french("blade"), ["pale", "lame"]);

    scratch.write("fr.csv", "id,en,fr,note\n1,hub,moyeu,A\n1,boss,,\n");
    scratch.write("es.csv", "id,en,es,note\n1,hub,buje,B\n");
    scratch.run("build terms.tb fr.csv es.csv fr.csv es.csv --source wind --model none --force");
    assert_eq!(
        sorted_outline(&scratch),
        ["1: en hub, en boss, fr moyeu, es buje / note=A / note=B"]
    );
}

#[test]
fn an_export_of_one_language_or_of_an_unknown_one_comes_back() {
    for table in ["en\nhub\n", "lang:und,status,fr\nhub,admitted,moyeu\n"] {
        let scratch = Scratch::with_table(table);
        scratch.run("export terms.tb a.csv");
        let again = read("a.csv", fs::read(scratch.path("a.csv")).unwrap(), |input| input).unwrap();
        assert_eq!(outline(&again), sorted_outline(&scratch));
    }
}
