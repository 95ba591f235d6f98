//! The units of TMX and XLIFF as segments.

use rustc_hash::{FxHashMap, FxHashSet};

use super::segment::{BilingualSegment, SegmentSink, unsettled};
use crate::error::Result;
use crate::format::io::bytes::Bytes;
use crate::format::io::text::AtLine;
use crate::format::io::xml::{self, CODES, Element, Node};
use crate::format::memory::keyed::waives;
use crate::format::memory::xliff::{LANGUAGES, inherited, is_rejected, trados_segments};
use crate::term::{Lang, key};

/// The codes that stand alone, as for a line break or a picture. Those in pairs are formatting.
const STANDALONE: [&str; 4] = ["ph", "x", "ut", "cp"];

pub(super) fn read_tmx(bytes: Bytes, sink: &mut SegmentSink<'_>) -> Result<()> {
    let (mut stated, mut has_source, mut has_target) = (None, false, false);
    let given = sink.given_pair()?;
    xml::read(xml::lines(bytes)?, &["header", "tu"], |_, unit| {
        let own = unit.attribute("srclang").and_then(|tag| sink.lang(tag));
        if unit.name == "header" {
            stated = own;
            return Ok(());
        }
        let variants = unit
            .all("tuv")
            .filter_map(|variant| Some((sink.lang(variant.attribute("lang")?)?, variant)));
        let variants: Vec<(Lang, &Element)> = variants.collect();
        let pair = match &given {
            Some(given) => Some(given.clone()),
            None => direction(&variants, own.as_ref().or(stated.as_ref())).at_line(unit.line)?,
        };
        let side = |lang: &Lang| {
            let served = variants.iter().filter(|(own, _)| lang.accepts(own));
            let (_, variant) = served.min_by_key(|(own, _)| own != lang)?;
            Some(variant.child("seg").map(text).unwrap_or_default())
        };
        let [source, target] = pair.as_ref().map_or([None, None], |pair| pair.each_ref().map(side));
        has_source |= source.is_some();
        has_target |= target.is_some();
        let id = unit.attribute("tuid").map(str::to_owned);
        let texts = Vec::from_iter(source.zip(target).map(<[String; 2]>::from));
        let languages = if texts.is_empty() { None } else { pair };
        sink.push(BilingualSegment {
            line: unit.line,
            id,
            texts,
            languages,
            is_waived: is_waived(&unit),
        })
    })?;
    match &given {
        Some([from, _]) if !has_source => Err(unsettled(&format!("it has no text in {from}"))),
        Some([_, to]) if !has_target => Err(unsettled(&format!("it has no text in {to}"))),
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
        _ => Err(unsettled("the unit has more than two languages")),
    }
}

pub(super) fn read_xliff(bytes: Bytes, sink: &mut SegmentSink<'_>) -> Result<()> {
    xml::read(xml::lines(bytes)?, &["trans-unit", "unit"], |ancestors, unit| {
        let inherited = |names| inherited(names, ancestors.iter().chain([&unit]));
        let is_locked = inherited(&["translate"]) == Some("no");
        let [from, to] = LANGUAGES.map(inherited);
        let to = unit.child("target").and_then(|target| target.attribute("lang")).or(to);
        let is_waived = is_waived(&unit);
        for (id, source, target) in segments(&unit) {
            let (line, source) = (source.line, text(source));
            // A unit of codes alone holds a document's structure, and no editor shows it.
            if key::is_blank(&source) {
                continue;
            }
            let mut segment = BilingualSegment { line, is_waived, ..BilingualSegment::default() };
            if let Some(target) = target.map(text)
                && !is_locked
                && !key::is_blank(&target)
            {
                segment.id = id.map(str::to_owned);
                segment.texts = vec![[source, target]];
                segment.languages = Some(sink.settle([from, to]).at_line(line)?);
            }
            sink.push(segment)?;
        }
        Ok(())
    })
}

/// The id, the source and the target of each segment of an XLIFF unit. A rejected target is left
/// out, as it is no translation.
fn segments(unit: &Element) -> Vec<(Option<&str>, &Element, Option<&Element>)> {
    let id = unit.attribute("id");
    if unit.name == "unit" {
        let sides = unit.all("segment").filter_map(|part| {
            Some((id, part.child("source")?, part.child("target").filter(|_| !is_rejected(part))))
        });
        return sides.collect();
    }
    let target = unit.child("target").filter(|target| !is_rejected(target));
    let [sources, targets] =
        [unit.child("seg-source"), target].map(|side| side.map_or(Vec::new(), marked));
    if sources.is_empty() || targets.is_empty() && target.is_some() {
        return Vec::from_iter(unit.child("source").map(|source| (id, source, target)));
    }
    let rejected = trados_segments(unit).filter(|seg| is_rejected(seg));
    let rejected: FxHashSet<_> = rejected.map(|seg| seg.attribute("id")).collect();
    let targets = targets.into_iter().map(|mark| (mark.attribute("mid"), mark));
    let targets: FxHashMap<_, _> = targets.filter(|(mid, _)| !rejected.contains(mid)).collect();
    // Trados shows the number of a segment, and never its unit's id.
    let is_trados = unit.child("seg-defs").is_some();
    let pairs = sources.into_iter().map(|source| {
        let mid = source.attribute("mid");
        (if is_trados { mid } else { id }, source, targets.get(&mid).copied())
    });
    pairs.collect()
}

/// The elements by which XLIFF 1.2 marks segments, which formatting may enclose.
fn marked(parent: &Element) -> Vec<&Element> {
    let is_mark = |child: &Element| child.attribute("mtype") == Some("seg");
    parent
        .children()
        .flat_map(|child| if is_mark(child) { vec![child] } else { marked(child) })
        .collect()
}

/// Whether a unit's flags or notes say that its terms are not to be checked.
fn is_waived(unit: &Element) -> bool {
    let is_remark = |child: &&Element| ["note", "notes", "prop"].contains(&&*child.name);
    unit.attributes.iter().any(|(_, value)| waives(value))
        || unit.children().filter(is_remark).any(|remark| waives(&remark.text()))
}

/// What a reader of the finished document sees. Protected text is put between backticks, as code.
fn text(element: &Element) -> String {
    xml::collapsed(&spaced_text(element))
}

fn spaced_text(element: &Element) -> String {
    let piece = |node: &Node| {
        let child = match node {
            Node::Text(text) => return text.clone(),
            Node::Element(child) => child,
        };
        let (name, mark) = (&*child.name, child.attribute("mtype"));
        if STANDALONE.contains(&name) || CODES.contains(&name) {
            // A code may hold text of its own, such as a picture's description.
            let inner = child.all("sub").map(|sub| format!(" ({}) ", text(sub)));
            inner.chain(STANDALONE.contains(&name).then(|| " ".to_owned())).collect()
        } else if mark == Some("protected") || child.attribute("translate") == Some("no") {
            format!("`{}`", text(child).replace('`', ""))
        } else if mark == Some("x-sdl-deleted") {
            String::new()
        } else {
            spaced_text(child)
        }
    };
    element.content.iter().map(piece).collect()
}
