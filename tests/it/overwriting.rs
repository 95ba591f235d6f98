//! No output destroys an input, an index or a person's marks.

use std::fs;
use std::io::{self, Read};

use termbridge::Output;

use crate::support::*;

const ALIGN: &str = "align terms.tb --from en --to fr --output";

fn with_sheet() -> Scratch {
    let scratch = Scratch::with_table(
        "en,fr,definition,context\nanemometer,,It measures wind,The anemometer spins\nrotor,,,\n,anémomètre,,\n,rotor,,\n",
    );
    scratch.write("a.tsv", "the rotor turns\tle rotor tourne\n");
    scratch.run(&format!("{ALIGN} sheet.csv"));
    scratch
}

fn mark(scratch: &Scratch, decision: &str) -> String {
    let sheet = fs::read_to_string(scratch.path("sheet.csv")).unwrap();
    let row = sheet.lines().find(|row| row.starts_with("anemometer")).unwrap();
    let mut cells: Vec<&str> = row.split(',').collect();
    cells[3] = decision;
    sheet.replace(row, &cells.join(","))
}

#[test]
fn no_command_writes_over_marks_that_the_index_lacks() {
    let scratch = with_sheet();
    scratch.write("sheet.csv", mark(&scratch, "accept"));
    scratch.run("add terms.tb sheet.csv");
    let (saved, changed) = (mark(&scratch, "accept"), mark(&scratch, "reject"));
    let renamed = changed.replace("decision", "verdict").into();
    let unclosed = format!("{changed}\"rotor").into();
    for sheet in [
        mark(&scratch, "maybe").into(),
        utf16(&changed[3..]),
        unclosed,
        renamed,
        Vec::from(changed),
    ] {
        scratch.write("sheet.csv", &sheet);
        for command in [
            ALIGN,
            "align terms.tb --from en --to fr --format tsv --output",
            "export terms.tb",
            "mine --from en --to fr a.tsv --index terms.tb --output",
            "extract --lang en a.tsv --model none --output",
            "eval terms.tb --from en --to fr a.tsv --plot",
        ] {
            assert_mentions(scratch.refuse(&format!("{command} sheet.csv")), &["not in the index"]);
            assert_eq!(fs::read(scratch.path("sheet.csv")).unwrap(), sheet);
        }
    }
    scratch.write("sheet.csv", saved);
    scratch.run(&format!("{ALIGN} sheet.csv"));
}

