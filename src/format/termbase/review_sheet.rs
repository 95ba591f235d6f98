//! The sheet on which a person accepts, rejects or corrects suggestions.

use super::{delimited, workbook};
use crate::error::{Error, Result};
use crate::format::Output;
use crate::format::io::losses::Losses;
use crate::term::{Concept, Lang, Record};

const RUNNERS_UP: usize = 3;

pub(crate) struct ReviewRow<'a> {
    pub source: &'a str,
    pub source_lang: &'a Lang,
    pub target_lang: &'a Lang,
    /// With its confidence.
    pub suggestion: Option<(&'a str, f32)>,
    pub runners_up: &'a [String],
    /// The concept that an accepted term joins.
    pub concept: Option<&'a Concept>,
    /// For a mined pair, the segments that have both terms, and one of them.
    pub evidence: Option<(u32, &'a [String; 2])>,
}

pub(crate) fn write_review(rows: &[ReviewRow<'_>], output: &Output) -> Result<()> {
    let mut header =
        ["source", "target", "confidence", "decision", "correction"].map(String::from).to_vec();
    header.extend((1..=RUNNERS_UP).map(|nth| format!("runner-up {nth}")));
    header.extend(["source language", "target language"].map(String::from));
    if rows.iter().any(|row| row.concept.is_some()) {
        header.extend(["id", "definition", "concept key"].map(String::from));
    }
    if rows.iter().any(|row| row.evidence.is_some()) {
        header.extend(["segments", "source example", "target example"].map(String::from));
    }
    let cells = |row: &ReviewRow<'_>| {
        let (target, confidence) = row
            .suggestion
            .map(|(term, confidence)| (term, format!("{confidence:.3}")))
            .unwrap_or_default();
        let mut cells = [row.source, target, &confidence, "", ""].map(String::from).to_vec();
        cells.extend(
            (0..RUNNERS_UP).map(|nth| row.runners_up.get(nth).cloned().unwrap_or_default()),
        );
        cells.extend([row.source_lang, row.target_lang].map(Lang::to_string));
        if let Some(concept) = row.concept {
            let identity = u128::from_be_bytes(Record::Concept(concept.clone()).identity());
            cells.extend(
                [concept.id(), concept.definition(row.source_lang)]
                    .map(|cell| cell.unwrap_or_default().to_owned()),
            );
            // The letter keeps a spreadsheet from taking it for a number.
            cells.push(format!("k{identity:032x}"));
        }
        if let Some((count, example)) = row.evidence {
            cells.extend([count.to_string()].iter().chain(example).cloned());
        }
        cells.resize(header.len(), String::new());
        cells
    };
    let table: Vec<Vec<String>> =
        [header.clone()].into_iter().chain(rows.iter().map(cells)).collect();
    match &*output.format_name() {
        "xlsx" => output.write(|out| workbook::write(&table, Some(2), &mut Losses::default(), out)),
        "csv" => output.write(|out| delimited::write_csv(&table, out)),
        _ => Err(Error::invalid("a review sheet is xlsx or csv; end its name so")),
    }
}
