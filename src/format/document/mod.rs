//! Files and folders of documents, as a stream of paragraphs.

mod furniture;
mod markup;
mod pages;
mod paragraphs;
mod pdf;
mod pdf_objects;
mod pdf_streams;
mod wrapped;

use std::path::Path;

use walkdir::WalkDir;

pub use pdf::is_reading_pdf;
pub(crate) use wrapped::LINE_END_HYPHEN;

use self::furniture::Furniture;
use self::paragraphs::{Fault, Visit};
use self::wrapped::Unwrapper;
use super::io::bytes::Bytes;
use super::io::input::Input;
use super::io::text::is_among;
use super::io::xml;
use super::memory::parallel;
use super::memory::recognise::MemoryFormat;
use super::termbase::{table, workbook};
use crate::error::{Error, IoContext, Result};
use crate::term::{Lang, key};

const EXTENSIONS: &str =
    "txt text md markdown html htm xhtml xml dita docx pdf tmx xlf xliff sdlxliff po mo xlsx ods";
const NOT_A_DOCUMENT: &str =
    "it is not text, Markdown, HTML, XML, DOCX, PDF, a workbook or a memory";

/// Calls `visit` with each paragraph, and returns a line for each file that was skipped.
pub(crate) fn read(inputs: &[Input], lang: &Lang, visit: Visit<'_>) -> Result<Vec<String>> {
    let (mut skipped, mut has_text) = (Vec::new(), false);
    let files = files(inputs, &mut skipped)?;
    let mut furniture = Furniture::new(&files);
    for (number, file) in files.iter().enumerate() {
        let mut is_empty = true;
        let outcome = read_file(file, lang, &mut |paragraph| {
            if key::is_blank(paragraph) {
                return Ok(());
            }
            is_empty = false;
            if furniture.holds_back(paragraph, number) { Ok(()) } else { visit(paragraph) }
        });
        let shown = file.path().display();
        match outcome {
            Err(Fault::Fatal(error)) => return Err(file.blame(error)),
            Err(Fault::Unreadable(reason)) => skipped.push(format!("{shown}: {reason}")),
            Ok(()) if is_empty => skipped.push(format!("{shown}: it has no text in {lang}")),
            Ok(()) => has_text = true,
        }
    }
    if has_text {
        furniture.release(visit)?;
        return Ok(skipped);
    }
    let empty = inputs.iter().map(|input| format!("{}: it holds no files", input.path().display()));
    let reasons: Vec<String> = if skipped.is_empty() { empty.collect() } else { skipped };
    let reasons = reasons[..reasons.len().min(5)].join("; ");
    Err(Error::invalid(format!("no text was read ({reasons}); give documents or folders of them")))
}

/// A file that is named is read whatever its extension.
fn files(inputs: &[Input], skipped: &mut Vec<String>) -> Result<Vec<Input>> {
    let mut files = Vec::new();
    for input in inputs {
        if !input.on_disk().is_some_and(Path::is_dir) {
            files.push(input.clone());
            continue;
        }
        let walk = WalkDir::new(input.path()).follow_links(true).sort_by_file_name().min_depth(1);
        let mut walk = walk.into_iter();
        while let Some(entry) = walk.next() {
            let entry = entry.map_err(std::io::Error::from).cannot("read", input.path())?;
            let (file, shown) = (input.at(entry.path()), entry.path().display());
            if entry.file_name().as_encoded_bytes().starts_with(b".") {
                skipped.push(format!("{shown}: it is hidden"));
                if entry.file_type().is_dir() {
                    walk.skip_current_dir();
                }
            } else if entry.file_type().is_file() && is_document(&file.extension()) {
                files.push(file);
            } else if !entry.file_type().is_dir() {
                skipped.push(format!("{shown}: {NOT_A_DOCUMENT}"));
            }
        }
    }
    Ok(files)
}

fn is_document(extension: &str) -> bool {
    extension.is_empty() || is_among(extension, EXTENSIONS)
}

fn read_file(input: &Input, lang: &Lang, visit: Visit<'_>) -> Result<(), Fault> {
    let (bytes, extension) = (Bytes::open(input)?, input.extension());
    if bytes.starts_with(b"%PDF") || extension == "pdf" {
        return Ok(pages::read(&pdf::pages(&bytes.into_vec()?)?, visit)?);
    }
    if is_among(&extension, "xlsx xlsm ods") {
        for (_, rows) in workbook::sheets(&bytes.into_vec()?).map_err(Fault::unreadable)? {
            table::cells_in(&rows, lang, input).try_for_each(&mut *visit)?;
        }
        return Ok(());
    }
    if bytes.is_zip() || extension == "docx" {
        return markup::read_docx(&bytes.into_vec()?, visit);
    }
    if let Some(format) = MemoryFormat::of(&bytes) {
        return Ok(parallel::read_memory(format, bytes, [lang; 2], &mut |[text, _]| visit(text))?);
    }
    let start = bytes.start();
    let is_html = ["html", "htm", "xhtml"].contains(&&*extension)
        || xml::root_name(&start).as_deref() == Some("html");
    Ok(match &*extension {
        "md" | "markdown" => markup::read_markdown(&bytes.lines()?.into_string()?, visit),
        _ if is_html => markup::read_html(&xml::lines(bytes)?.into_string()?, visit),
        _ if ["xml", "dita"].contains(&&*extension) || start.starts_with("<?xml") => {
            markup::read_xml(bytes, visit)
        }
        _ if start.contains('\u{c}') => {
            pages::read(&bytes.lines()?.into_string()?.split('\u{c}').collect::<Vec<_>>(), visit)
        }
        _ => {
            let (mut lines, mut text) = (bytes.lines()?, Unwrapper::new(visit));
            while let Some((_, line)) = lines.next_line()? {
                text.push(line)?;
            }
            text.end_paragraph()
        }
    }?)
}