#[test]
fn a_sheet_that_cannot_be_read_is_never_overwritten() {
    let scratch = with_sheet();
    let marked = mark(&scratch, "accept");
    let in_1252 = encoding_rs::WINDOWS_1252.encode(&marked[3..]).0.into_owned();
    assert!(str::from_utf8(&in_1252).is_err());
    scratch.run(&format!("{ALIGN} sheet.xlsx"));
    let workbook = fs::read(scratch.path("sheet.xlsx")).unwrap();
    let mut two_tabs = rust_xlsxwriter::Workbook::new();
    for rows in ["term,translation\nhub,moyeu", &marked[3..]] {
        two_tabs
            .add_worksheet()
            .write_row_matrix(0, 0, rows.lines().map(|row| row.split(',')))
            .unwrap();
    }
    let titled = format!("\"Review of 3 May\n{}", &marked[3..]);
    let wide = format!("{marked}{}\n", "x,".repeat(5000));
    for (name, bytes) in [
        ("tabs.xlsx", &two_tabs.save_to_buffer().unwrap()[..]),
        ("titled.csv", titled.as_bytes()),
        ("wide.csv", wide.as_bytes()),
        ("sheet.csv", &in_1252[..]),
        ("sheet.csv.gz", &samples::gzipped(marked.as_bytes())[..40]),
        ("sheet.xlsx", &workbook[..workbook.len() / 2]),
        ("encrypted.xlsx", b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"),
    ] {
        scratch.write(name, bytes);
        for command in [ALIGN, "export terms.tb"] {
            assert_mentions(
                scratch.refuse(&format!("{command} {name}")),
                &[name, "cannot be read"],
            );
            assert_eq!(fs::read(scratch.path(name)).unwrap(), bytes);
        }
    }
    assert_mentions(scratch.refuse("add terms.tb sheet.csv"), &["line 3", "--encoding"]);
    scratch.run("add terms.tb sheet.csv --encoding windows-1252");
    assert_eq!(scratch.french("anemometer"), ["anémomètre"]);
}

#[test]
fn an_earlier_output_or_an_empty_file_is_overwritten() {
    let scratch = Scratch::with_table("en,fr\n\"\"\"tip\",extrémité\n");
    for (name, flags) in [
        ("a.csv", ""),
        ("a.csv.gz", ""),
        ("a.xlsx", ""),
        ("a.txt", ""),
        ("a.txt", "--format tbx"),
        ("a.tsv", "--format mt --languages en,fr"),
    ] {
        scratch.write(name, "");
        for _ in ["over the empty file", "over the export"] {
            scratch.run(&format!("export terms.tb {name} {flags}"));
            assert_ne!(fs::read(scratch.path(name)).unwrap(), b"");
        }
    }
}

#[test]
fn a_sheet_informs_its_reviewer_and_keeps_their_columns() {
    let scratch = with_sheet();
    let sheet = fs::read_to_string(scratch.path("sheet.csv")).unwrap();
    assert_mentions(
        &sheet,
        &[",definition,example,row key\n", "It measures wind,The anemometer spins"],
    );
    let cell = |row: &str| match row.split(',').next() {
        Some("rotor") => "Ask the engineers",
        Some("anemometer") => "",
        _ => "Query",
    };
    scratch.write(
        "sheet.csv",
        String::from_iter(sheet.lines().map(|row| format!("{row},{}\n", cell(row)))),
    );
    assert_mentions(scratch.refuse("export terms.tb sheet.csv"), &["comments"]);
    scratch.run(&format!("{ALIGN} sheet.csv"));
    assert_mentions(
        fs::read_to_string(scratch.path("sheet.csv")).unwrap(),
        &[",Query\n", ",Ask the engineers\n"],
    );

    scratch.run(&format!("{ALIGN} sheet.xlsx"));
    let mut workbook =
        zip::ZipArchive::new(fs::File::open(scratch.path("sheet.xlsx")).unwrap()).unwrap();
    let mut xml = String::new();
    workbook.by_name("xl/worksheets/sheet1.xml").unwrap().read_to_string(&mut xml).unwrap();
    assert_mentions(xml, &["sqref=\"D2:D3\"", "accept,reject,forbid,withdraw"]);
}

#[test]
fn no_command_writes_over_an_input_or_into_an_index() {
    let scratch = with_sheet();
    scratch.write("texts/page.txt", "The rotor turns.");
    scratch.write("a.vec", "a 1 2\n");
    for (line, cause) in [
        ("mine --from en --to fr a.tsv --model none --output ./a.tsv", "inputs"),
        ("eval terms.tb --from en --to fr a.tsv --plot a.tsv", "inputs"),
        ("extract --lang en texts --model none --output texts/page.txt", "inputs"),
        ("vectors a.vec --output a.vec", "inputs"),
        ("export terms.tb terms.tb/manifest --format csv", "index"),
        ("export terms.tb texts/../terms.tb/a.tbx", "index"),
        ("align terms.tb --from en --to fr --output terms.tb/000001.records", "index"),
        ("extract --lang en texts --model none --output terms.xlsx", "workbook"),
        ("align terms.tb --from en --to fr --format tsv --output terms.xlsx", "workbook"),
        ("export terms.tb terms.xlsx --format mt --languages en,fr", "workbook"),
        ("eval terms.tb --from en --to fr a.tsv --plot terms.ods", "workbook"),
    ] {
        assert_mentions(scratch.refuse(line), &[cause]);
    }
    scratch.assert_sound();
    for _ in ["new", "again"] {
        scratch.run("extract --lang en texts --model none --output texts/terms.tsv");
    }
}

#[test]
fn the_old_file_stands_when_the_disk_fills() {
    let scratch = Scratch::new();
    let path = scratch.write("terms.tsv", "old");
    let written = Output::new(&path).write(|out| {
        out.write_all(&[b'x'; 100_000])?;
        Err(io::ErrorKind::StorageFull.into())
    });
    assert_mentions(written.unwrap_err(), &["terms.tsv", "free some space"]);
    assert_eq!(
        (fs::read(path).unwrap(), scratch.list("")),
        (b"old".to_vec(), vec!["terms.tsv".to_owned()])
    );
}
