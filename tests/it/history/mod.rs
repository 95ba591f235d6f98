//! People's work on a termbase: its history, conflicts, and what leaves it in an export.

mod conflicts;
mod copies;
mod exports;
mod limits;
mod sheets;
mod undoing;

use std::fs;

use crate::support::*;

const WIND: &str =
    "id,en,fr,definition\n1,hub,moyeu,It holds the blades.\n2,blade,pale,\n3,tower,mât,\n";
const EN_FR: &str = "terms.tb --from en --to fr";

/// The glossary, beside lists in which three terms have a suggestion each.
fn wind() -> Scratch {
    let scratch = Scratch::with_table(WIND);
    scratch.write("en.txt", "anemometer\ngenerator\ntransformer\n");
    scratch.write("fr.txt", "anémomètre\ngénérateur\ntransformateur\n");
    scratch.run("add terms.tb --terms en=en.txt --terms fr=fr.txt");
    scratch
}

/// Writes cells of the row of a CSV file that has this text, under their headers, which may be new.
fn fill(scratch: &Scratch, name: &str, row: &str, cells: &[(&str, &str)]) {
    let text = fs::read_to_string(scratch.path(name)).unwrap();
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
    let mut rows: Vec<Vec<String>> = reader.deserialize().map(Result::unwrap).collect();
    let at = rows.iter().position(|cells| cells.iter().any(|cell| cell == row)).expect(&text);
    for &(header, value) in cells {
        let column = rows[0].iter().position(|own| own == header).unwrap_or(rows[0].len());
        let width = rows[0].len().max(column + 1);
        rows.iter_mut().for_each(|row| row.resize(width, String::new()));
        (rows[0][column], rows[at][column]) = (header.to_owned(), value.to_owned());
    }
    let mut writer = csv::Writer::from_path(scratch.path(name)).unwrap();
    rows.iter().for_each(|row| writer.write_record(row).unwrap());
}

fn shown(scratch: &Scratch, id: &str) -> String {
    outline(&scratch.snapshot().concepts_with_id(id).unwrap()).concat()
}
