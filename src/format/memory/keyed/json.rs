//! Messages in JSON, at any depth. ARB is such a file, with notes under keys that start with `@`.

use jsonc_parser::ast::{Object, Value};
use jsonc_parser::common::Ranged;
use rustc_hash::FxHashSet;

use super::text::{KeyedFile, KeyedText, waives};
use crate::error::{Error, Result};
use crate::format::exchange::language;
use crate::format::io::bytes::Bytes;
use crate::format::io::text::at_line;
use crate::term::limits;

pub(super) fn read(bytes: Bytes) -> Result<KeyedFile> {
    let file = JsonFile::new(bytes)?;
    let root = file.root()?;
    let lang = root.get_string("@@locale").and_then(|tag| language::stated(&tag.value).ok());
    Ok(KeyedFile { lang, texts: file.strings(&root)? })
}

pub(crate) struct JsonFile {
    text: String,
    line_starts: Vec<usize>,
}

impl JsonFile {
    pub fn new(bytes: Bytes) -> Result<JsonFile> {
        let (mut lines, mut text, mut line_starts) = (bytes.lines()?, String::new(), Vec::new());
        while let Some((_, line)) = lines.next_line()? {
            line_starts.push(text.len());
            text.push_str(line);
            limits::KEYED_FILE.check(text.len())?;
        }
        Ok(JsonFile { text, line_starts })
    }

    pub fn root(&self) -> Result<Object<'_>> {
        let parsed =
            jsonc_parser::parse_to_ast(&self.text, &Default::default(), &Default::default());
        let parsed = parsed.map_err(|error| {
            let message = format!("it is not JSON: {}; mend it", error.kind());
            at_line(Error::invalid(message), self.line(error.range().start))
        })?;
        match parsed.value {
            Some(Value::Object(root)) => Ok(root),
            _ => Err(Error::invalid("it is no JSON object; give one that has messages under keys")),
        }
    }

    fn line(&self, offset: usize) -> u64 {
        self.line_starts.partition_point(|&start| start <= offset) as u64
    }

    /// The strings in an object. The key of each is its path, with dots between the names.
    pub fn strings(&self, object: &Object<'_>) -> Result<Vec<KeyedText>> {
        let mut walk = JsonWalk { file: self, texts: Vec::new(), key_bytes: 0 };
        walk.object(object, "").map(|()| walk.texts)
    }
}

struct JsonWalk<'a> {
    file: &'a JsonFile,
    texts: Vec<KeyedText>,
    /// Every key repeats those of the objects around it.
    key_bytes: usize,
}

impl JsonWalk<'_> {
    fn object(&mut self, object: &Object<'_>, path: &str) -> Result<()> {
        let waived = FxHashSet::from_iter(object.properties.iter().filter_map(|note| {
            let name = note.name.as_str().strip_prefix('@')?;
            waives(note.value.text(&self.file.text)).then_some(name)
        }));
        for property in object.properties.iter().filter(|own| !own.name.as_str().starts_with('@')) {
            let name = property.name.as_str();
            self.value(&property.value, format!("{path}{name}"), waived.contains(name))?;
        }
        Ok(())
    }

    fn value(&mut self, value: &Value<'_>, key: String, is_waived: bool) -> Result<()> {
        self.key_bytes += key.len();
        limits::UNPACKED.check(self.key_bytes)?;
        match value {
            Value::StringLit(string) => {
                let (text, line) = (string.value.to_string(), self.file.line(string.start()));
                self.texts.push(KeyedText { key, text, line, is_waived });
            }
            Value::Object(object) => self.object(object, &format!("{key}."))?,
            Value::Array(array) => {
                for (at, element) in array.elements.iter().enumerate() {
                    self.value(element, format!("{key}.{at}"), is_waived)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
