//! The files that are checked, and what the command prints and writes.

use std::fs;
use std::process::Stdio;

use calamine::Reader;
use serde_json::{Value, json};
use termbridge::{Finding, Input, Verification};

use super::{command, outline, termbase, wind};
use crate::support::*;

fn verify_file(
    scratch: &Scratch,
    name: &str,
    text: impl AsRef<[u8]>,
) -> termbridge::Result<Verification> {
    scratch.snapshot().verifier().verify_files([scratch.write(name, text)])
}

#[test]
fn the_rarer_or_lesser_synonym_is_inconsistent_across_files() {
    let scratch = wind();
    scratch.write("a.tsv", "en\tfr\nA wind turbine\tUne éolienne\nThe bank\tLa rive\n");
    scratch.write("b.tsv", "en\tfr\nWind turbines\tLes aérogénérateurs\nOne wind turbine\tUn aérogénérateur\nA bank\tUne banque\n");
    let line = "verify terms.tb a.tsv b.tsv --format tsv";
    let finding = "a.tsv\t1\tinconsistent\twind turbine\taérogénérateur\téolienne\tA wind turbine\tUne éolienne\n";
    assert_eq!(command(&scratch, line).1, finding);
    assert_eq!(scratch.run("verify terms.tb a.tsv"), "");
    assert_eq!(scratch.run(&format!("{line} --ignore inconsistent")), "");

    termbase(&scratch, &["en wind turbine, fr aérogénérateur!admitted, fr éolienne!preferred"]);
    let files = ["a.tsv", "b.tsv"].map(|name| scratch.path(name));
    assert_eq!(
        outline(&scratch.snapshot().verifier().verify_files(files).unwrap()),
        [
            "1 inconsistent wind turbine → éolienne (aérogénérateurs)",
            "2 inconsistent wind turbine → éolienne (aérogénérateur)"
        ]
    );
}

#[test]
fn every_format_gives_its_segments_in_order() {
    let long = "Lorem ipsum. ".repeat(200);
    let xliff = format!(
        "<xliff version='1.2'><file source-language='en-US' target-language='fr-FR'><body>
        <trans-unit id='a'><source>The <g id='1'>hub</g></source><target>Le<x id='2'/>mo<g id='1'>y</g>eu<ph>&lt;br></ph>seul</target>
          <alt-trans><target>Le bossage</target></alt-trans></trans-unit>
        <trans-unit id='b' translate='no'><source>The hub</source><target>The hub.</target></trans-unit>
        <trans-unit id='c'><source>{long}The hub</source><target state='needs-review-translation'>L'axe</target></trans-unit>
        </body></file></xliff>"
    );
    let xliff2 = "<xliff version='2.0' srcLang='en' trgLang='fr'><file><unit id='c'>
        <segment><source>The hub.</source><target>Le <pc id='1'>moyeu</pc>.</target></segment><ignorable><source> </source></ignorable>
        <segment><source>The hub.</source></segment>
        <segment><source>The hub.</source><target>L'axe.</target></segment></unit></file></xliff>";
    let trados = "<xliff xmlns:sdl='s'><file source-language='en-GB' target-language='fr-CA'><body>
        <trans-unit id='x' translate='no'><source><x id='0'/></source></trans-unit>
        <trans-unit id='y'><source>A hub. A hub. A hub.</source>
        <seg-source><g id='1'><mrk mtype='seg' mid='a'>A hub.</mrk> <mrk mtype='seg' mid='b'>A hub.</mrk></g> <mrk mtype='seg' mid='c'>A hub.</mrk></seg-source>
        <target><g id='1'><mrk mtype='seg' mid='a'>Un <mrk mtype='x-sdl-deleted'>bossage</mrk><mrk mtype='x-sdl-added'>moyeu</mrk>.</mrk>
        <mrk mtype='seg' mid='b'/></g> <mrk mtype='seg' mid='c'>Un axe.</mrk></target>
        <sdl:seg-defs><sdl:seg id='c' conf='Draft'/></sdl:seg-defs></trans-unit></body></file></xliff>";
    let tmx = "<tmx><header srclang='en'/><body>
        <tu><tuv xml:lang='fr'><seg>Le <bpt i='1'>bossage</bpt>moyeu<ept i='1'/></seg></tuv><tuv xml:lang='en'><seg>The hub</seg></tuv></tu>
        <tu><tuv xml:lang='en'><seg>The hub</seg></tuv></tu>
        <tu tuid='c'><tuv lang='EN'><seg>The hub</seg></tuv><tuv lang='FR'><seg>L'axe</seg></tuv></tu></body></tmx>";
    let po = "msgid \"\"\nmsgstr \"Language: fr\\n\"\n\nmsgid \"The hub\"\nmsgstr \"Le \"\n\"moyeu\"\n\n\
        #~ msgid \"Old hub\"\n#~ msgstr \"Vieil axe\"\n\n#, fuzzy\nmsgid \"A hub\"\nmsgstr \"Un axe\"\n\n\
        msgctxt \"c\"\nmsgid \"%d hub\"\nmsgid_plural \"%d hubs\"\nmsgstr[0] \"%d moyeu\"\nmsgstr[1] \"%d axes\"\n";
    let tsv = "Manual\n\nFrench\tEnglish\n\"Le moyeu\tThe hub\n\tThe hub\n\nL'axe\tThe hub\n";
    let csv = "English;French;note\r\n\"The hub; it\nturns\";Le moyeu, lui;a\r\nThe hub;;\r\nThe hub;L'axe;b\r\n";
    let scratch = wind();
    for (name, bytes, line, id) in [
        ("a.xlf", xliff.into_bytes(), 5, Some("c")),
        ("b.xlf", xliff2.into(), 4, Some("c")),
        ("c.sdlxliff", trados.into(), 4, Some("c")),
        ("d.tmx", utf16(tmx), 4, Some("c")),
        ("e.po", po.into(), 15, Some("c")),
        ("f.tsv", tsv.into(), 7, None),
        ("g.csv", csv.into(), 5, None),
    ] {
        let input = Input::new(scratch.write(name, bytes));
        let input = if name == "f.tsv" { input.languages(["en", "fr"]) } else { input };
        let report = scratch.snapshot().verifier().verify_files([input]).unwrap();
        assert_eq!(outline(&report), ["3 missing hub → moyeu"], "{name}");
        let Finding { file, line: own_line, id: own_id, .. } = &report.findings[0];
        assert_eq!((*own_line, own_id.as_deref()), (Some(line), id), "{name}");
        assert!(file.as_ref().unwrap().ends_with(name));
        assert_eq!((report.segments, report.untranslated, report.terms), (3, 1, 2), "{name}");
    }
}

