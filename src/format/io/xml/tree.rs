//! An element with its attributes, texts and children.

use crate::term::Lang;

#[derive(Clone, Debug, Default)]
pub(crate) struct Element {
    /// Reading drops the prefix of this name, and those of the attributes' names.
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub content: Vec<Node>,
    pub line: u64,
}

#[derive(Clone, Debug)]
pub(crate) enum Node {
    Element(Element),
    Text(String),
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let found =
            self.attributes.iter().find(|(held, _)| held.trim_start_matches("xml:") == name);
        found.map(|(_, value)| value.as_str())
    }

    /// The language in the element's own `xml:lang`, if that is a tag.
    pub fn lang(&self) -> Option<Lang> {
        self.attribute("lang")?.parse().ok()
    }

    pub fn children(&self) -> impl Iterator<Item = &Element> {
        self.content.iter().filter_map(|node| match node {
            Node::Element(child) => Some(child),
            Node::Text(_) => None,
        })
    }

    pub fn all(&self, name: &'static str) -> impl Iterator<Item = &Element> {
        self.children().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &'static str) -> Option<&Element> {
        self.all(name).next()
    }

    /// The text at every depth. `stand_in` gives what takes the place of a child's text, if anything.
    pub fn text_with(&self, stand_in: fn(&Element) -> Option<&'static str>) -> String {
        let text = |node: &Node| match node {
            Node::Text(text) => text.clone(),
            Node::Element(child) => {
                stand_in(child).map_or_else(|| child.text_with(stand_in), String::from)
            }
        };
        self.content.iter().map(text).collect()
    }

    /// The text at every depth, without that of codes.
    pub fn raw_text(&self) -> String {
        self.text_with(|child| CODES.contains(&&*child.name).then_some(""))
    }

    /// The text of a field, whose line breaks mean something.
    pub fn text(&self) -> String {
        let text = self.raw_text();
        if self.preserves_space() { text } else { text.trim_matches(SPACES).to_owned() }
    }

    /// The text of a term, whose line breaks are only layout.
    pub fn phrase(&self) -> String {
        if self.preserves_space() { self.raw_text() } else { collapsed(&self.raw_text()) }
    }

    fn preserves_space(&self) -> bool {
        self.attribute("space") == Some("preserve")
    }

    pub fn new(name: &str) -> Element {
        Element { name: name.to_owned(), ..Element::default() }
    }

    /// Adds an attribute, if it has a value.
    pub fn with<'a>(mut self, name: &str, value: impl Into<Option<&'a str>>) -> Element {
        self.attributes.extend(value.into().map(|value| (name.to_owned(), value.to_owned())));
        self
    }

    pub fn holding(mut self, children: impl IntoIterator<Item = Element>) -> Element {
        self.content.extend(children.into_iter().map(Node::Element));
        self
    }

    pub fn saying(mut self, text: &str) -> Element {
        self.content.push(Node::Text(text.to_owned()));
        self
    }

    /// Adds a text, and `xml:space` if its spacing is odd. Not every format allows that attribute.
    pub fn saying_exactly(self, text: &str) -> Element {
        self.saying(text).with("xml:space", (collapsed(text) != text).then_some("preserve"))
    }
}

/// In TBX, TMX and XLIFF these hold the markup of the original document, not text.
pub(crate) const CODES: [&str; 5] = ["bpt", "ept", "it", "ph", "ut"];

pub(crate) const SPACES: [char; 4] = [' ', '\t', '\n', '\r'];

pub(crate) fn collapsed(text: &str) -> String {
    text.split(SPACES).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
