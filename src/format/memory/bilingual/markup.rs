//! The units of TMX and XLIFF as segments.

use rustc_hash::FxHashMap;

use super::languages::{self, FileLanguages};
use super::segment::{BilingualSegment, VisitSegment};
use crate::error::Result;
use crate::format::io::bytes::Bytes;
use crate::format::io::text::at_line;
use crate::format::io::xml::{self, CODES, Element, Node};
use crate::term::{Lang, key};

/// The codes that stand alone, as for a line break or a picture. Those in pairs are formatting.
const STANDALONE: [&str; 4] = ["ph", "x", "ut", "cp"];

pub(super) fn read_tmx(
    bytes: Bytes,
    languages: &mut FileLanguages,
    visit: VisitSegment<'_>,
) -> Result<()> {
    let (mut stated, mut has_source, mut has_target) = (None, false, false);
    xml::read(xml::lines(bytes)?, &["header", "tu"], |_, unit| {
        let own = unit.attribute("srclang").and_then(|tag| languages.parse(tag));
        if unit.name == "header" {
            stated = own;
            return Ok(());
        }
        let variants = unit
            .all("tuv")
            .filter_map(|variant| Some((languages.parse(variant.attribute("lang")?)?, variant)));
        let variants: Vec<(Lang, &Element)> = variants.collect();
        let pair = match &languages.given {
            Some(given) => Some(given.clone()),
            None => direction(&variants, own.as_ref().or(stated.as_ref()))
                .map_err(|error| at_line(error, unit.line))?,
        };
        let side = |lang: &Lang| {
            let served = variants.iter().filter(|(own, _)| lang.accepts(own));
            served
                .min_by_key(|(own, _)| own != lang)
                .map(|(_, variant)| variant.child("seg").map(text).unwrap_or_default())
        };
        let [source, target] = pair.as_ref().map_or([None, None], |pair| pair.each_ref().map(side));
        has_source |= source.is_some();
        has_target |= target.is_some();
        let id = unit.attribute("tuid").map(str::to_owned);
        let texts = Vec::from_iter(source.zip(target).map(<[String; 2]>::from));
        visit(BilingualSegment {
            line: unit.line,
            id,
            languages: pair.filter(|_| !texts.is_empty()),
            texts,
        })
    })?;
    match &languages.given {
        Some([from, _]) if !has_source => {
            Err(languages::unsettled(&format!("it has no text in {from}")))
        }
        Some([_, to]) if !has_target => {
            Err(languages::unsettled(&format!("it has no text in {to}")))
        }
        _ => Ok(()),
    }
}

/// The languages of a unit that has two. The first is the source, unless the file names the second.
fn direction(variants: &[(Lang, &Element)], source: Option<&Lang>) -> Result<Option<[Lang; 2]>> {
    match variants {
        [] | [_] => Ok(None),
        [(a, _), (b, _)] => {
            let is_reversed =
                source.is_some_and(|source| source == b || source.accepts(b) && !source.accepts(a));
            Ok(Some(if is_reversed { [b, a] } else { [a, b] }.map(Lang::clone)))
        }
        _ => Err(languages::unsettled("the unit has more than two languages")),
    }
}

pub(super) fn read_xliff(
    bytes: Bytes,
    languages: &mut FileLanguages,
    visit: VisitSegment<'_>,
) -> Result<()> {
    xml::read(xml::lines(bytes)?, &["trans-unit", "unit"], |ancestors, unit| {
        let inherited = |names: &[&str]| {
            let mut outward = [&unit].into_iter().chain(ancestors.iter().rev());
            outward.find_map(|element| names.iter().find_map(|name| element.attribute(name)))
        };
        let is_locked = inherited(&["translate"]) == Some("no");
        let stated = [
            inherited(&["source-language", "srcLang"]),
            unit.child("target")
                .and_then(|target| target.attribute("lang"))
                .or(inherited(&["target-language", "trgLang"])),
        ];
        for (id, source, target) in segments(&unit) {
            let (line, source) = (source.line, text(source));
            // A unit of codes alone holds a document's structure, and no editor shows it.
            if key::is_blank(&source) {
                continue;
            }
            let target = target.map(text).filter(|target| !is_locked && !key::is_blank(target));
            visit(match target {
                Some(target) => BilingualSegment {
                    line,
                    id: id.map(str::to_owned),
                    texts: vec![[source, target]],
                    languages: Some(
                        languages.settle(stated).map_err(|error| at_line(error, line))?,
                    ),
                },
                None => BilingualSegment::untranslated(line),
            })?;
        }
        Ok(())
    })
}

/// The id, the source and the target of each segment of an XLIFF unit.
fn segments(unit: &Element) -> Vec<(Option<&str>, &Element, Option<&Element>)> {
    let id = unit.attribute("id");
    if unit.name == "unit" {
        let sides = unit
            .all("segment")
            .filter_map(|part| Some((id, part.child("source")?, part.child("target"))));
        return sides.collect();
    }
    let (target, [mut sources, mut targets]) = (unit.child("target"), [Vec::new(), Vec::new()]);
    unit.child("seg-source").into_iter().for_each(|source| add_marked(source, &mut sources));
    target.into_iter().for_each(|target| add_marked(target, &mut targets));
    if sources.is_empty() || targets.is_empty() && target.is_some() {
        return Vec::from_iter(unit.child("source").map(|source| (id, source, target)));
    }
    let targets: FxHashMap<_, _> =
        targets.into_iter().map(|mark| (mark.attribute("mid"), mark)).collect();
    // Trados shows the number of a segment, and never its unit's id.
    let is_trados = unit.child("seg-defs").is_some();
    let pairs = sources.into_iter().map(|source| {
        let mid = source.attribute("mid");
        (if is_trados { mid } else { id }, source, targets.get(&mid).copied())
    });
    pairs.collect()
}

/// The elements by which XLIFF 1.2 marks segments, which formatting may enclose.
fn add_marked<'a>(parent: &'a Element, marks: &mut Vec<&'a Element>) {
    for child in parent.children() {
        if child.attribute("mtype") == Some("seg") {
            marks.push(child)
        } else {
            add_marked(child, marks)
        }
    }
}

/// What a reader of the finished document sees.
fn text(element: &Element) -> String {
    fn add(element: &Element, text: &mut String) {
        for node in &element.content {
            match node {
                Node::Text(own) => text.push_str(own),
                Node::Element(code) if STANDALONE.contains(&&*code.name) => text.push(' '),
                Node::Element(code) if CODES.contains(&&*code.name) => {}
                Node::Element(change) if change.attribute("mtype") == Some("x-sdl-deleted") => {}
                Node::Element(child) => add(child, text),
            }
        }
    }
    let mut all = String::new();
    add(element, &mut all);
    xml::collapsed(&all)
}
