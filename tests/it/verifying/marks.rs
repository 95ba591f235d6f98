//! What people write on a sheet of findings.

use std::fs;

use calamine::Reader;
use rust_xlsxwriter::{Note, Workbook};
use termbridge::{ErrorKind, Result};

use super::wind;
use crate::support::*;

type Rows = Vec<Vec<String>>;

fn verify(scratch: &Scratch, segments: &[(&str, &str)], name: &str) -> Result<()> {
    let report = scratch.snapshot().verifier().verify("en", "fr", segments.to_vec())?;
    report.write_sheet(scratch.path(name))
}

fn rows(scratch: &Scratch, name: &str) -> Rows {
    if name.ends_with("csv") {
        let mut reader =
            csv::ReaderBuilder::new().has_headers(false).from_path(scratch.path(name)).unwrap();
        return reader.deserialize().map(|row| row.unwrap()).collect();
    }
    let mut workbook = calamine::open_workbook_auto(scratch.path(name)).unwrap();
    let sheet = workbook.worksheet_range_at(0).unwrap().unwrap();
    sheet.rows().map(|row| row.iter().map(ToString::to_string).collect()).collect()
}

fn workbook(rows: &Rows) -> Workbook {
    let mut workbook = Workbook::new();
    workbook.add_worksheet().write_row_matrix(0, 0, rows).unwrap();
    workbook
}

/// Changes a sheet, and saves it as a French spreadsheet would.
fn edit(scratch: &Scratch, name: &str, change: impl FnOnce(&mut Rows)) {
    let mut rows = rows(scratch, name);
    change(&mut rows);
    if name.ends_with("csv") {
        let mut format = csv::WriterBuilder::new();
        let mut writer =
            format.delimiter(b';').flexible(true).from_path(scratch.path(name)).unwrap();
        rows.iter().for_each(|row| writer.write_record(row).unwrap());
    } else {
        workbook(&rows).save(scratch.path(name)).unwrap();
    }
}

#[test]
fn marks_follow_their_findings() {
    let (scratch, long) = (wind(), format!("=hub\u{1b}\r\n{}", "a ".repeat(20_000)));
    let (twin, long) = (("The hub", "L'axe"), (&*long, "L'axe"));
    for name in ["out.xlsx", "out.csv"] {
        verify(&scratch, &[twin, twin, long, ("A hub", "Un axe"), ("Wind", "Air")], name).unwrap();
        edit(&scratch, name, |rows| {
            for (row, mark) in rows.iter_mut().zip(["status", "first", "second", "long", "", ""]) {
                row.insert(0, mark.to_owned());
            }
            rows[4].extend(["", "ask Ana"].map(String::from));
            rows[1..].reverse();
        });
        // The segments move, one is translated anew, and one that has no mark is mended.
        let segments =
            [("My hub", "Mon axe"), twin, twin, long, ("A hub", "Un pivot"), ("Wind", "Vent")];
        for _ in 0..2 {
            verify(&scratch, &segments, name).unwrap();
            let marks = Vec::from_iter(rows(&scratch, name).iter().map(|row| row[10..].join("/")));
            assert_eq!(marks, ["status/", "/", "first/", "second/", "long/", "/ask Ana"], "{name}");
        }
    }
}

#[test]
fn a_sheet_with_a_mark_that_has_no_place_stays_as_it_is() {
    let (scratch, both) = (wind(), [("The hub", "L'axe"), ("Wind", "Air")]);
    let refuse = |name: &str, segments: &[(&str, &str)], place: &str| {
        let before = fs::read(scratch.path(name)).unwrap();
        let error = verify(&scratch, segments, name).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::AlreadyExists);
        assert_mentions(error, &[name, place]);
        assert_eq!(fs::read(scratch.path(name)).unwrap(), before);
        fs::remove_file(scratch.path(name)).unwrap();
        verify(&scratch, &both, name).unwrap();
    };
    for name in ["out.csv", "out.xlsx"] {
        verify(&scratch, &both, name).unwrap();
        edit(&scratch, name, |rows| rows[2].push("fine".to_owned()));
        refuse(name, &both[..1], "row 3");
        edit(&scratch, name, |rows| rows.push(vec!["checked up to here".to_owned()]));
        refuse(name, &both, "row 4");
    }
    let plain = rows(&scratch, "out.xlsx");
    let mut noted = workbook(&plain);
    noted.worksheet_from_index(0).unwrap().insert_note(1, 5, &Note::new("fine")).unwrap();
    noted.save(scratch.path("out.xlsx")).unwrap();
    refuse("out.xlsx", &both, "notes");
    let mut wider = workbook(&plain);
    wider.add_worksheet().set_name("Mine").unwrap().write(0, 0, "to do").unwrap();
    wider.save(scratch.path("out.xlsx")).unwrap();
    refuse("out.xlsx", &both, "Mine");
    scratch.write(
        "out.csv",
        [fs::read(scratch.path("out.csv")).unwrap(), b"\xe9".into()].concat().split_off(3),
    );
    refuse("out.csv", &both, "cannot be read");

    verify(&scratch, &[], "out.xlsx").unwrap();
    assert_eq!(rows(&scratch, "out.xlsx"), plain[..1]);
}

#[test]
fn the_command_carries_marks_over_whatever_their_column_is_called() {
    let scratch = wind();
    scratch.write("a.tsv", "en\tfr\nThe hub\tL'axe\n");
    let verify = || scratch.command("verify terms.tb a.tsv --output out.csv").output().unwrap();
    verify();
    edit(&scratch, "out.csv", |rows| {
        rows[0].extend(["decision", "comment"].map(String::from));
        rows[1].extend(["reject", "a false alarm"].map(String::from));
    });
    let done = verify();
    assert_eq!(done.status.code(), Some(3), "{done:?}");
    assert_eq!(rows(&scratch, "out.csv")[1][10..], ["reject", "a false alarm"]);
}