#[test]
fn a_table_needs_no_header_once_its_languages_are_given() {
    let scratch = wind();
    let mut workbook = rust_xlsxwriter::Workbook::new();
    let rows = [["No", "Ne"], ["The hub", "L'axe"], ["The hub", ""]];
    workbook.add_worksheet().write_row_matrix(0, 0, rows).unwrap();
    workbook.save(scratch.path("a.xlsx")).unwrap();
    scratch.write("b.tsv", "No\tNe\n\"The hub\"\t\"L'axe\"\r\n");
    scratch.write("c.csv", "Key,Target,Source\n1,Non,No\n2,L'axe,The hub\n");
    for name in ["a.xlsx", "b.tsv", "c.csv"] {
        let (_, out, err) =
            command(&scratch, &format!("verify terms.tb {name} --from en --to fr --format tsv"));
        assert_eq!(out, format!("{name}\t2\tmissing\thub\tmoyeu\t\tThe hub\tL'axe\n"), "{err}");
    }
}

#[test]
fn bad_input_is_named_with_its_line_and_what_to_do() {
    let scratch = wind();
    let tmx = "<tmx><body>\n<tu><tuv lang='en'><seg>hub</seg></tuv><tuv lang='fr'><seg>axe</seg></tuv>\
        <tuv lang='de'><seg>Nabe</seg></tuv></tu></body></tmx>";
    let xliff = "<xliff><file source-language='en' target-language='es'>\n\
        <trans-unit><source>hub</source><target>buje</target></trans-unit></file></xliff>";
    let long = format!("a\tb\n{}\tb\n", "a ".repeat(40_000));
    for (name, text, flags, parts) in [
        ("a.tsv", "hub\taxe\n", "", &["a.tsv", "--from and --to"][..]),
        ("a.tsv", "hub\taxe\nhub\n", "--from en --to fr", &["a.tsv", "line 2", "mend the row"]),
        ("a.tsv", "hub\taxe\tx\n", "--from en --to fr", &["line 1", "header"]),
        ("a.tsv", "en\tde\nhub\tNabe\n", "--from en --to fr", &["line 1", "no column for fr"]),
        ("a.tsv", "hub\taxe\n", "--from it --to fr", &["no terms in it", "de, en, fr"]),
        ("a.tsv", &long, "--from en --to fr", &["line 2", "64 KiB"]),
        ("a.tsv", "\n", "--from en --to fr", &["no segment"]),
        ("a.tmx", tmx, "", &["a.tmx", "line 2", "more than two", "--from and --to"]),
        ("a.tmx", tmx, "--from en --to es", &["no text in es"]),
        ("a.xlf", xliff, "", &["a.xlf", "no terms in es"]),
        ("a.xlf", xliff, "--from en --to fr", &["line 2", "in es, not in fr"]),
        ("a.xlf", &xliff[..90], "", &["a.xlf: line", "not well-formed"]),
        ("a.yaml", "{}", "", &["a.yaml", "XLIFF, TMX, PO"]),
        ("a.tmx", tmx, "--to fr", &["which language is the source", "--from and --to"]),
    ] {
        scratch.write(name, text);
        assert_mentions(scratch.refuse(&format!("verify terms.tb {name} {flags}")), parts);
    }
    assert_mentions(
        advice(verify_file(&scratch, "a.tsv", b"en\tfr\nhub\t\xe9\n").unwrap_err()),
        &["line 2", "Encoding"],
    );
    assert_eq!(command(&scratch, "verify terms.tb a.tmx --from en --to fr").0, 3);
    assert_eq!(command(&scratch, "verify terms.tb a.tmx --from en").0, 2);
}

