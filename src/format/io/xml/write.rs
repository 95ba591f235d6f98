//! Writes a document one entry at a time.

use std::io::{self, Write};

use super::tree::{Element, Node};
use crate::format::io::losses::Losses;

pub(crate) struct XmlWriter<'a> {
    out: &'a mut dyn Write,
    pub losses: &'a mut Losses,
    open: Vec<String>,
}

impl<'a> XmlWriter<'a> {
    pub fn new(out: &'a mut dyn Write, losses: &'a mut Losses) -> io::Result<XmlWriter<'a>> {
        writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
        Ok(XmlWriter { out, losses, open: Vec::new() })
    }

    /// Writes the start tag alone.
    pub fn open(&mut self, element: &Element) -> io::Result<()> {
        self.start_tag(element)?;
        self.open.push(element.name.clone());
        writeln!(self.out)
    }

    pub fn close(&mut self) -> io::Result<()> {
        let name = self.open.pop().unwrap_or_default();
        writeln!(self.out, "{:1$}</{name}>", "", 2 * self.open.len())
    }

    pub fn write(&mut self, element: &Element) -> io::Result<()> {
        if let [Node::Text(text)] = &element.content[..] {
            self.start_tag(element)?;
            let text = self.escaped(text, &[]);
            return writeln!(self.out, "{text}</{}>", element.name);
        }
        self.open(element)?;
        element.children().try_for_each(|child| self.write(child))?;
        self.close()
    }

    pub fn finish(mut self) -> io::Result<()> {
        (0..self.open.len()).try_for_each(|_| self.close())
    }

    fn start_tag(&mut self, element: &Element) -> io::Result<()> {
        write!(self.out, "{:1$}<{2}", "", 2 * self.open.len(), element.name)?;
        for (name, value) in &element.attributes {
            let value = self.escaped(value, &['"', '\t', '\n']);
            write!(self.out, r#" {name}="{value}""#)?;
        }
        write!(self.out, ">")
    }

    /// A parser would also change a bare carriage return, and any white space in an attribute.
    fn escaped(&mut self, text: &str, also: &[char]) -> String {
        let mut escaped = String::with_capacity(text.len());
        for c in text.chars() {
            match c {
                '&' => escaped.push_str("&amp;"),
                '<' => escaped.push_str("&lt;"),
                '>' => escaped.push_str("&gt;"),
                _ if c == '\r' || also.contains(&c) => escaped += &format!("&#{};", u32::from(c)),
                _ if is_illegal(c) => {
                    self.losses.count("control characters, which XML forbids", 1);
                    escaped.push(' ');
                }
                _ => escaped.push(c),
            }
        }
        escaped
    }
}

pub(crate) fn is_illegal(c: char) -> bool {
    matches!(c, '\0'..='\x08' | '\x0b' | '\x0c' | '\x0e'..='\x1f' | '\u{fffe}' | '\u{ffff}')
}
