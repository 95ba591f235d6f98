//! The prose of Markdown, HTML, XML and DOCX.

use pulldown_cmark::{Options, Parser};
use scraper::{ElementRef, Html, Node as HtmlNode};

use super::paragraphs::{Fault, Visit};
use crate::error::Result;
use crate::format::io::bytes::{Bytes, unreadable, zipped_xml};
use crate::format::io::text::is_among;
use crate::format::io::xml::{self, Element, Node};
use crate::term::limits;

/// Code, and what stands around every page of a site.
const NO_PROSE: &str = "script style template noscript svg pre code nav footer select button";
const INLINE: &str =
    "a abbr b bdi cite del dfn em font i ins mark q s small span strong sub sup time u var wbr";

pub(super) fn read_markdown(text: &str, visit: Visit<'_>) -> Result<()> {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, Parser::new_ext(text, options));
    read_html(&html, visit)
}

pub(super) fn read_html(text: &str, visit: Visit<'_>) -> Result<()> {
    // The whole page is held, as one entry of XML is.
    limits::ENTRY_NODES.check(text.matches('<').count() - text.matches("</").count())?;
    require_shallow(text)?;
    let mut prose = String::new();
    gather(Html::parse_document(text).root_element(), 1, &mut prose)?;
    prose.split('\0').try_for_each(visit)
}

/// The parser's time grows with the square of the depth, so the tags are first counted roughly.
fn require_shallow(html: &str) -> Result<()> {
    const NEVER_NESTED: &str = "a area base br col dd dt embed hr img input li link meta option p param source td th tr track wbr";
    let mut open: Vec<String> = Vec::new();
    for tag in html.split('<').skip(1) {
        let rest = tag.strip_prefix('/').unwrap_or(tag);
        let name = rest.split(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
        let name = name.to_ascii_lowercase();
        if rest.len() < tag.len() {
            open.truncate(open.iter().rposition(|own| *own == name).unwrap_or(open.len()));
        } else if name.starts_with(char::is_alphabetic)
            && !is_among(&name, NEVER_NESTED)
            && open.last().is_none_or(|last| last != "script")
        {
            let is_empty = name != "div"
                && tag.split_once('>').is_some_and(|(inside, _)| inside.ends_with('/'));
            if !is_empty {
                open.push(name);
            }
            // Sloppy pages leave tags open, which the parser closes.
            limits::NESTING.check(open.len() / 4)?;
        }
    }
    Ok(())
}

/// A NUL, which no text holds, parts the paragraphs.
fn gather(element: ElementRef<'_>, depth: usize, prose: &mut String) -> Result<()> {
    limits::NESTING.check(depth)?;
    let name = element.value().name();
    let has = |attribute, values| {
        element.attr(attribute).is_some_and(|own| own.split(' ').any(|own| is_among(own, values)))
    };
    let is_banner = name == "header" && depth <= 3
        || has("role", "navigation banner contentinfo")
        || has("class", "navheader navfooter navbar navigation breadcrumb breadcrumbs")
        || name == "a" && (has("rel", "prev next up") || has("accesskey", "p n u h"));
    let edge = if is_among(name, INLINE) { "" } else { "\0" };
    prose.push_str(edge);
    if is_banner || is_among(name, NO_PROSE) {
        return Ok(());
    }
    for child in element.children() {
        match (child.value(), ElementRef::wrap(child)) {
            (HtmlNode::Text(text), _) => prose.push_str(text),
            (_, Some(inner)) => gather(inner, depth + 1, prose)?,
            _ => {}
        }
    }
    prose.push_str(edge);
    Ok(())
}

pub(super) fn read_xml(bytes: Bytes, visit: Visit<'_>) -> Result<()> {
    // A large document is taken a part at a time. A small one's root may itself be a paragraph.
    let depth = usize::from(!bytes.is_small());
    xml::read_where(xml::lines(bytes)?, &|_, own| own == depth, |_, part| paragraphs(&part, visit))
}

/// With no schema to ask, an element that has text of its own is a paragraph.
fn paragraphs(element: &Element, visit: Visit<'_>) -> Result<()> {
    let is_text = |node: &Node| matches!(node, Node::Text(text) if !text.trim().is_empty());
    if element.content.iter().any(is_text) {
        return visit(&element.text_with(|child| child.content.is_empty().then_some(" ")));
    }
    element.children().try_for_each(|child| paragraphs(child, visit))
}

/// Headers and footers are parts of their own, and are not read.
pub(super) fn read_docx(bytes: &[u8], visit: Visit<'_>) -> Result<(), Fault> {
    let names = ["word/document.xml", "word/footnotes.xml", "word/endnotes.xml"];
    let parts = zipped_xml(bytes, "DOCX", names).map_err(Fault::unreadable)?;
    if parts[0].is_none() {
        return Err(Fault::unreadable(unreadable("DOCX", "it holds no document")));
    }
    for lines in parts.into_iter().flatten() {
        xml::read(lines, &["p"], |_, paragraph| {
            runs(&paragraph).split('\0').try_for_each(&mut *visit)
        })?;
    }
    Ok(())
}

fn runs(element: &Element) -> String {
    let text = |child: &Element| match &*child.name {
        "t" => child.raw_text(),
        "noBreakHyphen" => "-".to_owned(),
        "tab" | "br" | "cr" => "\0".to_owned(),
        "p" => format!("\0{}\0", runs(child)),
        // The same text again, for older programs, and text that was moved elsewhere.
        "Fallback" | "moveFrom" => String::new(),
        _ => runs(child),
    };
    element.children().map(text).collect()
}