#[test]
fn the_command_prints_each_finding_and_exits_with_3() {
    let scratch = wind();
    scratch.write("right.tsv", "en\tfr\nThe hub\tLe moyeu\nThe hub\t\n");
    scratch.write("wrong.csv", "en,fr\n=hub,\"=axe\u{1b}\nseul\"\n");
    let summary = "Checked 1 term in 1 segment, and skipped 1 untranslated segment: 0 findings\n";
    assert_eq!(
        command(&scratch, "verify terms.tb right.tsv"),
        (0, String::new(), summary.to_owned())
    );

    let (code, out, _) = command(&scratch, "verify terms.tb right.tsv wrong.csv --format jsonl");
    let finding = json!({
        "file": "wrong.csv", "segment": 1, "line": 2, "id": null, "kind": "missing", "term": "hub",
        "expected": ["moyeu"], "found": null, "source": "=hub", "target": "=axe\u{1b}\nseul",
    });
    assert_eq!((code, out.parse::<Value>().unwrap()), (3, finding));
    let (code, table, _) = command(&scratch, "verify terms.tb wrong.csv");
    assert_eq!((code, table.lines().count()), (3, 2));
    assert_mentions(
        table,
        &["wrong.csv  1        2     missing  hub   moyeu     =axe\\u{1b}\\nseul"],
    );

    // The second time, each replaces its own earlier file.
    for name in ["out.xlsx", "out.csv", "out.xlsx", "out.csv"] {
        assert_eq!(command(&scratch, &format!("verify terms.tb wrong.csv --output {name}")).0, 3);
    }
    let mut workbook = calamine::open_workbook_auto(scratch.path("out.xlsx")).unwrap();
    let sheet = workbook.worksheet_range_at(0).unwrap().unwrap();
    let cells: Vec<String> = sheet.rows().nth(1).unwrap().iter().map(ToString::to_string).collect();
    assert_eq!(cells[..9], ["wrong.csv", "1", "2", "", "missing", "hub", "moyeu", "", "=hub"]);
    assert_mentions(fs::read_to_string(scratch.path("out.csv")).unwrap(), &[",'=hub,"]);

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status =
        scratch.command("verify terms.tb wrong.csv").stdout(writer).stderr(Stdio::null()).status();
    assert_eq!(status.unwrap().code(), Some(3));
}

#[test]
fn the_output_harms_no_other_file() {
    let scratch = wind();
    scratch.write("a.csv", "en,fr\nhub,axe\n");
    scratch.write("review.csv", "source,target,decision,comment\nhub,axe,,ask Ana\n");
    for (flags, why) in [
        ("--output a.csv", "one of the inputs"),
        ("--output terms.tb/out.tsv", "inside an index"),
        ("--output out.xlsx --format tsv", "no xlsx workbook"),
        ("--output review.csv", "comments"),
    ] {
        assert_mentions(scratch.refuse(&format!("verify terms.tb a.csv {flags}")), &[why]);
    }
}
