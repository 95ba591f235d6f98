//! Parallel text as a stream of segment pairs: memories, programs' catalogues, two-column TSV, and
//! line-aligned files.

use super::bilingual::{self, BilingualSegment};
use super::keyed::language_in_path;
use super::recognise::MemoryFormat;
use crate::error::{Error, Result};
use crate::format::exchange::language;
use crate::format::io::bytes::Bytes;
use crate::format::io::text::{Lines, at_line};
use crate::format::termbase::table::MOST_TITLE_ROWS;
use crate::format::{Imported, Input};
use crate::term::{Lang, Term, key, message};

type VisitPair<'a> = &'a mut dyn FnMut([&str; 2]) -> Result<()>;

/// Calls `visit` with each pair, and returns a line for each file that had segments to skip.
pub(crate) fn read(
    inputs: &[Input],
    languages: [&Lang; 2],
    visit: VisitPair<'_>,
) -> Result<Vec<String>> {
    let (mut skipped, mut inputs) = (Vec::new(), inputs.iter());
    while let Some(input) = inputs.next() {
        let (mut whole, mut halves) = (0, 0);
        let mut take = |pair: [&str; 2]| {
            match pair.map(key::is_blank) {
                [false, false] => return visit(pair).map(|()| whole += 1),
                [true, true] => {}
                _ => halves += 1,
            }
            Ok(())
        };
        let blame = |error| input.blame(error);
        let bytes = Bytes::open(input).map_err(blame)?;
        let is_reversed = matches!(&input.languages[..], [a, b] if are_named([b, a], languages));
        if input.original.is_none()
            && bilingual::is_keyed(&bytes)
            && let Some(other) = inputs.next()
        {
            let is_translation = language_in_path(input.path(), other.path())
                .is_some_and(|own| languages[1].accepts(&own) && !languages[0].accepts(&own));
            let [source, target] = if is_translation { [other, input] } else { [input, other] };
            let paired = target.clone().translation_of(source.clone());
            let read =
                Bytes::open(&paired).and_then(|own| read_catalogue(own, languages, &mut take));
            read.map_err(|error| target.blame(error))?;
        } else if bilingual::is_catalogue(&bytes) {
            read_catalogue(bytes, languages, &mut take).map_err(blame)?;
        } else if let Some(format) = MemoryFormat::of(&bytes) {
            read_memory(format, bytes, languages, &mut take).map_err(blame)?;
        } else if !is_table(&bytes)
            && let Some(other) = inputs.next()
        {
            let lines = bytes.lines().map_err(blame)?;
            read_aligned(lines, [input, other], languages, is_reversed, &mut take)?;
        } else {
            let lines = bytes.lines().map_err(blame)?;
            read_table(lines, languages, is_reversed, &mut take).map_err(blame)?;
        }
        let [from, to] = languages;
        if whole == 0 {
            let message = format!(
                "it has no segment in both {from} and {to}; check the file and the two languages"
            );
            return Err(blame(Error::invalid(message)));
        }
        if halves > 0 {
            skipped.push(format!("{}: {halves} with one side only", input.path().display()));
        }
    }
    Ok(skipped)
}

/// Calls `visit` with the two sides of each entry. A side that the entry lacks is empty.
pub(crate) fn read_memory(
    format: MemoryFormat,
    bytes: Bytes,
    languages: [&Lang; 2],
    visit: VisitPair<'_>,
) -> Result<()> {
    // A PO file that names no source language is in English, whichever way it is mined.
    let is_reversed = languages[1].language() == "en";
    let given = if is_reversed { [languages[1], languages[0]] } else { languages };
    let given = &given[usize::from(given[0] == given[1])..];
    let mut imported = Imported::new(&bytes.input)?;
    if imported.languages.is_empty() {
        imported.languages = given.iter().copied().cloned().collect();
    }
    format.read(bytes, &mut imported, &mut |imported, _, concept| {
        imported.report.remarks.clear();
        let side = |lang: &Lang| {
            let serves = |term: &&Term| lang.accepts(term.lang()) && !term.is_forbidden();
            concept.terms.iter().find(serves).map_or("", Term::text)
        };
        visit(message::prose(languages.map(side)).each_ref().map(String::as_str))
    })
}

