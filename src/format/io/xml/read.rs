//! Parses a document, and holds one entry of it at a time.

use std::fmt::Display;
use std::sync::Arc;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::entities::Entities;
use super::tree::{Element, Node};
use crate::error::{Error, Result};
use crate::format::io::bytes::Bytes;
use crate::format::io::text::{AtLine, Lines, at_line, unwrap_error};
use crate::term::limits;

pub(crate) fn root_name(start: &str) -> Option<String> {
    let mut reader = Reader::from_str(start);
    loop {
        match reader.read_event().ok()? {
            Event::Start(tag) | Event::Empty(tag) => {
                return Some(local(tag.name().as_ref()).to_owned());
            }
            Event::Text(text) if !text.trim().is_empty() => return None,
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// The text of a document, in the encoding that it declares.
pub(crate) fn lines(bytes: Bytes) -> Result<Lines> {
    let start = bytes.start();
    let label = match Reader::from_str(start.trim_start()).read_event() {
        Ok(Event::Decl(declaration)) => {
            declaration.encoding().and_then(Result::ok).map(String::from)
        }
        _ => None,
    };
    Ok(bytes.lines_declared(label.as_deref())?.in_tags())
}

/// Calls `visit` with each element of one of these names, and its ancestors without their content.
///
/// With no names, the document is only checked for another parser, which will hold all of it.
pub(crate) fn read(
    lines: Lines,
    entries: &[&str],
    visit: impl FnMut(&[Element], Element) -> Result<()>,
) -> Result<()> {
    parse(lines, &|element, _| entries.contains(&&*element.name), entries.is_empty(), visit)
}

/// Whether an element at a depth is handed over whole. The root is at depth 0.
type IsEntry<'a> = &'a dyn Fn(&Element, usize) -> bool;

/// Calls `visit` with each entry, and its ancestors without their content.
#[cfg(feature = "corpus")]
pub(crate) fn read_where(
    lines: Lines,
    is_entry: IsEntry<'_>,
    visit: impl FnMut(&[Element], Element) -> Result<()>,
) -> Result<()> {
    parse(lines, is_entry, false, visit)
}

fn parse(
    lines: Lines,
    is_entry: IsEntry<'_>,
    is_held_whole: bool,
    mut visit: impl FnMut(&[Element], Element) -> Result<()>,
) -> Result<()> {
    let position = lines.position();
    let mut reader = Reader::from_reader(lines);
    reader.config_mut().expand_empty_elements = true;
    let mut tree = Tree {
        is_entry,
        open: Vec::new(),
        entry: None,
        entities: Entities::default(),
        held: Held::default(),
        held_before: Vec::new(),
        nodes: 0,
    };
    let mut buffer = Vec::new();
    loop {
        buffer.clear();
        let (event, line) = (reader.read_event_into(&mut buffer), position.get());
        let event = event.map_err(|error| match error {
            quick_xml::Error::Io(cause) => {
                Arc::try_unwrap(cause).map_or_else(malformed, unwrap_error)
            }
            other => at_line(malformed(std::error::Error::source(&other).unwrap_or(&other)), line),
        })?;
        let is_last = event == Event::Eof;
        if let Some(entry) = tree.take(event, line).at_line(line)? {
            visit(&tree.open, entry)?;
        }
        if is_held_whole {
            limits::DOCUMENT_NODES.check(tree.nodes).at_line(line)?;
        }
        if is_last {
            return Ok(());
        }
    }
}

fn malformed(cause: impl Display) -> Error {
    let cause = cause.to_string();
    Error::invalid(format!("the XML is not well-formed: {cause:.200}; mend it or export it again"))
}

fn local(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

struct Tree<'a> {
    is_entry: IsEntry<'a>,
    open: Vec<Element>,
    /// The depth of the entry that is open.
    entry: Option<usize>,
    entities: Entities,
    held: Held,
    /// What was held before each open element started.
    held_before: Vec<Held>,
    /// The elements and attributes of the whole document so far.
    nodes: usize,
}

/// The size of an entry and its ancestors. A node takes a hundred times the four bytes of `<x/>`.
#[derive(Clone, Copy, Default)]
struct Held {
    nodes: usize,
    bytes: usize,
}

impl Held {
    fn add(&mut self, nodes: usize, bytes: usize) -> Result<()> {
        self.nodes += nodes;
        self.bytes += bytes;
        limits::ENTRY_NODES.check(self.nodes)?;
        limits::ENTRY_TEXT.check(self.bytes)
    }
}

impl Tree<'_> {
    /// Returns an entry when it closes.
    fn take(&mut self, event: Event<'_>, line: u64) -> Result<Option<Element>> {
        match event {
            Event::Start(tag) => {
                limits::NESTING.check(self.open.len() + 1)?;
                self.held_before.push(self.held);
                let element = self.element(&tag, line)?;
                self.nodes += 1 + element.attributes.len();
                if self.entry.is_none() && (self.is_entry)(&element, self.open.len()) {
                    self.entry = Some(self.open.len());
                }
                self.open.push(element);
            }
            Event::End(_) => {
                let (closed, before) = (self.open.pop(), self.held_before.pop());
                let is_entry = self.entry.take_if(|depth| *depth == self.open.len()).is_some();
                match self.content() {
                    Some(content) => content.extend(closed.map(Node::Element)),
                    None => {
                        self.held = before.unwrap_or_default();
                        return Ok(closed.filter(|_| is_entry));
                    }
                }
            }
            Event::Text(text) => self.say(&text.xml10_content())?,
            Event::CData(text) => self.say(&text.xml10_content())?,
            Event::GeneralRef(name) => {
                self.entities.admit(1)?;
                let character = name.resolve_char_ref().map_err(malformed)?.map(String::from);
                let text = character.or_else(|| self.entities.resolve(&name).map(String::from));
                let undeclared = || malformed(format_args!("&{}; is not declared", &*name));
                self.say(&text.ok_or_else(undeclared)?)?;
            }
            Event::DocType(doctype) => self.entities.declare(&doctype)?,
            Event::Eof => {
                if let Some(Element { name, line, .. }) = self.open.last() {
                    return Err(malformed(format!("it ends inside the <{name}> of line {line}")));
                }
            }
            _ => {}
        }
        Ok(None)
    }

    fn element(&mut self, tag: &BytesStart<'_>, line: u64) -> Result<Element> {
        let mut element = Element { line, ..Element::new(local(tag.name().as_ref())) };
        self.entities.admit(tag.attributes_raw().matches('&').count())?;
        self.held.add(1, element.name.len())?;
        for (count, attribute) in (1..).zip(tag.attributes()) {
            limits::ATTRIBUTES.check(count)?;
            let attribute = attribute.map_err(malformed)?;
            let resolve = |name: &str| self.entities.resolve(name);
            let value = attribute
                .normalized_value_with(XmlVersion::Implicit1_0, 2, resolve)
                .map_err(malformed)?;
            if attribute.key.as_namespace_binding().is_none() {
                self.held.add(1, attribute.key.as_ref().len() + value.len())?;
                element = element.with(local(attribute.key.as_ref()), &*value);
            }
        }
        Ok(element)
    }

    /// The content of the innermost open element. Outside an entry none is kept.
    fn content(&mut self) -> Option<&mut Vec<Node>> {
        self.entry.and(self.open.last_mut()).map(|parent| &mut parent.content)
    }

    fn say(&mut self, text: &str) -> Result<()> {
        let Some(content) = self.content() else { return Ok(()) };
        match content.last_mut() {
            Some(Node::Text(earlier)) => earlier.push_str(text),
            _ => content.push(Node::Text(text.to_owned())),
        }
        self.held.add(0, text.len())
    }
}
