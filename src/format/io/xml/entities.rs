//! The entities that a document declares. Only plain text is allowed, as RDF's namespaces are.

use std::collections::HashMap;

use quick_xml::escape::resolve_xml_entity;

use crate::error::{Error, Result};
use crate::term::limits;

/// With a longer text, a small file could unpack to a vast one in a single attribute.
const LONGEST: usize = 256;

#[derive(Default)]
pub(super) struct Entities {
    declared: HashMap<String, String>,
    longest: usize,
    expanded: usize,
}

impl Entities {
    pub fn declare(&mut self, doctype: &str) -> Result<()> {
        for declaration in doctype.split("<!ENTITY").skip(1) {
            let (name, rest) =
                declaration.trim_start().split_once(char::is_whitespace).unwrap_or_default();
            let rest = rest.trim_start();
            let text = ['"', '\'']
                .iter()
                .find_map(|&quote| Some(rest.strip_prefix(quote)?.split_once(quote)?.0));
            let is_plain = |text: &&str| {
                text.len() <= LONGEST && text.matches('&').count() == text.matches("&#").count()
            };
            let text =
                text.filter(is_plain).and_then(|text| quick_xml::escape::unescape(text).ok());
            let Some(text) = text else {
                return Err(Error::invalid(format!(
                    "the entity {name:.40} is external, nested or over {LONGEST} bytes, which is refused; write its text out"
                )));
            };
            self.longest = self.longest.max(text.len());
            self.declared.insert(name.to_owned(), text.into_owned());
        }
        Ok(())
    }

    pub fn resolve(&self, name: &str) -> Option<&str> {
        resolve_xml_entity(name).or_else(|| self.declared.get(name).map(String::as_str))
    }

    /// Counts the most that this many references could unpack to, before they do.
    pub fn admit(&mut self, references: usize) -> Result<()> {
        self.expanded += references * self.longest;
        limits::UNPACKED.check(self.expanded)
    }
}