/// Catalogues are mostly translated from English, whichever way they are mined.
fn read_catalogue(mut bytes: Bytes, [from, to]: [&Lang; 2], visit: VisitPair<'_>) -> Result<()> {
    let is_reversed = to.language() == "en" && bytes.input.original.is_none();
    bytes.input = bytes.input.languages(if is_reversed { [to, from] } else { [from, to] });
    bilingual::read(bytes, &mut |BilingualSegment { texts, .. }| {
        let Some([a, b]) = texts.first() else { return Ok(()) };
        let [a, b] = message::prose([a, b]);
        visit(if is_reversed { [&b, &a] } else { [&a, &b] })
    })
}

fn is_table(bytes: &Bytes) -> bool {
    let (start, extension) = (bytes.start(), bytes.input.extension());
    let mut lines = start.lines().filter(|line| !key::is_blank(line)).take(3).peekable();
    extension == "tsv" || lines.peek().is_some() && lines.all(|line| line.contains('\t'))
}

/// Whether two names are those of the languages.
fn are_named(names: [&str; 2], languages: [&Lang; 2]) -> bool {
    (0..2).all(|side| {
        language::parse(names[side]).is_some_and(|named| languages[side].accepts(&named))
    })
}

fn read_table(
    mut lines: Lines,
    [from, to]: [&Lang; 2],
    mut is_reversed: bool,
    visit: VisitPair<'_>,
) -> Result<()> {
    while let Some((number, line)) = lines.next_line()? {
        if key::is_blank(line) {
            continue;
        }
        let mut cells = line.trim_end_matches(['\r', '\n']).split('\t');
        let (Some(first), Some(second), true) =
            (cells.next(), cells.next(), cells.all(key::is_blank))
        else {
            let message = "expected a segment, one tab and its translation; mend the line, or give two line-aligned files";
            return Err(at_line(Error::invalid(message), number));
        };
        // A header may stand under a title.
        let names = [first, second].map(|cell| cell.trim_matches('"'));
        let may_be_header = number <= MOST_TITLE_ROWS as u64 && line.len() < 100;
        if may_be_header && are_named(names, [from, to]) {
            is_reversed = false;
        } else if may_be_header && are_named(names, [to, from]) {
            is_reversed = true;
        } else {
            let pair = message::prose(if is_reversed { [second, first] } else { [first, second] });
            visit(pair.each_ref().map(String::as_str))?;
        }
    }
    Ok(())
}

fn read_aligned(
    mut first: Lines,
    inputs: [&Input; 2],
    languages: [&Lang; 2],
    is_reversed: bool,
    visit: VisitPair<'_>,
) -> Result<()> {
    let mut second =
        Bytes::open(inputs[1]).and_then(Bytes::lines).map_err(|error| inputs[1].blame(error))?;
    let is_reversed =
        is_reversed || are_named([&inputs[1].extension(), &inputs[0].extension()], languages);
    loop {
        let left = first.next_line().map_err(|error| inputs[0].blame(error))?;
        let right = second.next_line().map_err(|error| inputs[1].blame(error))?;
        let (longer, number) = match (left, right) {
            (None, None) => return Ok(()),
            (Some((_, a)), Some((_, b))) => {
                visit(if is_reversed { [b, a] } else { [a, b] }.map(str::trim))?;
                continue;
            }
            (Some((_, rest)), None) | (None, Some((_, rest))) if key::is_blank(rest) => continue,
            (Some((number, _)), None) => (0, number),
            (None, Some((number, _))) => (1, number),
        };
        let shorter = inputs[1 - longer].path().display();
        let message = format!(
            "{shorter} ends before this line; aligned files must have the same number of lines"
        );
        return Err(inputs[longer].blame(at_line(Error::invalid(message), number)));
    }
}
